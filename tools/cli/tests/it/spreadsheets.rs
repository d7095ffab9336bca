//! Tables in workbooks, and on a cookbook's page. LibreOffice saved the two workbooks.

use crate::desk::Desk;

const BOOKS: [(&str, &[u8]); 2] = [
    ("moves.xlsx", include_bytes!("../workbooks/moves.xlsx")),
    ("moves.ods", include_bytes!("../workbooks/moves.ods")),
];

fn desk((name, bytes): (&str, &[u8]), sheet: &str) -> Desk {
    let rules = format!("table Moves \"{name}\"{sheet}\nfor m in Moves\n  const m = m.Power\n");
    Desk::new().with(name, bytes).with("rules.ledger", rules)
}

#[test]
fn a_sheet_reads_as_its_csv_would() {
    let play = "catalog rules.ledger\nplay \"p\"\n  make a Hero\n  expect QuickJab = 0.3 and Élan = 0.15 and Slam = 1000\n  \
                expect text a QuickJab = \"Fast, and \\\"light\\\" at that.\"\n  expect text a Slam = \"Slow.\"";
    for book in BOOKS {
        for sheet in ["", " sheet \"moves\"", "\n  sheet \"Moves\""] {
            let desk = desk(book, sheet).with("rules.play", play);
            let more = "archetype Hero\nfor m in Moves where m.Sure\n  ability m\n    text m.Blurb";
            let rules = desk.read("rules.ledger") + more;
            desk.with("rules.ledger", rules).run("ledger play rules.play").gives(0, "all passing");
        }
    }
}

#[test]
fn what_is_wrong_with_a_workbook_is_named() {
    for book in BOOKS {
        let run = desk(book, "\n  sheet \"Garbled\"").run("ledger check rules.ledger");
        run.gives(1, "row 2, column B (\"power\"), `2026-01-06` is a date")
            .gives(1, "row 3, column B (\"power\"), `#DIV/0!`");
        desk(book, "\n  sheet \"Garble\"").run("ledger check rules.ledger").gives(1, "did you mean `Garbled`");
        desk((book.0, &book.1[..900]), "").run("ledger check rules.ledger").gives(1, "is damaged");
    }
    desk(("moves.csv", b"a,b"), "\n  sheet \"Moves\"").run("ledger check rules.ledger").gives(1, "is no workbook");
}

#[test]
fn a_moddable_bundle_keeps_the_sheet_and_not_the_workbook() {
    let source = desk(BOOKS[0], "\n  sheet \"Moves\"");
    source.run("ledgerc build rules.ledger --moddable").gives(0, "wrote");
    let bundle = std::fs::read(source.path("rules.lbc")).unwrap();
    assert!(bundle.len() < BOOKS[0].1.len() / 4);
    let desk = Desk::new()
        .with("rules.lbc", bundle)
        .with("mod/a.ledger", "for m in Moves\n  archetype m\n    base Aim m.Power\nstat Aim");
    desk.run("ledger check rules.lbc --with mod/a.ledger").gives(0, "all good");
}

#[test]
fn a_page_shows_a_table_and_leads_to_its_rows() {
    let desk = desk(("moves.csv", b"move,power,<b>\n\njab,2,<script>"), "");
    let desk = desk.with("rules.play", "catalog rules.ledger\nplay \"p\"\n  expect Jab = 2");
    desk.run("ledger doc .").gives(0, "1 page");
    let page = desk.read("site/rules.html");
    let row = r#"<tr id="t-Moves-3"><td class="n">3</td><td>Jab</td><td>2</td><td>&lt;script&gt;</td></tr>"#;
    assert!(page.contains(row) && page.contains(r##"href="#t-Moves-3">Jab"##) && page.contains("&lt;b&gt;"), "{page}");
}

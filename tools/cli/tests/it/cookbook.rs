//! `ledger doc`.

use std::{collections::HashMap, fs};

use crate::desk::{Desk, PLAYS, RULES};

const FORECASTS: &str = "\
play \"odds\"
  expect forecast a Strike at b Hit = 60%
  expect forecast a Strike at b odds(b.Health < 6) = 3/5
  set a.Aim = 25
  expect forecast a Strike at b Miss = 75%
";

#[track_caller]
fn assert_has(page: &str, parts: &[&str]) {
    for part in parts {
        assert!(page.contains(part), "no {part:?} in {page}");
    }
}

#[test]
fn a_page_has_its_title_badge_odds_files_and_commands() {
    let rules = format!("# Fisticuffs\n#\n# Two `Fighter`s\n# trade blows.\n\n{RULES}");
    let desk =
        Desk::new().with("my book/rules.ledger", rules).with("my book/rules.play", format!("{PLAYS}{FORECASTS}"));
    desk.ledger(&["doc", "my book", "-o", "out/site"]).gives(0, "1 page at");
    let page = desk.read("out/site/rules.html");
    assert_has(
        &page,
        &[
            "<h1>Fisticuffs</h1>",
            "Two <code>Fighter</code>s trade blows.",
            "2 plays, 7 steps, all passing",
            r#"style="width:60.00%"></i></span><b>60%</b>"#,
            r#"odds(b.Health &lt; 6)</span><span class="track"><i class="c0" style="width:60.00%">"#,
            r#"style="width:75.00%"></i></span><b>75%</b>"#,
            r##"<a class="n" href="#f2-17">17</a>"##,
            r##"<a class="global" href="#f1-8">Punch</a>"##,
            "ledger play 'my book/rules.play'",
            "ledger forecast 'my book/rules.play' --line 14",
        ],
    );
    assert_eq!(page.matches("card forecast").count(), 2);
}

#[test]
fn a_title_comes_from_whatever_opening_there_is() {
    for (opening, title) in [
        ("# Fists.\n", "Fists"),
        ("# Fists\n# They hurt.\n", "Fists"),
        (
            "# A punch's odds, hit or miss, are worked out from the Aim of whoever throws it and\n# nothing else.\n",
            "A punch's odds",
        ),
        ("", "rules"),
    ] {
        let desk = Desk::new().with("rules.ledger", format!("{opening}{RULES}"));
        desk.run("ledger doc .").gives(0, "1 page");
        assert_has(&desk.read("site/rules.html"), &[&format!("<h1>{title}</h1>"), "no plays yet"]);
    }
}

#[test]
fn failing_plays_and_broken_files_are_shown_as_such() {
    let desk = Desk::stocked().with("rules.play", PLAYS.replace("Health = 3", "Health = 2"));
    let desk = desk.with("broken.ledger", "stat (").with("lost.play", "catalog gone.ledger\n");
    desk.run("ledger doc . -o site").gives(1, "1 play, 3 steps, 1 failing, 2 files with errors");
    assert_has(&desk.read("site/rules.html"), &["badge failing", "found b.Health is 3", r#"row faulty" id="f2-12""#]);
    assert_has(&desk.read("site/broken.html"), &["badge failing", "never closed"]);
    assert_has(&desk.read("site/lost.html"), &["badge failing", "gone.ledger"]);
}

#[test]
fn a_users_text_stays_text() {
    const TAG: &str = "<script>'&";
    let rules = format!(
        "# {TAG}\n#\n# `{TAG}\"`\n{}",
        RULES.replace("  cost", &format!("  requires false else \"{TAG}\"\n  cost"))
    );
    let plays = format!("{PLAYS}play \"{TAG}\"\n  expect forecast a Strike at b Hit = 1 from x: {TAG}\n");
    let desk = Desk::new().with("a&b/rules.ledger", rules).with("a&b/rules.play", plays).with("a&b/#'.ledger", TAG);
    desk.run("ledger doc . -o site").gives(1, "2 pages");
    for file in fs::read_dir(desk.path("site")).unwrap() {
        let page = fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(!page.contains("<script") && !page.contains("a&b"), "{page}");
    }
    assert_has(
        &desk.read("site/rules.html"),
        &["<h1>&lt;script&gt;'&amp;</h1>", "ledgerc build 'a&amp;b/rules.ledger'"],
    );
}

#[test]
fn parts_share_a_page_and_every_link_leads_somewhere() {
    let desk = Desk::stocked().with("rules.ledger", "include \"parts/all.ledger\"\n").with("parts/all.ledger", RULES);
    let desk = desk.with("more/Rules.ledger", RULES).with("index.ledger", "# Alone\nrate 20\n");
    desk.run("ledger doc . -o site").gives(0, "3 pages");
    let files = fs::read_dir(desk.path("site")).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let pages: HashMap<_, _> = files.map(|name| (name.clone(), desk.read(&format!("site/{name}")))).collect();
    for (name, page) in &pages {
        let links = page.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
        for link in links.filter(|link| *link != "data:," && !link.starts_with("http://127.0.0.1:8137/#")) {
            let (file, id) = link.split_once('#').unwrap_or((link, ""));
            let target = &pages[if file.is_empty() { name } else { file }];
            assert!(id.is_empty() || target.contains(&format!("id=\"{id}\"")), "{link} in {name}");
        }
    }
    assert_has(&pages["rules.html"], &["parts/all.ledger"]);
    assert_has(&pages["Rules-2.html"], &[r#"Also in <a href="rules.html">"#]);
    let rate = pages["words.html"].lines().find(|row| row.contains("id=\"rate\"")).unwrap();
    assert!(rate.contains("index-2.html") && !rate.contains("rules.html"), "{rate}");
}

#[test]
fn only_its_own_files_are_replaced() {
    let desk = Desk::stocked().with("mine/index.html", "mine");
    desk.run("ledger doc . -o site").gives(0, "all passing");
    desk.run("ledger doc . -o site").gives(0, "all passing");
    desk.run("ledger doc . -o mine").gives(2, "nothing was written");
    assert_eq!((desk.read("mine/index.html").as_str(), desk.path("mine/rules.html").exists()), ("mine", false));
    desk.run("ledger doc nowhere").gives(2, "no such file");
}

#[test]
fn a_page_links_to_the_playground_only_with_files_that_it_shows() {
    let desk = Desk::new()
        .with("book/rules.ledger", RULES)
        .with("book/secret.txt", "name,Pay\nAda,9\n")
        .with("book/payroll.ledger", "table _Staff \"secret.txt\"\n");
    desk.ledger(&["doc", "book", "--playground", "../try?a=1&b=\""]).gives(0, "2 pages");
    assert_has(&desk.read("site/rules.html"), &[r##"href="../try?a=1&amp;b=&quot;#files="##]);
    assert!(!desk.read("site/payroll.html").contains("#files="));
    desk.ledger(&["doc", "book", "--playground", "javascript:alert(1)"]).gives(2, "https://");
}

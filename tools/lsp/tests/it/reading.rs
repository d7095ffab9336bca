//! Hovers, the outline, colours and formatting.

use serde_json::{Value, json};

use crate::editor::{Editor, PART, PART_FILE, PLAYS};

#[track_caller]
fn check_hover(editor: &mut Editor, file: &str, marked: &str, parts: &[&str]) {
    let hover = editor.ask("hover", file, marked, json!({})).unwrap();
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn a_name_shows_its_declaration_and_what_comes_of_it() {
    let mut editor = Editor::new();
    let hero = ["| Aim | 90 (base 60) |", "| Health | 6 of 6 |", "It can use Strike.", "It starts with Keen."];
    check_hover(&mut editor, PART_FILE, "‸Hero", &hero);
    check_hover(&mut editor, PART_FILE, "‸Punch", &["const Punch = 1 + 2", "Its value is 3."]);
    check_hover(&mut editor, "main.play", ".‸Aim", &["stat Aim", r"How often it \*hits\*."]);
    check_hover(&mut editor, PART_FILE, "‸boost", &["Boosts add up"]);
    editor.open(
        "a.ledger",
        "event Healed(sum) # By magic.\nstatus S\n  on struck\n  late before Healed\n    set sum = now\n",
    );
    check_hover(&mut editor, "a.ledger", "set ‸sum", &["event Healed(sum)", "By magic."]);
    check_hover(&mut editor, "a.ledger", "‸struck", &["even if nothing was lost"]);
    check_hover(&mut editor, "a.ledger", "‸late", &["behind the others"]);
    check_hover(&mut editor, "a.ledger", "‸now", &["since the world began"]);
}

#[test]
fn an_order_shows_its_odds_in_the_world_as_it_is_there() {
    let mut editor = Editor::new();
    check_hover(
        &mut editor,
        "main.play",
        "‸act",
        &["| Hit | 60% |", "| Miss | 40% |", "b.Health: 6 → 3 to 6, mean 4.2"],
    );
    editor.open("main.play", &format!("{PLAYS}  expect forecast 𠮷田 Strike at b Hit = 1\n  act b Strike at b\n"));
    check_hover(&mut editor, "main.play", "forecast 𠮷田 ‸Strike", &["dies 60%", "ability Strike"]);
    check_hover(&mut editor, "main.play", "act b Strike ‸at", &["**Refused**: BadTarget"]);
}

#[test]
fn the_outline_nests_and_survives_mistakes() {
    fn names(symbols: &Value) -> String {
        let name = |symbol: &Value| format!("{}({})", symbol["name"].as_str().unwrap(), names(&symbol["children"]));
        symbols.as_array().unwrap().iter().map(name).collect::<Vec<_>>().join(" ").replace("()", "")
    }
    let mut editor = Editor::new();
    editor.open(PART_FILE, &PART.replace("holder.Aim", "holder. $"));
    let mut outline = |file| names(&editor.ask("documentSymbol", file, "", json!({})).unwrap());
    assert_eq!(outline(PART_FILE), "Strike(Hit Miss) Keen(on damaged) Fighter Hero");
    assert_eq!(outline("parts/core.ledger"), "team Cover Fire Punch Aim Health Side");
    assert_eq!(outline("main.play"), "setup a hit");
    editor.open(
        "a.ledger",
        "tags A B from C\nevent E(n)\nstatus S\n  while true\n    late before E\n    aura S on unit u\n",
    );
    let outline = editor.ask("documentSymbol", "a.ledger", "", json!({})).unwrap();
    assert_eq!(names(&outline), "A B E S(while true(late before E aura S on unit u))");
}

#[test]
fn semantic_tokens_count_in_utf16() {
    let mut editor = Editor::new();
    editor.open("a.ledger", "stat 𠮷 min 1\n# é\n");
    let tokens = editor.ask("semanticTokens/full", "a.ledger", "", json!({})).unwrap();
    let expected = [[0, 0, 4, 0, 0], [0, 5, 2, 6, 0], [0, 3, 3, 0, 0], [0, 4, 1, 3, 0], [1, 0, 3, 5, 0]];
    assert_eq!(tokens["data"], json!(expected.concat()));
}

#[test]
fn formatting_replaces_only_what_parses_and_is_out_of_style() {
    let mut editor = Editor::new();
    let mut format = |text: &str| {
        editor.open("a.ledger", text);
        editor.ask("formatting", "a.ledger", "", json!({ "options": { "tabSize": 8, "insertSpaces": false } })).unwrap()
    };
    let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1, "character": 10 } });
    assert_eq!(format("status S\n\tadd 𠮷 -1"), json!([{ "range": range, "newText": "status S\n  add 𠮷 -1\n" }]));
    assert_eq!(format(PART), json!([]));
    assert_eq!(format("stat  ("), json!(null));
}

//! Tables, texts and mods.

use serde_json::json;

use crate::editor::Editor;

const RULES: &str = "\
stat Aim
table Moves \"moves.csv\"
for move in Moves
  ability move
    give Aim move.BasePower to holder
archetype Hero
  text \"Aims at {holder.Aim}.\"
  grants QuickJab
";

fn editor() -> Editor {
    let mut editor = Editor::new();
    editor.save("moves.csv", "move,base power\nquick jab,2\n");
    editor.open("game.ledger", RULES);
    editor
}

#[test]
fn a_table_is_followed_and_has_its_own_mistakes() {
    let mut editor = editor();
    let definition = editor.ask("definition", "game.ledger", "Quick‸Jab", json!({})).unwrap();
    assert_eq!(editor.located(&definition), "moves.csv:2 quick jab");
    assert_eq!(
        editor.ask("definition", "game.ledger", "moves.c‸sv", json!({})).unwrap()["uri"],
        editor.uri("moves.csv")
    );
    editor.save("moves.csv", "move,base power\nquick jab,6-Jan\n");
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert!(editor.diagnostics("moves.csv", 1)[0]["message"].as_str().unwrap().contains("is a date"));
    editor.save("moves.csv", "move,base power\nquick jab,1d6\n");
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    editor.diagnostics("moves.csv", 0);
}

#[test]
fn a_name_in_a_text_is_a_name_like_any_other() {
    let mut editor = editor();
    let edit = editor.ask("rename", "game.ledger", "{holder.A‸im}", json!({ "newName": "Skill" })).unwrap();
    let edits = edit["changes"][editor.uri("game.ledger")].as_array().unwrap();
    assert_eq!(Vec::from_iter(edits.iter().map(|own| own["range"]["start"]["line"].as_u64().unwrap())), [0, 4, 6]);
}

#[test]
fn completion_knows_rows_texts_and_mods() {
    let mut editor = editor();
    for (typed, expected) in [
        ("for m in ‸", "Moves"),
        ("for m in Moves where m.‸", "Move BasePower"),
        ("for m in Moves\n  status m\n    text \"{m.‸} now\"", "Move BasePower"),
        ("const A = lookup(Moves.‸", "Move BasePower"),
        ("table Again \"moves.csv\"\n  ‸", "name column empty sheet"),
        ("status S\n  text \"{holder.A‸}\"", "Aim S x y owner"),
        ("status S\n  text \"{holder.Aim} and ‸\"", ""),
        ("extend archetype ‸", "Hero"),
        ("renamed stat Skill to ‸", "Aim"),
    ] {
        editor.open("game.ledger", &format!("{RULES}{}", typed.replace('‸', "")));
        let marked = format!("QuickJab\n{typed}");
        let items = editor.ask("completion", "game.ledger", &marked, json!({})).unwrap();
        let labels = Vec::from_iter(items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()));
        assert_eq!(labels.join(" "), expected, "{typed}");
    }
}

//! Definitions, references and renaming.

use serde_json::json;

use crate::editor::{CORE, Editor, PART, PART_FILE, PLAYS};

fn definition(editor: &mut Editor, file: &str, marked: &str) -> String {
    let location = editor.ask("definition", file, marked, json!({})).unwrap();
    editor.located(&location)
}

fn rename(editor: &mut Editor, file: &str, marked: &str, name: &str) -> Result<Vec<String>, String> {
    let edit = editor.ask("rename", file, marked, json!({ "newName": name }))?;
    let mut shown = Vec::new();
    for (uri, edits) in edit["changes"].as_object().unwrap() {
        for edit in edits.as_array().unwrap() {
            assert_eq!(edit["newText"], name);
            shown.push(editor.shown(uri, &edit["range"]));
        }
    }
    shown.sort();
    Ok(shown)
}

#[test]
fn definitions_cross_files() {
    let mut editor = Editor::new();
    assert_eq!(definition(&mut editor, "main.play", "𠮷田.A‸im"), "core.ledger:7 Aim");
    assert_eq!(definition(&mut editor, "main.play", "Strike‸ at"), "vu.ledger:1 Strike");
    assert_eq!(definition(&mut editor, "main.play", "act 𠮷‸田"), "main.play:6 𠮷田");
    assert_eq!(definition(&mut editor, "main.play", "catalog ‸main"), "main.ledger:1 ");
    assert_eq!(definition(&mut editor, "main.ledger", "co‸re"), "core.ledger:1 ");
    assert_eq!(definition(&mut editor, PART_FILE, "below ‸edge"), "vu.ledger:4 edge");
}

#[test]
fn definitions_work_on_a_line_that_does_not_parse() {
    let mut editor = Editor::new();
    editor.open(PART_FILE, &PART.replace("deal Punch to target", "deal Punch * edge + to"));
    assert_eq!(definition(&mut editor, PART_FILE, "‸Punch"), "core.ledger:5 Punch");
    assert_eq!(definition(&mut editor, PART_FILE, "* ‸edge"), "vu.ledger:4 edge");
}

#[test]
fn references_reach_files_that_are_not_open() {
    let mut editor = Editor::new();
    for (with_declaration, count) in [(true, 5), (false, 4)] {
        let context = json!({ "context": { "includeDeclaration": with_declaration } });
        let found = editor.ask("references", PART_FILE, "base ‸Aim", context).unwrap();
        let found: Vec<_> = found.as_array().unwrap().iter().map(|location| editor.located(location)).collect();
        assert!(found.len() == count && found.contains(&"main.play:12 Aim".to_owned()), "{found:?}");
    }
}

#[test]
fn a_rename_follows_a_shared_file_into_every_catalog() {
    let mut editor = Editor::new();
    editor.save("other.ledger", format!("{CORE}include \"{PART_FILE}\"\n"));
    editor.save("unrelated.ledger", CORE);
    let edits = rename(&mut editor, "parts/core.ledger", "‸Punch", "Blow").unwrap();
    assert_eq!(edits, ["core.ledger:5 Punch", "other.ledger:5 Punch", "vu.ledger:8 Punch"]);
    let edits = rename(&mut editor, "main.play", "at ‸b", "bob").unwrap();
    assert_eq!(edits, ["main.play:11 b", "main.play:12 b", "main.play:7 b"]);
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut editor = Editor::new();
    for (marked, name, why) in [
        ("base ‸Aim", "Health", "can't become"),
        ("base ‸Aim", "2fast", "is not a name"),
        ("base ‸Aim", "a b", "is not a name"),
        ("let ‸edge", "if", "can't become"),
        ("let ‸edge", "Punch", "already means something else"),
        ("‸Miss", "Hit", "`Hit`"),
        ("‸holder", "me", "only a name that you have declared"),
    ] {
        let refusal = rename(&mut editor, PART_FILE, marked, name).unwrap_err();
        assert!(refusal.contains(why), "{name}: {refusal}");
    }
}

#[test]
fn a_mistake_stops_a_rename_only_if_it_hides_a_use() {
    let mut editor = Editor::new();
    editor.open(PART_FILE, &PART.replace("boost Aim 50%", "boost Aim 50% +"));
    assert!(rename(&mut editor, PART_FILE, "base ‸Aim", "Skill").unwrap_err().contains("line 12"));
    assert_eq!(rename(&mut editor, PART_FILE, "grants ‸Strike", "Jab").unwrap().len(), 3);
}

#[test]
fn a_replaced_declaration_stops_a_rename_only_if_it_hides_a_use() {
    let mut editor = Editor::new();
    let body = "ability Old\n  let edge = holder.Aim\n  give Aim edge to holder\n";
    editor.open(PART_FILE, &format!("{PART}{body}replace {body}"));
    assert!(rename(&mut editor, PART_FILE, "base ‸Aim", "Skill").unwrap_err().contains("is replaced"));
    assert!(rename(&mut editor, PART_FILE, "let ‸edge", "bonus").is_ok());
}

#[test]
fn a_value_belongs_to_its_own_status_or_event() {
    let mut editor = Editor::new();
    let catalog = "event Paid(size)\nstatus Big(size)\nstatus Ward(size)\n  add Aim size\n  on Paid\n    give Aim size to holder\n";
    let steps = "  apply Ward to b with size = 1\n  raise Paid on b with size = b.Ward.size\n    give Aim size to b\n";
    editor.open(PART_FILE, &format!("{catalog}{PART}"));
    editor.open("main.play", &format!("{PLAYS}{steps}"));
    assert_eq!(definition(&mut editor, "main.play", "raise ‸Paid"), "vu.ledger:1 Paid");
    let edits = rename(&mut editor, PART_FILE, "Ward(‸size", "bulk").unwrap();
    assert_eq!(edits, ["main.play:13 size", "main.play:14 size", "vu.ledger:3 size", "vu.ledger:4 size"]);
    let edits = rename(&mut editor, "main.play", "Aim ‸size", "sum").unwrap();
    assert_eq!(edits, ["main.play:14 size", "main.play:15 size", "vu.ledger:1 size", "vu.ledger:6 size"]);
    assert_eq!(rename(&mut editor, PART_FILE, "on ‸Paid", "Charged").unwrap().len(), 3);
}

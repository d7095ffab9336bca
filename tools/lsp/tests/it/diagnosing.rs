//! Errors and failing plays, as the text changes.

use serde_json::json;

use crate::editor::{CORE, Editor, MAIN, PART, PART_FILE, PLAYS};

#[test]
fn a_part_is_checked_in_the_catalog_that_includes_it() {
    for has_root in [true, false] {
        let mut editor = Editor::start(has_root);
        editor.open(PART_FILE, PART);
        editor.diagnostics(PART_FILE, 0);
        editor.replace(PART_FILE, "holder.Aim", "holder.Aym");
        let error = &editor.diagnostics(PART_FILE, 1)[0];
        assert_eq!(editor.shown(&editor.uri(PART_FILE), &error["range"]), "vu.ledger:4 Aym");
        assert!(error["message"].as_str().unwrap().contains("`Aim`"), "{error}");
        editor.replace(PART_FILE, "Aym", "Aim");
        editor.diagnostics(PART_FILE, 0);
    }
}

#[test]
fn an_unsaved_edit_reaches_closed_files_until_it_is_discarded() {
    let mut editor = Editor::new();
    editor.open("parts/core.ledger", &CORE.replace("fact Cover\ntags Fire\n", ""));
    assert_eq!(editor.diagnostics(PART_FILE, 1)[0]["code"], "E0301");
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("parts/core.ledger") } }));
    editor.diagnostics(PART_FILE, 0);
}

#[test]
fn a_file_that_appears_on_disk_is_noticed() {
    let mut editor = Editor::new();
    editor.open("main.ledger", &format!("{MAIN}include \"late.ledger\"\n"));
    editor.diagnostics("main.ledger", 1);
    editor.save("late.ledger", "include \"main.ledger\"\n");
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    editor.diagnostics("main.ledger", 0);
}

#[test]
fn columns_are_utf16_whatever_the_line_ends_and_marks() {
    let mut editor = Editor::new();
    editor.open("a.ledger", "\u{feff}const _𠮷 = Nope\r\nconst _é𠮷 = _𠮷 + 1\r\n");
    let range = editor.diagnostics("a.ledger", 1)[0]["range"].clone();
    assert_eq!(editor.shown(&editor.uri("a.ledger"), &range), "a.ledger:1 Nope");
    editor.replace("a.ledger", "+ 1", "+ Nor");
    let range = editor.diagnostics("a.ledger", 2)[1]["range"].clone();
    assert_eq!(editor.shown(&editor.uri("a.ledger"), &range), "a.ledger:2 Nor");
}

#[test]
fn a_change_to_the_rules_fails_the_play() {
    let mut editor = Editor::new();
    editor.open("parts/core.ledger", CORE);
    editor.replace("parts/core.ledger", "1 + 2", "4");
    let failure = &editor.diagnostics("main.play", 1)[0];
    assert_eq!(failure["message"], "expected b.Health = 3, found b.Health is 2\nfrom sum: 6 less a Punch");
    assert_eq!(failure["range"]["start"], json!({ "line": 11, "character": 2 }));
    editor.replace("parts/core.ledger", "= 4", "= 3");
    editor.diagnostics("main.play", 0);
}

#[test]
fn a_name_that_another_catalog_uses_is_not_called_unused() {
    let mut editor = Editor::new();
    editor.save("other.ledger", "include \"parts/core.ledger\"\n");
    editor.open("parts/core.ledger", &format!("{CORE}const Spare = 1\n"));
    assert!(editor.diagnostics("parts/core.ledger", 1)[0]["message"].as_str().unwrap().contains("Spare"));
}

#[test]
fn a_slow_play_holds_nothing_up() {
    let mut editor = Editor::new();
    editor.save("slow.ledger", "stat N\nability Go\narchetype A\n  every 1 tick\n    give N 1 to holder\n");
    let waits = "  wait 40_000_000 ticks\n".repeat(1000);
    editor.open("slow.play", &format!("catalog slow.ledger\nplay \"p\"\n  make a A\n{waits}  act a Go\n"));
    editor.diagnostics("slow.play", 0);
    assert!(editor.ask("hover", "slow.play", "‸act", json!({})).unwrap().to_string().contains("too long"));
    editor.replace("slow.play", &waits, "");
    assert!(editor.diagnostics("slow.play", 1)[0]["message"].as_str().unwrap().contains("NotGranted"));
    editor.request("shutdown", json!(null)).unwrap();
}

#[test]
fn battles_run_unless_they_sample_a_great_many() {
    let mut editor = Editor::new();
    let battle = |trials: u32| format!("battle \"b\"\n  expect mean(round) between 500 and 600 over {trials}\n");
    editor.open("main.play", &format!("{PLAYS}{}{}", battle(10), battle(90_000_000)));
    let severities: Vec<_> = editor.diagnostics("main.play", 2).iter().map(|own| own["severity"].clone()).collect();
    assert_eq!(severities, [1, 4]);
}

#[test]
fn bad_requests_get_errors_and_the_server_goes_on() {
    let mut editor = Editor::new();
    editor.notify("textDocument/didOpen", json!(7));
    assert!(editor.request("textDocument/hover", json!({})).is_err());
    assert!(editor.request("workspace/nothing", json!({})).unwrap_err().contains("not supported"));
    let nowhere =
        json!({ "textDocument": { "uri": "file:///no/such.ledger" }, "position": { "line": 9, "character": 9 } });
    assert_eq!(editor.request("textDocument/hover", nowhere), Ok(json!(null)));
}

#[test]
fn every_request_is_answered_while_a_file_is_being_typed() {
    let mut editor = Editor::new();
    for (file, text) in [(PART_FILE, PART), ("main.play", PLAYS)] {
        for (at, _) in text.char_indices().step_by(4) {
            let typed = format!("{}‸", &text[..at]);
            editor.open(file, &text[..at]);
            for method in ["completion", "hover", "definition", "references", "documentSymbol", "semanticTokens/full"] {
                editor.ask(method, file, &typed, json!({})).unwrap();
            }
        }
        editor.open(file, text);
    }
}

#[test]
fn play_files_that_share_a_catalog_follow_its_edits() {
    let mut editor = Editor::new();
    editor.open("shared.ledger", "const Reach = 3\n");
    for name in ["a.play", "b.play"] {
        editor.open(name, "catalog shared.ledger\nplay \"p\"\n  expect Reach = 3\n");
        editor.diagnostics(name, 0);
    }
    editor.replace("a.play", "Reach = 3", "Reach > 2");
    editor.replace("shared.ledger", "3", "2");
    for name in ["a.play", "b.play"] {
        assert!(editor.diagnostics(name, 1)[0]["message"].as_str().unwrap().contains("Reach is 2"));
    }
}

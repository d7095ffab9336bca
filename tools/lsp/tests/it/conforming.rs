//! What the protocol asks of a server: to send only what the editor has said that it takes.

use serde_json::{Value, json};

use crate::editor::{CORE, Editor, PART, PART_FILE};

fn actions(editor: &mut Editor, line: u32) -> Value {
    let (at, document) = (json!({ "line": line, "character": 0 }), json!({ "uri": editor.uri(PART_FILE) }));
    let parameters =
        json!({ "textDocument": document, "range": { "start": at, "end": at }, "context": { "diagnostics": [] } });
    editor.request("textDocument/codeAction", parameters).unwrap()
}

#[test]
fn an_editor_that_can_do_little_gets_little() {
    let document =
        json!({ "hover": { "contentFormat": ["plaintext"] }, "semanticTokens": { "tokenTypes": ["number"] } });
    let mut editor = Editor::with(true, &json!({ "textDocument": document }));
    assert_eq!([&editor.capabilities["renameProvider"], &editor.capabilities["codeActionProvider"]], [true, false]);

    editor.open("parts/core.ledger", &format!("{CORE}const Spare = 1\nstat Aim\n"));
    assert_eq!(editor.diagnostics("parts/core.ledger", 1)[0].get("relatedInformation"), None);
    editor.replace("parts/core.ledger", "1\nstat Aim\n", "1\nconst Other = 2\n");
    assert_eq!(editor.diagnostics("parts/core.ledger", 2)[0].get("tags"), None);

    let hover = editor.ask("hover", "parts/core.ledger", "stat ‸Aim", json!({})).unwrap();
    assert_eq!(hover["contents"], json!({ "kind": "plaintext", "value": "stat Aim\n\nHow often it *hits*." }));

    editor.open(PART_FILE, PART);
    let symbols = editor.ask("documentSymbol", PART_FILE, "", json!({})).unwrap();
    assert_eq!([&symbols[1]["name"], &symbols[1]["containerName"]], ["Hit", "Strike"]);
    assert_eq!(symbols[1]["location"]["uri"], editor.uri(PART_FILE));
    let items = editor.ask("completion", PART_FILE, "deal ‸Punch", json!({})).unwrap();
    for list in [symbols, items] {
        assert!(list.as_array().unwrap().iter().map(|own| own["kind"].as_u64().unwrap()).max().unwrap() <= 18);
    }
    let tokens = editor.ask("semanticTokens/full", PART_FILE, "", json!({})).unwrap();
    assert_eq!(tokens["data"].as_array().unwrap().len(), 5 * 5);
    assert_eq!(actions(&mut editor, 0), Value::Null);
    assert!(editor.request("initialize", json!({})).unwrap_err().contains("already"));
}

#[test]
fn edits_have_versions_and_a_certain_fix_is_offered() {
    let document = json!({ "codeAction": { "codeActionLiteralSupport": {} } });
    let mut editor = Editor::with(
        true,
        &json!({ "textDocument": document, "workspace": { "workspaceEdit": { "documentChanges": true } } }),
    );
    editor.open(PART_FILE, &PART.replace("deal Punch", "deal 1-6"));

    let renamed = editor.ask("rename", PART_FILE, "holder.‸Aim", json!({ "newName": "Skill" })).unwrap();
    let versions = Vec::from_iter(
        renamed["documentChanges"].as_array().unwrap().iter().map(|own| own["textDocument"]["version"].as_i64()),
    );
    assert_eq!(versions, [None, None, Some(2)]);

    assert_eq!(actions(&mut editor, 0), json!([]));
    let offered = actions(&mut editor, 7);
    let [fix, allowing] = [0, 1].map(|at| &offered[at]["edit"]["documentChanges"][0]["edits"][0]);
    assert!(editor.shown(&editor.uri(PART_FILE), &fix["range"]).ends_with(":8 1-6"));
    assert_eq!(
        [&offered[0]["title"], &fix["newText"], &allowing["newText"]],
        ["Write `1d6`", "1d6", "# allow W0011\n      "]
    );
}

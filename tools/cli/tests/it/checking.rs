use serde_json::json;

use crate::desk::{Desk, RULES};

fn misspelled() -> Desk {
    Desk::stocked().with("rules.ledger", RULES.replace("holder.Aim", "holder.Aym"))
}

#[test]
fn an_error_shows_its_place_its_line_and_a_hint_once() {
    let run = misspelled().run("ledger check rules.ledger rules.play").gives(1, "2 files checked, 1 error\n");
    assert_eq!(run.err.matches("rules.ledger:13:22").count(), 1, "{run:?}");
    assert!(run.err.contains("Hit below holder.Aym") && run.err.contains("`Aim`") && !run.err.contains('\x1b'));
}

#[test]
fn json_has_every_diagnostic_and_fault() {
    let run = misspelled().run("ledger check rules.ledger gone.ledger --json");
    let document = run.json();
    assert_eq!((run.code, &*run.err, &document["errors"]), (2, "", &json!(2)));
    let diagnostic = &document["diagnostics"][0];
    let fields = ["file", "line", "column", "end_column", "severity"].map(|field| diagnostic[field].clone());
    assert_eq!(json!(fields), json!(["rules.ledger", 13, 22, 25, "error"]));
    assert!(document["faults"][0].as_str().unwrap().contains("gone.ledger"));
}

#[test]
fn an_included_file_is_checked_as_part_of_its_catalog() {
    let desk = Desk::new()
        .with("a_part.ledger", "archetype Scout\n  base Aim 5\n")
        .with("whole.ledger", "stat Aim\ninclude \"a_part.ledger\"\n");
    desk.run("ledger check .").gives(0, "2 files checked, all good");
    desk.run("ledger check a_part.ledger").gives(1, "a_part.ledger:2:8");
}

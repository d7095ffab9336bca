//! `check --fix`, `--deny-warnings` and `ledger explain`.

use serde_json::json;

use crate::desk::{Desk, RULES};

#[test]
fn certain_fixes_are_applied_and_shown_and_the_rest_is_reported() {
    let wrong = "include \"part.ledger\"\r\nability Go:\r\n  var x = 1;\r\n  deal x to self\r\n  heal 5\r\nend\r\n";
    let desk = Desk::new().with("a.ledger", wrong).with("part.ledger", format!("{RULES}stat Luck;\n"));
    desk.run("ledger check a.ledger").gives(1, "--fix would mend");
    assert_eq!(desk.read("a.ledger"), wrong);

    desk.run("ledger check a.ledger --fix").gives(1, "+   let x = 1\n").gives(1, "no line for healing");
    assert_eq!(
        desk.read("a.ledger"),
        "include \"part.ledger\"\r\nability Go\r\n  let x = 1\r\n  deal x to holder\r\n  heal 5\r\n"
    );
    assert!(desk.read("part.ledger").ends_with("Luck;\n"));
    let report = desk.run("ledger check . --fix --json").gives(1, "").json();
    assert_eq!(
        [&report["fixed"][0]["before"], &report["fixed"][0]["after"]],
        [&json!(["stat Luck;"]), &json!(["stat Luck"])]
    );
}

#[test]
fn a_warning_fails_only_when_it_is_denied_and_not_allowed() {
    let slip = |comment: &str| {
        Desk::stocked().with("rules.ledger", format!("{RULES}ability Zap\n  deal -1 to holder{comment}\n"))
    };
    let (desk, allowed) = (slip(""), slip("  # allow W0013"));
    for command in ["ledger check .", "ledger play .", "ledgerc build rules.ledger"] {
        desk.run(&format!("{command} --deny-warnings")).gives(1, "W0013");
        assert!(!desk.path("rules.lbc").exists());
        desk.run(command).gives(0, "W0013");
        assert_eq!(allowed.run(&format!("{command} --deny-warnings")).gives(0, "").err, "");
    }
    assert_eq!(desk.run("ledger check . --deny-warnings --json").json()["ok"], false);
}

#[test]
fn a_code_is_explained() {
    let desk = Desk::new();
    let run = desk.run("ledger explain w0011").gives(0, "# allow W0011");
    let places = ["Wrong:", "deal 1-6", "Right:", "deal 1d6"].map(|part| run.out.find(part).unwrap());
    assert!(places.is_sorted());
    desk.run("ledger explain").gives(0, "E0301  A name is not declared");
    desk.run("ledger explain E9999").gives(2, "no message has the code");
}

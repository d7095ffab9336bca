//! `ledgerc strings`.

use crate::desk::Desk;

const RULES: &str = "stat Aim\nability Shoot\n  title \"A \\\"shot\\\" \\\\\"\n  text \"At {holder.Aim}.\"\n  requires false else \"jammed\"\n";

#[test]
fn a_template_that_is_filled_in_loads() {
    let desk = Desk::new().with("rules.ledger", RULES);
    desk.run("ledgerc strings rules.ledger -o rules.pot").gives(0, "3 texts");
    let pot = desk.read("rules.pot");
    assert!(
        pot.contains("#: rules.ledger:3\nmsgctxt \"title of ability Shoot\"\nmsgid \"A \\\"shot\\\" \\\\\"\n"),
        "{pot}"
    );
    desk.run("ledgerc build rules.ledger").gives(0, "wrote");
    assert_eq!(desk.run("ledgerc strings rules.lbc").out, pot.replace("rules.ledger", "rules.lbc"));

    let po = pot
        .replace("\\\\\"\nmsgstr \"\"", "\\\\\"\nmsgstr \"Tir\"")
        .replace(".\"\nmsgstr \"\"", ".\"\nmsgstr \"À {holder.Aim}.\"");
    let desk = desk.with("fr.po", &po).with("bad.po", po.replace("À {holder.Aim}", "À {visée}"));
    desk.run("ledgerc strings rules.ledger --check fr.po").gives(0, "not translated: requires").gives(0, "has 2 of 3");
    desk.run("ledgerc strings rules.ledger --check bad.po").gives(1, "bad.po:21: this has `{visée}`");
    desk.run("ledgerc strings rules.ledger -o fr.po").gives(2, "msgmerge");
    desk.run("ledgerc strings rules.ledger -o rules.ledger").gives(2, "rules.ledger");
    assert_eq!((desk.read("fr.po"), desk.read("rules.ledger")), (po, RULES.to_owned()));
}

//! One run finds every mistake, and none that only follows from another.

use std::fs;

use ledger_compiler::{Compiler, MemoryFiles};

use crate::{check, check_play, compile_bytes, conformance, found};

#[test]
fn mistakes_of_every_pass_come_in_the_order_of_the_text() {
    let source =
        "archetype Hero\n  base Luck 1\nability Shoot\n  deal 1 +\n  deal holder to holder\nconst A = A\nstat $";
    check(source, "E0301:2 E0202:4 E0401:5 E0306:6 E0104:7");
}

#[test]
fn what_a_missing_file_may_declare_is_in_no_cycle() {
    for line in ["stat Aim = max(holder.Mana)", "pool Life max max(holder.Mana)"] {
        assert_eq!(found(&compile_bytes(format!("include \"gone.ledger\"\n{line}")).diagnostics), "E0102:1");
    }
}

#[test]
fn a_broken_declaration_still_declares_its_name() {
    let uses = "\nability Use\n  give Luck Bonus(1) + Reach to holder\n  do Rest()";
    check(
        &format!("stat Luck min\nformula Bonus(n = 1\nconst Reach = 1 +\nroutine Rest(,){uses}"),
        "E0202:1 E0106:2 E0202:3 E0202:4",
    );
    check(
        &format!("sta Luck\nFormula Bonus(n) = n\nconstant Reach = 1\nprocedure Rest(){uses}"),
        "E0201:1 E0201:2 E0201:3 E0201:4",
    );
    check("tags Fire; Ice\nstatus Hurt\n  immune Fire Ice", "E0104:1");
    check("stat Luck\n stat Might\narchetype Hero\n  base Might 1", "E0111:2");
}

#[test]
fn a_broken_line_still_has_its_block_checked() {
    check(
        "ability Shoot:\n  if true:\n    deal nope to holder\n  else\n    deal 1 to holder",
        "E0104:1 E0104:2 E0301:3",
    );
    check(
        "ability Shoot\n  outcome out 100\n    Hit bellow 5\n      deal nope to holder\n    Miss",
        "E0202:2 E0202:3 E0301:4",
    );
}

#[test]
fn a_value_with_a_mistake_causes_no_more() {
    check("ability Shoot\n  let n = nope\n  if n\n    deal n.Aim + n to n", "E0301:2");
    check("ability Shoot\n  let n = 1 +\n  make w\n  deal n to w", "E0202:2 E0202:3");
    check("ability Shoot\n  target pont\n  deal target.x to target", "E0206:2");
    check("const A = nope\nconst B = 1 / A\narchetype Hero\n  base Aim B", "E0301:1");
    check(
        "formula F(n) = nope\nstat Luck = F(1)\nability Shoot\n  if F(2)\n    do R()\nroutine R()\n  do R()",
        "E0301:1 E0306:7",
    );
    check("status Hurt\n  stacks 3 3\nability Shoot\n  apply Hurt to holder with stacks = 2", "E0202:2");
    check("ability Shoot\n  iff true\n    deal 1 to holder\n  else\n    deal 2 to holder", "E0201:2");
}

#[test]
fn a_missing_include_may_have_held_any_name() {
    check("include \"gone.ledger\"\narchetype Hero from Soldier\n  base Luck 1\n  base Aim true", "E0102:1 E0401:4");
}

#[test]
fn a_bracket_that_never_closes_spoils_only_its_own_line() {
    check("ability Shoot\n  let n = (1 +\n    2\n  deal n to nope\nstat Luck = (3)", "E0106:2 E0301:4");
}

#[test]
fn a_play_shows_its_catalogs_errors_and_none_that_follow() {
    check_play("archetype Hero from Nope", "play \"p\"\n  make a Hero\n  expect a.Luck = 1\n  seed", "E0202:5 E0301:1");
    check_play("archetype Hero", "setpu\n  make a Hero\nplay \"p\"\n  expect a.Aim = 0", "E0201:2");
    check_play("archetype Hero", "setup\n  make a Hreo\nplay p\n  expect a.Aim = b", "E0301:3 E0202:4 E0301:5");
}

/// Files as they are while being typed: each conformance file with one word dropped, doubled or cut after.
#[test]
fn no_slip_of_the_hand_causes_a_panic_or_an_unexplained_failure() {
    let mut failures = 0;
    for path in conformance::files("", "play") {
        let catalog = path.with_extension("ledger");
        let texts = [fs::read_to_string(&catalog).unwrap(), fs::read_to_string(&path).unwrap()];
        for (which, text) in texts.iter().enumerate() {
            let breaks: Vec<_> = text.match_indices([' ', '\n']).map(|(at, _)| at).collect();
            for (turn, pair) in breaks.windows(2).step_by(breaks.len() / 20 + 1).enumerate() {
                let (before, word, after) = (&text[..pair[0]], &text[pair[0]..pair[1]], &text[pair[1]..]);
                let mut edited = texts.clone();
                edited[which] =
                    [[before, "", after], [before, &word.repeat(2), after], [before, word, ""]][turn % 3].concat();
                let files = MemoryFiles::new().with(&catalog, &*edited[0]).with(&path, &*edited[1]);
                let compiled = Compiler::new(&files).index_symbols(true).play(&path).unwrap();
                assert_eq!(compiled.output.is_none(), compiled.diagnostics.render(false).contains("error["));
                assert!(
                    !found(&compiled.diagnostics).contains("E0603") && !found(&compiled.diagnostics).contains("E0103")
                );
                failures += usize::from(compiled.output.is_none());
            }
        }
    }
    assert!(failures > 300, "{failures}");
}

//! The compiled form of plays and battles.

use ledger_compiler::{
    Compiler, MemoryFiles,
    internals::play::{Action, Claim, Match, Note, PlayFile, Test},
};
use ledger_vm::format::{Catalog, Type};

use crate::{build, check_play, compile_play, found};

const RULES: &str = "
const Reach = 3
formula Far(unit u) = (distance(holder, u) >
    Reach)  # a comment
routine Again(unit u)
  outcome out of 2
  Hit below 1
  act u Shoot
  Miss
ability Shoot
  requires true else \"can’t\"
archetype Hero
  full Health";

fn compiled(blocks: &str) -> PlayFile {
    compile_play(RULES, blocks).into_result().unwrap_or_else(|diagnostics| panic!("{diagnostics}"))
}

fn last_action(steps: &str) -> Action {
    compiled(&format!("play \"p\"\n  make a Hero\n  {steps}")).plays.remove(0).steps.pop().unwrap().action
}

#[test]
fn a_script_takes_only_the_variables_that_it_uses() {
    let file = compiled(
        "play \"p\"\n  let n = 1\n  let p = point(n, 0)\n  act b Shoot at p\nsetup\n  make a Hero\n  make b Hero",
    );
    let variables: Vec<_> = file.plays[0].variables.iter().map(|variable| (&*variable.name, variable.kind)).collect();
    assert_eq!(variables, [("a", Type::Unit), ("b", Type::Unit), ("n", Type::Number), ("p", Type::Place)]);
    let Action::Act(order) = &file.plays[0].steps[2].action else { panic!() };
    assert_eq!((&order.code.slots[..], order.code.results()), (&[1, 3][..], &[Type::Unit, Type::Place][..]));
}

#[test]
fn mistakes_in_battles_and_plans_are_told_on_their_lines() {
    for (lines, line, told) in [
        ("lasts 3s\n  rounds 2", 5, "both `lasts` and `rounds`"),
        ("lasts 3 turns", 4, "not turns"),
        ("order shuffled\n  order by 1", 5, "given twice"),
        ("win a if chance(5%)", 4, "can't draw"),
        ("win a if won(a)", 4, "no `won` here"),
        ("report \"x\" = 1\n  report \"x\" = 2", 5, "given twice"),
        ("report \"x\" = 1d6", 4, "can't draw"),
        ("each trial", 4, "no block"),
        ("each trial\n    seed 3", 5, "can't stand in an `each trial`"),
        ("each trial\n    each trial\n      let n = 1", 5, "directly in a battle"),
        ("plan Hero\n    random\n    Shoot", 6, "never reached"),
        ("plan Hero\n    random if true", 5, "picks its own orders"),
        ("plan Hero\n    best", 5, "something to go by"),
        ("plan Hero\n    search", 5, "number of playouts"),
        ("plan Hero\n    search 0", 5, "can't be 0"),
        ("plan Hero\n    Shoot by 1", 5, "takes no `by`"),
        ("plan Hero\n    let n = 1d6", 5, "can't draw"),
        ("plan Hero\n    let n = 1\n    optimal by n", 6, "can't read `n`"),
        ("plan Hero\n    let n = 1\n  expect mean(n) = 1", 6, "`n`"),
    ] {
        let diagnostics = compile_play(RULES, &format!("battle \"b\"\n  make a Hero\n  {lines}")).diagnostics;
        let text = diagnostics.to_string();
        assert!(found(&diagnostics).ends_with(&format!(":{line}")) && text.contains(told), "{lines}\n{text}");
    }
}

#[test]
fn one_plays_names_are_not_anothers() {
    check_play(RULES, "play \"p\"\n  make a Hero\nplay \"q\"\n  expect a = none", "E0301:5");
}

#[test]
fn an_expectation_is_split_at_and_and_keeps_its_sides_and_its_note() {
    let file =
        compiled("play \"p\"\n  make a Hero\n  expect a.Aim + 1 >= 2 and (a.Mana = 1 or dead(a)) from spec: 1 # (x");
    let step = &file.plays[0].steps[1];
    assert_eq!(
        (step.line.span.line(), step.line.span.text()),
        (4, "expect a.Aim + 1 >= 2 and (a.Mana = 1 or dead(a))")
    );
    assert_eq!(step.line.note, Some(Note { word: "spec".into(), text: "1 # (x".into() }));
    let Action::Expect(clauses) = &step.action else { panic!() };
    let parts: Vec<_> = clauses.iter().map(|clause| (clause.comparison, clause.sides.join(" | "))).collect();
    assert_eq!(parts, [(Some(">="), "a.Aim + 1 | 2".into()), (None, "a.Mana".into())]);
}

#[test]
fn expected_values_are_exact_at_any_length() {
    let value = |written: &str| match last_action(&format!("expect forecast a Shoot Hit {written}")) {
        Action::ExpectForecast(_, _, Claim::Band(_, Match::Exactly(value) | Match::Near(value))) => {
            format!("{}/{}", value.numerator, value.denominator)
        }
        other => panic!("{other:?}"),
    };
    assert_eq!(value("~ 37.10%"), "3710/10000");
    assert_eq!(value("= -0.000001"), "-1/1000000");
    assert_eq!(value("= 1/3_656_158_440_062_976_000_000"), "1/3656158440062976000000");
    check_play(RULES, "battle \"b\"\n  expect mean(1) ~ 1/3\n  expect mean(1) = 1/0", "E0202:3 E0404:4");
}

#[test]
fn a_reason_matches_across_curled_quotes() {
    let Action::ExpectRefused(refused) = last_action("expect refused Requirement \"can't\"") else { panic!() };
    assert_eq!(refused.text.unwrap(), "can’t");
}

#[test]
fn a_battle_says_which_expectations_read_the_round() {
    let lines = "battle \"b\"\n  plan Hero\n    Shoot at a if round > 1\n  make a Hero\n  pause 2s\n  \
                 expect odds(won(a)) = 1\n  expect mean(round(round)) between 1 and 2 over 10";
    let battle = compiled(lines).battles.remove(0);
    assert_eq!((battle.rounds, battle.pause, battle.play.steps.len()), (100, 20, 1));
    assert_eq!(battle.plans[0].lines[0].code.results(), [Type::Condition, Type::Unit]);
    assert_eq!(battle.expectations.iter().map(|end| end.reads_round).collect::<Vec<_>>(), [false, true]);
    assert!(matches!(battle.expectations[1].test, Test::Sampled { trials: 10, .. }));
    check_play(
        RULES,
        "battle \"b\"\n  order by 1d6\n  plan Hero\n    Shoot if chance(50%)\n  plan Hero",
        "E0501:5 E0205:6",
    );
}

const USES_DEFINITIONS: &str = "play \"p\"\n  make a Hero\n  if Far(a) and Reach = 3\n    do Again(a)";

fn against_bundle(catalog: &Catalog) -> ledger_compiler::Compiled<PlayFile> {
    let files = MemoryFiles::new()
        .with("rules.lbc", catalog.to_bytes())
        .with("a.play", format!("catalog rules.lbc\n{USES_DEFINITIONS}"));
    Compiler::new(&files).play("a.play").unwrap()
}

#[test]
fn a_play_compiles_the_same_against_source_and_bundle() {
    let scripts = |file: PlayFile| -> Vec<_> {
        let script = |action| if let Action::Run(code) = action { code.script } else { panic!() };
        file.plays[0].steps.iter().map(|step| script(step.action.clone())).collect()
    };
    assert_eq!(scripts(against_bundle(build(RULES).catalog()).output.unwrap()), scripts(compiled(USES_DEFINITIONS)));
}

#[test]
fn a_bundle_with_a_spoiled_formula_fails_the_step_that_uses_it() {
    let mut catalog = build(RULES).catalog().clone();
    catalog.definitions[0].text = "formula Far(unit u) = Far(u.Nope)".into();
    assert_eq!(found(&against_bundle(&catalog).diagnostics), "E0103:4");
}

//! The instructions that the compiler emits.

use ledger_compiler::{Compiler, MemoryFiles};
use ledger_vm::format::{Function, Instr};

use crate::{COMMON, build};

const SHOT: &str = "
  target one enemy within 9
  requires fact(Cover, holder, target) < 3 else \"no line of sight\"
  cost Mana 1
  let hit = holder.Aim - target.Defense - 20 * fact(Cover, holder, target) - 4 * max(0, distance(holder, target) - 4)
  outcome out of 100
    Hit below hit
      deal 4 to target
    Graze below hit + 10
      deal holder.Aim * 0.5 to target
    Miss
";

fn names(function: &Function) -> String {
    function.code.iter().map(|instr| instr.description().name).collect::<Vec<_>>().join(" ")
}

/// The function of an ability with this body, which may be followed by more declarations.
fn ability(body: &str) -> Function {
    let build = build(&format!("ability Test\n{body}"));
    build.catalog().functions[build.catalog().abilities[0].function as usize].clone()
}

#[track_caller]
fn emits(body: &str, expected: &str) {
    assert_eq!(names(&ability(body)), expected);
}

fn terms(body: &str) -> Vec<String> {
    let terms = ability(body).tables.swap_remove(0).bands.swap_remove(0).terms;
    terms.iter().map(|term| format!("{}{}", if term.negated { "-" } else { "+" }, term.text)).collect()
}

#[test]
fn the_shot_measures_its_distance_and_asks_its_fact_once() {
    let head = "Apart Reach Fact Less Require Pay";
    emits(SHOT, &format!("{head} Stat Stat Sub Mul Sub Sub Max Mul Sub Add DrawTable Deal End Mul Deal End"));
    assert!(build(&format!("ability Shoot{SHOT}")).bytes().len() < 1024);
}

#[test]
fn paying_spoils_stats_and_with_before_died_distances_too() {
    let body =
        "  target one unit within holder.Aim\n  cost Mana 1\n  deal holder.Aim + distance(target, holder) to target";
    emits(body, "Stat Apart Reach Pay Stat Add Deal End");
    emits(&format!("{body}\nstatus Tough\n  before died\n    cancel"), "Stat Apart Reach Pay Stat Apart Add Deal End");
}

#[test]
fn constants_fold_through_lets_formulas_and_conditions() {
    let source = "  let n = Half(8) + 1\n  if n > 4 and true\n    deal n * 1 + 0 to holder\n  else\n    deal 1d6 to holder\nformula Half(n) = n / 2";
    let function = ability(source);
    assert_eq!(names(&function), "Pay Deal End");
    assert_eq!(function.constants.iter().map(|constant| constant.value).collect::<Vec<_>>(), [50_000]);
}

#[test]
fn a_read_is_shared_until_an_effect() {
    emits("  deal holder.Aim + holder.Aim to holder\n  deal holder.Aim to holder", "Pay Stat Add Deal Stat Deal End");
}

#[test]
fn unread_values_go_but_draws_and_queries_stay() {
    emits(
        "  let _a = holder.Aim * 2\n  let b = 1d6\n  let c = count(unit u) + count(unit u)",
        "Pay Roll Query Count EndQuery Query Count EndQuery End",
    );
}

#[test]
fn comparisons_fuse_with_their_jumps_and_no_jump_leads_to_the_end() {
    let body = "  if holder.Aim > 1 and not holder.Mana = 2\n    deal 1 to holder\n  else if holder != none\n    deal 2 to holder";
    emits(body, "Pay Stat JumpAtMost Pool JumpEqual Deal End Same JumpIf Deal End");
}

#[test]
fn set_writes_its_local_directly() {
    emits(
        "  let n = holder.Aim\n  repeat 3\n    set n = n * 2\n  deal n to holder",
        "Pay Stat Move Repeat Mul Loop Deal End",
    );
}

#[test]
fn each_where_filters_first_and_lowest_takes_one_pass() {
    emits(
        "  each enemy e where alive(e)\n    deal 1 to e",
        "Pay Query Scan Alive JumpIf Reject Loop Each Deal Loop EndQuery End",
    );
    let lowest = "Pay PlaceOf QueryNear Move Move Scan Alive JumpUnless Pool Lowest Loop EndQuery Deal End";
    emits("  deal 1 to lowest(enemy e within 3 where alive(e) by e.Health)", lowest);
}

#[test]
fn requirements_need_no_jumps_and_come_after_the_range() {
    emits("  requires alive(holder) and holder.Aim > 0", "Alive Require Stat Less Require Pay End");
    emits("  requires alive(target)\n  target one unit within 3", "Alive Apart Reach Require Pay End");
}

#[test]
fn expressions_return_from_each_choice_and_simple_maxes_stay_simple() {
    let build =
        build("stat Luck = if holder.Aim > 0 then 1 else holder.Defense\npool Rage max Aim\npool Ammo max 2 * 3");
    let code: Vec<_> = build.catalog().functions[..3].iter().map(names).collect();
    assert_eq!(code, ["Stat JumpAtMost Return Stat Return", "Stat Return", "Return"]);
}

#[test]
fn registers_are_reused() {
    let function = ability(&"  deal holder.Aim * 2 + holder.Defense to holder\n".repeat(100));
    assert_eq!(function.registers.len(), ledger_vm::format::input::OF_ABILITY.len() + 2);
}

#[test]
fn without_optimisation_nothing_is_folded_or_shared() {
    let source = format!("ability Test\n  deal 1 + 2 + holder.Aim + holder.Aim to holder{COMMON}");
    let files = MemoryFiles::new().with("a.ledger", source);
    let build = Compiler::new(&files).optimize(false).catalog("a.ledger").unwrap().into_result().unwrap();
    assert_eq!(names(build.catalog().functions.last().unwrap()), "Pay Add Stat Add Stat Add Deal End");
}

#[test]
fn every_copy_of_a_routines_act_has_one_site() {
    let function = ability("  do Again()\n  act holder Test\n  do Again()\nroutine Again()\n  act holder Test");
    assert_eq!(function.code.iter().filter(|instr| matches!(instr, Instr::Act { .. })).count(), 3);
    assert_eq!(function.acts.iter().map(|act| act.site).collect::<Vec<_>>(), [0, 1, 0]);
}

#[test]
fn a_bounds_terms_follow_lets_formulas_and_signs() {
    let range = "-4 * max(0, distance(holder, target) - 4)";
    assert_eq!(terms(SHOT), ["+holder.Aim", "-target.Defense", "-20 * fact(Cover, holder, target)", range]);
    let table =
        "  outcome out of 100\n    Hit below 50 - (Edge(holder.Aim + 1) + -n)\n    Miss\nformula Edge(a) = a - 2 * a";
    assert_eq!(terms(&format!("  let n = 3 + 4\n{table}")), ["+50", "-holder.Aim", "-1", "+2 * a", "+3", "+4"]);
    assert_eq!(terms(&format!("  let n = 3 + 4\n  set n = 5\n{table}"))[4..], ["+n"]);
}

#[test]
fn a_sum_with_too_many_terms_stays_whole() {
    let bound = |count| format!("  let n = 1{}\n  outcome of 3\n    Low below n\n    High", " + 1".repeat(count - 1));
    let most = ledger_compiler::limits::TERMS;
    assert_eq!([most, most + 1].map(|count| terms(&bound(count)).len()), [most, 1]);
    assert_eq!(terms(&bound(1000))[0].chars().count(), 1 + ledger_compiler::limits::TERM_TEXT);
}

#[test]
fn a_weighted_bands_terms_are_the_weights_down_to_it() {
    let build = build("ability Go\n  outcome by weight\n    A weight 2\n    B weight holder.Aim + 1\n    C weight 5");
    let catalog = build.catalog();
    let bands = &catalog.functions[catalog.abilities[0].function as usize].tables[0].bands;
    let terms: Vec<Vec<_>> =
        bands.iter().map(|band| band.terms.iter().map(|term| term.text.as_str()).collect()).collect();
    assert_eq!(terms, [vec!["2"], vec!["2", "holder.Aim + 1"], vec![]]);
}

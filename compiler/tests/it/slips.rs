//! Common slips get a message that names their cause.

use ledger_compiler::Diagnostics;

use crate::{check, compile, compile_play};

#[track_caller]
fn says(diagnostics: Diagnostics, words: &str) {
    assert!(diagnostics.len() == 1 && diagnostics.to_string().contains(words), "{diagnostics}");
}

fn ability(line: &str) -> Diagnostics {
    compile(&format!("ability Go\n  {line}\nformula _Half(n) = n / 2\ntags _Fire\nstatus Hurt\narchetype Side"))
        .diagnostics
}

#[test]
fn a_decimal_comma_is_not_taken_for_one_more_argument() {
    for value in ["abs(0,5)", "clamp(1, 0,5, 2)", "_Half(2 * 0,5 + 1)", "(if chance(0,5) then 1 else 0)"] {
        says(ability(&format!("deal {value} to holder")), "as in `0.5`");
    }
    says(ability("deal 1,000 to holder"), "as in `1_000`");
    says(ability("deal abs(0, 5) to holder"), "can't take 2 arguments");
    says(ability("deal mod(1,2,3) to holder"), "can't take 3 arguments");
    says(ability("deal clamp(1,2) to holder"), "can't take 2 arguments");
    says(ability("deal mud(1,2) to holder"), "did you mean `mod`");
    check("stat Luck = max(0,5) + mod(7,2)", "");
}

#[test]
fn slips_in_a_catalog() {
    says(compile("stat Max Health").diagnostics, "a name is one word");
    says(compile("status Well-Fed").diagnostics, "a name is one word");
    says(compile("stat Luck\u{2028}stat Fate").diagnostics, "line break");
    says(ability("make pet Side at holder.x holder.y"), "stands in brackets");
    says(ability("deal holder._Fire to holder"), "`has(holder, _Fire)`");
    says(ability("give Hurt 1 to holder"), "with `apply`");
    says(ability("set holder.Aim = none"), "write `0`");
    says(ability("requires has(holder, Side)"), "give `Side` a tag");
    says(ability("deal count(enemy e where true within 3) to holder"), "`within` comes before `where`");
    says(ability("let n = 0\n  repeat 3\n    let n = n + 1\n  deal n to holder"), "`set n = …`");
    says(ability("cooldown 0.05s"), "`1 tick`");
}

#[test]
fn slips_in_a_play() {
    let block = |head: &str, line: &str| {
        compile_play("ability Go\narchetype Side", &format!("{head} \"t\"\n  make a Side\n  {line}")).diagnostics
    };
    says(block("play", "expect true from the rules: it's so"), "one word between `from` and `:`");
    says(block("play", "expect forecast a Go odds(true) > 40%"), "matched with `=`");
    for (line, words) in [
        ("expect a.Health should be 0", "`expect a.Health = 0`"),
        ("expect a is dead", "`dead(a)`"),
        ("seed = 5", "`seed 5`"),
        ("a uses Go on a", "`act a Go at a`"),
        ("a.Go(a)", "`act a Go at a`"),
        ("act a Go a", "`act a Go at a`"),
        ("make Side b", "`make b Side`"),
        ("make Side _b", "`make _b Side`"),
        ("b = make Side", "`make b Side`"),
        ("let b = Side()", "`make pet Side`"),
        ("make b Side at (1, 2)", "`at 1 2`"),
    ] {
        says(block("play", line), words);
    }
    says(block("battle", "lasts 5 rounds"), "`rounds 5`");
    says(block("battle", "expect won(a)"), "`expect odds(won(squad)) = 100%`");
}

#[test]
fn slips_in_a_statement_that_waits_moves_or_raises() {
    for (line, words) in [
        ("move holder to 3 4", "`point(3, 4)`"),
        ("move holder to 3", "`point(3, 4)`"),
        ("after 2\n    unmake holder", "`seconds`, `ticks` or `turns`"),
        ("after 1s", "has no block"),
        ("after 1s of _Fire\n    unmake holder", "a status is needed"),
        ("after 1s of Hurt\n    unmake holder\n  else if true\n    unmake holder", "takes no condition"),
        ("after 1s\n    unmake holder\n  cost Mana 1", "must come before"),
        ("raise damaged on holder", "only the language raises"),
        ("repeat until 3\n    unmake holder", "a condition is needed"),
        ("outcome by weight\n    Rare weight 1d6", "a weight can't draw"),
        ("outcome by weight\n    Rare weight 1\n    Common", "has no weight"),
        ("act holder Go up to 0 deep", "whole number from 1"),
        ("act holder Go up to 2", "`deep`"),
        ("requires is(holder, Hurt)", "an archetype is needed"),
        ("deal 2 ^ 3 to holder", "`pow(x, 2)`"),
        ("deal 1 to first(enemy e by 1)", "takes no `by`"),
        ("deal cooldown(Go) to holder", "a unit and the name of an ability"),
        ("deal holder.Aim(holder) to holder", "a status is needed"),
        ("deal holder.Hurt.time to holder", "`power`, `left`, `source` or `stacks`"),
        ("set holder.Hurt(holder) = 1", "can't be set"),
        ("set now = 1", "the game moves time"),
        ("set power = 1", "only the rules of a status"),
        ("tags _Fire from Hurt", "where it is declared"),
    ] {
        says(ability(line), words);
    }
}

#[test]
fn slips_in_a_status_or_an_event() {
    for (lines, words) in [
        ("status S(power)", "has its `power` already"),
        ("status S(a, a)", "declared twice"),
        ("status S(condition a)", "not a type of value"),
        ("status S(a)\n  on died\n    unmake a", "as in `unit a`"),
        ("status S(place a)\n  add Aim a.x", "the values that are numbers"),
        ("status S(a)\n  on died\n    apply S to other with a = 1, a = 2", "given twice"),
        ("status S(a)\n  lasts a seconds", "must be constant"),
        ("status S\n  copies per unit", "`apply` or `source`"),
        ("status S\n  copies per apply up to 2.5", "whole number from 1"),
        ("status S\n  only lowest", "`highest`"),
        ("status S\n  lasts until next turn start", "`end`"),
        ("status S\n  lasts until turn end\n  on died\n    apply S to other for 1s", "can only replace a duration"),
        ("status S\n  lasts 1 turn\n  on died\n    after 1s of S\n      unmake other", "`after` must be in turns"),
        ("status S\n  late on died\n    unmake other", "`outgoing`, `incoming` or `before`"),
        ("status S\n  if true\n    unmake holder", "stand under `while`"),
        ("status S\n  while true", "has no block"),
        ("status S\n  while holder.Aim > 0\n    add Aim 1", "depends on itself"),
        ("status S\n  scale Aim 1 over holder.Aim", "depends on itself"),
        ("status S\n  every power turns", "not turns"),
        ("status S\n  before moved", "that `before` can stop"),
        ("status S\n  before died within 3", "`before enemy …`"),
        ("status S\n  on made\n    set holder.Aim = amount", "no `amount` here"),
        ("status S\n  before damaged\n    set duration = 1", "only a `before applied`"),
        ("status T\nstatus S\n  aura T on ally a with stacks = 2", "one stack"),
        ("status T\nstatus S\n  aura T on ally within 2", "a query names each unit"),
        ("event Healed\nstatus S\n  on Heald", "did you mean `Healed`"),
        ("event Healed\nstatus S\n  on Healed S", "takes no tag"),
        ("event died", "the language's own events"),
        ("routine _leave()\n  dismiss", "a routine belongs to no status"),
        ("tags _A from _B\ntags _B from _A", "descends from itself"),
        ("pool Rage max 5 shifts scales", "given twice"),
    ] {
        says(compile(lines).diagnostics, words);
    }
}

#[test]
fn slips_about_a_copy_and_its_time() {
    says(ability("set holder.Hurt.left = 2s"), "leave out the `s`");
    says(ability("requires now > 2s"), "leave out the `s`");
    says(ability("cooldown 2 * 2s"), "part of a sum");
    says(ability("wait 2s"), "rules wait with `after`");
    says(ability("deal left to holder"), "`holder.Burning.left`");
    says(ability("deal holder.Health.left to holder"), "only a status has a `left`");
    says(ability("deal holder._Fire.left to holder"), "is a tag");
    says(ability("apply Hurt to holder with source = holder"), "`apply`'s `by`");
    says(ability("apply Hurt to holder with duration = 2"), "`apply`'s `for`");
    says(compile("status S\n  while power > 1\n    add Aim 1\n  else\n    add Aim 2").diagnostics, "has no `else`");
}

#[test]
fn a_play_is_held_to_what_its_catalog_gives_and_schedules() {
    let catalog = "status Lit\nstatus Lamp\n  aura Lit on unit u\nability Go\narchetype Side\n\
                   routine _soon()\n  after 1s\n    unmake holder";
    let step = |line: &str| compile_play(catalog, &format!("play \"t\"\n  make a Side\n  {line}")).diagnostics;
    says(step("apply Lit to a"), "only auras can give it");
    says(step("do _soon()"), "the `after` is here");
    says(step("set cooldown(a, Go) = 1"), "has no cooldown");
    says(step("expect forecast a Go after 1 turn odds(true) = 1"), "not turns");
    says(step("expect forecast a Go after 1d4 ticks odds(true) = 1"), "can't draw");
}

//! Warnings about lines that are valid but hardly ever meant, and the comments that allow them.

use crate::{check, check_play, compile, compile_with_table, found};

const STATS: &str = "stat Crit\npool Life max 20 whole\npool Charge max 1\narchetype Hero\n  base Aim 75\n  base Crit 5%\n  full Health";

/// Each case is a line and the code that it gets, if any.
#[track_caller]
fn judge(frame: &str, cases: &[(&str, &str)]) {
    let code_of = |line| {
        let diagnostics = compile(&format!("{}\n{STATS}", frame.replace('@', line))).diagnostics;
        diagnostics.iter().map(|own| own.code).collect::<Vec<_>>().join(" ")
    };
    let wrong =
        Vec::from_iter(cases.iter().map(|&(line, wanted)| (line, wanted, code_of(line))).filter(|own| own.1 != own.2));
    assert_eq!(wrong, []);
}

#[test]
fn values() {
    judge(
        "const _Third = 1 / 3\nability Go\n  let x = holder.Aim\n  set holder.Defense = x + (@)",
        &[
            ("2-5", "W0011"),
            ("x + 1-6", "W0011"),
            ("2 - 5", ""),
            ("5-2", ""),
            ("10/20/30", "W0011"),
            ("100 / 2 / 5", ""),
            ("1 / 20000", "W0012"),
            ("0.001 * 0.001 * x", "W0012"),
            ("9 * (1 / 3) + 1", "W0012"),
            ("1 / 3 + 2 / 3", "W0012"),
            ("9 * _Third", "W0012"),
            ("x * _Third", "W0012"),
            ("2 / 3 * x", "W0012"),
            ("x / 3 * 6", "W0012"),
            ("(x / 3) * 3", "W0012"),
            ("x / (2 / 3)", "W0012"),
            ("30000 * (1 / 3)", "W0012"),
            ("100000 * (1 / 3000)", "W0012"),
            ("x * 10/20/30", "W0011"),
            ("10/15/20% * x", "W0011"),
            ("30-5-10", ""),
            ("x * 50 / 100 / 100", ""),
            ("1000000000 * 1000000000 * 1000000000 * 1000000000", ""),
            ("holder.Aim + 10%", "W0014"),
            ("x * 2 / 3", ""),
            ("x / 3 * 2", ""),
            ("x / 4 * 8", ""),
            ("10 / 3", ""),
            ("x * (3 / 4)", ""),
            ("1d6 + 50%", "W0014"),
            ("1 + 50%", ""),
        ],
    );
}

#[test]
fn conditions() {
    judge(
        "ability Go\n  if @\n    deal 1 to holder",
        &[
            ("chance(1 / 6000)", "W0012"),
            ("chance(1 / 3)", ""),
            ("chance(0)", ""),
            ("chance(holder.Aim)", "W0002"),
            ("chance(holder.Aim - 10)", "W0002"),
            ("chance(holder.Aim / 100)", ""),
            ("chance(holder.Aim in 100)", ""),
            ("chance(holder.Crit)", ""),
            ("chance(-10%)", "W0013"),
            ("chance(1/20/100)", ""),
            ("holder.Aim > 50%", "W0014"),
            ("holder.Crit > 50%", ""),
            ("holder.Health < 50%", "W0014"),
            ("30% > holder.Life", "W0014"),
            ("holder.Charge < 50%", ""),
            ("holder.Health < max(holder.Health) * 50%", ""),
            ("1d100 <= 25%", "W0014"),
        ],
    );
}

#[test]
fn amounts() {
    judge(
        "ability Go\n  target one unit\n  @",
        &[
            ("deal 1 - 6 to target", "W0011"),
            ("deal -5 to target", "W0013"),
            ("deal 0 to target", ""),
            ("deal 0.5 to target", ""),
            ("deal 10% to target", "W0014"),
            ("give Life 0.8 to target", "W0013"),
            ("give Life 2 / 5 to target", "W0013"),
            ("give Mana 0.8 to target", ""),
            ("give Charge 10% to target", ""),
            ("take Life -2 from target", "W0013"),
            ("cost Life 0.5", "W0013"),
            ("set target.Life = 50%", "W0014"),
            ("set target.Life = -1", ""),
            ("revive target with 50%", "W0014"),
            ("give Aim 10% to target", "W0014"),
            ("repeat 0.5\n    deal 1 to target", "W0013"),
            ("give Aim -5 to target", "W0013"),
            ("set target.Aim = 50%", "W0014"),
            ("make _pet Hero with Life = 50%", "W0014"),
            ("let third = 1 / 3\n  deal 9 * third to target", "W0012"),
            ("let third = 1 / 3\n  set third = 0.5\n  deal 9 * third to target", ""),
            ("cost Nothing 0.5", "E0301"),
            ("if chance(50%)\n    act holder Go at target", "W0015"),
            ("after 1s\n    act holder Go at target", ""),
            ("act target Go at holder", ""),
            ("act holder Go at target", "W0015"),
            ("act holder Go at target up to 2 deep", ""),
        ],
    );
}

#[test]
fn a_stat_that_may_be_below_1_may_be_a_chance() {
    judge(
        "ability Go\n  if chance(holder.Luck)\n    deal 1 to holder\narchetype Rogue from Hero\n  base Luck 25\n@",
        &[
            ("stat Luck", "W0002"),
            ("stat Luck max 0.95", ""),
            ("  scale Luck 1%\nstat Luck", ""),
            ("  scale Luck 1 over 100\nstat Luck", ""),
            ("archetype Thief from Hero\n  base Luck 0.5\nstat Luck", ""),
        ],
    );
}

#[test]
fn rules() {
    judge(
        "status Lit\n  @",
        &[
            ("add Aim -10%", "W0014"),
            ("add Crit 10%", ""),
            ("add Crit 10", "W0014"),
            ("add Defense 10%", ""),
            ("scale Aim +20%", "W0014"),
            ("scale Aim -0.2", "W0014"),
            ("add Aim 10% * stacks", "W0014"),
            ("scale Aim stacks * -20%", "W0014"),
            ("fix Aim 50%", "W0014"),
            ("boost Aim -20", "W0014"),
            ("scale Aim 120", "W0014"),
            ("scale Aim 10/20/30", "W0011"),
            ("incoming = amount * -20%", "W0014"),
            ("outgoing = (holder.Aim - 100) * -50%", ""),
            ("scale Aim 80%", ""),
            ("scale Aim -1", ""),
            ("scale Aim 1 / 2", ""),
            ("boost Aim 1 / 3", "W0012"),
            ("incoming = 50%", "W0014"),
            ("outgoing = 1.5", "W0014"),
            ("incoming = -2", "W0014"),
            ("incoming = 1", ""),
            ("incoming = Chip\nconst Chip = 0.5", ""),
            ("add Aim 10%\narchetype Snail from Hero\n  base Aim 0.5", "W0014"),
            ("outgoing = amount + 20%", "W0014"),
            ("incoming = amount * 50%", ""),
        ],
    );
}

#[test]
fn a_battle_that_draws_once() {
    let battle = |steps: &str| format!("battle \"b\"\n  make a Side\n{steps}");
    check_play("archetype Side", &battle("  let luck = 1d6\n  let more = 1d6"), "W0016:4 W0016:5");
    check_play("archetype Side", &battle("  seed 7\n  let luck = 1d6"), "");
    check_play("archetype Side", &battle("  each trial\n    let luck = 1d6"), "");
    check_play("archetype Side", &format!("setup\n  let luck = 1d6\n{}", battle("")), "W0016:3");
    check_play("archetype Side", "play \"p\"\n  let luck = 1d6\n  expect 9 * (1 / 3) = 2.9997", "");
}

#[test]
fn a_warning_is_allowed_for_a_line_or_a_file() {
    let rules = |[above, beside, below]: [&str; 3]| {
        format!("ability Go\n  {above}\n  deal -1 to holder  {beside}\n  deal (1 -\n    6) to holder\n{below}")
    };
    check(&rules(["", "", ""]), "W0013:3 W0011:4");
    check(&rules(["# allow W0013", "", ""]), "W0011:4");
    check(&rules(["", "# allow W0011, W0013: both", ""]), "W0011:4");
    check(&rules(["# allow W0011", "", "# allow W0013"]), "W0013:3 W0011:4");
    check(&rules(["", "# allow W0013", "# allow W0011 in this file"]), "");
    check(&rules(["", "# a jab # Allow w0013.", "#allow W0011 in this file, for now"]), "");
    check("ability Go\n  deal nothing to holder  # allow E0301", "E0301:2");

    let reader = "table Moves \"rows.csv\"\nfor m in Moves\n  ability m\n    deal m.Power to holder";
    for (comment, expected) in [("", "W0010:2"), ("  # allow W0010", "")] {
        assert_eq!(
            found(&compile_with_table("name,Power\nJab,1-6", &format!("{reader}{comment}")).diagnostics),
            expected
        );
    }
}

#[test]
fn an_unknown_pool_is_the_only_mistake_of_a_file_with_none() {
    for source in ["ability Go\n  cost Mana 1", "archetype Hero\n  with Mana = 1\n  base Aim 5%"] {
        assert!(crate::compile_bytes(source).diagnostics.iter().all(|own| own.code == "E0301"));
    }
}

#[test]
fn a_doubt_has_no_fix_where_that_would_change_more() {
    let lines =
        ["if chance(1 / Rolls)\n    deal 1 to holder", "let _y = 1-6", "cost Mana 2-4", "move holder to point(1-4, 2)"];
    for line in lines {
        let diagnostics =
            compile(&format!("const Rolls = 700\nability Go\n  {line}\n  deal Rolls to holder")).diagnostics;
        assert!(matches!(&diagnostics[..], [only] if only.fix.is_none()), "{diagnostics}");
    }
}

#[test]
fn the_hint_for_a_chance_with_a_percentage_in_it_names_the_stat() {
    let source = format!("ability Go\n  if chance(holder.Aim + 5%)\n    deal 1 to holder\n{STATS}");
    let shown = compile(&source.replace("Aim", "Defense")).diagnostics.render(false);
    assert!(shown.contains("`chance(holder.Defense + 5 in 100)`"), "{shown}");
}

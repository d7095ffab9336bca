//! Plans that play by themselves, and the lines that set a battle's terms. Trials and the solver must agree on each.

use ledger_sim::{
    Limits,
    battle::{Trials, Unsolved},
    study::{Findings, Sampling},
};
use ledger_vm::Logging;

use super::{failures, suite};

const RULES: &str = "link team\nallegiance team\nstat Might\npool Health max 7 whole\npool Energy max 2 whole\ndamage Health
zone Deck Hand\nfact Cover\ntags Fire\narchetype Side
status Burning\n  lasts 3 ticks\n  every 2 ticks\n    deal 1 to holder as Fire
thing Card\n  on used\n    put holder in holder.owner.Deck
thing Jab from Card\n  in Hand\n    ability Poke\n      target one enemy\n      cost Energy 1\n      deal 1d2 - fact(Cover, holder, target) to target
thing Torch from Card\n  on used\n    unmake holder\n  in Hand\n    ability Light\n      target one enemy\n      cost Energy 1
      apply Burning to target\n      make _ash Jab in holder.Deck
ability Lob\n  target one enemy\n  choose wait from 1 to 2\n  cost Energy 2\n  cooldown 3 ticks\n  after wait ticks\n    deal wait * 1d2 to target
ability Bite\n  target one enemy\n  cooldown 1 ticks\n  if chance(50%)\n    deal 3 + holder.Might to target
ability Wave\n  give Might 0 to holder
archetype Hero\n  full Health\n  carries 2 Jab, Torch in Deck\n  grants Lob\n  on turn start\n    fill Energy on holder
    put random(thing card in holder.Deck) in holder.Hand
archetype Wolf\n  full Health\n  grants Bite\narchetype Idler\n  full Health\n  grants Wave\n";
const SIDES: &str = "battle \"b\"\n  make red Side\n  make blue Side\n";

fn duel(lines: &str, hero: &str) -> String {
    let reports = "  report \"left\" = hero.Health - wolf.Health\n  report \"long\" = round > 2\n";
    let plans = format!("  plan Hero\n    {hero}\n  plan Wolf\n    Bite at hero\n");
    format!("{SIDES}  make hero Hero with team = red\n{lines}{plans}{reports}")
}

fn solved_and_sampled(plays: &str, trials: u64) -> [Findings; 2] {
    let suite = suite(RULES, plays);
    let battle = suite.prepare(&suite.file().battles[0]).unwrap();
    [battle.exact_findings().unwrap(), Sampling::new(0, trials).run(&[battle], &()).unwrap()[0].findings()]
}

#[test]
fn trials_agree_with_the_exact_odds_of_each_policy_under_each_kind_of_battle() {
    let wolf = "  make wolf Wolf with team = blue\n";
    let opening =
        "  each trial\n    make wolf Wolf with team = blue, Might = 1d2 - 1\n    fact Cover hero wolf (1d2 - 1)
    start turn hero\n    act wolf Bite at hero\n    wait 1 tick\n    expect wolf.Health = 7\n";
    let terms = [
        format!("{wolf}  rounds 3\n  pause 1 tick\n  order shuffled\n"),
        format!("{wolf}  rounds 4\n  pause 2 ticks\n  win red if wolf.Health < 3\n  win blue if now >= 0.5\n"),
        format!("{opening}  lasts 3 ticks\n"),
    ];
    for lines in &terms {
        let means =
            ["random", "best by 0 - wolf.Health", "optimal", "optimal by hero.Health - wolf.Health"].map(|policy| {
                let [exact, sampled] = solved_and_sampled(&duel(lines, policy), 600);
                let sides =
                    exact.sides.iter().zip(&sampled.sides).map(|(a, b)| (a.wins.odds, b.wins.odds, b.wins.margin()));
                let reports =
                    exact.reports.iter().zip(&sampled.reports).map(|(a, b)| (a.mean, b.mean, (b.high - b.low) / 2.0));
                for (exact, sampled, margin) in sides.chain(reports) {
                    assert!(
                        (exact - sampled).abs() <= 2.0 * margin + 1e-9,
                        "{policy}: {exact}, but {sampled} in\n{lines}"
                    );
                }
                (exact.sides[0].wins.odds, exact.reports[0].mean)
            });
        assert!(means.iter().all(|own| own.0 <= means[2].0 && own.1 <= means[3].1), "{means:?}");
        assert!(means[0].1 < means[3].1, "{means:?}");
    }
}

#[test]
fn a_search_plays_better_than_chance_and_has_no_exact_odds() {
    let lines = "  make wolf Wolf with team = blue\n  rounds 4\n  pause 1 tick\n";
    let [chance, _] = solved_and_sampled(&duel(lines, "random"), 1);
    let suite = suite(RULES, &duel(lines, "search 40 by hero.Health - wolf.Health"));
    let battle = suite.prepare(&suite.file().battles[0]).unwrap();
    assert!(matches!(battle.solve(), Err(Unsolved::TooWide(why)) if why.causes[0].contains("no exact odds")));
    let found = Sampling::new(0, 400).run(&[battle], &()).unwrap()[0].findings();
    assert!(found.reports[0].mean > chance.reports[0].mean, "{found:?}");
}

#[test]
fn a_win_line_may_count_the_rounds_of_a_battle_with_no_last() {
    let plays = format!(
        "{SIDES}  make a Wolf with team = red\n  make b Idler with team = blue\n  rounds unlimited\n  pause 1 tick
  win blue if round = 3 and b.Health = 4\n  plan Wolf\n    Bite at b\n  expect odds(won(blue)) = 5/8\n"
    );
    assert_eq!(failures(RULES, &plays), [""; 0]);
}

#[test]
fn the_units_of_an_each_trial_keep_their_names_in_studies_and_replays() {
    let plays = format!(
        "{SIDES}  make a Wolf with team = red\n  each trial\n    if chance(50%)\n      make _extra Side
    make b Idler with team = blue, Health = 1\n  pause 1 tick\n  plan Wolf\n    Bite at b\n"
    );
    let suite = suite(RULES, &plays);
    let battle = suite.prepare(&suite.file().battles[0]).unwrap();
    for trial in 1..8 {
        let mut told = Vec::new();
        battle.replay(0, trial, |round| told.extend(round.moves.concat()));
        assert!(told.last().is_some_and(|last| last.starts_with("b ")), "{told:?}");
    }
    let found = Sampling::new(0, 50).run(&[battle], &()).unwrap()[0].findings();
    assert_eq!(Vec::from_iter(found.units.iter().map(|own| (&*own.name, own.survives))), [("a", 1.0), ("b", 0.0)]);
}

#[test]
fn a_side_that_each_trial_makes_is_known_by_its_name_wherever_it_comes() {
    let plays =
        "battle \"b\"\n  each trial\n    repeat 1d3\n      make _extra Side\n    make red Side\n    make blue Side
    make a Wolf with team = red\n    make b Idler with team = blue\n  win red if true\n";
    for findings in solved_and_sampled(plays, 20) {
        let sides = Vec::from_iter(findings.sides.iter().map(|own| (&*own.name, own.wins.odds, own.survivors)));
        assert_eq!(sides, [("red", 1.0, 1.0), ("blue", 0.0, 1.0)]);
    }
}

#[test]
fn whether_optimal_is_too_wide_never_hangs_on_earlier_trials() {
    let plays = duel(
        "  each trial\n    make wolf Wolf with team = blue, Health = 1d7\n  rounds 3\n  pause 1 tick\n",
        "optimal",
    );
    let mut verdicts = Vec::new();
    for steps in (10..21).map(|power| 1 << power) {
        let mut limits = Limits::default();
        limits.forecast = limits.forecast.steps(steps);
        let suite = suite(RULES, &plays).limits(limits);
        let battle = suite.prepare(&suite.file().battles[0]).unwrap();
        let mut warm = Trials::new(&battle, Logging::Off);
        for seed in 0..6 {
            let alone = Trials::new(&battle, Logging::Off).play(seed).ok();
            assert_eq!(warm.play(seed).ok(), alone, "{steps} {seed}");
            verdicts.push(alone.is_some());
        }
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn what_goes_wrong_in_a_trial_is_told_on_its_line() {
    for (lines, told) in [
        ("  plan Idler\n    random\n", "random: a turn that ends / a doing 100 orders"),
        (
            "  each trial\n    act a Bite at b\n",
            "act a Bite at b: an order that is done in every trial / that it can be refused as",
        ),
        (
            "  each trial\n    let x = 1d9\n    expect x < 9\n  expect mean(x) = 5\n",
            "expect x < 9: x < 9 / that it can be false",
        ),
        ("  each trial\n    let h = dice(2 of 1d6)\n  expect mean(total(h)) = 7\n", "TooWide"),
    ] {
        let found = failures(
            RULES,
            &format!("{SIDES}  make a Idler with team = red\n  make b Idler with team = blue\n{lines}"),
        );
        assert!(found.len() == 1 && found[0].contains(told), "{found:?}");
    }
}

#[test]
fn abilities_may_be_called_what_a_plan_s_own_words_are() {
    let rules = ["pass", "random", "search", "let"]
        .map(|name| format!("ability {name}\n  cooldown 1 turn\n  give Might 1 to holder\n"));
    let rules = format!("{RULES}{}archetype Odd\n  full Health\n  grants pass random search let\n", rules.concat());
    let plays =
        "  make a Odd with team = red\n  make b Wolf with team = blue\n  rounds 1\n  plan Odd\n    pass\n    random
    search if true\n    let\n  expect mean(a.Might) = 4\n";
    assert_eq!(failures(&rules, &format!("{SIDES}{plays}")), [""; 0]);
}

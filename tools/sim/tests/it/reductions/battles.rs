//! Battles whose fighters are solved apart, against the same world by world. The differential tests count small ones in full.

use ledger_sim::{battle::Solution, battle::Trials, matching::BigRational};
use ledger_vm::Logging;

use super::{Writer, cases};
use crate::suite;

const RULES: &str = "link team / allegiance team / pool Shield max 2 whole / pool Health max 30 whole / damage Shield Health \
    / archetype Side / status Bleeding /> lasts 1 turn / status Dazed /> <daze> / archetype Fighter /> <rules> \
    / ability Swing /> <swing> / ability Mend /> <mend>";
const BATTLE: &str = "make red Side / make blue Side / make a Fighter with team = red, Health = <life> \
    / make b Fighter with team = blue, Health = <life>, Shield = <shield> / <third> / <order> / plan Fighter /> <plan>";
const GRAMMAR: &str = "
daze: lasts 1 turn / outgoing = amount - 1 | lasts 1 turn / on turn start /> deal 1 to holder
rules: grants Swing Mend | grants Swing Mend | grants Swing Mend / <rule>
rule: on damaged /> if chance(1 in 3) /> deal 1 to other | while holder.Health < 4 /> outgoing = amount + 1 | on turn end /> take Health 1 from holder
rule: before died /> if chance(1 in 3) /> cancel | incoming = min(amount, other.Health) | on killed /> deal 1d2 to holder
swing: target one enemy / cooldown 1 turn / <hit> | target one enemy / cooldown 1 turn / if chance(2 in 3) /> <hit>
hit: deal <harm> to target | deal <harm> to target | deal <harm> to target / <also> | repeat 2 /> deal 1d2 to target
harm: 1d3 | 1d2 + 1 | 2 | 2d2 - 2 | total(best(2d3, 1)) | 1d2 * 0.5 + 1 | 1d2 + floor(target.Health * 0.2)
also: deal 1 to holder | apply Dazed to target | if target.Health < 3 /> deal 9 to target | if 1d4 = 1 /> unmake target
also: deal 1 to random(enemy e) | if 1d3 = 1 /> set target.Health = 1
mend: cooldown 9 turns / give Health 1d2 to holder
life: 3 | 5 | 7 | 8
shield: 0 | 0 | 2
third: let _pair = 0 | let _pair = 0 | make _c Fighter with team = blue, Health = 3
order: order by 0 | order by 0 | order by 1d2 | order by holder.Health
plan: Swing at <foe> | Swing at <foe> | Swing at <foe> | Mend if holder.Health < 3 and round < 2 / Swing at <foe>
foe: first(enemy e) | lowest(enemy e by e.Health) | highest(enemy e by e.Health - holder.Health)
";

/// With the odds that red wins, that blue does, and that the rounds run out.
fn solve(rules: &str, battle: &str, rounds: &str, is_apart: bool) -> (Solution, [BigRational; 3]) {
    let suite = suite(rules, &format!("battle \"it\"\n  {battle}\n  rounds {rounds}"));
    let (text, mut battle) = (battle, suite.prepare(&suite.file().battles[0]).unwrap());
    if !is_apart {
        battle.solve_together();
    }
    let solution = battle.solve().unwrap_or_else(|why| panic!("{why:?}\n{rules}\n{text}"));
    let (red, mut wins) = (Trials::new(&battle, Logging::Off).world().units().next(), <[BigRational; 3]>::default());
    for (end, odds) in solution.ends.iter().filter(|own| own.0.winner.is_some() || own.0.rounds.to_string() == rounds) {
        wins[if end.winner.is_none() { 2 } else { usize::from(end.winner != red) }] += odds;
    }
    (solution, wins)
}

#[test]
fn fighters_that_are_solved_apart() {
    for seed in cases(60) {
        let mut writer = Writer::new(&[GRAMMAR], seed);
        let (rules, battle) = (writer.write(RULES, 0), writer.write(BATTLE, 1));
        let [apart, together] = [true, false].map(|is_apart| solve(&rules, &battle, "4", is_apart).0);
        assert_eq!((apart.ends, apart.survivors), (together.ends, together.survivors), "{seed}:\n{rules}\n{battle}");
    }
}

#[test]
fn optimal_play_that_is_worked_out_for_any_life() {
    const MORE: &str = "
policy: optimal | optimal | optimal by holder.Health | optimal by 0 - round | Mend if holder.Health < 2 / optimal | pass if holder = b / optimal
foes: best by 0 - count(enemy e) | random | Swing at <foe> | optimal
jab: target one enemy / <head> / deal 2 to target
head: cooldown 1 turn | cooldown 1 turn / requires target.Health > 2 | cooldown 1 turn / cost Health 1
end: let _open = 0 | let _open = 0 | win red if b.Health < 3";
    let rules = format!("{RULES} / archetype Foe from Fighter /> grants Jab / ability Jab /> <jab>");
    let battle = format!(
        "{} / <end> / plan Foe /> <foes>",
        BATTLE.replace("/> <plan>", "/> <policy>").replace("b Fighter", "b Foe")
    );
    for seed in cases(24) {
        let mut writer = Writer::new(&[GRAMMAR, MORE], seed);
        // With a third fighter, the plain way that this is checked against can be too wide.
        let (rules, battle) = (writer.write(&rules, 0), writer.write(&battle.replace("<third>", "let _pair = 0"), 1));
        let [apart, together] = [true, false].map(|is_apart| solve(&rules, &battle, "2", is_apart).0);
        assert_eq!((apart.ends, apart.survivors), (together.ends, together.survivors), "{seed}:\n{rules}\n{battle}");
    }
}

#[test]
fn rounds_that_are_solved_all_at_once() {
    for seed in cases(30) {
        let mut writer = Writer::new(&[GRAMMAR], !seed);
        let rules = writer.write(RULES, 0).replace("cooldown 9 turns", "cooldown 1 turn");
        let battle = writer.write(BATTLE, 1);
        let context = format!("{seed}:\n{rules}\n{battle}");
        let [(apart, [ours, theirs, _]), (together, _)] =
            [true, false].map(|is_apart| solve(&rules, &battle, "unlimited", is_apart));
        assert_eq!((&apart.ends, &apart.survivors), (&together.ends, &together.survivors), "{context}");
        // Thirty rounds settle nearly all of it, and what they leave could only go one way or the other.
        let [least, their_least, open] = solve(&rules, &battle, "30", true).1;
        assert!(
            least <= ours && ours <= least + &open && their_least <= theirs && theirs <= their_least + &open,
            "{context}"
        );
        assert!(open < BigRational::new(1.into(), 100.into()), "{context}");
    }
}

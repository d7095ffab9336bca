//! Forecasts of an order, against a count of every sequence of its draws.

use ledger_sim::matching::BigRational;
use ledger_vm::{Event, Logging, Order, UnitId, World};

use super::{Writer, cases};
use crate::{failures, suite};

const MOST_PATHS: usize = 1_500;

const RULES: &str = "link team friend / allegiance team / zone Deck Hand / zone Pile ordered / stat Score / stat Rank / stat Suit \
    / pool Health max <life> whole / damage Health / archetype Side / thing Card / status Marked /> stacks 2 \
    / archetype Hero /> <rules> / ability Act /> <act>";
const SETUP: &str = "setup
  make red Side
  make blue Side
  make a Hero with team = red at 0 0
  make b Hero with team = blue at 1 0
  make c Hero with team = blue at 2 0
  make _d Hero with team = blue at 3 0
  make _e Hero with team = blue at 4 0
  set c.friend = b
  repeat 6
    make _card Card with Rank = mod(a.Deck, 3), Suit = floor(a.Deck / 4) in a.Deck
  set b.friend = first(thing k in a.Deck)
";

const COMMON: &str = "
life: 2 | 3 | 4 | 9 | 30
rules: full Health / grants Act | full Health / grants Act | full Health / grants Act / <trigger>
trigger: on damaged /> give Score amount to holder | on died /> give Score 1 to other | on damaged /> deal 1 to other
trigger: on died /> each ally n within 1 /> deal 1 to n | on ally damaged within 1 /> give Score 1 to holder
trigger: before damaged /> if holder.Health < 3 /> set amount = 1 | add Rank holder.Health | incoming = amount - other.Score
";

const HANDFULS: &str = "
act: let h = <made> / let g = <made> / set holder.Score = <score> * 100 + <score> / <more>
more: give Score 10000 * <score> to holder | if <score> >= 2 /> deal <score> to first(enemy e) | set h = <kept> / deal <score> to holder
more: repeat 2 /> give Score <score> to holder | give Score total(dice(2 of <score> + 1d2)) to holder
made: dice(<count> of <die>) | dice(<count> of <die>) | best(<roll>, <count>) | worst(<roll>, <count>)
roll: 2d3 | 3d2 | 3d3 | 4d2 | 2d4 | roll(1d3, 2)
count: 0 | 1 | 2 | 2 | 3 | 3 | 1d2
die: 1d2 | 1d3 | 1d3 | 2d2 | exploding(2, 1) | 1d3 * 0.5 | 2 - 1d3 | max(1d2, 1d2) | 2 | nth(2d2, 2)
kept: h | h | h | g | best(h, <count>) | worst(h, <count>) | worst(best(h, 2), 1) | best(g, 1)
score: total(<kept>) | tally(<kept>, <count>, 3) | nth(<kept>, <count>) | matches(<kept>) | straight(<kept>) | beats(<kept>, <kept>)
";

const VOLLEYS: &str = "
act: repeat <darts> /> <dart> | repeat <darts> /> <dart> / <then> | <then> / repeat 2 /> <dart>
darts: 2 | 3 | 3
dart: deal 1d2 to <victim> | deal 1d2 to <victim> | deal 2 to <victim> | let v = <victim> / deal 1 to v / <mark>
mark: give Score 1 to v | apply Marked to v | set holder.friend = v | deal 1 to v | give Score v.Health to holder | give Score v.x to holder
mark: unmake v | unmake v / give Score count(unit f where f.friend = none) to holder
mark: take Health 1 from v | deal 1 to holder.friend | deal 1 to random(enemy f where f != v) | give Health 1 to v
victim: random(enemy e) | random(enemy e) | random(enemy e) | random(unit e) | random(enemy e within 3) | random(enemy e where e.Score = 0)
then: deal 1 to lowest(enemy e by e.Health) | deal 1 to first(enemy e) | give Score count(enemy e) to holder | deal 1 to holder.friend
then: give Score sum(enemy e by e.Health) to holder | each enemy e /> deal 1 to e | give Score random(enemy e where e.Score = 0).Health to holder
";

const BLASTS: &str = "
act: <blast> | <blast> | <blast> / <then> | <then> / <blast>
blast: each enemy e /> <hit> | each enemy e /> <hit> | each unit e within 3 /> <hit> | let harm = 1d2 / each enemy e /> deal harm + 1d2 to e
hit: deal 1d3 to e | deal 2d2 to e | if chance(1 in 2) /> deal 1d2 + 1 to e | deal 1d2 to e / give Score 1d2 to <whom>
hit: deal 1d2 to e / if dead(e) /> give Score 1 to holder | deal 1d2 + holder.Score to e / give Score 1 to holder
whom: e | holder | first(enemy f)
then: deal 1d2 to holder | each enemy f /> deal 1 to f | deal 1 to last(enemy f) | unmake last(enemy f) | set holder.team = first(enemy f).team
then: make _imp Hero with team = first(enemy f).team | revive first(enemy f) with 1
";

const HANDS: &str = "
act: repeat <draws> /> <draw> | repeat <draws> /> <draw> / <then> | <then> / repeat 2 /> <draw>
draws: 2 | 3 | 3
draw: put <card> in holder.Hand | put <card> in holder.Hand | put <card> in holder.Pile | let t = <card> / put t in holder.Hand / <use>
use: give Score t.Rank to holder | if t.Suit = 1 /> put t in holder.Deck | give Rank 1 to t | set holder.friend = t | deal t.Rank to holder
use: unmake t / give Score count(unit f where f.friend = none) to holder | give Score max(0, t.Rank - 1) * 2 + t.Suit to holder
use: if t.Rank = 1 or t.Suit = 0 and t.Rank > 1 /> give Score 1 to holder | give Score if t.Rank < 1 then 5 else t.Rank to holder
card: random(thing k in holder.Deck) | random(thing k in holder.Deck) | random(thing k in holder.Deck where k.Rank < 2)
then: give Score first(thing k in holder.Hand).Rank to holder | give Score last(thing k in holder.Deck).Suit to holder
then: put highest(thing k in holder.Hand by k.Suit) in holder.Deck | give Score holder.friend.Rank to holder
then: give Score first(thing k in holder.Pile).Rank to holder | each thing k in holder.Hand /> set holder.Score = 3 * holder.Score + k.Suit
";

const SOURCES: &str = "
hex: lasts until source turn start / copies per source / add Score 1
act: <end> | <end> / <end> | <curse> / <end> | <end> / <curse> / <end>
curse: apply Hexed to holder by first(enemy e) | apply Hexed to holder by random(enemy e)
curse: apply Hexed to holder by last(thing k in holder.Deck) | apply Hexed to holder by last(enemy e)
end: deal 30 to random(enemy e) | deal 1d2 + 1 to random(enemy e) | unmake random(enemy e) | unmake random(thing k in holder.Deck)
";

const ARRIVALS: &str = "
glow: aura Lit on unit u | aura Lit on enemy u | on unit damaged /> give Score 1 to subject
act: <arrival> / <draw> | <draw> / <arrival> / <draw> | if chance(1 in 3) /> <arrival> / <draw>
arrival: make _lamp Lamp in holder.Hand | make lamp Lamp / set holder.friend = lamp | make _ghost Ghost | revive holder.friend with 1
draw: give Rank 1d2 to holder | deal 1d2 to first(enemy e) | deal 1 to random(enemy e)
";

/// The reductions must hold together, so this one crosses all their forms. `<it>` is a unit or a thing.
const MEDLEY: &str = "
hex: lasts until source turn start / <own> | copies per source / <own> | <own>
own: add Score 1 | on damaged /> <echo> | on expired /> set source.Score = 2 * source.Score + holder.Rank | on damaged /> give Score 1 to source
own: on unit damaged within 1 /> give Score 1 to holder | on enemy received within 2 /> give Score 1 to subject | on gained /> <step>
card: base Score 0 | base Score 0 | on Ping /> <echo> | in Hand /> add Score 1
imp: full Health | full Health / <answer> | full Health / <answer> / <answer>
answer: on damaged /> <echo> | on died /> <echo> | on Ping /> <echo> | on received /> <echo> | before damaged /> <block> | before died /> <block>
rules: full Health / grants Act / <answer> | full Health / grants Act / on acted /> <step> | full Health / grants Act / before acted /> <block>
echo: give Score 1 to other | give Score 1 to holder | apply Hexed to holder by other | deal 1 to other | give Rank 1d2 to holder | <step>
block: if chance(1 in 2) /> cancel | deal 1d2 to holder | give Score 1d2 to holder | <step>
act: <step> / <step> | <step> / <step> / <step> | repeat 2 /> <step> / <step> | <step> / <table> | <table> / <step> | repeat 2 /> <table>
act: let v = <it> / <step> / <use> | let v = <it> / <use> / <step> / <use> | let v = <it> / <use> / <table>
table: outcome out of 3 /> <bands>
bands: Hit below <edge> / Miss | Hit below <edge> /> <step> / Miss | Hit below <edge> / Miss /> <step>
edge: 1 | 2 | 1 + holder.Score | holder.Hand | 2 - count(enemy e where e.Health < 2)
step: deal <harm> to <foe> | deal <harm> to <foe> | deal 1 to <foe> by <it> | deal 1 to holder by <it> | apply Hexed to <whom> by <it>
step: put <thing> in holder.<zone> | put <thing> in holder.<zone> | put <thing> first in holder.Pile | unmake <it> | raise Ping on <it>
step: give Score <it>.<stat> to holder | give <stat> 1 to <it> | give Suit 1d2 to holder | set <whom>.friend = <it> | each <query> /> <pass>
use: if v = <it> /> give Score 1 to holder | if v = first(thing t in holder.<zone>) /> give Score 1 to holder
use: put v in holder.<zone> | give Score v.<stat> to holder | deal 1 to v | raise Ping on v
use: if contains(holder.<zone>, v) /> give Score 2 to holder | give Rank 1 to v | apply Hexed to holder by v | unmake v
pass: deal 1 to k | give Score 1 to k | set holder.Score = 2 * holder.Score + k.Rank + k.Health | raise Ping on k
query: enemy k | enemy k within 2 | thing k in holder.Hand | thing k in holder.Pile
harm: 1 | 1d2 | 30
it: <foe> | <thing>
whom: holder | <foe>
foe: random(enemy e) | random(enemy e) | random(enemy e) | first(enemy e) | last(enemy e) | lowest(enemy e by e.Health) | holder.friend
thing: random(thing t in holder.<zone>) | random(thing t in holder.<zone>) | first(thing t in holder.<zone>)
thing: last(thing t in holder.<zone>) | highest(thing t in holder.<zone> by t.Rank)
zone: Deck | Hand | Hand | Pile | Pile
stat: Score | Rank
";

/// A world at the end of a path, with the play's first units.
struct End<'w>(&'w World, &'w [UnitId]);

impl End<'_> {
    fn stat(&self, unit: UnitId, name: &str) -> i64 {
        self.0.stat(unit, self.0.bundle().stat(name).unwrap()).unwrap_or_default().raw()
    }

    fn health(&self, unit: UnitId) -> i64 {
        self.0.pool(unit, self.0.bundle().pool("Health").unwrap()).unwrap_or_default().whole()
    }

    fn lives(&self) -> impl Iterator<Item = i64> {
        self.0.units().map(|unit| self.health(unit)).filter(|&life| life > 0)
    }

    fn befriended(&self) -> usize {
        let has_friend = |&unit: &UnitId| self.0.link(unit, self.0.bundle().link("friend").unwrap()).unwrap().is_some();
        self.0.units().filter(|&unit| self.health(unit) > 0).filter(has_friend).count()
    }

    fn hand(&self, stat: &str) -> impl Iterator<Item = i64> {
        let cards = self.0.zone(self.1[2], self.0.bundle().zone("Hand").unwrap());
        cards.into_iter().flatten().map(move |card| self.stat(card, stat) / 10_000)
    }
}

/// What a play asks, and the same in Rust. All are whole numbers.
type Question = (&'static str, fn(&End) -> i64);

const QUESTIONS: [Question; 17] = [
    ("Hit", |end| end.0.last_bands().any(|band| end.0.bundle().name(band) == Ok("Hit")).into()),
    ("mean(sum(unit u where u.Health < 3 by u.Score) * 10000)", |end| {
        end.0.units().filter(|&unit| (1..3).contains(&end.health(unit))).map(|unit| end.stat(unit, "Score")).sum()
    }),
    ("mean(a.Score * 10000)", |end| end.stat(end.1[2], "Score")),
    ("mean(mod(a.Score * 10000, 977))", |end| end.stat(end.1[2], "Score").rem_euclid(977)),
    ("mean(a.Health)", |end| end.health(end.1[2])),
    ("mean(b.Health * b.Health)", |end| end.health(end.1[3]).pow(2)),
    ("odds(b.Health > c.Health)", |end| (end.health(end.1[3]) > end.health(end.1[4])).into()),
    ("mean(c.Score * 10000)", |end| end.stat(end.1[4], "Score")),
    ("mean(sum(unit u by u.Health))", |end| end.lives().sum()),
    ("odds(count(unit u) <= 3)", |end| (end.lives().count() <= 3).into()),
    ("mean(pow(sum(unit u by u.Health * u.Health), 2))", |end| end.lives().map(|life| life * life).sum::<i64>().pow(2)),
    ("mean(count(unit u where u.Health < a.Health))", |end| {
        end.lives().filter(|&life| life < end.health(end.1[2])).count() as i64
    }),
    ("mean(count(unit u where u.friend != none))", |end| end.befriended() as i64),
    ("mean(lowest(unit u by u.Health).Health)", |end| end.lives().min().unwrap_or(0)),
    ("mean(pow(sum(thing k in a.Hand by k.Rank), 2))", |end| end.hand("Rank").sum::<i64>().pow(2)),
    ("odds(count(thing k in a.Hand where k.Rank = 2) = 1)", |end| {
        (end.hand("Rank").filter(|&rank| rank == 2).count() == 1).into()
    }),
    ("mean(first(thing k in a.Hand).Suit)", |end| end.hand("Suit").next().unwrap_or(0)),
];

/// The mean of each question over all paths; `None` if there are too many. Each path tries the lowest of every draw past those
/// that it is given, and leaves the other values to later ones.
fn count(start: &World, order: Order<'_>, may_cancel: bool) -> Option<Vec<BigRational>> {
    let (mut means, mut waiting, units) =
        (vec![BigRational::default(); QUESTIONS.len()], vec![vec![]], Vec::from_iter(start.units()));
    for _ in 0..MOST_PATHS {
        let Some(given) = waiting.pop() else { return Some(means) };
        let mut world = start.clone();
        world.set_logging(Logging::EventsAndDraws);
        given.iter().chain(&[0; 40]).for_each(|&value| world.scripted_draws().push(value));
        let outcome = world.order(order).unwrap();
        assert!(outcome.is_done() || may_cancel && outcome.refusal().is_none(), "{outcome:?}");
        let (mut drawn, mut ways) = (Vec::new(), 1);
        for event in world.drain_events() {
            let Event::Drew { value, lowest, highest, .. } = event else { continue };
            let others = (value + 1..=highest).filter(|_| drawn.len() >= given.len());
            waiting.extend(others.map(|other| [&drawn[..], &[other as i64]].concat()));
            drawn.push(value as i64);
            ways *= highest - lowest + 1;
        }
        for (mean, question) in means.iter_mut().zip(QUESTIONS) {
            *mean += BigRational::new(question.1(&End(&world, &units)).into(), ways.into());
        }
    }
    None
}

fn agree(theme: &str, usual: u64) {
    agree_with("", "", theme, usual);
}

/// `declared` is added to the rules, and `steps` to the setup of three cases in four.
fn agree_with(declared: &str, steps: &str, theme: &str, usual: u64) {
    let mut counted = 0;
    for seed in cases(usual) {
        // Past a few units, a mean over them is found another way, and past 64 they may be indexed.
        let idle = [12, 0, 0, 70, 0][seed as usize % 5];
        let setup = SETUP.replace("  repeat 6", &format!("  repeat {idle}\n    make _idle Side at 50 50\n  repeat 6"));
        let mut writer = Writer::new(&[COMMON, theme], seed);
        let rules = writer.write(&format!("{RULES} {declared}"), 0);
        let setup = format!("{setup}{}play \"it\"\n", if seed % 4 > 0 { steps } else { "" });
        let moment =
            suite(&rules, &format!("{setup}  act a Act")).moment(setup.lines().count() as u32 + 2).unwrap().unwrap();
        // The rules that those steps set off may kill the actor.
        if !steps.is_empty() && !moment.world.is_alive(moment.world.units().nth(2).unwrap()) {
            continue;
        }
        let Some(means) = count(&moment.world, moment.order, rules.contains("before acted")) else { continue };
        counted += 1;
        let mut lines = Vec::from_iter(
            QUESTIONS.iter().zip(means).map(|(own, mean)| format!("  expect forecast a Act {} = {mean}\n", own.0)),
        );
        lines.retain(|line| !line.contains("Hit") || rules.split("ability Act").nth(1).unwrap().contains("Hit"));
        let first = writer.below(lines.len());
        lines.rotate_left(first);
        // With a step between them, each has a search of its own.
        for between in ["", "  let _pause = 0\n"] {
            assert_eq!(
                failures(&rules, &(setup.clone() + &lines.join(between))),
                [""; 0],
                "with seed {seed}:\n{rules}"
            );
        }
    }
    assert!(counted > cases(usual).end / 2, "only {counted} could be counted");
}

#[test]
fn scores_of_handfuls_that_are_never_rolled() {
    agree(HANDFULS, 120);
}

#[test]
fn floors_of_life_and_like_units() {
    agree(VOLLEYS, 80);
}

#[test]
fn sums_over_a_crowd_and_triggers_that_are_left_out() {
    agree(BLASTS, 80);
}

#[test]
fn cards_that_are_alike_in_what_is_read() {
    agree(HANDS, 80);
}

#[test]
fn like_units_and_cards_that_a_status_waits_for() {
    let steps = "  apply Hexed to a by c\n  apply Hexed to a by first(thing k in a.Deck)\n";
    agree_with("/ status Hexed /> <hex>", steps, SOURCES, 40);
}

#[test]
fn rules_and_things_that_arrive_during_the_order() {
    let declared = "/ status Lit /> add Score 1 / thing Lamp /> <glow> / archetype Ghost from Hero /> <glow>";
    agree_with(declared, "  make ghost Ghost\n  deal 99 to ghost\n  set a.friend = ghost\n", ARRIVALS, 40);
}

#[test]
fn all_of_them_together() {
    let declared = "/ event Ping / status Hexed /> <hex> / thing Gem /> <card> / archetype Imp /> <imp>";
    let steps = "  repeat 2\n    make _imp Imp with team = blue at 2 0\n  make far Imp with team = blue at 9 0\n  \
                 repeat 3\n    make _gem Gem in a.Pile\n    make _twin Gem in a.Hand\n  apply Hexed to b by far\n  apply Hexed to a by last(thing k in a.Pile)\n";
    agree_with(declared, steps, MEDLEY, 80);
}

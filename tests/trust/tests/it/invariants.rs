//! Properties of the product by itself, on generated cases. None of them trusts the reference evaluator.

use ledger_trust::{
    compare,
    engine::Engine,
    generate::{self, Mode},
    script::*,
    tree::{ONE, Rule, Start},
};
use ledger_vm::Logging;

const STORED: i64 = 1_000_000_000 * ONE;

fn engine(case: &Case) -> Engine {
    let built = compare::build(case, true).unwrap_or_else(|fault| panic!("{fault}"));
    let mut engine = Engine::new(&built.bundle, case.seed, &built.steps, true);
    engine.world.set_logging(Logging::EventsAndDraws);
    engine
}

/// A call, with the world on each side of it.
struct Step<'a> {
    case: &'a Case,
    call: &'a Call,
    /// The actor, if the call is an order.
    actor: Option<Seen>,
    before: &'a [UnitView],
    after: &'a Observation,
    is_hash_the_same: bool,
}

/// Checks a property after every call. It gives how many times it had something to check, which must be often.
fn always(mode: Mode, property: impl Fn(&Step<'_>) -> usize) {
    let mut checks = 0;
    for seed in 1_000..1_040 {
        println!("{mode:?} {seed}");
        let case = generate::case(mode, seed);
        let (mut engine, mut before) = (engine(&case), Vec::new());
        for call in &case.calls {
            let actor = if let Call::Order(order) = call {
                engine.seen.iter().position(|&own| own == engine.unit(order.actor))
            } else {
                None
            };
            let (hash, after) = (engine.world.state_hash(), engine.call(call));
            let is_hash_the_same = engine.world.state_hash() == hash;
            checks += property(&Step { case: &case, call, actor, before: &before, after: &after, is_hash_the_same });
            before = after.units;
        }
    }
    assert!(checks >= 20, "there were only {checks} occasions");
}

#[test]
fn everything_stored_stays_within_its_bounds() {
    always(Mode::Whole, |&Step { case, after, .. }| {
        for unit in &after.units {
            for ((declared, &amount), &max) in case.catalog.pools.iter().zip(&unit.pools).zip(&unit.maxes) {
                assert!(
                    (0..=max).contains(&amount) && max <= STORED && (!declared.whole || amount % ONE == 0),
                    "{unit:?}"
                );
            }
            for (declared, value) in case.catalog.stats.iter().zip(&unit.stats) {
                assert!((declared.min.unwrap_or(-STORED)..=declared.max.unwrap_or(STORED)).contains(value), "{unit:?}");
            }
            for held in &unit.copies {
                assert!((1..=case.catalog.statuses[held.status].most).contains(&held.stacks), "{unit:?}");
                assert!(!matches!(held.left, Some(Left::Ticks(..=0) | Left::Turns(..=0))), "{unit:?}");
            }
        }
        after.units.len()
    });
}

fn leaves_no_trace(step: &Step<'_>, applies: bool) -> usize {
    assert!(!applies || (step.is_hash_the_same && step.after.events.is_empty()), "{:?}", step.call);
    applies.into()
}

#[test]
fn a_refusal_leaves_no_trace() {
    always(Mode::Whole, |step| {
        leaves_no_trace(step, matches!(step.after.answer, Answer::Order(Err(_)) | Answer::StaleUnit))
    });
}

#[test]
fn an_overrun_leaves_no_trace() {
    always(Mode::Tight, |step| {
        let answer = &step.after.answer;
        leaves_no_trace(step, matches!(answer, Answer::Overrun | Answer::Order(Err(Refusal { name: "Overrun", .. }))))
    });
}

#[test]
fn the_dead_do_nothing_and_gain_nothing() {
    always(Mode::Whole, |&Step { case, actor, before, after, .. }| {
        let is_in =
            |kinds: &[&str], unit| after.events.iter().any(|it| kinds.contains(&it.kind) && it.units[0] == Some(unit));
        let dead: Vec<_> =
            before.iter().filter(|unit| !unit.alive && !is_in(&["Revived", "Unmade"], unit.unit)).collect();
        for then in &dead {
            let now = after.units.iter().find(|unit| unit.unit == then.unit).unwrap();
            assert!(!now.alive && now.pools[*case.catalog.damage.last().unwrap()] == 0 && now.bases == then.bases);
            assert!(now.copies.len() <= then.copies.len());
            assert!(now.copies.iter().all(|held| case.catalog.statuses[held.status].kept_on_death));
            // Things may be put in its zones, and lend it their rules.
            let may_change = !then.copies.is_empty() || !case.catalog.zones.is_empty();
            assert!(may_change || (&now.stats, &now.pools) == (&then.stats, &then.pools));
            assert!(!is_in(
                &["Ordered", "Raised", "Damaged", "Applied", "Died", "TurnStarted", "TurnEnded"],
                then.unit
            ));
            assert!(
                actor != Some(then.unit) || after.answer == Answer::Order(Err(Refusal { name: "Dead", text: None }))
            );
        }
        dead.len()
    });
}

#[test]
fn the_order_in_which_statuses_were_applied_changes_no_stat() {
    let mut modified = 0;
    for seed in 0..80 {
        // Blocks and immunities depend on the order by design, and so does a pool whose max fell on the way.
        let mut case = Case { calls: Vec::new(), ..generate::case(Mode::Lanes, seed) };
        let is_passive = |rule: &Rule| matches!(rule, Rule::Tags(_) | Rule::Modify(..) | Rule::ScaleOver(..));
        case.catalog.pools.iter_mut().for_each(|pool| pool.follows = None);
        case.catalog.statuses.iter_mut().for_each(|status| status.rules.retain(is_passive));
        for archetype in &mut case.catalog.archetypes {
            archetype.rules.retain(is_passive);
            archetype.starts.retain(|start| matches!(start, Start::Base(..)));
        }
        let (mut engine, count) = (engine(&case), case.catalog.statuses.len());
        let mut stats = Vec::new();
        for (unit, (first, is_reversed)) in (0..count).flat_map(|first| [(first, false), (first, true)]).enumerate() {
            let mut sight = engine.call(&Call::Make {
                home: Default::default(),
                archetype: 1,
                with: Vec::new(),
                link: None,
                at: None,
            });
            let plain = sight.units[unit].stats.clone();
            for status in (0..count).map(|at| (first + if is_reversed { count - at } else { at }) % count) {
                let power = 12_345 * (status as i64 + 1);
                sight = engine.call(&Call::Apply {
                    unit,
                    status,
                    stacks: 2,
                    power,
                    left: None,
                    source: None,
                    values: Vec::new(),
                });
            }
            modified += usize::from(unit == 0 && sight.units[unit].stats != plain);
            stats.push(sight.units[unit].stats.clone());
        }
        assert!(stats.iter().all(|own| *own == stats[0]), "seed {seed}: {stats:?}");
    }
    assert!(modified >= 40, "statuses changed a stat in only {modified} catalogs");
}

//! That the arena's peer plays the very same fight as Ledger, and that it stays a fight.

use std::collections::{BTreeMap, BTreeSet};

use ledger_benches::{
    Contender, Workload,
    arena::{Ability, Game, Happening, InLedger, Plain, RATE, Rules, Status},
    measure::ARENA_TICKS,
};

/// How often each thing happened in the next tick.
///
/// Ledger judges auras after each move, and the peer after them all. So an aura that is lost and regained within a
/// tick's moves, which nothing can read, cancels out here.
fn next_tick(game: &mut Game<impl Rules>) -> BTreeMap<Happening, i32> {
    let mut counts = BTreeMap::new();
    game.tick(|happening| match happening {
        Happening::Removed { unit, status, source } if status.is_from_aura() => {
            *counts.entry(Happening::Applied { unit, status, source, stacks: 1 }).or_default() -= 1;
        }
        _ => *counts.entry(happening).or_default() += 1,
    });
    counts.retain(|_, count| *count != 0);
    counts
}

fn assert_same_fight(units: usize, ticks: usize) {
    for engine in Workload::Arena.engines() {
        let mut by_hand = Game::new(units, Plain::new);
        let mut in_ledger = Game::new(units, |recruits| InLedger::new(recruits, engine));
        let (mut abilities, mut statuses) = (BTreeSet::new(), BTreeSet::new());
        for tick in 0..ticks {
            let (expected, found) = (next_tick(&mut by_hand), next_tick(&mut in_ledger));
            let differs = |happening: &&Happening| expected.get(happening) != found.get(happening);
            let [missing, extra] = [&expected, &found].map(|log| log.keys().filter(differs).collect::<Vec<_>>());
            assert!(expected == found, "{engine:?} at tick {tick} lacks {missing:?}, and has {extra:?}");
            for happening in found.into_keys() {
                match happening {
                    Happening::Ordered { ability, .. } => _ = abilities.insert(ability),
                    Happening::Applied { status, .. } => _ = statuses.insert(status),
                    _ => {}
                }
            }
        }
        assert_eq!(Vec::from_iter(abilities), Ability::ALL);
        assert_eq!(Vec::from_iter(statuses), Status::ALL);
    }
}

#[test]
fn every_tick_logs_the_same_by_hand_and_on_each_engine() {
    assert_same_fight(160, 60 * RATE as usize);
}

#[test]
#[ignore = "slow; run it with --release"]
fn so_does_the_whole_of_the_measured_fight() {
    assert_same_fight(Workload::Arena.size(), Workload::Arena.warm_rounds() + ARENA_TICKS);
}

#[test]
fn each_measured_second_is_a_fight() {
    let units = Workload::Arena.size();
    let (mut game, mut living) = (Game::new(units, Plain::new), units);
    let warm_seconds = Workload::Arena.warm_rounds() / RATE as usize;
    for second in 0..warm_seconds + ARENA_TICKS / RATE as usize {
        let before = game.totals();
        for _ in 0..RATE {
            game.tick(|happening| match happening {
                Happening::Died { .. } => living -= 1,
                Happening::Revived { .. } => living += 1,
                _ => {}
            });
        }
        let added: Vec<u64> = game.totals().iter().zip(before).map(|(now, before)| now - before).collect();
        // Moves, orders, damage, healing, statuses and deaths, for each hundred units.
        let least = [700, 40, 1_000, 100, 10, 1].map(|each| each * units as u64 / 100);
        let is_a_fight = living > units * 2 / 3 && added.iter().zip(least).all(|(&added, least)| added >= least);
        assert!(is_a_fight || second < warm_seconds, "second {second}: {living} alive, {added:?}");
    }
}

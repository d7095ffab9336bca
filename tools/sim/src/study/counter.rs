//! One thread's trials of a battle, counted.

use ledger_vm::{Event, Id, Logging, UnitId};

use super::{
    Tally,
    memory::Memory,
    tally::{SourceTally, Wins},
};
use crate::{
    battle::{Battle, Ending, Trials, fighters, trial_seed},
    stage::Checked,
};

/// Something that is counted, under an index into the tally's sources.
#[derive(Clone, Copy, Debug)]
pub(super) enum Deed {
    Used(u32),
    Entered(u32, u16),
    Damaged(u32, u64),
    Killed(u32),
}

/// How a trial ended, with units as indexes into the tally's.
#[derive(Clone, Debug, Default)]
pub(super) struct End {
    rounds: u32,
    winner: Option<usize>,
    /// Each with its side.
    survivors: Vec<(usize, usize)>,
}

pub(super) struct Counter<'b> {
    battle: &'b Battle,
    tally: Tally,
    trials: Trials<'b>,
    memory: Memory,
    /// The units that the battle starts with, sorted, each with its index in the tally.
    units: Vec<(UnitId, usize)>,
    end: End,
    /// How many trials the VM has played; the rest came from memory.
    pub played_in_vm: u64,
}

impl<'b> Counter<'b> {
    pub fn new(battle: &'b Battle, room: usize) -> Self {
        let mut units: Vec<(UnitId, usize)> = battle.world.units().zip(0..).collect();
        units.sort_unstable();
        let (trials, memory) = (Trials::new(battle, Logging::Events), Memory::new(battle, room));
        Self { battle, tally: Tally::new(battle), trials, memory, units, end: End::default(), played_in_vm: 0 }
    }

    /// The counts of the trials since the last call.
    pub fn take_tally(&mut self) -> Tally {
        self.memory.take_deeds(|deed, times| count(&mut self.tally.sources, deed, times));
        std::mem::replace(&mut self.tally, Tally::new(self.battle))
    }

    #[inline]
    pub fn play(&mut self, study_seed: u64, trial: u64) -> Checked {
        let seed = trial_seed(study_seed, trial);
        match self.memory.walk(seed, self.battle.work_limit) {
            Some(end) => count_end(&mut self.tally, end, trial),
            None => {
                self.play_in_vm(seed)?;
                count_end(&mut self.tally, &self.end, trial);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn play_in_vm(&mut self, seed: u64) -> Checked {
        self.played_in_vm += 1;
        let Self { tally: Tally { sources, .. }, trials, memory, .. } = self;
        let catalog = self.battle.world.bundle().catalog();
        // The sources are the abilities, then the statuses, whose names are the last tags, and then all the rest.
        let source_of_tag = |tag: usize| Some((catalog.abilities.len() + tag.checked_sub(catalog.tags.len())?) as u32);
        let (source_of, other) = (|ability: ledger_vm::AbilityId| ability.index() as u32, sources.len() as u32 - 1);
        trials.world.note_draws(memory.begin_lesson(seed));
        let ending = trials.play_watched(seed, |course, world, work| {
            let mut latest_blow = None;
            for event in world.drain_events() {
                let deed = match event {
                    Event::Ordered { ability, .. } => Deed::Used(source_of(ability)),
                    Event::Entered { band, ability: Some(ability), .. } => {
                        Deed::Entered(source_of(ability), band.index() as u16)
                    }
                    Event::Damaged { victim, amount, tags, ability, .. } => {
                        let status = || tags.iter().find_map(|tag| source_of_tag(tag.index()));
                        let source = ability.map(source_of).or_else(status).unwrap_or(other);
                        latest_blow = Some((victim, source));
                        Deed::Damaged(source, amount.raw() as u64)
                    }
                    Event::Died { unit, ability, .. } => {
                        let blow = latest_blow.take().filter(|&(victim, _)| victim == unit).map(|(_, source)| source);
                        Deed::Killed(ability.map(source_of).or(blow).unwrap_or(other))
                    }
                    Event::Made { .. } => {
                        // The memory follows only the streams of the units that the battle starts with.
                        memory.end_lesson();
                        continue;
                    }
                    _ => continue,
                };
                count(sources, deed, 1);
                memory.note_deed(deed);
            }
            memory.note_move(course, world, work);
        })?;
        self.read_end(ending);
        self.memory.note_end(self.trials.world(), self.trials.work(), &self.end);
        Ok(())
    }

    fn read_end(&mut self, ending: Ending) {
        let units = &self.units;
        let index = |unit| units.binary_search_by_key(&unit, |&(own, _)| own).map_or(units.len(), |at| units[at].1);
        (self.end.rounds, self.end.winner) = (ending.rounds, ending.winner.map(index));
        self.end.survivors.clear();
        self.end.survivors.extend(fighters(self.trials.world()).map(|(unit, side)| (index(unit), index(side))));
    }
}

#[inline]
fn count(sources: &mut [SourceTally], deed: Deed, times: u64) {
    match deed {
        Deed::Used(source) => sources[source as usize].uses += times,
        Deed::Entered(source, band) => sources[source as usize].enter(band.into(), times),
        Deed::Damaged(source, amount) => sources[source as usize].damage += u128::from(amount) * u128::from(times),
        Deed::Killed(source) => sources[source as usize].kills += times,
    }
}

#[inline]
fn count_end(tally: &mut Tally, end: &End, trial: u64) {
    tally.trials += 1;
    *tally.rounds.entry(end.rounds).or_default() += 1;
    tally.note_length((end.rounds, trial));
    let wins = end.winner.map_or(&mut tally.undecided, |side| &mut tally.units[side].wins);
    wins.absorb(Wins { count: 1, first_trial: Some(trial) });
    for &(unit, side) in &end.survivors {
        tally.units[unit].survived += 1;
        tally.units[side].survivors += 1;
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use ledger_compiler::{Compiler, DiskFiles, Files, MemoryFiles};

    use super::{super::memory::ROOM, *};
    use crate::{Engine, Suite};

    /// Checks each battle of a file, and gives the share of its trials that came from memory.
    fn recalled(files: &dyn Files, path: &Path, trials: u64) -> Vec<f64> {
        let file = Compiler::new(files).play(path).unwrap().into_result().unwrap_or_else(|errors| panic!("{errors}"));
        let suite = Suite::new(file, Engine::Auto).unwrap();
        let check = |source| {
            let battle = suite.prepare(source).unwrap();
            let [plain, cramped, roomy] = [0, 300, ROOM].map(|room| {
                let mut counter = Counter::new(&battle, room);
                (1..=trials).for_each(|trial| counter.play(7, trial).unwrap());
                (counter.take_tally(), counter.played_in_vm)
            });
            assert_eq!((&cramped.0, &roomy.0, plain.1), (&plain.0, &plain.0, trials), "{}", battle.title());
            1.0 - roomy.1 as f64 / trials as f64
        };
        suite.file().battles.iter().map(check).collect()
    }

    #[test]
    fn the_memory_changes_no_count_of_the_projects_battles() {
        let recalled =
            |file: &str, trials| recalled(&DiskFiles, &Path::new(env!("CARGO_MANIFEST_DIR")).join(file), trials);
        assert!(recalled("../../tests/conformance/battles.play", 100).iter().all(|&share| share > 0.5));
        assert!(!recalled("../../content/tactics/battles.play", 30).is_empty());
    }

    #[test]
    fn the_memory_changes_no_count_whoever_draws() {
        let rules = "
link team
allegiance team
stat Size
pool Health max Size whole
pool Actions max 1
damage Health
ability Swing
  target one enemy
  cost Actions 1
  outcome of 2d2
    Weak below 3
      apply Bleeding to random(enemy e)
    Strong
      if chance(1 in 3)
        deal 2 to target
      else if chance(10%)
        deal roll(1000, 2) to target
ability Flail
  cost Actions 1
  if chance(80%)
    repeat 3
      take Health 1d2 - 1 from holder
  else if chance(50%)
    make imp Imp with team = holder.team
status Bleeding
  lasts 2s
  every 1s
    deal 1d2 - 1 to holder
archetype Side
archetype Imp
  base Size 2
  full Health
  grants Swing Flail
  on turn start
    fill Actions on holder
  on died
    if chance(50%)
      unmake holder
archetype Witch from Imp
  on damaged
    deal 1d2 - 1 to other
";
        let plays = "catalog t.ledger
setup
  make red Side
  make blue Side
  make a Witch with team = red
  make b Imp with team = blue
battle \"dice\"
  rounds 2
  order by 1d2
  pause 1s
  plan Imp
    Swing at lowest(enemy e by e.Health)
battle \"summons\"
  rounds 2
  plan Witch
    Flail
  plan Imp
    Swing at lowest(enemy e by e.Health)
";
        let files = MemoryFiles::new().with("t.ledger", rules).with("t.play", plays);
        let shares = recalled(&files, Path::new("t.play"), 1500);
        assert!(shares.iter().all(|&share| share > 0.2), "{shares:?}");
    }
}

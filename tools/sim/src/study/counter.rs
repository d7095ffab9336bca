//! One thread's trials of a battle, counted.

use ledger_vm::{AbilityId, Event, Id, Logging, UnitId, Value, World, internals::EventKind};

use super::tally::{SourceTally, Tally, Wins};
use crate::{
    battle::{Battle, Trials, trial_seed},
    linked::as_unit,
    stage::Checked,
};

pub(super) struct Counter<'b> {
    battle: &'b Battle,
    trials: Trials<'b>,
    /// The battle's cast, sorted, each with its index in the tally.
    units: Vec<(UnitId, usize)>,
}

impl<'b> Counter<'b> {
    pub fn new(battle: &'b Battle) -> Self {
        let mut trials = Trials::new(battle, Logging::Off);
        trials.world_mut().log_only(&[EventKind::Ordered, EventKind::Entered, EventKind::Damaged, EventKind::Died]);
        Self { battle, trials, units: Vec::new() }
    }

    pub fn play(&mut self, tally: &mut Tally, study_seed: u64, trial: u64) -> Checked {
        let Self { battle, trials, units } = self;
        let (catalog, members) = (battle.world.bundle().catalog(), &battle.cast.members);
        let counts = [catalog.abilities.len(), catalog.tags.len()];
        let ending = trials.play_watched(
            trial_seed(study_seed, trial),
            #[inline(always)]
            |_, world: &mut World, _: &[Value]| {
                if world.has_events() {
                    count_move(&mut tally.sources, counts, world);
                }
            },
        )?;
        if units.is_empty() || !battle.opening.is_empty() {
            let now =
                |at: usize| members[at].slot.map_or(Some(members[at].unit), |slot| as_unit(trials.variables()[slot]));
            units.clear();
            units.extend((0..members.len()).filter_map(|at| Some((now(at)?, at))));
            units.sort_unstable();
        }
        for (report, (_, code)) in tally.reports.iter_mut().zip(&battle.reports) {
            report.add(trials.measure(code, ending)?);
        }
        let index = |unit| units.binary_search_by_key(&unit, |&(own, _)| own).map_or(members.len(), |at| units[at].1);
        tally.trials += 1;
        *tally.rounds.entry(ending.rounds).or_default() += 1;
        tally.note_length((ending.rounds, trial));
        let wins = ending.winner.map_or(&mut tally.undecided, |side| &mut tally.units[index(side)].wins);
        wins.absorb(Wins { count: 1, first_trial: Some(trial) });
        trials.world().visit_living(|unit, _, side| {
            if let Some(side) = side {
                tally.units[index(unit)].survived += 1;
                tally.units[index(side)].survivors += 1;
            }
        });
        Ok(())
    }
}

/// The sources are the `abilities`, then the statuses, whose names are the tags after the declared `tags`, and then all
/// the rest.
#[inline(never)]
fn count_move(sources: &mut [SourceTally], [abilities, tags]: [usize; 2], world: &mut World) {
    let (status_of, other, mut latest_blow) =
        (|tag: usize| Some(abilities + tag.checked_sub(tags)?), sources.len() - 1, None);
    for event in world.drain_events() {
        match event {
            Event::Ordered { ability, .. } => sources[ability.index()].uses += 1,
            Event::Entered { band, ability: Some(ability), .. } => sources[ability.index()].enter(band.index(), 1),
            Event::Damaged { victim, amount, tags, ability, .. } => {
                let status = || tags.iter().find_map(|tag| status_of(tag.index()));
                let source = ability.map(AbilityId::index).or_else(status).unwrap_or(other);
                sources[source].damage += u128::from(amount.raw() as u64);
                latest_blow = Some((victim, source));
            }
            Event::Died { unit, ability, .. } => {
                let blow = latest_blow.take().filter(|&(victim, _)| victim == unit).map(|(_, source)| source);
                sources[ability.map(AbilityId::index).or(blow).unwrap_or(other)].kills += 1;
            }
            _ => {}
        }
    }
}

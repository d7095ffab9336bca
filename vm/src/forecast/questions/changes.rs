//! What an order may change, for those who don't know what to ask.

use super::answers::{Distribution, ForecastError, Measure};
use super::forecaster::{CheckedOrder, Forecaster};
use super::measures::{ExtraMeasure, Method, Reading, Tally};
use crate::forecast::search::{Forecasting, Nobody, Search};
use crate::forecast::{arithmetic::Fraction, store::Part};
use crate::state::{Slot, Store};
use crate::{Number, Order, Point, PoolId, StatId, StatusId, UnitId, World, link::PoolLayout};

/// How an order may change a unit, but for its pools.
#[derive(Clone, Debug)]
pub enum Change {
    /// A stat's value, now and afterwards.
    Stat(StatId, Number, Distribution),
    /// A status's stacks, now and afterwards.
    Stacks(StatusId, Number, Distribution),
    /// Where it is, and the odds of each place that it may end in.
    Place(Option<Point>, Vec<(Option<Point>, Fraction)>),
}

/// One thing that an order may change; see [`Forecaster::effects`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effect {
    /// Whom it touches.
    pub unit: UnitId,
    /// A pool, a stat, a status's stacks or the death of that unit.
    pub measure: Measure,
    /// What that is now.
    pub now: Number,
    /// The odds of what it is afterwards.
    pub after: Distribution,
}

/// A reading, what it is now, and the odds of what it is afterwards.
type Changed = (Reading, i64, Tally);

impl Forecaster {
    /// Every pool, death, stat and status that the order may leave changed, of every unit that it may touch, in unit order.
    ///
    /// This is the preview of an area. Each effect has its own odds, which say nothing of how they go together. As in the rules,
    /// all of a unit that is unmade reads 0.
    pub fn effects(&mut self, world: &World, order: Order) -> Result<Vec<Effect>, ForecastError> {
        let (mut effects, mut others) = (Vec::new(), Vec::new());
        for (unit, pool) in self.changed_pools(world, order)? {
            let death = (Some(pool) == world.bundle.life_pool()).then_some(Measure::Dead(unit));
            for measure in [Measure::Pool(unit, pool)].into_iter().chain(death) {
                let (now, tally) = (self.measure_now(world, measure)?, self.measure(world, order, measure, None)?);
                if tally.weights.keys().any(|&value| value != now.0) {
                    effects.push(Effect {
                        unit,
                        measure,
                        now,
                        after: Distribution::new(tally.weights.into_iter().collect()),
                    });
                }
            }
        }
        self.changes((world, order), &mut others, usize::MAX)?;
        effects.extend(others.into_iter().filter_map(|(unit, change)| match change {
            Change::Stat(stat, now, after) => Some(Effect { unit, measure: Measure::Stat(unit, stat), now, after }),
            Change::Stacks(status, now, after) => {
                Some(Effect { unit, measure: Measure::Stacks(unit, status), now, after })
            }
            Change::Place(..) => None,
        }));
        effects.sort_by_key(|own| world.state().serial(own.unit.slot()));
        Ok(effects)
    }

    /// The units that the order may write to, in unit order, each with the parts. If it can go very many ways, this is `TooWide`.
    fn written(&mut self, world: &World, order: Order) -> Result<Vec<(UnitId, Vec<Part>)>, ForecastError> {
        // It looks at no end, so that everything but what the rules read again is forgotten.
        self.begin_question();
        let (checked, explorer) = (CheckedOrder::new(world, order)?, &mut self.explorer);
        explorer.abstraction.written = Some(Vec::new());
        let result = checked
            .search(|search| explorer.explore_for(self.horizon, &Search { reads_world: true, ..search }, &mut Nobody));
        let (mut written, likeness) =
            (explorer.abstraction.written.take().unwrap_or_default(), explorer.abstraction.likeness.take());
        explorer.trim();
        result.map_err(|failure| self.error(&checked, failure))?;
        let state = world.state();
        written.retain(|&(unit, _)| state.has_slot(unit));
        for (unit, part) in written.clone() {
            written.extend(likeness.stood_for(state, unit).map(|like| (like, part)));
        }
        written.sort_unstable_by_key(|&(unit, part)| (state.serial(unit), part));
        written.dedup();
        let of_unit =
            |own: &[(Slot, Part)]| Some((state.present_handle(own[0].0)?, own.iter().map(|own| own.1).collect()));
        Ok(written.chunk_by(|a, b| a.0 == b.0).filter_map(of_unit).collect())
    }

    /// The pools that the order may leave changed, in unit order and then in declaration order.
    #[doc(hidden)]
    pub fn changed_pools(&mut self, world: &World, order: Order) -> Result<Vec<(UnitId, PoolId)>, ForecastError> {
        let (program, mut pools) = (&world.bundle.program, Vec::new());
        for (unit, parts) in self.written(world, order)? {
            // A corpse that is unmade is dead no more, though its empty life pool isn't written.
            let may_vanish = parts.contains(&Part::Header) && !world.is_alive(unit);
            let is_changed =
                |pool: &&PoolLayout| parts.iter().any(|part| part.covers(pool.column)) || pool.is_life && may_vanish;
            let changed = program.layout.pools.iter().filter(is_changed);
            pools.extend(changed.map(|pool| (unit, program.id::<PoolId>(pool.index))));
        }
        Ok(pools)
    }

    /// Adds the order's other changes to `found`, by unit. It stops at the first that is too wide, and once it has `most`.
    #[doc(hidden)]
    pub fn changes(
        &mut self,
        (world, order): (&World, Order),
        found: &mut Vec<(UnitId, Change)>,
        most: usize,
    ) -> Result<(), ForecastError> {
        let program = &world.bundle.program;
        let (stats, statuses) = (0..program.catalog.stats.len() as u16, 0..program.catalog.statuses.len() as u16);
        for (unit, parts) in self.written(world, order)? {
            let (slot, has) = (world.slot(unit)?, |part| parts.contains(&part) || parts.contains(&Part::Whole));
            let groups: [Vec<Reading>; 3] = [
                stats.clone().filter(|&stat| has(Part::Cell(stat))).map(|stat| Reading::Cell(slot, stat)).collect(),
                statuses.clone().filter(|_| has(Part::Statuses)).map(|status| Reading::Stacks(slot, status)).collect(),
                has(Part::Header).then_some(Reading::Place(slot)).into_iter().collect(),
            ];
            for readings in groups.iter().filter(|own| !own.is_empty()) {
                if found.len() >= most {
                    return Ok(());
                }
                found.extend(
                    self.changed_among(world, order, readings)?.into_iter().map(|own| (unit, change(world, own))),
                );
            }
        }
        Ok(())
    }

    /// One search serves them all, unless together they can go too many ways.
    fn changed_among(&mut self, world: &World, order: Order, all: &[Reading]) -> Result<Vec<Changed>, ForecastError> {
        let checked = CheckedOrder::new(world, order)?;
        let mut readers = Vec::from_iter(all.iter().map(|&own| move |machine: &mut Forecasting| Ok(own.read(machine))));
        let mut extra_measures =
            Vec::from_iter(readers.iter_mut().map(|read| ExtraMeasure { read, tally: Some(Tally::default()) }));
        let mut read_all = |machine: &mut Forecasting| Ok(all.iter().fold(0, |none, own| own.read(machine) & none));
        self.begin_question();
        let searched = self.tally_with(&checked, Method::default(), &mut read_all, &mut extra_measures);
        let tallies: Option<Vec<Tally>> = extra_measures.into_iter().map(|own| own.tally).collect();
        let tallies = match (searched, tallies) {
            (Ok(_), Some(tallies)) => tallies,
            (Ok(_) | Err(ForecastError::TooWide), _) if all.len() > 1 => {
                let (first, rest) = all.split_at(all.len() / 2);
                let mut changed = self.changed_among(world, order, first)?;
                changed.extend(self.changed_among(world, order, rest)?);
                return Ok(changed);
            }
            (searched, _) => return Err(searched.err().unwrap_or(ForecastError::TooWide)),
        };
        let mut changed = Vec::new();
        for (&reading, tally) in all.iter().zip(tallies) {
            let now = self.explorer.ask_again(world, |machine| Ok(reading.read(machine)))?;
            changed.extend(tally.weights.keys().any(|&value| value != now).then_some((reading, now, tally)));
        }
        Ok(changed)
    }
}

fn change(world: &World, (reading, now, tally): Changed) -> Change {
    let (program, after) = (&world.bundle.program, Vec::from_iter(tally.weights));
    match reading {
        Reading::Cell(_, stat) => Change::Stat(program.id(stat), Number(now), Distribution::new(after)),
        Reading::Stacks(_, status) => Change::Stacks(program.id(status), Number(now), Distribution::new(after)),
        _ => {
            let mut places =
                Vec::from_iter(after.into_iter().map(|(place, odds)| (Point::from_place(place), odds.into_fraction())));
            places.sort_by_key(|own| own.0.map(|place| (place.y(), place.x())));
            Change::Place(Point::from_place(now), places)
        }
    }
}

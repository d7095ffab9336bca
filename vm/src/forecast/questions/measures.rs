//! Forecasts of the world after an order.

use super::answers::{Distribution, ForecastError, Measure};
use super::forecaster::{CheckedOrder, Forecaster};
use crate::forecast::search::{Explorer, Forecasting, Observer, Search, Summing};
use crate::forecast::{arithmetic::Fraction, arithmetic::Weight, budget::Budget, budget::Searched, store::Part};
use crate::state::{Life, NONE, Slot, Store};
use crate::{Error, Kind, Number, Order, UnitId, World, bundle::Script, hashing::QuickMap};
use crate::{Value, link::Column, math::ONE, semantics::Flow};
use crate::{format::part, machine::Bands, machine::read_part};
use crate::{machine::answer, semantics::Lookup};

pub(super) type Reader<'a> = &'a mut dyn FnMut(&mut Forecasting) -> Flow<i64>;

/// The odds of each number, which count against the limits as states do.
#[derive(Default)]
pub(crate) struct Tally {
    pub weights: QuickMap<i64, Weight>,
    bytes: usize,
}

impl Tally {
    pub fn add(&mut self, value: i64, weight: Weight, budget: &Budget) -> Searched {
        let sum = self.weights.entry(value).or_default();
        self.bytes -= 8 * sum.words();
        sum.add(weight);
        self.bytes += 8 * sum.words();
        budget.admit(self.weights.len(), self.bytes)
    }

    /// The odds of anything but 0.
    pub fn odds_of_any(self) -> Fraction {
        let mut sum = Weight::ZERO;
        self.weights.into_iter().filter(|own| own.0 != 0).for_each(|own| sum.add(own.1));
        sum.into_fraction()
    }

    pub fn mean(&self) -> Fraction {
        Weight::mean(self.weights.iter().map(|(value, weight)| (*value, weight)))
    }
}

/// A measure that is read in another's search, for as long as that keeps all that it needs.
pub(super) struct ExtraMeasure<'a> {
    pub read: Reader<'a>,
    pub tally: Option<Tally>,
}

struct Measured<'a, 'r> {
    read: Reader<'a>,
    tally: Tally,
    extra_measures: &'a mut [ExtraMeasure<'r>],
}

impl Observer for Measured<'_, '_> {
    fn end(&mut self, explorer: &mut Explorer, search: &Search, weight: Weight) -> Searched {
        let value = explorer.read(search, &mut *self.read)?;
        for ExtraMeasure { read, tally } in self.extra_measures.iter_mut() {
            let Some(own) = tally else { continue };
            match explorer.read(search, &mut **read).and_then(|value| own.add(value, weight.clone(), &explorer.budget))
            {
                Err(failure) if explorer.abstraction.is_void() => return Err(failure),
                Err(_) => *tally = None,
                Ok(()) => {}
            }
            drop(explorer.abstraction.take_missed());
        }
        let Explorer { total, totals, budget, .. } = explorer;
        if totals.is_empty() {
            return self.tally.add(value + *total, weight, budget);
        }
        budget.spend((totals.len() * (1 + weight.words() / 8)) as u64)?;
        totals
            .iter()
            .try_for_each(|(more, odds)| self.tally.add(value + *total + more, budget.multiply(&weight, odds)?, budget))
    }

    fn clear(&mut self) {
        self.tally = Tally::default();
        self.extra_measures.iter_mut().for_each(|extra| extra.tally = Some(Tally::default()));
    }
}

/// How a measure is searched for.
#[derive(Clone, Copy, Default)]
pub(super) struct Method<'a> {
    /// The band that it is of, if it reads nothing else.
    pub band: Option<u16>,
    pub cutoff: Option<f64>,
    pub summing: Option<(&'a [Part], Summing<'a>)>,
    /// Whether it tells units apart in ways that their peers can't know of.
    pub is_by_unit: bool,
}

/// A measure whose ids have been checked.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    Cell(Slot, Column),
    Stacks(Slot, u16),
    Dead(Slot),
    Place(Slot),
    /// How many things of an archetype, or of any, a zone holds.
    InZone(Slot, u16, Option<u16>),
    Contains(Slot, u16, UnitId),
    Entered(u16),
}

impl Reading {
    pub fn new(world: &World, measure: Measure) -> Result<Self, Error> {
        let program = &world.bundle.program;
        Ok(match measure {
            Measure::Pool(unit, pool) => Self::Cell(world.slot(unit)?, program.pool(program.index(pool)?).column),
            Measure::Stat(unit, stat) => Self::Cell(world.slot(unit)?, program.index(stat)?),
            Measure::Stacks(unit, status) => Self::Stacks(world.slot(unit)?, program.index(status)?),
            Measure::Dead(unit) => Self::Dead(world.slot(unit)?),
            Measure::Zone(unit, zone) => Self::InZone(world.slot(unit)?, program.index(zone)?, None),
            Measure::InZone(unit, zone, kind) => {
                Self::InZone(world.slot(unit)?, program.index(zone)?, Some(program.index(kind)?))
            }
            Measure::Contains(unit, zone, thing) => {
                Self::Contains(world.slot(unit)?, program.index(zone)?, world.slot(thing).map(|_| thing)?)
            }
            Measure::Entered(band) => Self::Entered(program.index(band)?),
            Measure::Cancelled => Self::Entered(Bands::CANCELLED),
        })
    }

    pub fn read(self, machine: &Forecasting) -> i64 {
        let store = &machine.store;
        if let Self::Cell(unit, _)
        | Self::Stacks(unit, _)
        | Self::Dead(unit)
        | Self::Place(unit)
        | Self::InZone(unit, ..)
        | Self::Contains(unit, ..) = self
        {
            store.note_handle(unit, false);
        }
        match self {
            Self::Cell(unit, column) => store.cell(unit, column),
            Self::Stacks(unit, status) => read_part(machine.program, store, unit, (status, part::STACKS), None),
            Self::Dead(unit) => i64::from(store.header(unit).life == Life::Dead) * ONE,
            Self::Place(unit) => {
                store.note_identity(unit);
                store.header(unit).place
            }
            Self::InZone(unit, zone, kind) => {
                let is_counted = |&&thing: &&Slot| {
                    kind.is_none_or(|kind| answer(machine.program, store, &[], Lookup::Is(kind), thing) != 0)
                };
                store.zones(unit).list(zone + 1).iter().filter(is_counted).count() as i64 * ONE
            }
            Self::Contains(unit, zone, thing) => {
                i64::from(store.home(machine.program, store.resolve(thing.to_bits())) == (unit, zone + 1)) * ONE
            }
            Self::Entered(band) => i64::from(machine.work.bands.contains(band)) * ONE,
        }
    }
}

/// Reads the last of a script's parameters, as a number. A condition is 1 if it holds.
pub(super) fn script_reader<'s>(
    script: &'s Script,
    holder: Option<UnitId>,
    values: &'s [Value],
) -> impl FnMut(&mut Forecasting) -> Flow<i64> + 's {
    let scale = if let Some(Value::Condition(_)) = values.last() { ONE } else { 1 };
    move |machine| {
        let holder = holder.map_or(NONE, |holder| machine.store.resolve(holder.to_bits()));
        script.call(machine, holder, values.iter().copied())?;
        Ok(machine.work.frames[0][usize::from(script.parameters)] * scale)
    }
}

pub(crate) fn check_script(world: &World, script: &Script) -> Result<(), Error> {
    script.is_for(&world.bundle).then_some(()).ok_or(Error::ForeignId(Kind::Ability))
}

impl World {
    /// As [`run_script`](Self::run_script), for one that only reads.
    #[doc(hidden)]
    pub fn read_script(&self, script: &Script, holder: Option<UnitId>, values: &mut [Value]) -> Result<(), Error> {
        check_script(self, script)?;
        let holder = holder.map_or(Ok(NONE), |holder| self.slot(holder))?;
        Explorer::ask(self, |machine| {
            machine.work.reset(self.state());
            script.run(machine, holder, values)
        })
    }
}

impl Forecaster {
    /// Every value that the measure can have after the order, with its odds.
    pub fn distribution(
        &mut self,
        world: &World,
        order: Order,
        measure: Measure,
    ) -> Result<Distribution, ForecastError> {
        Ok(Distribution::new(self.measure(world, order, measure, None)?.weights.into_iter().collect()))
    }

    /// The odds that the measure isn't 0 after the order: that the unit is dead, say, or has the status.
    pub fn odds(&mut self, world: &World, order: Order, measure: Measure) -> Result<Fraction, ForecastError> {
        Ok(self.measure(world, order, measure, None)?.odds_of_any())
    }

    /// The mean of each script's last parameter after the order, or its odds if that is a condition. Each comes with its
    /// parameters, and must neither draw nor change anything.
    ///
    /// It searches for the first. Each other has a mean if that search has kept all that it reads.
    #[doc(hidden)]
    pub fn script_means(
        &mut self,
        world: &World,
        order: Order,
        scripts: &[(&Script, &[Value])],
    ) -> Result<Vec<Option<Fraction>>, ForecastError> {
        scripts.iter().try_for_each(|own| check_script(world, own.0))?;
        let mut readers = Vec::from_iter(scripts.iter().map(|&(script, values)| script_reader(script, None, values)));
        let Some((first, rest)) = readers.split_first_mut() else { return Ok(Vec::new()) };
        let mut extra_measures =
            Vec::from_iter(rest.iter_mut().map(|read| ExtraMeasure { read, tally: Some(Tally::default()) }));
        let checked = CheckedOrder::new(world, order)?;
        self.begin_question();
        match self.tally_with(&checked, Method::default(), first, &mut extra_measures) {
            // The others may have told apart what the first takes as alike.
            Err(ForecastError::TooWide) if !extra_measures.is_empty() => self.script_means(world, order, &scripts[..1]),
            tally => Ok([Some(tally?)]
                .iter()
                .chain(extra_measures.iter().map(|own| &own.tally))
                .map(|own| Some(own.as_ref()?.mean()))
                .collect()),
        }
    }

    /// As [`script_means`](Self::script_means), for one script that has a holder.
    #[doc(hidden)]
    pub fn script_mean(
        &mut self,
        world: &World,
        order: Order,
        (script, holder, values): (&Script, UnitId, &[Value]),
    ) -> Result<Fraction, ForecastError> {
        check_script(world, script)?;
        let checked = CheckedOrder::new(world, order)?;
        self.begin_question();
        Ok(self.tally(&checked, Method::default(), &mut script_reader(script, Some(holder), values))?.mean())
    }

    /// What a measure of a unit is in the world as it stands. One of an order is 0.
    pub(crate) fn measure_now(&mut self, world: &World, measure: Measure) -> Result<Number, Error> {
        let reading = Reading::new(world, measure)?;
        self.explorer.ask_again(world, |machine| Ok(Number(reading.read(machine))))
    }

    pub(super) fn measure(
        &mut self,
        world: &World,
        order: Order,
        measure: Measure,
        cutoff: Option<f64>,
    ) -> Result<Tally, ForecastError> {
        let (checked, reading) = (CheckedOrder::new(world, order)?, Reading::new(world, measure)?);
        let band = if let Reading::Entered(band) = reading { Some(band) } else { None };
        self.begin_question();
        self.tally(&checked, Method { band, cutoff, ..Method::default() }, &mut |machine| Ok(reading.read(machine)))
    }

    pub(super) fn tally(
        &mut self,
        checked: &CheckedOrder,
        method: Method,
        read: Reader,
    ) -> Result<Tally, ForecastError> {
        self.tally_with(checked, method, read, &mut [])
    }

    pub(super) fn tally_with(
        &mut self,
        checked: &CheckedOrder,
        method: Method,
        read: Reader,
        extra_measures: &mut [ExtraMeasure],
    ) -> Result<Tally, ForecastError> {
        let (explorer, mut observer) = (&mut self.explorer, Measured { read, tally: Tally::default(), extra_measures });
        let Method { band, cutoff, summing, is_by_unit } = method;
        let result = checked.search(|search| {
            // What is left is judged by its tables, and a `cancel` needs none.
            let prunes = band != Some(Bands::CANCELLED);
            let (bands, reads_world, swaps_peers) = (band.as_slice(), band.is_none(), !is_by_unit);
            let search =
                Search { bands, reads_world, prunes, swaps_peers, cutoff, summing: summing.map(|own| own.1), ..search };
            explorer.abstraction.likeness.get_mut().merges_by_reads = self.horizon == 0;
            if let Some((parts, _)) = summing {
                explorer.abstraction.summed = parts.to_vec();
            } else {
                // What the question reads now is a good first guess at what it will read afterwards.
                explorer.rewind(&search);
                explorer.abstraction.inert.clone_from(search.program.inert_columns());
                explorer.abstraction.hides_all = true;
                let _ = explorer.read(&search, &mut *observer.read);
                explorer.abstraction.refine();
                explorer.abstraction.hides_all = false;
            }
            explorer.explore_for(self.horizon, &search, &mut observer)
        });
        explorer.abstraction.likeness.get_mut().merges_by_reads = false;
        explorer.trim();
        result.map(|()| observer.tally).map_err(|failure| self.error(checked, failure))
    }
}

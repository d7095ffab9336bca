//! Sums over a crowd, found a unit at a time.
//!
//! ```text
//! each enemy e                 expect forecast a Fireball mean(sum(unit u by u.Health)) = …
//!   deal 8d6 to e              expect forecast a Fireball odds(count(unit u) <= 5) = …
//! ```
//!
//! Twenty enemies can end in 41²⁰ ways. But such a sum is what it was, plus each unit's *share*: the change in it if that unit
//! alone had changed. So its mean is the sum of twenty means, each of 41 states. For its distribution, a unit that the rules are done
//! with is replaced by its share, and a state is one running total.
//!
//! That holds while the *anchors*, which the terms of other units read, stay as they were, nothing is unmade, no unit is
//! made, and no thing that the sum could reach.

use std::cell::RefCell;

use super::answers::{Distribution, ForecastError};
use super::forecaster::{CheckedOrder, Forecaster};
use super::measures::{Method, Tally, check_script, script_reader};
use crate::forecast::search::{Explorer, Forecasting, Search};
use crate::forecast::{arithmetic::Fraction, store::Part, store::insert_sorted};
use crate::format::{Instr, Operand, Type};
use crate::state::{Header, Life, NONE, Slot, Store, is_thing};
use crate::{Number, Order, Value, World, bundle::Script, hashing::QuickMap, math};

/// A script whose last parameter is a sum of terms, each of which reads one unit and any of the `anchors`.
#[doc(hidden)]
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "it is for plays alone")]
pub struct CrowdSum<'a> {
    pub script: &'a Script,
    pub parameters: &'a [Value],
    pub anchors: &'a [Value],
}

struct Crowd<'a> {
    world: &'a World,
    sum: CrowdSum<'a>,
    /// It runs the script on worlds that differ from the first in one unit.
    explorer: Explorer,
    first: i64,
    shares: QuickMap<Vec<u64>, i64>,
    words: Vec<u64>,
    anchors: Vec<Slot>,
    /// What has been read of any unit, and of each anchor.
    parts: Vec<Part>,
    anchor_parts: Vec<(Slot, Part)>,
    /// Whether the sum reads anything that could lead it to a thing.
    may_reach_things: bool,
    is_sound: bool,
}

impl<'a> Crowd<'a> {
    fn new(forecaster: &Forecaster, world: &'a World, sum: CrowdSum<'a>) -> Self {
        let slots = |values: &[Value]| {
            Vec::from_iter(values.iter().filter_map(|&own| Some(world.state().to_register(Type::Unit, own)? as Slot)))
        };
        let (explorer, shares, words, parts, anchor_parts) = Default::default();
        let (anchors, is_sound) = (slots(sum.anchors), !slots(sum.parameters).into_iter().any(is_thing));
        let has_any = |kinds: &[Operand]| {
            sum.script.function().code.iter().flat_map(Instr::operands).any(|(kind, _)| kinds.contains(&kind))
        };
        let reads_statuses = has_any(&[Operand::Status, Operand::Tag]);
        let may_reach_things = reads_statuses
            || has_any(&[Operand::Link, Operand::Zone])
            || sum.script.function().code.iter().any(Instr::lists_things);
        let mut crowd = Self {
            world,
            sum,
            explorer,
            first: 0,
            shares,
            words,
            anchors,
            parts,
            anchor_parts,
            may_reach_things,
            is_sound,
        };
        crowd.explorer.reset(forecaster.budget());
        // An index passes by the units that a query doesn't pick, so the sum may not be seen to read what would let them in.
        let life = world.bundle.program.layout.life;
        for part in life.map(Part::Floor).into_iter().chain([Part::Header]) {
            insert_sorted(&mut crowd.parts, part);
            crowd.anchors.iter().for_each(|&anchor| insert_sorted(&mut crowd.anchor_parts, (anchor, part)));
        }
        // A unit with no statuses is known by its header alone.
        if reads_statuses {
            crowd.anchors.iter().for_each(|&anchor| insert_sorted(&mut crowd.anchor_parts, (anchor, Part::Statuses)));
        }
        crowd.first = crowd.evaluate(&[]);
        crowd
    }

    /// The sum in the world with these changes.
    fn evaluate(&mut self, start: &[u64]) -> i64 {
        let (explorer, search) = (&mut self.explorer, Search { start, ..Search::of(self.world) });
        explorer.rewind(&search);
        // The world's indexes may not find it where it is now.
        explorer.abstraction.seen.moved = explorer.patches.units().to_vec();
        explorer.abstraction.hides_all = true;
        let sum = explorer.read(&search, script_reader(self.sum.script, None, self.sum.parameters));
        for (unit, part) in explorer.abstraction.take_missed().filter(|own| own.0 != NONE) {
            insert_sorted(&mut self.parts, part);
            if self.anchors.contains(&unit) {
                insert_sorted(&mut self.anchor_parts, (unit, part));
            }
        }
        // A sum that is held at the limit isn't that of its terms.
        let sum = sum.ok().filter(|sum| sum.abs() <= math::RESULT_LIMIT / 2 / i64::from(search.base.slot_count()));
        self.is_sound &= sum.is_some();
        sum.unwrap_or(0)
    }

    /// A unit's share, unless it is an anchor or is as it was.
    fn share(&mut self, machine: &mut Forecasting, unit: Slot) -> Option<i64> {
        let (base, store) = (self.world.state(), &mut machine.store);
        // A share is worked out without those who have been made, whom the unit may name.
        self.is_sound &= store.patches.made == 0 && (store.patches.made_things == 0 || !self.may_reach_things);
        if unit >= base.slot_count() || self.anchors.contains(&unit) {
            return None;
        } else if !self.is_sound {
            return Some(0);
        }
        self.words.clear();
        store.patches.find(unit).inspect(|patch| patch.save(base, &mut self.words));
        self.is_sound &= store.is_present(unit) == base.is_present(unit);
        let share = (!self.words.is_empty()).then(|| {
            self.shares.get(&self.words).copied().unwrap_or_else(|| {
                let words = self.words.clone();
                let share = self.evaluate(&words) - self.first;
                *self.shares.entry(words).or_insert(share)
            })
        });
        store.abstraction.is_summing = true;
        self.parts.iter().for_each(|&part| store.abstraction.check_read(unit, part));
        store.abstraction.is_summing = false;
        share
    }

    /// The shares of some units at the end of a path.
    fn shares(&mut self, machine: &mut Forecasting, units: std::ops::Range<Slot>) -> i64 {
        let sum = units.filter_map(|unit| self.share(machine, unit)).sum();
        let (base, store) = (self.world.state(), &machine.store);
        let is_as_it_was = |&(unit, part): &(Slot, Part)| match part {
            Part::Cell(column) => store.cell(unit, column) == base.cell(unit, column),
            Part::Floor(life) => store.has_life(unit, life) == base.has_life(unit, life),
            Part::Header => Header { hooks: base.header(unit).hooks, ..*store.header(unit) } == *base.header(unit),
            _ => store.held(unit) == base.held(unit) && store.words(unit) == base.words(unit),
        };
        let has_lost_any = store.patches.has_any(|patch| patch.header.life == Life::Gone);
        self.is_sound &= !has_lost_any && self.anchor_parts.iter().all(is_as_it_was);
        sum
    }
}

impl Forecaster {
    /// The mean of a sum after the order; `None` if it can't be found unit by unit.
    #[doc(hidden)]
    pub fn crowd_mean(
        &mut self,
        world: &World,
        order: Order,
        sum: CrowdSum,
    ) -> Result<Option<Fraction>, ForecastError> {
        /// Up to so many, a search for each is quick, and does better where the rules come back to them.
        const FEW_UNITS: Slot = 16;
        if world.state().slot_count() > FEW_UNITS {
            self.explorer.wants_only_mean = true;
            let sums = self.crowd_distribution(world, order, sum);
            self.explorer.wants_only_mean = false;
            if let Some(sums) = sums? {
                return Ok(Some(sums.mean().clone()));
            }
        }
        check_script(world, sum.script)?;
        let (checked, mut crowd) = (CheckedOrder::new(world, order)?, Crowd::new(self, world, sum));
        let mut mean = Fraction::from(Number(crowd.first));
        self.begin_question();
        for unit in 1..world.state().slot_count() {
            let budget = std::mem::take(&mut self.explorer.budget);
            self.explorer.reset(budget);
            let method = Method { is_by_unit: true, ..Method::default() };
            let tally = self.tally(&checked, method, &mut |machine| Ok(crowd.shares(machine, unit..unit + 1)));
            let Some(tally) = unless_unsound(tally, &crowd)? else { return Ok(None) };
            mean = &mean + &tally.mean();
        }
        Ok(Some(mean))
    }

    /// The distribution of a sum after the order; `None` if it can't be found unit by unit.
    #[doc(hidden)]
    pub fn crowd_distribution(
        &mut self,
        world: &World,
        order: Order,
        sum: CrowdSum,
    ) -> Result<Option<Distribution>, ForecastError> {
        check_script(world, sum.script)?;
        let (checked, crowd) = (CheckedOrder::new(world, order)?, Crowd::new(self, world, sum));
        let as_cell = |&part: &Part| if let Part::Floor(life) = part { Part::Cell(life) } else { part };
        let (parts, first, crowd) = (Vec::from_iter(crowd.parts.iter().map(as_cell)), crowd.first, RefCell::new(crowd));
        let share = |machine: &mut Forecasting, unit| crowd.borrow_mut().share(machine, unit);
        let method = Method { summing: Some((&parts, &share)), is_by_unit: true, ..Method::default() };
        self.begin_question();
        let tally = self.tally(&checked, method, &mut |machine| {
            Ok(first + crowd.borrow_mut().shares(machine, 1..world.state().slot_count()))
        });
        let tally = unless_unsound(tally, &crowd.borrow())?;
        Ok(tally.map(|tally| Distribution::new(tally.weights.into_iter().collect())))
    }
}

/// One that is too wide this way may not be as a whole, where like units can change places.
fn unless_unsound(tally: Result<Tally, ForecastError>, crowd: &Crowd) -> Result<Option<Tally>, ForecastError> {
    match tally {
        Err(ForecastError::TooWide) => Ok(None),
        tally => Ok(Some(tally?).filter(|_| crowd.is_sound)),
    }
}

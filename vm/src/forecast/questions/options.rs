//! Listing all that a unit may do: with each thing, at each target, and with each answer that an ability's head takes.

use std::{mem::take, ops::Range};

use super::forecaster::{CheckedOrder, Forecaster};
use crate::state::Store;
use crate::{
    AbilityId, Candidates, Error, Number, Order, Point, QuestionId, Refusal, Target, TargetKind, UnitId, Value, World,
};
use crate::{hashing::QuickSet, math, math::ONE};

/// The most orders that are tried for one ability of one thing.
pub const MOST_TRIES: usize = 10_000;

/// An order that a unit could be given; see [`World::options`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Offer {
    /// Who would act.
    pub actor: UnitId,
    /// The ability.
    pub ability: AbilityId,
    /// The thing that grants it; `None` if the actor's archetype or a status does.
    pub this: Option<UnitId>,
    /// Its target. For `target point`, a unit stands for its place.
    pub target: Target,
    /// An answer for each `choose` of its head that has more than one candidate.
    pub answers: Vec<(QuestionId, Value)>,
    /// Why it would be refused; `None` if it may be given now.
    pub refusal: Option<Refusal>,
}

impl Offer {
    /// The order, ready to give or to forecast.
    pub fn order(&self) -> Order<'_> {
        Order::new(self.actor, self.ability).at(self.target).with_this(self.this).with_answers(&self.answers)
    }
}

type Answer = (QuestionId, Value);

/// An [`Offer`] whose answers are in a shared list.
#[derive(Clone, Debug)]
struct Entry {
    order: Order<'static>,
    answers: Range<usize>,
    refusal: Option<Refusal>,
}

/// A unit's options: each order that wouldn't be refused, in the order of [`World::options`]. It keeps its buffers.
#[derive(Debug, Default)]
pub struct Options {
    entries: Vec<Entry>,
    answers: Vec<Answer>,
    /// An ability that was left out, since it has too many ways to be tried.
    pub left_out: Option<AbilityId>,
    keeps_refused: bool,
    forecaster: Forecaster,
    abilities: Vec<u16>,
    /// The answers that are being tried, and each that is yet to be with the count of those before it.
    given: Vec<Answer>,
    waiting: Vec<(usize, Answer)>,
    places: QuickSet<i64>,
    answered_places: QuickSet<i64>,
    /// For one ability of one thing: how many orders have been tried, and how many of those weren't out of range.
    tries: usize,
    in_range: usize,
}

impl World {
    /// What a unit may do now, with the refusal for the rest. Unlike [`choices`](Self::choices), it lists each thing that
    /// grants an ability, the cells in range, and the answers of the head.
    ///
    /// They are by ability in declaration order, then by thing in rule order, by target, and by answers. A `choose point` has
    /// the holder's place and those of the living units in range. An ability is listed once for a thing, with no target and no
    /// answers, if it has no target to take, would be refused whatever its target, or has more than 10,000 ways to be tried.
    pub fn options(&self, actor: UnitId) -> Result<Vec<Offer>, Error> {
        let mut options = Options { keeps_refused: true, ..Options::default() };
        options.list(self, actor)?;
        Ok((0..options.count()).map(|index| options.offer(index)).collect())
    }
}

impl Options {
    /// How many were last listed.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// One of them.
    pub fn order(&self, index: usize) -> Order<'_> {
        let entry = &self.entries[index];
        entry.order.with_answers(&self.answers[entry.answers.clone()])
    }

    /// A unit whose life a head has read while that held a placeholder for a distribution.
    pub(in crate::forecast) fn take_read_life(&mut self) -> Option<u32> {
        self.forecaster.explorer.abstraction.read_spread.take()
    }

    pub(crate) fn offer(&self, index: usize) -> Offer {
        let (Order { actor, ability, target, this, answers, .. }, refusal) =
            (self.order(index), self.entries[index].refusal);
        Offer { actor, ability, this: this.flatten(), target, answers: answers.to_vec(), refusal }
    }

    /// Replaces them with those that a unit has now.
    pub fn list(&mut self, world: &World, actor: UnitId) -> Result<(), Error> {
        let (program, slot, mut abilities) = (&world.bundle.program, world.slot(actor)?, take(&mut self.abilities));
        self.entries.clear();
        self.answers.clear();
        self.left_out = None;
        for (rules, _) in world.state().rules(program, slot) {
            abilities.extend(rules.grants.ids().chain(rules.conditions.iter().flat_map(|own| own.grants.ids())));
        }
        abilities.sort_unstable();
        abilities.dedup();
        for ability in abilities.drain(..) {
            let is_lent = program.function(program.ability(ability).function).used.is_some();
            for thing in self.forecaster.explorer.ask_again(world, |machine| machine.granting(slot, ability))? {
                // An order that names no thing takes a quicker way.
                let bare = Order::new(actor, program.id(ability));
                self.list_ability(world, if is_lent { bare.with_this(world.state().handle(thing)) } else { bare })?;
            }
        }
        self.abilities = abilities;
        Ok(())
    }

    fn list_ability(&mut self, world: &World, bare: Order<'static>) -> Result<(), Error> {
        let (first, kind) = (self.count(), world.bundle.target_kind(bare.ability)?);
        let is_aimed = kind != TargetKind::Itself;
        let refusal = if is_aimed || self.keeps_refused { self.forecaster.check(world, bare)? } else { None };
        self.tries = 0;
        match kind {
            TargetKind::Itself => self.try_answers(world, bare)?,
            _ if refusal != Some(Refusal::BadTarget) => {}
            TargetKind::Cell => self.try_cells(world, bare)?,
            TargetKind::Thing => {
                world.things().into_iter().try_for_each(|thing| self.try_answers(world, bare.at(thing)))?
            }
            TargetKind::Unit { .. } => world.units().try_for_each(|unit| self.try_answers(world, bare.at(unit)))?,
            TargetKind::Point => {
                let mut seen = take(&mut self.places);
                for (unit, place) in living_places(world) {
                    if seen.insert(place.0) || self.keeps_refused {
                        self.try_answers(world, bare.at(unit))?;
                    }
                }
                seen.clear();
                self.places = seen;
            }
        }
        if self.tries > MOST_TRIES {
            self.left_out = Some(bare.ability);
            self.entries.truncate(first);
        }
        if self.keeps_refused && self.count() == first {
            self.entries.push(Entry { order: bare, answers: 0..0, refusal });
        }
        Ok(())
    }

    /// Only the head knows its range, so this tries ever larger squares around the actor until one is all out of it.
    fn try_cells(&mut self, world: &World, bare: Order<'static>) -> Result<(), Error> {
        let (first, Some(place)) = (self.count(), world.place(bare.actor)?) else { return Ok(()) };
        let [left, top] = [place.x(), place.y()].map(|at| math::round(at.0) / ONE);
        for ring in 0_i64.. {
            self.in_range = 0;
            for y in -ring..=ring {
                for x in (-ring..=ring).step_by(if y.abs() == ring { 1 } else { 2 * ring as usize }) {
                    self.try_answers(world, bare.at(Point::new(Number((left + x) * ONE), Number((top + y) * ONE))))?;
                }
            }
            if ring > 0 && self.in_range == 0 {
                break;
            }
        }
        // Each order's answers follow those of the one that was tried before it.
        self.entries[first..].sort_unstable_by_key(|Entry { order, answers, .. }| {
            (if let Target::Point(cell) = order.target { Some((cell.y(), cell.x())) } else { None }, answers.start)
        });
        Ok(())
    }

    /// Lists an order with each way to answer its head.
    fn try_answers(&mut self, world: &World, order: Order<'static>) -> Result<(), Error> {
        self.given.clear();
        self.waiting.clear();
        while self.tries <= MOST_TRIES {
            let refusal = self.forecaster.run_head(&CheckedOrder::new(world, order.with_answers(&self.given))?, true);
            self.tries += usize::from(refusal != Some(Refusal::BadTarget));
            match (self.forecaster.explorer.work.choices.question.take(), refusal) {
                (Some(question), _) => self.wait_with(world, question.name, question.candidates),
                (None, Some(Refusal::BadTarget)) => {}
                (None, Some(Refusal::OutOfRange)) if matches!(order.target, Target::Point(_)) => {}
                (None, _) => self.add(order, refusal),
            }
            let Some((before, answer)) = self.waiting.pop() else { break };
            self.given.truncate(before);
            self.given.push(answer);
        }
        Ok(())
    }

    fn add(&mut self, order: Order<'static>, refusal: Option<Refusal>) {
        self.in_range += 1;
        if refusal.is_none() || self.keeps_refused {
            let answers = self.answers.len()..self.answers.len() + self.given.len();
            self.answers.extend_from_slice(&self.given);
            self.entries.push(Entry { order, answers, refusal });
        }
    }

    /// Has each candidate tried next, in order.
    fn wait_with(&mut self, world: &World, question: QuestionId, candidates: Candidates) {
        let (first, before) = (self.waiting.len(), self.given.len());
        let mut wait = |value| self.waiting.push((before, (question, value)));
        match candidates {
            Candidates::Listed(mut values) => {
                values.drain(..).for_each(wait);
                self.forecaster.explorer.work.choices.spare = values;
            }
            Candidates::Numbers { lowest, highest } => {
                let numbers = (lowest.0..=highest.0).step_by(ONE as usize).take(MOST_TRIES + 1);
                numbers.for_each(|raw| wait(Value::Number(Number(raw))));
            }
            Candidates::Points { around, within } => {
                let (metric, seen) = (world.bundle.program.catalog.metric, &mut self.answered_places);
                seen.clear();
                let is_near = |place: &Point| math::is_within(metric, around.0, place.0, within.0) != 0;
                let places = [around].into_iter().chain(living_places(world).map(|own| own.1).filter(is_near));
                places.filter(|place| seen.insert(place.0)).for_each(|place| wait(Value::Place(Some(place))));
            }
        }
        self.waiting[first..].reverse();
    }
}

fn living_places(world: &World) -> impl Iterator<Item = (UnitId, Point)> {
    world.units().filter(|&unit| world.is_alive(unit)).filter_map(|unit| Some((unit, world.place(unit).ok()??)))
}

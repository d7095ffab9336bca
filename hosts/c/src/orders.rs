//! Orders and batches.

use ledger_vm::{Batch, Id, Number, Order, Target, UnitId};

use crate::{
    buffers::Scratch,
    changes::LedgerSetting,
    error::{Failure, Fallible, LedgerResult},
    memory::{Growing, Out, OutGrowingList, OutList, array, growing, optional},
    named_values::LedgerAnswer,
    outcomes::LedgerOutcome,
    values::{LedgerId, LedgerNumber, LedgerPoint, LedgerUnit, id, some_unit},
    world::{Contents, LedgerWorld, with_contents, with_world},
};

/// A unit's use of an ability, to be carried out, checked, forecast or explained.
#[repr(C)]
pub struct LedgerOrder {
    pub size: usize,
    pub actor: LedgerUnit,
    pub ability: LedgerId,
    /// A unit to aim at, or 0.
    pub target: LedgerUnit,
    /// Or else a point to aim at, or null.
    pub point: *const LedgerPoint,
    /// Answers about the actor and its target, for this order and its triggers. They win over the world's.
    pub facts: *const LedgerSetting,
    pub fact_count: usize,
    /// The thing whose ability it is, as in `with this = …`; the actor for its own; 0 for the first that isn't refused.
    pub thing: LedgerUnit,
    /// Each `choose` of the ability and of what it sets off takes the next of its name.
    pub answers: *const LedgerAnswer,
    pub answer_count: usize,
    /// 1 to have it stop at the first `choose` that has no usable answer and more than one candidate.
    pub is_asking: u64,
}

// SAFETY: it starts with its size, and holds only integers and pointers.
unsafe impl Growing for LedgerOrder {}

/// One fact's answers for a batch: for each order, about its actor and its target.
#[repr(C)]
pub struct LedgerFactColumn {
    pub fact: LedgerId,
    pub answers: *const LedgerNumber,
}

/// Many uses of one ability. Each column has `count` entries.
#[repr(C)]
pub struct LedgerBatch {
    pub size: usize,
    pub ability: LedgerId,
    pub count: usize,
    pub actors: *const LedgerUnit,
    /// Units to aim at, or null.
    pub targets: *const LedgerUnit,
    /// Or else points to aim at, or null.
    pub points: *const LedgerPoint,
    pub facts: *const LedgerFactColumn,
    pub fact_count: usize,
}

// SAFETY: it starts with its size, and holds only integers and pointers.
unsafe impl Growing for LedgerBatch {}

/// An ability that a unit has, aimed at one target.
#[repr(C)]
pub struct LedgerChoice {
    pub size: usize,
    pub ability: LedgerId,
    /// 0 for none. For `target point`, a unit stands for its place.
    pub target: LedgerUnit,
    /// Why the order would be refused, if it would.
    pub outcome: LedgerOutcome,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerChoice {}

impl Scratch {
    pub unsafe fn order(&mut self, order: *const LedgerOrder) -> Fallible<Order<'_>> {
        let given = growing(order, "order")?;
        let target = match (UnitId::from_bits(given.target), optional(given.point)) {
            (Some(_), Some(_)) => return Err(aimed_twice()),
            (Some(unit), None) => Target::Unit(unit),
            (None, Some(point)) => Target::Point(point.into()),
            (None, None) => Target::Nothing,
        };
        refill(&mut self.facts, array(given.facts, given.fact_count, "order->facts")?, LedgerSetting::read)?;
        refill(&mut self.answers, array(given.answers, given.answer_count, "order->answers")?, LedgerAnswer::read)?;
        let order = Order::new(some_unit(given.actor)?, id(given.ability)?)
            .at(target)
            .with_facts(&self.facts)
            .with_answers(&self.answers);
        let named = UnitId::from_bits(given.thing).map(|thing| Some(thing).filter(|&thing| thing != order.actor()));
        let order = named.map_or(order, |thing| order.with_this(thing));
        Ok(if given.is_asking != 0 { order.asking() } else { order })
    }

    /// The batch, and how many orders it has.
    pub unsafe fn batch(&mut self, batch: *const LedgerBatch) -> Fallible<(Batch<'_>, usize)> {
        let given = growing(batch, "batch")?;
        let count = given.count;
        refill(&mut self.actors, array(given.actors, count, "batch->actors")?, |&unit| some_unit(unit))?;
        let mut batch = Batch::new(id(given.ability)?, &self.actors);
        match (given.targets.is_null(), given.points.is_null()) {
            (false, false) => return Err(aimed_twice()),
            (false, true) => {
                refill(&mut self.targets, array(given.targets, count, "batch->targets")?, |&unit| some_unit(unit))?;
                batch = batch.at_units(&self.targets);
            }
            (true, false) => {
                refill(&mut self.points, array(given.points, count, "batch->points")?, |&point| Ok(point.into()))?;
                batch = batch.at_points(&self.points);
            }
            (true, true) => {}
        }
        let columns = array(given.facts, given.fact_count, "batch->facts")?;
        self.columns.clear();
        for column in columns {
            self.columns.extend(array(column.answers, count, "answers")?.iter().copied().map(Number::from_raw));
        }
        for (index, column) in columns.iter().enumerate() {
            batch = batch.with_fact(id(column.fact)?, &self.columns[index * count..][..count]);
        }
        Ok((batch, count))
    }
}

fn aimed_twice() -> Failure {
    LedgerResult::LedgerErrorArgument.because("an order is aimed at a unit or at a point, not both")
}

pub fn refill<A, B>(buffer: &mut Vec<B>, given: &[A], convert: impl Fn(&A) -> Fallible<B>) -> Fallible {
    buffer.clear();
    for item in given {
        buffer.push(convert(item)?);
    }
    Ok(())
}

/// Carries out an order and its triggers, or refuses it and changes nothing; or it is paid for and then cancelled. An
/// actor that is gone is refused as dead, and a target that is gone as a bad target. `outcome` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_order(
    world: *mut LedgerWorld,
    order: *const LedgerOrder,
    outcome: *mut LedgerOutcome,
) -> LedgerResult {
    with_contents(world, |Contents { world, scratch, .. }| {
        Out::optional(outcome, "outcome")?.set(world.order(scratch.order(order)?)?.into())
    })
}

/// Gives exactly what the same orders give one by one, but faster. `outcomes` is null, or has room for them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_order_batch(
    world: *mut LedgerWorld,
    batch: *const LedgerBatch,
    outcomes: *mut LedgerOutcome,
) -> LedgerResult {
    with_contents(world, |Contents { world, scratch, outcomes: buffer, .. }| {
        let (batch, count) = scratch.batch(batch)?;
        let out = OutList::required(outcomes, if outcomes.is_null() { 0 } else { count }, "outcomes")?;
        world.order_batch(&batch, buffer)?;
        out.set(buffer.iter().map(|&outcome| outcome.into()))
    })
}

/// Says whether the order would be refused now, without giving it. A cancel, or an overrun past its head,
/// isn't foreseen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_order_check(
    world: *const LedgerWorld,
    order: *const LedgerOrder,
    outcome: *mut LedgerOutcome,
) -> LedgerResult {
    with_contents(world, |Contents { world, forecaster, scratch, .. }| {
        Out::new(outcome, "outcome")?.set(forecaster.check(world, scratch.order(order)?)?.into())
    })
}

/// Lists what a unit may do now and to whom, with the refusal for the rest: each granted ability, once for each unit of
/// the right kind and side. It comes once with no target if it takes none, has none, or is refused whatever its target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_choices(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    choices: *mut LedgerChoice,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_world(world, |world| {
        let out = OutGrowingList::new(choices, capacity, count, "choices")?;
        out.set(world.choices(some_unit(unit)?)?.into_iter().map(|choice| LedgerChoice {
            size: 0,
            ability: choice.ability.to_bits(),
            target: if let Target::Unit(target) = choice.target { target.to_bits() } else { 0 },
            outcome: choice.refusal.into(),
        }))
    })
}

/// Lists the bands that the ability of the last `ledger_order` entered, each once, in the order that it did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_last_bands(
    world: *const LedgerWorld,
    bands: *mut LedgerId,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_world(world, |world| OutList::new(bands, capacity, count)?.set(world.last_bands().map(Id::to_bits)))
}

//! An order: its refusals, its payment and its end.

use super::engine::{Engine, Field, Flow};
use super::{
    events::announce, events::log, events::may_be_heard, pools::lower_pool, routines::Lookup, routines::Routine,
};
use crate::format::{Aim, Reg, Relation, When, input};
use crate::link::{Cost, Hooks, OrderSite, PoolLayout};
use crate::{
    log::Entry, log::EventKind, math::NO_PLACE, math::Word, math::add, math::is_cell, state::Life, types::Verdict,
};

/// What an order is aimed at, as it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Aimed<W = i64> {
    /// `none` if no unit was given.
    pub unit: W,
    pub is_place: W,
    /// No place if none was given.
    pub place: W,
}

impl<W: Word> Aimed<W> {
    pub fn nothing() -> Self {
        Self::unit(0.into())
    }

    pub fn unit(unit: W) -> Self {
        Self { unit, is_place: 0.into(), place: NO_PLACE.into() }
    }

    pub fn place(place: W) -> Self {
        Self { unit: 0.into(), is_place: 1.into(), place }
    }
}

pub(super) fn related<'p, E: Engine<'p>>(engine: &mut E, relation: Relation, a: E::Word, b: E::Word) -> E::Word {
    let (a, b) = (engine.read(a, Field::Side), engine.read(b, Field::Side));
    relation.between(a, b)
}

/// The refusals that don't depend on the target or on the ability's code.
#[cfg_attr(not(feature = "small"), inline(always))]
fn check_actor<'p, E: Engine<'p>>(engine: &mut E, order: &OrderSite, actor: E::Word, aimed: Aimed<E::Word>) -> Flow {
    let is_alive = engine.is_alive(actor);
    engine.refuse_unless(is_alive, Verdict::DEAD)?;
    let grants = |engine: &mut E| engine.ask_sets(Lookup::Grants(order.ability), 1.into(), actor);
    let is_granted = match engine.program().grant_bit(order.ability) {
        Some((word, bit)) => {
            let lacks_it = engine.traits(actor, word, bit).is(0);
            engine.when(lacks_it, 1.into(), |engine| engine.ask_if(Hooks::GRANTS, actor, grants))?
        }
        None => engine.charge_rules(actor).and_then(|()| grants(engine))?,
    };
    engine.refuse_unless(is_granted, Verdict::NOT_GRANTED)?;
    if order.is_lent {
        engine.call(Routine::FindThis(order.ability), &[actor, aimed.unit, aimed.is_place, aimed.place])?;
    }
    let is_blocked =
        engine.ask_if(Hooks::BLOCKS, actor, |engine| engine.ask_sets(Lookup::Blocks(order.tags), 1.into(), actor))?;
    engine.refuse_unless(is_blocked.not(), Verdict::BLOCKED)?;
    if order.cooldown.is_some() {
        let is_cooling = engine.ask(Lookup::IsCoolingDown(order.ability), actor);
        engine.refuse_unless(is_cooling.not(), Verdict::ON_COOLDOWN)?;
    }
    Ok(())
}

/// Makes the checks that come before an ability's code, and gives that code's inputs.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn admit<'p, E: Engine<'p>>(
    engine: &mut E,
    order: &OrderSite,
    actor: E::Word,
    aimed: Aimed<E::Word>,
) -> Flow<[E::Word; 3]> {
    check_actor(engine, order, actor, aimed)?;
    let (fits, target, point) = match order.aim {
        Aim::Living(relation) | Aim::Dead(relation) => {
            let life = if matches!(order.aim, Aim::Dead(_)) { Life::Dead } else { Life::Alive };
            let has_life = engine.read(aimed.unit, Field::Life).is(life as i64).and(engine.is_thing(aimed.unit).not());
            engine.refuse_unless(has_life, Verdict::BAD_TARGET)?;
            (related(engine, relation, actor, aimed.unit), aimed.unit, NO_PLACE.into())
        }
        Aim::Thing => (engine.is_thing(aimed.unit).and(engine.is_alive(aimed.unit)), aimed.unit, NO_PLACE.into()),
        Aim::Itself => {
            let is_nobody_else = aimed.unit.is(actor).or(engine.read(aimed.unit, Field::IsPresent).not());
            (is_nobody_else.and(aimed.is_place.not()), actor, NO_PLACE.into())
        }
        Aim::Point | Aim::Cell => {
            let point =
                engine.when(aimed.is_place.not(), aimed.place, |engine| Ok(engine.read(aimed.unit, Field::Place)))?;
            (if order.aim == Aim::Cell { is_cell(point) } else { point.is(NO_PLACE).not() }, 0.into(), point)
        }
    };
    engine.refuse_unless(fits, Verdict::BAD_TARGET)?;
    Ok([actor, target, point])
}

/// Refuses a cost that the pool doesn't hold, or that would empty the life pool.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn check_cost<'p, E: Engine<'p>>(engine: &mut E, actor: E::Word, pool: &PoolLayout, cost: E::Word) -> Flow {
    let needed = if pool.is_life { cost.plus(cost.is_above(0).and(engine.is_thing(actor).not())) } else { cost };
    let held = engine.cell(actor, pool.column);
    engine.refuse_unless(needed.is_at_most(held), Verdict::CANNOT_AFFORD)
}

/// The target that `on acted` and the log are told of.
fn target_unit<W: Word>(order: &OrderSite, regs: &[W]) -> W {
    if order.aim.is_one() { regs[usize::from(input::TARGET)] } else { 0.into() }
}

pub(super) fn pay<'p, E: Engine<'p>>(engine: &mut E, order: &OrderSite, regs: &[E::Word]) -> Flow {
    // With the usual count known, the interpreter has no loops.
    match &order.costs[..] {
        costs @ [_] if order.is_plain => pay_costs::<E, true>(engine, order, costs, regs),
        costs => pay_costs::<E, false>(engine, order, costs, regs),
    }
}

/// `PLAIN` only leaves out what [such an order](OrderSite::is_plain) can't have.
#[cfg_attr(not(feature = "small"), inline(always))]
fn pay_costs<'p, E: Engine<'p>, const PLAIN: bool>(
    engine: &mut E,
    order: &OrderSite,
    costs: &[Cost],
    regs: &[E::Word],
) -> Flow {
    let (actor, is_plain) = (regs[usize::from(input::HOLDER)], PLAIN || order.is_plain);
    for cost in costs {
        check_cost(engine, actor, &cost.pool, cost.amount(regs))?;
    }
    if !is_plain {
        check_bills(engine, order, regs)?;
        if order.is_lent {
            engine.call(Routine::EndTrial, &[])?;
        }
    }
    engine.end_head()?;
    log(engine, EventKind::Ordered, 1.into(), |engine| {
        let [actor, target] = [engine.read(actor, Field::Handle), engine.read(target_unit(order, regs), Field::Handle)];
        let point = if order.aim.is_place() { regs[usize::from(input::POINT)] } else { NO_PLACE.into() };
        Entry::new(order.ability, actor, target, point)
    })?;
    for cost in costs {
        lower_pool(engine, (&cost.pool, actor), cost.amount(regs), 0.into())?;
    }
    for bill in if is_plain { &[] } else { &order.bills[..] } {
        let pool = engine.program().pool(bill.pool);
        lower_pool(
            engine,
            (pool, regs[usize::from(bill.payer)]),
            pool.portion(regs[usize::from(bill.amount)]),
            0.into(),
        )?;
    }
    if let Some(span) = order.cooldown {
        engine.call(Routine::StartCooldown(order.ability, span.unit), &[actor, regs[usize::from(span.amount)]])?;
    }
    if is_plain || !order.may_be_cancelled {
        return Ok(());
    }
    let is_heard = may_be_heard(engine, actor, [When::BeforeActed]);
    let before = |engine: &mut E| {
        engine.call(Routine::BeforeActed(order.ability, order.tags), &[actor, target_unit(order, regs)])
    };
    engine.seldom(is_heard, 0.into(), before).map(drop)
}

/// Refuses unless each payer can afford all that it owes in each pool. The dead can pay nothing.
fn check_bills<'p, E: Engine<'p>>(engine: &mut E, order: &OrderSite, regs: &[E::Word]) -> Flow {
    let reg = |reg: Reg| regs[usize::from(reg)];
    for bill in &order.bills {
        let (pool, payer) = (engine.program().pool(bill.pool), reg(bill.payer));
        let own =
            order.costs.iter().filter(|own| own.pool.index == bill.pool).map(|own| (input::HOLDER, own.amount(regs)));
        let others = order
            .bills
            .iter()
            .filter(|own| own.pool == bill.pool)
            .map(|own| (own.payer, pool.portion(reg(own.amount))));
        let owed =
            own.chain(others).fold(E::Word::from(0), |sum, (by, amount)| add(sum, reg(by).is(payer).select(amount, 0)));
        let can_pay = engine.is_alive(payer).or(owed.is(0));
        engine.refuse_unless(can_pay, Verdict::CANNOT_AFFORD)?;
        check_cost(engine, payer, pool, owed)?;
    }
    Ok(())
}

#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn announce_acted<'p, E: Engine<'p>>(engine: &mut E, order: &OrderSite, regs: &[E::Word]) -> Flow {
    let units = [regs[usize::from(input::HOLDER)], target_unit(order, regs), 0.into()];
    announce(engine, (When::Acted, order.tags), 1.into(), units)
}

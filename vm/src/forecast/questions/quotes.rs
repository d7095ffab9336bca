//! An order's numbers as they are now: its range, its costs and its cooldown, and what stands in its way.

use super::forecaster::{CheckedOrder, Forecaster};
use crate::forecast::search::Forecasting;
use crate::format::input;
use crate::semantics::{Flow, check_cost};
use crate::state::{CopyId, Slot, Store, Timer};
use crate::{Duration, Error, Id, Number, Order, PoolId, Refusal, StatusId, TagId, UnitId, World, math};

/// What an order would take now; see [`World::quote`]. Each part is there whatever the order would be refused for,
/// unless its actor is stale.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quote {
    /// Why it would be refused, as [`World::check`] gives it.
    pub refusal: Option<Refusal>,
    /// Its `within`.
    pub range: Option<Number>,
    /// How far away its target is, if both that and the actor have a place.
    pub distance: Option<Number>,
    /// One for each payer and pool, the actor's own first.
    pub costs: Vec<Price>,
    /// The cooldown that it would start.
    pub cooldown: Option<Duration>,
    /// What is left of the last one.
    pub cooldown_left: Option<Duration>,
    /// The first rule that blocks it.
    pub blocker: Option<Blocker>,
}

/// What one payer owes in one pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Price {
    /// The pool.
    pub pool: PoolId,
    /// Whose it is. There is none if a `cost … from` names nobody.
    pub payer: Option<UnitId>,
    /// The cost.
    pub amount: Number,
    /// What the pool holds.
    pub held: Number,
    /// Whether it can be paid. A cost may not empty the life pool.
    pub is_affordable: bool,
}

/// A `blocks` line. With neither a status nor a thing, it is the archetype's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blocker {
    /// The ability's tag that it names.
    pub tag: TagId,
    /// The status that has it.
    pub status: Option<StatusId>,
    /// The thing that lends it.
    pub thing: Option<UnitId>,
}

impl World {
    /// An order's range, costs and cooldown for this actor now, and the numbers behind any refusal.
    ///
    /// The order needs no target, as for an action bar; what reads `target` then reads `none`. If its head overruns, that
    /// is an error.
    pub fn quote(&self, order: Order<'_>) -> Result<Quote, Error> {
        Forecaster::new().quote(self, order)
    }

    /// Ends an order's cooldown, and raises each pool that is short of its cost to just enough, if its max allows.
    ///
    /// In a [supposed](Self::suppose) world, this gives the odds of an order that is refused for nothing else.
    pub fn make_ready(&mut self, order: Order<'_>) -> Result<(), Error> {
        for Price { pool, payer, amount, is_affordable, .. } in self.quote(order)?.costs {
            if let Some(payer) = payer.filter(|_| !is_affordable) {
                let least = if self.bundle.catalog().pools[pool.index()].whole { math::ONE } else { 1 };
                let spare = if Some(pool) == self.bundle.life_pool() && !self.is_thing(payer)? { least } else { 0 };
                self.set_pool(payer, pool, Number(math::add(amount.0, spare)))?;
            }
        }
        self.reset_cooldown(order.actor, order.ability)
    }
}

impl Forecaster {
    /// As [`World::quote`], in this forecaster's memory.
    pub fn quote(&mut self, world: &World, order: Order<'_>) -> Result<Quote, Error> {
        let (actor, checked) = (world.slot(order.actor)?, CheckedOrder::new(world, order)?);
        let refusal = self.run_head(&checked, false);
        // A thing that can't grant it is refused before any code runs.
        let order = if refusal == Some(Refusal::NotGranted) { Order { this: None, ..order } } else { order };
        let past_refusals = CheckedOrder::new(world, order)?;
        (self.explorer.work.is_quoting, self.explorer.work.range) = (true, None);
        let stopped = self.run_head(&past_refusals, false);
        self.explorer.work.is_quoting = false;
        if stopped.is_some() {
            return Err(Error::Overrun);
        }
        let (range, regs) = (self.explorer.work.range.map(Number), self.explorer.work.frames[0].clone());
        let program = &world.bundle.program;
        let (state, site) = (world.state(), program.code(program.ability(checked.ability).function).order());
        let reg = |reg: u16| regs[usize::from(reg)];
        let places = [state.header(actor).place, checked.place_aimed_at()];
        let cooldown = site.cooldown.and_then(|span| Timer::after(program, 0, reg(span.amount), span.unit)?.left(0));
        let own = site.costs.iter().map(|cost| (reg(input::HOLDER), cost.pool.index, cost.amount(&regs)));
        let bills =
            site.bills.iter().map(|own| (reg(own.payer), own.pool, program.pool(own.pool).portion(reg(own.amount))));
        let owed = sums(own.chain(bills));
        let (costs, blocker) = self.explorer.ask_again(world, |machine| {
            let costs = owed.into_iter().map(|own| price(machine, own)).collect();
            Ok((costs, blocker(machine, actor, checked.ability)?))
        })?;
        Ok(Quote {
            refusal,
            range,
            distance: (!places.contains(&math::NO_PLACE))
                .then(|| Number(math::distance(program.catalog.metric, places[0], places[1]))),
            costs,
            cooldown,
            cooldown_left: world.cooldown(order.actor, order.ability)?,
            blocker,
        })
    }
}

/// A payer, a pool and an amount.
type Owed = (i64, u16, i64);

fn sums(lines: impl Iterator<Item = Owed>) -> Vec<Owed> {
    lines.fold(Vec::new(), |mut sums: Vec<Owed>, line| {
        match sums.iter_mut().find(|sum| (sum.0, sum.1) == (line.0, line.1)) {
            Some(sum) => sum.2 = math::add(sum.2, line.2),
            None => sums.push(line),
        }
        sums
    })
}

fn price(machine: &mut Forecasting, (payer, pool, amount): Owed) -> Price {
    let (layout, unit) = (machine.program.pool(pool), payer as Slot);
    Price {
        pool: machine.program.id(pool),
        payer: machine.store.present_handle(unit),
        amount: Number(amount),
        held: Number(machine.store.cell(unit, layout.column)),
        is_affordable: (amount == 0 || machine.store.is_alive(unit))
            && check_cost(machine, payer, layout, amount).is_ok(),
    }
}

fn blocker(machine: &mut Forecasting, actor: Slot, ability: u16) -> Flow<Option<Blocker>> {
    let program = machine.program;
    let tags = program.tags(program.code(program.ability(ability).function).order().tags, &[]);
    Ok(machine.blocker(actor, tags)?.map(|(copy, tag)| Blocker {
        tag: program.id(tag),
        status: copy.filter(|copy| copy.thing().is_none()).map(|copy| program.id(copy.status)),
        thing: copy.and_then(CopyId::thing).and_then(|thing| machine.store.handle(thing)),
    }))
}

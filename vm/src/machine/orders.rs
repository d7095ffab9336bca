//! An order's refusals and its payment.

use super::{Block, Driver, Flow, Machine, Stop, Task, fill_frame, rules_of};
use crate::{
    Event, Outcome, Point, Target,
    bundle::Hooks,
    format::{Ability, Aim, Relation, When, input},
    math,
    order::Verdict,
    state::{Life, NONE, Slot, Store, Timer},
};

/// What an order is aimed at, as given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Aimed {
    Nothing,
    Unit(Slot),
    Place(i64),
}

impl Aimed {
    #[inline(always)]
    pub fn at(store: &impl Store, target: Target) -> Self {
        match target {
            Target::Nothing => Self::Nothing,
            Target::Unit(unit) => Self::Unit(store.resolve(unit.to_bits())),
            Target::Point(point) => Self::Place(point.0),
        }
    }

    /// The pair that an order's own facts are about.
    #[inline(always)]
    pub fn pair_with(self, actor: Slot) -> (Slot, Slot) {
        (actor, if let Self::Unit(target) = self { target } else { actor })
    }
}

impl<S: Store, D: Driver> Machine<'_, S, D> {
    /// Makes the checks that come before an ability's code, and makes that code the top block.
    #[inline(always)]
    pub fn begin_order(&mut self, actor: Slot, index: u16, target: Aimed) -> Result<(), Verdict> {
        let ability = self.program.ability(index);
        self.check_actor(actor, index)?;
        let (unit, point) = self.check_target(actor, ability, target).ok_or(Verdict::BAD_TARGET)?;
        let regs = &mut self.work.frames[0];
        fill_frame(regs, self.program.function(ability.function).1);
        regs[..input::OF_ABILITY.len()].copy_from_slice(&[actor.into(), unit.into(), point]);
        self.work.block = Some(Block { function: ability.function, pc: 0, ability: Some(index) });
        self.work.in_head = true;
        Ok(())
    }

    /// The refusals that don't depend on the target.
    #[inline(always)]
    pub fn check_actor(&self, actor: Slot, index: u16) -> Result<(), Verdict> {
        let (program, store) = (self.program, &*self.store);
        let (ability, header) = (program.ability(index), store.header(actor));
        let is_blocked = || {
            rules_of(program, store, actor).any(|(rules, _)| rules.blocks.iter().any(|tag| ability.tags.contains(tag)))
        };
        if !header.is_alive() {
            Err(Verdict::DEAD)
        } else if !store.is_granted(program, actor, index) {
            Err(Verdict::NOT_GRANTED)
        } else if header.hooks.any(Hooks::BLOCKS) && is_blocked() {
            Err(Verdict::BLOCKED)
        } else if ability.cooldown.is_some() && store.cooldown(actor, index).is_some() {
            Err(Verdict::ON_COOLDOWN)
        } else {
            Ok(())
        }
    }

    /// The ability's `target`, as a unit and as a point, if what was given fits.
    #[inline(always)]
    fn check_target(&self, actor: Slot, ability: &Ability, target: Aimed) -> Option<(Slot, i64)> {
        let one = |unit: Slot, life: Life, relation: Relation| {
            let fits = self.store.header(unit).life == life && self.related(relation, actor, unit);
            fits.then_some((unit, math::NO_PLACE))
        };
        let point = |place: i64| (place != math::NO_PLACE).then_some((NONE, place));
        match (ability.aim, target) {
            (Aim::Living(relation), Aimed::Unit(unit)) => one(unit, Life::Alive, relation),
            (Aim::Dead(relation), Aimed::Unit(unit)) => one(unit, Life::Dead, relation),
            (Aim::Itself, Aimed::Nothing) => Some((actor, math::NO_PLACE)),
            (Aim::Itself, Aimed::Unit(unit)) if unit == actor || self.store.or_none(unit) == NONE => {
                Some((actor, math::NO_PLACE))
            }
            (Aim::Point, Aimed::Unit(unit)) => point(self.store.header(unit).place),
            (Aim::Point, Aimed::Place(place)) => point(place),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn related(&self, relation: Relation, a: Slot, b: Slot) -> bool {
        relation.holds(self.store.header(a).side, self.store.header(b).side)
    }

    /// What the costs in one pool come to. `None` if an earlier line has already counted them.
    #[inline(always)]
    fn total_cost(&self, costs: &[(u16, u16)], line: usize, regs: &[i64]) -> Option<i64> {
        let pool = costs[line].0;
        let portion = |&(_, amount): &(u16, u16)| self.program.pool(pool).portion(regs[usize::from(amount)]);
        if costs.len() == 1 {
            return Some(portion(&costs[0]));
        }
        let is_first = costs[..line].iter().all(|cost| cost.0 != pool);
        is_first.then(|| costs[line..].iter().filter(|cost| cost.0 == pool).map(portion).fold(0, math::add))
    }

    #[inline(always)]
    pub(super) fn pay(&mut self, regs: &[i64]) -> Flow {
        let Some(Block { ability: Some(index), .. }) = self.work.block else {
            unreachable!("the verifier allows `Pay` only in an ability");
        };
        let (program, actor) = (self.program, regs[usize::from(input::HOLDER)] as Slot);
        let ability = program.ability(index);
        for (line, &(pool, _)) in ability.costs.iter().enumerate() {
            let column = program.pool(pool).column;
            let (cost, held) =
                (self.total_cost(&ability.costs, line, regs).unwrap_or(0), self.store.cell(actor, column));
            if held < cost || (held == cost && cost > 0 && program.layout.life == Some(column)) {
                return Err(self.refuse(Verdict::CANNOT_AFFORD));
            }
        }
        self.work.in_head = false;
        self.spend(0)?;
        if self.work.is_dry_run {
            return Err(Stop::Paused);
        }
        self.log(|machine| {
            let target = match ability.aim {
                Aim::Itself => Target::Nothing,
                Aim::Point => Target::Point(Point::from_place(regs[usize::from(input::POINT)])?),
                _ => Target::Unit(machine.store.handle(regs[usize::from(input::TARGET)] as Slot)?),
            };
            Some(Event::Ordered { actor: machine.store.handle(actor)?, ability: program.id(index), target })
        });
        for (line, &(pool, _)) in ability.costs.iter().enumerate() {
            if let Some(cost) = self.total_cost(&ability.costs, line, regs) {
                self.lower_pool(actor, pool, cost, NONE)?;
            }
        }
        if let Some(span) = ability.cooldown
            && let Some(ends) = Timer::after(program, self.store.clock(), regs[usize::from(span.amount)], span.unit)
            && self.store.or_none(actor) != NONE
        {
            self.store.set_cooldown(actor, index, Some(ends));
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn announce_acted(&mut self, actor: Slot, index: u16, target: Slot) -> Flow {
        let ability = self.program.ability(index);
        let other = if matches!(ability.aim, Aim::Living(_) | Aim::Dead(_)) { target } else { NONE };
        self.announce(When::Acted, actor, other, 0, &ability.tags)
    }

    pub(super) fn queue_order(&mut self, actor: Slot, ability: u16, target: Aimed, site: u32) -> Flow {
        if self.store.is_alive(actor) && self.work.queue.push(actor, Task::Order { ability, target, site }) {
            self.spend(1)?;
        }
        Ok(())
    }

    /// Passes over a queued order that was refused.
    pub(super) fn skip_order(&mut self, actor: Slot, ability: u16, verdict: Verdict) -> Flow {
        self.log(|machine| {
            let refusal = Outcome::new(machine.program.stamp, verdict).refusal()?;
            Some(Event::Skipped { actor: machine.store.handle(actor)?, ability: machine.program.id(ability), refusal })
        });
        self.spend(0)
    }

    pub fn reset_cooldown(&mut self, unit: Slot, ability: u16) {
        if self.store.is_alive(unit) && self.store.cooldown(unit, ability).is_some() {
            self.store.set_cooldown(unit, ability, None);
        }
    }
}

//! Changes that the game makes itself. Each means what the statement of the same name does, and runs its triggers.

use super::World;
use crate::format::Parameter;
use crate::{
    AbilityId, Duration, Error, EventId, LinkId, Number, Point, PoolId, StatId, StatusId, TagId, UnitId, Value,
    format::TimeUnit,
};
use crate::{link::DealSite, link::IdSet, machine::Application, math, semantics::deal};
use crate::{semantics::lower_pool, semantics::raise_pool, semantics::set_pool, state::NONE, state::Store};

/// A status to apply; see [`World::apply`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Dose {
    status: StatusId,
    stacks: u32,
    power: Number,
    duration: Option<Duration>,
    source: Option<UnitId>,
}

impl Dose {
    /// One stack of a status, for as long as it is declared to last, with no power and no source.
    pub fn of(status: StatusId) -> Self {
        Self { status, stacks: 1, power: Number::ZERO, duration: None, source: None }
    }

    /// Sets how many stacks it adds.
    pub fn stacks(self, stacks: u32) -> Self {
        Self { stacks, ..self }
    }

    /// Sets its `power`.
    pub fn power(self, power: impl Into<Number>) -> Self {
        Self { power: power.into(), ..self }
    }

    /// Replaces its `lasts`.
    pub fn lasting(self, duration: Duration) -> Self {
        Self { duration: Some(duration), ..self }
    }

    /// Sets its `source`.
    pub fn by(self, source: UnitId) -> Self {
        Self { source: Some(source), ..self }
    }
}

/// Damage to deal; see [`World::deal`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Damage<'a> {
    amount: Number,
    tags: &'a [TagId],
    dealer: Option<UnitId>,
}

impl<'a> Damage<'a> {
    /// Damage with no tags and no dealer.
    pub fn of(amount: impl Into<Number>) -> Self {
        Self { amount: amount.into(), tags: &[], dealer: None }
    }

    /// Sets its tags, whose ancestors it then has too.
    pub fn tagged(self, tags: &'a [TagId]) -> Self {
        Self { tags, ..self }
    }

    /// Sets its dealer.
    pub fn by(self, dealer: UnitId) -> Self {
        Self { dealer: Some(dealer), ..self }
    }
}

/// A declared event to raise; see [`World::raise`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Occurrence<'a> {
    event: EventId,
    values: &'a [(&'a str, Value)],
    raiser: Option<UnitId>,
}

impl<'a> Occurrence<'a> {
    /// The event with its default values, raised by nobody.
    pub fn of(event: EventId) -> Self {
        Self { event, values: &[], raiser: None }
    }

    /// Sets some of its values, by name.
    pub fn with(self, values: &'a [(&'a str, Value)]) -> Self {
        Self { values, ..self }
    }

    /// Sets whom its rules see as `other`.
    pub fn by(self, raiser: UnitId) -> Self {
        Self { raiser: Some(raiser), ..self }
    }
}

/// A count, as a register holds it.
fn count(count: u64) -> i64 {
    count.min((math::RESULT_LIMIT / math::ONE) as u64) as i64 * math::ONE
}

fn span(duration: Duration) -> (i64, TimeUnit) {
    match duration {
        Duration::Ticks(ticks) => (count(ticks), TimeUnit::Ticks),
        Duration::Turns(turns) => (count(turns), TimeUnit::Turns),
    }
}

impl World {
    /// Each of the `declared` values as a register holds it: the one that is given, or else its default.
    fn arrange(&self, declared: &[Parameter], given: &[(&str, Value)]) -> Result<Vec<i64>, Error> {
        let mut values: Vec<i64> = declared.iter().map(|own| self.state().fetch(own.kind, 0)).collect();
        for &(name, value) in given {
            if let Value::Unit(unit) = value {
                self.slot_or_none(unit)?;
            }
            let at = declared.iter().position(|own| own.name == name);
            // A host with one null can't tell `none` from no place.
            let is_no_place =
                value == Value::Unit(None) && at.is_some_and(|at| declared[at].kind == crate::format::Type::Place);
            let value = if is_no_place { Value::Place(None) } else { value };
            let found = at.and_then(|at| Some((at, self.state().to_register(declared[at].kind, value)?)));
            let (at, bits) = found.ok_or_else(|| Error::UnknownValue(name.into()))?;
            values[at] = bits;
        }
        Ok(values)
    }

    /// Raises a declared event. It gives the values that its `before` blocks leave, in the order of their declaration, or
    /// `None` if one cancels it or the unit is dead. A unit that has since gone is none.
    pub fn raise(&mut self, unit: UnitId, occurrence: Occurrence<'_>) -> Result<Option<Vec<Value>>, Error> {
        let (bundle, unit, raiser) = (self.bundle.clone(), self.slot(unit)?, self.slot_or_none(occurrence.raiser)?);
        let event = bundle.program.index(occurrence.event)?;
        let (declared, mut left) = (&bundle.program.catalog.events[usize::from(event)].values, None::<Vec<Value>>);
        let values = self.arrange(declared, occurrence.values)?;
        self.change(|machine| {
            machine.work.passed.extend(values);
            let goes_ahead = machine.raise(unit, event, raiser)?;
            let values =
                declared.iter().zip(&machine.work.raised).map(|(own, &bits)| machine.store.to_value(own.kind, bits));
            left = goes_ahead.then(|| values.collect());
            Ok(())
        })?;
        for value in left.iter_mut().flatten() {
            if let Value::Unit(unit) = value {
                unit.take_if(|&mut unit| !self.contains(unit));
            }
        }
        Ok(left)
    }

    /// Sets a stat's base. It does nothing to a dead unit.
    pub fn set_base(&mut self, unit: UnitId, stat: StatId, value: impl Into<Number>) -> Result<(), Error> {
        let (unit, stat, value) = (self.slot(unit)?, self.bundle.program.index(stat)?, value.into().0);
        self.change(|machine| machine.set_base(unit, stat, value, NONE))
    }

    /// Sets a pool, within 0 and its max.
    pub fn set_pool(&mut self, unit: UnitId, pool: PoolId, amount: impl Into<Number>) -> Result<(), Error> {
        let (unit, pool, amount) = (self.slot(unit)?, self.bundle.program.index(pool)?, amount.into().0);
        self.change(|machine| {
            set_pool(machine, (machine.program.pool(pool), unit.into()), [amount, NONE.into()], || None)
        })
    }

    /// Points a link at a unit, or at `none`.
    pub fn set_link(&mut self, unit: UnitId, link: LinkId, to: Option<UnitId>) -> Result<(), Error> {
        let (unit, link, to) = (self.slot(unit)?, self.bundle.program.index(link)?, self.slot_or_none(to)?);
        self.call(|machine| {
            machine.quiet_root(|machine| {
                machine.set_link(unit, link, to);
                Ok(())
            })
        })
    }

    /// Moves a unit, which fires `moved`, or takes it off the map.
    pub fn set_place(&mut self, unit: UnitId, place: impl Into<Option<Point>>) -> Result<(), Error> {
        let (unit, place) = (self.slot(unit)?, place.into().map_or(math::NO_PLACE, |point| point.0));
        self.call(|machine| {
            machine.quiet_root(|machine| {
                if place == math::NO_PLACE {
                    machine.set_place(unit, place);
                }
                machine.move_to(unit, place, NONE)
            })
        })
    }

    /// Applies a status, unless the unit's rules stop it or only auras give it.
    pub fn apply(&mut self, unit: UnitId, dose: Dose) -> Result<(), Error> {
        self.apply_with(unit, dose, &[])
    }

    /// The same, with some of the status's values, by name.
    pub fn apply_with(&mut self, unit: UnitId, dose: Dose, values: &[(&str, Value)]) -> Result<(), Error> {
        let span = dose.duration.map(span);
        let (status, source) = (self.bundle.program.index(dose.status)?, self.slot_or_none(dose.source)?);
        let values = &self.arrange(&self.bundle.program.status(status).values, values)?;
        let application =
            Application { status, stacks: count(dose.stacks.into()), power: dose.power.0, span, source, values };
        let unit = self.slot(unit)?;
        self.change(|machine| machine.apply(unit, &application))
    }

    /// Ends each copy of a status, unless an aura gives it.
    pub fn remove(&mut self, unit: UnitId, status: StatusId) -> Result<(), Error> {
        let (unit, status) = (self.slot(unit)?, self.bundle.program.index(status)?);
        self.change(|machine| machine.remove_status(unit, status))
    }

    /// Deals damage, through all the rules of its dealer and its victim.
    pub fn deal(&mut self, victim: UnitId, damage: Damage<'_>) -> Result<(), Error> {
        let (program, (operands, tags)) = (&self.bundle.program, self.resolve_damage(victim, damage)?);
        let site = DealSite::new(&program.layout, program.own_tags(0), &[]);
        self.call(|machine| machine.root_with_tags(NONE, &tags, |machine| deal(machine, operands, &site)))
    }

    /// The operands of its `deal`, and its tags.
    pub(crate) fn resolve_damage(&self, victim: UnitId, damage: Damage<'_>) -> Result<([i64; 3], [IdSet; 1]), Error> {
        let (victim, dealer) = (self.slot(victim)?, self.slot_or_none(damage.dealer)?);
        let program = &self.bundle.program;
        let tags = damage.tags.iter().map(|&tag| program.index(tag)).collect::<Result<Vec<_>, _>>()?;
        Ok(([damage.amount.0, victim.into(), dealer.into()], [IdSet::new(program.catalog.with_ancestors(tags))]))
    }

    /// Raises a pool, up to its max.
    pub fn give(&mut self, unit: UnitId, pool: PoolId, amount: impl Into<Number>) -> Result<(), Error> {
        let (unit, pool, amount) = (self.slot(unit)?, self.bundle.program.index(pool)?, amount.into().0);
        self.change(|machine| {
            raise_pool(machine, (machine.program.pool(pool), unit.into()), (Some(amount), NONE.into()), || None)
        })
    }

    /// Lowers a pool, down to 0. It is no damage, so no rule changes it; but emptying the life pool kills.
    pub fn take(&mut self, unit: UnitId, pool: PoolId, amount: impl Into<Number>) -> Result<(), Error> {
        let (unit, pool, amount) = (self.slot(unit)?, self.bundle.program.index(pool)?, amount.into().0);
        self.change(|machine| {
            let pool = machine.program.pool(pool);
            lower_pool(machine, (pool, unit.into()), pool.portion(amount), NONE.into())
        })
    }

    /// Has this much be `left` of an ability's cooldown. It is in turns just if the `cooldown` line is.
    pub fn set_cooldown(&mut self, unit: UnitId, ability: AbilityId, left: Duration) -> Result<(), Error> {
        let (slot, index, (amount, clock)) = (self.slot(unit)?, self.bundle.program.index(ability)?, span(left));
        if amount == 0 || !self.is_alive(unit) {
            return self.reset_cooldown(unit, ability);
        }
        let is_in_turns = self.bundle.program.ability(index).cooldown.map(|span| span.unit == TimeUnit::Turns);
        if is_in_turns != Some(clock == TimeUnit::Turns) {
            return Err(Error::NoSuchCooldown);
        }
        // No rule runs, so no limit applies.
        _ = self.run(|machine| machine.prepare(NONE).start_cooldown(slot, index, amount, clock));
        Ok(())
    }

    /// Brings a dead unit back with `life` in its life pool, if that comes to more than 0.
    pub fn revive(&mut self, unit: UnitId, life: impl Into<Number>) -> Result<(), Error> {
        let (unit, life) = (self.slot(unit)?, life.into().0);
        self.change(|machine| machine.revive(unit, life))
    }

    /// Ends an ability's cooldown.
    pub fn reset_cooldown(&mut self, unit: UnitId, ability: AbilityId) -> Result<(), Error> {
        let (unit, ability) = (self.slot(unit)?, self.bundle.program.index(ability)?);
        // No rule runs, so no limit applies.
        _ = self.run(|machine| machine.prepare(NONE).reset_cooldown(unit, ability));
        Ok(())
    }
}

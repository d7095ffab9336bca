//! Running the scripts that plays and battles compile to.

use std::sync::Arc;

use super::World;
use crate::{
    AbilityId, Error, Kind, Number, Point, Target, UnitId,
    bundle::Script,
    format::{Type, input},
    machine::{Driver, LiveMachine, Machine},
    math,
    semantics::{Flow, check_cost},
    state::{NONE, Slot, Store},
};

/// A value of the language, as a script takes and gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "these are the language's four types")]
pub enum Value {
    Number(Number),
    Condition(bool),
    Unit(Option<UnitId>),
    Place(Option<Point>),
}

impl Value {
    /// As a register of this type holds it. A value of another type reads as 0, and a stale unit as `none`.
    #[inline]
    pub(crate) fn to_register(self, kind: Type, store: &impl Store) -> i64 {
        match (self, kind) {
            (Self::Number(number), Type::Number) => number.0,
            (Self::Condition(holds), Type::Condition) => holds.into(),
            (Self::Unit(Some(unit)), Type::Unit) => store.resolve(unit.to_bits()).into(),
            (Self::Place(point), Type::Place) => point.map_or(math::NO_PLACE, |point| point.0),
            _ => 0,
        }
    }

    #[inline]
    pub(crate) fn from_register(bits: i64, kind: Type, store: &impl Store) -> Self {
        match kind {
            Type::Number => Self::Number(Number(bits)),
            Type::Condition => Self::Condition(bits != 0),
            Type::Unit => Self::Unit(store.present_handle(bits as Slot)),
            Type::Place => Self::Place(Point::from_place(bits)),
        }
    }
}

impl Script {
    /// Runs the script's own code with `values` as its parameters, and hands them back as it leaves them.
    pub(crate) fn run<D: Driver>(&self, machine: &mut Machine<'_, D>, holder: Slot, values: &mut [Value]) -> Flow {
        self.load(machine, holder, values.iter().copied());
        machine.run_script(&self.code.0).map(|()| self.read_back(machine, values))
    }

    /// Fills the first frame. The parameters past the last of `values` start as 0.
    #[inline(always)]
    fn load<D: Driver>(&self, machine: &mut Machine<'_, D>, holder: Slot, values: impl Iterator<Item = Value>) {
        machine.load_frame(&self.code.0)[usize::from(input::HOLDER)] = holder.into();
        for ((value, reg), &kind) in values.zip(&mut machine.work.frames[0][1..]).zip(self.kinds()) {
            *reg = value.to_register(kind, &machine.store);
        }
    }

    /// Runs it once it is loaded, in native code if it has any.
    #[inline(always)]
    fn run_live(&self, machine: &mut LiveMachine<'_>) -> Flow {
        let Some(entry) = self.compiled.as_ref().and_then(|compiled| compiled.entry(0)) else {
            return machine.run_script(&self.code.0);
        };
        let mut regs = std::mem::take(&mut machine.work.frames[0]);
        #[allow(unsafe_code)]
        // SAFETY: each caller has checked that the script was linked against this program, and has loaded its frame.
        let flow = unsafe { machine.call_native(entry, &mut regs) };
        std::mem::forget(std::mem::replace(&mut machine.work.frames[0], regs));
        flow.map(|_| machine.work.lists.truncate(0))
    }

    #[inline(always)]
    fn kinds(&self) -> &[Type] {
        &self.code.0.function.registers[1..=usize::from(self.parameters)]
    }

    fn read_back<D: Driver>(&self, machine: &Machine<'_, D>, values: &mut [Value]) {
        for ((&reg, value), &kind) in machine.work.frames[0][1..].iter().zip(values).zip(self.kinds()) {
            *value = Value::from_register(reg, kind, &machine.store);
        }
    }
}

impl World {
    /// Runs a script and its triggers. `values` are its parameters, in and out; after an error they mean nothing.
    ///
    /// One that neither draws nor changes anything leaves the world's draws alone. Any other is a root of `holder`.
    #[doc(hidden)]
    pub fn run_script(&mut self, script: &Script, holder: Option<UnitId>, values: &mut [Value]) -> Result<(), Error> {
        if !Arc::ptr_eq(&script.program, &self.bundle.program) {
            return Err(Error::ForeignId(Kind::Ability));
        }
        let holder = holder.map_or(NONE, |unit| self.state().resolve(unit.to_bits()));
        let mut begin = |machine: &mut LiveMachine<'_>| {
            script.load(machine, holder, values.iter().copied());
            script.run_live(machine).map(|()| script.read_back(machine, values))
        };
        let flow = self.run(|machine| match script.only_reads {
            true => begin(machine.prepare(holder)).inspect_err(|_| machine.work.abandon()),
            false => machine.root_with_tags(holder, &script.code.1, begin),
        });
        flow.map_err(|_| Error::Overrun)
    }

    /// Whether the actor lacks what the ability costs, or is waiting for its cooldown, whatever its target.
    #[doc(hidden)]
    #[inline(always)]
    pub fn is_ruled_out(&mut self, actor: UnitId, ability: AbilityId) -> bool {
        self.run(|machine| {
            let order = machine.code(machine.program.ability(ability.index).function).order();
            order.costs.iter().any(|cost| check_cost(machine, actor.slot().into(), &cost.pool, cost.least).is_err())
                || (order.cooldown.is_some() && machine.store.cooldown(actor.slot(), order.ability).is_some())
        })
    }

    /// The target that a line of a plan picks for a living unit, if its condition holds. The script takes `variables`,
    /// and after them gives that condition and any target.
    #[doc(hidden)]
    #[inline(always)]
    pub fn pick_target(
        &mut self,
        script: &Script,
        actor: UnitId,
        variables: impl ExactSizeIterator<Item = Value>,
    ) -> Result<Option<Target>, Error> {
        assert!(script.only_reads && Arc::ptr_eq(&script.program, &self.bundle.program));
        self.run(|machine| {
            let first = variables.len();
            machine.work.0.reset(machine.store.step_limit);
            script.load(machine, machine.store.resolve(actor.to_bits()), variables);
            if script.run_live(machine).is_err() {
                machine.work.abandon();
                return Err(Error::Overrun);
            }
            let results = &machine.work.frames[0][1 + first..];
            Ok((results[0] != 0).then(|| match script.kinds().get(first + 1) {
                Some(Type::Unit) => machine.store.handle(results[1] as Slot).map_or(Target::Nothing, Target::Unit),
                Some(Type::Place) => Point::from_place(results[1]).map_or(Target::Nothing, Target::Point),
                _ => Target::Nothing,
            }))
        })
    }
}

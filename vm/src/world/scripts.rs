//! Running the scripts that plays and battles compile to.

use std::sync::Arc;

use super::World;
use crate::{
    Error, Kind, Number, Point, UnitId,
    bundle::Script,
    format::{Type, input},
    machine::{Driver, Flow, GivenFacts, Machine},
    math,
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
    #[inline]
    pub(crate) fn run<S: Store, D: Driver>(
        &self,
        machine: &mut Machine<'_, S, D>,
        holder: Slot,
        values: &mut [Value],
    ) -> Flow {
        let kinds = &self.function.registers[1..=usize::from(self.parameters)];
        machine.run_script(&self.function, &self.code, |store, regs| {
            regs[usize::from(input::HOLDER)] = holder.into();
            for ((reg, value), &kind) in regs[1..].iter_mut().zip(&*values).zip(kinds) {
                *reg = value.to_register(kind, store);
            }
        })?;
        for ((&reg, value), &kind) in machine.work.frames[0][1..].iter().zip(values).zip(kinds) {
            *value = Value::from_register(reg, kind, machine.store);
        }
        Ok(())
    }
}

impl World {
    /// Runs a script and its triggers. `values` are its parameters, in and out; after an error they mean nothing.
    ///
    /// One that neither draws nor changes anything leaves the world's draws alone. Any other is a root of `holder`.
    #[doc(hidden)]
    pub fn run_script(&mut self, script: &Script, holder: Option<UnitId>, values: &mut [Value]) -> Result<(), Error> {
        if !Arc::ptr_eq(&script.bundle.program, &self.bundle.program) {
            return Err(Error::ForeignId(Kind::Ability));
        }
        let holder = holder.map_or(NONE, |unit| self.state.resolve(unit.to_bits()));
        let flow = if script.code.only_reads {
            script
                .run(&mut self.machine(holder, GivenFacts::default()), holder, values)
                .inspect_err(|_| self.work.abandon())
        } else {
            self.root(holder, GivenFacts::default(), true, |machine| script.run(machine, holder, values))
        };
        flow.map_err(|_| Error::Overrun)
    }
}

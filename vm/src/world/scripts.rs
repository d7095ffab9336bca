//! Running the scripts that plays and battles compile to.

use std::sync::Arc;

use super::World;
use crate::{
    Error, Kind, Number, Point, UnitId,
    bundle::Script,
    format::{Type, input},
    machine::{Driver, Given, LiveMachine, Machine},
    math,
    semantics::Flow,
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
    pub(crate) fn run<S: Store, D: Driver<S>>(
        &self,
        machine: &mut Machine<'_, S, D>,
        holder: Slot,
        values: &mut [Value],
    ) -> Flow {
        machine.load_frame(&self.code.0);
        self.write_inputs(machine.store, &mut machine.work.frames[0], holder, values);
        machine.run_script(&self.code.0)?;
        self.read_outputs(machine.store, &machine.work.frames[0], values);
        Ok(())
    }

    /// As `run`, in native code if it has any.
    #[inline(always)]
    fn run_live(&self, machine: &mut LiveMachine<'_>, holder: Slot, values: &mut [Value]) -> Flow {
        let Some(entry) = self.compiled.as_ref().and_then(|compiled| compiled.entry(0)) else {
            return self.run(machine, holder, values);
        };
        let mut regs = std::mem::take(&mut machine.work.frames[0]);
        regs.resize(regs.len().max(1 + self.kinds().len()), 0);
        self.write_inputs(machine.store, &mut regs, holder, values);
        #[allow(unsafe_code)]
        // SAFETY: `run_script` has checked that the script was linked against this program, and each input is in place.
        let flow =
            unsafe { machine.call_native(entry, &mut regs) }.map(|_| self.read_outputs(machine.store, &regs, values));
        machine.work.frames[0] = regs;
        machine.work.lists.truncate(0);
        flow
    }

    #[inline(always)]
    fn kinds(&self) -> &[Type] {
        &self.code.0.function.registers[1..=usize::from(self.parameters)]
    }

    #[inline(always)]
    fn write_inputs(&self, store: &impl Store, regs: &mut [i64], holder: Slot, values: &[Value]) {
        regs[usize::from(input::HOLDER)] = holder.into();
        for (at, (reg, &kind)) in regs[1..].iter_mut().zip(self.kinds()).enumerate() {
            *reg = values.get(at).map_or(0, |value| value.to_register(kind, store));
        }
    }

    #[inline(always)]
    fn read_outputs(&self, store: &impl Store, regs: &[i64], values: &mut [Value]) {
        for ((&reg, value), &kind) in regs[1..].iter().zip(values).zip(self.kinds()) {
            *value = Value::from_register(reg, kind, store);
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
        let holder = holder.map_or(NONE, |unit| self.state.resolve(unit.to_bits()));
        let flow = if script.only_reads {
            script
                .run_live(&mut self.machine(holder, Given::default()), holder, values)
                .inspect_err(|_| self.work.abandon())
        } else {
            self.root(holder, Given { tags: &script.code.1, ..Given::default() }, |machine| {
                script.run_live(machine, holder, values)
            })
        };
        flow.map_err(|_| Error::Overrun)
    }
}

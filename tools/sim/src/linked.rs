//! The scripts of a play, verified and ready to call.

use std::sync::Arc;

use ledger_compiler::internals::play::{Code, Line, Slot};
use ledger_vm::{
    Number, Target, UnitId, World,
    format::Type,
    internals::{Script, Value},
};

use crate::{Failure, context::Context};

/// A line's script, and how to call it.
#[derive(Debug)]
pub(crate) struct Linked {
    pub script: Script,
    pub line: Line,
    /// The variables that are its first parameters. Its results follow them.
    pub slots: Vec<Slot>,
    blank_results: Vec<Value>,
    context: Arc<Context>,
}

impl Linked {
    pub fn new(context: &Arc<Context>, code: &Code, line: &Line) -> Result<Self, Box<Failure>> {
        let script = (context.bundle)
            .link_script(code.script.clone())
            .map_err(|error| Failure::new(line, "a line that the VM accepts", error.to_string()))?;
        let blank_results = code.results().iter().map(|&kind| blank(kind)).collect();
        Ok(Self { script, line: line.clone(), slots: code.slots.clone(), blank_results, context: context.clone() })
    }

    /// Whether its first result is a condition.
    pub fn gives_condition(&self) -> bool {
        matches!(self.blank_results[..], [Value::Condition(_), ..])
    }

    /// Fills `parameters` for a call.
    #[inline]
    pub fn load(&self, variables: &[Value], parameters: &mut Vec<Value>) {
        parameters.clear();
        parameters.extend(self.slots.iter().map(|&slot| variables[slot]));
        parameters.extend_from_slice(&self.blank_results);
    }

    /// Runs it and gives its results. `parameters` is left with the variables that it used, and then those results.
    #[inline]
    pub fn call<'p>(
        &self,
        world: &mut World,
        holder: Option<UnitId>,
        variables: &[Value],
        parameters: &'p mut Vec<Value>,
    ) -> Result<&'p [Value], Box<Failure>> {
        self.load(variables, parameters);
        match world.run_script(&self.script, holder, parameters) {
            Ok(()) => Ok(&parameters[self.slots.len()..]),
            Err(_) => Err(self.context.overrun_failure(&self.line, "this line", world)),
        }
    }

    /// Keeps what a call has done to the variables.
    pub fn store(&self, parameters: &[Value], variables: &mut [Value]) {
        self.slots.iter().zip(parameters).for_each(|(&slot, &value)| variables[slot] = value);
    }
}

/// A handle that no unit has.
pub(crate) fn nobody() -> UnitId {
    UnitId::from_bits(u64::MAX).expect("only 0 is no handle")
}

/// What a variable holds before it is set.
pub(crate) fn blank(kind: Type) -> Value {
    match kind {
        Type::Number => Value::Number(Number::ZERO),
        Type::Condition => Value::Condition(false),
        Type::Unit => Value::Unit(None),
        Type::Place => Value::Place(None),
        Type::Handful => Value::Handful(0),
    }
}

/// A condition reads as 1 or 0, so that its odds are its mean.
#[inline]
pub(crate) fn as_number(value: Value) -> Number {
    match value {
        Value::Number(number) => number,
        Value::Condition(true) => Number::ONE,
        _ => Number::ZERO,
    }
}

#[inline]
pub(crate) fn as_unit(value: Value) -> Option<UnitId> {
    if let Value::Unit(unit) = value { unit } else { None }
}

/// What follows `at`. `none` is a missing target.
#[inline]
pub(crate) fn as_target(value: Option<&Value>) -> Target {
    match value {
        Some(&Value::Unit(Some(unit))) => Target::Unit(unit),
        Some(&Value::Place(Some(point))) => Target::Point(point),
        _ => Target::Nothing,
    }
}

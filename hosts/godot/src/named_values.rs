//! The values of statuses and of declared events, as dictionaries by name.

use godot::prelude::*;
use ledger_vm::{Error, Value};

use crate::{
    arguments::entries,
    error::Fallible,
    values::{Untyped, maybe_unit, place_value, unit_value},
};

pub fn variant(value: Value) -> Variant {
    match value {
        Value::Number(number) => number.to_f64().to_variant(),
        Value::Condition(holds) => holds.to_variant(),
        Value::Unit(unit) => unit_value(unit).to_variant(),
        Value::Place(place) => place_value(place).to_variant(),
        other => unreachable!("{other:?} has no type in Godot"),
    }
}

pub fn dictionary<'a>(values: impl Iterator<Item = (&'a str, Value)>) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    values.for_each(|(name, value)| dictionary.set(&StringName::from(name).to_variant(), &variant(value)));
    dictionary
}

/// Gives values the names that were `declared` for them.
pub fn named<'a>(declared: impl Iterator<Item = (&'a str, Value)>, values: &[Value]) -> VarDictionary {
    dictionary(declared.zip(values).map(|((name, _), &value)| (name, value)))
}

/// Reads each value as its `declared` type, since an `int` may be a number or a unit.
pub fn read_values<'a>(
    declared: impl Iterator<Item = (&'a str, Value)>,
    option: Option<Variant>,
) -> Fallible<Vec<(&'a str, Value)>> {
    let declared: Vec<_> = declared.collect();
    let read = |(name, given): (StringName, Variant)| {
        let name = name.to_string();
        let found = declared.iter().find(|(own, _)| *own == name);
        let &(name, default) = found.ok_or_else(|| Error::UnknownValue(name.into()))?;
        Ok((name, read_as(default, &given)?))
    };
    entries(option)?.into_iter().map(read).collect()
}

/// Reads a value of the type of `default`.
pub fn read_as(default: Value, given: &Variant) -> Fallible<Value> {
    Ok(match default {
        Value::Number(_) => Value::Number(given.read_number()?),
        Value::Unit(_) => Value::Unit(maybe_unit(given.read("a unit")?)),
        Value::Place(_) => Value::Place(given.read_place()?),
        Value::Condition(_) => Value::Condition(given.booleanize()),
        other => unreachable!("{other:?} has no type in Godot"),
    })
}

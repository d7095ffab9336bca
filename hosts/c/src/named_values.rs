//! The values of statuses and of declared events.

use std::ffi::c_char;

use ledger_vm::{Number, Point, UnitId, Value};

use crate::{
    error::Fallible,
    memory::{Growing, growing_list, text},
    texts::Texts,
    values::{LedgerNumber, LedgerPoint, LedgerUnit, choice, unit_bits},
};

/// The type of a `LedgerValue`, and so which of its fields count. The others are 0 coming out.
#[repr(u32)]
pub enum LedgerValueKind {
    /// `number`.
    Number = 0,
    /// `unit`, where 0 is none.
    Unit = 1,
    /// `place`, unless it `is_nowhere`.
    Place = 2,
}

/// One of the values that a status or an event declares. They come out in the order of that declaration.
#[derive(Default)]
#[repr(C)]
pub struct LedgerValue {
    pub size: usize,
    /// Coming out, it is good until the bundle or the world that gave it is freed.
    pub name: *const c_char,
    /// A `LedgerValueKind`.
    pub kind: u32,
    /// 1 for no place.
    pub is_nowhere: u32,
    pub number: LedgerNumber,
    pub unit: LedgerUnit,
    pub place: LedgerPoint,
}

// SAFETY: it starts with its size, and holds only integers and pointers.
unsafe impl Growing for LedgerValue {}

impl LedgerValue {
    pub fn new(texts: &mut Texts, name: &str, value: Value) -> Self {
        let of = |kind: LedgerValueKind| Self { kind: kind as u32, ..Self::default() };
        let value = match value {
            Value::Number(number) => Self { number: number.raw(), ..of(LedgerValueKind::Number) },
            Value::Unit(unit) => Self { unit: unit_bits(unit), ..of(LedgerValueKind::Unit) },
            Value::Place(Some(place)) => Self { place: place.into(), ..of(LedgerValueKind::Place) },
            Value::Place(None) => Self { is_nowhere: 1, ..of(LedgerValueKind::Place) },
            other => unreachable!("{other:?} has no kind in C"),
        };
        Self { name: texts.lend(name), ..value }
    }
}

/// Gives values the names that were `declared` for them.
pub fn named<'a>(
    texts: &mut Texts,
    declared: impl Iterator<Item = (&'a str, Value)>,
    values: &[Value],
) -> impl Iterator<Item = LedgerValue> {
    declared.zip(values).map(|((name, _), &value)| LedgerValue::new(texts, name, value))
}

pub unsafe fn read_values<'a>(values: *const LedgerValue, count: usize) -> Fallible<Vec<(&'a str, Value)>> {
    let read = |given: Fallible<LedgerValue>| {
        let given = given?;
        let readings = [
            Value::Number(Number::from_raw(given.number)),
            Value::Unit(UnitId::from_bits(given.unit)),
            Value::Place((given.is_nowhere == 0).then(|| Point::from(given.place))),
        ];
        Ok((text(given.name, "values->name")?, choice(given.kind, readings, "LedgerValueKind")?))
    };
    growing_list(values, count, "values")?.map(read).collect()
}

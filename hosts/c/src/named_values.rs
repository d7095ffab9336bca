//! The values of statuses and of declared events.

use std::ffi::c_char;

use ledger_vm::{Id, Number, Point, QuestionId, UnitId, Value};

use crate::{
    error::Fallible,
    memory::{Growing, growing_list, text},
    texts::Texts,
    values::{LedgerId, LedgerNumber, LedgerPoint, LedgerUnit, choice, id, unit_bits},
};

/// The type of a `LedgerValue` or a `LedgerAnswer`, and so which of its fields count. The others are 0 coming out.
#[repr(u32)]
pub enum LedgerValueKind {
    /// `number`.
    Number = 0,
    /// `unit`, where 0 is none.
    Unit = 1,
    /// `place`, unless it `is_nowhere`.
    Place = 2,
    /// `number`, where 0 is false. Only an answer or a formula has one.
    Condition = 3,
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
        Self { name: texts.lend(name), ..value.into() }
    }

    pub fn read(&self) -> Fallible<Value> {
        let readings = [
            Value::Number(Number::from_raw(self.number)),
            Value::Unit(UnitId::from_bits(self.unit)),
            Value::Place((self.is_nowhere == 0).then(|| Point::from(self.place))),
            Value::Condition(self.number != 0),
        ];
        choice(self.kind, readings, "LedgerValueKind")
    }
}

impl From<Value> for LedgerValue {
    fn from(value: Value) -> Self {
        let of = |kind: LedgerValueKind| Self { kind: kind as u32, ..Self::default() };
        match value {
            Value::Number(number) => Self { number: number.raw(), ..of(LedgerValueKind::Number) },
            Value::Unit(unit) => Self { unit: unit_bits(unit), ..of(LedgerValueKind::Unit) },
            Value::Place(Some(place)) => Self { place: place.into(), ..of(LedgerValueKind::Place) },
            Value::Place(None) => Self { is_nowhere: 1, ..of(LedgerValueKind::Place) },
            Value::Condition(holds) => {
                Self { number: i64::from(holds) * Number::ONE.raw(), ..of(LedgerValueKind::Condition) }
            }
            other => unreachable!("{other:?} has no kind in C"),
        }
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
        Ok((text(given.name, "values->name")?, given.read()?))
    };
    growing_list(values, count, "values")?.map(read).collect()
}

/// An answer for a `choose`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerAnswer {
    /// The name of the `choose`, of `LEDGER_KIND_QUESTION`.
    pub question: LedgerId,
    /// A `LedgerValueKind`.
    pub kind: u32,
    /// 1 for no place.
    pub is_nowhere: u32,
    pub number: LedgerNumber,
    pub unit: LedgerUnit,
    pub place: LedgerPoint,
}

impl LedgerAnswer {
    pub fn new(question: QuestionId, value: Value) -> Self {
        let LedgerValue { kind, is_nowhere, number, unit, place, .. } = value.into();
        Self { question: question.to_bits(), kind, is_nowhere, number, unit, place }
    }

    pub fn read(&self) -> Fallible<(QuestionId, Value)> {
        let Self { question, kind, is_nowhere, number, unit, place } = *self;
        Ok((id(question)?, LedgerValue { kind, is_nowhere, number, unit, place, ..LedgerValue::default() }.read()?))
    }
}

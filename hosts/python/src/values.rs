//! Python's values as the VM's, and back.

use ledger_vm::{
    AbilityId, ArchetypeId, BandId, Bundle, Duration, EventId, Fraction, Number, Point, PoolId, QuestionId, Refusal,
    RuleId, SourceLine, StatId, StatusId, TagId, Tags, Target, UnitId, Value, ZoneId,
};
use pyo3::{IntoPyObjectExt, call::PyCallArgs, prelude::*, types::PyBool, types::PyList};

use crate::error::{Failure, Fallible};

pub type Object<'py> = Bound<'py, PyAny>;

/// An instance of one of the package's own classes.
pub fn make<'py>(py: Python<'py>, class: &str, arguments: impl PyCallArgs<'py>) -> PyResult<Object<'py>> {
    py.import("ledger_rules.values")?.getattr(class)?.call1(arguments)
}

pub fn unit(bits: u64) -> Fallible<UnitId> {
    UnitId::from_bits(bits).ok_or_else(|| Failure::new("a unit is needed, and 0 is none"))
}

pub fn maybe_unit(bits: Option<u64>) -> Fallible<Option<UnitId>> {
    bits.map(unit).transpose()
}

pub fn number(value: f64) -> Fallible<Number> {
    let number = Number::from_f64(value).filter(|_| value.abs() <= Number::from_raw(i64::MAX).to_f64());
    number.ok_or_else(|| Failure::new(format!("{value} is not a number that rules can use")))
}

pub fn point([x, y]: [f64; 2]) -> Fallible<Point> {
    Ok(Point::new(number(x)?, number(y)?))
}

#[derive(FromPyObject)]
pub enum Aim {
    #[pyo3(annotation = "a unit")]
    Unit(u64),
    #[pyo3(annotation = "a place")]
    Place([f64; 2]),
}

pub fn target(aim: Option<Aim>) -> Fallible<Target> {
    Ok(match aim {
        None => Target::Nothing,
        Some(Aim::Unit(bits)) => unit(bits)?.into(),
        Some(Aim::Place(place)) => point(place)?.into(),
    })
}

/// A value whose type only its class tells: a `Unit`, or an item of an array of units, is no number here.
pub fn value(given: &Object<'_>) -> Fallible<Value> {
    let is = |module: &str, class: &str| given.is_instance(&given.py().import(module)?.getattr(class)?);
    Ok(if given.is_instance_of::<PyBool>() || is("numpy", "bool_")? {
        Value::Condition(given.is_truthy()?)
    } else if given.is_none() || is("ledger_rules.values", "Unit")? || is("numpy", "uint64")? {
        Value::Unit(maybe_unit(given.extract()?)?)
    } else if let Ok(place) = given.extract() {
        Value::Place(Some(point(place)?))
    } else {
        Value::Number(number(given.extract()?)?)
    })
}

/// What has a Python form, in which ids are names.
pub trait ToPython {
    fn show<'py>(&self, py: Python<'py>, rules: &Bundle) -> PyResult<Object<'py>>;
}

macro_rules! shown {
    ($($($type:ty),+ => |$own:ident, $py:ident, $rules:ident| $body:expr;)*) => {$(
        shown!(@each [$($type),+] |$own, $py, $rules| $body);
    )*};
    (@each [$($type:ty),+] |$own:ident, $py:ident, $rules:ident| $body:expr) => {$(
        impl ToPython for $type {
            #[allow(unused_variables, reason = "only some need the rules")]
            fn show<'py>(&self, $py: Python<'py>, $rules: &Bundle) -> PyResult<Object<'py>> {
                let $own = self;
                $body
            }
        }
    )+};
}

shown! {
    AbilityId, ArchetypeId, BandId, EventId, PoolId, QuestionId, StatId, StatusId, TagId, ZoneId =>
        |own, py, rules| rules.name(*own).unwrap_or_default().into_bound_py_any(py);
    bool, u32, u64 => |own, py, rules| own.into_bound_py_any(py);
    ledger_vm::DamageStage, ledger_vm::DropReason, ledger_vm::EndReason, ledger_vm::StopReason =>
        |own, py, rules| format!("{own:?}").into_bound_py_any(py);
    UnitId => |own, py, rules| make(py, "Unit", (own.to_bits(),));
    Number => |own, py, rules| match own.raw() % Number::ONE.raw() {
        0 => own.whole().into_bound_py_any(py),
        _ => own.to_f64().into_bound_py_any(py),
    };
    Fraction => |own, py, rules| py.import("fractions")?.getattr("Fraction")?.call1(own.to_big());
    Point => |own, py, rules| (own.x().show(py, rules)?, own.y().show(py, rules)?).into_bound_py_any(py);
    Tags => |own, py, rules| Vec::from_iter(own.iter()).show(py, rules);
    RuleId => |own, py, rules| rules.rule_name(*own).into_bound_py_any(py);
    SourceLine => |own, py, rules| (rules.file_name(own.file), own.number).into_bound_py_any(py);
    Refusal => |own, py, rules| own.name().into_bound_py_any(py);
    Duration => |own, py, rules| match *own {
        Duration::Turns(turns) => make(py, "Duration", (0, turns)),
        Duration::Ticks(ticks) => make(py, "Duration", (ticks, 0)),
        other => unreachable!("{other:?} has no form in Python"),
    };
    Target => |own, py, rules| match own {
        Target::Unit(unit) => unit.show(py, rules),
        Target::Point(point) => point.show(py, rules),
        _ => Ok(py.None().into_bound(py)),
    };
    Value => |own, py, rules| match own {
        Value::Number(number) => number.show(py, rules),
        Value::Condition(holds) => holds.show(py, rules),
        Value::Unit(unit) => unit.show(py, rules),
        Value::Place(place) => place.show(py, rules),
        other => unreachable!("{other:?} has no form in Python"),
    };
}

impl<T: ToPython> ToPython for Option<T> {
    fn show<'py>(&self, py: Python<'py>, rules: &Bundle) -> PyResult<Object<'py>> {
        self.as_ref().map_or(Ok(py.None().into_bound(py)), |own| own.show(py, rules))
    }
}

impl<T: ToPython> ToPython for Vec<T> {
    fn show<'py>(&self, py: Python<'py>, rules: &Bundle) -> PyResult<Object<'py>> {
        let items = self.iter().map(|own| own.show(py, rules)).collect::<PyResult<Vec<_>>>()?;
        Ok(PyList::new(py, items)?.into_any())
    }
}

/// A dictionary of some values, by their own names.
macro_rules! record {
    ($py:expr, $rules:expr; $($field:ident),*) => {{
        let record = pyo3::types::PyDict::new($py);
        $(record.set_item(stringify!($field), $crate::values::ToPython::show(&$field, $py, $rules)?)?;)*
        record
    }};
}
pub(crate) use record;

/// Gives values the names that were `declared` for them.
pub fn named<'py, 'a>(
    py: Python<'py>,
    rules: &Bundle,
    declared: impl Iterator<Item = (&'a str, Value)>,
    values: &[Value],
) -> PyResult<Object<'py>> {
    let record = pyo3::types::PyDict::new(py);
    declared.zip(values).try_for_each(|((name, _), value)| record.set_item(name, value.show(py, rules)?))?;
    Ok(record.into_any())
}

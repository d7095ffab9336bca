//! Godot's values as the VM's, and back.

use godot::prelude::*;
use ledger_vm::{Bundle, Duration, Number, Point, RuleId, SourceLine, Target, UnitId};

use crate::error::{Failure, Fallible};

/// A unit in GDScript, where 0 is none.
pub type Unit = i64;

pub fn maybe_unit(unit: Unit) -> Option<UnitId> {
    UnitId::from_bits(unit.cast_unsigned())
}

pub fn some_unit(unit: Unit) -> Fallible<UnitId> {
    maybe_unit(unit).ok_or_else(|| Failure::new("a unit is needed, and 0 is none"))
}

pub fn unit_value(unit: impl Into<Option<UnitId>>) -> Unit {
    unit.into().map_or(0, |unit| unit.to_bits().cast_signed())
}

pub fn number(value: f64) -> Fallible<Number> {
    Number::from_f64(value).ok_or_else(|| Failure::new(format!("{value} is not a number that rules can use")))
}

pub fn count<T: TryFrom<i64>>(value: i64, what: &str) -> Fallible<T> {
    value.try_into().map_err(|_| Failure::new(format!("{what} can't be {value}")))
}

pub fn point(place: Vector2) -> Fallible<Point> {
    Ok(Point::new(number(place.x.into())?, number(place.y.into())?))
}

/// `Vector2.INF` stands for no place.
pub fn maybe_point(place: Vector2) -> Fallible<Option<Point>> {
    (place != Vector2::INF).then(|| point(place)).transpose()
}

pub fn place_value(place: Option<Point>) -> Vector2 {
    place.map_or(Vector2::INF, |point| Vector2::new(point.x().to_f64() as real, point.y().to_f64() as real))
}

pub fn target_value(target: Target) -> Variant {
    match target {
        Target::Unit(unit) => unit_value(unit).to_variant(),
        Target::Point(point) => place_value(Some(point)).to_variant(),
        _ => Variant::nil(),
    }
}

/// `ticks` and `turns`, of which one at most is above 0.
pub fn duration_value(duration: Option<Duration>) -> VarDictionary {
    let (ticks, turns) = match duration {
        Some(Duration::Ticks(ticks)) => (ticks, 0),
        Some(Duration::Turns(turns)) => (0, turns),
        _ => (0, 0),
    };
    record! { "ticks": ticks.cast_signed(), "turns": turns.cast_signed() }
}

/// `number`, and the `file` from the folder of the one that was compiled, whose own is empty; or neither.
pub fn line_value(bundle: &Bundle, line: Option<SourceLine>) -> VarDictionary {
    line.map_or_else(VarDictionary::new, |line| {
        record! { "file": bundle.file_name(line.file).unwrap_or_default(), "number": line.number }
    })
}

/// A rule's `name`, for people, and its `line`; or neither.
pub fn rule_value(bundle: &Bundle, rule: Option<RuleId>) -> VarDictionary {
    rule.map_or_else(VarDictionary::new, |rule| {
        let line = line_value(bundle, bundle.rule_line(rule));
        record! { "name": bundle.rule_name(rule).unwrap_or_default(), "line": line }
    })
}

/// A dictionary with these fields.
macro_rules! record {
    ($($key:literal: $value:expr),* $(,)?) => {{
        let mut record = VarDictionary::new();
        $(record.set($key, &$value.to_variant());)*
        record
    }};
}
pub(crate) use record;

fn unexpected(wanted: &str, value: &Variant) -> Failure {
    Failure::new(format!("expected {wanted}, found {}", godot::global::var_to_str(value)))
}

pub fn some_units(units: &PackedInt64Array) -> Fallible<Vec<UnitId>> {
    units.as_slice().iter().map(|&unit| some_unit(unit)).collect()
}

/// Reads a value whose type GDScript hasn't checked.
pub trait Untyped {
    fn read<T: FromGodot>(&self, wanted: &str) -> Fallible<T>;
    fn read_number(&self) -> Fallible<Number>;
    fn read_name(&self) -> Fallible<StringName>;
    fn read_point(&self) -> Fallible<Point>;
    fn read_place(&self) -> Fallible<Option<Point>>;
    /// The items of an array, typed, untyped or packed.
    fn read_items(&self) -> Fallible<Vec<Variant>>;
    fn read_unit(&self) -> Fallible<UnitId>;
}

impl Untyped for Variant {
    fn read<T: FromGodot>(&self, wanted: &str) -> Fallible<T> {
        self.try_to().map_err(|_| unexpected(wanted, self))
    }

    fn read_number(&self) -> Fallible<Number> {
        number(self.try_to_relaxed().map_err(|_| unexpected("a number", self))?)
    }

    fn read_name(&self) -> Fallible<StringName> {
        self.try_to_relaxed().map_err(|_| unexpected("a name", self))
    }

    fn read_place(&self) -> Fallible<Option<Point>> {
        maybe_point(self.try_to_relaxed().map_err(|_| unexpected("a Vector2", self))?)
    }

    fn read_point(&self) -> Fallible<Point> {
        point(self.try_to_relaxed().map_err(|_| unexpected("a Vector2", self))?)
    }

    fn read_items(&self) -> Fallible<Vec<Variant>> {
        let items: AnyArray = self.try_to_relaxed().map_err(|_| unexpected("an array", self))?;
        Ok(items.iter_shared().collect())
    }

    fn read_unit(&self) -> Fallible<UnitId> {
        some_unit(self.read("a unit")?)
    }
}

//! The VM's values as JavaScript's, in which ids are names.

use js_sys::{Array, Object};
use ledger_vm::{self as vm, Bundle, Candidates, Duration, Event, Measure, Note, Number, Piece, Target, Value};
use wasm_bindgen::prelude::*;

pub trait ToJs {
    fn show(&self, rules: &Bundle) -> JsValue;
}

/// Unlike assigning, this keeps a name such as `__proto__` as a plain key.
pub fn object<'a>(entries: impl IntoIterator<Item = (&'a str, JsValue)>) -> JsValue {
    let pairs = Array::from_iter(entries.into_iter().map(|(name, value)| Array::of2(&name.into(), &value)));
    Object::from_entries(&pairs).unwrap_or_default().into()
}

/// An object of some values, whose `names` are Rust's and parted by spaces.
pub fn record_of(rules: &Bundle, names: &str, values: &[&dyn ToJs]) -> JsValue {
    let mut camel_case = String::new();
    for (before, letter) in " ".chars().chain(names.chars()).zip(names.chars()).filter(|pair| pair.1 != '_') {
        camel_case.push(if before == '_' { letter.to_ascii_uppercase() } else { letter });
    }
    object(camel_case.split(' ').zip(values.iter().map(|value| value.show(rules))))
}

/// An object of some variables, by their own names.
macro_rules! record {
    ($rules:expr; $($field:ident),*) => {
        $crate::outputs::record_of($rules, concat!($(stringify!($field), " "),*), &[$(&$field),*])
    };
}
pub(crate) use record;

include!("../../../event_fields.rs");

fn joined(first: JsValue, second: JsValue) -> JsValue {
    Object::assign(&first.into(), &second.into()).into()
}

/// Gives values the names that were `declared` for them.
pub fn named<'a>(rules: &Bundle, declared: impl Iterator<Item = (&'a str, Value)>, values: &[Value]) -> JsValue {
    object(declared.zip(values).map(|((name, _), value)| (name, value.show(rules))))
}

macro_rules! shown {
    ($($($type:ty),+ => |$own:ident, $rules:tt| $body:expr;)*) => {$(shown!(@each [$($type),+] |$own, $rules| $body);)*};
    (@each [$($type:ty),+] |$own:ident, $rules:tt| $body:expr) => {$(
        impl ToJs for $type {
            fn show(&self, $rules: &Bundle) -> JsValue {
                let $own = self;
                $body
            }
        }
    )+};
}

shown! {
    vm::AbilityId, vm::ArchetypeId, vm::BandId, vm::EventId, vm::FactId, vm::LinkId, vm::PoolId, vm::QuestionId, vm::StatId,
    vm::StatusId, vm::TagId, vm::ZoneId => |own, rules| rules.name(*own).unwrap_or_default().into();
    bool, u32, f64, &str => |own, _| (*own).into();
    u64, usize => |own, _| (*own as f64).into();
    String => |own, _| own.into();
    JsValue => |own, _| own.clone();
    vm::DamageStage, vm::DropReason, vm::EndReason, vm::EventKind, vm::StatPartKind, vm::StopReason =>
        |own, _| format!("{own:?}").into();
    vm::UnitId => |own, _| own.to_bits().into();
    Number => |own, _| own.to_f64().into();
    vm::Point => |own, rules| vec![own.x(), own.y()].show(rules);
    vm::Tags => |own, rules| Vec::from_iter(own.iter()).show(rules);
    vm::RuleId => |own, rules| rules.rule_name(*own).show(rules);
    vm::SourceLine => |own, rules| record_of(rules, "file line", &[&rules.file_name(own.file), &own.number]);
    vm::Refusal => |own, rules| {
        let reason = if let vm::Refusal::Requirement(reason) = *own { rules.reason(reason) } else { None };
        record_of(rules, "kind reason", &[&own.name(), &reason])
    };
    vm::Fraction => |own, rules| {
        let (numerator, denominator) = own.to_big();
        let [numerator, denominator] = [numerator, denominator].map(|term| JsValue::bigint_from_str(&term.to_string()));
        let value = own.to_f64();
        record!(rules; numerator, denominator, value)
    };
    vm::Distribution => |own, rules| {
        let values = Vec::from_iter(own.iter().map(|(value, odds)| record_of(rules, "value odds", &[&value, odds])));
        record_of(rules, "mean values", &[own.mean(), &values])
    };
    Duration => |own, rules| match *own {
        Duration::Turns(turns) => record!(rules; turns),
        Duration::Ticks(ticks) => record!(rules; ticks),
        _ => unreachable!(),
    };
    Target => |own, rules| match own {
        Target::Unit(unit) => unit.show(rules),
        Target::Point(point) => point.show(rules),
        _ => JsValue::NULL,
    };
    Value => |own, rules| match own {
        Value::Number(number) => number.show(rules),
        Value::Condition(holds) => holds.show(rules),
        Value::Unit(unit) => unit.show(rules),
        Value::Place(place) => place.show(rules),
        _ => unreachable!(),
    };
    Note<'_> => |own, rules| match own {
        Note::Text(text) => text.show(rules),
        Note::Number(number) => number.show(rules),
        _ => unreachable!(),
    };
    Piece => |own, rules| match own.clone() {
        Piece::Words(words) => words.into(),
        Piece::Number { value, unmodified, source, .. } => record!(rules; value, unmodified, source),
        _ => unreachable!(),
    };
    vm::Text => |own, rules| record_of(rules, "text pieces", &[&own.to_string(), &own.pieces().to_vec()]);
    Measure => |own, rules| {
        let (kind, unit, name): (_, _, &dyn ToJs) = match own {
            Measure::Pool(unit, pool) => ("pool", unit, pool),
            Measure::Stat(unit, stat) => ("stat", unit, stat),
            Measure::Stacks(unit, status) => ("stacks", unit, status),
            Measure::Dead(unit) => return record_of(rules, "kind unit", &[&"dead", unit]),
            _ => unreachable!(),
        };
        record_of(rules, "kind unit name", &[&kind, unit, name])
    };
    vm::Offer => |own, rules| {
        let vm::Offer { actor, ability, target, .. } = *own;
        let answers = Vec::from_iter(own.answers.iter().map(|(name, answer)| vec![name.show(rules), answer.show(rules)]));
        let this = own.this.unwrap_or(actor);
        record!(rules; actor, ability, target, this, answers)
    };
    vm::Question => |own, rules| {
        let vm::Question { name, of, default, .. } = *own;
        let candidates = match own.candidates.clone() {
            Candidates::Listed(candidates) => record!(rules; candidates),
            Candidates::Numbers { lowest, highest, .. } => record!(rules; lowest, highest),
            Candidates::Points { around, within, .. } => record!(rules; around, within),
            _ => unreachable!(),
        };
        joined(record!(rules; name, of, default), candidates)
    };
    vm::StatusCopy => |own, rules| {
        let vm::StatusCopy { status, stacks, power, source, left, is_in_force, .. } = *own;
        let values = named(rules, rules.status_values(status).into_iter().flatten(), &own.values);
        record!(rules; status, stacks, power, source, left, is_in_force, values)
    };
    vm::TracedEvent => |own, rules| {
        let mut record = event_record!(own.event.clone(), rules);
        if let Event::Raised { event, values, .. } = &own.event {
            let values = named(rules, rules.event_values(*event).into_iter().flatten(), values);
            record = joined(record, record!(rules; values));
        }
        joined(record_of(rules, "kind origin cause", &[&own.event.kind(), &own.rule, &own.cause]), record)
    };
}

/// Structs whose objects have these of their fields.
macro_rules! plain_records {
    ($($type:ident { $($field:ident),* })*) => {$(
        impl ToJs for vm::$type {
            fn show(&self, rules: &Bundle) -> JsValue {
                record_of(rules, concat!($(stringify!($field), " "),*), &[$(&self.$field),*])
            }
        }
    )*};
}

plain_records! {
    BandExplanation { band, bound, terms }
    Blocker { tag, status, thing }
    Effect { measure, now, after }
    Estimate { mean, margin, trials, overruns }
    Price { pool, payer, amount, held, is_affordable }
    Quote { refusal, range, distance, costs, cooldown, cooldown_left, blocker }
    StatExplanation { value, parts }
    StatPart { kind, status, amount, change, source, thing }
    TableExplanation { line, size, bands }
    Term { text, value }
}

impl<T: ToJs> ToJs for Option<T> {
    fn show(&self, rules: &Bundle) -> JsValue {
        self.as_ref().map_or(JsValue::NULL, |own| own.show(rules))
    }
}

impl<T: ToJs> ToJs for Vec<T> {
    fn show(&self, rules: &Bundle) -> JsValue {
        Array::from_iter(self.iter().map(|own| own.show(rules))).into()
    }
}

//! JavaScript's values as the VM's.

use ledger_vm::{Bundle, Duration, Id, Point, Target, UnitId, Value};
use wasm_bindgen::prelude::*;

use crate::arguments::{Argument, Failure, Fallible};

/// The types of parameters, as TypeScript has them. Nothing has checked that a value is of its type.
pub mod js {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(typescript_type = "number")]
        pub type Amount;
        #[wasm_bindgen(typescript_type = "FactCallback")]
        pub type Answer;
        #[wasm_bindgen(typescript_type = "Batch")]
        pub type Batch;
        #[wasm_bindgen(typescript_type = "Blow")]
        pub type Blow;
        #[wasm_bindgen(typescript_type = "Uint8Array | ArrayBuffer")]
        pub type Bytes;
        #[wasm_bindgen(typescript_type = "number | bigint")]
        pub type Count;
        #[wasm_bindgen(typescript_type = "\"ability\" | \"status\" | \"archetype\"")]
        pub type Described;
        #[wasm_bindgen(typescript_type = "Dose")]
        pub type Dose;
        #[wasm_bindgen(typescript_type = "Limits")]
        pub type Limits;
        #[wasm_bindgen(typescript_type = "Logging")]
        pub type Logging;
        #[wasm_bindgen(typescript_type = "Making")]
        pub type Making;
        #[wasm_bindgen(typescript_type = "MapFact")]
        pub type MapFact;
        #[wasm_bindgen(typescript_type = "Place | null")]
        pub type MaybePlace;
        #[wasm_bindgen(typescript_type = "Unit | null")]
        pub type MaybeUnit;
        #[wasm_bindgen(typescript_type = "Measure")]
        pub type Measure;
        #[wasm_bindgen(typescript_type = "string")]
        pub type Name;
        #[wasm_bindgen(typescript_type = "NameKind")]
        pub type NameKind;
        #[wasm_bindgen(typescript_type = "Occurrence")]
        pub type Occurrence;
        #[wasm_bindgen(typescript_type = "Order")]
        pub type Order;
        #[wasm_bindgen(typescript_type = "Duration")]
        pub type Span;
        #[wasm_bindgen(typescript_type = "Strategy")]
        pub type Strategy;
        #[wasm_bindgen(typescript_type = "Unit")]
        pub type Unit;
    }
}

macro_rules! plain_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::new(error)
            }
        }
    )*};
}

plain_errors!(ledger_vm::Error, ledger_vm::LoadError, ledger_vm::MapError);

/// An argument that may be left out.
pub fn optional(given: Option<impl Into<JsValue>>) -> Argument {
    Argument(given.map_or(JsValue::UNDEFINED, Into::into))
}

impl Argument {
    pub fn id<I: Id>(&self, rules: &Bundle) -> Fallible<I> {
        Ok(rules.find(&self.text()?)?)
    }

    pub fn count(&self) -> Fallible<u64> {
        let whole = self.0.as_f64().filter(|own| *own >= 0.0 && js_sys::Number::is_safe_integer(&self.0));
        self.needs("a whole number from 0", whole.map(|own| own as u64).or_else(|| self.0.clone().try_into().ok()))
    }

    /// A count for which more is no different from the most.
    pub fn small_count(&self) -> Fallible<u32> {
        Ok(self.count()?.try_into().unwrap_or(u32::MAX))
    }

    pub fn unit(&self) -> Fallible<UnitId> {
        self.needs("a unit", self.0.clone().try_into().ok().and_then(UnitId::from_bits))
    }

    /// Only `null` is none, so that an argument that was forgotten isn't.
    pub fn or_null<T>(&self, read: fn(&Self) -> Fallible<T>) -> Fallible<Option<T>> {
        (!self.0.is_null()).then(|| read(self)).transpose()
    }

    pub fn list<T>(&self, read: fn(&Self) -> Fallible<T>) -> Fallible<Vec<T>> {
        self.needs("an array", self.maybe(Self::items)?)?.iter().map(read).collect()
    }

    pub fn point(&self) -> Fallible<Point> {
        let items = self.items().ok().and_then(|items| <[Self; 2]>::try_from(items).ok());
        let [x, y] = self.needs("a place, as [x, y]", items)?;
        Ok(Point::new(x.number()?, y.number()?))
    }

    pub fn target(&self) -> Fallible<Target> {
        let aim = |own: &Self| Ok(if own.0.is_object() { own.point()?.into() } else { own.unit()?.into() });
        Ok(self.maybe(aim)?.unwrap_or(Target::Nothing))
    }

    pub fn value(&self) -> Fallible<Value> {
        Ok(match self.0.as_bool() {
            Some(holds) => Value::Condition(holds),
            None if self.0.is_bigint() || self.0.is_null() => Value::Unit(self.maybe(Self::unit)?),
            None if self.0.is_object() => Value::Place(Some(self.point()?)),
            None => Value::Number(self.number()?),
        })
    }

    /// Lends an object's values, by name.
    pub fn with_values<T>(&self, body: impl FnOnce(&[(&str, Value)]) -> Fallible<T>) -> Fallible<T> {
        let entries = self.entries()?;
        body(&entries.iter().map(|(name, own)| Ok((name.as_str(), own.value()?))).collect::<Fallible<Vec<_>>>()?)
    }

    pub fn duration(&self) -> Fallible<Duration> {
        let [ticks, turns] = self.fields(["ticks", "turns"])?;
        let duration = match (ticks.maybe(Self::count)?, turns.maybe(Self::count)?) {
            (Some(ticks), None) => Some(Duration::Ticks(ticks)),
            (None, turns) => turns.map(Duration::Turns),
            _ => None,
        };
        self.needs("{ ticks } or { turns }", duration)
    }
}

//! Reading what JavaScript passes, which may be anything. The runtime and the compiler both have this module.

use std::fmt::Display;

use js_sys::{Array, Reflect, TypeError};
use ledger_vm::Number;
use wasm_bindgen::prelude::*;

/// What is thrown.
pub struct Failure(JsValue);

pub type Fallible<T = ()> = Result<T, Failure>;

impl Failure {
    /// An `Error` with this `name`.
    pub fn named(name: &str, message: &str) -> Self {
        let error = js_sys::Error::new(message);
        error.set_name(name);
        Self(error.into())
    }

    pub fn new(message: impl Display) -> Self {
        Self::named("LedgerError", &message.to_string())
    }

    pub fn of_type(message: &str) -> Self {
        Self(TypeError::new(message).into())
    }
}

impl From<JsValue> for Failure {
    fn from(thrown: JsValue) -> Self {
        Self(thrown)
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

/// A value that was passed.
#[derive(Clone)]
pub struct Argument(pub JsValue);

pub fn read(given: &JsValue) -> Argument {
    Argument(given.clone())
}

impl Argument {
    /// What was `found` in it, or an error that says what was `wanted`.
    pub fn needs<T>(&self, wanted: &str, found: Option<T>) -> Fallible<T> {
        found.ok_or_else(|| self.mismatch(wanted))
    }

    fn mismatch(&self, wanted: &str) -> Failure {
        let given = match self.0.js_typeof().as_string().unwrap_or_default().as_str() {
            "object" if self.0.is_null() => "null".to_owned(),
            "object" => (if self.0.is_instance_of::<Array>() { "this array" } else { "this object" }).to_owned(),
            kind @ ("number" | "bigint" | "string" | "boolean") => {
                format!("the {kind} {}", String::from(Array::of1(&self.0).join("")))
            }
            "undefined" => "undefined".to_owned(),
            kind => format!("a {kind}"),
        };
        Failure::of_type(&format!("expected {wanted}, not {given}"))
    }

    /// Nothing for `null` and `undefined`.
    pub fn maybe<T>(&self, read: impl FnOnce(&Self) -> Fallible<T>) -> Fallible<Option<T>> {
        (!self.0.is_null() && !self.0.is_undefined()).then(|| read(self)).transpose()
    }

    pub fn text(&self) -> Fallible<String> {
        self.needs("a string", self.0.as_string())
    }

    pub fn flag(&self) -> Fallible<Option<bool>> {
        self.maybe(|own| own.needs("true or false", own.0.as_bool()))
    }

    pub fn number(&self) -> Fallible<Number> {
        let fitting = self.0.as_f64().filter(|value| value.abs() <= Number::from_raw(i64::MAX).to_f64());
        self.needs("a number that rules can use", fitting.and_then(Number::from_f64))
    }

    pub fn bytes(&self) -> Fallible<Vec<u8>> {
        let buffer = self.0.dyn_ref::<js_sys::ArrayBuffer>().map(|buffer| js_sys::Uint8Array::new(buffer));
        Ok(self.needs("a Uint8Array or an ArrayBuffer", buffer.or_else(|| self.0.dyn_ref().cloned()))?.to_vec())
    }

    /// Those of anything that can be iterated but a string, if there is one.
    pub fn items(&self) -> Fallible<Vec<Self>> {
        let items = self.maybe(|own| own.needs("an array", js_sys::try_iter(&own.0).ok().flatten()))?;
        items.into_iter().flatten().map(|item| Ok(Self(item?))).collect()
    }

    /// Those of a plain object, if there is one. Nothing here may throw past Rust, which could leave a world locked.
    fn keys(&self) -> Fallible<Vec<String>> {
        let is_plain = self.0.is_object() && matches!(js_sys::try_iter(&self.0), Ok(None));
        let keys =
            self.maybe(|own| own.needs("a plain object", Reflect::own_keys(&own.0).ok().filter(|_| is_plain)))?;
        Ok(keys.into_iter().flatten().filter_map(|key| key.as_string()).collect())
    }

    fn field(&self, name: &str) -> Fallible<Self> {
        Ok(Self(self.maybe(|own| Ok(Reflect::get(&own.0, &name.into())?))?.unwrap_or_default()))
    }

    pub fn entries(&self) -> Fallible<Vec<(String, Self)>> {
        self.keys()?.into_iter().map(|key| self.field(&key).map(|value| (key, value))).collect()
    }

    /// These fields of an object, of which any may be missing. Another is likely a slip, so it is an error.
    pub fn fields<const N: usize>(&self, names: [&str; N]) -> Fallible<[Self; N]> {
        let mut fields = [const { Self(JsValue::UNDEFINED) }; N];
        self.fill(&names, &mut fields).map(|()| fields)
    }

    fn fill(&self, names: &[&str], fields: &mut [Self]) -> Fallible {
        if let Some(key) = self.keys()?.iter().find(|key| !names.contains(&key.as_str())) {
            return Err(Failure::of_type(&format!("`{key}` is not one of the fields here: {}", names.join(", "))));
        }
        fields.iter_mut().zip(names).try_for_each(|(field, name)| self.field(name).map(|value| *field = value))
    }
}

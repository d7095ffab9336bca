//! Arguments that a script may leave out.

use godot::{
    meta::{AsArg, GodotImmutable, owned_into_arg},
    prelude::*,
};
use ledger_vm::Target;

use crate::{
    error::{Failure, Fallible},
    values::{Untyped, maybe_unit},
};

/// A dictionary of named arguments, which later releases may add to.
#[derive(Clone, Debug, GodotConvert)]
#[godot(transparent)]
pub struct Options(AnyDictionary);

// SAFETY: the only default is `none`, which is empty and read-only.
unsafe impl GodotImmutable for Options {}

impl Options {
    pub fn none() -> Self {
        Self(VarDictionary::new().into_read_only().upcast_any_dictionary())
    }

    /// The values of these keys. Any other key is a mistake, and must not pass in silence.
    pub fn take<const N: usize>(&self, keys: [&str; N]) -> Fallible<[Option<Variant>; N]> {
        let mut values = [const { None }; N];
        for (key, value) in self.0.iter_shared() {
            let key = key.to_string();
            let unknown =
                || Failure::new(format!("`{key}` is not an option here; the options are: {}", keys.join(", ")));
            values[keys.iter().position(|&known| known == key).ok_or_else(unknown)?] = Some(value);
        }
        Ok(values)
    }
}

/// The entries of an option that is a dictionary by name.
pub fn entries(option: Option<Variant>) -> Fallible<Vec<(StringName, Variant)>> {
    let Some(option) = option else { return Ok(Vec::new()) };
    let entries: AnyDictionary = option.read("a dictionary")?;
    entries.iter_shared().map(|(name, value)| Ok((name.read_name()?, value))).collect()
}

/// What an order is aimed at: a unit, a point or `null`.
#[derive(Clone, Debug, GodotConvert)]
#[godot(transparent)]
pub struct Aim(Variant);

// SAFETY: the only default is `null`.
unsafe impl GodotImmutable for Aim {}

impl Aim {
    pub fn none() -> impl AsArg<Self> {
        owned_into_arg(Self(Variant::nil()))
    }

    pub fn target(&self) -> Fallible<Target> {
        match self.0.get_type() {
            VariantType::NIL => Ok(Target::Nothing),
            VariantType::VECTOR2 | VariantType::VECTOR2I => self.0.read_point().map(Target::Point),
            _ => Ok(maybe_unit(self.0.read("a unit, a Vector2 or null as the target")?)
                .map_or(Target::Nothing, Target::Unit)),
        }
    }
}

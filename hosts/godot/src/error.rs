//! GDScript has no exceptions, so a call that fails logs an error and returns an empty value.

use std::{cell::RefCell, fmt};

use godot::{
    meta::error::{CallOutcome, ErrorToGodot},
    prelude::*,
};

/// Why a call failed.
pub struct Failure(String);

pub type Fallible<T> = Result<T, Failure>;

thread_local! {
    static LAST_ERROR: RefCell<String> = const { RefCell::new(String::new()) };
}

impl Failure {
    pub fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }

    pub fn report(self) {
        godot_error!("Ledger: {}", self.0);
        LAST_ERROR.set(self.0);
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl<T: ToGodot + Default> ErrorToGodot<T> for Failure {
    type Mapped = T;

    fn result_to_godot(result: Fallible<T>) -> CallOutcome<T> {
        CallOutcome::Return(result.map_err(Self::report).unwrap_or_default())
    }
}

/// What belongs to the Ledger extension as a whole.
///
/// A call that fails changes nothing, logs an error, and returns `null`, `false`, 0 or an empty value.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
struct Ledger;

#[godot_api]
impl Ledger {
    /// Why this thread's last failed call failed, or an empty string if none has since this was last called.
    #[func]
    fn take_error() -> GString {
        GString::from(&LAST_ERROR.take())
    }

    /// The extension's release, such as `0.1.0`.
    #[func]
    fn get_version() -> GString {
        env!("CARGO_PKG_VERSION").into()
    }
}

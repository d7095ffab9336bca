//! Error codes, their messages, and the guard that keeps panics on this side.

use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    panic::{self, AssertUnwindSafe},
};

use ledger_vm::{Error, LoadError};

/// How a call ended.
/// cbindgen:rename-all=ScreamingSnakeCase
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[allow(clippy::enum_variant_names, reason = "these are the names in C")]
pub enum LedgerResult {
    /// It worked.
    LedgerOk = 0,
    /// A pointer that is needed is null.
    LedgerErrorNull = 1,
    /// A handle has been freed, is of another kind, or never was one.
    LedgerErrorBadHandle = 2,
    /// An argument or a field has a value that it can't have.
    LedgerErrorArgument = 3,
    /// The world is in the middle of another call.
    LedgerErrorBusy = 4,
    /// The bundle has no such name.
    LedgerErrorUnknownName = 5,
    /// An id is of another kind, or comes from a bundle with other names.
    LedgerErrorForeignId = 6,
    /// A unit has been unmade, belongs to another world, or is 0.
    LedgerErrorStaleUnit = 7,
    /// The world holds as many units as it may.
    LedgerErrorTooManyUnits = 8,
    /// With its triggers the change took too much, and was undone; see `ledger_world_last_overrun`.
    LedgerErrorOverrun = 9,
    /// A bundle, a save or a translation is damaged, of another kind, or from a later release; or a file can't be read.
    LedgerErrorLoad = 10,
    /// A fault in Ledger itself. The world that met it gives this error from then on, and can only be freed.
    LedgerErrorInternal = 11,
    /// A world or a save has a unit whose archetype the new bundle lacks.
    LedgerErrorMissingArchetype = 12,
    /// A forecast would pass its limits, or one of its paths overruns; see `ledger_world_last_too_wide`.
    LedgerErrorTooWide = 13,
    /// The snapshot to roll back to runs other rules.
    LedgerErrorOtherRules = 14,
    /// The status or the event has no value of this name and kind.
    LedgerErrorUnknownValue = 15,
}

/// An error on its way to C.
#[derive(Debug)]
pub struct Failure {
    code: LedgerResult,
    message: String,
}

pub type Fallible<T = ()> = Result<T, Failure>;

impl LedgerResult {
    #[cold]
    pub fn because(self, message: impl ToString) -> Failure {
        Failure { code: self, message: message.to_string() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::UnknownName(..) | Error::UnknownConstant(_) => LedgerResult::LedgerErrorUnknownName,
            Error::ForeignId(_) => LedgerResult::LedgerErrorForeignId,
            Error::StaleUnit(_) => LedgerResult::LedgerErrorStaleUnit,
            Error::TooManyUnits => LedgerResult::LedgerErrorTooManyUnits,
            Error::Overrun => LedgerResult::LedgerErrorOverrun,
            Error::OtherRules => LedgerResult::LedgerErrorOtherRules,
            Error::UnknownValue(_) => LedgerResult::LedgerErrorUnknownValue,
            _ => LedgerResult::LedgerErrorArgument,
        };
        code.because(error)
    }
}

#[cfg(feature = "compiler")]
impl From<ledger_compiler::FormulaError> for Failure {
    fn from(error: ledger_compiler::FormulaError) -> Self {
        match error {
            ledger_compiler::FormulaError::World(error) => error.into(),
            ledger_compiler::FormulaError::Unknown(_) => LedgerResult::LedgerErrorUnknownName.because(error),
            _ => LedgerResult::LedgerErrorArgument.because(error),
        }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::MissingArchetype { .. } => LedgerResult::LedgerErrorMissingArchetype.because(error),
            _ => LedgerResult::LedgerErrorLoad.because(error),
        }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Text for C, where a 0 inside would end it early.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Runs the body of an exported function.
pub fn guard(body: impl FnOnce() -> Fallible) -> LedgerResult {
    // A panic poisons the lock of the world that it interrupts, so nobody sees that world half changed.
    let failure = match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return LedgerResult::LedgerOk,
        Ok(Err(failure)) => failure,
        Err(payload) => {
            let cause = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            LedgerResult::LedgerErrorInternal.because(format!("a fault in Ledger: {}", cause.unwrap_or("unknown")))
        }
    };
    // While a thread is ending there is nowhere to keep the message, and the code must do.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&failure.message)));
    failure.code
}

/// Why this thread's last failed call failed, or "" if none has. It is good until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn ledger_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        assert_eq!(guard(|| panic!("slot {} is empty", 3)), LedgerResult::LedgerErrorInternal);
        assert_eq!(LAST_ERROR.take().to_str(), Ok("a fault in Ledger: slot 3 is empty"));
    }
}

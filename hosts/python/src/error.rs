//! Errors, as the exceptions of `ledger_rules.errors`.

use std::fmt::Display;

use ledger_compiler::{Diagnostics, FormulaError};
use pyo3::{import_exception, prelude::*};

import_exception!(ledger_rules.errors, LedgerError);
import_exception!(ledger_rules.errors, CompileError);
import_exception!(ledger_rules.errors, Refused);
import_exception!(ledger_rules.errors, TooWide);

pub struct Failure(PyErr);

pub type Fallible<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self(LedgerError::new_err(message.to_string()))
    }

    pub fn refused(refusal: String) -> Self {
        Self(Refused::new_err(refusal))
    }

    pub fn too_wide(why: String) -> Self {
        Self(TooWide::new_err(why))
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

plain_errors!(
    ledger_vm::Error,
    ledger_vm::LoadError,
    ledger_vm::MapError,
    ledger_compiler::Error,
    FormulaError,
    Box<ledger_sim::Failure>
);

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Self(CompileError::new_err(diagnostics.render(false)))
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

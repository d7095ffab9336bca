//! Hints for the compiler.

/// Tells it that a path is rare.
#[cold]
pub(crate) fn cold() {}

//! Where a JIT plugs in. It is an [`Engine`] whose words are symbols, and it finds a world's parts by their [`offsets`].

#![allow(unsafe_code)]

pub mod offsets;
mod runtime;

use std::sync::Arc;

pub use runtime::{Callee, call_address};

pub use crate::link::{Code, Column, Hooks, IdSet, Liveness, Program};
pub use crate::machine::{Compiled, Compiler, NativeEntry, STOPPED, encode};
pub use crate::semantics::Rewrite;
pub use crate::semantics::{Aimed, Engine, Field, Flow, Frame, Lookup, Routine, Stop, Way, admit, log_draw, step};
pub use crate::state::{FIRST_THING, Life, VARIES, pair_of};
pub use crate::{log::EventKind, symbolic::*, types::Verdict, verify::Role};

/// A script's code, and the sets of tags that it brings.
pub type ScriptCode = Arc<(Code, Vec<IdSet>)>;

/// Makes native code.
///
/// # Safety
///
/// The VM calls each entry for as long as it holds its [`Compiled`]. That must be a C function that takes a machine of this
/// program and the address of its inputs, does what the code means, and gives what [`encode`] would. An ability's inputs are
/// its actor and what it is [`Aimed`] at. Those of any other function are its first registers.
pub unsafe trait Jit: Send + Sync {
    /// An entry for each of the program's functions, or one for a script of it.
    fn attach(&self, program: &Arc<Program>, script: Option<ScriptCode>) -> Compiled;
}

//! Functions that have native code, and what it gives.

use std::{ffi::c_void, sync::Arc, sync::OnceLock};

use crate::{semantics::Flow, semantics::Stop, types::Verdict};

/// Native code takes the machine and the function's inputs, and gives a word that [`encode`] could have made.
pub type Entry = unsafe extern "C" fn(*mut c_void, *mut i64) -> i64;

/// The words below this, which no number is, tell why work stopped.
pub const STOPPED: i64 = i64::MIN + (1 << 32);

/// A result, or why there is none, as one word.
pub fn encode(flow: Flow<i64>) -> i64 {
    flow.unwrap_or_else(|stop| {
        i64::MIN + i64::from(if let Stop::Refused(verdict) = stop { verdict } else { Verdict::OVERRUN }.0)
    })
}

#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn decode(word: i64) -> Flow<i64> {
    match Verdict(word as u32) {
        _ if word >= STOPPED => Ok(word),
        Verdict::OVERRUN => Err(Stop::Overrun),
        verdict => Err(Stop::Refused(verdict)),
    }
}

/// The native code of a program's functions, or of one script.
pub struct Compiled {
    pub entries: Arc<[OnceLock<Entry>]>,
    /// It fills the entries, and owns their memory.
    pub compiler: Box<dyn Compiler>,
}

pub trait Compiler: Send + Sync {
    /// Hears that a function with no entry is about to run, and may compile it, now or later.
    fn warm(&self, function: usize);
    /// Compiles a function now, unless that has been done, or says why it is left to the interpreter.
    fn compile(&self, function: usize) -> Result<(), &'static str>;
}

impl Compiled {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn entry(&self, function: usize) -> Option<Entry> {
        let entry = &self.entries[function];
        entry.get().or_else(|| (self.compiler.warm(function), entry.get()).1).copied()
    }
}

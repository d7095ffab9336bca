//! Functions that have native code: when they get it, and how it is called.

use std::sync::{Arc, OnceLock};
use std::{ffi::c_void, sync::atomic::AtomicU32, sync::atomic::Ordering::Relaxed};

use super::work::Work;
use crate::semantics::{Flow, Stop};
use crate::types::Verdict;

/// Native code takes the machine and the function's inputs, and gives a word that [`encode`] could have made.
pub(crate) type Entry = unsafe extern "C" fn(*mut c_void, *mut i64) -> i64;

/// The words below this, which no number is, tell why work stopped.
pub const STOPPED: i64 = i64::MIN + (1 << 32);

/// A result, or why there is none, as one word.
#[inline(always)]
pub fn encode(flow: Flow<i64>) -> i64 {
    flow.unwrap_or_else(|stop| {
        i64::MIN + i64::from(if let Stop::Refused(verdict) = stop { verdict } else { Verdict::OVERRUN }.0)
    })
}

#[inline(always)]
pub(super) fn decode(word: i64, work: &mut Work) -> Flow<i64> {
    if word >= STOPPED {
        Ok(word)
    } else if Verdict(word as u32) != Verdict::OVERRUN {
        Err(Stop::Refused(Verdict(word as u32)))
    } else if let Some(panic) = work.panic.take() {
        std::panic::resume_unwind(panic.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner()))
    } else {
        Err(Stop::Overrun)
    }
}

/// One function's native code.
#[derive(Default)]
pub(crate) struct NativeCode {
    /// Its entry with whatever owns its memory, or why it has none.
    pub code: OnceLock<Result<(Entry, Box<dyn Send + Sync>), &'static str>>,
    /// How often it has run. Threads may lose each other's counts, which only delays its compiling.
    heat: AtomicU32,
}

/// The native code of a program's functions, or of one script.
pub(crate) struct Compiled {
    pub functions: Arc<[NativeCode]>,
    /// How often a function runs before it is asked for.
    pub hot: u32,
    /// Has a function compiled, now or later.
    pub request: Box<dyn Fn(usize) + Send + Sync>,
}

impl Compiled {
    /// The entry of a function that is about to run.
    #[inline(always)]
    pub fn entry(&self, index: usize) -> Option<Entry> {
        let function = &self.functions[index];
        function.code.get().or_else(|| self.warm(index))?.as_ref().ok().map(|code| code.0)
    }

    #[inline(never)]
    fn warm(&self, index: usize) -> Option<&Result<(Entry, Box<dyn Send + Sync>), &'static str>> {
        let function = &self.functions[index];
        let heat = function.heat.load(Relaxed);
        if heat <= self.hot {
            function.heat.store(heat + 1, Relaxed);
        }
        if heat == self.hot || self.hot == 0 {
            (self.request)(index);
        }
        function.code.get()
    }
}

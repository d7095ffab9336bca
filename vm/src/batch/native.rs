//! Where a JIT plugs in. The VM decides what is hot and keeps the code; the JIT only compiles.

use std::{
    mem::offset_of,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use super::{Volley, kernel::Kernel};
use crate::{
    Bundle,
    bundle::Program,
    state::{Header, Life},
};

/// Compiles to native code. It may decline anything, which then stays with the interpreter.
pub trait Compiler: Send + Sync {
    /// Compiles the loop that decides and commits a kernel's orders one after another. Each outcome is `stamp` in the
    /// high half and the verdict in the low.
    fn kernel(&self, kernel: &Kernel, stamp: u32) -> Option<Box<dyn NativeKernel>>;
}

/// A kernel's loop, compiled.
pub trait NativeKernel: Send + Sync {
    /// Carries out the orders from `start`. It stops at the first that has to run alone, and gives its index.
    fn run(&self, volley: &mut Volley<'_>, start: usize) -> usize;
}

/// Where native code finds the fields of a unit's header.
#[allow(missing_docs, reason = "each is the offset of the field of its name")]
pub mod header {
    use super::*;

    pub const SIZE: usize = size_of::<Header>();
    /// An `i64`.
    pub const PLACE: usize = offset_of!(Header, place);
    /// A `u64`.
    pub const STREAM: usize = offset_of!(Header, stream);
    /// A `u32`.
    pub const SIDE: usize = offset_of!(Header, side);
    /// A `u32`.
    pub const GENERATION: usize = offset_of!(Header, generation);
    /// A `u16`.
    pub const STATUS_HOOKS: usize = offset_of!(Header, status_hooks);
    /// A `u8`: one of the three values below.
    pub const LIFE: usize = offset_of!(Header, life);
    /// A `u16`.
    pub const ARCHETYPE: usize = offset_of!(Header, archetype);

    pub const GONE: u8 = Life::Gone as u8;
    pub const ALIVE: u8 = Life::Alive as u8;
    pub const DEAD: u8 = Life::Dead as u8;
}

/// Code that is compiled once it has been asked for often enough.
struct Warming<T: ?Sized> {
    uses: AtomicU32,
    code: OnceLock<Option<Box<T>>>,
}

impl<T: ?Sized> Warming<T> {
    fn many(count: usize) -> Box<[Self]> {
        (0..count).map(|_| Self { uses: AtomicU32::new(0), code: OnceLock::new() }).collect()
    }

    #[inline(always)]
    fn get(&self, uses: usize, hot: u32, compile: impl FnOnce() -> Option<Box<T>>) -> Option<&T> {
        if let Some(code) = self.code.get() {
            return code.as_deref();
        }
        // Threads may lose each other's counts, which only delays compiling.
        let uses = self.uses.load(Relaxed).saturating_add(uses.try_into().unwrap_or(u32::MAX));
        self.uses.store(uses, Relaxed);
        if uses < hot { None } else { self.code.get_or_init(compile).as_deref() }
    }
}

/// A bundle's native code, shared by all its worlds and freed with the last of them.
pub(crate) struct Native {
    compiler: Arc<dyn Compiler>,
    hot: u32,
    kernels: Box<[Warming<dyn NativeKernel>]>,
}

impl Native {
    /// The kernel's code, counting that it is wanted for this many orders.
    #[inline(always)]
    pub(super) fn kernel(&self, program: &Program, kernel: &Kernel, orders: usize) -> Option<&dyn NativeKernel> {
        self.kernels[usize::from(kernel.ability)].get(orders, self.hot, || self.compiler.kernel(kernel, program.stamp))
    }
}

impl Bundle {
    /// The same rules, with whatever has run `hot` times compiled by `compiler`.
    #[doc(hidden)]
    pub fn with_compiler(&self, compiler: Arc<dyn Compiler>, hot: u32) -> Self {
        let kernels = Warming::many(self.program.catalog.abilities.len());
        Self { program: self.program.clone(), native: Some(Arc::new(Native { compiler, hot, kernels })) }
    }
}

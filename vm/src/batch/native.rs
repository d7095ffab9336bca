//! Where a JIT plugs in. The VM decides what is hot and keeps the code; the JIT only compiles.

use std::{
    mem::offset_of,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use super::{
    Frame, Volley,
    kernel::Kernel,
    span::{self, Span},
};
use crate::{
    Bundle,
    bundle::Program,
    draws,
    format::{Function, FunctionId, Instr},
    state::{Header, Life, State},
};

/// Compiles to native code. It may decline anything, which then stays with the interpreter.
pub trait Compiler: Send + Sync {
    /// Compiles the loop that decides and commits a kernel's orders one after another. Each outcome is `stamp` in the
    /// high half and the verdict in the low.
    fn kernel(&self, kernel: &Kernel, stamp: u32) -> Option<Box<dyn NativeKernel>>;

    /// Compiles the spans of a function that has this many registers and constants.
    fn spans(&self, spans: &[Span], register_count: usize) -> Option<Box<dyn NativeSpans>>;
}

/// A kernel's loop, compiled.
pub trait NativeKernel: Send + Sync {
    /// Carries out the orders in turn. It stops at the first that has to run alone, and gives its index.
    fn run(&self, volley: &mut Volley<'_>) -> usize;
}

/// A function's spans, compiled.
pub trait NativeSpans: Send + Sync {
    /// Runs the span of this index and gives its `exit`; or changes nothing and gives `None`.
    fn run(&self, frame: &mut Frame<'_>, index: usize) -> Option<u32>;
}

/// A function whose spans run natively.
pub(crate) struct NativeFunction {
    /// Its code, with a jump to [`SPAN`](Self::SPAN) in place of the first instruction of each span.
    pub code: Box<[Instr]>,
    /// For each instruction that starts a span, the span's index and its draws.
    starts: Box<[(u16, u16)]>,
    spans: Box<dyn NativeSpans>,
}

/// How a span ended.
pub(crate) struct Exit {
    pub pc: usize,
    pub band: Option<u16>,
    pub draws: u16,
}

impl NativeFunction {
    /// No function is long enough to have this label.
    pub const SPAN: u16 = u16::MAX;

    fn compile(compiler: &dyn Compiler, program: &Program, function: &Function) -> Option<Box<Self>> {
        let spans = span::find(program, function);
        let (mut code, mut starts) = (function.code.clone(), vec![(0, 0); function.code.len()]);
        for (index, span) in (0..).zip(&spans) {
            (code[span.start], starts[span.start]) = (Instr::Jump { label: Self::SPAN }, (index, span.draws));
        }
        let register_count = function.registers.len() + function.constants.len();
        let spans = if spans.is_empty() { None } else { compiler.spans(&spans, register_count) }?;
        Some(Box::new(Self { code: code.into(), starts: starts.into(), spans }))
    }

    /// Runs the span that starts at `pc`, and moves the draws' cursor. `None` leaves it to the interpreter.
    #[inline(always)]
    pub fn run(&self, state: &State, registers: &mut [i64], cursor: &mut u64, pc: usize) -> Option<Exit> {
        let (index, draws) = self.starts[pc];
        let exit = self.spans.run(&mut Frame::new(state, registers, *cursor), index.into())?;
        *cursor = cursor.wrapping_add(draws::DRAW_STEP.wrapping_mul(draws.into()));
        Some(Exit { pc: usize::from(exit as u16), band: ((exit >> 16) as u16).checked_sub(1), draws })
    }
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
    /// A `u8`.
    pub const LIFE: usize = offset_of!(Header, life);
    /// A `u16`.
    pub const ARCHETYPE: usize = offset_of!(Header, archetype);

    /// The life of a living unit.
    pub const ALIVE: u8 = Life::Alive as u8;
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
        self.code.get().map_or_else(|| self.warm(uses, hot, compile), Option::as_deref)
    }

    #[cold]
    fn warm(&self, uses: usize, hot: u32, compile: impl FnOnce() -> Option<Box<T>>) -> Option<&T> {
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
    functions: Box<[Warming<NativeFunction>]>,
}

impl Native {
    /// Whether everything is to run natively that can, faster or not.
    pub(super) fn is_eager(&self) -> bool {
        self.hot == 0
    }

    /// The function's code, counting that it is wanted once more.
    #[inline(always)]
    pub fn function(&self, program: &Program, id: FunctionId) -> Option<&NativeFunction> {
        let compile = || NativeFunction::compile(&*self.compiler, program, program.function(id).0);
        self.functions[id as usize].get(1, self.hot, compile)
    }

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
        let functions = Warming::many(self.program.catalog.functions.len());
        Self { program: self.program.clone(), native: Some(Arc::new(Native { compiler, hot, kernels, functions })) }
    }
}

//! Native code for hot Ledger rules, through Cranelift.
//!
//! ```no_run
//! use ledger_jit::Warmup;
//! use ledger_vm::{Bundle, World};
//!
//! let bundle = Bundle::load(&std::fs::read("rules.lbc")?)?;
//! let world = World::new(&ledger_jit::accelerate(&bundle, Warmup::WhenHot), 7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Native code gives the same bits as the interpreters. It takes only the common case of each operation, and hands an
//! order back, before changing anything, when it meets another.

#![allow(unsafe_code)]

mod code;
mod emit;
mod kernel;
mod spans;

use std::sync::Arc;

use cranelift_codegen::{
    isa::OwnedTargetIsa,
    settings::{self, Configurable},
};
use ledger_vm::{
    Bundle,
    internals::{
        kernel::Kernel,
        native::{Compiler, NativeKernel, NativeSpans},
        span::Span,
    },
};

/// When an ability is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warmup {
    /// Once it has run often enough to repay compiling it, and only where native code is the faster way.
    #[default]
    WhenHot,
    /// The first time that it runs, and wherever native code can run.
    AtOnce,
}

/// About as many orders as the interpreter runs in the time of one compilation.
const HOT: u32 = 20_000;

/// The same rules, compiled to native code as they run. Ids carry over from `bundle`.
///
/// All worlds of the returned bundle and its clones share that code, which is freed with the last of them. Where
/// native code can't be made or run, they are interpreted.
pub fn accelerate(bundle: &Bundle, warmup: Warmup) -> Bundle {
    let hot = if warmup == Warmup::AtOnce { 0 } else { HOT };
    host().map_or_else(|| bundle.clone(), |isa| bundle.with_compiler(Arc::new(Cranelift { isa }), hot))
}

/// Whether Cranelift can generate code for this machine.
pub fn is_supported() -> bool {
    host().is_some()
}

fn host() -> Option<OwnedTargetIsa> {
    // Addresses are computed in 64 bits, and fields are loaded several at a time.
    if !cfg!(all(target_pointer_width = "64", target_endian = "little")) {
        return None;
    }
    let mut flags = settings::builder();
    for (flag, value) in [
        // Without it, a division by a constant stays a division.
        ("opt_level", "speed"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("use_colocated_libcalls", "false"),
        ("is_pic", "false"),
    ] {
        flags.set(flag, value).ok()?;
    }
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
}

struct Cranelift {
    isa: OwnedTargetIsa,
}

impl Compiler for Cranelift {
    fn kernel(&self, kernel: &Kernel, stamp: u32) -> Option<Box<dyn NativeKernel>> {
        Some(Box::new(kernel::compile(&self.isa, kernel, stamp)?))
    }

    fn spans(&self, spans: &[Span], register_count: usize) -> Option<Box<dyn NativeSpans>> {
        Some(Box::new(spans::compile(&self.isa, spans, register_count)?))
    }
}

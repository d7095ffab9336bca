//! Native code for Ledger rules, through Cranelift.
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
//! It compiles whole functions: abilities, triggers, `every` and `before` blocks, damage rules, modifiers and plans.
//! Native code gives the same bits as the interpreter. What it doesn't do inline it calls, and goes on.

#![allow(unsafe_code)]

mod emit;
mod functions;
#[cfg(target_os = "macos")]
mod macos;
mod memory;
mod ops;
mod translate;
mod worker;

use std::sync::Arc;

use cranelift_codegen::{
    isa::OwnedTargetIsa,
    settings::{self, Configurable},
};
use ledger_vm::Bundle;

/// When a function is compiled, which takes a few milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warmup {
    /// Once it has run often enough to repay that, on a thread of the JIT's own. No call waits for it.
    #[default]
    WhenHot,
    /// The first time that it runs, by the call that runs it.
    AtOnce,
    /// All of them before [`accelerate`] returns, as behind a loading screen. No thread is started.
    Ahead,
}

/// The same rules, with native code. Ids carry over from `bundle`.
///
/// All worlds of the returned bundle and its clones share that code, which is freed with the last of them. Where
/// native code can't be made or run, they are interpreted.
pub fn accelerate(bundle: &Bundle, warmup: Warmup) -> Bundle {
    let Some(isa) = host() else { return bundle.clone() };
    let worker = (warmup == Warmup::WhenHot).then(Arc::default);
    let bundle = bundle.with_jit(Box::new(functions::Cranelift { isa, worker }));
    if warmup == Warmup::Ahead {
        bundle.compile_all();
    }
    bundle
}

/// Whether native code can be made and run here. It can't on iOS, nor in a macOS app that has the hardened runtime.
pub fn is_supported() -> bool {
    host().is_some()
}

fn host() -> Option<OwnedTargetIsa> {
    // Addresses are computed in 64 bits, and fields are loaded several at a time.
    if !cfg!(all(target_pointer_width = "64", target_endian = "little")) {
        return None;
    }
    #[cfg(target_os = "macos")]
    if macos::is_hardened() {
        return None;
    }
    // No app may run code that it has made.
    if cfg!(all(target_vendor = "apple", not(target_os = "macos"))) {
        return None;
    }
    let mut flags = settings::builder();
    for (flag, value) in [
        // Without it, a division by a constant stays a division.
        ("opt_level", "speed"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("use_colocated_libcalls", "false"),
        ("is_pic", "false"),
        // A frame can be larger than the guard page.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(flag, value).ok()?;
    }
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
}

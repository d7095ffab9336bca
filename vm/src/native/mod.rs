//! Where a JIT plugs in. It is an [`Engine`] whose words are symbols, and it finds a world's parts by their [`offsets`].

#![allow(unsafe_code)]

pub mod offsets;
mod runtime;

use std::sync::Arc;

pub use runtime::{Callee, call_address};

use crate::machine::{Compiled, NativeCode, NativeEntry};
pub use crate::{
    link::{Code, Column, Hooks, IdSet, Liveness, Program, Rewriting, TagsId, Uses},
    log::EventKind,
    machine::{STOPPED, encode},
    semantics::{Aimed, Engine, Field, Flow, Frame, Question, Routine, Stop, admit, log_draw, step},
    state::{Life, VARIES, pair_of},
    symbolic::*,
    types::Verdict,
    verify::Role,
};

/// Makes native code.
///
/// # Safety
///
/// The VM calls the address that `compile` gives, for as long as it holds the owner. It must be a C function that takes a
/// machine of this program and the address of its inputs, does what the code means, and gives what [`encode`] would. An
/// ability's inputs are its actor and what it is [`Aimed`] at. Those of any other function are its first registers.
pub unsafe trait Compiler: Send + Sync {
    /// Gives the code's address and its owner, or why there is none. `tags` are the sets that a script brings.
    fn compile(
        &self,
        program: &Program,
        code: &Code,
        tags: &[IdSet],
    ) -> Result<(usize, Box<dyn Send + Sync>), &'static str>;
}

/// Compiling one function.
pub type Job = Box<dyn FnOnce() + Send>;

/// How a bundle's functions get native code.
#[derive(Clone)]
pub struct Jit {
    /// What makes it.
    pub compiler: Arc<dyn Compiler>,
    /// How often a function runs before it is compiled.
    pub hot: u32,
    /// Has a job done, now or on another thread.
    pub schedule: Arc<dyn Fn(Job) + Send + Sync>,
}

/// A script's code, and the sets of tags that it brings.
pub(crate) type ScriptCode = Arc<(Code, Vec<IdSet>)>;

/// Functions that may get native code: all of a program's, or one script.
#[derive(Clone)]
pub(crate) struct Functions {
    program: Arc<Program>,
    script: Option<ScriptCode>,
    compiler: Arc<dyn Compiler>,
    native: Arc<[NativeCode]>,
}

impl Functions {
    pub fn new(jit: &Jit, program: &Arc<Program>, script: Option<ScriptCode>) -> Self {
        let count = if script.is_some() { 1 } else { program.catalog.functions.len() };
        let native = (0..count).map(|_| NativeCode::default()).collect();
        Self { program: program.clone(), script, compiler: jit.compiler.clone(), native }
    }

    /// What a machine needs to run them. It keeps the program, which their code points into, alive.
    pub fn compiled(&self, jit: &Jit) -> Compiled {
        let (functions, schedule) = (self.clone(), jit.schedule.clone());
        let request = move |index| {
            let functions = functions.clone();
            schedule(Box::new(move || _ = functions.compile(index)));
        };
        Compiled { functions: self.native.clone(), hot: jit.hot, request: Box::new(request) }
    }

    /// Compiles one now, unless that has been done, or says why it is left to the interpreter.
    pub fn compile(&self, index: usize) -> Result<(), &'static str> {
        let native = self.native[index].code.get_or_init(|| {
            let (code, tags) = match self.script.as_deref() {
                Some((code, tags)) => (code, &tags[..]),
                None => (self.program.code(index as u32), &[][..]),
            };
            let (address, owner) = self.compiler.compile(&self.program, code, tags)?;
            // SAFETY: the compiler has promised a function of this signature.
            Ok((unsafe { std::mem::transmute::<usize, NativeEntry>(address) }, owner))
        });
        native.as_ref().map(drop).map_err(|&why| why)
    }
}

//! A bundle's functions, or one script: how hot each is, and its native code.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_frontend::FunctionBuilder;
use ledger_vm::native::{Callee, Compiled, Compiler, Jit, NativeEntry, Program, ScriptCode};

use crate::{emit, memory::Memory, translate::translate, worker::Worker};

/// A function that has run this often is likely to run often enough to repay its compiling.
const HOT: u32 = 2_000;

#[derive(Clone)]
pub(crate) struct Cranelift {
    pub isa: OwnedTargetIsa,
    /// Without one, a function is compiled by the first call that runs it.
    pub worker: Option<Arc<Worker>>,
}

// SAFETY: `translate` takes the code's meaning from the VM and says what it relies on, `emit` gives each node its meaning in
// the host's C convention, and `Functions` keeps the memory and all that it points to.
unsafe impl Jit for Cranelift {
    fn attach(&self, program: &Arc<Program>, script: Option<ScriptCode>) -> Compiled {
        let count = if script.is_some() { 1 } else { program.catalog.functions.len() };
        let entries: Arc<[_]> = (0..count).map(|_| OnceLock::new()).collect();
        let (isa, program, each) =
            (self.isa.clone(), program.clone(), (0..count).map(|_| Function::default()).collect());
        let functions = Arc::new(Functions { isa, program, script, entries: entries.clone(), each });
        Compiled { entries, compiler: Box::new(Scheduler { functions, worker: self.worker.clone() }) }
    }
}

#[derive(Default)]
struct Function {
    /// How often it has run. Threads may lose each other's counts, which only delays its compiling.
    heat: AtomicU32,
    /// Its code with what that points to, or why it has none.
    code: OnceLock<Result<Native, &'static str>>,
}

/// The callees must not move.
type Native = (Memory, Vec<Box<Callee>>);

struct Functions {
    isa: OwnedTargetIsa,
    program: Arc<Program>,
    script: Option<ScriptCode>,
    entries: Arc<[OnceLock<NativeEntry>]>,
    each: Box<[Function]>,
}

impl Functions {
    fn compile(&self, index: usize) -> Result<(), &'static str> {
        let compiled = self.each[index].code.get_or_init(|| {
            let translation = match self.script.as_deref() {
                Some((code, tags)) => translate(&self.program, code, tags)?,
                None => translate(&self.program, self.program.code(index as u32), &[])?,
            };
            let emit = |builder: &mut FunctionBuilder<'_>, arguments, trampoline| {
                emit::function(builder, arguments, trampoline, &translation.graph);
            };
            let (address, memory) = Memory::new(&self.isa, emit).ok_or("Cranelift or the system refused it")?;
            // SAFETY: `Memory` has compiled a function of this signature.
            _ = self.entries[index].set(unsafe { std::mem::transmute::<usize, NativeEntry>(address) });
            Ok((memory, translation.callees))
        });
        compiled.as_ref().map(drop).map_err(|&why| why)
    }
}

/// A job holds the functions but not the worker, which so is never dropped on its own thread.
struct Scheduler {
    functions: Arc<Functions>,
    worker: Option<Arc<Worker>>,
}

impl Compiler for Scheduler {
    fn warm(&self, index: usize) {
        let Some(worker) = &self.worker else { return self.compile(index).unwrap_or_default() };
        let heat = &self.functions.each[index].heat;
        let runs = heat.load(Relaxed);
        if runs <= HOT {
            heat.store(runs + 1, Relaxed);
        }
        if runs == HOT {
            let functions = self.functions.clone();
            worker.add(Box::new(move || _ = functions.compile(index)));
        }
    }

    fn compile(&self, index: usize) -> Result<(), &'static str> {
        self.functions.compile(index)
    }
}

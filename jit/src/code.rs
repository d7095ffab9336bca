//! Executable memory: one compiled function, freed when it is dropped.

use std::sync::Mutex;

use cranelift_codegen::{
    ir::{AbiParam, Value, types::I64},
    isa::OwnedTargetIsa,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

/// Every compiled function takes a pointer and a word, and gives a word.
pub(crate) type Entry<T> = unsafe extern "C" fn(*mut T, usize) -> usize;

pub(crate) struct Code {
    address: usize,
    /// Touched only by `drop`; the mutex is what lets threads share the rest.
    module: Mutex<Option<JITModule>>,
}

impl Code {
    /// Compiles what `build` emits, starting in the entry block with the two arguments. `None` if Cranelift or the
    /// system refuses.
    pub fn new(isa: &OwnedTargetIsa, build: impl FnOnce(&mut FunctionBuilder<'_>, [Value; 2])) -> Option<Self> {
        let module = JITModule::new(JITBuilder::with_isa(isa.clone(), default_libcall_names()));
        let mut code = Self { address: 0, module: Mutex::new(Some(module)) };
        let module = code.module.get_mut().ok()?.as_mut()?;
        let mut context = module.make_context();
        context.func.signature.params = vec![AbiParam::new(I64); 2];
        context.func.signature.returns = vec![AbiParam::new(I64)];

        let mut scratch = FunctionBuilderContext::new();
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let arguments = [0, 1].map(|index| builder.block_params(entry)[index]);
        build(&mut builder, arguments);
        builder.seal_all_blocks();
        builder.finalize(isa.frontend_config());

        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        code.address = module.get_finalized_function(id) as usize;
        Some(code)
    }

    /// The function. It must not be called after `self` is dropped.
    #[inline]
    pub fn entry<T>(&self) -> Entry<T> {
        // SAFETY: `new` compiled a function of this signature, in the host's C convention, at this address.
        unsafe { std::mem::transmute::<usize, Entry<T>>(self.address) }
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the function is called only through a borrow of `self`, so no call is running or can follow.
            unsafe { module.free_memory() };
        }
    }
}

//! Executable memory: one compiled function, freed when it is dropped.

use std::sync::Mutex;

use cranelift_codegen::{
    Context,
    binemit::Reloc,
    ir::{AbiParam, FuncRef, InstBuilder, MemFlagsData, Signature, Value, types::I64},
    isa::{CallConv, OwnedTargetIsa},
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};

/// The mutex is only what lets threads share it.
pub(crate) struct Memory(Mutex<Option<JITModule>>);

pub(crate) fn signature(convention: CallConv, parameters: usize, results: usize) -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); parameters],
        returns: vec![AbiParam::new(I64); results],
        call_conv: convention,
    }
}

impl Memory {
    /// Compiles what `build` emits, and gives its address. `None` if Cranelift or the system refuses.
    ///
    /// `build` starts in the entry block, with the two arguments and a *trampoline*. That takes a function, a context and
    /// the address of some arguments, makes the call, and leaves the result in place of the first argument. It saves every
    /// register, so that a call that is seldom made costs the code around it nothing.
    pub fn new(
        isa: &OwnedTargetIsa,
        build: impl FnOnce(&mut FunctionBuilder<'_>, [Value; 2], FuncRef),
    ) -> Option<(usize, Self)> {
        let mut code =
            Self(Mutex::new(Some(JITModule::new(JITBuilder::with_isa(isa.clone(), default_libcall_names())))));
        let (module, of_host) = (code.0.get_mut().ok()?.as_mut()?, signature(isa.default_call_conv(), 2, 1));
        let trampoline = define(module, signature(CallConv::PreserveAll, 3, 0), |_, builder, given| {
            let callee = builder.import_signature(of_host.clone());
            let call = builder.ins().call_indirect(callee, given[0], &given[1..]);
            let result = builder.inst_results(call)[0];
            builder.ins().store(MemFlagsData::trusted(), result, given[2], 0);
            builder.ins().return_(&[]);
        })?;
        let function = define(module, of_host, |module, builder, given| {
            let trampoline = module.declare_func_in_func(trampoline, builder.func);
            // The two may be given pages that are further apart than a relative call reaches.
            builder.func.dfg.ext_funcs[trampoline].colocated = false;
            build(builder, [given[0], given[1]], trampoline);
        })?;
        module.finalize_definitions().ok()?;
        Some((module.get_finalized_function(function) as usize, code))
    }
}

fn define(
    module: &mut JITModule,
    signature: Signature,
    build: impl FnOnce(&mut JITModule, &mut FunctionBuilder<'_>, &[Value]),
) -> Option<FuncId> {
    let (mut context, mut scratch) = (Context::new(), FunctionBuilderContext::new());
    context.func.signature = signature;
    let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let parameters = builder.block_params(entry).to_vec();
    build(module, &mut builder, &parameters);
    builder.seal_all_blocks();
    builder.finalize(module.isa().frontend_config());
    let id = module.declare_anonymous_function(&context.func.signature).ok()?;
    let defined = module.define_function(id, &mut context);
    debug_assert!(defined.is_ok(), "{defined:?}");
    defined.ok()?;
    debug_assert!(context.compiled_code()?.buffer.relocs().iter().all(|own| own.kind == Reloc::Abs8));
    Some(id)
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(module) = self.0.get_mut().ok().and_then(Option::take) {
            // SAFETY: the VM calls the function only while it holds this, so no call is running or can follow.
            unsafe { module.free_memory() };
        }
    }
}

//! The values of formulas.

use std::ffi::c_char;

use ledger_vm::UnitId;

use crate::{
    error::{Fallible, LedgerResult},
    memory::{OutGrowing, growing_list, text},
    named_values::LedgerValue,
    values::LedgerUnit,
    world::{Contents, LedgerWorld, with_contents},
};

/// The value of a `formula` that doesn't draw. `holder` is what it calls so, or 0. The `arguments` go by position, and need no
/// names. The first call for a name compiles it, so this needs the library's `compiler` feature.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_formula(
    world: *const LedgerWorld,
    name: *const c_char,
    holder: LedgerUnit,
    arguments: *const LedgerValue,
    argument_count: usize,
    value: *mut LedgerValue,
) -> LedgerResult {
    with_contents(world, |Contents { world, formulas, .. }| {
        let (name, out) = (text(name, "name")?, OutGrowing::new(value, "value")?);
        let arguments = growing_list(arguments, argument_count, "arguments")?.map(|given| given?.read());
        let arguments = arguments.collect::<Fallible<Vec<_>>>()?;
        out.set(formulas.value(world, name, UnitId::from_bits(holder), &arguments)?.into())
    })
}

//! A build with no compiler still has every function of the header, since a program that is linked statically, as on iOS, may name
//! them all. Their arguments are never read.

use crate::error::{LedgerResult, guard};

macro_rules! unavailable {
    ($($function:ident($($argument:ty),*))*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $function($(_: $argument),*) -> LedgerResult {
            guard(|| Err(LedgerResult::LedgerErrorArgument.because("this library was built without its `compiler` feature")))
        }
    )*};
}

unavailable! {
    ledger_compile(usize, usize)
    ledger_build_info(usize, usize)
    ledger_build_diagnostics(usize, usize, usize, usize)
    ledger_world_formula(usize, usize, u64, usize, usize, usize)
}

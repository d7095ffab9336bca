//! The hardened runtime of macOS kills a process that runs code which wasn't mapped with `MAP_JIT`, as Cranelift's isn't.

use std::ffi::{c_int, c_uint, c_void};

const CS_OPS_STATUS: c_uint = 0;
const CS_RUNTIME: u32 = 0x1_0000;

unsafe extern "C" {
    fn csops(pid: c_int, operation: c_uint, out: *mut c_void, size: usize) -> c_int;
}

/// If the system won't say, this takes the answer that can't crash.
pub fn is_hardened() -> bool {
    let mut flags = 0_u32;
    // SAFETY: the call writes no more than `size` bytes.
    let result =
        unsafe { csops(std::process::id() as c_int, CS_OPS_STATUS, (&raw mut flags).cast(), size_of::<u32>()) };
    result != 0 || flags & CS_RUNTIME != 0
}

//! The war as a WebAssembly module with no imports. Bytes cross one at a time, so that no pointer has to.
#![allow(unsafe_code, reason = "an export needs `no_mangle`, and nothing else in the module has these names")]

use std::{cell::RefCell, collections::VecDeque};

use ledger_vm::Bundle;

thread_local! {
    static BYTES: RefCell<VecDeque<u8>> = RefCell::default();
}

/// Takes the next byte of the bundle.
#[unsafe(no_mangle)]
extern "C" fn push_byte(byte: u8) {
    BYTES.with_borrow_mut(|bytes| bytes.push_back(byte));
}

/// Plays the war, and leaves the result or an error in place of the bundle.
#[unsafe(no_mangle)]
extern "C" fn play_war() {
    let bundle = Bundle::load(&Vec::from(BYTES.take()));
    let result = bundle.map_err(Into::into).and_then(|bundle| crate::play_through_saves(&bundle));
    BYTES.set(result.unwrap_or_else(|error| error.to_string()).into_bytes().into());
}

/// Gives the next byte of the result, or -1 after the last.
#[unsafe(no_mangle)]
extern "C" fn pop_byte() -> i32 {
    BYTES.with_borrow_mut(VecDeque::pop_front).map_or(-1, i32::from)
}

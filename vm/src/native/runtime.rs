//! The function that native code calls.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{
    machine::{LiveMachine, encode},
    semantics::{Engine, Question, Routine, Stop},
};

/// What native code can call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    Routine(Routine),
    Question(Question),
}

#[repr(C)]
struct Arguments<'a> {
    callee: &'a Callee,
    words: [i64; Routine::MOST_ARGUMENTS],
}

/// The address of a C function of the machine and some words: the address of a [`Callee`], and then room for
/// [`Routine::MOST_ARGUMENTS`]. It gives a routine's result as [`encode`] does.
pub fn call_address() -> usize {
    call as *const () as usize
}

/// A panic can't unwind through native code, so one from a fact's callback is kept and raised again once that has ended.
extern "C" fn call(machine: &mut LiveMachine<'_>, arguments: &Arguments<'_>) -> i64 {
    let flow = catch_unwind(AssertUnwindSafe(|| match *arguments.callee {
        Callee::Routine(routine) => encode(machine.call(routine, &arguments.words)),
        Callee::Question(question) => machine.ask(question, arguments.words[0]),
    }));
    flow.unwrap_or_else(|panic| {
        machine.work.panic = Some(panic.into());
        encode(Err(Stop::Overrun))
    })
}

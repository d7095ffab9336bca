//! The function that native code calls.

use crate::machine::{LiveMachine, encode};
use crate::semantics::{Engine, Flow, Lookup, Routine};

/// What native code can call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    Routine(Routine),
    Lookup(Lookup),
}

#[repr(C)]
struct Arguments<'a> {
    callee: &'a Callee,
    /// In every other word, since loading two separate stores as one stalls. Those that the callee lacks are garbage.
    words: [[i64; 2]; Routine::MOST_ARGUMENTS],
}

/// The address of a C function of the machine and an array. Every other word of that is the address of a [`Callee`], and
/// then room for [`Routine::MOST_ARGUMENTS`]. It gives a routine's result as [`encode`] does.
pub fn call_address(callee: Callee) -> usize {
    // The usual ones get functions of their own, which needn't dispatch or save what only the others use.
    macro_rules! functions {
        ($([$($kind:tt)*])*) => {
            #[allow(unused_variables, unreachable_patterns, reason = "a kind is both a pattern and a value")]
            match callee {$($($kind)* => {
                extern "C" fn own(machine: &mut LiveMachine<'_>, arguments: &Arguments<'_>) -> i64 {
                    // A panic can't unwind through native code.
                    encode(machine.catching(|machine| match *arguments.callee {
                        $($kind)* => call(machine, $($kind)*, &arguments.words.each_ref().map(|pair| pair[1])),
                        _ => unreachable!("this function is for another callee"),
                    }))
                }
                own as *const () as usize
            })*}
        };
    }
    use {Callee::Lookup as Q, Callee::Routine as R, Lookup::*, Routine::*};
    functions!(
        [R(Query(a))][R(QueryNear(a))][R(QueryLazily(a))][R(Announce(a, b))][R(Apply(a, b))][R(Die)][R(Bury)][R(Next)]
            [R(Pass)][R(AskConditions(a))][Q(Blocks(a))][Q(IsCoolingDown(a))][Q(HasTag(a))][Q(a)][R(a)]
    )
}

#[cfg_attr(not(feature = "small"), inline(always))]
fn call(machine: &mut LiveMachine<'_>, callee: Callee, words: &[i64]) -> Flow<i64> {
    match callee {
        Callee::Routine(routine) => machine.call(routine, words),
        Callee::Lookup(question) => Ok(machine.ask(question, words[0])),
    }
}

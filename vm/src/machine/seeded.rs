//! The driver of a real world: seeded draws, a play's scripted ones, and native code.

#![allow(unsafe_code)]

use super::{
    Driver, Machine,
    native::{Compiled, Entry, decode},
};
use crate::{
    draws,
    format::FunctionId,
    semantics::{Flow, log_draw},
    state::State,
};

pub(crate) struct Seeded<'a> {
    /// It must have been compiled from the machine's program.
    pub compiled: Option<&'a Compiled>,
}

pub(crate) type LiveMachine<'a> = Machine<'a, State, Seeded<'a>>;

impl Machine<'_, State, Seeded<'_>> {
    #[inline(always)]
    fn next_draw(&mut self, lowest: i64, size: i64) -> Flow<i64> {
        self.work.dice.cursor = self.work.dice.cursor.wrapping_add(draws::DRAW_STEP);
        let value = self.draw_at_cursor(lowest, size);
        log_draw(self, value, lowest, size)
    }

    /// # Safety
    ///
    /// `entry` must have been compiled against this machine's program, and `inputs` must hold all that its function takes.
    #[inline(always)]
    pub unsafe fn call_native(&mut self, entry: Entry, inputs: &mut [i64]) -> Flow<i64> {
        // SAFETY: the caller's promises are the ones that a [`Compiler`](crate::native::Compiler) relies on.
        let word = unsafe { entry(std::ptr::from_mut(self).cast(), inputs.as_mut_ptr()) };
        decode(word, self.work)
    }
}

impl Driver<State> for Seeded<'_> {
    #[inline(always)]
    fn draw(machine: &mut Machine<'_, State, Self>, size: i64, _: impl Iterator<Item = i64>) -> Flow<i64> {
        machine.next_draw(0, size)
    }

    #[inline(always)]
    fn choose(machine: &mut Machine<'_, State, Self>, size: i64) -> Flow<i64> {
        machine.next_draw(0, size)
    }

    #[inline(always)]
    fn roll(machine: &mut Machine<'_, State, Self>, count: i64, sides: i64) -> Flow<i64> {
        (0..count).try_fold(0, |sum, _| Ok(sum + machine.next_draw(1, sides)?))
    }

    #[inline(always)]
    fn run_native(
        machine: &mut Machine<'_, State, Self>,
        function: FunctionId,
        inputs: &mut [i64; 7],
    ) -> Option<Flow<i64>> {
        let entry = machine.driver.compiled?.entry(function as usize)?;
        // SAFETY: a bundle's code is compiled from its program, and no function of a catalog has more inputs than a rule.
        Some(unsafe { machine.call_native(entry, inputs) })
    }
}

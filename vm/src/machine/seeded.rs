//! The driver of a real world: seeded draws, a play's scripted ones, and native code.

#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Driver, Machine, Work, native::Compiled, native::decode};
use crate::semantics::{Flow, Stop, log_draw};
use crate::state::{Party, Slot, State, Store};
use crate::{draws, format::FunctionId, link::Program};

pub(crate) struct Seeded<'a> {
    /// It must have been compiled from the machine's program.
    compiled: Option<&'a Compiled>,
}

/// Work that is kept in its machine.
#[derive(Default)]
pub(crate) struct Owned(pub Work);

impl Deref for Owned {
    type Target = Work;

    fn deref(&self) -> &Work {
        &self.0
    }
}

impl DerefMut for Owned {
    fn deref_mut(&mut self) -> &mut Work {
        &mut self.0
    }
}

pub(crate) type LiveMachine<'a> = Machine<'a, Seeded<'a>>;

impl<'a> LiveMachine<'a> {
    pub fn new(program: &'a Program, compiled: Option<&'a Compiled>, seed: u64) -> Self {
        let (store, driver) = (State::new(program, seed), Seeded { compiled });
        Self { program, store, work: Owned::default(), driver, own_tags: Vec::new() }
    }

    pub fn has_jit(&self) -> bool {
        self.driver.compiled.is_some()
    }
}

impl Machine<'_, Seeded<'_>> {
    /// Has a panic stop the root as an overrun does, and keeps it until the world is sound again.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn catching(&mut self, call: impl FnOnce(&mut Self) -> Flow<i64>) -> Flow<i64> {
        catch_unwind(AssertUnwindSafe(|| call(self))).unwrap_or_else(|panic| {
            self.work.panic.get_or_insert(panic.into());
            Err(Stop::Overrun)
        })
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn next_draw(&mut self, lowest: i64, size: i64) -> Flow<i64> {
        self.work.dice.cursor = self.work.dice.cursor.wrapping_add(draws::DRAW_STEP);
        let value = self.draw_at_cursor(lowest, size);
        log_draw(self, value, lowest, size)
    }
}

impl Driver for Seeded<'_> {
    type Store = State;
    type Work = Owned;

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn draw(machine: &mut Machine<'_, Self>, size: i64, _: impl Iterator<Item = i64>) -> Flow<i64> {
        machine.next_draw(0, size)
    }

    fn roll(machine: &mut Machine<'_, Self>, count: i64, sides: i64) -> Flow<i64> {
        (0..count).try_fold(0, |sum, _| Ok(sum + machine.next_draw(1, sides)?))
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn fact(machine: &mut Machine<'_, Self>, fact: u16, a: Slot, b: Slot) -> Flow<i64> {
        machine.catching(|machine| Ok(machine.store.fact(fact, a, b)))
    }

    #[inline(never)]
    fn fact_at(machine: &mut Machine<'_, Self>, fact: u16, parties: [Party; 2]) -> Flow<i64> {
        machine.catching(|machine| Ok(machine.store.fact_at(fact, parties)))
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn run_native(machine: &mut Machine<'_, Self>, function: FunctionId, inputs: &mut [i64]) -> Option<Flow<i64>> {
        let entry = machine.driver.compiled?.entry(function as usize)?;
        // SAFETY: a bundle's code is compiled from its program, and the caller passes the inputs of the function's role.
        let word = unsafe { entry(std::ptr::from_mut(machine).cast(), inputs.as_mut_ptr()) };
        Some(decode(word))
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn run_native_script(machine: &mut Machine<'_, Self>, script: &Compiled) -> Option<Flow<i64>> {
        let (entry, frame) = (script.entry(0)?, machine.work.frames[0].as_mut_ptr());
        // SAFETY: the world has checked that the script was linked against its program. No routine touches the first frame.
        let word = unsafe { entry(std::ptr::from_mut(machine).cast(), frame) };
        Some(decode(word))
    }
}

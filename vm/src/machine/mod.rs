//! The interpreter, and the routines that every engine calls.
//!
//! It is generic over its [`Driver`], which names its [`Store`] and supplies draws. An order runs it on the world with
//! the seeded generator; a forecast runs it on an overlay, with a driver that pauses it at each draw.
//!
//! Work comes in *roots*: an order, an `every` or `after` block, a turn event, an expiry or a script. A `begin_` method starts
//! one, and [`Machine::finish`] runs its block and then its queue.

mod accounts;
mod auras;
mod bands;
mod blocks;
mod capping;
mod choices;
mod cooldowns;
mod copies;
mod death;
mod dice;
mod engine;
mod handfuls;
mod interception;
mod interpreter;
mod later;
mod lending;
mod lists;
mod making;
mod native;
mod pending;
mod placing;
mod queries;
mod questions;
mod queue;
mod roots;
mod rules;
mod seeded;
mod stats;
mod statuses;
mod things;
mod time;
mod triggers;
mod turns;
mod work;

pub(crate) use bands::Bands;
pub(crate) use choices::{Answer, Answers, Terms};
pub(crate) use copies::read_part;
pub use dice::ScriptedDraws;
pub(crate) use handfuls::{DEFERRED, Handfuls, Reading, append_dice};
pub(crate) use later::next_due_in_turns;
pub(crate) use lending::{lent, lent_copy};
pub(crate) use lists::{List, Lists};
pub use native::{Compiled, Compiler, Entry as NativeEntry, STOPPED, encode};
pub(crate) use pending::EvenDeadTrigger;
pub(crate) use questions::answer;
pub(crate) use queue::{Context, Entry, Line, Outlives, Queue, Task};
pub(crate) use seeded::LiveMachine;
pub(crate) use stats::Modification;
pub(crate) use statuses::Application;
pub(crate) use time::{Beat, Clock, next_due, next_every, next_expired, paced_beats};
pub(crate) use turns::{Ending, next_overdue, waiters};
pub(crate) use work::{Block, Setting, Work};

use std::ops::DerefMut;

use crate::{
    format::FunctionId, format::Instr, link::Code, link::IdSet, link::Program, semantics::Flow, state::Party,
    state::Slot, state::Store,
};

/// A world's machine owns its store and its work. All is then at a fixed offset from one pointer, which nothing aliases.
pub(crate) struct Machine<'a, D: Driver> {
    pub program: &'a Program,
    pub store: D::Store,
    pub work: D::Work,
    pub driver: D,
    /// The sets of tags that the running script or call has brought.
    pub own_tags: Vec<IdSet>,
}

/// A list of things, or of units.
#[derive(Clone, Copy)]
pub(crate) enum Listing<'a> {
    /// The open query's, which are units.
    Units,
    /// The open query's, from one zone that isn't `ordered`.
    Zone,
    /// The open query's, from one that is.
    OrderedZone,
    /// The open query's, from anywhere.
    World,
    /// Those that grant a queued order's ability.
    Granting(&'a [Slot]),
}

/// Supplies draws.
pub(crate) trait Driver: Sized {
    type Store: Store;
    type Work: DerefMut<Target = Work>;

    /// Whether it is a forecast's, which hears of [`reach`](Self::reach) and has no log.
    const CAN_PAUSE: bool = false;

    /// A draw from 0 to `size` − 1. The caller only compares it with `edges`.
    fn draw(machine: &mut Machine<'_, Self>, size: i64, edges: impl Iterator<Item = i64>) -> Flow<i64>;
    /// A draw among the members of the open query, of which there is at least one.
    fn choose_member(machine: &mut Machine<'_, Self>, count: i64) -> Flow<i64> {
        Self::draw(machine, count, 0..count)
    }
    /// The sum of `count` dice; both numbers are at least 1.
    fn roll(machine: &mut Machine<'_, Self>, count: i64, sides: i64) -> Flow<i64>;

    /// A handful of such dice, if they are to be rolled only as they are scored.
    fn defer_roll(_: &mut Machine<'_, Self>, _count: usize, _sides: i64) -> Option<i64> {
        None
    }
    /// The same for a `dice(n of E)` that is about to begin, where `E` draws. It takes the steps and the work of all the passes.
    fn defer_dice(_: &mut Machine<'_, Self>, _count: usize) -> Flow<Option<i64>> {
        Ok(None)
    }
    /// A pass of such a loop has come to this die.
    fn note_die(&mut self, _handful: i64, _die: i64) -> Flow {
        Ok(())
    }
    /// A score that reads a deferred handful.
    fn score_deferred(_: &mut Machine<'_, Self>, _: Reading) -> Flow<i64> {
        unreachable!("it defers no handful")
    }
    /// The sum of an exploding die, if that is one draw for this driver.
    fn explode_at_once(_: &mut Machine<'_, Self>, _sides: i64, _extra: i64) -> Flow<Option<i64>> {
        Ok(None)
    }

    /// What the game answers about two units.
    fn fact(machine: &mut Machine<'_, Self>, fact: u16, a: Slot, b: Slot) -> Flow<i64> {
        Ok(machine.store.fact(fact, a, b))
    }

    /// The same, where either may be a place.
    fn fact_at(machine: &mut Machine<'_, Self>, fact: u16, parties: [Party; 2]) -> Flow<i64> {
        Ok(machine.store.fact_at(fact, parties))
    }

    /// The top block is about to run this instruction, and can be resumed here.
    fn reach(&mut self, _code: &Code, _pc: usize, _instr: &Instr, _regs: &[i64]) -> Flow {
        Ok(())
    }

    /// A top block that it has resumed has come to its end.
    fn note_end(_: &mut Machine<'_, Self>, _function: FunctionId) {}

    /// The top block is about to read a stat of this thing.
    fn note_stat_of_thing(_: &Machine<'_, Self>, _code: &Code, _pc: usize, _thing: Slot) {}

    /// Units or things have been listed, in an order that may matter.
    fn note_listing(_: &Machine<'_, Self>, _: Listing<'_>) {}

    /// A `before` block begins, at this position among those of its event.
    fn begin_before(&mut self, _is_first: bool, _position: usize, _function: FunctionId) {}

    /// Runs a script whose frame is loaded as native code, if it has any.
    fn run_native_script(_: &mut Machine<'_, Self>, _: &Compiled) -> Option<Flow<i64>> {
        None
    }

    /// Runs a whole function as native code, if it has any.
    fn run_native(_: &mut Machine<'_, Self>, _: FunctionId, _inputs: &mut [i64]) -> Option<Flow<i64>> {
        None
    }
}

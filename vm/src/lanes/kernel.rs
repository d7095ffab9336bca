//! A kernel: an ability as operations over rows of lanes, with what to commit afterwards.

use crate::{format::Reg, format::Relation, link::Column, math::Binary, math::Compound, semantics::Lookup};
use crate::{
    link::Program, link::cost, semantics::Routine, state::Header, state::State, symbolic::Value, types::Verdict,
};

/// The largest product or ratio that a lane may have. Floats work them out exactly up to here, and sums of them need no
/// holding.
pub(super) const LARGEST_PRODUCT: i64 = 1 << 49;
/// The most cells that a kernel writes.
pub(super) const MOST_WRITES: usize = 8;
pub(super) const MOST_ACTIONS: usize = 64;

/// The rows that every kernel has. A lane's flags have a bit for each [`Exit`] that it has come to.
pub(super) const FLAGS: usize = 0;
pub(super) const STREAMS: usize = 1;
pub(super) const FIXED_ROWS: usize = 8;
/// The flag of the first exit, which is always [`Exit::Alone`].
pub(super) const ALONE: i64 = 1;

/// One of an order's two units. With `target self` there is only the actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Who {
    Actor,
    Target,
}

impl Who {
    /// The rows of the three other words of their headers: the place; the side and generation; and the hooks, archetype
    /// and life.
    pub const fn rows(self) -> [usize; 3] {
        let first = 2 + 3 * self as usize;
        [first, first + 1, first + 2]
    }
}

/// What an operation does with its operands `a`, `b`, `c` and `d`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Op {
    /// Stands for one of the fixed rows.
    Fixed(usize),
    Slot(Who),
    Handle(Who),
    /// A word of its archetype's traits.
    Traits(Who, usize),
    Cell(Who, Column),
    /// It is asked only where `a` holds.
    Fact(u16, [Who; 2]),
    Ask(Lookup, Who),
    /// Draw number `a`, from 1, out of `b`.
    Draw,
    Binary(Binary),
    Compound(Compound),
    /// `max(a × c + b, d)`, where `c` and `d` are constants.
    Linear,
    /// `if a < b then c else d`.
    Select,
    /// Sets the constant flag `c` where whether `a < b` is as the constant `d` says.
    Flag,
}

/// Fills the row `to`.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowOp {
    pub op: Op,
    pub to: u8,
    pub operands: [u8; 4],
}

/// The row of one of a scheduled kernel's results.
pub(super) fn row_of(value: Value) -> usize {
    let Value::Node(row) = value else { unreachable!("scheduling gives each result a row") };
    usize::from(row as u8)
}

/// A cell that a kernel changes, or that it reads and another lane may change.
#[derive(Clone, Copy, Debug)]
pub(super) struct Write {
    pub who: Who,
    pub column: Column,
    pub old: Value,
    pub new: Value,
}

/// Something else that is done as a lane commits, if `is_wanted`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Action {
    pub is_wanted: Value,
    /// `None` logs the words as a record.
    pub routine: Option<Routine>,
    pub words: [Value; 4],
}

#[derive(Clone, Debug)]
pub(crate) enum Exit {
    /// The order is run by itself, from the start.
    Alone,
    Refused(Verdict),
    Resume(Resumption),
}

/// Where a lane left, and all that it had done by then.
#[derive(Clone, Debug)]
pub(crate) struct Resumption {
    pub(super) pc: u16,
    pub(super) regs: Vec<(Reg, Value)>,
    pub(super) cells: Vec<(Who, Column, Value)>,
    /// How many of the kernel's actions came before.
    pub(super) actions: usize,
    /// How many draws and steps it had taken, and one more than the first band that it had entered.
    pub(super) counts: [Value; 3],
}

#[derive(Debug)]
pub(crate) struct Kernel {
    pub ability: u16,
    /// The most steps that a lane takes.
    pub steps: u64,
    /// See [`most_work`](Self::most_work).
    pub(super) work: i64,
    pub(super) rule_charges: i64,
    pub(super) events: i64,
    /// Whom it targets; `None` for `target self`.
    pub(super) relation: Option<Relation>,
    /// For the actor and the target: the bits of the last word of its header that matter, and what they must be.
    pub(super) guards: [[i64; 2]; 2],
    pub(super) code: Vec<RowOp>,
    /// For each row, the constant that it stands for, if any. Only those of `filled` are written out.
    pub(super) constants: Vec<Option<i64>>,
    pub(super) filled: Vec<usize>,
    /// The cells that it reads.
    pub(super) loads: Vec<(Who, Column)>,
    pub(super) exits: Vec<Exit>,
    /// What a lane that doesn't leave commits. The actor's writes come first.
    pub(super) writes: Vec<Write>,
    pub(super) actions: Vec<Action>,
    pub(super) outcome: Value,
}

impl Kernel {
    /// The lanes don't count work. This is no less than any lane's, up to where it leaves.
    pub fn most_work(&self, program: &Program, state: &State) -> i64 {
        let bulk = program.most_bulk + i64::from(state.most_bulk);
        let of_events = self.events * (bulk + cost::ROUTINE + 2 * cost::LOOK);
        (self.work + self.rule_charges * bulk)
            .saturating_add(of_events.saturating_mul(1 + state.most_watchers() as i64))
    }
}

/// Where these are in the last of a header's [`words`].
pub(super) const ARCHETYPE_SHIFT: u32 = 32;
pub(super) const LIFE_SHIFT: u32 = 48;

/// The [rows](Who::rows) that a header fills.
pub(super) fn words(header: &Header) -> [i64; 3] {
    let rest = i64::from(header.archetype) << ARCHETYPE_SHIFT
        | (header.life as i64) << LIFE_SHIFT
        | i64::from(header.was_side) << 56;
    [header.place, i64::from(header.side) | i64::from(header.generation) << 32, i64::from(header.hooks.0) | rest]
}

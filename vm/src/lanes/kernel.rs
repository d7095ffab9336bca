//! A kernel: an ability as steps over rows of lanes, with what to commit afterwards.

use crate::{
    format::{Reg, Relation},
    link::Column,
    math::{Binary, Compound},
    semantics::{Question, Routine},
    symbolic::Value,
    types::Verdict,
};

/// The largest product or ratio that a lane may have. Floats work them out exactly up to here, and sums of them need no
/// holding.
pub(super) const LARGEST_PRODUCT: i64 = 1 << 49;
/// The most cells that a kernel writes.
pub(super) const MOST_WRITES: usize = 8;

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

/// What a kernel does beside arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    /// One of the fixed rows.
    Fixed(usize),
    Fill(i64),
    Slot(Who),
    Handle(Who),
    /// A word of its archetype's traits.
    Traits(Who, usize),
    Cell(Who, Column),
    /// It is asked only where the condition holds.
    Fact(u16, [Who; 2], Value),
    Ask(Question, Who),
    /// The draw of this number, from 1, and of this size.
    Draw([Value; 2]),
    /// Sets a flag where a condition holds.
    Flag(Value, i64),
}

/// Fills a row.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Input(Input),
    Binary(Binary, [Value; 2]),
    Compound(Compound, [Value; 2]),
    /// `max(floor, a × scale + b)`.
    Linear {
        operands: [Value; 2],
        scale: i64,
        floor: i64,
    },
    /// The third where the first is less than the second, and else the fourth.
    Select([Value; 4]),
    /// Sets a flag where whether the first is less than the second is `wanted`.
    Flag {
        operands: [Value; 2],
        wanted: bool,
        flag: i64,
    },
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
pub(super) enum Exit {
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
    /// Whom it targets; `None` for `target self`.
    pub(super) relation: Option<Relation>,
    /// For the actor and the target: the bits of the last word of its header that matter, and what they must be.
    pub(super) guards: [[i64; 2]; 2],
    /// Each with the row that it fills.
    pub(super) code: Vec<(usize, Step)>,
    /// The row of each node.
    pub(super) rows: Vec<usize>,
    pub(super) row_count: usize,
    /// The cells that it reads.
    pub(super) loads: Vec<(Who, Column)>,
    pub(super) exits: Vec<Exit>,
    /// What a lane that doesn't leave commits. These values all have rows. The actor's writes come first.
    pub(super) writes: Vec<Write>,
    pub(super) actions: Vec<Action>,
    pub(super) outcome: Value,
}

//! A battle's worlds, and what takes one to others.

use std::{hash::Hash, hash::Hasher, rc::Rc};

use smallvec::SmallVec;

use crate::UnitId;
use crate::forecast::{arithmetic::Weight, states::hash_words, timeline::Stage, timeline::TimeToPass};

/// A world between roots, as its difference from the first. Draw counters are no part of it, nor is the clock unless it is read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Changes {
    hash: u64,
    pub words: Rc<[u64]>,
}

impl Hash for Changes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Changes {
    pub fn new(words: &[u64]) -> Self {
        Self { hash: hash_words(words), words: words.into() }
    }
}

/// For each of some units, the index of its [spread](super::spreads), or 0 if its life is in the words.
pub(super) type SpreadIds = SmallVec<[u32; 4]>;

/// A world, or several that differ only in how much life some units have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Snapshot {
    pub(super) changes: Changes,
    pub(super) spreads: SpreadIds,
}

impl From<Changes> for Snapshot {
    fn from(changes: Changes) -> Self {
        Self { changes, spreads: SpreadIds::new() }
    }
}

impl Snapshot {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        56 + 8 * self.changes.words.len() + 4 * self.spreads.len()
    }
}

/// What is left to do of an order, a turn's start or end, or a pause. It is done one root at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    pub(super) stage: Stage,
    /// Whether its last root only moved timers, so that a real world would go on to the next without a stop.
    pub is_midway: bool,
}

impl From<Stage> for Operation {
    fn from(stage: Stage) -> Self {
        Self { stage, is_midway: false }
    }
}

impl Operation {
    /// As [`World::start_turn`].
    pub fn start_turn(unit: UnitId) -> Self {
        Stage::TurnStart(unit).into()
    }

    /// As [`World::end_turn`].
    pub fn end_turn(unit: UnitId) -> Self {
        Stage::TurnEnd(unit).into()
    }

    /// As [`World::advance`].
    pub fn advance(ticks: u64) -> Self {
        Stage::TimeToPass(TimeToPass::of(ticks)).into()
    }
}

/// What the first root of an operation comes to.
#[derive(Debug)]
pub struct Transition {
    /// Each world that it may lead to, once.
    pub ends: Vec<(Snapshot, Weight)>,
    /// Whether it was an order that was refused; `None` if it has yet to be done, in each of these parts of the snapshot.
    pub is_refused: Option<bool>,
    /// What remains of the operation, in all of those worlds.
    pub rest: Option<Operation>,
}

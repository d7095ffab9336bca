//! Paused machines as states, which merge when they are equal.

mod frontier;
pub(super) mod key;

pub(super) use frontier::{Frontier, Node, Rank, hash_words};
pub(super) use key::{Position, Saver};

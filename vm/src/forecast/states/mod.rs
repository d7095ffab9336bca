//! Paused machines as states, which merge when they are equal.

mod frontier;
pub(super) mod key;
mod position;

pub(super) use frontier::{Frontier, Node, Rank, hash_words};
pub(super) use key::Saver;
pub(super) use position::{Position, unvisited};

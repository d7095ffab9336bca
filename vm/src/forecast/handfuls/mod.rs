//! Handfuls that a forecast never rolls. It branches only on their scores, whose odds it counts a face at a time.

mod counting;
mod deferred;
mod dice;

pub(super) use counting::Scores;
pub(super) use deferred::{Deferred, Question};
pub(super) use dice::{Dice, Die, DieId};

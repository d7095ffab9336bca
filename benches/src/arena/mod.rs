//! The arena: the game of `content/arena`, fought on many fronts of one world. A round is one tick.
//!
//! One [`Game`] steers the units and chooses their orders, over [`Rules`] that are Ledger's or written by hand.

mod game;
mod in_ledger;
mod plain;
mod terms;

pub use game::{Game, TOTALS};
pub use in_ledger::InLedger;
pub use plain::Plain;
pub use terms::{Ability, Aim, Class, Happening, Place, Pool, Recruit, Status};

/// Ticks a second.
pub const RATE: u32 = 30;

/// What the game asks of its rules. Units are numbered in the order of their recruits.
pub trait Rules {
    /// How far a unit may go in a second, in ten-thousandths of a cell.
    fn speed(&self, unit: u32) -> i32;
    /// Moves a living unit.
    fn step(&mut self, unit: u32, to: Place);
    /// Brings a dead unit back at full health.
    fn revive(&mut self, unit: u32, at: Place);
    /// Gives an order, which may be refused.
    fn order(&mut self, actor: u32, ability: Ability, aim: Aim);
    /// Lets a tick pass.
    fn advance(&mut self);
    /// Empties the log.
    fn drain(&mut self, read: impl FnMut(Happening));
    /// The world, if they are Ledger's.
    fn world(&mut self) -> Option<&mut ledger_vm::World> {
        None
    }
}

//! A copy of a status, and the families of statuses.

use crate::arena::{Aim, Status};

/// A set of statuses.
pub const fn set_of(statuses: &[Status]) -> u32 {
    match statuses {
        [] => 0,
        [first, rest @ ..] => 1 << *first as u32 | set_of(rest),
    }
}

pub const FOCUS: u32 = set_of(&[Status::Casting, Status::Singing, Status::Storming, Status::Siphoning]);
pub const INTERRUPT: u32 = set_of(&[Status::Stunned, Status::Silenced]);
pub const CONTROL: u32 = set_of(&[Status::Stunned, Status::Rooted]);
pub const HARMFUL: u32 =
    CONTROL | set_of(&[Status::Silenced, Status::Burning, Status::Poisoned, Status::Chilled, Status::Wounded]);

#[derive(Clone, Copy)]
pub struct Effect {
    pub status: Status,
    pub source: u32,
    pub stacks: u8,
    /// A fire's damage, a chill's percentage, or what a shield can still absorb.
    pub power: i32,
    /// The target of a cast or a channel.
    pub aim: Aim,
    /// Higher in a later effect.
    pub id: u32,
    pub until: u32,
    /// How much too late its next beat is for being on a whole tick, in ten-thousandths of one.
    pub lag: u32,
}

impl Effect {
    pub fn new(status: Status, source: u32) -> Self {
        Self { status, source, stacks: 1, power: 0, aim: Aim::Actor, id: 0, until: 0, lag: 0 }
    }

    pub fn with_power(self, power: i32) -> Self {
        Self { power, ..self }
    }

    pub fn aimed(self, aim: Aim) -> Self {
        Self { aim, ..self }
    }

    pub fn is_in(&self, set: u32) -> bool {
        set & 1 << self.status as u32 != 0
    }
}

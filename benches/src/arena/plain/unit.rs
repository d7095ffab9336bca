//! A unit, and its stats.

use super::{
    auras::Aura,
    effect::{CONTROL, Effect, FOCUS},
};
use crate::arena::{Class, Place, Pool, Recruit, Status};

pub const MAX_MANA: i32 = 100;
pub const MAX_CHARGES: i32 = 2;

pub struct Unit {
    pub class: Class,
    pub side: u8,
    pub place: Place,
    pub home: u32,
    /// By [`Pool`].
    pub pools: [i32; 3],
    /// The tick at which each ability of its kit is ready.
    pub ready_at: [u32; 5],
    /// The set of its effects' statuses.
    pub statuses: u32,
    /// From the oldest.
    pub effects: Vec<Effect>,
    /// How many of each [`Aura`] reach it.
    pub auras: [u8; 4],
    /// Those whom its own aura reaches.
    pub reached: Vec<u32>,
    pub stream: u64,
}

impl Unit {
    pub fn new(&Recruit { class, side, post, home }: &Recruit, stream: u64) -> Self {
        Self {
            class,
            side,
            place: post,
            home,
            pools: [class.max_health(), MAX_MANA, MAX_CHARGES],
            ready_at: [0; 5],
            statuses: 0,
            effects: Vec::new(),
            auras: [0; 4],
            reached: Vec::new(),
            stream,
        }
    }

    pub fn health(&self) -> i32 {
        self.pools[Pool::Health as usize]
    }

    pub fn is_alive(&self) -> bool {
        self.health() > 0
    }

    pub fn has(&self, status: Status) -> bool {
        self.statuses & 1 << status as u32 != 0
    }

    fn is_under(&self, aura: Aura) -> bool {
        self.auras[aura as usize] > 0
    }

    /// From 1 to 3 for the boss, and always 1 for the others.
    pub fn phase(&self) -> u8 {
        if self.class == Class::Colossus {
            1 + u8::from(self.health() <= 2000) + u8::from(self.health() <= 1000)
        } else {
            1
        }
    }

    pub fn might(&self) -> i32 {
        match self.class {
            Class::Stalker => 30,
            Class::Footman => 12,
            Class::Archer => 15,
            Class::Tower => 60,
            Class::Colossus if self.phase() == 3 => 75,
            Class::Colossus => 50,
            _ => 20,
        }
    }

    pub fn armor(&self) -> i32 {
        let base = match self.class {
            Class::Warden => 30,
            Class::Footman => 10,
            Class::Tower => 50,
            _ => 0,
        };
        let guard = if self.is_under(Aura::Tower) { 40 } else { 20 * i32::from(self.is_under(Aura::Warden)) };
        (base + guard - 20 * i32::from(self.is_under(Aura::Colossus))).max(0)
    }

    /// A time in ten-thousandths of a second, less what its haste takes off.
    pub fn hasted(&self, time: u32) -> u32 {
        let surges = u32::from(self.has(Status::Inspired)) + u32::from(self.phase() == 3);
        time * 100 / (100 + 50 * surges + 20 * u32::from(self.is_under(Aura::Piper)))
    }

    pub fn speed(&self) -> i32 {
        let base = match self.class {
            _ if self.statuses & (FOCUS | CONTROL) != 0 => return 0,
            Class::Tower => 0,
            Class::Colossus => 2,
            Class::Footman | Class::Archer => 3,
            Class::Stalker => 5,
            _ => 4,
        } * Place::CELL;
        if !self.has(Status::Chilled) {
            return base;
        }
        let chills = self.effects.iter().filter(|effect| effect.status == Status::Chilled);
        base / 100 * (100 - chills.fold(0, |most, chill| most.max(chill.power)))
    }
}

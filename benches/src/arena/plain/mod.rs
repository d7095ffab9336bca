//! The arena written by hand, knowing its rules. Numbers are integers, stats are worked out from a few bits when they
//! are read, and whatever waits is on a wheel of ticks.

mod abilities;
mod auras;
mod effect;
mod grid;
mod harm;
mod statuses;
mod time;
mod unit;

use grid::Grid;
use ledger_vm::draws;
use time::Due;
use unit::Unit;

use super::{Ability, Aim, Happening, Place, Pool, Recruit, Rules};
use crate::rules::SEED;

/// The arena's rules, written by hand.
pub struct Plain {
    units: Vec<Unit>,
    grid: Grid,
    /// What is due at each of the coming ticks.
    wheel: Vec<Due>,
    now: u32,
    effects_begun: u32,
    /// The units that can have an aura.
    aura_sources: Vec<u32>,
    /// Those whose auras may be out of date.
    stale_aura_sources: Vec<u32>,
    /// Whether the game has moved anyone since every aura was judged.
    has_moved: bool,
    /// Room for what a search finds.
    near: Vec<u32>,
    /// The same for an area, whose victims may set off searches as they die.
    in_area: Vec<u32>,
    log: Vec<Happening>,
}

impl Plain {
    /// Makes the units.
    pub fn new(recruits: &[Recruit]) -> Self {
        // Ledger's own streams, in which the two sides come first, so that both roll the same crits.
        let unit = |(recruit, serial)| Unit::new(recruit, draws::first_stream(SEED, serial));
        let mut plain = Self {
            units: recruits.iter().zip(3..).map(unit).collect(),
            grid: Grid::new(recruits),
            wheel: (0..time::WHEEL).map(|_| Due::default()).collect(),
            now: 0,
            effects_begun: 0,
            aura_sources: (0..)
                .zip(recruits)
                .filter(|(_, own)| auras::aura_of(own.class).is_some())
                .map(|own| own.0)
                .collect(),
            stale_aura_sources: Vec::new(),
            has_moved: true,
            near: Vec::new(),
            in_area: Vec::new(),
            log: Vec::new(),
        };
        (0..recruits.len() as u32).for_each(|unit| plain.await_own_beat(unit));
        plain.update_auras();
        plain.log.clear();
        plain
    }

    fn unit(&self, unit: u32) -> &Unit {
        &self.units[unit as usize]
    }

    fn unit_mut(&mut self, unit: u32) -> &mut Unit {
        &mut self.units[unit as usize]
    }

    /// Ends an order, a beat or an expiry of this unit.
    fn conclude(&mut self, unit: u32) {
        let stream = &mut self.unit_mut(unit).stream;
        *stream = stream.wrapping_add(draws::ROOT_STEP);
        self.update_auras();
    }

    /// Does something to each living unit of a side within some cells of a place.
    fn each(&mut self, side: u8, cells: i32, of: Place, mut visit: impl FnMut(&mut Self, u32)) {
        let mut near = std::mem::take(&mut self.in_area);
        self.grid.find(side, cells, of, &mut near);
        near.iter().for_each(|&unit| visit(self, unit));
        self.in_area = near;
    }

    fn set_place(&mut self, unit: u32, to: Place) {
        let own = &mut self.units[unit as usize];
        let from = std::mem::replace(&mut own.place, to);
        if from != to {
            if own.is_alive() {
                self.grid.shift(unit, own.side, from, to);
            }
            self.log.push(Happening::Moved { unit, to });
        }
    }

    fn raise_from_death(&mut self, unit: u32, at: Place) {
        self.set_place(unit, at);
        self.grid.insert(unit, self.unit(unit).side, at);
        self.log.push(Happening::Revived { unit });
        self.give(unit, Pool::Health, self.unit(unit).class.max_health());
    }
}

impl Rules for Plain {
    fn speed(&self, unit: u32) -> i32 {
        self.unit(unit).speed()
    }

    // No aura changes a speed, so they can wait until everyone has moved.
    fn step(&mut self, unit: u32, to: Place) {
        self.set_place(unit, to);
        self.has_moved = true;
    }

    fn revive(&mut self, unit: u32, at: Place) {
        self.raise_from_death(unit, at);
        self.has_moved = true;
    }

    fn order(&mut self, actor: u32, ability: Ability, aim: Aim) {
        self.update_auras();
        if self.try_order(actor, ability, aim).is_some() {
            self.conclude(actor);
        }
    }

    fn advance(&mut self) {
        self.update_auras();
        self.tick();
    }

    fn drain(&mut self, read: impl FnMut(Happening)) {
        self.log.drain(..).for_each(read);
    }
}

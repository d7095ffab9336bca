//! The shot among mortals. An order by or at a unit that died earlier in the round is refused, and after each round a
//! new unit takes the place of each dead one. Finding and replacing them is part of the time.

use ledger_vm::World;

use super::{Barracks, Plain};
use crate::{
    Contender, Engine,
    duel::Duel,
    rules::{self, Field},
};

/// About three hits.
const HEALTH: i32 = 12;

fn mortals(count: usize) -> Plain {
    let mut plain = Plain::new(count);
    plain.units.iter_mut().for_each(|unit| unit.health = HEALTH);
    plain
}

#[derive(Default)]
struct Losses {
    refusals: u64,
    deaths: u64,
}

impl Losses {
    fn totals(&self, wounds: u64) -> Vec<u64> {
        vec![wounds + self.deaths * HEALTH as u64, self.refusals, self.deaths]
    }
}

/// In plain Rust, where a new unit is written over the old one and the orders need no new handles.
pub struct ByHand {
    plain: Plain,
    recruits: Plain,
    losses: Losses,
}

impl ByHand {
    /// Lays out an even number of units, and their orders.
    pub fn new(count: usize) -> Self {
        Self { plain: mortals(count), recruits: mortals(count), losses: Losses::default() }
    }
}

impl Contender for ByHand {
    fn round(&mut self) -> u64 {
        let given = self.plain.shots.len() as u64;
        self.losses.refusals += given - self.plain.round();
        for (unit, recruit) in self.plain.units.iter_mut().zip(&self.recruits.units) {
            if unit.health <= 0 {
                *unit = *recruit;
                self.losses.deaths += 1;
            }
        }
        given
    }

    fn totals(&self) -> Vec<u64> {
        self.losses.totals(self.plain.units.iter().map(|unit| (HEALTH - unit.health) as u64).sum())
    }
}

/// In Ledger, where the dead are unmade and their replacements made.
pub struct InLedger {
    duel: Duel<2>,
    barracks: Barracks,
    recruits: Plain,
    losses: Losses,
}

impl InLedger {
    /// Lays out an even number of units, and their orders.
    pub fn new(count: usize, engine: Engine) -> Self {
        let (recruits, field) = (mortals(count), Field::new(&rules::SHOT, engine));
        let barracks = Barracks::new(&field, "Soldier");
        Self { duel: barracks.duel(field, &recruits, engine), barracks, recruits, losses: Losses::default() }
    }
}

impl Contender for InLedger {
    fn round(&mut self) -> u64 {
        let given = self.recruits.shots.len() as u64;
        self.losses.refusals += given - self.duel.round();
        let Field { world, units, .. } = &mut self.duel.field;
        for (unit, recruit) in units.iter_mut().zip(&self.recruits.units) {
            if !world.is_alive(*unit) {
                world.unmake(*unit).expect("a unit of this world");
                *unit = self.barracks.make(world, recruit);
                self.losses.deaths += 1;
            }
        }
        for (target, shot) in self.duel.targets.iter_mut().zip(&self.recruits.shots) {
            *target = units[shot.target as usize];
        }
        given
    }

    fn totals(&self) -> Vec<u64> {
        self.losses.totals(self.duel.field.lost(&["Health"]))
    }

    fn world(&mut self) -> Option<&mut World> {
        self.duel.world()
    }
}

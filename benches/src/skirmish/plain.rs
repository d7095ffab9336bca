//! The skirmish written by hand, knowing its rules: buffs are deadlines that nothing has to visit, and burning units
//! wait in a ring of lists.

use super::{Breed, TICKS, Wave, lay_out, width};
use crate::{Contender, HUGE_POOL, random::Random};

/// The side of a grid cell: a little more than the radius of the areas.
const CELL: f32 = 4.0;

struct Unit {
    x: f32,
    y: f32,
    base_power: f32,
    accuracy: f32,
    health: i32,
    mana: i32,
    inspired_until: u32,
    weakened_until: u32,
    burning_until: u32,
    fireball_at: u32,
    /// Which list of the ring it burns in.
    burning_phase: u8,
    team: u8,
    breed: Breed,
}

impl Unit {
    fn power(&self, now: u32) -> f32 {
        let power = self.base_power + if self.inspired_until > now { 2.0 } else { 0.0 };
        if self.weakened_until > now { power * 0.5 } else { power }
    }

    fn hurt(&mut self, amount: f32) {
        self.health = (self.health - amount as i32).max(0);
    }

    fn scorch(&mut self, amount: f32) {
        self.hurt(if self.breed == Breed::Salamander { amount / 2.0 } else { amount });
    }

    fn distance_squared(&self, (x, y): (f32, f32)) -> f32 {
        (self.x - x) * (self.x - x) + (self.y - y) * (self.y - y)
    }
}

/// The skirmish written by hand.
pub struct Plain {
    units: Vec<Unit>,
    waves: [Wave; TICKS],
    /// The units in each cell, row by row. A unit that moved would swap lists.
    grid: Vec<Vec<u32>>,
    columns: usize,
    /// The burning units, by the tick of the second at which they are hurt.
    burning: [Vec<u32>; TICKS],
    near: Vec<u32>,
    now: u32,
    random: Random,
}

impl Plain {
    /// Lays out this many units, and their orders.
    pub fn new(count: usize) -> Self {
        let (recruits, waves) = lay_out(count);
        let columns = (width(count) as f32 / CELL) as usize + 1;
        let mut grid = vec![Vec::new(); columns * columns];
        let units = (0..).zip(&recruits).map(|(index, recruit): (u32, _)| {
            grid[(recruit.y / CELL) as usize * columns + (recruit.x / CELL) as usize].push(index);
            Unit {
                x: recruit.x,
                y: recruit.y,
                base_power: recruit.power,
                accuracy: recruit.accuracy,
                health: HUGE_POOL,
                mana: HUGE_POOL,
                inspired_until: 0,
                weakened_until: 0,
                burning_until: 0,
                fireball_at: 0,
                burning_phase: 0,
                team: (index % 2) as u8,
                breed: recruit.breed,
            }
        });
        let units = units.collect();
        Self {
            units,
            waves,
            grid,
            columns,
            burning: Default::default(),
            near: Vec::new(),
            now: 0,
            random: Random::default(),
        }
    }

    /// Lists a team's living units within 3 of a place.
    fn find_near(&mut self, place: (f32, f32), team: u8) {
        let cells = |at: f32| ((at - 3.0) / CELL) as usize..=(((at + 3.0) / CELL) as usize).min(self.columns - 1);
        self.near.clear();
        for row in cells(place.1) {
            for &index in self.grid[row * self.columns..][cells(place.0)].iter().flatten() {
                let unit = &self.units[index as usize];
                if (unit.team == team) & (unit.health > 0) & (unit.distance_squared(place) <= 9.0) {
                    self.near.push(index);
                }
            }
        }
    }

    fn slash(&mut self, actor: u32, target: u32) -> bool {
        let Ok([actor, target]) = self.units.get_disjoint_mut([actor as usize, target as usize]) else { return false };
        let distance = actor.distance_squared((target.x, target.y)).sqrt();
        if actor.health <= 0 || target.health <= 0 || actor.team == target.team || distance > 6.0 {
            return false;
        }
        let (blow, roll) = (actor.power(self.now) + self.random.from(1, 8) as f32, self.random.below(100) as f32);
        if roll < 10.0 {
            target.hurt(blow * 2.0);
            target.weakened_until = self.now + 20;
        } else if roll < actor.accuracy - 5.0 * distance {
            target.hurt(blow);
        } else {
            return true;
        }
        if target.breed == Breed::Bramble && target.health > 0 {
            actor.hurt(1.0);
        }
        true
    }

    fn fireball(&mut self, actor: u32, place: (f32, f32)) -> bool {
        let (now, actor) = (self.now, &mut self.units[actor as usize]);
        if actor.health <= 0 || actor.fireball_at > now || actor.distance_squared(place) > 100.0 || actor.mana < 5 {
            return false;
        }
        (actor.mana, actor.fireball_at) = (actor.mana - 5, now + 10);
        let (power, enemies) = (actor.power(now), 1 - actor.team);
        self.find_near(place, enemies);
        for &index in &self.near {
            let victim = &mut self.units[index as usize];
            victim.scorch(self.random.from(1, 6) as f32 + power);
            if self.random.below(2) == 0 && victim.health > 0 {
                if victim.burning_until <= now {
                    victim.burning_phase = (now as usize % TICKS) as u8;
                    self.burning[now as usize % TICKS].push(index);
                }
                victim.burning_until = now + 30;
            }
        }
        true
    }

    fn rally(&mut self, actor: u32) -> bool {
        let actor = &mut self.units[actor as usize];
        if actor.health <= 0 || actor.mana < 2 {
            return false;
        }
        actor.mana -= 2;
        let (place, team) = ((actor.x, actor.y), actor.team);
        self.find_near(place, team);
        self.near.iter().for_each(|&index| self.units[index as usize].inspired_until = self.now + 20);
        true
    }

    fn tick(&mut self) {
        self.now += 1;
        let phase = self.now as usize % TICKS;
        self.burning[phase].retain(|&index| {
            let unit = &mut self.units[index as usize];
            let burns = unit.burning_until >= self.now && usize::from(unit.burning_phase) == phase;
            if burns {
                unit.scorch(2.0);
            }
            burns && unit.burning_until > self.now && unit.health > 0
        });
    }
}

impl Contender for Plain {
    fn round(&mut self) -> u64 {
        let (waves, mut done) = (std::mem::take(&mut self.waves), 0);
        for wave in &waves {
            done += wave.slashes.iter().filter(|&&(actor, target)| self.slash(actor, target)).count();
            done += wave.fireballs.iter().filter(|&&(actor, place)| self.fireball(actor, place)).count();
            done += wave.rallies.iter().filter(|&&actor| self.rally(actor)).count();
            self.tick();
        }
        self.waves = waves;
        done as u64
    }

    fn totals(&self) -> Vec<u64> {
        vec![self.units.iter().map(|unit| (HUGE_POOL - unit.health) as u64).sum()]
    }
}

//! The shot as an expert would write it. No CPU can predict a roll, so nothing branches on one.

use std::hint::select_unpredictable;

use super::Plain;
use crate::Contender;

/// The plain peer's units, orders, checks and draws.
pub struct Tuned(pub Plain);

impl Contender for Tuned {
    fn round(&mut self) -> u64 {
        let (units, mut random, mut done) = (&mut self.0.units[..], self.0.random.clone(), 0);
        for shot in &self.0.shots {
            let (shooter, target) = (&units[shot.shooter as usize], &units[shot.target as usize]);
            if shooter.health <= 0 || target.health <= 0 || shooter.team == target.team {
                continue;
            }
            let (dx, dy) = (shooter.x - target.x, shooter.y - target.y);
            let distance = (dx * dx + dy * dy).sqrt();
            if distance > 9.0 || shot.sight <= 0 || shooter.actions < 1 {
                continue;
            }
            let hit = (shooter.aim - target.defense - 20 * shot.cover) as f32 - 4.0 * (distance - 4.0).max(0.0);
            let roll = random.below(100) as f32;
            let graze = select_unpredictable(roll < hit + 10.0, shooter.damage / 2, 0);
            let damage = select_unpredictable(roll < hit, shooter.damage, graze);
            units[shot.shooter as usize].actions -= 1;
            let health = &mut units[shot.target as usize].health;
            *health = (*health - damage).max(0);
            done += 1;
        }
        self.0.random = random;
        done
    }

    fn totals(&self) -> Vec<u64> {
        self.0.totals()
    }
}

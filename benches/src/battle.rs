//! A whole battle, four soldiers against four: in Ledger, and as a programmer would simulate it by hand.

use ledger_compiler::{Compiler, DiskFiles};
use ledger_sim::{Engine, Suite, battle::Battle};

use crate::random::Random;

const ROUNDS: u32 = 100;
const RANGE: f32 = 9.0;

/// The battle of `content/benchmarks/battle.play`, with its steps run.
pub fn in_ledger(engine: Engine) -> Battle {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../content/benchmarks/battle.play");
    let file =
        Compiler::new(&DiskFiles).play(path).expect("the play file").into_result().expect("a play that compiles");
    let suite = Suite::new(file, engine).expect("the compiler's own bundle");
    suite.prepare(&suite.file().battles[0]).expect("steps that run")
}

#[derive(Clone, Copy)]
struct Soldier {
    aim: i32,
    defense: i32,
    damage: i32,
    health: i32,
    x: f32,
    y: f32,
    team: usize,
}

/// The same battle in plain Rust. It keeps no statistics, and knows that a turn is one shot.
pub struct Plain {
    soldiers: [Soldier; 8],
    sight: i32,
    cover: i32,
    random: Random,
}

impl Default for Plain {
    fn default() -> Self {
        let soldiers = std::array::from_fn(|at| {
            let (team, row) = (at % 2, at / 2);
            Soldier { aim: 75, defense: 0, damage: 4, health: 7, x: 6.0 * team as f32, y: row as f32, team }
        });
        Self { soldiers, sight: 1, cover: 0, random: Random::default() }
    }
}

impl Plain {
    /// Fights it out, and gives the team that won and the rounds begun.
    pub fn play(&mut self) -> (Option<usize>, u32) {
        let (mut soldiers, mut living) = (self.soldiers, [4, 4]);
        for round in 1..=ROUNDS {
            for at in 0..soldiers.len() {
                let shooter = soldiers[at];
                if shooter.health <= 0 {
                    continue;
                }
                let squared = |other: &Soldier| (shooter.x - other.x).powi(2) + (shooter.y - other.y).powi(2);
                let in_range = |other: &&mut Soldier| {
                    other.team != shooter.team && other.health > 0 && squared(other) <= RANGE * RANGE
                };
                let weakest = soldiers.iter_mut().filter(in_range).min_by_key(|other| other.health);
                let Some(target) = weakest.filter(|_| self.sight > 0) else { continue };
                let past_four = (squared(target).sqrt() - 4.0).max(0.0);
                let hit = (shooter.aim - target.defense - 20 * self.cover) as f32 - 4.0 * past_four;
                let roll = self.random.below(100) as f32;
                if roll < hit {
                    target.health -= shooter.damage;
                } else if roll < hit + 10.0 {
                    target.health -= shooter.damage / 2;
                }
                if target.health <= 0 {
                    living[target.team] -= 1;
                    if living[target.team] == 0 {
                        return (Some(shooter.team), round);
                    }
                }
            }
        }
        (None, ROUNDS)
    }
}

#[cfg(test)]
mod tests {
    use ledger_sim::study::Sampling;

    use super::*;

    /// Each bound is about four standard errors of the difference.
    #[test]
    fn both_fight_the_same_battle() {
        const PLAIN_TRIALS: u32 = 50_000;
        let findings = Sampling::new(0, 4000).run(&[in_ledger(Engine::Auto)], &()).unwrap()[0].findings();
        let (mut plain, mut wins, mut rounds) = (Plain::default(), 0, 0);
        for (winner, length) in (0..PLAIN_TRIALS).map(|_| plain.play()) {
            (wins, rounds) = (wins + u32::from(winner == Some(0)), rounds + length);
        }
        let mean = |total: u32| f64::from(total) / f64::from(PLAIN_TRIALS);
        assert!((findings.sides[0].wins.odds - mean(wins)).abs() < 0.033, "{findings:?} {}", mean(wins));
        assert!((findings.rounds.mean - mean(rounds)).abs() < 0.09, "{findings:?} {}", mean(rounds));
    }
}

//! A whole battle, four soldiers against four: in Ledger, and as a programmer would simulate it by hand.

use ledger_compiler::{Compiler, DiskFiles};
use ledger_sim::{Suite, battle::Battle, study::Sampling};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Contender, Engine, random::Random};

const ROUNDS: u32 = 100;
const RANGE: f32 = 9.0;

/// Studies of `content/benchmarks/battle.play` on one thread, with every trial played and the lab's statistics kept.
pub struct InLedger {
    battle: [Battle; 1],
    thread: ThreadPool,
    trials: u64,
    seed: u64,
    red_wins: u64,
    rounds: u64,
}

impl InLedger {
    /// Each round is a study of this many trials.
    pub fn new(trials: usize, engine: Engine) -> Self {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../content/benchmarks/battle.play");
        let file =
            Compiler::new(&DiskFiles).play(path).expect("the play file").into_result().expect("a play that compiles");
        let engine = if engine.compiles() { ledger_sim::Engine::Jit } else { ledger_sim::Engine::Interpreter };
        let suite = Suite::new(file, engine).expect("the compiler's own bundle");
        let battle = [suite.prepare(&suite.file().battles[0]).expect("steps that run")];
        let thread = ThreadPoolBuilder::new().num_threads(1).build().expect("a thread");
        Self { battle, thread, trials: trials as u64, seed: 0, red_wins: 0, rounds: 0 }
    }
}

impl Contender for InLedger {
    fn round(&mut self) -> u64 {
        self.seed += 1;
        let sampling = Sampling::new(self.seed, self.trials);
        let findings = self.thread.install(|| sampling.run(&self.battle, &())).expect("battles that end")[0].findings();
        self.red_wins += findings.sides[0].wins.count.expect("sampled odds");
        self.rounds += (findings.rounds.mean * self.trials as f64).round() as u64;
        findings.trials.expect("sampled odds")
    }

    fn totals(&self) -> Vec<u64> {
        vec![self.red_wins, self.rounds]
    }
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

/// Rounds of the plain battle.
#[derive(Default)]
pub struct ByHand {
    plain: Plain,
    trials: u64,
    red_wins: u64,
    rounds: u64,
}

impl ByHand {
    /// Each round is this many battles.
    pub fn new(trials: usize) -> Self {
        Self { trials: trials as u64, ..Self::default() }
    }
}

impl Contender for ByHand {
    fn round(&mut self) -> u64 {
        for _ in 0..self.trials {
            let (winner, rounds) = self.plain.play();
            self.red_wins += u64::from(winner == Some(0));
            self.rounds += u64::from(rounds);
        }
        self.trials
    }

    fn totals(&self) -> Vec<u64> {
        vec![self.red_wins, self.rounds]
    }
}

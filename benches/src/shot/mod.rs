//! The shot: two teams on a field of 7 by 7, where each unit fires at a random enemy.

pub mod deadly;
mod tuned;

use ledger_vm::{ArchetypeId, LinkId, Number, StatId, UnitId, World};
pub use tuned::Tuned;

use crate::{
    Contender, Engine, HUGE_POOL,
    duel::Duel,
    random::Random,
    rules::{self, Field},
};

/// A soldier, as a game programmer would lay one out.
#[allow(missing_docs, reason = "the fields are the stats and pools of the rules")]
#[derive(Clone, Copy)]
pub struct Unit {
    pub aim: i32,
    pub defense: i32,
    pub damage: i32,
    pub health: i32,
    pub actions: i32,
    pub x: f32,
    pub y: f32,
    pub team: u32,
}

/// A shot, with what the game's map says about it.
#[allow(missing_docs, reason = "the fields are the units and facts of the rules")]
pub struct Shot {
    pub shooter: u32,
    pub target: u32,
    pub sight: i32,
    pub cover: i32,
}

/// The shot written by hand: the yardstick for every ratio.
pub struct Plain {
    /// The units.
    pub units: Vec<Unit>,
    /// A round's orders.
    pub shots: Vec<Shot>,
    random: Random,
}

impl Plain {
    /// Lays out an even number of units, and their orders.
    pub fn new(count: usize) -> Self {
        let (mut random, count) = (Random::default(), count as u32);
        let unit = |index: u32| Unit {
            aim: random.from(60, 30),
            defense: random.from(0, 20),
            damage: random.from(3, 3),
            health: HUGE_POOL,
            actions: HUGE_POOL,
            x: random.below(7) as f32,
            y: random.below(7) as f32,
            team: index % 2,
        };
        let units = (0..count).map(unit).collect();
        let shot =
            |shooter| Shot { shooter, target: random.enemy_of(shooter, count), sight: 1, cover: random.from(0, 3) };
        let shots = (0..count).map(shot).collect();
        Self { units, shots, random }
    }
}

impl Contender for Plain {
    fn round(&mut self) -> u64 {
        let (units, mut random, mut done) = (&mut self.units[..], self.random.clone(), 0);
        for shot in &self.shots {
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
            let damage = shooter.damage;
            units[shot.shooter as usize].actions -= 1;
            let (roll, health) = (random.below(100) as f32, &mut units[shot.target as usize].health);
            if roll < hit {
                *health = (*health - damage).max(0);
            } else if roll < hit + 10.0 {
                *health = (*health - damage / 2).max(0);
            }
            done += 1;
        }
        self.random = random;
        done
    }

    fn totals(&self) -> Vec<u64> {
        vec![self.units.iter().map(|unit| (HUGE_POOL - unit.health) as u64).sum()]
    }
}

/// The same units and orders, under rules that have the shot's names.
pub fn in_ledger(source: &str, archetype: &str, count: usize, engine: Engine) -> Duel<2> {
    let field = Field::new(source, engine);
    Barracks::new(&field, archetype).duel(field, &Plain::new(count), engine)
}

/// Makes soldiers in Ledger, with its names looked up once.
struct Barracks {
    archetype: ArchetypeId,
    stats: [StatId; 4],
    team: LinkId,
    sides: [UnitId; 2],
}

impl Barracks {
    fn new(field: &Field, archetype: &str) -> Self {
        let bundle = field.world.bundle();
        Self {
            archetype: bundle.archetype(archetype).expect("a known archetype"),
            stats: ["Aim", "Defense", "WeaponDamage", "MaxHealth"].map(|name| bundle.stat(name).expect("a known stat")),
            team: bundle.link("team").expect("a team"),
            sides: field.sides,
        }
    }

    fn make(&self, world: &mut World, unit: &Unit) -> UnitId {
        let making = world.make(self.archetype).link(self.team, self.sides[unit.team as usize]);
        let bases = self.stats.into_iter().zip([unit.aim, unit.defense, unit.damage, unit.health]);
        let making = bases.fold(making, |making, (stat, base)| making.base(stat, base));
        making.at(rules::point(unit.x, unit.y)).finish().expect("room for a unit")
    }

    fn duel(&self, mut field: Field, Plain { units, shots, .. }: &Plain, engine: Engine) -> Duel<2> {
        field.world.reserve(units.len());
        field.units = units.iter().map(|unit| self.make(&mut field.world, unit)).collect();
        let (sight, cover) = shots.iter().map(|shot| (Number::from(shot.sight), Number::from(shot.cover))).unzip();
        let targets = shots.iter().map(|shot| shot.target);
        Duel::new(field, engine, "Shoot", targets, [("Sight", sight), ("Cover", cover)], &["Health"])
    }
}

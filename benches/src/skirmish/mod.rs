//! The skirmish: two mingled teams, one unit to every four cells. A round is one second of ten ticks, in which every
//! unit acts once: six in ten slash an enemy nearby, two throw a fireball and two rally.

mod plain;

use ledger_vm::{AbilityId, Batch, Order, Outcome, Point, Target, UnitId, World};
pub use plain::Plain;

use crate::{
    Contender, Engine,
    random::Random,
    rules::{self, Field},
};

const TICKS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Breed {
    Brawler,
    Bramble,
    Salamander,
}

struct Recruit {
    breed: Breed,
    power: f32,
    accuracy: f32,
    x: f32,
    y: f32,
}

/// The orders of one tick.
#[derive(Default)]
struct Wave {
    slashes: Vec<(u32, u32)>,
    fireballs: Vec<(u32, (f32, f32))>,
    rallies: Vec<u32>,
}

/// How many cells wide the square field is.
fn width(units: usize) -> u32 {
    (units * 4).isqrt() as u32
}

fn lay_out(count: usize) -> (Vec<Recruit>, [Wave; TICKS]) {
    let mut random = Random::default();
    let recruit = |_| Recruit {
        breed: [Breed::Brawler, Breed::Brawler, Breed::Bramble, Breed::Salamander][random.below(4) as usize],
        power: random.from(3, 5) as f32,
        accuracy: random.from(80, 15) as f32,
        x: random.below(width(count) * 4) as f32 / 4.0,
        y: random.below(width(count) * 4) as f32 / 4.0,
    };
    let recruits: Vec<Recruit> = (0..count).map(recruit).collect();
    let mut waves: [Wave; TICKS] = Default::default();
    for (actor, own) in (0..).zip(&recruits) {
        let is_near = |other: &Recruit| (other.x - own.x).powi(2) + (other.y - own.y).powi(2) <= 36.0;
        let enemy = (1 - actor % 2..count as u32).step_by(2).find(|&other| is_near(&recruits[other as usize]));
        let wave = &mut waves[random.below(TICKS as u32) as usize];
        match (random.below(10), enemy) {
            (0..6, Some(enemy)) => wave.slashes.push((actor, enemy)),
            (6..8, Some(enemy)) => {
                wave.fireballs.push((actor, (recruits[enemy as usize].x, recruits[enemy as usize].y)))
            }
            _ => wave.rallies.push(actor),
        }
    }
    (recruits, waves)
}

/// One ability's orders in one tick, as columns.
struct Orders {
    ability: AbilityId,
    actors: Vec<UnitId>,
    units: Vec<UnitId>,
    points: Vec<Point>,
}

/// The skirmish in Ledger.
pub struct InLedger {
    field: Field,
    engine: Engine,
    waves: [[Orders; 3]; TICKS],
    outcomes: Vec<Outcome>,
}

impl InLedger {
    /// Lays out this many units, and their orders.
    pub fn new(count: usize, engine: Engine) -> Self {
        let ((recruits, waves), mut field) = (lay_out(count), Field::new(&rules::SKIRMISH, engine));
        for recruit in &recruits {
            let archetype = ["Brawler", "Bramble", "Salamander"][recruit.breed as usize];
            field.add(archetype, &[("Power", recruit.power), ("Accuracy", recruit.accuracy)], recruit.x, recruit.y);
        }
        let unit = |index: u32| field.units[index as usize];
        let orders = |name, actors, units, points| Orders {
            ability: field.world.bundle().ability(name).expect("a known ability"),
            actors,
            units,
            points,
        };
        let waves = waves.map(|wave| {
            let (slashers, victims) = wave.slashes.iter().map(|&(actor, target)| (unit(actor), unit(target))).unzip();
            let (casters, points) =
                wave.fireballs.iter().map(|&(actor, (x, y))| (unit(actor), rules::point(x, y))).unzip();
            [
                orders("Slash", slashers, victims, Vec::new()),
                orders("Fireball", casters, Vec::new(), points),
                orders("Rally", wave.rallies.into_iter().map(unit).collect(), Vec::new(), Vec::new()),
            ]
        });
        Self { field, engine, waves, outcomes: Vec::new() }
    }
}

impl Orders {
    fn batch(&self) -> Batch<'_> {
        let batch = Batch::new(self.ability, &self.actors);
        match (&self.units[..], &self.points[..]) {
            ([], []) => batch,
            (units, []) => batch.at_units(units),
            (_, points) => batch.at_points(points),
        }
    }

    fn order(&self, index: usize) -> Order<'_> {
        let unit = self.units.get(index).map(|&unit| Target::from(unit));
        let target = unit.or_else(|| self.points.get(index).map(|&point| point.into()));
        Order::new(self.actors[index], self.ability).at(target.unwrap_or_default())
    }
}

impl Contender for InLedger {
    fn round(&mut self) -> u64 {
        let (world, mut done) = (&mut self.field.world, 0);
        for wave in &self.waves {
            for orders in wave {
                if self.engine.takes_batches() {
                    world.order_batch(&orders.batch(), &mut self.outcomes).expect("ids of this bundle");
                    done += self.outcomes.iter().filter(|outcome| outcome.is_done()).count();
                } else {
                    let outcomes = (0..orders.actors.len()).map(|index| world.order(orders.order(index)));
                    done += outcomes.filter(|outcome| outcome.as_ref().is_ok_and(|outcome| outcome.is_done())).count();
                }
            }
            assert!(world.advance(1).is_empty(), "no block of these rules can overrun");
        }
        done as u64
    }

    fn totals(&self) -> Vec<u64> {
        vec![self.field.lost(&["Health"])]
    }

    fn world(&mut self) -> Option<&mut World> {
        Some(&mut self.field.world)
    }
}

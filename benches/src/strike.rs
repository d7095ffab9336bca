//! The strike: as the shot, but with dice, products of stats, a crit table, armour and shields.

use crate::{Contender, Engine, HUGE_POOL, duel::Duel, random::Random, rules::Field};

/// A fighter, in one cache line. Its factors are quarters, so floats and decimals give the same damage.
#[allow(missing_docs, reason = "the fields are the stats and pools of the rules")]
#[repr(align(64))]
pub struct Unit {
    pub strength: f32,
    pub edge: f32,
    pub luck: f32,
    pub precision: f32,
    pub crit_damage: f32,
    pub dodge: f32,
    pub armor: f32,
    pub x: f32,
    pub y: f32,
    pub max_shield: i32,
    pub shield: i32,
    pub health: i32,
    pub stamina: i32,
    pub team: u32,
}

/// The strike written by hand.
pub struct Plain {
    /// The units.
    pub units: Vec<Unit>,
    /// A round's orders: who strikes whom.
    pub strikes: Vec<(u32, u32)>,
    random: Random,
}

impl Plain {
    /// Lays out an even number of units, and their orders. Half have a shield that lasts, and half one that breaks.
    pub fn new(count: usize) -> Self {
        let (mut random, count) = (Random::default(), count as u32);
        let unit = |index: u32| {
            let shield = if random.below(2) == 0 { HUGE_POOL } else { 100 };
            Unit {
                strength: random.from(2, 6) as f32,
                edge: random.from(4, 4) as f32 / 4.0,
                luck: random.from(5, 10) as f32,
                precision: random.from(4, 4) as f32 / 4.0,
                crit_damage: random.from(6, 5) as f32 / 4.0,
                dodge: random.below(30) as f32,
                armor: random.below(60) as f32,
                x: random.below(7) as f32,
                y: random.below(7) as f32,
                max_shield: shield,
                shield,
                health: HUGE_POOL,
                stamina: HUGE_POOL,
                team: index % 2,
            }
        };
        let units = (0..count).map(unit).collect();
        let strikes = (0..count).map(|actor| (actor, random.enemy_of(actor, count))).collect();
        Self { units, strikes, random }
    }
}

impl Contender for Plain {
    fn round(&mut self) -> u64 {
        let (units, mut random, mut done) = (&mut self.units[..], self.random.clone(), 0);
        for &(actor, target) in &self.strikes {
            let Ok([actor, target]) = units.get_disjoint_mut([actor as usize, target as usize]) else { continue };
            let (dx, dy) = (actor.x - target.x, actor.y - target.y);
            let is_fit = actor.health > 0 && target.health > 0 && actor.team != target.team;
            if !is_fit || dx * dx + dy * dy > 81.0 || actor.stamina < 2 {
                continue;
            }
            actor.stamina -= 2;
            done += 1;
            let blow = ((random.from(1, 6) + random.from(1, 6)) as f32 + actor.strength) * actor.edge;
            let roll = random.below(100) as f32;
            let amount = if roll < actor.luck * actor.precision {
                blow * actor.crit_damage
            } else if roll < 90.0 - target.dodge {
                blow
            } else {
                continue;
            };
            let amount = (amount * 100.0 / (100.0 + target.armor)) as i32;
            let absorbed = amount.min(target.shield);
            target.shield -= absorbed;
            target.health = (target.health - (amount - absorbed)).max(0);
        }
        self.random = random;
        done
    }

    fn totals(&self) -> Vec<u64> {
        vec![
            self.units
                .iter()
                .map(|unit| (HUGE_POOL - unit.health) as u64 + (unit.max_shield - unit.shield) as u64)
                .sum(),
        ]
    }
}

/// The same units and orders, under rules that have the strike's names.
pub fn in_ledger(source: &str, archetype: &str, count: usize, engine: Engine) -> Duel<0> {
    let (Plain { units, strikes, .. }, mut field) = (Plain::new(count), Field::new(source, engine));
    for unit in &units {
        let bases = [
            ("MaxShield", unit.max_shield as f32),
            ("Strength", unit.strength),
            ("Edge", unit.edge),
            ("Luck", unit.luck),
            ("Precision", unit.precision),
            ("CritDamage", unit.crit_damage),
            ("Dodge", unit.dodge),
            ("Armor", unit.armor),
        ];
        field.add(archetype, &bases, unit.x, unit.y);
    }
    Duel::new(field, engine, "Strike", strikes.iter().map(|&(_, target)| target), [], &["Shield", "Health"])
}

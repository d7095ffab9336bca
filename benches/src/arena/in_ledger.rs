//! The arena's rules in Ledger, through its public API.

use std::fmt::Debug;

use ledger_vm::{AbilityId, BandId, Event, Id, Logging, Number, Order, Point, StatId, Target, UnitId, Value, World};

use super::{Ability, Aim, Happening, Place, Pool, Recruit, Rules, Status};
use crate::{
    Engine,
    rules::{self, Field},
};

/// A world of `content/arena`, with its log on.
pub struct InLedger {
    world: World,
    units: Vec<UnitId>,
    max_healths: Vec<Number>,
    ability_ids: Vec<AbilityId>,
    speed: StatId,
    crit: BandId,
    // The game's terms, by the index of each id.
    abilities: Vec<Ability>,
    statuses: Vec<Status>,
    pools: Vec<Pool>,
}

fn by_index<T: Copy + Debug, I: Id>(all: &[T], id: impl Fn(&str) -> Result<I, ledger_vm::Error>) -> Vec<T> {
    let mut table = all.to_vec();
    all.iter().for_each(|&term| table[id(&format!("{term:?}")).expect("a name of the rules").index()] = term);
    table
}

fn point(Place { x, y }: Place) -> Point {
    Point::new(Number::from_raw(x.into()), Number::from_raw(y.into()))
}

/// The low half of a handle counts the units from 1, and the two sides come first.
fn number(unit: UnitId) -> u32 {
    unit.to_bits() as u32 - 3
}

impl InLedger {
    /// Makes the units.
    pub fn new(recruits: &[Recruit], engine: Engine) -> Self {
        let Field { mut world, mut units, sides } = Field::of(&rules::build_file("arena/arena.ledger"), engine);
        let bundle = world.bundle().clone();
        let [team, home] = ["team", "home"].map(|name| bundle.link(name).expect("a known link"));
        for recruit in recruits {
            let making = world.make(bundle.archetype(&format!("{:?}", recruit.class)).expect("a known archetype"));
            let making = making.link(team, sides[usize::from(recruit.side)]).at(point(recruit.post));
            let making = if recruit.class.is_hero() { making.link(home, units[recruit.home as usize]) } else { making };
            units.push(making.finish().expect("room for a unit"));
        }
        assert!(units.iter().copied().map(number).eq(0..units.len() as u32));
        world.set_logging(Logging::Events);
        let ability_id = |ability| bundle.ability(&format!("{ability:?}")).expect("a known ability");
        Self {
            world,
            units,
            max_healths: recruits.iter().map(|recruit| recruit.class.max_health().into()).collect(),
            ability_ids: Ability::ALL.iter().map(ability_id).collect(),
            speed: bundle.stat("Speed").expect("a known stat"),
            crit: bundle.band("Crit").expect("a known band"),
            abilities: by_index(Ability::ALL, |name| bundle.ability(name)),
            statuses: by_index(Status::ALL, |name| bundle.status(name)),
            pools: by_index(Pool::ALL, |name| bundle.pool(name)),
        }
    }
}

impl Rules for InLedger {
    fn speed(&self, unit: u32) -> i32 {
        self.world.stat(self.units[unit as usize], self.speed).expect("no unit is unmade").raw() as i32
    }

    fn step(&mut self, unit: u32, to: Place) {
        self.world.set_place(self.units[unit as usize], point(to)).expect("no unit is unmade");
    }

    fn revive(&mut self, unit: u32, at: Place) {
        self.step(unit, at);
        self.world.revive(self.units[unit as usize], self.max_healths[unit as usize]).expect("no unit is unmade");
    }

    fn order(&mut self, actor: u32, ability: Ability, aim: Aim) {
        let target = match aim {
            Aim::Actor => Target::default(),
            Aim::Unit(unit) => self.units[unit as usize].into(),
            Aim::Point(place) => point(place).into(),
        };
        let order = Order::new(self.units[actor as usize], self.ability_ids[ability as usize]).at(target);
        _ = self.world.order(order).expect("ids of this bundle");
    }

    fn advance(&mut self) {
        assert!(self.world.advance(1).is_empty(), "no block of these rules can overrun");
    }

    fn drain(&mut self, mut read: impl FnMut(Happening)) {
        for event in self.world.drain_events() {
            read(match event {
                Event::Moved { unit, to: Some(to), .. } => Happening::Moved {
                    unit: number(unit),
                    to: Place { x: to.x().raw() as i32, y: to.y().raw() as i32 },
                },
                Event::Ordered { actor, ability, .. } => {
                    Happening::Ordered { actor: number(actor), ability: self.abilities[ability.index()] }
                }
                Event::Entered { holder: Some(unit), band, .. } => {
                    Happening::Rolled { unit: number(unit), is_crit: band == self.crit }
                }
                Event::Damaged { victim, dealer: Some(dealer), amount, .. } => {
                    Happening::Damaged { victim: number(victim), dealer: number(dealer), amount: amount.whole() as i32 }
                }
                Event::Raised { unit, ref values, .. } => {
                    let [Value::Number(amount)] = values[..] else { unreachable!("the only event is Healed") };
                    Happening::Healed { unit: number(unit), amount: amount.whole() as i32 }
                }
                Event::PoolChanged { unit, pool, to, .. } => {
                    Happening::PoolChanged { unit: number(unit), pool: self.pools[pool.index()], to: to.whole() as i32 }
                }
                Event::Applied { unit, status, source: Some(source), stacks, .. } => {
                    let status = self.statuses[status.index()];
                    Happening::Applied { unit: number(unit), status, source: number(source), stacks: stacks as u8 }
                }
                Event::Removed { unit, status, source: Some(source), .. } => Happening::Removed {
                    unit: number(unit),
                    status: self.statuses[status.index()],
                    source: number(source),
                },
                Event::Died { unit, killer: Some(killer), .. } => {
                    Happening::Died { unit: number(unit), killer: number(killer) }
                }
                Event::Revived { unit, .. } => Happening::Revived { unit: number(unit) },
                other => unreachable!("these rules don't log {other:?}"),
            });
        }
    }

    fn world(&mut self) -> Option<&mut World> {
        Some(&mut self.world)
    }
}

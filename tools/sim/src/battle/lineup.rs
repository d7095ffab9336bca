//! What a battle's units are like as it begins.

use std::{cmp::Reverse, collections::BTreeMap};

use ledger_vm::{Id, Logging, Number, PoolId, StatId, UnitId, World};

use super::{Battle, game::Game, trial_seed, visit_survivors};
use crate::stage::Checked;

/// A unit that a battle starts with on a side.
#[derive(Clone, Debug)]
pub struct Fighter {
    /// As the play calls it.
    pub name: String,
    /// The name of its side.
    pub side: String,
    /// Whether it has a plan.
    pub has_plan: bool,
    /// The value of each stat.
    pub stats: Vec<Number>,
}

impl Battle {
    /// Its fighters in the first trial, in unit order.
    pub fn lineup(&self) -> Checked<Vec<Fighter>> {
        let mut game = Game::new(self, Logging::Off);
        game.open(self, trial_seed(0, 1), &mut ())?;
        let (world, mut fighters) = (&game.world, Vec::new());
        visit_survivors(world, |unit, side, _| {
            let has_plan = world.archetype(unit).is_ok_and(|own| self.plan_of[own.index()].is_some());
            let [name, side] = [unit, side].map(|own| self.names.unit(own).to_owned());
            fighters.push(Fighter {
                name,
                side,
                has_plan,
                stats: world.bundle().all().flat_map(|stat| world.stat(unit, stat)).collect(),
            });
        });
        Ok(fighters)
    }

    /// If just two sides have the same units, the one whose unit acts first, or would on a tie of the dice.
    pub(super) fn first_in_mirror(&self, Game { world, referee, .. }: &mut Game) -> Checked<Option<UnitId>> {
        let mut sides = BTreeMap::<UnitId, Vec<UnitId>>::new();
        visit_survivors(world, |unit, side, _| sides.entry(side).or_default().push(unit));
        let [one, other] = Vec::from_iter(sides.values())[..] else { return Ok(None) };
        if self.is_shuffled || one.len() != other.len() {
            return Ok(None);
        }
        let mut carried = BTreeMap::<UnitId, Vec<UnitId>>::new();
        for thing in world.things() {
            world.owner(thing).ok().flatten().inspect(|&owner| carried.entry(owner).or_default().push(thing));
        }
        let [mut ones, mut others] = [one, other].map(|units| {
            let with_things = |&unit: &UnitId| {
                let mut things =
                    Vec::from_iter(carried.get(&unit).into_iter().flatten().map(|&own| likeness(world, own)));
                things.sort_unstable();
                (likeness(world, unit), things)
            };
            Vec::from_iter(units.iter().map(with_things))
        });
        ones.sort_unstable();
        others.sort_unstable();
        if ones != others {
            return Ok(None);
        }
        let mut turns = Vec::new();
        world.visit_living(|unit, archetype, side| {
            turns.extend(self.plan_of[archetype].and(side).map(|side| (unit, side)))
        });
        let order_by = self.order_by.as_ref().filter(|own| own.script.only_reads());
        let mut ranked = Vec::new();
        for (unit, side) in turns {
            ranked.push((order_by.map(|own| referee.number(own, world, Some(unit))).transpose()?, side));
        }
        Ok(ranked.into_iter().min_by_key(|own| Reverse(own.0)).map(|own| own.1))
    }
}

/// A unit's archetype, stats, pools and statuses.
fn likeness(world: &World, unit: UnitId) -> (Option<usize>, Vec<Number>) {
    let stats = world.bundle().all::<StatId>().map(|stat| world.stat(unit, stat));
    let pools = world.bundle().all::<PoolId>().map(|pool| world.pool(unit, pool));
    let statuses =
        world.statuses(unit).into_iter().flatten().flat_map(|own| [own.status.index() as i32, own.stacks as i32]);
    (
        world.archetype(unit).ok().map(Id::index),
        stats.chain(pools).flatten().chain(statuses.map(Number::from)).collect(),
    )
}

/// The abilities that the archetypes of the fighters and of owned things grant, as a sorted set.
pub(super) fn granted(world: &World) -> Vec<u16> {
    let mut units = world.things();
    units.retain(|&thing| matches!(world.owner(thing), Ok(Some(_))));
    visit_survivors(world, |unit, _, _| units.push(unit));
    let archetypes =
        std::collections::BTreeSet::from_iter(units.into_iter().flat_map(|unit| world.archetype(unit)).map(Id::index));
    let mut abilities = Vec::from_iter(archetypes.into_iter().flat_map(|own| world.bundle().catalog().grants_of(own)));
    abilities.sort_unstable();
    abilities.dedup();
    abilities
}

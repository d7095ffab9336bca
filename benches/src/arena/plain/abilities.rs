//! Orders: their checks, and what each ability does.

use Ability::*;
use Status::*;

use super::{
    Plain,
    effect::{Effect, FOCUS, HARMFUL, set_of},
    time::{Delayed, SECOND, ticks},
};
use crate::arena::{Ability, Aim, Class, Happening, Place, Pool, RATE, Status};

const MISSILE_SPEED: u32 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wants {
    Nothing,
    Enemy(i32),
    Ally(i32),
    Point(i32),
}

/// An ability's target and range, its cost in mana or `None` if it is no spell, and its cooldown in seconds.
fn terms(ability: Ability) -> (Wants, Option<i32>, u32) {
    use Wants::*;
    match ability {
        Strike => (Enemy(2), None, 1),
        Shoot => (Enemy(8), None, 1),
        Bash | Maim => (Enemy(2), None, 6),
        Rush => (Enemy(8), None, 9),
        Barricade => (Nothing, Some(40), 10),
        Bristle => (Nothing, Some(20), 8),
        Firebolt => (Enemy(10), Some(20), 3),
        Ignite | Refrain => (Enemy(10), Some(10), 3),
        Meteor => (Point(10), Some(35), 10),
        Combust => (Enemy(10), Some(0), 7),
        Mend => (Ally(10), Some(15), 2),
        Ward => (Ally(10), Some(15), 4),
        Hymn => (Nothing, Some(30), 12),
        Purify => (Ally(10), Some(10), 6),
        Lunge => (Enemy(7), None, 0),
        Envenom => (Enemy(2), None, 2),
        Finish => (Enemy(2), None, 10),
        Shard => (Enemy(10), Some(10), 2),
        Blizzard => (Point(10), Some(35), 12),
        Shackle => (Point(10), Some(20), 9),
        Hush => (Enemy(10), Some(10), 8),
        Crescendo => (Nothing, Some(25), 12),
        Siphon => (Enemy(8), Some(20), 9),
        Thunderclap => (Nothing, Some(25), 10),
        Stomp => (Nothing, Some(0), 8),
        Boulder => (Point(12), None, 6),
    }
}

impl Plain {
    /// Carries out an order, unless it is refused.
    pub(super) fn try_order(&mut self, actor: u32, ability: Ability, aim: Aim) -> Option<()> {
        let own = self.unit(actor);
        let slot = own.class.kit().iter().position(|&granted| granted == ability)?;
        let is_blocked = own.statuses & const { FOCUS | set_of(&[Stunned]) } != 0;
        if own.ready_at[slot] > self.now || !own.is_alive() || is_blocked {
            return None;
        }
        let (wants, mana, cooldown) = terms(ability);
        let (target, at, range) = match (wants, aim) {
            (Wants::Nothing, Aim::Actor) => (actor, own.place, 0),
            (Wants::Point(range), Aim::Point(at)) => (actor, at, range),
            (Wants::Enemy(range) | Wants::Ally(range), Aim::Unit(target)) => {
                let other = self.unit(target);
                let fits = other.is_alive() && (other.side == own.side) == (wants == Wants::Ally(range));
                fits.then_some((target, other.place, range))?
            }
            _ => return None,
        };
        let is_allowed = match ability {
            Combust => self.fire_of(actor, target).is_some(),
            Purify => self.unit(target).statuses & HARMFUL != 0,
            Rush => !own.has(Rooted),
            Lunge => !own.has(Rooted) && own.pools[Pool::Charges as usize] > 0,
            Finish => 2 * self.unit(target).health() < self.unit(target).class.max_health(),
            Boulder => own.phase() > 1,
            _ => true,
        };
        let can_cast = mana.is_none_or(|mana| !own.has(Silenced) && own.pools[Pool::Mana as usize] >= mana);
        if !(is_allowed && can_cast && own.place.is_within(range, at)) {
            return None;
        }
        let cooldown = if slot == 0 { ticks(own.hasted(cooldown * SECOND)) } else { cooldown * RATE };
        self.unit_mut(actor).ready_at[slot] = self.now + cooldown;
        self.log.push(Happening::Ordered { actor, ability });
        if let Some(mana) = mana {
            self.give(actor, Pool::Mana, -mana);
        }
        self.perform(actor, ability, slot, target, at);
        Some(())
    }

    /// The position among a victim's effects of the fire that this unit set.
    fn fire_of(&self, source: u32, victim: u32) -> Option<usize> {
        self.unit(victim).effects.iter().position(|effect| effect.status == Burning && effect.source == source)
    }

    fn perform(&mut self, actor: u32, ability: Ability, slot: usize, target: u32, at: Place) {
        let (allies, enemies) = (self.unit(actor).side, self.unit(actor).side ^ 1);
        let (effect, seconds) = (|status| Effect::new(status, actor), |seconds| Some(seconds * RATE));
        match ability {
            Strike => self.land_blow(actor, target),
            Shoot => self.launch(actor, target, Delayed::Arrow(target)),
            Bash => {
                self.batter(actor, target, 40);
                self.apply(target, effect(Stunned), seconds(1));
            }
            Rush => {
                self.leap(actor, at);
                self.apply(target, effect(Rooted), seconds(1));
            }
            Barricade => self
                .each(allies, 4, at, |plain, friend| plain.apply(friend, effect(Shielded).with_power(60), seconds(5))),
            Bristle => self.apply(actor, effect(Bristling), seconds(4)),
            Firebolt | Mend | Stomp => {
                let time = self.unit(actor).hasted(if ability == Firebolt { SECOND * 3 / 2 } else { SECOND });
                self.apply(actor, effect(Casting).aimed(Aim::Unit(target)), Some(ticks(time)));
            }
            Ignite => self.apply(target, effect(Burning).with_power(15), seconds(4)),
            Meteor => self.delay(RATE, actor, Delayed::Meteor(at)),
            Combust => {
                let fire = self.unit(target).effects[self.fire_of(actor, target).expect("a checked order")];
                self.hurt(actor, target, 2 * fire.power * (fire.until - self.now).div_ceil(RATE) as i32);
                if let Some(position) = self.fire_of(actor, target) {
                    self.end(target, position);
                }
            }
            Ward => self.apply(target, effect(Shielded).with_power(100), seconds(5)),
            Hymn => self.apply(actor, effect(Singing), seconds(3)),
            Purify => self.end_all(target, HARMFUL),
            Lunge => {
                self.give(actor, Pool::Charges, -1);
                self.leap(actor, at);
                self.batter(actor, target, 35);
                self.apply(actor, effect(Recharging), None);
            }
            Envenom => self.apply(target, Effect { stacks: 2, ..effect(Poisoned) }, seconds(5)),
            Maim => {
                self.batter(actor, target, 50);
                self.apply(target, effect(Wounded), seconds(4));
            }
            Finish => {
                self.batter(actor, target, 150);
                if !self.unit(target).is_alive() {
                    self.unit_mut(actor).ready_at[slot] = 0;
                }
            }
            Shard => self.launch(actor, target, Delayed::Shard(target)),
            Blizzard => self.apply(actor, effect(Storming).aimed(Aim::Point(at)), seconds(3)),
            Shackle => self.each(enemies, 2, at, |plain, victim| plain.apply(victim, effect(Rooted), seconds(2))),
            Hush => self.apply(target, effect(Silenced), seconds(2)),
            Crescendo => self.each(allies, 5, at, |plain, friend| plain.apply(friend, effect(Inspired), seconds(4))),
            Refrain => {
                self.hurt(actor, target, 45);
                // Crescendo comes just before it in the kit.
                let crescendo = &mut self.unit_mut(actor).ready_at[slot - 1];
                *crescendo = crescendo.saturating_sub(2 * RATE);
            }
            Siphon => self.apply(actor, effect(Siphoning).aimed(Aim::Unit(target)), seconds(3)),
            Thunderclap => {
                self.each(enemies, 4, at, |plain, victim| plain.apply(victim, effect(Stunned), Some(RATE * 3 / 2)))
            }
            Boulder => self.delay(RATE * 3 / 2, actor, Delayed::Boulder(at)),
        }
    }

    /// No class has two abilities that are cast.
    pub(super) fn finish_cast(&mut self, actor: u32, aim: Aim) {
        let own = self.unit(actor);
        match (own.class, aim) {
            (Class::Kindler, Aim::Unit(target)) => self.launch(actor, target, Delayed::Firebolt(target)),
            (Class::Mender, Aim::Unit(target)) => self.heal(target, 150),
            _ => self.each(own.side ^ 1, 3, own.place, |plain, victim| {
                plain.batter(actor, victim, 60);
                plain.apply(victim, Effect::new(Stunned, actor), Some(RATE));
            }),
        }
    }

    fn launch(&mut self, actor: u32, target: u32, missile: Delayed) {
        let flight = self.unit(actor).place.distance(self.unit(target).place) as u32 / MISSILE_SPEED;
        self.delay(ticks(flight), actor, missile);
    }

    fn leap(&mut self, unit: u32, to: Place) {
        self.stir_auras(unit);
        self.set_place(unit, to);
        self.stir_auras(unit);
    }
}

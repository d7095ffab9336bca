//! What a tick brings: beats, then what was put off, then expiries.

use super::{
    Plain,
    effect::Effect,
    unit::{MAX_CHARGES, MAX_MANA},
};
use crate::arena::{Ability, Aim, Class, Place, Pool, RATE, Status};

/// More ticks than anything waits.
pub const WHEEL: u32 = 256;
/// Times that haste or distance can change are in ten-thousandths of a second.
pub const SECOND: u32 = 10_000;

pub fn ticks(time: u32) -> u32 {
    (time * RATE).div_ceil(SECOND)
}

/// A beat or an expiry, which is passed over if its effect has ended. They sort in the order that they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timer {
    pub unit: u32,
    /// `None` for the beat of a unit's class.
    pub status: Option<Status>,
    pub id: u32,
}

#[derive(Clone, Copy)]
pub enum Delayed {
    Arrow(u32),
    Firebolt(u32),
    Shard(u32),
    Meteor(Place),
    Boulder(Place),
    Return,
}

#[derive(Default)]
pub struct Due {
    beats: Vec<Timer>,
    delayed: Vec<(u32, Delayed)>,
    pub expiries: Vec<Timer>,
}

impl Plain {
    pub(super) fn due_at(&mut self, tick: u32) -> &mut Due {
        &mut self.wheel[(tick % WHEEL) as usize]
    }

    pub(super) fn delay(&mut self, ticks: u32, holder: u32, delayed: Delayed) {
        match ticks {
            0 => self.arrive(holder, delayed),
            _ => self.due_at(self.now + ticks).delayed.push((holder, delayed)),
        }
    }

    pub(super) fn await_own_beat(&mut self, unit: u32) {
        let seconds = match self.unit(unit).class {
            Class::Footman | Class::Archer => return,
            Class::Colossus => 2,
            _ => 1,
        };
        self.due_at(self.now + seconds * RATE).beats.push(Timer { unit, status: None, id: 0 });
    }

    pub(super) fn await_beat(&mut self, unit: u32, position: usize) {
        let own = self.unit_mut(unit);
        let Effect { status, id, lag, .. } = own.effects[position];
        let period = match status {
            Status::Burning | Status::Poisoned => SECOND,
            Status::Recharging => 5 * SECOND,
            Status::Singing | Status::Storming | Status::Siphoning => own.hasted(SECOND / 2),
            _ => return,
        };
        let wait = period * RATE - lag;
        let ticks = wait.div_ceil(SECOND);
        own.effects[position].lag = ticks * SECOND - wait;
        self.due_at(self.now + ticks).beats.push(Timer { unit, status: Some(status), id });
    }

    fn position_of(&self, Timer { unit, id, .. }: Timer) -> Option<usize> {
        self.unit(unit).effects.iter().position(|effect| effect.id == id)
    }

    pub(super) fn tick(&mut self) {
        self.now += 1;
        let mut due = std::mem::take(self.due_at(self.now));
        due.beats.sort_unstable();
        for timer in due.beats.drain(..) {
            if timer.status.is_none() {
                self.own_beat(timer.unit);
            } else if let Some(position) = self.position_of(timer) {
                self.beat(timer.unit, position);
            }
        }
        for (holder, delayed) in due.delayed.drain(..) {
            self.arrive(holder, delayed);
            self.conclude(holder);
        }
        due.expiries.sort_unstable();
        for timer in due.expiries.drain(..) {
            self.expire(timer);
        }
        // The lists keep their room.
        *self.due_at(self.now) = due;
    }

    fn own_beat(&mut self, unit: u32) {
        self.await_own_beat(unit);
        let own = self.unit(unit);
        let (enemies, place) = (own.side ^ 1, own.place);
        match own.class {
            _ if !own.is_alive() => return,
            Class::Colossus if own.phase() < 3 => return,
            Class::Colossus => self.each(enemies, 4, place, |plain, victim| plain.hurt(unit, victim, 15)),
            Class::Tower => {
                self.grid.find(enemies, 8, place, &mut self.near);
                if let Some(&foe) = self.near.iter().min_by_key(|&&foe| (self.unit(foe).place.distance(place), foe)) {
                    self.try_order(unit, Ability::Shoot, Aim::Unit(foe));
                }
            }
            _ => self.give(unit, Pool::Mana, 10),
        }
        self.conclude(unit);
    }

    fn beat(&mut self, unit: u32, position: usize) {
        self.await_beat(unit, position);
        let own = self.unit(unit);
        let (Effect { status, source, stacks, power, aim, .. }, side, place) =
            (own.effects[position], own.side, own.place);
        match (status, aim) {
            _ if !own.is_alive() => return,
            (Status::Burning, _) => self.hurt(source, unit, power),
            (Status::Poisoned, _) => self.hurt(source, unit, 4 * i32::from(stacks)),
            (Status::Singing, _) => self.each(side, 5, place, |plain, friend| plain.heal(friend, 10)),
            (Status::Recharging, _) => {
                self.give(unit, Pool::Charges, 1);
                if self.unit(unit).pools[Pool::Charges as usize] == MAX_CHARGES {
                    self.end(unit, position);
                }
            }
            (Status::Storming, Aim::Point(eye)) => self.each(side ^ 1, 3, eye, |plain, victim| {
                plain.hurt(unit, victim, 12);
                plain.apply(victim, Effect::new(Status::Chilled, unit).with_power(50), Some(2 * RATE));
            }),
            (Status::Siphoning, Aim::Unit(victim))
                if self.unit(victim).is_alive() && self.unit(victim).place.is_within(10, place) =>
            {
                self.hurt(unit, victim, 20);
                self.heal(unit, 20);
            }
            _ => self.end(unit, position),
        }
        self.conclude(unit);
    }

    fn arrive(&mut self, holder: u32, delayed: Delayed) {
        let enemies = self.unit(holder).side ^ 1;
        match delayed {
            Delayed::Arrow(victim) => self.land_blow(holder, victim),
            Delayed::Firebolt(victim) => {
                self.hurt(holder, victim, 120);
                self.apply(victim, Effect::new(Status::Burning, holder).with_power(15), Some(4 * RATE));
            }
            Delayed::Shard(victim) => {
                self.hurt(holder, victim, 50);
                self.apply(victim, Effect::new(Status::Chilled, holder).with_power(30), Some(2 * RATE));
            }
            Delayed::Meteor(at) => self.each(enemies, 3, at, |plain, victim| plain.hurt(holder, victim, 80)),
            Delayed::Boulder(at) => self.each(enemies, 2, at, |plain, victim| plain.batter(holder, victim, 100)),
            Delayed::Return => {
                self.raise_from_death(holder, self.unit(self.unit(holder).home).place);
                self.give(holder, Pool::Mana, MAX_MANA);
                self.stir_auras(holder);
            }
        }
    }

    fn expire(&mut self, timer: Timer) {
        let Some(position) = self.position_of(timer) else { return };
        let Effect { status, aim, until, .. } = self.unit(timer.unit).effects[position];
        if until == self.now {
            self.end(timer.unit, position);
            if status == Status::Casting {
                self.finish_cast(timer.unit, aim);
            }
            self.conclude(timer.unit);
        }
    }
}

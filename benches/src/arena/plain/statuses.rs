//! The copies of statuses: how they begin, are renewed and end.

use super::{
    Plain,
    effect::{CONTROL, Effect, FOCUS, HARMFUL, INTERRUPT, set_of},
    time::Timer,
};
use crate::arena::{Class, Happening, Pool, RATE, Status};

const PER_SOURCE: u32 = set_of(&[Status::Burning, Status::Poisoned, Status::Chilled]);
const MOST_SHIELDS: usize = 3;

impl Plain {
    /// Applies a status for some ticks, or with no end.
    pub(super) fn apply(&mut self, unit: u32, mut new: Effect, mut ticks: Option<u32>) {
        let (own, Effect { status, source, .. }) = (self.unit(unit), new);
        let immunities = match own.class {
            Class::Tower => HARMFUL,
            Class::Colossus => CONTROL,
            _ => 0,
        };
        if !own.is_alive() || new.is_in(immunities) {
            return;
        }
        if new.is_in(CONTROL) && own.has(Status::Resolute) {
            match own.effects.iter().find(|effect| effect.status == Status::Resolute).map_or(0, |own| own.stacks) {
                3 => return,
                stacks => ticks = ticks.map(|ticks| ticks.div_ceil(1 << stacks)),
            }
        }
        new.until = ticks.map_or(u32::MAX, |ticks| self.now + ticks);
        let Effect { id, stacks, until, .. } = self.renew(unit, new).unwrap_or_else(|| self.begin(unit, new));
        if ticks.is_some() {
            self.due_at(until).expiries.push(Timer { unit, status: Some(status), id });
        }
        self.log.push(Happening::Applied { unit, status, source, stacks });
        if new.is_in(INTERRUPT) {
            self.interrupt(unit);
        }
        if new.is_in(CONTROL) && self.unit(unit).class.is_hero() {
            self.apply(unit, Effect::new(Status::Resolute, unit), Some(6 * RATE));
        }
    }

    fn renew(&mut self, unit: u32, new: Effect) -> Option<Effect> {
        let own = self.unit_mut(unit);
        if !own.has(new.status) || new.status == Status::Shielded {
            return None;
        }
        let is_same =
            |old: &&mut Effect| old.status == new.status && (old.source == new.source || !new.is_in(PER_SOURCE));
        let old = own.effects.iter_mut().find(is_same)?;
        let most_stacks = match new.status {
            Status::Poisoned => 5,
            Status::Resolute => 3,
            _ => 1,
        };
        let until = if new.is_in(CONTROL) { new.until.max(old.until) } else { new.until };
        *old = Effect { stacks: most_stacks.min(old.stacks + new.stacks), until, id: old.id, lag: old.lag, ..new };
        Some(*old)
    }

    fn begin(&mut self, unit: u32, mut new: Effect) -> Effect {
        if new.status == Status::Shielded {
            let mut shields = self.unit(unit).effects.iter().enumerate().filter(|(_, old)| old.status == new.status);
            if let (Some((oldest, _)), Some(_)) = (shields.next(), shields.nth(MOST_SHIELDS - 2)) {
                self.end(unit, oldest);
            }
        }
        self.effects_begun += 1;
        new.id = self.effects_begun;
        let own = self.unit_mut(unit);
        own.statuses |= 1 << new.status as u32;
        own.effects.push(new);
        self.await_beat(unit, self.unit(unit).effects.len() - 1);
        new
    }

    fn interrupt(&mut self, unit: u32) {
        if self.unit(unit).class == Class::Kindler && self.unit(unit).has(Status::Casting) {
            self.give(unit, Pool::Mana, 20);
        }
        self.end_all(unit, FOCUS);
    }

    /// Ends the effect at this position in a unit's list.
    pub(super) fn end(&mut self, unit: u32, position: usize) {
        let own = self.unit_mut(unit);
        let Effect { status, source, .. } = own.effects.remove(position);
        own.statuses = own.effects.iter().fold(0, |set, effect| set | 1 << effect.status as u32);
        self.log.push(Happening::Removed { unit, status, source });
    }

    /// Ends every effect with one of a set of statuses.
    pub(super) fn end_all(&mut self, unit: u32, set: u32) {
        let own = &mut self.units[unit as usize];
        if own.statuses & set != 0 {
            own.statuses &= !set;
            let ended = own.effects.extract_if(.., |effect| effect.is_in(set));
            self.log.extend(ended.map(|Effect { status, source, .. }| Happening::Removed { unit, status, source }));
        }
    }
}

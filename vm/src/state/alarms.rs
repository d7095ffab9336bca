//! When to look at which unit, so that a tick costs what is due and not what exists.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::unit::Slot;

/// How many ticks ahead the wheel reaches: one for each bit of its mask.
const SPOKES: i64 = 64;

/// A wheel of lists for the next few ticks, which is where most alarms fall, and a heap for the rest.
#[derive(Default)]
pub(super) struct Alarms {
    /// The units due at each tick, modulo `SPOKES`. It is made on first use.
    wheel: Vec<Vec<Slot>>,
    /// A bit for each list of the wheel that isn't empty.
    occupied: u64,
    on_wheel: usize,
    later: BinaryHeap<Reverse<(i64, Slot)>>,
}

impl Alarms {
    pub fn copy_from(&mut self, other: &Self) {
        if self.occupied | other.occupied != 0 {
            self.wheel.resize_with(SPOKES as usize, Vec::new);
            self.wheel.iter_mut().for_each(Vec::clear);
            self.wheel.iter_mut().zip(&other.wheel).for_each(|(own, units)| own.extend_from_slice(units));
        }
        (self.occupied, self.on_wheel) = (other.occupied, other.on_wheel);
        self.later.clone_from(&other.later);
    }

    pub fn count(&self) -> usize {
        self.on_wheel + self.later.len()
    }

    pub fn clear(&mut self) {
        self.wheel.iter_mut().for_each(Vec::clear);
        self.later.clear();
        (self.occupied, self.on_wheel) = (0, 0);
    }

    /// Sets an alarm for a `tick` after `now`.
    pub fn set(&mut self, now: i64, tick: i64, unit: Slot) {
        if tick - now <= SPOKES {
            if self.wheel.is_empty() {
                self.wheel.resize_with(SPOKES as usize, Vec::new);
            }
            let spoke = tick.rem_euclid(SPOKES);
            self.wheel[spoke as usize].push(unit);
            self.occupied |= 1 << spoke;
            self.on_wheel += 1;
        } else {
            self.later.push(Reverse((tick, unit)));
        }
    }

    /// Takes the earliest alarms, if they are no later than `until`, and shows `ring` the tick and the unit of each.
    pub fn take_next(&mut self, now: i64, until: i64, mut ring: impl FnMut(i64, Slot)) -> Option<i64> {
        let ahead = self.occupied.rotate_right((now + 1).rem_euclid(SPOKES) as u32).trailing_zeros();
        let on_wheel = if self.occupied == 0 { i64::MAX } else { now + 1 + i64::from(ahead) };
        let tick = self.later.peek().map_or(on_wheel, |&Reverse((tick, _))| tick.min(on_wheel));
        if tick > until {
            return None;
        }
        if tick == on_wheel {
            let spoke = tick.rem_euclid(SPOKES);
            self.occupied &= !(1 << spoke);
            self.on_wheel -= self.wheel[spoke as usize].len();
            self.wheel[spoke as usize].drain(..).for_each(|unit| ring(tick, unit));
        }
        while let Some(&Reverse((_, unit))) = self.later.peek().filter(|Reverse((at, _))| *at == tick) {
            ring(tick, unit);
            self.later.pop();
        }
        Some(tick)
    }
}

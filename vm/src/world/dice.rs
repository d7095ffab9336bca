//! The driver of a real world: seeded draws, a play's scripted ones, and the event log.

use super::{World, notes::Notes};
use crate::{
    Event, Logging,
    batch::native::{Native, NativeFunction},
    bundle::Program,
    draws,
    format::FunctionId,
    limits,
    machine::{Driver, Flow},
    state::Slot,
};

/// Draws that a play has fixed in advance.
#[derive(Clone, Debug, Default)]
pub struct ScriptedDraws {
    values: Vec<i64>,
    used: usize,
    /// The first one that didn't fit its draw: its index, and that draw's lowest and highest values.
    misfit: Option<(usize, i64, i64)>,
}

impl ScriptedDraws {
    /// Appends a die's face, or another draw's value from 0.
    pub fn push(&mut self, value: i64) {
        self.values.push(value);
    }

    /// Those that no draw has taken yet.
    pub fn unused(&self) -> &[i64] {
        &self.values[self.used..]
    }

    /// The first value that was out of its draw's range: its index among all that were pushed, itself, and that range.
    pub fn misfit(&self) -> Option<(usize, i64, std::ops::RangeInclusive<i64>)> {
        // A draw that has been undone was never taken.
        let (index, lowest, highest) = self.misfit.filter(|&(index, ..)| index < self.used)?;
        Some((index, self.values[index], lowest..=highest))
    }
}

#[derive(Default)]
pub(super) struct Recorder {
    pub logging: Logging,
    pub events: Vec<Event>,
    pub scripted: ScriptedDraws,
    pub notes: Notes,
    /// The room that long lists of tags have taken since the log was last empty, counted in events.
    spilled: usize,
}

/// How far the log and the scripted draws had got.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize, usize);

impl Recorder {
    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark(self.events.len(), self.scripted.used)
    }

    #[inline(always)]
    pub fn rewind(&mut self, Mark(events, used): Mark) {
        self.events.truncate(events);
        self.scripted.used = used;
    }

    /// Whether draws come straight from the generator and nothing is logged.
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.logging == Logging::Off && self.scripted.used == self.scripted.values.len()
    }

    pub fn log(&mut self, event: Event) {
        if self.events.is_empty() {
            self.spilled = 0;
        }
        if self.logging != Logging::Off && self.events.len() + self.spilled < limits::EVENTS {
            if let Event::Damaged { tags, .. } = &event {
                self.spilled += tags.iter().count() * size_of::<u16>() / size_of::<Event>();
            }
            self.events.push(event);
        }
    }

    /// Puts a scripted value in the place of a draw, if there is one, and logs the result.
    #[inline(never)]
    fn intervene(&mut self, mut value: i64, lowest: i64, highest: i64) -> i64 {
        let scripted = &mut self.scripted;
        if let Some(&wanted) = scripted.unused().first() {
            value = wanted.clamp(lowest, highest);
            scripted.misfit.take_if(|&mut (index, ..)| index >= scripted.used);
            if value != wanted {
                scripted.misfit.get_or_insert((scripted.used, lowest, highest));
            }
            scripted.used += 1;
        }
        if self.logging == Logging::EventsAndDraws {
            self.log(Event::Drew { value: value as u64, lowest: lowest as u64, highest: highest as u64 });
        }
        value
    }
}

pub(crate) struct Dice<'a> {
    pub(super) cursor: u64,
    /// Whose stream the cursor comes from.
    pub(super) owner: Slot,
    pub(super) native: Option<&'a Native>,
    pub(super) recorder: &'a mut Recorder,
}

impl Dice<'_> {
    #[inline(always)]
    fn next(&mut self, lowest: i64, size: i64) -> i64 {
        self.cursor = self.cursor.wrapping_add(draws::DRAW_STEP);
        let value = lowest + draws::draw(self.cursor, size as u64) as i64;
        if self.recorder.is_idle() { value } else { self.recorder.intervene(value, lowest, lowest + size - 1) }
    }
}

impl Driver for Dice<'_> {
    #[inline(always)]
    fn draw(&mut self, size: i64, edges: impl Iterator<Item = i64>) -> Flow<i64> {
        let value = self.next(0, size);
        if self.recorder.notes.is_on {
            let alike = edges.fold(0..size, |alike, edge| {
                if edge <= value { alike.start.max(edge)..alike.end } else { alike.start..alike.end.min(edge) }
            });
            self.recorder.notes.add(self.owner, self.cursor, 1, size, alike);
        }
        Ok(value)
    }

    #[inline(always)]
    fn choose(&mut self, size: i64) -> Flow<i64> {
        let value = self.next(0, size);
        if self.recorder.notes.is_on {
            self.recorder.notes.add(self.owner, self.cursor, 1, size, value..value + 1);
        }
        Ok(value)
    }

    #[inline(always)]
    fn roll(&mut self, count: i64, sides: i64) -> Flow<i64> {
        let sum = (0..count).map(|_| self.next(1, sides)).sum();
        if self.recorder.notes.is_on {
            self.recorder.notes.add(self.owner, self.cursor, count, sides, sum - count..sum - count + 1);
        }
        Ok(sum)
    }

    #[inline(always)]
    fn native<'n>(&self, program: &Program, function: FunctionId) -> Option<&'n NativeFunction>
    where
        Self: 'n,
    {
        self.native.filter(|_| self.recorder.is_idle())?.function(program, function)
    }

    #[inline(always)]
    fn cursor(&mut self) -> Option<&mut u64> {
        Some(&mut self.cursor)
    }

    #[inline(always)]
    fn is_logging(&self) -> bool {
        self.recorder.logging != Logging::Off
    }

    fn log(&mut self, event: Event) {
        self.recorder.log(event);
    }
}

impl World {
    /// The draws that a play has fixed. They come before the generator's, and are not part of a save.
    #[doc(hidden)]
    pub fn scripted_draws(&mut self) -> &mut ScriptedDraws {
        &mut self.recorder.scripted
    }
}

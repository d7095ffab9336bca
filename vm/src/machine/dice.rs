//! Where a root's draws come from.

/// Draws that a play has fixed in advance.
#[derive(Clone, Debug, Default)]
pub struct ScriptedDraws {
    values: Vec<i64>,
    /// How many of them no draw has taken yet.
    pub(crate) left: usize,
    /// The first one that didn't fit its draw: its index, and that draw's lowest and highest values.
    misfit: Option<(usize, i64, i64)>,
}

impl ScriptedDraws {
    /// Appends a die's face, or another draw's value from 0.
    pub fn push(&mut self, value: i64) {
        self.values.push(value);
        self.left += 1;
    }

    fn used(&self) -> usize {
        self.values.len() - self.left
    }

    /// Those that no draw has taken yet.
    pub fn unused(&self) -> &[i64] {
        &self.values[self.used()..]
    }

    /// The first value that was out of its draw's range: its index among all that were pushed, itself, and that range.
    pub fn misfit(&self) -> Option<(usize, i64, std::ops::RangeInclusive<i64>)> {
        // A draw that has been undone was never taken.
        let (index, lowest, highest) = self.misfit.filter(|&(index, ..)| index < self.used())?;
        Some((index, self.values[index], lowest..=highest))
    }

    /// Takes the next, of those that are left, for a draw of this range.
    #[cold]
    pub(super) fn take(&mut self, lowest: i64, highest: i64) -> i64 {
        let used = self.used();
        let value = self.values[used].clamp(lowest, highest);
        self.misfit.take_if(|&mut (index, ..)| index >= used);
        if value != self.values[used] {
            self.misfit.get_or_insert((used, lowest, highest));
        }
        self.left -= 1;
        value
    }
}

/// Where a real world's draws come from.
#[derive(Default)]
pub(crate) struct Dice {
    /// See [`draws`](crate::draws).
    pub cursor: u64,
    pub scripted: ScriptedDraws,
}

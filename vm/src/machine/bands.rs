//! The bands that an order has entered.

/// The bands that the ordered ability has entered, each once, in the order that it did.
#[derive(Default)]
pub(crate) struct Bands {
    /// 0, or one more than the first. Most orders enter one band at most, and native code writes this itself.
    pub first: u32,
    pub later: Vec<u16>,
}

impl Bands {
    /// What a cancelled order has first. No band has this number.
    pub const CANCELLED: u16 = crate::limits::NAMES as u16;

    pub fn cancel(&mut self) {
        if let Some(of_head) = std::mem::replace(&mut self.first, u32::from(Self::CANCELLED) + 1).checked_sub(1) {
            self.later.insert(0, of_head as u16);
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.first > Self::CANCELLED.into()
    }

    pub fn clear(&mut self) {
        self.first = 0;
        self.later.clear();
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = u16> + '_ {
        let count = usize::from(self.first > 0) + self.later.len();
        (0..count).map(|at| at.checked_sub(1).map_or_else(|| (self.first - 1) as u16, |at| self.later[at]))
    }

    pub fn contains(&self, band: u16) -> bool {
        self.iter().any(|own| own == band)
    }

    pub fn insert(&mut self, band: u16) {
        if self.first == 0 {
            self.first = u32::from(band) + 1;
        } else if !self.contains(band) {
            self.later.push(band);
        }
    }
}

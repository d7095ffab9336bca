//! Auras. All are judged once the game has moved its units, and after that only those near a death, a leap or a return.

use super::Plain;
use crate::arena::{Class, Happening, Status};

const RANGE: i32 = 6;

/// Whose aura it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aura {
    Warden,
    Tower,
    Piper,
    Colossus,
}

pub fn aura_of(class: Class) -> Option<(Aura, Status)> {
    match class {
        Class::Warden => Some((Aura::Warden, Status::Guarded)),
        Class::Tower => Some((Aura::Tower, Status::Guarded)),
        Class::Piper => Some((Aura::Piper, Status::Quickened)),
        Class::Colossus => Some((Aura::Colossus, Status::Cowed)),
        _ => None,
    }
}

impl Plain {
    /// Marks the auras that may reach a unit that is about to leave its place, or has just come to it.
    pub(super) fn stir_auras(&mut self, unit: u32) {
        let (place, own_side) = (self.unit(unit).place, self.unit(unit).side);
        for side in 0..2 {
            self.grid.find(side, RANGE, place, &mut self.near);
            for &near in &self.near {
                let aura = aura_of(self.units[near as usize].class);
                let matters =
                    aura.is_some_and(|(aura, _)| near == unit || (aura == Aura::Colossus) != (side == own_side));
                if matters && !self.stale_aura_sources.contains(&near) {
                    self.stale_aura_sources.push(near);
                }
            }
        }
    }

    #[inline]
    pub(super) fn update_auras(&mut self) {
        if std::mem::take(&mut self.has_moved) {
            self.stale_aura_sources.clone_from(&self.aura_sources);
        }
        while let Some(source) = self.stale_aura_sources.pop() {
            self.update_aura(source);
        }
    }

    fn update_aura(&mut self, source: u32) {
        let own = &self.units[source as usize];
        let Some((aura, status)) = aura_of(own.class) else { return };
        self.near.clear();
        if own.is_alive() && (aura != Aura::Colossus || own.phase() > 1) {
            let side = own.side ^ u8::from(aura == Aura::Colossus);
            self.grid.find(side, RANGE, own.place, &mut self.near);
        }
        if self.near == own.reached {
            return;
        }
        let before = std::mem::take(&mut self.unit_mut(source).reached);
        for &unit in before.iter().filter(|unit| !self.near.contains(unit)) {
            self.units[unit as usize].auras[aura as usize] -= 1;
            self.log.push(Happening::Removed { unit, status, source });
        }
        for &unit in self.near.iter().filter(|unit| !before.contains(unit)) {
            self.units[unit as usize].auras[aura as usize] += 1;
            self.log.push(Happening::Applied { unit, status, source, stacks: 1 });
        }
        self.units[source as usize].reached = std::mem::replace(&mut self.near, before);
    }
}

//! Pools, healing, damage and death.

use ledger_vm::draws;

use super::{
    Plain,
    effect::set_of,
    time::Delayed,
    unit::{MAX_CHARGES, MAX_MANA},
};
use crate::arena::{Happening, Pool, RATE, Status};

impl Plain {
    /// Adds to a pool, or takes from it.
    pub(super) fn give(&mut self, unit: u32, pool: Pool, amount: i32) {
        let own = &mut self.units[unit as usize];
        let (from, phase) = (own.pools[pool as usize], own.phase());
        let to = (from + amount).clamp(0, [own.class.max_health(), MAX_MANA, MAX_CHARGES][pool as usize]);
        if to != from {
            own.pools[pool as usize] = to;
            self.log.push(Happening::PoolChanged { unit, pool, to });
            if own.phase() != phase {
                self.stale_aura_sources.push(unit);
            }
        }
    }

    pub(super) fn heal(&mut self, unit: u32, amount: i32) {
        if self.unit(unit).is_alive() {
            let amount = if self.unit(unit).has(Status::Wounded) { amount / 2 } else { amount };
            self.log.push(Happening::Healed { unit, amount });
            self.give(unit, Pool::Health, amount);
        }
    }

    /// What an attack does when it arrives.
    pub(super) fn land_blow(&mut self, attacker: u32, victim: u32) {
        let own = self.unit(attacker);
        let is_crit = own.class.is_hero() && draws::draw(own.stream.wrapping_add(draws::DRAW_STEP), 100) < 20;
        let (amount, is_bristling) = (own.might() << u8::from(is_crit), self.unit(victim).has(Status::Bristling));
        self.log.push(Happening::Rolled { unit: attacker, is_crit });
        self.batter(attacker, victim, amount);
        if is_bristling {
            self.hurt(victim, attacker, 10);
        }
    }

    /// Physical damage.
    pub(super) fn batter(&mut self, dealer: u32, victim: u32, amount: i32) {
        self.hurt(dealer, victim, amount * 100 / (100 + self.unit(victim).armor()));
    }

    /// Damage that armour doesn't lessen.
    pub(super) fn hurt(&mut self, dealer: u32, victim: u32, mut amount: i32) {
        while amount > 0 && self.unit(victim).has(Status::Shielded) {
            let effects = &mut self.unit_mut(victim).effects;
            let oldest = effects.iter().position(|effect| effect.status == Status::Shielded).expect("a shield");
            let absorbed = amount.min(effects[oldest].power);
            amount -= absorbed;
            effects[oldest].power -= absorbed;
            if effects[oldest].power == 0 {
                self.end(victim, oldest);
            }
        }
        let amount = amount.min(self.unit(victim).health());
        if amount > 0 {
            self.give(victim, Pool::Health, -amount);
            self.log.push(Happening::Damaged { victim, dealer, amount });
            if !self.unit(victim).is_alive() {
                self.bury(victim, dealer);
            }
        }
    }

    fn bury(&mut self, unit: u32, killer: u32) {
        self.log.push(Happening::Died { unit, killer });
        self.end_all(unit, const { !set_of(&[Status::Recharging]) });
        self.stir_auras(unit);
        self.grid.remove(unit, self.unit(unit).side, self.unit(unit).place);
        if self.unit(unit).class.is_hero() {
            self.delay(8 * RATE, unit, Delayed::Return);
        }
    }
}

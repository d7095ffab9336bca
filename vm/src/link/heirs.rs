//! Which archetypes inherit which, for `is`.

use std::sync::OnceLock;

use crate::format::{Catalog, Operand};
use crate::verify::dependency_order;

/// The most that the archetypes which `is` asks for, times all archetypes and their `from`s, may come to.
const MOST_VISITS: usize = 1 << 28;

pub struct Heirs {
    /// The archetypes, each after its parents.
    order: Vec<u16>,
    /// For each archetype, once it has been asked for, a bit for each that is or inherits it.
    bits: Box<[OnceLock<Box<[u64]>>]>,
}

impl Heirs {
    pub(super) fn new(catalog: &Catalog) -> Result<Self, String> {
        let code = catalog.functions.iter().flat_map(|function| &function.code);
        let mut asked: Vec<u16> = code.filter_map(|instr| instr.operand(Operand::Archetype)).collect();
        asked.sort_unstable();
        asked.dedup();
        let parents: Vec<Vec<u16>> = catalog.archetypes.iter().map(|own| own.parents.clone()).collect();
        if asked.len() * parents.iter().map(|own| 1 + own.len()).sum::<usize>() > MOST_VISITS {
            return Err("`is` asks for too many of too many archetypes".to_owned());
        }
        let mut order = dependency_order(&parents).ok_or("an archetype descends from itself")?;
        order.reverse();
        Ok(Self { order, bits: parents.iter().map(|_| OnceLock::new()).collect() })
    }

    /// Whether an archetype is `ancestor` or inherits it.
    pub fn is(&self, catalog: &Catalog, archetype: u16, ancestor: u16) -> bool {
        let has = |bits: &[u64], at: u16| bits[usize::from(at / 64)] >> (at % 64) & 1 != 0;
        let bits = self.bits[usize::from(ancestor)].get_or_init(|| {
            let mut bits = vec![0; self.order.len().div_ceil(64)];
            for &own in &self.order {
                let is_heir =
                    own == ancestor || catalog.archetypes[usize::from(own)].parents.iter().any(|&at| has(&bits, at));
                bits[usize::from(own / 64)] |= u64::from(is_heir) << (own % 64);
            }
            bits.into()
        });
        has(bits, archetype)
    }
}

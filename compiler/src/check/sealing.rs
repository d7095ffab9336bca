//! Encodes the finished catalog, and has the VM confirm what only it can: that it loads, and how new units start.

use ledger_vm::{
    Bundle, Number, World,
    format::{Archetype, Fill, Rules, envelope},
};

use super::Checker;
use crate::{
    diagnostic::{Code, wording::quoted},
    syntax::{Pos, ast::Name},
};

/// Room for a new unit's `on applied` blocks, which may be what fills its life pool.
const STEPS: u64 = 100;
const UNITS: u32 = 100;

impl Checker<'_, '_> {
    /// The bytes of the bundle. `start` is where a fault of the whole catalog is reported.
    pub(super) fn seal(&mut self, archetypes: &[Name<'_>], start: Pos) -> Vec<u8> {
        let bytes = self.catalog.to_bytes();
        let problem = match Bundle::load(&bytes) {
            Ok(bundle) => {
                self.check_life(&bundle, archetypes);
                return bytes;
            }
            Err(_) if bytes.len() as u64 > envelope::BUNDLE.largest => {
                format!("this catalog builds to more than {} MiB", envelope::BUNDLE.largest >> 20)
            }
            Err(error) => format!("this catalog builds to a bundle that can't be loaded: {error}"),
        };
        self.report(Code::Limit, start, problem).hint("split it into several catalogs");
        Vec::new()
    }

    /// Warns of each archetype that could hold life but is made with none, and so can be neither hurt nor found.
    fn check_life(&mut self, bundle: &Bundle, names: &[Name<'_>]) {
        let (Some(life), Some(&index)) = (bundle.life_pool(), self.catalog.damage.last()) else { return };
        let pool = self.catalog.pools[usize::from(index)].name.clone();
        let mut world = World::new(bundle, 0);
        world.set_step_limit(STEPS);
        world.set_unit_limit(UNITS);
        for ((id, archetype), name) in bundle.all().zip(&bundle.catalog().archetypes).zip(names) {
            let is_side = self.catalog.allegiance.is_some() && is_blank(archetype);
            if is_side || archetype.is_thing || archetype.pools.contains(&(index, Fill::Full)) {
                continue;
            }
            let Ok(unit) = world.make(id).finish() else { continue };
            let has_max = world.pool_max(unit, life).is_ok_and(|max| max > Number::ZERO);
            let is_empty = world.pool(unit, life).is_ok_and(|amount| amount == Number::ZERO);
            if world.unmake(unit).is_ok() && has_max && is_empty {
                let message = format!("{} has a max for {}, but starts with none", quoted(name.text), quoted(&pool));
                self.report(Code::StartsEmpty, name.pos, message).hint(format!(
                    "add `full {pool}`; with an empty life pool, it is left out of queries as a side is"
                ));
            }
        }
    }
}

/// An archetype with no lines is how a side is written, and a side can't avoid a max that is constant.
fn is_blank(archetype: &Archetype) -> bool {
    let Archetype { parents, bases, pools, starts, rules, carries, .. } = archetype;
    parents.is_empty()
        && bases.is_empty()
        && pools.is_empty()
        && starts.is_empty()
        && carries.is_empty()
        && *rules == Rules::default()
}

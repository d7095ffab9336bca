//! Filling in texts.

use godot::prelude::*;

use super::{LedgerWorld, orders::Given};
use crate::{
    arguments::{Aim, Options},
    error::Fallible,
    texts::LedgerText,
    values::{Unit, count, some_unit},
};

#[godot_api(secondary)]
impl LedgerWorld {
    /// The `text` of an ability, or `null` if it has none. It takes what `order` does, but checks nothing, and needs no target.
    #[func]
    fn get_ability_text(
        &self,
        actor: Unit,
        ability: StringName,
        #[opt(default = Aim::none())] target: Aim,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<Option<Gd<LedgerText>>> {
        self.read(|world, rules| {
            let given = Given::new(world, rules, actor, &ability, &target, &options)?;
            Ok(world.ability_text(given.order())?.map(LedgerText::wrap))
        })
    }

    /// The `text` of a status, for the unit's oldest copy in force; `null` if the status has none.
    #[func]
    fn get_status_text(&self, unit: Unit, status: StringName) -> Fallible<Option<Gd<LedgerText>>> {
        self.read(|world, rules| Ok(world.status_text(some_unit(unit)?, rules.id(&status)?)?.map(LedgerText::wrap)))
    }

    /// The same for the copy at an index of `get_copies`.
    #[func]
    fn get_copy_text(&self, unit: Unit, copy: i64) -> Fallible<Option<Gd<LedgerText>>> {
        self.read(|world, _| {
            Ok(world.copy_text(some_unit(unit)?, count(copy, "a copy's index")?)?.map(LedgerText::wrap))
        })
    }

    /// The `text` of a unit's or a thing's archetype, or `null`.
    #[func]
    fn get_unit_text(&self, unit: Unit) -> Fallible<Option<Gd<LedgerText>>> {
        self.read(|world, _| Ok(world.unit_text(some_unit(unit)?)?.map(LedgerText::wrap)))
    }
}

//! Saves, rollback and hot reload.

use godot::prelude::*;
use ledger_vm::{Bundle, Kind, LoadError, Logging, Patch, UnitId, World};

use super::{LedgerWorld, State};
use crate::{
    bundle::LedgerBundle,
    error::{Failure, Fallible},
    values::{record, unit_value},
};

fn patch_value(patch: &Patch) -> VarDictionary {
    let name = |(kind, name): (Kind, &str)| record! { "kind": kind.to_string(), "name": StringName::from(name) };
    let copy =
        |(holder, status): (UnitId, &str)| record! { "holder": unit_value(holder), "status": StringName::from(status) };
    let block = |(holder, owner, number): (UnitId, &str, u32)| {
        record! { "holder": unit_value(holder), "owner": StringName::from(owner), "number": number }
    };
    let renamed = |(kind, old, new): (Kind, &str, &str)| {
        record! { "kind": kind.to_string(), "old_name": StringName::from(old), "new_name": StringName::from(new) }
    };
    let unit = |(unit, name): (UnitId, &str)| record! { "unit": unit_value(unit), "archetype": StringName::from(name) };
    let (old_rate, new_rate) = patch.rate_change().unwrap_or_default();
    record! {
        "added": patch.added().map(name).collect::<Array<VarDictionary>>(),
        "dropped": patch.dropped().map(name).collect::<Array<VarDictionary>>(),
        "renamed": patch.renamed().map(renamed).collect::<Array<VarDictionary>>(),
        "dropped_units": patch.dropped_units().map(unit).collect::<Array<VarDictionary>>(),
        "dropped_copies": patch.dropped_copies().map(copy).collect::<Array<VarDictionary>>(),
        "dropped_blocks": patch.dropped_blocks().map(block).collect::<Array<VarDictionary>>(),
        "died": patch.died().map(unit_value).collect::<PackedInt64Array>(),
        "old_rate": old_rate,
        "new_rate": new_rate,
        "changes_ids": patch.changes_ids(),
        "text": patch.to_string(),
    }
}

fn some_world(world: Option<Gd<LedgerWorld>>) -> Fallible<Gd<LedgerWorld>> {
    world.ok_or_else(|| Failure::new("the other world is null"))
}

impl LedgerWorld {
    fn open_with(
        bundle: Option<Gd<LedgerBundle>>,
        load: impl FnOnce(&Bundle) -> Result<(World, Patch), LoadError>,
    ) -> Fallible<VarDictionary> {
        let rules = LedgerBundle::rules_of(bundle)?;
        let (mut world, patch) = load(&rules.bundle)?;
        world.set_logging(Logging::Events);
        Ok(record! { "world": Self::wrap(world, rules), "patch": patch_value(&patch) })
    }

    fn become_copy(&self, source: Option<Gd<Self>>, copy: fn(&mut State, &State) -> Fallible<()>) -> Fallible<bool> {
        let (source, mut state) = (some_world(source)?, self.lock()?);
        if source != self.to_gd() {
            copy(&mut state, &*source.bind().lock()?)?;
            self.outbox.clear();
        }
        Ok(true)
    }
}

#[godot_api(secondary)]
impl LedgerWorld {
    /// The whole world as bytes, draws included, but not its rules or callables. Later releases will open it.
    #[func]
    fn save(&self) -> Fallible<PackedByteArray> {
        Ok(self.lock()?.world.save().into())
    }

    /// Opens a save, which may come from anywhere. Returns the `world`, and a `patch` like that of `reload`, which
    /// tells what a change of bundle has done to it; or an empty dictionary if it can't be opened.
    #[func]
    fn open(bundle: Option<Gd<LedgerBundle>>, bytes: PackedByteArray) -> Fallible<VarDictionary> {
        Self::open_with(bundle, |rules| World::load(rules, bytes.as_slice()))
    }

    /// The same for a save whose rules have lost archetypes, as when a mod is removed. It leaves out their units, with what
    /// those hold in their zones. The patch's `dropped_units` has each `unit` and its `archetype`.
    #[func]
    fn open_dropping(bundle: Option<Gd<LedgerBundle>>, bytes: PackedByteArray) -> Fallible<VarDictionary> {
        Self::open_with(bundle, |rules| World::load_dropping(rules, bytes.as_slice()))
    }

    /// Moves the world to new rules, matching everything by name. A unit takes its archetype's new bases, except
    /// those that a rule or the game has set.
    ///
    /// Returns what was `added` and `dropped` (each a `kind` and a `name`), the units that `died` of it, the
    /// `old_rate` and `new_rate` if they differ, and all of it as `text`; or an empty dictionary if it fails.
    ///
    /// `changes_ids` tells whether any name has come, gone or moved, even one that isn't listed, such as a band's.
    /// `renamed` lists the names that a `renamed` has carried over, each a `kind`, an `old_name` and a `new_name`.
    /// `dropped_copies` lists the copies that the new rules leave no place for, each a `holder` and a `status`.
    /// `dropped_blocks` lists the waiting `after` blocks that will never run, each a `holder`, the `owner` that it
    /// stood in, and its `number` among that one's `after`s, from 1.
    #[func]
    fn reload(&self, bundle: Option<Gd<LedgerBundle>>) -> Fallible<VarDictionary> {
        let (rules, mut state) = (LedgerBundle::rules_of(bundle)?, self.lock()?);
        let patch = state.world.reload(&rules.bundle)?;
        state.rules = rules;
        Ok(patch_value(&patch))
    }

    /// A copy, with the same units, clock, draws, facts and callables, and nothing connected to its signals.
    #[func]
    fn duplicate(&self) -> Fallible<Option<Gd<Self>>> {
        let state = self.lock()?;
        Ok(Some(Self::wrap(state.world.clone(), state.rules.clone())))
    }

    /// Becomes a copy of `source`, with its rules and callables, in the memory that it has: the way to take a snapshot.
    /// Its connections stay, and no signal is emitted.
    #[func]
    fn copy_from(&self, source: Option<Gd<Self>>) -> Fallible<bool> {
        self.become_copy(source, |state, source| {
            state.world.clone_from(&source.world);
            state.rules = source.rules.clone();
            Ok(())
        })
    }

    /// Becomes a copy of `source` in which to ask "what if". Change it, and then ask it anything. Stats and auras follow such
    /// changes, but no trigger or `before` block runs for them, so they give away no roll. Orders and forecasts run as ever.
    #[func]
    fn suppose(&self, source: Option<Gd<Self>>) -> Fallible<bool> {
        if source.as_ref() == Some(&self.to_gd()) {
            return Err(Failure::new("a world is supposed from another, such as the one that it is a `duplicate` of"));
        }
        self.become_copy(source, |state, source| {
            state.world.suppose(&source.world);
            state.rules = source.rules.clone();
            Ok(())
        })
    }

    /// Goes back to a snapshot. It keeps its own callables and rules: with a snapshot from before a reload, it fails.
    #[func]
    fn roll_back(&self, snapshot: Option<Gd<Self>>) -> Fallible<bool> {
        self.become_copy(snapshot, |state, snapshot| Ok(state.world.roll_back(&snapshot.world)?))
    }

    /// A hash of the state, the same on every machine, for lockstep peers to compare.
    #[func]
    fn get_state_hash(&self) -> Fallible<i64> {
        Ok(self.lock()?.world.state_hash().cast_signed())
    }

    /// The first field in which two worlds differ, as `unit`, `field`, `value`, `other_value` and `text`; or an empty
    /// dictionary if there is none.
    #[func]
    fn diff(&self, other: Option<Gd<Self>>) -> Fallible<VarDictionary> {
        let (other, state) = (some_world(other)?, self.lock()?);
        let difference = if other == self.to_gd() { None } else { state.world.diff(&other.bind().lock()?.world) };
        Ok(difference.map_or_else(VarDictionary::new, |difference| {
            record! {
                "unit": unit_value(difference.unit()),
                "field": difference.field(),
                "value": difference.values().0,
                "other_value": difference.values().1,
                "text": difference.to_string(),
            }
        }))
    }
}

//! Saves, patches, the state hash and diffs. All of them work on one plain form of a world's state, in `format`.

mod capture;
mod check;
mod copies;
mod diff;
mod dropping;
mod format;
mod patch;
mod resting;
mod restore;
mod things;

pub use diff::Difference;
pub use format::SAVE;
use format::{Contents, Save};
pub use patch::Patch;
use patch::Renumbering;

use crate::format::Rules;
use crate::{
    Bundle, Kind, LoadError, World, hashing::absorb, hashing::absorb_bytes, limits, state::Store, wire::Writer,
};

impl World {
    /// The whole world as bytes, draws included, the same on every machine. Later releases will open it.
    ///
    /// It doesn't hold the rules, the event log or fact callbacks.
    pub fn save(&self) -> Vec<u8> {
        SAVE.seal(&Save::of(self))
    }

    /// Opens a save. With the bundle that it was made with, the world goes on exactly as the saved one would have, and
    /// the patch is empty. With any other, it moves over by name as in [`reload`](Self::reload).
    ///
    /// Everything is checked, so a save from anywhere is safe to open. Unit handles are the saved world's. The log is
    /// off, and no fact has a callback.
    pub fn load(bundle: &Bundle, bytes: &[u8]) -> Result<(Self, Patch), LoadError> {
        restore::restore(&Self::open(bundle, bytes)?, bundle)
    }

    /// Opens a save whose rules have lost archetypes, as when a mod is removed. Where [`load`](Self::load) would fail with
    /// [`LoadError::MissingArchetype`], this leaves out their units as `unmake` would, with what their zones hold. No trigger
    /// runs. The patch [lists them](Patch::dropped_units), so a game can ask its player before it saves over the file.
    pub fn load_dropping(bundle: &Bundle, bytes: &[u8]) -> Result<(Self, Patch), LoadError> {
        let mut save = Self::open(bundle, bytes)?;
        let units = dropping::drop_units(&mut save, &bundle.program);
        let (world, mut patch) = restore::restore(&save, bundle)?;
        patch.units = units;
        Ok((world, patch))
    }

    fn open(bundle: &Bundle, bytes: &[u8]) -> Result<Save, LoadError> {
        let invalid = |problem| LoadError::Invalid { what: SAVE.noun, problem };
        let save = SAVE.open(bytes)?;
        check::check(&save).map_err(invalid)?;
        // A save has a byte or more for each of its own cells, but many units with no fields could meet a bundle with
        // thousands.
        let Contents { generations, statuses, waiting, things, .. } = &save.contents;
        let most_words = bundle.program.catalog.functions.iter().map(|own| u64::from(own.arguments)).max().unwrap_or(0);
        let cells = generations.len() as u64 * bundle.program.layout.columns as u64;
        let cells = cells + things.things.len() as u64 * things::most_cells(&bundle.program);
        let paces = |rules: &Rules| rules.every.iter().filter(|own| own.pace.is_some()).count() as u64;
        let most_paces = bundle.program.catalog.all_rules().map(paces).max().unwrap_or(0);
        let clocks = 4 * most_paces * (generations.len() + statuses.len() + 2 * things.things.len()) as u64;
        let needed = 8 * (cells + clocks + (statuses.len() + waiting.len()) as u64 * most_words);
        if needed > (bytes.len() as u64 * limits::SAVE_GROWTH).max(limits::MADE_BYTES as u64) {
            let problem = format!("with this bundle its units would take {needed} bytes, too many for its size");
            return Err(invalid(problem));
        }
        Ok(save)
    }

    /// Moves the world to new rules, matching everything by name or by a `renamed`. If it fails, the world is as it was.
    ///
    /// Unit handles, draws, limits and fact callbacks stay. A unit takes its archetype's new bases, except those that a
    /// rule or the game has set. Auras are judged anew, and a waiting `after` block goes on if the one in its place can use
    /// the names that it holds. No trigger runs. If the patch [changes ids](Patch::changes_ids), look them up again in the new
    /// bundle. Drain the log first: the events in it carry the old ids.
    ///
    /// It fails with [`LoadError::MissingArchetype`] if a unit's archetype is gone.
    pub fn reload(&mut self, bundle: &Bundle) -> Result<Patch, LoadError> {
        let save = Save::of(self);
        let (mut patched, mut patch) = restore::restore(&save, bundle)?;
        patch.changes_ids = self.bundle.program.stamp != bundle.program.stamp;
        patched.state_mut().set_limits(self.state().step_limit, self.state().work_limit);
        patched.state_mut().capped.count = self.state().capped.count;
        let indexes = Renumbering::new(&save.names, &bundle.program).0;
        for (fact, answers) in indexes.kept(Kind::Fact, self.state().facts.answers()) {
            patched.state_mut().facts.edit(fact, |own| own.callbacks.clone_from(&answers.callbacks));
            answers.callbacks.map.as_ref().inspect(|map| patched.bind_map(fact, map));
        }
        self.track_renames(patch.renamed().filter(|own| own.0 == Kind::Archetype).map(|(_, old, new)| (old, new)));
        self.replace_keeping_log(&patched);
        Ok(patch)
    }

    /// A hash of all that a save holds but the names, and of the stats of every unit but things, for lockstep peers to compare.
    ///
    /// It is the same on every machine and engine, and across a save and load. It finds accidents, not cheats.
    pub fn state_hash(&self) -> u64 {
        let bytes = Writer::write_all(&Contents::of(self), 0).bytes;
        let state = self.state();
        (0..self.bundle.program.catalog.stats.len() as u16).fold(absorb_bytes(0, &bytes), |hash, stat| {
            (1..state.slot_count()).fold(hash, |hash, unit| absorb(hash, state.cell(unit, stat) as u64))
        })
    }

    /// The first field in which two worlds differ, or `None` if their names and all that is hashed are the same.
    pub fn diff(&self, other: &Self) -> Option<Difference> {
        diff::first_difference(self, other)
    }
}

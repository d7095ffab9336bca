//! Like things in like states, of which any one can stand for another.
//!
//! ```text
//! repeat 7
//!   put random(thing card in holder.Deck) in holder.Hand
//! ```
//!
//! With 4 cards of one kind and 56 of another, this ends in 5 states rather than 386,206,920.
//!
//! A *class* is things that differ only in their homes or in being gone, and follow each other in unit order among those of their archetype. That
//! its members are interchangeable is a guess, like an [abstraction](super::abstraction)'s: it is wrong once one is changed, or
//! named by a handle, or held while the order among them matters. That one is then *told apart*, and if the class has been merged,
//! the search starts over.
//!
//! A forecast of one order guesses more, for each archetype: that no order among its things shows, and that only what has
//! been made of their cells sets them apart. A deck of 52 is then 4 classes for `card.Suit`, and 2 for `card.Rank = 1`.

use std::hash::Hash;

use crate::format::Rules;
use crate::state::{Slot, State, Store, is_thing};
use crate::{hashing::QuickMap, hashing::QuickSet, link::Column, link::LinkAt, link::Program};

/// The address of some code, and an instruction of it.
type Reader = (usize, usize);
/// Stands for any reader that takes a value as it is.
pub(super) const ANYWHERE: Reader = (0, 0);

#[derive(Default)]
pub(crate) struct Likeness {
    /// For each archetype that has been looked at, its classes of two or more, each in unit order.
    pub(super) classes: QuickMap<u16, Vec<Vec<Slot>>>,
    /// An index into those of the thing's archetype.
    pub(super) class_of: QuickMap<Slot, usize>,
    /// Each is in no class. One that is `true` leaves the rest of its class in none either.
    apart: QuickMap<Slot, bool>,
    /// The members of the classes that this pass has merged.
    merged: QuickSet<Slot>,
    /// Whether things are alike until a read tells them apart, whatever their cells and order.
    pub merges_by_reads: bool,
    /// The archetypes for which that guess has failed.
    exact_archetypes: QuickSet<u16>,
    /// Of one archetype, the things that no read has told apart have one label, which is 0 at first.
    labels: QuickMap<Slot, usize>,
    last_label: usize,
    /// Each read that is known to make the same of all the things with an archetype and a label.
    harmless: QuickSet<(Reader, Column, u16, usize)>,
    /// How many labels each has split.
    splits: QuickMap<Reader, u32>,
    /// Whether the next read of a thing's cell has been noted already.
    pub is_read_noted: bool,
    /// Whether a draw from an ordered zone has taken one for its like neighbours, so that its place among them isn't known.
    pub has_merged_neighbours: bool,
    is_void: bool,
    /// How many passes have been void.
    pub restarts: u32,
}

/// Whether nothing that things of this archetype do goes by their order.
fn is_passive(program: &Program, archetype: u16) -> bool {
    let is_still = |rules: &Rules| rules.watches.is_empty() && rules.every.is_empty() && rules.auras.is_empty();
    let mut lent = program.catalog.lendings.iter().filter(|own| own.thing == archetype);
    is_still(&program.archetype(archetype).rules) && lent.all(|own| is_still(&own.rules) && own.rules.hooks.is_empty())
}

/// Whether a unit or a thing holds nothing, and no copy would end with it.
pub(super) fn is_bare(base: &State, unit: Slot) -> bool {
    base.held(unit).is_empty()
        && base.cooldowns(unit).is_empty()
        && base.zones(unit).lists().len() == 0
        && !base.is_depended_on(unit)
}

fn are_alike(program: &Program, base: &State, things: [Slot; 2]) -> bool {
    let [a, b] = things
        .map(|thing| (base.header(thing).place, base.things.cells_before(thing, program.layout.thing_columns()[0])));
    a == b && things.into_iter().all(|thing| is_bare(base, thing))
}

impl Likeness {
    pub fn clear(&mut self) {
        if !(self.classes.is_empty()
            && self.apart.is_empty()
            && self.exact_archetypes.is_empty()
            && self.harmless.is_empty())
        {
            // A mere check of an order fills this one, and must not allocate.
            self.apart.clear();
            *self = Self { apart: std::mem::take(&mut self.apart), ..Self::default() };
        }
    }

    /// Whether this pass has merged things that have then been told apart.
    pub fn is_void(&self) -> bool {
        self.is_void
    }

    /// Readies it for the next pass.
    pub fn refine(&mut self) {
        if std::mem::take(&mut self.is_void) {
            self.restarts += 1;
            self.merged.clear();
        }
    }

    /// With `is_any_of_class`, another member could have been in its place, unless it has been named already.
    #[inline(never)]
    pub fn tell_apart(&mut self, base: &State, thing: Slot, is_any_of_class: bool) {
        if base.has_slot(thing) && self.apart.get(&thing).is_none_or(|&was_any| was_any && !is_any_of_class) {
            self.apart.insert(thing, is_any_of_class);
            self.is_void |= self.merged.contains(&thing);
            if is_any_of_class {
                self.stop_merging_by_reads(base, base.header(thing).archetype);
            }
            self.drop_classes(base.header(thing).archetype);
        }
    }

    fn drop_classes(&mut self, archetype: u16) {
        self.classes
            .remove(&archetype)
            .into_iter()
            .flatten()
            .flatten()
            .for_each(|thing| _ = self.class_of.remove(&thing));
    }

    /// Gives up the further guesses for an archetype.
    pub fn stop_merging_by_reads(&mut self, base: &State, archetype: u16) {
        if self.merges_by_reads && self.exact_archetypes.insert(archetype) {
            self.is_void |= self.merged.iter().any(|&own| base.header(own).archetype == archetype);
            self.drop_classes(archetype);
        }
    }

    /// Tells those that this thing could stand for apart by what a `reader` makes of one of their cells.
    #[inline(never)]
    pub fn note_read<T: Hash + Eq>(
        &mut self,
        base: &State,
        thing: Slot,
        column: Column,
        reader: Reader,
        view: impl Fn(i64) -> T,
    ) {
        let label_of = |labels: &QuickMap<_, _>, thing| labels.get(&thing).copied().unwrap_or(0);
        let (archetype, label) = (base.header(thing).archetype, label_of(&self.labels, thing));
        if self.exact_archetypes.contains(&archetype) || !self.harmless.insert((reader, column, archetype, label)) {
            return;
        }
        // Each split may cost a pass, so a reader that keeps at it has all the labels split at once.
        let splits_all = reader == ANYWHERE || self.splits.get(&reader).is_some_and(|&splits| splits >= 2);
        let mut parts = QuickMap::<usize, QuickMap<T, Vec<Slot>>>::default();
        for own in base.things.slots().filter(|&own| base.is_present(own) && base.header(own).archetype == archetype) {
            let own_label = label_of(&self.labels, own);
            if splits_all || own_label == label {
                parts.entry(own_label).or_default().entry(view(base.cell(own, column))).or_default().push(own);
            }
        }
        for part in parts.into_values().filter(|parts| parts.len() > 1).flat_map(QuickMap::into_values) {
            self.last_label += 1;
            self.is_void |= part.iter().any(|own| self.merged.contains(own));
            self.labels.extend(part.into_iter().map(|own| (own, self.last_label)));
            self.drop_classes(archetype);
        }
        *self.splits.entry(reader).or_default() += u32::from(label_of(&self.labels, thing) != label);
    }

    /// Tells apart each thing that the world keeps a handle of, for readers that aren't on an overlay.
    pub fn tell_stored_apart(&mut self, program: &Program, base: &State) {
        let links = program
            .layout
            .links
            .iter()
            .filter_map(|&at| if let LinkAt::Column(column) = at { Some(column) } else { None });
        let of_units = base.all_slots().flat_map(|unit| {
            let sources = base.held(unit).iter().filter(|held| !held.is_lent()).map(|held| held.source);
            let words = base
                .words(unit)
                .iter()
                .map(|word| word.1)
                .chain(links.clone().map(move |column| base.cell(unit, column)));
            sources.chain(words.map(|word| word as u64))
        });
        let of_facts =
            base.facts.answers().iter().flat_map(|own| own.pairs.keys()).flat_map(|&pair| <[u64; 2]>::from(pair));
        let things = of_units.chain(of_facts).map(|bits| base.resolve(bits)).filter(|&unit| is_thing(unit));
        things.for_each(|thing| self.tell_apart(base, thing, false));
    }

    pub(super) fn classes(&mut self, program: &Program, base: &State, archetype: u16) -> &[Vec<Slot>] {
        let Self { classes, class_of, apart, exact_archetypes, labels, merges_by_reads, .. } = self;
        classes.entry(archetype).or_insert_with(|| {
            let is_member = |&thing: &Slot| base.is_present(thing) && base.header(thing).archetype == archetype;
            let is_passive = is_passive(program, archetype);
            let mut things = Vec::from_iter(base.things.slots().take_while(|_| is_passive).filter(is_member));
            things.sort_by_key(|&thing| base.serial(thing));
            let is_named = |thing| apart.get(&thing) == Some(&false);
            // The order of lent modifiers shows in a stat.
            let mut lent = program.catalog.lendings.iter().filter(|own| own.thing == archetype);
            let merges_by_reads = *merges_by_reads
                && !exact_archetypes.contains(&archetype)
                && lent.all(|own| own.rules.modifiers.is_empty());
            let key = |thing: Slot| (base.header(thing).place, labels.get(&thing));
            if merges_by_reads {
                things.retain(|&thing| !is_named(thing) && is_bare(base, thing));
                things.sort_by_key(|&thing| key(thing));
            }
            let runs = things.chunk_by(|&a, &b| match merges_by_reads {
                true => key(a) == key(b),
                false => !is_named(a) && !is_named(b) && are_alike(program, base, [a, b]),
            });
            let found = Vec::from_iter(
                runs.filter(|run| run.len() > 1 && !run.iter().any(|own| apart.contains_key(own))).map(Vec::from),
            );
            class_of
                .extend((0..).zip(&found).flat_map(|(index, class)| class.iter().map(move |&thing| (thing, index))));
            found
        })
    }

    /// At least the things that this one has stood for.
    pub fn stood_for(&self, base: &State, thing: Slot) -> impl Iterator<Item = Slot> {
        let merged = self.merged.contains(&thing).then_some(&self.merged).into_iter().flatten().copied();
        merged.filter(move |&own| base.header(own).archetype == base.header(thing).archetype)
    }

    pub(super) fn note_merged(&mut self, archetype: u16, index: usize) {
        let class = &self.classes[&archetype][index];
        if !self.merged.contains(&class[0]) {
            self.merged.extend(class);
        }
    }
}

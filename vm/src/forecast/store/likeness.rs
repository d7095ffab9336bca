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
//! A forecast of one order guesses more, for each archetype: that no order among its things shows, and that only the cells which
//! have been read set them apart. A deck of 52 is then 4 classes if only its suits are read.

use crate::format::Rules;
use crate::state::{Slot, State, Store, is_thing};
use crate::{hashing::QuickMap, hashing::QuickSet, link::Column, link::LinkAt, link::Program};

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
    /// Whether it makes those further guesses.
    pub is_loose: bool,
    /// For an archetype, the columns that have been read; `None` once the guesses have failed.
    columns: QuickMap<u16, Option<Vec<Column>>>,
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

fn is_bare(base: &State, thing: Slot) -> bool {
    base.held(thing).is_empty() && base.cooldowns(thing).is_empty() && base.zones(thing).lists().len() == 0
}

fn are_alike(program: &Program, base: &State, things: [Slot; 2]) -> bool {
    let [a, b] = things
        .map(|thing| (base.header(thing).place, base.things.cells_before(thing, program.layout.thing_columns()[0])));
    a == b && things.into_iter().all(|thing| is_bare(base, thing))
}

impl Likeness {
    pub fn clear(&mut self) {
        if !(self.classes.is_empty() && self.apart.is_empty() && self.columns.is_empty()) {
            *self = Self::default();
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

    /// If it is `any_of_class`, another member could have been in its place, unless it has been named already.
    #[inline(never)]
    pub fn tell_apart(&mut self, base: &State, thing: Slot, is_any_of_class: bool) {
        if base.has_slot(thing) && self.apart.get(&thing).is_none_or(|&was_any| was_any && !is_any_of_class) {
            self.apart.insert(thing, is_any_of_class);
            self.is_void |= self.merged.contains(&thing);
            if is_any_of_class {
                self.tighten(base, base.header(thing).archetype);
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

    /// Makes an archetype's classes anew, and voids the pass if any that it has merged comes apart.
    fn regroup(&mut self, base: &State, archetype: u16, stays_whole: impl Fn(&[Slot]) -> bool) {
        let mut merged =
            Vec::from_iter(self.merged.iter().copied().filter(|&own| base.header(own).archetype == archetype));
        merged.sort_unstable();
        self.is_void |= !stays_whole(&merged);
        self.drop_classes(archetype);
    }

    /// Gives up the further guesses for an archetype.
    pub fn tighten(&mut self, base: &State, archetype: u16) {
        if self.is_loose && self.columns.insert(archetype, None) != Some(None) {
            self.regroup(base, archetype, <[Slot]>::is_empty);
        }
    }

    #[inline(never)]
    pub fn note_read(&mut self, base: &State, thing: Slot, column: Column) {
        let archetype = base.header(thing).archetype;
        if let Some(columns) =
            self.columns.entry(archetype).or_insert(Some(Vec::new())).as_mut().filter(|own| !own.contains(&column))
        {
            columns.push(column);
            self.regroup(base, archetype, |merged| {
                merged.iter().all(|&own| base.cell(own, column) == base.cell(merged[0], column))
            });
        }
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
        let Self { classes, class_of, apart, columns, is_loose, .. } = self;
        classes.entry(archetype).or_insert_with(|| {
            let is_member = |&thing: &Slot| base.is_present(thing) && base.header(thing).archetype == archetype;
            let is_passive = is_passive(program, archetype);
            let mut things = Vec::from_iter(base.things.slots().take_while(|_| is_passive).filter(is_member));
            things.sort_by_key(|&thing| base.serial(thing));
            let is_named = |thing| apart.get(&thing) == Some(&false);
            // The order of lent modifiers shows in a stat.
            let mut lent = program.catalog.lendings.iter().filter(|own| own.thing == archetype);
            let is_loose = *is_loose && lent.all(|own| own.rules.modifiers.is_empty());
            let read = columns.get(&archetype).map_or(Some(&[][..]), Option::as_deref).filter(|_| is_loose);
            let key = |thing: Slot| {
                (base.header(thing).place, read.into_iter().flatten().map(move |&own| base.cell(thing, own)))
            };
            if read.is_some() {
                things.retain(|&thing| !is_named(thing) && is_bare(base, thing));
                things.sort_by_cached_key(|&thing| (key(thing).0, Vec::from_iter(key(thing).1)));
            }
            let runs = things.chunk_by(|&a, &b| match read {
                Some(_) => key(a).0 == key(b).0 && key(a).1.eq(key(b).1),
                None => !is_named(a) && !is_named(b) && are_alike(program, base, [a, b]),
            });
            let found = Vec::from_iter(
                runs.filter(|run| run.len() > 1 && !run.iter().any(|own| apart.contains_key(own))).map(Vec::from),
            );
            class_of
                .extend((0..).zip(&found).flat_map(|(index, class)| class.iter().map(move |&thing| (thing, index))));
            found
        })
    }

    pub(super) fn note_merged(&mut self, archetype: u16, index: usize) {
        let class = &self.classes[&archetype][index];
        if !self.merged.contains(&class[0]) {
            self.merged.extend(class);
        }
    }
}

//! The first-in, first-out queue of triggers and orders.

use crate::state::{BeatPosition, CopyId, Held, NONE, Slot, Store};
use crate::{
    DropReason, format::FunctionId, format::input, hashing::QuickMap, hashing::QuickSet, math::ONE, semantics::Aimed,
};

/// The inputs of a rule's function, after `holder`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    pub stacks: u32,
    pub power: i64,
    pub source: Slot,
    pub other: Slot,
    pub amount: i64,
    pub subject: Slot,
}

impl Context {
    /// The same, with what a status adds.
    pub fn within(self, store: &impl Store, held: Option<&Held>) -> Self {
        held.map_or(self, |held| Self {
            stacks: held.stacks,
            power: held.power,
            source: if held.is_lent() { held.number } else { store.resolve(held.source) },
            ..self
        })
    }

    /// The same, with what a copy has added to another.
    pub fn with_copy_of(self, Self { stacks, power, source, .. }: Self) -> Self {
        Self { stacks, power, source, ..self }
    }

    pub fn without_copy(self) -> Self {
        self.with_copy_of(Self::default())
    }

    /// From [`inputs`](Self::inputs).
    pub fn of([_, stacks, power, source, other, amount, subject]: [i64; 7]) -> Self {
        let [source, other, subject] = [source, other, subject].map(|unit| unit as Slot);
        Self { stacks: (stacks / ONE) as u32, power, source, other, amount, subject }
    }

    /// As [`input::OF_RULE`].
    pub fn inputs(self, holder: Slot) -> [i64; input::OF_RULE.len()] {
        let Self { stacks, power, source, other, amount, subject } = self;
        [holder.into(), i64::from(stacks) * ONE, power, source.into(), other.into(), amount, subject.into()]
    }
}

/// The kind of ending that a trigger survives. Its context and arguments then hold a snapshot of its copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outlives {
    /// `on expired` and `on removed`.
    Status,
    /// `on died`, and `even dead` once its holder has died.
    Death,
}

/// `arguments` is where its function's are [stashed](Queue::stash).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(crate) enum Task {
    Trigger {
        function: FunctionId,
        copy: Option<CopyId>,
        outlives: Option<Outlives>,
        even_dead: bool,
        context: Context,
        arguments: u32,
    },
    Order {
        ability: u16,
        target: Aimed,
        site: u32,
        /// 0, or what the queue has [kept them](Queue::keep_terms) as.
        terms: u32,
    },
    /// An `after` block. It has a `site` if it has joined the queue at once, and `is_ordered` if its bands are the order's.
    Later { function: FunctionId, site: Option<u32>, is_ordered: bool, arguments: u32 },
    /// Reading the pace of an `every` whose block has ended.
    Pace { function: FunctionId, position: BeatPosition },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub unit: Slot,
    pub task: Task,
    /// One more than the index of the entry that queued it, or 0 for the root.
    pub parent: usize,
    /// How many entries led to it.
    pub depth: u32,
}

/// What ancestry goes by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Line {
    Trigger(FunctionId),
    Act(u32),
    After(u32),
    /// No entry is dropped for this.
    Other,
}

/// A line, for one unit. An entry is dropped if its origin is that of one which led to it.
pub(crate) type Origin = (Line, Slot);

impl Task {
    fn origin(&self, unit: Slot) -> Origin {
        let line = match *self {
            Self::Trigger { function, .. } => Line::Trigger(function),
            Self::Order { site, .. } => Line::Act(site),
            Self::Later { site, .. } => site.map_or(Line::Other, Line::After),
            Self::Pace { .. } => Line::Other,
        };
        (line, unit)
    }
}

impl Entry {
    pub fn origin(&self) -> Origin {
        self.task.origin(self.unit)
    }
}

/// Past this depth, a set saves walking the chain for every new entry. Summons that summon go a million deep.
const DEEP: u32 = 32;
/// The buffers of a root larger than this aren't kept.
const KEPT: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Queue {
    /// Every entry of this root. The finished ones stay, as the ancestors of the rest.
    entries: Vec<Entry>,
    /// How many have been taken.
    pub taken: usize,
    /// The parent of the entries that are added now: the last that was taken, unless it has been [detached](Self::detach).
    running: usize,
    arguments: Vec<i64>,
    terms: Vec<super::Terms>,
    /// The `even dead` entries of each unit, since its last death.
    even_dead: QuickMap<Slot, Vec<usize>>,
    /// For a unit's death (`None`) or the end of its copy, how many entries there were when it last happened.
    ended: QuickMap<(Slot, Option<CopyId>), usize>,
    /// The origins of all the ancestors of deep entries.
    deep_origins: QuickSet<Origin>,
}

impl Queue {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn clear(&mut self) {
        if !self.entries.is_empty() {
            self.clear_used();
        }
    }

    #[inline]
    fn clear_used(&mut self) {
        let used = self.entries.len();
        if used > KEPT {
            crate::hint::cold();
            *self = Self::default();
        }
        self.entries.clear();
        self.arguments.clear();
        (self.taken, self.running) = (0, 0);
        if !(self.terms.is_empty()
            && self.ended.is_empty()
            && self.deep_origins.is_empty()
            && self.even_dead.is_empty())
        {
            self.clear_tables(used);
        }
    }

    /// Clearing a table costs by its size, so one that a large root has left would slow every later root.
    #[inline(never)]
    fn clear_tables(&mut self, entries: usize) {
        if self.ended.capacity().max(self.deep_origins.capacity()).max(self.even_dead.capacity()) > 8 * entries.max(16)
        {
            (self.ended, self.deep_origins, self.even_dead) = Default::default();
        }
        self.terms.clear();
        self.even_dead.clear();
        self.ended.clear();
        self.deep_origins.clear();
    }

    /// Whether the root's own block is over.
    pub fn has_begun(&self) -> bool {
        self.taken > 0
    }

    /// Whether the running block is the root's own, or an `after` block that counts as part of it.
    pub fn is_ordered(&self) -> bool {
        self.running().map_or(!self.has_begun(), |entry| matches!(entry.task, Task::Later { is_ordered: true, .. }))
    }

    pub fn running(&self) -> Option<&Entry> {
        self.entries.get(self.running.wrapping_sub(1))
    }

    /// Has the entries that are added next start chains of their own.
    pub fn detach(&mut self) {
        self.running = 0;
    }

    /// Keeps the arguments of an entry that is about to be added.
    pub fn stash(&mut self, arguments: &[i64]) -> u32 {
        if self.entries.is_empty() {
            self.arguments.clear();
        }
        self.arguments.extend_from_slice(arguments);
        (self.arguments.len() - arguments.len()) as u32
    }

    pub fn stashed(&self, start: u32, count: u16) -> &[i64] {
        &self.arguments[start as usize..][..count.into()]
    }

    /// Keeps the terms of an order that is about to be added.
    pub fn keep_terms(&mut self, terms: super::Terms) -> u32 {
        self.terms.push(terms);
        self.terms.len() as u32
    }

    /// What is left of a queued order's terms, if it has any.
    pub fn terms(&self, task: &Task) -> Option<&super::Terms> {
        let Task::Order { terms, .. } = *task else { return None };
        self.terms.get((terms as usize).wrapping_sub(1))
    }

    /// Those of the order that is running.
    pub fn running_terms(&mut self) -> Option<&mut super::Terms> {
        let Task::Order { terms, .. } = self.running()?.task else { return None };
        self.terms.get_mut((terms as usize).wrapping_sub(1))
    }

    /// How many entries, arguments and terms it holds. A dropped entry leaves its arguments and terms behind.
    pub fn size(&self) -> usize {
        self.entries.len() + self.arguments.len() + self.terms.len()
    }

    /// Visits at least each unit that any entry names, even one that has been taken.
    pub fn visit_units(&self, mut visit: impl FnMut(Slot)) {
        for entry in &self.entries {
            visit(entry.unit);
            match entry.task {
                Task::Trigger { context, .. } => {
                    [context.source, context.other, context.subject].into_iter().for_each(&mut visit)
                }
                Task::Order { target, .. } => visit(target.unit as Slot),
                Task::Later { .. } | Task::Pace { .. } => {}
            }
        }
        let answers = self.terms.iter().flat_map(|terms| &terms.answers).map(|answer| answer.word);
        let words = self.arguments.iter().copied().chain(answers).map(|word| word as Slot);
        words.chain(self.terms.iter().filter_map(|terms| terms.this)).for_each(visit);
    }

    pub fn is_drained(&self) -> bool {
        self.taken == self.entries.len()
    }

    /// Every entry of this root, and how many of them have been taken.
    pub fn entries(&self) -> (&[Entry], usize) {
        (&self.entries, self.taken)
    }

    /// Puts an entry back as a forecast saved it. Those that were taken come first.
    pub fn restore(&mut self, unit: Slot, task: Task, parent: usize, is_taken: bool) {
        let depth = self.chain(parent).next().map_or(0, |parent| parent.depth + 1);
        let entry = Entry { unit, task, parent, depth };
        if depth > DEEP {
            self.may_repeat(parent, depth, entry.origin());
        }
        self.add(entry);
        self.taken += usize::from(is_taken);
        self.running = self.taken;
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn add(&mut self, entry: Entry) {
        if let Task::Trigger { even_dead: true, .. } = entry.task {
            self.note_even_dead(entry.unit);
        }
        self.entries.push(entry);
    }

    #[inline(never)]
    fn note_even_dead(&mut self, unit: Slot) {
        self.even_dead.entry(unit).or_default().push(self.entries.len());
    }

    /// The indexes of a unit's `even dead` entries that are still to run.
    pub fn take_even_dead(&mut self, unit: Slot, store: &impl Store) -> Vec<usize> {
        let mut indexes = self.even_dead.remove(&unit).unwrap_or_default();
        indexes.retain(|&index| index >= self.taken && self.lapse(index, store).is_none());
        indexes
    }

    /// The copy that an entry is to read when it begins.
    pub fn unkept_copy(&self, index: usize) -> Option<CopyId> {
        if let Task::Trigger { copy, outlives: None, .. } = self.entries[index].task { copy } else { None }
    }

    /// Has a trigger run whatever dies or ends, and keep these of its copy.
    pub fn outlive_death(&mut self, index: usize, kept: Option<(Context, &[i64])>) {
        if let Task::Trigger { copy, outlives, context, arguments, .. } = &mut self.entries[index].task {
            // Its copy has ended already, and another may have taken the number.
            copy.take_if(|_| *outlives == Some(Outlives::Status));
            *outlives = Some(Outlives::Death);
            if let Some((of_copy, values)) = kept {
                *context = context.with_copy_of(of_copy);
                self.arguments[*arguments as usize..][..values.len()].copy_from_slice(values);
            }
        }
    }

    /// The entry at `link` (as in [`Entry::parent`]) and those that led to it.
    pub fn chain(&self, link: usize) -> impl Iterator<Item = &Entry> {
        let entry = |link: usize| self.entries.get(link.checked_sub(1)?);
        std::iter::successors(entry(link), move |child| entry(child.parent))
    }

    /// The depth of an entry that is added now.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn next_depth(&self) -> u32 {
        self.running().map_or(0, |running| running.depth + 1)
    }

    /// Adds an entry that doesn't [repeat](Self::repeats).
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn push(&mut self, unit: Slot, task: Task) {
        self.add(Entry { unit, task, parent: self.running, depth: self.next_depth() });
    }

    /// Whether a task is more than `repeats` times among those that have led to it, and how many of them it may have taken
    /// to tell.
    pub fn repeats(&mut self, unit: Slot, task: &Task, repeats: u32) -> (bool, i64) {
        let (depth, origin) = (self.next_depth(), task.origin(unit));
        if depth > DEEP && !self.may_repeat(self.running, depth, origin) || origin.0 == Line::Other {
            return (false, 0);
        }
        (
            self.chain(self.running).filter(|ancestor| ancestor.origin() == origin).nth(repeats as usize).is_some(),
            depth.into(),
        )
    }

    #[cold]
    fn may_repeat(&mut self, parent: usize, depth: u32, origin: Origin) -> bool {
        // Deeper entries find their other ancestors already there.
        let new_ancestors = if depth == DEEP + 1 { usize::MAX } else { 1 };
        let mut origins = std::mem::take(&mut self.deep_origins);
        origins.extend(self.chain(parent).take(new_ancestors).map(Entry::origin));
        self.deep_origins = origins;
        self.deep_origins.contains(&origin)
    }

    /// Notes that a unit has died (`None`) or lost a copy, which cancels what it has waiting.
    pub fn note_end(&mut self, unit: Slot, copy: Option<CopyId>) {
        if !self.is_drained() {
            self.ended.insert((unit, copy), self.entries.len());
        }
    }

    /// Whether the copy of an entry that outlives a death is still the one that it was queued for.
    pub fn has_copy(&self, index: usize, copy: CopyId) -> bool {
        let Entry { unit, task, .. } = self.entries[index];
        matches!(task, Task::Trigger { outlives: Some(Outlives::Death), .. })
            && self.ended.get(&(unit, Some(copy))).is_none_or(|&count| index >= count)
    }

    /// Why an entry is to be skipped, if it is.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn lapse(&self, index: usize, store: &impl Store) -> Option<DropReason> {
        let unit = self.entries[index].unit;
        if store.or_none(unit) == NONE {
            return Some(DropReason::Gone);
        }
        if self.ended.is_empty() { None } else { self.lapse_by_end(index) }
    }

    #[inline(never)]
    fn lapse_by_end(&self, index: usize) -> Option<DropReason> {
        let Entry { unit, task, .. } = self.entries[index];
        let ended = |what| self.ended.get(&(unit, what)).is_some_and(|&count| index < count);
        match task {
            Task::Trigger { copy: Some(copy), .. } if copy.thing().is_some() && ended(Some(copy)) => {
                Some(DropReason::StatusEnded)
            }
            Task::Trigger { outlives: Some(Outlives::Death), .. } | Task::Later { .. } => None,
            Task::Pace { position: (copy, _), .. } => {
                (copy.is_some() && ended(copy)).then_some(DropReason::StatusEnded)
            }
            _ if ended(None) => Some(DropReason::Died),
            Task::Trigger { outlives: None, copy: copy @ Some(_), .. } if ended(copy) => Some(DropReason::StatusEnded),
            _ => None,
        }
    }

    /// Takes the next entry, and gives it with its index.
    pub fn advance(&mut self) -> (usize, Entry) {
        self.taken += 1;
        self.running = self.taken;
        (self.taken - 1, self.entries[self.taken - 1])
    }
}

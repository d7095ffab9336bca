//! The first-in, first-out queue of triggers and orders.

use crate::state::{Held, NONE, Slot, Store};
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
            source: store.resolve(held.source),
            ..self
        })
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

/// What ending doesn't stop a trigger. Its context holds its status as that was then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outlives {
    /// `on removed`.
    Status,
    /// `on died`.
    Death,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Task {
    Trigger { function: FunctionId, status: Option<u16>, outlives: Option<Outlives>, context: Context },
    Order { ability: u16, target: Aimed, site: u32 },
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

/// A trigger or an `act` line, for one unit. No entry has the same origin as one that led to it.
pub(crate) type Origin = (bool, u32, Slot);

impl Task {
    fn origin(&self, unit: Slot) -> Origin {
        match *self {
            Self::Trigger { function, .. } => (false, function, unit),
            Self::Order { site, .. } => (true, site, unit),
        }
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
    /// How many have been taken. The last of those is running.
    pub taken: usize,
    /// For a unit's death (`None`) or the end of its status, how many entries there were when it last happened.
    ended: QuickMap<(Slot, Option<u16>), usize>,
    /// The origins of all the ancestors of deep entries.
    deep_origins: QuickSet<Origin>,
}

impl Queue {
    pub fn clear(&mut self) {
        if !self.entries.is_empty() {
            self.clear_used();
        }
    }

    #[inline]
    fn clear_used(&mut self) {
        let used = self.entries.len();
        if used > KEPT {
            crate::semantics::cold();
            *self = Self::default();
        }
        self.entries.clear();
        self.taken = 0;
        if !(self.ended.is_empty() && self.deep_origins.is_empty()) {
            self.clear_tables(used);
        }
    }

    /// Clearing a table costs by its size, so one that a large root has left would slow every later root.
    #[inline(never)]
    fn clear_tables(&mut self, entries: usize) {
        if self.ended.capacity().max(self.deep_origins.capacity()) > 8 * entries.max(16) {
            (self.ended, self.deep_origins) = Default::default();
        }
        self.ended.clear();
        self.deep_origins.clear();
    }

    /// Whether the root's own block is over.
    pub fn has_begun(&self) -> bool {
        self.taken > 0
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
        self.entries.push(entry);
        self.taken += usize::from(is_taken);
    }

    /// The entry at `link` (as in [`Entry::parent`]) and those that led to it.
    pub fn chain(&self, link: usize) -> impl Iterator<Item = &Entry> {
        let entry = |link: usize| self.entries.get(link.checked_sub(1)?);
        std::iter::successors(entry(link), move |child| entry(child.parent))
    }

    /// The depth of an entry that is added now.
    #[inline(always)]
    fn next_depth(&self) -> u32 {
        self.entries.get(self.taken.wrapping_sub(1)).map_or(0, |running| running.depth + 1)
    }

    /// Adds an entry that doesn't [repeat](Self::repeats).
    #[inline(always)]
    pub fn push(&mut self, unit: Slot, task: Task) {
        self.entries.push(Entry { unit, task, parent: self.taken, depth: self.next_depth() });
    }

    /// Whether a task is among those that have led to it, and how many of them it may have taken to tell.
    pub fn repeats(&mut self, unit: Slot, task: &Task) -> (bool, i64) {
        let (depth, origin) = (self.next_depth(), task.origin(unit));
        if depth > DEEP && !self.may_repeat(self.taken, depth, origin) {
            return (false, 0);
        }
        (self.chain(self.taken).any(|ancestor| ancestor.origin() == origin), depth.into())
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

    /// Notes that a unit has died (`None`) or lost a status, which cancels what it has waiting.
    pub fn note_end(&mut self, unit: Slot, status: Option<u16>) {
        if !self.is_drained() {
            self.ended.insert((unit, status), self.entries.len());
        }
    }

    /// Why an entry is to be skipped, if it is.
    #[inline(always)]
    pub fn lapse(&self, index: usize, store: &impl Store) -> Option<DropReason> {
        let Entry { unit, task, .. } = self.entries[index];
        let ended = |what| !self.ended.is_empty() && self.ended.get(&(unit, what)).is_some_and(|&count| index < count);
        match task {
            _ if store.or_none(unit) == NONE => Some(DropReason::Gone),
            Task::Trigger { outlives: Some(Outlives::Death), .. } => None,
            _ if ended(None) => Some(DropReason::Died),
            Task::Trigger { outlives: None, status: status @ Some(_), .. } if ended(status) => {
                Some(DropReason::StatusEnded)
            }
            _ => None,
        }
    }

    /// Takes the next entry, and gives it with its index.
    pub fn advance(&mut self) -> (usize, Entry) {
        self.taken += 1;
        (self.taken - 1, self.entries[self.taken - 1])
    }
}

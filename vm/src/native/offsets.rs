//! Where native code finds things, in bytes from the start of what each group's comment names.

use std::mem::offset_of;

use crate::{buffer::Buffer, buffer::Stack, machine::List, machine::LiveMachine, state::Header, state::Ready};

macro_rules! at {
    ($($field:tt)*) => { offset_of!(LiveMachine<'_>, $($field)*) };
}

// The machine. A list that grows has an address, a length and a capacity.
pub const HEADERS: usize = at!(store.headers) + Buffer::<Header>::ADDRESS;
pub const THING_HEADERS: usize = at!(store.things.headers) + Buffer::<Header>::ADDRESS;
pub const COLUMNS: usize = at!(store.cells) + Buffer::<Buffer<i64>>::ADDRESS;
pub const WATCHED: usize = at!(store.watched);
pub const FACTS: usize = at!(store.facts.ready) + Buffer::<Ready>::ADDRESS;
pub const JOURNAL: [usize; 3] = Stack::<[i64; 2]>::offsets(at!(store.journal.cells));
pub const STEPS_LEFT: usize = at!(work.0.steps_left);
pub const WORK_BUDGET: usize = at!(work.0.work_budget);
pub const IN_HEAD: usize = at!(work.0.in_head);
pub const CURSOR: usize = at!(work.0.dice.cursor);
pub const SCRIPTED_DRAWS: usize = at!(work.0.dice.scripted.left);
pub const FIRST_BAND: usize = at!(work.0.bands.first);
pub const ENTRIES_TAKEN: usize = at!(work.0.queue.taken);
pub const LOGGED_KINDS: usize = at!(work.0.log.kinds);
pub const LOG: [usize; 3] = Stack::<[i64; 4]>::offsets(at!(work.0.log.records));
pub const MEMBERS: [usize; 3] = Stack::<u32>::offsets(at!(work.0.lists.units));
pub const OUTER_LISTS: [usize; 3] = Stack::<List>::offsets(at!(work.0.lists.outer));
// The words of a list, in their order.
pub const LIST_SIZE: usize = size_of::<List>();
pub const FIRST_MEMBER: usize = at!(work.0.lists.innermost.start);
pub const NEXT_MEMBER: usize = at!(work.0.lists.innermost.cursor);
pub const HAS_GAPS: usize = at!(work.0.lists.innermost.has_gaps);

// A column.
pub const COLUMN_SIZE: usize = size_of::<Buffer<i64>>();
pub const CELLS: usize = Buffer::<i64>::ADDRESS;

// A header.
pub const HEADER_SIZE: usize = size_of::<Header>();
pub const PLACE: usize = offset_of!(Header, place);
pub const SIDE: usize = offset_of!(Header, side);
pub const GENERATION: usize = offset_of!(Header, generation);
pub const HOOKS: usize = offset_of!(Header, hooks);
pub const ARCHETYPE: usize = offset_of!(Header, archetype);
pub const LIFE: usize = offset_of!(Header, life);

// A fact: its uniform answer, the pair that an order has given one about, and that one.
pub const FACT_SIZE: usize = size_of::<Ready>();
pub const FACT: [usize; 3] = [offset_of!(Ready, uniform), offset_of!(Ready, pair), offset_of!(Ready, given)];

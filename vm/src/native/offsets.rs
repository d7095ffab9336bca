//! Where native code finds things, in bytes from the start of what each group's comment names.

use std::mem::offset_of;

use crate::{
    FactId, Number,
    buffer::{Buffer, Stack},
    machine::{LiveMachine, Work},
    state::{Header, State},
};

// The machine. Its facts are a slice.
pub const STATE: usize = offset_of!(LiveMachine<'_>, store);
pub const WORK: usize = offset_of!(LiveMachine<'_>, work);
pub const GIVEN_PAIR: usize = offset_of!(LiveMachine<'_>, given.pair);
pub const GIVEN_FACTS: usize = offset_of!(LiveMachine<'_>, given.facts);

// One of those facts.
pub const FACT_SIZE: usize = size_of::<(FactId, Number)>();
pub const FACT_INDEX: usize = offset_of!((FactId, Number), 0.index);
pub const FACT_ANSWER: usize = offset_of!((FactId, Number), 1);

// The state. A list that grows has an address, a length and a capacity.
pub const HEADERS: usize = offset_of!(State, headers) + Buffer::<Header>::ADDRESS;
pub const CELLS: usize = offset_of!(State, cells) + Buffer::<i64>::ADDRESS;
pub const STRIDE: usize = offset_of!(State, stride);
pub const HAS_WATCHERS: usize = offset_of!(State, has_watchers);
pub const UNIFORM_FACTS: usize = offset_of!(State, facts.uniform) + Buffer::<i64>::ADDRESS;
pub const JOURNAL: [usize; 3] = Stack::<[i64; 2]>::offsets(offset_of!(State, journal.cells));

// A header.
pub const HEADER_SIZE: usize = size_of::<Header>();
pub const PLACE: usize = offset_of!(Header, place);
pub const SIDE: usize = offset_of!(Header, side);
pub const GENERATION: usize = offset_of!(Header, generation);
pub const HOOKS: usize = offset_of!(Header, hooks);
pub const ARCHETYPE: usize = offset_of!(Header, archetype);
pub const LIFE: usize = offset_of!(Header, life);

// The work in flight.
pub const FUEL: usize = offset_of!(Work, fuel);
pub const IN_HEAD: usize = offset_of!(Work, in_head);
pub const CURSOR: usize = offset_of!(Work, dice.cursor);
pub const SCRIPTED_DRAWS: usize = offset_of!(Work, dice.scripted.left);
pub const FIRST_BAND: usize = offset_of!(Work, bands.first);
pub const ENTRIES_TAKEN: usize = offset_of!(Work, queue.taken);
pub const LOGGED_KINDS: usize = offset_of!(Work, log.kinds);
pub const LOG: [usize; 3] = Stack::<[i64; 4]>::offsets(offset_of!(Work, log.records));
pub const MEMBERS: [usize; 3] = Stack::<u32>::offsets(offset_of!(Work, lists.units));
pub const FIRST_MEMBER: usize = offset_of!(Work, lists.innermost.start);
pub const NEXT_MEMBER: usize = offset_of!(Work, lists.innermost.cursor);
pub const HAS_GAPS: usize = offset_of!(Work, lists.innermost.has_gaps);

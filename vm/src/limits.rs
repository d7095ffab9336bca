//! The limits that the verifier and the world enforce. The compiler reports them before a bundle could break one.

/// The largest `.lbc` file.
pub const BUNDLE_BYTES: u64 = 16 << 20;
/// The most names of one kind: abilities, archetypes, facts, events, bands, reasons, files, or tags and statuses together.
pub const NAMES: usize = 65_535;
/// The most of each of stats, pools, links and zones. Every unit has room for each.
pub const FIELDS: usize = 4_096;
/// The most values of a status or an event, and the most names that an `after` holds.
pub const VALUES: usize = 1_024;
/// The most `every` blocks of one status or archetype, if any has a duration that isn't constant.
pub const PACED_BEATS: usize = 8_192;
/// The most instructions in a function.
pub const INSTRUCTIONS: usize = 65_535;
/// The most registers and constants of a function, together.
pub const REGISTERS: usize = 32_768;
/// The deepest nesting of loops and queries in a function's code. An `each` is one of each.
pub const NESTING: usize = 256;
/// The highest `rate`.
pub const RATE: u32 = 1_000_000;
/// The steps that an order and its triggers may take, unless the game sets another limit.
pub const STEPS: u64 = 1_000_000;
/// The default work limit, for each step of the step limit, which counts as [`STEPS`] at least.
pub const WORK_FOR_STEP: u64 = 2_000;
/// The most units in a world, unless the game sets a lower limit.
pub const UNITS: u32 = 100_000_000;
/// The memory that the units and statuses made by one order and its triggers may take; past it, the order overruns.
pub const MADE_BYTES: usize = 256 << 20;
/// The highest step limit that a save holds, so that an edited one can't make an order run for hours.
pub const SAVED_STEPS: u64 = 10 * STEPS;
/// The same for its work limit.
pub const SAVED_WORK: u64 = WORK_FOR_STEP * SAVED_STEPS;
/// Past [`MADE_BYTES`], how many times a save's size its units' fields may take once it is loaded.
pub const SAVE_GROWTH: u64 = 64;
/// The most events that the log holds before the game takes them. Later ones are dropped.
pub const EVENTS: usize = 1 << 22;
/// The longest chain of archetypes that carry one another.
pub const CARRYING: usize = 64;
/// The most `cost … from` lines of an ability.
pub const BILLS: usize = 64;
/// The most cells of a map.
pub const MAP_CELLS: usize = 1 << 20;
/// A limit on steps or work is held to this, so that it fits in a signed word with room to spare.
pub const MOST_STEPS: u64 = 1 << 62;

//! The compiler's own limits, which keep its time, memory and stack bounded. It also reports those of the VM.

/// The largest source file.
pub const FILE_BYTES: usize = 16 << 20;
/// The most text in a catalog and its includes together.
pub const SOURCE_BYTES: usize = 32 << 20;
/// The most cells in a table, counting the empty ones under its headers.
pub const CELLS: usize = 4_000_000;
/// The longest chain of includes.
pub const INCLUDE_DEPTH: usize = 64;
/// The deepest nesting of blocks, and of expressions, with calls expanded.
pub const NESTING: usize = 64;
/// The most tokens in one line, with its continuations.
pub const LINE_TOKENS: usize = 100_000;
/// The most operations in a block, with its calls expanded.
pub const OPERATIONS: usize = 10_000;
/// The most operations in a catalog or a play file, with all calls expanded.
pub const TOTAL_OPERATIONS: usize = 4_000_000;
/// The most ancestors and inherited lines, summed over all archetypes.
pub const INHERITED: usize = 4_000_000;
/// The most terms that explain a band's bound. Past it, parts of the sum stay whole.
pub const TERMS: usize = 32;
/// The most characters in the text of a term.
pub const TERM_TEXT: usize = 200;
/// The most digits in an expected value.
pub const EXPECTED_DIGITS: usize = 10_000;
/// The most diagnostics of one severity that a run reports.
pub const DIAGNOSTICS: usize = 1_000;

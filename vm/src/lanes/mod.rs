//! The lanes: orders of one ability, decided side by side in vectors and then committed in turn.
//!
//! A [`Kernel`] is traced from the ability's code for the kinds of unit that its batches have met. It has no branch: it
//! takes every way at once and selects. A lane that comes to a routine *leaves* there. As it commits, what it has done is
//! written, and the interpreter goes on from that instruction.

mod commit;
mod cpu;
mod decide;
mod kernel;
mod paths;
mod profile;
mod schedule;
mod tracer;
mod vector;

pub use cpu::VectorPath;
pub(crate) use decide::{Chunk, LANES, Lanes};
pub(crate) use kernel::{Exit, Kernel};
pub(crate) use profile::Profile;
pub(crate) use schedule::build;

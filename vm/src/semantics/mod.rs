//! What the language does to a world, written once over an [`Engine`].
//!
//! The interpreter's words are numbers, so for it this code is the work itself. The words of the lanes and of the JIT are
//! symbols, so for them the same code records what is to be done. Whatever isn't worth doing inline is a [`Routine`], which
//! every engine calls.

mod damage;
mod engine;
mod events;
mod orders;
mod pools;
mod routines;
mod step;

pub use damage::{STOPPED_DAMAGE, deal, log_stopped, rewritten};
pub use engine::{Engine, Field, Flow, Rewrite, Stop, Way};
pub use events::{announce, log, log_draw};
pub use orders::{Aimed, admit, check_cost};
pub use pools::{lower_pool, put_pool, raise_pool, set_pool, write_pool};
pub use routines::{DEPENDS, Lookup, NO_PLACE_GIVEN, Routine, Scheduler};
pub use step::{CANCELLED, Frame, step};

//! The plain values that a game passes in and gets back.

mod batch;
mod error;
mod event;
mod ids;
mod load_error;
mod number;
mod order;
mod question;
mod sets;
mod source;
mod value;

pub use batch::*;
pub use error::*;
pub use event::*;
pub use ids::*;
pub use load_error::*;
pub use number::*;
pub use order::*;
pub use question::{Candidates, Question};
pub(crate) use sets::set_bits;
pub use sets::{IdSet, TagsId};
pub use source::*;
pub use value::*;

//! Maps of characters, which answer facts as a game would. The rules know nothing of them.

mod facts;
mod grid;
mod paths;

pub use facts::MapFact;
pub use grid::{Map, MapError};

//! Words that stand for values to come. Running [`semantics`](crate::semantics) on them leaves a list of small
//! operations, which the lanes and the JIT each carry out in their own way.

mod graph;
mod inlining;

pub use graph::{Graph, Known, Node, Symbol, Value};
pub use inlining::{Inliner, inline_rewrites};

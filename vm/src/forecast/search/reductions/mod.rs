//! Ways to visit fewer states. None of them changes an answer.

mod independent_bands;
mod path_classes;
mod pruning;
mod repeated_queries;

pub(crate) use path_classes::Classifier;

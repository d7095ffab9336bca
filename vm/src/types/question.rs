//! What an order has stopped to ask.

use crate::{Event, Number, Point, QuestionId, UnitId, Value};

/// A `choose` at which an order that is [asking](crate::Order::asking) has stopped. Give the same order again, with one more
/// answer; its draws fall the same.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Question {
    /// Its name.
    pub name: QuestionId,
    /// Who is asked.
    pub of: Option<UnitId>,
    /// There are at least two. A unit that the order made has the handle that it will have again.
    pub candidates: Candidates,
    /// The candidate that would be taken with no answer.
    pub default: Value,
    /// What the log would have told of the order up to there.
    pub events: Vec<Event>,
}

/// The answers that a question takes, in their order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Candidates {
    /// The whole numbers of a range.
    #[non_exhaustive]
    Numbers {
        /// The first.
        lowest: Number,
        /// The last.
        highest: Number,
    },
    /// Any place in a range, by the metric.
    #[non_exhaustive]
    Points {
        /// Where the range is measured from.
        around: Point,
        /// The range.
        within: Number,
    },
    /// Units, things or cells; or `false` and `true`.
    Listed(Vec<Value>),
}

//! The values of statuses and of declared events.

use smallvec::SmallVec;

use crate::{Number, Point, UnitId};

/// A value of the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A number.
    Number(Number),
    /// A condition. No status or event has one.
    Condition(bool),
    /// A unit, or `none`.
    Unit(Option<UnitId>),
    /// A place, or no place.
    Place(Option<Point>),
    /// A handful in a play's variable. No game meets one.
    #[doc(hidden)]
    Handful(i64),
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<i32> for Value {
    fn from(whole: i32) -> Self {
        Self::Number(whole.into())
    }
}

impl From<UnitId> for Value {
    fn from(unit: UnitId) -> Self {
        Self::Unit(Some(unit))
    }
}

impl From<Point> for Value {
    fn from(point: Point) -> Self {
        Self::Place(Some(point))
    }
}

/// The values of an event, in the order of its declaration. It reads as a slice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values(pub(crate) SmallVec<[Value; 1]>);

impl std::ops::Deref for Values {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0
    }
}

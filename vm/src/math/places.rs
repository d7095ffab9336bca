//! Places: two `i32`s of ten-thousandths in one word, with `x` in the low half and `y` in the high half.

use super::numbers::{STORED_LIMIT, cut};
use super::word::{Binary, Compound, Metric, ONE, Word};

/// 100,000, within which a coordinate is held.
pub const COORDINATE_LIMIT: i64 = 100_000 * ONE;
/// The place of a unit that has none. No point has this `y`.
pub const NO_PLACE: i64 = i64::MIN;
/// The distance to something that has no place.
pub const FAR: i64 = STORED_LIMIT;

/// The place at `x`, `y`.
pub fn point<W: Word>(x: W, y: W) -> W {
    y.hold(COORDINATE_LIMIT).shift_left(32).or(x.hold(COORDINATE_LIMIT).and(0xffff_ffff_i64))
}

/// A place's `x`; 0 for [`NO_PLACE`].
pub fn x_of<W: Word>(place: W) -> W {
    place.shift_left(32).shift_right(32)
}

/// A place's `y`; 0 for [`NO_PLACE`].
pub fn y_of<W: Word>(place: W) -> W {
    place.is(NO_PLACE).select(0, place.shift_right(32))
}

pub(super) fn offsets<W: Word>(a: W, b: W) -> (W, W) {
    (x_of(a).minus(x_of(b)), a.shift_right(32).minus(b.shift_right(32)))
}

pub(super) fn is_nowhere<W: Word>(a: W, b: W) -> W {
    a.at_most(b).is(NO_PLACE)
}

fn sum_of_squares<W: Word>(a: W, b: W) -> W {
    let (dx, dy) = offsets(a, b);
    dx.times(dx).plus(dy.times(dy))
}

/// The distance between two places, cut to four places; [`FAR`] if either is [`NO_PLACE`].
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn distance<W: Word>(metric: Metric, a: W, b: W) -> W {
    if let Some(whole) = a.compound(Compound::Distance(metric), b) {
        return whole;
    }
    let (dx, dy) = offsets(a, b);
    let near = match metric {
        Metric::Euclidean => sum_of_squares(a, b).apply(Binary::Root, 0.into()),
        Metric::Chebyshev => dx.magnitude().at_least(dy.magnitude()),
        Metric::Manhattan => dx.magnitude().plus(dy.magnitude()),
        // Half the sum of the three is the largest of them.
        Metric::Hex => dx.magnitude().at_least(dy.magnitude()).at_least(dx.plus(dy).magnitude()),
    };
    is_nowhere(a, b).select(FAR, near)
}

/// See [`Compound::SquaredDistance`].
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn squared_distance<W: Word>(a: W, b: W) -> W {
    a.compound(Compound::SquaredDistance, b).unwrap_or_else(|| is_nowhere(a, b).select(i64::MAX, sum_of_squares(a, b)))
}

/// Whether `distance(metric, a, b) <= reach`, without taking a root if `reach` is known.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn is_within<W: Word>(metric: Metric, a: W, b: W, reach: W) -> W {
    match reach.known() {
        Some(reach) if metric == Metric::Euclidean && (0..3 * COORDINATE_LIMIT).contains(&reach) => {
            squared_distance(a, b).is_below((reach + 1) * (reach + 1))
        }
        _ => distance(metric, a, b).is_at_most(reach),
    }
}

/// Whether both of a place's coordinates are whole.
pub fn is_cell<W: Word>(place: W) -> W {
    point(cut(x_of(place)), cut(y_of(place))).is(place)
}

/// What is added to each of a cell's offsets in its [number](cell_number). No list has room for a cell farther away.
const CELL_BIAS: i64 = 1 << 15;

/// The number, never 0, that a query's list has for the cell at `x`, `y` of a search `around` a place.
pub fn cell_number(around: i64, [x, y]: [i64; 2]) -> u32 {
    (((y - y_of(around) / ONE + CELL_BIAS) << 16) + x - x_of(around) / ONE + CELL_BIAS) as u32
}

/// The cell of such a number, or no place for 0.
pub fn cell_of<W: Word>(around: W, number: W) -> W {
    let along = |start: W, offset: W| start.over(ONE).plus(offset).minus(CELL_BIAS).times(ONE);
    let cell = point(along(x_of(around), number.and(0xffff_i64)), along(y_of(around), number.shift_right(16)));
    number.is(0).select(NO_PLACE, cell)
}

impl Compound {
    /// What it means.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        if let Self::Distance(metric) = self { distance(metric, a, b) } else { squared_distance(a, b) }
    }
}

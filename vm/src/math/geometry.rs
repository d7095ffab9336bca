//! `toward`, `angle` and `offset`. They are Euclidean whatever the metric, and use only integers, so that every machine
//! gives the same.

use super::places::{COORDINATE_LIMIT, FAR, NO_PLACE, is_nowhere, offsets, point, x_of, y_of};
use super::word::{Binary, ONE, Word};

/// Two differences of coordinates, in one word. Each fits its half, since places are at most 200,000 apart.
fn vector<W: Word>(x: W, y: W) -> W {
    y.shift_left(32).or(x.and(0xffff_ffff_i64))
}

fn between<W: Word>(from: W, to: W) -> W {
    let (x, y) = offsets(to, from);
    vector(x, y)
}

fn parts(vector: i64) -> [i128; 2] {
    [(vector as i32).into(), (vector >> 32).into()]
}

fn dot_and_cross(a: i64, b: i64) -> (i128, u128) {
    let ([ax, ay], [bx, by]) = (parts(a), parts(b));
    (ax * bx + ay * by, (ax * by - ay * bx).unsigned_abs())
}

fn squared_length(vector: i64) -> u128 {
    dot_and_cross(vector, vector).0 as u128
}

/// The place `length` from `from`, on the straight line through `through`.
pub fn toward<W: Word>(from: W, through: W, length: W) -> W {
    let (x, y) = offsets(through, from);
    let [x, y] = [vector(x, y), vector(y, x)].map(|way| way.apply(Binary::Call(first_part), length));
    is_nowhere(from, through).select(NO_PLACE, point(x_of(from).plus(x), y_of(from).plus(y)))
}

/// The first part of a vector that has this one's direction and that length, cut.
fn first_part(way: i64, length: i64) -> i64 {
    // Any more would end off the map too, and its square wouldn't fit.
    let scaled = parts(way)[0] * i128::from(length);
    let square = scaled.unsigned_abs().min(u64::MAX.into()).pow(2);
    let size = square.checked_div(squared_length(way)).unwrap_or(0).isqrt();
    size.min(4 * COORDINATE_LIMIT as u128) as i64 * scaled.signum() as i64
}

/// The angle at `corner` between two places, in degrees.
pub fn angle<W: Word>(corner: W, a: W, b: W) -> W {
    let degrees = between(corner, a).apply(Binary::Call(degrees_between), between(corner, b));
    is_nowhere(corner, a.at_most(b)).select(180 * ONE, degrees)
}

fn degrees_between(a: i64, b: i64) -> i64 {
    let (dot, cross) = dot_and_cross(a, b);
    let along = dot.unsigned_abs();
    let acute = if cross <= along { arctangent(cross, along) } else { 90 * ONE - arctangent(along, cross) };
    if dot < 0 { 180 * ONE - acute } else { acute }
}

/// The angle, from 0 to 45 degrees, of a slope of `rise` in `run`.
fn arctangent(rise: u128, run: u128) -> i64 {
    const BITS: u32 = 31;
    /// Ten-thousandths of a degree in a radian, times 2^10.
    const IN_RADIAN: i64 = 586_708_782;
    // The series converges quickly only for a gentle slope, so a steep one is measured from the diagonal.
    if 2 * rise > run {
        return 45 * ONE - arctangent(run - rise, run + rise);
    }
    let slope = (rise << BITS).checked_div(run).unwrap_or(0) as i64;
    let (square, mut power, mut radians) = ((slope * slope) >> BITS, slope, 0);
    for term in 0..14 {
        radians += power / (2 * term + 1);
        power = -((power * square) >> BITS);
    }
    (radians * IN_RADIAN + (1 << (BITS + 9))) >> (BITS + 10)
}

/// How far `place` is from the segment between two others, cut.
pub fn offset<W: Word>(start: W, end: W, place: W) -> W {
    let gap = between(start, end).apply(Binary::Call(gap_from_segment), between(start, place));
    is_nowhere(start, end.at_most(place)).select(FAR, gap)
}

fn gap_from_segment(segment: i64, place: i64) -> i64 {
    let ((dot, cross), length) = (dot_and_cross(segment, place), squared_length(segment));
    let squared = match dot {
        ..=0 => squared_length(place),
        _ if dot as u128 >= length => squared_length(place) + length - 2 * dot as u128,
        _ => cross * cross / length,
    };
    squared.isqrt() as i64
}

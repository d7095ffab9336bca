//! The four facts that a map can answer.

use std::{fmt, sync::Arc, sync::OnceLock};

use super::grid::{Cell, Layer, Map};
use super::paths::{Moves, Paths};
use crate::{Number, Point, format::Metric, math::FAR, math::ONE};

/// A map's answers to one fact; see [`World::set_map_fact`](crate::World::set_map_fact). Its copies share what it has
/// worked out, so one may serve any number of worlds and threads.
#[derive(Clone)]
pub struct MapFact(Arc<Question>);

enum Question {
    Sight(Layer<bool>),
    Cover(Layer<i64>),
    /// With the paths of each kind of [`Moves`], from when they are first asked for.
    Path(Layer<bool>, Box<[OnceLock<Paths>; 3]>),
    Ground(Layer<i64>),
}

impl Map {
    /// 1 unless the segment between the centres of two cells passes through the inside of another that has one of these
    /// characters.
    pub fn sight(&self, blocked_by: &str) -> MapFact {
        MapFact(Arc::new(Question::Sight(self.layer(|own| blocked_by.contains(own)))))
    }

    /// The highest value among the second cell's four neighbours that lie toward the first, the first itself aside.
    /// A character that isn't listed is worth 0.
    pub fn cover(&self, values: &[(char, Number)]) -> MapFact {
        MapFact(Arc::new(Question::Cover(self.values(values))))
    }

    /// The fewest moves from one cell to another, into none that has one of these characters, or 10^9.
    pub fn path(&self, blocked_by: &str) -> MapFact {
        MapFact(Arc::new(Question::Path(self.layer(|own| blocked_by.contains(own)), Box::default())))
    }

    /// The value of the second cell. A character that isn't listed is worth 0.
    pub fn ground(&self, values: &[(char, Number)]) -> MapFact {
        MapFact(Arc::new(Question::Ground(self.values(values))))
    }

    fn values(&self, values: &[(char, Number)]) -> Layer<i64> {
        self.layer(|own| values.iter().rfind(|value| value.0 == own).map_or(0, |value| value.1.0))
    }
}

impl MapFact {
    pub(crate) fn answer(&self, metric: Metric, from: Option<Point>, to: Option<Point>) -> Number {
        let (shape, off_the_map) = match &*self.0 {
            Question::Sight(walls) => (walls.shape, 0),
            Question::Path(walls, _) => (walls.shape, FAR),
            Question::Cover(values) | Question::Ground(values) => (values.shape, 0),
        };
        let Some((from, to)) = shape.cell(from).zip(shape.cell(to)) else { return Number(off_the_map) };
        Number(match &*self.0 {
            Question::Sight(walls) => i64::from(is_in_sight(walls, from, to)) * ONE,
            Question::Cover(values) => cover(values, from, to),
            Question::Path(walls, paths) => {
                let moves = Moves::of(metric);
                let paths = paths[moves as usize].get_or_init(|| Paths::new(walls, moves));
                paths.length(from, to).map_or(FAR, |length| i64::from(length) * ONE)
            }
            Question::Ground(values) => values.get(to).unwrap_or(0),
        })
    }
}

impl fmt::Debug for MapFact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MapFact").finish_non_exhaustive()
    }
}

/// Walks the cells that the segment enters. Through a corner it goes straight to the diagonal one.
fn is_in_sight(walls: &Layer<bool>, from: Cell, to: Cell) -> bool {
    let [across, down] = [0, 1].map(|axis| (to[axis] - from[axis]).abs());
    let [right, below] = [(to[0] - from[0]).signum(), (to[1] - from[1]).signum() * walls.shape.width];
    let [mut at, end] = [from, to].map(|[x, y]| y * walls.shape.width + x);
    // Above 0 if the segment meets the next column before the next row.
    let mut lead = across - down;
    loop {
        let (is_across, is_down) = (i32::from(lead >= 0), i32::from(lead <= 0));
        at += is_across * right + is_down * below;
        lead += 2 * (is_down * across - is_across * down);
        if at == end || walls.cells[at as usize] {
            return at == end;
        }
    }
}

fn cover(values: &Layer<i64>, from: Cell, [x, y]: Cell) -> i64 {
    let toward = [[x + (from[0] - x).signum(), y], [x, y + (from[1] - y).signum()]];
    toward
        .into_iter()
        .filter(|&cell| cell != [x, y] && cell != from)
        .filter_map(|cell| values.get(cell))
        .max()
        .unwrap_or(0)
}

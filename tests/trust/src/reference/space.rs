//! Geometry, cells, and facts.

use super::{arithmetic::*, *};

type Cell = (i64, i64);

fn between(from: Place, to: Place) -> (i128, i128) {
    ((to.0 - from.0).into(), (to.1 - from.1).into())
}

fn dot(a: (i128, i128), b: (i128, i128)) -> i128 {
    a.0 * b.0 + a.1 * b.1
}

fn cross(a: (i128, i128), b: (i128, i128)) -> i128 {
    (a.0 * b.1 - a.1 * b.0).abs()
}

pub(super) fn toward(from: Place, through: Place, length: i64) -> Place {
    let way = between(from, through);
    let step = |part: i128| {
        let scaled = num_bigint::BigInt::from(part) * length;
        let size = (&scaled * &scaled / dot(way, way).max(1)).sqrt();
        i64::try_from(size).expect("it is no more than the length") * part.signum() as i64 * length.signum()
    };
    place(from.0 + step(way.0), from.1 + step(way.1))
}

pub(super) fn offset([start, end, place]: [Place; 3]) -> i64 {
    let (segment, off, past) = (between(start, end), between(start, place), between(end, place));
    let squared = match (dot(segment, off), dot(segment, past)) {
        (..=0, _) => dot(off, off),
        (_, 0..) => dot(past, past),
        _ => cross(segment, off).pow(2) / dot(segment, segment),
    };
    squared.isqrt() as i64
}

fn mark(rows: &[String], (x, y): Cell) -> Option<u8> {
    rows.get(usize::try_from(y).ok()?)?.as_bytes().get(usize::try_from(x).ok()?).copied()
}

fn can_see(rows: &[String], from: Cell, to: Cell) -> bool {
    let way = between(from, to);
    let cells =
        (from.0.min(to.0)..=from.0.max(to.0)).flat_map(|x| (from.1.min(to.1)..=from.1.max(to.1)).map(move |y| (x, y)));
    let is_crossed = |&cell: &Cell| 2 * cross(way, between(from, cell)) < way.0.abs() + way.1.abs();
    cells.filter(is_crossed).all(|cell| cell == from || cell == to || mark(rows, cell) != Some(b'#'))
}

fn path(rows: &[String], metric: Metric, from: Cell, to: Cell) -> Option<i64> {
    let is_open = |cell| mark(rows, cell) == Some(b'.');
    let leads = |(x, y): Cell, (dx, dy): Cell| match metric {
        _ if !is_open((x + dx, y + dy)) => false,
        _ if dx * dy == 0 => true,
        Metric::Manhattan => false,
        Metric::Hex => dx != dy,
        _ => is_open((x + dx, y)) && is_open((x, y + dy)),
    };
    let mut reached = BTreeSet::from([from]);
    for moves in 0.. {
        let before = reached.clone();
        if before.contains(&to) {
            return Some(moves * ONE);
        }
        for (&cell, step) in before.iter().flat_map(|cell| (0..9).map(move |step| (cell, (step % 3 - 1, step / 3 - 1))))
        {
            reached.extend(leads(cell, step).then_some((cell.0 + step.0, cell.1 + step.1)));
        }
        if reached == before {
            break;
        }
    }
    None
}

impl Reference<'_> {
    /// In whole degrees.
    pub(super) fn angle(&mut self, [corner, a, b]: [Place; 3]) -> i64 {
        let (a, b) = (between(corner, a), between(corner, b));
        let degrees = (cross(a, b) as f64).atan2(dot(a, b) as f64).to_degrees();
        self.state.is_inconclusive |= (degrees.fract() - 0.5).abs() < 0.0002;
        degrees.round() as i64 * ONE
    }

    /// The cells in a range, by `y` and then `x`. The generator keeps ranges small.
    pub(super) fn cells(&self, range: i64, centre: Value) -> Vec<Value> {
        let (Some((x, y)), reach) = (self.place_of(centre), range / ONE + 2) else { return Vec::new() };
        let near = move |at: i64| {
            (at / ONE - reach..=at / ONE + reach).map(|at| at * ONE).filter(|at| at.abs() <= COORDINATE_LIMIT)
        };
        let cells = near(y).flat_map(|y| near(x).map(move |x| Value::Place(Some((x, y)))));
        cells.filter(|&cell| self.distance_between(centre, cell) <= range).collect()
    }

    /// About two that are each a unit or a place.
    pub(super) fn fact(&mut self, fact: usize, pair: [Value; 2]) -> i64 {
        if pair.contains(&Value::Unit(None)) {
            return 0;
        }
        let [from, to] = pair.map(|own| if let Value::Unit(unit) = own { unit } else { None });
        let [here, there] = pair.map(|own| self.place_of(own));
        let are_units = from.is_some() && to.is_some();
        if !are_units {
            self.cover("fact-at-a-place");
        }
        let kept = |from, to| self.state.facts.get(&(fact, from, to)).copied();
        let given = self.root.facts.iter().find(|given| (given.0, Some(given.1), Some(given.2)) == (fact, from, to));
        let answers = [
            ("fact-of-the-order", given.map(|given| given.3)),
            (
                "fact-of-a-callback",
                self.callbacks.get(&fact).and_then(|own| own.answer(here, there)).filter(|_| are_units),
            ),
            ("fact-pair", kept(from, to).filter(|_| are_units)),
            self.grounds.get(&fact).map_or(("", None), |ground| self.ground(ground, here, there)),
            ("fact-from", from.and(kept(from, None))),
            ("fact-to", to.and(kept(None, to))),
            ("fact-any", kept(None, None)),
        ];
        let found = answers.into_iter().find_map(|(construct, answer)| Some((construct, answer?)));
        found.map_or(0, |(construct, answer)| {
            self.cover(construct);
            stored(answer)
        })
    }

    fn ground(&self, ground: &Ground, from: Option<Place>, to: Option<Place>) -> (&'static str, Option<i64>) {
        let (rows, line) = match ground {
            Ground::Terrain(terrain) => return ("fact-of-places", terrain.answer(from, to)),
            Ground::Map(Map { rows, line }) => (rows, *line),
        };
        let round = |at| calculate(Op::Round, &[at]) / ONE;
        let cell =
            |place: Option<Place>| place.map(|(x, y)| (round(x), round(y))).filter(|&cell| mark(rows, cell).is_some());
        let Some((from, to)) = cell(from).zip(cell(to)) else {
            return ("fact-of-places", Some(if let MapLine::Path = line { STORED_LIMIT } else { 0 }));
        };
        let value = |values: [i64; 2], cell| {
            mark(rows, cell).map(|own| b"c#".iter().position(|&it| it == own).map_or(0, |at| values[at]))
        };
        match line {
            MapLine::Sight => ("map-sight", Some(i64::from(can_see(rows, from, to)) * ONE)),
            MapLine::Cover(values) => {
                let beside = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, y)| (to.0 + x, to.1 + y));
                let faces = |&cell: &Cell| cell != from && dot(between(to, cell), between(to, from)) > 0;
                ("map-cover", beside.into_iter().filter(faces).filter_map(|cell| value(values, cell)).max().or(Some(0)))
            }
            MapLine::Path => ("map-path", path(rows, self.catalog.metric, from, to).or(Some(STORED_LIMIT))),
            MapLine::Ground(values) => ("map-ground", value(values, to)),
        }
    }
}

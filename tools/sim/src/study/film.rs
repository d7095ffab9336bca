//! A trial as pictures: where everyone is, and how they are, after each passage of its story.

use ledger_vm::{Event, Point, Target, UnitId, World};
use serde::{Deserialize, Serialize};

use super::story::Passage;
use crate::{Names, battle::Battle, battle::is_marker};

/// A film stops once it has shown this many units in all its frames, or has this many sentences, so that its page stays light.
const MOST_FIGURES: usize = 6_000;
const MOST_SENTENCES: usize = 10_000;

/// A trial, frame by frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Film {
    /// Its number.
    pub trial: u64,
    /// The rows of the battle's map, if it has one.
    pub map: Vec<String>,
    /// Each of its characters that means something, once for each fact that it bears on.
    pub features: String,
    /// The first is of the world before anything happens.
    pub frames: Vec<Frame>,
    /// How many more there would have been.
    pub left_out: u64,
    /// How it ends.
    pub verdict: String,
}

/// A passage of the story, and the world that it has left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// When.
    pub heading: String,
    /// What happens, and then what comes of it.
    pub sentences: Vec<String>,
    /// The units that have a side or a place, but for markers.
    pub figures: Vec<Figure>,
    /// Where an order is aimed.
    pub aim: Option<[f64; 2]>,
}

/// A unit in a frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// As the play calls it.
    pub name: String,
    /// The index of its side, in the order of a report.
    pub side: Option<usize>,
    /// Where it stands.
    pub place: Option<[f64; 2]>,
    /// What its life pool holds, and the most that it can.
    pub life: Option<[f64; 2]>,
    /// Whether it lives.
    pub is_alive: bool,
    /// Whether the frame is of its order.
    pub is_acting: bool,
    /// Its statuses, with their stacks.
    pub statuses: Vec<String>,
}

impl Battle {
    /// The very trial that a study with this seed counts. One that fails ends there.
    pub fn film(&self, seed: u64, trial: u64) -> Film {
        let mut sides = Vec::from_iter(self.side_names().into_iter().map(str::to_owned));
        let opening = Passage {
            heading: "before the battle".to_owned(),
            head: "the units stand ready".to_owned(),
            details: Vec::new(),
        };
        let mut frames = vec![frame(opening, (&self.world, &self.cast.first_names), None, &mut sides)];
        let (mut figures, mut sentences, mut left_out) = (0, 0, 0);
        let replay = self.tell_story(seed, trial, |passage, told| {
            let Some(told) = told else { return };
            if figures > MOST_FIGURES || sentences > MOST_SENTENCES {
                return left_out += 1;
            }
            let order = told.events.first().filter(|_| !told.is_pause);
            let next = frame(passage, (told.world, told.names), order, &mut sides);
            (figures, sentences) = (figures + next.figures.len().max(4), sentences + next.sentences.len());
            frames.push(next);
        });
        let rows = self.map.iter().map(|own| &own.map).flat_map(|map| {
            (0..map.height() as i32).map(|y| (0..map.width() as i32).filter_map(|x| map.get(x, y)).collect())
        });
        let verdict = if replay.failure.is_some() { "it fails here".to_owned() } else { replay.verdict() };
        let features = self.map.as_ref().map(|own| own.features.clone()).unwrap_or_default();
        Film { trial, map: rows.collect(), features, frames, left_out, verdict }
    }
}

fn frame(passage: Passage, (world, names): (&World, &Names), first: Option<&Event>, sides: &mut Vec<String>) -> Frame {
    let numbers = |place: Point| [place.x().to_f64(), place.y().to_f64()];
    let place_of = |unit| world.place(unit).ok().flatten().map(numbers);
    let (actor, aim) = match first {
        Some(&Event::Ordered { actor, target: Target::Unit(unit), .. }) => (Some(actor), place_of(unit)),
        Some(&Event::Ordered { actor, target: Target::Point(place), .. }) => (Some(actor), Some(numbers(place))),
        Some(&Event::Ordered { actor, .. }) => (Some(actor), None),
        _ => (None, None),
    };
    let figure = |unit: UnitId| {
        let pool = world.bundle().life_pool();
        let life = pool
            .and_then(|pool| Some([world.pool(unit, pool).ok()?.to_f64(), world.pool_max(unit, pool).ok()?.to_f64()]));
        let (place, is_alive) = (place_of(unit), world.is_alive(unit));
        let side = world.side(unit).ok()?.map(|side| names.unit(side));
        let is_marker = is_marker(world, unit);
        if place.is_none() && (side.is_none() || is_marker) {
            return None;
        }
        let side = side.map(|name| {
            sides.iter().position(|own| own == name).unwrap_or_else(|| {
                sides.push(name.to_owned());
                sides.len() - 1
            })
        });
        let statuses = world.statuses(unit).ok()?.map(|own| match own.stacks {
            1 => names.of(own.status).to_owned(),
            stacks => format!("{} {stacks}", names.of(own.status)),
        });
        let (name, life) = (names.unit(unit).to_owned(), life.filter(|_| !is_marker));
        Some(Figure { name, side, place, life, is_alive, is_acting: actor == Some(unit), statuses: statuses.collect() })
    };
    let Passage { heading, head, details } = passage;
    let sentences = [head].into_iter().chain(details).take(MOST_SENTENCES).collect();
    Frame { heading, sentences, figures: world.units().filter_map(figure).take(MOST_FIGURES).collect(), aim }
}

//! Equivalence classes of an ability's paths, found once for all the worlds of a battle.
//!
//! ```text
//! if 1d12 + 1d12 + 1d12 + 1d12 > 30
//!   deal 1 to target
//! ```
//!
//! Its 20,736 paths are 2 classes, so a later world runs one path of each rather than going through 70 states.
//!
//! Paths do the same if they have one *trace*: the jumps taken, what each draw was out of, every value that met a die's
//! in an instruction, and every value from a die that reached the world. If each class's path keeps its trace in
//! another world, every other path computes from its dice just what it did before, and so stays in its class.

use crate::forecast::search::{
    chooser::Pause,
    tracer::{LONGEST_TRACE, PathClass, Tracer},
};
use crate::forecast::{arithmetic::Weight, budget::Searched, search::explorer::Explorer, search::root::Search};
use crate::{format::Function, hashing::QuickMap, semantics::Stop};

/// Classifying gives up past these, and the ability is left to the merging of states.
const MOST_RUNS: u32 = 60_000;
const MOST_CLASSES: usize = 256;
const MOST_PARTITIONS: usize = 32;
/// An ability that takes fewer steps than this to explore isn't worth classifying.
const WORTHWHILE_STEPS: u64 = 2_000;

/// What is known of one ability.
#[derive(Default)]
pub(crate) struct Classifier {
    tracer: Option<Box<Tracer>>,
    /// The one that fitted last comes first.
    partitions: Vec<Vec<PathClass>>,
    has_given_up: bool,
}

/// How far the ability's own block got.
#[derive(PartialEq, Eq)]
enum Traced {
    Ended,
    AtDraw,
    Otherwise,
}

impl Classifier {
    /// Notes what exploring the ability without classes has cost.
    pub fn note_cost(&mut self, function: &Function, steps: u64) {
        if steps >= WORTHWHILE_STEPS && !self.has_given_up {
            self.tracer.get_or_insert_with(|| Box::new(Tracer::new(function)));
        }
    }

    /// Whether classifying would be tried.
    pub fn is_ready(&self) -> bool {
        self.tracer.is_some()
    }

    /// The classes of the order that `search` begins; none if it can't be classified.
    pub fn classes(&mut self, explorer: &mut Explorer, search: &Search) -> Searched<&[PathClass]> {
        explorer.chooser.tracer = self.tracer.take();
        let found = self.find(explorer, search);
        self.tracer = explorer.chooser.tracer.take();
        Ok(if found? { &self.partitions[0] } else { &[] })
    }

    fn find(&mut self, explorer: &mut Explorer, search: &Search) -> Searched<bool> {
        explorer.chooser.choices.clear();
        if trace(explorer, search)? != Traced::AtDraw {
            return Ok(false);
        }
        for at in 0..self.partitions.len() {
            if fits(explorer, search, &self.partitions[at])? {
                self.partitions[..=at].rotate_right(1);
                return Ok(true);
            }
        }
        let (mut found, mut runs) = (QuickMap::default(), 0);
        explorer.chooser.choices.clear();
        self.has_given_up |= self.partitions.len() == MOST_PARTITIONS;
        if self.has_given_up || !classify(explorer, search, Weight::ONE, &mut found, &mut runs)? {
            self.has_given_up = true;
            return Ok(false);
        }
        let class = |(trace, (choices, weight))| PathClass { choices, weight, trace };
        self.partitions.insert(0, found.into_iter().map(class).collect());
        Ok(true)
    }
}

fn traced(explorer: &Explorer) -> &[i64] {
    explorer.chooser.tracer.as_ref().map_or(&[], |tracer| &tracer.trace)
}

/// Runs the ability's own block over the chooser's choices.
fn trace(explorer: &mut Explorer, search: &Search) -> Searched<Traced> {
    explorer.rewind(search);
    explorer.chooser.rewind(0);
    if let Some(tracer) = &mut explorer.chooser.tracer {
        tracer.is_drawn.fill(false);
        tracer.trace.clear();
        tracer.has_branched = false;
    }
    let steps_left = explorer.work.steps_left;
    let flow = explorer.with_machine(search, |machine| {
        (search.begin)(machine)?;
        machine.resume()
    });
    explorer.budget.spend((steps_left - explorer.work.steps_left) as u64)?;
    explorer.budget.spend_work(search.base.work_budget - explorer.work.work_budget)?;
    explorer.budget.spend_words(search.start.len() + explorer.chooser.reached as usize)?;
    let traced = match flow {
        // What a die's pass or a score would be in another world can't be told from a trace.
        _ if explorer.chooser.deferred.count() > 0 || flow.is_err() && explorer.chooser.pause == Pause::Die => {
            Traced::Otherwise
        }
        // A draw in a `before` block could take a choice that was meant for the ability.
        _ if traced(explorer).len() > LONGEST_TRACE || explorer.chooser.has_drawn_in_before => Traced::Otherwise,
        Ok(()) => Traced::Ended,
        Err(Stop::Paused) if explorer.work.depth == 0 && explorer.chooser.pause != Pause::Here => Traced::AtDraw,
        Err(_) => Traced::Otherwise,
    };
    if traced == Traced::Otherwise {
        explorer.work.abandon();
    }
    Ok(traced)
}

fn fits(explorer: &mut Explorer, search: &Search, classes: &[PathClass]) -> Searched<bool> {
    for class in classes {
        explorer.chooser.choices.clone_from(&class.choices);
        if trace(explorer, search)? != Traced::Ended || traced(explorer) != class.trace {
            return Ok(false);
        }
    }
    Ok(true)
}

/// For each trace, the choices of one path and the odds of all.
type Found = QuickMap<Vec<i64>, (Vec<i64>, Weight)>;

/// Classifies every path that begins with the chooser's choices, and says whether it could.
fn classify(
    explorer: &mut Explorer,
    search: &Search,
    weight: Weight,
    found: &mut Found,
    runs: &mut u32,
) -> Searched<bool> {
    /// More draws than this, each of at least two values, would be past the runs anyway.
    const DEEPEST: usize = 16;
    *runs += 1;
    match trace(explorer, search)? {
        Traced::Ended => {
            match found.get_mut(traced(explorer)) {
                Some((_, sum)) => sum.add(weight),
                None => drop(found.insert(traced(explorer).to_vec(), (explorer.chooser.choices.clone(), weight))),
            }
            Ok(*runs <= MOST_RUNS && found.len() <= MOST_CLASSES)
        }
        Traced::AtDraw if explorer.chooser.choices.len() < DEEPEST => {
            let Ok(branches) = explorer.brancher.branch(&explorer.chooser, true, &mut explorer.budget) else {
                return Ok(false);
            };
            for (value, odds) in branches.iter() {
                explorer.chooser.choices.push(value);
                if !classify(explorer, search, weight.times(odds), found, runs)? {
                    return Ok(false);
                }
                explorer.chooser.choices.pop();
            }
            explorer.brancher.recycle(branches);
            Ok(true)
        }
        _ => Ok(false),
    }
}

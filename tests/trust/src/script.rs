//! What a game does to a world, and what it sees afterwards.

use crate::tree::{Battle, Block, Catalog, Field, Map, Name, ONE, Tag};

/// A unit, by the order in which the game first saw it. Units that are gone keep their numbers.
pub type Seen = usize;

/// A call names the things from this number on, and the other units below it; each modulo the count of those seen.
pub const THINGS: Seen = 1_000;

/// The one that a call names, of the units and the things that have been seen.
pub fn named<Unit: Copy>([units, things]: &[Vec<Unit>; 2], number: Seen) -> Unit {
    let list = if number >= THINGS && !things.is_empty() { things } else { units };
    list[number % list.len()]
}

pub type Place = (i64, i64);

/// A catalog, a seed, and either the calls to make or a battle to play.
#[derive(Clone, Debug)]
pub struct Case {
    pub catalog: Catalog,
    pub seed: u64,
    pub calls: Vec<Call>,
    pub battle: Option<Battle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target<Unit> {
    Nothing,
    Unit(Unit),
    Point(Place),
}

impl<Unit> Target<Unit> {
    pub fn map<To>(self, convert: impl FnOnce(Unit) -> To) -> Target<To> {
        match self {
            Self::Nothing => Target::Nothing,
            Self::Unit(unit) => Target::Unit(convert(unit)),
            Self::Point(place) => Target::Point(place),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Order {
    pub actor: Seen,
    pub ability: usize,
    pub target: Target<Seen>,
    pub facts: Vec<(usize, i64)>,
    /// Its `this` and its answers.
    pub with: Vec<(Name, Value)>,
    pub is_asking: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Left {
    Ticks(i64),
    Turns(i64),
}

impl Left {
    /// As `.left` reads it.
    pub fn as_read(self, rate: i64) -> i128 {
        match self {
            Self::Ticks(ticks) => i128::from(ticks) * i128::from(ONE) / i128::from(rate),
            Self::Turns(turns) => i128::from(turns) * i128::from(ONE),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<Unit = Seen> {
    Number(i64),
    Condition(bool),
    Unit(Option<Unit>),
    Place(Option<Place>),
    /// An index into the reference evaluator's. None ever reaches a game.
    Handful(usize),
}

impl<Unit> Value<Unit> {
    pub fn map<To>(self, convert: impl FnOnce(Unit) -> Option<To>) -> Value<To> {
        match self {
            Self::Number(number) => Value::Number(number),
            Self::Condition(truth) => Value::Condition(truth),
            Self::Unit(unit) => Value::Unit(unit.and_then(convert)),
            Self::Place(place) => Value::Place(place),
            Self::Handful(index) => Value::Handful(index),
        }
    }
}

/// A game's map, which answers a fact from two places.
#[derive(Clone, Copy, Debug)]
pub struct Terrain {
    pub scale: i64,
}

impl Terrain {
    /// It tells the two places and their axes apart, and leaves some pairs to the stored answers.
    pub fn answer(self, from: Option<Place>, to: Option<Place>) -> Option<i64> {
        let ((x, y), (to_x, to_y)) = (from?, to.unwrap_or((ONE, 0)));
        let cell = ((x + 2 * y + 3 * to_x + 4 * to_y) / ONE).rem_euclid(7);
        (cell > 0).then_some((cell - 2) * self.scale)
    }
}

/// What answers a fact about places.
#[derive(Clone, Debug)]
pub enum Ground {
    Terrain(Terrain),
    Map(Map),
}

/// A call of the game's.
#[derive(Clone, Debug)]
pub enum Call {
    Order(Order),
    /// Orders with one ability, one kind of target and the same facts answered.
    Batch(Vec<Order>),
    /// Statements, as a step of a play.
    Step(Block),
    Make {
        archetype: usize,
        with: Vec<(Field, i64)>,
        link: Option<(usize, Seen)>,
        at: Option<Place>,
        /// A thing's owner and zone.
        home: Option<(Seen, Option<usize>)>,
    },
    Unmake(Seen),
    SetBase(Seen, usize, i64),
    SetPool(Seen, usize, i64),
    SetLink(Seen, usize, Option<Seen>),
    SetPlace(Seen, Option<Place>),
    SetFact(usize, Option<Seen>, Option<Seen>, i64),
    FactCallback(usize, Terrain),
    PlaceCallback(usize, Ground),
    ClearFact(usize),
    Put {
        thing: Seen,
        owner: Seen,
        zone: usize,
        is_first: bool,
    },
    SetOwner(Seen, Option<Seen>),
    Apply {
        unit: Seen,
        status: usize,
        stacks: u32,
        power: i64,
        left: Option<Left>,
        source: Option<Seen>,
        values: Vec<(Name, Value)>,
    },
    Raise {
        unit: Seen,
        event: usize,
        other: Option<Seen>,
        values: Vec<(Name, Value)>,
    },
    Remove(Seen, usize),
    Deal {
        victim: Seen,
        amount: i64,
        tags: Vec<Tag>,
        dealer: Option<Seen>,
    },
    Revive(Seen, i64),
    Reset(Seen, usize),
    Advance(u64),
    StartTurn(Seen),
    EndTurn(Seen),
    Reseed(u64),
    StepLimit(u64),
    UnitLimit(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub name: &'static str,
    pub text: Option<String>,
}

impl Refusal {
    /// Stands for a question. `candidates` are the two bounds of numbers or points. A unit that the order has made is `none`.
    pub fn asked(name: &str, of: Value, default: Value, candidates: &[Value]) -> Self {
        Self { name: "Asked", text: Some(format!("{name} of {of:?}: {default:?} among {candidates:?}")) }
    }
}

/// An order that wasn't refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Taken {
    pub bands: Vec<usize>,
    pub is_cancelled: bool,
}

pub type Verdict = Result<Taken, Refusal>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Done,
    Order(Verdict),
    /// Each with its first band alone.
    Batch(Vec<Verdict>),
    /// An event's values, if it went ahead.
    Raised(Option<Vec<Value>>),
    Overruns(u64),
    Overrun,
    StaleUnit,
    TooManyUnits,
    /// How a battle ended.
    Ended {
        winner: Option<Seen>,
        rounds: u32,
    },
    /// The plan line of a turn's 100th order.
    EndlessTurn(String),
}

/// An entry of the log: its kind, the units that it names and its other fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Logged<Unit> {
    pub kind: &'static str,
    pub units: Vec<Option<Unit>>,
    pub numbers: Vec<i64>,
    pub refusal: Option<Refusal>,
}

impl<Unit: Copy> Logged<Unit> {
    pub fn new(kind: &'static str, units: &[Option<Unit>], numbers: &[i64]) -> Self {
        Self { kind, units: units.to_vec(), numbers: numbers.to_vec(), refusal: None }
    }

    /// Adds an event's values.
    pub fn with(mut self, values: impl IntoIterator<Item = Value<Unit>>) -> Self {
        for value in values {
            match value {
                Value::Number(number) => self.numbers.push(number),
                Value::Condition(truth) => self.numbers.push(truth.into()),
                Value::Unit(unit) => self.units.push(unit),
                Value::Place(place) => self.numbers.extend(place.map_or([i64::MAX; 2], <[i64; 2]>::from)),
                Value::Handful(_) => unreachable!("no event has one"),
            }
        }
        self
    }

    /// A unit that was made and unmade within one call was never seen, and gets a number that no other has.
    pub fn as_seen(self, seen: &[Unit]) -> Logged<Seen>
    where
        Unit: PartialEq,
    {
        let number = |unit: Unit| seen.iter().position(|&other| other == unit).unwrap_or(Seen::MAX);
        let units = self.units.into_iter().map(|unit| unit.map(number)).collect();
        Logged { kind: self.kind, units, numbers: self.numbers, refusal: self.refusal }
    }
}

/// Hides what the language leaves open: which of two independent pools settles first, and whether a play's own bands,
/// which the bundle may have no name for, are logged.
pub fn normalize(events: &mut Vec<Logged<Seen>>) {
    events.retain(|event| event.kind != "Entered" || event.units != [None]);
    for run in events.chunk_by_mut(|a, b| a.kind == "PoolChanged" && b.kind == a.kind && a.units == b.units) {
        run.sort_by_key(|event| event.numbers.first().copied());
    }
}

/// A status as the language reads it, over all its copies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatusView {
    pub status: usize,
    pub stacks: i64,
    pub power: i64,
    pub source: Option<Seen>,
    pub left: Option<i128>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CopyView {
    pub status: usize,
    pub stacks: i64,
    pub power: i64,
    pub source: Option<Seen>,
    pub left: Option<Left>,
    pub is_in_force: bool,
    pub values: Vec<Value>,
}

/// An `after` block that is still to run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WaitingView {
    pub left: Option<Left>,
    pub status: Option<usize>,
}

/// All that a game can read of a unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnitView {
    pub unit: Seen,
    pub archetype: usize,
    pub alive: bool,
    pub bases: Vec<i64>,
    pub stats: Vec<i64>,
    pub pools: Vec<i64>,
    pub maxes: Vec<i64>,
    pub links: Vec<Option<Seen>>,
    pub place: Option<Place>,
    pub statuses: Vec<StatusView>,
    pub copies: Vec<CopyView>,
    /// Sorted.
    pub waiting: Vec<WaitingView>,
    pub cooldowns: Vec<Option<Left>>,
    pub granted: Vec<usize>,
    pub owner: Option<Seen>,
    pub zones: Vec<Vec<Seen>>,
}

/// One way that an order could go.
#[derive(Clone, Debug)]
pub struct Future {
    /// For each of `units` and each zone, the archetypes of the things there, and their ancestors.
    pub kinds_in_zones: Vec<Vec<Vec<usize>>>,
    /// Its odds are 1 in the product of these, the sizes of its draws.
    pub sizes: Vec<u64>,
    pub verdict: Verdict,
    /// What is left of the units that were there before.
    pub units: Vec<UnitView>,
}

/// The ways that an order could go.
#[derive(Clone, Debug)]
pub struct Futures {
    pub found: Vec<Future>,
    /// Of a `repeat until`, only the likeliest are found.
    pub are_all_found: bool,
}

/// What the game sees of one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    pub answer: Answer,
    pub events: Vec<Logged<Seen>>,
    pub clock: i64,
    /// The steps that it took, if it was one root that ran.
    pub steps: Option<u64>,
    pub units: Vec<UnitView>,
}

impl Call {
    /// Whether the call, with this answer, was one root that ran to its end.
    pub fn is_one_root(&self, answer: &Answer) -> bool {
        use Call::*;
        matches!(answer, Answer::Done | Answer::Raised(_) | Answer::Order(Ok(_)))
            && matches!(
                self,
                Order(_) | Step(_) | Make { .. } | Apply { .. } | Raise { .. } | Deal { .. } | Remove(..) | Put { .. }
            )
    }
}

/// One playing of a battle. If it failed, only its answer counts.
#[derive(Clone, Debug)]
pub struct Trial {
    pub sight: Observation,
    /// The events of each start of a turn, order, end of a turn and pause.
    pub moves: Vec<Vec<Logged<Seen>>>,
    pub measure: i64,
    /// What a step calls the winner, if any does.
    pub winner_name: Option<Name>,
    /// The indexes of the forced draws that were choices of `optimal`.
    pub choices: Vec<usize>,
}

pub fn first_difference<T: std::fmt::Debug + PartialEq>(what: &str, expected: &[T], found: &[T]) -> Option<String> {
    let at = (0..expected.len().max(found.len())).find(|&at| expected.get(at) != found.get(at))?;
    let before = &expected[at.saturating_sub(3)..at];
    let before = if what == "event" { format!("\n     after {before:?}") } else { String::new() };
    Some(format!("{what} {at}:\n  expected {:?}\n     found {:?}{before}", expected.get(at), found.get(at)))
}

//! The reference evaluator: the language's text, followed as plainly as can be.
//!
//! It shares no code with the VM, but for the last digit of a fractional power. It walks the tree, works out each stat
//! whenever it is read, searches every unit for every query, and undoes an overrun by going back to a copy of the world.

pub mod arithmetic;
mod auras;
mod battles;
mod beats;
mod calls;
mod choices;
mod copies;
mod damage;
pub mod draws;
mod endings;
mod expressions;
mod fields;
mod futures;
mod handfuls;
mod later;
mod options;
mod orders;
mod policies;
mod queue;
mod rules;
mod space;
mod statements;
mod statuses;
mod texts;
mod things;
mod time;
mod triggers;
mod views;

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    rc::Rc,
};

use self::{
    copies::Held,
    rules::{BoundRule, Line},
    time::Timer,
};
use crate::{
    coverage::Coverage,
    script::{Ground, Logged, Place, Refusal, Seen, Target, Terrain},
    tree::*,
};

/// A unit's place in unit order. Units that are gone keep theirs.
type Id = usize;

type Value = crate::script::Value<Id>;

impl Value {
    fn number(self) -> i64 {
        let Self::Number(number) = self else { unreachable!("{self:?} is a number") };
        number
    }

    fn stored(self) -> Self {
        if let Self::Number(number) = self { Self::Number(arithmetic::stored(number)) } else { self }
    }
}

#[derive(Clone, Debug)]
struct Unit<'c> {
    archetype: usize,
    gone: bool,
    dead: bool,
    deaths: u64,
    /// Whether its `before died` blocks are running.
    dying: bool,
    is_being_made: bool,
    made_at: i64,
    stream: u64,
    bases: Vec<i64>,
    pools: Vec<i64>,
    /// Each pool's max when it last settled.
    maxes: Vec<i64>,
    links: Vec<Option<Id>>,
    place: Option<Place>,
    /// In rule order.
    copies: Vec<Rc<Held<'c>>>,
    cooldowns: BTreeMap<usize, Timer>,
    owner: Option<Id>,
    /// Its present stay in a zone of that.
    stay: Option<things::Stay>,
    /// What each of its own zones holds, in order.
    zones: Vec<Vec<Id>>,
}

/// All that an overrun undoes.
#[derive(Clone, Debug, Default)]
struct State<'c> {
    seed: u64,
    clock: i64,
    game_stream: u64,
    copies_made: u64,
    is_inconclusive: bool,
    units: Vec<Unit<'c>>,
    /// In the order scheduled.
    waiting: Vec<later::Waiting<'c>>,
    /// The exact time of each next beat.
    paces: BTreeMap<beats::PaceKey, i128>,
    facts: BTreeMap<(usize, Option<Id>, Option<Id>), i64>,
    log: Vec<Logged<Id>>,
}

/// Why a block stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stop {
    Overrun,
    Cancel,
    Asked,
}

type Flow<T = ()> = Result<T, Stop>;

/// Whose text a running block is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Owner {
    #[default]
    Nobody,
    Ability(usize),
    Status(usize, Option<Id>),
    /// The thing that lends it.
    Thing(Id),
}

/// The names that a block can see.
#[derive(Clone, Debug, Default)]
struct Scope {
    holder: Option<Id>,
    owner: Owner,
    /// Whether the bands that it enters are the order's.
    is_ordered: bool,
    /// The serial of the copy whose block it is, and how many of the first names are that copy's.
    copy: Option<(u64, usize)>,
    names: Vec<(Name, Value)>,
}

impl Scope {
    fn of(holder: Id) -> Self {
        Self { holder: Some(holder), ..Self::default() }
    }

    fn with(mut self, name: Name, value: Value) -> Self {
        self.names.push((name, value));
        self
    }

    fn get(&mut self, name: Name) -> &mut Value {
        &mut self.names.iter_mut().rfind(|(own, _)| *own == name).expect("the generator uses names in scope").1
    }

    fn ability(&self) -> i64 {
        if let Owner::Ability(ability) = self.owner { ability as i64 } else { -1 }
    }
}

/// What lasts for one order, tick's block or other root, with its triggers.
#[derive(Default)]
struct Root<'c> {
    /// The units that it has unmade, which count toward the world's limit until it ends.
    unmade: usize,
    steps: u64,
    cursor: u64,
    queue: VecDeque<queue::Entry<'c>>,
    has_queued: bool,
    /// The language doesn't say how much of a refused order's head is worked out, and so how many steps that takes.
    has_loose_steps: bool,
    /// The running entry and those that led to it.
    lineage: Vec<queue::Key>,
    in_before: bool,
    /// The `even dead` rules of the units that have died since the queue was last empty.
    even_dead_rules: BTreeMap<Id, Vec<BoundRule<'c>>>,
    /// The units that have died or gone, and that copies may still be waiting for.
    lost_sources: VecDeque<Id>,
    facts: Vec<(usize, Id, Id, i64)>,
    /// Those of the game's order, and of the queued one that is running.
    answers: [Vec<(Name, Value)>; 2],
    is_asking: bool,
    question: Option<choices::Question>,
    /// A unit whose life pool has just been emptied by a change to a thing of its.
    emptied: Option<Id>,
}

/// A world.
pub struct Reference<'c> {
    catalog: &'c Catalog,
    /// For each archetype, its ancestors and then itself.
    ancestry: Vec<Vec<usize>>,
    archetype_lines: Vec<Vec<Rc<Line<'c>>>>,
    status_lines: Vec<Vec<Rc<Line<'c>>>>,
    /// By the thing's archetype, and then by zone.
    lent_lines: Vec<Vec<Vec<Rc<Line<'c>>>>>,
    /// For each status, whether auras give it.
    of_auras: Vec<bool>,
    state: State<'c>,
    /// Those that the game's latest order has entered.
    bands: Vec<usize>,
    /// Each that there has ever been, from its highest die down.
    handfuls: Vec<Vec<i64>>,
    /// Whether a text is being read as it would be with none.
    ignores_modifiers: bool,
    /// Whether this is a forecast that lets time pass.
    looks_ahead: bool,
    root: Root<'c>,
    step_limit: u64,
    unit_limit: usize,
    is_settling: bool,
    /// The battle that is being fought, with its names.
    judged: Option<(&'c Battle, Scope)>,
    callbacks: BTreeMap<usize, Terrain>,
    grounds: BTreeMap<usize, Rc<Ground>>,
    seen: Vec<Id>,
    /// Those that aren't things, and those that are.
    seen_by_kind: [Vec<Id>; 2],
    /// Draws to take in place of the generator's, and the size of each that was asked for.
    forced: Option<(Vec<u64>, Vec<u64>)>,
    pub coverage: Coverage,
}

impl<'c> Reference<'c> {
    pub fn new(catalog: &'c Catalog, seed: u64) -> Self {
        let mut ancestry: Vec<Vec<usize>> = Vec::new();
        for (index, archetype) in catalog.archetypes.iter().enumerate() {
            let mut line = Vec::new();
            for &ancestor in archetype.parents.iter().flat_map(|&parent| &ancestry[parent]).chain([&index]) {
                if !line.contains(&ancestor) {
                    line.push(ancestor);
                }
            }
            ancestry.push(line);
        }
        let is_of_auras = |status| catalog.has_rule(|rule| matches!(rule, Rule::Aura(aura) if aura.status == status));
        Self {
            catalog,
            ancestry,
            archetype_lines: catalog.archetypes.iter().map(|it| rules::lines(&it.rules)).collect(),
            status_lines: catalog.statuses.iter().map(|it| rules::lines(&it.rules)).collect(),
            lent_lines: catalog.archetypes.iter().map(|it| rules::lent_lines(&it.rules, catalog.zones.len())).collect(),
            of_auras: (0..catalog.statuses.len()).map(is_of_auras).collect(),
            looks_ahead: false,
            ignores_modifiers: false,
            bands: Vec::new(),
            handfuls: Vec::new(),
            state: State { seed, game_stream: draws::first_stream(seed, 0), ..State::default() },
            root: Root::default(),
            step_limit: 1_000_000,
            unit_limit: usize::MAX,
            is_settling: false,
            judged: None,
            callbacks: BTreeMap::new(),
            grounds: BTreeMap::new(),
            seen: Vec::new(),
            seen_by_kind: Default::default(),
            forced: None,
            coverage: Coverage::default(),
        }
    }

    /// Whether nothing more can be compared: an overrun has left auras that don't come to rest, and the language doesn't
    /// say when those are next judged; an angle is too near a half to round; or blocks have multiplied past what copying the world for each can afford.
    pub fn is_inconclusive(&self) -> bool {
        self.state.is_inconclusive
    }

    fn cover(&mut self, construct: &'static str) {
        self.coverage.count(construct);
    }

    fn log(&mut self, kind: &'static str, units: &[Option<Id>], numbers: &[i64]) {
        self.state.log.push(Logged::new(kind, units, numbers));
    }

    fn step(&mut self) -> Flow {
        self.root.steps += 1;
        self.check_steps()
    }

    fn check_steps(&self) -> Flow {
        if self.root.steps > self.step_limit { Err(Stop::Overrun) } else { Ok(()) }
    }

    fn without_limit<T>(&mut self, run: impl FnOnce(&mut Self) -> Flow<T>) -> T {
        let limit = std::mem::replace(&mut self.step_limit, u64::MAX);
        let result = run(self).expect("there is no limit");
        self.step_limit = limit;
        result
    }

    fn without_steps<T>(&mut self, run: impl FnOnce(&mut Self) -> Flow<T>) -> T {
        let steps = self.root.steps;
        let result = self.without_limit(run);
        self.root.steps = steps;
        result
    }

    fn draw(&mut self, lowest: i64, size: i64) -> Flow<i64> {
        self.step()?;
        self.root.cursor = self.root.cursor.wrapping_add(draws::DRAW_STEP);
        let value = self.draw_at(self.root.cursor, size as u64);
        self.log("Drew", &[], &[lowest + value as i64, lowest, lowest + size - 1]);
        Ok(lowest + value as i64)
    }

    fn draw_at(&mut self, cursor: u64, size: u64) -> u64 {
        let Some((values, sizes)) = &mut self.forced else { return draws::draw(cursor, size) };
        sizes.push(size);
        values.get(sizes.len() - 1).copied().unwrap_or(0)
    }

    fn unit(&mut self, unit: Id) -> &mut Unit<'c> {
        &mut self.state.units[unit]
    }

    fn present(&self, unit: Option<Id>) -> Option<Id> {
        unit.filter(|&unit| !self.state.units[unit].gone)
    }

    fn living(&self, unit: Option<Id>) -> Option<Id> {
        self.present(unit).filter(|&unit| !self.state.units[unit].dead)
    }

    fn is_alive(&self, unit: Id) -> bool {
        self.living(Some(unit)).is_some()
    }

    fn units(&self) -> Vec<Id> {
        (0..self.state.units.len()).filter(|&unit| !self.state.units[unit].gone).collect()
    }

    fn stream(&mut self, owner: Option<Id>) -> &mut u64 {
        match owner {
            Some(unit) => &mut self.state.units[unit].stream,
            None => &mut self.state.game_stream,
        }
    }

    fn reseed(&mut self, seed: u64) {
        (self.state.seed, self.state.game_stream) = (seed, draws::first_stream(seed, 0));
        for (serial, unit) in (1..).zip(&mut self.state.units) {
            unit.stream = draws::first_stream(seed, serial);
        }
    }

    fn begin_root(&mut self, owner: Option<Id>) {
        self.root = Root { cursor: *self.stream(owner), ..Root::default() };
    }

    fn end_root(&mut self, owner: Option<Id>) {
        let stream = self.stream(owner);
        *stream = stream.wrapping_add(draws::ROOT_STEP);
    }

    /// Runs `begin` and its triggers, or leaves the world as it was. Gives whether it ran.
    fn run_root(&mut self, owner: Option<Id>, begin: impl FnOnce(&mut Self) -> Flow) -> bool {
        let before = self.state.clone();
        self.begin_root(owner);
        let ran = begin(self).and_then(|()| self.run_queue()).is_ok();
        if ran {
            self.end_root(owner);
        } else {
            self.state = before;
        }
        ran
    }
}

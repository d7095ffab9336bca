//! The reference evaluator: the language's text, followed as plainly as can be.
//!
//! It shares no code with the VM. It walks the tree, works out each stat whenever it is read, searches every unit for
//! every query, and undoes an overrun by going back to a copy of the world.

pub mod arithmetic;
mod battles;
mod calls;
mod damage;
pub mod draws;
mod expressions;
mod fields;
mod orders;
mod statements;
mod statuses;
mod time;
mod triggers;

use std::collections::{BTreeMap, VecDeque};

use crate::{
    coverage::Coverage,
    script::{Logged, Place, Target, Terrain},
    tree::*,
};

/// A unit's place in unit order. Units that are gone keep theirs.
type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Value {
    Number(i64),
    Condition(bool),
    Unit(Option<Id>),
    Place(Option<Place>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Timer {
    AtTick(i64),
    InTurns(i64),
}

/// A status on a unit.
#[derive(Clone, Copy, Debug)]
struct Held {
    stacks: i64,
    power: i64,
    source: Option<Id>,
    ends: Option<Timer>,
    /// When its `every` clocks started.
    since: i64,
    /// Tells it from an earlier or later application that it didn't renew.
    instance: u64,
}

#[derive(Clone, Debug)]
struct Unit {
    archetype: usize,
    gone: bool,
    dead: bool,
    deaths: u64,
    /// Whether its `before died` blocks are running.
    dying: bool,
    made_at: i64,
    stream: u64,
    bases: Vec<i64>,
    pools: Vec<i64>,
    links: Vec<Option<Id>>,
    place: Option<Place>,
    statuses: BTreeMap<usize, Held>,
    cooldowns: BTreeMap<usize, Timer>,
}

/// All that an overrun undoes.
#[derive(Clone, Debug, Default)]
struct State {
    seed: u64,
    clock: i64,
    game_stream: u64,
    instances: u64,
    units: Vec<Unit>,
    facts: BTreeMap<(usize, Option<Id>, Option<Id>), i64>,
    log: Vec<Logged<Id>>,
}

/// Why a block stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stop {
    Overrun,
    Cancel,
}

type Flow<T = ()> = Result<T, Stop>;

/// Whose text a running block is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Owner {
    #[default]
    Nobody,
    Ability(usize),
    Status(usize, Option<Id>),
}

/// The names that a block can see.
#[derive(Clone, Debug, Default)]
struct Scope {
    holder: Option<Id>,
    owner: Owner,
    /// Whether the bands that it enters are the order's.
    is_ordered: bool,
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

/// A rule of a unit, and the status that it stands in, if any.
#[derive(Clone, Copy)]
struct Owned<'c> {
    rule: &'c Rule,
    status: Option<(usize, Held)>,
}

impl Owned<'_> {
    fn scope(&self, holder: Id) -> Scope {
        let Some((status, held)) = self.status else { return Scope::of(holder) };
        Scope { owner: Owner::Status(status, held.source), ..Scope::of(holder) }
            .with(Name::Stacks, Value::Number(held.stacks * ONE))
            .with(Name::Power, Value::Number(held.power))
            .with(Name::Source, Value::Unit(held.source))
    }
}

/// A trigger or an `act` line, by its address in the tree, and the unit that it is for.
type Key = (*const (), Id);

enum Job<'c> {
    Trigger(Owned<'c>, Vec<(Name, Value)>),
    Order(usize, Target<Option<Id>>),
}

struct Entry<'c> {
    job: Job<'c>,
    holder: Id,
    deaths: u64,
    /// Itself and the entries that led to it.
    lineage: Vec<Key>,
}

/// What lasts for one order, tick's block or other root, with its triggers.
#[derive(Default)]
struct Root<'c> {
    /// The units that it has unmade, which count toward the world's limit until it ends.
    unmade: usize,
    steps: u64,
    cursor: u64,
    queue: VecDeque<Entry<'c>>,
    /// The running entry and those that led to it.
    lineage: Vec<Key>,
    in_before: bool,
    bands: Vec<usize>,
    facts: Vec<(usize, Id, Id, i64)>,
}

/// A world.
pub struct Reference<'c> {
    catalog: &'c Catalog,
    /// For each archetype, its ancestors and then itself.
    ancestry: Vec<Vec<usize>>,
    state: State,
    root: Root<'c>,
    step_limit: u64,
    unit_limit: usize,
    is_settling: bool,
    /// Whether time stops once only one side is left.
    in_battle: bool,
    callbacks: BTreeMap<usize, Terrain>,
    seen: Vec<Id>,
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
        Self {
            catalog,
            ancestry,
            state: State { seed, game_stream: draws::first_stream(seed, 0), ..State::default() },
            root: Root::default(),
            step_limit: 1_000_000,
            unit_limit: usize::MAX,
            is_settling: false,
            in_battle: false,
            callbacks: BTreeMap::new(),
            seen: Vec::new(),
            forced: None,
            coverage: Coverage::default(),
        }
    }

    fn reach(&mut self, construct: &'static str) {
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

    fn draw(&mut self, lowest: i64, size: i64) -> Flow<i64> {
        self.step()?;
        self.root.cursor = self.root.cursor.wrapping_add(draws::DRAW_STEP);
        let mut value = draws::draw(self.root.cursor, size as u64);
        if let Some((values, sizes)) = &mut self.forced {
            value = values.get(sizes.len()).copied().unwrap_or(0);
            sizes.push(size as u64);
        }
        self.log("Drew", &[], &[lowest + value as i64, lowest, lowest + size - 1]);
        Ok(lowest + value as i64)
    }

    fn unit(&mut self, unit: Id) -> &mut Unit {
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

    /// A unit's rules, in rule order.
    fn rules(&self, unit: Id) -> Vec<Owned<'c>> {
        let (catalog, unit) = (self.catalog, &self.state.units[unit]);
        let mut rules = Vec::new();
        for &archetype in &self.ancestry[unit.archetype] {
            rules.extend(catalog.archetypes[archetype].rules.iter().map(|rule| Owned { rule, status: None }));
        }
        for (&status, &held) in &unit.statuses {
            rules
                .extend(catalog.statuses[status].rules.iter().map(|rule| Owned { rule, status: Some((status, held)) }));
        }
        rules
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

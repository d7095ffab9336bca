//! Generates well-typed catalogs, and scripts of calls for them, from a seed.

mod battles;
mod calls;
mod choices;
mod combat;
mod copies;
mod declarations;
mod events;
mod expressions;
mod handfuls;
mod rules;
mod space;
mod statements;
mod tangles;
mod things;

use crate::{reference::draws, script::Case, tree::*};

/// What a case leans toward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Mode {
    /// Every family of forms.
    Whole,
    /// Every family of forms, with step limits so small that every step tells.
    Tight,
    /// Abilities that lanes take, mostly given in batches.
    Lanes,
    /// Every family of forms, with enough units for range queries to use the grid.
    Crowd,
    /// As `Lanes`, with enough units for a whole chunk of a batch to act in unit order.
    Army,
    /// A battle, over every family of forms.
    Battle,
    /// A few units, whose many small rules set each other off, with draws few enough to count.
    Tangle,
}

impl Mode {
    /// The mode of a long run's case with this seed. The large ones cost as much as dozens of the others.
    pub fn in_the_mix(seed: u64) -> Self {
        match draws::first_stream(seed, u64::MAX) % 1_000 {
            0..2 => Self::Army,
            2..4 => Self::Crowd,
            4..220 => Self::Lanes,
            220..390 => Self::Whole,
            390..500 => Self::Tight,
            500..730 => Self::Tangle,
            _ => Self::Battle,
        }
    }
}

/// How many declarations and calls a case has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Full,
    /// Most of a case's time goes into compiling it, to bytecode and to native code, so a long run is mostly these.
    Small,
}

impl Size {
    /// The size of a long run's case with this seed.
    pub fn in_the_mix(seed: u64) -> Self {
        if draws::first_stream(seed, u64::MAX - 1).is_multiple_of(16) { Self::Full } else { Self::Small }
    }
}

/// A case of full size.
pub fn case(mode: Mode, seed: u64) -> Case {
    sized(mode, Size::Full, seed)
}

/// The same mode, size and seed always give the same case.
pub fn sized(mode: Mode, size: Size, seed: u64) -> Case {
    let mut generator = Generator::new(mode, size, seed);
    generator.declare();
    let (calls, battle) =
        if mode == Mode::Battle { (Vec::new(), Some(generator.battle())) } else { (generator.calls(), None) };
    Case { seed: generator.bits(), catalog: generator.catalog, calls, battle }
}

/// A family of forms. A case has none of them or several, so that each is met both rarely and densely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    /// `pow`, `fix`, `over`, pools that follow, tags with parents, `is`, `first`, weights and `repeat until`.
    Numbers,
    /// Copies of a status, and their values.
    Copies,
    /// `until`, `left`, paces, `kept on death`, `cooldown` and `now`.
    Clocks,
    /// `while`, `early` and `late`.
    Conditions,
    Auras,
    /// Declared events, the rarer built-in ones, `move`, `even dead` and `up to`.
    Events,
    Later,
    /// Things, zones, what things lend, and `cost … from`.
    Things,
    Choices,
    /// Cells, geometry, and facts about places.
    Space,
    /// Handfuls, and `exploding`.
    Handfuls,
}

const HOLDER: Expr = Expr::Name(Name::Holder);

/// What an expression may do, beyond reading the names in scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    /// Arithmetic alone.
    Nothing,
    /// Read `holder`'s own statuses and tags, and its stats and pools below this rank.
    Own(usize),
    Read,
    Query,
    Draw,
}

#[derive(Clone, Debug)]
struct Scope {
    access: Access,
    names: Vec<(Name, Type)>,
    /// The names that `set` may change.
    settable: Vec<(Name, Type)>,
    may_cancel: bool,
    may_dismiss: bool,
    /// Whether it may have an `after`.
    may_defer: bool,
    /// Whether it may read facts and clocks, as an aura may not.
    sees_all: bool,
}

impl Scope {
    fn new(access: Access) -> Self {
        let (names, settable) = (vec![(Name::Holder, Type::Unit)], Vec::new());
        Self { access, names, settable, may_cancel: false, may_dismiss: false, may_defer: true, sees_all: true }
    }

    /// With no `holder`, as a constant and a play's step have.
    fn of_nobody(access: Access) -> Self {
        Self { names: Vec::new(), may_defer: false, ..Self::new(access) }
    }

    /// These names hide any others of the same spelling.
    fn with_values(&self, values: &[(Name, Type)], are_settable: bool) -> Self {
        let mut scope = self.clone();
        for list in [&mut scope.names, &mut scope.settable] {
            list.retain(|own| values.iter().all(|value| value.0 != own.0));
        }
        scope.names.extend(values);
        scope.settable.extend(values.iter().filter(|_| are_settable));
        scope
    }

    fn with(&self, names: &[(Name, Type)]) -> Self {
        Self { names: [&self.names, names].concat(), ..self.clone() }
    }

    fn has(&self, name: Name) -> bool {
        self.names.iter().any(|own| own.0 == name)
    }

    fn at_most(&self, access: Access) -> Self {
        Self { access: self.access.min(access), ..self.clone() }
    }
}

struct Generator {
    mode: Mode,
    size: Size,
    state: u64,
    /// See [`Generator::independently`].
    other_state: u64,
    /// How many numbers in a hundred are near a limit.
    wildness: usize,
    /// Whether it leans toward a real game's attacks, with the statuses and triggers that answer them.
    is_combat: bool,
    /// Whether its rules are those of [`Mode::Tangle`], as some battles' are too.
    is_tangled: bool,
    /// Whether the game answers facts from places. Then no rule moves a unit: facts are fixed during an order.
    has_terrain: bool,
    catalog: Catalog,
    /// The stats and pools, each able to depend on those before it.
    ranked: Vec<Field>,
    /// For each status, whether it is timed in turns.
    in_turns: Vec<bool>,
    /// For each status, whether only auras give it. The first never is so.
    of_auras: Vec<bool>,
    /// For each ability, whether it has a `cooldown` line.
    cools: Vec<bool>,
    /// The type of each formula, and what it may do.
    formulas: Vec<(Type, Scope)>,
    /// For each routine, whether it may have an `after`.
    defers: Vec<bool>,
    families: Vec<Family>,
    /// How many archetypes come before the things.
    first_thing: usize,
    /// Whether the rules in the making are a thing's own, or those that it lends.
    is_in_thing: bool,
    is_lending: bool,
    /// The names of its `choose` lines.
    questions: Vec<(Name, Type)>,
    locals: usize,
}

impl Generator {
    fn new(mode: Mode, size: Size, seed: u64) -> Self {
        let state = draws::first_stream(seed, mode as u64);
        let (ranked, in_turns, of_auras, cools, formulas, defers, families) = Default::default();
        let is_tangled = mode == Mode::Tangle || (mode == Mode::Battle && (state >> 24).is_multiple_of(3));
        let wildness = [0, 2, 5, 30][state as usize % if is_tangled { 2 } else { 4 }];
        let is_combat = matches!(mode, Mode::Lanes | Mode::Army | Mode::Battle) && (state >> 8) % 5 < 3 && !is_tangled;
        let has_terrain = mode != Mode::Battle && (state >> 16).is_multiple_of(3);
        Self {
            mode,
            size,
            state,
            other_state: draws::mix(!state),
            wildness,
            is_combat,
            is_tangled,
            has_terrain,
            catalog: Catalog::default(),
            ranked,
            in_turns,
            of_auras,
            cools,
            formulas,
            defers,
            families,
            first_thing: 0,
            is_in_thing: false,
            is_lending: false,
            questions: Vec::new(),
            locals: 0,
        }
    }

    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(draws::ROOT_STEP);
        draws::mix(self.state)
    }

    /// Makes something from a second stream, which leaves the rest of a case, and so the seeds that tests pin, as it is.
    fn independently<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.state, &mut self.other_state);
        let made = make(self);
        std::mem::swap(&mut self.state, &mut self.other_state);
        made
    }

    fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    fn between(&mut self, lowest: i64, highest: i64) -> i64 {
        lowest + (self.bits() % (highest - lowest + 1) as u64) as i64
    }

    fn percent(&mut self, odds: usize) -> bool {
        self.below(100) < odds
    }

    /// True so often if the case has the family, and else never.
    fn uses(&mut self, family: Family, odds: usize) -> bool {
        self.families.contains(&family) && self.percent(odds)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn maybe<T>(&mut self, odds: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.percent(odds).then(|| make(self))
    }

    fn several<T>(&mut self, fewest: i64, most: i64, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.between(fewest, most)).map(|_| make(self)).collect()
    }

    /// As [`several`](Self::several), with about a third as many in a small case.
    fn sized<T>(&mut self, fewest: i64, most: i64, make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let share = if self.size == Size::Small { 3 } else { 1 };
        self.several((fewest + share - 1) / share, (most + share - 1) / share, make)
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.below(index + 1));
        }
    }

    /// From `fewest` to `most` of `items`, in any order.
    fn some_of<T>(&mut self, items: impl IntoIterator<Item = T>, fewest: i64, most: i64) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        self.shuffle(&mut items);
        items.truncate(self.between(fewest, most) as usize);
        items
    }

    fn local(&mut self) -> Name {
        self.locals += 1;
        Name::Local(self.locals)
    }

    fn in_a_tangle(&mut self, odds: usize) -> bool {
        self.is_tangled && self.percent(odds)
    }

    fn is_for_lanes(&self) -> bool {
        matches!(self.mode, Mode::Lanes | Mode::Army)
    }

    fn stat(&mut self) -> usize {
        self.below(self.catalog.stats.len())
    }

    fn pool(&mut self) -> usize {
        self.below(self.catalog.pools.len())
    }

    fn status(&mut self) -> usize {
        self.below(self.in_turns.len())
    }

    /// A status that can be applied.
    fn usual_status(&mut self) -> usize {
        Some(self.status()).filter(|&status| !self.of_auras[status]).unwrap_or(0)
    }

    fn link(&mut self) -> usize {
        self.below(self.catalog.links)
    }

    /// An archetype that is neither for sides nor a thing.
    fn fighter(&mut self) -> usize {
        1 + self.below(self.first_thing - 1)
    }

    fn some_ability(&mut self) -> usize {
        self.below(self.catalog.abilities.len())
    }

    fn tag(&mut self) -> Tag {
        if self.percent(70) { Tag::Plain(self.below(self.catalog.tags)) } else { Tag::Status(self.status()) }
    }

    fn plain_tags(&mut self, fewest: i64) -> Vec<Tag> {
        self.some_of((0..self.catalog.tags).map(Tag::Plain), fewest, 2)
    }

    fn relation(&mut self) -> Relation {
        match self.catalog.allegiance {
            Some(_) => self.pick(&[Relation::Enemy, Relation::Ally, Relation::Unit, Relation::Unit]),
            None => Relation::Unit,
        }
    }

    /// A number that a literal can hold.
    fn amount(&mut self) -> i64 {
        // The limits, and the sizes at which 32-bit and 64-bit products and doubles stop being exact.
        const EDGES: [i64; 9] = [
            1,
            1 << 31,
            1 << 32,
            3_037_000_500,
            94_906_266,
            100_000 * ONE,
            (1 << 16) * ONE,
            1 << 43,
            1_000_000_000 * ONE,
        ];
        if self.percent(self.wildness) {
            return (self.pick(&EDGES) - self.between(0, 1)) * self.pick(&[1, 1, -1]);
        }
        match self.below(10) {
            0 => self.between(-5 * ONE, 12 * ONE),
            1 => self.between(-4, 12) * ONE / 4,
            2 => self.between(-3, 30) * ONE,
            _ => self.between(0, 6) * ONE,
        }
    }
}

//! A kernel: an ability as one branch-free function of its actor and its target, which the lane interpreter and the
//! JIT both run.
//!
//! It covers the *plain* course of an order: checks, `let`s, draws, tables, costs, and damage and other writes that
//! set nothing else off. It only computes; whoever runs it then stores its writes. An order that leaves the plain
//! course (someone dies, a status is applied, a trigger would fire) has changed nothing yet, and is run alone by the
//! interpreter instead.

use crate::{
    bundle::{Hooks, Program},
    format::{Location, Metric, Relation, TimeUnit},
    math,
    state::{Slot, Store},
};

/// An index into [`Kernel::ops`]. An op uses only those before it.
pub type Value = u16;

/// The most facts that a kernel reads about its actor and its target.
pub const MOST_FACTS: usize = 8;
/// The most cells that a kernel writes.
pub const MOST_WRITES: usize = 8;
/// The bit of [`Kernel::traits`] that says that an archetype's units can be the actor.
pub const PLAIN_ACTOR: u32 = 1;
/// The same for the target. The higher bits say which inlined damage rules the archetype has.
pub const PLAIN_TARGET: u32 = 2;

/// The largest result of [`Binary::Mul`] and [`Binary::Div`]: what any product that fits in 64 bits comes to. An order
/// with a larger one runs alone, which spares all the others the checks that would follow.
pub const LARGEST_PRODUCT: i64 = i64::MAX / math::ONE;

/// One of the two units. They are never the same unit; with `target self` there is only the actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Who {
    /// `holder`.
    Actor,
    /// `target`.
    Target,
}

impl Who {
    /// The bit of [`Kernel::traits`] that says that an archetype's units can take this part.
    pub fn role(self) -> u32 {
        if self == Self::Actor { PLAIN_ACTOR } else { PLAIN_TARGET }
    }
}

/// An operation on one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// Whole division by a positive constant, toward zero.
    DivideBy(i64),
    /// [`math::sqrt`].
    Sqrt,
    /// [`math::x_of`].
    X,
    /// [`math::y_of`].
    Y,
}

/// An operation on two values. The first eleven are the machine's own, and wrap; a kernel uses them on numbers only
/// where their ranges show that they can't. The rest are the functions of that name in [`math`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "see the type")]
pub enum Binary {
    Add,
    Sub,
    Times,
    Min,
    Max,
    And,
    Or,
    Xor,
    Less,
    AtMost,
    Equal,
    Mul,
    Div,
    Modulo,
    Point,
    Distance(Metric),
    SquaredDistance,
}

impl Unary {
    /// What it means.
    #[inline(always)]
    pub fn apply(self, a: i64) -> i64 {
        match self {
            Self::DivideBy(divisor) => a / divisor,
            Self::Sqrt => math::sqrt(a),
            Self::X => math::x_of(a),
            Self::Y => math::y_of(a),
        }
    }
}

impl Binary {
    /// What it means.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Times => a.wrapping_mul(b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Equal => (a == b).into(),
            Self::Mul => math::mul(a, b),
            Self::Div => math::div(a, b),
            Self::Modulo => math::modulo(a, b),
            Self::Point => math::point(a, b),
            Self::Distance(metric) => math::distance(metric, a, b),
            Self::SquaredDistance => math::squared_distance(a, b),
        }
    }
}

/// A step of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A constant.
    Const(i64),
    /// Where a unit stands.
    Place(Who),
    /// The entry of [`Kernel::traits`] for a unit's archetype.
    Traits(Who),
    /// A unit's cell in this column, before the order.
    Cell(Who, u16),
    /// The answer to this entry of [`Kernel::facts`].
    Fact(u16),
    /// The answer to this entry of the kernel's probes, which only the VM can give.
    Probe(u16),
    /// In a span: a register, as the span starts.
    Register(u16),
    /// In a span: the place of the unit in this slot.
    PlaceOf(Value),
    /// In a span: the cell of the unit in this slot, in this column.
    CellOf(Value, u16),
    /// An operation on one value.
    Unary(Unary, Value),
    /// An operation on two.
    Binary(Binary, Value, Value),
    /// The second value if the first isn't 0, else the third.
    Select(Value, Value, Value),
    /// [`draws::draw`](crate::draws::draw) at this offset from the actor's stream, of this size, which is at least 1.
    Draw(Value, Value),
}

impl Op {
    /// The values that it uses.
    pub fn operands(self) -> impl Iterator<Item = Value> {
        match self {
            Self::Unary(_, a) | Self::PlaceOf(a) | Self::CellOf(a, _) => [Some(a), None, None],
            Self::Binary(_, a, b) | Self::Draw(a, b) => [Some(a), Some(b), None],
            Self::Select(test, a, b) => [Some(test), Some(a), Some(b)],
            _ => [None; 3],
        }
        .into_iter()
        .flatten()
    }
}

/// What is known about a value, whatever the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// Its least.
    pub low: i64,
    /// Its greatest.
    pub high: i64,
    /// Whether it is a whole number of the language.
    pub whole: bool,
}

/// A read that isn't a plain load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Probe {
    /// The world's answer, whatever came with the order.
    Fact(u16, Who, Who),
    Stacks(Who, u16),
    Has(Who, u16),
    Related(Relation, Who, Who),
    IsGranted(u16),
    IsCoolingDown(u16),
}

impl Probe {
    /// `units` are the actor and the target, neither of them gone.
    #[inline]
    pub fn answer(self, program: &Program, store: &impl Store, units: [Slot; 2]) -> i64 {
        let unit = |who: Who| units[who as usize];
        match self {
            Self::Fact(fact, a, b) => store.fact(fact, unit(a), unit(b)),
            Self::Stacks(who, status) => {
                store.find_status(unit(who), status).map_or(0, |held| i64::from(held.stacks) * math::ONE)
            }
            Self::Has(who, tag) => store.has_tag(program, unit(who), tag).into(),
            Self::Related(relation, a, b) => {
                relation.holds(store.header(unit(a)).side, store.header(unit(b)).side).into()
            }
            Self::IsGranted(ability) => store.is_granted(program, units[0], ability).into(),
            Self::IsCoolingDown(ability) => store.cooldown(units[0], ability).is_some().into(),
        }
    }
}

/// A cell that a kernel changes, or that it reads and another lane may change.
#[derive(Clone, Copy, Debug)]
pub struct Write {
    /// Whose.
    pub who: Who,
    /// Which.
    pub column: u16,
    /// What the kernel read there.
    pub old: Value,
    /// What is to be there afterwards.
    pub new: Value,
}

/// An ability's plain course. For one order:
///
/// 1. The actor and the target must be two living units of the right relation, whose archetypes' `traits` say that
///    they are plain and whose statuses have no `awkward` rule; and `barred` must be 0. Otherwise it runs alone.
/// 2. The first of the `checks` whose value is 0 refuses it.
/// 3. Unless `hard` is 0, it runs alone.
/// 4. The `writes` are stored, the cooldown starts, the actor's stream moves, and `verdict` is the result.
#[derive(Debug)]
pub struct Kernel {
    /// The ability's index.
    pub ability: u16,
    /// Its steps, some of which may be unused.
    pub ops: Vec<Op>,
    /// One for each op.
    pub ranges: Vec<Range>,
    /// Whom it targets; `None` for `target self`.
    pub relation: Option<Relation>,
    /// One for each archetype.
    pub traits: Vec<u32>,
    /// For the actor and the target, the bits of the header's `status_hooks` that must be clear.
    pub awkward: [u16; 2],
    /// See above.
    pub barred: Value,
    /// Each test, with its refusal.
    pub checks: Vec<(Value, u32)>,
    /// See above.
    pub hard: Value,
    /// The actor's, and then the target's.
    pub writes: Vec<Write>,
    /// The cooldown's amount.
    pub cooldown: Option<(Value, TimeUnit)>,
    /// The result of an order that is done.
    pub verdict: Value,
    /// The facts about the actor and the target, each with the probe to use if the order doesn't answer it.
    pub facts: Vec<(u16, u16)>,
    /// The cells that it reads.
    pub loads: Vec<(Who, u16)>,
    pub(crate) probes: Vec<Probe>,
    /// The most steps that it takes.
    pub(crate) steps: u64,
    /// The events that it would announce, were anyone watching.
    pub(crate) events: Hooks,
    /// Whether `verdict` tells every band that was entered.
    pub(crate) has_one_table: bool,
    /// The first line that sends the orders that reach it to the interpreter.
    pub(crate) detour: Option<Obstacle>,
}

/// Why an ability, or a part of it, can't run in lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Obstacle {
    pub location: Location,
    /// Follows "line N".
    pub why: &'static str,
}

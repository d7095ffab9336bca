//! The checked program: names resolved, types known, and formulas and routines checked once but not yet expanded.

use std::cell::Cell;

use ledger_vm::format::{Aim, Field, Instr, Location, Reg, TimeUnit, Type, When};

use crate::{
    model::Slot,
    symbols::Owner,
    syntax::{
        Pos,
        ast::{Comparison, Connective, Members, Name, Operator},
    },
};

pub(crate) type Value<'a> = &'a Typed<'a>;
pub(crate) type Block<'a> = &'a [Statement<'a>];

#[derive(Clone, Copy)]
pub(crate) struct Typed<'a> {
    pub form: Form<'a>,
    /// `None` after a mistake, so that it causes no more.
    pub kind: Option<Type>,
    /// Its value if it is a constant in the language's sense: literals, `const`s and arithmetic.
    pub constant: Option<i64>,
    pub pos: Pos,
}

#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    /// A literal or a `const`; also what stands in for a mistake.
    Literal,
    Input(Reg),
    Local(&'a Local<'a>),
    /// One instruction. Each register that it reads is an index into the values, which run left to right.
    Apply(Instr, &'a [Value<'a>]),
    Chain(Value<'a>, &'a [(Operator, Value<'a>)]),
    Compare(Value<'a>, Comparison, Value<'a>),
    Not(Value<'a>),
    Logic(Connective, &'a [Value<'a>]),
    /// Conditions with their values, and the value if none holds.
    If(&'a [(Value<'a>, Value<'a>)], Value<'a>),
    Pick(Value<'a>, &'a [Value<'a>]),
    Call(&'a [&'a Local<'a>], &'a [Value<'a>], Value<'a>),
    Aggregate(&'a Query<'a>, Aggregate<'a>),
    /// `dice(n of E)`.
    Dice(Value<'a>, Value<'a>),
}

#[derive(Clone, Copy)]
pub(crate) enum Aggregate<'a> {
    Count,
    Random,
    Sum(Value<'a>),
    Lowest(Value<'a>),
    Highest(Value<'a>),
    Last,
}

/// A `let`, a parameter, a query's unit, a play's variable, or a value of a status or an event.
pub(crate) struct Local<'a> {
    pub id: u32,
    pub name: Name<'a>,
    pub kind: Option<Type>,
    /// Where the runner keeps it, if it lasts for a play.
    pub slot: Option<Slot>,
    /// Whose value it is, if it is one.
    pub owner: Option<Owner<'a>>,
    pub is_set: Cell<bool>,
    pub is_used: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub members: Members,
    /// The unit and the zone of its `in`.
    pub zone: Option<(Value<'a>, u16)>,
    pub unit: &'a Local<'a>,
    /// The reach, and the place that it is measured from.
    pub within: Option<(Value<'a>, Value<'a>)>,
    pub filter: Option<Value<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Statement<'a> {
    pub action: Action<'a>,
    pub location: Location,
}

/// An `if` or `else if` with its block.
#[derive(Clone, Copy)]
pub(crate) struct Arm<'a> {
    pub test: Value<'a>,
    pub block: Block<'a>,
    pub location: Location,
}

#[derive(Clone, Copy)]
pub(crate) struct Band<'a> {
    pub name: Option<u16>,
    /// Its bound or its weight.
    pub bound: Option<Value<'a>>,
    pub block: Block<'a>,
    pub location: Location,
}

#[derive(Clone, Copy)]
pub(crate) struct Damage<'a> {
    pub amount: Value<'a>,
    pub victim: Value<'a>,
    pub dealer: Option<Value<'a>>,
    pub tags: &'a [u16],
    /// Whether it goes without the tags of its ability or status.
    pub only: bool,
    pub past: &'a [u16],
}

/// What a value in an `apply` is for.
#[derive(Clone, Copy)]
pub(crate) enum ApplyArgument {
    Span(TimeUnit),
    Stacks,
    Power,
    Value(usize),
    Source,
}

/// An `after`.
#[derive(Clone, Copy)]
pub(crate) struct Later<'a> {
    pub site: u32,
    pub amount: Value<'a>,
    pub unit: TimeUnit,
    pub status: Option<u16>,
    /// The names that it holds, each as an input or a local.
    pub names: &'a [(&'a str, Value<'a>)],
    pub block: Block<'a>,
    /// Its `else`, and that one's line.
    pub otherwise: Option<(Block<'a>, Location)>,
}

/// The candidates of a `choose`.
#[derive(Clone, Copy)]
pub(crate) enum Among<'a> {
    /// The two bounds.
    Numbers([Value<'a>; 2]),
    Query(&'a Query<'a>),
    /// The place and the range.
    Points([Value<'a>; 2]),
    Conditions,
}

/// A `choose`.
#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub local: &'a Local<'a>,
    pub question: u16,
    pub among: Among<'a>,
    pub by: Value<'a>,
    pub default: Option<Value<'a>>,
    /// Whether its function may pass it by.
    pub is_nested: bool,
}

/// What follows an order's `with`.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'a> {
    pub this: Option<Value<'a>>,
    /// Each after its question.
    pub answers: &'a [(u16, Value<'a>)],
}

/// A `raise`.
#[derive(Clone, Copy)]
pub(crate) struct Raise<'a> {
    pub event: u16,
    pub unit: Value<'a>,
    /// Each of the event's values with its index, in the order that they run.
    pub values: &'a [(usize, Value<'a>)],
    /// What its block calls them.
    pub locals: &'a [&'a Local<'a>],
    pub block: Block<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Action<'a> {
    Let(&'a Local<'a>, Value<'a>),
    Set(&'a Local<'a>, Value<'a>),
    SetInput(Reg, Value<'a>),
    /// Sets the input or the local `name`, and then that part of the block's own copy of its status.
    SetOwn {
        name: Value<'a>,
        value: Value<'a>,
        status: u16,
        part: u16,
    },
    If(&'a [Arm<'a>], Block<'a>),
    Repeat(Value<'a>, Block<'a>),
    Until(Value<'a>, Block<'a>),
    Each(&'a Query<'a>, Block<'a>),
    Table {
        draws: bool,
        value: Value<'a>,
        bands: &'a [Band<'a>],
    },
    /// `outcome by weight`, and its line.
    Weighted(&'a [Band<'a>], Pos),
    /// As [`Form::Apply`].
    Effect(Instr, &'a [Value<'a>]),
    Deal(&'a Damage<'a>),
    Apply {
        status: u16,
        unit: Value<'a>,
        arguments: &'a [(ApplyArgument, Value<'a>)],
    },
    /// The value with no field is its place.
    Make {
        local: &'a Local<'a>,
        archetype: u16,
        with: &'a [(Option<Field>, Value<'a>)],
    },
    Act {
        actor: Value<'a>,
        ability: u16,
        at: Option<Value<'a>>,
        site: u32,
        repeats: u32,
        terms: Terms<'a>,
    },
    Choose(&'a Choice<'a>),
    /// Begins an ability that a thing may grant, with the local that is its `this`.
    This(&'a Local<'a>),
    Raise(&'a Raise<'a>),
    After(&'a Later<'a>),
    Do(&'a [&'a Local<'a>], &'a [Value<'a>], Block<'a>),
    Cancel,
    /// The distance and its limit.
    Reach(Value<'a>, Value<'a>),
    Require(Value<'a>, u16),
    /// With its `from`.
    Cost(u16, Value<'a>, Option<Value<'a>>),
    Cooldown(TimeUnit, Value<'a>),
    Pay,
    /// Sets one of the results of a script or an aura.
    Result(usize, Value<'a>),
}

/// What kind of code is being checked, which decides the names that it sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Constant,
    /// A formula or a routine.
    Definition,
    /// The aim is unknown if the `target` line has a mistake.
    Ability(Option<Aim>),
    /// A rule, or a stat's formula. Only triggers, `before` blocks and damage rules have a `when`.
    Rule {
        status: Option<u16>,
        when: Option<When>,
        watches: bool,
    },
    PoolMax,
    Script,
}

impl Setting {
    /// A rule that answers no event.
    pub fn standing(status: Option<u16>) -> Self {
        Self::Rule { status, when: None, watches: false }
    }

    /// The status whose rule it is.
    pub fn status(self) -> Option<u16> {
        if let Self::Rule { status, .. } = self { status } else { None }
    }

    pub fn when(self) -> Option<When> {
        if let Self::Rule { when, .. } = self { when } else { None }
    }
}

/// `ids` in rising order, each once.
pub(crate) fn as_set(mut ids: Vec<u16>) -> Vec<u16> {
    ids.sort_unstable();
    ids.dedup();
    ids
}

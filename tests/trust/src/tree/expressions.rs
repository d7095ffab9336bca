//! Values, and the names that they read.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Condition,
    Unit,
    Place,
    Handful,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    Holder,
    Target,
    Other,
    Subject,
    Source,
    Amount,
    Duration,
    Stacks,
    Power,
    Round,
    This,
    Local(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Stat(usize),
    Pool(usize),
    Link(usize),
    Status(usize),
    X,
    Y,
    Owner,
    Zone(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tag {
    Plain(usize),
    Status(usize),
}

/// The operators and the built-in functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    If,
    Or,
    And,
    Not,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Min,
    Max,
    Clamp,
    Abs,
    Sign,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Pow,
    Mod,
    Pick,
    /// Both read the catalog's one curve.
    Lookup,
    Blend,
    Point,
    Distance,
    Toward,
    /// Rounded to whole degrees, since the language leaves its last digit open.
    Angle,
    Offset,
    Alive,
    Dead,
    Ally,
    Enemy,
    Roll,
    Chance,
    ChanceIn,
    Exploding,
    /// `dice(n of E)`.
    Dice,
    Best,
    Worst,
    Total,
    Tally,
    Nth,
    Matches,
    Straight,
    Beats,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Enemy,
    Ally,
    Unit,
}

#[derive(Clone, Debug)]
pub enum Members {
    Units(Relation),
    Things,
    InZone(Expr, usize),
    Cells,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub members: Members,
    pub name: Name,
    pub within: Option<(Expr, Option<Expr>)>,
    pub filter: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Fold {
    Count,
    First,
    Last,
    Random,
    Sum(Expr),
    Lowest(Expr),
    Highest(Expr),
}

/// What can be read of a copy of a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Stacks,
    Power,
    Source,
    Left,
    Value(Name),
}

/// `unit.Status(from).part`.
#[derive(Clone, Debug)]
pub struct Path {
    pub unit: Expr,
    pub status: usize,
    pub from: Option<Expr>,
    pub part: Part,
}

#[derive(Clone, Debug)]
pub enum Expr {
    Number(i64),
    Truth(bool),
    Nobody,
    Now,
    Name(Name),
    Const(usize),
    Dice(i64, i64),
    /// Dice or a `roll`, where a handful is expected.
    AsHandful(Box<Expr>),
    Field(Box<Expr>, Field),
    PoolMax(Box<Expr>, usize),
    Has(Box<Expr>, Tag),
    Is(Box<Expr>, usize),
    /// A zone, its unit and a thing.
    Contains(usize, Box<[Expr; 2]>),
    Part(Box<Path>),
    Cooldown(Box<Expr>, usize),
    Fact(usize, Box<[Expr; 2]>),
    Op(Op, Vec<Expr>),
    Fold(Box<(Query, Fold)>),
    Call(usize, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    Seconds,
    Ticks,
    Turns,
}

#[derive(Clone, Debug)]
pub struct Span(pub Expr, pub Clock);

impl Query {
    /// With no range and no `where`.
    pub fn all(members: Members, name: Name) -> Self {
        Self { members, name, within: None, filter: None }
    }

    pub fn kind(&self) -> Type {
        if let Members::Cells = self.members { Type::Place } else { Type::Unit }
    }
}

impl Expr {
    pub fn whole(number: i64) -> Self {
        Self::Number(number * ONE)
    }

    pub fn field(self, field: Field) -> Self {
        Self::Field(Box::new(self), field)
    }
}

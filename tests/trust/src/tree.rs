//! A small syntax tree of the whole language. Declarations are known by their index, and numbers are ten-thousandths.

/// The number 1.
pub const ONE: i64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Condition,
    Unit,
    Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    Holder,
    Target,
    Other,
    Subject,
    Source,
    Amount,
    Stacks,
    Power,
    Round,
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
    Mod,
    Pick,
    Point,
    Distance,
    Alive,
    Dead,
    Ally,
    Enemy,
    Roll,
    Chance,
    ChanceIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Enemy,
    Ally,
    Unit,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub relation: Relation,
    pub name: Name,
    pub within: Option<(Expr, Option<Expr>)>,
    pub filter: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Fold {
    Count,
    Random,
    Sum(Expr),
    Lowest(Expr),
    Highest(Expr),
}

#[derive(Clone, Debug)]
pub enum Expr {
    Number(i64),
    Truth(bool),
    Nobody,
    Name(Name),
    Const(usize),
    Dice(i64, i64),
    Field(Box<Expr>, Field),
    PoolMax(Box<Expr>, usize),
    Has(Box<Expr>, Tag),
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

#[derive(Clone, Debug)]
pub struct Band {
    pub name: usize,
    pub bound: Option<Expr>,
    pub block: Block,
}

#[derive(Clone, Debug)]
pub struct Deal {
    pub amount: Expr,
    pub victim: Expr,
    pub tags: Vec<Tag>,
    pub only: bool,
    pub past: Vec<usize>,
    pub by: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum At {
    Nothing,
    One(Expr),
    Coordinates(Expr, Expr),
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub enum Stmt {
    Let(Name, Expr),
    Assign(Name, Expr),
    If(Vec<(Expr, Block)>, Block),
    Repeat(Expr, Block),
    Each(Query, Block),
    Outcome { draws: bool, over: Expr, bands: Vec<Band> },
    Deal(Deal),
    Give(Field, Expr, Expr),
    Take(Field, Expr, Expr),
    Set(Expr, Field, Expr),
    Fill(usize, Expr),
    Apply { status: usize, unit: Expr, span: Option<Span>, stacks: Option<Expr>, power: Option<Expr> },
    Remove(Tag, Expr),
    Revive(Expr, Expr),
    Reset(usize, Expr),
    Make { name: Name, archetype: usize, with: Vec<(Field, Expr)>, at: Option<(Expr, Expr)> },
    Unmake(Expr),
    Act { actor: Expr, ability: usize, at: At },
    Do(usize, Vec<Expr>),
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Itself,
    One { dead: bool, relation: Relation },
    Point,
}

/// A line down to an ability's last head line.
#[derive(Clone, Debug)]
pub enum Head {
    Let(Name, Expr),
    Target(Option<Expr>),
    Requires(Expr, String),
    Cost(usize, Expr),
    Cooldown(Span),
}

#[derive(Clone, Debug)]
pub struct Ability {
    pub tags: Vec<Tag>,
    pub aim: Aim,
    pub heads: Vec<Head>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Applied,
    Removed,
    TurnStart,
    TurnEnd,
    Acted,
    Dealt,
    Damaged,
    Killed,
    Died,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Add,
    Boost,
    Scale,
}

#[derive(Clone, Debug)]
pub enum Rule {
    Tags(Vec<Tag>),
    Grants(Vec<usize>),
    Modify(Modifier, usize, Expr),
    Blocks(Vec<Tag>),
    Immune(Vec<Tag>),
    Outgoing(Option<Tag>, Expr),
    Incoming(Option<Tag>, Expr),
    Every(Span, Block),
    On(When, Option<Tag>, Block),
    Watch { relation: Relation, when: When, tag: Option<Tag>, within: Option<Expr>, block: Block },
    Before(When, Option<Tag>, Block),
}

#[derive(Clone, Debug)]
pub enum Lasts {
    Always,
    For(Span),
    UntilTurnStart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Renew {
    Refresh,
    Extend,
    Keep,
    Restart,
}

#[derive(Clone, Debug)]
pub struct Status {
    pub lasts: Lasts,
    pub most: i64,
    pub renew: Renew,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug)]
pub enum Start {
    Base(usize, Expr),
    Full(usize),
    With(usize, Expr),
    Status(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Archetype {
    pub parents: Vec<usize>,
    pub starts: Vec<Start>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, Default)]
pub struct Stat {
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub whole: bool,
    pub derived: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Pool {
    pub max: Expr,
    pub whole: bool,
}

/// A formula or a routine.
#[derive(Clone, Debug)]
pub struct Callable<Body> {
    pub parameters: Vec<(Name, Type)>,
    pub body: Body,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Metric {
    #[default]
    Euclidean,
    Chebyshev,
    Manhattan,
    Hex,
}

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub rate: i64,
    pub metric: Metric,
    pub links: usize,
    pub allegiance: Option<usize>,
    pub facts: usize,
    pub tags: usize,
    pub stats: Vec<Stat>,
    pub pools: Vec<Pool>,
    pub damage: Vec<usize>,
    pub consts: Vec<Expr>,
    pub formulas: Vec<Callable<Expr>>,
    pub routines: Vec<Callable<Block>>,
    pub abilities: Vec<Ability>,
    pub statuses: Vec<Status>,
    pub archetypes: Vec<Archetype>,
}

/// A step of a battle.
#[derive(Clone, Debug)]
pub enum Step {
    Run(Stmt),
    /// A missing name is `any`.
    Fact(usize, [Option<Name>; 2], i64),
}

#[derive(Clone, Debug)]
pub struct PlanLine {
    pub ability: usize,
    pub at: At,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Battle {
    pub steps: Vec<Step>,
    pub rounds: u32,
    /// It draws on every path or on none, since only one that draws moves its unit's stream.
    pub order_by: Option<Expr>,
    pub pause: Option<Span>,
    /// Each with its archetype.
    pub plans: Vec<(usize, Vec<PlanLine>)>,
}

impl Expr {
    pub fn whole(number: i64) -> Self {
        Self::Number(number * ONE)
    }

    pub fn field(self, field: Field) -> Self {
        Self::Field(Box::new(self), field)
    }
}

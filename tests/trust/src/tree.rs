//! A small syntax tree of the whole language. Declarations are known by their index, and numbers are ten-thousandths.

/// The number 1.
pub const ONE: i64 = 10_000;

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
    Apart(Box<Expr>),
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

#[derive(Clone, Debug)]
pub struct Band {
    pub name: usize,
    /// Or its weight.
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
/// What follows a `with`.
pub type Settings = Vec<(Name, Expr)>;

#[derive(Clone, Debug)]
pub struct Apply {
    pub status: usize,
    pub unit: Expr,
    pub span: Option<Span>,
    pub with: Settings,
    pub by: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct After {
    pub span: Span,
    pub of: Option<usize>,
    pub block: Block,
    pub otherwise: Block,
}

#[derive(Clone, Debug)]
pub enum Among {
    Numbers(Expr, Expr),
    Query(Query),
    Points(Expr),
    Conditions,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub name: Name,
    pub among: Among,
    pub by: Option<Expr>,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Let(Name, Expr),
    Assign(Name, Expr),
    If(Vec<(Expr, Block)>, Block),
    Repeat(Expr, Block),
    Until(Expr, Block),
    Each(Query, Block),
    Outcome {
        draws: bool,
        over: Expr,
        bands: Vec<Band>,
    },
    Weighted(Vec<Band>),
    Deal(Deal),
    Give(Field, Expr, Expr),
    Take(Field, Expr, Expr),
    Set(Expr, Field, Expr),
    Fill(usize, Expr),
    Apply(Apply),
    Remove {
        tag: Tag,
        unit: Expr,
        by: Option<Expr>,
    },
    Dismiss,
    SetPart(Path, Expr),
    SetCooldown(Expr, usize, Expr),
    Move(Expr, Expr),
    Raise {
        event: usize,
        unit: Expr,
        with: Settings,
        block: Block,
    },
    After(After),
    Revive(Expr, Expr),
    Reset(usize, Expr),
    /// A zone, if there is one, is the last of its `with`.
    Make {
        name: Name,
        archetype: usize,
        with: Vec<(Field, Expr)>,
        at: Option<(Expr, Expr)>,
    },
    Unmake(Expr),
    Act {
        actor: Expr,
        ability: usize,
        at: At,
        with: Settings,
        depth: usize,
    },
    Put {
        thing: Expr,
        is_first: bool,
        unit: Expr,
        zone: usize,
    },
    Drop(Expr),
    Choose(Choice),
    Do(usize, Vec<Expr>),
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Itself,
    One { dead: bool, relation: Relation },
    Point,
    Thing,
    Cell,
}

/// A line down to an ability's last head line.
#[derive(Clone, Debug)]
pub enum Head {
    Let(Name, Expr),
    Target(Option<Expr>),
    Requires(Expr, String),
    Cost(usize, Expr),
    /// A cost, and who pays it.
    Bill(usize, Expr, Expr),
    Choose(Choice),
    Cooldown(Span),
}

#[derive(Clone, Debug)]
pub struct Ability {
    pub tags: Vec<Tag>,
    pub aim: Aim,
    pub heads: Vec<Head>,
    /// The numbers of its `text`, which follows its head.
    pub text: Vec<Expr>,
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
    Gained,
    Expired,
    Received,
    Hit,
    Struck,
    Made,
    Moved,
    Used,
    Raised(usize),
}

impl When {
    /// Whether it happens to one copy of a status, which alone answers it.
    pub fn is_of_a_copy(self) -> bool {
        matches!(self, Self::Gained | Self::Applied | Self::Expired | Self::Removed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    Add,
    Boost,
    Scale,
    Fix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timing {
    Early,
    Usual,
    Late,
}

/// What an `on` or a `before` answers, and how.
#[derive(Clone, Debug)]
pub struct Hook {
    pub when: When,
    pub tag: Option<Tag>,
    /// The relation and the `within` of one that watches.
    pub watch: Option<(Relation, Option<Expr>)>,
    pub block: Block,
}

#[derive(Clone, Debug)]
pub struct Aura {
    pub status: usize,
    pub query: Query,
    pub with: Settings,
}

#[derive(Clone, Debug)]
pub enum Rule {
    Tags(Vec<Tag>),
    Grants(Vec<usize>),
    Modify(Modifier, usize, Expr),
    ScaleOver(usize, Expr, Expr),
    Blocks(Vec<Tag>),
    Immune(Vec<Tag>),
    Outgoing(Timing, Option<Tag>, Expr),
    Incoming(Timing, Option<Tag>, Expr),
    Every(Span, Block),
    /// An `every` whose duration isn't constant.
    Paced(Span, Block),
    On {
        hook: Hook,
        even_dead: bool,
        depth: usize,
    },
    Before(Timing, Hook),
    While(Expr, Vec<Rule>),
    Aura(Aura),
    /// What a thing lends from a zone.
    In(usize, Vec<Rule>),
}

#[derive(Clone, Debug, Default)]
pub enum Lasts {
    #[default]
    Always,
    For(Span),
    Until {
        moment: Moment,
        of_source: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    TurnStart,
    TurnEnd,
    NextTurnEnd,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Renew {
    #[default]
    Refresh,
    Extend,
    Keep,
    Restart,
    Longest,
}

/// A `copies` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Copies {
    PerSource,
    PerApply(Option<usize>),
}

#[derive(Clone, Debug, Default)]
pub struct Status {
    pub values: Parameters,
    pub copies: Option<Copies>,
    pub only_highest: bool,
    pub kept_on_death: bool,
    pub lasts: Lasts,
    pub most: i64,
    pub renew: Renew,
    pub text: Vec<Expr>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug)]
pub enum Start {
    Base(usize, Expr),
    Full(usize),
    With(usize, Expr),
    Status(usize),
    Carries { count: usize, thing: usize, zone: usize },
}

#[derive(Clone, Debug, Default)]
pub struct Archetype {
    pub is_thing: bool,
    pub parents: Vec<usize>,
    pub starts: Vec<Start>,
    pub text: Vec<Expr>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, Default)]
pub struct Stat {
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub whole: bool,
    pub derived: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follows {
    Shifts,
    Scales,
}

#[derive(Clone, Debug)]
pub struct Pool {
    pub max: Expr,
    pub whole: bool,
    pub follows: Option<Follows>,
}

pub type Parameters = Vec<(Name, Type)>;

/// A formula or a routine.
#[derive(Clone, Debug)]
pub struct Callable<Body> {
    pub parameters: Parameters,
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
    /// Each tag that is `from` another, and that other.
    pub tag_parents: Vec<(usize, usize)>,
    pub events: Vec<Parameters>,
    /// For each zone, whether it is `ordered`.
    pub zones: Vec<bool>,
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
#[allow(clippy::large_enum_variant, reason = "a case has only a few")]
pub enum Step {
    Run(Stmt),
    /// A missing name is `any`.
    Fact(usize, [Option<Name>; 2], i64),
}

#[derive(Clone, Debug)]
pub struct PlanLine {
    /// `None` is `pass`.
    pub ability: Option<usize>,
    pub at: At,
    /// The name of a `let` above it, which its target goes by.
    pub alias: Option<Name>,
    pub with: Settings,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Battle {
    pub steps: Vec<Step>,
    /// Those of its `each trial`. Each draws or changes something.
    pub opening: Block,
    /// Whether it `lasts` as many ticks as it has `rounds`. Then its `pause` is one.
    pub is_timed: bool,
    pub is_shuffled: bool,
    /// Each side with its condition, which reads nothing of time but `round`.
    pub wins: Vec<(Name, Expr)>,
    /// `None` is `unlimited`.
    pub rounds: Option<u32>,
    /// It draws on every path or on none, since only one that draws moves its unit's stream.
    pub order_by: Option<Expr>,
    pub pause: Option<Span>,
    /// Each with its archetype.
    pub plans: Vec<(usize, Vec<PlanLine>)>,
    /// It follows the lines of the first plan.
    pub policy: Option<Policy>,
    /// A number about the end, which is its `report`, and whose exact mean is compared.
    pub measure: Expr,
}

/// A plan's last line that plays by itself. What `search` picks is no part of the language.
#[derive(Clone, Debug)]
pub enum Policy {
    Random,
    Best(Expr),
    /// By the battle's measure.
    Optimal,
}

impl Battle {
    pub fn policy_line(&self) -> Option<String> {
        Some(match self.policy.as_ref()? {
            Policy::Random => "random".to_owned(),
            Policy::Best(by) => format!("best by {by}"),
            Policy::Optimal => format!("optimal by {}", self.measure),
        })
    }
}

impl Rule {
    /// A trigger on its holder's own event, with nothing after the event's name.
    pub fn on(when: When, block: Block) -> Self {
        Self::On { hook: Hook { when, tag: None, watch: None, block }, even_dead: false, depth: 1 }
    }

    /// Whether it, or a rule inside it, passes a test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || matches!(self, Self::While(_, rules) | Self::In(_, rules) if rules.iter().any(|rule| rule.any(test)))
    }
}

impl Catalog {
    pub fn has_rule(&self, test: impl Fn(&Rule) -> bool) -> bool {
        let lists = self.archetypes.iter().map(|it| &it.rules).chain(self.statuses.iter().map(|it| &it.rules));
        lists.flatten().any(|rule| rule.any(&test))
    }
}

impl Aim {
    pub fn is_place(self) -> bool {
        matches!(self, Self::Point | Self::Cell)
    }
}

impl Query {
    /// With no range and no `where`.
    pub fn all(members: Members, name: Name) -> Self {
        Self { members, name, within: None, filter: None }
    }

    pub fn kind(&self) -> Type {
        if let Members::Cells = self.members { Type::Place } else { Type::Unit }
    }
}

impl Apply {
    /// With nothing after the unit.
    pub fn plain(status: usize, unit: Expr) -> Self {
        Self { status, unit, span: None, with: Vec::new(), by: None }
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

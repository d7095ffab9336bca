//! What a catalog declares.

use super::*;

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
    CostFrom(usize, Expr, Expr),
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
    /// The rows of a table for `lookup` and `blend`, by rising key.
    pub curve: Vec<[i64; 2]>,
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

impl Status {
    pub fn power_and_values(&self) -> Parameters {
        [&[(Name::Power, Type::Number)], &self.values[..]].concat()
    }
}

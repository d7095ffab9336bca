//! The syntax tree, which lives in an arena. Chains of operators are flat, so their length costs no stack.

use bumpalo::Bump;
use ledger_vm::format::{Follows, Lasts, ModifierKind, Relation, TimeUnit, Timing, Type, When};

use super::{Head, Pos, literal};
use crate::text;

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub pos: Pos,
}

pub type Names<'a> = &'a [Name<'a>];
pub type Expr<'a> = &'a Expression<'a>;

#[derive(Clone, Copy, Debug)]
pub struct Expression<'a> {
    pub form: Form<'a>,
    pub pos: Pos,
}

#[derive(Clone, Copy, Debug)]
pub enum Form<'a> {
    Number(&'a str),
    Dice(&'a str),
    Name(Name<'a>),
    Bracketed(Expr<'a>),
    Field(Expr<'a>, Name<'a>),
    /// `unit.Status(source)`.
    FieldFrom(Expr<'a>, Name<'a>, Expr<'a>),
    Call(Name<'a>, &'a [Expr<'a>]),
    /// `name(k in n)`.
    CallIn(Name<'a>, Expr<'a>, Expr<'a>),
    /// `dice(4 of 1d6)`.
    CallOf(Name<'a>, Expr<'a>, Expr<'a>),
    /// `name(QUERY [by E])`.
    Aggregate(Name<'a>, &'a Query<'a>, Option<Expr<'a>>),
    Negate(Expr<'a>),
    Not(Expr<'a>),
    Chain(Expr<'a>, &'a [(Operator, Expr<'a>)]),
    Compare(Expr<'a>, Comparison, Expr<'a>),
    Logic(Connective, &'a [Expr<'a>]),
    If(Expr<'a>, Expr<'a>, Expr<'a>),
    /// Stands in for the rest of a line whose mistake has been reported.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub fn sign(self) -> &'static str {
        ["=", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
}

/// What a query goes over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Members {
    Units(Relation),
    Things,
    Cells,
}

impl Members {
    /// The type of each.
    pub fn kind(self) -> Type {
        if self == Self::Cells { Type::Place } else { Type::Unit }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    pub members: Members,
    pub name: Name<'a>,
    /// Its `in`.
    pub zone: Option<Expr<'a>>,
    /// `within E [of A]`.
    pub within: Option<(Expr<'a>, Option<Expr<'a>>)>,
    pub filter: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Duration<'a> {
    pub amount: Expr<'a>,
    pub unit: TimeUnit,
    pub pos: Pos,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub mark: Option<Name<'a>>,
    pub name: Name<'a>,
}

/// What follows `at`.
#[derive(Clone, Copy, Debug)]
pub enum At<'a> {
    One(Expr<'a>),
    Point(Expr<'a>, Expr<'a>),
}

pub type Assignments<'a> = &'a [(Name<'a>, Expr<'a>)];

/// An optional part of a line. They may come in any order.
#[derive(Clone, Copy, Debug)]
pub enum Clause<'a> {
    Min(Expr<'a>),
    Max(Expr<'a>),
    Whole,
    As {
        only: bool,
        tags: Names<'a>,
    },
    Past(Names<'a>),
    By(Expr<'a>),
    For(Duration<'a>),
    With(Assignments<'a>),
    At(At<'a>),
    In(Expr<'a>),
    Default(Expr<'a>),
    Follows(Follows),
    Within(Expr<'a>),
    EvenDead,
    /// `up to N deep`.
    Deep(Expr<'a>),
}

pub type Clauses<'a> = &'a [(Clause<'a>, Pos)];

#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    pub actor: Expr<'a>,
    pub ability: Name<'a>,
    pub at: Option<At<'a>>,
    pub with: Assignments<'a>,
}

/// The candidates of a `choose`.
#[derive(Clone, Copy, Debug)]
pub enum Among<'a> {
    Numbers(Expr<'a>, Expr<'a>),
    Query(&'a Query<'a>),
    Points(Expr<'a>),
    Conditions,
}

impl Among<'_> {
    /// The type of each.
    pub fn kind(self) -> Type {
        match self {
            Self::Numbers(..) => Type::Number,
            Self::Query(query) => query.members.kind(),
            Self::Points(_) => Type::Place,
            Self::Conditions => Type::Condition,
        }
    }
}

/// An expected value, whose digits aren't limited as a number's are.
#[derive(Clone, Copy, Debug)]
pub struct Ratio<'a> {
    pub negative: bool,
    pub numerator: Name<'a>,
    pub denominator: Option<Name<'a>>,
    pub pos: Pos,
}

#[derive(Clone, Copy, Debug)]
pub enum Match<'a> {
    Exactly(&'a Ratio<'a>),
    Near(&'a Ratio<'a>),
    /// `= TooWide`.
    Word(Name<'a>),
    Between(&'a Ratio<'a>, &'a Ratio<'a>, Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Measure<'a> {
    pub name: Name<'a>,
    pub of: Expr<'a>,
    pub pos: Pos,
}

#[derive(Clone, Copy, Debug)]
pub enum Claim<'a> {
    Refused(Name<'a>, Option<Name<'a>>),
    Band(Name<'a>, Match<'a>),
    Measure(Measure<'a>, Match<'a>),
}

/// A line of any kind. The tree builder has already checked that it may stand where it does.
#[derive(Clone, Copy, Debug)]
pub enum Line<'a> {
    Include(Name<'a>),
    Rate(Expr<'a>),
    Metric(Name<'a>),
    Links(Names<'a>),
    Allegiance(Name<'a>),
    Facts(Names<'a>),
    Tags(Names<'a>),
    Stat(Name<'a>, Clauses<'a>, Option<Expr<'a>>),
    Pool(Name<'a>, Expr<'a>, Clauses<'a>),
    Damage(Names<'a>),
    Const(Name<'a>, Expr<'a>),
    Formula(Name<'a>, &'a [Parameter<'a>], Expr<'a>),
    Routine(Name<'a>, &'a [Parameter<'a>]),
    Ability(Name<'a>),
    Status(Name<'a>, &'a [Parameter<'a>]),
    Event(Name<'a>, &'a [Parameter<'a>]),
    /// An archetype or a thing.
    Archetype(Name<'a>, Names<'a>),
    Zones(Names<'a>),
    /// With its file and its sheet.
    Table(Name<'a>, Name<'a>, Option<Name<'a>>),
    Sheet(Name<'a>),
    NameColumn(Name<'a>),
    /// With its header and its `else`.
    Column(Name<'a>, Option<Name<'a>>, Option<Name<'a>>),
    Empty(Names<'a>),
    /// The row, the table and the condition. Its block is only a pattern, whose lines have [holes](Hole).
    For(Name<'a>, Name<'a>, Option<Pos>),
    /// Begins one pass of a `for`, or else ends it. Only the compiler writes these.
    Pass(bool),
    /// The kind, the old name and the new.
    Renamed(Name<'a>, Name<'a>, Name<'a>),

    Title(Name<'a>),
    /// With what stands in each `{…}`.
    Text(Name<'a>, &'a [Expr<'a>]),
    TextNote(Name<'a>, Name<'a>),
    NumberNote(Name<'a>, Expr<'a>),

    Target(Names<'a>, Option<Expr<'a>>),
    Requires(Expr<'a>, Option<Name<'a>>),
    /// With its `from`.
    Cost(Name<'a>, Expr<'a>, Option<Expr<'a>>),
    Cooldown(Duration<'a>),

    Let(Name<'a>, Expr<'a>),
    Set(Expr<'a>, Expr<'a>),
    If(Expr<'a>),
    Else(Option<Expr<'a>>),
    Repeat(Expr<'a>),
    /// The name is the word `until`, which a formula may hide.
    RepeatUntil(Name<'a>, Expr<'a>),
    Each(&'a Query<'a>),
    Outcome {
        draws: bool,
        value: Expr<'a>,
    },
    Band(Name<'a>, Option<Expr<'a>>),
    OutcomeByWeight,
    WeightedBand(Name<'a>, Expr<'a>),
    Deal(Expr<'a>, Expr<'a>, Clauses<'a>),
    Give(Name<'a>, Expr<'a>, Expr<'a>),
    Take(Name<'a>, Expr<'a>, Expr<'a>),
    Fill(Name<'a>, Expr<'a>),
    Apply(Name<'a>, Expr<'a>, Clauses<'a>),
    Remove(Name<'a>, Expr<'a>, Option<Expr<'a>>),
    Revive(Expr<'a>, Expr<'a>),
    Reset(Name<'a>, Expr<'a>),
    Make(Name<'a>, Name<'a>, Clauses<'a>),
    Unmake(Expr<'a>),
    /// With its `up to N deep`, and where it says `asking`.
    Act(&'a Order<'a>, Option<Expr<'a>>, Option<Pos>),
    Do(Name<'a>, &'a [Expr<'a>]),
    Cancel,
    Dismiss,
    Move(Expr<'a>, Expr<'a>),
    Raise(Name<'a>, Expr<'a>, Assignments<'a>),
    After(Duration<'a>, Option<Name<'a>>),
    /// The thing, whether it goes first, and the zone.
    Put(Expr<'a>, bool, Expr<'a>),
    Drop(Expr<'a>),
    Choose(Name<'a>, Among<'a>, Clauses<'a>),

    Lasts(Duration<'a>),
    LastsUntil(Lasts),
    Stacks(Expr<'a>),
    Renew(Name<'a>),
    CopiesPerSource,
    CopiesPerApply(Option<Expr<'a>>),
    OnlyHighest,
    KeptOnDeath,
    Base(Name<'a>, Expr<'a>),
    Full(Names<'a>),
    With(Assignments<'a>),
    Starts(Names<'a>),
    /// Each thing after its count, and the zone.
    Carries(&'a [(Option<Expr<'a>>, Name<'a>)], Name<'a>),
    In(Name<'a>),
    Grants(Names<'a>),
    /// With a `scale`'s `over`.
    Modifier(ModifierKind, Name<'a>, Expr<'a>, Option<Expr<'a>>),
    Blocks(Names<'a>),
    Immune(Names<'a>),
    /// `outgoing` or `incoming`.
    Rewrite(Timing, When, Option<Name<'a>>, Expr<'a>),
    Every(Duration<'a>),
    On(Names<'a>, Clauses<'a>),
    Before(Timing, Names<'a>, Clauses<'a>),
    While(Expr<'a>),
    Aura(Name<'a>, &'a Query<'a>, Assignments<'a>),

    Catalog(Name<'a>),
    Setup,
    Play(Name<'a>),
    Battle(Name<'a>),
    Answer(Name<'a>, [Expr<'a>; 3]),
    /// With its file.
    Map(Option<Name<'a>>),
    MapRow(Name<'a>),
    /// `sight Fact blocked by "…"`, with its three words.
    MapWalls([Name<'a>; 3], Name<'a>),
    /// `cover Fact "…" = E, …`.
    MapValues([Name<'a>; 2], Assignments<'a>),
    Wait(Duration<'a>),
    StartTurn(&'a [Expr<'a>]),
    EndTurn(&'a [Expr<'a>]),
    Seed(Expr<'a>),
    Draws(&'a [Expr<'a>]),
    Expect(Expr<'a>),
    ExpectRefused(Name<'a>, Option<Name<'a>>),
    ExpectOutcome(Name<'a>),
    ExpectAsked(Name<'a>, Option<Expr<'a>>),
    ExpectOrderText(&'a Order<'a>, Name<'a>),
    /// That of a unit, or of `unit.Status`.
    ExpectText(Expr<'a>, Name<'a>),
    /// With the name of a declaration, perhaps after its kind. A note's key follows that.
    ExpectTitle(Names<'a>, Name<'a>),
    ExpectTextNote(Names<'a>, Name<'a>),
    ExpectNumberNote(Names<'a>, Expr<'a>),
    ExpectForecast(&'a Order<'a>, Option<Duration<'a>>, &'a Claim<'a>),
    ExpectEnd(&'a Measure<'a>, Match<'a>),
    Rounds(Expr<'a>),
    EachTrial,
    OrderBy(Expr<'a>),
    OrderShuffled,
    Win(Expr<'a>, Expr<'a>),
    Report(Name<'a>, Expr<'a>),
    Pause(Duration<'a>),
    Plan(Name<'a>),
    Planned(Name<'a>, Option<At<'a>>, Assignments<'a>, Option<Expr<'a>>),
    /// `best by E` or `optimal by E`, with its first word.
    PlannedBy(Name<'a>, Expr<'a>),
    Search(Expr<'a>, Option<Expr<'a>>),

    /// A line whose mistake has been reported.
    Broken,
}

impl<'a> Line<'a> {
    /// If it is a `title`, a `text` or a `note`: what it says of its declaration, which no other line may.
    pub fn describes(&self) -> Option<(Head, &'a str)> {
        match self {
            Self::Title(_) => Some((Head::Title, "")),
            Self::Text(..) => Some((Head::Text, "")),
            Self::TextNote(key, _) | Self::NumberNote(key, _) => Some((Head::Note, key.text)),
            _ => None,
        }
    }

    /// The names that it declares, if it stands at the top level.
    pub fn declared(&self) -> &[Name<'a>] {
        match self {
            Self::Links(names) | Self::Facts(names) | Self::Tags(names) | Self::Zones(names) => names,
            Self::Stat(name, ..)
            | Self::Pool(name, ..)
            | Self::Const(name, _)
            | Self::Formula(name, ..)
            | Self::Routine(name, _)
            | Self::Ability(name)
            | Self::Status(name, _)
            | Self::Event(name, _)
            | Self::Archetype(name, _)
            | Self::Table(name, ..) => std::slice::from_ref(name),
            _ => &[],
        }
    }
}

/// A use of a row, in the lines under a `for`.
#[derive(Clone, Copy, Debug)]
pub struct Hole<'a> {
    pub pos: Pos,
    /// Which of the `for`s around it, from the outermost.
    pub row: usize,
    pub field: RowField<'a>,
    pub reading: Reading,
}

#[derive(Clone, Copy, Debug)]
pub enum RowField<'a> {
    Name,
    /// With where the row's own name ends.
    Column(Name<'a>, u32),
    /// `row.(other)`, with that row.
    NamedBy(usize),
}

/// What a hole's place in its line makes of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Value,
    Condition,
    /// A duration, or a number where no brackets may stand.
    Bare,
    Name,
    Names,
    /// A name that follows a `.`.
    Field,
    /// Words of the language, such as `one enemy`.
    Words,
    Text,
    /// `{row.Column}` in a string, braces and all.
    InText,
    /// A number if the cell is just one, and otherwise text.
    Note,
}

/// A line and its block.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub line: Line<'a>,
    /// Its first word, which a broken line may have too.
    pub head: Option<Head>,
    /// The `replace` or `extend` before that.
    pub prefix: Option<Head>,
    /// The line, without its note.
    pub pos: Pos,
    pub note: Option<Pos>,
    pub block: &'a [Node<'a>],
    /// Whether a mistake has been reported in the line or anywhere in its block.
    pub damaged: bool,
}

impl<'a> Node<'a> {
    pub fn broken(head: Option<Head>, pos: Pos) -> Self {
        Self { line: Line::Broken, head, prefix: None, pos, note: None, block: &[], damaged: true }
    }

    /// Whether `test` holds of a rule of this status or archetype, in a `while` or an `in` or not.
    pub fn any_rule(&self, test: &mut impl FnMut(&'a Node<'a>) -> bool) -> bool {
        self.block.iter().any(|line| {
            if matches!(line.head, Some(Head::While | Head::In)) { line.any_rule(test) } else { test(line) }
        })
    }

    /// The line and its whole block.
    pub fn extent(&self) -> Pos {
        self.block.last().map_or(self.pos, |last| self.pos.to(last.extent()))
    }
}

impl<'a> Expression<'a> {
    /// What is inside any brackets around it.
    pub fn bare(&'a self) -> Expr<'a> {
        let mut inner = self;
        while let Form::Bracketed(next) = inner.form {
            inner = next;
        }
        inner
    }

    /// The name that it is, if it is just one.
    pub fn name(&self) -> Option<Name<'a>> {
        if let Form::Name(name) = self.form { Some(name) } else { None }
    }
}

/// Builds syntax for the grammar.
#[derive(Clone, Copy)]
pub struct Maker<'a> {
    pub arena: &'a Bump,
    pub text: &'a str,
    pub file: u32,
}

impl<'a> Maker<'a> {
    pub fn pos(self, start: u32, end: u32) -> Pos {
        Pos { file: self.file, start, end }
    }

    pub fn slice(self, start: u32, end: u32) -> &'a str {
        &self.text[start as usize..end as usize]
    }

    pub fn name(self, start: u32, end: u32) -> Name<'a> {
        let written = self.slice(start, end);
        let text = if written.is_ascii() { written } else { self.arena.alloc_str(&text::composed(written)) };
        Name { text, pos: self.pos(start, end) }
    }

    pub fn string(self, start: u32, end: u32) -> Name<'a> {
        Name { text: self.arena.alloc_str(&literal::unquote(self.slice(start, end))), pos: self.pos(start, end) }
    }

    pub fn expr(self, start: u32, form: Form<'a>, end: u32) -> Expr<'a> {
        self.arena.alloc(Expression { form, pos: self.pos(start, end) })
    }

    pub fn list<T: Copy>(self, items: Vec<T>) -> &'a [T] {
        self.arena.alloc_slice_copy(&items)
    }

    pub fn chain(self, first: Expr<'a>, rest: Vec<(Operator, Expr<'a>)>) -> Expr<'a> {
        let end = rest.last().map_or(first.pos.end, |(_, last)| last.pos.end);
        self.expr(first.pos.start, Form::Chain(first, self.list(rest)), end)
    }

    pub fn logic(self, connective: Connective, first: Expr<'a>, mut rest: Vec<Expr<'a>>) -> Expr<'a> {
        let end = rest.last().map_or(first.pos.end, |last| last.pos.end);
        rest.insert(0, first);
        self.expr(first.pos.start, Form::Logic(connective, self.list(rest)), end)
    }
}

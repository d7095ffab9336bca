//! The lines of a block.

use super::*;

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

impl Apply {
    /// With nothing after the unit.
    pub fn plain(status: usize, unit: Expr) -> Self {
        Self { status, unit, span: None, with: Vec::new(), by: None }
    }
}

//! The detailed measures of a battle, as a report gives them.

use serde::Serialize;

/// Means of one battle, over a study's first trials. It is also JSON, so no field may be renamed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DetailFindings {
    /// How many trials were measured.
    pub trials: u64,
    /// How long a battle takes.
    pub length: f64,
    /// What that counts: `second` if the clock moves, and else `round`.
    pub length_in: &'static str,
    /// In unit order, and then those that are made later, by archetype.
    pub units: Vec<UnitDetail>,
    /// The abilities and statuses that heal, or deal too much.
    pub sources: Vec<SourceDetail>,
    /// By unit, and then by status.
    pub statuses: Vec<StatusDetail>,
    /// By unit, and then by pool. The life pool isn't among them.
    pub pools: Vec<PoolDetail>,
    /// Damage and healing as the battle goes on.
    pub timeline: Timeline,
}

/// What a unit and its things did, and what was done to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct UnitDetail {
    /// As the play calls it.
    pub name: String,
    /// What pools lost to its damage.
    pub dealt: f64,
    /// What its own pools lost to damage.
    pub taken: f64,
    /// The life that it gave.
    pub healing: f64,
    /// The life that it was given.
    pub healed: f64,
    /// The life that it gave past a max.
    pub overheal: f64,
    /// What its killing blows had to spare.
    pub overkill: f64,
}

/// What an ability or a status did.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SourceDetail {
    /// Its name.
    pub name: String,
    /// `ability`, `status` or `other`.
    pub kind: String,
    /// The life that it gave.
    pub healing: f64,
    /// The life that it gave past a max.
    pub overheal: f64,
    /// What its killing blows had to spare.
    pub overkill: f64,
}

/// A status of a unit.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StatusDetail {
    /// The unit's name.
    pub unit: String,
    /// The status's.
    pub status: String,
    /// The share of the unit's life for which it was up: of the ticks, or if the clock stands still, of everyone's turns.
    pub uptime: f64,
    /// How often it was applied.
    pub applied: f64,
}

/// A pool of a unit.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PoolDetail {
    /// The unit's name.
    pub unit: String,
    /// The pool's.
    pub pool: String,
    /// What it rose by.
    pub gained: f64,
    /// What it fell by in the unit's own orders, or in paying for another's.
    pub spent: f64,
    /// What it fell by otherwise.
    pub lost: f64,
    /// What it was given past its max. A `fill` wastes all that was still there.
    pub wasted: f64,
}

/// A battle, in spans of equal length.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Timeline {
    /// How long each is.
    pub span: usize,
    /// What that counts: `round`, or in a battle with no turns, `second`.
    pub span_in: &'static str,
    /// In unit order.
    pub sides: Vec<SideTimeline>,
}

/// What a side does in each span. A battle that is over by then counts as 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SideTimeline {
    /// As the play calls it.
    pub name: String,
    /// The damage that it deals.
    pub damage: Vec<f64>,
    /// The life that it gives.
    pub healing: Vec<f64>,
}

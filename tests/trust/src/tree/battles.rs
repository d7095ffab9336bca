//! Battles and their plans.

use super::*;

/// A step of a battle.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a case has only a few")]
pub enum Step {
    Run(Stmt),
    /// A missing name is `any`.
    Fact(usize, [Option<Name>; 2], i64),
    /// With the fact that it answers.
    Map(usize, Map),
}

#[derive(Clone, Debug)]
pub struct Map {
    /// With walls as `#`, and crates as `c`.
    pub rows: Vec<String>,
    pub line: MapLine,
}

#[derive(Clone, Copy, Debug)]
pub enum MapLine {
    Sight,
    /// With the values of a crate and of a wall.
    Cover([i64; 2]),
    Path,
    Ground([i64; 2]),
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

/// A plan's last line that plays by itself.
#[derive(Clone, Debug)]
pub enum Policy {
    Random,
    Best(Expr),
    /// Both go by the battle's measure.
    Search,
    Optimal,
}

impl Battle {
    pub fn side(&self, number: usize) -> Name {
        let Step::Run(Stmt::Make { name, .. }) = self.steps[number] else { unreachable!("sides come first") };
        name
    }

    pub fn policy_line(&self) -> Option<String> {
        Some(match self.policy.as_ref()? {
            Policy::Random => "random".to_owned(),
            Policy::Best(by) => format!("best by {by}"),
            Policy::Search => format!("search 4 by {}", self.measure),
            Policy::Optimal => format!("optimal by {}", self.measure),
        })
    }
}

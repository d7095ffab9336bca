//! How much a play may take.

use ledger_vm::{ForecastLimits, World};

/// A play counts this much of a block's work as one step.
const WORK_IN_STEP: u64 = 16;

/// How much the plays and battles of a [`Suite`](crate::Suite) may take.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// See [`World::set_step_limit`].
    pub steps: Option<u64>,
    /// See [`World::set_work_limit`].
    pub work: Option<u64>,
    /// Those of each forecast, and of each battle that is solved.
    pub forecast: ForecastLimits,
    /// The blocks and steps that one `wait`, or one playing of a battle, may set off. It keeps a play from hanging.
    pub play: u64,
    /// Whether steps count toward that. A study is long by design, so it counts only its orders and blocks.
    pub play_counts_steps: bool,
}

impl Limits {
    /// The default of [`play`](Self::play).
    pub const PLAY: u64 = 50_000_000;

    pub(crate) fn impose(&self, world: &mut World) {
        self.steps.inspect(|&steps| world.set_step_limit(steps));
        self.work.inspect(|&work| world.set_work_limit(work));
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: None, work: None, forecast: ForecastLimits::default(), play: Self::PLAY, play_counts_steps: true }
    }
}

/// What has been taken of [`Limits::play`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meter {
    blocks: u64,
    /// Steps and work.
    pub cost: [u64; 2],
}

impl Meter {
    /// Counts the world's latest order, block or script.
    #[inline(always)]
    pub fn note(&mut self, world: &World) {
        let latest = world.latest_cost();
        (self.blocks, self.cost) = (self.blocks + 1, [0, 1].map(|at| self.cost[at].saturating_add(latest[at])));
    }

    /// A query takes a step for each unit that it could find, but work only for those that it has to visit.
    #[inline(always)]
    pub fn is_past(&self, limits: &Limits) -> bool {
        let steps = self.cost[0].min(self.cost[1] / WORK_IN_STEP);
        self.blocks + if limits.play_counts_steps { steps } else { 0 } > limits.play
    }
}

//! The odds of an expression by itself, in a world with no units.

use super::answers::{Distribution, ForecastError};
use super::{forecaster::Forecaster, measures::Tally, measures::check_script};
use crate::forecast::search::{Explorer, Forecasting, Observer, Search};
use crate::forecast::{arithmetic::Weight, budget::Searched};
use crate::{Limit, World, bundle::Script, format::FunctionId, format::Type, math::ONE, state::NONE};

/// Counts what a script leaves in its one parameter, times a scale.
struct Results(Tally, i64);

impl Observer for Results {
    fn end(&mut self, explorer: &mut Explorer, _: &Search, weight: Weight) -> Searched {
        self.0.add(explorer.work.frames[0][1] * self.1, weight, &explorer.budget)
    }
}

impl Forecaster {
    /// Every value that a script can give its one parameter, within a world's limits. A condition is 1 if it holds.
    ///
    /// If it `may_leave_out` paths, as [`bounds`](Self::bounds) does, then the odds may add up to less than 1.
    #[doc(hidden)]
    pub fn expression(
        &mut self,
        limited: &World,
        script: &Script,
        may_leave_out: bool,
    ) -> Result<Distribution, ForecastError> {
        check_script(limited, script)?;
        let mut world = World::new(&limited.bundle.with_scripts(&[script]), 0);
        world.set_step_limit(limited.state().step_limit);
        world.set_work_limit(limited.state().most(Limit::Work));
        let function = limited.bundle.catalog().functions.len() as FunctionId;
        let scale = if script.function().registers[1] == Type::Condition { ONE } else { 1 };
        let begin = |machine: &mut Forecasting| machine.begin_with(function, &mut [NONE.into()]);
        let search = |own: &mut Self, cutoff| {
            let mut results = Results(Tally::default(), scale);
            own.begin_question();
            let explored = own.explorer.explore(&Search { begin: &begin, cutoff, ..Search::of(&world) }, &mut results);
            own.explorer.trim();
            explored.map(|()| results.0).map_err(|failure| own.give_up(&world, failure))
        };
        let tally = if may_leave_out { self.closest(search) } else { search(self, None) };
        Ok(Distribution::new(tally?.weights.into_iter().collect()))
    }
}

//! Estimates, for orders that are too wide.

use super::answers::{Estimate, ForecastError, Measure};
use super::forecaster::{CheckedOrder, Forecaster};
use super::measures::Reading;
use crate::forecast::search::{Explorer, Search};
use crate::forecast::timeline::TimeToPass;
use crate::semantics::Stop;
use crate::{Number, Order, World, draws};

impl Forecaster {
    /// Estimates the measure's mean by trying the order `trials` times (at least twice), with draws from `seed`.
    ///
    /// This is for orders that are [`TooWide`](ForecastError::TooWide). No other forecast ever samples.
    pub fn sample(
        &mut self,
        world: &World,
        order: Order,
        measure: Measure,
        trials: u64,
        seed: u64,
    ) -> Result<Estimate, ForecastError> {
        let (checked, reading, trials) =
            (CheckedOrder::new(world, order)?, Reading::new(world, measure)?, trials.max(2));
        let (explorer, search) = (&mut self.explorer, Search { given: checked.given, ..Search::of(world) });
        let (mut mean, mut squares, mut overruns) = (0.0, 0.0, 0);
        for trial in 0..trials {
            explorer.rewind(&search);
            explorer.abstraction.forget_units();
            explorer.forget_dice(Explorer::KEPT_BYTES);
            explorer.chooser.rewind(0);
            explorer.chooser.cursor = Some(draws::first_stream(seed, trial));
            explorer.patches.is_looking_ahead = self.horizon > 0;
            let flow = explorer.with_machine(&search, |machine| {
                checked.begin(machine).and_then(|()| machine.finish())?;
                machine.store.given = Default::default();
                machine.work.choices.given.clear();
                let mut pause = Some(TimeToPass::from_now(self.horizon, search.base)).filter(|_| self.horizon > 0);
                while let Some((root, rest)) =
                    pause.filter(|_| machine.work.work_budget >= 0).and_then(|own| own.plan(machine))
                {
                    machine.work.reset(search.base);
                    machine.store.patches.end_root();
                    root.begin(machine).and_then(|()| machine.finish())?;
                    pause = Some(rest);
                }
                Ok(())
            });
            explorer.patches.is_looking_ahead = false;
            explorer.chooser.cursor = None;
            if let Err(Stop::Refused(verdict)) = flow {
                return Err(ForecastError::Refused(checked.refusal(verdict)));
            } else if flow.is_err() || explorer.work.work_budget < 0 {
                overruns += 1;
                explorer.work.abandon();
                explorer.rewind(&search);
            }
            // Welford's method, which loses no precision to a large mean.
            let value = Number(explorer.with_machine(&search, |machine| reading.read(machine))).to_f64();
            let off = value - mean;
            mean += off / (trial + 1) as f64;
            squares += off * (value - mean);
        }
        explorer.trim();
        // The second term is the rule of three: what wasn't seen in any trial may still happen that often.
        let count = trials as f64;
        let margin = (1.96 * (squares / (count - 1.0) / count).sqrt()).max(3.0 / count);
        Ok(Estimate { mean, margin, trials, overruns })
    }
}

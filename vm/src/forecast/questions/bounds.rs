//! Sure bounds on odds that are too wide to count in full.
//!
//! ```text
//! repeat until chance(10%)
//!   set passes = passes + 1
//! ```
//!
//! A count has no last state. But the paths with over 64 passes have 0.12% in all, so whatever the others give is right to that.

use super::answers::{Bounds, ForecastError, Measure};
use super::forecaster::{CheckedOrder, Forecaster};
use super::measures::{Method, Tally, check_script, script_reader};
use crate::forecast::{arithmetic::Fraction, budget::CUTOFFS};
use crate::{Order, Value, World, bundle::Script};

fn bounds_of(mut tally: Tally) -> Bounds {
    let surely_not = tally.weights.remove(&0).unwrap_or_default().into_fraction();
    Bounds::new(tally.odds_of_any(), &Fraction::ONE - &surely_not)
}

impl Forecaster {
    /// Sure bounds on the [`odds`](Self::odds), for an order that may be [`TooWide`](ForecastError::TooWide) for those.
    ///
    /// If it isn't, both bounds are the exact odds. Otherwise the least likely paths, and any that overrun, are left out and
    /// counted. It leaves out ever fewer until it meets the limits, so it takes a few times as long as `TooWide` does.
    pub fn bounds(&mut self, world: &World, order: Order, measure: Measure) -> Result<Bounds, ForecastError> {
        self.closest(|own, cutoff| own.measure(world, order, measure, cutoff)).map(bounds_of)
    }

    /// The same for a script's last parameter, as in [`script_means`](Self::script_means).
    #[doc(hidden)]
    pub fn script_bounds(
        &mut self,
        world: &World,
        order: Order,
        script: &Script,
        values: &[Value],
    ) -> Result<Bounds, ForecastError> {
        let checked = check_script(world, script).and_then(|()| CheckedOrder::new(world, order))?;
        let search = |own: &mut Self, cutoff| {
            own.begin_question();
            own.tally(&checked, Method { cutoff, ..Method::default() }, &mut script_reader(script, None, values))
        };
        self.closest(search).map(bounds_of)
    }

    /// What a search gives with no cutoff, or else with the lowest that is within the limits.
    pub(super) fn closest(
        &mut self,
        mut search: impl FnMut(&mut Self, Option<f64>) -> Result<Tally, ForecastError>,
    ) -> Result<Tally, ForecastError> {
        let mut closest = match search(self, None) {
            Err(ForecastError::TooWide) => Tally::default(),
            exact => return exact,
        };
        for cutoff in CUTOFFS {
            self.explorer.has_cut = false;
            let Ok(closer) = search(self, Some(cutoff)) else { break };
            closest = closer;
            if !self.explorer.has_cut {
                break;
            }
        }
        Ok(closest)
    }
}

//! Forecasts. None of them changes anything, draws included.

use ledger_vm::{Bundle, Distribution, ForecastError, ForecastLimits, Forecaster, Measure, Order};
use pyo3::{prelude::*, types::PyDict};

use super::{State, World, orders::Given, orders::refusal_words};
use crate::{
    error::{Failure, Fallible},
    values::{Object, Shown, unit},
};

/// A `ledger_rules.Measure`.
#[derive(FromPyObject)]
struct Asked {
    kind: String,
    of: u64,
    name: String,
}

impl Asked {
    fn resolve(&self, rules: &Bundle) -> Fallible<Measure> {
        Ok(match self.kind.as_str() {
            "pool" => Measure::Pool(unit(self.of)?, rules.find(&self.name)?),
            "stat" => Measure::Stat(unit(self.of)?, rules.find(&self.name)?),
            "stacks" => Measure::Stacks(unit(self.of)?, rules.find(&self.name)?),
            "zone" => Measure::Zone(unit(self.of)?, rules.find(&self.name)?),
            "dead" => Measure::Dead(unit(self.of)?),
            "cancelled" => Measure::Cancelled,
            other => return Err(Failure::new(format!("`{other}` is not a kind of measure"))),
        })
    }
}

/// Asks about an order, with other Python threads free to run.
fn ask<T: Send>(
    py: Python<'_>,
    State { world, forecaster, .. }: &mut State,
    order: Given<'_>,
    question: impl FnOnce(&mut Forecaster, &ledger_vm::World, Order) -> Result<T, ForecastError> + Send,
) -> Fallible<T> {
    let order = order.resolve(world.bundle())?;
    py.detach(|| question(forecaster, world, order.order())).map_err(|error| match error {
        ForecastError::Refused(refusal) => Failure::refused(refusal_words(world.bundle(), refusal)),
        ForecastError::TooWide => {
            Failure::too_wide(forecaster.last_too_wide().map(ToString::to_string).unwrap_or_default())
        }
        other => Failure::new(other),
    })
}

fn distribution_value<'py>(py: Python<'py>, rules: &Bundle, values: &Distribution) -> PyResult<Object<'py>> {
    let odds = values.iter().map(|(value, odds)| Ok((value.show(py, rules)?, odds.show(py, rules)?)));
    let odds = odds.collect::<PyResult<Vec<_>>>()?;
    py.import("ledger_rules.distribution")?.getattr("Distribution")?.call1((odds, values.mean().show(py, rules)?))
}

#[pymethods]
impl World {
    fn forecast<'py>(&self, py: Python<'py>, order: Given<'py>) -> Fallible<Bound<'py, PyDict>> {
        self.with_state(|state, rules| {
            let bands = ask(py, state, order, |forecaster, world, order| {
                Ok(Vec::from_iter(forecaster.bands(world, order)?.iter().map(|(band, odds)| (band, odds.clone()))))
            })?;
            let record = PyDict::new(py);
            bands.iter().try_for_each(|(band, odds)| record.set_item(band.show(py, rules)?, odds.show(py, rules)?))?;
            Ok(record)
        })
    }

    fn distribution<'py>(&self, py: Python<'py>, order: Given<'py>, measure: Asked) -> Fallible<Object<'py>> {
        self.with_state(|state, rules| {
            let measure = measure.resolve(rules)?;
            let values =
                ask(py, state, order, |forecaster, world, order| forecaster.distribution(world, order, measure))?;
            Ok(distribution_value(py, rules, &values)?)
        })
    }

    fn set_forecast_limits(&self, states: usize, steps: u64) -> Fallible {
        self.lock().map(|mut state| state.forecaster.set_limits(ForecastLimits::default().states(states).steps(steps)))
    }

    fn set_forecast_horizon(&self, ticks: u64) -> Fallible {
        self.lock().map(|mut state| state.forecaster.set_horizon(ticks))
    }
}

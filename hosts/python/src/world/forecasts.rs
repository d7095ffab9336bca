//! Forecasts. None of them changes anything, draws included.

use std::{panic, sync::Arc};

use ledger_vm::{Bundle, Distribution, ForecastError, ForecastLimits, Forecaster, Measure, Order};
use pyo3::{prelude::*, types::PyDict};

use super::{State, World, orders::OrderFields, orders::refusal_words};
use crate::{
    error::{Failure, Fallible},
    values::{Object, ToPython, unit},
};

/// A `ledger_rules.Measure`.
#[derive(FromPyObject)]
struct MeasureFields {
    kind: String,
    of: u64,
    name: String,
}

impl MeasureFields {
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

/// One that looks for Ctrl-C now and then, and unwinds with the exception if it came.
pub fn forecaster(limits: ForecastLimits, horizon: u64) -> Forecaster {
    let mut forecaster = Forecaster::new();
    forecaster.set_limits(limits);
    forecaster.set_horizon(horizon);
    forecaster.set_progress(Some(Arc::new(|_| {
        Python::attach(|py| py.check_signals()).unwrap_or_else(|raised| panic::resume_unwind(Box::new(raised)))
    })));
    forecaster
}

impl State {
    /// A forecast changes only its forecaster, so a new one is all that an interrupted one needs.
    pub(super) fn interruptible<T>(
        &mut self,
        body: impl FnOnce(&mut Forecaster, &ledger_vm::World) -> T,
    ) -> Fallible<T> {
        panic::catch_unwind(panic::AssertUnwindSafe(|| body(&mut self.forecaster, &self.world))).map_err(|cause| {
            self.forecaster = forecaster(self.forecast_limits, self.horizon);
            Failure::from(*cause.downcast::<PyErr>().unwrap_or_else(|other| panic::resume_unwind(other)))
        })
    }
}

/// Asks about an order, with other Python threads free to run.
fn ask<T: Send>(
    py: Python<'_>,
    state: &mut State,
    order: OrderFields<'_>,
    question: impl FnOnce(&mut Forecaster, &ledger_vm::World, Order) -> Result<T, ForecastError> + Send,
) -> Fallible<T> {
    let order = order.resolve(state.world.bundle())?;
    let answer = py.detach(|| state.interruptible(|forecaster, world| question(forecaster, world, order.order())))?;
    let State { world, forecaster, .. } = state;
    answer.map_err(|error| match error {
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
    fn forecast<'py>(&self, py: Python<'py>, order: OrderFields<'py>) -> Fallible<Bound<'py, PyDict>> {
        self.with_state(|state, rules| {
            let bands = ask(py, state, order, |forecaster, world, order| {
                Ok(Vec::from_iter(forecaster.bands(world, order)?.iter().map(|(band, odds)| (band, odds.clone()))))
            })?;
            let record = PyDict::new(py);
            bands.iter().try_for_each(|(band, odds)| record.set_item(band.show(py, rules)?, odds.show(py, rules)?))?;
            Ok(record)
        })
    }

    fn distribution<'py>(
        &self,
        py: Python<'py>,
        order: OrderFields<'py>,
        measure: MeasureFields,
    ) -> Fallible<Object<'py>> {
        self.with_state(|state, rules| {
            let measure = measure.resolve(rules)?;
            let values =
                ask(py, state, order, |forecaster, world, order| forecaster.distribution(world, order, measure))?;
            Ok(distribution_value(py, rules, &values)?)
        })
    }

    fn set_forecast_limits(&self, states: usize, steps: u64) -> Fallible {
        let (mut state, limits) = (self.lock()?, ForecastLimits::default().states(states).steps(steps));
        state.forecast_limits = limits;
        state.forecaster.set_limits(limits);
        Ok(())
    }

    fn set_forecast_horizon(&self, ticks: u64) -> Fallible {
        let mut state = self.lock()?;
        state.horizon = ticks;
        state.forecaster.set_horizon(ticks);
        Ok(())
    }
}

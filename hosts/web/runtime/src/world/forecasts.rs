//! Forecasts. None of them changes anything, draws included.

use ledger_vm::{self as vm, Bundle, ForecastError, Forecaster, Measure, Order, Refusal};
use wasm_bindgen::prelude::*;

use super::{State, World};
use crate::{
    arguments::{Argument, Failure, Fallible, read},
    inputs::js,
    outputs::{ToJs, object},
};

impl Argument {
    fn measure(&self, rules: &Bundle) -> Fallible<Measure> {
        let [kind, unit, name] = self.fields(["kind", "unit", "name"])?;
        Ok(match kind.text()?.as_str() {
            "pool" => Measure::Pool(unit.unit()?, name.id(rules)?),
            "stat" => Measure::Stat(unit.unit()?, name.id(rules)?),
            "stacks" => Measure::Stacks(unit.unit()?, name.id(rules)?),
            "zone" => Measure::Zone(unit.unit()?, name.id(rules)?),
            "dead" => Measure::Dead(unit.unit()?),
            "entered" => Measure::Entered(name.id(rules)?),
            "cancelled" => Measure::Cancelled,
            _ => return kind.needs("a kind of measure", None),
        })
    }
}

fn failure(error: ForecastError, forecaster: &Forecaster, rules: &Bundle) -> Failure {
    match error {
        ForecastError::Refused(refusal @ Refusal::Requirement(reason)) => {
            Failure::named("Refused", &format!("{refusal}: {}", rules.reason(reason).unwrap_or_default()))
        }
        ForecastError::Refused(refusal) => Failure::named("Refused", refusal.name()),
        ForecastError::TooWide => {
            Failure::named("TooWide", &forecaster.last_too_wide().map(ToString::to_string).unwrap_or_default())
        }
        other => Failure::new(other),
    }
}

impl World {
    fn ask<T: ToJs>(
        &self,
        order: &js::Order,
        question: impl Fn(&mut Forecaster, &vm::World, Order<'_>) -> Result<T, ForecastError>,
    ) -> Fallible<JsValue> {
        self.with_order(order, |State { world, forecaster, .. }, rules, order| {
            question(forecaster, world, order).map_err(|error| failure(error, forecaster, rules))
        })
    }
}

#[wasm_bindgen]
impl World {
    /// The exact odds of each band. Like every forecast, it throws an error named `Refused` or `TooWide` where it has none.
    #[wasm_bindgen(unchecked_return_type = "Record<string, Fraction>")]
    pub fn forecast(&self, order: &js::Order) -> Fallible<JsValue> {
        self.ask(order, |forecaster, world, order| {
            let (rules, bands) = (world.bundle(), forecaster.bands(world, order)?);
            Ok(object(bands.iter().map(|(band, odds)| (rules.name(band).unwrap_or_default(), odds.show(rules)))))
        })
    }

    /// The terms behind the bound of each band.
    #[wasm_bindgen(unchecked_return_type = "TableExplanation[]")]
    pub fn explain(&self, order: &js::Order) -> Fallible<JsValue> {
        self.ask(order, |forecaster, world, order| forecaster.explain(world, order))
    }

    /// Each value that a measure may have after an order, with its exact odds.
    #[wasm_bindgen(unchecked_return_type = "Distribution")]
    pub fn distribution(&self, order: &js::Order, measure: &js::Measure) -> Fallible<JsValue> {
        let measure = read(measure).measure(&self.rules()?)?;
        self.ask(order, |forecaster, world, order| forecaster.distribution(world, order, measure))
    }

    /// Every pool, death, stat and status that an order may change.
    #[wasm_bindgen(unchecked_return_type = "Effect[]")]
    pub fn effects(&self, order: &js::Order) -> Fallible<JsValue> {
        self.ask(order, |forecaster, world, order| forecaster.effects(world, order))
    }

    /// Estimates a measure's mean from so many trials, for an order that is too wide.
    #[wasm_bindgen(unchecked_return_type = "Estimate")]
    pub fn sample(
        &self,
        order: &js::Order,
        measure: &js::Measure,
        trials: &js::Count,
        seed: &js::Count,
    ) -> Fallible<JsValue> {
        let measure = read(measure).measure(&self.rules()?)?;
        let (trials, seed) = (read(trials).count()?, read(seed).count()?);
        self.ask(order, |forecaster, world, order| forecaster.sample(world, order, measure, trials, seed))
    }

    /// Bounds each forecast, by the states that it holds and the steps that it takes.
    #[wasm_bindgen(js_name = setForecastLimits)]
    pub fn set_forecast_limits(&self, states: &js::Count, steps: &js::Count) -> Fallible {
        let limits = vm::ForecastLimits::default().states(read(states).small_count()? as usize);
        self.with_state(|state, _| read(steps).count().map(|steps| state.forecaster.set_limits(limits.steps(steps))))
    }

    /// Has forecasts let so many ticks pass after the order, so that casts land.
    #[wasm_bindgen(js_name = setForecastHorizon)]
    pub fn set_forecast_horizon(&self, ticks: &js::Count) -> Fallible {
        self.with_state(|state, _| read(ticks).count().map(|ticks| state.forecaster.set_horizon(ticks)))
    }
}

//! Forecasts and explanations. None of them changes anything, draws included.

use godot::prelude::*;
use ledger_vm::{BandExplanation, ForecastError, ForecastLimits, Number, TableExplanation, Term};

use super::{
    LedgerWorld,
    orders::{Given, GivenBatch},
};
use crate::{
    arguments::{Aim, Options},
    bundle::Rules,
    error::Fallible,
    forecast::{LedgerForecast, LedgerMeasure},
    values::{Unit, count, record, rule_value, some_unit, unit_value},
};

/// A refusal is no mistake of the script's: it leaves the answer empty, and `check` tells why.
pub fn unless_refused<T>(answer: Result<T, ForecastError>) -> Fallible<Option<T>> {
    match answer {
        Err(ForecastError::Refused(_)) => Ok(None),
        answer => Ok(Some(answer?)),
    }
}

fn table_value(rules: &Rules, table: &TableExplanation) -> VarDictionary {
    let term = |term: &Term| record! { "text": term.text, "value": term.value.to_f64() };
    let band = |band: &BandExplanation| {
        record! {
            "band": rules.name(band.band),
            "bound": band.bound.map_or(f64::INFINITY, Number::to_f64),
            "terms": band.terms.iter().map(term).collect::<Array<VarDictionary>>(),
        }
    };
    record! {
        "line": table.line,
        "out_of": table.size.unwrap_or(0).cast_signed(),
        "bands": table.bands.iter().map(band).collect::<Array<VarDictionary>>(),
    }
}

#[godot_api(secondary)]
impl LedgerWorld {
    /// The exact odds that an order would enter each of its ability's bands. The arguments are those of `order`.
    #[func]
    fn forecast(
        &self,
        actor: Unit,
        ability: StringName,
        #[opt(default = Aim::none())] target: Aim,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<Option<Gd<LedgerForecast>>> {
        self.ask(|forecaster, world, rules| {
            let given = Given::new(world, rules, actor, &ability, &target, &options)?;
            LedgerForecast::of_bands(rules, forecaster.bands(world, given.order())).map(Some)
        })
    }

    /// The same for each order of a batch, as if it were the next one. The arguments are those of `order_batch`.
    #[func]
    fn forecast_batch(
        &self,
        actors: PackedInt64Array,
        ability: StringName,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<Array<Gd<LedgerForecast>>> {
        self.ask(|forecaster, world, rules| {
            let (given, mut forecasts) = (GivenBatch::new(rules, &actors, &ability, &options)?, Vec::new());
            forecaster.bands_batch(world, &given.batch(), |_, bands| {
                forecasts.push(LedgerForecast::of_bands(rules, bands))
            })?;
            forecasts.into_iter().collect()
        })
    }

    /// Every value that a measure could have after an order and its triggers, with its exact odds, and their mean.
    #[func]
    fn forecast_measure(
        &self,
        measure: Option<Gd<LedgerMeasure>>,
        actor: Unit,
        ability: StringName,
        #[opt(default = Aim::none())] target: Aim,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<Option<Gd<LedgerForecast>>> {
        self.ask(|forecaster, world, rules| {
            let given = Given::new(world, rules, actor, &ability, &target, &options)?;
            let values = forecaster.distribution(world, given.order(), LedgerMeasure::resolve(measure, rules)?);
            LedgerForecast::of_values(rules, values).map(Some)
        })
    }

    /// Sure bounds on the odds that a measure isn't 0, for an order that may be too wide, as `low` and `high`; empty if the
    /// order would be refused. The least likely paths are left out, and counted. If none is, the two are equal.
    #[func]
    fn forecast_bounds(
        &self,
        measure: Option<Gd<LedgerMeasure>>,
        actor: Unit,
        ability: StringName,
        #[opt(default = Aim::none())] target: Aim,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<VarDictionary> {
        self.ask(|forecaster, world, rules| {
            let given = Given::new(world, rules, actor, &ability, &target, &options)?;
            let bounds =
                unless_refused(forecaster.bounds(world, given.order(), LedgerMeasure::resolve(measure, rules)?))?;
            Ok(bounds
                .map(|own| own.to_f64())
                .map_or_else(VarDictionary::new, |(low, high)| record! { "low": low, "high": high }))
        })
    }

    /// Estimates a measure for an order that is too wide, as `mean`, `margin` (half of a 95% interval), `trials` and
    /// `overruns`; empty if the order would be refused. No other forecast ever samples.
    #[func]
    fn sample(
        &self,
        measure: Option<Gd<LedgerMeasure>>,
        trials: i64,
        seed: i64,
        actor: Unit,
        ability: StringName,
        #[opt(default = Aim::none())] target: Aim,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<VarDictionary> {
        self.ask(|forecaster, world, rules| {
            let given = Given::new(world, rules, actor, &ability, &target, &options)?;
            let (measure, trials) = (LedgerMeasure::resolve(measure, rules)?, count(trials, "the number of trials")?);
            let estimate = forecaster.sample(world, given.order(), measure, trials, seed.cast_unsigned());
            Ok(unless_refused(estimate)?.map_or_else(VarDictionary::new, |estimate| {
                record! {
                    "mean": estimate.mean,
                    "margin": estimate.margin,
                    "trials": estimate.trials.cast_signed(),
                    "overruns": estimate.overruns.cast_signed(),
                }
            }))
        })
    }

    /// Sets how many states a forecast of this world may hold at once (100,000 by default) and how many steps it may
    /// take (100,000,000). Copies and saves don't take these along.
    #[func]
    fn set_forecast_limits(&self, states: i64, steps: i64) -> Fallible<bool> {
        let limits = ForecastLimits::default().states(count(states, "the limit")?).steps(count(steps, "the limit")?);
        self.lock()?.forecaster.set_limits(limits);
        Ok(true)
    }

    /// Has this many ticks pass after the order in each later forecast of this world, so that its casts and projectiles
    /// land; 0 by default. All that falls due in that time is played out. Copies and saves don't take this along.
    #[func]
    fn set_forecast_horizon(&self, ticks: i64) -> Fallible<bool> {
        self.lock()?.forecaster.set_horizon(count(ticks, "the number of ticks")?);
        Ok(true)
    }

    /// Each table that an order can reach, as `line`, `out_of` and `bands`; none if it would be refused. A band has
    /// `band`, `bound` (`INF` for the last) and the `terms` that add up to it, each a `text` and a `value`.
    #[func]
    fn explain(
        &self,
        actor: Unit,
        ability: StringName,
        #[opt(default = Aim::none())] target: Aim,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<Array<VarDictionary>> {
        self.ask(|forecaster, world, rules| {
            let tables =
                forecaster.explain(world, Given::new(world, rules, actor, &ability, &target, &options)?.order());
            Ok(unless_refused(tables)?.iter().flatten().map(|table| table_value(rules, table)).collect())
        })
    }

    /// A stat's parts. Each has a `kind` (`base`, `formula`, `add`, `boost`, `scale`, `fix`, `cut` or `clamp`), the
    /// `status` that gives it, its own `amount`, and the `change` that it makes. The changes add up to the stat.
    ///
    /// `over` is what a `scale` is over, and otherwise 1. `copy` is that status's index in `get_copies`, or -1, and
    /// `source` is that copy's. `rule` is the modifier or the formula, `aura` what gives the copy, and `condition` the
    /// `while` that it stands in; each has a `name` and a `line`, or is empty. `thing` is the one that lends the modifier.
    #[func]
    fn explain_stat(&self, unit: Unit, stat: StringName) -> Fallible<Array<VarDictionary>> {
        self.read(|world, rules| {
            let parts = world.explain_stat(some_unit(unit)?, rules.id(&stat)?)?.parts.into_iter().map(|part| {
                record! {
                    "kind": format!("{:?}", part.kind).to_lowercase(),
                    "status": rules.name_or_empty(part.status),
                    "amount": part.amount.to_f64(),
                    "change": part.change.to_f64(),
                    "over": part.over.map_or(1.0, Number::to_f64),
                    "rule": rule_value(&rules.bundle, part.rule),
                    "copy": part.copy.map_or(-1, |index| index as i64),
                    "source": unit_value(part.source),
                    "aura": rule_value(&rules.bundle, part.aura),
                    "condition": rule_value(&rules.bundle, part.condition),
                    "thing": unit_value(part.thing),
                }
            });
            Ok(parts.collect())
        })
    }
}

//! The `expect forecast` steps of a play. Those about one order, with only expectations between them, share a search.

use std::collections::BTreeMap;

use ledger_compiler::internals::play::{self, Action, Claim, Code, Crowd, Line, Match, Measure, Step};
use ledger_vm::{
    AbilityId, BandId, BandOdds, ForecastError, Forecaster, Fraction, Number, Order, Target, UnitId, Value,
    format::TimeUnit, internals::CrowdSum,
};

use super::{Checked, Stage, is_expectation};
use crate::{
    Failure,
    linked::{Linked, as_number},
    matching,
    terms::Terms,
};

/// How many later expectations are searched for forecasts of the same order.
const MOST_SHARED: usize = 32;

/// An order, and the ticks that pass after it.
#[derive(PartialEq)]
struct Asked(UnitId, AbilityId, Target, Terms, u64);

/// What has been found since the world last changed.
#[derive(Default)]
pub(super) struct Foreseen<'f> {
    bands: Vec<(Asked, BandOdds)>,
    means: Vec<(&'f Measure, Fraction)>,
}

type Found = Result<Fraction, ForecastError>;

impl<'f> Stage<'f> {
    fn asked(
        &mut self,
        order: &play::Order,
        after: Option<&(Code, TimeUnit)>,
        line: &Line,
    ) -> Checked<(Order<'static>, Asked)> {
        let (order, terms) = self.order(order, line)?;
        Ok((order, Asked(order.actor(), order.ability(), order.target(), terms, self.horizon(after, line)?)))
    }

    /// `later` are the steps that follow.
    pub fn expect_forecast(&mut self, step: &'f Step, later: &[&'f Step]) -> Checked {
        let Step { line, action: Action::ExpectForecast(order, after, claim) } = step else { return Ok(()) };
        let (order, asked) = self.asked(order, after.as_ref(), line)?;
        let terms = asked.3.clone();
        let (order, mut forecaster) = (terms.on(order), self.context.forecaster(&line.span));
        forecaster.set_horizon(asked.4);
        let (measure, wanted, forecast) = match claim {
            Claim::Refused(refused) => return self.expect_forecast_refused(order, refused, line),
            Claim::Band(band, wanted) => {
                let band: BandId = self.world.bundle().id_at(*band);
                let odds = self.band(&mut forecaster, order, asked, band);
                (self.names.of(band), wanted, odds)
            }
            Claim::Measure(measure, wanted) => {
                (measure.text.as_str(), wanted, self.mean(&mut forecaster, (order, &asked), (measure, line), later)?)
            }
        };
        let expected = format!("{measure} {}", matching::written(wanted));
        let found = match forecast.map(|value| matching::rational(&value)) {
            Ok(value) if matching::matches(wanted, &value) => return Ok(()),
            Ok(value) => {
                let failure = Failure::new(line, expected, matching::shown_beside(wanted, &value));
                return Err(failure.passing_with(matching::update(wanted, &value)));
            }
            Err(ForecastError::TooWide) if *wanted == Match::TooWide => return Ok(()),
            Err(ForecastError::Refused(refusal)) => format!("refused {}", self.names.refusal(refusal)),
            Err(ForecastError::TooWide) => {
                let excess = forecaster.last_too_wide().map(|why| self.context.too_wide(why));
                let found = "TooWide: the order can go too many ways, or can overrun";
                return Err(Failure::new(line, expected, found).because(excess));
            }
            Err(error) => error.to_string(),
        };
        Err(Failure::new(line, expected, found))
    }

    fn band(&mut self, forecaster: &mut Forecaster, order: Order<'_>, asked: Asked, band: BandId) -> Found {
        let known = &mut self.foreseen.bands;
        Ok(match known.iter().find(|own| own.0 == asked) {
            Some((_, odds)) => odds.get(band).clone(),
            None => known.push_mut((asked, forecaster.bands(&self.world, order)?.clone())).1.get(band).clone(),
        })
    }

    pub fn linked(&self, code: &Code, line: &Line) -> Checked<(Linked, Vec<Value>)> {
        let (linked, mut parameters) = (Linked::new(self.context, code, line)?, Vec::new());
        linked.load(&self.values, &mut parameters);
        Ok((linked, parameters))
    }

    fn mean(
        &mut self,
        forecaster: &mut Forecaster,
        (order, asked): (Order<'_>, &Asked),
        (measure, line): (&'f Measure, &Line),
        later: &[&'f Step],
    ) -> Checked<Found> {
        if let Some((_, mean)) = self.foreseen.means.iter().find(|own| std::ptr::eq(own.0, measure)) {
            return Ok(Ok(mean.clone()));
        } else if let Some(crowd) = &measure.crowd
            && let Some(found) = self.mean_of_crowd(forecaster, order, crowd, line)?
        {
            return Ok(found);
        }
        let (mut measures, mut scripts) = (vec![measure], vec![self.linked(&measure.code, line)?]);
        for step in later.iter().take_while(|step| is_expectation(step)).take(MOST_SHARED) {
            if let Action::ExpectForecast(
                order,
                after,
                Claim::Measure(other @ Measure { crowd: None, .. }, Match::Exactly(_) | Match::Near(_)),
            ) = &step.action
                && !self.foreseen.means.iter().any(|own| std::ptr::eq(own.0, other))
                && self.asked(order, after.as_ref(), &step.line).is_ok_and(|own| own.1 == *asked)
                && let Ok(script) = self.linked(&other.code, &step.line)
            {
                measures.push(other);
                scripts.push(script);
            }
        }
        let scripts = Vec::from_iter(scripts.iter().map(|(linked, parameters)| (&linked.script, &parameters[..])));
        Ok(forecaster.script_means(&self.world, order, &scripts).map(|means| {
            let first = self.foreseen.means.len();
            self.foreseen.means.extend(measures.into_iter().zip(means).filter_map(|(own, mean)| Some((own, mean?))));
            self.foreseen.means[first].1.clone()
        }))
    }

    /// There is none if it has to be found as a whole.
    fn mean_of_crowd(
        &mut self,
        forecaster: &mut Forecaster,
        order: Order<'_>,
        crowd: &Crowd,
        line: &Line,
    ) -> Checked<Option<Found>> {
        let (linked, parameters) = self.linked(&crowd.sum, line)?;
        let anchors = Vec::from_iter(crowd.anchors.iter().map(|&slot| self.values[slot]));
        let sum = CrowdSum { script: &linked.script, parameters: &parameters, anchors: &anchors };
        let Some(rest) = &crowd.rest else { return Ok(forecaster.crowd_mean(&self.world, order, sum).transpose()) };
        let sums = match forecaster.crowd_distribution(&self.world, order, sum) {
            Ok(Some(sums)) => sums,
            other => return Ok(other.err().map(Err)),
        };
        let (rest, mut parameters) = (Linked::new(self.context, rest, line)?, Vec::new());
        let mut variables = vec![Value::from(0); rest.slots.iter().max().map_or(0, |last| last + 1)];
        let mut values = BTreeMap::<Number, Vec<Number>>::new();
        for (sum, _) in sums.iter() {
            variables.last_mut().into_iter().for_each(|variable| *variable = sum.into());
            let value = as_number(rest.call(&mut self.world, None, &variables, &mut parameters)?[0]);
            values.entry(value).or_default().push(sum);
        }
        let share = |(&value, of): (&Number, &Vec<Number>)| {
            &Fraction::from(value) * &sums.odds(|sum| of.binary_search(&sum).is_ok())
        };
        Ok(Some(Ok(values.iter().map(share).fold(Fraction::ZERO, |mean, share| &mean + &share))))
    }
}

//! What an order may do, as `ledger forecast`, hovers and cookbook pages show it.

use std::ops::RangeInclusive;

use ledger_vm::{
    BandOdds, Bounds, Distribution, ForecastError, Forecaster, Fraction, Measure, Number, PoolId, Refusal,
    TableExplanation, Target, UnitId, format::Rules, format::When, internals::Change,
};

use crate::{Excess, Moment};

/// The most pools that are forecast for one order.
const MOST_POOLS: usize = 200;
/// Each pool that is too wide takes a while to give up on.
const MOST_TOO_WIDE: usize = 3;

/// The forecast of one order.
#[derive(Clone, Debug)]
pub struct Outlook {
    /// The odds of each band.
    pub bands: BandOdds,
    /// The odds that it is cancelled, if it may be.
    pub cancelled: Option<Fraction>,
    /// The reasons for the bands' bounds.
    pub tables: Vec<TableExplanation>,
    /// The pools that it may change.
    pub pools: Vec<PoolOutlook>,
    /// Whether the order may change other pools than those.
    pub has_more_pools: bool,
    /// The stats, statuses and places that it may change, by unit, [if they were asked for](Moment::with_changes).
    pub changes: Vec<(UnitId, Change)>,
    /// Whether it may change more of those.
    pub has_more_changes: bool,
    /// If some pools were too wide, why the last was.
    pub excess: Option<Excess>,
}

/// Why an order has no [`Outlook`].
#[derive(Clone, Debug)]
pub enum Unforeseen {
    /// It would be refused.
    Refused(Refusal),
    /// Even its bands are too wide.
    TooWide(Option<Box<Excess>>),
}

impl std::fmt::Display for Unforeseen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Refused(refusal) => ForecastError::Refused(*refusal).fmt(f),
            Self::TooWide(Some(excess)) => write!(f, "TooWide: {excess}"),
            Self::TooWide(None) => ForecastError::TooWide.fmt(f),
        }
    }
}

/// What can become of one pool.
#[derive(Clone, Debug)]
pub struct PoolOutlook {
    /// Whose it is.
    pub unit: UnitId,
    /// Which it is.
    pub pool: PoolId,
    /// What it holds before the order.
    pub now: Number,
    /// `None` if it is too wide.
    pub after: Option<Distribution>,
    /// For a life pool, the odds that its unit ends up dead.
    pub death: Option<Fraction>,
}

impl PoolOutlook {
    /// `1 → 0`, or `5 → 1 to 5, mean 1.8, dies 10%`.
    pub fn summary(&self) -> String {
        let Some(after) = &self.after else { return format!("{} → too wide to forecast", self.now) };
        let death = self.death.as_ref().filter(|&odds| *odds != Fraction::ZERO);
        let death = death.map_or(String::new(), |odds| format!(", dies {}", percent(odds)));
        let mut values = after.iter().map(|(value, _)| value);
        let spread = match (values.next().unwrap_or(self.now), values.next_back()) {
            (only, None) => only.to_string(),
            (least, Some(most)) => format!("{least} to {most}, mean {}", trimmed(format!("{:.2}", after.mean()))),
        };
        format!("{} → {spread}{death}", self.now)
    }
}

impl Moment {
    /// Forecasts the line's order.
    pub fn outlook(&self) -> Result<Outlook, Unforeseen> {
        let mut forecaster = self.context.forecaster(&self.span);
        forecaster.set_horizon(self.horizon);
        let outlook = self.ask(&mut forecaster);
        let excess = forecaster.last_too_wide().map(|why| self.context.too_wide(why));
        match outlook {
            Ok(outlook) => {
                let is_partial = outlook.has_more_pools || outlook.pools.iter().any(|own| own.after.is_none());
                Ok(Outlook { excess: excess.filter(|_| is_partial), ..outlook })
            }
            Err(ForecastError::Refused(refusal)) => Err(Unforeseen::Refused(refusal)),
            Err(_) => Err(Unforeseen::TooWide(excess.map(Box::new))),
        }
    }

    /// Adds the stats, statuses and places to an outlook.
    pub fn with_changes(&self, mut outlook: Outlook) -> Outlook {
        let mut forecaster = self.context.forecaster(&self.span);
        forecaster.set_horizon(self.horizon);
        let found = forecaster.changes((&self.world, self.terms.on(self.order)), &mut outlook.changes, MOST_POOLS);
        Outlook { has_more_changes: found.is_err() || outlook.changes.len() >= MOST_POOLS, ..outlook }
    }

    /// Bounds on what an outlook lacks: the line's own odds, the bands, and the deaths of the target and of those whose life was too wide.
    pub fn bounds(&self, outlook: Option<&Outlook>) -> Vec<(String, Bounds)> {
        let (mut forecaster, world, order) =
            (self.context.forecaster(&self.span), &self.world, self.terms.on(self.order));
        forecaster.set_horizon(self.horizon);
        let claim = self.claim.as_ref().and_then(|(text, linked, parameters)| {
            Some((text.clone(), forecaster.script_bounds(world, order, &linked.script, parameters).ok()?))
        });
        let bands = world.bundle().bands_of(order.ability()).filter(|_| outlook.is_none());
        let bands = bands.map(|band| (self.names.of(band).to_owned(), Measure::Entered(band)));
        let lives =
            outlook.iter().flat_map(|own| &own.pools).filter(|own| Some(own.pool) == world.bundle().life_pool());
        let mut units = Vec::from_iter(lives.clone().filter(|own| own.after.is_none()).map(|own| own.unit));
        if let Target::Unit(target) = order.target()
            && outlook.is_none_or(|own| own.has_more_pools)
            && lives.clone().all(|own| own.unit != target)
        {
            units.push(target);
        }
        let deaths = units.into_iter().map(|unit| (format!("{} dies", self.names.unit(unit)), Measure::Dead(unit)));
        let bound = |(name, measure)| Some((name, forecaster.bounds(world, order, measure).ok()?));
        claim.into_iter().chain(bands.chain(deaths).filter_map(bound)).collect()
    }

    fn ask(&self, forecaster: &mut Forecaster) -> Result<Outlook, ForecastError> {
        let (world, order) = (&self.world, self.terms.on(self.order));
        let bands = forecaster.bands(world, order)?.clone();
        let can_cancel =
            world.bundle().catalog().all_rules().flat_map(Rules::all_hooks).any(|own| own.when == When::BeforeActed);
        let cancelled = can_cancel.then(|| forecaster.odds(world, order, Measure::Cancelled).ok()).flatten();
        let cancelled = cancelled.filter(|odds| *odds != Fraction::ZERO);
        let tables = forecaster.explain(world, order).unwrap_or_default();
        let (changed, mut pools) = (forecaster.changed_pools(world, order), Vec::new());
        let mut has_more_pools = changed.is_err();
        for (unit, pool) in changed.unwrap_or_default() {
            let too_wide = pools.iter().filter(|own: &&PoolOutlook| own.after.is_none()).count();
            if pools.len() == MOST_POOLS || too_wide == MOST_TOO_WIDE {
                has_more_pools = true;
                break;
            }
            let (now, after) =
                (world.pool(unit, pool)?, forecaster.distribution(world, order, Measure::Pool(unit, pool)).ok());
            if after.as_ref().is_none_or(|after| after.iter().any(|(value, _)| value != now)) {
                let is_life = after.is_some() && world.bundle().life_pool() == Some(pool);
                let death = is_life.then(|| forecaster.odds(world, order, Measure::Dead(unit)).ok()).flatten();
                pools.push(PoolOutlook { unit, pool, now, after, death });
            }
        }
        Ok(Outlook {
            bands,
            cancelled,
            tables,
            pools,
            has_more_pools,
            changes: Vec::new(),
            has_more_changes: false,
            excess: None,
        })
    }
}

/// The rows of a histogram: each value, or if there are more than `most`, ranges of equal width.
pub fn rows(after: &Distribution, most: usize) -> Vec<(String, Fraction)> {
    let row = |range: RangeInclusive<Number>| (label(&range), after.odds(|value| range.contains(&value)));
    ranges(&Vec::from_iter(after.iter().map(|(value, _)| value)), most).into_iter().map(row).collect()
}

/// Groups values that rise into `most` rows or fewer.
pub fn ranges(values: &[Number], most: usize) -> Vec<RangeInclusive<Number>> {
    if values.len() <= most {
        return values.iter().map(|&value| value..=value).collect();
    }
    let grain = if values.iter().all(|value| value.raw() % Number::ONE.raw() == 0) { Number::ONE.raw() } else { 1 };
    let lowest = values[0].raw();
    let least = (values[values.len() - 1].raw() - lowest) / grain / most as i64 + 1;
    // Of any other width, some rows of decimals would hold one more whole number than the rest.
    let round = [1, 2, 5, 10].map(|digit| digit * 10i64.pow(least.ilog10())).into_iter().find(|&own| own >= least);
    let width = round.filter(|_| grain == 1).unwrap_or(least) * grain;
    let groups = values.chunk_by(|a, b| (a.raw() - lowest) / width == (b.raw() - lowest) / width);
    groups.map(|group| group[0]..=group[group.len() - 1]).collect()
}

/// `3`, or `3 to 5`.
pub fn label(range: &RangeInclusive<Number>) -> String {
    let (low, high) = (range.start(), range.end());
    if low == high { low.to_string() } else { format!("{low} to {high}") }
}

/// Odds to two places. What isn't certain is never shown as 0% or 100%.
pub fn percent(odds: &Fraction) -> String {
    let digits = trimmed(format!("{:.2}", odds * &Number::from(100).into()));
    match &digits[..] {
        "0" if *odds != Fraction::ZERO => "<0.01%".to_owned(),
        "100" if *odds != Fraction::ONE => ">99.99%".to_owned(),
        _ => digits + "%",
    }
}

/// A decimal that has a point, without the zeros at its end.
pub fn trimmed(decimal: String) -> String {
    decimal.trim_end_matches('0').trim_end_matches('.').to_owned()
}

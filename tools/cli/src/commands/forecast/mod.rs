//! `ledger forecast`.

mod text;

use std::path::PathBuf;

use ledger_compiler::{Compiler, DiskFiles};
use ledger_sim::{Engine, Moment, wording::listed};
use ledger_vm::{
    BandOdds, Distribution, ForecastError, Forecaster, Fraction, Measure, Number, PoolId, TableExplanation, UnitId,
};
use serde_json::{Value, json};

use super::play::failure_text;
use crate::{
    compiling, json, output, paths,
    status::{Fault, Status},
};

/// The most pools that are forecast for one order.
const MOST_POOLS: usize = 200;

/// Show the exact odds of the order on a line of a play, and the reasons behind them
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger forecast rules.play --line 12
  ledger forecast rules.play --line 12 --json")]
pub struct Arguments {
    /// The .play file
    file: PathBuf,
    /// The line of an `act` or an `expect forecast`, counted from 1
    #[arg(long, value_name = "N")]
    line: u32,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

/// What can become of one pool.
struct PoolOutlook {
    unit: UnitId,
    pool: PoolId,
    now: Number,
    /// `None` if it is too wide.
    after: Option<Distribution>,
    /// For a life pool, the odds that its unit ends up dead.
    death: Option<Fraction>,
}

struct Outlook {
    bands: BandOdds,
    tables: Vec<TableExplanation>,
    pools: Vec<PoolOutlook>,
    /// Whether the order may change other pools than those.
    has_more_pools: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let path = paths::resolve(&arguments.file);
    let file = compiling::built(&path, compiling::compile_plays(&Compiler::new(&DiskFiles), &path)?)?;
    let suite = compiling::suite(file, Engine::default())?;
    let moment = match suite.moment(arguments.line) {
        Ok(Some(moment)) => moment,
        Ok(None) => {
            let (line, path, hint) = (arguments.line, path.display(), nearest(suite.order_lines(), arguments.line));
            return Err(Fault::usage(format!("line {line} of {path} has no `act` or `expect forecast`; {hint}")));
        }
        Err(failure) if arguments.json => {
            json::print(&json!({ "ok": false, "failure": json::failure(&failure) }));
            return Ok(Status::Failed);
        }
        Err(failure) => {
            output::error(&format!("the play fails before it comes to line {}", arguments.line));
            output::write_aside(&failure_text(&failure));
            return Ok(Status::Failed);
        }
    };
    let outlook = look_ahead(&moment);
    if arguments.json {
        json::print(&document(&moment, &outlook))
    } else {
        text::print(&moment, &outlook)
    }
    // A refusal is an answer: it is what the order would do.
    Ok(Status::passed_if(matches!(outlook, Ok(_) | Err(ForecastError::Refused(_)))))
}

fn nearest(mut lines: Vec<u32>, wanted: u32) -> String {
    lines.sort_by_key(|line| line.abs_diff(wanted));
    lines.truncate(5);
    lines.sort_unstable();
    match lines[..] {
        [] => "no line of it has".to_owned(),
        [only] => format!("line {only} has one"),
        _ => format!("the nearest that do are {}", listed(lines.iter().map(u32::to_string))),
    }
}

fn look_ahead(&Moment { ref world, order, .. }: &Moment) -> Result<Outlook, ForecastError> {
    /// Each pool that is too wide takes a while to give up on.
    const MOST_TOO_WIDE: usize = 3;
    let mut forecaster = Forecaster::new();
    let bands = forecaster.bands(world, order)?.clone();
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
    Ok(Outlook { bands, tables, pools, has_more_pools })
}

fn exactly(fraction: &Fraction) -> Value {
    json!({ "exact": fraction.to_string(), "value": fraction.to_f64() })
}

fn document(Moment { span, names, order, .. }: &Moment, outlook: &Result<Outlook, ForecastError>) -> Value {
    let table = |table: &TableExplanation| {
        let bands = table.bands.iter().map(|band| {
            let terms = band.terms.iter().map(|term| json!({ "text": term.text, "value": term.value.to_f64() }));
            json!({ "band": names.of(band.band), "below": band.bound.map(Number::to_f64), "terms": terms.collect::<Value>() })
        });
        json!({ "line": table.line, "out_of": table.size, "bands": bands.collect::<Value>() })
    };
    let pool = |own: &PoolOutlook| {
        let values = |after: &Distribution| -> Value {
            after.iter().map(|(value, odds)| json!({ "value": value.to_f64(), "odds": exactly(odds) })).collect()
        };
        json!({
            "unit": names.unit(own.unit),
            "pool": names.of(own.pool),
            "now": own.now.to_f64(),
            "too_wide": own.after.is_none(),
            "mean": own.after.as_ref().map(|after| exactly(after.mean())),
            "values": own.after.as_ref().map(values),
            "dies": own.death.as_ref().map(exactly),
        })
    };
    let refusal = if let Err(ForecastError::Refused(refusal)) = outlook { Some(*refusal) } else { None };
    let (found, band) =
        (outlook.as_ref().ok(), |(band, odds)| json!({ "band": names.of(band), "odds": exactly(odds) }));
    let fields = json!({
        "ok": found.is_some() || refusal.is_some(),
        "step": span.text(),
        "actor": names.unit(order.actor()),
        "ability": names.of(order.ability()),
        "refused": refusal.map(|refusal| names.refusal(refusal)),
        "too_wide": found.is_none() && refusal.is_none(),
        "bands": found.iter().flat_map(|found| found.bands.iter()).map(band).collect::<Value>(),
        "tables": found.iter().flat_map(|found| &found.tables).map(table).collect::<Value>(),
        "pools": found.iter().flat_map(|found| &found.pools).map(pool).collect::<Value>(),
        "has_more_pools": found.is_some_and(|found| found.has_more_pools),
    });
    json::placed(span, fields)
}

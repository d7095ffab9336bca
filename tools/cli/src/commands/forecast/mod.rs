//! `ledger forecast`.

mod text;

use std::path::PathBuf;

use ledger_compiler::{Compiler, DiskFiles, internals::Key};
use ledger_sim::{Engine, Moment, Outlook, outlook::PoolOutlook, outlook::Unforeseen, wording::listed};
use ledger_vm::{Distribution, Number, Point, TableExplanation, internals::Change, math};
use serde_json::{Value, json};

use crate::{
    compiling::{self, Suites},
    json::{self, exactly},
    options::LimitOptions,
    output, paths,
    status::{Fault, Status},
};

/// Show the exact odds of the order on a line of a play, and the reasons behind them
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger forecast rules.play --line 12
  ledger forecast rules.play --line 12 --after 2.5s
  ledger forecast rules.play --line 12 --bounds
  ledger forecast rules.play --line 12 --json")]
pub struct Arguments {
    /// The .play file
    file: PathBuf,
    /// The line of an `act` or an `expect forecast`, counted from 1
    #[arg(long, value_name = "N")]
    line: u32,
    /// Let this much time pass after the order, in place of the line's own `after`: 2.5s, or "8 ticks"
    #[arg(long, value_name = "TIME", value_parser = time)]
    after: Option<Time>,
    /// Give sure bounds on the odds that are too wide to count in full
    #[arg(long)]
    bounds: bool,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Clone, Copy, Debug)]
struct Time {
    amount: Number,
    is_seconds: bool,
}

fn time(text: &str) -> Result<Time, String> {
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    match (amount.trim().parse::<Number>(), Key::of(unit)) {
        (Ok(amount), Some(unit @ (Key::Seconds | Key::Ticks))) if amount >= Number::ZERO => {
            Ok(Time { amount, is_seconds: unit == Key::Seconds })
        }
        _ => Err("write a time in seconds or ticks, such as 2.5s or \"8 ticks\"".to_owned()),
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let path = paths::resolve(&arguments.file);
    let file = compiling::built(&path, compiling::compile_plays(&Compiler::new(&DiskFiles), &path)?)?;
    let suite = Suites::new(Engine::default(), arguments.limits.limits()).load(file)?;
    let mut moment = match suite.moment(arguments.line) {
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
            output::write_stderr(&output::failure_text(&failure));
            return Ok(Status::Failed);
        }
    };
    if let Some(Time { amount, is_seconds }) = arguments.after {
        moment.horizon = math::count_up(amount.raw(), if is_seconds { suite.bundle().rate() } else { 1 }) as u64;
    }
    let outlook = moment.outlook().map(|outlook| moment.with_changes(outlook));
    let is_refused = matches!(outlook, Err(Unforeseen::Refused(_)));
    let bounds = (arguments.bounds && !is_refused).then(|| moment.bounds(outlook.as_ref().ok()));
    if arguments.json {
        let mut document = document(&moment, &outlook);
        if let Some(bounds) = &bounds {
            let one = |(of, bounds): &(String, _)| json::joined(json!({ "of": of }), json::bounds(bounds));
            document["bounds"] = bounds.iter().map(one).collect();
        }
        json::print(&document)
    } else {
        text::print(&moment, &outlook, bounds.as_deref())
    }
    // A refusal is an answer: it is what the order would do.
    Ok(Status::passed_if(outlook.is_ok() || is_refused || bounds.is_some_and(|all| !all.is_empty())))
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

fn document(Moment { span, names, order, horizon, .. }: &Moment, outlook: &Result<Outlook, Unforeseen>) -> Value {
    let table = |table: &TableExplanation| {
        let bands = table.bands.iter().map(|band| {
            let terms = band.terms.iter().map(|term| json!({ "text": term.text, "value": term.value.to_f64() }));
            json!({ "band": names.of(band.band), "below": band.bound.map(Number::to_f64), "terms": terms.collect::<Value>() })
        });
        json!({ "line": table.line, "out_of": table.size, "bands": bands.collect::<Value>() })
    };
    let values = |after: &Distribution| -> Value {
        after.iter().map(|(value, odds)| json!({ "value": value.to_f64(), "odds": exactly(odds) })).collect()
    };
    let (mut stats, mut statuses, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for (unit, change) in outlook.iter().flat_map(|found| &found.changes) {
        let number = |kind: &str, name: &str, now: &Number, after: &Distribution| json!({ "unit": names.unit(*unit), kind: name, "now": now.to_f64(), "mean": exactly(after.mean()), "values": values(after) });
        let place = |own: &Option<Point>| own.map(|own| [own.x().to_f64(), own.y().to_f64()]);
        match change {
            Change::Stat(stat, now, after) => stats.push(number("stat", names.of(*stat), now, after)),
            Change::Stacks(status, now, after) => statuses.push(number("status", names.of(*status), now, after)),
            Change::Place(now, after) => {
                let after: Value =
                    after.iter().map(|(own, odds)| json!({ "value": place(own), "odds": exactly(odds) })).collect();
                places.push(json!({ "unit": names.unit(*unit), "now": place(now), "values": after }));
            }
        }
    }
    let pool = |own: &PoolOutlook| {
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
    let refusal = if let Err(Unforeseen::Refused(refusal)) = outlook { Some(*refusal) } else { None };
    let (found, band) =
        (outlook.as_ref().ok(), |(band, odds)| json!({ "band": names.of(band), "odds": exactly(odds) }));
    let excess = match outlook {
        Ok(outlook) => outlook.excess.as_ref(),
        Err(Unforeseen::TooWide(excess)) => excess.as_deref(),
        Err(Unforeseen::Refused(_)) => None,
    };
    let fields = json!({
        "ok": found.is_some() || refusal.is_some(),
        "step": span.text(),
        "actor": names.unit(order.actor()),
        "ability": names.of(order.ability()),
        "after_ticks": horizon,
        "refused": refusal.map(|refusal| names.refusal(refusal)),
        "too_wide": found.is_none() && refusal.is_none(),
        "bands": found.iter().flat_map(|found| found.bands.iter()).map(band).collect::<Value>(),
        "cancelled": found.and_then(|found| found.cancelled.as_ref()).map(exactly),
        "tables": found.iter().flat_map(|found| &found.tables).map(table).collect::<Value>(),
        "pools": found.iter().flat_map(|found| &found.pools).map(pool).collect::<Value>(),
        "has_more_pools": found.is_some_and(|found| found.has_more_pools),
        "stats": stats,
        "statuses": statuses,
        "places": places,
        "has_more_changes": found.is_some_and(|found| found.has_more_changes),
        "excess": excess.map(json::excess),
    });
    json::placed(span, fields)
}

//! `ledger odds`.

mod text;

use std::{path::PathBuf, sync::Arc};

use ledger_compiler::DiskFiles;
use ledger_sim::{
    Failure,
    expressions::{ExpressionOdds, odds_of},
};
use ledger_vm::Fraction;
use serde_json::{Value, json};

use crate::{
    compiling::Problems,
    json,
    options::{LimitOptions, ModOptions},
    output, paths,
    status::{Fault, Status},
    warnings::RunWarnings,
};

/// Show the exact odds of dice, or of any expression; several are shown side by side
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger odds \"total(best(4d6, 3))\"
  ledger odds 2d6 1d12 3d4
  ledger odds \"max(1d20, 1d20) + 5 >= 15\"
  ledger odds \"weapon_damage(3)\" --catalog rules.ledger --json")]
pub struct Arguments {
    /// A number or a condition, as a rule would write it. Put `--` before one that starts with a minus
    #[arg(required = true, value_name = "EXPRESSION")]
    expressions: Vec<String>,
    /// A .ledger or .lbc file whose constants and formulas they may use
    #[arg(long, value_name = "FILE")]
    catalog: Option<PathBuf>,
    /// Give sure bounds on the odds of one that is too wide to count in full
    #[arg(long)]
    bounds: bool,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    mods: ModOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    if arguments.catalog.is_none() && !arguments.mods.is_empty() {
        return Err(Fault::usage("--with loads a mod after a catalog, so it needs --catalog"));
    }
    let catalog = arguments.catalog.as_deref().map(paths::resolve);
    catalog.as_deref().map_or(Ok(()), crate::compiling::refuse_play)?;
    let compiled = arguments.mods.compiler(&DiskFiles).expressions(&arguments.expressions, catalog.as_deref())?;
    let mut problems = Problems::new(arguments.json);
    problems.add_diagnostics(&compiled.diagnostics);
    let (limits, warnings) = (arguments.limits.limits(), Arc::<RunWarnings>::default());
    let found = compiled.output.map(|own| odds_of(&own, limits, warnings, arguments.bounds)).unwrap_or_default();
    let status = problems.status.max(Status::passed_if(found.iter().all(Result::is_ok)));
    let answers = arguments.expressions.iter().map(|text| text.trim()).zip(&found);
    if arguments.json {
        let all: Value = answers.map(|(text, odds)| document(text, odds)).collect();
        json::print(
            &json!({ "ok": status == Status::Passed, "diagnostics": problems.diagnostics_json(), "expressions": all }),
        );
        return Ok(status);
    }
    let mut columns = Vec::new();
    for (text, odds) in answers {
        match odds {
            Ok(odds) => columns.push((text, odds)),
            Err(failure) => {
                output::error(&format!("`{text}` is {}", failure.found));
                let excess = failure.excess.as_ref().map(output::excess_text).unwrap_or_default();
                output::write_stderr(&(excess + "--bounds gives sure bounds on its odds.\n"));
            }
        }
    }
    text::print(&columns);
    Ok(status)
}

fn document(text: &str, odds: &Result<ExpressionOdds, Box<Failure>>) -> Value {
    let odds = match odds {
        Ok(odds) => odds,
        Err(failure) => {
            return json!({ "expression": text, "too_wide": true, "excess": failure.excess.as_ref().map(json::excess) });
        }
    };
    let shown = |counted: &Fraction| {
        if odds.is_exact() { json::exactly(counted) } else { json::bounds(&odds.bounds(counted.clone())) }
    };
    let (mut at_least, mut at_most) = (&Fraction::ONE - &odds.left_out, Fraction::ZERO);
    let values = odds.values.iter().map(|(value, own)| {
        at_most = &at_most + own;
        let row = json!({ "value": value.to_f64(), "odds": shown(own), "at_least": shown(&at_least), "at_most": shown(&at_most) });
        at_least = &at_least - own;
        row
    });
    json!({
        "expression": text,
        "type": if odds.is_condition { "condition" } else { "number" },
        "too_wide": !odds.is_exact(),
        "left_out": json::exactly(&odds.left_out),
        "mean": odds.is_exact().then(|| json::exactly(odds.values.mean())),
        "deviation": odds.is_exact().then(|| odds.deviation()),
        "values": values.collect::<Value>(),
    })
}

//! `ledger play`.

use std::path::PathBuf;

use ledger_compiler::{DiskFiles, Files, Severity, internals::Catalogs};
use ledger_sim::{Loader, PlayReport, Summary, wording::counted};
use serde_json::{Value, json};

use crate::{
    compiling::{self, Problems, Suites},
    coverage,
    editing::{Change, Edited, MOST_ROUNDS},
    json,
    options::{EngineOption, LimitOptions, ModOptions, WarningOptions},
    output::{ACCENT, BAD, BOLD, DIM, GOOD, failure_text, plain, say},
    paths,
    status::{Fault, Status},
    watch,
};

/// Run plays and battles, and report those that fail
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger play rules.play
  ledger play content/ --engine jit
  ledger play rules.play --trace
  ledger play content/ --coverage --lcov lcov.info
  ledger play content/ --update")]
pub struct Arguments {
    /// .play files, or folders to search for them
    #[arg(required = true, value_name = "FILE|FOLDER")]
    paths: Vec<PathBuf>,
    /// What runs the rules; the results are the same on each
    #[arg(long, value_enum, default_value_t)]
    engine: EngineOption,
    /// Show each step with the events and draws that it sets off, and what was dropped or stopped
    #[arg(long)]
    trace: bool,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    /// Run again whenever a play, its catalog or an included file changes
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// List the lines and bands of the rules that no play reaches
    #[arg(long)]
    coverage: bool,
    /// Write that coverage as LCOV
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Rewrite the numbers of failing expectations to what the rules now give, and show the changes
    #[arg(long, conflicts_with = "watch")]
    update: bool,
    #[command(flatten)]
    warnings: WarningOptions,
    #[command(flatten)]
    mods: ModOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    if let Some(lcov) = &arguments.lcov.as_deref().map(paths::resolve) {
        paths::guard_sources(lcov, &[])?;
        paths::check_writable(lcov)?;
    }
    if !arguments.watch {
        return play(arguments, &DiskFiles, &if arguments.update { update(arguments)? } else { Vec::new() });
    }
    let list = || paths::expand(&arguments.paths, &["play"]).into_iter().flatten().collect();
    watch::repeat(list, None, |files| play(arguments, files, &[]))
}

/// What is wrong with a file, and what still fails, is left for the run that follows.
fn update(arguments: &Arguments) -> Result<Vec<Change>, Fault> {
    let mut paths = Vec::from_iter(paths::expand(&arguments.paths, &["play"]).into_iter().flatten());
    let (mut edited, mut suites) =
        (Edited::new(&paths), Suites::new(arguments.engine.engine()?, arguments.limits.limits()));
    for _ in 0..MOST_ROUNDS {
        let (mut updates, catalogs) = (Vec::new(), Catalogs::default());
        let compiler = arguments.mods.compiler(&edited).sharing(&catalogs);
        paths.retain(|path| {
            let file = compiler.play(path).ok().and_then(|compiled| compiled.output);
            let own = file.and_then(|file| suites.load(file).ok()).map(|suite| suite.updates(&suite.run()));
            let before = updates.len();
            updates.extend(own.into_iter().flatten());
            updates.len() > before
        });
        if !edited.apply(&updates) {
            break;
        }
    }
    edited.write()
}

fn play(arguments: &Arguments, files: &dyn Files, changes: &[Change]) -> Result<Status, Fault> {
    let mut suites = Suites::new(arguments.engine.engine()?, arguments.limits.limits());
    let is_covered = arguments.coverage || arguments.lcov.is_some();
    if is_covered {
        suites.loader = Loader::covering();
    }
    if !arguments.json {
        changes.iter().for_each(Change::print);
    }
    let (mut problems, catalogs) = (Problems::new(arguments.json), Catalogs::default());
    let compiler = arguments.mods.compiler(files).sharing(&catalogs);
    let (mut summary, mut plays, mut inputs) = (Summary::default(), Vec::new(), Vec::new());
    for file in paths::expand(&arguments.paths, &["play"]) {
        let reports = file.and_then(|path| {
            let compiled = compiling::compile_plays(&compiler, &path)?;
            problems.add_diagnostics(&compiled.diagnostics);
            inputs.extend(compiled.files);
            compiled.output.map(|file| Ok(suites.load(file)?.traced(arguments.trace).run())).transpose()
        });
        let reports = reports.unwrap_or_else(|fault| {
            problems.add_fault(fault);
            None
        });
        if !arguments.json {
            suites.warnings.show_warnings();
        }
        summary.broken_files += usize::from(reports.is_none());
        for report in reports.iter().flatten() {
            summary.add(report);
            if arguments.json { plays.push(report_json(report, arguments.trace)) } else { print_report(report) }
        }
    }

    let reached = suites.loader.coverage();
    if let Some(lcov) = &arguments.lcov.as_deref().map(paths::resolve) {
        paths::guard_sources(lcov, &inputs)?;
        paths::write_whole(lcov, coverage::lcov(&reached).as_bytes())?;
    }
    let warnings = problems.count(Severity::Warning);
    let is_denied = arguments.warnings.refuse(warnings);
    let is_ok = summary.passed() && !is_denied;
    if arguments.json {
        let mut document = json!({
            "ok": is_ok,
            "summary": summary.to_string(),
            "plays": summary.plays,
            "steps": summary.steps,
            "failing": summary.failing,
            "results": plays,
            "diagnostics": problems.diagnostics_json(),
            "faults": problems.faults,
            "warnings": suites.warnings.warnings_json(),
        });
        if is_covered {
            document["coverage"] = coverage::json(&reached);
        }
        if arguments.update {
            document["updated"] = changes.iter().map(Change::json).collect();
        }
        json::print(&document);
    } else {
        if arguments.coverage {
            coverage::print(&reached);
        }
        if arguments.update {
            say!("{} updated", counted(changes.iter().map(Change::line_count).sum::<usize>(), "line"));
        }
        let denial = if is_denied {
            format!("; --deny-warnings fails it for {}", counted(warnings, "warning"))
        } else {
            String::new()
        };
        let style = if is_ok { GOOD } else { BAD };
        say!("{style}{summary}{denial}{style:#}");
    }
    Ok(problems.status.max(Status::passed_if(is_ok)))
}

fn print_report(report: &PlayReport) {
    let title = format!("{} \"{}\"", report.kind.word(), plain(&report.title));
    if !report.trace.is_empty() {
        say!("{BOLD}{title}{BOLD:#} {DIM}{}{DIM:#}", plain(&report.span));
        for step in &report.trace {
            say!("{ACCENT}{:>5} |{ACCENT:#} {}", step.span.line(), plain(step.span.text()));
            step.events.iter().for_each(|event| say!("      {ACCENT}|{ACCENT:#}     {DIM}{}{DIM:#}", plain(event)));
        }
        say!();
    }
    if !report.passed() {
        say!("{BAD}failed{BAD:#}: {BOLD}{title}{BOLD:#}");
        report.failures.iter().for_each(|failure| say!("{}", failure_text(failure)));
    }
}

fn report_json(report: &PlayReport, is_traced: bool) -> Value {
    let mut fields = json!({
        "kind": report.kind.word(),
        "title": report.title,
        "steps": report.steps,
        "ok": report.passed(),
        "failures": report.failures.iter().map(json::failure).collect::<Value>(),
    });
    if is_traced {
        let steps = report.trace.iter();
        fields["trace"] = steps
            .map(|step| json!({ "line": step.span.line(), "step": step.span.text(), "events": step.events }))
            .collect();
    }
    json::placed(&report.span, fields)
}

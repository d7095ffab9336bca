//! `ledger check`.

use std::{
    cmp::Reverse,
    collections::HashSet,
    path::{Path, PathBuf},
};

use ledger_compiler::{Compiled, Compiler, Diagnostics, DiskFiles, Severity, internals::Catalogs};
use ledger_sim::wording::counted;
use serde_json::json;

use crate::{
    compiling::{self, Problems},
    json,
    options::ModOptions,
    output::{BAD, GOOD, say},
    paths,
    status::{Fault, Status},
};

/// Find the mistakes in .ledger and .play files, without running them
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger check rules.ledger rules.play
  ledger check content/ --json")]
pub struct Arguments {
    /// Files, or folders to search. One that another includes is checked as part of that one
    #[arg(required = true, value_name = "FILE|FOLDER")]
    paths: Vec<PathBuf>,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    mods: ModOptions,
}

/// What the compiler made of one file.
#[derive(Default)]
struct Findings {
    diagnostics: Diagnostics,
    files_read: Vec<PathBuf>,
}

impl<T> From<Compiled<T>> for Findings {
    fn from(compiled: Compiled<T>) -> Self {
        Self { diagnostics: compiled.diagnostics, files_read: compiled.files }
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let mut problems = Problems::new(arguments.json);
    let files = paths::expand(&arguments.paths, &["ledger", "play"]);
    let file_count = files.len();
    let (mut checked, catalogs) = (Vec::new(), Catalogs::default());
    let compiler = arguments.mods.compiler(&DiskFiles).sharing(&catalogs);
    for file in files {
        match file.and_then(|path| Ok((examine(&compiler, &path, !arguments.mods.is_empty())?, path))) {
            Ok(findings) => checked.push(findings),
            Err(fault) => problems.add_fault(fault),
        }
    }
    for findings in outermost(&checked) {
        problems.add_diagnostics(&findings.diagnostics);
    }

    let (errors, warnings) = (problems.count(Severity::Error), problems.count(Severity::Warning));
    if arguments.json {
        json::print(&json!({
            "ok": errors == 0,
            "files": file_count,
            "errors": errors,
            "warnings": warnings,
            "diagnostics": problems.diagnostics_json(),
            "faults": problems.faults,
        }));
    } else {
        let (style, verdict) =
            if errors == 0 { (GOOD, "all good".to_owned()) } else { (BAD, counted(errors, "error")) };
        let warnings = if warnings == 0 { String::new() } else { format!(", {}", counted(warnings, "warning")) };
        say!("{} checked, {style}{verdict}{style:#}{warnings}", counted(file_count, "file"));
    }
    Ok(problems.status)
}

fn examine(compiler: &Compiler<'_>, path: &Path, has_mods: bool) -> Result<Findings, Fault> {
    if paths::has_extension(path, "play") {
        Ok(compiler.play(path)?.into())
    } else if paths::has_extension(path, "lbc") && !has_mods {
        compiling::load_bundle(path).map(|_| Findings::default())
    } else {
        Ok(compiler.catalog(path)?.into())
    }
}

/// Leaves out each file that another has read, since a part of a catalog needn't make sense alone.
fn outermost(checked: &[(Findings, PathBuf)]) -> impl Iterator<Item = &Findings> {
    let mut widest_first: Vec<usize> = (0..checked.len()).collect();
    widest_first.sort_by_key(|&at| Reverse(checked[at].0.files_read.len()));
    let (mut covered, mut identities) = (HashSet::new(), paths::Identities::default());
    widest_first.retain(|&at| {
        let (findings, path) = &checked[at];
        let is_new = !covered.contains(&identities.of(path));
        covered.extend(findings.files_read.iter().map(|file| identities.of(file)));
        is_new
    });
    widest_first.sort_unstable();
    widest_first.into_iter().map(|at| &checked[at].0)
}

//! `ledger check`.

use std::path::{Path, PathBuf};

use ledger_compiler::{Compiled, Compiler, Diagnostics, DiskFiles, Files, Severity, internals::Catalogs};
use ledger_sim::wording::counted;
use ledger_text::reading::{is_source, outermost};
use serde_json::json;

use crate::{
    compiling::{self, Problems},
    editing::{Change, Edited, MOST_ROUNDS},
    json,
    options::{ModOptions, WarningOptions},
    output::{BAD, GOOD, say},
    paths,
    status::{Fault, Status},
};

/// Find the mistakes in .ledger and .play files, without running them
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger check rules.ledger rules.play
  ledger check content/ --json
  ledger check content/ --fix
  ledger check content/ --deny-warnings

`ledger explain CODE` says more about a message.")]
pub struct Arguments {
    /// Files, or folders to search. One that another includes is checked as part of that one
    #[arg(required = true, value_name = "FILE|FOLDER")]
    paths: Vec<PathBuf>,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    /// Mend the mistakes whose fix is certain, in the files that are named or found, and show the changes
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    warnings: WarningOptions,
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
    let files = paths::expand(&arguments.paths, &["ledger", "play"]);
    let (file_count, found) = (files.len(), Vec::from_iter(files.iter().flatten().cloned()));
    let changes = if arguments.fix { fix(arguments, &found)? } else { Vec::new() };
    if !arguments.json {
        changes.iter().for_each(Change::print);
    }
    let mut problems = Problems::new(arguments.json);
    files.into_iter().filter_map(Result::err).for_each(|fault| problems.add_fault(fault));
    check(arguments, &found, &DiskFiles, &mut problems);

    let (errors, warnings) = (problems.count(Severity::Error), problems.count(Severity::Warning));
    let is_denied = arguments.warnings.refuse(warnings);
    if arguments.json {
        let mut document = json!({
            "ok": errors == 0 && !is_denied,
            "files": file_count,
            "errors": errors,
            "warnings": warnings,
            "diagnostics": problems.diagnostics_json(),
            "faults": problems.faults,
        });
        if arguments.fix {
            document["fixed"] = changes.iter().map(Change::json).collect();
        }
        json::print(&document);
    } else {
        let (style, verdict) = match errors {
            0 if is_denied => (BAD, "failed by --deny-warnings".to_owned()),
            0 => (GOOD, "all good".to_owned()),
            _ => (BAD, counted(errors, "error")),
        };
        let (files, fixes) =
            (editable(arguments, &found), problems.diagnostics.iter().filter_map(|own| own.fix.as_ref()));
        let fixable = fixes.filter(|fix| !arguments.fix && files.may_edit(fix.span.path())).count();
        let fixed = changes.iter().map(Change::line_count).sum();
        let warnings = [
            (warnings, format!(", {}", counted(warnings, "warning"))),
            (fixed, format!(", {} fixed", counted(fixed, "line"))),
            (fixable, format!("; --fix would mend {fixable}")),
        ];
        let warnings: String = warnings.into_iter().filter(|own| own.0 > 0).map(|own| own.1).collect();
        say!("{} checked, {style}{verdict}{style:#}{warnings}", counted(file_count, "file"));
    }
    Ok(problems.status.max(Status::passed_if(!is_denied)))
}

fn check(arguments: &Arguments, paths: &[PathBuf], files: &dyn Files, problems: &mut Problems) {
    let (mut checked, catalogs) = (Vec::new(), Catalogs::default());
    let compiler = arguments.mods.compiler(files).sharing(&catalogs);
    for path in paths {
        match examine(&compiler, path, !arguments.mods.is_empty()) {
            Ok(findings) => checked.push((findings, path.clone())),
            Err(fault) => problems.add_fault(fault),
        }
    }
    let mut identities = paths::Identities::default();
    let mut shown = outermost(checked.iter().enumerate(), |(_, (findings, path))| {
        (identities.of(path), findings.files_read.iter().map(|file| identities.of(file)).collect())
    });
    shown.sort_by_key(|own| own.0);
    shown.into_iter().for_each(|(_, (findings, _))| problems.add_diagnostics(&findings.diagnostics));
}

fn editable(arguments: &Arguments, found: &[PathBuf]) -> Edited {
    let named = found.iter().cloned().chain(arguments.mods.mods.iter().map(|path| paths::resolve(path)));
    Edited::new(&Vec::from_iter(named.filter(|path| is_source(path))))
}

fn fix(arguments: &Arguments, paths: &[PathBuf]) -> Result<Vec<Change>, Fault> {
    let mut edited = editable(arguments, paths);
    for _ in 0..MOST_ROUNDS {
        let mut problems = Problems::new(true);
        check(arguments, paths, &edited, &mut problems);
        let fixes = problems.diagnostics.into_iter().filter_map(|own| own.fix).map(|fix| (fix.span, fix.text));
        if !edited.apply(&Vec::from_iter(fixes)) {
            break;
        }
    }
    edited.write()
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

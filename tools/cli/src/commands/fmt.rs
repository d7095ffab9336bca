//! `ledger fmt`.

use std::path::{Path, PathBuf};

use ledger_compiler::{DiskFiles, Files};
use ledger_sim::wording::counted;
use ledger_text::FormatError;

use crate::{
    compiling::Problems,
    output::{BAD, GOOD, plain, say},
    paths,
    status::{Fault, Status},
};

/// Lay out .ledger and .play files in the one style, changing only white space
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger fmt rules.ledger
  ledger fmt --check content/")]
pub struct Arguments {
    /// Files, or folders to search
    #[arg(value_name = "FILE|FOLDER", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let mut problems = Problems::new(false);
    let (mut changed, mut unchanged) = (0, 0);
    for file in paths::expand(&arguments.paths, &["ledger", "play"]) {
        match file.and_then(|path| format_file(&path, arguments.check, &mut problems)) {
            Ok(true) => changed += 1,
            Ok(false) => unchanged += 1,
            Err(fault) => problems.add_fault(fault),
        }
    }
    let status = problems.status.max(Status::passed_if(!arguments.check || changed == 0));
    let style = if status == Status::Passed { GOOD } else { BAD };
    let verb = if arguments.check { "to format" } else { "formatted" };
    let skipped =
        if problems.faults.is_empty() { String::new() } else { format!(", {} skipped", problems.faults.len()) };
    say!("{style}{} {verb}{style:#}, {unchanged} already in style{skipped}", counted(changed, "file"));
    Ok(status)
}

/// Whether the file was out of style.
fn format_file(path: &Path, only_checks: bool, problems: &mut Problems) -> Result<bool, Fault> {
    if !ledger_text::reading::is_source(path) {
        return Err(Fault::usage(format!("{} is not a .ledger or .play file", path.display())));
    }
    let before = DiskFiles.read(path).map_err(|cause| Fault::file("read", path, &cause))?;
    let after = ledger_text::format(path, &before).map_err(|error| {
        if let FormatError::Syntax(diagnostics) = &error {
            problems.add_diagnostics(diagnostics);
        }
        Fault::content(format!("{} is left as it is: {error}", path.display()))
    })?;
    if after.as_bytes() == before {
        return Ok(false);
    }
    if only_checks {
        let same = before.iter().zip(after.as_bytes()).take_while(|(old, new)| old == new);
        let line = 1 + same.filter(|&(&byte, _)| byte == b'\n').count();
        say!("{}:{line}: not in style", plain(path.display()));
    } else {
        paths::write_whole(path, after.as_bytes())?;
        say!("formatted {}", plain(path.display()));
    }
    Ok(true)
}

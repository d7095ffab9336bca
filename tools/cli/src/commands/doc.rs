//! `ledger doc`.

use std::{fs, path::PathBuf};

use ledger_doc::{Cookbook, MARK, Playground};
use ledger_sim::wording::counted;

use crate::{
    compiling::Problems,
    output::{BAD, DIM, GOOD, failure_text, plain, say},
    paths,
    status::{Fault, Status},
};

/// Write a cookbook: a web page for each catalog in a folder, with its plays run
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger doc content/ -o site
  ledger doc content/ -o site --playground ../playground/

The site is written even if a play fails. Its page then says so, and the exit code is 1.")]
pub struct Arguments {
    /// The folder to search for .ledger and .play files
    folder: PathBuf,
    /// The folder to write the site to
    #[arg(short, long, value_name = "SITE", default_value = "site")]
    output: PathBuf,
    /// Where the playground that the pages open is served
    #[arg(long, value_name = "URL", default_value_t)]
    playground: Playground,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let (folder, site) = (paths::resolve(&arguments.folder), paths::resolve(&arguments.output));
    if folder.is_file() {
        return Err(Fault::usage(format!("{} is a file; name the folder that holds it", folder.display())));
    }
    let sources = paths::expand(std::slice::from_ref(&folder), &["ledger", "play"]);
    let cookbook = Cookbook::read(&folder, &sources.into_iter().collect::<Result<Vec<_>, _>>()?)?;
    let mut problems = Problems::new(false);
    cookbook.diagnostics().for_each(|diagnostics| problems.add_diagnostics(diagnostics));
    cookbook.reports().flat_map(|report| &report.failures).for_each(|failure| say!("{}", failure_text(failure)));

    let files: Vec<_> =
        cookbook.files(&arguments.playground).into_iter().map(|(name, text)| (site.join(name), text)).collect();
    fs::create_dir_all(&site).map_err(|cause| Fault::file("write", &site, &cause))?;
    for (path, _) in &files {
        paths::check_writable(path)?;
        if path.exists() && !fs::read_to_string(path).is_ok_and(|text| text.contains(MARK)) {
            let path = path.display();
            return Err(Fault::usage(format!(
                "{path} is not from `ledger doc`, so nothing was written; name another folder"
            )));
        }
    }
    files.iter().try_for_each(|(path, text)| paths::write_whole(path, text.as_bytes()))?;

    let summary = cookbook.summary();
    let style = if summary.passed() { GOOD } else { BAD };
    let (pages, index) = (counted(cookbook.page_count(), "page"), site.join("index.html"));
    say!("{pages} at {}: {style}{summary}{style:#}", plain(index.display()));
    if arguments.playground.to_string() == Playground::default().to_string() {
        say!("{DIM}They open the playground at {}; to publish them, give --playground.{DIM:#}", arguments.playground);
    }
    Ok(problems.status.max(Status::passed_if(summary.passed())))
}

//! Where a report goes.

use std::path::PathBuf;

use ledger_compiler::{DiskFiles, Files};
use serde::Serialize;

use super::{page, report::Report, sheet, sheet::Sheet, text};
use crate::{
    json, paths,
    status::{Fault, Status},
};

/// A report of any of the lab's commands. As data it is the JSON that is printed.
pub trait Document: Serialize {
    /// Whether Ctrl-C cut it short.
    fn is_interrupted(&self) -> bool;
    fn rows(&self, sheet: &mut Sheet);
    fn html(&self) -> String;
}

impl Document for Report {
    fn is_interrupted(&self) -> bool {
        self.interrupted
    }

    fn rows(&self, sheet: &mut Sheet) {
        sheet::fill(sheet, self);
    }

    fn html(&self) -> String {
        page::html(self)
    }
}

#[derive(Debug, clap::Args)]
pub struct Outputs {
    /// Print one JSON document instead of text
    #[arg(long)]
    pub json: bool,
    /// Also write a table for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Start that table with the mark by which Excel reads its accents
    #[arg(long, requires = "csv")]
    excel: bool,
    /// Also write one self-contained page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Outputs {
    fn files(&self) -> [Option<PathBuf>; 2] {
        [&self.csv, &self.html].map(|path| path.as_deref().map(paths::resolve))
    }

    /// Finds a bad output path before a long run rather than after it.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<(), Fault> {
        let files = self.files();
        if let [Some(csv), Some(html)] = &files
            && DiskFiles.identity(csv) == DiskFiles.identity(html)
        {
            return Err(Fault::usage("--csv and --html name the same file"));
        }
        files.iter().flatten().try_for_each(|path| {
            paths::guard_sources(path, inputs)?;
            paths::check_writable(path)
        })
    }

    /// Prints the report, as JSON or through `print_text`, and writes the files that were asked for.
    pub fn deliver<D: Document>(&self, report: &D, print_text: impl FnOnce(&D)) -> Result<Status, Fault> {
        if self.json {
            json::print(report)
        } else {
            print_text(report)
        }
        if let [Some(path), _] = self.files() {
            let mut sheet = Sheet::new(self.excel);
            report.rows(&mut sheet);
            paths::write_whole(&path, &sheet.finish())?;
        }
        self.write_page(|| report.html())?;
        Ok(if report.is_interrupted() { Status::Interrupted } else { Status::Passed })
    }

    pub fn wants_page(&self) -> bool {
        self.html.is_some()
    }

    pub fn write_page(&self, html: impl FnOnce() -> String) -> Result<(), Fault> {
        self.files()[1].as_ref().map_or(Ok(()), |path| paths::write_whole(path, html().as_bytes()))
    }

    pub fn deliver_study(&self, report: &Report) -> Result<Status, Fault> {
        self.deliver(report, text::print)
    }
}

//! Gathers what the compiler and the plays have found, file by file.

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
    sync::Arc,
};

use gen_lsp_types::{Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, Message};
use ledger_compiler::{Severity, Span};
use ledger_sim::{Failure, PlayReport, wording::grouped};

use crate::{
    analysis::Analysis,
    places::identity,
    plays::{Finding, MOST_TRIALS, Plays},
    workspace::Workspace,
};

/// The code of the warning that nothing uses a name.
const UNUSED: &str = "W0005";

/// Every open file has an entry, even an empty one.
pub fn gather(workspace: &Workspace, analyses: &[Arc<Analysis>], plays: &Plays) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
    let files = workspace.open_files().map(|file| (file.clone(), Vec::new())).collect();
    let mut sheet = Sheet { workspace, files, seen: HashSet::new() };
    for diagnostic in analyses.iter().flat_map(|analysis| analysis.diagnostics.iter()) {
        if diagnostic.code != UNUSED || is_unused_everywhere(diagnostic, analyses) {
            sheet.add_mistake(diagnostic);
        }
    }
    for finding in plays.findings() {
        match finding {
            Finding::Failed(report) => report.failures.iter().for_each(|failure| sheet.add_failure(report, failure)),
            Finding::Skipped(span) => {
                let message =
                    format!("this samples more than {} battles, so only `ledger play` runs it", grouped(MOST_TRIALS));
                sheet.add(span, message, Diagnostic { severity: Some(DiagnosticSeverity::Hint), ..Default::default() });
            }
        }
    }
    sheet.files
}

/// A file that several catalogs share may hold a name that only one of them needs.
fn is_unused_everywhere(warning: &ledger_compiler::Diagnostic, analyses: &[Arc<Analysis>]) -> bool {
    let (file, start) = (identity(warning.span().path()), warning.span().range().start);
    let sharing = analyses.iter().filter(|analysis| analysis.files.contains(&file));
    !sharing.flat_map(|analysis| &analysis.names).any(|name| {
        name.is_global()
            && !name.is_declaration()
            && name.declared.as_ref().is_some_and(|declared| declared.1 == start && *declared.0 == *file)
    })
}

struct Sheet<'w> {
    workspace: &'w Workspace,
    files: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// A catalog's mistake is found again by each play file that names it.
    seen: HashSet<(PathBuf, usize, String)>,
}

impl Sheet<'_> {
    fn add_mistake(&mut self, mistake: &ledger_compiler::Diagnostic) {
        let is_error = mistake.severity == Severity::Error;
        let related = mistake.related.iter().map(|label| self.related(&label.span, &label.text));
        let rest = Diagnostic {
            severity: Some(if is_error { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
            code: Some(Code::String(mistake.code.to_owned())),
            tags: (mistake.code == UNUSED).then(|| vec![DiagnosticTag::Unnecessary]),
            related_information: Some(related.collect()),
            ..Default::default()
        };
        let hint = mistake.hint.as_ref().map_or_else(String::new, |hint| format!("\nhint: {hint}"));
        self.add(mistake.span(), format!("{}{hint}", mistake.message), rest);
    }

    fn add_failure(&mut self, report: &PlayReport, failure: &Failure) {
        let note =
            failure.note.as_ref().map_or_else(String::new, |note| format!("\nfrom {}: {}", note.word, note.text));
        let block = format!("in the {} \"{}\"", report.kind.word(), report.title);
        let rest = Diagnostic {
            severity: Some(DiagnosticSeverity::Error),
            related_information: Some(vec![self.related(&report.span, &block)]),
            ..Default::default()
        };
        self.add(&failure.span, format!("expected {}, found {}{note}", failure.expected, failure.found), rest);
    }

    fn related(&self, span: &Span, message: &str) -> DiagnosticRelatedInformation {
        DiagnosticRelatedInformation { location: self.workspace.location(span), message: message.to_owned() }
    }

    fn add(&mut self, span: &Span, message: String, rest: Diagnostic) {
        let file = identity(span.path());
        if self.seen.insert((file.clone(), span.range().start, message.clone())) {
            let (range, source) = (self.workspace.range(&file, span), Some("ledger".to_owned()));
            self.files.entry(file).or_default().push(Diagnostic {
                range,
                source,
                message: Message::String(message),
                ..rest
            });
        }
    }
}

//! Gathers what the compiler and the plays have found, file by file.

use std::{
    cell::LazyCell,
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use gen_lsp_types::{Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, Message};
use ledger_compiler::{Severity, Span};
use ledger_sim::{Failure, PlayReport, wording::grouped};

use crate::{
    analysis::Analysis,
    places::identity,
    plays::{Finding, MOST_TRIALS},
    workspace::Workspace,
};

/// The code of the warning that nothing uses a name.
const UNUSED: &str = "W0005";

/// Every open file has an entry, even an empty one.
pub fn gather<'p>(
    workspace: &Workspace,
    analyses: &[Arc<Analysis>],
    findings: impl Iterator<Item = &'p Finding>,
) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
    let files = workspace.open_files().map(|file| (file.clone(), Vec::new())).collect();
    let mut collector = Collector { workspace, files, seen: HashSet::new(), identities: HashMap::new() };
    let used = LazyCell::new(|| used_declarations(analyses));
    for diagnostic in analyses.iter().flat_map(|analysis| analysis.diagnostics.iter()) {
        let (file, start) = (collector.file_of(diagnostic.span()), diagnostic.span().range().start);
        // A file that several catalogs share may hold a name that only one of them needs.
        if diagnostic.code != UNUSED || !used.contains(&(&*file, start)) {
            collector.add_mistake(diagnostic);
        }
    }
    for finding in findings {
        match finding {
            Finding::Failed(report) => {
                report.failures.iter().for_each(|failure| collector.add_failure(report, failure))
            }
            Finding::Skipped(span) => {
                let message =
                    format!("this samples more than {} battles, so only `ledger play` runs it", grouped(MOST_TRIALS));
                collector.add(
                    span,
                    message,
                    Diagnostic { severity: Some(DiagnosticSeverity::Hint), ..Default::default() },
                );
            }
        }
    }
    collector.files
}

pub fn words(mistake: &ledger_compiler::Diagnostic) -> String {
    mistake.message.clone() + &mistake.hint.as_ref().map_or_else(String::new, |hint| format!("\nhint: {hint}"))
}

fn used_declarations(analyses: &[Arc<Analysis>]) -> HashSet<(&Path, usize)> {
    let mut seen = HashSet::new();
    let rules = analyses.iter().flat_map(|analysis| &analysis.rules).filter(|&rules| seen.insert(Arc::as_ptr(rules)));
    let names = analyses.iter().flat_map(|analysis| &analysis.own_names).chain(rules.flat_map(|rules| &rules.names));
    let uses = names.filter(|name| name.is_global() && !name.is_declaration());
    uses.filter_map(|name| name.declared.as_ref()).map(|(file, start)| (&**file, *start)).collect()
}

struct Collector<'w> {
    workspace: &'w Workspace,
    files: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// A catalog's mistake is found again by each play file that names it.
    seen: HashSet<(PathBuf, usize, String)>,
    identities: HashMap<PathBuf, PathBuf>,
}

impl Collector<'_> {
    fn file_of(&mut self, span: &Span) -> PathBuf {
        self.identities.entry(span.path().to_owned()).or_insert_with_key(|path| identity(path)).clone()
    }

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
        self.add(mistake.span(), words(mistake), rest);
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
        let excess = failure.excess.as_ref().map_or_else(String::new, |excess| format!("\n{excess}"));
        self.add(&failure.span, format!("expected {}, found {}{excess}{note}", failure.expected, failure.found), rest);
    }

    fn related(&self, span: &Span, message: &str) -> DiagnosticRelatedInformation {
        DiagnosticRelatedInformation { location: self.workspace.location(span), message: message.to_owned() }
    }

    fn add(&mut self, span: &Span, message: String, rest: Diagnostic) {
        let file = self.file_of(span);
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

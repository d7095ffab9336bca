//! Collects diagnostics as the passes find them.

use super::{Code, Diagnostic, Diagnostics, Label, Severity};
use crate::{Span, limits, source::Pos};

/// Passes find mistakes out of the text's order, so many more are kept than are shown.
const KEPT: usize = 100 * limits::DIAGNOSTICS;
/// Looking for a similar name reads every name, so only this many errors get one.
const SUGGESTIONS: usize = 200;

/// A diagnostic whose places are not yet tied to their files.
pub(crate) struct Report {
    code: Code,
    pub message: String,
    pub primary: (Pos, String),
    pub related: Vec<(Pos, String)>,
    hint: Option<String>,
}

impl Report {
    pub fn label(&mut self, text: impl Into<String>) -> &mut Self {
        self.primary.1 = text.into();
        self
    }

    pub fn related(&mut self, pos: Pos, text: impl Into<String>) -> &mut Self {
        self.related.push((pos, text.into()));
        self
    }

    pub fn hint(&mut self, text: impl Into<String>) -> &mut Self {
        self.hint = Some(text.into());
        self
    }

    /// Replaces the hint with "did you mean", if there is a word to offer.
    pub fn suggest(&mut self, word: Option<impl AsRef<str>>) -> &mut Self {
        if let Some(word) = word {
            self.hint(format!("did you mean `{}`?", word.as_ref()));
        }
        self
    }
}

#[derive(Default)]
pub(crate) struct Sink {
    errors: Vec<Report>,
    warnings: Vec<Report>,
    /// Where a report that won't be shown is written.
    discarded: Option<Report>,
    /// Counts discarded errors too.
    pub error_count: usize,
    pub mute_errors: bool,
    pub mute_warnings: bool,
}

impl Sink {
    pub fn report(&mut self, code: Code, pos: Pos, message: impl Into<String>) -> &mut Report {
        let primary = (pos, String::new());
        let report = Report { code, message: message.into(), primary, related: Vec::new(), hint: None };
        self.error_count += usize::from(code.is_error());
        let (list, muted) = if code.is_error() {
            (&mut self.errors, self.mute_errors)
        } else {
            (&mut self.warnings, self.mute_warnings)
        };
        if muted || list.len() >= KEPT { self.discarded.insert(report) } else { list.push_mut(report) }
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    pub fn wants_suggestions(&self) -> bool {
        self.error_count < SUGGESTIONS && !self.mute_errors
    }

    /// Drops the warnings of one kind.
    pub fn forget(&mut self, code: Code) {
        self.warnings.retain(|report| report.code != code);
    }

    /// Drops the warnings of one kind that are at such places.
    pub fn forget_at(&mut self, code: Code, test: impl Fn(Pos) -> bool) {
        self.warnings.retain(|report| report.code != code || !test(report.primary.0));
    }

    pub fn reports(&mut self) -> impl Iterator<Item = &mut Report> {
        self.errors.iter_mut().chain(&mut self.warnings)
    }

    /// Those of `later` files follow its own of each severity.
    pub fn finish(self, span: impl Fn(Pos) -> Span, later: &[Diagnostic]) -> Diagnostics {
        let label = |(pos, text)| Label { span: span(pos), text };
        let mut all = Vec::new();
        for (mut list, severity) in [(self.errors, Severity::Error), (self.warnings, Severity::Warning)] {
            list.sort_by_key(|report| (report.primary.0.file, report.primary.0.start));
            list.dedup_by_key(|report| (report.primary.0, report.code));
            let own = list.into_iter().map(|report| Diagnostic {
                code: report.code.text(),
                severity,
                message: report.message,
                primary: label(report.primary),
                related: report.related.into_iter().map(label).collect(),
                hint: report.hint,
            });
            let mut found = own.chain(later.iter().filter(|other| other.severity == severity).cloned());
            all.extend(found.by_ref().take(limits::DIAGNOSTICS));
            if let Some((last, _)) = all.last_mut().zip(found.next()) {
                last.hint = Some(format!("there are more {severity}s; only the first are shown"));
            }
        }
        Diagnostics(all)
    }
}

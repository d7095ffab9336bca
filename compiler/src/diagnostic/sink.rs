//! Collects diagnostics as the passes find them.

use super::{Code, Diagnostic, Diagnostics, Fix, Label, Severity};
use crate::{Span, limits, source::Pos};

/// Passes find mistakes out of the text's order, so many more are kept than are shown.
const KEPT: usize = 100 * limits::DIAGNOSTICS;
/// Looking for a similar name reads every name, so only this many errors get one.
const SUGGESTIONS: usize = 200;

/// A diagnostic whose places are not yet tied to their files.
pub(crate) struct Report {
    pub code: Code,
    pub message: String,
    pub primary: (Pos, String),
    pub related: Vec<(Pos, String)>,
    hint: Option<String>,
    pub fix: Option<(Pos, String)>,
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

    pub fn fix(&mut self, pos: Pos, text: impl Into<String>) -> &mut Self {
        self.fix = Some((pos, text.into()));
        self
    }

    /// Gives the hint "write `text`", and the fix that does so in place of what it points at.
    pub fn write(&mut self, text: &str) -> &mut Self {
        self.fix(self.primary.0, text).hint(format!("write `{text}`"))
    }

    /// Replaces the hint with "did you mean", if there is a word to offer.
    pub fn suggest(&mut self, word: Option<impl AsRef<str>>) -> &mut Self {
        if let Some(word) = word {
            self.hint(format!("did you mean `{}`?", word.as_ref()));
        }
        self
    }

    /// As [`suggest`](Self::suggest), with a fix if only the case of the `written` word's letters is wrong.
    pub fn suggest_for(&mut self, written: &str, word: Option<impl AsRef<str>>) -> &mut Self {
        if let Some(word) = word.as_ref().filter(|word| word.as_ref().to_lowercase() == written.to_lowercase()) {
            self.fix(self.primary.0, word.as_ref());
        }
        self.suggest(word)
    }
}

#[derive(Default)]
pub(crate) struct Sink {
    errors: Vec<Report>,
    warnings: Vec<Report>,
    /// Where a report that won't be shown is written.
    discarded: Option<Report>,
    searches: usize,
    /// Counts discarded errors too.
    pub error_count: usize,
    pub mute_errors: bool,
    pub mute_warnings: bool,
}

impl Sink {
    pub fn report(&mut self, code: Code, pos: Pos, message: impl Into<String>) -> &mut Report {
        let primary = (pos, String::new());
        let report = Report { code, message: message.into(), primary, related: Vec::new(), hint: None, fix: None };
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
        self.forget_warnings(|report| report.code == code);
    }

    pub fn forget_warnings(&mut self, mut test: impl FnMut(&Report) -> bool) {
        self.warnings.retain(|report| !test(report));
    }

    /// The latest warning, if it is of this kind and within `pos`.
    pub fn latest_warning(&mut self, code: Code, pos: Pos) -> Option<&mut Report> {
        self.warnings.last_mut().filter(|report| report.code == code && pos.contains(report.primary.0))
    }

    pub fn forget_latest(&mut self, code: Code, pos: Pos) {
        if self.latest_warning(code, pos).is_some() {
            self.warnings.pop();
        }
    }

    /// The first error of one of these kinds within `pos`. Each search reads every error, so only as many are made as can be shown.
    pub fn error_within(&mut self, codes: &[Code], pos: Pos) -> Option<&mut Report> {
        self.searches += 1;
        let errors = (self.searches <= limits::DIAGNOSTICS && !self.mute_errors).then_some(&mut self.errors)?;
        errors.iter_mut().find(|report| codes.contains(&report.code) && pos.contains(report.primary.0))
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
                fix: report.fix.map(|(pos, text)| Fix { span: span(pos), text }),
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

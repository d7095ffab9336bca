//! Errors and warnings, as data and as text.

mod codes;
mod render;
mod sink;
pub(crate) mod wording;

use std::fmt;

pub use codes::CODES;
pub(crate) use codes::Code;
pub(crate) use sink::{Report, Sink};

use crate::Span;

/// Whether a diagnostic stops a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// It does.
    Error,
    /// It doesn't.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// A place that a diagnostic points at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// Where.
    pub span: Span,
    /// What to notice there. It may be empty.
    pub text: String,
}

/// An edit that is certain to be what was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// What to replace.
    pub span: Span,
    /// What with.
    pub text: String,
}

/// An error or a warning. It displays as [`render`](Self::render) does without colour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Its stable code, such as `E0201`.
    pub code: &'static str,
    /// Whether it stops a build.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// The place of the mistake.
    pub primary: Label,
    /// Other places that bear on it.
    pub related: Vec<Label>,
    /// What to do about it.
    pub hint: Option<String>,
    /// The edit that mends it, if there is no doubt about that.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    /// The place of the mistake, which gives its file, line and column.
    pub fn span(&self) -> &Span {
        &self.primary.span
    }

    /// The message, the place, the marked lines and the hint, with no final newline.
    pub fn render(&self, colour: bool) -> String {
        render::render(self, colour)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// The diagnostics of one run: the errors and then the warnings, each in the order of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics(pub(crate) Vec<Diagnostic>);

impl Diagnostics {
    /// Whether any is an error.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// How many have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    /// Each one rendered, and followed by an empty line.
    pub fn render(&self, colour: bool) -> String {
        self.iter().map(|diagnostic| diagnostic.render(colour) + "\n\n").collect()
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];
    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostics {}

//! What came of running plays.

use std::{fmt, path::PathBuf};

use ledger_compiler::{
    Span,
    internals::play::{Line, Note},
};
use ledger_vm::{Limit, RuleCost};

use crate::wording::counted;

/// A line of the rules or of a play. It displays as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// Its file. For the first file of rules that were already built, that is their `.lbc`.
    pub path: PathBuf,
    /// Counted from 1.
    pub line: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.extension().is_some_and(|own| own.eq_ignore_ascii_case("lbc")) {
            write!(f, "line {} of the source of {}", self.line, self.path.display())
        } else {
            write!(f, "{}:{}", self.path.display(), self.line)
        }
    }
}

/// Something that is allowed, but seldom meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    /// The line that did it.
    pub place: Place,
    /// What it did.
    pub message: String,
    /// What to try.
    pub hint: &'static str,
}

/// The limit behind an `Overrun` or a `TooWide`, and what took it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excess {
    /// Which limit.
    pub limit: Limit,
    /// How much of it there was.
    pub most: u64,
    /// The line that is most to blame.
    pub place: Option<Place>,
    /// For an overrun, the rules that took it, the dearest first.
    pub rules: Vec<(RuleCost, Place)>,
    /// All that in sentences.
    pub causes: Vec<String>,
    /// What to try.
    pub hint: String,
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\nhint: {}", self.causes.join("\n"), self.hint)
    }
}

/// Why a line of a play failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The line, which gives its file, its number and its text.
    pub span: Span,
    /// What should have been.
    pub expected: String,
    /// What was.
    pub found: String,
    /// The line's `from`.
    pub note: Option<Note>,
    /// If it met a limit.
    pub excess: Option<Excess>,
    /// If it is a number that differs: where that is written, and what would pass there.
    pub update: Option<(Span, String)>,
}

impl Failure {
    pub(crate) fn new(line: &Line, expected: impl Into<String>, found: impl Into<String>) -> Box<Self> {
        let (span, note) = (line.span.clone(), line.note.clone());
        Box::new(Self { span, expected: expected.into(), found: found.into(), note, excess: None, update: None })
    }

    pub(crate) fn passing_with(mut self: Box<Self>, update: Option<(Span, String)>) -> Box<Self> {
        self.update = update;
        self
    }

    pub(crate) fn because(mut self: Box<Self>, excess: Option<Excess>) -> Box<Self> {
        self.excess = excess;
        self
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: expected {}, found {}", self.span, self.expected, self.found)?;
        self.note.iter().try_for_each(|note| write!(f, " (from {}: {})", note.word, note.text))
    }
}

impl std::error::Error for Failure {}

/// The kind of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayKind {
    /// `play`.
    Play,
    /// `battle`.
    Battle,
}

impl PlayKind {
    /// Its word in the language.
    pub fn word(self) -> &'static str {
        match self {
            Self::Play => "play",
            Self::Battle => "battle",
        }
    }
}

/// A step, and what it set off.
#[derive(Clone, Debug)]
pub struct TracedStep {
    /// The step.
    pub span: Span,
    /// A sentence for each event and each draw.
    pub events: Vec<String>,
}

/// What came of one play or battle.
#[derive(Clone, Debug)]
pub struct PlayReport {
    /// Which it is.
    pub kind: PlayKind,
    /// Its title.
    pub title: String,
    /// Its first line.
    pub span: Span,
    /// Its steps, without those of `setup`. A battle's expectations are steps too.
    pub steps: usize,
    /// A play goes on after an `expect` that fails, and stops at any other failure.
    pub failures: Vec<Failure>,
    /// The steps that ran, `setup` included, if a trace was asked for.
    pub trace: Vec<TracedStep>,
}

impl PlayReport {
    /// Whether nothing failed.
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}

/// The totals of a run. It displays as `3 plays, 31 steps, all passing`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Plays and battles.
    pub plays: usize,
    /// Their steps.
    pub steps: usize,
    /// Those of them that failed.
    pub failing: usize,
    /// Files that could not be read or compiled.
    pub broken_files: usize,
}

impl Summary {
    /// Counts one more play or battle.
    pub fn add(&mut self, report: &PlayReport) {
        self.plays += 1;
        self.steps += report.steps;
        self.failing += usize::from(!report.passed());
    }

    /// Whether all is well.
    pub fn passed(&self) -> bool {
        self.failing + self.broken_files == 0
    }
}

impl<'a> FromIterator<&'a PlayReport> for Summary {
    fn from_iter<I: IntoIterator<Item = &'a PlayReport>>(reports: I) -> Self {
        let mut summary = Self::default();
        reports.into_iter().for_each(|report| summary.add(report));
        summary
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", counted(self.plays, "play"), counted(self.steps, "step"))?;
        if self.failing > 0 {
            write!(f, ", {} failing", self.failing)?;
        }
        if self.broken_files > 0 {
            write!(f, ", {} with errors", counted(self.broken_files, "file"))?;
        }
        if self.passed() { f.write_str(", all passing") } else { Ok(()) }
    }
}

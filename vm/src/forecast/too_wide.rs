//! Why a forecast has no exact answer.

use std::fmt;

use super::budget::{Budget, Cause};
use crate::{Bundle, Limit, SourceLine, World, format::Location, hashing::QuickMap, types::Grouped};

/// Why a forecast was too wide; see [`Forecaster::last_too_wide`](crate::Forecaster::last_too_wide). It prints as a
/// sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TooWide {
    /// The limit that it met: one of its own, or one of the world's if a path overran.
    pub limit: Limit,
    /// How much of that there was.
    pub most: u64,
    /// The draw at which the states multiplied most, or where a path overran.
    pub line: Option<SourceLine>,
    is_endless: bool,
    bundle: Bundle,
}

impl TooWide {
    pub(super) fn new(Cause { limit, line, is_endless }: Cause, budget: &Budget, world: &World) -> Self {
        let most = budget.most(limit).unwrap_or_else(|| world.state().most(limit));
        Self { limit, most, line: line.map(Into::into), is_endless, bundle: world.bundle.clone() }
    }

    /// The rules that `line` is of.
    pub fn bundle(&self) -> &Bundle {
        &self.bundle
    }

    /// Whether a path overran, as the order itself then could.
    pub fn is_overrun(&self) -> bool {
        !matches!(self.limit, Limit::ForecastStates | Limit::ForecastSteps | Limit::ForecastMemory)
    }

    /// Whether it is because a loop or a battle may never end.
    pub fn is_endless(&self) -> bool {
        self.is_endless
    }

    /// What to try. The words are for people, and may change.
    pub fn advice(&self) -> &'static str {
        match self.limit {
            _ if self.is_endless => {
                "see that there is a way to the end from everywhere, or limit its passes or its rounds"
            }
            _ if self.is_overrun() => "give the order in a play, whose Overrun names the rules that take so much",
            Limit::ForecastSteps => "draw or repeat less there, ask about less of the world, or sample it",
            _ => "use fewer or smaller dice there, round what they give, ask about less of the world, or sample it",
        }
    }

    /// What happened. `place` writes where a line is.
    #[doc(hidden)]
    pub fn cause(&self, place: impl Fn(SourceLine) -> String) -> String {
        let (excess, place) =
            (format!("more than {} {}", Grouped(self.most), self.limit.counted()), self.line.map(place));
        match (self.is_overrun(), place) {
            (_, Some(place)) if self.is_endless => format!("the loop at {place} may never end"),
            (_, None) if self.is_endless => "it may never end".to_owned(),
            (true, Some(place)) => format!("one way that it can go overruns at {place}, needing {excess}"),
            (true, None) => format!("one way that it can go overruns, needing {excess}"),
            (false, Some(place)) => format!("it needs {excess}; the states multiply at {place}"),
            (false, None) => format!("it needs {excess}"),
        }
    }
}

impl fmt::Display for TooWide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TooWide: {}; {}", self.cause(|line| self.bundle.place_of(line)), self.advice())
    }
}

/// What the draws on each line have done to the number of states.
#[derive(Default)]
pub(crate) struct Growth {
    /// The factor by which the states have grown, and how many ways have been tried.
    lines: QuickMap<Location, (f64, u64)>,
    /// The line of the draw that is being tried.
    pub current: Option<Location>,
}

impl Growth {
    pub fn clear(&mut self) {
        self.lines.clear();
        self.current = None;
    }

    /// The current draw has been tried in some `ways`, which took the states from one count to another.
    pub fn note(&mut self, ways: usize, [before, after]: [usize; 2]) {
        if let Some(line) = self.current.filter(|_| ways > 1) {
            let (factor, tried) = self.lines.entry(line).or_insert((1.0, 0));
            (*factor, *tried) = (*factor * after.max(before) as f64 / before as f64, *tried + ways as u64);
        }
    }

    /// The line that has multiplied the states most.
    pub fn steepest(&self) -> Option<Location> {
        let grown = self.lines.iter().filter(|own| own.1.0 > 1.0);
        grown.max_by(|a, b| a.1.0.total_cmp(&b.1.0).then(b.0.cmp(a.0))).map(|own| *own.0).or(self.current)
    }

    /// The line that has gone the most ways. In a battle, states multiply from one root to the next.
    pub fn busiest(&self) -> Option<Location> {
        self.lines.iter().max_by_key(|own| (own.1.1, *own.0)).map(|own| *own.0).or(self.current)
    }
}

//! What all the plays of a file share, and how they tell of the lines of its rules.

use std::{fmt, path::PathBuf, sync::Arc};

use ledger_compiler::{Span, internals::file_beside, internals::play::Line};
use ledger_vm::{Bundle, Forecaster, Limit, Number, SourceLine, TooWide, World, internals::Progress, math};

use crate::{Excess, Failure, Limits, Place, Warning, wording::grouped};

/// Hears what is no part of a report.
pub trait Listener: Send + Sync {
    /// It may hear the same one many times.
    fn warn(&self, warning: Warning);

    /// A forecast begins for this line. What it gives hears how that is going.
    fn forecasts(&self, line: &Span) -> Progress;
}

#[derive(Clone)]
pub(crate) struct Context {
    pub bundle: Bundle,
    pub catalog_path: PathBuf,
    pub play_path: PathBuf,
    pub limits: Limits,
    pub listener: Option<Arc<dyn Listener>>,
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("play_path", &self.play_path)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}

impl Context {
    pub fn new_world(&self) -> World {
        let mut world = World::new(&self.bundle, 0);
        self.limits.impose(&mut world);
        world
    }

    pub fn place(&self, SourceLine { file, number, .. }: SourceLine) -> Place {
        // The play file is numbered after the catalog's.
        let path = self
            .bundle
            .file_name(file)
            .map_or_else(|| self.play_path.clone(), |name| file_beside(&self.catalog_path, name));
        Place { path, line: number }
    }

    pub fn progress(&self, line: &Span) -> Option<Progress> {
        self.listener.as_ref().map(|listener| listener.forecasts(line))
    }

    pub fn forecaster(&self, line: &Span) -> Forecaster {
        let mut forecaster = self.quiet_forecaster();
        forecaster.set_progress(self.progress(line));
        forecaster
    }

    pub fn quiet_forecaster(&self) -> Forecaster {
        let mut forecaster = Forecaster::new();
        forecaster.set_limits(self.limits.forecast);
        forecaster
    }

    pub fn warn_of_capped(&self, lines: impl Iterator<Item = (SourceLine, Number)>) {
        lines.for_each(|(line, limit)| self.warn_at(self.place(line), limit));
    }

    pub fn warn_of_capped_fact(&self, line: &Span) {
        self.warn_at(Place { path: line.path().to_owned(), line: line.line() }, Number::from_raw(math::STORED_LIMIT));
    }

    fn warn_at(&self, place: Place, limit: Number) {
        let (what, hint) = match limit.raw() {
            math::COORDINATE_LIMIT => ("coordinate", "keep units nearer to point(0, 0), or use larger cells"),
            _ => ("value", "count in thousands or millions, or keep it smaller with `min(…)`"),
        };
        let message = format!("a {what} went past ±{}, and was held there", grouped(limit.whole() as u64));
        if let Some(listener) = &self.listener {
            listener.warn(Warning { place, message, hint });
        }
    }

    /// `what` has just overrun in `world`.
    #[cold]
    pub fn overrun_failure(&self, line: &Line, what: &str, world: &World) -> Box<Failure> {
        let excess = self.overrun(world);
        let (most, limit) =
            excess.as_ref().map_or((ledger_vm::limits::STEPS, Limit::Steps), |own| (own.most, own.limit));
        let expected = format!("at most {} {}, triggers included", grouped(most), limit.counted());
        Failure::new(line, expected, format!("an Overrun: {what} took more")).because(excess)
    }

    /// Why the world's latest overrun came about.
    pub fn overrun(&self, world: &World) -> Option<Excess> {
        let overrun = world.last_overrun()?;
        let head = format!("it needed more than {} {}", grouped(overrun.most), overrun.limit.counted());
        let advice = match overrun.limit {
            Limit::Units | Limit::Memory => "make fewer units or statuses at once",
            _ if overrun.rules.is_empty() => "do less on this line",
            _ if overrun.rules[0].runs == 1 && overrun.rules[0].queued <= 1 => {
                "shorten the loops of the first of these rules, and of the routines that it calls"
            }
            _ => "have the first of these rules run less often, or look at fewer units",
        };
        Some(Excess {
            limit: overrun.limit,
            most: overrun.most,
            place: overrun.rules.first().map(|rule| self.place(rule.line)),
            causes: [head].into_iter().chain(overrun.lines(|line| self.place(line).to_string())).collect(),
            rules: overrun.rules.iter().map(|rule| (rule.clone(), self.place(rule.line))).collect(),
            hint: with_flag(advice, overrun.limit),
        })
    }

    pub fn too_wide(&self, why: &TooWide) -> Excess {
        Excess {
            limit: why.limit,
            most: why.most,
            place: why.line.map(|line| self.place(line)),
            causes: vec![why.cause(|line| self.place(line).to_string())],
            rules: Vec::new(),
            hint: if why.is_endless() { why.advice().to_owned() } else { with_flag(why.advice(), why.limit) },
        }
    }
}

fn with_flag(advice: &str, limit: Limit) -> String {
    let flag = match limit {
        Limit::Steps => "--step-limit",
        Limit::Work => "--work-limit",
        Limit::ForecastStates | Limit::ForecastMemory => "--forecast-states",
        Limit::ForecastSteps => "--forecast-steps",
        _ => return advice.to_owned(),
    };
    format!("{advice}; {flag} raises the limit")
}

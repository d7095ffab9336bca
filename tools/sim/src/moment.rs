//! Stops a play at an order, so that its odds can be asked for.

use std::sync::Arc;

use ledger_compiler::{
    Span,
    internals::play::{self, Action, Claim, Play, Step},
};
use ledger_vm::{Order, Value, World};

use crate::{Failure, Names, Suite, context::Context, linked::Linked, stage::is_expectation};

/// A play, stopped at a line that gives an order.
#[derive(Debug)]
pub struct Moment {
    /// The line.
    pub span: Span,
    /// The world as it is before that line.
    pub world: World,
    /// The line's order, but for what follows its `with`.
    pub order: Order<'static>,
    pub(crate) terms: crate::terms::Terms,
    /// What the play calls its units.
    pub names: Names,
    /// The ticks that its forecast lets pass after the order: the line's `after`, or 0.
    pub horizon: u64,
    /// The line's own `odds(…)`, if it has one: its text, its script and that script's parameters.
    pub(crate) claim: Option<(String, Linked, Vec<Value>)>,
    pub(crate) context: Arc<Context>,
}

impl Moment {
    /// Whether two orders have the same `with` and the same `after`.
    pub fn has_same_terms(&self, other: &Self) -> bool {
        (&self.terms, self.horizon) == (&other.terms, other.horizon)
    }
}

impl Suite {
    /// The lines that give an order: each `act` and `expect forecast` directly in a block, in rising order.
    pub fn order_spans(&self) -> Vec<&Span> {
        let steps = self.file.setup.iter().chain(self.blocks().flat_map(|play| &play.steps));
        let mut spans = Vec::from_iter(steps.filter(|step| order_of(step).is_some()).map(|step| &step.line.span));
        spans.sort_by_key(|span| span.line());
        spans
    }

    /// The numbers of those lines.
    pub fn order_lines(&self) -> Vec<u32> {
        self.order_spans().into_iter().map(Span::line).collect()
    }

    /// Runs up to the order on a line, counted from 1, and passes over the expectations on the way. Gives `None` if
    /// that line has no order, and the failure if the play can't get there.
    pub fn moment(&self, line: u32) -> Result<Option<Moment>, Box<Failure>> {
        let is_wanted = |step: &Step| {
            let span = &step.line.span;
            (span.line()..=span.line() + span.text().matches('\n').count() as u32).contains(&line)
        };
        self.blocks()
            .find(|play| self.steps(play).any(is_wanted))
            .map_or(Ok(None), |play| self.moment_where(play, is_wanted))
    }

    /// The same for one of a play's steps. Under a `for`, many have one line.
    pub fn moment_at(&self, play: &Play, step: &Step) -> Result<Option<Moment>, Box<Failure>> {
        self.moment_where(play, |own| std::ptr::eq(own, step))
    }

    fn moment_where(&self, play: &Play, is_wanted: impl Fn(&Step) -> bool) -> Result<Option<Moment>, Box<Failure>> {
        let mut stage = self.stage(play);
        let mut steps = self.steps(play).peekable();
        while let Some(step) = steps.next_if(|step| !is_wanted(step)) {
            if !is_expectation(step) {
                stage.step(step, steps.peek().copied().as_slice())?;
            }
        }
        let Some((step, order)) = steps.next().and_then(|step| Some((step, order_of(step)?))) else { return Ok(None) };
        let (order, terms) = stage.order(order, &step.line)?;
        let after = if let Action::ExpectForecast(_, after, _) = &step.action { after.as_ref() } else { None };
        let horizon = stage.horizon(after, &step.line)?;
        let claim = match &step.action {
            Action::ExpectForecast(.., Claim::Measure(measure, _)) if measure.is_odds => {
                let (linked, parameters) = stage.linked(&measure.code, &step.line)?;
                Some((measure.text.clone(), linked, parameters))
            }
            _ => None,
        };
        stage.names.learn_the_rest(&stage.world);
        Ok(Some(Moment {
            claim,
            span: step.line.span.clone(),
            world: stage.world,
            order,
            terms,
            names: stage.names,
            horizon,
            context: self.context.clone(),
        }))
    }
}

fn order_of(step: &Step) -> Option<&play::Order> {
    match &step.action {
        Action::Act(order) | Action::ExpectForecast(order, ..) => Some(order),
        _ => None,
    }
}

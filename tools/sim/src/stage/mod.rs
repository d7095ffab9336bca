//! A play in progress: its world, its variables, and the steps that act on them.

mod forecasts;

use std::sync::Arc;

use ledger_compiler::internals::play::{self, Action, Code, Line, Step, Variable};
use ledger_vm::{
    BandId, Logging, Order, Overruns, Question, Refusal, UnitId, World, format::TimeUnit, internals::Value,
};

use self::forecasts::Foreseen;
use crate::{
    Excess, Failure, Names, TracedStep,
    context::Context,
    limits::Meter,
    linked::{Linked, as_number, as_unit, blank},
    terms::{Terms, order_from, pair_from, ticks_from},
    wording::{counted, grouped, listed},
};

pub(crate) type Checked<T = ()> = Result<T, Box<Failure>>;

/// What came of the play's last `act`.
pub(crate) struct LastOrder {
    pub refusal: Option<Refusal>,
    pub is_cancelled: bool,
    /// The question that it stopped at.
    pub asked: Option<Question>,
    pub bands: Vec<BandId>,
    /// If it overran.
    pub excess: Option<Excess>,
}

pub(crate) struct Stage<'f> {
    pub context: &'f Arc<Context>,
    pub world: World,
    pub values: Vec<Value>,
    pub names: Names,
    /// The latest.
    pub map: Option<Arc<play::Terrain>>,
    pub last_order: Option<LastOrder>,
    pub failures: Vec<Failure>,
    pub trace: Option<Vec<TracedStep>>,
    foreseen: Foreseen<'f>,
    variables: &'f [Variable],
    /// For each scripted draw, the line that gave it.
    draw_lines: Vec<&'f Line>,
}

impl<'f> Stage<'f> {
    pub fn new(context: &'f Arc<Context>, variables: &'f [Variable], is_traced: bool) -> Self {
        let mut world = context.new_world();
        world.set_logging(if is_traced { Logging::Details } else { Logging::Off });
        Self {
            context,
            world,
            values: variables.iter().map(|variable| blank(variable.kind)).collect(),
            names: Names::new(context),
            map: None,
            last_order: None,
            failures: Vec::new(),
            trace: is_traced.then(Vec::new),
            foreseen: Foreseen::default(),
            variables,
            draw_lines: Vec::new(),
        }
    }

    /// Runs a whole play, and says whether it got to its end. Any failures are left in `failures`.
    pub fn perform(&mut self, steps: impl Iterator<Item = &'f Step>) -> bool {
        let steps = Vec::from_iter(steps);
        for (at, step) in steps.iter().enumerate() {
            let Err(failure) = self.step(step, &steps[at + 1..]) else { continue };
            self.failures.push(*failure);
            if !is_expectation(step) {
                return false;
            }
        }
        self.check_draws_are_used().map_err(|failure| self.failures.push(*failure)).is_ok()
    }

    /// `later` are some of the steps that follow.
    pub fn step(&mut self, step: &'f Step, later: &[&'f Step]) -> Checked {
        if !is_expectation(step) {
            self.foreseen = Foreseen::default();
        }
        let (capped, checked) = (self.world.capped_count(), self.act_out(step, later));
        if self.world.capped_count() > capped {
            self.context.warn_of_capped(self.world.capped_lines());
        }
        if let Some(trace) = &mut self.trace {
            let mut events = self.names.tell(&mut self.world);
            if let (Action::Act(_), Some(LastOrder { refusal: Some(refusal), excess, .. })) =
                (&step.action, &self.last_order)
            {
                events.push(format!("refused: {}", self.names.refusal(*refusal)));
                events.extend(excess.iter().flat_map(|excess| excess.causes.clone()));
            }
            if let (Action::Act(_), Some(LastOrder { asked: Some(question), .. })) = (&step.action, &self.last_order) {
                events.push(format!("{}, and nothing has changed", self.names.question(question)));
            }
            trace.push(TracedStep { span: step.line.span.clone(), events });
        }
        self.check_draws_fit(&step.line).and(checked)
    }

    fn act_out(&mut self, step: &'f Step, later: &[&'f Step]) -> Checked {
        let line = &step.line;
        let is_refusal_expected = later.first().is_some_and(|next| matches!(next.action, Action::ExpectRefused(_)));
        match &step.action {
            Action::Run(code) => self.run(code, line).map(drop),
            Action::Fact { fact, any, code } => {
                let results = self.run(code, line)?;
                if let Some([from, to]) = pair_from(&results, *any) {
                    let fact = self.world.bundle().id_at(*fact);
                    let capped = self.world.capped_count();
                    self.world.set_fact(fact, from, to, as_number(results[2])).map_err(rejected(line))?;
                    if self.world.capped_count() > capped {
                        self.context.warn_of_capped_fact(&line.span);
                    }
                }
                Ok(())
            }
            Action::Map(map, answers) => {
                self.map = Some(map.clone());
                answers.iter().try_for_each(|(fact, answers)| {
                    self.world.set_map_fact(self.world.bundle().id_at(*fact), answers).map_err(rejected(line))
                })
            }
            Action::Act(order) => self.act(order, line, is_refusal_expected),
            Action::Wait(code, unit) => self.wait(code, *unit, line),
            Action::StartTurn(code) => self.take_turns(code, line, World::start_turn),
            Action::EndTurn(code) => self
                .take_turns(code, line, |world, unit| world.end_turn_until(unit, |_, overruns| !overruns.is_empty())),
            Action::Seed(code) => {
                let seed = as_number(self.run(code, line)?[0]);
                self.world.reseed(seed.whole() as u64);
                Ok(())
            }
            Action::Draws(values) => {
                values.iter().for_each(|&value| self.world.scripted_draws().push(value));
                self.draw_lines.extend(values.iter().map(|_| line));
                Ok(())
            }
            Action::ExpectDone => self.expect_done(line),
            Action::ExpectAsked(name, of) => self.expect_asked(self.world.bundle().id_at(*name), of.as_ref(), line),
            Action::ExpectCancelled => self.expect_cancelled(line),
            Action::ExpectRefused(refused) => self.expect_refused(refused, line),
            Action::ExpectOutcome(band) => self.expect_outcome(self.world.bundle().id_at(*band), line),
            Action::ExpectText(whose, wanted, span) => self.expect_text(whose, (wanted, span.as_ref()), line),
            Action::ExpectDescription(difference) => {
                difference.as_ref().map_or(Ok(()), |[expected, found]| Err(Failure::new(line, expected, found)))
            }
            Action::Expect(clauses) => clauses.iter().try_for_each(|clause| self.expect_clause(clause, line)),
            Action::ExpectForecast(..) => self.expect_forecast(step, later),
        }
    }

    /// Runs a script, keeps what it did to the variables, and gives its results.
    pub fn run(&mut self, code: &Code, line: &Line) -> Checked<Vec<Value>> {
        let mut parameters = Vec::new();
        Linked::new(self.context, code, line)?.call(&mut self.world, None, &self.values, &mut parameters)?;
        let results = parameters.split_off(code.first_result());
        for (&slot, value) in code.slots.iter().zip(parameters) {
            self.values[slot] = value;
            self.names.learn(&self.variables[slot], value);
        }
        Ok(results)
    }

    /// The order that a line gives.
    pub fn order(&mut self, order: &play::Order, line: &Line) -> Checked<(Order<'static>, Terms)> {
        let results = self.run(&order.code, line)?;
        let mut terms = Terms::default();
        Ok((order_from(self.world.bundle(), order, &results, &mut terms), terms))
    }

    fn act(&mut self, written: &play::Order, line: &Line, is_refusal_expected: bool) -> Checked {
        let (order, terms) = self.order(written, line)?;
        let order = terms.on(if written.is_asking { order.asking() } else { order });
        let outcome = self.world.order(order).map_err(rejected(line))?;
        let (refusal, is_cancelled) = (outcome.refusal(), outcome.is_cancelled());
        let excess =
            refusal.filter(|&refusal| refusal == Refusal::Overrun).and_then(|_| self.context.overrun(&self.world));
        let (asked, bands) =
            (self.world.question().filter(|_| outcome.is_asked()).cloned(), self.world.last_bands().collect());
        self.last_order = Some(LastOrder { refusal, is_cancelled, asked, bands, excess });
        if refusal.is_some() {
            return if is_refusal_expected { Ok(()) } else { self.expect_done(line) };
        } else if outcome.is_asked() || written.terms.questions.is_empty() || self.world.unused_answers().len() == 0 {
            return Ok(());
        }
        let unused = listed(self.world.unused_answers().map(|name| self.names.of(name)));
        Err(Failure::new(line, "every answer to be used", format!("no `choose` took the answer for {unused}")))
    }

    /// The ticks of a duration in time.
    pub fn ticks(&mut self, code: &Code, unit: TimeUnit, line: &Line) -> Checked<u64> {
        let amount = self.run(code, line)?[0];
        Ok(ticks_from(self.world.bundle(), amount, unit))
    }

    /// The ticks that a forecast lets pass.
    pub fn horizon(&mut self, after: Option<&(Code, TimeUnit)>, line: &Line) -> Checked<u64> {
        after.map_or(Ok(0), |(code, unit)| self.ticks(code, *unit, line))
    }

    fn wait(&mut self, code: &Code, unit: TimeUnit, line: &Line) -> Checked {
        let ticks = self.ticks(code, unit, line)?;
        let (start, limits, mut meter) = (self.world.clock(), &self.context.limits, Meter::default());
        let overruns = self.world.advance_until(ticks, |world, overruns| {
            meter.note(world);
            meter.is_past(limits) || !overruns.is_empty()
        });
        self.check_overruns(overruns, line)?;
        if !meter.is_past(limits) {
            return Ok(());
        }
        let (passed, ticks) = (grouped(self.world.clock() - start), grouped(ticks));
        let expected = format!("a wait that sets off at most {} blocks and steps", grouped(limits.play));
        Err(Failure::new(
            line,
            expected,
            format!("more after {passed} of its {ticks} ticks; wait for less, or raise --play-limit"),
        ))
    }

    fn take_turns(
        &mut self,
        code: &Code,
        line: &Line,
        turn: fn(&mut World, UnitId) -> Result<Overruns, ledger_vm::Error>,
    ) -> Checked {
        for unit in self.run(code, line)?.into_iter().filter_map(as_unit) {
            // An earlier unit's turn may have unmade this one, which then has none.
            let overruns = turn(&mut self.world, unit).unwrap_or_default();
            self.check_overruns(overruns, line)?;
        }
        Ok(())
    }

    fn check_overruns(&mut self, overruns: Overruns, line: &Line) -> Checked {
        let Some(unit) = overruns.first() else { return Ok(()) };
        self.names.learn_the_rest(&self.world);
        Err(self.context.overrun_failure(line, &format!("a block of {}", self.names.unit(unit)), &self.world))
    }

    fn check_draws_fit(&mut self, line: &Line) -> Checked {
        let Some((index, value, range)) = self.world.scripted_draws().misfit() else { return Ok(()) };
        let expected = format!("a draw from {} to {}", range.start(), range.end());
        Err(Failure::new(line, expected, format!("{value}, given on line {}", self.draw_lines[index].span.line())))
    }

    fn check_draws_are_used(&mut self) -> Checked {
        const MOST_SHOWN: usize = 12;
        let unused = self.world.scripted_draws().unused();
        let Some(line) = self.draw_lines.get(self.draw_lines.len() - unused.len()) else { return Ok(()) };
        let more = unused.len().saturating_sub(MOST_SHOWN);
        let shown = unused.iter().take(MOST_SHOWN).map(i64::to_string);
        let values = listed(shown.chain((more > 0).then(|| format!("{more} more"))));
        let found = format!("{} unused at the end: {values}", counted(unused.len(), "draw"));
        Err(Failure::new(line, "every draw to be used", found))
    }
}

/// Whether a step only looks, so that the play can go on if it fails.
pub(crate) fn is_expectation(step: &Step) -> bool {
    use Action::*;
    matches!(
        step.action,
        ExpectDone
            | ExpectAsked(..)
            | ExpectCancelled
            | ExpectRefused(_)
            | ExpectOutcome(_)
            | ExpectText(..)
            | ExpectDescription(_)
            | Expect(_)
            | ExpectForecast(..)
    )
}

pub(crate) fn rejected(line: &Line) -> impl Fn(ledger_vm::Error) -> Box<Failure> + '_ {
    move |error| Failure::new(line, "a step that the world accepts", error.to_string())
}

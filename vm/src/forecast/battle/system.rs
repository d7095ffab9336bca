//! What a battle's solver asks of the VM.

use std::rc::Rc;

use super::roots::{REMEMBERED_BYTES, Runner, Verdict};
use super::snapshot::{Changes, Operation, Snapshot, Transition};
use super::spreads::{Finding, Job, Spreads};
use crate::forecast::budget::{Budget, Cause, Failure, ForecastLimits, Progress, Searched};
use crate::forecast::{arithmetic::Weight, chain::Chain, timeline::Stage, too_wide::TooWide};
use crate::forecast::{questions::Options, search::Explorer, search::Search, store::SPREAD};
use crate::format::{Ability, FunctionId, Instr, Type};
use crate::state::{Slot, Store, is_thing};
use crate::{Bundle, machine::Terms, math, world::terms};
use crate::{
    Id, Limit, Number, Order, SourceLine, TargetKind, UnitId, Value, World, bundle::Script, hashing::QuickMap,
};

/// Takes operations from any world that follows from the first, within one set of limits.
pub struct TransitionSystem {
    runner: Runner,
    spreads: Spreads,
    known: QuickMap<(Changes, Operation), Rc<Transition>>,
    bytes: usize,
    index_of_terms: QuickMap<Terms, usize>,
    /// The rules, followed by the [steps](Self::step), if there are any.
    with_steps: Option<Bundle>,
}

/// Whether code has a query over the things of all zones whose result may go by their order.
fn sees_order_of_things(code: &[Instr], is_order_independent: impl Fn(usize) -> bool) -> bool {
    let lists_all = |pc: &usize| matches!(code[*pc], Instr::QueryThings {} | Instr::QueryThingsNear { .. });
    !(0..code.len()).filter(lists_all).all(is_order_independent)
}

impl TransitionSystem {
    /// The default [`Snapshot`] is `first`. The `steps` are scripts that may draw and change the world.
    pub fn new(first: &World, steps: &[&Script], limits: ForecastLimits, progress: Option<Progress>) -> Self {
        let (mut first, mut explorer) = (first.clone(), Explorer::default());
        // Units that are made take new slots in an overlay, and must take the same ones when it is materialized.
        first.keep_slots();
        explorer.reset(Budget::new(limits, progress));
        let mut code = first.bundle.program.catalog.functions.iter().flat_map(|function| &function.code);
        explorer.patches.keeps_time = code.any(|instr| matches!(instr, Instr::Now { .. }));
        if first.bundle.program.has_things {
            explorer.abstraction.likeness.get_mut().tell_stored_apart(&first.bundle.program, first.state());
        }
        let (spreads, known, classifiers, terms, index_of_terms) = Default::default();
        let with_steps = (!steps.is_empty()).then(|| first.bundle.with_scripts(steps));
        let runner = Runner { first, explorer, classifiers, terms };
        Self { runner, spreads, known, bytes: 0, index_of_terms, with_steps }
    }

    /// Keeps worlds apart that a script could tell apart, with these parameters. It must come before any transition.
    pub fn prepare_for(&mut self, script: &Script, parameters: impl Iterator<Item = Value>) {
        let code = &script.code.0.function.code;
        self.runner.explorer.patches.keeps_time |= code.iter().any(|instr| matches!(instr, Instr::Now { .. }));
        self.tell_apart(parameters);
        if sees_order_of_things(code, |pc| script.code.0.is_order_independent(pc)) {
            self.tell_all_things_apart();
        }
    }

    /// The same for the listing of [`Options`], which tries each thing as a target, and runs each head outside of the search.
    pub fn prepare_for_options(&mut self) {
        let (bundle, program) = (&self.runner.first.bundle, &self.runner.first.bundle.program);
        let sees_order = |ability: &Ability| {
            let head = program.function(ability.function).head();
            sees_order_of_things(head, |pc| program.code_as_written(ability.function).is_order_independent(pc))
        };
        if bundle.all().any(|ability| bundle.target_kind(ability) == Ok(TargetKind::Thing))
            || program.catalog.abilities.iter().any(sees_order)
        {
            self.tell_all_things_apart();
        }
    }

    fn tell_all_things_apart(&mut self) {
        self.tell_apart(self.runner.first.things().into_iter().map(|thing| Value::Unit(Some(thing))));
    }

    /// Has none of the things among these values stand for another. The battle may have to [start over](Self::must_start_over).
    pub fn tell_apart(&mut self, values: impl Iterator<Item = Value>) {
        let state = self.runner.first.state();
        let named = values.filter_map(|value| state.to_register(Type::Unit, value)).map(|unit| unit as Slot);
        for thing in named.filter(|&unit| is_thing(unit)) {
            self.runner.explorer.abstraction.likeness.get_mut().tell_apart(state, thing, false);
        }
    }

    /// Each world that one of its steps may lead to, with the parameters that it leaves there. No life may be spread.
    pub fn step(
        &mut self,
        from: &Snapshot,
        index: usize,
        parameters: &[Value],
    ) -> Result<Vec<(Snapshot, Vec<Value>, Weight)>, TooWide> {
        let program = &self.with_steps.as_ref().expect("it was given steps").program;
        let function = (self.runner.first.bundle.catalog().functions.len() + index) as FunctionId;
        let ends = self.runner.step(&from.changes, (program, function), parameters);
        Ok(self.explained(ends)?.into_iter().map(|(changes, values, odds)| (changes.into(), values, odds)).collect())
    }

    /// As [`World::set_fact`].
    pub fn with_fact(&mut self, from: &Snapshot, fact: u16, pair: [Option<UnitId>; 2], answer: Number) -> Snapshot {
        let pair = pair.map(|unit| unit.map_or(0, UnitId::to_bits)).into();
        self.runner.load(&from.changes, std::iter::empty());
        self.runner.explorer.patches.facts.insert((fact, pair), math::stored(answer.0));
        Snapshot { changes: self.runner.saved(), ..from.clone() }
    }

    /// That of a real world which has followed from the first, and has [kept its slots](World::keep_slots). Like things may have
    /// changed places in it. It also gives back all the steps that have been spent.
    pub fn snapshot_of(&mut self, world: &World) -> Snapshot {
        let (explorer, search) = (&mut self.runner.explorer, Search::of(&self.runner.first));
        explorer.budget.renew();
        explorer.rewind(&search);
        explorer.with_machine(&search, |machine| {
            machine.store.mirror(world.state());
            machine.store.arrange_like_things();
        });
        self.runner.saved().into()
    }

    /// Makes each unit's life a [spread](super::spreads) in the first snapshots. Any that had spreads before this are void.
    pub fn spread_lives(&mut self, firsts: &mut [Snapshot]) {
        self.spreads = Spreads::new(&mut self.runner, firsts);
    }

    /// A life that is too great to be emptied, and that nothing may read. Hits take from it, so a world that has it shows what they
    /// would do to any amount that they leave above 0.
    pub const ANY_LIFE: i64 = SPREAD + math::STORED_LIMIT;

    /// The slot of each living unit that has any life, with that. Above half of [`ANY_LIFE`](Self::ANY_LIFE), it is what is left of it.
    pub fn lives(&mut self, snapshot: &Snapshot) -> Vec<(u32, i64)> {
        self.runner.lives(&snapshot.changes).into_iter().collect()
    }

    /// The same world with other lives. It may have no spreads.
    pub fn with_lives(&mut self, snapshot: &Snapshot, lives: impl Iterator<Item = (u32, i64)>) -> Snapshot {
        self.runner.with_lives(&snapshot.changes, lives).into()
    }

    /// Runs a script that changes nothing, to see whether it [reads](Self::take_read_life) any life.
    pub fn probe(
        &mut self,
        from: &Snapshot,
        script: &Script,
        holder: Option<UnitId>,
        parameters: &[Value],
    ) -> Result<(), TooWide> {
        let results = self.runner.script(&from.changes, script, holder, parameters);
        self.explained(results).map(drop)
    }

    /// A slot whose [`ANY_LIFE`](Self::ANY_LIFE) has been read since the last call, here or in listing these `options`. All that has
    /// been given since is then void.
    pub fn take_read_life(&mut self, options: &mut Options) -> Option<u32> {
        let read = self.runner.explorer.abstraction.read_spread.take();
        read.inspect(|_| self.runner.explorer.work.abandon());
        options.take_read_life().or(read)
    }

    /// From now on, paths that change no unit's life come back to the same spreads. A battle with no last round needs that.
    pub fn keep_misses_apart(&mut self) {
        self.spreads.keep_misses_apart();
    }

    /// Whether things that it took to be interchangeable have been told apart since the last call. All that it has given
    /// is then void, and the battle must be gone through again.
    pub fn must_start_over(&mut self) -> bool {
        let likeness = self.runner.explorer.abstraction.likeness.get_mut();
        likeness.refine();
        let is_void = std::mem::take(&mut likeness.restarts) > 0;
        if is_void {
            (self.known, self.runner.classifiers, self.bytes) = Default::default();
        }
        is_void
    }

    /// An order of the battle's own bundle in one of its worlds, without facts of its own.
    pub fn order(&mut self, world: &World, order: Order<'_>) -> Operation {
        let terms = order.has_terms().then(|| terms(world.state(), &order)).map_or(0, |terms| {
            *self.index_of_terms.entry(terms).or_insert_with_key(|terms| {
                self.runner.terms.push(terms.clone());
                self.runner.terms.len()
            })
        });
        Operation::from(Stage::Order {
            actor: order.actor.to_bits(),
            ability: order.ability.index() as u16,
            target: order.target,
            terms,
        })
    }

    fn explained<T>(&self, result: Searched<T>) -> Result<T, TooWide> {
        let Runner { explorer, first, .. } = &self.runner;
        result.map_err(|failure| {
            let cause = match failure {
                Failure::Overrun(cause) => cause,
                Failure::TooWide(cause) => Cause { line: explorer.growth.busiest(), ..cause },
                // The caller is about to hear of that, and to start over.
                Failure::ReadSpread => Cause { limit: Limit::ForecastStates, line: None, is_endless: false },
                _ => unreachable!("a refusal is a transition, and nothing is hidden"),
            };
            TooWide::new(cause, &explorer.budget, first)
        })
    }

    /// As [`World::capped_lines`], over every path so far.
    pub fn capped_lines(&self) -> impl Iterator<Item = (SourceLine, Number)> + '_ {
        self.runner.explorer.abstraction.capped.source_lines()
    }

    /// Counts the caller's own steps against the limits.
    pub fn spend(&mut self, steps: u64) -> Result<(), TooWide> {
        let spent = self.runner.explorer.budget.spend(steps);
        self.explained(spent)
    }

    /// Allows only one of so many parts of the steps that are left to be taken, until the next call.
    pub fn ration(&mut self, parts: u64) {
        self.runner.explorer.budget.ration(parts);
    }

    /// How many more the limits allow.
    pub fn steps_left(&self) -> u64 {
        self.runner.explorer.budget.steps_left()
    }

    /// How many it has taken of the steps that the limits allow.
    pub fn steps_taken(&self) -> u64 {
        self.runner.explorer.budget.steps_taken()
    }

    /// Checks the states that the caller holds against the limits.
    pub fn admit(&self, states: usize, bytes: usize) -> Result<(), TooWide> {
        self.explained(self.runner.explorer.budget.admit(states, bytes))
    }

    /// Turns a chain's weights into visits, within the limits.
    pub fn solve(&mut self, chain: &mut Chain) -> Result<(), TooWide> {
        let solved = chain.solve(&mut self.runner.explorer.budget);
        self.explained(solved)
    }

    /// The odds of all a snapshot's worlds together, given those that its transitions have come to.
    pub fn whole_odds(&self, snapshot: &Snapshot, odds: &Weight) -> Weight {
        self.spreads.whole_odds(snapshot, odds)
    }

    /// The most life that all units together have in a snapshot, less what they had at first.
    pub fn life(&mut self, snapshot: &Snapshot) -> i128 {
        self.runner.load(&snapshot.changes, self.spreads.highest(snapshot));
        let Runner { explorer, first, .. } = &self.runner;
        first.bundle.program.layout.life.map_or(0, |life| explorer.patches.change_in(first.state(), life))
    }

    /// Makes `world` one of the snapshot's, for reading only: that in which each unit has most life, and so can afford most.
    pub fn materialize(&mut self, snapshot: &Snapshot, world: &mut World) -> Result<(), TooWide> {
        world.clone_from(&self.runner.first);
        self.runner.load(&snapshot.changes, self.spreads.highest(snapshot));
        self.runner.explorer.patches.write_to(world.state_mut());
        let cells = self.runner.first.state().cells.iter().map(|column| column.len()).sum::<usize>();
        self.spend(4 + (cells / 64 + snapshot.changes.words.len() / 4) as u64)
    }

    /// Takes an operation's first root, with its triggers, down every path.
    pub fn transition(&mut self, from: &Snapshot, operation: Operation) -> Result<Rc<Transition>, TooWide> {
        if !from.spreads.is_empty() {
            let lifted = self.spreads.lift(&mut self.runner, from, Job::Root(operation));
            let lifted = self.explained(lifted)?;
            let (is_refused, rest) = match lifted.finding {
                Some(Finding::Root(Verdict { is_refused, rest })) => (Some(is_refused), rest),
                _ => (None, Some(operation)),
            };
            return Ok(Rc::new(Transition { ends: lifted.ends(from), is_refused, rest }));
        }
        let key = (from.changes.clone(), operation);
        if let Some(transition) = self.known.get(&key) {
            return Ok(transition.clone());
        }
        let done = self.runner.root(&from.changes, operation.stage, &[]);
        let done =
            if self.runner.explorer.abstraction.read_spread.get().is_some() { Err(Failure::ReadSpread) } else { done };
        let (Verdict { is_refused, rest }, ends) = self.explained(done)?;
        let end = |(words, mut odds): (Box<[u64]>, Weight)| {
            odds.reduce();
            let changes = if *words == *from.changes.words { from.changes.clone() } else { Changes::new(&words) };
            (changes.into(), odds)
        };
        let ends: Vec<_> =
            ends.map_or_else(|| vec![(from.clone(), Weight::ONE)], |ends| ends.into_iter().map(end).collect());
        self.bytes +=
            384 + ends.iter().map(|(end, odds)| end.bytes() + size_of::<Weight>() + 8 * odds.words()).sum::<usize>();
        if self.bytes > REMEMBERED_BYTES {
            self.known.clear();
            self.bytes = 0;
        }
        Ok(self.known.entry(key).or_insert(Rc::new(Transition { ends, is_refused: Some(is_refused), rest })).clone())
    }

    /// The parts to cut a snapshot into, unless a script that changes nothing gives the same in all its worlds.
    pub fn parts(
        &mut self,
        from: &Snapshot,
        script: &Script,
        holder: Option<UnitId>,
        parameters: &[Value],
    ) -> Result<Option<Vec<(Snapshot, Weight)>>, TooWide> {
        if from.spreads.is_empty() {
            return Ok(None);
        }
        let lifted = self.spreads.lift(&mut self.runner, from, Job::Script(script, holder, parameters));
        self.explained(lifted).map(|lifted| lifted.finding.is_none().then(|| lifted.ends(from)))
    }

    /// Each number that a script's last parameter can be given, in rising order. It may draw, but changes nothing, and has no
    /// [`parts`](Self::parts).
    pub fn values(
        &mut self,
        from: &Snapshot,
        script: &Script,
        holder: UnitId,
        parameters: &[Value],
    ) -> Result<Vec<(Number, Weight)>, TooWide> {
        let start = self.runner.with_lives(&from.changes, self.spreads.highest(from));
        let results = self.runner.script(&start, script, Some(holder), parameters);
        let value = |(regs, odds): (Vec<i64>, Weight)| (Number(regs.last().copied().unwrap_or(0)), odds);
        Ok(self.explained(results)?.into_iter().map(value).collect())
    }
}

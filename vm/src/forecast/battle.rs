//! The worlds that a battle can come to, and the odds of each transition between them.

use std::{hash::Hash, hash::Hasher, rc::Rc};

use super::budget::{Budget, Cause, Failure, ForecastLimits, Progress, Searched};
use super::timeline::{Pause, Root, Stage};
use crate::forecast::search::{Classifier, Explorer, Forecasting, Observer, Search};
use crate::forecast::{arithmetic::Weight, states::hash_words};
use crate::forecast::{questions::Tally, questions::check_script, questions::last_number, too_wide::TooWide};
use crate::{
    Id, Number, Order, SourceLine, UnitId, Value, World, bundle::Script, format::Instr, hashing::QuickMap, state::Store,
};
use crate::{forecast::search::is_blind, format::Type, state::Slot, state::is_thing};
use crate::{machine::Terms, semantics::Stop, world::terms};

/// The memory for remembered transitions. Past it they are forgotten, and worked out again when needed.
const REMEMBERED_BYTES: usize = 96 << 20;

/// A world between roots, as its difference from the first. Draw counters are no part of it, nor is the clock unless it is read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    hash: u64,
    words: Rc<[u64]>,
}

impl Hash for Snapshot {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Snapshot {
    fn new(words: Rc<[u64]>) -> Self {
        Self { hash: hash_words(&words), words }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        32 + 8 * self.words.len()
    }
}

/// What is left to do of an order, a turn's start or end, or a pause. It is done one root at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation(Stage);

impl Operation {
    /// As [`World::start_turn`].
    pub fn start_turn(unit: UnitId) -> Self {
        Self(Stage::TurnStart(unit))
    }

    /// As [`World::end_turn`].
    pub fn end_turn(unit: UnitId) -> Self {
        Self(Stage::TurnEnd(unit))
    }

    /// As [`World::advance`].
    pub fn advance(ticks: u64) -> Self {
        Self(Stage::Pause(Pause::of(ticks)))
    }
}

/// What the first root of an operation comes to.
#[derive(Debug)]
pub struct Transition {
    /// Each world that it may lead to, once.
    pub ends: Vec<(Snapshot, Weight)>,
    /// Whether it was an order that was refused.
    pub is_refused: bool,
    /// What remains of the operation, in all of those worlds.
    pub rest: Option<Operation>,
}

#[derive(Default)]
struct Ends {
    words: Vec<u64>,
    weights: QuickMap<Rc<[u64]>, Weight>,
    bytes: usize,
}

impl Observer for Ends {
    fn end(&mut self, explorer: &mut Explorer, search: &Search, weight: Weight) -> Searched {
        self.words.clear();
        if search.program.has_things {
            explorer.with_machine(search, |machine| machine.store.arrange_like_things());
            explorer.budget.spend(search.base.things.count() as u64 / 4)?;
        }
        explorer.patches.save(search.base, &mut self.words);
        explorer.budget.spend_words(self.words.len())?;
        match self.weights.get_mut(&self.words[..]) {
            Some(sum) => sum.add(weight),
            None => {
                self.bytes += 2 * size_of::<Weight>() + 8 * (self.words.len() + weight.words());
                self.weights.insert(self.words[..].into(), weight);
            }
        }
        explorer.budget.admit(self.weights.len(), self.bytes)
    }

    fn clear(&mut self) {
        *self = Self::default();
    }
}

/// Takes operations from any world that follows from the first, within one set of limits.
pub struct TransitionSystem {
    first: World,
    explorer: Explorer,
    known: QuickMap<(Snapshot, Operation), Rc<Transition>>,
    bytes: usize,
    classifiers: QuickMap<u16, Classifier>,
    terms: Vec<Terms>,
    index_of_terms: QuickMap<Terms, usize>,
}

impl TransitionSystem {
    /// The default [`Snapshot`] is `first`.
    pub fn new(first: &World, limits: ForecastLimits, progress: Option<Progress>) -> Self {
        let (mut first, mut explorer) = (first.clone(), Explorer::default());
        // Units that are made take new slots in an overlay, and must take the same ones when it is materialized.
        first.state_mut().free.clear();
        first.state_mut().things.free.clear();
        explorer.reset(Budget::new(limits, progress));
        let mut code = first.bundle.program.catalog.functions.iter().flat_map(|function| &function.code);
        explorer.patches.keeps_time = code.any(|instr| matches!(instr, Instr::Now { .. }));
        if first.bundle.program.has_things {
            explorer.abstraction.likeness.get_mut().tell_stored_apart(&first.bundle.program, first.state());
        }
        let (known, classifiers, terms, index_of_terms) = Default::default();
        Self { first, explorer, known, bytes: 0, classifiers, terms, index_of_terms }
    }

    /// Keeps worlds apart that a script could tell apart, with these parameters. It must come before any transition.
    pub fn prepare_for(&mut self, script: &Script, parameters: impl Iterator<Item = Value>) {
        let (code, state) = (&script.code.0.function.code, self.first.state());
        self.explorer.patches.keeps_time |= code.iter().any(|instr| matches!(instr, Instr::Now { .. }));
        let sees_order = (0..code.len()).any(|pc| {
            matches!(code[pc], Instr::QueryThings {} | Instr::QueryThingsNear { .. }) && !is_blind(&code[pc..])
        });
        let named = parameters.filter_map(|value| state.to_register(Type::Unit, value)).map(|unit| unit as Slot);
        for thing in named.filter(|&unit| is_thing(unit)).chain(state.things.slots().take_while(|_| sees_order)) {
            self.explorer.abstraction.likeness.get_mut().tell_apart(state, thing, false);
        }
    }

    /// Whether things that it took to be interchangeable have been told apart since the last call. All that it has given
    /// is then void, and the battle must be gone through again.
    pub fn must_start_over(&mut self) -> bool {
        let likeness = self.explorer.abstraction.likeness.get_mut();
        likeness.refine();
        let is_void = std::mem::take(&mut likeness.restarts) > 0;
        if is_void {
            (self.known, self.classifiers, self.bytes) = Default::default();
        }
        is_void
    }

    /// An order of the battle's own bundle in one of its worlds, without facts of its own.
    pub fn order(&mut self, world: &World, order: Order<'_>) -> Operation {
        let terms = order.has_terms().then(|| terms(world.state(), &order)).map_or(0, |terms| {
            let Self { terms: kept, index_of_terms, .. } = self;
            *index_of_terms.entry(terms).or_insert_with_key(|terms| {
                kept.push(terms.clone());
                kept.len()
            })
        });
        Operation(Stage::Order {
            actor: order.actor.to_bits(),
            ability: order.ability.index() as u16,
            target: order.target,
            terms,
        })
    }

    fn explain(&self, failure: Failure) -> TooWide {
        let cause = match failure {
            Failure::Overrun(cause) => cause,
            Failure::TooWide(cause) => Cause { line: self.explorer.growth.busiest(), ..cause },
            Failure::Refused(_) | Failure::ReadHidden => {
                unreachable!("a refusal is a transition, and nothing is hidden")
            }
        };
        TooWide::new(cause, &self.explorer.budget, &self.first)
    }

    /// As [`World::capped_lines`], over every path so far.
    pub fn capped_lines(&self) -> impl Iterator<Item = (SourceLine, Number)> + '_ {
        self.explorer.abstraction.capped.source_lines()
    }

    /// Counts the caller's own steps against the limits.
    pub fn spend(&mut self, steps: u64) -> Result<(), TooWide> {
        self.explorer.budget.spend(steps).map_err(|failure| self.explain(failure))
    }

    /// Checks the states that the caller holds against the limits.
    pub fn admit(&self, states: usize, bytes: usize) -> Result<(), TooWide> {
        self.explorer.budget.admit(states, bytes).map_err(|failure| self.explain(failure))
    }

    /// Makes `world` the snapshot's, for reading only.
    pub fn materialize(&mut self, snapshot: &Snapshot, world: &mut World) -> Result<(), TooWide> {
        world.clone_from(&self.first);
        self.explorer.patches.load(self.first.state(), &snapshot.words);
        self.explorer.patches.write_to(world.state_mut());
        let cells = self.first.state().cells.iter().map(|column| column.len()).sum::<usize>();
        self.spend(4 + (cells / 64 + snapshot.words.len() / 4) as u64)
    }

    /// Takes an operation's first root, with its triggers, down every path.
    pub fn transition(&mut self, from: &Snapshot, operation: Operation) -> Result<Rc<Transition>, TooWide> {
        let key = (from.clone(), operation);
        if let Some(transition) = self.known.get(&key) {
            return Ok(transition.clone());
        }
        let transition = Rc::new(self.compute(from, operation.0).map_err(|failure| self.explain(failure))?);
        let bytes = transition.ends.iter().map(|(end, weight)| end.bytes() + size_of::<Weight>() + 8 * weight.words());
        self.bytes += 384 + bytes.sum::<usize>();
        if self.bytes > REMEMBERED_BYTES {
            self.known.clear();
            self.bytes = 0;
        }
        self.known.insert(key, transition.clone());
        Ok(transition)
    }

    fn compute(&mut self, from: &Snapshot, stage: Stage) -> Searched<Transition> {
        let (explorer, search) = (&mut self.explorer, Search { start: &from.words, ..Search::of(&self.first) });
        explorer.rewind(&search);
        explorer.budget.spend(8 + (u64::from(search.base.slot_count()) + search.base.things.count() as u64) / 4)?;
        let (root, rest) = explorer.with_machine(&search, |machine| stage.plan(machine));
        let unchanged =
            |is_refused| Transition { ends: vec![(from.clone(), Weight::ONE)], is_refused, rest: rest.map(Operation) };
        let Some(root) = root else { return Ok(unchanged(false)) };
        let terms = if let Stage::Order { terms, .. } = stage { self.terms.get(terms.wrapping_sub(1)) } else { None };
        let begin = |machine: &mut Forecasting| match root {
            Root::Order(actor, ability, target) => machine.begin_order_on(actor, ability, target, terms),
            _ => root.begin(machine),
        };
        let (search, mut ends) = (Search { begin: &begin, ..search }, Ends::default());
        let explored = if let Root::Order(_, ability, _) = root {
            let (classifier, steps) = (self.classifiers.entry(ability).or_default(), explorer.budget.steps());
            let classes = if classifier.is_ready() { classifier.classes(explorer, &search)? } else { &[] };
            let explored = explorer.explore(&Search { classes, ..search }, &mut ends);
            let function = search.program.function(search.program.ability(ability).function);
            classifier.note_cost(function, steps - explorer.budget.steps());
            explored
        } else {
            explorer.explore(&search, &mut ends)
        };
        if let Err(Failure::Refused(_)) = explored {
            return Ok(unchanged(true));
        }
        explored?;
        let end = |(words, mut weight): (Rc<[u64]>, Weight)| {
            weight.reduce();
            (if words == from.words { from.clone() } else { Snapshot::new(words) }, weight)
        };
        let ends = ends.weights.into_iter().map(end).collect();
        Ok(Transition { ends, is_refused: false, rest: rest.map(Operation) })
    }

    /// Each value that a script's last parameter can be given, in rising order. It may draw, but changes nothing.
    pub fn values(
        &mut self,
        from: &Snapshot,
        script: &Script,
        holder: UnitId,
        parameters: &[Value],
    ) -> Result<Vec<(Number, Weight)>, TooWide> {
        assert!(check_script(&self.first, script).is_ok(), "the script is of other rules");
        let (explorer, search) = (&mut self.explorer, Search { start: &from.words, ..Search::of(&self.first) });
        let (mut tally, mut waiting) = (Tally::default(), vec![(Vec::new(), Weight::ONE)]);
        let mut explore = || {
            while let Some((choices, weight)) = waiting.pop() {
                explorer.rewind(&search);
                explorer.chooser.choices.clone_from(&choices);
                explorer.chooser.rewind(0);
                let (mut values, fuel) = (parameters.to_vec(), explorer.work.fuel);
                let flow = explorer.with_machine(&search, |machine| {
                    let holder = machine.store.resolve(holder.to_bits());
                    script.run(machine, holder, &mut values)
                });
                explorer.budget.spend(8 + (fuel - explorer.work.fuel) as u64)?;
                explorer.budget.spend_work(search.base.allowance - explorer.work.allowance)?;
                if flow.is_ok() {
                    tally.add(last_number(&values), weight, &explorer.budget)?;
                    continue;
                } else if flow != Err(Stop::Paused) {
                    return Err(explorer.overrun(&search));
                }
                let branches = explorer.brancher.branch(&explorer.chooser, true, &mut explorer.budget)?;
                let with = |value| [&choices[..], &[value]].concat();
                waiting.extend(branches.iter().map(|(value, odds)| (with(value), weight.times(odds))));
                explorer.budget.admit(waiting.len(), 8 * waiting.len() * (choices.len() + weight.words()))?;
            }
            Ok(())
        };
        explore().map_err(|failure| self.explain(failure))?;
        let mut values: Vec<_> = tally.weights.into_iter().map(|(value, weight)| (Number(value), weight)).collect();
        values.sort_unstable_by_key(|own| own.0);
        Ok(values)
    }
}

//! Taking one root or one script down every path, from one world of a battle.

use std::collections::BTreeMap;

use super::snapshot::{Changes, Operation};
use crate::forecast::budget::{Failure, Searched};
use crate::forecast::search::{Classifier, Explorer, Forecasting, Observer, Search};
use crate::forecast::store::SPREAD;
use crate::forecast::timeline::{Root, Stage};
use crate::forecast::{arithmetic::Weight, questions::check_script};
use crate::state::{NONE, Slot, Store};
use crate::{UnitId, Value, World, bundle::Script, hashing::QuickMap, machine::Terms, semantics::Stop};
use crate::{format::FunctionId, format::Type, link::Program, machine::Machine};

/// The memory for what is remembered. Past it that is forgotten, and worked out again when needed.
pub(super) const REMEMBERED_BYTES: usize = 96 << 20;

/// The words of each world that a root ends in, followed by the life of some units, which those words leave to a spread,
/// or by what a script has left.
pub(super) type Ends = QuickMap<Box<[u64]>, Weight>;

/// The registers that a script may leave, in rising order, with their odds.
pub(super) type Results = Vec<(Vec<i64>, Weight)>;

#[derive(Default)]
struct Gathering<'u> {
    /// The units whose life was taken out of a spread.
    drawn_out: &'u [Slot],
    /// The types of a script's parameters, if the root is one.
    results: &'u [Type],
    words: Vec<u64>,
    ends: Ends,
    bytes: usize,
}

impl Observer for Gathering<'_> {
    fn end(&mut self, explorer: &mut Explorer, search: &Search, weight: Weight) -> Searched {
        let mut tail = smallvec::SmallVec::<[u64; 4]>::new();
        if !self.results.is_empty() {
            let results = std::mem::take(&mut explorer.patches.results).into_iter().zip(self.results);
            explorer.patches.is_dirty = true;
            explorer
                .with_machine(search, |own| tail.extend(results.map(|(reg, &kind)| own.store.keep(kind, reg) as u64)));
        }
        if search.program.has_things {
            explorer.with_machine(search, |machine| machine.store.arrange_like_things());
            explorer.budget.spend(search.base.things.count() as u64 / 4)?;
        }
        for (&unit, life) in self.drawn_out.iter().zip(search.program.layout.life.iter().cycle()) {
            let patch = explorer.patches.open(search.base, unit);
            let left = if patch.header.is_alive() { patch.cell(search.base, *life) } else { 0 };
            if left > 0 {
                patch.set_cell(*life, SPREAD);
            }
            tail.push(left as u64);
        }
        self.words.clear();
        explorer.patches.end_root();
        explorer.patches.save(search.base, &mut self.words);
        self.words.extend(tail);
        explorer.budget.spend_words(self.words.len())?;
        match self.ends.get_mut(&self.words[..]) {
            Some(sum) => sum.add(weight),
            None => {
                self.bytes += 2 * size_of::<Weight>() + 8 * (self.words.len() + weight.words());
                self.ends.insert(self.words[..].into(), weight);
            }
        }
        explorer.budget.admit(self.ends.len(), self.bytes)
    }

    fn clear(&mut self) {
        self.ends.clear();
        self.bytes = 0;
    }
}

/// What came of an operation's first root, but for the worlds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Verdict {
    pub is_refused: bool,
    pub rest: Option<Operation>,
}

pub(super) struct Runner {
    pub first: World,
    pub explorer: Explorer,
    pub classifiers: QuickMap<u16, Classifier>,
    pub terms: Vec<Terms>,
}

impl Runner {
    /// Loads a world into the explorer, with these amounts in some units' life pools.
    pub fn load(&mut self, from: &Changes, lives: impl Iterator<Item = (Slot, i64)>) {
        let (base, patches) = (self.first.state(), &mut self.explorer.patches);
        patches.load(base, &from.words);
        for ((unit, amount), life) in lives.zip(self.first.bundle.program.layout.life.into_iter().cycle()) {
            patches.open(base, unit).set_cell(life, amount);
        }
    }

    /// What each living unit has in its life pool, if anything.
    pub fn lives(&mut self, of: &Changes) -> BTreeMap<Slot, i64> {
        let search = Search::of(&self.first);
        self.explorer.patches.load(search.base, &of.words);
        self.explorer.with_machine(&search, |Machine { store, program, .. }| {
            let living = (1..store.slot_count()).filter(|&unit| store.is_alive(unit));
            living
                .filter_map(|unit| Some((unit, store.peek_cell(unit, program.layout.life?))))
                .filter(|own| own.1 > 0)
                .collect()
        })
    }

    pub fn with_lives(&mut self, from: &Changes, lives: impl Iterator<Item = (Slot, i64)>) -> Changes {
        self.load(from, lives);
        self.saved()
    }

    /// Takes an operation's first root, with its triggers. There are no ends if it leaves the world alone.
    pub fn root(&mut self, from: &Changes, stage: Stage, drawn_out: &[Slot]) -> Searched<(Verdict, Option<Ends>)> {
        let (explorer, search) = (&mut self.explorer, Search { start: &from.words, ..Search::of(&self.first) });
        explorer.rewind(&search);
        explorer.forget_dice(REMEMBERED_BYTES);
        explorer.budget.spend_on_root(search.base)?;
        let (root, rest) = explorer.with_machine(&search, |machine| stage.plan(machine));
        let is_midway = matches!(root, Some(Root::Pass(_) | Root::CountDown(_) | Root::CountDownBlocks(_)));
        let verdict = |is_refused| Verdict { is_refused, rest: rest.map(|stage| Operation { stage, is_midway }) };
        let Some(root) = root else { return Ok((verdict(false), None)) };
        let terms = if let Stage::Order { terms, .. } = stage { self.terms.get(terms.wrapping_sub(1)) } else { None };
        let begin = |machine: &mut Forecasting| match root {
            Root::Order(actor, ability, target) => machine.begin_order_on(actor, ability, target, terms),
            _ => root.begin(machine),
        };
        let search = Search { begin: &begin, ..search };
        let mut gathering = Gathering { drawn_out, ..Gathering::default() };
        let explored = if let Root::Order(_, ability, _) = root {
            let (classifier, steps) = (self.classifiers.entry(ability).or_default(), explorer.budget.steps());
            let classes = if classifier.is_ready() { classifier.classes(explorer, &search)? } else { &[] };
            let explored = explorer.explore(&Search { classes, ..search }, &mut gathering);
            let function = search.program.function(search.program.ability(ability).function);
            classifier.note_cost(function, steps - explorer.budget.steps());
            explored
        } else {
            explorer.explore(&search, &mut gathering)
        };
        match explored {
            Err(Failure::Refused(_)) => Ok((verdict(true), None)),
            _ => explored.map(|()| (verdict(false), Some(gathering.ends))),
        }
    }

    /// Takes a script that is one of `program`'s functions, with its triggers.
    pub fn step(
        &mut self,
        from: &Changes,
        (program, function): (&Program, FunctionId),
        parameters: &[Value],
    ) -> Searched<Vec<(Changes, Vec<Value>, Weight)>> {
        let kinds = &program.function(function).registers[1..=parameters.len()];
        let begin = |machine: &mut Forecasting| {
            let values =
                kinds.iter().zip(parameters).map(|(&kind, &own)| machine.store.to_register(kind, own).unwrap_or(0));
            let mut inputs = Vec::from_iter([NONE.into()].into_iter().chain(values));
            machine.begin_with(function, &mut inputs)
        };
        let search = Search { program, start: &from.words, begin: &begin, ..Search::of(&self.first) };
        let (explorer, mut gathering) = (&mut self.explorer, Gathering { results: kinds, ..Gathering::default() });
        explorer.rewind(&search);
        explorer.forget_dice(REMEMBERED_BYTES);
        explorer.budget.spend(8)?;
        explorer.explore(&search, &mut gathering)?;
        let end = |(words, odds): (Box<[u64]>, Weight)| {
            let (words, results) = words.split_at(words.len() - kinds.len());
            explorer.patches.load(search.base, words);
            let values = explorer.with_machine(&search, |Machine { store, .. }| {
                kinds
                    .iter()
                    .zip(results)
                    .map(|(&kind, &word)| store.to_value(kind, store.fetch(kind, word as i64)))
                    .collect()
            });
            (Changes::new(words), values, odds)
        };
        Ok(gathering.ends.into_iter().map(end).collect())
    }

    /// The world that the explorer holds.
    pub fn saved(&mut self) -> Changes {
        let mut words = Vec::with_capacity(32);
        self.explorer.patches.save(self.first.state(), &mut words);
        Changes::new(&words)
    }

    /// Runs a script that may draw, but changes nothing.
    pub fn script(
        &mut self,
        from: &Changes,
        script: &Script,
        holder: Option<UnitId>,
        parameters: &[Value],
    ) -> Searched<Results> {
        assert!(check_script(&self.first, script).is_ok(), "the script is of other rules");
        let (explorer, search) = (&mut self.explorer, Search { start: &from.words, ..Search::of(&self.first) });
        let (mut results, mut waiting) = (QuickMap::<Vec<i64>, Weight>::default(), vec![(Vec::new(), Weight::ONE)]);
        while let Some((choices, weight)) = waiting.pop() {
            explorer.rewind(&search);
            explorer.chooser.choices.clone_from(&choices);
            explorer.chooser.rewind(0);
            let steps_left = explorer.work.steps_left;
            let flow = explorer.with_machine(&search, |machine| {
                let holder = holder.map_or(NONE, |holder| machine.store.resolve(holder.to_bits()));
                script.call(machine, holder, parameters.iter().copied())
            });
            explorer.budget.spend(8 + (steps_left - explorer.work.steps_left) as u64)?;
            explorer.budget.spend_work(search.base.work_budget - explorer.work.work_budget)?;
            match flow {
                Ok(()) => results
                    .entry(explorer.work.frames[0][1..=script.parameters.into()].to_vec())
                    .or_default()
                    .add(weight),
                Err(Stop::Paused) => {
                    let branches = explorer.branches(&search, &script.code.0, true)?;
                    let with = |value| [&choices[..], &[value]].concat();
                    waiting.extend(branches.iter().map(|(value, odds)| (with(value), weight.times(odds))));
                }
                Err(_) => return Err(explorer.overrun(&search)),
            }
            explorer.budget.admit(waiting.len().max(results.len()), 8 * waiting.len() * choices.len())?;
        }
        let mut results = Vec::from_iter(results);
        results.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(results)
    }
}

//! Taking one root or one script down every path, from one world of a battle.

use super::snapshot::{Changes, Operation};
use crate::forecast::budget::{Failure, Searched};
use crate::forecast::search::{Classifier, Explorer, Forecasting, Observer, Search};
use crate::forecast::store::SPREAD;
use crate::forecast::timeline::{Root, Stage};
use crate::forecast::{arithmetic::Weight, questions::check_script};
use crate::state::{NONE, Slot, Store};
use crate::{UnitId, Value, World, bundle::Script, hashing::QuickMap, machine::Terms, semantics::Stop};

/// The memory for what is remembered. Past it that is forgotten, and worked out again when needed.
pub(super) const REMEMBERED_BYTES: usize = 96 << 20;

/// The words of each world that a root ends in, followed by the life of some units, which those words leave to a spread.
pub(super) type Ends = QuickMap<Box<[u64]>, Weight>;

/// The registers that a script may leave, in rising order, with their odds.
pub(super) type Results = Vec<(Vec<i64>, Weight)>;

struct Gathering<'u> {
    /// The units whose life was taken out of a spread.
    drawn_out: &'u [Slot],
    words: Vec<u64>,
    ends: Ends,
    bytes: usize,
}

impl Observer for Gathering<'_> {
    fn end(&mut self, explorer: &mut Explorer, search: &Search, weight: Weight) -> Searched {
        if search.program.has_things {
            explorer.with_machine(search, |machine| machine.store.arrange_like_things());
            explorer.budget.spend(search.base.things.count() as u64 / 4)?;
        }
        let mut lives = smallvec::SmallVec::<[u64; 4]>::new();
        for (&unit, life) in self.drawn_out.iter().zip(search.program.layout.life.iter().cycle()) {
            let patch = explorer.patches.open(search.base, unit);
            let left = if patch.header.is_alive() { patch.cell(search.base, *life) } else { 0 };
            if left > 0 {
                patch.set_cell(*life, SPREAD);
            }
            lives.push(left as u64);
        }
        self.words.clear();
        explorer.patches.save(search.base, &mut self.words);
        self.words.extend(lives);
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

    pub fn with_lives(&mut self, from: &Changes, lives: impl Iterator<Item = (Slot, i64)>) -> Changes {
        let mut words = Vec::with_capacity(from.words.len());
        self.load(from, lives);
        self.explorer.patches.save(self.first.state(), &mut words);
        Changes::new(&words)
    }

    /// Takes an operation's first root, with its triggers. There are no ends if it leaves the world alone.
    pub fn root(&mut self, from: &Changes, stage: Stage, drawn_out: &[Slot]) -> Searched<(Verdict, Option<Ends>)> {
        let (explorer, search) = (&mut self.explorer, Search { start: &from.words, ..Search::of(&self.first) });
        explorer.rewind(&search);
        explorer.forget_dice(REMEMBERED_BYTES);
        explorer.budget.spend(8 + (u64::from(search.base.slot_count()) + search.base.things.count() as u64) / 4)?;
        let (root, rest) = explorer.with_machine(&search, |machine| stage.plan(machine));
        let verdict = |is_refused| Verdict { is_refused, rest: rest.map(Operation) };
        let Some(root) = root else { return Ok((verdict(false), None)) };
        let terms = if let Stage::Order { terms, .. } = stage { self.terms.get(terms.wrapping_sub(1)) } else { None };
        let begin = |machine: &mut Forecasting| match root {
            Root::Order(actor, ability, target) => machine.begin_order_on(actor, ability, target, terms),
            _ => root.begin(machine),
        };
        let search = Search { begin: &begin, ..search };
        let mut gathering = Gathering { drawn_out, words: Vec::new(), ends: Ends::default(), bytes: 0 };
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
            let fuel = explorer.work.fuel;
            let flow = explorer.with_machine(&search, |machine| {
                let holder = holder.map_or(NONE, |holder| machine.store.resolve(holder.to_bits()));
                script.call(machine, holder, parameters.iter().copied())
            });
            explorer.budget.spend(8 + (fuel - explorer.work.fuel) as u64)?;
            explorer.budget.spend_work(search.base.allowance - explorer.work.allowance)?;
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

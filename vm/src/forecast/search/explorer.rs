//! The buffers of a forecast, and loading a state into them.

use super::{branches::Brancher, chooser::Chooser, footprints::Pruner, root::Forecasting, root::Search};
use crate::forecast::arithmetic::Weight;
use crate::forecast::budget::{Budget, Cause, Failure, Searched};
use crate::forecast::states::{Frontier, Node, Position, Saver, key};
use crate::forecast::store::{Abstraction, Given, Overlay, Patches};
use crate::forecast::too_wide::Growth;
use crate::{Error, World, limits, link::Uses, machine::Machine, machine::Work, semantics::Flow};

#[derive(Default)]
pub(crate) struct Explorer {
    pub work: Work,
    pub patches: Patches,
    pub abstraction: Abstraction,
    pub chooser: Chooser,
    pub brancher: Brancher,
    pub saver: Saver,
    pub pruner: Pruner,
    pub budget: Budget,
    pub frontier: Frontier,
    /// The states inside the `before` blocks of the current statement.
    pub inside: Frontier,
    /// The state that is being saved.
    pub draft: Node,
    pub spare: Vec<Node>,
    /// Whether the patches were last loaded from the current state.
    is_loaded: bool,
    /// The loaded state's [total](Node::total).
    pub total: i64,
    /// If it stands for [several](super::totals): what each adds to that, with its odds.
    pub totals: Vec<(i64, Weight)>,
    pub wants_only_mean: bool,
    pub growth: Growth,
    /// Whether a search with a cutoff has left anything out for it.
    pub has_cut: bool,
    /// It is still set after a fact's callback has panicked, when anything may be half done.
    is_running: bool,
}

impl Explorer {
    /// How much a buffer may keep for the next question.
    pub const KEPT_BYTES: usize = 1 << 20;

    /// Runs a world's expressions, with no limit on their work.
    pub fn ask<T>(world: &World, run: impl FnOnce(&mut Forecasting) -> Flow<T>) -> Result<T, Error> {
        Self::default().ask_again(world, run)
    }

    /// The same, in its own buffers.
    pub fn ask_again<T>(&mut self, world: &World, run: impl FnOnce(&mut Forecasting) -> Flow<T>) -> Result<T, Error> {
        let search = Search::of(world);
        self.rewind(&search);
        self.abstraction.forget_units();
        let flow = self.with_machine(&search, |machine| {
            (machine.work.steps_left, machine.work.work_budget) = (limits::STEPS as i64, i64::MAX);
            run(machine)
        });
        flow.map_err(|_| Error::Overrun)
    }

    /// Readies it for a new question.
    pub fn reset(&mut self, budget: Budget) {
        self.recover();
        self.budget = budget;
        self.growth.clear();
        self.abstraction.clear();
        self.pruner.begin_question();
    }

    fn recover(&mut self) {
        if self.is_running {
            *self = Self::default();
        }
    }

    /// The failure of a path that has just overrun.
    pub fn overrun(&mut self, search: &Search) -> Failure {
        let limit = self.with_machine(search, |machine| machine.exhausted());
        Failure::Overrun(Cause { limit, line: self.work.overran_at.take(), is_endless: false })
    }

    /// Lets go of what a wide forecast has left.
    pub fn trim(&mut self) {
        self.frontier.clear();
        self.inside.clear();
        self.brancher.trim(Self::KEPT_BYTES);
        self.forget_dice(Self::KEPT_BYTES);
        if self.patches.capacity() > 1 << 12 {
            *self = Self { has_cut: self.has_cut, budget: std::mem::take(&mut self.budget), ..Self::default() };
        }
    }

    /// Lets go of what handfuls have left, if that is much. No state may be held.
    #[inline]
    pub fn forget_dice(&mut self, most_bytes: usize) {
        if self.work.handfuls.bytes() + self.chooser.dice.bytes + self.brancher.scores.bytes > most_bytes {
            (self.work.handfuls, self.chooser.dice, self.brancher.scores) = Default::default();
        }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn with_machine<T>(&mut self, search: &Search, run: impl FnOnce(&mut Forecasting) -> T) -> T {
        let Search { program, base, given, .. } = *search;
        let store = Overlay { program, base, given, patches: &mut self.patches, abstraction: &mut self.abstraction };
        let mut machine =
            Machine { program, store, work: &mut self.work, driver: &mut self.chooser, own_tags: Vec::new() };
        self.is_running = true;
        let result = run(&mut machine);
        self.is_running = false;
        result
    }

    /// Readies the machine for a root of its own, on the overlay as it is.
    pub fn clear_work(&mut self, search: &Search) {
        let work = &mut self.work;
        if work.depth > 0 || work.lists.depth() > 0 || work.in_before {
            work.abandon();
        }
        (work.block, work.in_head) = (None, false);
        work.choices.given.clear();
        work.reset(search.base);
    }

    /// Readies the machine and the overlay for the root's beginning.
    pub fn rewind(&mut self, search: &Search) {
        self.recover();
        self.clear_work(search);
        self.work.bands.clear();
        self.chooser.deferred.clear();
        self.patches.clear();
        self.total = 0;
        if !search.start.is_empty() {
            self.patches.load(search.base, search.start);
        }
        self.abstraction.hidden.clear();
        self.abstraction.floors.clear();
        self.abstraction.is_queued = false;
        self.abstraction.is_at_query.set(false);
        self.chooser.stops_at_queries = false;
    }

    /// Reads the world at the end of a path.
    pub fn read<T>(&mut self, search: &Search, read: impl FnOnce(&mut Forecasting) -> Flow<T>) -> Searched<T> {
        self.clear_work(search);
        self.chooser.rewind(0);
        (self.abstraction.is_later, self.chooser.stops_at_queries) = (true, false);
        self.abstraction.is_at_query.set(false);
        let steps_left = self.work.steps_left;
        let value = self.with_machine(&Search { given: Given::default(), ..*search }, read);
        self.budget.spend((steps_left - self.work.steps_left) as u64)?;
        self.budget.spend_work(search.base.work_budget - self.work.work_budget)?;
        if self.abstraction.has_read_hidden() && !self.abstraction.hides_all {
            return Err(Failure::ReadHidden);
        }
        // Unlike a path's, this overrun is real whatever has been left out.
        value.map_err(|_| Failure::past(self.with_machine(search, |machine| machine.exhausted())))
    }

    /// Loads another state than the last.
    pub fn load_anew(&mut self, search: &Search, node: &Node) {
        self.is_loaded = false;
        self.load(search, node);
    }

    /// Loads a state. One with no words is the root's beginning.
    pub fn load(&mut self, search: &Search, node: &Node) {
        self.abstraction.is_later = false;
        if node.key.is_empty() {
            return self.rewind(search);
        }
        self.total = node.total;
        if self.patches.is_dirty || !std::mem::replace(&mut self.is_loaded, true) {
            self.patches.load(search.base, &node.key[node.split..]);
            self.is_loaded = true;
        }
        key::load(search.program, search.uses, &node.key[..node.split], (&mut self.work, &mut self.chooser.deferred));
        (self.work.steps_left, self.work.work_budget, self.work.bytes_made) =
            (node.steps_left, node.work_budget, node.bytes_made);
        self.abstraction.hidden.clone_from(&node.hidden);
        self.abstraction.floors.copy_from(&node.floors);
        self.abstraction.is_queued = self.work.queue.has_begun();
        self.abstraction.is_at_query.set(!self.abstraction.skipped.is_empty());
        self.chooser.stops_at_queries = !node.hidden.is_empty() && search.uses != Uses::Deciding;
    }

    /// Where the top block is paused.
    pub fn position<'a>(&self, search: &Search<'a>) -> Option<Position<'a>> {
        self.work.block.map(|block| Position::new(search.program, block.function, block.pc))
    }
}

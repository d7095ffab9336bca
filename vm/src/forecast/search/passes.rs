//! Running the interpreter down every path of a root.
//!
//! A state is a machine paused in its top block, with its overlay. Taking it from the frontier loads it once for each
//! way that its draw can go, and runs it to the next draw. A draw in a `before` block has a statement half done
//! beneath it, which can't be saved. There a state is the statement's start and the draws since, and is replayed.

use super::{branches::exploding, chooser::Pause, explorer::Explorer, root::Search};
use crate::forecast::states::{Node, Position, key};
use crate::forecast::{arithmetic::Weight, budget::Cause, budget::Failure, budget::Searched, store::Overlay};
use crate::{Limit, link::Uses, link::table_of, semantics::Stop, state::Store};

/// How many units a query looks at in the time of a step.
const SCANS_IN_STEP: u64 = 16;

/// Gathers an answer.
pub(crate) trait Observer {
    /// A path has ended, in the state that the explorer holds.
    fn end(&mut self, _: &mut Explorer, _: &Search, _: Weight) -> Searched {
        Ok(())
    }

    /// Forgets a pass that has to start over.
    fn clear(&mut self) {}

    /// The first block has reached a table.
    fn table(&mut self, _at: Position<'_>, _regs: &[i64]) -> Searched {
        Ok(())
    }
}

pub(super) type Observing<'a> = &'a mut dyn Observer;

/// For a search that is run only for what it leaves behind.
pub(crate) struct Nobody;
impl Observer for Nobody {}

/// How a run ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Halt {
    Done,
    InTopBlock,
    InBefore,
}

impl Explorer {
    /// Shows the observer every end of the root, starting over until a pass has left out nothing that matters.
    pub fn explore(&mut self, search: &Search, observer: Observing) -> Searched {
        self.chooser.stops_at_tables = search.uses == Uses::WithTerms;
        self.chooser.groups_peers = search.prunes && search.swaps_peers;
        if search.prunes {
            self.abstraction.inert.clone_from(search.program.inert_columns());
        }
        let mut node = self.spare.pop().unwrap_or_default();
        let result = loop {
            self.pruner.begin_pass();
            match self.pass(search, observer, &mut node) {
                Ok(()) if !search.prunes || self.pruner.still_holds(search, &mut self.abstraction) => break Ok(()),
                Ok(()) | Err(Failure::ReadHidden) => self.abstraction.refine(),
                Err(Failure::Overrun(_)) if self.pruner.has_estimated => self.pruner.may_estimate = false,
                Err(Failure::TooWide(cause)) if search.prunes => {
                    break Err(Failure::TooWide(Cause { line: self.growth.steepest(), ..cause }));
                }
                Err(failure) => break Err(failure),
            }
            self.forget_pass(observer);
        };
        if result.is_err() {
            self.work.abandon();
        }
        (self.chooser.stops_at_tables, self.chooser.stops_at_queries, self.chooser.groups_peers) =
            (false, false, false);
        self.spare.push(node);
        result
    }

    /// A run that read something hidden may have stopped anywhere.
    pub fn forget_pass(&mut self, observer: Observing) {
        self.work.abandon();
        self.growth.clear();
        observer.clear();
    }

    fn pass(&mut self, search: &Search, observer: Observing, node: &mut Node) -> Searched {
        self.frontier.clear();
        self.inside.clear();
        self.abstraction.peers.get_mut().refine();
        node.key.clear();
        (node.split, node.weight) = (0, Weight::ONE);
        for class in search.classes {
            self.chooser.choices.clone_from(&class.choices);
            self.load(search, node);
            let halt = self.run(search, node, 0)?;
            self.arrive(search, observer, node, halt, class.weight.clone())?;
        }
        if search.classes.is_empty() {
            self.expand(search, observer, node)?;
        }
        self.drain_inside(search, observer, node)?;
        let mut search = *search;
        let mut may_be_independent = search.prunes && !search.reads_world && search.uses == Uses::All;
        while let Some(rank) = self.frontier.pop(node) {
            // A state in the head waits for a draw of a `before acted`, which may cancel the order or kill its actor.
            if !key::is_in_head(&node.key)
                && std::mem::take(&mut may_be_independent)
                && self.frontier.len() == 0
                && node.recurs_at.is_none()
                && self.has_independent_bands(&search, node)
            {
                search.uses = Uses::Deciding;
                self.draft.key.clear();
                self.draft.weight = node.weight.clone();
                self.save(&search, node, key::position(search.program, &node.key))?;
                continue;
            }
            if self.frontier.len() == 0 && node.weight.words() > 0 {
                // Paths that keep merging back into one would otherwise carry an ever longer fraction.
                self.budget.spend_words(16 * node.weight.words())?;
                node.weight.reduce();
            }
            match search.cutoff {
                None if node.recurs_at.is_some() => self.solve_loop(&search, observer, None, node)?,
                None if search.summing.is_some() && search.prunes => {
                    self.advance_totals(&search, observer, node, rank)?
                }
                None => self.advance(&search, observer, node)?,
                Some(_) if self.cuts(&search, &node.weight) => {}
                Some(_) => match self.advance(&search, observer, node) {
                    Err(Failure::Overrun(_)) if !self.pruner.has_estimated => {
                        self.work.abandon();
                        self.inside.clear();
                    }
                    advanced => advanced?,
                },
            }
        }
        Ok(())
    }

    /// Whether a state with these odds is to be left out.
    pub(crate) fn cuts(&mut self, search: &Search, odds: &Weight) -> bool {
        let cuts = search.cutoff.is_some_and(|cutoff| odds.log2() < cutoff);
        self.has_cut |= cuts;
        cuts
    }

    /// Takes a state of the top block to each of the next.
    pub(super) fn advance(&mut self, search: &Search, observer: Observing, node: &mut Node) -> Searched {
        self.abstraction.skipped.clear();
        if !node.hidden.is_empty() && search.uses != Uses::Deciding {
            self.list_skipped_units(search, node)?;
        }
        self.expand(search, observer, node)?;
        self.drain_inside(search, observer, node)
    }

    /// Takes the states that a statement of `node` has left in `before` blocks to where that statement is over.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn drain_inside(&mut self, search: &Search, observer: Observing, node: &Node) -> Searched {
        if self.inside.len() == 0 {
            return Ok(());
        }
        let mut inner = self.spare.pop().unwrap_or_default();
        while self.inside.pop(&mut inner).is_some() {
            match inner.recurs_at.filter(|_| search.cutoff.is_none()) {
                _ if self.cuts(search, &inner.weight) => {}
                Some(_) => self.solve_loop(search, observer, Some(node), &mut inner)?,
                None => self.expand_inside(search, observer, node, &inner)?,
            }
        }
        self.spare.push(inner);
        Ok(())
    }

    /// Runs the loaded state over the chooser's choices, and on until it has to stop.
    fn run(&mut self, search: &Search, node: &Node, stop_at: u64) -> Searched<Halt> {
        self.chooser.rewind(stop_at);
        let (steps_left, scans) = (self.work.steps_left, self.budget.steps().saturating_mul(SCANS_IN_STEP));
        let work_budget = self.work.work_budget;
        self.patches.scans_left.set(Some(scans));
        let flow = self.with_machine(search, |machine| {
            if node.key.is_empty() {
                (search.begin)(machine)?;
            }
            machine.resume()
        });
        let drains = search.uses == Uses::All || search.uses == Uses::WithTerms && !search.prunes;
        let flow = flow.and_then(|()| if drains { self.drain_queue(search) } else { Ok(()) });
        let scans_left =
            self.patches.scans_left.take().filter(|&left| left > 0).ok_or(Failure::past(Limit::ForecastSteps))?;
        self.budget.spend((scans - scans_left) / SCANS_IN_STEP)?;
        self.pruner.note_units(search.base.slot_count() + self.patches.made);
        let steps = ((steps_left - self.work.steps_left) as u64).saturating_sub(self.chooser.dice_summed);
        self.budget.spend(steps + self.chooser.reached / 32)?;
        self.budget.spend_work(work_budget - self.work.work_budget)?;
        self.budget.admit(0, self.work.handfuls.bytes())?;
        match flow {
            _ if self.abstraction.read_spread.get().is_some() => Err(Failure::ReadSpread),
            _ if self.abstraction.has_read_hidden() => Err(Failure::ReadHidden),
            _ if self.work.work_budget < 0 => Err(self.overrun(search)),
            Ok(()) => Ok(Halt::Done),
            Err(Stop::Paused) => Ok(if self.work.depth == 0 { Halt::InTopBlock } else { Halt::InBefore }),
            Err(Stop::Overrun) => Err(self.overrun(search)),
            Err(Stop::Refused(verdict)) => Err(Failure::Refused(verdict)),
        }
    }

    fn expand(&mut self, search: &Search, observer: Observing, node: &Node) -> Searched {
        self.load_anew(search, node);
        let at = self.position(search);
        if let Some(at) = at {
            if search.uses == Uses::WithTerms {
                if search.prunes && !at.analysis.nesting[usize::from(at.pc)].leads_to_table {
                    return Ok(());
                } else if table_of(at.instr()).is_some()
                    && self.work.queue.is_ordered()
                    && at.program.role(at.function).credit() > 0
                {
                    observer.table(at, &self.work.frames[0])?;
                }
            } else if search.prunes && self.may_stop(search, at) {
                return observer.end(self, search, node.weight.clone());
            }
        }
        self.chooser.choices.clear();
        let halt = self.run(search, node, 0)?;
        let Some(at) = at.filter(|_| halt == Halt::InTopBlock && self.chooser.reached == 1) else {
            return self.arrive(search, observer, node, halt, node.weight.clone());
        };
        self.chooser.group_faces(at, search.uses, &self.work.frames[0]);
        self.branch(search, at, at.is_draw_read(search.uses), |explorer, value, odds| {
            explorer.chooser.choices.clear();
            explorer.chooser.choices.push(value);
            explorer.load(search, node);
            let halt = explorer.run(search, node, 0)?;
            let weight = explorer.budget.multiply(&node.weight, odds)?;
            explorer.arrive(search, observer, node, halt, weight)
        })
    }

    /// Tries each way that the draw at which the machine has paused can go.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn branch(
        &mut self,
        search: &Search,
        at: Position<'_>,
        is_read: bool,
        mut each: impl FnMut(&mut Self, i64, &Weight) -> Searched,
    ) -> Searched {
        let line = at.program.function(at.function).lines[usize::from(at.pc)];
        let (states, mut ways) = (|own: &Self| own.frontier.len() + own.inside.len(), 0);
        let before = states(self) + 1;
        let branches = match (self.chooser.pause, search.cutoff) {
            (Pause::Exploding { sides, extra }, Some(cutoff)) => {
                let most = extra.min((-cutoff / (sides as f64).log2()) as i64);
                self.has_cut |= most < extra;
                exploding(sides, extra, most, &mut self.budget)
            }
            _ => self.branches(search, at.program.code_as_written(at.function), is_read),
        };
        self.growth.current = Some(line);
        // A draw with too many ways to list has multiplied the states past any other.
        let branches = branches.inspect_err(|_| self.growth.note(u32::MAX as usize, [1, usize::MAX]))?;
        self.chooser.is_arriving = true;
        let tried = branches.iter().try_for_each(|(value, odds)| {
            ways += 1;
            match each(self, value, odds) {
                // Bounds leave out the path that overruns, but not the other ways of its draw.
                Err(Failure::Overrun(_)) if search.cutoff.is_some() && !self.pruner.has_estimated => {
                    self.work.abandon();
                    Ok(())
                }
                tried => tried,
            }
        });
        self.chooser.is_arriving = false;
        self.growth.note(ways, [before, states(self)]);
        self.brancher.recycle(branches);
        tried
    }

    pub(super) fn expand_inside(
        &mut self,
        search: &Search,
        observer: Observing,
        node: &Node,
        inner: &Node,
    ) -> Searched {
        // It stops as soon as the statement is over, where it can be saved again.
        let after = u64::from(!node.key.is_empty()) + 1;
        self.chooser.choices.clone_from(&inner.choices);
        self.load(search, node);
        self.run(search, node, after)?;
        let at = Position::new(search.program, self.chooser.before.function, self.work.paused_at);
        let is_read = at.is_draw_read(Uses::All) && search.uses != Uses::Deciding;
        self.branch(search, at, is_read, |explorer, value, odds| {
            explorer.chooser.choices.truncate(inner.choices.len());
            explorer.chooser.choices.push(value);
            explorer.load(search, node);
            let halt = explorer.run(search, node, after)?;
            let weight = explorer.budget.multiply(&inner.weight, odds)?;
            explorer.arrive(search, observer, node, halt, weight)
        })
    }

    /// Passes on the state that a run from `node` has come to.
    fn arrive(
        &mut self,
        search: &Search,
        observer: Observing,
        node: &Node,
        mut halt: Halt,
        weight: Weight,
    ) -> Searched {
        if halt == Halt::InBefore && self.chooser.reached > u64::from(!node.key.is_empty()) {
            // Other paths may come to the start of this statement, so the run is made again to stop there.
            let statement = self.chooser.reached;
            self.load(search, node);
            halt = self.run(search, node, statement)?;
            debug_assert!(halt == Halt::InTopBlock && self.chooser.pause == Pause::Here);
        }
        if halt == Halt::Done {
            self.budget.spend_words(weight.words())?;
            return observer.end(self, search, weight);
        }
        let Search { program, base, given, .. } = *search;
        let store = Overlay { program, base, given, patches: &mut self.patches, abstraction: &mut self.abstraction };
        let (queue, waiting) = (&self.work.queue, &mut self.saver.waiting);
        waiting.clear();
        waiting.extend((queue.entries().1..queue.entries().0.len()).filter(|&at| queue.lapse(at, &store).is_none()));
        self.draft.key.clear();
        self.draft.choices.clear();
        self.draft.weight = weight;
        match self.position(search).filter(|_| halt == Halt::InTopBlock) {
            Some(at) => self.save(search, node, at)?,
            None => self.save_inside(search)?,
        }
        self.budget.admit(self.frontier.len() + self.inside.len(), self.frontier.bytes + self.inside.bytes)
    }

    fn save(&mut self, search: &Search, from: &Node, at: Position<'_>) -> Searched {
        if self.abstraction.is_later {
            self.abstraction.hide_now();
        }
        if search.uses == Uses::Deciding {
            self.saver.waiting.clear();
        } else if search.prunes {
            self.prune(search, at);
        }
        if (self.work.steps_left < 0 && !self.work.in_head) || self.work.work_budget < 0 {
            return Err(self.overrun(search));
        }
        let Self { draft, work, saver, chooser, .. } = self;
        at.compact(search.uses, &mut work.frames[0], &mut chooser.deferred);
        key::save_block(at, search.uses, (work, &chooser.deferred), &mut draft.key);
        saver.save_rest(search.program, work, search.bands, &mut draft.key);
        draft.split = draft.key.len();
        if (self.patches.is_dirty && search.uses != Uses::Deciding) || from.key.is_empty() {
            self.patches.save(search.base, &mut draft.key);
        } else {
            draft.key.extend_from_slice(&from.key[from.split..]);
        }
        (draft.steps_left, draft.work_budget, draft.bytes_made) = (work.steps_left, work.work_budget, work.bytes_made);
        draft.hidden.clone_from(&self.abstraction.hidden);
        draft.floors.copy_from(&self.abstraction.floors);
        draft.total = self.total;
        draft.recurs_at = at.recurring_line();
        self.budget.spend_words(draft.words())?;
        self.frontier.push(draft, || at.rank(saver.queue_rank(&work.queue), &work.frames[0], &work.lists));
        Ok(())
    }

    /// The draws before this event's blocks fix what the statement beneath them holds. The rest is compared.
    fn save_inside(&mut self, search: &Search) -> Searched {
        let Self { draft, work, saver, chooser, .. } = self;
        let at = Position::new(search.program, chooser.before.function, work.paused_at);
        at.compact(Uses::All, &mut work.frames[1], &mut chooser.deferred);
        let (before, regs) = (chooser.before, &work.frames[1]);
        let lead = u64::from(before.events) << 32 | before.position as u64;
        draft.key.extend([lead, at.pc.into(), before.earlier_choices as u64]);
        draft.key.extend(chooser.choices[..before.earlier_choices].iter().map(|&choice| choice as u64));
        at.visit_live(Uses::All, |reg| draft.key.push(regs[reg] as u64));
        chooser.deferred.save(&mut draft.key);
        draft.key.extend(self.abstraction.floors.words().flatten().chain([u64::MAX]));
        draft.key.extend(work.traces());
        saver.save_rest(search.program, work, &[], &mut draft.key);
        let split = draft.key.len() as u64;
        self.patches.save(search.base, &mut draft.key);
        draft.key.push(split);
        (draft.steps_left, draft.work_budget) = (work.steps_left, work.work_budget);
        draft.hidden.clear();
        draft.floors.clear();
        draft.total = 0;
        draft.recurs_at = at.recurring_line();
        draft.choices.clone_from(&chooser.choices);
        self.budget.spend_words(draft.words())?;
        self.inside.push(draft, || at.rank(lead, regs, &work.lists));
        Ok(())
    }
}

//! `after` blocks: those that wait for a time, and those that are tied to a copy.

use super::{endings::Ending, queue::Job, statuses::Cast, statuses::Dose, *};

const MOST_WAITING: usize = 1_000;

#[derive(Clone, Debug)]
pub(super) struct Waiting<'c> {
    pub due: Timer,
    pub block: &'c Block,
    pub scope: Scope,
}

impl<'c> Reference<'c> {
    pub(super) fn after(&mut self, after: &'c After, scope: &mut Scope) -> Flow {
        let length = self.number(&after.span.0, scope)?;
        let Some(holder) = self.present(scope.holder) else { return Ok(()) };
        let own = Scope { copy: None, ..scope.clone() };
        let kept = Scope { is_ordered: own.is_ordered && self.looks_ahead, ..own.clone() };
        match (self.timer(length, after.span.1), after.of) {
            (None, _) => {
                self.enqueue(holder, Some((std::ptr::from_ref(after).cast(), 1)), Job::Block(&after.block, own))
            }
            (Some(due), None) => {
                self.state.waiting.push(Waiting { due, block: &after.block, scope: kept });
                self.state.is_inconclusive |= self.state.waiting.len() > MOST_WAITING;
                self.step()
            }
            (given, Some(status)) => {
                let dose = Dose { given: Some(given), cast: Some(Cast(after, kept)), ..Dose::of(status, Some(holder)) };
                if self.is_alive(holder) && self.apply(holder, dose, scope)? {
                    return Ok(());
                }
                self.cover("cast-not-applied");
                self.resolve(&Cast(after, own), Ending::Removal)
            }
        }
    }

    /// Queues a cast's block or its `else`.
    pub(super) fn resolve(&mut self, Cast(after, scope): &Cast<'c>, ending: Ending) -> Flow {
        let block = if ending == Ending::Expiry { &after.block } else { &after.otherwise };
        let Some(holder) = scope.holder.filter(|_| !block.is_empty()) else { return Ok(()) };
        self.cover(if ending == Ending::Expiry { "cast-completed" } else { "cast-else" });
        self.enqueue(holder, None, Job::Block(block, scope.clone()))
    }

    /// Runs the blocks that are now due, each as a root. Gives how many overran.
    pub(super) fn run_waiting(&mut self, due: Timer) -> u64 {
        let mut overruns = 0;
        while let Some(at) = self
            .state
            .waiting
            .iter()
            .position(|it| it.due == due)
            .filter(|_| !self.is_over() && !self.is_inconclusive())
        {
            let Waiting { block, mut scope, .. } = self.state.waiting.remove(at);
            let holder = scope.holder.expect("no play has an `after`");
            self.cover(match due {
                _ if !self.is_alive(holder) => "after-on-the-dead",
                Timer::InTurns(_) => "after-in-turns",
                _ => "after-in-time",
            });
            let ran = self.run_root(Some(holder), |world| world.later_block(block, &mut scope));
            overruns += self.report(ran, holder);
        }
        overruns
    }

    /// A thing that was unmade during the wait has no tags to give.
    pub(super) fn later_block(&mut self, block: &'c Block, scope: &mut Scope) -> Flow {
        if matches!(scope.owner, Owner::Thing(thing) if self.unit(thing).gone) {
            scope.owner = Owner::Nobody;
        }
        self.block(block, scope)
    }
}

//! The queue of triggers, orders and `after` blocks.

use super::*;

/// A trigger, an `act` or an `after`, by its address in the tree, and the unit that it is for.
pub(super) type Key = (*const (), Id);

pub(super) enum Job<'c> {
    /// With its event's names.
    Trigger(BoundRule<'c>, Vec<(Name, Value)>),
    /// An `even dead` trigger whose holder has died. Nothing but unmaking stops it, and its copy stays as it was.
    EvenDead(BoundRule<'c>, Vec<(Name, Value)>),
    /// With its `this` and its answers.
    Order(usize, Target<Option<Id>>, Vec<(Name, Value)>),
    Block(&'c Block, Scope),
}

pub(super) struct Entry<'c> {
    job: Job<'c>,
    holder: Id,
    deaths: u64,
    /// Itself and the entries that led to it.
    lineage: Vec<Key>,
}

fn answers(owned: &BoundRule<'_>, events: &[When]) -> bool {
    matches!(owned.rule(), Rule::On { hook, .. } if hook.watch.is_none() && events.contains(&hook.when))
}

fn is_even_dead(rule: &Rule) -> bool {
    matches!(rule, Rule::On { even_dead: true, .. })
}

impl<'c> Reference<'c> {
    /// `line` has how often it may stand among the entries that led to this one. With none, ancestry passes it by.
    pub(super) fn enqueue(&mut self, holder: Id, line: Option<(*const (), usize)>, job: Job<'c>) -> Flow {
        let mut lineage = self.root.lineage.clone();
        if let Some((line, depth)) = line {
            let times = lineage.iter().filter(|&&key| key == (line, holder)).count();
            if times >= depth {
                self.cover(match job {
                    Job::Order(..) => "act-dropped",
                    Job::Block(..) => "after-dropped",
                    _ => "trigger-dropped",
                });
                return Ok(());
            } else if times > 0 {
                self.cover(if matches!(job, Job::Order(..)) { "act-goes-deeper" } else { "trigger-goes-deeper" });
            }
            lineage.push((line, holder));
        }
        self.root.has_queued = true;
        self.root.queue.push_back(Entry { job, holder, deaths: self.state.units[holder].deaths, lineage });
        self.step()
    }

    /// Runs entries and updates auras, until there is nothing left of either.
    pub(super) fn run_queue(&mut self) -> Flow {
        loop {
            while let Some(entry) = self.root.queue.pop_front() {
                self.run_entry(entry)?;
            }
            self.root.lineage.clear();
            self.root.even_dead_rules.clear();
            if !self.update_auras()? {
                return Ok(());
            }
        }
    }

    fn run_entry(&mut self, Entry { job, holder, deaths, lineage }: Entry<'c>) -> Flow {
        self.root.lineage = lineage;
        let outlives_death = match &job {
            Job::Trigger(owned, _) => answers(owned, &[When::Died]),
            Job::Order(..) => false,
            Job::EvenDead(..) | Job::Block(..) => true,
        };
        if self.unit(holder).gone || (self.unit(holder).deaths != deaths && !outlives_death) {
            self.cover("skipped-for-its-holder");
            return Ok(());
        }
        match job {
            Job::Trigger(owned, _) | Job::EvenDead(owned, _) if self.has_left(&owned) => {
                self.cover("skipped-for-its-thing");
                Ok(())
            }
            Job::Trigger(owned, names) => match self.unless_lapsed(&owned) {
                Some(owned) => self.run_trigger(&owned, names),
                None => {
                    self.cover("skipped-for-its-status");
                    Ok(())
                }
            },
            Job::EvenDead(owned, names) => {
                self.cover("even-dead");
                self.run_trigger(&owned, names)
            }
            Job::Order(ability, target, with) => self.run_queued_order(holder, ability, target, with),
            Job::Block(block, mut scope) => {
                self.cover("after-in-the-queue");
                self.later_block(block, &mut scope)
            }
        }
    }

    /// A waiting trigger as it would run now.
    fn unless_lapsed(&self, owned: &BoundRule<'c>) -> Option<BoundRule<'c>> {
        let outlives_copy = answers(owned, &[When::Died, When::Expired, When::Removed]);
        if outlives_copy { Some(owned.clone()) } else { self.as_it_is_now(owned) }
    }

    /// Keeps the `even dead` rules and entries of a unit as it dies.
    pub(super) fn keep_even_dead_rules(&mut self, unit: Id) {
        let rules = self.rules(unit, is_even_dead).into_iter().filter(|owned| self.counts(owned)).collect();
        self.root.even_dead_rules.insert(unit, rules);
        let mut queue = std::mem::take(&mut self.root.queue);
        for entry in queue.iter_mut().filter(|entry| entry.holder == unit) {
            if let Job::Trigger(owned, names) = &entry.job
                && is_even_dead(owned.rule())
                && let Some(owned) = self.unless_lapsed(owned)
            {
                self.cover("even-dead-while-waiting");
                entry.job = Job::EvenDead(owned, names.clone());
            }
        }
        self.root.queue = queue;
    }
}

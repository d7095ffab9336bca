//! The queue, triggers and `before` blocks.

use super::*;

#[derive(Clone, Copy)]
pub(super) struct Happening<'a> {
    pub when: When,
    pub other: Option<Id>,
    pub amount: i64,
    pub tags: &'a [Tag],
}

impl<'a> Happening<'a> {
    pub fn new(when: When, other: Option<Id>) -> Self {
        Self { when, other, amount: 0, tags: &[] }
    }

    pub fn tagged(self, tags: &'a [Tag]) -> Self {
        Self { tags, ..self }
    }

    fn is(&self, when: When, tag: Option<Tag>) -> bool {
        self.when == when && tag.is_none_or(|tag| self.tags.contains(&tag))
    }

    fn names(&self) -> Vec<(Name, Value)> {
        vec![(Name::Other, Value::Unit(self.other)), (Name::Amount, Value::Number(self.amount))]
    }
}

const TRIGGERS: [&str; 9] = [
    "on-applied",
    "on-removed",
    "on-turn-start",
    "on-turn-end",
    "on-acted",
    "on-dealt",
    "on-damaged",
    "on-killed",
    "on-died",
];
const WATCHERS: [&str; 7] =
    ["watch-turn-start", "watch-turn-end", "watch-acted", "watch-dealt", "watch-damaged", "watch-killed", "watch-died"];

impl<'c> Reference<'c> {
    pub(super) fn enqueue(&mut self, line: *const (), holder: Id, job: Job<'c>) -> Flow {
        if self.root.lineage.contains(&(line, holder)) {
            self.reach(if matches!(job, Job::Order(..)) { "act-dropped" } else { "trigger-dropped" });
            return Ok(());
        }
        self.step()?;
        let lineage = [&self.root.lineage[..], &[(line, holder)]].concat();
        self.root.queue.push_back(Entry { job, holder, deaths: self.state.units[holder].deaths, lineage });
        Ok(())
    }

    fn enqueue_trigger(&mut self, holder: Id, owned: Owned<'c>, names: Vec<(Name, Value)>) -> Flow {
        self.enqueue(std::ptr::from_ref(owned.rule).cast(), holder, Job::Trigger(owned, names))
    }

    /// Queues a status's own `on applied` or `on removed` blocks.
    pub(super) fn fire_status(&mut self, unit: Id, status: usize, held: Held, when: When) -> Flow {
        for rule in &self.catalog.statuses[status].rules {
            if matches!(rule, Rule::On(own, ..) if *own == when) {
                self.enqueue_trigger(unit, Owned { rule, status: Some((status, held)) }, Vec::new())?;
            }
        }
        Ok(())
    }

    /// Queues a unit's own blocks for an event, and then its watchers'.
    pub(super) fn fire(&mut self, unit: Option<Id>, happening: Happening<'_>) -> Flow {
        let Some(unit) = self.present(unit) else { return Ok(()) };
        if self.is_alive(unit) || happening.when == When::Died {
            for owned in self.rules(unit) {
                if matches!(owned.rule, Rule::On(when, tag, _) if happening.is(*when, *tag)) {
                    self.enqueue_trigger(unit, owned, happening.names())?;
                }
            }
        }
        let subject = Value::Unit(Some(unit));
        for watcher in self.units() {
            for owned in if watcher != unit && self.is_alive(watcher) { self.rules(watcher) } else { Vec::new() } {
                if let Rule::Watch { relation, when, tag, within, .. } = owned.rule
                    && happening.is(*when, *tag)
                    && self.related(*relation, Some(watcher), Some(unit))
                {
                    let range = within.as_ref().map(|range| self.certain(range, &mut Scope::default()));
                    if range.is_some_and(|range| self.apart(Value::Unit(Some(watcher)), subject) > range) {
                        self.reach("watcher-too-far");
                    } else {
                        self.enqueue_trigger(
                            watcher,
                            owned,
                            [happening.names(), vec![(Name::Subject, subject)]].concat(),
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn run_queue(&mut self) -> Flow {
        while let Some(Entry { job, holder, deaths, lineage }) = self.root.queue.pop_front() {
            self.root.lineage = lineage;
            let is_on_died = matches!(job, Job::Trigger(Owned { rule: Rule::On(When::Died, ..), .. }, _));
            if self.unit(holder).gone || (self.unit(holder).deaths != deaths && !is_on_died) {
                self.reach("skipped-for-its-holder");
                continue;
            }
            match job {
                Job::Trigger(owned, names) => self.run_trigger(holder, owned, names)?,
                Job::Order(ability, target) => self.run_queued_order(holder, ability, target)?,
            }
        }
        Ok(())
    }

    /// A rule with its status as it is now; `None` if the unit no longer has that.
    pub(super) fn as_it_is_now(&self, holder: Id, owned: Owned<'c>) -> Option<Owned<'c>> {
        let Some((status, _)) = owned.status else { return Some(owned) };
        Some(Owned { status: Some((status, *self.state.units[holder].statuses.get(&status)?)), ..owned })
    }

    fn run_trigger(&mut self, holder: Id, owned: Owned<'c>, names: Vec<(Name, Value)>) -> Flow {
        let outlives = matches!(owned.rule, Rule::On(When::Died | When::Removed, ..));
        let instance = |owned: &Owned<'_>| owned.status.map(|(_, held)| held.instance);
        let now = self.as_it_is_now(holder, owned).filter(|now| instance(now) == instance(&owned));
        let Some(owned) = (if outlives { Some(owned) } else { now }) else {
            self.reach("skipped-for-its-status");
            return Ok(());
        };
        let (construct, block) = match owned.rule {
            Rule::On(when, _, block) => (TRIGGERS[*when as usize], block),
            Rule::Watch { when, block, .. } => (WATCHERS[*when as usize - When::TurnStart as usize], block),
            _ => unreachable!("only triggers are queued"),
        };
        self.reach(construct);
        let mut scope = owned.scope(holder);
        scope.names.extend(names);
        self.block(block, &mut scope)
    }

    /// Runs a unit's `before` blocks, and gives whether one cancelled the event.
    pub(super) fn before(&mut self, unit: Id, happening: &mut Happening<'_>) -> Flow<bool> {
        for owned in self.rules(unit) {
            if let Rule::Before(when, tag, block) = owned.rule
                && happening.is(*when, *tag)
                && self.is_alive(unit)
                && let Some(owned) = self.as_it_is_now(unit, owned)
            {
                if self.root.in_before {
                    self.reach("before-inside-before");
                    break;
                }
                self.reach(match when {
                    When::Applied => "before-applied",
                    When::Damaged => "before-damaged",
                    _ => "before-died",
                });
                let mut scope = owned.scope(unit);
                scope.names.extend(happening.names());
                self.root.in_before = true;
                let flow = self.block(block, &mut scope);
                self.root.in_before = false;
                if flow == Err(Stop::Cancel) {
                    return Ok(true);
                }
                flow?;
                happening.amount = self.number(&Expr::Name(Name::Amount), &mut scope)?.max(0);
            }
        }
        Ok(false)
    }
}

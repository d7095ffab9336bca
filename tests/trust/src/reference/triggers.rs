//! Events, with their triggers and their `before` blocks.

use super::{queue::Job, *};

pub(super) struct EventData<'a> {
    when: When,
    other: Option<Id>,
    tags: &'a [Tag],
    /// Its `amount`, its `duration` or its declared values.
    values: Vec<(Name, Value)>,
}

impl<'a> EventData<'a> {
    pub fn new(when: When, other: Option<Id>) -> Self {
        Self { when, other, tags: &[], values: Vec::new() }
    }

    pub fn tagged(self, tags: &'a [Tag]) -> Self {
        Self { tags, ..self }
    }

    pub fn with(self, name: Name, number: i64) -> Self {
        Self { values: vec![(name, Value::Number(number))], ..self }
    }

    /// Its `amount` or its `duration`.
    pub fn number(&self) -> i64 {
        self.values[0].1.number()
    }

    fn names(&self, subject: Id) -> Vec<(Name, Value)> {
        [&[(Name::Other, Value::Unit(self.other)), (Name::Subject, Value::Unit(Some(subject)))], &self.values[..]]
            .concat()
    }
}

/// For coverage: the names of an event's triggers, and of its watchers'.
fn constructs(when: When) -> [&'static str; 2] {
    match when {
        When::Applied => ["on-applied"; 2],
        When::Removed => ["on-removed"; 2],
        When::Gained => ["on-gained"; 2],
        When::Expired => ["on-expired"; 2],
        When::TurnStart => ["on-turn-start", "watch-turn-start"],
        When::TurnEnd => ["on-turn-end", "watch-turn-end"],
        When::Acted => ["on-acted", "watch-acted"],
        When::Dealt => ["on-dealt", "watch-dealt"],
        When::Damaged => ["on-damaged", "watch-damaged"],
        When::Killed => ["on-killed", "watch-killed"],
        When::Died => ["on-died", "watch-died"],
        When::Received => ["on-received", "watch-received"],
        When::Hit => ["on-hit", "watch-hit"],
        When::Struck => ["on-struck", "watch-struck"],
        When::Made => ["on-made", "watch-made"],
        When::Moved => ["on-moved", "watch-moved"],
        When::Used => ["on-used"; 2],
        When::Raised(_) => ["on-raised", "watch-raised"],
    }
}

/// Those of its `before` blocks.
fn constructs_before(when: When) -> [&'static str; 2] {
    match when {
        When::Applied => ["before-applied", "watch-before-applied"],
        When::Damaged => ["before-damaged", "watch-before-damaged"],
        When::Died => ["before-died", "watch-before-died"],
        When::Acted => ["before-acted", "watch-before-acted"],
        _ => ["before-raised", "watch-before-raised"],
    }
}

impl<'c> Reference<'c> {
    /// The subject of an event, and then everyone who might watch it.
    pub(super) fn audience(&self, subject: Id) -> Vec<Id> {
        [subject].into_iter().chain(self.units().into_iter().filter(|&unit| unit != subject)).collect()
    }

    /// Whether a hook of `holder`'s is about this event of `subject`'s.
    fn concerns(&mut self, hook: &Hook, holder: Id, subject: Id, happening: &EventData<'_>) -> bool {
        if hook.when != happening.when || hook.tag.is_some_and(|tag| !happening.tags.contains(&tag)) {
            return false;
        }
        let Some((relation, within)) = &hook.watch else { return holder == subject };
        if holder == subject || self.is_thing(subject) || !self.related(*relation, Some(holder), Some(subject)) {
            return false;
        }
        let range = within.as_ref().map(|range| self.certain(range, &mut Scope::default()));
        let is_near = range
            .is_none_or(|range| self.distance_between(Value::Unit(Some(holder)), Value::Unit(Some(subject))) <= range);
        if !is_near {
            self.cover("watcher-too-far");
        }
        is_near
    }

    /// Queues a rule if it is a trigger about this event. One that is a last word has had its `while` judged.
    fn offer(
        &mut self,
        owned: BoundRule<'c>,
        subject: Id,
        happening: &EventData<'_>,
        is_even_dead_entry: bool,
    ) -> Flow {
        let (rule, holder) = (owned.rule(), owned.holder);
        let Rule::On { hook, depth, .. } = rule else { return Ok(()) };
        if !self.concerns(hook, holder, subject, happening) || !(is_even_dead_entry || self.counts(&owned)) {
            return Ok(());
        }
        let job = if is_even_dead_entry { Job::EvenDead } else { Job::Trigger };
        self.enqueue(holder, Some((std::ptr::from_ref(rule).cast(), *depth)), job(owned, happening.names(subject)))
    }

    /// Queues a copy's own blocks, whether it is in force or not.
    pub(super) fn fire_copy(&mut self, unit: Id, held: &Rc<Held<'c>>, when: When) -> Flow {
        let rules: Vec<_> = self.rules_of_copy(unit, held).collect();
        rules.into_iter().try_for_each(|owned| self.offer(owned, unit, &EventData::new(when, None), false))
    }

    /// Queues a unit's own blocks for an event, and then its watchers'.
    pub(super) fn fire(&mut self, subject: Option<Id>, happening: &EventData<'_>) -> Flow {
        let Some(subject) = self.present(subject) else { return Ok(()) };
        let is_about_it = |rule: &Rule| matches!(rule, Rule::On { hook, .. } if hook.when == happening.when);
        for unit in self.audience(subject) {
            let answers = self.is_alive(unit) || (unit == subject && happening.when == When::Died);
            let rules = if answers {
                self.rules(unit, is_about_it)
            } else {
                self.root.even_dead_rules.get(&unit).cloned().unwrap_or_default()
            };
            rules.into_iter().try_for_each(|owned| self.offer(owned, subject, happening, !answers))?;
        }
        Ok(())
    }

    pub(super) fn run_trigger(&mut self, owned: &BoundRule<'c>, names: Vec<(Name, Value)>) -> Flow {
        let Rule::On { hook, .. } = owned.rule() else { unreachable!("it was queued as a trigger") };
        self.cover(constructs(hook.when)[usize::from(hook.watch.is_some())]);
        let mut scope = owned.scope();
        scope.names.extend(names);
        self.block(&hook.block, &mut scope)
    }

    /// Runs the `before` blocks of a unit and of its watchers, and gives whether one cancelled the event.
    pub(super) fn before(&mut self, subject: Id, happening: &mut EventData<'_>) -> Flow<bool> {
        let mut blocks = Vec::new();
        for unit in self.audience(subject) {
            for owned in self.rules(unit, |rule| matches!(rule, Rule::Before(..))) {
                if let Rule::Before(timing, hook) = owned.rule()
                    && self.is_alive(unit)
                    && self.concerns(hook, unit, subject, happening)
                {
                    blocks.push((*timing, hook, owned));
                }
            }
        }
        if self.root.in_before && !blocks.is_empty() {
            self.cover("before-inside-before");
            return Ok(false);
        }
        if !blocks.is_sorted_by_key(|block| block.0) {
            self.cover("before-blocks-reordered");
            blocks.sort_by_key(|block| block.0);
        }
        for (_, hook, mut owned) in blocks {
            // A status that has one copy answers with whichever it has by now.
            if let Some(held) = &mut owned.copy
                && hook.watch.is_none()
                && self.copies_line(held.status).is_none()
                && let Some(now) = self.copies_from(subject, held.status, None).pop()
            {
                *held = now;
            }
            let may_run = self.is_alive(subject) && self.is_alive(owned.holder);
            let Some(owned) = self.as_it_is_now(&owned).filter(|owned| may_run && self.counts(owned)) else { continue };
            self.cover(constructs_before(hook.when)[usize::from(hook.watch.is_some())]);
            let mut scope = owned.scope();
            scope.names.extend(happening.names(subject));
            self.root.in_before = true;
            let flow = self.block(&hook.block, &mut scope);
            self.root.in_before = false;
            if flow == Err(Stop::Cancel) {
                return Ok(true);
            }
            flow?;
            for (name, value) in &mut happening.values {
                let left = *scope.get(*name);
                *value = if matches!(hook.when, When::Raised(_)) { left } else { Value::Number(left.number().max(0)) };
            }
        }
        Ok(false)
    }

    /// Raises an event on a living unit. Gives its values, if it went ahead.
    pub(super) fn raise(
        &mut self,
        unit: Id,
        event: usize,
        other: Option<Id>,
        with: &[(Name, Value)],
    ) -> Flow<Option<Vec<(Name, Value)>>> {
        let values = self.filled(&self.catalog.events[event], with);
        let mut happening = EventData { values, ..EventData::new(When::Raised(event), other) };
        if self.before(unit, &mut happening)? || !self.is_alive(unit) {
            self.cover("raise-stopped");
            return Ok(None);
        }
        let values = happening.values.iter().map(|it| it.1.map(|unit| self.present(Some(unit))));
        let logged = Logged::new("Raised", &[Some(unit), self.present(other)], &[event as i64]).with(values);
        self.state.log.push(logged);
        self.fire(Some(unit), &happening)?;
        Ok(Some(happening.values))
    }
}

//! Applying statuses.

use super::{arithmetic::*, endings::Ending, triggers::EventData, *};

/// An `after … of`, and the names that it holds.
#[derive(Clone, Debug)]
pub(super) struct Cast<'c>(pub &'c After, pub Scope);

#[derive(Clone)]
pub(super) struct Dose<'c> {
    pub status: usize,
    pub stacks: i64,
    pub source: Option<Id>,
    /// The `power` and the values that aren't left to their defaults.
    pub with: Vec<(Name, Value)>,
    /// The timer of its `for`, if it has one.
    pub given: Option<Option<Timer>>,
    pub cast: Option<Cast<'c>>,
}

impl Dose<'_> {
    pub fn of(status: usize, source: Option<Id>) -> Self {
        Self { status, stacks: 1, source, with: Vec::new(), given: None, cast: None }
    }
}

impl<'c> Reference<'c> {
    /// Each declared value, as it is given or else by default.
    pub(super) fn filled(&self, declared: &[(Name, Type)], with: &[(Name, Value)]) -> Vec<(Name, Value)> {
        let fill = |&(name, kind): &(Name, Type)| {
            let given = with.iter().find(|it| it.0 == name).map(|it| it.1);
            match kind {
                Type::Place => (name, Value::Place(given.and_then(|it| self.place_of(it)))),
                Type::Unit => (name, given.unwrap_or(Value::Unit(None))),
                _ => (name, given.unwrap_or(Value::Number(0))),
            }
        };
        declared.iter().map(fill).collect()
    }

    /// A copy's `power` and values.
    pub(super) fn status_values(&self, status: usize, with: &[(Name, Value)]) -> Vec<(Name, Value)> {
        let declared = self.catalog.statuses[status].power_and_values();
        self.filled(&declared, with).into_iter().map(|(name, value)| (name, value.stored())).collect()
    }

    /// When a new copy would end: `None` if never, and `Some(None)` if at once.
    pub(super) fn end_of(&mut self, dose: &Dose<'_>) -> Option<Option<Timer>> {
        dose.given.or_else(|| match self.catalog.statuses[dose.status].lasts {
            Lasts::Always => None,
            Lasts::For(Span(ref length, clock)) => {
                let length = self.certain(length, &mut Scope::default());
                Some(self.timer(length, clock))
            }
            Lasts::Until { moment, of_source } => Some(Some(Timer::Until { moment, of_source })),
        })
    }

    fn lacks_its_source(&mut self, dose: &Dose<'_>) -> bool {
        let needs_one = matches!(self.catalog.statuses[dose.status].lasts, Lasts::Until { of_source: true, .. });
        let lacks = needs_one && self.living(dose.source).is_none();
        if lacks {
            self.cover("until-a-turn-of-nobody");
        }
        lacks
    }

    /// Applies a status to a living unit, and gives whether nothing stopped it.
    pub(super) fn apply(&mut self, unit: Id, dose: Dose<'c>, scope: &Scope) -> Flow<bool> {
        let (ends, tags) = (self.end_of(&dose), self.status_tags(dose.status));
        if dose.stacks < 1 || ends == Some(None) || self.of_auras[dose.status] || self.lacks_its_source(&dose) {
            self.cover("apply-of-nothing");
            return Ok(false);
        }
        if self.is_immune(unit, &tags) {
            self.cover("immune-to-a-status");
            return Ok(false);
        }
        let (mut ends, offered) = (ends.flatten(), self.left_as_read(ends.flatten()));
        let mut happening = EventData::new(When::Applied, dose.source).tagged(&tags).with(Name::Duration, offered);
        if self.before(unit, &mut happening)? || !self.is_alive(unit) {
            return Ok(false);
        }
        let duration = happening.number();
        if duration == 0 {
            self.cover("duration-set-to-nothing");
            return Ok(false);
        }
        if let Some(clock) = ends.and_then(Timer::clock).filter(|_| duration != offered) {
            self.cover("duration-changed");
            ends = self.timer(duration, clock);
        }
        while self.is_alive(unit) && !self.lacks_its_source(&dose) {
            match self.one_too_many(unit, dose.status) {
                Some(oldest) => self.end_copy(unit, oldest, Ending::Removal, None, scope)?,
                None => return self.admit(unit, dose, ends, scope).map(|()| true),
            }
        }
        Ok(false)
    }

    /// The copy that has to go before there is room for another.
    pub(super) fn one_too_many(&mut self, unit: Id, status: usize) -> Option<u64> {
        let Some(Copies::PerApply(most)) = self.copies_line(status) else { return None };
        let copies = self.copies_from(unit, status, None);
        (copies.len() >= most.unwrap_or(100)).then(|| {
            self.cover("oldest-copy-pushed-out");
            copies[0].serial
        })
    }

    /// The part of an apply that nothing can stop.
    pub(super) fn admit(&mut self, unit: Id, dose: Dose<'c>, ends: Option<Timer>, scope: &Scope) -> Flow {
        self.change(unit, None, scope, |world| {
            if dose.cast.is_some() {
                world.step()?;
            }
            let (held, old) = world.hold(unit, &dose, ends);
            world.settle_fully(unit, scope)?;
            world.start_paces_of_copy(unit, &held, old.is_none())?;
            if let Some(cast) = old.as_ref().and_then(|old| old.cast.as_ref()) {
                world.cover("cast-applied-again");
                world.resolve(cast, Ending::Removal)?;
            }
            world.announce_copy(unit, &held, old.is_none())?;
            let (tags, given) = (world.status_tags(dose.status), dose.stacks * ONE);
            world.fire(Some(unit), &EventData::new(When::Received, held.source).tagged(&tags).with(Name::Amount, given))
        })
    }

    pub(super) fn announce_copy(&mut self, unit: Id, held: &Rc<Held<'c>>, is_new: bool) -> Flow {
        if is_new {
            self.fire_copy(unit, held, When::Gained)?;
        }
        self.fire_copy(unit, held, When::Applied)
    }

    /// Writes a copy. Gives it, and what it was if it has been renewed.
    pub(super) fn hold(
        &mut self,
        unit: Id,
        dose: &Dose<'c>,
        ends: Option<Timer>,
    ) -> (Rc<Held<'c>>, Option<Rc<Held<'c>>>) {
        let (status, source, since) = (dose.status, self.present(dose.source), self.state.clock);
        let (declared, others) = (&self.catalog.statuses[status], self.copies_from(unit, status, None));
        let old = match self.copies_line(status) {
            None => others.first().cloned(),
            Some(Copies::PerSource) => others.iter().find(|held| held.source == source).cloned(),
            Some(Copies::PerApply(_)) => None,
        };
        self.state.copies_made += 1;
        let (serial, values) = (self.state.copies_made, self.status_values(status, &dose.with));
        let mut held =
            Held { status, serial, stacks: dose.stacks, source, values, ends, since, cast: dose.cast.clone() };
        if let Some(old) = &old {
            self.cover(
                ["renew-refresh", "renew-extend", "renew-keep", "renew-restart", "renew-longest"]
                    [declared.renew as usize],
            );
            held.stacks += old.stacks;
            held.serial = old.serial;
            held.since = if declared.renew == Renew::Restart { since } else { old.since };
            held.ends = self.renewed(declared.renew, old.ends, ends);
        } else if !others.is_empty() {
            self.cover(if matches!(declared.copies, Some(Copies::PerApply(_))) {
                "copy-per-apply"
            } else {
                "copy-per-source"
            });
        }
        held.stacks = held.stacks.min(declared.most);
        self.log("Applied", &[Some(unit), source], &[status as i64, held.stacks]);
        let (held, copies) = (Rc::new(held), &mut self.unit(unit).copies);
        copies.retain(|other| other.serial != held.serial);
        copies.push(held.clone());
        copies.sort_by_key(|held| (held.status, held.serial));
        (held, old)
    }

    fn renewed(&self, renew: Renew, old: Option<Timer>, new: Option<Timer>) -> Option<Timer> {
        use Timer::*;
        let now = self.state.clock;
        match (renew, old, new) {
            (Renew::Refresh | Renew::Restart, ..) | (.., Some(Until { .. })) => new,
            (Renew::Keep, ..) => old,
            (_, None, _) | (.., None) => None,
            (Renew::Extend, Some(AtTick(old)), Some(AtTick(new))) => Some(AtTick((old + new - now).min(now + LONGEST))),
            (Renew::Extend, Some(InTurns(old)), Some(InTurns(new))) => Some(InTurns((old + new).min(LONGEST))),
            (Renew::Longest, Some(AtTick(old)), Some(AtTick(new))) => Some(AtTick(old.max(new))),
            (Renew::Longest, Some(InTurns(old)), Some(InTurns(new))) => Some(InTurns(old.max(new))),
            _ => new,
        }
    }
}

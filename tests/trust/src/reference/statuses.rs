//! Applying and ending statuses.

use super::{arithmetic::*, triggers::Happening, *};

/// The most ticks or turns that anything lasts.
const LONGEST: i64 = 1_000_000_000_000_000;

#[derive(Clone, Copy)]
pub(super) struct Dose {
    pub stacks: i64,
    pub power: i64,
    pub source: Option<Id>,
}

impl<'c> Reference<'c> {
    /// A status's tags, its own name among them.
    pub(super) fn status_tags(&self, status: usize) -> Vec<Tag> {
        let mut tags = vec![Tag::Status(status)];
        for rule in &self.catalog.statuses[status].rules {
            if let Rule::Tags(more) = rule {
                tags.extend(more);
            }
        }
        tags
    }

    pub(super) fn has(&self, unit: Id, tag: Tag) -> bool {
        match tag {
            Tag::Status(status) => self.state.units[unit].statuses.contains_key(&status),
            Tag::Plain(_) => {
                self.rules(unit).iter().any(|it| matches!(it.rule, Rule::Tags(tags) if tags.contains(&tag)))
            }
        }
    }

    pub(super) fn is_immune(&self, unit: Id, tags: &[Tag]) -> bool {
        self.rules(unit).iter().any(|it| matches!(it.rule, Rule::Immune(to) if to.iter().any(|tag| tags.contains(tag))))
    }

    /// When something of this length ends if it starts now; `None` if the length is 0 or less.
    pub(super) fn timer(&self, length: i64, clock: Clock) -> Option<Timer> {
        let length = i128::from(length) * i128::from(if clock == Clock::Seconds { self.catalog.rate } else { 1 });
        let count = ((length + i128::from(ONE - 1)) / i128::from(ONE)).clamp(0, LONGEST.into()) as i64;
        (count > 0).then(|| {
            if clock == Clock::Turns { Timer::InTurns(count) } else { Timer::AtTick(self.state.clock + count) }
        })
    }

    /// The timer of a status's `lasts DURATION`, if it has one.
    pub(super) fn declared_end(&mut self, status: usize) -> Option<Option<Timer>> {
        let Lasts::For(Span(length, clock)) = &self.catalog.statuses[status].lasts else { return None };
        let length = self.certain(length, &mut Scope::default());
        Some(self.timer(length, *clock))
    }

    /// `given` is the timer of the statement's `for`, if it has one.
    pub(super) fn apply(
        &mut self,
        unit: Id,
        status: usize,
        dose: Dose,
        given: Option<Option<Timer>>,
        scope: &Scope,
    ) -> Flow {
        let ends = given.or_else(|| self.declared_end(status));
        let tags = self.status_tags(status);
        if dose.stacks < 1 || ends == Some(None) {
            self.reach("apply-of-nothing");
            return Ok(());
        }
        if self.is_immune(unit, &tags) {
            self.reach("immune-to-a-status");
            return Ok(());
        }
        if self.before(unit, &mut Happening::new(When::Applied, dose.source).tagged(&tags))? || !self.is_alive(unit) {
            return Ok(());
        }
        self.change(unit, None, scope, |world| world.hold(unit, status, dose, ends.flatten()))
    }

    pub(super) fn hold(&mut self, unit: Id, status: usize, dose: Dose, ends: Option<Timer>) -> Flow {
        let (declared, now) = (&self.catalog.statuses[status], self.state.clock);
        self.state.instances += 1;
        let (power, source) = (stored(dose.power), self.present(dose.source));
        let mut held = Held { stacks: dose.stacks, power, source, ends, since: now, instance: self.state.instances };
        if let Some(&old) = self.unit(unit).statuses.get(&status) {
            self.reach(["renew-refresh", "renew-extend", "renew-keep", "renew-restart"][declared.renew as usize]);
            held.stacks += old.stacks;
            held.instance = old.instance;
            held.since = if declared.renew == Renew::Restart { now } else { old.since };
            held.ends = match (declared.renew, old.ends, ends) {
                (Renew::Refresh | Renew::Restart, ..) => ends,
                (Renew::Keep, ..) => old.ends,
                (Renew::Extend, Some(Timer::AtTick(old)), Some(Timer::AtTick(new))) => {
                    Some(Timer::AtTick((old + new - now).min(now + LONGEST)))
                }
                (Renew::Extend, Some(Timer::InTurns(old)), Some(Timer::InTurns(new))) => {
                    Some(Timer::InTurns((old + new).min(LONGEST)))
                }
                (Renew::Extend, ..) => None,
            };
        }
        held.stacks = held.stacks.min(declared.most);
        self.unit(unit).statuses.insert(status, held);
        self.log("Applied", &[Some(unit), source], &[status as i64, held.stacks]);
        self.fire_status(unit, status, held, When::Applied)
    }

    pub(super) fn end_status(&mut self, unit: Id, status: usize, killer: Option<Id>, scope: &Scope) -> Flow {
        let Some(&held) = self.state.units[unit].statuses.get(&status).filter(|_| self.is_alive(unit)) else {
            return Ok(());
        };
        self.change(unit, killer, scope, |world| {
            world.drop_status(unit, status);
            world.fire_status(unit, status, held, When::Removed)
        })
    }

    pub(super) fn drop_status(&mut self, unit: Id, status: usize) {
        self.unit(unit).statuses.remove(&status);
        self.log("Removed", &[Some(unit)], &[status as i64]);
    }

    pub(super) fn take_stacks(&mut self, unit: Id, status: usize, stacks: i64, scope: &Scope) -> Flow {
        let killer = self.present(scope.holder);
        match self.unit(unit).statuses.get(&status).copied() {
            Some(held) if held.stacks <= stacks => {
                self.reach("take-the-last-stack");
                self.end_status(unit, status, killer, scope)
            }
            Some(held) if stacks > 0 => self.change(unit, killer, scope, |world| {
                world.reach("take-some-stacks");
                world.unit(unit).statuses.insert(status, Held { stacks: held.stacks - stacks, ..held });
                Ok(())
            }),
            _ => Ok(()),
        }
    }
}

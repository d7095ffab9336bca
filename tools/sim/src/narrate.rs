//! Telling events in a designer's words.

use std::{collections::HashMap, sync::Arc};

use ledger_compiler::internals::play::Variable;
use ledger_vm::{
    ArchetypeId, DropReason, Duration, Event, Id, Point, Question, Refusal, RuleId, StatusId, StopReason, Tags, Target,
    UnitId, World,
    format::{Copies, Lasts, Status},
    internals::Value,
};

use crate::{context::Context, wording::counted};

/// What a play calls its units. One that it never names is called after its archetype, such as `Wolf#2`.
#[derive(Clone, Debug)]
pub struct Names {
    context: Arc<Context>,
    units: HashMap<UnitId, String>,
    unnamed: HashMap<ArchetypeId, usize>,
}

impl Names {
    pub(crate) fn new(context: &Arc<Context>) -> Self {
        Self { context: context.clone(), units: HashMap::new(), unnamed: HashMap::new() }
    }

    /// A unit keeps the first name that it is given.
    pub(crate) fn learn(&mut self, variable: &Variable, value: Value) {
        if let Value::Unit(Some(unit)) = value {
            self.units.entry(unit).or_insert_with(|| variable.name.clone());
        }
    }

    /// Names every unit of the world that has no name yet.
    pub(crate) fn learn_the_rest(&mut self, world: &World) {
        for (unit, archetype) in
            world.units().chain(world.things()).filter_map(|unit| Some((unit, world.archetype(unit).ok()?)))
        {
            self.learn_made(unit, archetype);
        }
    }

    fn learn_made(&mut self, unit: UnitId, archetype: ArchetypeId) {
        if !self.units.contains_key(&unit) {
            let count = *self.unnamed.entry(archetype).and_modify(|count| *count += 1).or_insert(1);
            self.units.insert(unit, format!("{}#{count}", self.of(archetype)));
        }
    }

    /// The name of a unit, or `none`.
    pub fn unit(&self, unit: impl Into<Option<UnitId>>) -> &str {
        unit.into().map_or("none", |unit| self.units.get(&unit).map_or("a unit", String::as_str))
    }

    /// The name of an ability, a band or anything else of the catalog.
    pub fn of(&self, id: impl Id) -> &str {
        self.context.bundle.name(id).unwrap_or("?")
    }

    /// A value as a play would write it.
    pub fn value(&self, value: Value) -> String {
        match value {
            Value::Number(number) => number.to_string(),
            Value::Condition(holds) => holds.to_string(),
            Value::Unit(unit) => self.unit(unit).to_owned(),
            Value::Place(place) => place.map_or_else(|| "no place".to_owned(), point),
            _ => format!("{value:?}"),
        }
    }

    /// A refusal as a play would write it, such as `Requirement "no line of sight"`.
    pub fn refusal(&self, refusal: Refusal) -> String {
        match self.reason(refusal) {
            Some(text) => format!("{refusal} {}", quoted(text)),
            None => refusal.to_string(),
        }
    }

    /// A question as a play would expect it, such as `asked slot of mage`.
    pub(crate) fn question(&self, question: &Question) -> String {
        format!("asked {} of {}", self.of(question.name), self.unit(question.of))
    }

    pub(crate) fn reason(&self, refusal: Refusal) -> Option<&str> {
        if let Refusal::Requirement(reason) = refusal { self.context.bundle.reason(reason) } else { None }
    }

    /// Takes the world's events, as a sentence each.
    pub(crate) fn tell(&mut self, world: &mut World) -> Vec<String> {
        let events = self.take_events(world);
        self.sentences(&events)
    }

    /// Takes the world's events, and names the units that they make.
    pub(crate) fn take_events(&mut self, world: &mut World) -> Vec<Event> {
        let events: Vec<Event> = world.drain_events().collect();
        for event in &events {
            if let Event::Made { unit, archetype, .. } = *event {
                self.learn_made(unit, archetype);
            }
        }
        events
    }

    pub(crate) fn sentences(&self, events: &[Event]) -> Vec<String> {
        events.iter().filter_map(|event| self.sentence(event)).collect()
    }

    fn sentence(&self, event: &Event) -> Option<String> {
        let after = |word: &str, unit: Option<UnitId>| {
            unit.map_or_else(String::new, |unit| format!("{word} {}", self.unit(unit)))
        };
        Some(match *event {
            Event::Ordered { actor, ability, target, .. } => {
                let at = match target {
                    Target::Unit(unit) => after(" at", Some(unit)),
                    Target::Point(place) => format!(" at {}", point(place)),
                    _ => String::new(),
                };
                format!("{} uses {}{at}", self.unit(actor), self.of(ability))
            }
            Event::Skipped { actor, ability, refusal, .. } => {
                format!("{}'s queued {} is refused: {}", self.unit(actor), self.of(ability), self.refusal(refusal))
            }
            Event::Drew { value, lowest, highest, .. } => format!("draws {value} ({lowest} to {highest})"),
            Event::Entered { band, .. } => format!("outcome {}", self.of(band)),
            Event::Damaged { victim, dealer, amount, ref tags, .. } => {
                format!("{} takes {amount} damage{}{}", self.unit(victim), after(" from", dealer), self.tags(tags))
            }
            Event::PoolChanged { unit, pool, from, to, .. } => {
                format!("{}.{} {from} -> {to}", self.unit(unit), self.of(pool))
            }
            Event::Applied { unit, status, source, stacks, .. } => {
                let stacks = if stacks > 1 { format!(", now {stacks} stacks") } else { String::new() };
                format!("{} gains {}{}{stacks}", self.unit(unit), self.of(status), after(" from", source))
            }
            Event::Removed { unit, status, source, .. } => {
                let which = source.filter(|_| self.declared(status).copies != Copies::One);
                format!("{} loses {}{}", self.unit(unit), self.of(status), after(" from", which))
            }
            Event::Cancelled { actor, ability, .. } => {
                format!("{}'s {} is cancelled", self.unit(actor), self.of(ability))
            }
            Event::Raised { unit, event, other, ref values, .. } => {
                let names = self.context.bundle.event_values(event).ok()?;
                let values: Vec<_> = names
                    .zip(values.iter())
                    .map(|((name, _), &value)| format!("{name} = {}", self.value(value)))
                    .collect();
                let with = if values.is_empty() { String::new() } else { format!(" with {}", values.join(", ")) };
                format!("{} is raised on {}{}{with}", self.of(event), self.unit(unit), after(" by", other))
            }
            Event::Scheduled { holder, rule, left, .. } => {
                format!("{} will run for {} in {}", self.rule(rule), self.unit(holder), duration(left))
            }
            Event::Died { unit, killer, .. } => format!("{} dies{}", self.unit(unit), after(", killed by", killer)),
            Event::Revived { unit, .. } => format!("{} is revived", self.unit(unit)),
            Event::Made { unit, archetype, maker, .. } => {
                format!("{} is made as {}{}", self.unit(unit), self.of(archetype), after(" by", maker))
            }
            Event::Put { thing, owner, zone, .. } => match (owner, zone) {
                (Some(owner), Some(zone)) => {
                    format!("{} goes to {}.{}", self.unit(thing), self.unit(owner), self.of(zone))
                }
                (Some(owner), None) => format!("{} is {}'s, in no zone", self.unit(thing), self.unit(owner)),
                (None, _) => format!("{} has no owner", self.unit(thing)),
            },
            Event::Unmade { unit, .. } => format!("{} is gone", self.unit(unit)),
            Event::Moved { unit, to, .. } => format!("{} moves to {}", self.unit(unit), self.value(Value::Place(to))),
            Event::TurnStarted { unit, .. } => format!("{}'s turn starts", self.unit(unit)),
            Event::TurnEnded { unit, .. } => format!("{}'s turn ends", self.unit(unit)),
            Event::Overran { unit, .. } => format!("a block of {} overruns, and is undone", self.unit(unit)),
            Event::Lasts { unit, status, left, .. } => {
                let lasts = left.map_or_else(|| until(self.declared(status).lasts).to_owned(), duration);
                format!("{}'s {} lasts {lasts}", self.unit(unit), self.of(status))
            }
            Event::CooldownStarted { unit, ability, left, .. } => {
                format!("{}'s {} cools down for {}", self.unit(unit), self.of(ability), duration(left))
            }
            Event::StacksLost { unit, status, from, to, .. } => {
                format!("{}'s {} stacks {from} -> {to}", self.unit(unit), self.of(status))
            }
            Event::TriggerDropped { holder, rule, reason, .. } => {
                format!("{} doesn't run for {}: {}", self.rule(rule), self.unit(holder), self.dropped(holder, reason))
            }
            Event::OrderDropped { actor, ability, reason, .. } => {
                format!(
                    "{}'s queued {} is dropped: {}",
                    self.unit(actor),
                    self.of(ability),
                    self.dropped(actor, reason)
                )
            }
            Event::DamageStopped { victim, dealer, amount, ref tags, by, .. } => {
                let damage = format!("{amount} damage{}{}", after(" from", dealer), self.tags(tags));
                format!("{} takes none of {damage}: {}", self.unit(victim), stopped(by))
            }
            Event::StatusStopped { unit, status, source, by, .. } => {
                format!(
                    "{} doesn't gain {}{}: {}",
                    self.unit(unit),
                    self.of(status),
                    after(" from", source),
                    stopped(by)
                )
            }
            Event::Capped { wanted, kept, line, .. } => {
                let place = line.map_or_else(String::new, |line| format!(" ({})", self.context.place(line)));
                format!("{wanted} is too large, and is held at {kept}{place}")
            }
            _ => return None,
        })
    }

    fn declared(&self, status: StatusId) -> &Status {
        &self.context.bundle.catalog().statuses[status.index()]
    }

    /// ` (Fire, Magic)`, or nothing.
    fn tags(&self, tags: &Tags) -> String {
        let tags: Vec<&str> = tags.iter().map(|tag| self.of(tag)).collect();
        if tags.is_empty() { String::new() } else { format!(" ({})", tags.join(", ")) }
    }

    fn rule(&self, rule: RuleId) -> String {
        let bundle = &self.context.bundle;
        let place = bundle.rule_line(rule).map_or_else(String::new, |line| format!(" ({})", self.context.place(line)));
        format!("{}{place}", bundle.rule_name(rule).unwrap_or("a trigger"))
    }

    fn dropped(&self, unit: UnitId, reason: DropReason) -> String {
        match reason {
            DropReason::Repeats => "it is among what led to this, and nothing sets itself off".to_owned(),
            DropReason::Died => format!("{} has died", self.unit(unit)),
            DropReason::Gone => format!("{} is gone", self.unit(unit)),
            _ => "its status has ended".to_owned(),
        }
    }
}

fn stopped(by: StopReason) -> &'static str {
    if by == StopReason::Immune { "it is immune" } else { "a `before` block cancels it" }
}

fn until(lasts: Lasts) -> &'static str {
    match lasts {
        Lasts::UntilTurnEnd => "until a turn ends",
        Lasts::UntilNextTurnEnd => "until the next turn ends",
        Lasts::UntilSourceTurnStart => "until its source's turn starts",
        Lasts::UntilSourceTurnEnd => "until its source's turn ends",
        Lasts::UntilSourceNextTurnEnd => "until its source's next turn ends",
        _ => "until a turn starts",
    }
}

fn duration(left: Duration) -> String {
    match left {
        Duration::Turns(turns) => counted(turns, "turn"),
        Duration::Ticks(ticks) => counted(ticks, "tick"),
        _ => "a while".to_owned(),
    }
}

fn point(place: Point) -> String {
    format!("point({}, {})", place.x(), place.y())
}

/// As the language writes a string.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\\\""))
}

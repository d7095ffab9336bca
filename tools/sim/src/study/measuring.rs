//! Following a trial event by event, for a study's [`Detail`].

use ledger_vm::{Event, EventKind, Id, Number, PoolId, Refusal, StatusId, UnitId, Value, World, hashing::QuickMap};

use super::{
    detail::{Detail, Key, Sum, coarse},
    sources::Sources,
    tally::Tally,
};
use crate::battle::{Battle, Course, Ending, Watch};

/// The events that it needs, beside those that every trial counts.
pub(super) const MEASURED: [EventKind; 10] = {
    use EventKind::*;
    [Given, Overkill, PoolChanged, Applied, Removed, Revived, Made, Unmade, TurnStarted, TurnEnded]
};

/// A member of the cast by its index; after those, the units of each archetype that are made later; and last, nobody.
type Who = usize;

/// What a unit may have for a while: a status, or with `None` its life.
type Tracked = (UnitId, Option<StatusId>);

pub(super) struct Measuring<'b> {
    battle: &'b Battle,
    trials: u64,
    /// Their ticks, or if the clock stands still their rounds.
    length: u64,
    sums: QuickMap<(Sum, usize, usize), u128>,
    /// Why plan lines were passed over, by their index. No refusal stands for a condition that didn't hold.
    misses: QuickMap<(usize, Option<Refusal>), u64>,
    /// The rest is of the trial in hand. This is the clock when its first round began, if that has.
    start: Option<u64>,
    /// How many turns have started, and ended.
    turns: [u64; 2],
    known: QuickMap<UnitId, Who>,
    since: QuickMap<Tracked, u64>,
    /// Kept until the move ends, so that a death is counted with its blow.
    events: Vec<Event>,
}

pub(super) struct Watcher<'m, 'b>(&'m mut Measuring<'b>, Sources<'m>);

/// What a thing does is put down to its owner.
fn bearer(world: &World, unit: Option<UnitId>) -> Option<UnitId> {
    std::iter::successors(unit, |&own| world.owner(own).ok()?).last()
}

impl<'b> Measuring<'b> {
    pub fn new(battle: &'b Battle) -> Self {
        let (sums, misses, known, since, events) = Default::default();
        Self { battle, trials: 0, length: 0, sums, misses, start: None, turns: [0; 2], known, since, events }
    }

    pub fn begin<'m>(&'m mut self, sources: Sources<'m>) -> Watcher<'m, 'b> {
        (self.start, self.turns) = (None, [0; 2]);
        self.known.clear();
        Watcher(self, sources)
    }

    pub fn end(&mut self, ending: Ending, world: &World) {
        self.turns[1] = self.turns[0];
        let now = self.now(world);
        for ((unit, status), since) in std::mem::take(&mut self.since) {
            self.add_uptime(world, (unit, status), now - since);
        }
        self.trials += 1;
        self.length += u64::from(ending.rounds) * self.battle.pause.max(1);
    }

    /// In ticks; or if the clock stands still, in turns.
    fn now(&self, world: &World) -> u64 {
        if self.battle.pause > 0 { world.clock() - self.start.unwrap_or(world.clock()) } else { self.turns[1] }
    }

    fn who(&mut self, world: &World, unit: Option<UnitId>) -> Who {
        let (members, archetypes) = (self.battle.cast.members.len(), world.bundle().catalog().archetypes.len());
        let later = |unit| members + world.archetype(unit).map_or(archetypes, Id::index);
        bearer(world, unit).map_or(members + archetypes, |unit| *self.known.entry(unit).or_insert_with(|| later(unit)))
    }

    fn add(&mut self, sum: Sum, of: usize, which: usize, amount: Number) {
        if amount > Number::ZERO {
            *self.sums.entry((sum, of, which)).or_default() += amount.raw() as u128;
        }
    }

    fn add_uptime(&mut self, world: &World, (unit, status): Tracked, time: u64) {
        let key = (
            if status.is_some() { Sum::Up } else { Sum::Alive },
            self.who(world, Some(unit)),
            status.map_or(0, Id::index),
        );
        *self.sums.entry(key).or_default() += u128::from(time);
    }

    /// Starts or stops the clock of a spell, as the world now has it.
    fn look_at(&mut self, world: &World, (unit, status): Tracked) {
        let has_it = status.is_none_or(|status| world.stacks(unit, status).is_ok_and(|stacks| stacks > 0));
        let now = self.now(world);
        if has_it && world.is_alive(unit) && world.is_thing(unit) == Ok(false) {
            self.who(world, Some(unit));
            self.since.entry((unit, status)).or_insert(now);
        } else if let Some(since) = self.since.remove(&(unit, status)) {
            self.add_uptime(world, (unit, status), now - since);
        }
    }

    fn look_at_all(&mut self, world: &World, unit: UnitId) {
        self.look_at(world, (unit, None));
        if let Ok(statuses) = world.statuses(unit) {
            return statuses.for_each(|own| self.look_at(world, (unit, Some(own.status))));
        }
        Vec::from_iter(self.since.keys().filter(|own| own.0 == unit).copied())
            .into_iter()
            .for_each(|own| self.look_at(world, own));
    }

    fn open(&mut self, world: &World, variables: &[Value]) {
        let mut cast = Vec::new();
        self.battle.cast.find(variables, &mut cast);
        self.known.extend(cast);
        self.start = Some(world.clock());
        world.units().for_each(|unit| self.look_at_all(world, unit));
    }

    /// Adds an amount to what a unit's side has done at this point of the battle.
    fn add_in_time(&mut self, world: &World, (sum, round): (Sum, u32), unit: Option<UnitId>, amount: Number) {
        let Some(side) = bearer(world, unit).and_then(|unit| world.side(unit).ok()?) else { return };
        let step = if self.battle.has_turns { round - 1 } else { (round - 1) / world.bundle().rate() };
        let side = self.who(world, Some(side));
        self.add(sum, side, coarse(step) as usize, amount);
    }

    fn measure(&mut self, (round, world): (u32, &World), events: &[Event], sources: &Sources<'_>) {
        let (catalog, life) = (world.bundle().catalog(), world.bundle().life_pool());
        // A status that ends with a turn was up for it.
        for event in events {
            self.turns[0] += u64::from(matches!(event, Event::TurnStarted { .. }));
            self.turns[1] += u64::from(matches!(event, Event::TurnEnded { .. }));
        }
        let (mut order, is_turn_start) = (None, events.iter().any(|own| matches!(own, Event::TurnStarted { .. })));
        for event in events {
            match *event {
                Event::Ordered { actor, ability, .. } => order = Some((actor, ability)),
                Event::Damaged { victim, dealer, amount, .. } => {
                    let [dealer_is, victim] = [dealer, Some(victim)].map(|own| self.who(world, own));
                    self.add(Sum::Dealt, dealer_is, 0, amount);
                    self.add(Sum::Taken, victim, 0, amount);
                    self.add_in_time(world, (Sum::DealtInTime, round), dealer, amount);
                }
                Event::Overkill { dealer, amount, ability, ref tags, .. } => {
                    let dealer = self.who(world, dealer);
                    self.add(Sum::Overkill, dealer, sources.of.of_damage(ability, tags), amount);
                }
                Event::Given { unit, pool, giver, amount, wasted, ability, status, .. } if Some(pool) == life => {
                    let [giver_is, unit] = [giver, Some(unit)].map(|own| self.who(world, own));
                    let source = sources.of.of(ability, || status.map(Id::index));
                    self.add(Sum::Healing, giver_is, source, amount);
                    self.add(Sum::Overheal, giver_is, source, wasted);
                    self.add(Sum::Healed, unit, 0, amount);
                    self.add_in_time(world, (Sum::HealingInTime, round), giver, amount);
                }
                // A pool that starts full can't help being so as the first turn starts.
                Event::Given { .. } if round == 1 && is_turn_start => {}
                Event::Given { unit, pool, wasted, .. } => {
                    let unit = self.who(world, Some(unit));
                    self.add(Sum::Wasted, unit, pool.index(), wasted);
                }
                Event::PoolChanged { unit, pool, from, to, .. } if Some(pool) != life => {
                    let is_paid = order.is_some_and(|(actor, ability)| {
                        let function = &catalog.functions[catalog.abilities[ability.index()].function as usize];
                        actor == unit || function.bills.iter().any(|bill| usize::from(bill.pool) == pool.index())
                    });
                    let unit = self.who(world, Some(unit));
                    self.add(Sum::Gained, unit, pool.index(), to - from);
                    self.add(if is_paid { Sum::Spent } else { Sum::Lost }, unit, pool.index(), from - to);
                }
                Event::Applied { unit, status, .. } => {
                    self.look_at(world, (unit, Some(status)));
                    let unit = self.who(world, Some(unit));
                    self.add(Sum::Applied, unit, status.index(), Number::ONE);
                }
                Event::Removed { unit, status, .. } => self.look_at(world, (unit, Some(status))),
                Event::Made { unit, archetype, .. } => {
                    self.known.insert(unit, self.battle.cast.members.len() + archetype.index());
                    self.look_at_all(world, unit);
                }
                Event::Died { unit, .. } | Event::Revived { unit, .. } | Event::Unmade { unit, .. } => {
                    self.look_at_all(world, unit)
                }
                _ => {}
            }
        }
    }

    /// Puts names to the indexes.
    pub fn finish(&self, tally: &Tally) -> Detail {
        let (battle, names) = (self.battle, &self.battle.names);
        let (bundle, members) = (battle.world.bundle(), &battle.cast.members);
        let unit = |who: Who| match (members.get(who), bundle.catalog().archetypes.get(who.wrapping_sub(members.len())))
        {
            (Some(member), _) => names.unit(member.unit).to_owned(),
            (_, Some(archetype)) => format!("each later {}", archetype.name),
            _ => "nobody".to_owned(),
        };
        let mut detail =
            Detail::new(self.trials, self.length, (battle.pause > 0).then(|| bundle.rate()), battle.has_turns);
        for (&(sum, who, at), &amount) in &self.sums {
            let which = match sum {
                Sum::Overkill | Sum::Healing | Sum::Overheal => &tally.sources[at].name,
                Sum::Up | Sum::Applied => names.of(bundle.id_at::<StatusId>(at as u16)),
                Sum::Gained | Sum::Spent | Sum::Lost | Sum::Wasted => names.of(bundle.id_at::<PoolId>(at as u16)),
                _ => "",
            };
            detail.add(Key { sum, who, unit: unit(who), at, which: which.to_owned() }, amount);
        }
        for (&(line, refusal), &count) in &self.misses {
            let which = refusal.map(|own| names.refusal(own)).unwrap_or_default();
            detail.add(Key { sum: Sum::Missed, who: 0, unit: String::new(), at: line, which }, count.into());
        }
        detail
    }
}

impl Watch for Watcher<'_, '_> {
    fn moved(&mut self, round: u32, world: &mut World, variables: &[Value]) {
        self.waited(round, world, variables);
        self.1.count(self.0.events.drain(..));
    }

    fn waited(&mut self, round: u32, world: &mut World, _: &[Value]) {
        let mut events = std::mem::take(&mut self.0.events);
        let earlier = events.len();
        events.extend(world.drain_events());
        if round > 0 {
            self.0.measure((round, world), &events[earlier..], &self.1);
        }
        self.0.events = events;
    }

    fn plans(&mut self, course: &Course, world: &mut World, variables: &[Value]) {
        let own = &mut *self.0;
        if own.start.is_none() {
            own.open(world, variables);
        }
        let Some((unit, lines)) = course.lines_ahead(own.battle).filter(|ahead| world.is_alive(ahead.0)) else {
            return;
        };
        for line in lines {
            // A plan passes over a line that is sure to be refused without giving its order.
            let miss = match line.choice.call(world, Some(unit), variables, &mut Vec::new()) {
                Ok([Value::Condition(false), ..]) => None,
                Ok(_) if let Some(refusal) = world.sure_refusal(unit, &line.choice.script) => Some(refusal),
                _ => return,
            };
            *own.misses.entry((line.index, miss)).or_default() += 1;
        }
    }

    fn refused(&mut self, line: usize, refusal: Refusal) {
        *self.0.misses.entry((line, Some(refusal))).or_default() += 1;
    }
}

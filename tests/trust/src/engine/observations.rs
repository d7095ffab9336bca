//! A world's events and units, in the terms of a script.

use super::*;

fn left(duration: vm::Duration) -> Left {
    match duration {
        vm::Duration::Ticks(ticks) => Left::Ticks(ticks as i64),
        vm::Duration::Turns(turns) => Left::Turns(turns as i64),
        _ => unreachable!("{duration:?} is new"),
    }
}

fn value(value: &vm::Value) -> Value<UnitId> {
    match *value {
        vm::Value::Number(number) => Value::Number(number.raw()),
        vm::Value::Condition(truth) => Value::Condition(truth),
        vm::Value::Unit(unit) => Value::Unit(unit),
        vm::Value::Place(point) => Value::Place(point.map(place)),
        _ => unreachable!("{value:?} is new"),
    }
}

impl Engine {
    /// The reference knows no details.
    pub(super) fn logged(&self, event: Event) -> Option<Logged<UnitId>> {
        fn index(id: impl Id) -> i64 {
            id.index() as i64
        }
        let of = |ability: Option<vm::AbilityId>| ability.map_or(-1, index);
        let coordinates =
            |point: Option<Point>| point.map_or(Vec::new(), |point| vec![point.x().raw(), point.y().raw()]);
        Some(match event {
            Event::Ordered { actor, ability, target, .. } => {
                let unit = if let vm::Target::Unit(unit) = target { Some(unit) } else { None };
                let point = if let vm::Target::Point(point) = target { Some(point) } else { None };
                Logged::new("Ordered", &[Some(actor), unit], &[vec![index(ability)], coordinates(point)].concat())
            }
            Event::Skipped { actor, ability, refusal, .. } => Logged {
                refusal: Some(self.refusal(refusal)),
                ..Logged::new("Skipped", &[Some(actor)], &[index(ability)])
            },
            Event::Drew { value, lowest, highest, .. } => {
                Logged::new("Drew", &[], &[value, lowest, highest].map(|it| it as i64))
            }
            Event::Entered { holder, band, ability, .. } => {
                Logged::new("Entered", &[holder], &[self.band(band) as i64, of(ability)])
            }
            Event::Damaged { victim, dealer, amount, tags, ability, .. } => {
                let numbers: Vec<i64> = [amount.raw(), of(ability)].into_iter().chain(tags.iter().map(index)).collect();
                Logged::new("Damaged", &[Some(victim), dealer], &numbers)
            }
            Event::PoolChanged { unit, pool, from, to, .. } => {
                Logged::new("PoolChanged", &[Some(unit)], &[index(pool), from.raw(), to.raw()])
            }
            Event::Applied { unit, status, source, stacks, .. } => {
                Logged::new("Applied", &[Some(unit), source], &[index(status), stacks.into()])
            }
            Event::Removed { unit, status, source, .. } => {
                Logged::new("Removed", &[Some(unit), source], &[index(status)])
            }
            Event::Cancelled { actor, ability, .. } => Logged::new("Cancelled", &[Some(actor)], &[index(ability)]),
            Event::Raised { unit, event, other, values, .. } => {
                Logged::new("Raised", &[Some(unit), other], &[index(event)]).with(values.iter().map(value))
            }
            Event::Died { unit, killer, ability, .. } => Logged::new("Died", &[Some(unit), killer], &[of(ability)]),
            Event::Revived { unit, .. } => Logged::new("Revived", &[Some(unit)], &[]),
            Event::Made { unit, archetype, maker, .. } => {
                Logged::new("Made", &[Some(unit), maker], &[index(archetype)])
            }
            Event::Put { thing, owner, zone, from_owner, from_zone, .. } => Logged::new(
                "Put",
                &[Some(thing), owner, from_owner],
                &[zone, from_zone].map(|zone| zone.map_or(-1, index)),
            ),
            Event::Unmade { unit, .. } => Logged::new("Unmade", &[Some(unit)], &[]),
            Event::Moved { unit, to, .. } => Logged::new("Moved", &[Some(unit)], &coordinates(to)),
            Event::TurnStarted { unit, .. } => Logged::new("TurnStarted", &[Some(unit)], &[]),
            Event::TurnEnded { unit, .. } => Logged::new("TurnEnded", &[Some(unit)], &[]),
            Event::Overran { unit, .. } => Logged::new("Overran", &[Some(unit)], &[]),
            Event::Lasts { .. }
            | Event::Scheduled { .. }
            | Event::CooldownStarted { .. }
            | Event::StacksLost { .. }
            | Event::TriggerDropped { .. }
            | Event::OrderDropped { .. }
            | Event::DamageStopped { .. }
            | Event::StatusStopped { .. }
            | Event::Capped { .. } => return None,
            _ => unreachable!("{event:?} is new"),
        })
    }

    pub(super) fn question(&self) -> Refusal {
        let question = self.world.question().expect("an order has stopped to ask");
        let seen = |own: &vm::Value| value(own).map(|unit| self.seen.iter().position(|&it| it == unit));
        let candidates = match question.candidates {
            vm::Candidates::Numbers { lowest, highest, .. } => {
                vec![vm::Value::Number(lowest), vm::Value::Number(highest)]
            }
            vm::Candidates::Points { around, within, .. } => {
                vec![vm::Value::Place(Some(around)), vm::Value::Number(within)]
            }
            vm::Candidates::Listed(ref all) => all.clone(),
            _ => unreachable!("{question:?} is new"),
        };
        let (name, candidates) =
            (read(self.world.bundle().name(question.name)), Vec::from_iter(candidates.iter().map(seen)));
        Refusal::asked(name, seen(&vm::Value::Unit(question.of)), seen(&question.default), &candidates)
    }

    fn as_seen(&self, unit: UnitId) -> Seen {
        self.seen.iter().position(|&it| it == unit).expect("every unit has been seen")
    }

    pub(super) fn values_as_seen(&self, values: &[vm::Value]) -> Vec<Value> {
        values.iter().map(|own| value(own).map(|unit| Some(self.as_seen(unit)))).collect()
    }

    pub(super) fn view(&self, unit: UnitId) -> UnitView {
        let (world, bundle) = (&self.world, self.world.bundle());
        let seen = |unit| self.as_seen(unit);
        let status = |held: vm::ActiveStatus| StatusView {
            status: held.status.index(),
            stacks: held.stacks.into(),
            power: held.power.raw(),
            source: held.source.map(seen),
            left: held.left.map(|it| left(it).as_read(bundle.catalog().rate.into())),
        };
        let copy = |held: vm::StatusCopy| CopyView {
            status: held.status.index(),
            stacks: held.stacks.into(),
            power: held.power.raw(),
            source: held.source.map(seen),
            left: held.left.map(left),
            is_in_force: held.is_in_force,
            values: self.values_as_seen(&held.values),
        };
        let block = |it: vm::WaitingBlock| WaitingView { left: it.left.map(left), status: it.status.map(Id::index) };
        let mut waiting: Vec<_> = world.waiting().filter(|it| it.holder == unit).map(block).collect();
        waiting.sort();
        UnitView {
            unit: seen(unit),
            archetype: read(world.archetype(unit)).index(),
            alive: world.is_alive(unit),
            bases: bundle.all().map(|stat| read(world.base(unit, stat)).raw()).collect(),
            stats: bundle.all().map(|stat| read(world.stat(unit, stat)).raw()).collect(),
            pools: bundle.all().map(|pool| read(world.pool(unit, pool)).raw()).collect(),
            maxes: bundle.all().map(|pool| read(world.pool_max(unit, pool)).raw()).collect(),
            links: bundle.all().map(|link| read(world.link(unit, link)).map(seen)).collect(),
            place: read(world.place(unit)).map(place),
            statuses: read(world.statuses(unit)).map(status).collect(),
            copies: read(world.copies(unit)).map(copy).collect(),
            waiting,
            owner: read(world.owner(unit)).map(seen),
            zones: bundle.all().map(|zone| read(world.zone(unit, zone)).map(seen).collect()).collect(),
            cooldowns: bundle.all().map(|ability| read(world.cooldown(unit, ability)).map(left)).collect(),
            granted: read(world.abilities(unit)).map(Id::index).collect(),
        }
    }
}

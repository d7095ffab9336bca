//! Stats, pools, places, and the making of units.

use super::{arithmetic::*, statuses::Dose, triggers::EventData, *};

enum Begun {
    Rules,
    /// Its serial, and whether it is new.
    Copy(u64, bool),
    /// Of a carried thing.
    Lending,
    /// With its maker.
    Unit(Option<Id>),
}

impl<'c> Reference<'c> {
    pub(super) fn stat(&mut self, unit: Id, stat: usize) -> i64 {
        let declared = &self.catalog.stats[stat];
        let mut value = self.unit(unit).bases[stat];
        if let Some(derived) = &declared.derived {
            self.cover("derived-stat");
            value = add(value, self.certain(derived, &mut Scope::of(unit)));
        }
        let (mut boost, mut scales, mut fixed) = (0, Vec::new(), None);
        for owned in
            self.rules(unit, |rule| matches!(rule, Rule::Modify(_, own, _) | Rule::ScaleOver(own, ..) if *own == stat))
        {
            match owned.rule() {
                _ if self.ignores_modifiers => {}
                Rule::Modify(how, _, by) if self.counts(&owned) => {
                    self.cover(["add", "boost", "scale", "fix"][*how as usize]);
                    let by = self.certain(by, &mut owned.scope());
                    match how {
                        Modifier::Add => value = add(value, by),
                        Modifier::Boost => boost = add(boost, by),
                        Modifier::Scale => scales.push([by, ONE]),
                        Modifier::Fix => fixed = Some(by),
                    }
                }
                Rule::ScaleOver(_, by, over) if self.counts(&owned) => {
                    self.cover("scale-over");
                    scales.push([by, over].map(|part| self.certain(part, &mut owned.scope())));
                }
                _ => {}
            }
        }
        value = scales.into_iter().fold(multiply(value, add(ONE, boost)), |value, [by, over]| ratio(value, by, over));
        value = fixed.unwrap_or(value);
        value = if declared.whole { cut(value) } else { value };
        stored(value.max(declared.min.unwrap_or(i64::MIN)).min(declared.max.unwrap_or(i64::MAX)))
    }

    /// An amount as a pool counts it.
    pub(super) fn portion(&self, pool: usize, amount: i64) -> i64 {
        if self.catalog.pools[pool].whole { cut(amount.max(0)) } else { amount.max(0) }
    }

    pub(super) fn pool_max(&mut self, unit: Id, pool: usize) -> i64 {
        let max = self.certain(&self.catalog.pools[pool].max, &mut Scope::of(unit));
        self.portion(pool, stored(max))
    }

    /// While a unit settles, reading a pool settles it first. That is dependency order.
    pub(super) fn pool(&mut self, unit: Id, pool: usize) -> i64 {
        if self.is_settling {
            let max = self.pool_max(unit, pool);
            let amount = self.follow_max(unit, pool, max);
            if amount > max {
                self.cover("pool-falls-with-its-max");
            }
            self.store_pool(unit, pool, amount.min(max));
        }
        self.unit(unit).pools[pool]
    }

    /// What `shifts` or `scales` makes of a pool's amount, now that this is its max.
    fn follow_max(&mut self, unit: Id, pool: usize, max: i64) -> i64 {
        let own = &mut self.state.units[unit];
        let (amount, old) = (own.pools[pool], std::mem::replace(&mut own.maxes[pool], max));
        let (construct, followed) = match self.catalog.pools[pool].follows {
            _ if old == max || own.dead || own.is_being_made => return amount,
            Some(Follows::Shifts) => ("shifts", amount + max - old),
            Some(Follows::Scales) if old > 0 => ("scales", ratio(amount, max, old)),
            _ => return amount,
        };
        let is_spared = self.catalog.damage.last() == Some(&pool) && amount >= ONE && followed < ONE;
        self.cover(if is_spared { "life-kept-at-1" } else { construct });
        if is_spared { ONE } else { self.portion(pool, followed) }
    }

    pub(super) fn life(&self, unit: Id) -> Option<i64> {
        self.catalog.damage.last().map(|&pool| self.state.units[unit].pools[pool])
    }

    fn store_pool(&mut self, unit: Id, pool: usize, to: i64) {
        let from = std::mem::replace(&mut self.unit(unit).pools[pool], to);
        if from != to {
            self.log("PoolChanged", &[Some(unit)], &[pool as i64, from, to]);
        }
    }

    pub(super) fn settle(&mut self, unit: Id) {
        self.is_settling = true;
        for pool in 0..self.catalog.pools.len() {
            self.pool(unit, pool);
        }
        self.is_settling = false;
        self.settle_owner(unit);
    }

    /// Writes a pool and settles, with no check of death.
    pub(super) fn write_pool(&mut self, unit: Id, pool: usize, amount: i64) {
        let amount = self.portion(pool, amount).min(self.pool_max(unit, pool));
        self.store_pool(unit, pool, amount);
        self.settle(unit);
    }

    /// Makes a change to a unit, settles, and checks death.
    pub(super) fn change(
        &mut self,
        unit: Id,
        killer: Option<Id>,
        scope: &Scope,
        change: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let life = self.life(unit);
        change(self)?;
        self.settle_fully(unit, scope)?;
        if self.falls(unit, life, killer, scope)? {
            self.announce_death(unit, killer, scope)?;
        }
        Ok(())
    }

    /// Sets a stat's base or a pool.
    pub(super) fn set_number(&mut self, unit: Id, field: Field, value: i64, killer: Option<Id>, scope: &Scope) -> Flow {
        self.change(unit, killer, scope, |world| {
            match field {
                Field::Stat(stat) => world.unit(unit).bases[stat] = stored(value),
                Field::Pool(pool) => world.write_pool(unit, pool, value),
                _ => unreachable!("{field} is a stat or a pool"),
            }
            Ok(())
        })
    }

    pub(super) fn set_place(&mut self, unit: Id, to: Option<Place>) {
        if std::mem::replace(&mut self.unit(unit).place, to) != to {
            self.log("Moved", &[Some(unit)], &to.map_or(Vec::new(), |(x, y)| vec![x, y]));
        }
    }

    /// A change of place that fires `moved`.
    pub(super) fn move_to(&mut self, unit: Id, to: Place, mover: Option<Id>) -> Flow {
        let from = self.unit(unit).place;
        self.set_place(unit, Some(to));
        let length = from.map_or(0, |_| distance(self.catalog.metric, from, Some(to)));
        let moved = self.living(Some(unit)).filter(|_| from != Some(to));
        self.fire(moved, &EventData::new(When::Moved, mover).with(Name::Amount, length))
    }

    pub(super) fn make(
        &mut self,
        archetype: usize,
        with: &[(Field, Value)],
        at: Option<Place>,
        scope: &Scope,
    ) -> Flow<Id> {
        let mut news = Vec::new();
        let made = self.form(archetype, (with, at, self.present(scope.holder)), scope, &mut news)?;
        for (unit, step) in news {
            match step {
                Begun::Rules => {
                    let mut rules = self.all_rules(unit, |_| true);
                    rules.retain(|owned| owned.copy.is_none() && owned.stay.is_none());
                    self.start_paces(rules)?;
                }
                Begun::Copy(serial, is_new) => {
                    if let Some(held) = self.copy(unit, serial) {
                        self.start_paces_of_copy(unit, &held, is_new)?;
                        self.announce_copy(unit, &held, is_new)?;
                    }
                }
                Begun::Lending => self.start_lent_paces(unit)?,
                Begun::Unit(maker) => self.fire(Some(unit), &EventData::new(When::Made, maker))?,
            }
        }
        Ok(made)
    }

    /// Makes a unit and what it carries, and lists what is to begin once they are all whole.
    fn form(
        &mut self,
        archetype: usize,
        (with, at, maker): (&[(Field, Value)], Option<Place>, Option<Id>),
        scope: &Scope,
        news: &mut Vec<(Id, Begun)>,
    ) -> Flow<Id> {
        if self.units().len() + self.root.unmade >= self.unit_limit {
            self.cover("too-many-units");
            return Err(Stop::Overrun);
        }
        let (catalog, unit) = (self.catalog, self.state.units.len());
        self.state.units.push(Unit {
            archetype,
            gone: false,
            dead: false,
            deaths: 0,
            dying: false,
            is_being_made: true,
            made_at: self.state.clock,
            stream: draws::first_stream(self.state.seed, unit as u64 + 1),
            bases: vec![0; catalog.stats.len()],
            pools: vec![0; catalog.pools.len()],
            maxes: vec![0; catalog.pools.len()],
            links: vec![None; catalog.links],
            place: at,
            copies: Vec::new(),
            cooldowns: BTreeMap::new(),
            owner: None,
            stay: None,
            zones: vec![Vec::new(); catalog.zones.len()],
        });
        self.log("Made", &[Some(unit), maker], &[archetype as i64]);
        if self.ancestry[archetype].len() > 2 {
            self.cover("several-ancestors");
        }

        let (mut amounts, mut statuses, mut carried) = (vec![0; catalog.pools.len()], Vec::new(), Vec::new());
        let mut home = (maker, None);
        for start in self.ancestry[archetype].clone().into_iter().flat_map(|line| &catalog.archetypes[line].starts) {
            match start {
                Start::Base(stat, value) => {
                    self.unit(unit).bases[*stat] = stored(self.certain(value, &mut Scope::default()))
                }
                Start::Full(pool) => amounts[*pool] = STORED_LIMIT,
                Start::With(pool, value) => amounts[*pool] = self.certain(value, &mut Scope::default()),
                Start::Status(status) => statuses.push(*status),
                &Start::Carries { count, thing, zone } => carried.extend(vec![(thing, zone); count]),
            }
        }
        for setting in with {
            match *setting {
                (Field::Stat(stat), Value::Number(value)) => self.unit(unit).bases[stat] = stored(value),
                (Field::Pool(pool), Value::Number(value)) => amounts[pool] = value,
                (Field::Link(link), Value::Unit(to)) => self.set_link(unit, link, to),
                (Field::Owner, Value::Unit(owner)) => home = (owner, None),
                (Field::Zone(zone), Value::Unit(owner)) => home = owner.map_or(home, |_| (owner, Some((zone, false)))),
                _ => unreachable!("{setting:?} is well typed"),
            }
        }
        news.push((unit, Begun::Rules));
        news.extend(statuses.into_iter().map(|status| (unit, self.start_with(unit, status))));
        for (thing, zone) in carried {
            self.cover("carries");
            self.form(thing, (&[(Field::Zone(zone), Value::Unit(Some(unit)))], None, Some(unit)), scope, news)?;
        }
        let logged = self.state.log.len();
        for (pool, amount) in amounts.into_iter().enumerate() {
            self.write_pool(unit, pool, amount);
        }
        self.state.log.truncate(logged);
        self.unit(unit).is_being_made = false;
        if home.0.is_some() {
            self.put(unit, home.0, home.1, scope)?;
            news.extend(home.0.filter(|&owner| self.unit(owner).is_being_made).map(|_| (unit, Begun::Lending)));
        }
        news.push((unit, Begun::Unit(maker)));
        Ok(unit)
    }

    fn start_with(&mut self, unit: Id, status: usize) -> Begun {
        self.cover("starts");
        if let Some(oldest) = self.one_too_many(unit, status).and_then(|serial| self.copy(unit, serial)) {
            self.drop_copy(unit, &oldest);
        }
        let dose = Dose::of(status, Some(unit));
        let ends = self.end_of(&dose).flatten();
        let (held, old) = self.hold(unit, &dose, ends);
        Begun::Copy(held.serial, old.is_none())
    }
}

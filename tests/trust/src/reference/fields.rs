//! Stats, pools, places, and the making of units.

use super::{arithmetic::*, *};

impl<'c> Reference<'c> {
    pub(super) fn stat(&mut self, unit: Id, stat: usize) -> i64 {
        let declared = &self.catalog.stats[stat];
        let mut value = self.unit(unit).bases[stat];
        if let Some(derived) = &declared.derived {
            self.reach("derived-stat");
            value = add(value, self.certain(derived, &mut Scope::of(unit)));
        }
        let (mut boost, mut scales) = (0, Vec::new());
        for owned in self.rules(unit) {
            if let Rule::Modify(how, modified, by) = owned.rule
                && *modified == stat
            {
                self.reach(["add", "boost", "scale"][*how as usize]);
                let by = self.certain(by, &mut owned.scope(unit));
                match how {
                    Modifier::Add => value = add(value, by),
                    Modifier::Boost => boost = add(boost, by),
                    Modifier::Scale => scales.push(by),
                }
            }
        }
        value = scales.into_iter().fold(multiply(value, add(ONE, boost)), multiply);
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
            if self.unit(unit).pools[pool] > max {
                self.reach("pool-falls-with-its-max");
                self.store_pool(unit, pool, max);
            }
        }
        self.unit(unit).pools[pool]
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
    }

    /// Writes a pool and settles, with no check of death.
    pub(super) fn write_pool(&mut self, unit: Id, pool: usize, amount: i64) {
        let amount = self.portion(pool, amount).min(self.pool_max(unit, pool));
        self.store_pool(unit, pool, amount);
        self.settle(unit);
    }

    /// Makes a change to a living unit, settles, and checks death.
    pub(super) fn change(
        &mut self,
        unit: Id,
        killer: Option<Id>,
        scope: &Scope,
        change: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let life = self.life(unit);
        change(self)?;
        self.settle(unit);
        if self.falls(unit, life, killer, scope)? {
            self.announce_death(unit, killer)?;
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

    pub(super) fn make(
        &mut self,
        archetype: usize,
        with: &[(Field, Value)],
        at: Option<Place>,
        maker: Option<Id>,
    ) -> Flow<Id> {
        if self.units().len() + self.root.unmade >= self.unit_limit {
            self.reach("too-many-units");
            return Err(Stop::Overrun);
        }
        let (catalog, unit) = (self.catalog, self.state.units.len());
        self.state.units.push(Unit {
            archetype,
            gone: false,
            dead: false,
            deaths: 0,
            dying: false,
            made_at: self.state.clock,
            stream: draws::first_stream(self.state.seed, unit as u64 + 1),
            bases: vec![0; catalog.stats.len()],
            pools: vec![0; catalog.pools.len()],
            links: vec![None; catalog.links],
            place: at,
            statuses: BTreeMap::new(),
            cooldowns: BTreeMap::new(),
        });
        self.log("Made", &[Some(unit), maker], &[archetype as i64]);
        if self.ancestry[archetype].len() > 2 {
            self.reach("several-ancestors");
        }

        let (mut amounts, mut statuses) = (vec![0; catalog.pools.len()], Vec::new());
        for start in self.ancestry[archetype].clone().into_iter().flat_map(|line| &catalog.archetypes[line].starts) {
            match start {
                Start::Base(stat, value) => {
                    self.unit(unit).bases[*stat] = stored(self.certain(value, &mut Scope::default()))
                }
                Start::Full(pool) => amounts[*pool] = STORED_LIMIT,
                Start::With(pool, value) => amounts[*pool] = self.certain(value, &mut Scope::default()),
                Start::Status(status) => statuses.push(*status),
            }
        }
        for setting in with {
            match *setting {
                (Field::Stat(stat), Value::Number(value)) => self.unit(unit).bases[stat] = stored(value),
                (Field::Pool(pool), Value::Number(value)) => amounts[pool] = value,
                (Field::Link(link), Value::Unit(to)) => self.unit(unit).links[link] = to,
                _ => unreachable!("{setting:?} is well typed"),
            }
        }
        for status in statuses {
            self.reach("starts");
            let ends = self.declared_end(status);
            self.hold(unit, status, statuses::Dose { stacks: 1, power: 0, source: Some(unit) }, ends.flatten())?;
        }
        let logged = self.state.log.len();
        for (pool, amount) in amounts.into_iter().enumerate() {
            self.write_pool(unit, pool, amount);
        }
        self.state.log.truncate(logged);
        Ok(unit)
    }

    pub(super) fn unmake(&mut self, unit: Id) {
        self.log("Unmade", &[Some(unit)], &[]);
        self.unit(unit).gone = true;
        self.root.unmade += 1;
    }
}

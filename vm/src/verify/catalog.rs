//! Checks a catalog's declarations, so that nothing after loading needs to.
//!
//! - No list is longer than its [limit](crate::limits), and every index is within its list.
//! - Every number is within its range, every set is in rising order, and no archetype descends from itself.
//! - Every function has exactly one role, and passes [`code`] for it.
//!
//! Linking adds that names are unique and that no stat depends on itself.

use super::checks::{Checked, check_index, check_set, dependency_order, ensure, is_number};
use super::code::{self, Role};
use crate::format::{Archetype, Catalog, Fill, FunctionId, Hook, Lasts, Location, Rules, When, names};
use crate::{Kind, limits, math};

/// Gives the role of each function.
pub(crate) fn verify(catalog: &Catalog) -> Result<Vec<Role>, String> {
    check_sizes(catalog)?;
    let mut verifier = Verifier { catalog, roles: vec![None; catalog.functions.len()] };
    verifier.fields()?;
    verifier.abilities()?;
    for status in &catalog.statuses {
        let lasts = match status.lasts {
            Lasts::Ticks(count) | Lasts::Turns(count) => (1..=math::LONGEST).contains(&count),
            Lasts::Forever | Lasts::UntilTurnStart => true,
        };
        ensure(lasts && (1..=1_000_000_000).contains(&status.stacks), "its time or stacks are out of range")
            .and_then(|()| verifier.rules(&status.rules, status.location))
            .map_err(|problem| format!("in status {:?}, {problem}", status.name))?;
    }
    for archetype in &catalog.archetypes {
        verifier.archetype(archetype).map_err(|problem| format!("in archetype {:?}, {problem}", archetype.name))?;
    }
    let parents: Vec<Vec<u16>> = catalog.archetypes.iter().map(|archetype| archetype.parents.clone()).collect();
    dependency_order(&parents).ok_or("an archetype descends from itself")?;
    verifier.roles.into_iter().collect::<Option<_>>().ok_or_else(|| "a function is never used".to_owned())
}

fn check_sizes(catalog: &Catalog) -> Checked {
    for kind in Kind::ALL {
        let most = if matches!(kind, Kind::Stat | Kind::Pool | Kind::Link) { limits::FIELDS } else { limits::NAMES };
        if names::count(catalog, kind) > most {
            return Err(format!("it has more than {most} of the kind `{kind}`"));
        }
    }
    ensure((1..=limits::NAMES).contains(&catalog.files.len()), "it has no files or too many")?;
    ensure(catalog.reasons.len() <= limits::NAMES, "it has too many reasons")?;
    ensure((1..=limits::RATE).contains(&catalog.rate), "its rate is out of range")?;
    ensure(catalog.constants.iter().all(|&(_, value)| is_number(value)), "a constant is out of range")
}

struct Verifier<'a> {
    catalog: &'a Catalog,
    roles: Vec<Option<Role>>,
}

impl Verifier<'_> {
    fn function(&mut self, id: FunctionId, role: Role) -> Checked {
        match self.roles.get_mut(id as usize).ok_or("a function is missing")?.replace(role) {
            Some(earlier) => ensure(earlier == role, "a function has two roles"),
            None => code::verify(self.catalog, &self.catalog.functions[id as usize], role),
        }
    }

    fn location(&self, location: Location) -> Checked {
        ensure(usize::from(location.file) < self.catalog.files.len(), "a line is in an unknown file")
    }

    fn fields(&mut self) -> Checked {
        let catalog = self.catalog;
        catalog.allegiance.map_or(Ok(()), |link| check_index(catalog, Kind::Link, link))?;
        let mut damage = catalog.damage.clone();
        damage.sort_unstable();
        check_set(catalog, Kind::Pool, damage.into_iter())?;
        catalog.definitions.iter().try_for_each(|definition| self.location(definition.location))?;
        for (column, stat) in (0..).zip(&catalog.stats) {
            ensure(stat.min.into_iter().chain(stat.max).all(is_number), "a bound is out of range")
                .and_then(|()| stat.formula.map_or(Ok(()), |formula| self.function(formula, Role::Derives(column))))
                .map_err(|problem| format!("in stat {:?}, {problem}", stat.name))?;
        }
        for (column, pool) in (catalog.stats.len() as u16..).zip(&catalog.pools) {
            self.function(pool.max, Role::Derives(column))
                .map_err(|problem| format!("in pool {:?}, {problem}", pool.name))?;
        }
        Ok(())
    }

    fn abilities(&mut self) -> Checked {
        for (index, ability) in self.catalog.abilities.iter().enumerate() {
            check_set(self.catalog, Kind::Tag, ability.tags.iter().copied())
                .and_then(|()| self.location(ability.location))
                .and_then(|()| self.function(ability.function, Role::Ability(index as u16)))
                .map_err(|problem| format!("in ability {:?}, {problem}", ability.name))?;
        }
        Ok(())
    }

    fn archetype(&mut self, archetype: &Archetype) -> Checked {
        let catalog = self.catalog;
        check_set(catalog, Kind::Stat, archetype.bases.iter().map(|&(stat, _)| stat))?;
        check_set(catalog, Kind::Pool, archetype.pools.iter().map(|&(pool, _)| pool))?;
        ensure(archetype.bases.iter().all(|&(_, base)| is_number(base)), "a base is out of range")?;
        let in_range = |fill| if let Fill::Amount(amount) = fill { is_number(amount) } else { true };
        ensure(archetype.pools.iter().all(|&(_, fill)| in_range(fill)), "a pool's amount is out of range")?;
        archetype.parents.iter().try_for_each(|&parent| check_index(catalog, Kind::Archetype, parent))?;
        archetype.starts.iter().try_for_each(|&status| check_index(catalog, Kind::Status, status))?;
        self.rules(&archetype.rules, archetype.location)
    }

    fn rules(&mut self, rules: &Rules, location: Location) -> Checked {
        self.location(location)?;
        for tags in [&rules.tags, &rules.blocks, &rules.immune] {
            check_set(self.catalog, Kind::Tag, tags.iter().copied())?;
        }
        check_set(self.catalog, Kind::Ability, rules.grants.iter().copied())?;
        for modifier in &rules.modifiers {
            check_index(self.catalog, Kind::Stat, modifier.stat)?;
            self.function(modifier.function, Role::Derives(modifier.stat))?;
        }
        for every in &rules.every {
            ensure((1..=math::LONGEST).contains(&every.period), "a period is out of range")?;
            self.function(every.function, Role::Block)?;
        }
        for watch in &rules.watches {
            ensure(watch.hook.when <= When::Died, "it watches an event that can't be watched")?;
            ensure(watch.within.is_none_or(is_number), "a range is out of range")?;
            self.hook(&watch.hook)?;
        }
        rules.hooks.iter().try_for_each(|hook| self.hook(hook))
    }

    fn hook(&mut self, hook: &Hook) -> Checked {
        hook.tag.map_or(Ok(()), |tag| check_index(self.catalog, Kind::Tag, tag))?;
        let role = match hook.when {
            When::BeforeApplied | When::BeforeDamaged | When::BeforeDied => Role::Before,
            When::Outgoing | When::Incoming => Role::Rewrite,
            _ => Role::Block,
        };
        self.function(hook.function, role)
    }
}

//! Checks a catalog's declarations, so that nothing after loading needs to.
//!
//! - No list is longer than its [limit](crate::limits), and every index is within its list.
//! - Every number is within its range, and every set is in rising order.
//! - Every function has exactly one role, and passes [`code`] for it.
//!
//! Linking adds that names are unique, that no stat depends on itself, and that no archetype descends from itself.

use super::checks::{Checked, check_declaration, check_index, check_set, ensure, is_number};
use super::code::{self, Role};
use super::descriptions;
use crate::format::{Archetype, Aura, Catalog, Copies, Declaration, Extent, Fill, FunctionId, Hook, Lasts, Later};
use crate::format::{Location, ModifierKind, Parameter, Rules, Status, TimeUnit, Timing, Type, names};
use crate::{Kind, limits, math};

/// Gives the role of each function.
pub(crate) fn verify(catalog: &Catalog) -> Result<Vec<Role>, String> {
    check_sizes(catalog)?;
    let mut verifier = Verifier { catalog, roles: vec![None; catalog.functions.len()], is_lent: false };
    verifier.fields()?;
    verifier.abilities()?;
    for event in &catalog.events {
        check_values(&event.values)
            .and_then(|()| verifier.location(event.location))
            .map_err(|problem| format!("in event {:?}, {problem}", event.name))?;
    }
    for status in &catalog.statuses {
        verifier.status(status).map_err(|problem| format!("in status {:?}, {problem}", status.name))?;
    }
    for archetype in &catalog.archetypes {
        verifier.archetype(archetype).map_err(|problem| format!("in archetype {:?}, {problem}", archetype.name))?;
    }
    for (index, later) in catalog.laters.iter().enumerate() {
        verifier.later(later).map_err(|problem| format!("in `after` {index}, {problem}"))?;
    }
    check_carrying(catalog)?;
    descriptions::verify(catalog)?;
    for rename in &catalog.renames {
        let kind = Kind::SAVED.into_iter().find(|&kind| kind as u8 == rename.kind);
        check_index(catalog, kind.ok_or("something is renamed that no save holds")?, rename.new)?;
    }
    // Last, so that a function which any other rule shares has been held to that rule's terms.
    verifier.lendings()?;
    verifier.roles.into_iter().collect::<Option<_>>().ok_or_else(|| "a function is never used".to_owned())
}

fn check_carrying(catalog: &Catalog) -> Checked {
    // After pass n, those are left that carry a chain of n things or more.
    let mut is_left = vec![true; catalog.archetypes.len()];
    for _ in 0..=limits::CARRYING {
        let carries_one = |own: &Archetype| own.carries.iter().any(|carried| is_left[usize::from(carried.thing)]);
        is_left = catalog.archetypes.iter().map(carries_one).collect();
        if !is_left.contains(&true) {
            return Ok(());
        }
    }
    Err("an archetype carries itself, or too long a chain of things".to_owned())
}

fn check_names(parameters: &[Parameter]) -> Checked {
    ensure(parameters.len() <= limits::VALUES, "it has too many values")?;
    ensure(parameters.iter().all(|own| own.kind != Type::Handful), "a value is a handful")?;
    let mut names: Vec<&String> = parameters.iter().map(|own| &own.name).collect();
    names.sort_unstable();
    ensure(names.is_sorted_by(|a, b| a < b), "two of its values have one name")
}

fn check_values(values: &[Parameter]) -> Checked {
    ensure(values.iter().all(|value| value.kind != Type::Condition), "a value is a condition")?;
    check_names(values)
}

fn types(parameters: &[Parameter]) -> impl Iterator<Item = Type> {
    parameters.iter().map(|own| own.kind)
}

fn check_sizes(catalog: &Catalog) -> Checked {
    Kind::ALL.into_iter().try_for_each(|kind| super::check_count(kind, names::count(catalog, kind)))?;
    ensure((1..=limits::NAMES).contains(&catalog.files.len()), "it has no files or too many")?;
    ensure(catalog.reasons.len() <= limits::NAMES, "it has too many reasons")?;
    ensure((1..=limits::RATE).contains(&catalog.rate), "its rate is out of range")?;
    ensure(catalog.constants.iter().all(|&(_, value)| is_number(value)), "a constant is out of range")
}

struct Verifier<'a> {
    catalog: &'a Catalog,
    roles: Vec<Option<Role>>,
    is_lent: bool,
}

impl Verifier<'_> {
    fn function(&mut self, id: FunctionId, role: Role, arguments: impl IntoIterator<Item = Type>) -> Checked {
        let function = self.catalog.functions.get(id as usize).ok_or("a function is missing")?;
        let found = function.argument_types();
        let fits = found.len() == usize::from(function.arguments) && found.iter().copied().eq(arguments);
        ensure(fits, "a function's arguments aren't those of its rule")?;
        match self.roles[id as usize].replace(role) {
            Some(earlier) => ensure(earlier == role, "a function has two roles"),
            None => code::verify_lent(self.catalog, function, role, self.is_lent),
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
        let is_declared = |&(tag, parent): &(u16, u16)| usize::from(tag.max(parent)) < catalog.tags.len();
        let parents = &catalog.tag_parents;
        ensure(parents.iter().all(is_declared) && parents.is_sorted(), "a tag's parent is missing or out of order")?;
        catalog.definitions.iter().try_for_each(|definition| self.location(definition.location))?;
        for (column, stat) in (0..).zip(&catalog.stats) {
            ensure(stat.min.into_iter().chain(stat.max).all(is_number), "a bound is out of range")
                .and_then(|()| stat.formula.map_or(Ok(()), |formula| self.function(formula, Role::Derives(column), [])))
                .map_err(|problem| format!("in stat {:?}, {problem}", stat.name))?;
        }
        for (column, pool) in (catalog.stats.len() as u16..).zip(&catalog.pools) {
            self.function(pool.max, Role::Derives(column), [])
                .map_err(|problem| format!("in pool {:?}, {problem}", pool.name))?;
        }
        Ok(())
    }

    fn abilities(&mut self) -> Checked {
        for (index, ability) in self.catalog.abilities.iter().enumerate() {
            check_set(self.catalog, Kind::Tag, ability.tags.iter().copied())
                .and_then(|()| self.location(ability.location))
                .and_then(|()| self.function(ability.function, Role::Ability(index as u16), []))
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
        for carried in &archetype.carries {
            self.thing(carried.thing).and_then(|_| check_index(catalog, Kind::Zone, carried.zone))?;
        }
        self.rules(&archetype.rules, archetype.location, &[])
    }

    fn thing(&self, index: u16) -> Result<Location, String> {
        let thing = self.catalog.archetypes.get(usize::from(index)).filter(|own| own.is_thing);
        Ok(thing.ok_or("a thing is missing")?.location)
    }

    fn lendings(&mut self) -> Checked {
        let Catalog { lendings, statuses, .. } = self.catalog;
        let is_sorted = lendings.is_sorted_by(|a, b| (a.thing, a.zone) < (b.thing, b.zone));
        ensure(
            is_sorted && statuses.len() + lendings.len() <= limits::NAMES,
            "its lendings are too many or out of order",
        )?;
        self.is_lent = true;
        for lending in lendings {
            check_index(self.catalog, Kind::Zone, lending.zone)?;
            let location = self.thing(lending.thing)?;
            self.rules(&lending.rules, location, &[])
                .map_err(|problem| format!("in {:?}, {problem}", self.catalog.lending_name(lending)))?;
        }
        Ok(())
    }

    fn status(&mut self, status: &Status) -> Checked {
        let lasts = match status.lasts {
            Lasts::Ticks(count) | Lasts::Turns(count) => (1..=math::LONGEST).contains(&count),
            _ => true,
        };
        ensure(lasts && (1..=1_000_000_000).contains(&status.stacks), "its time or stacks are out of range")?;
        ensure(status.copies != Copies::PerApply(0), "it can have no copy")?;
        check_values(&status.values)?;
        self.rules(&status.rules, status.location, &status.values)
    }

    fn later(&mut self, later: &Later) -> Checked {
        check_declaration(self.catalog, later.owner)?;
        match later.status {
            Some(status) => check_index(self.catalog, Kind::Status, status),
            None => ensure(later.otherwise.is_none(), "it has an `else` but no status"),
        }?;
        check_names(&later.names)?;
        let ability = if let Declaration::Ability(index) = later.owner { Some(index) } else { None };
        later.blocks().try_for_each(|block| self.function(block, Role::Later { ability }, types(&later.names)))
    }

    fn sets(&self, grants: &[u16], tags: &[&Vec<u16>]) -> Checked {
        tags.iter().try_for_each(|tags| check_set(self.catalog, Kind::Tag, tags.iter().copied()))?;
        check_set(self.catalog, Kind::Ability, grants.iter().copied())
    }

    /// `values` are those of the status whose rules they are.
    fn rules(&mut self, rules: &Rules, location: Location, values: &[Parameter]) -> Checked {
        self.location(location)?;
        self.sets(&rules.grants, &[&rules.tags, &rules.blocks, &rules.immune])?;
        for condition in &rules.conditions {
            self.sets(&condition.grants, &[&condition.blocks, &condition.immune])?;
            self.function(condition.function, Role::Condition, types(values))?;
        }
        let mut conditions = (rules.modifiers.iter().map(|own| own.condition))
            .chain(rules.every.iter().map(|own| own.condition))
            .chain(rules.auras.iter().map(|own| own.condition))
            .chain(rules.all_hooks().map(|own| own.condition))
            .flatten();
        ensure(conditions.all(|index| usize::from(index) < rules.conditions.len()), "a rule's `while` is missing")?;
        for modifier in &rules.modifiers {
            check_index(self.catalog, Kind::Stat, modifier.stat)?;
            ensure(modifier.over.is_none() || modifier.kind == ModifierKind::Scale, "only a `scale` has an `over`")?;
            for function in [modifier.function].into_iter().chain(modifier.over) {
                self.function(function, Role::Derives(modifier.stat), types(values))?;
            }
        }
        for every in &rules.every {
            ensure((1..=math::LONGEST).contains(&every.period), "a period is out of range")?;
            self.function(every.function, Role::Block, types(values))?;
            if let Some((pace, unit)) = every.pace {
                ensure(unit != TimeUnit::Turns, "an `every` counts turns")?;
                ensure(rules.every.len() <= limits::PACED_BEATS, "it has too many `every` blocks")?;
                self.function(pace, Role::Rewrite, types(values))?;
            }
        }
        for watch in &rules.watches {
            ensure(watch.hook.when.can_be_watched(), "it watches an event that can't be watched")?;
            ensure(watch.within.is_none_or(is_number), "a range is out of range")?;
        }
        rules.auras.iter().try_for_each(|aura| self.aura(aura, values))?;
        rules.all_hooks().try_for_each(|hook| self.hook(hook, values))
    }

    fn aura(&mut self, aura: &Aura, values: &[Parameter]) -> Checked {
        check_index(self.catalog, Kind::Status, aura.status)?;
        let given = &self.catalog.statuses[usize::from(aura.status)];
        ensure(given.copies == Copies::PerSource, "an aura's status lacks a copy for each source")?;
        match aura.extent {
            Extent::Everywhere => Ok(()),
            Extent::Near(within) => ensure(is_number(within), "a range is out of range"),
            Extent::Computed(id) => self.function(id, Role::Aura, types(values).chain([Type::Number, Type::Place])),
        }?;
        self.function(aura.function, Role::Aura, types(values).chain([Type::Number]).chain(types(&given.values)))
    }

    fn hook(&mut self, hook: &Hook, values: &[Parameter]) -> Checked {
        let of_event = if hook.when.is_declared() {
            let event = hook.tag.and_then(|event| self.catalog.events.get(usize::from(event)));
            &event.ok_or("a rule's event is missing")?.values[..]
        } else {
            hook.tag.map_or(Ok(()), |tag| check_index(self.catalog, Kind::Tag, tag))?;
            &[]
        };
        let (role, is_trigger) = match hook.when {
            when if when.is_trigger() => (Role::Block, true),
            when if when.is_before() => (Role::Before, false),
            _ => (Role::Rewrite, false),
        };
        let fits = if is_trigger { hook.timing == Timing::Usual } else { !hook.even_dead && hook.repeats == 0 };
        ensure(fits, "a rule has a word that its kind can't have")?;
        self.function(hook.function, role, types(values).chain(types(of_event)))
    }
}

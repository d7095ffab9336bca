//! What each function is, in a designer's words.

use crate::format::{Catalog, FunctionId, Hook, ModifierKind, Relation, Rules, Timing};

/// A name for each function, such as "`on ally died` of Soldier".
pub(super) fn name_functions(catalog: &Catalog) -> Box<[String]> {
    let mut names = vec![String::new(); catalog.functions.len()];
    let mut name = |id: FunctionId, text: &dyn Fn() -> String| {
        if names[id as usize].is_empty() {
            names[id as usize] = text();
        }
    };
    catalog.abilities.iter().for_each(|own| name(own.function, &|| format!("ability {}", own.name)));
    catalog.pools.iter().for_each(|own| name(own.max, &|| format!("the max of {}", own.name)));
    for stat in &catalog.stats {
        stat.formula.inspect(|&id| name(id, &|| format!("the formula of {}", stat.name)));
    }
    // An archetype has all its ancestors' rules, so of those that have a rule, the one with the fewest declared it.
    let count = |rules: &Rules| {
        rules.all_hooks().count()
            + rules.every.len()
            + rules.modifiers.len()
            + rules.conditions.len()
            + rules.auras.len()
    };
    let mut archetypes: Vec<_> = catalog.archetypes.iter().collect();
    archetypes.sort_by_key(|own| (count(&own.rules), own.parents.len()));
    let archetypes = archetypes.into_iter().map(|own| (&own.name, &own.rules));
    let mut lendings = Vec::from_iter(catalog.lendings.iter().map(|own| (catalog.lending_name(own), own)));
    lendings.sort_by_key(|(_, own)| (count(&own.rules), catalog.archetypes[usize::from(own.thing)].parents.len()));
    let held = catalog.statuses.iter().map(|own| (&own.name, &own.rules));
    for (owner, rules) in archetypes.chain(held).chain(lendings.iter().map(|(name, own)| (name, &own.rules))) {
        let mut rule = |id, head: &dyn Fn() -> String| name(id, &|| format!("`{}` of {owner}", head()));
        rules.hooks.iter().for_each(|hook| rule(hook.function, &|| head(catalog, hook, None)));
        rules.watches.iter().for_each(|own| rule(own.hook.function, &|| head(catalog, &own.hook, Some(own.relation))));
        for every in &rules.every {
            let head = || match every.pace {
                Some(_) => "every".to_owned(),
                None => format!("every {} tick{}", every.period, if every.period == 1 { "" } else { "s" }),
            };
            [every.function].into_iter().chain(every.pace.map(|pace| pace.0)).for_each(|id| rule(id, &head));
        }
        for modifier in &rules.modifiers {
            let word = match modifier.kind {
                ModifierKind::Add => "add",
                ModifierKind::Boost => "boost",
                ModifierKind::Scale => "scale",
                ModifierKind::Fix => "fix",
            };
            let head = || format!("{word} {}", catalog.stats[usize::from(modifier.stat)].name);
            [modifier.function].into_iter().chain(modifier.over).for_each(|id| rule(id, &head));
        }
        rules.conditions.iter().for_each(|own| rule(own.function, &|| format!("while {}", own.text)));
        for aura in &rules.auras {
            let head = || format!("aura {}", catalog.statuses[usize::from(aura.status)].name);
            aura.functions().for_each(|id| rule(id, &head));
        }
    }
    for later in &catalog.laters {
        let owner = catalog.name_of(later.owner);
        name(later.function, &|| format!("`after` of {owner}"));
        later.otherwise.inspect(|&id| name(id, &|| format!("the `else` of an `after` of {owner}")));
    }
    names.into()
}

fn head(catalog: &Catalog, hook: &Hook, watched: Option<Relation>) -> String {
    let (word, event) = hook.when.words();
    let timing = match hook.timing {
        Timing::Early => "early",
        Timing::Usual => "",
        Timing::Late => "late",
    };
    let whose = match watched {
        None => "",
        Some(Relation::Any) => "unit",
        Some(Relation::Ally) => "ally",
        Some(Relation::Enemy) => "enemy",
    };
    let tag = hook.tag.map_or("", |tag| match hook.when.is_declared() {
        true => &catalog.events[usize::from(tag)].name,
        false => catalog.tag_name(tag),
    });
    [timing, word, whose, event, tag].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

//! What each function is, in a designer's words.

use crate::format::{Catalog, FunctionId, Hook, ModifierKind, Relation, Rules, When};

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
    let count = |rules: &Rules| rules.hooks.len() + rules.watches.len() + rules.every.len() + rules.modifiers.len();
    let mut archetypes: Vec<_> = catalog.archetypes.iter().collect();
    archetypes.sort_by_key(|own| (count(&own.rules), own.parents.len()));
    let archetypes = archetypes.into_iter().map(|own| (&own.name, &own.rules));
    for (owner, rules) in archetypes.chain(catalog.statuses.iter().map(|own| (&own.name, &own.rules))) {
        let mut rule = |id, head: &dyn Fn() -> String| name(id, &|| format!("`{}` of {owner}", head()));
        rules.hooks.iter().for_each(|hook| rule(hook.function, &|| head(catalog, hook, None)));
        rules.watches.iter().for_each(|own| rule(own.hook.function, &|| head(catalog, &own.hook, Some(own.relation))));
        for every in &rules.every {
            rule(every.function, &|| {
                format!("every {} tick{}", every.period, if every.period == 1 { "" } else { "s" })
            });
        }
        for modifier in &rules.modifiers {
            let word = match modifier.kind {
                ModifierKind::Add => "add",
                ModifierKind::Boost => "boost",
                ModifierKind::Scale => "scale",
            };
            rule(modifier.function, &|| format!("{word} {}", catalog.stats[usize::from(modifier.stat)].name));
        }
    }
    names.into()
}

fn head(catalog: &Catalog, hook: &Hook, watched: Option<Relation>) -> String {
    let (word, event) = match hook.when {
        When::TurnStart => ("on ", "turn start"),
        When::TurnEnd => ("on ", "turn end"),
        When::Acted => ("on ", "acted"),
        When::Dealt => ("on ", "dealt"),
        When::Damaged => ("on ", "damaged"),
        When::Killed => ("on ", "killed"),
        When::Died => ("on ", "died"),
        When::Applied => ("on ", "applied"),
        When::Removed => ("on ", "removed"),
        When::BeforeApplied => ("before ", "applied"),
        When::BeforeDamaged => ("before ", "damaged"),
        When::BeforeDied => ("before ", "died"),
        When::Outgoing => ("", "outgoing"),
        When::Incoming => ("", "incoming"),
    };
    let whose = match watched {
        None => "",
        Some(Relation::Any) => "unit ",
        Some(Relation::Ally) => "ally ",
        Some(Relation::Enemy) => "enemy ",
    };
    let tag = hook.tag.map_or_else(String::new, |tag| format!(" {}", catalog.tag_name(tag)));
    format!("{word}{whose}{event}{tag}")
}

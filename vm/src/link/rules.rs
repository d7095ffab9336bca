//! The rules of an archetype or a status, indexed by what asks for them.

use super::cost;
use super::hooks::{Hooks, Owner, Rewriting};
use super::layout::{Layout, constant_result};
use crate::format::{Catalog, Every, FunctionId, Hook, Instr, ModifierKind, Rules, Watch, When};
use crate::types::IdSet;

/// Rule sets with the same damage rules are a *class*, so that a unit's can be told in one word, a bit for each. Past
/// this many they all share the next bit.
pub const MOST_CLASSES: usize = 62;

pub struct Modifier {
    pub stat: u16,
    pub kind: ModifierKind,
    pub function: FunctionId,
    /// What its function gives, if that is a constant.
    pub constant: Option<i64>,
}

pub struct RuleSet {
    pub hooks: Hooks,
    /// See [`cost::bulk`].
    pub bulk: u32,
    /// The events that it watches.
    pub watched: Hooks,
    /// A status's own name is among them.
    pub tags: IdSet,
    pub grants: IdSet,
    pub blocks: IdSet,
    pub immune: IdSet,
    pub every: Box<[Every]>,
    pub watches: Box<[Watch]>,
    /// By stat, and then in rule order.
    pub modifiers: Box<[Modifier]>,
    /// Those of its tags that a stat or a max is computed from.
    pub read_tags: Box<[u16]>,
    /// The bit of its class for `outgoing` and for `incoming`, or 0 if it has no such rule.
    pub classes: [u64; 2],
    /// By event, and then in rule order.
    by_event: Box<[Hook]>,
    /// Where each event's hooks start, and then where the last end.
    starts: [u32; When::Incoming as usize + 2],
}

impl RuleSet {
    /// `name` is a status's own tag.
    pub(super) fn new(catalog: &Catalog, layout: &Layout, rules: &Rules, name: Option<u16>) -> Self {
        let owner = if name.is_some() { Owner::Statuses } else { Owner::Archetype };
        let function = |id: FunctionId| &catalog.functions[id as usize];
        let mut modifier_code = rules.modifiers.iter().flat_map(|modifier| &function(modifier.function).code);
        let kinds = [
            (!rules.immune.is_empty(), Hooks::IMMUNE),
            (!rules.blocks.is_empty(), Hooks::BLOCKS),
            (!rules.watches.is_empty(), Hooks::WATCHES),
            (!rules.modifiers.is_empty(), Hooks::MODIFIERS),
            (cost::bulk(rules) > cost::BULKY, Hooks::BULKY),
            (name.is_some(), Hooks::STATUSES),
            (name.is_some() && !rules.grants.is_empty(), Hooks::GRANTS),
            (layout.has_pool_modifiers && modifier_code.any(|it| matches!(it, Instr::Pool { .. })), Hooks::READS_POOLS),
        ];
        let events = rules.hooks.iter().map(|&Hook { when, .. }| match when {
            When::Outgoing | When::Incoming => Hooks::rewriting(Rewriting { when, owner }),
            _ => Hooks::on(when),
        });
        let mut by_event = rules.hooks.clone();
        by_event.sort_by_key(|hook| hook.when);
        let mut modifiers: Vec<Modifier> = (rules.modifiers.iter())
            .map(|own| {
                let constant = constant_result(function(own.function));
                Modifier { stat: own.stat, kind: own.kind, function: own.function, constant }
            })
            .collect();
        modifiers.sort_by_key(|modifier| modifier.stat);
        let tags = IdSet::new(rules.tags.iter().copied().chain(name));
        let set = |ids: &[u16]| IdSet::new(ids.iter().copied());
        let hooks = kinds.into_iter().filter_map(|(has, bit)| has.then_some(bit)).chain(events);
        Self {
            hooks: hooks.fold(Hooks::NONE, Hooks::or),
            bulk: cost::bulk(rules),
            watched: rules.watches.iter().map(|watch| Hooks::on(watch.hook.when)).fold(Hooks::NONE, Hooks::or),
            read_tags: tags.ids().filter(|&tag| !layout.tag_readers[usize::from(tag)].is_empty()).collect(),
            tags,
            grants: set(&rules.grants),
            blocks: set(&rules.blocks),
            immune: set(&rules.immune),
            every: rules.every[..].into(),
            watches: rules.watches[..].into(),
            modifiers: modifiers.into(),
            classes: [0; 2],
            starts: std::array::from_fn(|when| by_event.partition_point(|hook| (hook.when as usize) < when) as u32),
            by_event: by_event.into(),
        }
    }

    /// Its rules about one of its unit's own events.
    pub fn on(&self, when: When) -> &[Hook] {
        &self.by_event[self.starts[when as usize] as usize..self.starts[when as usize + 1] as usize]
    }

    /// The functions of those that answer an event with these tags.
    pub fn answering<'a>(&'a self, when: When, tags: &'a IdSet) -> impl Iterator<Item = FunctionId> + Clone + 'a {
        self.on(when).iter().filter(|hook| tags.admits(hook.tag)).map(|hook| hook.function)
    }

    pub fn modifiers_of(&self, stat: u16) -> impl Iterator<Item = &Modifier> {
        self.modifiers.iter().skip_while(move |own| own.stat < stat).take_while(move |own| own.stat == stat)
    }
}

/// Sorts rule sets into classes, and gives the index of one member of each. Statuses have inputs of their own, and
/// so never share a class.
pub(super) fn classify(sets: &mut [RuleSet], rewriting: Rewriting) -> Vec<u16> {
    let (mut members, when): (Vec<u16>, _) = (Vec::new(), rewriting.when);
    for index in 0..sets.len() {
        let own = sets[index].on(when);
        if !own.is_empty() {
            let is_alike =
                |&member: &u16| rewriting.owner == Owner::Archetype && sets[usize::from(member)].on(when) == own;
            let class = members.iter().position(is_alike).unwrap_or(members.len());
            if class == members.len() && class < MOST_CLASSES {
                members.push(index as u16);
            }
            sets[index].classes[rewriting.direction()] = 1 << class;
        }
    }
    members
}

//! The rules of an archetype or a status, indexed by what asks for them.

use super::auras::{Concern, judging_functions};
use super::cost;
use super::hooks::{Hooks, Owner, Rewriting};
use super::layout::{Layout, constant_result};
use crate::format::{
    self, Aura, Catalog, Condition, Copies, Every, FunctionId, Hook, Instr, Relation, Rules, Timing, Watch, When,
};
use crate::types::{IdSet, TagsId};

/// Rule sets with the same damage rules are a *class*, so that a unit's can be told in one word, a bit for each. Past
/// this many they all share the next bit.
pub const MOST_CLASSES: usize = 62;

pub struct Modifier {
    pub rule: format::Modifier,
    /// What its function gives, if that is a constant.
    pub constant: Option<i64>,
}

/// What stands directly in a `while`.
pub struct ConditionalSets {
    pub function: FunctionId,
    pub grants: IdSet,
    pub blocks: IdSet,
    pub immune: IdSet,
}

#[derive(Default)]
pub struct RuleSet {
    pub hooks: Hooks,
    /// See [`cost::bulk`].
    pub bulk: u32,
    /// The events that it watches.
    pub watched: Hooks,
    /// A status's own name is among them.
    pub tags: IdSet,
    /// The same, if any rule hears of a status being received.
    pub tags_id: TagsId,
    pub grants: IdSet,
    pub blocks: IdSet,
    pub immune: IdSet,
    pub conditions: Box<[ConditionalSets]>,
    /// The `grants`, `blocks` and `immune` of all those together.
    pub if_any_holds: Option<Box<[IdSet; 3]>>,
    pub auras: Box<[Aura]>,
    /// Its `even dead` triggers, each with whether it watches others.
    pub even_dead: Box<[(Watch, bool)]>,
    /// How many values each copy has.
    pub values: u16,
    /// Whether the duration of any of its `every` blocks isn't constant.
    pub has_paces: bool,
    /// Whether auras give it.
    pub is_of_aura: bool,
    /// Whether an `after` can be tied to it.
    pub has_tied_after: bool,
    /// Whether it is a status with at most one copy, which has nothing beside its stacks, power, source and time, and no
    /// `before` block on others.
    pub is_simple: bool,
    /// Whether it is simple, and nothing about auras, `only highest`, a source's turn, `gained` or `received` concerns it.
    pub is_plain: bool,
    /// Of any change to a copy.
    pub concern: Concern,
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
    starts: [u32; When::COUNT + 1],
}

impl RuleSet {
    /// Has each modifier be run, even one that is constant.
    pub(super) fn forget_constants(&mut self) {
        self.modifiers.iter_mut().for_each(|modifier| modifier.constant = None);
    }

    /// The rules of an archetype, or of this status or lending.
    pub(super) fn new(catalog: &Catalog, layout: &Layout, rules: &Rules, status: Option<u16>) -> Self {
        let owner = if status.is_some() { Owner::Statuses } else { Owner::Archetype };
        let declared = status.and_then(|index| Some((catalog.statuses.get(usize::from(index))?, index)));
        let (is_held, is_lent) = (status.is_some(), status.is_some() && declared.is_none());
        let (status, name) = declared.map(|(status, index)| (status, catalog.tag_of_status(index))).unzip();
        let function = |id: FunctionId| &catalog.functions[id as usize];
        let of_modifiers = rules.modifiers.iter().flat_map(|own| {
            let condition = own.condition.map(|index| rules.conditions[usize::from(index)].function);
            [Some(own.function), own.over, condition].into_iter().flatten()
        });
        let mut settled: Vec<FunctionId> =
            of_modifiers.chain(judging_functions(rules).filter(|_| layout.auras.has_auras())).collect();
        settled.sort_unstable();
        settled.dedup();
        let mut modifier_code = settled.into_iter().flat_map(|id| &function(id).code);
        let conditional =
            |set: fn(&format::Condition) -> &Vec<u16>| rules.conditions.iter().any(|own| !set(own).is_empty());
        let is_reordered = |hook: &Hook| {
            matches!(hook.when, When::Outgoing | When::Incoming) && (hook.timing != Timing::Usual || is_lent)
        };
        let kinds = [
            (!rules.immune.is_empty() || conditional(|own| &own.immune), Hooks::IMMUNE),
            (!rules.blocks.is_empty() || conditional(|own| &own.blocks), Hooks::BLOCKS),
            (!rules.watches.is_empty(), Hooks::WATCHES),
            (!rules.auras.is_empty(), Hooks::AURAS),
            (rules.hooks.iter().any(is_reordered), Hooks::REORDERED),
            (!rules.modifiers.is_empty(), Hooks::MODIFIERS),
            (cost::bulk(rules) > cost::BULKY, Hooks::BULKY),
            (is_held, Hooks::STATUSES),
            (is_lent, Hooks::LENT),
            (is_held && !rules.grants.is_empty() || conditional(|own| &own.grants), Hooks::GRANTS),
            (layout.has_pool_modifiers && modifier_code.any(|it| matches!(it, Instr::Pool { .. })), Hooks::READS_POOLS),
        ];
        let events = rules.hooks.iter().map(|&Hook { when, .. }| match when {
            When::Outgoing | When::Incoming => Hooks::rewriting(Rewriting { when, owner }),
            _ => Hooks::on(when),
        });
        let mut by_event = rules.hooks.clone();
        by_event.sort_by_key(|hook| hook.when);
        let mut modifiers: Vec<Modifier> = (rules.modifiers.iter())
            .map(|&rule| Modifier { rule, constant: constant_result(function(rule.function)) })
            .collect();
        modifiers.sort_by_key(|modifier| modifier.rule.stat);
        let tags = IdSet::new(rules.tags.iter().copied().chain(name));
        let set = |ids: &[u16]| IdSet::new(ids.iter().copied());
        let hooks = kinds.into_iter().filter_map(|(has, bit)| has.then_some(bit)).chain(events);
        let own = rules.hooks.iter().map(|&hook| (Watch { hook, relation: Relation::Any, within: None }, false));
        let even_dead = own.chain(rules.watches.iter().map(|&watch| (watch, true))).filter(|own| own.0.hook.even_dead);
        let (values, has_paces) =
            (status.map_or(0, |own| own.values.len() as u16), rules.every.iter().any(|own| own.pace.is_some()));
        let conditions = rules.conditions.iter().map(|own| ConditionalSets {
            function: own.function,
            grants: set(&own.grants),
            blocks: set(&own.blocks),
            immune: set(&own.immune),
        });
        let all = |ids: fn(&Condition) -> &Vec<u16>| IdSet::new(rules.conditions.iter().flat_map(ids).copied());
        Self {
            tags_id: TagsId::NONE,
            conditions: conditions.collect(),
            if_any_holds: (!rules.conditions.is_empty())
                .then(|| Box::new([all(|own| &own.grants), all(|own| &own.blocks), all(|own| &own.immune)])),
            auras: rules.auras[..].into(),
            even_dead: even_dead.collect(),
            values,
            has_paces,
            is_of_aura: false,
            has_tied_after: false,
            is_plain: false,
            is_simple: status.is_some_and(|own| own.copies == Copies::One)
                && values == 0
                && !has_paces
                && rules.watches.iter().all(|watch| watch.hook.when.is_trigger()),
            concern: layout.auras.of_status(rules, tags.ids()),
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
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn on(&self, when: When) -> &[Hook] {
        &self.by_event[self.starts[when as usize] as usize..self.starts[when as usize + 1] as usize]
    }

    /// Those that answer an event with these tags, if their `while` holds.
    pub fn answering<'a>(&'a self, when: When, tags: &'a IdSet) -> impl Iterator<Item = &'a Hook> + Clone + 'a {
        self.on(when).iter().filter(|hook| tags.admits(hook.tag))
    }

    /// Its rules about such an event of others.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn watching(&self, when: When) -> impl Iterator<Item = &Watch> {
        let watches = if self.watched.any(Hooks::on(when)) { &self.watches[..] } else { &[] };
        watches.iter().filter(move |watch| watch.hook.when == when)
    }

    pub fn modifiers_of(&self, stat: u16) -> impl Iterator<Item = &Modifier> {
        self.modifiers.iter().skip_while(move |own| own.rule.stat < stat).take_while(move |own| own.rule.stat == stat)
    }
}

/// Sorts rule sets into classes, and gives the index of one member of each. Statuses have inputs of their own, and
/// so never share a class.
pub(super) fn classify(sets: &mut [RuleSet], rewriting: Rewriting) -> Vec<u16> {
    let (mut members, when): (Vec<u16>, _) = (Vec::new(), rewriting.when);
    for index in 0..sets.len() {
        let own = sets[index].on(when);
        if !own.is_empty() && !sets[index].hooks.any(Hooks::LENT) {
            let is_alike = |&member: &u16| {
                rewriting.owner == Owner::Archetype
                    && sets[usize::from(member)].on(when) == own
                    && own.iter().all(|hook| hook.condition.is_none())
            };
            let class = members.iter().position(is_alike).unwrap_or(members.len());
            if class == members.len() && class < MOST_CLASSES {
                members.push(index as u16);
            }
            sets[index].classes[rewriting.direction()] = 1 << class;
        }
    }
    members
}

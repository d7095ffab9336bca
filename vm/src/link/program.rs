//! A verified catalog with all that is derived from it.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::auras::Concern;
use super::heirs::Heirs;
use super::hooks::{Hooks, Owner, Rewriting};
use super::indexing::Indexing;
use super::layout::{Column, Layout, PoolLayout};
use super::{code::Code, code::Form, cost, flow::Analysis, liveness::Uses, origins, rules::RuleSet, rules::classify};
use crate::format::names::{self, Names};
use crate::format::{Ability, Archetype, Catalog, Class, Copies, Function, FunctionId, Hook, Lasts, Later, Location};
use crate::format::{Instr, Lending, Renew, Rules, Status, When, input};
use crate::math::Range;
use crate::verify::verify_catalog;
use crate::{Error, Id, Kind, hashing::absorb_bytes, types::IdSet, types::TagsId, verify::Role};

/// The most words in the table of archetypes' traits. Grants that don't fit are looked up in the rule sets.
const MOST_TRAITS: usize = 1 << 20;

/// What is derived from one function. Each part is made on first use, so that loading costs little for each ability.
struct Derived {
    role: Role,
    optimized: OnceLock<Box<Code>>,
    as_written: OnceLock<Box<Code>>,
    analysis: OnceLock<Box<Analysis>>,
}

pub struct Program {
    pub catalog: Catalog,
    /// A hash of all the names, which every id carries.
    pub stamp: u32,
    /// A hash of the names that make up a unit, which sets this catalog's unit handles apart from another's.
    pub unit_salt: u64,
    pub(crate) names: Names,
    pub layout: Layout,
    pub coverage: Option<super::Coverage>,
    pub archetype_rules: Vec<RuleSet>,
    /// Each status's, and then each lending's. A unit holds lent rules as a copy, whose `status` is such an index.
    pub status_rules: Vec<RuleSet>,
    /// The terms of those copies.
    lent: Vec<Status>,
    pub has_things: bool,
    /// Those of a copy that isn't in force.
    pub no_rules: RuleSet,
    /// A row of `traits_width` words for each archetype: its two `classes` of rules, and then a bit for each
    /// ability that it grants.
    pub traits: Box<[i64]>,
    pub traits_width: usize,
    /// For each `Rewriting`, an archetype or a status of each class.
    pub classes: [Vec<u16>; 4],
    /// Each set of tags that an event can have, sorted.
    pub tag_sets: Vec<IdSet>,
    /// For each declared event, the set that has its index, which its rules take as their tag.
    pub event_tags: Vec<TagsId>,
    /// The kinds of rule that any unit can have, and any status.
    pub hooks: Hooks,
    pub status_hooks: Hooks,
    /// The events that any rule watches, or that the dead may answer.
    pub watched: Hooks,
    /// Whether any rule answers `hit` or `struck`.
    pub hears_hits: bool,
    /// Whether any rule is `even dead`.
    pub has_even_dead: bool,
    /// Whether any status lasts until a turn's end, or until a turn of its source.
    pub has_turn_waits: bool,
    pub has_source_waits: bool,
    /// Whether any `every` has a pace, and whether there is any `while`.
    pub has_paces: bool,
    pub has_conditions: bool,
    /// The most bulk that a unit can have, unless it is bulky with many copies of one status; and about the most work of
    /// settling one and of rewriting a hit.
    pub most_bulk: i64,
    pub most_settling: i64,
    most_rewriting: i64,
    /// Each world shares it.
    pub indexing: Arc<Indexing>,
    /// Whether no statement can set off a block or a query, so that code takes only its own steps.
    pub is_quiet: bool,
    derived: Box<[Derived]>,
    /// For each description, the code of its text.
    texts: Box<[OnceLock<Box<Code>>]>,
    function_names: OnceLock<Box<[String]>>,
    inert_columns: OnceLock<Arc<[bool]>>,
    file_hash: OnceLock<u64>,
    pub heirs: Heirs,
    /// The tags of the `before acted` rules, as a sorted set.
    cancelled: Vec<Option<u16>>,
}

impl Program {
    pub fn new(catalog: Catalog) -> Result<Self, String> {
        let roles = verify_catalog(&catalog)?;
        Self::with_roles(catalog, roles)
    }

    /// The same rules with verified scripts as their last functions, which a forecast can then pause in.
    pub fn with_functions(&self, more: impl Iterator<Item = (Function, Role)>) -> Result<Self, String> {
        let (mut catalog, mut roles) = (self.catalog.clone(), Vec::from_iter(self.derived.iter().map(|own| own.role)));
        for (function, role) in more {
            catalog.functions.push(function);
            roles.push(role);
        }
        Self::with_roles(catalog, roles)
    }

    fn with_roles(catalog: Catalog, roles: Vec<Role>) -> Result<Self, String> {
        let layout = Layout::new(&catalog, &roles)?;
        let link = |rules, name| RuleSet::new(&catalog, &layout, rules, name);
        let mut archetype_rules: Vec<RuleSet> = catalog.archetypes.iter().map(|own| link(&own.rules, None)).collect();
        let held = catalog.held_rules().enumerate();
        let mut status_rules: Vec<RuleSet> = held.map(|(index, own)| link(own, Some(index as u16))).collect();
        for aura in catalog.all_rules().flat_map(|rules| &rules.auras) {
            status_rules[usize::from(aura.status)].is_of_aura = true;
        }
        for status in catalog.laters.iter().filter_map(|later| later.status) {
            let rules = &mut status_rules[usize::from(status)];
            (rules.has_tied_after, rules.is_simple) = (true, false);
        }
        let all_hooks = || catalog.all_rules().flat_map(Rules::all_hooks);
        let cancelled = BTreeSet::from_iter(all_hooks().filter(|own| own.when == When::BeforeActed).map(|own| own.tag));
        let hears_hits = all_hooks().any(|hook| matches!(hook.when, When::Hit | When::Struck));
        let has_even_dead = all_hooks().any(|hook| hook.even_dead);
        let received =
            if all_hooks().any(|hook| hook.when == When::Received) { &mut status_rules[..] } else { &mut [] };
        let tag_sets = tag_sets(&catalog, received)?;
        received.iter_mut().for_each(|own| own.tags_id = tags_id(&tag_sets, &Vec::from_iter(own.tags.ids())));
        for (rules, status) in status_rules.iter_mut().zip(&catalog.statuses) {
            let is_heard = rules.tags_id != TagsId::NONE || !rules.on(When::Gained).is_empty();
            let is_tied = rules.is_of_aura || rules.concern != Concern::None || status.lasts.waits_for_source();
            rules.is_plain = rules.is_simple && !status.only_highest && !is_heard && !is_tied;
        }
        let indexing = Indexing::new(&catalog, &layout);
        let classes = Rewriting::all().map(|rewriting| match rewriting.owner {
            Owner::Archetype => classify(&mut archetype_rules, rewriting),
            Owner::Statuses => classify(&mut status_rules, rewriting),
        });
        let all_rules = || archetype_rules.iter().chain(&status_rules);
        let bulk = |rules: &RuleSet| i64::from(rules.bulk);
        let most_bulk =
            archetype_rules.iter().map(bulk).max().unwrap_or(0) + status_rules.iter().map(bulk).sum::<i64>();
        let has_copies =
            catalog.statuses.iter().any(|status| status.copies != Copies::One) || !catalog.lendings.is_empty();
        let most_bulk = if has_copies { most_bulk.max(cost::BULKY.into()) } else { most_bulk };
        let bulky = if has_copies || most_bulk > cost::BULKY.into() { Hooks::BULKY } else { Hooks::NONE };
        let work_of = |is_meant: fn(&Role) -> bool| {
            let meant = catalog.functions.iter().zip(&roles).filter(|(_, role)| is_meant(role));
            meant.map(|(function, _)| cost::of_function(&catalog, function).0).sum()
        };
        let most_settling = work_of(|role| matches!(role, Role::Derives(_) | Role::Condition));
        let most_rewriting = work_of(|role| *role == Role::Rewrite);
        let traits_width =
            (2 + catalog.abilities.len().div_ceil(64)).min(MOST_TRAITS / catalog.archetypes.len().max(1));
        let of_names = names::hash(&catalog, &Kind::ALL);
        let derived =
            |role| Derived { role, optimized: OnceLock::new(), as_written: OnceLock::new(), analysis: OnceLock::new() };
        Ok(Self {
            stamp: catalog.reasons.iter().fold(of_names, |hash, text| absorb_bytes(hash, text.as_bytes())) as u32,
            unit_salt: names::hash(&catalog, &[Kind::Stat, Kind::Pool, Kind::Link, Kind::Archetype]),
            names: Names::new(&catalog)?,
            traits: archetype_rules.iter().flat_map(|rules| traits(rules, traits_width)).collect(),
            traits_width,
            classes,
            event_tags: (0..catalog.events.len() as u16).map(|event| tags_id(&tag_sets, &[event])).collect(),
            tag_sets,
            no_rules: RuleSet::default(),
            lent: catalog.lendings.iter().map(|lending| lent_terms(&catalog, lending)).collect(),
            has_things: catalog.archetypes.iter().any(|own| own.is_thing),
            hears_hits,
            has_even_dead,
            has_turn_waits: catalog.statuses.iter().any(|own| own.lasts > Lasts::UntilTurnStart),
            has_source_waits: catalog.statuses.iter().any(|own| own.lasts.waits_for_source()),
            has_paces: all_rules().any(|rules| rules.has_paces),
            has_conditions: all_rules().any(|rules| !rules.conditions.is_empty()),
            cancelled: cancelled.into_iter().collect(),
            coverage: None,
            heirs: Heirs::new(&catalog)?,
            file_hash: OnceLock::new(),
            hooks: all_rules().map(|rules| rules.hooks).fold(bulky, Hooks::or),
            status_hooks: status_rules.iter().map(|rules| rules.hooks).fold(Hooks::NONE, Hooks::or),
            watched: all_rules().map(|rules| rules.watched).fold(indexing.even_dead, Hooks::or),
            most_bulk,
            most_settling,
            most_rewriting,
            texts: catalog.descriptions.iter().map(|_| OnceLock::new()).collect(),
            function_names: OnceLock::new(),
            inert_columns: OnceLock::new(),
            indexing: Arc::new(indexing),
            is_quiet: is_quiet(&catalog),
            derived: roles.into_iter().map(derived).collect(),
            archetype_rules,
            status_rules,
            layout,
            catalog,
        })
    }

    #[inline]
    pub fn id<I: Id>(&self, index: u16) -> I {
        I::new(self.stamp, index)
    }

    /// The index in an id that a game passed in.
    #[inline]
    pub fn index<I: Id>(&self, id: I) -> Result<u16, Error> {
        let index = id.to_bits().wrapping_sub(self.id::<I>(0).to_bits());
        if index < self.names.count(I::KIND).into() { Ok(index as u16) } else { Err(Error::ForeignId(I::KIND)) }
    }

    /// A function as the file has it.
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.catalog.functions[id as usize]
    }

    /// A function as worlds run it.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn code(&self, id: FunctionId) -> &Code {
        self.derived[id as usize].optimized.get_or_init(|| self.link(id, Form::Optimized))
    }

    /// A function as forecasts run it: with the instructions and registers that the file has.
    pub fn code_as_written(&self, id: FunctionId) -> &Code {
        self.derived[id as usize].as_written.get_or_init(|| self.link(id, Form::AsWritten))
    }

    pub fn analysis(&self, id: FunctionId) -> &Analysis {
        let Derived { role, analysis, .. } = &self.derived[id as usize];
        analysis.get_or_init(|| Box::new(Analysis::new(&self.catalog, self.function(id), *role)))
    }

    /// What a function is, such as "`on ally died` of Soldier".
    pub fn name_of(&self, id: FunctionId) -> &str {
        &self.function_names.get_or_init(|| origins::name_functions(&self.catalog))[id as usize]
    }

    /// Where it starts. The compiler gives that line to a block's last `End`.
    pub fn line_of(&self, id: FunctionId) -> Location {
        match self.role(id) {
            Role::Ability(ability) => self.ability(ability).location,
            _ => self.function(id).lines.last().copied().unwrap_or_default(),
        }
    }

    /// About the most work that a function's instructions set off in a [quiet](Self::is_quiet) catalog.
    pub fn most_quiet_work(&self, function: &Function) -> i64 {
        (self.most_settling + self.most_rewriting + 4 * self.most_bulk).saturating_mul(function.code.len() as i64)
    }

    /// A hash of the whole catalog.
    pub fn file_hash(&self) -> u64 {
        *self.file_hash.get_or_init(|| absorb_bytes(0, &self.catalog.to_bytes()))
    }

    pub fn role(&self, id: FunctionId) -> Role {
        self.derived[id as usize].role
    }

    /// Has all that runs from here on be noted. No function may have been linked yet.
    pub fn cover(&mut self) {
        let starts = (0..self.derived.len()).map(|id| self.line_of(id as FunctionId));
        self.coverage = Some(super::Coverage::new(&self.catalog, starts));
        self.archetype_rules.iter_mut().chain(&mut self.status_rules).for_each(RuleSet::forget_constants);
    }

    fn link(&self, id: FunctionId, form: Form) -> Box<Code> {
        Box::new(self.link_function(self.function(id), (self.role(id), form, id), |tags| tags_id(&self.tag_sets, tags)))
    }

    /// Links a verified script, and gives the sets of tags that its ids past the program's own stand for.
    pub fn link_script(&self, function: &Function, role: Role) -> (Code, Vec<IdSet>) {
        let mut own = Vec::new();
        let code = self.link_function(function, (role, Form::Optimized, FunctionId::MAX), |tags| {
            own.push(IdSet::new(tags.iter().copied()));
            self.own_tags(own.len() - 1)
        });
        (code, own)
    }

    fn link_function(
        &self,
        function: &Function,
        (role, form, id): (Role, Form, FunctionId),
        tags_id: impl FnMut(&[u16]) -> TagsId,
    ) -> Code {
        // Optimising would move instructions from their lines.
        let how = (role, if self.coverage.is_some() { Form::AsWritten } else { form }, id);
        let mut code = Code::new((&self.catalog, &self.layout, &self.cancelled), function, how, tags_id);
        if let Some(coverage) = &self.coverage {
            code.probe(coverage.probes(function, (id != FunctionId::MAX).then(|| self.line_of(id))), form);
        }
        code
    }

    /// The code of the text of the description at this index, if that has numbers.
    pub fn text_code(&self, index: usize) -> Option<&Code> {
        let script = self.catalog.descriptions[index].text.as_ref()?.numbers.as_ref()?;
        let how = (Role::Script { parameters: script.parameters }, Form::AsWritten, FunctionId::MAX);
        let link =
            || Code::new((&self.catalog, &self.layout, &self.cancelled), &script.function, how, |_| TagsId::NONE);
        Some(self.texts[index].get_or_init(|| Box::new(link())))
    }

    /// A set of tags. `own` are those that the running script or call has brought.
    pub fn tags<'a>(&'a self, TagsId(id): TagsId, own: &'a [IdSet]) -> &'a IdSet {
        self.tag_sets.get(id as usize).unwrap_or_else(|| &own[id as usize - self.tag_sets.len()])
    }

    /// The id of one of the sets of tags that a script or a call brings.
    pub fn own_tags(&self, index: usize) -> TagsId {
        TagsId((self.tag_sets.len() + index) as u32)
    }

    pub fn ability(&self, index: u16) -> &Ability {
        &self.catalog.abilities[usize::from(index)]
    }

    pub fn status(&self, index: u16) -> &Status {
        let declared = &self.catalog.statuses;
        declared.get(usize::from(index)).unwrap_or_else(|| &self.lent[usize::from(index) - declared.len()])
    }

    /// The status of the copy that a thing of this archetype lends from a zone, if it lends any.
    pub fn lending(&self, thing: u16, zone: u16) -> Option<u16> {
        let found = self.catalog.lendings.binary_search_by_key(&(thing, zone), |own| (own.thing, own.zone));
        Some((self.catalog.statuses.len() + found.ok()?) as u16)
    }

    /// Whether one of a unit's [lists of things](crate::state::Zones) is an `ordered` zone.
    pub fn is_ordered(&self, list: u16) -> bool {
        list.checked_sub(1).is_some_and(|zone| self.catalog.zones[usize::from(zone)].is_ordered)
    }

    /// The id of a `DealFor`'s tags, together with those of a thing's archetype.
    pub fn tags_with(&self, tags: &[u16], thing: u16) -> Option<TagsId> {
        let all = union(tags, &self.archetype(thing).rules.tags);
        Some(tags_id(&self.tag_sets, &all))
            .filter(|&id| self.tag_sets.get(id.0 as usize).is_some_and(|set| set.ids().eq(all.iter().copied())))
    }

    pub fn later(&self, index: u32) -> &Later {
        &self.catalog.laters[index as usize]
    }

    /// Whether either block of an `after` may read one of the names that it holds.
    pub fn reads_name(&self, later: u32, name: usize) -> bool {
        let mut blocks = self.later(later).blocks();
        blocks
            .any(|id| self.analysis(id).live(&self.catalog, id, Uses::All).contains(0, input::ARGUMENTS + name as u16))
    }

    /// For each column, whether [`Writes::Unit`](super::Writes::Unit) leaves it alone.
    pub fn inert_columns(&self) -> &Arc<[bool]> {
        self.inert_columns.get_or_init(|| self.layout.inert_columns(&self.catalog))
    }

    pub fn archetype(&self, index: u16) -> &Archetype {
        &self.catalog.archetypes[usize::from(index)]
    }

    pub fn pool(&self, index: u16) -> &PoolLayout {
        &self.layout.pools[usize::from(index)]
    }

    /// What a column of stats, pools, bases or maxes can hold.
    pub fn cell_range(&self, column: Column) -> Range {
        let stats = &self.catalog.stats;
        match stats.get(usize::from(column)) {
            Some(stat) => Range { whole: stat.whole && stat.min.or(stat.max).is_none(), ..Range::STORED },
            None => (self.layout.pools.get(usize::from(column) - stats.len())).map_or(Range::STORED, |pool| Range {
                low: 0,
                whole: pool.whole,
                ..Range::STORED
            }),
        }
    }

    /// The rules of an archetype or a status.
    pub fn rules(&self, owner: Owner, index: u16) -> &RuleSet {
        &(if owner == Owner::Archetype { &self.archetype_rules } else { &self.status_rules })[usize::from(index)]
    }

    pub fn traits(&self, archetype: u16, word: usize) -> i64 {
        self.traits[usize::from(archetype) * self.traits_width + word]
    }

    /// The word of an archetype's traits and the bit in it that say whether it grants an ability, if there is one.
    pub fn grant_bit(&self, ability: u16) -> Option<(usize, i64)> {
        Some((2 + usize::from(ability / 64), 1 << (ability % 64))).filter(|&(word, _)| word < self.traits_width)
    }
}

fn traits(rules: &RuleSet, width: usize) -> Vec<i64> {
    let mut row = rules.classes.map(|class| class as i64).to_vec();
    row.resize(width, 0);
    for ability in rules.grants.ids() {
        if let Some(word) = row.get_mut(2 + usize::from(ability / 64)) {
            *word |= 1 << (ability % 64);
        }
    }
    row
}

fn lent_terms(catalog: &Catalog, lending: &Lending) -> Status {
    Status {
        name: catalog.lending_name(lending),
        location: catalog.archetypes[usize::from(lending.thing)].location,
        lasts: Lasts::Forever,
        stacks: 1,
        renew: Renew::Keep,
        rules: lending.rules.clone(),
        values: Vec::new(),
        copies: Copies::PerSource,
        only_highest: false,
        kept_on_death: true,
    }
}

fn union(a: &[u16], b: &[u16]) -> Vec<u16> {
    BTreeSet::from_iter(a.iter().chain(b).copied()).into_iter().collect()
}

/// The tags that the damage of lent rules can have.
fn lent_tags(catalog: &Catalog) -> Result<Vec<Vec<u16>>, String> {
    const MOST_TAGS: usize = 1 << 22;
    if catalog.lendings.is_empty() {
        return Ok(Vec::new());
    }
    let of_deals: BTreeSet<_> = (catalog.functions.iter())
        .flat_map(|own| own.code.iter().map(move |instr| (own, instr)))
        .filter_map(
            |(own, instr)| {
                if let Instr::DealFor { deal, .. } = instr { own.deals.get(usize::from(*deal)) } else { None }
            },
        )
        .map(|deal| &deal.tags)
        .collect();
    let of_things =
        BTreeSet::from_iter(catalog.lendings.iter().map(|own| &catalog.archetypes[usize::from(own.thing)].rules.tags));
    let size = |lists: &BTreeSet<&Vec<u16>>| lists.iter().map(|tags| 1 + tags.len()).sum::<usize>();
    if size(&of_deals).saturating_mul(size(&of_things)) > MOST_TAGS {
        return Err("its things deal damage with too many sets of tags".to_owned());
    }
    Ok(of_deals.iter().flat_map(|deal| of_things.iter().map(|thing| union(deal, thing))).collect())
}

fn tag_sets(catalog: &Catalog, received: &[RuleSet]) -> Result<Vec<IdSet>, String> {
    let of_deals = catalog.functions.iter().flat_map(|function| &function.deals).map(|deal| &deal.tags[..]);
    let mut lists: Vec<&[u16]> = of_deals.chain(catalog.abilities.iter().map(|own| &own.tags[..])).collect();
    let events = (0..catalog.events.len() as u16).map(|event| vec![event]);
    let others: Vec<Vec<u16>> =
        received.iter().map(|rules| rules.tags.ids().collect()).chain(events).chain(lent_tags(catalog)?).collect();
    lists.extend(others.iter().map(Vec::as_slice).chain([&[][..]]));
    lists.sort_unstable();
    lists.dedup();
    Ok(lists.into_iter().map(|tags| IdSet::new(tags.iter().copied())).collect())
}

fn tags_id(sets: &[IdSet], tags: &[u16]) -> TagsId {
    TagsId(sets.partition_point(|set| set.ids().lt(tags.iter().copied())) as u32)
}

fn is_quiet(catalog: &Catalog) -> bool {
    let is_quiet = |hook: &Hook| match hook.when {
        When::Outgoing | When::Incoming => {
            catalog.functions[hook.function as usize].code.iter().all(|own| own.class() != Class::Loop)
        }
        when => matches!(when, When::TurnStart | When::TurnEnd),
    };
    catalog.laters.is_empty()
        && catalog.archetypes.iter().all(|own| !own.is_thing)
        && catalog.statuses.iter().all(|own| own.copies == Copies::One && !own.lasts.waits_for_source())
        && catalog
            .all_rules()
            .all(|rules| rules.every.iter().all(|own| own.pace.is_none()) && rules.all_hooks().all(is_quiet))
}

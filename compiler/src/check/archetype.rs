//! Checks archetypes, and merges into each all that it inherits.

use std::collections::BTreeMap;

use ledger_vm::{
    format::{Archetype, Aura, Declaration, Every, Fill, Hook, Lending, Modifier, Rules, Type, Watch},
    math,
};

use super::{
    Checker,
    frame::BYTES_AN_OPERATION,
    graph::{Edges, Wording},
    rules::make_sets,
    settling::Dependencies,
};
use crate::{
    diagnostic::Code,
    limits,
    symbols::SymbolKind,
    syntax::{
        Head, Pos,
        ast::{Line, Name, Names, Node},
    },
};

/// An archetype's own lines.
pub(super) struct Written<'a> {
    pub lines: Archetype,
    pub name: Name<'a>,
    parents: Vec<(usize, Pos)>,
    /// The rules of each `in`, after its zone.
    lent: Vec<(u16, Rules)>,
    /// The thing of each item of its `carries`.
    pub carried: Vec<(usize, Pos)>,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn archetype(
        &mut self,
        index: u16,
        (name, parents, node): (Name<'a>, Names<'a>, &Node<'a>),
        dependencies: &mut Dependencies,
    ) -> Written<'a> {
        let parents = parents
            .iter()
            .filter_map(|&parent| Some((self.resolve(parent, &[SymbolKind::Archetype])?.index, parent.pos)));
        let mut parents: Vec<_> = parents.collect();
        parents.retain(|&parent| self.may_inherit(index, parent));
        let mut carried = Vec::new();
        let mut lines = Archetype {
            name: name.text.to_owned(),
            location: self.session.location(node.pos),
            parents: parents.iter().map(|&(parent, _)| parent as u16).collect(),
            bases: Vec::new(),
            pools: Vec::new(),
            starts: Vec::new(),
            rules: self.rules(node, Declaration::Archetype(index), dependencies),
            is_thing: node.head == Some(Head::Thing),
            carries: Vec::new(),
        };
        for line in node.block {
            match line.line {
                Line::Base(stat, value) => {
                    let stat = self.id(stat, SymbolKind::Stat);
                    let value = self.constant_value(value, Type::Number, super::constant::BASE);
                    value.inspect(|value| self.note_base(stat, value));
                    lines.bases.extend(value.and_then(|own| own.constant).map(|value| (stat, math::stored(value))));
                }
                Line::Full(pools) => {
                    lines.pools.extend(self.ids(pools, SymbolKind::Pool).into_iter().map(|pool| (pool, Fill::Full)))
                }
                Line::With(assignments) => {
                    for &(pool, value) in assignments {
                        let pool = self.id(pool, SymbolKind::Pool);
                        let amount = self.constant_value(value, Type::Number, "an archetype's `with`");
                        amount.and_then(|amount| self.check_amount(amount, super::slips::Use::Fill(pool)));
                        let amount = amount.and_then(|own| own.constant);
                        lines.pools.extend(amount.map(|amount| (pool, Fill::Amount(math::stored(amount)))));
                    }
                }
                Line::Starts(statuses) => lines.starts.extend(statuses.iter().filter_map(|&own| self.applied(own))),
                Line::Carries(items, zone) => {
                    for (item, pos) in self.carries(items, zone) {
                        lines.carries.push(item);
                        carried.push((item.thing.into(), pos));
                    }
                }
                _ => {}
            }
        }
        self.describe_rules(Declaration::Archetype(index), node);
        Written { lines, name, parents, lent: std::mem::take(&mut self.things.lent), carried }
    }

    /// Puts the archetypes into the catalog, each with its ancestors' lines before its own.
    pub(super) fn inherit(&mut self, written: &[Written<'a>]) {
        let edges: Edges = written.iter().map(|archetype| archetype.parents.clone()).collect();
        let names: Vec<_> = written.iter().map(|archetype| archetype.name.text).collect();
        let wording = Wording { verb: "inherits from", hint: "move what they share into a third archetype" };
        let mut lineages = vec![Vec::<u16>::new(); written.len()];
        let mut last_seen_by = vec![usize::MAX; written.len()];
        let mut work = 0;
        for (index, in_cycle) in self.order(&edges, &names, &wording) {
            let mut lineage = Vec::new();
            for &(parent, _) in edges[index].iter().filter(|_| !in_cycle) {
                if work > limits::INHERITED {
                    break;
                }
                work += lineages[parent].len();
                for &ancestor in &lineages[parent] {
                    if std::mem::replace(&mut last_seen_by[usize::from(ancestor)], index) != index {
                        lineage.push(ancestor);
                        work += size(&written[usize::from(ancestor)]);
                    }
                }
            }
            if work > limits::INHERITED {
                let message =
                    format!("this takes the archetypes past {} ancestors and inherited lines", limits::INHERITED);
                self.report(Code::Limit, written[index].name.pos, message).hint("make the chains of `from` shorter");
                lineages.iter_mut().for_each(Vec::clear);
                break;
            }
            lineage.push(index as u16);
            lineages[index] = lineage;
        }
        let merged = written.iter().zip(&lineages).map(|(own, lineage)| {
            merge(&own.lines, lineage.iter().map(|&ancestor| &written[usize::from(ancestor)].lines))
        });
        let merged: Vec<_> = merged.collect();
        for (archetype, own) in merged.iter().zip(written) {
            self.check_rule_counts(&archetype.rules, own.name.pos);
        }
        self.catalog.archetypes = merged;
        for (thing, lineage) in (0..=u16::MAX).zip(&lineages) {
            let mut by_zone = BTreeMap::<u16, Rules>::new();
            for (zone, rules) in lineage.iter().flat_map(|&ancestor| &written[usize::from(ancestor)].lent) {
                append(by_zone.entry(*zone).or_default(), rules);
            }
            for (zone, mut rules) in by_zone {
                make_sets(&mut rules);
                self.add_lending(Lending { thing, zone, rules }, written[usize::from(thing)].name.pos);
            }
        }
    }
}

fn size(written: &Written<'_>) -> usize {
    let Archetype { bases, pools, starts, carries, rules, .. } = &written.lines;
    let lent: usize = written.lent.iter().map(|(_, rules)| 1 + size_of_rules(rules)).sum();
    bases.len() + pools.len() + starts.len() + carries.len() + size_of_rules(rules) + lent
}

fn size_of_rules(rules: &Rules) -> usize {
    let sets = rules.tags.len() + rules.grants.len() + rules.blocks.len() + rules.immune.len();
    let blocks = rules.modifiers.len() + rules.every.len() + rules.hooks.len() + rules.watches.len();
    let conditions = rules
        .conditions
        .iter()
        .map(|own| 1 + own.text.len() / BYTES_AN_OPERATION + own.grants.len() + own.blocks.len() + own.immune.len());
    sets + blocks + rules.auras.len() + conditions.sum::<usize>()
}

fn merge<'w>(own: &Archetype, lineage: impl Iterator<Item = &'w Archetype>) -> Archetype {
    let (mut bases, mut pools) = (BTreeMap::new(), BTreeMap::new());
    let (mut starts, mut carries, mut rules) = (Vec::new(), Vec::new(), Rules::default());
    for ancestor in lineage {
        bases.extend(ancestor.bases.iter().copied());
        pools.extend(ancestor.pools.iter().copied());
        starts.extend(&ancestor.starts);
        carries.extend(&ancestor.carries);
        append(&mut rules, &ancestor.rules);
    }
    make_sets(&mut rules);
    let (name, location, parents) = (own.name.clone(), own.location, own.parents.clone());
    Archetype {
        name,
        location,
        parents,
        bases: bases.into_iter().collect(),
        pools: pools.into_iter().collect(),
        starts,
        rules,
        is_thing: own.is_thing,
        carries,
    }
}

fn append(rules: &mut Rules, more: &Rules) {
    let Rules { tags, grants, blocks, immune, modifiers, every, hooks, watches, conditions, auras } = more;
    rules.tags.extend(tags);
    rules.grants.extend(grants);
    rules.blocks.extend(blocks);
    rules.immune.extend(immune);
    let shifted = |condition: Option<u16>| condition.map(|own| own.wrapping_add(rules.conditions.len() as u16));
    let hook = |&own: &Hook| Hook { condition: shifted(own.condition), ..own };
    rules.modifiers.extend(modifiers.iter().map(|&own| Modifier { condition: shifted(own.condition), ..own }));
    rules.every.extend(every.iter().map(|&own| Every { condition: shifted(own.condition), ..own }));
    rules.auras.extend(auras.iter().map(|&own| Aura { condition: shifted(own.condition), ..own }));
    rules.hooks.extend(hooks.iter().map(hook));
    rules.watches.extend(watches.iter().map(|own| Watch { hook: hook(&own.hook), ..*own }));
    rules.conditions.extend_from_slice(conditions);
}

//! Which rules a unit has, and which of them count.

use super::*;

/// A rule, and the conditions of the `while`s around it.
pub(super) struct Line<'c> {
    rule: &'c Rule,
    conditions: Vec<&'c Expr>,
}

pub(super) fn lines<'c>(rules: &'c [Rule]) -> Vec<Rc<Line<'c>>> {
    let mut all = Vec::new();
    for rule in rules {
        if let Rule::While(condition, inner) = rule {
            let within =
                |line: Rc<Line<'c>>| Line { conditions: [&[condition], &line.conditions[..]].concat(), ..*line };
            all.extend(lines(inner).into_iter().map(within).map(Rc::new));
        } else {
            all.push(Rc::new(Line { rule, conditions: Vec::new() }));
        }
    }
    all
}

/// For each zone, the lines under a thing's `in`.
pub(super) fn lent_lines(rules: &[Rule], zones: usize) -> Vec<Vec<Rc<Line<'_>>>> {
    let mut all = vec![Vec::new(); zones];
    for rule in rules {
        if let Rule::In(zone, inner) = rule {
            all[*zone].extend(lines(inner));
        }
    }
    all
}

pub(super) fn tags_among(rules: &[Rule]) -> impl Iterator<Item = Tag> {
    rules.iter().flat_map(|rule| if let Rule::Tags(tags) = rule { &tags[..] } else { &[] }).copied()
}

/// A rule of a unit, and the copy of a status or the thing that it comes from, if any.
#[derive(Clone)]
pub(super) struct BoundRule<'c> {
    pub holder: Id,
    pub copy: Option<Rc<Held<'c>>>,
    pub stay: Option<things::Stay>,
    line: Rc<Line<'c>>,
}

impl<'c> BoundRule<'c> {
    pub fn rule(&self) -> &'c Rule {
        self.line.rule
    }

    pub fn scope(&self) -> Scope {
        if let Some(things::Stay { thing, .. }) = self.stay {
            return Scope { owner: Owner::Thing(thing), ..Scope::of(self.holder) }
                .with(Name::This, Value::Unit(Some(thing)));
        }
        self.copy.as_ref().map_or_else(|| Scope::of(self.holder), |held| held.scope(self.holder))
    }
}

impl Held<'_> {
    /// What its rules see.
    pub(super) fn scope(&self, holder: Id) -> Scope {
        let mut scope = Scope { owner: Owner::Status(self.status, self.source), ..Scope::of(holder) }
            .with(Name::Stacks, Value::Number(self.stacks * ONE))
            .with(Name::Source, Value::Unit(self.source));
        scope.names.extend(&self.values);
        Scope { copy: Some((self.serial, scope.names.len())), ..scope }
    }
}

impl<'c> Reference<'c> {
    pub(super) fn rules_of_copy(&self, holder: Id, held: &Rc<Held<'c>>) -> impl Iterator<Item = BoundRule<'c>> {
        self.status_lines[held.status].iter().map(move |line| BoundRule {
            holder,
            copy: Some(held.clone()),
            stay: None,
            line: line.clone(),
        })
    }

    /// Those of the rules of a unit's archetype, of its things and of all its copies that pass a test, in rule order.
    pub(super) fn all_rules(&self, holder: Id, test: impl Fn(&Rule) -> bool) -> Vec<BoundRule<'c>> {
        let unit = &self.state.units[holder];
        let own = self.ancestry[unit.archetype].iter().map(|&archetype| (&self.archetype_lines[archetype], None, None));
        let lent = unit.zones.iter().flatten().flat_map(|&thing| {
            let Unit { archetype, stay, .. } = self.state.units[thing];
            self.ancestry[archetype]
                .iter()
                .filter_map(move |&archetype| Some((&self.lent_lines[archetype][stay?.zone], None, stay)))
        });
        let mut rules = Vec::new();
        for (lines, copy, stay) in
            own.chain(lent).chain(unit.copies.iter().map(|held| (&self.status_lines[held.status], Some(held), None)))
        {
            for line in lines.iter().filter(|line| test(line.rule)) {
                rules.push(BoundRule { holder, copy: copy.cloned(), stay, line: line.clone() });
            }
        }
        rules
    }

    /// The same, less those of copies that aren't in force. No `while` has been judged.
    pub(super) fn rules(&self, unit: Id, test: impl Fn(&Rule) -> bool) -> Vec<BoundRule<'c>> {
        let mut rules = self.all_rules(unit, test);
        rules.retain(|owned| owned.copy.as_ref().is_none_or(|held| self.is_in_force(unit, held)));
        rules
    }

    /// Whether each `while` around a rule holds.
    pub(super) fn counts(&mut self, owned: &BoundRule<'c>) -> bool {
        owned.stay.inspect(|_| self.cover("lent-rule"));
        owned.line.conditions.iter().enumerate().all(|(depth, condition)| {
            let holds = self.condition(condition, &mut owned.scope()).expect("it takes no steps");
            self.cover(if !holds {
                "while-fails"
            } else if depth > 0 {
                "while-inside-while"
            } else {
                "while-holds"
            });
            holds
        })
    }

    /// The first of a unit's rules that passes a test and counts.
    pub(super) fn find_rule(&mut self, unit: Id, test: impl Fn(&Rule) -> bool) -> Option<BoundRule<'c>> {
        self.rules(unit, test).into_iter().find(|owned| self.counts(owned))
    }

    /// A rule with its copy as it is now; `None` if that has ended.
    pub(super) fn as_it_is_now(&self, owned: &BoundRule<'c>) -> Option<BoundRule<'c>> {
        let Some(held) = &owned.copy else { return (!self.has_left(owned)).then(|| owned.clone()) };
        Some(BoundRule { copy: Some(self.copy(owned.holder, held.serial)?), ..owned.clone() })
    }

    /// Whether the thing that lent a rule has left its zone since.
    pub(super) fn has_left(&self, owned: &BoundRule<'c>) -> bool {
        owned.stay.is_some_and(|stay| self.state.units[stay.thing].stay != Some(stay))
    }

    /// Those that grant a unit an ability, with `None` first if its own rules do.
    pub(super) fn granting_things(&mut self, unit: Id, ability: usize) -> Vec<Option<Id>> {
        let mut things =
            Vec::from_iter(self.grants(unit, ability).iter().map(|owned| owned.stay.map(|stay| stay.thing)));
        things.sort_by_key(Option::is_some);
        things.dedup();
        things
    }

    /// These tags and their ancestors, each once and in rising order.
    pub(super) fn with_ancestors(&self, tags: &[Tag]) -> Vec<Tag> {
        let mut all = BTreeSet::from_iter(tags.iter().copied());
        // A parent is declared before its child.
        for &(child, parent) in self.catalog.tag_parents.iter().rev() {
            if all.contains(&Tag::Plain(child)) {
                all.insert(Tag::Plain(parent));
            }
        }
        all.into_iter().collect()
    }

    /// A status's tags, its own name among them.
    pub(super) fn status_tags(&self, status: usize) -> Vec<Tag> {
        self.with_ancestors(&Vec::from_iter(
            tags_among(&self.catalog.statuses[status].rules).chain([Tag::Status(status)]),
        ))
    }

    pub(super) fn has(&self, unit: Id, tag: Tag) -> bool {
        let gives = |rule: &Rule| matches!(rule, Rule::Tags(tags) if self.with_ancestors(tags).contains(&tag));
        self.state.units[unit].copies.iter().any(|held| Tag::Status(held.status) == tag)
            || !self.rules(unit, gives).is_empty()
    }

    pub(super) fn is_immune(&mut self, unit: Id, tags: &[Tag]) -> bool {
        self.find_rule(unit, |rule| matches!(rule, Rule::Immune(to) if to.iter().any(|tag| tags.contains(tag))))
            .is_some()
    }

    /// The rules that grant a unit an ability, and count.
    pub(super) fn grants(&mut self, unit: Id, ability: usize) -> Vec<BoundRule<'c>> {
        let rules = self.rules(unit, |rule| matches!(rule, Rule::Grants(granted) if granted.contains(&ability)));
        rules.into_iter().filter(|owned| self.counts(owned)).collect()
    }
}

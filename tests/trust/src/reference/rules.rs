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

/// A rule of a unit, and the copy of a status that it comes from, if any.
#[derive(Clone)]
pub(super) struct Owned<'c> {
    pub holder: Id,
    pub copy: Option<Rc<Held<'c>>>,
    line: Rc<Line<'c>>,
}

impl<'c> Owned<'c> {
    pub fn rule(&self) -> &'c Rule {
        self.line.rule
    }

    pub fn scope(&self) -> Scope {
        let Some(held) = &self.copy else { return Scope::of(self.holder) };
        let mut scope = Scope { owner: Owner::Status(held.status, held.source), ..Scope::of(self.holder) }
            .with(Name::Stacks, Value::Number(held.stacks * ONE))
            .with(Name::Source, Value::Unit(held.source));
        scope.names.extend(&held.values);
        Scope { copy: Some((held.serial, scope.names.len())), ..scope }
    }
}

impl<'c> Reference<'c> {
    pub(super) fn rules_of_copy(&self, holder: Id, held: &Rc<Held<'c>>) -> impl Iterator<Item = Owned<'c>> {
        self.status_lines[held.status].iter().map(move |line| Owned {
            holder,
            copy: Some(held.clone()),
            line: line.clone(),
        })
    }

    /// Those of the rules of a unit's archetype and of all its copies that pass a test, in rule order.
    pub(super) fn all_rules(&self, holder: Id, test: impl Fn(&Rule) -> bool) -> Vec<Owned<'c>> {
        let unit = &self.state.units[holder];
        let own = self.ancestry[unit.archetype].iter().map(|&archetype| (&self.archetype_lines[archetype], None));
        let mut rules = Vec::new();
        for (lines, copy) in own.chain(unit.copies.iter().map(|held| (&self.status_lines[held.status], Some(held)))) {
            for line in lines.iter().filter(|line| test(line.rule)) {
                rules.push(Owned { holder, copy: copy.cloned(), line: line.clone() });
            }
        }
        rules
    }

    /// The same, less those of copies that aren't in force. No `while` has been judged.
    pub(super) fn rules(&self, unit: Id, test: impl Fn(&Rule) -> bool) -> Vec<Owned<'c>> {
        let mut rules = self.all_rules(unit, test);
        rules.retain(|owned| owned.copy.as_ref().is_none_or(|held| self.is_in_force(unit, held)));
        rules
    }

    /// Whether each `while` around a rule holds.
    pub(super) fn counts(&mut self, owned: &Owned<'c>) -> bool {
        owned.line.conditions.iter().enumerate().all(|(depth, condition)| {
            let holds = self.condition(condition, &mut owned.scope()).expect("it takes no steps");
            self.reach(if !holds {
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
    pub(super) fn find_rule(&mut self, unit: Id, test: impl Fn(&Rule) -> bool) -> Option<Owned<'c>> {
        self.rules(unit, test).into_iter().find(|owned| self.counts(owned))
    }

    /// A rule with its copy as it is now; `None` if that has ended.
    pub(super) fn as_it_is_now(&self, owned: &Owned<'c>) -> Option<Owned<'c>> {
        let Some(held) = &owned.copy else { return Some(owned.clone()) };
        Some(Owned { copy: Some(self.copy(owned.holder, held.serial)?), ..owned.clone() })
    }

    /// These tags and their ancestors, each once and in rising order.
    pub(super) fn with_ancestors(&self, tags: &[Tag]) -> Vec<Tag> {
        let parent =
            |tag: &Tag| self.catalog.tag_parents.iter().find(|it| Tag::Plain(it.0) == *tag).map(|it| Tag::Plain(it.1));
        let all: BTreeSet<Tag> = tags.iter().flat_map(|&tag| std::iter::successors(Some(tag), parent)).collect();
        all.into_iter().collect()
    }

    /// A status's tags, its own name among them.
    pub(super) fn status_tags(&self, status: usize) -> Vec<Tag> {
        let mut tags = vec![Tag::Status(status)];
        for rule in &self.catalog.statuses[status].rules {
            if let Rule::Tags(more) = rule {
                tags.extend(more);
            }
        }
        self.with_ancestors(&tags)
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

    pub(super) fn grant(&mut self, unit: Id, ability: usize) -> Option<Owned<'c>> {
        self.find_rule(unit, |rule| matches!(rule, Rule::Grants(granted) if granted.contains(&ability)))
    }
}

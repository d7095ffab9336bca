//! The numbers of texts.

use super::*;
use crate::script::Order;

pub struct Numbers {
    /// Each as it is, and as it would be with no modifier.
    pub all: Vec<[i64; 2]>,
    /// Whether finding the latter may pass the step limit.
    pub is_dear_unmodified: bool,
}

impl<'c> Reference<'c> {
    /// Those of an order's ability, and if its actor is there, of that and of each of its copies.
    pub fn texts(&mut self, order: &Order) -> Vec<Numbers> {
        let (catalog, actor) = (self.catalog, self.present(Some(self.id(order.actor))));
        let (coverage, limit) = (std::mem::take(&mut self.coverage), std::mem::replace(&mut self.step_limit, u64::MAX));
        let (ability, scope) = (&catalog.abilities[order.ability], self.scope_of_text(order, actor));
        let mut texts = vec![self.text(Some(order), &ability.heads, &ability.text, &scope)];
        if let Some(actor) = actor {
            let lineage =
                self.ancestry[self.state.units[actor].archetype].iter().map(|&own| &catalog.archetypes[own].text);
            let inherited = lineage.rev().find(|text| !text.is_empty()).map_or(&[][..], Vec::as_slice);
            texts.push(self.text(None, &[], inherited, &Scope::of(actor)));
            for held in self.state.units[actor].copies.clone() {
                texts.push(self.text(None, &[], &catalog.statuses[held.status].text, &held.scope(actor)));
            }
        }
        (self.coverage, self.step_limit) = (coverage, limit);
        texts.into_iter().map(|(all, steps)| Numbers { all, is_dear_unmodified: steps > limit }).collect()
    }

    fn scope_of_text(&mut self, order: &Order, actor: Option<Id>) -> Scope {
        let grants = actor.map_or(Vec::new(), |actor| self.grants(actor, order.ability));
        let this = match order.with.first() {
            Some(&(Name::This, Value::Unit(thing))) => self.present(thing.map(|thing| self.id(thing))),
            _ => grants.iter().find_map(|owned| Some(owned.stay?.thing)),
        };
        // An ability that no thing grants has no `this`.
        let grants_it = |rule: &Rule| matches!(rule, Rule::Grants(all) if all.contains(&order.ability));
        let is_lent = self.catalog.has_rule(|rule| matches!(rule, Rule::In(..)) && rule.any(&grants_it));
        let unit = if let Target::Unit(unit) = order.target { self.present(Some(self.id(unit))) } else { None };
        let target = match (self.catalog.abilities[order.ability].aim, order.target) {
            (Aim::Itself, _) => Value::Unit(actor),
            (Aim::One { .. } | Aim::Thing, _) => Value::Unit(unit),
            (_, Target::Point(place)) => Value::Place(Some(place)),
            _ => Value::Place(self.place_of(Value::Unit(unit))),
        };
        Scope { holder: actor, ..Scope::default() }
            .with(Name::Target, target)
            .with(Name::This, Value::Unit(this.filter(|_| is_lent)))
    }

    /// With the steps that it takes with no modifier.
    fn text(&mut self, order: Option<&Order>, heads: &[Head], numbers: &[Expr], scope: &Scope) -> (Vec<[i64; 2]>, u64) {
        let [(unmodified, steps), (values, _)] = [true, false].map(|ignores_modifiers| {
            (self.root, self.ignores_modifiers) = (Root::default(), ignores_modifiers);
            if let Some(order) = order {
                let actor = self.id(order.actor);
                let other = if let Target::Unit(unit) = order.target { self.id(unit) } else { actor };
                self.root.facts = order.facts.iter().map(|&(fact, answer)| (fact, actor, other, answer)).collect();
                self.root.answers[0] = self.terms(order);
            }
            (self.numbers_of_text(heads, numbers, &mut scope.clone()).expect("nothing stops it"), self.root.steps)
        });
        self.root = Root::default();
        (values.into_iter().zip(unmodified).map(Into::into).collect(), steps)
    }

    fn numbers_of_text(&mut self, heads: &[Head], numbers: &[Expr], scope: &mut Scope) -> Flow<Vec<i64>> {
        for head in heads {
            match head {
                Head::Let(name, value) => {
                    let value = self.value(value, scope)?;
                    scope.names.push((*name, value));
                }
                Head::Choose(choice) => _ = self.choose(choice, choices::Standing::Head, scope)?,
                _ => {}
            }
        }
        numbers.iter().map(|number| self.number(number, scope)).collect()
    }
}

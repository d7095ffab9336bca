//! Explanations of stats, as data for tooltips.

use crate::forecast::search::{Explorer, Forecasting};
use crate::machine::{Context, Modification};
use crate::math::{self, ONE};
use crate::state::{CopyId, Slot, Store};
use crate::{Error, Number, RuleId, StatId, StatusId, UnitId, World, format::ModifierKind, semantics::Flow};

/// A stat as its parts, whose changes add up to its value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatExplanation {
    /// The stat's value.
    pub value: Number,
    /// The base, the formula, each `add`, `boost`, `scale` and `fix` in rule order, and then any cut or clamp.
    pub parts: Vec<StatPart>,
}

/// One step from nothing to a stat's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatPart {
    /// What it is.
    pub kind: StatPartKind,
    /// The status that gives a modifier; `None` for the archetype's or a thing's, and for the other kinds.
    pub status: Option<StatusId>,
    /// The value of its expression, such as 0.2 for a boost of 20%; for a cut or a clamp, the value after it.
    pub amount: Number,
    /// How much it moves the stat.
    pub change: Number,
    /// What a `scale` is `over`.
    pub over: Option<Number>,
    /// The modifier or the formula.
    pub rule: Option<RuleId>,
    /// The copy of that status, as an index into [`World::copies`].
    pub copy: Option<usize>,
    /// That copy's source.
    pub source: Option<UnitId>,
    /// The aura of that source that gives the copy.
    pub aura: Option<RuleId>,
    /// The `while` that the modifier stands in. [`Bundle::rule_name`](crate::Bundle::rule_name) has its condition.
    pub condition: Option<RuleId>,
    /// The thing whose `in` block has the modifier.
    pub thing: Option<UnitId>,
}

/// The kinds of [`StatPart`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StatPartKind {
    /// The unit's base.
    Base,
    /// The stat's `= E`.
    Formula,
    /// An `add`.
    Add,
    /// A `boost`.
    Boost,
    /// A `scale`.
    Scale,
    /// The fraction that `whole` cuts off.
    Cut,
    /// What its `min` or `max` holds back.
    Clamp,
    /// A `fix`.
    Fix,
}

impl StatPart {
    fn new(kind: StatPartKind, amount: i64) -> Self {
        let (status, over, rule, copy, source, aura, condition, thing) = Default::default();
        Self {
            kind,
            status,
            amount: Number(amount),
            change: Number::ZERO,
            over,
            rule,
            copy,
            source,
            aura,
            condition,
            thing,
        }
    }

    fn of_modifier(machine: &mut Forecasting, unit: Slot, modifier: Modification) -> Flow<Self> {
        let Modification { rule, copy, amount, over } = modifier;
        let kind = match rule.kind {
            ModifierKind::Add => StatPartKind::Add,
            ModifierKind::Boost => StatPartKind::Boost,
            ModifierKind::Scale => StatPartKind::Scale,
            ModifierKind::Fix => StatPartKind::Fix,
        };
        let (rules, store) = (machine.rules_of(unit, copy), &machine.store);
        let (thing, copy) = (copy.and_then(CopyId::thing), copy.filter(|copy| copy.thing().is_none()));
        let index = copy.and_then(|copy| store.held(unit).iter().position(|held| held.id() == copy));
        let source = index.map(|index| store.resolve(store.held(unit)[index].source));
        Ok(Self {
            status: copy.map(|copy| machine.program.id(copy.status)),
            thing: thing.and_then(|thing| store.handle(thing)),
            over: over.map(Number),
            rule: Some(RuleId(rule.function)),
            copy: index,
            source: source.and_then(|source| store.handle(source)),
            condition: rule.condition.map(|index| RuleId(rules.conditions[usize::from(index)].function)),
            aura: match source.zip(copy).filter(|_| rules.is_of_aura) {
                Some((source, copy)) => machine.giving_aura(source, unit, copy.status)?.map(RuleId),
                None => None,
            },
            ..Self::new(kind, amount)
        })
    }
}

impl World {
    /// A stat as its base and each modifier that counts, with the copy, the aura and the `while` behind it.
    pub fn explain_stat(&self, unit: UnitId, stat: StatId) -> Result<StatExplanation, Error> {
        let program = &*self.bundle.program;
        let (unit, index) = (self.slot(unit)?, program.index(stat)?);
        let stat = &program.catalog.stats[usize::from(index)];
        let base = self.state().cell(unit, program.layout.bases[usize::from(index)]);
        let mut parts = vec![StatPart::new(StatPartKind::Base, base)];
        Explorer::ask(self, |machine| {
            if let Some(formula) = stat.formula {
                let amount = machine.evaluate(formula, unit, Context::default())?;
                parts.push(StatPart { rule: Some(RuleId(formula)), ..StatPart::new(StatPartKind::Formula, amount) });
            }
            let mut modifiers = Vec::new();
            machine.visit_modifiers(unit, index, |modifier| modifiers.push(modifier))?;
            modifiers
                .into_iter()
                .try_for_each(|own| StatPart::of_modifier(machine, unit, own).map(|part| parts.push(part)))
        })?;
        parts.sort_by_key(|part| part.kind as u8);

        let (mut total, mut sum, mut boost) = (0, 0, 0);
        for part in &mut parts {
            let next = match part.kind {
                StatPartKind::Fix => part.amount.0,
                StatPartKind::Scale => math::scale(total, part.amount.0, part.over.map(|over| over.0)),
                StatPartKind::Boost => {
                    boost = math::add(boost, part.amount.0);
                    math::mul(sum, math::add(ONE, boost))
                }
                _ => {
                    sum = math::add(sum, part.amount.0);
                    sum
                }
            };
            (part.change, total) = (Number::from_raw(next - total), next);
        }
        let value = self.state().cell(unit, index);
        debug_assert_eq!(math::stored(stat.bounded(total)), value);
        for (kind, next) in
            [(StatPartKind::Cut, if stat.whole { math::cut(total) } else { total }), (StatPartKind::Clamp, value)]
        {
            if next != total {
                parts.push(StatPart { change: Number::from_raw(next - total), ..StatPart::new(kind, next) });
            }
            total = next;
        }
        Ok(StatExplanation { value: Number(value), parts })
    }
}

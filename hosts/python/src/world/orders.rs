//! Single orders.

use std::collections::BTreeMap;

use ledger_vm::{
    AbilityId, Bundle, Candidates, FactId, Number, Order, Question, QuestionId, Refusal, Target, UnitId, Value,
};
use pyo3::{prelude::*, types::PyDict};

use super::World;
use crate::{
    error::Fallible,
    values::{Aim, Object, ToPython, make, maybe_unit, number, record, target, unit, value},
};

/// A `ledger_rules.Order`.
#[derive(FromPyObject)]
pub struct OrderFields<'py> {
    actor: u64,
    ability: String,
    target: Option<Aim>,
    facts: BTreeMap<String, f64>,
    this: Option<u64>,
    answers: Vec<(String, Object<'py>)>,
    asking: bool,
}

/// The same in the VM's types.
pub struct Resolved {
    head: (UnitId, AbilityId, Target),
    facts: Vec<(FactId, Number)>,
    this: Option<UnitId>,
    answers: Vec<(QuestionId, Value)>,
    is_asking: bool,
}

impl OrderFields<'_> {
    pub fn resolve(self, rules: &Bundle) -> Fallible<Resolved> {
        let facts = self.facts.iter().map(|(fact, &answer)| Ok((rules.find(fact)?, number(answer)?)));
        let answers = self.answers.iter().map(|(name, answer)| Ok((rules.find(name)?, value(answer)?)));
        Ok(Resolved {
            head: (unit(self.actor)?, rules.find(&self.ability)?, target(self.target)?),
            facts: facts.collect::<Fallible<_>>()?,
            this: maybe_unit(self.this)?,
            answers: answers.collect::<Fallible<_>>()?,
            is_asking: self.asking,
        })
    }
}

impl Resolved {
    pub fn order(&self) -> Order<'_> {
        let (actor, ability, target) = self.head;
        let order = Order::new(actor, ability).at(target).with_facts(&self.facts).with_answers(&self.answers);
        // The actor stands for its own ability.
        let order = self.this.map_or(order, |thing| order.with_this(Some(thing).filter(|&thing| thing != actor)));
        if self.is_asking { order.asking() } else { order }
    }
}

/// Its name, and the words of a `requires`.
pub fn refusal_words(rules: &Bundle, refusal: Refusal) -> String {
    match refusal {
        Refusal::Requirement(reason) => format!("{refusal}: {}", rules.reason(reason).unwrap_or_default()),
        _ => refusal.to_string(),
    }
}

pub fn order_value<'py>(py: Python<'py>, rules: &Bundle, order: Order<'_>) -> PyResult<Object<'py>> {
    let answers = order.answers().iter().map(|(name, answer)| Ok((name.show(py, rules)?, answer.show(py, rules)?)));
    let head = [order.actor().show(py, rules)?, order.ability().show(py, rules)?, order.target().show(py, rules)?];
    let [actor, ability, target] = head;
    let answers = answers.collect::<PyResult<Vec<_>>>()?;
    make(py, "Order", (actor, ability, target, PyDict::new(py), order.this().show(py, rules)?, answers))
}

fn question_value<'py>(py: Python<'py>, rules: &Bundle, question: &Question) -> PyResult<Bound<'py, PyDict>> {
    let Question { name, of, default, .. } = *question;
    let record = record!(py, rules; name, of, default);
    let more = match question.candidates.clone() {
        Candidates::Listed(candidates) => record!(py, rules; candidates),
        Candidates::Numbers { lowest, highest, .. } => record!(py, rules; lowest, highest),
        Candidates::Points { around, within, .. } => record!(py, rules; around, within),
        other => unreachable!("{other:?} has no form in Python"),
    };
    record.update(more.as_mapping()).map(|()| record)
}

#[pymethods]
impl World {
    fn order<'py>(&self, py: Python<'py>, order: OrderFields<'py>) -> Fallible<Object<'py>> {
        self.with(|world, rules| {
            let outcome = world.order(order.resolve(rules)?.order())?;
            let refusal = outcome.refusal().map(|refusal| refusal_words(rules, refusal));
            let question = world.question().filter(|_| outcome.is_asked()).map(|own| question_value(py, rules, own));
            let bands = Vec::from_iter(world.last_bands()).show(py, rules)?;
            Ok(make(py, "Outcome", (outcome.is_done(), bands, refusal, outcome.is_cancelled(), question.transpose()?))?)
        })
    }

    fn check(&self, order: OrderFields<'_>) -> Fallible<Option<String>> {
        self.with_state(|state, rules| {
            let order = order.resolve(rules)?;
            let refusal = state.interruptible(|forecaster, world| forecaster.check(world, order.order()))??;
            Ok(refusal.map(|refusal| refusal_words(rules, refusal)))
        })
    }

    fn options<'py>(&self, py: Python<'py>, of: u64) -> Fallible<Vec<Object<'py>>> {
        self.with(|world, rules| {
            let open = world.options(unit(of)?)?.into_iter().filter(|offer| offer.refusal.is_none());
            Ok(open.map(|offer| order_value(py, rules, offer.order())).collect::<PyResult<_>>()?)
        })
    }

    fn text(&self, order: OrderFields<'_>) -> Fallible<Option<String>> {
        self.with(|world, rules| Ok(world.ability_text(order.resolve(rules)?.order())?.map(|text| text.to_string())))
    }
}

//! Orders.

use ledger_vm::{Batch, Bundle, Order};
use wasm_bindgen::prelude::*;

use super::{State, World};
use crate::{
    arguments::{Argument, Failure, Fallible, read},
    inputs::js,
    outputs::{ToJs, record, record_of},
};

/// Reads an order, and lends it to `body`.
fn lend(given: &js::Order, rules: &Bundle, body: &mut dyn FnMut(Order<'_>) -> Fallible<JsValue>) -> Fallible<JsValue> {
    let [actor, ability, target, facts, this, answers, asking] =
        read(given).fields(["actor", "ability", "target", "facts", "this", "answers", "asking"])?;
    let fact = |(name, answer): &(String, Argument)| Ok((rules.find(name)?, answer.number()?));
    let answer = |pair: &Argument| match &pair.items()?[..] {
        [name, answer] => Ok((name.id(rules)?, answer.value()?)),
        _ => pair.needs("[question, answer]", None),
    };
    let facts = facts.entries()?.iter().map(fact).collect::<Fallible<Vec<_>>>()?;
    let answers = answers.items()?.iter().map(answer).collect::<Fallible<Vec<_>>>()?;
    let actor = actor.unit()?;
    let order = Order::new(actor, ability.id(rules)?).at(target.target()?).with_facts(&facts).with_answers(&answers);
    // The actor stands for its own ability.
    let order = this.maybe(Argument::unit)?.map_or(order, |own| order.with_this(Some(own).filter(|&own| own != actor)));
    body(if asking.flag()? == Some(true) { order.asking() } else { order })
}

impl World {
    pub(super) fn with_order<T: ToJs>(
        &self,
        order: &js::Order,
        mut body: impl FnMut(&mut State, &Bundle, Order<'_>) -> Fallible<T>,
    ) -> Fallible<JsValue> {
        lend(order, &self.rules()?, &mut |order| {
            self.with_state(|state, rules| Ok(body(state, rules, order)?.show(rules)))
        })
    }
}

#[wasm_bindgen]
impl World {
    /// Carries out an order. One that is refused changes nothing, and doesn't throw.
    #[wasm_bindgen(unchecked_return_type = "Outcome")]
    pub fn order(&self, order: &js::Order) -> Fallible<JsValue> {
        self.with_order(order, |State { world, .. }, rules, order| {
            let outcome = world.order(order)?;
            let (is_done, is_cancelled, refusal) = (outcome.is_done(), outcome.is_cancelled(), outcome.refusal());
            let (bands, question) =
                (Vec::from_iter(world.last_bands()), world.question().filter(|_| outcome.is_asked()));
            let question = question.map(|own| own.show(rules));
            Ok(record!(rules; is_done, is_cancelled, refusal, bands, question))
        })
    }

    /// Gives one ability's orders in turn, as `order` would but faster. Each has the first band that it entered.
    #[wasm_bindgen(js_name = orderBatch, unchecked_return_type = "{ isDone: boolean[]; band: (string | null)[] }")]
    pub fn order_batch(&self, batch: &js::Batch) -> Fallible<JsValue> {
        let [ability, actors, targets, points, facts] =
            read(batch).fields(["ability", "actors", "targets", "points", "facts"])?;
        let rules = &self.rules()?;
        let column = |(name, own): &(String, Argument)| Ok((rules.fact(name)?, own.list(Argument::number)?));
        let facts = facts.entries()?.iter().map(column).collect::<Fallible<Vec<_>>>()?;
        let (actors, targets) = (actors.list(Argument::unit)?, targets.maybe(|own| own.list(Argument::unit))?);
        let (points, batch) = (points.maybe(|own| own.list(Argument::point))?, Batch::new(ability.id(rules)?, &actors));
        let batch = match (&targets, &points) {
            (Some(_), Some(_)) => return Err(Failure::new("a batch has targets or points, not both")),
            (Some(targets), None) => batch.at_units(targets),
            (None, Some(points)) => batch.at_points(points),
            (None, None) => batch,
        };
        let mut outcomes = Vec::new();
        let batch = facts.iter().fold(batch, |batch, own| batch.with_fact(own.0, &own.1));
        self.with(|world, _| Ok(world.order_batch(&batch, &mut outcomes)?))?;
        let (is_done, band): (Vec<_>, Vec<_>) = outcomes.iter().map(|own| (own.is_done(), own.band())).unzip();
        Ok(record_of(rules, "is_done band", &[&is_done, &band]))
    }
}

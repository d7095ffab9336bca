//! What the results of a step's or a plan's script stand for: orders and their terms, durations and facts.

use ledger_compiler::internals::play;
use ledger_vm::{Bundle, Order, QuestionId, UnitId, Value, format::TimeUnit, math};

use crate::linked::{as_number, as_target, as_unit, nobody};

/// It owns the answers that an [`Order`] borrows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Terms {
    this: Option<Option<UnitId>>,
    answers: Vec<(QuestionId, Value)>,
}

impl Terms {
    /// Takes the values that a line's code has given for them.
    pub fn fill(&mut self, bundle: &Bundle, written: &play::Terms, mut values: impl Iterator<Item = Value>) {
        self.this = written.has_this.then(|| values.next().and_then(as_unit));
        self.answers.clear();
        self.answers.extend(written.questions.iter().map(|&question| bundle.id_at(question)).zip(values));
    }

    pub fn on<'a>(&'a self, order: Order<'a>) -> Order<'a> {
        self.this.map_or(order, |thing| order.with_this(thing)).with_answers(&self.answers)
    }
}

/// The order that a step gives, with its terms left in `terms`. With `none` as its actor it is refused as `Dead`.
pub(crate) fn order_from(
    bundle: &Bundle,
    written: &play::Order,
    results: &[Value],
    terms: &mut Terms,
) -> Order<'static> {
    let (target, values) = results[1..].split_at(usize::from(written.target != play::Target::Nothing));
    terms.fill(bundle, &written.terms, values.iter().copied());
    Order::new(as_unit(results[0]).unwrap_or_else(nobody), bundle.id_at(written.ability)).at(as_target(target.first()))
}

/// The ticks of a duration in time.
pub(crate) fn ticks_from(bundle: &Bundle, amount: Value, unit: TimeUnit) -> u64 {
    let ticks_in_one = if unit == TimeUnit::Seconds { bundle.rate() } else { 1 };
    math::count_up(as_number(amount).raw(), ticks_in_one).max(0) as u64
}

/// The pair that a `fact` line answers for, where a missing unit is `any`. A fact about `none` is always 0, so it has no pair.
pub(crate) fn pair_from(results: &[Value], any: [bool; 2]) -> Option<[Option<UnitId>; 2]> {
    Some([0, 1].map(|at| as_unit(results[at]))).filter(|pair| pair.map(|unit| unit.is_none()) == any)
}

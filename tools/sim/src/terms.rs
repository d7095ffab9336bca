//! What follows the `with` of a play's or a plan's order.

use ledger_compiler::internals::play;
use ledger_vm::{Bundle, Order, QuestionId, UnitId, Value};

use crate::linked::as_unit;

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

//! Answering facts. An order's own facts win over a callback, and a callback over the table.

use std::sync::Arc;

use super::World;
use crate::{Error, FactId, FactQuery, Number, UnitId, state::Answers, state::NONE, state::Store};

impl World {
    /// Stores an answer. `None` stands for any unit: the pair wins over `from` with any, that over any with `to`, and
    /// that over any with any.
    pub fn set_fact(
        &mut self,
        fact: FactId,
        from: impl Into<Option<UnitId>>,
        to: impl Into<Option<UnitId>>,
        answer: impl Into<Number>,
    ) -> Result<(), Error> {
        let bits = |unit: Option<UnitId>| self.slot_or_none(unit).map(|_| unit.map_or(0, UnitId::to_bits));
        let (pair, answer) = ((bits(from.into())?, bits(to.into())?), answer.into().0);
        self.bundle.program.index(fact)?;
        self.work_mut().line = None;
        let answer = self.run(|machine| machine.prepare(NONE).storable(NONE, answer));
        self.edit_fact(fact, |answers| match pair {
            (0, 0) => answers.usual = answer,
            _ => _ = answers.pairs.insert(pair, answer),
        })
    }

    /// Forgets all of a fact's stored answers, and its callback.
    pub fn clear_fact(&mut self, fact: FactId) -> Result<(), Error> {
        self.edit_fact(fact, |answers| {
            (answers.usual, answers.callback) = (0, None);
            let room = 4 * answers.pairs.len();
            answers.pairs.clear();
            answers.pairs.shrink_to(room);
        })
    }

    /// Has a fact answered on demand; where the callback gives `None`, the stored answers count.
    ///
    /// It may be asked any number of times, and must give the same answer for a pair throughout an order, a batch or
    /// a forecast. Copies of the world share it; saves don't hold it.
    ///
    /// If it panics, the order or the block that asked is undone with its triggers, and then the panic goes on.
    pub fn set_fact_callback(
        &mut self,
        fact: FactId,
        callback: impl Fn(FactQuery) -> Option<Number> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        self.edit_fact(fact, |answers| answers.callback = Some(Arc::new(callback)))
    }

    /// The answer that a rule would get.
    pub fn fact(&self, fact: FactId, from: UnitId, to: UnitId) -> Result<Number, Error> {
        Ok(Number(self.state().fact(self.bundle.program.index(fact)?, self.slot(from)?, self.slot(to)?)))
    }

    fn edit_fact(&mut self, fact: FactId, edit: impl FnOnce(&mut Answers)) -> Result<(), Error> {
        self.bundle.program.index(fact).map(|fact| self.state_mut().facts.edit(fact, edit))
    }
}

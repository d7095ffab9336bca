//! Answering facts. The first that has an answer gives it: the order's own facts, the callback about units, what is
//! stored for the pair, the callback about places, and what is stored for `any`.

use std::sync::Arc;

use super::World;
use crate::state::{Answers, NONE, Party, Store};
use crate::{Error, FactId, FactQuery, MapFact, Number, PlaceQuery, Target, UnitId, math::NO_PLACE};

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
        self.edit_fact(fact, |answers| answers.store(pair, answer))
    }

    /// Forgets all of a fact's stored answers, and its callbacks.
    pub fn clear_fact(&mut self, fact: FactId) -> Result<(), Error> {
        self.edit_fact(fact, |answers| {
            (answers.usual, answers.callbacks) = Default::default();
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
        self.edit_fact(fact, |answers| answers.callbacks.of_units = Some(Arc::new(callback)))
    }

    /// Has a fact answered from two places, whether a rule names units or places. It is asked unless the pair of units has
    /// an answer of its own, and where it gives `None`, those stored for any unit count.
    ///
    /// Its answer must follow from its query alone. The rest is as for [`set_fact_callback`](Self::set_fact_callback).
    pub fn set_place_callback(
        &mut self,
        fact: FactId,
        callback: impl Fn(PlaceQuery) -> Option<Number> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        self.edit_fact(fact, |Answers { callbacks, .. }| {
            callbacks.of_places = Some(Arc::new(callback));
            callbacks.map = None;
        })
    }

    /// Has a map answer a fact, as its [callback about places](Self::set_place_callback). Paths go by the catalog's metric.
    pub fn set_map_fact(&mut self, fact: FactId, answers: &MapFact) -> Result<(), Error> {
        self.bundle.program.index(fact).map(|fact| self.bind_map(fact, answers))
    }

    pub(crate) fn bind_map(&mut self, fact: u16, map: &MapFact) {
        let (asked, metric) = (map.clone(), self.bundle.program.catalog.metric);
        self.state_mut().facts.edit(fact, |Answers { callbacks, .. }| {
            callbacks.of_places = Some(Arc::new(move |query| Some(asked.answer(metric, query.from, query.to))));
            callbacks.map = Some(map.clone());
        });
    }

    /// The answer that a rule would get about two units or places. [`Target::Nothing`] stands for no place.
    pub fn fact_at(&self, fact: FactId, from: impl Into<Target>, to: impl Into<Target>) -> Result<Number, Error> {
        let party = |target| match target {
            Target::Unit(unit) => self.slot(unit).map(Party::Unit),
            Target::Point(point) => Ok(Party::Place(point.0)),
            Target::Nothing => Ok(Party::Place(NO_PLACE)),
        };
        Ok(Number(self.state().fact_at(self.bundle.program.index(fact)?, [party(from.into())?, party(to.into())?])))
    }

    /// The answer that a rule would get.
    pub fn fact(&self, fact: FactId, from: UnitId, to: UnitId) -> Result<Number, Error> {
        Ok(Number(self.state().fact(self.bundle.program.index(fact)?, self.slot(from)?, self.slot(to)?)))
    }

    fn edit_fact(&mut self, fact: FactId, edit: impl FnOnce(&mut Answers)) -> Result<(), Error> {
        self.bundle.program.index(fact).map(|fact| self.state_mut().facts.edit(fact, edit))
    }
}

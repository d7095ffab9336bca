//! The game's answers about pairs of units.

use std::sync::Arc;

use super::{Slot, Store};
use crate::{Number, Point, UnitId, hashing::QuickMap, math};

/// The pair of units that a fact's callback is asked about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FactQuery {
    /// The first unit. In a forecast it may be one that the order would make.
    pub from: UnitId,
    /// The second unit.
    pub to: UnitId,
    /// Where the first stands at this moment of the order.
    pub from_place: Option<Point>,
    /// Where the second stands.
    pub to_place: Option<Point>,
}

type Callback = Arc<dyn Fn(FactQuery) -> Option<Number> + Send + Sync>;

/// The answers to one fact.
#[derive(Clone, Default)]
pub(crate) struct Answers {
    /// The answer for `any any`.
    pub usual: i64,
    /// By the bits of two handles, where 0 is `any`. It may hold units that are gone.
    pub pairs: QuickMap<(u64, u64), i64>,
    pub callback: Option<Callback>,
}

impl Answers {
    /// The answer, if it is the same for every pair.
    #[inline(always)]
    pub fn uniform(&self) -> Option<i64> {
        (self.pairs.is_empty() && self.callback.is_none()).then_some(self.usual)
    }
}

#[derive(Default)]
pub(crate) struct Facts {
    pub answers: Vec<Answers>,
    /// How many units have been unmade since their answers were last dropped.
    unmade: usize,
}

impl Facts {
    pub fn new(count: usize) -> Self {
        Self { answers: vec![Answers::default(); count], unmade: 0 }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.answers.resize_with(other.answers.len(), Answers::default);
        for (own, answers) in self.answers.iter_mut().zip(&other.answers) {
            own.usual = answers.usual;
            own.pairs.clone_from(&answers.pairs);
            own.callback.clone_from(&answers.callback);
        }
        self.unmade = other.unmade;
    }

    /// The answer about two units of `store`.
    #[inline]
    pub fn answer(&self, store: &impl Store, fact: u16, a: Slot, b: Slot) -> i64 {
        let answers = &self.answers[usize::from(fact)];
        answers.uniform().unwrap_or_else(|| Self::look_up(answers, store, a, b))
    }

    fn look_up(answers: &Answers, store: &impl Store, a: Slot, b: Slot) -> i64 {
        let (Some(from), Some(to)) = (store.handle(a), store.handle(b)) else { return 0 };
        let place = |unit| Point::from_place(store.header(unit).place);
        let asked = (answers.callback.as_ref())
            .and_then(|callback| callback(FactQuery { from, to, from_place: place(a), to_place: place(b) }));
        let (from, to) = (from.to_bits(), to.to_bits());
        asked.map(|answer| math::stored(answer.0)).unwrap_or_else(|| {
            [(from, to), (from, 0), (0, to)]
                .iter()
                .find_map(|pair| answers.pairs.get(pair))
                .map_or(answers.usual, |&n| n)
        })
    }

    /// Drops the answers about units that are gone, seldom enough that it costs little for each.
    pub(super) fn forget_stale(&mut self, newly_unmade: usize, is_stale: impl Fn(u64) -> bool) {
        self.unmade += newly_unmade;
        if self.unmade * 64 > self.answers.iter().map(|answers| answers.pairs.len()).sum() {
            self.unmade = 0;
            for answers in &mut self.answers {
                answers.pairs.retain(|&(a, b), _| [a, b].into_iter().all(|bits| bits == 0 || !is_stale(bits)));
            }
        }
    }
}

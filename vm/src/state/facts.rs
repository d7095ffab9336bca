//! The game's answers about pairs of units or places.

use std::{collections::HashMap, sync::Arc};

use super::{store::Party, store::Store, unit::Slot};
use crate::{FactId, Id, MapFact, Number, Point, UnitId, buffer::Buffer, hashing::Keyed, math};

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

/// The two places that a fact's [callback about places](crate::World::set_place_callback) is asked about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlaceQuery {
    /// The first place, or where the first unit stands at this moment; `None` for no place.
    pub from: Option<Point>,
    /// The second.
    pub to: Option<Point>,
    /// The first unit, unless the rule named a place.
    pub from_unit: Option<UnitId>,
    /// The second.
    pub to_unit: Option<UnitId>,
}

type Callback<Q> = Option<Arc<dyn Fn(Q) -> Option<Number> + Send + Sync>>;

#[derive(Clone, Default)]
pub(crate) struct Callbacks {
    pub of_units: Callback<FactQuery>,
    pub of_places: Callback<PlaceQuery>,
    /// What that asks, if it is a map's. A reload may change the metric.
    pub map: Option<MapFact>,
}

/// The answers to one fact.
#[derive(Clone, Default)]
pub(crate) struct Answers {
    /// The answer for `any any`.
    pub usual: i64,
    /// By the bits of two handles, where 0 is `any`. It may hold units that are gone.
    pub pairs: HashMap<(u64, u64), i64, Keyed>,
    pub callbacks: Callbacks,
}

impl Answers {
    /// The pair of two zeros is `any any`.
    pub fn store(&mut self, pair: (u64, u64), answer: i64) {
        match pair {
            (0, 0) => self.usual = answer,
            _ => _ = self.pairs.insert(pair, answer),
        }
    }
}

/// Stands for the answers of a fact that aren't the same for every pair.
pub const VARIES: i64 = i64::MIN;

/// The answers to one fact that need no looking up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ready {
    /// Its one answer, or [`VARIES`].
    pub uniform: i64,
    /// The [pair](pair_of) that the running order has `given` an answer about, or 0.
    pub pair: i64,
    pub given: i64,
}

/// Two units, in one word.
pub fn pair_of<W: math::Word>(a: W, b: W) -> W {
    b.shift_left(32).or(a)
}

#[derive(Default)]
pub(crate) struct Facts {
    answers: Vec<Answers>,
    pub ready: Buffer<Ready>,
    /// How many units have been unmade since their answers were last dropped.
    unmade: usize,
}

impl Facts {
    pub fn new(count: usize) -> Self {
        Self { answers: vec![Answers::default(); count], ready: vec![Ready::default(); count].into(), unmade: 0 }
    }

    /// Takes the stored answers of a world with the same facts, and keeps its own callbacks.
    pub fn copy_from(&mut self, other: &Self) {
        for (fact, answers) in (0..).zip(&other.answers) {
            self.edit(fact, |own| {
                own.usual = answers.usual;
                own.pairs.clone_from(&answers.pairs);
            });
        }
        self.unmade = other.unmade;
    }

    pub fn copy_callbacks(&mut self, other: &Self) {
        for (fact, answers) in (0..).zip(&other.answers) {
            self.edit(fact, |own| own.callbacks.clone_from(&answers.callbacks));
        }
    }

    pub fn answers(&self) -> &[Answers] {
        &self.answers
    }

    pub fn edit(&mut self, fact: u16, edit: impl FnOnce(&mut Answers)) {
        let answers = &mut self.answers[usize::from(fact)];
        edit(answers);
        let Callbacks { of_units, of_places, .. } = &answers.callbacks;
        let is_uniform = answers.pairs.is_empty() && of_units.is_none() && of_places.is_none();
        self.ready[usize::from(fact)].uniform = if is_uniform { answers.usual } else { VARIES };
    }

    /// Has an answer about a [pair](pair_of) win over all others, until one is given about the pair 0.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn give(&mut self, fact: FactId, pair: i64, answer: Number) {
        let ready = &mut self.ready[fact.index()];
        (ready.pair, ready.given) = (pair, math::stored(answer.0));
    }

    /// The answer about two units of `store`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn answer(&self, store: &impl Store, fact: u16, a: Slot, b: Slot) -> i64 {
        let ready = &self.ready[usize::from(fact)];
        match if ready.pair == pair_of(a.into(), b.into()) { ready.given } else { ready.uniform } {
            VARIES => self.answer_at(store, fact, [Party::Unit(a), Party::Unit(b)]),
            answer => answer,
        }
    }

    /// The answer about two units or places, leaving aside the running order's own.
    #[inline(never)]
    pub fn answer_at(&self, store: &impl Store, fact: u16, parties: [Party; 2]) -> i64 {
        if parties.iter().any(|&party| matches!(party, Party::Unit(unit) if !store.is_present(unit))) {
            return 0;
        }
        let Answers { usual, pairs, callbacks } = &self.answers[usize::from(fact)];
        let ([from_unit, to_unit], places) =
            (parties.map(|own| own.unit(store)), || parties.map(|own| own.place(store)));
        let stored = |pair: Option<(u64, u64)>| store.own_answer(fact, pair?).or_else(|| pairs.get(&pair?).copied());
        let of_units = || {
            let (from, to) = from_unit.zip(to_unit)?;
            let asked = callbacks.of_units.as_ref().and_then(|callback| {
                let [from_place, to_place] = places();
                callback(FactQuery { from, to, from_place, to_place })
            });
            asked.map(|answer| math::stored(answer.0)).or_else(|| stored(Some((from.to_bits(), to.to_bits()))))
        };
        let of_places = || {
            let (callback, [from, to]) = (callbacks.of_places.as_ref()?, places());
            callback(PlaceQuery { from, to, from_unit, to_unit }).map(|answer| math::stored(answer.0))
        };
        let of_any = || {
            stored(from_unit.map(|from| (from.to_bits(), 0))).or_else(|| stored(to_unit.map(|to| (0, to.to_bits()))))
        };
        of_units().or_else(of_places).or_else(of_any).or_else(|| store.own_answer(fact, (0, 0))).unwrap_or(*usual)
    }

    /// Drops the answers about units that are gone, seldom enough that it costs little for each.
    pub(super) fn forget_stale(&mut self, newly_unmade: usize, is_stale: impl Fn(u64) -> bool) {
        self.unmade += newly_unmade;
        if self.unmade * 64 > self.answers.iter().map(|answers| answers.pairs.len()).sum() {
            self.unmade = 0;
            for fact in 0..self.answers.len() as u16 {
                let is_current = |bits| bits == 0 || !is_stale(bits);
                self.edit(fact, |answers| {
                    answers.pairs.retain(|&(a, b), _| is_current(a) && is_current(b));
                    answers.pairs.shrink_to(4 * answers.pairs.len());
                });
            }
        }
    }
}

//! The game's answers about pairs of units.

use std::{collections::HashMap, sync::Arc};

use super::{store::Store, unit::Slot};
use crate::{FactId, Id, Number, Point, UnitId, buffer::Buffer, hashing::Keyed, math};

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
    pub pairs: HashMap<(u64, u64), i64, Keyed>,
    pub callback: Option<Callback>,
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
            self.edit(fact, |own| own.callback.clone_from(&answers.callback));
        }
    }

    pub fn answers(&self) -> &[Answers] {
        &self.answers
    }

    pub fn edit(&mut self, fact: u16, edit: impl FnOnce(&mut Answers)) {
        let answers = &mut self.answers[usize::from(fact)];
        edit(answers);
        let is_uniform = answers.pairs.is_empty() && answers.callback.is_none();
        self.ready[usize::from(fact)].uniform = if is_uniform { answers.usual } else { VARIES };
    }

    /// Has an answer about a [pair](pair_of) win over all others, until one is given about the pair 0.
    #[inline(always)]
    pub fn give(&mut self, fact: FactId, pair: i64, answer: Number) {
        let ready = &mut self.ready[fact.index()];
        (ready.pair, ready.given) = (pair, math::stored(answer.0));
    }

    /// The answer about two units of `store`.
    #[inline(always)]
    pub fn answer(&self, store: &impl Store, fact: u16, a: Slot, b: Slot) -> i64 {
        let ready = &self.ready[usize::from(fact)];
        match if ready.pair == pair_of(a.into(), b.into()) { ready.given } else { ready.uniform } {
            VARIES => Self::look_up(&self.answers[usize::from(fact)], store, a, b),
            answer => answer,
        }
    }

    #[inline(never)]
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

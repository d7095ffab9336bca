//! `choose`: taking an order's answers, and stopping to ask.

use super::{Driver, Machine};
use crate::format::{Among, Type};
use crate::semantics::{Flow, Stop};
use crate::state::{Area, Slot, Store};
use crate::{Candidates, Number, Point, Question, Value, math, math::NO_PLACE, math::ONE, types::Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Answer {
    pub question: u16,
    pub kind: Type,
    /// As it is [kept](Store::keep), so it may name a unit that the order is yet to make.
    pub word: i64,
}

/// Few enough for nearly any order are held in place, so that giving it allocates nothing.
pub(crate) type Answers = smallvec::SmallVec<[Answer; 3]>;

/// What an order has after `with`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Terms {
    pub this: Option<Slot>,
    pub answers: Answers,
}

#[derive(Default)]
pub(crate) struct Choices {
    /// The answers of the game's order that no `choose` has taken yet, and those that its last one with any has left.
    pub given: Answers,
    pub left_over: Answers,
    pub is_asking: bool,
    /// What the last order that was asking has stopped at.
    pub question: Option<Question>,
    /// Room for the candidates of the next.
    pub spare: Vec<Value>,
    /// The terms of the `act` that is about to be queued.
    pub(super) next: Terms,
    /// Whether the last `choose` had a candidate, and no answer that isn't one.
    pub(super) fits: bool,
}

/// The candidates of one `choose`, as registers hold them.
#[derive(Clone, Copy)]
enum Options {
    Numbers {
        lowest: i64,
        highest: i64,
    },
    /// The members of the open query; for cells, with the place that it is around.
    Members(Option<i64>),
    Points(Area),
    Conditions,
}

impl<D: Driver> Machine<'_, D> {
    #[inline(never)]
    pub(super) fn add_answer(&mut self, question: u16, kind: Type, value: i64) {
        let word = self.store.keep(kind, value);
        self.work.choices.next.answers.push(Answer { question, kind, word });
    }

    /// Gives the next answer of this name if it is a candidate, else the default if that is, else the first.
    #[inline(never)]
    pub(super) fn choose(
        &mut self,
        (question, among): (u16, Among),
        by: Slot,
        default: Option<i64>,
        [a, b]: [i64; 2],
    ) -> Flow<i64> {
        let (options, kind) = match among {
            Among::Numbers => (Options::Numbers { lowest: math::ceil(a), highest: -math::ceil(-b) }, Type::Number),
            Among::Units => (Options::Members(None), Type::Unit),
            Among::Cells => (Options::Members(Some(a)), Type::Place),
            Among::Points => (Options::Points(Area { around: a, within: b }), Type::Place),
            Among::Conditions => (Options::Conditions, Type::Condition),
        };
        let (first, has_more) = self.first_option(options);
        self.work.choices.fits = first.is_some();
        while let Some(answer) = self.take_answer(question)? {
            let value = match answer.kind {
                Type::Unit => self.store.resolve_briefly(answer.word as u64).into(),
                kind => self.store.fetch(kind, answer.word),
            };
            let value = match (answer.kind, value) {
                (Type::Unit, unit) if kind == Type::Place => Some(self.store.header(unit as Slot).place),
                (given, value) => (given == kind).then_some(value),
            };
            if let Some(value) = value.filter(|&value| self.is_option(options, value)) {
                return Ok(value);
            }
            self.charge_list(self.work.lists.members().len())?;
            self.work.choices.fits = false;
            if !self.work.choices.is_asking || self.work.in_head {
                break;
            }
        }
        let nothing = if among == Among::Numbers { a } else { self.store.fetch(kind, 0) };
        let taken = default.filter(|&value| self.is_option(options, value)).or(first).unwrap_or(nothing);
        let is_refused = self.work.in_head && !self.work.choices.fits;
        if !self.work.choices.is_asking || !has_more || is_refused {
            return Ok(taken);
        } else if self.work.is_trial {
            return Err(Stop::Paused);
        }
        let candidates = self.candidates(options, kind);
        self.work.choices.question = Some(Question {
            name: self.program.id(question),
            of: self.store.present_handle(by),
            candidates,
            default: self.store.to_value(kind, taken),
            events: Vec::new(),
        });
        Err(Stop::Refused(Verdict::ASKED))
    }

    /// A queued order's answers serve its own body, ahead of the game's.
    fn take_answer(&mut self, question: u16) -> Flow<Option<Answer>> {
        let work = &mut *self.work;
        let own = work.queue.running_terms().filter(|_| !work.in_before).map(|terms| &mut terms.answers);
        let mut looks = 0;
        let answer = own.into_iter().chain([&mut work.choices.given]).find_map(|answers| {
            looks += answers.len();
            answers.iter().position(|own| own.question == question).map(|at| answers.remove(at))
        });
        self.charge_list(looks).map(|()| answer)
    }

    fn members(&self, cells_around: Option<i64>) -> impl Iterator<Item = i64> {
        let members = self.work.lists.members().iter().map(|&member| i64::from(member));
        members.map(move |member| cells_around.map_or(member, |around| math::cell_of(around, member)))
    }

    /// The first candidate, and whether there is another.
    fn first_option(&self, options: Options) -> (Option<i64>, bool) {
        match options {
            Options::Numbers { lowest, highest } => ((lowest <= highest).then_some(lowest), lowest < highest),
            Options::Members(around) => (self.members(around).next(), self.members(around).nth(1).is_some()),
            Options::Points(Area { around, within }) if around == NO_PLACE || within < 0 => (None, false),
            Options::Points(Area { around, within }) => (Some(around), within > 0),
            Options::Conditions => (Some(0), true),
        }
    }

    fn is_option(&self, options: Options, value: i64) -> bool {
        match options {
            Options::Numbers { lowest, highest } => value % ONE == 0 && (lowest..=highest).contains(&value),
            Options::Members(around) => self.members(around).any(|member| member == value),
            Options::Points(area) => {
                value.min(area.around) != NO_PLACE && area.contains(self.program.catalog.metric, value)
            }
            Options::Conditions => true,
        }
    }

    fn candidates(&mut self, options: Options, kind: Type) -> Candidates {
        let around = match options {
            Options::Numbers { lowest, highest } => {
                return Candidates::Numbers { lowest: Number(lowest), highest: Number(highest) };
            }
            Options::Points(Area { around, within }) => {
                return Candidates::Points { around: Point(around), within: Number(within) };
            }
            Options::Members(around) => Some(around),
            Options::Conditions => None,
        };
        let (mut values, value) =
            (std::mem::take(&mut self.work.choices.spare), |bits| self.store.to_value(kind, bits));
        match around {
            Some(around) => values.extend(self.members(around).map(value)),
            None => values.extend([0, 1].map(value)),
        }
        Candidates::Listed(values)
    }
}

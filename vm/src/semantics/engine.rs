//! What an engine has to provide.

use super::routines::{DEPENDS, Lookup, Routine};
use crate::link::{Column, Hooks, PoolLayout, Program, Rewriting, TagsId};
use crate::{format::When, log::EventKind, math::Word, state::FIRST_THING, state::Life, types::Verdict};

/// [`Engine::when`], or with no `otherwise` a way that gives nothing. The interpreter needs its closure inlined.
#[rustfmt::skip]
macro_rules! when {
    ($on:expr, $test:expr, $otherwise:expr, |$engine:ident| $then:expr) => {{
        let test = $test;
        $on.when(test, $otherwise, #[cfg_attr(not(feature = "small"), inline(always))] |$engine| $then)
    }};
    ($engine:ident, $test:expr, $then:expr) => {
        when!($engine, $test, 0.into(), |$engine| $then.map(|_| 0.into())).map(drop)
    };
}
pub(super) use when;

/// Why work stopped before it was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The order was refused, and has changed nothing; or it was cancelled.
    Refused(Verdict),
    /// It ran out of steps or work, and must be undone.
    Overrun,
    /// Whoever runs it wants to see it here: a forecast at a draw, a dry run at `Pay`, the lanes where they must leave.
    Paused,
}

pub type Flow<T = ()> = Result<T, Stop>;

/// A part of a unit's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Place,
    Side,
    Life,
    /// Whether it isn't gone.
    IsPresent,
    /// The bits of the handle of the unit that has or last had the slot; 0 for `none`.
    Handle,
}

/// One way of a branch.
pub trait Way<E, W>: FnOnce(&mut E) -> Flow<W> {}
impl<E, W, F: FnOnce(&mut E) -> Flow<W>> Way<E, W> for F {}

/// Some of a unit's damage rules, and the tags of the damage.
pub type Rewrite = (Rewriting, TagsId);

pub trait Engine<'p>: Sized {
    type Word: Word;

    fn program(&self) -> &'p Program;

    /// What `then` gives if `test` holds, and else `otherwise`.
    fn when(&mut self, test: Self::Word, otherwise: Self::Word, then: impl Way<Self, Self::Word>) -> Flow<Self::Word>;
    /// Whether to leave out work that `is_needless`. Doing it anyway is often quicker than a branch on a draw.
    fn skips(&self, is_needless: Self::Word) -> bool {
        is_needless.known() == Some(1)
    }
    fn refuse_unless(&mut self, test: Self::Word, refusal: Verdict) -> Flow;
    /// An order's range is about to be checked.
    fn note_range(&mut self, _within: Self::Word) {}
    /// An order has passed all its checks.
    fn end_head(&mut self) -> Flow;
    fn spend(&mut self, steps: Self::Word) -> Flow;
    /// Takes work.
    fn charge(&mut self, work: Self::Word) -> Flow;

    fn read(&mut self, unit: Self::Word, field: Field) -> Self::Word;
    /// Whether the unit has a rule of any of these kinds.
    fn has_hooks(&mut self, unit: Self::Word, hooks: Hooks) -> Self::Word;
    /// Some `bits` of one `word` of the [`traits`](Program::traits) of the unit's archetype.
    fn traits(&mut self, unit: Self::Word, word: usize, bits: i64) -> Self::Word;
    /// Whether any unit may be watching others for this event.
    fn is_watched(&mut self, when: When) -> Self::Word;
    fn cell(&mut self, unit: Self::Word, column: Column) -> Self::Word;
    /// What a pool holds, for a hit that is about to take `amount` from it.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn cell_to_drain(&mut self, unit: Self::Word, pool: &PoolLayout, _amount: Self::Word) -> Self::Word {
        self.cell(unit, pool.column)
    }
    /// Writes a cell that holds `old`.
    fn set_cell(&mut self, unit: Self::Word, column: Column, old: Self::Word, new: Self::Word);
    fn ask(&mut self, question: Lookup, unit: Self::Word) -> Self::Word;
    /// An engine may do inline those that it knows how to.
    fn call(&mut self, routine: Routine, arguments: &[Self::Word]) -> Flow<Self::Word>;

    /// A draw from 0 to `size` − 1. The caller only compares it with `edges`.
    fn draw(&mut self, size: Self::Word, edges: impl Iterator<Item = Self::Word>) -> Flow<Self::Word>;

    fn is_logging(&mut self, kind: EventKind) -> Self::Word;
    fn record(&mut self, is_wanted: Self::Word, record: [Self::Word; 4]);
    /// One more than the index of the ability whose body is running, or 0.
    fn running_ability(&self) -> Self::Word;

    /// [`Routine::Rewrite`]. Unless `is_hit`, it takes no steps and may give anything.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn rewrite(&mut self, (rules, tags): Rewrite, is_hit: Self::Word, arguments: [Self::Word; 3]) -> Flow<Self::Word> {
        self.when(is_hit, arguments[2], |engine| engine.call(Routine::Rewrite(rules, tags), &arguments))
    }

    /// As [`when`](Self::when), for a way that shouldn't cost the other its registers.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn seldom(&mut self, test: Self::Word, or: Self::Word, then: impl Way<Self, Self::Word>) -> Flow<Self::Word> {
        test.known().filter(|&test| test != 0).inspect(|_| crate::hint::cold());
        self.when(test, or, then)
    }

    /// What `ask` gives, or 0 unless the unit has such rules.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn ask_if(&mut self, hooks: Hooks, unit: Self::Word, ask: impl Way<Self, Self::Word>) -> Flow<Self::Word> {
        let has_any = self.has_hooks(unit, hooks);
        when!(self, has_any, 0.into(), |engine| engine.charge_rules(unit).and_then(|()| ask(engine)))
    }

    /// Asks about `grants`, `blocks` or `immune`. Unless it `counts`, no `while` is judged, and it may give either answer.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn ask_sets(&mut self, question: Lookup, counts: Self::Word, unit: Self::Word) -> Flow<Self::Word> {
        let answer = self.ask(question, unit);
        if !self.program().has_conditions {
            return Ok(answer);
        }
        let judge = |engine: &mut Self| engine.call(Routine::AskConditions(question), &[unit]);
        self.seldom(answer.is(DEPENDS).and(counts), answer.and(1), judge)
    }

    /// Charges for going through a unit's statuses and rules, if they are very many.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn charge_rules(&mut self, unit: Self::Word) -> Flow {
        self.charge_rules_if(1.into(), unit)
    }

    /// For code that one engine may skip and another run, if it turns out to do nothing.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn charge_rules_if(&mut self, counts: Self::Word, unit: Self::Word) -> Flow {
        let is_bulky = self.has_hooks(unit, Hooks::BULKY).and(counts);
        self.seldom(is_bulky, 0.into(), |engine| engine.call(Routine::ChargeRules, &[unit])).map(drop)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn is_thing(&mut self, unit: Self::Word) -> Self::Word {
        if self.program().has_things { unit.is_above(i64::from(FIRST_THING) - 1) } else { 0.into() }
    }

    fn is_alive(&mut self, unit: Self::Word) -> Self::Word {
        self.read(unit, Field::Life).is(Life::Alive as i64)
    }

    /// The unit, or `none` if it is gone.
    fn or_none(&mut self, unit: Self::Word) -> Self::Word {
        self.read(unit, Field::IsPresent).select(unit, 0)
    }
}

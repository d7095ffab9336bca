//! Answers, the questions that orders stop at, and a unit's options.

use ledger_vm::{Candidates, Id, Offer, Question, Target, World};

use crate::{
    error::{Fallible, LedgerResult},
    events::LedgerEvent,
    memory::{Growing, OutGrowing, OutGrowingList, OutList},
    named_values::LedgerAnswer,
    outcomes::LedgerOutcome,
    values::{LedgerId, LedgerNumber, LedgerPoint, LedgerUnit, nth, some_unit, unit_bits},
    world::{Contents, LedgerWorld, with_contents, with_world},
};

/// What the candidates of a question are.
#[derive(Default)]
#[repr(u32)]
pub enum LedgerCandidates {
    /// Those that `ledger_world_candidates` lists: units, things, cells, or false and true.
    #[default]
    Listed = 0,
    /// The whole numbers from `lowest` to `highest`.
    Numbers = 1,
    /// Any place that is `within` so far of `around`.
    Points = 2,
}

/// A `choose` at which an order that is asking has stopped. Give the same order again, with one more answer.
#[derive(Default)]
#[repr(C)]
pub struct LedgerQuestion {
    pub size: usize,
    /// The candidate that would be taken with no answer, with the name of the `choose`.
    pub default_answer: LedgerAnswer,
    /// Who is asked, or 0.
    pub of: LedgerUnit,
    pub candidates: LedgerCandidates,
    pub lowest: LedgerNumber,
    pub highest: LedgerNumber,
    pub around: LedgerPoint,
    pub within: LedgerNumber,
    /// See `ledger_world_question_event`.
    pub event_count: usize,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerQuestion {}

/// An order that a unit could be given.
#[derive(Default)]
#[repr(C)]
pub struct LedgerOption {
    pub size: usize,
    pub ability: LedgerId,
    /// The thing that grants it, or the unit itself if its archetype or a status does.
    pub thing: LedgerUnit,
    /// 0 for none. For `target point`, a unit stands for its place.
    pub target: LedgerUnit,
    /// For `target cell`.
    pub has_point: bool,
    pub point: LedgerPoint,
    /// For the head's `choose` lines. They are good until this world's options are next listed or chosen from, or it is freed.
    pub answers: *const LedgerAnswer,
    pub answer_count: usize,
    /// Why the order would be refused, if it would.
    pub outcome: LedgerOutcome,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerOption {}

fn asked(world: &World) -> Fallible<&Question> {
    world.question().ok_or_else(|| LedgerResult::LedgerErrorArgument.because("no order has stopped to ask"))
}

/// What the last order that was asking stopped at. It lasts until another that is asking, or has answers or a thing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_question(
    world: *const LedgerWorld,
    question: *mut LedgerQuestion,
) -> LedgerResult {
    with_world(world, |world| {
        let (out, asked) = (OutGrowing::new(question, "question")?, asked(world)?);
        let (default_answer, of) = (LedgerAnswer::new(asked.name, asked.default), unit_bits(asked.of));
        let listed =
            LedgerQuestion { default_answer, of, event_count: asked.events.len(), ..LedgerQuestion::default() };
        out.set(match asked.candidates {
            Candidates::Numbers { lowest, highest, .. } => LedgerQuestion {
                candidates: LedgerCandidates::Numbers,
                lowest: lowest.raw(),
                highest: highest.raw(),
                ..listed
            },
            Candidates::Points { around, within, .. } => LedgerQuestion {
                candidates: LedgerCandidates::Points,
                around: around.into(),
                within: within.raw(),
                ..listed
            },
            _ => listed,
        })
    })
}

/// Lists that question's candidates, each ready to give, if they are `LEDGER_CANDIDATES_LISTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_candidates(
    world: *const LedgerWorld,
    answers: *mut LedgerAnswer,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_world(world, |world| {
        let (out, asked) = (OutList::new(answers, capacity, count)?, asked(world)?);
        let values = if let Candidates::Listed(values) = &asked.candidates { &values[..] } else { &[] };
        out.set(values.iter().map(|&value| LedgerAnswer::new(asked.name, value)))
    })
}

/// Reads what the log would have told of the order up to that question, counted from 0. It counts as the event last taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_question_event(
    world: *const LedgerWorld,
    index: usize,
    event: *mut LedgerEvent,
) -> LedgerResult {
    with_contents(world, |Contents { world, unread, texts, .. }| {
        let (out, event) = (OutGrowing::new(event, "event")?, nth(&asked(world)?.events, index)?);
        out.set(unread.taken.show(event.clone(), world.bundle(), texts))
    })
}

/// Lists the name of each answer that no `choose` took, of the last order that was asking, or had answers or a thing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_unused_answers(
    world: *const LedgerWorld,
    questions: *mut LedgerId,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_world(world, |world| OutList::new(questions, capacity, count)?.set(world.unused_answers().map(Id::to_bits)))
}

/// Lists what a unit may do now, with the refusal for the rest: by ability, then by the thing that grants it, by target, and
/// by the answers of its head. An ability comes once for a thing, with no target and no answers, if it has no target to take,
/// is refused whatever its target, or has more than 10,000 ways to be tried.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_options(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    options: *mut LedgerOption,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_contents(world, |Contents { world, offered, .. }| {
        let (out, offers) =
            (OutGrowingList::new(options, capacity, count, "options")?, world.options(some_unit(unit)?)?);
        out.set(as_options(&offers, offered))
    })
}

/// Their answers are kept in `offered`.
pub fn as_options<'a>(
    offers: &'a [Offer],
    offered: &'a mut Vec<LedgerAnswer>,
) -> impl Iterator<Item = LedgerOption> + 'a {
    *offered =
        offers.iter().flat_map(|offer| &offer.answers).map(|&(name, value)| LedgerAnswer::new(name, value)).collect();
    let mut rest = &offered[..];
    offers.iter().map(move |offer| {
        let answers = rest.split_off(..offer.answers.len()).unwrap_or_default();
        let option = LedgerOption {
            ability: offer.ability.to_bits(),
            thing: offer.this.unwrap_or(offer.order().actor()).to_bits(),
            answers: answers.as_ptr(),
            answer_count: answers.len(),
            outcome: offer.refusal.into(),
            ..LedgerOption::default()
        };
        match offer.target {
            Target::Unit(target) => LedgerOption { target: target.to_bits(), ..option },
            Target::Point(point) => LedgerOption { has_point: true, point: point.into(), ..option },
            _ => option,
        }
    })
}

//! A paused machine as words that are equal when all that it has yet to do is: its position, live registers, open
//! queries, queue, pending work and bands. Draw counters and the steps left are left out.

use super::position::Position;
use crate::forecast::{handfuls::Deferred, store::Words};
use crate::format::{FunctionId, Instr, Type, input};
use crate::link::{Concern, Program, Uses};
use crate::machine::{Answer, Answers, Block, Context, EvenDeadTrigger, Line, Outlives, Queue, Task, Terms, Work};
use crate::{semantics::Aimed, state::CopyId, state::NONE, state::Slot};

/// Adds 1, so that `None` is 0.
fn pack(value: Option<u16>) -> u64 {
    value.map_or(0, |value| u64::from(value) + 1)
}

fn unpack(bits: u64) -> Option<u16> {
    (bits & 0x1_ffff).checked_sub(1).map(|value| value as u16)
}

fn pack_copy(copy: Option<CopyId>) -> u64 {
    copy.map_or(0, |copy| 1 << 48 | copy.to_bits())
}

fn unpack_copy(bits: u64) -> Option<CopyId> {
    (bits >> 48 & 1 != 0).then(|| CopyId::from_bits(bits))
}

/// The same task without the inputs that its block never reads.
pub(crate) fn without_dead_inputs(program: &Program, mut task: Task) -> Task {
    if let Task::Trigger { function, context, .. } = &mut task {
        let live = program.analysis(*function).live(&program.catalog, *function, Uses::All);
        let mut inputs = context.inputs(NONE);
        (0..).zip(&mut inputs).filter(|(reg, _)| !live.contains(0, *reg)).for_each(|(_, input)| *input = 0);
        *context = Context::of(inputs);
    }
    task
}

fn save_context(context: Context, words: &mut Vec<u64>) {
    words.extend(context.inputs(NONE)[1..].iter().map(|&input| input as u64));
}

fn load_context(mut next: impl FnMut() -> u64) -> Context {
    Context::of(std::array::from_fn(|reg| if reg == 0 { 0 } else { next() as i64 }))
}

/// The flags of an entry's second word. With none of the first three, it is a trigger.
const IS_ORDER: u64 = 1 << 63;
const IS_LATER: u64 = 1 << 62;
const IS_PACE: u64 = 1 << 61;
const IS_TAKEN: u64 = 1 << 60;
const IS_ORDERED: u64 = 1 << 59;
const HAS_SITE: u64 = 1 << 58;
const HAS_TERMS: u64 = 1 << 57;

fn save_answers(answers: &[Answer], words: &mut Vec<u64>) {
    words.push(answers.len() as u64);
    words.extend(answers.iter().flat_map(|own| [(own.kind as u64) << 16 | u64::from(own.question), own.word as u64]));
}

fn load_answers(words: &mut Words<'_>) -> Answers {
    let kinds = [Type::Number, Type::Condition, Type::Unit, Type::Place];
    let answer =
        |[head, word]: [u64; 2]| Answer { question: head as u16, kind: kinds[head as usize >> 16], word: word as i64 };
    (0..words.take()).map(|_| answer([words.take(), words.take()])).collect()
}

/// Of an entry that has been taken, only its origin still matters.
fn save_entry(program: &Program, queue: &Queue, index: usize, parent: usize, words: &mut Vec<u64>) {
    let (entry, is_taken) = (&queue.entries().0[index], index < queue.entries().1);
    let (kind, origin) = match (entry.origin().0, entry.task) {
        (Line::Trigger(function), _) => (0, function),
        (Line::Act(site), _) => (IS_ORDER, site),
        (Line::After(site), _) => (IS_LATER | HAS_SITE, site),
        (Line::Other, Task::Pace { function, .. }) => (IS_PACE, function),
        (Line::Other, _) => (IS_LATER, 0),
    };
    let is_ordered = matches!(entry.task, Task::Later { is_ordered: true, .. });
    let flags = kind | if is_taken { IS_TAKEN } else { 0 } | if is_ordered { IS_ORDERED } else { 0 };
    words.extend([u64::from(origin) << 32 | u64::from(entry.unit), flags | parent as u64]);
    // The order that is running still has its answers to give.
    if let Some(terms) = queue.terms(&entry.task).filter(|_| index + 1 >= queue.entries().1) {
        *words.last_mut().expect("its flags were just saved") |= HAS_TERMS;
        words.push(terms.this.map_or(0, |thing| u64::from(thing) + 1));
        save_answers(&terms.answers, words);
    }
    let (function, arguments) = match without_dead_inputs(program, entry.task) {
        _ if is_taken => return,
        Task::Trigger { function, copy, outlives, even_dead, context, arguments } => {
            let copy = copy.filter(|&copy| outlives.is_none() || queue.has_copy(index, copy));
            words.push(
                pack(outlives.map(|outlives| outlives as u16)) << 50 | u64::from(even_dead) << 49 | pack_copy(copy),
            );
            save_context(context, words);
            (function, arguments)
        }
        Task::Later { function, arguments, .. } => {
            words.push(function.into());
            (function, arguments)
        }
        Task::Order { ability, target: Aimed { unit, is_place, place }, .. } => {
            return words.extend([(unit << 32 | is_place << 16 | i64::from(ability)) as u64, place as u64]);
        }
        Task::Pace { position: (copy, every), .. } => return words.extend([pack_copy(copy), every.into()]),
    };
    for (reg, &value) in (input::ARGUMENTS..).zip(queue.stashed(arguments, program.function(function).arguments)) {
        let is_read = program.analysis(function).live(&program.catalog, function, Uses::All).contains(0, reg);
        words.push(if is_read { value as u64 } else { 0 });
    }
}

fn load_entry(program: &Program, words: &mut Words<'_>, queue: &mut Queue) {
    let (origin, flags) = (words.take(), words.take());
    let (unit, origin, is_taken) = (origin as Slot, (origin >> 32) as u32, flags & IS_TAKEN != 0);
    let mut terms = 0;
    if flags & HAS_TERMS != 0 {
        terms = queue.keep_terms(Terms {
            this: words.take().checked_sub(1).map(|thing| thing as Slot),
            answers: load_answers(words),
        });
    }
    let mut next = || if is_taken { 0 } else { words.take() };
    let mut stash = |function: FunctionId, next: &mut dyn FnMut() -> u64| match program.function(function).arguments {
        count @ 1.. if !is_taken => queue.stash(&Vec::from_iter((0..count).map(|_| next() as i64))),
        _ => 0,
    };
    let head = next();
    let task = if flags & IS_ORDER != 0 {
        let target = Aimed { unit: (head >> 32) as i64, is_place: (head >> 16 & 1) as i64, place: next() as i64 };
        Task::Order { ability: head as u16, target, site: origin, terms }
    } else if flags & IS_PACE != 0 {
        Task::Pace { function: origin, position: (unpack_copy(head), next() as u32) }
    } else if flags & IS_LATER != 0 {
        let (function, site) = (head as FunctionId, (flags & HAS_SITE != 0).then_some(origin));
        Task::Later { function, site, is_ordered: flags & IS_ORDERED != 0, arguments: stash(function, &mut next) }
    } else {
        let outlives = unpack(head >> 50).map(|which| [Outlives::Status, Outlives::Death][usize::from(which)]);
        let (copy, even_dead, context) = (unpack_copy(head), head >> 49 & 1 != 0, load_context(&mut next));
        Task::Trigger { function: origin, copy, outlives, even_dead, context, arguments: stash(origin, &mut next) }
    };
    queue.restore(unit, task, (flags % HAS_TERMS) as usize, is_taken);
}

fn save_pending(work: &Work, words: &mut Vec<u64>) {
    let mut dirty = work.pending.dirty.clone();
    dirty.sort_unstable();
    dirty.dedup();
    words.push((dirty.len() as u64) << 2 | work.pending.concern.max(Concern::Near) as u64);
    words.extend(dirty.into_iter().map(u64::from));
    for (&(watches, unit), rules) in &work.pending.even_dead {
        for EvenDeadTrigger { copy, index, context, values } in rules {
            let head = (values.len() as u64) << 33 | u64::from(watches) << 32 | u64::from(unit);
            words.extend([head, pack_copy(*copy), (*index).into()]);
            save_context(*context, words);
            words.extend(values.iter().map(|&value| value as u64));
        }
    }
    words.push(0);
}

fn load_pending(words: &mut Words<'_>, work: &mut Work) {
    let (head, pending) = (words.take(), &mut work.pending);
    (pending.is_any, pending.concern) = (true, [Concern::Near, Concern::Around, Concern::Far][head as usize % 4 - 1]);
    pending.dirty.extend((0..head >> 2).map(|_| words.take() as Slot));
    while let head @ 1.. = words.take() {
        let (copy, index, context) = (unpack_copy(words.take()), words.take() as u32, load_context(|| words.take()));
        let even_dead =
            EvenDeadTrigger { copy, index, context, values: (0..head >> 33).map(|_| words.take() as i64).collect() };
        pending.even_dead.entry((head >> 32 & 1 != 0, head as Slot)).or_default().push(even_dead);
    }
}

/// In the word that counts open queries and bands.
const HAS_PENDING: u64 = 1 << 63;
const HAS_ANSWERS: u64 = 1 << 62;

/// In the second word of a state.
const HAS_DEFERRED: u64 = 1 << 31;

/// Buffers for saving.
#[derive(Default)]
pub(crate) struct Saver {
    /// The indexes of the queue's entries that are still to run.
    pub waiting: Vec<usize>,
    /// For each entry that has been taken, its link once saved, or 0 if it leads to nothing that is waiting.
    links: Vec<usize>,
}

impl Saver {
    /// Where the queue stands: the generation of the running entry, and how many more of it are waiting.
    pub fn queue_rank(&self, queue: &Queue) -> u64 {
        let (entries, taken) = queue.entries();
        let Some(running) = taken.checked_sub(1).map(|at| entries[at].depth) else { return 0 };
        let peers = self.waiting.iter().take_while(|&&at| entries[at].depth == running).count();
        (u64::from(running) + 1) << 32 | u64::from(!(peers as u32))
    }

    /// Saves all but the frames.
    pub fn save_rest(&mut self, program: &Program, work: &Work, bands: &[u16], words: &mut Vec<u64>) {
        let (start, lists) = (words.len(), &work.lists);
        words.push(lists.depth() as u64);
        if lists.depth() > 0 {
            for list in lists.outer[1..].iter().chain([&lists.innermost]) {
                words.extend([list.start as u64, (list.cursor as u64) << 1 | list.has_gaps as u64]);
            }
            words.push(lists.units.len() as u64);
            words.extend(lists.units.iter().map(|&unit| u64::from(unit)));
        }
        for &band in bands.iter().filter(|band| work.bands.contains(**band)) {
            words.push(band.into());
            words[start] += 1 << 16;
        }
        if work.pending.is_any {
            words[start] |= HAS_PENDING;
            save_pending(work, words);
        }
        if !work.choices.given.is_empty() {
            words[start] |= HAS_ANSWERS;
            save_answers(&work.choices.given, words);
        }
        if work.queue.has_begun() || !self.waiting.is_empty() {
            self.save_queue(program, &work.queue, words);
        }
    }

    fn save_queue(&mut self, program: &Program, queue: &Queue, words: &mut Vec<u64>) {
        let (entries, taken) = queue.entries();
        self.links.clear();
        self.links.resize(taken + 1, 0);
        self.links[taken] = 1;
        self.waiting.iter().for_each(|&at| self.links[entries[at].parent] = 1);
        for link in (1..=taken).rev() {
            self.links[entries[link - 1].parent] |= self.links[link];
        }
        self.links[0] = 0;
        let mut saved = 0;
        for (at, entry) in entries[..taken].iter().enumerate() {
            if self.links[at + 1] != 0 {
                saved += 1;
                self.links[at + 1] = saved;
                save_entry(program, queue, at, self.links[entry.parent], words);
            }
        }
        self.waiting.iter().for_each(|&at| save_entry(program, queue, at, self.links[entries[at].parent], words));
    }
}

/// Saves the top block. [`Saver::save_rest`] follows.
pub(crate) fn save_block(at: Position<'_>, uses: Uses, (work, deferred): (&Work, &Deferred), words: &mut Vec<u64>) {
    let ability = pack(work.block.and_then(|block| block.ability));
    // An ability's target outlives its code, for `on acted`.
    let target = if ability == 0 { 0 } else { work.frames[0][usize::from(input::TARGET)] as u64 };
    words.extend([
        u64::from(at.function) << 32 | u64::from(at.pc),
        target << 32 | if deferred.count() > 0 { HAS_DEFERRED } else { 0 } | ability << 1 | u64::from(work.in_head),
    ]);
    if deferred.count() > 0 {
        deferred.save(words);
    }
    at.visit_live(uses, |reg| words.push(work.frames[0][reg] as u64));
    if at.analysis.uses_own_copy {
        words.push(pack_copy(work.own_copies[0].map(|own| own.1)));
    }
    if let Instr::This { .. } = at.instr() {
        words.push(work.this.into());
    } else if let Instr::Raised { .. } = at.instr() {
        words.extend([work.raised.len() as u64].into_iter().chain(work.raised.iter().map(|&value| value as u64)));
    }
}

/// Whether a saved machine's order has yet to be paid for.
pub(crate) fn is_in_head(words: &[u64]) -> bool {
    words[1] & 1 != 0
}

/// Where a saved machine stands.
pub(crate) fn position<'a>(program: &'a Program, words: &[u64]) -> Position<'a> {
    Position::new(program, (words[0] >> 32) as FunctionId, words[0] as u16)
}

/// Makes `work` what was saved, but for its steps left.
pub(crate) fn load(program: &Program, uses: Uses, words: &[u64], (work, deferred): (&mut Work, &mut Deferred)) {
    let (at, flags, mut words) = (position(program, words), words[1], Words(&words[2..]));
    deferred.clear();
    if flags & HAS_DEFERRED != 0 {
        deferred.load(&mut words);
    }
    work.block = Some(Block { function: at.function, pc: at.pc, ability: unpack(flags >> 1) });
    (work.in_head, work.in_before, work.depth, work.dying) = (flags & 1 != 0, false, 0, NONE);
    let regs = work.load_frame(program.code_as_written(at.function), 0);
    regs[usize::from(input::TARGET)] = (flags >> 32) as i64;
    at.visit_live(uses, |reg| regs[reg] = words.take() as i64);
    let holder = regs[usize::from(input::HOLDER)] as Slot;
    work.own_copies[0] =
        at.analysis.uses_own_copy.then(|| unpack_copy(words.take())).flatten().map(|copy| (holder, copy));
    if let Instr::This { .. } = at.instr() {
        work.this = words.take() as Slot;
    } else if let Instr::Raised { .. } = at.instr() {
        work.raised = (0..words.take()).map(|_| words.take() as i64).collect();
    }

    let (counts, lists) = (words.take(), &mut work.lists);
    lists.truncate(0);
    for _ in 0..counts as u16 {
        lists.outer.push(lists.innermost);
        let (start, cursor, list) = (words.take(), words.take(), &mut lists.innermost);
        (list.start, list.cursor, list.has_gaps) = (start as usize, (cursor >> 1) as usize, cursor as usize & 1);
    }
    if lists.depth() > 0 {
        (0..words.take()).for_each(|_| lists.units.push(words.take() as Slot));
    }
    work.bands.clear();
    (0..(counts % HAS_ANSWERS) >> 16).for_each(|_| work.bands.insert(words.take() as u16));
    work.departed.clear();
    work.copies_to_visit.clear();
    work.pending.clear();
    if counts & HAS_PENDING != 0 {
        load_pending(&mut words, work);
    }
    work.choices.given.clear();
    if counts & HAS_ANSWERS != 0 {
        work.choices.given = load_answers(&mut words);
    }
    work.queue.clear();
    while !words.0.is_empty() {
        load_entry(program, &mut words, &mut work.queue);
    }
}

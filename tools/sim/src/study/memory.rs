//! Remembering where draws lead, so that a small battle is soon played without running its rules.
//!
//! A battle's course depends only on its state and on which side of a bound each draw falls. As the VM plays trials,
//! each *leg* (the moves from one state up to the next move that draws) is kept with what it counted. A later trial
//! takes its own draws from its own streams and walks the legs. If it meets one that isn't known, the VM plays it from
//! the start. Either way the counts are the same to the last unit, so what a thread happens to know changes nothing.
//!
//! A large battle never meets the same state twice. It fills the memory, and from then on costs what the VM does.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
};

use ledger_vm::{World, draws, internals::NotedDraw};

use super::counter::{Deed, End};
use crate::battle::{Battle, Course};

/// What a memory may hold, in all its lists together. It comes to a few megabytes.
pub(super) const ROOM: usize = 150_000;
/// The new states that one trial may add. Hashing each of a large battle's would cost more than playing it.
const NEW_STATES: u8 = 4;
/// A leg with more draws than this has too many ways to go to be met again.
const MOST_DRAWS: usize = 16;

type NodeId = u32;
const START: NodeId = 0;

#[derive(Clone, Debug)]
enum Node {
    Unknown,
    /// `dice` values below `size` are drawn and summed, at `offset` from a unit's stream as the leg began. Each branch
    /// has the sums that lead to its node.
    Draw {
        slot: u32,
        dice: u16,
        size: u64,
        offset: u64,
        branches: Vec<(Range<u64>, NodeId)>,
    },
    Leg(u32),
}

#[derive(Debug)]
struct Leg {
    /// What it adds to each stream that it moves, in `Memory::steps`.
    steps: Range<usize>,
    /// In `Memory::deeds`.
    deeds: Range<usize>,
    work: u64,
    next: Next,
    walks: u64,
}

#[derive(Debug)]
enum Next {
    State(NodeId),
    End(Box<End>),
}

/// Where the trial that the VM is playing stands in the memory.
struct Lesson {
    state: NodeId,
    /// The steps that it had taken as this leg began.
    work: u64,
    new_states: u8,
}

/// What one thread knows of one battle.
pub(super) struct Memory {
    room: usize,
    nodes: Vec<Node>,
    legs: Vec<Leg>,
    steps: Vec<(u32, u64)>,
    deeds: Vec<Deed>,
    /// By a hash of the world without its streams, and of the course.
    states: HashMap<u64, NodeId>,
    lesson: Option<Lesson>,
    /// By slot: of the trial that is being walked, or as the lesson's leg began.
    streams: Vec<u64>,
    /// By slot, for the units that the battle starts with.
    serials: Vec<u64>,
    leg_deeds: Vec<Deed>,
    path: Vec<u32>,
    scratch: World,
}

impl Memory {
    pub fn new(battle: &Battle, room: usize) -> Self {
        Self {
            room,
            nodes: vec![Node::Unknown],
            legs: Vec::new(),
            steps: Vec::new(),
            deeds: Vec::new(),
            states: HashMap::new(),
            lesson: None,
            streams: Vec::new(),
            serials: battle.world.streams().map(|(serial, _)| serial).collect(),
            leg_deeds: Vec::new(),
            path: Vec::new(),
            scratch: battle.world.clone(),
        }
    }

    fn start_streams(&mut self, seed: u64) {
        self.streams.clear();
        self.streams.extend(self.serials.iter().map(|&serial| draws::first_stream(seed, serial)));
    }

    /// Plays a trial from memory and gives its end, or else changes nothing. Its deeds wait for `take_deeds`.
    #[inline]
    pub fn walk(&mut self, seed: u64, work_limit: u64) -> Option<&End> {
        self.start_streams(seed);
        self.path.clear();
        let (mut at, mut work) = (START, 0);
        let last = loop {
            match self.nodes[at as usize] {
                Node::Unknown => return None,
                Node::Draw { slot, dice, size, offset, ref branches } => {
                    let first = self.streams[slot as usize].wrapping_add(offset);
                    let die =
                        |die: u16| draws::draw(first.wrapping_add(draws::DRAW_STEP.wrapping_mul(die.into())), size);
                    let sum: u64 = (0..dice).map(die).sum();
                    at = branches.iter().find(|(sums, _)| sums.contains(&sum))?.1;
                }
                Node::Leg(index) => {
                    let leg = &self.legs[index as usize];
                    self.path.push(index);
                    work += leg.work;
                    let Next::State(next) = leg.next else { break index };
                    for &(slot, step) in &self.steps[leg.steps.clone()] {
                        self.streams[slot as usize] = self.streams[slot as usize].wrapping_add(step);
                    }
                    at = next;
                }
            }
        };
        // Near the limit, it is for the VM to say whether the battle is too long.
        if work > work_limit / 2 {
            return None;
        }
        self.path.iter().for_each(|&index| self.legs[index as usize].walks += 1);
        if let Next::End(end) = &self.legs[last as usize].next { Some(end) } else { None }
    }

    /// Hands over each deed of the walks so far, with how often it was done.
    pub fn take_deeds(&mut self, mut count: impl FnMut(Deed, u64)) {
        for leg in self.legs.iter_mut().filter(|leg| leg.walks > 0) {
            let walks = std::mem::take(&mut leg.walks);
            self.deeds[leg.deeds.clone()].iter().for_each(|&deed| count(deed, walks));
        }
    }

    /// Readies it to learn from a trial that the VM is about to play, and says whether it has room to.
    pub fn begin_lesson(&mut self, seed: u64) -> bool {
        self.start_streams(seed);
        self.leg_deeds.clear();
        self.lesson = self.has_room().then_some(Lesson { state: START, work: 0, new_states: 0 });
        self.lesson.is_some()
    }

    fn has_room(&self) -> bool {
        self.nodes.len() + self.legs.len() + self.steps.len() + self.deeds.len() < self.room
    }

    /// Learns no more from this trial.
    pub fn end_lesson(&mut self) {
        self.lesson = None;
    }

    #[inline]
    pub fn note_deed(&mut self, deed: Deed) {
        if self.lesson.is_some() {
            self.leg_deeds.push(deed);
        }
    }

    /// Hears of a move, after its deeds. `work` is the trial's so far.
    #[inline]
    pub fn note_move(&mut self, course: &Course, world: &mut World, work: u64) {
        if self.lesson.is_some() && !world.noted_draws().is_empty() {
            self.finish_leg(world, work, |memory| memory.state_of(course, world).map(Next::State));
            world.note_draws(self.lesson.is_some());
        }
    }

    /// Hears that the trial is over.
    pub fn note_end(&mut self, world: &World, work: u64, end: &End) {
        self.finish_leg(world, work, |_| Some(Next::End(Box::new(end.clone()))));
    }

    fn finish_leg(&mut self, world: &World, work: u64, next: impl FnOnce(&mut Self) -> Option<Next>) {
        let Some(&Lesson { state, work: work_before, .. }) = self.lesson.as_ref() else { return };
        let noted = world.noted_draws();
        if noted.len() > MOST_DRAWS || !self.has_room() || self.leg_deeds.len() > self.room / 100 {
            return self.end_lesson();
        }
        let Some(at) = noted.iter().try_fold(state, |at, draw| self.branch(at, draw)) else { return self.end_lesson() };
        let at = at as usize;
        if matches!(self.nodes[at], Node::Unknown) {
            let Some(next) = next(self) else { return self.end_lesson() };
            let (first_step, first_deed) = (self.steps.len(), self.deeds.len());
            let moved = world.streams().zip(&self.streams).map(|((_, now), &before)| now.wrapping_sub(before));
            self.steps.extend((0..).zip(moved).filter(|&(_, step)| step != 0));
            self.deeds.extend_from_slice(&self.leg_deeds);
            self.nodes[at] = Node::Leg(self.legs.len() as u32);
            let (steps, deeds) = (first_step..self.steps.len(), first_deed..self.deeds.len());
            self.legs.push(Leg { steps, deeds, work: work - work_before, next, walks: 0 });
        }
        self.leg_deeds.clear();
        self.streams.iter_mut().zip(world.streams()).for_each(|(own, (_, now))| *own = now);
        match (&self.nodes[at], &mut self.lesson) {
            (&Node::Leg(index), Some(lesson)) if let Next::State(state) = self.legs[index as usize].next => {
                (lesson.state, lesson.work) = (state, work);
            }
            _ => self.end_lesson(),
        }
    }

    /// The node that a draw at `at` led to. Either is added if it is new.
    fn branch(&mut self, at: NodeId, draw: &NotedDraw) -> Option<NodeId> {
        let new = self.nodes.len() as NodeId;
        if matches!(self.nodes[at as usize], Node::Unknown) {
            let &NotedDraw { slot, dice, size, cursor, .. } = draw;
            let offset = cursor.wrapping_sub(self.streams[slot as usize]);
            self.nodes[at as usize] = Node::Draw { slot, dice, size, offset, branches: Vec::new() };
        }
        let Node::Draw { branches, .. } = &mut self.nodes[at as usize] else { return None };
        if let Some(&(_, known)) = branches.iter().find(|(sums, _)| *sums == draw.alike) {
            return Some(known);
        }
        branches.push((draw.alike.clone(), new));
        self.nodes.push(Node::Unknown);
        Some(new)
    }

    fn state_of(&mut self, course: &Course, world: &World) -> Option<NodeId> {
        let lesson = self.lesson.as_mut().filter(|lesson| lesson.new_states < NEW_STATES)?;
        self.scratch.clone_from(world);
        self.scratch.reseed(0);
        let mut hasher = DefaultHasher::new();
        (self.scratch.state_hash(), course).hash(&mut hasher);
        Some(*self.states.entry(hasher.finish()).or_insert_with(|| {
            lesson.new_states += 1;
            self.nodes.push(Node::Unknown);
            self.nodes.len() as NodeId - 1
        }))
    }
}

//! The states of a battle that a solver goes through, and what each comes to.

use std::{
    hash::{BuildHasher, BuildHasherDefault, Hash, Hasher},
    rc::Rc,
};

use ledger_vm::{
    UnitId,
    hashing::QuickHasher,
    internals::{Operation, Snapshot, Weight},
};

use crate::battle::{Ending, course::Course, referee::Goal};

/// A world, with the index of the variables that the `each trial` has left on the way to it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Scene {
    pub world: Snapshot,
    pub variables: u32,
}

pub(super) type Lives = smallvec::SmallVec<[i64; 2]>;

/// A position as its [shape](super::shapes), and the life of each of that shape's units.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub shape: u32,
    pub lives: Lives,
}

/// All the state of a battle but the number of its round.
#[derive(PartialEq, Eq)]
pub(super) struct Position {
    hash: u64,
    /// If it has one, the rest is only its shape.
    pub node: Option<Node>,
    pub scene: Scene,
    pub course: Course,
    /// What remains of the move in hand.
    pub operation: Option<Operation>,
    pub stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    BeforeRound,
    InRound,
    /// An `optimal` unit is about to pick.
    Choosing,
    /// The operation is an order, and the course has yet to hear what came of it.
    Ordering,
    /// The round is over once the operation is.
    Closing,
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Position {
    pub fn first(scene: Scene) -> Rc<Self> {
        Self::new(scene, Course::default(), None, Stage::Closing)
    }

    pub fn new(scene: Scene, mut course: Course, operation: Option<Operation>, stage: Stage) -> Rc<Self> {
        course.round = 0;
        let hash = BuildHasherDefault::<QuickHasher>::default().hash_one((&scene, &course, operation, stage));
        Rc::new(Self { hash, node: None, scene, course, operation, stage })
    }

    pub fn in_world(&self, world: Snapshot) -> Rc<Self> {
        Self::new(Scene { world, ..self.scene }, self.course.clone(), self.operation, self.stage)
    }

    pub fn standing_for(&self, node: Node) -> Rc<Self> {
        let hash = BuildHasherDefault::<QuickHasher>::default().hash_one(&node);
        Rc::new(Self { hash, node: Some(node), scene: self.scene.clone(), course: self.course.clone(), ..*self })
    }

    pub fn turns_left(&self) -> usize {
        self.course.turns_left() + usize::from(self.stage != Stage::Closing)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.scene.world.bytes() + 48 + 24 * self.turns_left()
    }
}

/// What a position comes to, once all that is certain has happened.
pub(super) enum Successors {
    Forks(Vec<(Rc<Position>, Weight)>),
    NextRound(Rc<Position>),
    Over(Scene, Option<UnitId>),
}

/// The same, before any `optimal` unit has picked.
#[derive(Clone)]
pub(super) enum Expansion {
    Fated(Rc<Successors>),
    /// Where each of its options leads, with passing last.
    Open(Goal, Rc<[Rc<Position>]>),
}

impl Expansion {
    /// How many positions it leads to.
    pub fn count(&self) -> usize {
        match self {
            Self::Fated(successors) if let Successors::Forks(forks) = &**successors => forks.len(),
            Self::Fated(_) => 1,
            Self::Open(_, options) => options.len(),
        }
    }
}

impl From<Successors> for Expansion {
    fn from(successors: Successors) -> Self {
        Self::Fated(successors.into())
    }
}

/// One way that a battle ends.
pub(super) struct End {
    pub scene: Scene,
    pub ending: Ending,
    pub odds: Weight,
}

//! Positions apart from their units' lives, so that what follows from one is worked out once for all the amounts that it can have.
//!
//! ```text
//! ability Strike
//!   deal 6 to target
//! ```
//!
//! A position's *shape* has [any life](TransitionSystem::ANY_LIFE) in each unit. Following that shows that a strike takes 6 from
//! its target, which holds for each amount above 6. Where a life is read, or could be emptied, the shape is followed again with that
//! one amount put in. A hand of cards is thus played once, and not once for each way that the fighters may be hurt.

use std::rc::Rc;

use ledger_vm::{
    UnitId,
    hashing::QuickMap,
    internals::{Snapshot, TransitionSystem, Weight},
};
use smallvec::SmallVec;

use super::{
    Abort, Solved,
    moves::{Expander, GUESS_PARTS},
    position::{Expansion, Lives, Node, Position, Scene, Successors},
};
use crate::battle::referee::Goal;

const ANY_LIFE: i64 = TransitionSystem::ANY_LIFE;

/// The way from a node to another.
pub(super) struct Link {
    shape: u32,
    /// Each life is one of the first node's less an amount, or else that amount.
    lives: SmallVec<[(Option<u32>, i64); 2]>,
}

impl Link {
    #[inline]
    pub fn from(&self, node: &Node) -> Node {
        let life = |&(at, amount): &(Option<u32>, i64)| at.map_or(amount, |at| node.lives[at as usize] - amount);
        Node { shape: self.shape, lives: self.lives.iter().map(life).collect() }
    }
}

/// A [`Expansion`], for all the nodes of a case.
pub(super) enum Ways {
    Forks(Vec<(Link, Weight)>),
    Open(Goal, Vec<Link>),
    NextRound(Link),
    Over(Link, Option<UnitId>),
}

/// What follows from a shape with some of its lives known.
struct Case {
    /// What each of the others must be above. With no ways, some must be known.
    floors: Lives,
    ways: Option<Rc<Ways>>,
}

struct Shape {
    position: Rc<Position>,
    /// The slots of the units that have life.
    units: Vec<u32>,
}

type UnitLives = Vec<(u32, i64)>;

#[derive(Default)]
pub(super) struct Shapes {
    all: Vec<Shape>,
    ids: QuickMap<Rc<Position>, u32>,
    /// A life of 0 stands for any. Each has its round, if that is read.
    cases: QuickMap<(Node, u32), Case>,
    /// The world that was last taken apart, as a shape's, and its lives. The options of a choice all have one.
    latest: Option<(Snapshot, Snapshot, UnitLives)>,
    /// What the guesses that failed have cost.
    wasted_steps: u64,
    pub bytes: usize,
}

impl Shapes {
    /// Its lives are as the position has them.
    pub fn node_of(&mut self, expander: &mut Expander<'_>, position: &Position) -> Node {
        let world = &position.scene.world;
        let (_, blank, lives) = self.latest.take_if(|own| own.0 == *world).unwrap_or_else(|| {
            let lives = if expander.battle.has_shapes { expander.system.lives(world) } else { Vec::new() };
            (world.clone(), expander.system.with_lives(world, lives.iter().map(|own| (own.0, ANY_LIFE))), lives)
        });
        let shape = *self.ids.entry(position.in_world(blank.clone())).or_insert_with_key(|position| {
            self.bytes += position.bytes() + 64;
            self.all.push(Shape { position: position.clone(), units: lives.iter().map(|own| own.0).collect() });
            self.all.len() as u32 - 1
        });
        let node = Node { shape, lives: lives.iter().map(|own| own.1).collect() };
        self.latest = Some((world.clone(), blank, lives));
        node
    }

    /// One that stands for the node, in a walk.
    pub fn position(&self, node: Node) -> Rc<Position> {
        self.all[node.shape as usize].position.standing_for(node)
    }

    /// With the node's lives put in, but for any that are 0.
    pub fn scene(&self, expander: &mut Expander<'_>, node: &Node) -> Scene {
        let Shape { position, units } = &self.all[node.shape as usize];
        let known = units.iter().copied().zip(node.lives.iter().copied()).filter(|own| own.1 > 0);
        match known.clone().next() {
            Some(_) => Scene { world: expander.system.with_lives(&position.scene.world, known), ..position.scene },
            None => position.scene.clone(),
        }
    }

    pub fn ways(&mut self, expander: &mut Expander<'_>, node: &Node, round: u32) -> Solved<Rc<Ways>> {
        let mut key =
            (Node { shape: node.shape, lives: Lives::from_elem(0, node.lives.len()) }, expander.round_as_read(round));
        loop {
            let Some(Case { floors, ways }) = self.cases.get(&key) else {
                let case = self.follow(expander, &key.0, round)?;
                self.cases.insert(key.clone(), case);
                continue;
            };
            let mut holds = true;
            for ((known, &life), &floor) in key.0.lives.iter_mut().zip(&node.lives).zip(floors) {
                if life <= floor {
                    (*known, holds) = (life, false);
                }
            }
            if let Some(ways) = ways.as_ref().filter(|_| holds) {
                return Ok(ways.clone());
            }
        }
    }

    fn follow(&mut self, expander: &mut Expander<'_>, from: &Node, round: u32) -> Solved<Case> {
        let (scene, Shape { position, units }) = (self.scene(expander, from), &self.all[from.shape as usize]);
        let (position, units, is_guess) = (position.in_world(scene.world), units.clone(), from.lives.contains(&0));
        let must_know = |is_needed: &dyn Fn(usize) -> bool| {
            let floor = |at: usize| if from.lives[at] == 0 && is_needed(at) { i64::MAX } else { 0 };
            Ok(Case { floors: (0..units.len()).map(floor).collect(), ways: None })
        };
        self.bytes += 2 * size_of::<((Node, u32), Case)>();
        let steps_left = expander.system.steps_left();
        if is_guess && self.wasted_steps > steps_left / GUESS_PARTS {
            return must_know(&|_| true);
        }
        let expansion = match expander.guess(&position, round, is_guess) {
            (Err(Abort::Restart), _) => return Err(Abort::Restart),
            (_, Some(unit)) => return must_know(&|at| units[at] == unit),
            // Against an enemy that can't die, a turn may well be endless.
            (Err(_), _) if is_guess => {
                self.wasted_steps += steps_left - expander.system.steps_left();
                return must_know(&|_| true);
            }
            (expansion, _) => expansion?,
        };
        let mut floors = Lives::from_elem(0, units.len());
        let mut link = |next: &Position| {
            let Node { shape, lives } = self.node_of(expander, next);
            let (later_units, mut lives) =
                (&self.all[shape as usize].units, SmallVec::from_iter(lives.into_iter().map(|own| (None, own))));
            for at in (0..units.len()).filter(|&at| from.lives[at] == 0) {
                // A unit that is gone has taken the trace of its hits with it.
                let Ok(later) = later_units.binary_search(&units[at]) else {
                    floors[at] = i64::MAX;
                    continue;
                };
                let own: &mut (Option<u32>, i64) = &mut lives[later];
                *own = (Some(at as u32), ANY_LIFE - own.1);
                floors[at] = floors[at].max(own.1);
            }
            self.bytes += size_of::<(Link, Weight)>();
            Link { shape, lives }
        };
        let ways = match &expansion {
            Expansion::Open(goal, options) => Ways::Open(*goal, options.iter().map(|next| link(next)).collect()),
            Expansion::Fated(successors) => match &**successors {
                Successors::Forks(forks) => {
                    Ways::Forks(forks.iter().map(|(next, odds)| (link(next), odds.clone())).collect())
                }
                Successors::NextRound(next) => Ways::NextRound(link(next)),
                Successors::Over(scene, winner) => Ways::Over(link(&Position::first(scene.clone())), *winner),
            },
        };
        expander.system.admit(0, self.bytes)?;
        Ok(Case { floors, ways: Some(ways.into()) })
    }
}

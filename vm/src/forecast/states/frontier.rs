//! Merging equal states. The least advanced goes first, so that all the paths to a state arrive before it is taken.
//!
//! ```text
//! repeat 5
//!   deal 1d6 to target
//! ```
//!
//! 1,296 paths reach the last roll, but they are only 21 states: one for each total so far.

use std::{collections::BTreeMap, collections::hash_map::Entry};

use crate::forecast::{arithmetic::Weight, store::Floors, store::join_hidden};
use crate::{format::Location, hashing::GOLDEN, hashing::QuickMap};

/// How far a state has come. Any order gives the same answer; a good one lets more states merge.
pub(crate) type Rank = [u64; 8];

/// A state, with what is known of the paths that lead to it.
#[derive(Clone, Default)]
pub(crate) struct Node {
    /// The machine's words and then, from `split`, the overlay's.
    pub key: Vec<u64>,
    pub split: usize,
    pub weight: Weight,
    /// The least that any path has left.
    pub steps_left: i64,
    pub work_budget: i64,
    pub bytes_made: usize,
    pub hidden: Vec<u64>,
    pub floors: Floors,
    /// What the units that are done with have added to a crowd's sum. It counts as part of the key.
    pub total: i64,
    /// Inside a `before` block, the draws that lead here from the start of the statement.
    pub choices: Vec<i64>,
    /// Its line, if it stands in a `repeat until`.
    pub recurs_at: Option<Location>,
    pub hash: u64,
    /// The next node of the same rank.
    pub next: Option<u32>,
}

impl Node {
    /// As `clone_from`, but it keeps its buffers, its weight and its total.
    pub fn copy_from(&mut self, other: &Self) {
        self.key.clone_from(&other.key);
        self.hidden.clone_from(&other.hidden);
        self.choices.clone_from(&other.choices);
        self.floors.copy_from(&other.floors);
        (self.split, self.recurs_at) = (other.split, other.recurs_at);
        (self.steps_left, self.work_budget, self.bytes_made) = (other.steps_left, other.work_budget, other.bytes_made);
    }

    pub fn words(&self) -> usize {
        self.key.len() + self.hidden.len() + 2 * self.floors.words().len() + self.choices.len() + self.weight.words()
    }

    /// Counts the spare room of its buffers too.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 12 * self.words()
    }
}

pub(crate) fn hash_words(words: &[u64]) -> u64 {
    words.iter().fold(0, |hash: u64, &word| {
        let product = u128::from(hash ^ word ^ GOLDEN) * u128::from(GOLDEN);
        product as u64 ^ (product >> 64) as u64
    })
}

#[derive(Default)]
pub(crate) struct Frontier {
    nodes: Vec<Node>,
    free: Vec<u32>,
    /// A state whose hash is another's simply doesn't merge.
    by_hash: QuickMap<u64, u32>,
    /// The first node of each rank.
    by_rank: BTreeMap<Rank, u32>,
    pub bytes: usize,
}

impl Frontier {
    pub fn len(&self) -> usize {
        self.nodes.len() - self.free.len()
    }

    pub fn clear(&mut self) {
        /// The buffers of a wider forecast aren't kept.
        const KEPT: usize = 1 << 12;
        if self.len() > 0 || self.nodes.len() > KEPT {
            *self = Self::default();
        }
    }

    /// Adds a state, and leaves spare buffers in its place.
    pub fn push(&mut self, node: &mut Node, rank: impl FnOnce() -> Rank) {
        node.hash = hash_words(&node.key) ^ node.total as u64;
        let index = self.free.last().copied().unwrap_or(self.nodes.len() as u32);
        match self.by_hash.entry(node.hash) {
            // With equal hashes and keys, the totals are equal too.
            Entry::Occupied(entry) if self.nodes[*entry.get() as usize].key == node.key => {
                let twin = &mut self.nodes[*entry.get() as usize];
                self.bytes -= twin.bytes();
                twin.weight.add(std::mem::take(&mut node.weight));
                twin.bytes_made = twin.bytes_made.max(node.bytes_made);
                twin.work_budget = twin.work_budget.min(node.work_budget);
                join_hidden(&mut twin.hidden, &node.hidden);
                twin.floors.join(&node.floors);
                if node.steps_left < twin.steps_left {
                    twin.steps_left = node.steps_left;
                    std::mem::swap(&mut twin.choices, &mut node.choices);
                }
                self.bytes += twin.bytes();
                return;
            }
            entry => drop(entry.insert_entry(index)),
        }
        if self.free.pop().is_none() {
            self.nodes.push(Node::default());
        }
        node.next = self.by_rank.insert(rank(), index);
        self.bytes += node.bytes();
        std::mem::swap(node, &mut self.nodes[index as usize]);
    }

    pub fn first_rank(&self) -> Option<Rank> {
        self.by_rank.first_key_value().map(|first| *first.0)
    }

    /// Moves the least advanced state into `node`, if there is any, and gives its rank.
    pub fn pop(&mut self, node: &mut Node) -> Option<Rank> {
        /// A longer buffer isn't kept, so that free nodes hold little.
        const KEPT_WORDS: usize = 128;
        let mut first = self.by_rank.first_entry()?;
        let (rank, index) = (*first.key(), *first.get());
        if node.key.capacity() + node.hidden.capacity() + node.choices.capacity() > KEPT_WORDS {
            *node = Node::default();
        }
        node.weight = Weight::ZERO;
        std::mem::swap(node, &mut self.nodes[index as usize]);
        match node.next {
            Some(next) => drop(first.insert(next)),
            None => drop(first.remove()),
        }
        self.by_hash.remove(&node.hash);
        self.free.push(index);
        self.bytes -= node.bytes();
        Some(rank)
    }
}

//! A list that grows without moving, so that no push stalls however long it is.

use std::ops::{Index, IndexMut};

const PAGE: usize = 4096;

/// The first page is kept apart, so a small world pays nothing for the rest.
pub(super) struct Paged<T> {
    first: Vec<T>,
    rest: Vec<Vec<T>>,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { first: Vec::new(), rest: Vec::new() }
    }
}

impl<T> Paged<T> {
    pub fn len(&self) -> usize {
        self.rest.last().map_or(self.first.len(), |last| self.rest.len() * PAGE + last.len())
    }

    pub fn is_empty(&self) -> bool {
        self.first.is_empty()
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.first.get(index).or_else(|| self.rest.get((index / PAGE).wrapping_sub(1))?.get(index % PAGE))
    }

    /// Gives its index.
    pub fn push(&mut self, item: T) -> usize {
        let index = self.len();
        if index > 0 && index.is_multiple_of(PAGE) {
            self.rest.push(Vec::with_capacity(PAGE));
        }
        self.rest.last_mut().unwrap_or(&mut self.first).push(item);
        index
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self)
    where
        T: Clone,
    {
        self.first.clone_from(&other.first);
        self.rest.clone_from(&other.rest);
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn index(&self, index: usize) -> &T {
        if index < self.first.len() { &self.first[index] } else { &self.rest[index / PAGE - 1][index % PAGE] }
    }
}

impl<T> IndexMut<usize> for Paged<T> {
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn index_mut(&mut self, index: usize) -> &mut T {
        if index < self.first.len() { &mut self.first[index] } else { &mut self.rest[index / PAGE - 1][index % PAGE] }
    }
}

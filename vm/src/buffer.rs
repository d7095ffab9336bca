//! Vectors that native code can reach into. A `Vec` keeps its address to itself, so these keep a copy of it.

use std::{mem::offset_of, ops::Deref, ops::DerefMut};

/// A `Vec` whose address is at a known offset.
#[derive(Debug)]
pub(crate) struct Buffer<T> {
    address: usize,
    items: Vec<T>,
}

impl<T> Buffer<T> {
    pub const ADDRESS: usize = offset_of!(Self, address);

    /// Changes it in a way that may move it.
    pub fn edit<R>(&mut self, edit: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let result = edit(&mut self.items);
        self.address = self.items.as_mut_ptr().expose_provenance();
        result
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(mut items: Vec<T>) -> Self {
        Self { address: items.as_mut_ptr().expose_provenance(), items }
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Clone> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        self.items.clone().into()
    }

    fn clone_from(&mut self, other: &Self) {
        self.edit(|items| items.clone_from(&other.items));
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// A list that grows at its end. Its spare room is initialised, so an item can be written first and counted after, which
/// lets a caller push on a condition without a branch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stack<T> {
    length: usize,
    capacity: usize,
    room: Buffer<T>,
}

impl<T: Copy + Default> Stack<T> {
    /// Where one that starts at `start` keeps its address, its length and its capacity.
    pub const fn offsets(start: usize) -> [usize; 3] {
        [start + offset_of!(Self, room.address), start + offset_of!(Self, length), start + offset_of!(Self, capacity)]
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// Pushes the item if it `is_wanted`. If there is no room, `make_room` must make some.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn push_if(&mut self, is_wanted: bool, item: T, make_room: fn(&mut Self)) {
        // The item stays out of the call, or it would be stored in pieces and loaded whole, which stalls.
        if self.length >= self.room.len() {
            make_room(self);
        }
        let at = self.length;
        (self.room[at], self.length) = (item, at + usize::from(is_wanted));
    }

    /// Room for at least `most` more, which count once they are [kept](Self::keep).
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn room(&mut self, most: usize) -> &mut [T] {
        if self.capacity < self.length + most {
            self.set_capacity(2 * self.length + most + most / 4);
        }
        &mut self.room[self.length..]
    }

    pub fn keep(&mut self, count: usize) {
        self.length = self.capacity.min(self.length + count);
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn push(&mut self, item: T) {
        self.push_if(true, item, Self::grow);
    }

    pub fn grow(&mut self) {
        self.set_capacity(2 * self.capacity + 16);
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    /// Empties it, and gives what it held.
    pub fn drain(&mut self) -> &[T] {
        &self.room[..std::mem::take(&mut self.length)]
    }

    /// Gives it room for exactly this many, or for those that it holds.
    #[cold]
    pub fn set_capacity(&mut self, capacity: usize) {
        self.capacity = capacity.max(self.length);
        self.room.edit(|room| {
            room.resize(self.capacity, T::default());
            room.shrink_to_fit();
        });
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }
}

impl<T> Deref for Stack<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.room[..self.length]
    }
}

impl<T> DerefMut for Stack<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.room[..self.length]
    }
}

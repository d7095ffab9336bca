//! The one place that follows C's pointers. Each `unsafe fn` needs its pointer to be null, or valid for what it
//! describes until the exported function returns.

#![deny(unsafe_op_in_unsafe_fn)]

use std::{
    ffi::{CStr, c_char},
    ptr::{self, NonNull},
    slice,
};

use crate::error::{Fallible, LedgerResult};

fn checked<T>(pointer: *const T, name: &str) -> Fallible<NonNull<T>> {
    match NonNull::new(pointer.cast_mut()) {
        None => Err(LedgerResult::LedgerErrorNull.because(format!("`{name}` is null"))),
        Some(pointer) if pointer.is_aligned() => Ok(pointer),
        Some(_) => Err(LedgerResult::LedgerErrorArgument.because(format!("`{name}` is not aligned for its type"))),
    }
}

fn checked_array<T>(pointer: *const T, count: usize, name: &str) -> Fallible<NonNull<T>> {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(LedgerResult::LedgerErrorArgument.because(format!("`{name}` can't have {count} items")));
    }
    if count == 0 { Ok(NonNull::dangling()) } else { checked(pointer, name) }
}

/// An array from C.
pub unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Fallible<&'a [T]> {
    // SAFETY: the pointer is aligned and not null, and the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts(checked_array(pointer, count, name)?.as_ptr(), count) })
}

/// A value from C that may be missing.
pub unsafe fn optional<T: Copy>(pointer: *const T) -> Option<T> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    (!pointer.is_null()).then(|| unsafe { pointer.read_unaligned() })
}

/// Text from C.
pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Fallible<&'a str> {
    // SAFETY: it is not null, and the caller vouches for the final 0.
    let text = unsafe { CStr::from_ptr(checked(pointer, name)?.as_ptr()) };
    text.to_str().map_err(|_| LedgerResult::LedgerErrorArgument.because(format!("`{name}` is not UTF-8")))
}

/// Where a result goes. It is checked before the work is done, so that a call that fails changes nothing.
pub struct Out<T>(Option<NonNull<T>>);

impl<T> Out<T> {
    pub unsafe fn new(pointer: *mut T, name: &str) -> Fallible<Self> {
        checked(pointer, name).map(|pointer| Self(Some(pointer)))
    }

    pub unsafe fn optional(pointer: *mut T, name: &str) -> Fallible<Self> {
        // SAFETY: the same contract.
        if pointer.is_null() { Ok(Self(None)) } else { unsafe { Self::new(pointer, name) } }
    }

    pub fn set(self, value: T) -> Fallible {
        self.set_with(|| value)
    }

    /// Makes the value only if it is wanted, so that no handle goes unowned.
    pub fn set_with(self, make: impl FnOnce() -> T) -> Fallible {
        if let Some(pointer) = self.0 {
            let value = make();
            // SAFETY: whoever made this vouched for the pointer.
            unsafe { pointer.write(value) };
        }
        Ok(())
    }
}

/// Where a list goes.
pub struct OutList<T> {
    items: NonNull<T>,
    capacity: usize,
    count: Out<usize>,
}

impl<T> OutList<T> {
    pub unsafe fn new(items: *mut T, capacity: usize, count: *mut usize) -> Fallible<Self> {
        // SAFETY: the same contract.
        let count = unsafe { Out::new(count, "count") }?;
        Ok(Self { items: checked_array(items, capacity, "the list")?, capacity, count })
    }

    /// A list whose length the caller knows.
    pub unsafe fn required(items: *mut T, capacity: usize, name: &str) -> Fallible<Self> {
        Ok(Self { items: checked_array(items, capacity, name)?, capacity, count: Out(None) })
    }

    pub fn set(self, items: impl IntoIterator<Item = T>) -> Fallible {
        let mut count = 0;
        for item in items {
            if count < self.capacity {
                // SAFETY: whoever made this vouched for `capacity` items.
                unsafe { self.items.add(count).write(item) };
            }
            count += 1;
        }
        self.count.set(count)
    }
}

/// No struct will grow past this, so a larger `size` was never set.
const LARGEST_STRUCT: usize = 4096;

/// A struct that later releases may add fields to.
///
/// # Safety
/// It is `repr(C)` and starts with `size: usize`. If it goes in, any bits are a value of it.
pub unsafe trait Growing: Sized {}

unsafe fn declared_size<T: Growing>(pointer: *const T, name: &str) -> Fallible<usize> {
    // SAFETY: the struct starts with its size.
    let size = unsafe { checked(pointer.cast::<usize>(), name)?.read() };
    if (size_of::<usize>() + 1..=LARGEST_STRUCT).contains(&size) {
        return Ok(size);
    }
    Err(LedgerResult::LedgerErrorArgument.because(format!("`{name}->size` is {size}; set it to the struct's sizeof")))
}

/// A struct from C. Fields that its header didn't have read as 0.
pub unsafe fn growing<T: Growing>(pointer: *const T, name: &str) -> Fallible<T> {
    // SAFETY: the same contract.
    unsafe { of_size(pointer, declared_size(pointer, name)?, name) }
}

/// An array of such structs. The first one's `size` says how far apart they are.
pub unsafe fn growing_list<T: Growing>(
    first: *const T,
    count: usize,
    name: &str,
) -> Fallible<impl Iterator<Item = Fallible<T>>> {
    checked_array(first, count, name)?;
    // SAFETY: the same contract.
    let size = if count == 0 { 0 } else { unsafe { declared_size(first, name) }? };
    // SAFETY: the caller vouches for `count` items of this size.
    Ok((0..count).map(move |index| unsafe { of_size(first.wrapping_byte_add(index * size), size, name) }))
}

unsafe fn of_size<T: Growing>(pointer: *const T, size: usize, name: &str) -> Fallible<T> {
    // SAFETY: the caller vouches for `size` bytes, no more than fit are copied, and any bits are a `T`.
    unsafe {
        let known = size.min(size_of::<T>());
        if array(pointer.cast::<u8>().add(known), size - known, name)?.iter().any(|&byte| byte != 0) {
            let message = format!("`{name}` sets a field that Ledger {} doesn't have", env!("CARGO_PKG_VERSION"));
            return Err(LedgerResult::LedgerErrorArgument.because(message));
        }
        let mut value = std::mem::zeroed::<T>();
        ptr::copy_nonoverlapping(pointer.cast::<u8>(), (&raw mut value).cast(), known);
        Ok(value)
    }
}

/// Where a struct goes. Only the fields that both sides know are written, and `size` is left as it is.
pub struct OutGrowing<T> {
    pointer: *mut T,
    size: usize,
}

impl<T: Growing> OutGrowing<T> {
    pub unsafe fn new(pointer: *mut T, name: &str) -> Fallible<Self> {
        // SAFETY: the same contract.
        Ok(Self { pointer, size: unsafe { declared_size(pointer, name) }? })
    }

    pub fn set(self, value: T) -> Fallible {
        let skipped = size_of::<usize>();
        if let Some(count) = self.size.min(size_of::<T>()).checked_sub(skipped) {
            // SAFETY: whoever made this vouched for `size` bytes, and `value` has as many as are copied.
            unsafe {
                let from = (&raw const value).cast::<u8>().add(skipped);
                ptr::copy_nonoverlapping(from, self.pointer.cast::<u8>().add(skipped), count);
            }
        }
        Ok(())
    }
}

/// Where a list of such structs goes. The first one's `size` says how far apart they are.
pub struct OutGrowingList<T> {
    first: OutGrowing<T>,
    capacity: usize,
    count: Out<usize>,
}

impl<T: Growing> OutGrowingList<T> {
    pub unsafe fn new(items: *mut T, capacity: usize, count: *mut usize, name: &str) -> Fallible<Self> {
        // SAFETY: the same contract.
        let (first, count) = unsafe {
            let first =
                if capacity == 0 { OutGrowing { pointer: items, size: 0 } } else { OutGrowing::new(items, name)? };
            (first, Out::new(count, "count")?)
        };
        Ok(Self { first, capacity, count })
    }

    pub fn set(self, items: impl IntoIterator<Item = T>) -> Fallible {
        let (OutGrowing { pointer: first, size }, mut count) = (self.first, 0);
        for item in items {
            if count < self.capacity {
                let pointer = first.wrapping_byte_add(count * size);
                // SAFETY: whoever made this vouched for `capacity` items of this size, each starting with it.
                unsafe { pointer.cast::<usize>().write_unaligned(size) };
                OutGrowing { pointer, size }.set(item)?;
            }
            count += 1;
        }
        self.count.set(count)
    }
}

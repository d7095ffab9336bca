//! Handles. What C holds as a pointer is a serial number that is looked up here, so no mistake with one can touch
//! memory.

use std::{
    any::Any,
    collections::BTreeMap,
    ffi::{CStr, c_char, c_void},
    ptr,
    sync::{
        Arc, PoisonError, RwLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use crate::{
    error::{Failure, Fallible, LedgerResult, guard},
    memory::Out,
};

/// Something that C holds a handle to.
pub trait Object: Any + Send + Sync {
    /// What messages call it.
    fn noun() -> &'static str
    where
        Self: Sized;

    /// Whether a call is using it in a way that freeing it would interrupt.
    fn is_busy(&self) -> bool {
        false
    }

    /// What it says to people, if it is a report.
    fn text(&self) -> Option<&CStr> {
        None
    }
}

#[derive(Clone)]
struct Entry {
    noun: &'static str,
    object: Arc<dyn Object>,
}

/// A cache line of its own for each lock keeps worlds on different threads out of each other's way.
#[repr(align(128))]
struct Shard(RwLock<BTreeMap<usize, Entry>>);

static SHARDS: [Shard; 64] = [const { Shard(RwLock::new(BTreeMap::new())) }; 64];

/// Starts high, so that a small number passed by mistake names nothing.
static NEXT_SERIAL: AtomicUsize = AtomicUsize::new(0x4c44_0000);

fn shard(serial: usize) -> &'static RwLock<BTreeMap<usize, Entry>> {
    &SHARDS[serial % SHARDS.len()].0
}

/// Gives an object to C.
pub fn register<T: Object>(object: T) -> *mut T {
    loop {
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        let mut entries = shard(serial).write().unwrap_or_else(PoisonError::into_inner);
        // Only a 32-bit count can come round again.
        if serial != 0 && !entries.contains_key(&serial) {
            entries.insert(serial, Entry { noun: T::noun(), object: Arc::new(object) });
            return ptr::without_provenance_mut(serial);
        }
    }
}

fn look_up(handle: usize, noun: &str) -> Fallible<Entry> {
    if handle == 0 {
        return Err(LedgerResult::LedgerErrorNull.because(format!("the {noun} is null")));
    }
    shard(handle).read().unwrap_or_else(PoisonError::into_inner).get(&handle).cloned().ok_or_else(|| unknown(noun))
}

/// The object behind a handle. It outlives the call even if another thread frees the handle.
pub fn find<T: Object>(handle: *const T) -> Fallible<Arc<T>> {
    let Entry { noun, object } = look_up(handle.addr(), T::noun())?;
    (object as Arc<dyn Any + Send + Sync>).downcast().map_err(|_| wrong_kind(T::noun(), noun))
}

fn wrong_kind(wanted: &str, given: &str) -> Failure {
    LedgerResult::LedgerErrorBadHandle.because(format!("wrong kind of handle: expected {wanted}, found {given}"))
}

fn unknown(noun: &str) -> Failure {
    LedgerResult::LedgerErrorBadHandle.because(format!("the {noun} has been freed, or never came from Ledger"))
}

/// Frees a handle of any kind; null is fine. The order doesn't matter: a world keeps what it needs of its bundle.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_free(handle: *mut c_void) -> LedgerResult {
    guard(|| {
        if handle.is_null() {
            return Ok(());
        }
        let mut entries = shard(handle.addr()).write().unwrap_or_else(PoisonError::into_inner);
        if entries.get(&handle.addr()).ok_or_else(|| unknown("handle"))?.object.is_busy() {
            return Err(LedgerResult::LedgerErrorBusy.because("a world can't be freed in the middle of a call"));
        }
        let entry = entries.remove(&handle.addr());
        if entries.is_empty() {
            // An emptied map keeps its last node, which a game's leak checker would report.
            *entries = BTreeMap::new();
        }
        // Dropping a world may run the game's `release` callbacks, which may call in again.
        drop(entries);
        drop(entry);
        Ok(())
    })
}

/// A `LedgerText` as a player reads it; or a patch, a difference, an excess or a build as text for people, whose wording
/// may change. It is good until that is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_text(report: *const c_void, text: *mut *const c_char) -> LedgerResult {
    guard(|| {
        let Entry { noun, object } = look_up(report.addr(), "report")?;
        Out::new(text, "text")?.set(object.text().ok_or_else(|| wrong_kind("report", noun))?.as_ptr())
    })
}

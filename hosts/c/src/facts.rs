//! Answering facts. An order's own facts win over a callback, and a callback over the table.

use std::{ffi::c_void, ptr};

use ledger_vm::{FactId, FactQuery, Number, UnitId};

use crate::{
    error::LedgerResult,
    memory::Out,
    values::{LedgerId, LedgerNumber, LedgerPoint, LedgerUnit, id, some_unit},
    world::{LedgerWorld, with_world},
};

/// The pair that a callback is asked about. Its pointers are good until the callback returns.
#[repr(C)]
pub struct LedgerFactQuery {
    pub size: usize,
    /// In a forecast, either unit may be one that the order would make.
    pub from: LedgerUnit,
    pub to: LedgerUnit,
    /// Where each stands at this moment of the order; null if it has no place.
    pub from_place: *const LedgerPoint,
    pub to_place: *const LedgerPoint,
}

/// Writes an answer and returns true, or returns false to leave it to the table. It must return: no `longjmp`, and no
/// C++ exception.
pub type LedgerFactCallback = Option<
    unsafe extern "C" fn(context: *mut c_void, query: *const LedgerFactQuery, answer: *mut LedgerNumber) -> bool,
>;

/// Told that a context is no longer needed.
pub type LedgerRelease = Option<unsafe extern "C" fn(context: *mut c_void)>;

struct Callback {
    answer: unsafe extern "C" fn(*mut c_void, *const LedgerFactQuery, *mut LedgerNumber) -> bool,
    context: *mut c_void,
    release: LedgerRelease,
}

// SAFETY: the header tells the game that its callback runs on whichever threads use the world and its copies.
unsafe impl Send for Callback {}
// SAFETY: likewise.
unsafe impl Sync for Callback {}

impl Callback {
    fn ask(&self, query: FactQuery) -> Option<Number> {
        let places = [query.from_place, query.to_place].map(|place| place.map(LedgerPoint::from));
        let [from_place, to_place] = places.each_ref().map(|place| place.as_ref().map_or(ptr::null(), ptr::from_ref));
        let (from, to) = (query.from.to_bits(), query.to.to_bits());
        let query = LedgerFactQuery { size: size_of::<LedgerFactQuery>(), from, to, from_place, to_place };
        let mut answer = 0;
        // SAFETY: the game gave this function for this context, which has not been released.
        unsafe { (self.answer)(self.context, &query, &mut answer) }.then(|| Number::from_raw(answer))
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: the game gave this function for this context, and it is called once.
            unsafe { release(self.context) };
        }
    }
}

/// Stores an answer. 0 stands for any unit: the pair wins over `from` with any, that over any with `to`, and that over
/// any with any.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_fact_set(
    world: *mut LedgerWorld,
    fact: LedgerId,
    from: LedgerUnit,
    to: LedgerUnit,
    answer: LedgerNumber,
) -> LedgerResult {
    let (from, to) = (UnitId::from_bits(from), UnitId::from_bits(to));
    with_world(world, |world| Ok(world.set_fact(id(fact)?, from, to, Number::from_raw(answer))?))
}

/// Has a fact answered on demand, ahead of the table. The callback may be asked any number of times, on the thread of
/// whichever call needs it, and must give a pair the same answer throughout that call. It can't use the world that
/// asks. Copies of the world share it; saves don't hold it.
///
/// `release` may be null. It is called once, when no world has the callback any more; not at all if this call fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_fact_set_callback(
    world: *mut LedgerWorld,
    fact: LedgerId,
    callback: LedgerFactCallback,
    context: *mut c_void,
    release: LedgerRelease,
) -> LedgerResult {
    with_world(world, |world| {
        let answer = callback.ok_or_else(|| LedgerResult::LedgerErrorNull.because("`callback` is null"))?;
        let fact = id::<FactId>(fact)?;
        // A foreign id must fail before the context is ours to release.
        world.bundle().name(fact)?;
        let callback = Callback { answer, context, release };
        Ok(world.set_fact_callback(fact, move |query| callback.ask(query))?)
    })
}

/// Forgets all of a fact's stored answers, and its callback.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_fact_clear(world: *mut LedgerWorld, fact: LedgerId) -> LedgerResult {
    with_world(world, |world| Ok(world.clear_fact(id(fact)?)?))
}

/// The answer that a rule would get.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_fact_get(
    world: *const LedgerWorld,
    fact: LedgerId,
    from: LedgerUnit,
    to: LedgerUnit,
    answer: *mut LedgerNumber,
) -> LedgerResult {
    with_world(world, |world| {
        Out::new(answer, "answer")?.set(world.fact(id(fact)?, some_unit(from)?, some_unit(to)?)?.raw())
    })
}

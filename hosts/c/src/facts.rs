//! Answering facts. An order's own facts win over a callback, and a callback about units over the table.

use std::{ffi::c_void, ptr};

use ledger_vm::{FactId, FactQuery, Number, PlaceQuery, Point, Target, UnitId, World};

use crate::{
    error::{Fallible, LedgerResult},
    memory::{Out, optional},
    values::{LedgerId, LedgerNumber, LedgerPoint, LedgerUnit, id, some_unit, unit_bits},
    world::{LedgerWorld, with_world},
};

/// The pair that a callback is asked about. Its pointers are good until the callback returns.
#[repr(C)]
pub struct LedgerFactQuery {
    pub size: usize,
    /// In a forecast, either unit may be one that the order would make. A callback about places gets 0 where the rule
    /// has named a place.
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
    /// Takes over the context, unless it fails.
    fn new(
        world: &World,
        fact: LedgerId,
        callback: LedgerFactCallback,
        context: *mut c_void,
        release: LedgerRelease,
    ) -> Fallible<(FactId, Self)> {
        let answer = callback.ok_or_else(|| LedgerResult::LedgerErrorNull.because("`callback` is null"))?;
        let fact = id::<FactId>(fact)?;
        world.bundle().name(fact)?;
        Ok((fact, Self { answer, context, release }))
    }

    fn ask(&self, units: [Option<UnitId>; 2], places: [Option<Point>; 2]) -> Option<Number> {
        let places = places.map(|place| place.map(LedgerPoint::from));
        let [from_place, to_place] = places.each_ref().map(|place| place.as_ref().map_or(ptr::null(), ptr::from_ref));
        let [from, to] = units.map(unit_bits);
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
        let (fact, callback) = Callback::new(world, fact, callback, context, release)?;
        let ask =
            move |query: FactQuery| callback.ask([query.from, query.to].map(Some), [query.from_place, query.to_place]);
        Ok(world.set_fact_callback(fact, ask)?)
    })
}

/// Has a fact answered from two places, whether a rule names units or places. It is asked unless the pair of units has an
/// answer of its own, and ahead of those stored for any unit. The rest is as for `ledger_fact_set_callback`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_fact_set_place_callback(
    world: *mut LedgerWorld,
    fact: LedgerId,
    callback: LedgerFactCallback,
    context: *mut c_void,
    release: LedgerRelease,
) -> LedgerResult {
    with_world(world, |world| {
        let (fact, callback) = Callback::new(world, fact, callback, context, release)?;
        let ask = move |query: PlaceQuery| callback.ask([query.from_unit, query.to_unit], [query.from, query.to]);
        Ok(world.set_place_callback(fact, ask)?)
    })
}

/// Forgets all of a fact's stored answers, and its callbacks.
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

/// The same about two places. Null is no place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_fact_get_at(
    world: *const LedgerWorld,
    fact: LedgerId,
    from: *const LedgerPoint,
    to: *const LedgerPoint,
    answer: *mut LedgerNumber,
) -> LedgerResult {
    with_world(world, |world| {
        let [from, to] =
            [from, to].map(|place| optional(place).map_or(Target::Nothing, |place| Target::Point(place.into())));
        Out::new(answer, "answer")?.set(world.fact_at(id(fact)?, from, to)?.raw())
    })
}

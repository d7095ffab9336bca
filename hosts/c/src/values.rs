//! The plain values that cross the boundary.

use std::{ffi::c_char, ptr};

use ledger_vm::{Duration, Id, Number, Point, UnitId};

use crate::error::{Failure, Fallible, LedgerResult};

/// A number of the language, in ten-thousandths: 2.5 is 25000.
pub type LedgerNumber = i64;

/// The number 1.
#[allow(dead_code, reason = "it is for C")]
pub const LEDGER_ONE: LedgerNumber = 10000;

/// A name of a bundle, resolved; 0 is none. It knows its kind, and is good for every bundle with the same names in the
/// same order.
pub type LedgerId = u64;

/// A unit of a world, and of that world's copies, saves and lockstep peers; 0 is none. It never names another unit.
pub type LedgerUnit = u64;

/// A place on the map. Each coordinate is held within 100,000 of 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerPoint {
    pub x: LedgerNumber,
    pub y: LedgerNumber,
}

impl From<LedgerPoint> for Point {
    fn from(point: LedgerPoint) -> Self {
        Self::new(Number::from_raw(point.x), Number::from_raw(point.y))
    }
}

impl From<Point> for LedgerPoint {
    fn from(point: Point) -> Self {
        Self { x: point.x().raw(), y: point.y().raw() }
    }
}

/// What a duration counts.
#[repr(u32)]
pub enum LedgerClock {
    /// There is no duration.
    None = 0,
    /// Ticks of the world's clock.
    Ticks = 1,
    /// Ends of the unit's own turns.
    Turns = 2,
}

/// A length of time, or none.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerDuration {
    /// A `LedgerClock`.
    pub clock: u32,
    pub count: u64,
}

impl LedgerDuration {
    pub fn read(self) -> Fallible<Option<Duration>> {
        let choices = [None, Some(Duration::Ticks(self.count)), Some(Duration::Turns(self.count))];
        choice(self.clock, choices, "LedgerClock")
    }
}

impl From<Option<Duration>> for LedgerDuration {
    fn from(duration: Option<Duration>) -> Self {
        let (clock, count) = match duration {
            Some(Duration::Ticks(ticks)) => (LedgerClock::Ticks, ticks),
            Some(Duration::Turns(turns)) => (LedgerClock::Turns, turns),
            _ => (LedgerClock::None, 0),
        };
        Self { clock: clock as u32, count }
    }
}

/// A line of the rules' source, or none.
#[repr(C)]
pub struct LedgerLine {
    /// Its path from the folder of the file that was compiled, whose own is "". Null if there is no line.
    pub file: *const c_char,
    /// Counted from 1; 0 if there is no line.
    pub number: u32,
}

impl Default for LedgerLine {
    fn default() -> Self {
        Self { file: ptr::null(), number: 0 }
    }
}

/// An enum from C, where it may hold any number.
pub fn choice<T, const N: usize>(value: u32, choices: [T; N], name: &str) -> Fallible<T> {
    let chosen = choices.into_iter().nth(value as usize);
    chosen.ok_or_else(|| LedgerResult::LedgerErrorArgument.because(format!("{value} is not a {name}")))
}

/// One item of a report.
pub fn nth<T>(items: &[T], index: usize) -> Fallible<&T> {
    items.get(index).ok_or_else(|| no_item(index, items.len()))
}

pub fn no_item(index: usize, count: usize) -> Failure {
    LedgerResult::LedgerErrorArgument.because(format!("there is no item {index} among {count}"))
}

pub fn id<I: Id>(bits: LedgerId) -> Fallible<I> {
    I::from_bits(bits).ok_or_else(|| {
        let problem = if bits == 0 { "is 0; look its name up first" } else { "is of another kind" };
        LedgerResult::LedgerErrorForeignId.because(format!("the id given as the {} {problem}", I::KIND))
    })
}

pub fn id_bits(id: Option<impl Id>) -> LedgerId {
    id.map_or(0, Id::to_bits)
}

pub fn some_unit(bits: LedgerUnit) -> Fallible<UnitId> {
    UnitId::from_bits(bits).ok_or_else(|| LedgerResult::LedgerErrorStaleUnit.because("a unit is needed, and 0 is none"))
}

pub fn unit_bits(unit: Option<UnitId>) -> LedgerUnit {
    unit.map_or(0, UnitId::to_bits)
}

/// The bits of a `LedgerUnitChange`. For a unit that is new or gone, only that one is set.
#[repr(u32)]
#[allow(dead_code, reason = "it is for C")]
pub enum LedgerChanged {
    New = 1,
    Gone = 2,
    /// It has died, or lives again.
    Life = 4,
    Place = 8,
    /// A pool, or its max.
    Pools = 16,
    Stats = 32,
    /// A copy of a status has come, gone or been changed. Time that merely passes on the clock is no change.
    Statuses = 64,
    Cooldowns = 128,
    /// A link, its owner, its zone, or what its own zones hold.
    Links = 256,
}

/// What is different about a unit or a thing.
#[repr(C)]
pub struct LedgerUnitChange {
    pub unit: LedgerUnit,
    /// `LedgerChanged` bits.
    pub parts: u32,
}

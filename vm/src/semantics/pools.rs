//! Writing pools.

use super::engine::{Engine, Field, Flow, when};
use super::{events::log, routines::Routine};
use crate::link::{Hooks, Max, PoolLayout, Settles};
use crate::{format::Location, log::Entry, log::EventKind, math::STORED_LIMIT, math::Word};

pub(super) fn pool_max<'p, E: Engine<'p>>(engine: &mut E, unit: E::Word, pool: &PoolLayout) -> E::Word {
    pool.max(|column| match column {
        Some(column) => engine.cell(unit, column),
        None => engine.read(unit, Field::IsPresent),
    })
}

/// A pool, and whose it is.
type Of<'a, W> = (&'a PoolLayout, W);

/// Changes a pool from `old` to a `new` that is within its bounds, and says whether that has emptied the life pool.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn put_pool<'p, W: Word>(engine: &mut impl Engine<'p, Word = W>, (pool, unit): Of<W>, old: W, new: W) -> Flow<W> {
    engine.set_cell(unit, pool.column, old, new);
    log(engine, EventKind::PoolChanged, old.is(new).not(), |engine| {
        Entry::new(pool.index, engine.read(unit, Field::Handle), old, new)
    })?;
    Ok(if pool.is_life { new.is_below(old.at_most(1)) } else { 0.into() })
}

/// As [`put_pool`], and then settles. Death is left to the caller.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn write_pool<'p, W: Word>(engine: &mut impl Engine<'p, Word = W>, (pool, unit): Of<W>, old: W, new: W) -> Flow<W> {
    let is_emptied = put_pool(engine, (pool, unit), old, new)?;
    let is_read = match pool.settles {
        Settles::Never => return Ok(is_emptied),
        Settles::IfModified => engine.has_hooks(unit, Hooks::READS_POOLS),
        Settles::Always => 1.into(),
    };
    engine.seldom(is_read, is_emptied, |engine| {
        let settle = Routine::Settle(pool.column);
        engine.when(old.is(new).not(), is_emptied, |engine| Ok(engine.call(settle, &[unit])?.or(is_emptied)))
    })
}

/// Gives a living unit's pool what is `$new` for its `$old` amount, and checks for death.
macro_rules! change_pool {
    ($engine:ident, $pool:ident, $unit:ident, $killer:expr, |$old:ident| $new:expr, $may_rise:literal) => {
        when!($engine, $engine.is_alive($unit), {
            let ($old, units) = ($engine.cell($unit, $pool.column), [$unit, $killer]);
            let new = $new;
            let is_emptied = write_pool($engine, ($pool, $unit), $old, new)?;
            if $may_rise && $pool.is_life {
                $engine.seldom($old.is(0), 0.into(), |engine| engine.call(Routine::NoteLife, &[$unit]))?;
            }
            when!($engine, is_emptied, {
                when!($engine, $engine.call(Routine::Die, &units)?, $engine.call(Routine::Bury, &units))
            })
        })
    };
}

/// Takes an amount that is already as the pool takes it.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn lower_pool<'p, W: Word>(engine: &mut impl Engine<'p, Word = W>, (pool, unit): Of<W>, by: W, killer: W) -> Flow {
    change_pool!(engine, pool, unit, killer, |old| old.minus(by).at_least(0), false)
}

/// The line that changes a pool, which is seldom needed.
pub trait Line: FnOnce() -> Option<Location> {}
impl<F: FnOnce() -> Option<Location>> Line for F {}

/// What a pool holds when it is set to an amount that is already as it takes it.
#[cfg_attr(not(feature = "small"), inline(always))]
fn held_to_max<'p, W: Word>(
    engine: &mut impl Engine<'p, Word = W>,
    (pool, unit): Of<W>,
    to: W,
    line: impl Line,
) -> Flow<W> {
    if !matches!(pool.max, Max::Constant(..STORED_LIMIT)) {
        let cap = |engine: &mut _| Engine::call(engine, Routine::CapPool(pool.index, line()), &[unit, to]);
        engine.seldom(to.is_above(STORED_LIMIT), 0.into(), cap)?;
    }
    Ok(to.at_most(pool_max(engine, unit, pool)))
}

/// `give`; or with no amount, `fill`.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn raise_pool<'p, W: Word>(
    engine: &mut impl Engine<'p, Word = W>,
    (pool, unit): Of<W>,
    (by, holder): (Option<W>, W),
    line: impl Line,
) -> Flow {
    change_pool!(
        engine,
        pool,
        unit,
        0.into(),
        |old| {
            let given = by.map(|by| pool.portion(by));
            let new = held_to_max(engine, (pool, unit), given.map_or(STORED_LIMIT.into(), |by| old.plus(by)), line)?;
            let (is_logged, told) =
                (engine.is_logging(EventKind::Given), [unit, holder, new.minus(old), given.unwrap_or(new)]);
            engine.seldom(is_logged, 0.into(), |engine| engine.call(Routine::LogGiven(pool.index), &told))?;
            new
        },
        true
    )
}

pub fn set_pool<'p, W: Word>(
    engine: &mut impl Engine<'p, Word = W>,
    of: Of<W>,
    [to, killer]: [W; 2],
    line: impl Line,
) -> Flow {
    let (pool, unit) = of;
    change_pool!(engine, pool, unit, killer, |old| held_to_max(engine, of, pool.portion(to), line)?, true)
}

//! Writing pools.

use super::engine::{Engine, Field, Flow};
use super::{events::log, routines::Routine};
use crate::link::{Hooks, PoolLayout, Settles};
use crate::log::{Entry, EventKind};
use crate::math::Word;

#[inline(always)]
pub(super) fn pool_max<'p, E: Engine<'p>>(engine: &mut E, unit: E::Word, pool: &PoolLayout) -> E::Word {
    pool.max(|column| match column {
        Some(column) => engine.cell(unit, column),
        None => engine.read(unit, Field::IsPresent),
    })
}

/// Changes a pool from `old` to a `new` that is within its bounds, and says whether that has emptied the life pool.
#[inline(always)]
pub fn put_pool<'p, E: Engine<'p>>(
    engine: &mut E,
    unit: E::Word,
    pool: &PoolLayout,
    [old, new]: [E::Word; 2],
) -> Flow<E::Word> {
    engine.set_cell(unit, pool.column, old, new);
    log(engine, EventKind::PoolChanged, old.is(new).not(), |engine| {
        Entry::new(pool.index, engine.read(unit, Field::Handle), old, new)
    })?;
    Ok(if pool.is_life { new.is_below(old.at_most(1)) } else { 0.into() })
}

/// As [`put_pool`], and then settles. Death is left to the caller.
#[inline(always)]
pub fn write_pool<'p, E: Engine<'p>>(
    engine: &mut E,
    unit: E::Word,
    pool: &PoolLayout,
    [old, new]: [E::Word; 2],
) -> Flow<E::Word> {
    let is_emptied = put_pool(engine, unit, pool, [old, new])?;
    let is_read = match pool.settles {
        Settles::Never => return Ok(is_emptied),
        Settles::IfModified => engine.has_hooks(unit, Hooks::READS_POOLS),
        Settles::Always => 1.into(),
    };
    engine.seldom(is_read, is_emptied, |engine| {
        engine.when(old.is(new).not(), is_emptied, |engine| {
            Ok(engine.call(Routine::Settle(pool.column), &[unit])?.or(is_emptied))
        })
    })
}

/// Gives a living unit's pool what `change` makes of its amount, and checks for death.
#[inline(always)]
fn change_pool<'p, E: Engine<'p>>(
    engine: &mut E,
    [unit, killer]: [E::Word; 2],
    pool: &PoolLayout,
    change: impl FnOnce(&mut E, E::Word) -> E::Word,
) -> Flow {
    let is_alive = engine.is_alive(unit);
    engine.only_if(
        is_alive,
        #[inline(always)]
        |engine| {
            let old = engine.cell(unit, pool.column);
            let new = change(engine, old);
            let is_emptied = write_pool(engine, unit, pool, [old, new])?;
            engine.only_if(is_emptied, |engine| {
                let has_died = engine.call(Routine::Die, &[unit, killer])?;
                engine.only_if(has_died, |engine| engine.call(Routine::Bury, &[unit, killer]).map(drop))
            })
        },
    )
}

/// Takes an amount that is already as the pool takes it.
#[inline(always)]
pub(super) fn lower_pool<'p, E: Engine<'p>>(
    engine: &mut E,
    units: [E::Word; 2],
    pool: &PoolLayout,
    amount: E::Word,
) -> Flow {
    change_pool(engine, units, pool, |_, old| old.minus(amount).at_least(0))
}

pub(super) fn raise_pool<'p, E: Engine<'p>>(engine: &mut E, unit: E::Word, pool: &PoolLayout, amount: E::Word) -> Flow {
    change_pool(engine, [unit, 0.into()], pool, |engine, old| {
        old.plus(pool.portion(amount)).at_most(pool_max(engine, unit, pool))
    })
}

/// `units` are the pool's, and the killer if this kills it.
pub fn set_pool<'p, E: Engine<'p>>(engine: &mut E, units: [E::Word; 2], pool: &PoolLayout, value: E::Word) -> Flow {
    change_pool(engine, units, pool, |engine, _| pool.portion(value).at_most(pool_max(engine, units[0], pool)))
}

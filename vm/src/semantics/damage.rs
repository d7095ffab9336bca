//! Damage. It has no branch on whether anything is dealt, since that usually hangs on a draw: a miss drains 0.

use super::engine::{Engine, Field, Flow};
use super::{
    events::announce, events::log, events::may_be_heard, pools::write_pool, routines::Lookup, routines::Routine,
};
use crate::link::{DealSite, Hooks, Owner, PoolLayout, Rewriting, TagsId};
use crate::{StopReason, format::When, log::Entry, log::EventKind, math::Word};

type Event = (When, TagsId);

/// The amount of damage that `immune` or a `cancel` has ended. Like 0 it drains nothing, but it is no `hit`.
pub const STOPPED_DAMAGE: i64 = -1;

pub fn deal<'p, E: Engine<'p>>(engine: &mut E, [amount, victim, dealer]: [E::Word; 3], site: &DealSite) -> Flow {
    const DEFENCES: Hooks = Hooks::IMMUNE.or(Hooks::on(When::Incoming)).or(Hooks::on(When::BeforeDamaged));
    let tags = site.tags;
    if engine.skips(amount.is_at_most(0)) {
        return Ok(());
    }
    let is_alive = engine.is_alive(victim).and(engine.is_thing(victim).not());
    if engine.skips(is_alive.not()) {
        return Ok(());
    }
    let (is_hit, amount) = (is_alive.and(amount.is_above(0)), is_alive.select(amount, 0));
    let has_offences = engine.has_hooks(dealer, Hooks::on(When::Outgoing));
    let amount = engine.seldom(has_offences, amount, |engine| {
        rewrite(engine, (When::Outgoing, tags), is_hit, [dealer, victim, amount])
    })?;
    let has_defences = engine.has_hooks(victim, DEFENCES).or(engine.is_watched(When::BeforeDamaged));
    let amount =
        engine.seldom(has_defences, amount, |engine| defend(engine, tags, is_hit, [victim, dealer, amount]))?;

    // With the usual count known, the interpreter has no loop.
    let pools = engine.program().layout.damage.iter().filter(|pool| !site.past.contains(pool.index));
    let (lost, is_emptied) = match &site.only {
        Some(pool) => drain(engine, [victim, amount], std::iter::once(pool))?,
        None => drain(engine, [victim, amount], pools)?,
    };
    let is_hurt = lost.is_above(0);
    let blow = |engine: &mut E, amount| {
        let dealer = engine.or_none(dealer);
        let [victim, dealer] = [engine.read(victim, Field::Handle), engine.read(dealer, Field::Handle)];
        Entry { ability: engine.running_ability(), tags, ..Entry::new(0, victim, dealer, amount) }
    };
    log(engine, EventKind::Damaged, is_hurt, |engine| blow(engine, lost))?;
    let has_died = engine.seldom(is_emptied, 0.into(), |engine| {
        let life = engine.program().layout.damage.last();
        let excess = life.map_or(0.into(), |life| life.portion(amount.minus(lost)));
        log(engine, EventKind::Overkill, excess.is_above(0), |engine| blow(engine, excess))?;
        engine.call(Routine::Die, &[victim, dealer])
    })?;
    // One test stands for four, in an engine that knows its answer by now.
    let (of_dealer, of_victim) = ([When::Dealt, When::Hit], [When::Damaged, When::Struck]);
    let is_unheard = engine.skips(is_hurt.not()) && !engine.program().hears_hits
        || may_be_heard(engine, dealer, of_dealer).or(may_be_heard(engine, victim, of_victim)).known() == Some(0);
    if !is_unheard {
        if !engine.skips(is_hurt.not()) {
            announce(engine, (When::Dealt, tags), is_hurt, [dealer, victim, lost])?;
            announce(engine, (When::Damaged, tags), is_hurt, [victim, dealer, lost])?;
        }
        if engine.program().hears_hits {
            let (has_landed, amount) = (is_hit.and(amount.is_above(STOPPED_DAMAGE)), amount.at_least(0));
            announce(engine, (When::Hit, tags), has_landed, [dealer, victim, amount])?;
            announce(engine, (When::Struck, tags), has_landed, [victim, dealer, amount])?;
        }
    }
    engine.seldom(has_died, 0.into(), |engine| engine.call(Routine::Bury, &[victim, dealer])).map(drop)
}

/// The amount after one `outgoing` or `incoming` rule has given `result`.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn rewritten<W: Word>(result: W) -> W {
    result.at_least(0)
}

/// Passes an amount through a unit's `outgoing` or `incoming` rules. It comes out as 0 unless `is_hit`.
#[cfg_attr(not(feature = "small"), inline(always))]
fn rewrite<'p, W: Word>(engine: &mut impl Engine<'p, Word = W>, event: Event, is_hit: W, of: [W; 3]) -> Flow<W> {
    let ((when, tags), [holder, other, mut amount]) = (event, of);
    let mut is_reordered = W::from(0);
    if engine.has_hooks(holder, Hooks::BULKY.or(Hooks::REORDERED)).known() != Some(0) {
        engine.charge_rules_if(is_hit, holder)?;
        is_reordered = engine.has_hooks(holder, Hooks::REORDERED);
        let in_groups = |engine: &mut _| Engine::call(engine, Routine::RewriteInGroups(when, tags), &of);
        amount = engine.seldom(is_reordered.and(is_hit), amount, in_groups)?;
    }
    for owner in [Owner::Archetype, Owner::Statuses] {
        let rules = Rewriting { when, owner };
        let has_any = engine.has_hooks(holder, Hooks::rewriting(rules)).and(is_reordered.not());
        amount =
            engine.when(has_any, amount, |engine| engine.rewrite((rules, tags), is_hit, [holder, other, amount]))?;
    }
    Ok(is_hit.select(amount, 0))
}

/// What is left of an amount after the victim's `immune`, `incoming` and `before damaged`.
#[cfg_attr(not(feature = "small"), inline(always))]
fn defend<'p, E: Engine<'p>>(engine: &mut E, tags: TagsId, is_hit: E::Word, arguments: [E::Word; 3]) -> Flow<E::Word> {
    let [victim, dealer, _] = arguments;
    let has_immunities = engine.has_hooks(victim, Hooks::IMMUNE);
    let is_immune = engine.when(has_immunities, 0.into(), |engine| {
        engine.charge_rules_if(is_hit, victim).and_then(|()| engine.ask_sets(Lookup::IsImmune(tags), is_hit, victim))
    })?;
    if is_immune.known() != Some(0) {
        log_stopped(engine, is_hit.and(is_immune), (StopReason::Immune, tags), arguments)?;
    }
    let amount = rewrite(engine, (When::Incoming, tags), is_hit.and(is_immune.not()), arguments)?;
    let is_told_apart = is_immune.known() != Some(0) && engine.program().hears_hits;
    let amount = if is_told_apart { is_immune.select(STOPPED_DAMAGE, amount) } else { amount };
    let has_before = may_be_heard(engine, victim, [When::BeforeDamaged]);
    engine.when(has_before, amount, |engine| {
        engine.when(amount.is_above(0), amount, |engine| {
            engine.call(Routine::BeforeDamaged(tags), &[victim, dealer, amount])
        })
    })
}

#[cfg_attr(not(feature = "small"), inline(always))]
pub fn log_stopped<'p, E: Engine<'p>>(
    engine: &mut E,
    happens: E::Word,
    by: (StopReason, TagsId),
    of: [E::Word; 3],
) -> Flow {
    log(engine, EventKind::DamageStopped, happens, |engine| {
        let dealer = engine.or_none(of[1]);
        let [victim, dealer] = [engine.read(of[0], Field::Handle), engine.read(dealer, Field::Handle)];
        Entry { tags: by.1, ..Entry::new(by.0 as u16, victim, dealer, of[2]) }
    })
}

/// Gives what the damage pools lost, and whether the life pool was emptied.
#[cfg_attr(not(feature = "small"), inline(always))]
fn drain<'p, 'a, W: Word>(
    engine: &mut impl Engine<'p, Word = W>,
    [victim, mut rest]: [W; 2],
    pools: impl Iterator<Item = &'a PoolLayout>,
) -> Flow<(W, W)> {
    let (mut lost, mut is_emptied) = (W::from(0), W::from(0));
    for pool in pools {
        let held = engine.cell_to_drain(victim, pool, rest);
        let left = held.minus(pool.portion(rest)).at_least(0);
        is_emptied = is_emptied.or(write_pool(engine, (pool, victim), held, left)?);
        let taken = held.minus(left);
        if !pool.is_life {
            log(engine, EventKind::Absorbed, taken.is_above(0), |engine| {
                Entry::new(pool.index, engine.read(victim, Field::Handle), taken, 0)
            })?;
        }
        // Only a pool that is left empty passes the rest on.
        (rest, lost) = (left.is_above(0).select(0, rest.minus(held)), lost.plus(taken));
        if engine.skips(left.is_above(0)) {
            break;
        }
    }
    Ok((lost, is_emptied))
}

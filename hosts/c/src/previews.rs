//! An order's numbers as they are now, and damage step by step.

use ledger_vm::{Id, Number};

use crate::{
    changes::{LedgerDamage, read_damage},
    error::LedgerResult,
    event_kinds::LedgerDamageStage,
    memory::{Growing, OutGrowing, OutGrowingList},
    orders::LedgerOrder,
    outcomes::LedgerOutcome,
    texts::LedgerRule,
    values::{LedgerDuration, LedgerId, LedgerNumber, LedgerUnit, id_bits, some_unit, unit_bits},
    world::{Contents, LedgerWorld, with_contents},
};

/// What an order would take now. Each part is there whatever the order would be refused for.
#[repr(C)]
pub struct LedgerQuote {
    pub size: usize,
    /// As `ledger_order_check` gives it.
    pub outcome: LedgerOutcome,
    pub has_range: bool,
    /// Whether both the actor and its target have a place.
    pub has_distance: bool,
    pub range: LedgerNumber,
    pub distance: LedgerNumber,
    /// The cooldown that it would start, and what is left of the last one.
    pub cooldown: LedgerDuration,
    pub cooldown_left: LedgerDuration,
    /// The tag of the first `blocks` that stops it, or 0; and the status or the thing that has that, unless the archetype does.
    pub blocked_tag: LedgerId,
    pub blocking_status: LedgerId,
    pub blocking_thing: LedgerUnit,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerQuote {}

/// What one payer owes in one pool.
#[repr(C)]
pub struct LedgerPrice {
    pub size: usize,
    pub pool: LedgerId,
    pub payer: LedgerUnit,
    pub amount: LedgerNumber,
    /// What the pool holds.
    pub held: LedgerNumber,
    /// A cost may not empty the life pool.
    pub is_affordable: bool,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerPrice {}

/// What comes of some damage.
#[repr(C)]
pub struct LedgerDamageInfo {
    pub size: usize,
    /// Whether the victim is `immune`, which stops it after the `outgoing` rules.
    pub is_immune: bool,
    pub is_lethal: bool,
    /// Whether a `before damaged` or `before died` block may have a say too. They can draw, so they aren't run here.
    pub may_be_intercepted: bool,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerDamageInfo {}

/// A `rule`, of the status `id` or of none, that takes damage from `previous` to `amount`; or the pool `id` losing `amount`.
#[repr(C)]
pub struct LedgerDamageStep {
    pub size: usize,
    pub stage: LedgerDamageStage,
    pub id: LedgerId,
    pub rule: LedgerRule,
    pub previous: LedgerNumber,
    pub amount: LedgerNumber,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerDamageStep {}

/// An order's range and cooldown for this actor now, and the numbers behind any refusal. It lists its costs, one for each payer
/// and pool. The order needs no target, as for an action bar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_order_quote(
    world: *const LedgerWorld,
    order: *const LedgerOrder,
    quote: *mut LedgerQuote,
    costs: *mut LedgerPrice,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_contents(world, |Contents { world, forecaster, scratch, .. }| {
        let (out, costs) = (OutGrowing::new(quote, "quote")?, OutGrowingList::new(costs, capacity, count, "costs")?);
        let quote = forecaster.quote(world, scratch.order(order)?)?;
        costs.set(quote.costs.iter().map(|price| LedgerPrice {
            size: 0,
            pool: price.pool.to_bits(),
            payer: unit_bits(price.payer),
            amount: price.amount.raw(),
            held: price.held.raw(),
            is_affordable: price.is_affordable,
        }))?;
        out.set(LedgerQuote {
            size: 0,
            outcome: quote.refusal.into(),
            has_range: quote.range.is_some(),
            has_distance: quote.distance.is_some(),
            range: quote.range.map_or(0, Number::raw),
            distance: quote.distance.map_or(0, Number::raw),
            cooldown: quote.cooldown.into(),
            cooldown_left: quote.cooldown_left.into(),
            blocked_tag: id_bits(quote.blocker.map(|own| own.tag)),
            blocking_status: id_bits(quote.blocker.and_then(|own| own.status)),
            blocking_thing: unit_bits(quote.blocker.and_then(|own| own.thing)),
        })
    })
}

/// Ends an order's cooldown, and raises each pool that is short of its cost to just enough, if its max allows. After
/// `ledger_world_suppose`, this gives the odds of an order that is refused for nothing else.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_order_make_ready(world: *mut LedgerWorld, order: *const LedgerOrder) -> LedgerResult {
    with_contents(world, |Contents { world, scratch, .. }| Ok(world.make_ready(scratch.order(order)?)?))
}

/// What `ledger_unit_deal` would make of some damage. It lists each rule that changes it, and then each pool that loses some.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_explain_damage(
    world: *const LedgerWorld,
    victim: LedgerUnit,
    damage: *const LedgerDamage,
    info: *mut LedgerDamageInfo,
    steps: *mut LedgerDamageStep,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_contents(world, |Contents { world, texts, .. }| {
        let (info, out) = (OutGrowing::new(info, "info")?, OutGrowingList::new(steps, capacity, count, "steps")?);
        let way = world.explain_damage(some_unit(victim)?, read_damage(damage, &mut Vec::new())?)?;
        let rules = way.steps.iter().map(|step| LedgerDamageStep {
            size: 0,
            stage: step.stage.into(),
            id: id_bits(step.status),
            rule: texts.rule(world.bundle(), Some(step.rule)),
            previous: step.from.raw(),
            amount: step.to.raw(),
        });
        out.set(rules.chain(way.losses.iter().map(|(pool, lost)| LedgerDamageStep {
            size: 0,
            stage: LedgerDamageStage::Pool,
            id: pool.to_bits(),
            rule: LedgerRule::default(),
            previous: 0,
            amount: lost.raw(),
        })))?;
        let (is_immune, is_lethal, may_be_intercepted) = (way.is_immune, way.is_lethal, way.may_be_intercepted);
        info.set(LedgerDamageInfo { size: 0, is_immune, is_lethal, may_be_intercepted })
    })
}

//! What the rules say of an ability, a status or an archetype, with no world at hand.

use std::ffi::c_char;

use ledger_vm::{AbilityId, Id, Number, StatusId, Value, Written};

use crate::{
    bundle::LedgerBundle,
    changes::LedgerSetting,
    error::{LedgerResult, guard},
    handles::find,
    memory::{Growing, Out, OutGrowing, OutGrowingList, OutList, text},
    named_values::LedgerValue,
    values::{LedgerDuration, LedgerId, LedgerNumber, id},
};

/// How a value is written in the rules.
#[repr(u32)]
pub enum LedgerWritten {
    /// There is no such line.
    Absent = 0,
    /// It is the same for every order.
    Fixed = 1,
    /// It is worked out for each, and `ledger_order_quote` has it. Here it is 0.
    Varies = 2,
}

fn split<T>(written: Option<Written<T>>) -> (LedgerWritten, Option<T>) {
    match written {
        None => (LedgerWritten::Absent, None),
        Some(Written::Fixed(value)) => (LedgerWritten::Fixed, Some(value)),
        Some(Written::Varies) => (LedgerWritten::Varies, None),
    }
}

/// An ability's `within` and its `cooldown`.
#[repr(C)]
pub struct LedgerAbilityInfo {
    pub size: usize,
    pub range_is: LedgerWritten,
    pub cooldown_is: LedgerWritten,
    pub range: LedgerNumber,
    pub cooldown: LedgerDuration,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerAbilityInfo {}

/// A `cost` line.
#[repr(C)]
pub struct LedgerCostLine {
    pub size: usize,
    pub pool: LedgerId,
    pub amount_is: LedgerWritten,
    /// Whether it names who pays, who may be another than the actor.
    pub has_payer: bool,
    pub amount: LedgerNumber,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerCostLine {}

/// A status's head.
#[repr(C)]
pub struct LedgerStatusInfo {
    pub size: usize,
    pub most_stacks: u32,
    /// Whether it `lasts until` a turn starts or ends. With neither this nor a duration, it stays until it is removed.
    pub waits_for_turn: bool,
    pub duration: LedgerDuration,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerStatusInfo {}

/// An ability's range and cooldown, as they are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_ability_info(
    bundle: *const LedgerBundle,
    ability: LedgerId,
    info: *mut LedgerAbilityInfo,
) -> LedgerResult {
    guard(|| {
        let written = find(bundle)?.rules.ability_info(id(ability)?)?;
        let ((range_is, range), (cooldown_is, cooldown)) = (split(written.range), split(written.cooldown));
        let (range, cooldown) = (range.map_or(0, Number::raw), cooldown.into());
        OutGrowing::new(info, "info")?.set(LedgerAbilityInfo { size: 0, range_is, cooldown_is, range, cooldown })
    })
}

/// Lists an ability's `cost` lines, the actor's own first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_costs(
    bundle: *const LedgerBundle,
    ability: LedgerId,
    costs: *mut LedgerCostLine,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    guard(|| {
        let lines = find(bundle)?.rules.ability_info(id(ability)?)?.costs.into_iter();
        OutGrowingList::new(costs, capacity, count, "costs")?.set(lines.map(|line| {
            let (amount_is, amount) = split(Some(line.amount));
            let (pool, amount) = (line.pool.to_bits(), amount.map_or(0, Number::raw));
            LedgerCostLine { size: 0, pool, amount_is, has_payer: line.has_payer, amount }
        }))
    })
}

/// A status's most stacks and its duration.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_status_info(
    bundle: *const LedgerBundle,
    status: LedgerId,
    info: *mut LedgerStatusInfo,
) -> LedgerResult {
    guard(|| {
        let written = find(bundle)?.rules.status_info(id(status)?)?;
        OutGrowing::new(info, "info")?.set(LedgerStatusInfo {
            size: 0,
            most_stacks: written.most_stacks,
            waits_for_turn: written.waits_for_turn,
            duration: written.duration.into(),
        })
    })
}

/// Lists the tags of an ability, a status or an archetype, with their ancestors. A status's own name is among its tags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_tags(
    bundle: *const LedgerBundle,
    owner: LedgerId,
    tags: *mut LedgerId,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    guard(|| {
        let rules = &find(bundle)?.rules;
        let found = match (AbilityId::from_bits(owner), StatusId::from_bits(owner)) {
            (Some(ability), _) => rules.ability_info(ability)?.tags,
            (_, Some(status)) => rules.status_info(status)?.tags,
            _ => rules.archetype_info(id(owner)?)?.tags,
        };
        OutList::new(tags, capacity, count)?.set(found.into_iter().map(Id::to_bits))
    })
}

/// Lists the bases of an archetype, with those that it inherits. Its other stats start at 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_bases(
    bundle: *const LedgerBundle,
    archetype: LedgerId,
    bases: *mut LedgerSetting,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    guard(|| {
        let found = find(bundle)?.rules.archetype_info(id(archetype)?)?.bases.into_iter();
        let setting =
            |(stat, base): (ledger_vm::StatId, Number)| LedgerSetting { id: stat.to_bits(), value: base.raw() };
        OutList::new(bases, capacity, count)?.set(found.map(setting))
    })
}

/// Lists the abilities that an archetype grants, in a `while` or not, or lends as a thing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_grants(
    bundle: *const LedgerBundle,
    archetype: LedgerId,
    abilities: *mut LedgerId,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    guard(|| {
        let found = find(bundle)?.rules.archetype_info(id(archetype)?)?.grants;
        OutList::new(abilities, capacity, count)?.set(found.into_iter().map(Id::to_bits))
    })
}

/// The value of a `const`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_constant(
    bundle: *const LedgerBundle,
    name: *const c_char,
    value: *mut LedgerNumber,
) -> LedgerResult {
    guard(|| Out::new(value, "value")?.set(find(bundle)?.rules.constant(text(name, "name")?)?.raw()))
}

/// Lists each `const` with its value, in declaration order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_constants(
    bundle: *const LedgerBundle,
    constants: *mut LedgerValue,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    guard(|| {
        let (bundle, out) = (find(bundle)?, OutGrowingList::new(constants, capacity, count, "constants")?);
        let mut texts = bundle.texts();
        out.set(bundle.rules.constants().map(|(name, value)| LedgerValue::new(&mut texts, name, Value::Number(value))))
    })
}

/// A hash of the compiled rules, for peers to compare before they play. Comments, layout and texts are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_fingerprint(bundle: *const LedgerBundle, fingerprint: *mut u64) -> LedgerResult {
    guard(|| Out::new(fingerprint, "fingerprint")?.set(find(bundle)?.rules.fingerprint()))
}

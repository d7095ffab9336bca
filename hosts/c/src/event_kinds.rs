//! The numbers that C has for the log's levels, its kinds of event and their reasons.

use ledger_vm::{DamageStage, DropReason, EndReason, EventKind, StopReason};

/// How much a world writes to its event log.
#[repr(u32)]
#[allow(dead_code, reason = "the numbers that `ledger_world_set_logging` takes, for C")]
pub enum LedgerLogging {
    /// Nothing, at no cost. This is the default.
    Off = 0,
    /// What happened to units.
    Events = 1,
    /// Each draw too.
    EventsAndDraws = 2,
    /// All that, and what explains it: the kinds from `LEDGER_EVENT_KIND_LASTS` to `_CAPPED`, and `_SCHEDULED`.
    Details = 3,
}

/// What happened, and which fields of a `LedgerEvent` tell of it. The others are 0.
#[derive(Default)]
#[repr(u32)]
pub enum LedgerEventKind {
    /// The log is empty.
    #[default]
    None = 0,
    /// `unit` is about to pay for `ability` and use it, on `other` or at `place`.
    Ordered = 1,
    /// A rule queued `ability` for `unit`, and `outcome` says why it was refused.
    Skipped = 2,
    /// A draw gave `value`, from `lowest` to `highest`.
    Drew = 3,
    /// A block of `unit` entered the band `id`, in `ability`.
    Entered = 4,
    /// `unit` lost `amount` to damage with `tags`, dealt by `other` in `ability`.
    Damaged = 5,
    /// The pool `id` of `unit` went from `previous` to `amount`.
    PoolChanged = 6,
    /// `other` applied the status `id` to `unit`, and that copy now has `stacks`.
    Applied = 7,
    /// A copy of the status `id` of `unit` ended for an `end_reason`. `other` was its source.
    Removed = 8,
    /// `unit` died, killed by `other` in `ability`.
    Died = 9,
    /// `unit` lives again.
    Revived = 10,
    /// `unit` was made from the archetype `id`, by `other`.
    Made = 11,
    /// `unit` is gone.
    Unmade = 12,
    /// `unit` moved to `place`, or off the map.
    Moved = 13,
    /// The turn of `unit` started.
    TurnStarted = 14,
    /// The turn of `unit` ended.
    TurnEnded = 15,
    /// An `every` or `after` block, a turn event or an expiry of `unit` overran, and was undone.
    Overran = 16,
    /// A copy of `id` on `unit` was just applied or had its time set, and has `left` to go; none is `lasts until`.
    Lasts = 17,
    /// The cooldown of `ability` started or was set for `unit`, with `left` to go.
    CooldownStarted = 18,
    /// A `take` lowered the status `id` of `unit` from `value` stacks to `stacks`.
    StacksLost = 19,
    /// The trigger `rule` of `unit`, at `line`, was set off but doesn't run, for a `reason`.
    TriggerDropped = 20,
    /// A rule queued `ability` for `unit`, and it isn't tried, for a `reason`.
    OrderDropped = 21,
    /// Damage of `amount` with `tags`, dealt by `other` to `unit`, was stopped for a `reason`.
    DamageStopped = 22,
    /// `other` applied the status `id` to `unit`, and it was stopped for a `reason`.
    StatusStopped = 23,
    /// A value of `unit`, at `line` unless the game gave it, would have been `previous` and was held at `amount`.
    Capped = 24,
    /// `unit` had paid for `ability`, and a `before acted` block cancelled it.
    Cancelled = 25,
    /// `other` raised the declared event `id` on `unit`, and it went ahead; see `ledger_world_event_values`.
    Raised = 26,
    /// The `after` block `rule` of `unit`, at `line`, will run once `left` has passed. A cast has no such event.
    Scheduled = 27,
    /// The thing `unit` went to the zone `id` of its owner `other`, from `from_zone` of `from_owner`. Any may be 0.
    Put = 28,
    /// `other` gave the pool `id` of `unit` an `amount`, in `ability` or by its `status`, and there was no room for the `wasted`
    /// rest. No level has this kind or those below; ask for them with `ledger_world_log_only`.
    Given = 29,
    /// Damage with `tags`, dealt by `other` in `ability`, was `amount` more than the pools of `unit` held.
    Overkill = 30,
    /// The `damage` pool `id` of `unit`, which isn't its life, took `amount` of the damage that follows.
    Absorbed = 31,
    /// The `rule` of `unit` at `line`, from its `status` or not, took damage from `previous` to `amount` at some `stage`.
    DamageChanged = 32,
    /// The base of the stat `id` of `unit` went from `previous` to `amount`.
    BaseChanged = 33,
}

/// By `LedgerEventKind`, from 1.
pub(crate) const KINDS: [EventKind; 33] = {
    use EventKind::*;
    [
        Ordered,
        Skipped,
        Drew,
        Entered,
        Damaged,
        PoolChanged,
        Applied,
        Removed,
        Died,
        Revived,
        Made,
        Unmade,
        Moved,
        TurnStarted,
        TurnEnded,
        Overran,
        Lasts,
        CooldownStarted,
        StacksLost,
        TriggerDropped,
        OrderDropped,
        DamageStopped,
        StatusStopped,
        Capped,
        Cancelled,
        Raised,
        Scheduled,
        Put,
        Given,
        Overkill,
        Absorbed,
        DamageChanged,
        BaseChanged,
    ]
};

/// Why a copy of a status has ended.
#[derive(Default)]
#[repr(u32)]
pub enum LedgerEndReason {
    #[default]
    None = 0,
    /// Its time ran out.
    Expired = 1,
    /// A `remove`, or the game, took it away.
    Removed = 2,
    /// It ran its own `dismiss`.
    Dismissed = 3,
    /// Its last stack was taken.
    Spent = 4,
    /// A newer copy needed its place.
    Replaced = 5,
    /// No aura gives it any more.
    AuraLeft = 6,
    /// Its unit died.
    Died = 7,
}

impl From<EndReason> for LedgerEndReason {
    fn from(reason: EndReason) -> Self {
        match reason {
            EndReason::Expired => Self::Expired,
            EndReason::Removed => Self::Removed,
            EndReason::Dismissed => Self::Dismissed,
            EndReason::Spent => Self::Spent,
            EndReason::Replaced => Self::Replaced,
            EndReason::AuraLeft => Self::AuraLeft,
            EndReason::Died => Self::Died,
            other => unreachable!("{other:?} has no number in C"),
        }
    }
}

/// What damage goes through, in this order.
#[derive(Default)]
#[repr(u32)]
pub enum LedgerDamageStage {
    #[default]
    None = 0,
    /// An `outgoing` rule of its dealer.
    Outgoing = 1,
    /// An `incoming` rule of its victim.
    Incoming = 2,
    /// A `before damaged` block.
    Before = 3,
    /// A `damage` pool.
    Pool = 4,
}

impl From<DamageStage> for LedgerDamageStage {
    fn from(stage: DamageStage) -> Self {
        match stage {
            DamageStage::Outgoing => Self::Outgoing,
            DamageStage::Incoming => Self::Incoming,
            DamageStage::Before => Self::Before,
            other => unreachable!("{other:?} has no number in C"),
        }
    }
}

/// Why something was dropped or stopped.
#[derive(Default)]
#[repr(u32)]
pub enum LedgerReason {
    #[default]
    None = 0,
    /// The same line, for the same unit, is among those that led to it.
    Repeats = 1,
    /// Its unit has died.
    Died = 2,
    /// Its unit has been unmade.
    Gone = 3,
    /// The status whose trigger it is has ended.
    StatusEnded = 4,
    /// An `immune` rule.
    Immune = 5,
    /// A `before` block's `cancel`.
    Cancel = 6,
}

impl From<DropReason> for LedgerReason {
    fn from(reason: DropReason) -> Self {
        match reason {
            DropReason::Repeats => Self::Repeats,
            DropReason::Died => Self::Died,
            DropReason::Gone => Self::Gone,
            DropReason::StatusEnded => Self::StatusEnded,
            other => unreachable!("{other:?} has no number in C"),
        }
    }
}

impl From<StopReason> for LedgerReason {
    fn from(reason: StopReason) -> Self {
        match reason {
            StopReason::Immune => Self::Immune,
            StopReason::Cancel => Self::Cancel,
            other => unreachable!("{other:?} has no number in C"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_event_can_be_asked_for_by_its_number_in_the_header() {
        let header = include_str!("../include/ledger.h").replace('_', "");
        for (kind, number) in KINDS.iter().zip(1..) {
            assert!(header.contains(&format!("LEDGEREVENTKIND{kind:?} = {number},").to_uppercase()), "{kind:?}");
        }
        assert_eq!(KINDS.len(), EventKind::ALL.len());
    }
}

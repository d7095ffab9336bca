// Included by the hosts in which an event is a record.

/// Gives an event's fields, by their own names, to the host's `record!`.
macro_rules! event_record {
    ($event:expr, $($context:ident),*) => {
        event_record! { @match $event, [$($context),*];
            Ordered { actor, ability, target }
            Skipped { actor, ability, refusal }
            Drew { value, lowest, highest }
            Entered { holder, band, ability }
            Damaged { victim, dealer, amount, tags, ability }
            PoolChanged { unit, pool, from, to }
            Applied { unit, status, source, stacks }
            Removed { unit, status, source, reason }
            Died { unit, killer, ability }
            Revived { unit }
            Made { unit, archetype, maker }
            Unmade { unit }
            Moved { unit, to }
            TurnStarted { unit }
            TurnEnded { unit }
            Overran { unit }
            Cancelled { actor, ability }
            Raised { unit, event, other }
            Lasts { unit, status, left }
            Scheduled { holder, rule, left }
            CooldownStarted { unit, ability, left }
            StacksLost { unit, status, from, to }
            TriggerDropped { holder, rule, reason }
            OrderDropped { actor, ability, reason }
            DamageStopped { victim, dealer, amount, tags, by }
            StatusStopped { unit, status, source, by }
            Capped { unit, wanted, kept, line }
            Put { thing, owner, zone, from_owner, from_zone }
            Given { unit, pool, giver, amount, wasted, ability, status }
            Overkill { victim, dealer, amount, tags, ability }
            Absorbed { victim, pool, amount }
            DamageChanged { holder, stage, rule, status, from, to }
            BaseChanged { unit, stat, from, to }
        }
    };
    (@match $event:expr, $context:tt; $($kind:ident { $($field:ident),* })*) => {
        match $event {
            $(ledger_vm::Event::$kind { $($field,)* .. } => event_record!(@record $context $($field),*),)*
            other => unreachable!("{:?} has no record", other.kind()),
        }
    };
    (@record [$($context:ident),*] $($field:ident),*) => { record!($($context),*; $($field),*) };
}

//! Events as dictionaries, whose keys are the fields that Rust has.

use ledger_vm::{Bundle, Event, TracedEvent};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    error::Fallible,
    values::{Shown, named, record},
};

macro_rules! fields {
    ($py:ident, $rules:ident, $event:expr; $($kind:ident { $($field:ident),* })*) => {
        match $event {
            $(Event::$kind { $($field,)* .. } => record!($py, $rules; $($field),*),)*
            other => unreachable!("{other:?} has no form in Python"),
        }
    };
}

pub fn event<'py>(py: Python<'py>, rules: &Bundle, traced: TracedEvent) -> Fallible<Bound<'py, PyDict>> {
    let record = fields! { py, rules, traced.event.clone();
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
    };
    if let Event::Raised { event, values, .. } = &traced.event {
        record.set_item("values", named(py, rules, rules.event_values(*event)?, values)?)?;
    }
    record.set_item("kind", format!("{:?}", traced.event.kind()))?;
    record.set_item("origin", traced.rule.show(py, rules)?)?;
    record.set_item("cause", traced.cause)?;
    Ok(record)
}

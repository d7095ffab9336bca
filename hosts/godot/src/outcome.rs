//! What came of an order.

use godot::prelude::*;
use ledger_vm::{BandId, Refusal};

use crate::bundle::Rules;

/// What came of an order: it was done, or it was refused and changed nothing.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LedgerOutcome {
    /// Whether it was carried out, or would be.
    #[var(no_set)]
    done: bool,
    /// Why not, such as `OutOfRange`; empty if it was done.
    #[var(no_set)]
    refusal: StringName,
    /// The text of the `requires` that failed, if one did.
    #[var(no_set)]
    reason: GString,
    /// The first band that the ability entered, if any.
    #[var(no_set)]
    band: StringName,
}

impl LedgerOutcome {
    pub fn new(rules: &Rules, refusal: Option<Refusal>, band: Option<BandId>) -> Gd<Self> {
        let reason = match refusal {
            Some(Refusal::Requirement(reason)) => rules.bundle.reason(reason),
            _ => None,
        };
        Gd::from_object(Self {
            done: refusal.is_none(),
            refusal: refusal.map_or("", Refusal::name).into(),
            reason: reason.unwrap_or_default().into(),
            band: rules.name_or_empty(band),
        })
    }
}

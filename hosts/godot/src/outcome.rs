//! What came of an order.

use godot::prelude::*;
use ledger_vm::{Outcome, Refusal};

use crate::bundle::Rules;

/// What came of an order: it was done, refused or cancelled, or has stopped to ask.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LedgerOutcome {
    /// Whether it was carried out, or would be.
    #[var(no_set)]
    done: bool,
    /// Whether it was refused, and so changed nothing.
    #[var(no_set)]
    refused: bool,
    /// Whether a `before acted` block stopped it. Its costs, its cooldown and what those blocks did stand.
    #[var(no_set)]
    cancelled: bool,
    /// Whether it has stopped to ask, with nothing changed; see `get_question`.
    #[var(no_set)]
    asked: bool,
    /// Why it wasn't done: a refusal such as `OutOfRange`, `Cancelled` or `Asked`. Empty if it was done.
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
    fn new(rules: &Rules, refusal: Option<Refusal>) -> Self {
        let reason = match refusal {
            Some(Refusal::Requirement(reason)) => rules.bundle.reason(reason),
            _ => None,
        };
        Self {
            done: refusal.is_none(),
            refused: refusal.is_some(),
            cancelled: false,
            asked: false,
            refusal: refusal.map_or("", Refusal::name).into(),
            reason: reason.unwrap_or_default().into(),
            band: StringName::default(),
        }
    }

    /// Of an order that was only put through its checks.
    pub fn of_check(rules: &Rules, refusal: Option<Refusal>) -> Gd<Self> {
        Gd::from_object(Self::new(rules, refusal))
    }

    pub fn of_order(rules: &Rules, outcome: Outcome) -> Gd<Self> {
        let checked = Self::new(rules, outcome.refusal());
        Gd::from_object(if outcome.is_cancelled() {
            Self { done: false, cancelled: true, refusal: "Cancelled".into(), ..checked }
        } else if outcome.is_asked() {
            Self { done: false, asked: true, refusal: "Asked".into(), ..checked }
        } else {
            Self { band: rules.name_or_empty(outcome.band()), ..checked }
        })
    }
}

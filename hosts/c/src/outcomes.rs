//! What came of an order.

use std::ffi::c_char;

use ledger_vm::{Outcome, Refusal};

use crate::values::{LedgerId, id_bits};

/// Why an order was not carried out. Unless it was cancelled, it has changed nothing.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum LedgerRefusal {
    /// It was carried out.
    #[default]
    None = 0,
    Dead = 1,
    NotGranted = 2,
    Blocked = 3,
    OnCooldown = 4,
    BadTarget = 5,
    OutOfRange = 6,
    Requirement = 7,
    CannotAfford = 8,
    Overrun = 9,
    /// Neither done nor refused: a `before acted` block stopped it. Its costs, its cooldown and what those blocks did
    /// stand.
    Cancelled = 10,
    /// A `choose` of its head has no candidate, or an answer that isn't one.
    BadChoice = 11,
    /// Neither done nor refused: it was asking, and has stopped with nothing changed. See `ledger_world_question`.
    Asked = 12,
}

/// What came of an order.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerOutcome {
    pub refusal: LedgerRefusal,
    /// The first band that the ability entered, or 0.
    pub band: LedgerId,
    /// For a failed `requires`, what `ledger_bundle_name` turns into its text; else 0.
    pub reason: LedgerId,
}

impl From<Option<Refusal>> for LedgerOutcome {
    fn from(refusal: Option<Refusal>) -> Self {
        let (refusal, reason) = match refusal {
            None => (LedgerRefusal::None, 0),
            Some(Refusal::Dead) => (LedgerRefusal::Dead, 0),
            Some(Refusal::NotGranted) => (LedgerRefusal::NotGranted, 0),
            Some(Refusal::Blocked) => (LedgerRefusal::Blocked, 0),
            Some(Refusal::OnCooldown) => (LedgerRefusal::OnCooldown, 0),
            Some(Refusal::BadTarget) => (LedgerRefusal::BadTarget, 0),
            Some(Refusal::OutOfRange) => (LedgerRefusal::OutOfRange, 0),
            Some(Refusal::Requirement(reason)) => (LedgerRefusal::Requirement, reason.to_bits()),
            Some(Refusal::CannotAfford) => (LedgerRefusal::CannotAfford, 0),
            Some(Refusal::Overrun) => (LedgerRefusal::Overrun, 0),
            Some(Refusal::BadChoice) => (LedgerRefusal::BadChoice, 0),
            Some(other) => unreachable!("{other} has no number in C"),
        };
        Self { refusal, band: 0, reason }
    }
}

impl From<Outcome> for LedgerOutcome {
    fn from(outcome: Outcome) -> Self {
        if outcome.is_cancelled() {
            return Self { refusal: LedgerRefusal::Cancelled, ..Self::default() };
        } else if outcome.is_asked() {
            return Self { refusal: LedgerRefusal::Asked, ..Self::default() };
        }
        Self { band: id_bits(outcome.band()), ..outcome.refusal().into() }
    }
}

/// Whether a `LedgerRefusal` says that the order was refused: not done, cancelled or stopped to ask.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_is_refused(refusal: u32) -> bool {
    ![LedgerRefusal::None, LedgerRefusal::Cancelled, LedgerRefusal::Asked].map(|own| own as u32).contains(&refusal)
}

/// A `LedgerRefusal`'s name in the language, such as "OutOfRange"; "" for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_refusal_name(refusal: u32) -> *const c_char {
    let names = [
        c"",
        c"Dead",
        c"NotGranted",
        c"Blocked",
        c"OnCooldown",
        c"BadTarget",
        c"OutOfRange",
        c"Requirement",
        c"CannotAfford",
        c"Overrun",
        c"Cancelled",
        c"BadChoice",
        c"Asked",
    ];
    names.get(refusal as usize).unwrap_or(&c"").as_ptr()
}

//! Which kinds of rule a unit has, so that the usual answer, none, costs one test.

use crate::format::When;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Hooks(pub u32);

/// Whose rules, of a unit's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Archetype,
    Statuses,
}

/// The `outgoing` or the `incoming` rules of a unit's archetype or of its statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rewriting {
    pub when: When,
    pub owner: Owner,
}

impl Rewriting {
    /// 0 for `outgoing` and 1 for `incoming`.
    pub const fn direction(self) -> usize {
        matches!(self.when, When::Incoming) as usize
    }

    pub const fn index(self) -> usize {
        2 * self.direction() + self.owner as usize
    }

    pub fn all() -> [Self; 4] {
        let owners = [Owner::Archetype, Owner::Statuses];
        std::array::from_fn(|index| Self {
            when: [When::Outgoing, When::Incoming][index / 2],
            owner: owners[index % 2],
        })
    }
}

impl Hooks {
    pub const NONE: Self = Self(0);
    pub const IMMUNE: Self = Self(1 << 16);
    pub const BLOCKS: Self = Self(1 << 17);
    pub const WATCHES: Self = Self(1 << 18);
    /// It has any status at all.
    pub const STATUSES: Self = Self(1 << 19);
    /// One of its statuses, or a `while`, grants an ability.
    pub const GRANTS: Self = Self(1 << 20);
    /// One of its modifiers, or what decides its auras, reads what a pool holds.
    pub const READS_POOLS: Self = Self(1 << 21);
    pub const MODIFIERS: Self = Self(1 << 22);
    /// It has so many statuses and rules that going through them is [work](super::cost).
    pub const BULKY: Self = Self(1 << 27);
    /// It has an `outgoing` or an `incoming` that is `early`, `late` or lent.
    pub const REORDERED: Self = Self(1 << 29);
    /// It has an aura among its rules.
    pub const AURAS: Self = Self(1 << 30);
    /// A thing has lent it rules.
    pub const LENT: Self = Self(1 << 31);

    pub const fn on(when: When) -> Self {
        match when {
            When::Outgoing | When::Incoming => Self::rewriting(Rewriting { when, owner: Owner::Archetype })
                .or(Self::rewriting(Rewriting { when, owner: Owner::Statuses })),
            When::Gained | When::Applied | When::Expired | When::Removed => Self::STATUSES,
            When::Received => Self(1 << 7),
            When::Made | When::Used => Self(1 << 8),
            When::Hit => Self(1 << 12),
            When::Struck => Self(1 << 13),
            When::Moved => Self(1 << 14),
            When::Raised | When::BeforeRaised => Self(1 << 15),
            When::BeforeActed => Self(1 << 28),
            When::TurnStart | When::TurnEnd | When::Acted | When::Dealt | When::Damaged | When::Killed | When::Died => {
                Self(1 << when as u32)
            }
            When::BeforeApplied | When::BeforeDamaged | When::BeforeDied => Self(1 << when as u32),
        }
    }

    pub const fn rewriting(rewriting: Rewriting) -> Self {
        Self(1 << (23 + rewriting.index()))
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }
}

//! What the game and its rules speak of. Each name is spelled as in `content/arena`.

macro_rules! names {
    ($(#[$doc:meta])* $kind:ident: $($name:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[allow(missing_docs, reason = "the rules describe them")]
        pub enum $kind { $($name),* }

        impl $kind {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

names! {
    /// An archetype.
    Class: Warden Kindler Mender Stalker Rimecaller Piper Footman Archer Tower Colossus
}

names! {
    /// An ability.
    Ability: Strike Shoot Bash Rush Barricade Bristle Firebolt Ignite Meteor Combust Mend Ward Hymn Purify Lunge Envenom
    Maim Finish Shard Blizzard Shackle Hush Crescendo Refrain Siphon Thunderclap Stomp Boulder
}

names! {
    /// A status, in declaration order.
    Status: Casting Stunned Rooted Silenced Resolute Burning Poisoned Chilled Wounded Shielded Inspired Guarded Quickened
    Cowed Bristling Singing Recharging Storming Siphoning
}

names! {
    /// A pool.
    Pool: Health Mana Charges
}

impl Class {
    /// Its attack, and then its other abilities.
    pub fn kit(self) -> &'static [Ability] {
        use Ability::*;
        match self {
            Self::Warden => &[Strike, Bash, Rush, Barricade, Bristle],
            Self::Kindler => &[Shoot, Firebolt, Ignite, Meteor, Combust],
            Self::Mender => &[Shoot, Mend, Ward, Hymn, Purify],
            Self::Stalker => &[Strike, Lunge, Envenom, Maim, Finish],
            Self::Rimecaller => &[Shoot, Shard, Blizzard, Shackle, Hush],
            Self::Piper => &[Shoot, Crescendo, Refrain, Siphon, Thunderclap],
            Self::Footman => &[Strike],
            Self::Archer | Self::Tower => &[Shoot],
            Self::Colossus => &[Strike, Stomp, Boulder],
        }
    }

    /// Whether it is one of the six heroes.
    pub fn is_hero(self) -> bool {
        self <= Self::Piper
    }

    /// What its health starts at.
    pub fn max_health(self) -> i32 {
        match self {
            Self::Warden => 900,
            Self::Footman => 240,
            Self::Archer => 160,
            Self::Tower => 2000,
            Self::Colossus => 3000,
            _ => 600,
        }
    }
}

impl Status {
    /// Whether auras give it.
    pub fn is_from_aura(self) -> bool {
        matches!(self, Self::Guarded | Self::Quickened | Self::Cowed)
    }
}

/// A place, in ten-thousandths of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// Never negative.
    pub x: i32,
    /// Never negative.
    pub y: i32,
}

impl Place {
    /// The length of a cell.
    pub const CELL: i32 = 10_000;

    /// The square of the distance.
    pub fn squared_distance(self, other: Self) -> i64 {
        i64::from(self.x - other.x).pow(2) + i64::from(self.y - other.y).pow(2)
    }

    /// The distance, rounded down.
    pub fn distance(self, other: Self) -> i32 {
        (self.squared_distance(other) as f64).sqrt() as i32
    }

    /// Whether the distance is at most this many cells.
    pub fn is_within(self, cells: i32, other: Self) -> bool {
        self.squared_distance(other) < i64::from(cells * Self::CELL + 1).pow(2)
    }
}

/// What an order is aimed at.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    /// Its own actor.
    Actor,
    /// A unit.
    Unit(u32),
    /// A place.
    Point(Place),
}

/// A unit to be made.
#[derive(Clone, Copy, Debug)]
pub struct Recruit {
    /// Its archetype.
    pub class: Class,
    /// 0 or 1.
    pub side: u8,
    /// Where it starts.
    pub post: Place,
    /// Its tower, which is made no later.
    pub home: u32,
}

/// An entry of the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each is one of `ledger_vm::Event`")]
pub enum Happening {
    Ordered { actor: u32, ability: Ability },
    Rolled { unit: u32, is_crit: bool },
    Damaged { victim: u32, dealer: u32, amount: i32 },
    Healed { unit: u32, amount: i32 },
    PoolChanged { unit: u32, pool: Pool, to: i32 },
    Applied { unit: u32, status: Status, source: u32, stacks: u8 },
    Removed { unit: u32, status: Status, source: u32 },
    Died { unit: u32, killer: u32 },
    Revived { unit: u32 },
    Moved { unit: u32, to: Place },
}

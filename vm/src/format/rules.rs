//! The rules that a status or an archetype gives its holder, and the events that they answer.

use super::function::{FunctionId, Relation, TimeUnit};
use crate::wire::records;

records! {
    /// The rules of a status or an archetype. The first four lists are sets in rising order; the rest are in rule
    /// order.
    #[derive(Default)]
    pub struct Rules {
        /// `tags`. A status's own name need not be listed.
        pub tags: Vec<u16>,
        /// `grants`.
        pub grants: Vec<u16>,
        /// `blocks`.
        pub blocks: Vec<u16>,
        /// `immune`.
        pub immune: Vec<u16>,
        /// `add`, `boost`, `scale` and `fix`.
        pub modifiers: Vec<Modifier>,
        /// `every`.
        pub every: Vec<Every>,
        /// `on`, `before`, `outgoing` and `incoming`, for the unit's own events.
        pub hooks: Vec<Hook>,
        /// Those about others' events.
        pub watches: Vec<Watch>,
        + {
            /// Each `while`. A rule that stands in one has its index as its `condition`.
            pub conditions: Vec<Condition>,
            /// `aura`.
            pub auras: Vec<Aura>,
        }
    }

    /// A `while`, with the sets that stand directly in it, each in rising order.
    pub struct Condition {
        /// Its condition as written, after those of the `while`s around it, joined with `and`.
        pub text: String,
        /// An expression that is 1 if all of those hold, and else 0.
        pub function: FunctionId,
        /// `grants`.
        pub grants: Vec<u16>,
        /// `blocks`.
        pub blocks: Vec<u16>,
        /// `immune`.
        pub immune: Vec<u16>,
    }

    /// Where an aura's query looks.
    pub enum Extent {
        /// It has no `within`.
        0 => Everywhere,
        /// Within this constant of `holder`.
        1 => Near(i64),
        /// A block sets the two [arguments](super::Function::arguments) that follow its status's values: `within`, and the place
        /// that it is measured from.
        2 => Computed(FunctionId),
    }

    /// An `aura`.
    #[derive(Copy)]
    pub struct Aura {
        /// The status that it gives.
        pub status: u16,
        /// Its query's relation.
        pub relation: Relation,
        /// Its query's `within` and `of`.
        pub extent: Extent,
        /// A block with a unit in that extent as `subject`. It ends with `Cancel` if the `where` fails. Otherwise it sets the
        /// [arguments](super::Function::arguments) that follow its own status's values: the `power` and the values to give, which
        /// start as the defaults.
        pub function: FunctionId,
        /// Its `while`.
        pub condition: Option<u16>,
    }

    /// How a modifier counts.
    pub enum ModifierKind {
        /// `add`.
        0 => Add,
        /// `boost`.
        1 => Boost,
        /// `scale`.
        2 => Scale,
        + {
            /// `fix`.
            3 => Fix,
        }
    }

    /// An `add`, `boost`, `scale` or `fix`.
    #[derive(Copy)]
    pub struct Modifier {
        /// The stat.
        pub stat: u16,
        /// Which of them.
        pub kind: ModifierKind,
        /// Its expression.
        pub function: FunctionId,
        + {
            /// A `scale`'s `over`.
            pub over: Option<FunctionId>,
            /// Its `while`.
            pub condition: Option<u16>,
        }
    }

    /// An `every` block.
    #[derive(Copy)]
    pub struct Every {
        /// In ticks, at least 1. It is 1 if there is a `pace`.
        pub period: i64,
        /// Its block.
        pub function: FunctionId,
        + {
            /// Its duration in seconds or ticks, as an expression, if that isn't constant.
            pub pace: Option<(FunctionId, TimeUnit)>,
            /// Its `while`.
            pub condition: Option<u16>,
        }
    }

    /// The moment at which a rule runs.
    pub enum When {
        /// `on turn start`.
        0 => TurnStart,
        /// `on turn end`.
        1 => TurnEnd,
        /// `on acted`.
        2 => Acted,
        /// `on dealt`.
        3 => Dealt,
        /// `on damaged`.
        4 => Damaged,
        /// `on killed`.
        5 => Killed,
        /// `on died`.
        6 => Died,
        /// `on applied`.
        7 => Applied,
        /// `on removed`.
        8 => Removed,
        /// `before applied`. Its `duration` is in the register of `amount`.
        9 => BeforeApplied,
        /// `before damaged`.
        10 => BeforeDamaged,
        /// `before died`.
        11 => BeforeDied,
        /// `outgoing`, an expression.
        12 => Outgoing,
        /// `incoming`, an expression.
        13 => Incoming,
        + {
            /// `on gained`.
            14 => Gained,
            /// `on expired`.
            15 => Expired,
            /// `on received`.
            16 => Received,
            /// `on hit`.
            17 => Hit,
            /// `on struck`.
            18 => Struck,
            /// `on made`.
            19 => Made,
            /// `on moved`.
            20 => Moved,
            /// `on` a declared event.
            21 => Raised,
            /// `before acted`.
            22 => BeforeActed,
            /// `before` a declared event.
            23 => BeforeRaised,
            /// `on used`.
            24 => Used,
        }
    }

    /// A rule about the unit's own event.
    #[derive(Copy)]
    pub struct Hook {
        /// The event.
        pub when: When,
        /// The tag that narrows it. For a declared event it is that event, whose values are the last
        /// [arguments](super::Function::arguments).
        pub tag: Option<u16>,
        /// Its block or expression.
        pub function: FunctionId,
        + {
            /// `early` or `late`.
            pub timing: Timing,
            /// Its `while`.
            pub condition: Option<u16>,
            /// `even dead`.
            pub even_dead: bool,
            /// Its `up to N deep`, less 1.
            pub repeats: u32,
        }
    }

    /// Where an `outgoing`, an `incoming` or a `before` stands among those of its kind.
    #[derive(Default)]
    pub enum Timing {
        /// `early`.
        0 => Early,
        /// Between the two.
        #[default]
        1 => Usual,
        /// `late`.
        2 => Late,
    }

    /// A trigger or a `before` block on another unit's event, which [can be watched](When::can_be_watched).
    #[derive(Copy)]
    pub struct Watch {
        /// The event and the block.
        pub hook: Hook,
        /// Whose event.
        pub relation: Relation,
        /// Its `within`.
        pub within: Option<i64>,
    }
}

impl Hook {
    /// A rule with no `early`, `late`, `while`, `even dead` or `up to`.
    pub fn new(when: When, tag: Option<u16>, function: FunctionId) -> Self {
        Self { when, tag, function, timing: Timing::Usual, condition: None, even_dead: false, repeats: 0 }
    }
}

impl Rules {
    /// Its hooks, and then those of its watches.
    pub fn all_hooks(&self) -> impl Iterator<Item = &Hook> {
        self.hooks.iter().chain(self.watches.iter().map(|watch| &watch.hook))
    }
}

impl When {
    /// How many there are.
    pub const COUNT: usize = Self::Used as usize + 1;

    /// The words of its rule: `on`, `before` or none, and then the event's, which a declared event lacks.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::TurnStart => ("on", "turn start"),
            Self::TurnEnd => ("on", "turn end"),
            Self::Acted => ("on", "acted"),
            Self::Dealt => ("on", "dealt"),
            Self::Damaged => ("on", "damaged"),
            Self::Killed => ("on", "killed"),
            Self::Died => ("on", "died"),
            Self::Applied => ("on", "applied"),
            Self::Removed => ("on", "removed"),
            Self::Gained => ("on", "gained"),
            Self::Expired => ("on", "expired"),
            Self::Received => ("on", "received"),
            Self::Hit => ("on", "hit"),
            Self::Struck => ("on", "struck"),
            Self::Made => ("on", "made"),
            Self::Moved => ("on", "moved"),
            Self::Used => ("on", "used"),
            Self::Raised => ("on", ""),
            Self::BeforeApplied => ("before", "applied"),
            Self::BeforeDamaged => ("before", "damaged"),
            Self::BeforeDied => ("before", "died"),
            Self::BeforeActed => ("before", "acted"),
            Self::BeforeRaised => ("before", ""),
            Self::Outgoing => ("", "outgoing"),
            Self::Incoming => ("", "incoming"),
        }
    }

    /// Whether its blocks are queued.
    pub fn is_trigger(self) -> bool {
        self.words().0 == "on"
    }

    /// Whether it is a `before`.
    pub fn is_before(self) -> bool {
        self.words().0 == "before"
    }

    /// Whether it is of a declared event.
    pub fn is_declared(self) -> bool {
        matches!(self, Self::Raised | Self::BeforeRaised)
    }

    /// Whether it happens to a copy of a status, and only that copy answers.
    pub const fn is_of_copy(self) -> bool {
        matches!(self, Self::Gained | Self::Applied | Self::Expired | Self::Removed)
    }

    /// Whether other units can answer it.
    pub fn can_be_watched(self) -> bool {
        !self.is_of_copy() && !matches!(self, Self::Outgoing | Self::Incoming | Self::Used)
    }
}

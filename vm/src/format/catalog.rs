//! Everything that a bundle holds, as plain data. Lists are in declaration order, and an id is an index into one.

use super::function::{Function, Location, Relation, Span, TimeUnit, part};
use super::operands::{Reg, Type};
use crate::{math::Metric, wire::records};

/// An index into [`Catalog::functions`].
pub type FunctionId = u32;

records! {
    /// A compiled catalog, not yet verified.
    pub struct Catalog {
        /// The source files, relative to the first and with `/`. The first has no name, so renaming it changes no byte.
        pub files: Vec<String>,
        /// Ticks a second.
        pub rate: u32,
        /// Its `metric`.
        pub metric: Metric,
        /// The links' names.
        pub links: Vec<String>,
        /// The link that is a unit's side.
        pub allegiance: Option<u16>,
        /// The facts' names.
        pub facts: Vec<String>,
        /// The declared tags. Tag `tags.len() + s` is the name of status `s`.
        pub tags: Vec<String>,
        /// Its stats.
        pub stats: Vec<Stat>,
        /// Its pools.
        pub pools: Vec<Pool>,
        /// The pools that `deal` drains; the last is the life pool.
        pub damage: Vec<u16>,
        /// Its abilities.
        pub abilities: Vec<Ability>,
        /// Its statuses.
        pub statuses: Vec<Status>,
        /// Its archetypes.
        pub archetypes: Vec<Archetype>,
        /// Each distinct band name.
        pub bands: Vec<String>,
        /// Each distinct text of a `requires`: what follows `else`, or else the condition as written.
        pub reasons: Vec<String>,
        /// All the code. A function has one use, which archetypes that inherit it share.
        pub functions: Vec<Function>,
        /// Each `const`, for plays.
        pub constants: Vec<(String, i64)>,
        /// Each formula and routine, for plays.
        pub definitions: Vec<Definition>,
        + {
            /// Each `tags … from` as a declared tag and one of its parents, in rising order. Every list of the tags that something
            /// has already holds their ancestors.
            pub tag_parents: Vec<(u16, u16)>,
            /// Its declared events.
            pub events: Vec<Event>,
            /// Every `after`, with its routine expanded. Those of one declaration are in the order of its text.
            pub laters: Vec<Later>,
        }
    }

    /// A value of a status or an event, or a name that an `after` holds.
    pub struct Parameter {
        /// Its name.
        pub name: String,
        /// Its type. Only an `after` holds conditions.
        pub kind: Type,
    }

    /// A declared event.
    pub struct Event {
        /// Its name.
        pub name: String,
        /// Where it is declared.
        pub location: Location,
        /// Its values.
        pub values: Vec<Parameter>,
    }

    /// What an `after` stands in.
    pub enum Declaration {
        /// An ability.
        0 => Ability(u16),
        /// A status.
        1 => Status(u16),
        /// The archetype whose text has it.
        2 => Archetype(u16),
    }

    /// An `after` and its blocks.
    pub struct Later {
        /// What it stands in.
        pub owner: Declaration,
        /// As an [`Act`](super::Act::site)'s, but numbered apart from those.
        pub site: u32,
        /// What its duration is counted in.
        pub unit: TimeUnit,
        /// Its `of`.
        pub status: Option<u16>,
        /// The names that it holds, each once. They are the [arguments](Function::arguments) of both blocks.
        pub names: Vec<Parameter>,
        /// Its block.
        pub function: FunctionId,
        /// Its `else`, which needs an `of`.
        pub otherwise: Option<FunctionId>,
    }

    /// A formula or routine. The VM never reads it.
    pub struct Definition {
        /// Its name.
        pub name: String,
        /// Its whole declaration, as source.
        pub text: String,
        /// Where that starts.
        pub location: Location,
        /// The [`site`](super::Act::site) of its first `act` line; the others follow in order.
        pub first_act_site: u32,
    }

    /// A stat.
    pub struct Stat {
        /// Its name.
        pub name: String,
        /// Its `min`.
        pub min: Option<i64>,
        /// Its `max`.
        pub max: Option<i64>,
        /// Whether it is cut.
        pub whole: bool,
        /// Its `= E`.
        pub formula: Option<FunctionId>,
    }

    /// A pool.
    pub struct Pool {
        /// Its name.
        pub name: String,
        /// Its `max E`.
        pub max: FunctionId,
        /// Whether its max and amounts are cut.
        pub whole: bool,
        + {
            /// What a change of its max does.
            pub follows: Follows,
        }
    }

    /// What a pool's amount does when its max changes.
    #[derive(Default)]
    pub enum Follows {
        /// It is only held to the max.
        #[default]
        0 => Stays,
        /// `shifts`.
        1 => Shifts,
        /// `scales`.
        2 => Scales,
    }

    /// What an ability is aimed at. Its `within` is a `Reach` in its code.
    pub enum Aim {
        /// `target self`.
        0 => Itself,
        /// `target one …`.
        1 => Living(Relation),
        /// `target one dead …`.
        2 => Dead(Relation),
        /// `target point`.
        3 => Point,
    }

    /// An ability. Its code has one `Pay`, which no jump passes and no loop or query holds. Any `Reach`, then each
    /// `Require`, come before it; draws and effects come after.
    pub struct Ability {
        /// Its name.
        pub name: String,
        /// Where it is declared.
        pub location: Location,
        /// In rising order.
        pub tags: Vec<u16>,
        /// Its `target`.
        pub aim: Aim,
        /// Each `cost` line's pool and the register that `Pay` reads its amount from.
        pub costs: Vec<(u16, Reg)>,
        /// Its `cooldown`, which `Pay` reads too.
        pub cooldown: Option<Span>,
        /// Its head and body.
        pub function: FunctionId,
    }

    /// How long a status stays.
    pub enum Lasts {
        /// Until removed.
        0 => Forever,
        /// At least 1.
        1 => Ticks(i64),
        /// At least 1.
        2 => Turns(i64),
        /// `lasts until turn start`.
        3 => UntilTurnStart,
        + {
            /// `lasts until turn end`.
            4 => UntilTurnEnd,
            /// `lasts until next turn end`.
            5 => UntilNextTurnEnd,
            /// `lasts until source turn start`.
            6 => UntilSourceTurnStart,
            /// `lasts until source turn end`.
            7 => UntilSourceTurnEnd,
            /// `lasts until source next turn end`.
            8 => UntilSourceNextTurnEnd,
        }
    }

    /// What applying a status again does to its time.
    pub enum Renew {
        /// The new duration.
        0 => Refresh,
        /// The sum.
        1 => Extend,
        /// No change.
        2 => Keep,
        /// The new duration, and its `every` clocks start over.
        3 => Restart,
        + {
            /// The longer of the two.
            4 => Longest,
        }
    }

    /// A status.
    pub struct Status {
        /// Its name.
        pub name: String,
        /// Where it is declared.
        pub location: Location,
        /// Its `lasts`.
        pub lasts: Lasts,
        /// The most stacks, as a whole count from 1 to 10^9.
        pub stacks: u32,
        /// Its `renew`.
        pub renew: Renew,
        /// Its rules.
        pub rules: Rules,
        + {
            /// Its values. They are the first [arguments](Function::arguments) of each function of its rules.
            pub values: Vec<Parameter>,
            /// Its `copies`, or what `only highest` or an aura implies.
            pub copies: Copies,
            /// `only highest`, written or implied.
            pub only_highest: bool,
            /// `kept on death`.
            pub kept_on_death: bool,
        }
    }

    /// How many copies of a status a unit can hold.
    #[derive(Default)]
    pub enum Copies {
        /// One.
        #[default]
        0 => One,
        /// One for each source. An aura's status has this.
        1 => PerSource,
        /// One for each `apply`, up to this many, which is at least 1.
        2 => PerApply(u32),
    }

    /// What a new unit has in a pool.
    pub enum Fill {
        /// `full`.
        0 => Full,
        /// `with`.
        1 => Amount(i64),
    }

    /// An archetype, with all that it inherits already merged in.
    pub struct Archetype {
        /// Its name.
        pub name: String,
        /// Where it is declared.
        pub location: Location,
        /// Its `from`, as written; battles look for plans through it.
        pub parents: Vec<u16>,
        /// The winning `base` of each stat that has one, in rising order of stat.
        pub bases: Vec<(u16, i64)>,
        /// The winning `full` or `with` of each pool that has one, in rising order of pool.
        pub pools: Vec<(u16, Fill)>,
        /// Its `starts`, repeats included.
        pub starts: Vec<u16>,
        /// Its rules, ancestors' first.
        pub rules: Rules,
    }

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
        /// A block sets the two [arguments](Function::arguments) that follow its status's values: `within`, and the place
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
        /// [arguments](Function::arguments) that follow its own status's values: the `power` and the values to give, which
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
        }
    }

    /// A rule about the unit's own event.
    #[derive(Copy)]
    pub struct Hook {
        /// The event.
        pub when: When,
        /// The tag that narrows it. For a declared event it is that event, whose values are the last
        /// [arguments](Function::arguments).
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

    /// Code that is compiled against a catalog but isn't part of it: a play's step, an expectation, a plan's line.
    pub struct Script {
        /// Its register 0 is `holder`. It ends with `End`.
        pub function: Function,
        /// Registers 1 to `parameters` are filled by the caller, and handed back as the script leaves them.
        pub parameters: u16,
    }
}

impl Default for Catalog {
    fn default() -> Self {
        Self {
            files: vec![String::new()],
            rate: 10,
            metric: Metric::Euclidean,
            links: Vec::new(),
            allegiance: None,
            facts: Vec::new(),
            tags: Vec::new(),
            stats: Vec::new(),
            pools: Vec::new(),
            damage: Vec::new(),
            abilities: Vec::new(),
            statuses: Vec::new(),
            archetypes: Vec::new(),
            bands: Vec::new(),
            reasons: Vec::new(),
            functions: Vec::new(),
            constants: Vec::new(),
            definitions: Vec::new(),
            tag_parents: Vec::new(),
            events: Vec::new(),
            laters: Vec::new(),
        }
    }
}

impl Catalog {
    /// The tag that is a status's own name.
    pub fn tag_of_status(&self, status: u16) -> u16 {
        self.tags.len() as u16 + status
    }

    /// The name of a declared tag or of a status.
    pub fn tag_name(&self, tag: u16) -> &str {
        let index = usize::from(tag);
        self.tags.get(index).unwrap_or_else(|| &self.statuses[index - self.tags.len()].name)
    }

    /// A declaration's name.
    pub fn name_of(&self, declaration: Declaration) -> &str {
        match declaration {
            Declaration::Ability(index) => &self.abilities[usize::from(index)].name,
            Declaration::Status(index) => &self.statuses[usize::from(index)].name,
            Declaration::Archetype(index) => &self.archetypes[usize::from(index)].name,
        }
    }

    /// These tags and all their ancestors, in rising order.
    pub fn with_ancestors(&self, tags: impl IntoIterator<Item = u16>) -> Vec<u16> {
        let (mut waiting, mut found) = (Vec::from_iter(tags), std::collections::BTreeSet::new());
        while let Some(tag) = waiting.pop() {
            if found.insert(tag) {
                let rest = &self.tag_parents[self.tag_parents.partition_point(|pair| pair.0 < tag)..];
                waiting.extend(rest.iter().take_while(|pair| pair.0 == tag).map(|pair| pair.1));
            }
        }
        found.into_iter().collect()
    }

    /// The rules of every archetype, and then of every status.
    pub fn all_rules(&self) -> impl Iterator<Item = &Rules> {
        self.archetypes.iter().map(|archetype| &archetype.rules).chain(self.statuses.iter().map(|status| &status.rules))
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

impl Status {
    /// The type of one of its [parts](part), if it has that.
    pub fn type_of(&self, index: u16) -> Option<Type> {
        match index.checked_sub(part::VALUES) {
            Some(value) => Some(self.values.get(usize::from(value))?.kind),
            None => Some(if index == part::SOURCE { Type::Unit } else { Type::Number }),
        }
    }
}

impl Lasts {
    /// Whether it is a `lasts until`.
    pub fn is_until(self) -> bool {
        self >= Self::UntilTurnStart
    }

    /// Whether it waits for a turn to start before it waits for one to end.
    pub fn waits_for_next_turn(self) -> bool {
        matches!(self, Self::UntilNextTurnEnd | Self::UntilSourceNextTurnEnd)
    }

    /// Whether it waits for a turn of its source.
    pub fn waits_for_source(self) -> bool {
        self >= Self::UntilSourceTurnStart
    }
}

impl When {
    /// How many there are.
    pub const COUNT: usize = Self::BeforeRaised as usize + 1;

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
        !self.is_of_copy() && !matches!(self, Self::Outgoing | Self::Incoming)
    }
}

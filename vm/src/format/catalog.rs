//! Everything that a bundle holds, as plain data. Lists are in declaration order, and an id is an index into one.

use super::function::{Function, Location, Relation, Span};
use super::operands::Reg;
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
        /// `add`, `boost` and `scale`.
        pub modifiers: Vec<Modifier>,
        /// `every`.
        pub every: Vec<Every>,
        /// `on`, `before`, `outgoing` and `incoming`, for the unit's own events.
        pub hooks: Vec<Hook>,
        /// `on enemy`, `on ally` and `on unit`.
        pub watches: Vec<Watch>,
    }

    /// How a modifier counts.
    pub enum ModifierKind {
        /// `add`.
        0 => Add,
        /// `boost`.
        1 => Boost,
        /// `scale`.
        2 => Scale,
    }

    /// An `add`, `boost` or `scale`.
    #[derive(Copy)]
    pub struct Modifier {
        /// The stat.
        pub stat: u16,
        /// Which of the three.
        pub kind: ModifierKind,
        /// Its expression.
        pub function: FunctionId,
    }

    /// An `every` block.
    #[derive(Copy)]
    pub struct Every {
        /// In ticks, at least 1.
        pub period: i64,
        /// Its block.
        pub function: FunctionId,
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
        /// `before applied`.
        9 => BeforeApplied,
        /// `before damaged`.
        10 => BeforeDamaged,
        /// `before died`.
        11 => BeforeDied,
        /// `outgoing`, an expression.
        12 => Outgoing,
        /// `incoming`, an expression.
        13 => Incoming,
    }

    /// A rule about the unit's own event.
    #[derive(Copy)]
    pub struct Hook {
        /// The event.
        pub when: When,
        /// The tag that narrows it.
        pub tag: Option<u16>,
        /// Its block or expression.
        pub function: FunctionId,
    }

    /// A trigger on another unit's event, from `TurnStart` to `Died`.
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

    /// The rules of every archetype, and then of every status.
    pub fn all_rules(&self) -> impl Iterator<Item = &Rules> {
        self.archetypes.iter().map(|archetype| &archetype.rules).chain(self.statuses.iter().map(|status| &status.rules))
    }
}

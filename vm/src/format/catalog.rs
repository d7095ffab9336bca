//! Everything that a bundle holds, as plain data. Lists are in declaration order, and an id is an index into one.

use super::function::{Function, FunctionId, Location, Relation, Script, Span, TimeUnit, input};
use super::operands::{Reg, Type, part};
use super::rules::Rules;
use crate::{math, math::Metric, wire::Bytes, wire::records};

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
            /// Its zones.
            pub zones: Vec<Zone>,
            /// In rising order of thing and then of zone.
            pub lendings: Vec<Lending>,
            /// Each distinct name of a `choose`.
            pub questions: Vec<String>,
            /// In rising order of owner.
            pub descriptions: Vec<Description>,
            /// Each `renamed`, in the order written.
            pub renames: Vec<Rename>,
            /// If it is moddable, every file that it was built from. The first is the game's own.
            pub sources: Vec<SourceFile>,
        }
    }

    /// A declaration's own `title`, `text` and `note` lines.
    pub struct Description {
        /// The declaration.
        pub owner: Declaration,
        /// Its `title`, which has no numbers.
        pub title: Option<Wording>,
        /// Its `text`.
        pub text: Option<Wording>,
        /// In the order written, each with a key of its own.
        pub notes: Vec<Note>,
    }

    /// A `title` or a `text`.
    pub struct Wording {
        /// As written. Those of a text are a [template](super::template).
        pub words: String,
        /// Its line.
        pub location: Location,
        /// If there are any `{…}`: its parameters are the [inputs](Catalog::text_inputs), and then a result for each.
        pub numbers: Option<Script>,
    }

    /// A `note`.
    pub struct Note {
        /// Its key.
        pub key: String,
        /// Its string.
        pub text: Option<String>,
        /// Its constant, if it has no string.
        pub number: i64,
    }

    /// A `renamed`. If several lead to one declaration, the first whose old name is in the save wins.
    pub struct Rename {
        /// The number of a [`Kind`](crate::Kind) that saves hold.
        pub kind: u8,
        /// What a save may call it.
        pub old: String,
        /// Its index.
        pub new: u16,
    }

    /// A file that mods build on. The VM never reads it.
    pub struct SourceFile {
        /// From the bundle's folder, with `/`.
        pub path: String,
        /// Whether it was loaded as a mod, rather than named by another file.
        pub is_mod: bool,
        /// Its contents.
        pub bytes: Bytes,
    }

    /// A zone.
    pub struct Zone {
        /// Its name.
        pub name: String,
        /// `ordered`.
        pub is_ordered: bool,
    }

    /// The rules that a thing gives its owner while it is in a zone, with those that it inherits.
    pub struct Lending {
        /// The thing's archetype.
        pub thing: u16,
        /// The zone.
        pub zone: u16,
        /// Their functions have `this` in the register of `source`.
        pub rules: Rules,
    }

    /// An item of a `carries`.
    #[derive(Copy)]
    pub struct Carried {
        /// How many.
        pub count: u32,
        /// Their archetype.
        pub thing: u16,
        /// Where they are put.
        pub zone: u16,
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

    /// What an `after` or a description stands in.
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
        + {
            /// `target cell`.
            4 => Cell,
            /// `target one thing`.
            5 => Thing,
        }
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
        + {
            /// Whether it is declared with `thing`.
            pub is_thing: bool,
            /// Its `carries`, ancestors' first.
            pub carries: Vec<Carried>,
        }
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
            zones: Vec::new(),
            lendings: Vec::new(),
            questions: Vec::new(),
            descriptions: Vec::new(),
            renames: Vec::new(),
            sources: Vec::new(),
        }
    }
}

impl Catalog {
    /// Each status's name is a tag too.
    pub(crate) fn tag_count(&self) -> usize {
        self.tags.len() + self.statuses.len()
    }

    /// What an archetype grants, in a `while` or not, and what it lends as a thing. An ability may come twice.
    pub fn grants_of(&self, archetype: usize) -> impl Iterator<Item = u16> {
        let lent = self.lendings.iter().filter(move |own| usize::from(own.thing) == archetype).map(|own| &own.rules);
        let all = lent.chain([&self.archetypes[archetype].rules]);
        all.flat_map(|rules| rules.conditions.iter().flat_map(|own| &own.grants).chain(&rules.grants)).copied()
    }

    /// Visits the line of each declaration and instruction.
    pub(crate) fn visit_locations(&mut self, visit: impl FnMut(&mut Location)) {
        let abilities = self.abilities.iter_mut().map(|own| &mut own.location);
        let statuses = self.statuses.iter_mut().map(|own| &mut own.location);
        let archetypes = self.archetypes.iter_mut().map(|own| &mut own.location);
        let events = self.events.iter_mut().map(|own| &mut own.location);
        let definitions = self.definitions.iter_mut().map(|own| &mut own.location);
        let code = self.functions.iter_mut().flat_map(|own| &mut own.lines);
        abilities.chain(statuses).chain(archetypes).chain(events).chain(definitions).chain(code).for_each(visit);
    }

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

    /// The types of the inputs of a declaration's text, from `holder` on. An ability's last is `this`.
    pub fn text_inputs(&self, owner: Declaration) -> Vec<Type> {
        match owner {
            Declaration::Ability(_) => [input::OF_ABILITY, &[Type::Unit]].concat(),
            Declaration::Status(index) => {
                let values = self.statuses[usize::from(index)].values.iter().map(|own| own.kind);
                input::OF_RULE.iter().copied().chain(values).collect()
            }
            Declaration::Archetype(_) => input::OF_RULE.to_vec(),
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

    /// The rules of every archetype, and then [those that are held](Self::held_rules).
    pub fn all_rules(&self) -> impl Iterator<Item = &Rules> {
        self.archetypes.iter().map(|archetype| &archetype.rules).chain(self.held_rules())
    }

    /// The rules of every status, and then of every lending. A unit holds both as copies.
    pub fn held_rules(&self) -> impl Iterator<Item = &Rules> {
        self.statuses.iter().map(|status| &status.rules).chain(self.lendings.iter().map(|lending| &lending.rules))
    }

    /// A lending's name, such as "Ring in Gear".
    pub fn lending_name(&self, lending: &Lending) -> String {
        format!(
            "{} in {}",
            self.archetypes[usize::from(lending.thing)].name,
            self.zones[usize::from(lending.zone)].name
        )
    }
}

impl Stat {
    /// A value after its cut, its `min` and its `max`.
    #[inline]
    pub fn bounded(&self, value: i64) -> i64 {
        let value = if self.whole { math::cut(value) } else { value };
        value.max(self.min.unwrap_or(i64::MIN)).min(self.max.unwrap_or(i64::MAX))
    }
}

impl Aim {
    /// Whether it is a `target one`.
    pub fn is_one(self) -> bool {
        matches!(self, Self::Living(_) | Self::Dead(_) | Self::Thing)
    }

    /// Whether it is at a place, rather than a unit.
    pub fn is_place(self) -> bool {
        matches!(self, Self::Point | Self::Cell)
    }
}

impl Later {
    /// Its block, and then its `else`.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = FunctionId> + use<> {
        [self.function].into_iter().chain(self.otherwise)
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

//! A compiled `.play` file, for the runner.
//!
//! Each play and battle has a list of variables, which starts with those of `setup`. A [`Code`] is run like this:
//!
//! ```text
//! register     0        1 ..= slots.len()                 the rest, to script.parameters
//! holds        holder   the variables that slots names    results, in the order that its user documents
//! before       set it   copy them in                      zero them
//! after                 copy them back                    read them
//! ```

use std::{path::PathBuf, sync::Arc};

use ledger_vm::{
    Map, MapFact, Number,
    format::{Script, TimeUnit, Type},
};
use num_bigint::{BigInt, BigUint};

use crate::{Span, sharing::NamedCatalog};

/// An index into a play's or a battle's variables.
pub type Slot = usize;

/// A `.play` file.
#[derive(Clone, Debug)]
pub struct PlayFile {
    /// Its own path.
    pub path: PathBuf,
    /// Its catalog.
    pub catalog: Arc<NamedCatalog>,
    /// Its `catalog`, as a path that was read.
    pub catalog_path: PathBuf,
    /// The catalog's `.lbc` bytes, whether they were compiled or read.
    pub bundle: Vec<u8>,
    /// The steps of its `setup`.
    pub setup: Vec<Step>,
    /// Its plays.
    pub plays: Vec<Play>,
    /// Its battles.
    pub battles: Vec<Battle>,
}

impl PlayFile {
    /// The indexes of the battles with this title, or else of those whose titles hold it in any case; with none, of all.
    pub fn battles_titled(&self, wanted: Option<&str>) -> Vec<usize> {
        let those = |fits: &dyn Fn(&str) -> bool| {
            Vec::from_iter((0..self.battles.len()).filter(|&at| fits(&self.battles[at].play.title)))
        };
        let (exact, part) = (those(&|title| Some(title) == wanted), wanted.unwrap_or_default().to_lowercase());
        if exact.is_empty() { those(&|title| title.to_lowercase().contains(&part)) } else { exact }
    }
}

/// A name that lasts for a play.
#[derive(Clone, Debug)]
pub struct Variable {
    /// As written. A later variable may have the same name and hide this one. The winner's is empty.
    pub name: String,
    /// Its type. Each starts as 0, false or `none`.
    pub kind: Type,
}

/// A `play` block.
#[derive(Clone, Debug)]
pub struct Play {
    /// Its title.
    pub title: String,
    /// Its first line.
    pub span: Span,
    /// Those of `setup`, and then its own.
    pub variables: Vec<Variable>,
    /// Its steps, without those of `setup`.
    pub steps: Vec<Step>,
}

/// A script, and how to call it.
#[derive(Clone, Debug)]
pub struct Code {
    /// The bytecode.
    pub script: Script,
    /// The variables that it reads or writes, as its first parameters.
    pub slots: Vec<Slot>,
}

impl Code {
    /// The index of its first result among its parameters, which are counted from 0.
    pub fn first_result(&self) -> usize {
        self.slots.len()
    }

    /// The types of its results.
    pub fn results(&self) -> &[Type] {
        &self.script.function.registers[1 + self.slots.len()..=usize::from(self.script.parameters)]
    }
}

/// A line of a play file.
#[derive(Clone, Debug)]
pub struct Line {
    /// The line without its block, its comment and its note. This gives its number and its text.
    pub span: Span,
    /// Its `from`.
    pub note: Option<Note>,
}

/// A map, for showing.
#[derive(Clone, Debug)]
pub struct Terrain {
    /// Its cells.
    pub map: Map,
    /// Each character that means something, once for each line that names it.
    pub features: String,
}

/// `from WORD: free text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// The word.
    pub word: String,
    /// The text, trimmed.
    pub text: String,
}

/// A line that stands directly in a play, `setup` or a battle.
#[derive(Clone, Debug)]
pub struct Step {
    /// Where it is.
    pub line: Line,
    /// What it does.
    pub action: Action,
}

/// What a step does. `holder` is `none` in all of them.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "the common steps are large too, so a box would save little")]
pub enum Action {
    /// A statement, with no results.
    Run(Code),
    /// `fact F a b E`.
    Fact {
        /// The fact.
        fact: u16,
        /// Whether `a` and `b` are `any`.
        any: [bool; 2],
        /// Gives `a`, `b` and the value. An `any` is `none`.
        code: Code,
    },
    /// `map`, with each fact that it answers.
    Map(Arc<Terrain>, Vec<(u16, MapFact)>),
    /// `act`.
    Act(Order),
    /// `wait`, which gives the amount. The unit is never turns.
    Wait(Code, TimeUnit),
    /// `start turn`, which gives a unit for each name.
    StartTurn(Code),
    /// `end turn`, which gives a unit for each name.
    EndTurn(Code),
    /// `seed`, which gives a number.
    Seed(Code),
    /// `draws`, as whole counts rather than ten-thousandths.
    Draws(Vec<i64>),
    /// `expect done`.
    ExpectDone,
    /// `expect cancelled`.
    ExpectCancelled,
    /// `expect asked`, with an index into the catalog's questions, and code that gives the unit after `of`.
    ExpectAsked(u16, Option<Code>),
    /// `expect refused`.
    ExpectRefused(Refused),
    /// `expect outcome`, with an index into the catalog's bands.
    ExpectOutcome(u16),
    /// `expect text`, with its string, and where that is unless it is under a `for`.
    ExpectText(Described, String, Option<Span>),
    /// `expect title` and `expect note`, which the compiler has already compared: if it fails, what was expected and what was found.
    ExpectDescription(Option<[String; 2]>),
    /// `expect C`: the parts of its top `and`, each to be run only if those before it hold.
    Expect(Vec<Clause>),
    /// `expect forecast`, with the time after `after`, as for [`Wait`](Self::Wait).
    ExpectForecast(Order, Option<(Code, TimeUnit)>, Claim),
}

/// Whose text is expected.
#[derive(Clone, Debug)]
pub enum Described {
    /// An ability's.
    Order(Order),
    /// That of the archetype of the unit that the code gives, or of its status.
    Unit(Code, Option<u16>),
}

/// What follows `at`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// There is no `at`, and no result for it.
    Nothing,
    /// A unit.
    Unit,
    /// A place.
    Place,
}

/// What follows an order's `with`. Its values are its `this` if it has one, and then each answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    /// Whether it names its thing.
    pub has_this: bool,
    /// For each answer, an index into the catalog's questions.
    pub questions: Vec<u16>,
}

/// An order that the runner makes.
#[derive(Clone, Debug)]
pub struct Order {
    /// The ability.
    pub ability: u16,
    /// The kind of its target.
    pub target: Target,
    /// What follows its `with`.
    pub terms: Terms,
    /// `asking`.
    pub is_asking: bool,
    /// Gives the actor, then the target if there is one, and then the values of its terms.
    pub code: Code,
}

/// The names of the refusals, in the order that they are checked.
pub const REFUSALS: [&str; 10] = [
    "Dead",
    "NotGranted",
    "Blocked",
    "OnCooldown",
    "BadTarget",
    "OutOfRange",
    "Requirement",
    "BadChoice",
    "CannotAfford",
    "Overrun",
];

/// `refused Reason ["text"]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refused {
    /// One of [`REFUSALS`].
    pub reason: &'static str,
    /// The text that a `Requirement` must carry.
    pub text: Option<String>,
}

/// A part of an expected condition.
#[derive(Clone, Debug)]
pub struct Clause {
    /// As written.
    pub text: String,
    /// Its operator, if it is a comparison. Then `sides` is exactly its left and its right.
    pub comparison: Option<&'static str>,
    /// The text of each value to show when it fails.
    pub sides: Vec<String>,
    /// If it sets something equal to a plain number, and isn't under a `for`: the index of that something, and the number.
    pub pin: Option<(usize, Span)>,
    /// Gives whether it holds, and then each of `sides`.
    pub code: Code,
}

/// What is expected of a forecast.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "it is only ever part of an `Action`")]
pub enum Claim {
    /// `refused Reason`.
    Refused(Refused),
    /// The odds of an index into the catalog's bands.
    Band(u16, Match),
    /// `odds(C)` or `mean(E)`.
    Measure(Measure, Match),
}

/// `odds(C)` or `mean(E)`.
#[derive(Clone, Debug)]
pub struct Measure {
    /// As written.
    pub text: String,
    /// Whether it is `odds`.
    pub is_odds: bool,
    /// Gives a condition for `odds` and a number for `mean`. It neither draws nor changes anything.
    pub code: Code,
    /// The same in two parts, if it is a function of a sum over a crowd.
    pub crowd: Option<Crowd>,
}

/// A measure that is a function of one sum, each of whose terms reads one unit.
#[derive(Clone, Debug)]
pub struct Crowd {
    /// Gives the sum.
    pub sum: Code,
    /// The variables whose units any term may read as well.
    pub anchors: Vec<Slot>,
    /// Gives the measure, and takes the sum in place of any variable. There is none if the measure is the sum.
    pub rest: Option<Code>,
}

/// How a measure must compare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Match {
    /// `= V`.
    Exactly(Expected),
    /// `~ V`. It is never written as a fraction.
    Near(Expected),
    /// `= TooWide`.
    TooWide,
}

/// An exact value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expected {
    /// As written.
    pub text: String,
    /// Where, unless it is under a `for`.
    pub span: Option<Span>,
    /// Not reduced: `37.10%` is 3710 over 10000, so `~` rounds to a multiple of one over the denominator.
    pub numerator: BigInt,
    /// Above 0.
    pub denominator: BigUint,
    /// The digits written after the point: 2 in `37.10%`.
    pub places: u32,
    /// Whether it ends in `%`.
    pub percent: bool,
}

/// A `battle` block.
#[derive(Clone, Debug)]
pub struct Battle {
    /// Its title, its variables and the steps that set it up.
    pub play: Play,
    /// The variable that the runner keeps at the number of rounds begun.
    pub round: Slot,
    /// The variable that the runner sets to the winning side, or leaves `none`.
    pub winner: Slot,
    /// The steps of its `each trial`. They give no `map`, `seed` or `draws`, and the only expectations are conditions.
    pub opening: Vec<Step>,
    /// Its `rounds`, the ticks that it `lasts`, or 100.
    pub rounds: u32,
    /// Whether it has no `lasts`.
    pub has_turns: bool,
    /// Its `order by`, which gives a number for `holder` and may draw.
    pub order_by: Option<(Line, Code)>,
    /// Whether it has `order shuffled`.
    pub is_shuffled: bool,
    /// The ticks that pass after each round.
    pub pause: i64,
    /// At most one for each archetype.
    pub plans: Vec<Plan>,
    /// Its `win` lines.
    pub wins: Vec<Win>,
    /// Its `report` lines.
    pub reports: Vec<Report>,
    /// What it expects of the end.
    pub expectations: Vec<Expectation>,
}

/// A `plan` block.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The archetype.
    pub archetype: u16,
    /// Its orders and passes.
    pub lines: Vec<PlanLine>,
    /// Its last line, if that plays by itself.
    pub policy: Option<Policy>,
}

/// A line of a plan that picks among the unit's options.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Where it is.
    pub line: Line,
    /// How it picks.
    pub method: Method,
    /// Gives a number or a condition for `holder`, and doesn't draw.
    pub by: Option<Code>,
}

/// The first word of a [`Policy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// `random`.
    Random,
    /// `best`, which always has a `by`.
    Best,
    /// `search`, with its playouts.
    Search(u32),
    /// `optimal`.
    Optimal,
}

/// `win SIDE if C`. Neither part draws.
#[derive(Clone, Debug)]
pub struct Win {
    /// Where it is.
    pub line: Line,
    /// Gives the side.
    pub side: Code,
    /// Gives the condition, and the side.
    pub code: Code,
}

/// `report "title" = E`.
#[derive(Clone, Debug)]
pub struct Report {
    /// Where it is.
    pub line: Line,
    /// No other of its battle has the same.
    pub title: String,
    /// Gives a number or a condition, and doesn't draw.
    pub code: Code,
}

/// A line of a plan.
#[derive(Clone, Debug)]
pub struct PlanLine {
    /// Where it is.
    pub line: Line,
    /// The ability; `None` for `pass`.
    pub ability: Option<u16>,
    /// The kind of its target.
    pub target: Target,
    /// What follows its `with`.
    pub terms: Terms,
    /// For `holder`, gives its condition and then, if that holds, any target and the values of its terms. It doesn't draw.
    pub code: Code,
}

/// An `expect odds` or `expect mean` of a battle.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// Where it is.
    pub line: Line,
    /// What it measures.
    pub measure: Measure,
    /// Whether the measure reads `round`.
    pub reads_round: bool,
    /// How it is checked.
    pub test: Test,
}

/// How a battle's measure is checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    /// Exactly solved.
    Exact(Match),
    /// `between low and high over trials`.
    Sampled {
        /// The least that passes.
        low: Expected,
        /// The most that passes.
        high: Expected,
        /// At least 1.
        trials: u64,
    },
}

/// A character of a string, as it was before an editor curled it or made it a space of another width.
pub fn plain(character: char) -> char {
    match character {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ if crate::text::NO_BREAK_SPACES.contains(&character) => ' ',
        _ => character,
    }
}

impl Battle {
    /// Its `rounds`, if they are `unlimited`.
    pub const UNLIMITED: u32 = u32::MAX;
}

/// Expressions that stand by themselves.
#[derive(Clone, Debug)]
pub struct Expressions {
    /// What they may use the constants and formulas of.
    pub catalog: Arc<NamedCatalog>,
    /// Where that is.
    pub catalog_path: PathBuf,
    /// Each with a script that gives a number or a condition.
    pub lines: Vec<(Line, Code)>,
}

/// A change to a `make` step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MakeEdit {
    /// It makes this archetype instead.
    Archetype(String),
    /// Its `with` gives a stat or a pool this value.
    Value(String, Number),
    /// It gives this stat a base that is so much higher.
    Raise(String, Number),
    /// The next step makes a thing of this archetype for the unit, in a zone or in none.
    Add(String, Option<String>),
}

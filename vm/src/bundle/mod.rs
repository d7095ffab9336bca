//! A loaded bundle: the public face of a linked program.

mod declared;
mod listing;

pub use declared::{AbilityInfo, ArchetypeInfo, CostLine, StatusInfo, Written};

use std::{fmt, sync::Arc};

use crate::format::{self, Aim, Catalog, Parameter, Relation, Type, envelope, names};
use crate::verify::verify_code;
use crate::{
    AbilityId, ArchetypeId, BandId, Error, EventId, FactId, Id, LinkId, LoadError, PoolId, Reason, StatId, StatusId,
};
use crate::{
    Number, RuleId, SourceLine, TagId, Value, link::PoolLayout, link::Program, machine::Compiled, native::Jit,
    native::ScriptCode, verify::Role,
};
use crate::{QuestionId, ZoneId};

/// Compiled rules, verified and ready to run. Clones are cheap and share everything, across worlds and threads.
#[derive(Clone)]
pub struct Bundle {
    pub(crate) program: Arc<Program>,
    pub(crate) native: Option<Arc<Native>>,
}

pub(crate) struct Native {
    pub compiled: Compiled,
    jit: Box<dyn Jit>,
}

/// What an ability must be aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetKind {
    /// `target self`.
    Itself,
    /// `target one …`.
    #[non_exhaustive]
    Unit {
        /// Whether it must be dead, rather than alive.
        dead: bool,
        /// Whether it must be an ally.
        ally: bool,
        /// Whether it must be an enemy.
        enemy: bool,
    },
    /// `target point`.
    Point,
    /// `target cell`: a point whose coordinates are whole.
    Cell,
    /// `target one thing`.
    Thing,
}

macro_rules! lookups {
    ($($method:ident $id:ident),*) => {$(
        #[doc = concat!("The ", stringify!($method), " of this name.")]
        pub fn $method(&self, name: &str) -> Result<$id, Error> {
            self.find(name)
        }
    )*};
}

impl Bundle {
    /// Loads the bytes of an `.lbc` file. Everything is verified, so a bundle from anywhere is safe to run.
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        let program = Program::new(envelope::BUNDLE.open(bytes)?).map_err(invalid)?;
        Ok(Self { program: Arc::new(program), native: None })
    }

    /// As [`load`](Self::load), for a bundle that notes which of its lines and bands run. It is slower, and takes no JIT.
    #[doc(hidden)]
    pub fn load_covered(bytes: &[u8]) -> Result<Self, LoadError> {
        let mut program = Program::new(envelope::BUNDLE.open(bytes)?).map_err(invalid)?;
        program.cover();
        Ok(Self { program: Arc::new(program), native: None })
    }

    /// Each line and band of such a bundle, and whether it has run.
    #[doc(hidden)]
    pub fn coverage(&self) -> impl Iterator<Item = (crate::link::Mark, bool)> {
        self.program.coverage.iter().flat_map(crate::link::Coverage::marks)
    }

    lookups!(
        stat StatId, pool PoolId, link LinkId, tag TagId, status StatusId, fact FactId, ability AbilityId,
        archetype ArchetypeId, band BandId, event EventId, zone ZoneId, question QuestionId
    );

    /// The thing of this name, of any kind.
    pub fn find<I: Id>(&self, name: &str) -> Result<I, Error> {
        let index = self.program.names.find(&self.program.catalog, I::KIND, name);
        index.map(|index| self.program.id(index)).ok_or_else(|| Error::UnknownName(I::KIND, name.into()))
    }

    /// The name of a stat, an ability or anything else.
    pub fn name<I: Id>(&self, id: I) -> Result<&str, Error> {
        Ok(names::name(&self.program.catalog, I::KIND, self.program.index(id)?))
    }

    /// Everything of one kind, in declaration order.
    pub fn all<I: Id>(&self) -> impl ExactSizeIterator<Item = I> + '_ {
        (0..self.program.names.count(I::KIND)).map(|index| self.program.id(index))
    }

    /// The text of a failed `requires`: what follows its `else`, or else its condition. `None` if it is another
    /// bundle's.
    pub fn reason(&self, reason: Reason) -> Option<&str> {
        let (index, program) = (reason.to_bits() as u16, &self.program);
        let text = program.catalog.reasons.get(usize::from(index))?;
        (reason == Reason::new(program.stamp, index)).then_some(text.as_str())
    }

    /// What a rule is, such as "ability Shoot" or "`on ally died` of Soldier". The words are for people, and may change.
    pub fn rule_name(&self, rule: RuleId) -> Option<&str> {
        self.rule_line(rule).map(|_| self.program.name_of(rule.0))
    }

    /// A rule's first line. In a bundle from release 0.1.0, that of a block is its last.
    pub fn rule_line(&self, rule: RuleId) -> Option<SourceLine> {
        ((rule.0 as usize) < self.program.catalog.functions.len()).then(|| self.program.line_of(rule.0).into())
    }

    /// The path of a [line's](SourceLine) file, from the folder of the one that was compiled, whose own is empty.
    pub fn file_name(&self, file: u16) -> Option<&str> {
        self.program.catalog.files.get(usize::from(file)).map(String::as_str)
    }

    /// `line 12`, or `units.ledger:12`.
    pub(crate) fn place_of(&self, SourceLine { file, number }: SourceLine) -> String {
        match self.file_name(file).unwrap_or_default() {
            "" => format!("line {number}"),
            file => format!("{}:{number}", file.escape_debug()),
        }
    }

    /// What an ability must be aimed at.
    pub fn target_kind(&self, ability: AbilityId) -> Result<TargetKind, Error> {
        let aim = self.program.ability(self.program.index(ability)?).aim;
        Ok(match aim {
            Aim::Itself => TargetKind::Itself,
            Aim::Point => TargetKind::Point,
            Aim::Cell => TargetKind::Cell,
            Aim::Thing => TargetKind::Thing,
            Aim::Living(relation) | Aim::Dead(relation) => TargetKind::Unit {
                dead: matches!(aim, Aim::Dead(_)),
                ally: relation == Relation::Ally,
                enemy: relation == Relation::Enemy,
            },
        })
    }

    /// Whether an archetype is declared with `thing`.
    pub fn is_thing(&self, archetype: ArchetypeId) -> Result<bool, Error> {
        Ok(self.program.archetype(self.program.index(archetype)?).is_thing)
    }

    /// The name of each of a status's values, with its default, which tells its type.
    pub fn status_values(&self, status: StatusId) -> Result<impl ExactSizeIterator<Item = (&str, Value)>, Error> {
        Ok(self.program.status(self.program.index(status)?).values.iter().map(with_default))
    }

    /// The same for a declared event.
    pub fn event_values(&self, event: EventId) -> Result<impl ExactSizeIterator<Item = (&str, Value)>, Error> {
        Ok(self.program.catalog.events[usize::from(self.program.index(event)?)].values.iter().map(with_default))
    }

    /// The last of the `damage` pools: a unit dies when it falls to 0.
    pub fn life_pool(&self) -> Option<PoolId> {
        self.program.catalog.damage.last().map(|&pool| self.program.id(pool))
    }

    /// Ticks a second.
    pub fn rate(&self) -> u32 {
        self.program.catalog.rate
    }

    /// The bytecode as text for people to read, beside its source line numbers. With the JIT, it compiles each function,
    /// and says if it can't. The layout may change.
    pub fn listing(&self) -> impl fmt::Display + '_ {
        listing::Listing(&self.program, self.native.as_ref().map(|native| &*native.compiled.compiler))
    }

    #[doc(hidden)]
    pub fn catalog(&self) -> &Catalog {
        &self.program.catalog
    }

    /// The bands of one of its abilities, as a forecast lists them.
    #[doc(hidden)]
    pub fn bands_of(&self, ability: AbilityId) -> impl Iterator<Item = BandId> {
        let function = self.program.ability(ability.index() as u16).function;
        self.program.analysis(function).bands.iter().map(|&band| self.program.id(band))
    }

    /// The id of an index that the compiler gave.
    #[doc(hidden)]
    pub fn id_at<I: Id>(&self, index: u16) -> I {
        self.program.id(index)
    }

    /// Verifies a script that was compiled against this bundle.
    #[doc(hidden)]
    pub fn link_script(&self, script: format::Script) -> Result<Script, LoadError> {
        let (format::Script { function, parameters }, program) = (script, self.program.clone());
        verify_code(&program.catalog, &function, Role::Script { parameters }).map_err(invalid)?;
        let code = Arc::new(program.link_script(&function, Role::Script { parameters }));
        let compiled = self.native.as_ref().map(|own| own.jit.attach(&program, Some(code.clone())));
        Ok(Script {
            code,
            compiled,
            parameters,
            only_reads: function.only_reads(),
            program,
            taken: Vec::new(),
            has_target: false,
            costs: Vec::new(),
            cooldown: None,
        })
    }

    /// The same rules, with these scripts as their last functions.
    pub(crate) fn with_scripts(&self, scripts: &[&Script]) -> Self {
        let program = self.program.with_functions(scripts.iter().map(|own| (own.function().clone(), own.code.0.role)));
        Self { program: Arc::new(program.expect("they have been linked before")), native: None }
    }

    /// The same rules, whose functions get native code.
    #[doc(hidden)]
    pub fn with_jit(&self, jit: Box<dyn Jit>) -> Self {
        let native = Native { compiled: jit.attach(&self.program, None), jit };
        Self { program: self.program.clone(), native: Some(Arc::new(native)) }
    }

    /// Compiles every function now, if there is a JIT.
    #[doc(hidden)]
    pub fn compile_all(&self) {
        if let Some(native) = &self.native {
            (0..self.program.catalog.functions.len()).for_each(|index| _ = native.compiled.compiler.compile(index));
        }
    }
}

impl Type {
    /// What a value of it is until it is given.
    pub fn default_value(self) -> Value {
        match self {
            Self::Number | Self::Handful => Value::Number(Number::ZERO),
            Self::Condition => Value::Condition(false),
            Self::Unit => Value::Unit(None),
            Self::Place => Value::Place(None),
        }
    }
}

fn with_default(value: &Parameter) -> (&str, Value) {
    (&value.name, value.kind.default_value())
}

fn invalid(problem: String) -> LoadError {
    LoadError::Invalid { what: envelope::BUNDLE.noun, problem }
}

impl fmt::Debug for Bundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bundle").field("stamp", &self.program.stamp).finish_non_exhaustive()
    }
}

/// A verified script: a play's step, an expectation or a plan's line.
pub struct Script {
    pub(crate) code: ScriptCode,
    pub(crate) compiled: Option<Compiled>,
    pub(crate) parameters: u16,
    /// Whether it neither draws nor changes anything.
    pub(crate) only_reads: bool,
    /// The program that it was linked against.
    pub(crate) program: Arc<Program>,
    /// For a plan's line: the variables that it takes, the least that its ability costs, and that ability if it cools down.
    pub(crate) taken: Vec<usize>,
    pub(crate) has_target: bool,
    pub(crate) costs: Vec<(PoolLayout, i64)>,
    pub(crate) cooldown: Option<u16>,
}

impl Script {
    /// Whether it was linked against this bundle.
    pub fn is_for(&self, bundle: &Bundle) -> bool {
        Arc::ptr_eq(&self.program, &bundle.program)
    }

    /// Its code.
    pub fn function(&self) -> &crate::format::Function {
        &self.code.0.function
    }

    /// Makes it a line of a plan, which takes some variables, and gives a condition, and any target and terms for its ability.
    pub fn plan_for(&mut self, ability: Option<u16>, taken: &[usize], has_target: bool) {
        (self.taken, self.has_target) = (taken.to_vec(), has_target);
        if let Some(ability) = ability {
            let order = self.program.code(self.program.ability(ability).function).order();
            self.costs = order.costs.iter().map(|cost| (cost.pool, cost.least)).collect();
            self.cooldown = order.cooldown.map(|_| ability);
        }
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Script").field("parameters", &self.parameters).finish_non_exhaustive()
    }
}

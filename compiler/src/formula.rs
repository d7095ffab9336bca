//! Asking a bundle's formula for its value.

use std::{collections::HashMap, fmt, path::Path};

use bumpalo::Bump;
use ledger_vm::format::{Type, input};
use ledger_vm::{Bundle, Number, UnitId, Value, World, internals::Script};

use crate::{check::Checker, session::Session};

/// Gives the values of the formulas of a world's rules.
///
/// A bundle keeps its formulas as text, which is why this is the compiler's. Each is compiled when it is first asked for, and
/// again after a reload.
///
/// ```
/// use ledger_compiler::{Compiler, Formulas, MemoryFiles};
/// use ledger_vm::{Bundle, Value, World};
///
/// let files = MemoryFiles::new().with("rules.ledger", "formula experience(level) = 100 * level * level\n");
/// let bundle = Bundle::load(Compiler::new(&files).catalog("rules.ledger")?.into_result()?.bytes())?;
/// let (world, mut formulas) = (World::new(&bundle, 1), Formulas::new());
/// assert_eq!(formulas.value(&world, "experience", None, &[Value::Number(3.into())])?, Value::Number(900.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Formulas(HashMap<String, Formula>);

/// Why a formula has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FormulaError {
    /// The rules have no formula of this name. This holds the message.
    Unknown(String),
    /// It draws, or takes other arguments. This holds the message.
    Unfit(String),
    /// A unit is stale, or the formula overruns.
    World(ledger_vm::Error),
}

impl fmt::Display for FormulaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(message) | Self::Unfit(message) => f.write_str(message),
            Self::World(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for FormulaError {}

impl From<ledger_vm::Error> for FormulaError {
    fn from(error: ledger_vm::Error) -> Self {
        Self::World(error)
    }
}

impl Formulas {
    /// One that has compiled nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The value of a formula that doesn't draw. `holder` is what it calls so, and a unit may be given for a place.
    pub fn value(
        &mut self,
        world: &World,
        name: &str,
        holder: Option<UnitId>,
        arguments: &[Value],
    ) -> Result<Value, FormulaError> {
        self.compiled(world.bundle(), name)?.value(world, holder, arguments)
    }

    /// A value of the type of each of a formula's parameters, for a language in which a number and a unit look alike.
    pub fn parameters(&mut self, bundle: &Bundle, name: &str) -> Result<Vec<Value>, FormulaError> {
        Ok(self.compiled(bundle, name)?.parameters.iter().map(|&kind| kind.default_value()).collect())
    }

    fn compiled(&mut self, bundle: &Bundle, name: &str) -> Result<&Formula, FormulaError> {
        if self.0.get(name).is_none_or(|own| !own.script.is_for(bundle)) {
            self.0.insert(name.to_owned(), Formula::new(bundle, name)?);
        }
        Ok(&self.0[name])
    }
}

#[derive(Debug)]
struct Formula {
    script: Script,
    parameters: Vec<Type>,
    /// Its name and its parameters, for a message.
    head: String,
}

impl Formula {
    fn new(bundle: &Bundle, name: &str) -> Result<Self, FormulaError> {
        let (arena, catalog) = (Bump::new(), bundle.catalog());
        let mut session = Session::new(&arena);
        // Only the definitions that some text names are read.
        session.add_expression("formula", name, catalog.files.len() as u16);
        let mut checker = Checker::for_plays(&mut session, catalog, Path::new(""), true);
        let index = checker.find_formula(name).map_err(FormulaError::Unknown)?;
        let (script, parameters) = checker.formula_script(name, index).map_err(FormulaError::Unfit)?;
        let word = |&(name, kind): &(&str, Type)| match kind {
            Type::Number => name.to_owned(),
            Type::Condition => format!("condition {name}"),
            Type::Unit => format!("unit {name}"),
            Type::Place => format!("place {name}"),
            Type::Handful => format!("dice {name}"),
        };
        Ok(Self {
            head: format!("{name}({})", Vec::from_iter(parameters.iter().map(word)).join(", ")),
            script: bundle
                .link_script(script)
                .map_err(|_| FormulaError::Unfit(format!("`{name}` can't be compiled by itself")))?,
            parameters: parameters.iter().map(|own| own.1).collect(),
        })
    }

    fn value(&self, world: &World, holder: Option<UnitId>, arguments: &[Value]) -> Result<Value, FormulaError> {
        let misfit = || FormulaError::Unfit(format!("the arguments don't fit `{}`", self.head));
        if arguments.len() != self.parameters.len() {
            return Err(misfit());
        }
        let mut values = vec![Value::Number(Number::ZERO); input::OF_RULE.len() - 1];
        for (&argument, kind) in arguments.iter().zip(&self.parameters) {
            values.push(match (argument, kind) {
                (Value::Unit(Some(unit)), _) if !world.contains(unit) => {
                    return Err(ledger_vm::Error::StaleUnit(unit).into());
                }
                (Value::Unit(unit), Type::Place) => Value::Place(unit.map_or(Ok(None), |unit| world.place(unit))?),
                (Value::Number(_), Type::Number) | (Value::Condition(_), Type::Condition) => argument,
                (Value::Unit(_), Type::Unit) | (Value::Place(_), Type::Place) => argument,
                _ => return Err(misfit()),
            });
        }
        values.push(Value::Condition(false));
        world.read_script(&self.script, holder, &mut values)?;
        Ok(values[values.len() - 1])
    }
}

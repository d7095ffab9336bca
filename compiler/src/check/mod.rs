//! Checks names, types and the rules of the language, and builds the catalog from what passes.
//!
//! A value with a mistake in it has no type, and a value with no type fits anywhere: that is why one mistake gives one
//! error. Each function is lowered as soon as it is checked, unless there has been an error.

mod ability;
mod adopting;
mod archetype;
mod aura;
mod bare_names;
mod call;
mod catalog;
mod choices;
mod constant;
mod copies;
mod curves;
mod definition;
mod descriptions;
mod effect;
mod expression;
mod families;
mod foreign;
mod frame;
mod graph;
mod handfuls;
mod hooks;
mod later;
mod names;
mod renames;
mod rules;
mod scope;
mod sealing;
mod settling;
mod slips;
mod statement;
mod status;
mod table;
mod text_inputs;
mod things;
mod values;

use std::{
    borrow::Cow,
    ops::{Deref, DerefMut},
};

use ledger_vm::format::{Catalog, Declaration};
use rustc_hash::FxHashMap;

pub use self::{
    bare_names::{has_amount, has_other},
    hooks::{EVENTS, takes_tag},
};
pub(crate) use self::{
    catalog::check_catalog,
    constant::{constants_of, holds},
    frame::Frame,
};
use self::{curves::Curves, definition::Definition, names::Names, scope::Scope, things::Things, values::Values};
pub(crate) use crate::checked::Setting;
use crate::{
    Files,
    checked::{Local, as_set},
    diagnostic::{Code, Report},
    lower::Payment,
    model::Variable,
    session::Session,
    symbols::SymbolKind,
    syntax::Pos,
};

/// The catalog that is being built, or that a play is checked against and only reads.
pub(crate) struct Draft<'a>(Cow<'a, Catalog>);

impl Deref for Draft<'_> {
    type Target = Catalog;

    fn deref(&self) -> &Catalog {
        &self.0
    }
}

impl DerefMut for Draft<'_> {
    fn deref_mut(&mut self) -> &mut Catalog {
        self.0.to_mut()
    }
}

pub(crate) struct Checker<'a, 's> {
    pub session: &'s mut Session<'a>,
    pub catalog: Draft<'a>,
    pub frame: Frame,
    pub optimize: bool,
    /// The variables of the play that is being checked.
    pub variables: Vec<Variable>,
    /// In a battle, the variable that `won` reads.
    pub winner: Option<&'a Local<'a>>,
    /// Where a play's maps are read from.
    pub files: Option<&'s dyn Files>,
    names: Names<'a>,
    scope: Scope<'a>,
    /// Each is `None` until it is checked, and stays so if it has a mistake.
    constants: Vec<Option<i64>>,
    definitions: Vec<Option<Definition<'a>>>,
    bands: FxHashMap<&'a str, u16>,
    /// Whether the catalog is finished, so that a new band can't be given a name in it.
    sealed: bool,
    reasons: FxHashMap<String, u16>,
    has_damage: bool,
    payment: Payment,
    /// The values of each status and event that has any.
    values: FxHashMap<(SymbolKind, u16), Values<'a>>,
    /// The statuses that auras give, each with its first `aura` line unless that is in a bundle.
    auras: FxHashMap<u16, Option<Pos>>,
    /// For each ability, whether it has a `cooldown` line.
    cooldowns: Vec<bool>,
    things: Things,
    curves: Curves<'a>,
    notes: slips::Notes<'a>,
    /// The index of each name of a `choose`, and a bit for each type that one has.
    questions: FxHashMap<&'a str, (u16, u8)>,
    /// What is being checked, which owns its `after` blocks.
    declaration: Declaration,
    next_act_site: u32,
    next_after_site: u32,
    total_operations: usize,
}

impl<'a, 's> Checker<'a, 's> {
    fn new(session: &'s mut Session<'a>, catalog: Cow<'a, Catalog>, optimize: bool) -> Self {
        Self {
            session,
            catalog: Draft(catalog),
            frame: Frame::new(Setting::Constant),
            optimize,
            variables: Vec::new(),
            winner: None,
            files: None,
            names: Names::default(),
            scope: Scope::default(),
            constants: Vec::new(),
            definitions: Vec::new(),
            bands: FxHashMap::default(),
            sealed: false,
            reasons: FxHashMap::default(),
            has_damage: false,
            payment: Payment::Quiet,
            values: FxHashMap::default(),
            auras: FxHashMap::default(),
            cooldowns: Vec::new(),
            things: Things::default(),
            curves: Curves::default(),
            notes: slips::Notes::default(),
            questions: FxHashMap::default(),
            declaration: Declaration::Ability(0),
            next_act_site: 0,
            next_after_site: 0,
            total_operations: 0,
        }
    }

    pub fn report(&mut self, code: Code, pos: Pos, message: impl Into<String>) -> &mut Report {
        self.session.sink.report(code, pos, message)
    }

    pub fn error_count(&self) -> usize {
        self.session.sink.error_count
    }

    pub fn list<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.session.arena.alloc_slice_copy(items)
    }

    /// Notes a line or clause that may appear once, and reports it if it has appeared before.
    pub fn once(&mut self, first: &mut Option<Pos>, pos: Pos, what: &str) -> bool {
        let Some(first) = *first else {
            *first = Some(pos);
            return true;
        };
        self.report(Code::Repeated, pos, format!("`{what}` is given twice"))
            .related(first, "first given here")
            .hint("keep one of them");
        false
    }
}

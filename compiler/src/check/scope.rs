//! Locals, and how long their names last.

use std::cell::Cell;

use ledger_vm::format::Type;
use rustc_hash::FxHashMap;

use super::{Checker, Setting, bare_names::GIVEN, values::OwnerId};
use crate::{
    checked::{Form, Local, Value},
    diagnostic::{Code, Report, wording::quoted},
    model::Variable,
    symbols::{Owner, SymbolKind},
    syntax::{Pos, ast::Name},
};

/// The locals that have names at some line.
pub(super) type Visible<'a> = FxHashMap<&'a str, (&'a Local<'a>, SymbolKind)>;

/// The locals that some code reads, each where it does, and those that it declares or sets.
#[derive(Default)]
pub(super) struct Uses<'a> {
    pub reads: Vec<(&'a Local<'a>, Pos)>,
    pub sets: Vec<&'a Local<'a>>,
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    /// If they are wanted.
    pub uses: Option<Uses<'a>>,
    /// How many were declared when each open pass of a `for` began.
    passes: Vec<usize>,
    pub visible: Visible<'a>,
    /// Each visible local in order, with the one that it hides.
    declared: Vec<(&'a Local<'a>, Option<(&'a Local<'a>, SymbolKind)>)>,
    /// The locals of this function whose blocks have ended.
    pub ended: Vec<Name<'a>>,
    /// The visible or hidden locals that are the function's arguments.
    arguments: Vec<&'a Local<'a>>,
    pub count: u32,
}

impl<'a> Scope<'a> {
    pub fn arguments(&self) -> &[&'a Local<'a>] {
        &self.arguments
    }

    pub fn forget_ended(&mut self) {
        self.ended.clear();
    }
}

impl<'a> Checker<'a, '_> {
    /// Checks something whose locals end with it.
    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, arguments) = (self.scope.declared.len(), self.scope.arguments.len());
        let result = check(self);
        self.scope.arguments.truncate(arguments);
        self.end_locals(outer);
        result
    }

    /// Begins a pass of a `for`, or ends it and its locals.
    pub(super) fn bound_pass(&mut self, begins: bool) {
        if begins {
            self.scope.passes.push(self.scope.declared.len());
        } else if let Some(outer) = self.scope.passes.pop().filter(|&outer| outer <= self.scope.declared.len()) {
            self.end_locals(outer);
        }
    }

    fn end_locals(&mut self, outer: usize) {
        for (local, hidden) in self.scope.declared.split_off(outer).into_iter().rev() {
            match hidden {
                Some(hidden) => self.scope.visible.insert(local.name.text, hidden),
                None => self.scope.visible.remove(local.name.text),
            };
            self.scope.ended.push(local.name);
            if !local.is_used.get() && !local.name.text.starts_with('_') {
                let report = self.unused(local.name.text, local.name.pos);
                if hidden.is_some_and(|(_, role)| role == SymbolKind::Local) {
                    report.hint(format!(
                        "this `let` makes a second one; to change the first, write `set {} = …`",
                        local.name.text
                    ));
                }
            } else if self.session.row_at(local.name.pos).is_some() {
                self.session.used_by_a_row.insert(self.session.in_line(local.name.pos));
            }
        }
    }

    pub(super) fn unused(&mut self, name: &str, pos: Pos) -> &mut Report {
        self.report(Code::Unused, pos, format!("nothing uses {}", quoted(name)))
            .hint("remove it; to keep it, as for a play, start its name with `_`")
    }

    /// Declares a parameter, or the unit of a query.
    pub(super) fn bind(&mut self, name: Name<'a>, kind: Option<Type>, role: SymbolKind) -> &'a Local<'a> {
        self.session.mention(role, name, Some(name.pos));
        self.refuse_reserved(name);
        self.push_local(name, kind, role, false, None)
    }

    /// Declares the name of a `let` or `make`, which is a variable if it stands directly in a play.
    pub(super) fn bind_statement(&mut self, name: Name<'a>, kind: Option<Type>) -> &'a Local<'a> {
        self.session.mention(SymbolKind::Local, name, Some(name.pos));
        let lasts = self.frame.setting == Setting::Script && self.frame.block_depth == 0;
        self.refuse_reserved(name);
        self.push_local(name, kind, SymbolKind::Local, lasts, None)
    }

    /// Declares a variable that the runner fills.
    pub fn bind_filled(&mut self, name: Name<'a>, kind: Type) -> &'a Local<'a> {
        self.push_local(name, Some(kind), SymbolKind::Parameter, true, None)
    }

    /// Declares a local that the language gives, and that can't be set.
    pub(super) fn bind_given(&mut self, name: Name<'a>, kind: Type) -> &'a Local<'a> {
        self.push_local(name, Some(kind), SymbolKind::Const, false, None)
    }

    /// Declares a local that stands for a value of `owner`.
    pub(super) fn bind_value(&mut self, name: Name<'a>, kind: Option<Type>, owner: Owner<'a>) -> &'a Local<'a> {
        self.push_local(name, kind, SymbolKind::Value, false, Some(owner))
    }

    /// Declares the values of `owner` as the next arguments of each function in this scope.
    pub(super) fn bind_arguments(&mut self, owner: OwnerId, pos: Pos) {
        let locals = self.bind_values(owner, pos);
        self.scope.arguments.extend(locals);
    }

    /// Makes a local the next argument of each function in this scope.
    pub(super) fn add_argument(&mut self, local: &'a Local<'a>) {
        self.scope.arguments.push(local);
    }

    fn push_local(
        &mut self,
        name: Name<'a>,
        kind: Option<Type>,
        role: SymbolKind,
        lasts: bool,
        owner: Option<Owner<'a>>,
    ) -> &'a Local<'a> {
        let slot = lasts.then_some(self.variables.len());
        if lasts {
            self.variables.push(Variable { name: name.text.to_owned(), kind: kind.unwrap_or(Type::Number) });
        }
        self.scope.count += 1;
        let (is_set, is_used) = (Cell::new(false), Cell::new(true));
        let local =
            &*self.session.arena.alloc(Local { id: self.scope.count, name, kind, slot, owner, is_set, is_used });
        let hidden = self.scope.visible.insert(name.text, (local, role));
        self.scope.uses.iter_mut().for_each(|uses| uses.sets.push(local));
        self.scope.declared.push((local, hidden));
        local
    }

    pub fn has_local(&self, name: &str) -> bool {
        self.scope.visible.contains_key(name)
    }

    pub(super) fn local(&mut self, name: Name<'a>) -> Option<&'a Local<'a>> {
        let &(local, role) = self.scope.visible.get(name.text)?;
        if local.kind == Some(Type::Handful) && self.frame.later.is_some_and(|last| local.id <= last) {
            let (text, shown) = (name.text, quoted(name.text));
            self.report(Code::Misplaced, name.pos, format!("an `after` can't hold the handful {shown}"))
                .hint(format!("score it above the `after`, as in `let points = total({text})`, and use that here"));
        }
        self.scope.uses.iter_mut().for_each(|uses| uses.reads.push((local, name.pos)));
        if let Some(owner) = local.owner {
            self.session.mention_value(owner, name, None);
        } else if !Self::is_filled(local, role) {
            self.session.mention(role, name, Some(local.name.pos));
        }
        Some(local)
    }

    fn is_filled(local: &Local<'_>, role: SymbolKind) -> bool {
        local.slot.is_some() && role == SymbolKind::Parameter || role == SymbolKind::Const
    }

    /// The local that `set` may write.
    pub(super) fn settable(&mut self, name: Name<'a>) -> Option<&'a Local<'a>> {
        let &(local, _) = self.scope.visible.get(name.text).filter(|&&(local, role)| !Self::is_filled(local, role))?;
        self.scope.uses.iter_mut().for_each(|uses| uses.sets.push(local));
        self.local(name)
    }

    /// Every input and local that has a name here, but `holder` and handfuls.
    pub(super) fn visible(&self, pos: Pos) -> Vec<(&'a str, Value<'a>)> {
        let given = GIVEN.iter().filter(|(name, _)| !self.has_local(name)).filter_map(|&(name, _)| {
            self.given(name).map(|(reg, kind)| (name, self.typed(Form::Input(reg), kind, pos)))
        });
        let is_visible =
            |local: &&Local<'a>| self.scope.visible.get(local.name.text).is_some_and(|own| own.0.id == local.id);
        let locals = self.scope.declared.iter().map(|&(local, _)| local).filter(is_visible);
        let locals = locals.filter(|local| local.kind != Some(Type::Handful));
        given.chain(locals.map(|local| (local.name.text, self.typed(Form::Local(local), local.kind, pos)))).collect()
    }
}

//! Locals, and the names that the language gives to a block: what a bare name means.

use std::cell::Cell;

use ledger_vm::format::{Aim, Instr, Reg, Type, When, input};
use rustc_hash::FxHashMap;

use super::{Checker, Setting, foreign, values::OwnerId};
use crate::{
    checked::{Form, Local, Value},
    diagnostic::{
        Code,
        wording::{closest, quoted},
    },
    model::Variable,
    symbols::{Owner, SymbolKind},
    syntax::{Key, Kind, Pos, Token, ast::Name},
};

/// The values that are the same everywhere, and so can't be hidden.
const FIXED: [&str; 4] = ["true", "false", "none", "holder"];

/// The names that only some blocks have, each with where that is.
const GIVEN: [(&str, &str); 9] = [
    ("this", "only an ability and the rules under a thing's `in` have `this`; in a thing's own rules, it is `holder`"),
    ("target", "only an ability has a `target`; pass it to a formula or routine as a `unit` parameter"),
    ("stacks", "only the rules of a status have `stacks`; elsewhere, read `holder.Burning`"),
    ("power", "only the rules of a status have `power`"),
    ("source", "only the rules of a status have a `source`"),
    ("other", "`other` comes with every event but a turn's start and end, and those of a status itself"),
    ("amount", "`amount` comes with damage, `received` and `moved`, and with a declared event that has such a value"),
    ("duration", "only a `before applied` block has a `duration`; elsewhere, read `holder.Burning.left`"),
    ("subject", "only the rules that watch an `enemy`, an `ally` or a `unit` have a `subject`"),
];

/// Whether the rules of this event have an `other`.
pub fn has_other(when: When) -> bool {
    !when.is_of_copy() && !matches!(when, When::TurnStart | When::TurnEnd)
}

/// Whether the rules of this event have an `amount`.
pub fn has_amount(when: When) -> bool {
    use When::*;
    matches!(when, Dealt | Damaged | Hit | Struck | Received | Moved | BeforeDamaged | Outgoing | Incoming)
}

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
    ended: Vec<Name<'a>>,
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
                self.unused(local.name.text, local.name.pos);
            } else if self.session.row_at(local.name.pos).is_some() {
                self.session.used_by_a_row.insert(self.session.in_line(local.name.pos));
            }
        }
    }

    pub(super) fn unused(&mut self, name: &str, pos: Pos) {
        self.report(Code::Unused, pos, format!("nothing uses {}", quoted(name)))
            .hint("remove it; to keep it, as for a play, start its name with `_`");
    }

    pub(super) fn refuse_reserved(&mut self, name: Name<'_>) {
        if FIXED.contains(&name.text) || Key::of(name.text).is_some_and(Key::is_reserved) {
            self.report(Code::Reserved, name.pos, format!("{} is one of the language's own words", quoted(name.text)))
                .hint("choose another name");
        }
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

    /// The register and the type of one of the names that this block is given.
    pub(super) fn given(&self, name: &str) -> Option<(Reg, Option<Type>)> {
        let (reg, kind) = match (self.frame.setting, name) {
            (Setting::Ability(None), "target") => return Some((input::TARGET, None)),
            (Setting::Ability(Some(Aim::Point | Aim::Cell)), "target") => (input::POINT, Type::Place),
            (Setting::Ability(Some(Aim::Itself)), "target") => (input::HOLDER, Type::Unit),
            (Setting::Ability(_), "target") => (input::TARGET, Type::Unit),
            (Setting::Rule { status: Some(_), .. }, "stacks") => (input::STACKS, Type::Number),
            (Setting::Rule { status: Some(_), .. }, "power") => (input::POWER, Type::Number),
            (Setting::Rule { status: Some(_), .. }, "source") => (input::SOURCE, Type::Unit),
            (Setting::Rule { watches: true, .. }, "subject") => (input::SUBJECT, Type::Unit),
            (Setting::Rule { when: Some(when), .. }, "other") if has_other(when) => (input::OTHER, Type::Unit),
            (Setting::Rule { when: Some(when), .. }, "amount") if has_amount(when) => (input::AMOUNT, Type::Number),
            // Unlike the older names, these two are hidden by a const.
            (Setting::Rule { .. }, "this")
                if self.things.is_lending && self.names.get_exactly(SymbolKind::Const, name).is_none() =>
            {
                (input::SOURCE, Type::Unit)
            }
            (Setting::Rule { when: Some(When::BeforeApplied), .. }, "duration")
                if self.names.get_exactly(SymbolKind::Const, name).is_none() =>
            {
                (input::AMOUNT, Type::Number)
            }
            _ => return None,
        };
        Some((reg, Some(kind)))
    }

    /// Whether a bare name stands for nothing here.
    pub(super) fn is_unknown(&self, name: &str) -> bool {
        !self.has_local(name)
            && self.names.anywhere(name).is_none()
            && self.given(name).is_none()
            && !FIXED.contains(&name)
            && name != "now"
    }

    /// Whether the text at `pos` has a name that only some blocks are given.
    pub(super) fn reads_given(&self, pos: Pos) -> bool {
        let file = self.session.tokens(pos);
        let is_given =
            |name: &str| GIVEN.iter().any(|own| own.0 == name) && !self.is_constant_name(name) && !self.has_local(name);
        let (tokens, is_kind) =
            (file.within(pos), |token: Option<&Token>, kind| token.is_some_and(|own| own.kind == kind));
        (0..tokens.len()).any(|at| {
            is_given(file.text(tokens[at]))
                && !is_kind(tokens[..at].last(), Kind::Dot)
                && !is_kind(tokens.get(at + 1), Kind::CallOpen)
        })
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

    pub(super) fn holder(&self, pos: Pos) -> Value<'a> {
        self.typed(Form::Input(input::HOLDER), Some(Type::Unit), pos)
    }

    /// The value of a bare name.
    pub(super) fn named(&mut self, name: Name<'a>) -> Value<'a> {
        let pos = name.pos;
        match name.text {
            "true" | "false" => return self.literal(Type::Condition, i64::from(name.text == "true"), pos),
            "none" => return self.literal(Type::Unit, 0, pos),
            "holder" => return self.holder(pos),
            _ => {}
        }
        if let Some(local) = self.local(name) {
            local.is_used.set(true);
            return self.typed(Form::Local(local), local.kind, pos);
        }
        if let Some((reg, kind)) = self.given(name.text) {
            return self.typed(Form::Input(reg), kind, pos);
        }
        if self.frame.setting == Setting::PoolMax && self.names.get_exactly(SymbolKind::Stat, name.text).is_some() {
            return self.field(self.holder(pos), name, pos);
        }
        match self.find(name, &[SymbolKind::Const]).map(|entry| self.constants[entry.index]) {
            Some(Some(value)) => return self.literal(Type::Number, value, pos),
            Some(None) => {}
            None if name.text == "this" && matches!(self.frame.setting, Setting::Ability(_)) => {
                return self.literal(Type::Unit, 0, pos);
            }
            None if name.text == "now" => return self.apply(Instr::Now { to: 0 }, &[], Type::Number, pos),
            None => self.unknown_value(name),
        }
        self.mistake(pos)
    }

    pub(super) fn unknown_value(&mut self, name: Name<'a>) {
        self.frame.spoiled = true;
        let (text, shown) = (name.text, quoted(name.text));
        if self.session.is_doubtful(text) {
            return;
        }
        let in_pool_max = self.frame.setting == Setting::PoolMax;
        let kinds: &[_] = if in_pool_max { &[SymbolKind::Stat] } else { &[SymbolKind::Const] };
        let given = GIVEN.iter().map(|&(word, _)| word).filter(|word| self.given(word).is_some());
        let candidates = self.scope.visible.keys().copied().chain(self.names.of(kinds)).chain(FIXED).chain(given);
        let wanted = self.session.sink.wants_suggestions();
        let near = wanted.then(|| closest(text, candidates)).flatten();
        let ended = wanted.then(|| self.scope.ended.iter().rfind(|ended| ended.text == text).copied()).flatten();

        if let Some(ended) = ended {
            self.report(Code::UnknownName, name.pos, format!("{shown} is not visible here"))
                .related(ended.pos, "this one lasts only to the end of its block")
                .hint("declare it with `let` above that block, and change it inside with `set`");
        } else if let Some(&(_, hint)) = GIVEN.iter().find(|&&(word, _)| word == text) {
            let apart = self.frame.setting == Setting::Definition && text != "target";
            self.report(Code::Unavailable, name.pos, format!("there is no {shown} here")).hint(if apart {
                "formulas and routines see only `holder`; pass it as a parameter"
            } else {
                hint
            });
        } else if let Some(entry) = self.names.anywhere(text) {
            let hint = match entry.kind {
                SymbolKind::Tag => format!("write `has(holder, {text})`"),
                SymbolKind::Fact => format!("write `fact({text}, holder, target)`"),
                SymbolKind::Formula => format!("call it: `{text}(…)`"),
                SymbolKind::Routine => format!("call it on a line of its own: `do {text}(…)`"),
                SymbolKind::Archetype => format!("name a unit, such as one from `make name {text}`"),
                SymbolKind::Ability => format!("order it with `act holder {text}`"),
                SymbolKind::Event => format!("raise it with `raise {text} on holder`"),
                _ => format!("say whose it is, as in `holder.{text}`"),
            };
            let message = format!("{shown} is {}, which has no value by itself", entry.kind.phrase());
            self.report(Code::WrongKind, name.pos, message).hint(hint).suggest(near);
        } else {
            let is_die = text.strip_prefix(['d', 'D']).is_some_and(|sides| sides.parse::<u32>().is_ok());
            let known = foreign::value(text);
            let near = near.filter(|_| known.is_none());
            let hint = match known {
                Some(hint) => hint.to_owned(),
                _ if self.frame.setting == Setting::Script => "a name comes from a `make` or `let` above it".to_owned(),
                _ if in_pool_max => format!("declare it with `stat {text}`"),
                _ => "a name comes from a `let` above it, or from a `const`".to_owned(),
            };
            let report = self.report(Code::UnknownName, name.pos, format!("nothing is called {shown}")).hint(hint);
            match text {
                _ if is_die => report.write(&format!("1{}", text.to_lowercase())),
                "self" => report.fix(name.pos, "holder"),
                "nil" | "null" | "NULL" | "nullptr" => report.fix(name.pos, "none"),
                _ => report.suggest_for(text, near),
            };
        }
    }
}

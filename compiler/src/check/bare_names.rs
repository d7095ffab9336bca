//! What a bare name means: a local, a const, or one of those that the language gives to a block.

use ledger_vm::format::{Aim, Instr, Reg, Type, When, input};

use super::{Checker, Setting, foreign};
use crate::{
    checked::{Form, Value},
    diagnostic::{
        Code,
        wording::{closest, quoted},
    },
    symbols::SymbolKind,
    syntax::{Key, Kind, Pos, Token, ast::Name},
};

/// The values that are the same everywhere, and so can't be hidden.
const FIXED: [&str; 4] = ["true", "false", "none", "holder"];

/// The names that only some blocks have, each with where that is.
pub(super) const GIVEN: [(&str, &str); 9] = [
    ("this", "only an ability and the rules under a thing's `in` have `this`; in a thing's own rules, it is `holder`"),
    (
        "target",
        "only an ability has a `target`; an event's second unit is `other`, and a formula or routine takes a `unit` parameter",
    ),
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

pub(super) fn is_everywhere(name: &str) -> bool {
    FIXED.contains(&name) || name == "now"
}

impl<'a> Checker<'a, '_> {
    pub(super) fn refuse_reserved(&mut self, name: Name<'_>) {
        if FIXED.contains(&name.text) || Key::of(name.text).is_some_and(Key::is_reserved) {
            self.report(Code::Reserved, name.pos, format!("{} is one of the language's own words", quoted(name.text)))
                .hint("choose another name");
        }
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
            // A const of the same name hides these two.
            (Setting::Rule { .. }, "this") if self.things.is_lending && !self.is_declared(SymbolKind::Const, name) => {
                (input::SOURCE, Type::Unit)
            }
            (Setting::Rule { when: Some(When::BeforeApplied), .. }, "duration")
                if !self.is_declared(SymbolKind::Const, name) =>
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
            && !is_everywhere(name)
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
        if self.frame.setting == Setting::PoolMax && self.is_declared(SymbolKind::Stat, name.text) {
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
        self.frame.poisoned = true;
        let (text, shown) = (name.text, quoted(name.text));
        if self.session.may_be_declared(text) {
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
                SymbolKind::Archetype => {
                    format!("name a unit, such as one from `make name {text}`, or test one with `is(target, {text})`")
                }
                SymbolKind::Ability => format!("order it with `act holder {text}`"),
                SymbolKind::Event => format!("raise it with `raise {text} on holder`"),
                _ => format!("say whose it is, as in `holder.{text}`"),
            };
            let message = format!("{shown} is {}, which has no value by itself", entry.kind.phrase());
            self.report(Code::WrongKind, name.pos, message).hint(hint).suggest(near);
        } else {
            let is_die = text.strip_prefix(['d', 'D']).is_some_and(|sides| sides.parse::<u32>().is_ok());
            let (known, has_this) = (foreign::value(text), self.has_local("this") || self.given("this").is_some());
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
                "self" if has_this => report.hint("the unit is `holder`, and the thing that it acts with is `this`"),
                "self" => report.fix(name.pos, "holder"),
                "nil" | "null" | "NULL" | "nullptr" => report.fix(name.pos, "none"),
                _ => report.suggest_for(text, near),
            };
        }
    }
}

//! The numbers that must be known when compiling, and durations.

use std::borrow::Cow;

use ledger_vm::{
    Number,
    format::{Catalog, TimeUnit, Type},
    math,
};

use super::{Checker, Frame, Setting};
use crate::{
    checked::Value,
    diagnostic::{Code, wording::counted},
    session::Session,
    symbols::SymbolKind,
    syntax::{
        Kind, Pos, Token,
        ast::{Duration, Expr, Line, Node},
    },
};

pub(super) const WHAT_IS_CONSTANT: &str =
    "a constant uses only literals, `const`s and arithmetic, such as `max(2, Reach / 3)`";
pub(super) const LASTS: &str = "`lasts`";
pub(super) const BASE: &str = "a `base`";

/// The consts among `nodes` that can be worked out. Their mistakes are left for the real check.
pub(crate) fn constants_of<'a>(
    session: &mut Session<'a>,
    nodes: impl Iterator<Item = &'a Node<'a>>,
    overrides: &[(String, Number)],
) -> Vec<(String, i64)> {
    let kept = (std::mem::take(&mut session.sink), std::mem::take(&mut session.indexing), session.incomplete);
    let (mut checker, mut constants) = (Checker::new(session, Cow::Owned(Catalog::default()), false), Vec::new());
    for node in nodes {
        if let Line::Const(name, _) = node.line {
            checker.names.insert(name.text, SymbolKind::Const, constants.len(), None);
            constants.push(node);
        }
    }
    checker.check_constants(&constants, overrides);
    let found = checker.catalog.constants.iter().zip(&checker.constants).filter(|own| own.1.is_some());
    let found = found.map(|own| own.0.clone()).collect();
    (session.sink, session.indexing, session.incomplete) = kept;
    found
}

/// Whether the `where` of a `for` holds, or nothing after reporting why that isn't known.
pub(crate) fn holds<'a>(session: &mut Session<'a>, constants: &[(String, i64)], test: Expr<'a>) -> Option<bool> {
    let (text, arena) = (session.written(test.pos), session.arena);
    let mut checker = Checker::new(session, Cow::Owned(Catalog::default()), false);
    for (name, value) in constants.iter().rev().filter(|own| text.contains(&own.0)) {
        if checker.names.get(SymbolKind::Const, name).is_none() {
            let name = &*arena.alloc_str(name);
            checker.names.insert(name, SymbolKind::Const, checker.constants.len(), None);
            checker.constants.push(Some(*value));
            checker.session.read_by_where.insert(name);
        }
    }
    const WHAT: &str = "the `where` of a `for`";
    // No stat is declared yet, so a field would be reported as unknown.
    let file = checker.session.tokens(test.pos);
    let is_field =
        |&[callee, _, _, dot]: &[Token; 4]| dot.kind == Kind::Dot && !matches!(file.text(callee), "lookup" | "blend");
    if file.tokens.array_windows().any(is_field) {
        checker.not_constant(test.pos, WHAT);
        return None;
    }
    checker.constant_of(test, Type::Condition, WHAT).map(|holds| holds != 0)
}

impl<'a> Checker<'a, '_> {
    /// The value of a number that must be constant. `what` is the subject of "… must be constant".
    pub fn constant(&mut self, expr: Expr<'a>, what: &str) -> Option<i64> {
        self.constant_of(expr, Type::Number, what)
    }

    fn constant_of(&mut self, expr: Expr<'a>, kind: Type, what: &str) -> Option<i64> {
        self.constant_value(expr, kind, what)?.constant
    }

    pub(super) fn constant_value(&mut self, expr: Expr<'a>, kind: Type, what: &str) -> Option<Value<'a>> {
        let outer = std::mem::replace(&mut self.frame, Frame::new(Setting::Constant));
        let errors = self.error_count();
        // To hear that there is no `power` here would puzzle the writer of a status.
        let value = if self.reads_given(expr.pos) { self.holder(expr.pos) } else { self.value_as(expr, kind) };
        let poisoned = std::mem::replace(&mut self.frame, outer).poisoned || self.error_count() > errors;
        if value.constant.is_none() && !poisoned {
            self.not_constant(expr.pos, what);
        }
        Some(value).filter(|_| value.constant.is_some() && !poisoned)
    }

    pub fn is_constant_name(&self, name: &str) -> bool {
        self.is_declared(SymbolKind::Const, name)
    }

    /// Whether `expr` is a constant. It reports no error.
    pub(super) fn is_constant(&mut self, expr: Expr<'a>) -> bool {
        let sink = &mut self.session.sink;
        let before = (sink.error_count, std::mem::replace(&mut sink.mute_errors, true));
        let is_constant = self.constant(expr, "it").is_some();
        (self.session.sink.error_count, self.session.sink.mute_errors) = before;
        is_constant
    }

    pub(super) fn not_constant(&mut self, pos: Pos, what: &str) {
        self.report(Code::NotConstant, pos, format!("{what} must be constant")).hint(match what {
            LASTS => "give the time where it is applied, as in `apply Focused to target for holder.Will seconds`",
            BASE => "for a stat that follows others, write `stat Aim = …`; for one that is rolled, set it in `on made`",
            _ => WHAT_IS_CONSTANT,
        });
    }

    /// A constant that must be in `range` when it is cut, as a whole count.
    pub fn count(&mut self, expr: Expr<'a>, what: &str, range: std::ops::RangeInclusive<i64>) -> Option<i64> {
        let value = self.constant(expr, what)?;
        let count = Some(value / math::ONE).filter(|count| range.contains(count));
        if count.is_none() {
            self.report(Code::Range, expr.pos, format!("{what} can't be {}", Number::from_raw(value))).hint(format!(
                "it must be from {} to {}",
                range.start(),
                range.end()
            ));
        }
        count
    }

    /// The number after `up to`, or 1 after reporting it.
    pub(super) fn up_to(&mut self, expr: Expr<'a>) -> u32 {
        let Some(value) = self.constant(expr, "the number after `up to`") else { return 1 };
        if value % math::ONE == 0 && (math::ONE..=math::STORED_LIMIT).contains(&value) {
            return (value / math::ONE) as u32;
        }
        self.report(Code::Range, expr.pos, format!("the number after `up to` can't be {}", Number::from_raw(value)))
            .hint("it is a whole number from 1 to `1_000_000_000`");
        1
    }

    /// The amount of a duration.
    pub fn span(&mut self, duration: Duration<'a>) -> Value<'a> {
        let amount = self.number(duration.amount);
        if let Some(amount) = amount.constant {
            self.rounded(amount, duration);
        }
        amount
    }

    /// A constant duration, in ticks or turns.
    pub fn constant_span(&mut self, duration: Duration<'a>, what: &str) -> Option<i64> {
        let amount = self.constant(duration.amount, what)?;
        Some(self.rounded(amount, duration))
    }

    fn rounded(&mut self, amount: i64, duration: Duration<'a>) -> i64 {
        let per_unit = if duration.unit == TimeUnit::Seconds { self.catalog.rate } else { 1 };
        let count = math::count_up(amount, per_unit);
        if duration.unit != TimeUnit::Turns && amount > 0 && amount % math::ONE * i64::from(per_unit) % math::ONE != 0 {
            let hint = format!(
                "at {} ticks a second, it is rounded up to `{}`",
                self.catalog.rate,
                counted(count as usize, "tick")
            );
            self.report(Code::PartTick, duration.pos, "this is not a whole number of ticks").hint(hint);
        }
        count
    }

    /// Reports a duration in turns on a line that takes only time.
    pub fn require_time(&mut self, duration: Duration<'a>, line: &str, instead: &str) {
        if duration.unit == TimeUnit::Turns {
            self.report(Code::Clock, duration.pos, format!("`{line}` takes seconds or ticks, not turns")).hint(instead);
        }
    }
}

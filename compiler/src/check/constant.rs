//! The numbers that must be known when compiling, and durations.

use ledger_vm::{Number, format::TimeUnit, math};

use super::{Checker, Frame, Setting};
use crate::{
    checked::Value,
    diagnostic::{Code, wording::counted},
    syntax::{
        Pos,
        ast::{Duration, Expr},
    },
};

impl<'a> Checker<'a, '_> {
    /// The value of a number that must be constant. `what` is the subject of "… must be constant".
    pub fn constant(&mut self, expr: Expr<'a>, what: &str) -> Option<i64> {
        let outer = std::mem::replace(&mut self.frame, Frame::new(Setting::Constant));
        let errors = self.error_count();
        let value = self.number(expr);
        let spoiled = std::mem::replace(&mut self.frame, outer).spoiled || self.error_count() > errors;
        if value.constant.is_none() && !spoiled {
            self.not_constant(expr.pos, what);
        }
        value.constant.filter(|_| !spoiled)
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
        self.report(Code::NotConstant, pos, format!("{what} must be constant"))
            .hint("a constant uses only literals, `const`s and arithmetic, such as `max(2, Reach / 3)`");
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

//! Arithmetic that is cut short, and signs that weren't meant as arithmetic.

use std::fmt;

use ledger_vm::{
    format::Instr,
    math::{ONE, RESULT_LIMIT},
};

use super::{Checker, shown};
use crate::{
    check::Setting,
    checked::{Form, Value},
    diagnostic::{Code, wording::quoted},
    syntax::{Pos, ast::Operator},
};

const MULTIPLY_FIRST: &str =
    "multiply before dividing: `x * 2 / 3` is exact where `x * (2 / 3)` and `x / 3 * 2` are not";
/// The last rank of a skill is hardly ever more than this many times its first.
const MOST_GROWTH: i128 = 25;

/// A constant as it would be if nothing were cut: a fraction in lowest terms, over a positive number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Exact(pub i128, pub i128);

impl Exact {
    fn new(above: i128, below: i128) -> Option<Self> {
        let (mut a, mut b) = (above.checked_abs()?, below.checked_abs()?);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        let common = a * below.signum();
        let exact = Self(above.checked_div(common)?, below.checked_div(common)?);
        // What stops at the limit isn't cut.
        (exact.0.abs() / exact.1 <= (RESULT_LIMIT / ONE).into()).then_some(exact)
    }

    fn of(raw: i64) -> Option<Self> {
        Self::new(raw.into(), ONE.into())
    }

    fn with(self, operator: Operator, other: Self) -> Option<Self> {
        let (Self(a, b), Self(c, d)) = (self, other);
        match operator {
            Operator::Add => Self::new(a.checked_mul(d)?.checked_add(c.checked_mul(b)?)?, b.checked_mul(d)?),
            Operator::Sub => Self::new(a.checked_mul(d)?.checked_sub(c.checked_mul(b)?)?, b.checked_mul(d)?),
            Operator::Mul => Self::new(a.checked_mul(c)?, b.checked_mul(d)?),
            Operator::Div => Self::new(a.checked_mul(d)?, b.checked_mul(c)?),
            Operator::Min | Operator::Max => None,
        }
    }

    /// Whether `raw` misses it by more than a hundredth of itself.
    fn is_far_from(self, raw: i64) -> bool {
        let ratio = Self::of(raw).and_then(|cut| cut.with(Operator::Div, self));
        ratio.is_some_and(|Self(above, below)| above.abs_diff(below) > below.unsigned_abs() / 100)
    }

    /// Whether it needs more than four places.
    pub fn is_cut(self) -> bool {
        i128::from(ONE) % self.1 != 0
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.1 == 1 { write!(f, "{}", self.0) } else { write!(f, "{}/{}", self.0, self.1) }
    }
}

type Rest<'r, 'a> = &'r [(Operator, Value<'a>)];

impl<'a> Checker<'a, '_> {
    pub(super) fn exact_value(&self, value: Value<'a>) -> Option<Exact> {
        if let Form::Local(local) = value.form {
            return self.notes.cut_locals.get(&local.name.pos).copied().filter(|_| !local.is_set.get());
        }
        let raw = value.constant?;
        match value.form {
            Form::Chain(first, rest) => self.exact_chain(first, rest).or(Exact::of(raw)),
            Form::Apply(Instr::Neg { .. }, &[inner]) => self.exact_value(inner).map(|own| Exact(-own.0, own.1)),
            Form::Literal if !self.notes.cut_constants.is_empty() => {
                self.notes.cut_constants.get(&*self.session.written(value.pos)).copied().or(Exact::of(raw))
            }
            _ => Exact::of(raw),
        }
    }

    fn exact_chain(&self, first: Value<'a>, rest: Rest<'_, 'a>) -> Option<Exact> {
        rest.iter().try_fold(self.exact_value(first)?, |left, &(operator, right)| {
            left.with(operator, self.exact_value(right)?)
        })
    }

    pub(in crate::check) fn note_constant(&mut self, name: &'a str, value: Value<'a>) {
        self.notes.cut_constants.extend(self.exact_value(value).filter(|own| own.is_cut()).map(|own| (name, own)));
    }

    pub(in crate::check) fn note_local(&mut self, name: Pos, value: Value<'a>) {
        self.notes.cut_locals.extend(self.exact_value(value).filter(|own| own.is_cut()).map(|own| (name, own)));
    }

    pub(super) fn may_draw(&self) -> bool {
        self.frame.no_draw.is_none() && self.frame.setting != Setting::Constant
    }

    pub(in crate::check) fn check_arithmetic(&mut self, value: Value<'a>) {
        let Form::Chain(first, rest) = value.form else { return };
        if !self.judges_arithmetic() || self.is_warned(value.pos) {
            return;
        }
        let is_sum = matches!(rest[0].0, Operator::Add | Operator::Sub);
        if is_sum {
            self.check_touching_range(first, rest);
            self.check_added_percentage(first, rest);
        } else if self.check_list(first, rest).is_some() {
            return;
        }
        match value.constant {
            Some(raw) => self.check_cut_constant(value, raw, rest.iter().any(|own| own.0 == Operator::Mul)),
            None if is_sum => None,
            None => self.check_cut_factor(value.pos, first, rest),
        };
    }

    fn check_cut_constant(&mut self, value: Value<'a>, raw: i64, is_product: bool) -> Option<()> {
        let exact = self.exact_value(value).filter(|&own| Some(own) != Exact::of(raw))?;
        let is_short = exact.1 == 1 || is_product && raw.abs() >= ONE && exact.is_far_from(raw);
        let (message, hint) = match exact {
            _ if raw == 0 => (
                format!("{} is cut to 0", quoted(&self.session.written(value.pos))),
                "numbers have four places; multiply by the larger numbers first",
            ),
            _ if is_short => {
                (format!("a part of this is cut to four places, so it is {}, not {exact}", shown(raw)), MULTIPLY_FIRST)
            }
            _ => return None,
        };
        self.slip(Code::CutShort, value.pos, message)?.hint(hint);
        Some(())
    }

    /// Finds a cut fraction that is then multiplied or divided by: `x * (1 / 3)`, `2 / 3 * x`, `x / 3 * 6` and `x / (2 / 3)`.
    fn check_cut_factor(&mut self, pos: Pos, first: Value<'a>, rest: Rest<'_, 'a>) -> Option<()> {
        let constants = rest.iter().take_while(|own| own.1.constant.is_some()).count();
        let start = match first.constant {
            Some(_) => self.exact_chain(first, &rest[..constants]).filter(|_| rest[constants].0 == Operator::Mul),
            None => self.exact_value(first).filter(|_| rest[0].0 == Operator::Mul),
        };
        let factors = rest.iter().filter_map(|own| self.exact_value(own.1));
        // Brackets around the start change nothing.
        let bracketed = if let Form::Chain(_, [.., last]) = first.form { Some(*last) } else { None };
        let steps = Vec::from_iter(bracketed.into_iter().chain(rest.iter().copied()));
        let cut = start.into_iter().chain(factors).find(|own| own.is_cut()).or_else(|| {
            steps.array_windows().find_map(|&[(dividing, divisor), (multiplying, factor)]| {
                let part = Exact(1, 1).with(dividing, self.exact_value(divisor)?).filter(|own| own.is_cut())?;
                let is_undone =
                    multiplying == Operator::Mul && !part.with(multiplying, self.exact_value(factor)?)?.is_cut();
                (dividing == Operator::Div && is_undone).then_some(part)
            })
        })?;
        let message = format!("{cut} is cut to four places, so this just misses a whole number");
        self.slip(Code::CutShort, pos, message)?.hint(MULTIPLY_FIRST);
        Some(())
    }

    /// `80/160/240`, anywhere in a product: three numbers or more that rise or fall as the ranks of a skill do.
    fn check_list(&mut self, first: Value<'a>, rest: Rest<'_, 'a>) -> Option<()> {
        let items = Vec::from_iter(std::iter::once((Operator::Mul, first)).chain(rest.iter().copied()));
        let is_next = |own: &(Operator, Value<'a>)| own.0 == Operator::Div && self.numeral(own.1).is_some();
        let (run, texts) = items.chunk_by(|_, next| is_next(next)).find_map(|run| {
            let texts: Vec<_> = run.iter().map(|own| self.numeral(own.1)).collect::<Option<_>>()?;
            (run.len() > 2 && run[0].0 == Operator::Mul).then_some((run, texts))
        })?;
        // With spaces, and beside a variable, it is more likely a change of units.
        let is_touching = run.array_windows().all(|[a, b]| a.1.pos.end + 1 == b.1.pos.start);
        (is_touching || items.iter().all(|own| own.1.constant.is_some())).then_some(())?;
        let as_typed = |(own, text): (&(Operator, Value<'a>), &String)| {
            own.1.constant.map(|raw| i128::from(raw) * if text.ends_with('%') { 100 } else { 1 })
        };
        let mut ranks: Vec<_> = run.iter().zip(&texts).map(as_typed).collect::<Option<_>>()?;
        let is_small = ranks[0] < ranks[1].saturating_mul(ranks[2]) / i128::from(ONE);
        if ranks[0] > ranks[ranks.len() - 1] {
            ranks.reverse();
        }
        (is_small && ranks.is_sorted() && ranks[ranks.len() - 1] <= MOST_GROWTH * ranks[0]).then_some(())?;
        let (pos, Exact(above, below)) =
            (run[0].1.pos.to(run[run.len() - 1].1.pos), self.exact_chain(run[0].1, &run[1..])?);
        let result = shown((above.checked_mul(ONE.into())? / below).try_into().ok()?);
        self.slip(Code::NotArithmetic, pos, format!("these are divisions, which come to {result}"))?
            .hint(format!("a value for each rank is `pick(rank, {})`, with ranks counted from 0", texts.join(", ")));
        Some(())
    }

    /// `1-6`, with no spaces, anywhere in a sum but after another `-`.
    fn check_touching_range(&mut self, first: Value<'a>, rest: Rest<'_, 'a>) {
        let lefts = std::iter::once((Operator::Add, first)).chain(rest.iter().copied());
        for ((before, low), &(operator, high)) in lefts.zip(rest) {
            if (before, operator) == (Operator::Add, Operator::Sub) && low.pos.end + 1 == high.pos.start {
                self.check_range(low, high);
            }
        }
    }

    /// If `low` and `high` are numbers that rise, the dice that roll from one to the other, if any do.
    pub(super) fn range_of(&self, low: Value<'a>, high: Value<'a>) -> Option<Option<String>> {
        self.numeral(low).zip(self.numeral(high))?;
        let (low, high) = low.constant.zip(high.constant).filter(|&(low, high)| 0 < low && low < high)?;
        let sides = (high - low) / ONE + 1;
        let dice = if low == ONE { format!("1d{sides}") } else { format!("1d{sides} + {}", low / ONE - 1) };
        Some((low % ONE == 0 && high % ONE == 0).then_some(dice))
    }

    pub(super) fn check_range(&mut self, low: Value<'a>, high: Value<'a>) -> Option<()> {
        let (from, to) = (low.constant?, high.constant?);
        let hint = match self.range_of(low, high)? {
            Some(dice) if self.may_draw() => format!("a roll from {} to {} is `{dice}`", shown(from), shown(to)),
            Some(dice) => format!("write one number; the roll would be `{dice}`, but this line can't draw"),
            None => "there are no ranges; a roll is made of dice, as in `1d6 / 2`".to_owned(),
        };
        let message = format!("this is a subtraction, which comes to {}", shown(from - to));
        self.slip(Code::NotArithmetic, low.pos.to(high.pos), message)?.hint(hint);
        Some(())
    }

    /// `odds` is the argument of a `chance`, which with any brackets stands at `pos`.
    pub(in crate::check) fn check_chance(&mut self, odds: Value<'a>, pos: Pos) -> Option<()> {
        let first_term = match odds.form {
            Form::Chain(first, rest) if rest.iter().all(|own| matches!(own.0, Operator::Add | Operator::Sub)) => first,
            _ => odds,
        };
        if let Form::Apply(Instr::Stat { stat, .. }, _) = first_term.form
            && !self.sealed
            && !self.frame.poisoned
        {
            self.notes.chances.push((stat, pos));
        }
        let raw = odds.constant.filter(|_| self.session.sink.latest_warning(Code::NotArithmetic, pos).is_none())?;
        if raw < 0 && self.judges_arithmetic() {
            self.slip(Code::NoAmount, pos, format!("{} is below 0, so this never happens", shown(raw)))?
                .hint("odds are from 0 to 1; to lower some, subtract from them");
        }
        let exact @ Exact(above, below) = self.exact_value(odds).filter(|own| own.0 > 0 && own.is_far_from(raw))?;
        let message = match raw {
            0 => "this is cut to 0, so it never happens".to_owned(),
            _ => format!("this is cut to {}, which is well short of {exact}", shown(raw)),
        };
        // A fix mustn't put its value in the place of a const.
        let is_plain = below <= 1_000_000_000 && !self.session.written(pos).contains(char::is_alphabetic);
        self.session.sink.forget_latest(Code::CutShort, pos);
        let report = self.slip(Code::CutShort, pos, message)?;
        report.hint(format!("write `chance({above} in {below})`, which is exact"));
        is_plain.then(|| _ = report.fix(pos, format!("{above} in {below}")))
    }
}

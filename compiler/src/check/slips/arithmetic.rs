//! Arithmetic that is cut short, and signs that weren't meant as arithmetic.

use ledger_vm::{format::Instr, math::ONE};

use super::{Checker, shown};
use crate::{
    checked::{Form, Value},
    diagnostic::{Code, wording::quoted},
    syntax::{Pos, ast::Operator},
};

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
        Some(Self(above.checked_div(common)?, below.checked_div(common)?))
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

    /// Whether it needs more than four places.
    pub fn is_cut(self) -> bool {
        i128::from(ONE) % self.1 != 0
    }
}

type Rest<'r, 'a> = &'r [(Operator, Value<'a>)];

impl<'a> Checker<'a, '_> {
    pub(super) fn exact_value(&self, value: Value<'a>) -> Option<Exact> {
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

    pub(in crate::check) fn check_arithmetic(&mut self, value: Value<'a>) {
        let Form::Chain(first, rest) = value.form else { return };
        let is_warned = |checker: &mut Self, code| checker.session.sink.latest_warning(code, value.pos).is_some();
        if !self.judges_arithmetic() || is_warned(self, Code::CutShort) || is_warned(self, Code::NotArithmetic) {
            return;
        }
        if matches!(rest[0].0, Operator::Add | Operator::Sub) {
            self.check_touching_range(first, rest);
            self.check_added_percentage(first, rest);
        } else if self.check_list(value, first, rest).is_some() {
            return;
        }
        match value.constant {
            Some(raw) => self.check_cut_constant(value, raw),
            None => self.check_cut_factor(value.pos, first, rest),
        };
    }

    fn check_cut_constant(&mut self, value: Value<'a>, raw: i64) -> Option<()> {
        let (exact, text) =
            (self.exact_value(value).filter(|&own| Some(own) != Exact::of(raw))?, self.session.written(value.pos));
        let (message, hint) = match exact {
            _ if raw == 0 => (
                format!("{} is cut to 0", quoted(&text)),
                "numbers have four places; multiply by the larger numbers first",
            ),
            Exact(whole, 1) if (whole * i128::from(ONE) - i128::from(raw)).abs() < ONE.into() => (
                format!("a part of this is cut to four places, so it is {}, not {whole}", shown(raw)),
                "multiply before dividing, as in `9 * 1 / 3`",
            ),
            _ => return None,
        };
        self.slip(Code::CutShort, value.pos, message)?.hint(hint);
        Some(())
    }

    /// Finds a cut fraction that is then multiplied: `x * (1 / 3)`, `2 / 3 * x` and `x / 3 * 6`.
    fn check_cut_factor(&mut self, pos: Pos, first: Value<'a>, rest: Rest<'_, 'a>) -> Option<()> {
        let constants = rest.iter().take_while(|own| own.1.constant.is_some()).count();
        let start = self.exact_chain(first, &rest[..constants]).filter(|_| rest[constants].0 == Operator::Mul);
        let factors = rest.iter().filter(|own| own.0 == Operator::Mul).filter_map(|own| self.exact_value(own.1));
        let cut = start.into_iter().chain(factors).find(|own| own.is_cut()).or_else(|| {
            rest.array_windows().find_map(|&[(dividing, divisor), (multiplying, factor)]| {
                let part = Exact(1, 1).with(dividing, self.exact_value(divisor)?).filter(|own| own.is_cut())?;
                let is_undone =
                    multiplying == Operator::Mul && !part.with(multiplying, self.exact_value(factor)?)?.is_cut();
                (dividing == Operator::Div && is_undone).then_some(part)
            })
        });
        let Exact(above, below) = cut?;
        let message = format!("{above}/{below} is cut to four places, so this product falls just short");
        self.slip(Code::CutShort, pos, message)?
            .hint(format!("multiply before dividing, as in `x * {above} / {below}`"));
        Some(())
    }

    /// `80/160/240`.
    fn check_list(&mut self, value: Value<'a>, first: Value<'a>, rest: Rest<'_, 'a>) -> Option<()> {
        let items = rest.iter().map(|&(operator, own)| self.numeral(own).filter(|_| operator == Operator::Div));
        let items: Vec<_> = std::iter::once(self.numeral(first)).chain(items).collect::<Option<_>>()?;
        let raw = value.constant.filter(|&raw| items.len() > 2 && (raw < ONE || items[0].ends_with('%')))?;
        self.slip(Code::NotArithmetic, value.pos, format!("these are divisions, which come to {}", shown(raw)))?
            .hint(format!("a value for each rank is `pick(rank, {})`, with ranks counted from 0", items.join(", ")));
        Some(())
    }

    /// `1-6`, with no spaces, anywhere in a sum.
    fn check_touching_range(&mut self, first: Value<'a>, rest: Rest<'_, 'a>) {
        let lefts = std::iter::once(first).chain(rest.iter().map(|own| own.1));
        for (low, &(operator, high)) in lefts.zip(rest) {
            if operator == Operator::Sub && low.pos.end + 1 == high.pos.start {
                self.check_range(low, high, rest.len() == 1);
            }
        }
    }

    /// Warns of `low - high`, if those are numbers that rise. `is_alone` is for one that is no part of a longer sum.
    pub(super) fn check_range(&mut self, low: Value<'a>, high: Value<'a>, is_alone: bool) -> Option<()> {
        let (pos, _) = (low.pos.to(high.pos), self.numeral(low).zip(self.numeral(high))?);
        let (low, high) = low.constant.zip(high.constant).filter(|&(low, high)| 0 < low && low < high)?;
        let message = format!("this is a subtraction, which comes to {}", shown(low - high));
        let (report, sides) = (self.slip(Code::NotArithmetic, pos, message)?, (high - low) / ONE + 1);
        if low % ONE != 0 || high % ONE != 0 {
            report.hint("there are no ranges; a roll is made of dice, as in `1d6 / 2`");
            return Some(());
        }
        let dice = if low == ONE { format!("1d{sides}") } else { format!("1d{sides} + {}", low / ONE - 1) };
        report.hint(format!("a roll from {} to {} is `{dice}`", shown(low), shown(high)));
        // Elsewhere, a draw may not be allowed.
        if is_alone && self.frame.no_draw.is_none() && self.frame.setting != crate::check::Setting::Constant {
            self.session.sink.latest_warning(Code::NotArithmetic, pos)?.fix(pos, dice);
        }
        Some(())
    }

    /// `odds` is the argument of a `chance`, which with any brackets stands at `pos`.
    pub(in crate::check) fn check_chance(&mut self, odds: Value<'a>, pos: Pos) -> Option<()> {
        let (raw, Exact(above, below)) =
            odds.constant.zip(self.exact_value(odds)).filter(|own| own.1.0 > 0 && own.1.is_cut())?;
        // Odds that lose less than a hundredth of themselves are near enough.
        if i128::from(raw).checked_mul(below)?.checked_mul(100)? > above.checked_mul((99 * ONE).into())? {
            return None;
        }
        let message = match raw {
            0 => "this is cut to 0, so it never happens".to_owned(),
            _ => format!("this is cut to {}, which is well short of {above}/{below}", shown(raw)),
        };
        if self.session.sink.latest_warning(Code::CutShort, pos).is_none() {
            self.slip(Code::CutShort, pos, String::new())?;
        }
        let (report, written) = (self.session.sink.latest_warning(Code::CutShort, pos)?, format!("{above} in {below}"));
        report.message = message;
        report.hint(format!("write `chance({written})`, which is exact"));
        if below <= 1_000_000_000 && matches!(odds.form, Form::Chain(..)) {
            report.fix(pos, written);
        }
        Some(())
    }
}

//! Amounts that come to nothing, and percentages that are taken for shares of a pool.

use ledger_vm::{
    format::{Instr, input},
    math::ONE,
};

use super::{Checker, shown};
use crate::{
    check::Setting,
    checked::{Form, Value},
    diagnostic::{Code, wording::quoted},
    syntax::ast::Operator,
};

const NEGATIVE_GIFT: &str = "to lower it, write `take` and an amount above 0";
const NEGATIVE_TAKING: &str = "`take` already lowers it, so leave out the `-`";

/// What a line does with an amount.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Deal,
    Give(u16),
    Take(u16),
    Cost(u16),
    /// A pool is set to it, so 0 or less is of use.
    Fill(u16),
    /// Passes or stacks.
    Count,
}

impl<'a> Checker<'a, '_> {
    pub(in crate::check) fn note_pool_max(&mut self, pool: u16, max: Value<'a>) {
        self.notes.ratio_pools.extend(max.constant.filter(|&max| max <= ONE).map(|_| pool));
    }

    pub(in crate::check) fn check_amount(&mut self, amount: Value<'a>, usage: Use) -> Option<()> {
        let raw = amount.constant?;
        if let Form::Chain(low, &[(Operator::Sub, high)]) = amount.form
            && let Some(dice) = self.range_of(low, high)
        {
            if !self.is_warned(amount.pos) {
                self.check_range(low, high);
            }
            let may_roll = matches!(usage, Use::Deal | Use::Give(_) | Use::Take(_)) && self.may_draw();
            self.session
                .sink
                .latest_warning(Code::NotArithmetic, amount.pos)?
                .fix(amount.pos, dice.filter(|_| may_roll)?);
        }
        if self.is_warned(amount.pos) {
            return None;
        }
        let (pools, verb, instead) = match usage {
            Use::Deal => (self.catalog.damage.clone(), "dealt", "damage never heals; for that, write `give`"),
            Use::Give(pool) => (vec![pool], "given", NEGATIVE_GIFT),
            Use::Take(pool) => (vec![pool], "taken", NEGATIVE_TAKING),
            Use::Cost(pool) => (vec![pool], "paid", "a cost is written above 0; to gain some, write `give`"),
            Use::Fill(pool) => (vec![pool], "left in it", ""),
            Use::Count => (Vec::new(), "done", "a count is 1 or more"),
        };
        let pool_at = |&pool: &u16| self.catalog.pools.get(usize::from(pool));
        let (is_whole, name) = (
            pools.iter().all(|pool| pool_at(pool).is_some_and(|own| own.whole)),
            pools.last().and_then(pool_at).map(|own| own.name.clone()),
        );
        if pools.last().is_some_and(|&pool| self.check_share(amount, pool).is_some()) {
            return None;
        } else if self.frame.setting == Setting::Script {
            // A play may well pin what such an amount does.
            return None;
        }
        let (reason, hint) = match &name {
            _ if raw < 0 && !instead.is_empty() => (format!("{} is below 0", shown(raw)), instead.to_owned()),
            _ if !is_whole || !(1..ONE).contains(&raw) => return None,
            Some(pool) => (
                format!("{} is whole, so {} is cut to 0", quoted(pool), shown(raw)),
                format!(
                    "use 1 or more, or take `whole` off the pool; for a share of it, write `max(holder.{pool}) * {}`",
                    shown(raw)
                ),
            ),
            None if usage == Use::Count => {
                (format!("a count is whole, so {} is cut to 0", shown(raw)), instead.to_owned())
            }
            None => return None,
        };
        self.slip(Code::NoAmount, amount.pos, format!("{reason}, and nothing is {verb}"))?.hint(hint);
        Some(())
    }

    /// The amount of a `give` or a `take` of a stat.
    pub(in crate::check) fn check_stat_amount(&mut self, stat: u16, amount: Value<'a>, is_given: bool) {
        match amount.constant.filter(|&raw| raw < 0 && self.judges_arithmetic() && !self.is_warned(amount.pos)) {
            Some(raw) => {
                let (verb, hint) = if is_given { ("given", NEGATIVE_GIFT) } else { ("taken", NEGATIVE_TAKING) };
                let message = format!("{} is below 0, and nothing is {verb}", shown(raw));
                self.slip(Code::NoAmount, amount.pos, message).map(|report| report.hint(hint));
            }
            None => self.note_change(stat, amount),
        }
    }

    /// Warns of a percentage that stands for an amount of a pool.
    fn check_share(&mut self, amount: Value<'a>, pool: u16) -> Option<()> {
        let (text, own) = (self.percentage(amount)?, self.catalog.pools.get(usize::from(pool))?);
        // A play doesn't know the max.
        let may_be_ratio = !own.whole && (self.sealed || self.notes.ratio_pools.contains(&pool));
        let (name, cut) = (own.name.clone(), if own.whole { ", which is whole" } else { "" });
        let message =
            format!("`{text}` is the number {}, not a share of {}{cut}", shown(amount.constant?), quoted(&name));
        (!may_be_ratio).then_some(())?;
        self.slip(Code::PlainPercent, amount.pos, message)?
            .hint(format!("a share is `max(holder.{name}) * {text}`, with the unit that you mean"));
        Some(())
    }

    /// `holder.Health < 50%`, and `1d100 < 25%`.
    pub(in crate::check) fn check_compared(&mut self, measured: Value<'a>, bound: Value<'a>) -> Option<()> {
        match measured.form {
            _ if !self.judges_arithmetic() => None,
            Form::Apply(Instr::Pool { pool, .. }, _) => self.check_share(bound, pool),
            Form::Apply(Instr::Stat { stat, .. }, _) if self.percentage(bound).is_some() => {
                self.note_change(stat, bound);
                None
            }
            Form::Apply(Instr::Roll { .. }, _) => {
                let (text, raw) = self.percentage(bound).zip(bound.constant)?;
                let message = format!("`{text}` is {}, but a roll is a whole number from 1", shown(raw));
                self.slip(Code::PlainPercent, bound.pos, message)?
                    .hint(format!("in place of the comparison, write `chance({text})`"));
                Some(())
            }
            _ => None,
        }
    }

    /// `amount + 20%`.
    pub(super) fn check_added_percentage(&mut self, first: Value<'a>, rest: &[(Operator, Value<'a>)]) -> Option<()> {
        let &[(operator, share)] = rest else { return None };
        let (text, raw) = self.percentage(share).zip(share.constant)?;
        let is_count = match first.form {
            Form::Apply(Instr::Stat { stat, .. }, _) => {
                self.note_change(stat, share);
                false
            }
            Form::Input(reg) => reg == input::AMOUNT && self.session.written(first.pos) == "amount",
            Form::Apply(Instr::Roll { .. }, _) => true,
            Form::Apply(Instr::Pool { pool, .. }, _) => self.catalog.pools.get(usize::from(pool))?.whole,
            _ => false,
        };
        is_count.then_some(())?;
        let (sign, whole) = (if operator == Operator::Add { '+' } else { '-' }, self.session.written(first.pos));
        self.slip(
            Code::PlainPercent,
            share.pos,
            format!("`{text}` is the number {}, not a share of {}", shown(raw), quoted(&whole)),
        )?
        .hint(format!("write `{whole} * (1 {sign} {text})`"));
        Some(())
    }

    /// `incoming = 50%`, `= 0.5` or `= -2`, and `incoming = amount * -20%`.
    pub(in crate::check) fn check_rewrite(&mut self, value: Value<'a>) -> Option<()> {
        let (value, result) = match value.form {
            Form::Chain(first, &[(Operator::Mul, factor)])
                if matches!(first.form, Form::Input(input::AMOUNT)) && factor.constant.is_some_and(|raw| raw < 0) =>
            {
                (factor, Some(0))
            }
            _ => (value, value.constant),
        };
        let raw = value.constant?;
        let Some(text) = self.percentage(value) else {
            // A const or a quotient says that its writer meant that very number.
            self.signed_numeral(value)?;
            let change = match raw {
                _ if raw <= -ONE => format!("- {}", shown(-raw)),
                ..0 => format!("* (1 - {})", shown(-raw)),
                _ if raw < 2 * ONE && raw % ONE != 0 => format!("* {}", shown(raw)),
                _ => return None,
            };
            let message = format!("this makes every amount {}", shown(result.filter(|&own| own == raw)?.max(0)));
            self.slip(Code::PlainPercent, value.pos, message)?.hint(format!("to change it, write `amount {change}`"));
            return Some(());
        };
        let factor = if raw < 0 { format!("(1 - {})", &text[1..]) } else { text };
        self.slip(Code::PlainPercent, value.pos, format!("this makes every amount {}", shown(result?.max(0))))?
            .hint(format!("for a share of it, write `amount * {factor}`"));
        Some(())
    }
}

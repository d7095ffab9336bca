//! Modifiers that mix up adding, boosting and scaling.

use std::ops::RangeInclusive;

use ledger_vm::{
    format::{ModifierKind, input},
    math::ONE,
};

use super::{Checker, arithmetic::Exact, shown};
use crate::{
    checked::{Form, Value},
    diagnostic::{Code, wording::quoted},
    syntax::{Pos, ast::Operator},
};

/// The largest constant `boost` that isn't taken for a percentage that lost its sign.
const LIKELY_BOOST: i64 = 10 * ONE;
/// A constant `scale` that is more likely such a percentage than a factor.
const UNLIKELY_SCALES: RangeInclusive<i64> = 25 * ONE..=300 * ONE;
/// A stat with a smaller base may be a ratio, such as a multiplier for crits.
const LEAST_COUNT: i64 = 3 * ONE;

/// A constant that a stat is given, set to or compared with. It is judged once all the bases are known.
pub(super) struct Change {
    stat: u16,
    pos: Pos,
    raw: i64,
    percentage: Option<String>,
}

impl<'a> Checker<'a, '_> {
    pub(in crate::check) fn note_base(&mut self, stat: u16, value: Value<'a>) {
        if self.frame.poisoned {
            return;
        }
        let is_percentage = self.percentage(value).is_some();
        let (largest, is_ratio) = self.notes.bases.entry(stat).or_default();
        *is_ratio |= is_percentage;
        *largest = value.constant.filter(|_| !is_percentage).map_or(*largest, |own| own.max(*largest));
        self.notes.fractions.extend(value.constant.filter(|raw| (1..ONE).contains(raw)).map(|_| stat));
    }

    pub(in crate::check) fn note_change(&mut self, stat: u16, value: Value<'a>) {
        let percentage = self.percentage(value);
        if let Some(raw) = value
            .constant
            .filter(|_| !self.sealed && !self.frame.poisoned && (percentage.is_some() || self.numeral(value).is_some()))
        {
            self.notes.changes.push(Change { stat, pos: value.pos, raw, percentage });
        }
    }

    pub(in crate::check) fn check_changes(&mut self) {
        for Change { stat, pos, raw, percentage } in std::mem::take(&mut self.notes.changes) {
            let (largest, is_ratio) = self.notes.bases.get(&stat).copied().unwrap_or_default();
            let (name, raw) = (self.catalog.stats[usize::from(stat)].name.clone(), shown(raw));
            let (message, hint) = match percentage {
                Some(text) if largest >= LEAST_COUNT && !is_ratio => (
                    format!("`{text}` is {raw}, but {} has a base of {}", quoted(&name), shown(largest)),
                    format!(
                        "for points, leave out the `%`; for a share of it, multiply, or in a status write `boost {name} {text}`"
                    ),
                ),
                None if is_ratio && largest == 0 && raw.raw() >= LEAST_COUNT => (
                    format!("{} is given in percent, so {raw} is {}%", quoted(&name), raw * shown(100 * ONE)),
                    format!("did you mean `{raw}%`?"),
                ),
                _ => continue,
            };
            self.slip(Code::PlainPercent, pos, message).map(|report| report.hint(hint));
        }
        for (stat, pos) in std::mem::take(&mut self.notes.chances) {
            let own = &self.catalog.stats[usize::from(stat)];
            let may_be_ratio = self.notes.fractions.contains(&stat) || own.max.is_some_and(|max| max <= ONE);
            if let Some(&(largest @ LEAST_COUNT.., false)) = self.notes.bases.get(&stat).filter(|_| !may_be_ratio) {
                let name = quoted(&own.name);
                let message =
                    format!("{name} has a base of {}, and a chance of 1 or more always comes true", shown(largest));
                let hint = match self.session.written(pos) {
                    text if text.contains('%') => {
                        format!("for percent, add only points to it, as in `chance(holder.{} + 5 in 100)`", own.name)
                    }
                    text => format!("for percent, write `chance({text} in 100)`"),
                };
                self.slip(Code::LargeRatio, pos, message).map(|report| report.hint(hint));
            }
        }
    }

    pub(in crate::check) fn check_modifier(
        &mut self,
        kind: ModifierKind,
        stat: u16,
        value: Value<'a>,
        has_over: bool,
    ) -> Option<()> {
        let (value, whole) = (per_stack(value), value);
        let (raw, name) = (value.constant?, self.catalog.stats.get(usize::from(stat))?.name.clone());
        let (number, percent) = (shown(raw), shown(raw) * shown(100 * ONE));
        self.notes
            .fractions
            .extend((kind == ModifierKind::Scale && (has_over || (1..=ONE / 10).contains(&raw))).then_some(stat));
        let has_plus = self.text_before(value).ends_with('+');
        let hint = match (kind, self.percentage(value)) {
            _ if self.is_warned(whole.pos) => return None,
            (ModifierKind::Add | ModifierKind::Fix, _) => {
                self.note_change(stat, value);
                return None;
            }
            (ModifierKind::Boost, _) if raw > LIKELY_BOOST => {
                self.report(Code::LargeRatio, value.pos, format!("a boost of {number} adds {percent}%"))
                    .hint(format!("did you mean `{number}%`?"));
                return None;
            }
            _ if has_over => return None,
            (ModifierKind::Boost, None) if raw < -ONE => format!("did you mean `{number}%`?"),
            (ModifierKind::Scale, Some(text)) if raw < 0 || has_plus => {
                let rest = percent + shown(100 * ONE);
                format!("to change it by that share, write `boost {name} {text}` or `scale {name} {rest}%`")
            }
            (ModifierKind::Scale, None) if raw < 0 && raw != -ONE => {
                format!("to take a share off, write `boost {name} {number}{}`", if raw < -ONE { "%" } else { "" })
            }
            (ModifierKind::Scale, None) if UNLIKELY_SCALES.contains(&raw) && raw != 100 * ONE => {
                format!("did you mean `{number}%`?")
            }
            _ => return self.check_cut_ratio(kind, &name, whole),
        };
        let factor = if kind == ModifierKind::Boost { number + shown(ONE) } else { number };
        self.slip(Code::PlainPercent, value.pos, format!("this multiplies {} by {factor}", quoted(&name)))?.hint(hint);
        Some(())
    }

    fn text_before(&self, value: Value<'a>) -> &str {
        self.session.tokens(value.pos).source.text()[..value.pos.start as usize].trim_end()
    }

    /// `scale Atk 2/3`.
    fn check_cut_ratio(&mut self, kind: ModifierKind, stat: &str, value: Value<'a>) -> Option<()> {
        let (raw, Exact(above, below)) = value.constant.zip(self.exact_value(value)).filter(|own| own.1.is_cut())?;
        let above = if kind == ModifierKind::Boost { above.checked_add(below)? } else { above };
        let fix = match value.form {
            Form::Chain(first, &[(Operator::Div, second)]) if kind == ModifierKind::Scale => {
                self.numeral(first).zip(self.numeral(second)).map(|(first, second)| format!("{first} over {second}"))
            }
            _ => None,
        };
        let (is_bracketed, alone) = (
            self.text_before(value).ends_with('('),
            if kind == ModifierKind::Boost { "if no other boost adds to it, " } else { "" },
        );
        let message = format!("this is cut to {}, so {} just misses a whole number", shown(raw), quoted(stat));
        let report = self.slip(Code::CutShort, value.pos, message)?;
        report.hint(format!("{alone}write `scale {stat} {above} over {below}`, which is exact"));
        fix.filter(|_| !is_bracketed).map(|fix| report.fix(value.pos, fix));
        Some(())
    }
}

/// What a modifier gives for each stack, if it is written so.
fn per_stack(value: Value<'_>) -> Value<'_> {
    let is_stacks = |own: Value<'_>| matches!(own.form, Form::Input(input::STACKS));
    match value.form {
        Form::Chain(each, &[(Operator::Mul, stacks)]) if is_stacks(stacks) => each,
        Form::Chain(stacks, &[(Operator::Mul, each)]) if is_stacks(stacks) => each,
        _ => value,
    }
}

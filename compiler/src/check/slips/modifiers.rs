//! Modifiers that mix up adding, boosting and scaling.

use ledger_vm::{format::ModifierKind, math::ONE};

use super::{Checker, arithmetic::Exact, shown};
use crate::{
    checked::{Form, Value},
    diagnostic::{Code, wording::quoted},
    syntax::{Pos, ast::Operator},
};

/// The largest constant `boost` that isn't taken for a percentage that lost its sign.
const LIKELY_BOOST: i64 = 10 * ONE;
/// A stat with a smaller base may be a ratio, such as a multiplier for crits.
const LEAST_COUNT: i64 = 3 * ONE;

/// A constant that is added to a stat. It is judged once all the bases are known.
pub(super) struct Change {
    stat: u16,
    pos: Pos,
    raw: i64,
    percentage: Option<String>,
}

impl<'a> Checker<'a, '_> {
    pub(in crate::check) fn note_base(&mut self, stat: u16, value: Value<'a>) {
        let is_percentage = self.percentage(value).is_some();
        let (largest, has_percentage) = self.notes.bases.entry(stat).or_default();
        *has_percentage |= is_percentage;
        *largest = value.constant.filter(|_| !is_percentage).map_or(*largest, |own| own.max(*largest));
    }

    pub(in crate::check) fn note_change(&mut self, stat: u16, value: Value<'a>) {
        let percentage = self.percentage(value);
        if let Some(raw) =
            value.constant.filter(|_| !self.sealed && (percentage.is_some() || self.numeral(value).is_some()))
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
                        "for a share of it, write `boost {name} {text}` in a status; for points, leave out the `%`"
                    ),
                ),
                None if is_ratio && largest == 0 && raw.raw() >= LEAST_COUNT => (
                    format!("{} is given in percent, so {raw} adds {}%", quoted(&name), raw * shown(100 * ONE)),
                    format!("did you mean `{raw}%`?"),
                ),
                _ => continue,
            };
            self.slip(Code::PlainPercent, pos, message).map(|report| report.hint(hint));
        }
    }

    pub(in crate::check) fn check_modifier(
        &mut self,
        kind: ModifierKind,
        stat: u16,
        value: Value<'a>,
        has_over: bool,
    ) -> Option<()> {
        let (raw, name) = (value.constant?, self.catalog.stats.get(usize::from(stat))?.name.clone());
        let has_plus =
            self.session.tokens(value.pos).source.text()[..value.pos.start as usize].trim_end().ends_with('+');
        match (kind, self.percentage(value)) {
            (ModifierKind::Add, _) => self.note_change(stat, value),
            (ModifierKind::Boost, _) if raw > LIKELY_BOOST => {
                let message = format!("a boost of {} adds {}%", shown(raw), shown(raw) * shown(100 * ONE));
                self.report(Code::LargeRatio, value.pos, message).hint(format!("did you mean `{}%`?", shown(raw)));
            }
            (ModifierKind::Scale, Some(text)) if raw < 0 || has_plus => {
                let rest = shown((ONE + raw).saturating_mul(100));
                self.slip(
                    Code::PlainPercent,
                    value.pos,
                    format!("this multiplies {} by {}", quoted(&name), shown(raw)),
                )?
                .hint(format!("to change it by that share, write `boost {name} {text}` or `scale {name} {rest}%`"));
            }
            (ModifierKind::Scale, None) if (1 - ONE..0).contains(&raw) => {
                self.slip(
                    Code::PlainPercent,
                    value.pos,
                    format!("this multiplies {} by {}", quoted(&name), shown(raw)),
                )?
                .hint(format!("to change it by that share, write `boost {name} {}`", shown(raw)));
            }
            (ModifierKind::Scale | ModifierKind::Boost, _) if !has_over && raw != 0 => {
                self.check_cut_ratio(kind, &name, value)?
            }
            _ => {}
        }
        Some(())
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
        let is_bracketed =
            self.session.tokens(value.pos).source.text()[..value.pos.start as usize].trim_end().ends_with('(');
        let message = format!("this is cut to {}, so {} falls just short of a whole number", shown(raw), quoted(stat));
        let report = self.slip(Code::CutShort, value.pos, message)?;
        report.hint(format!("write `scale {stat} {above} over {below}`, which is exact"));
        fix.filter(|_| !is_bracketed).map(|fix| report.fix(value.pos, fix));
        Some(())
    }
}

//! The values of literals.

use ledger_vm::math;

use super::lexer::is_quote;
use crate::text;

/// A number's digits on each side of its point, without `_`.
pub(crate) struct Digits {
    pub whole: String,
    pub fraction: String,
    pub percent: bool,
}

/// Why a literal is no number.
pub(crate) enum Unfit {
    TooLarge,
    TooPrecise,
}

impl Digits {
    pub fn of(literal: &str) -> Self {
        let (whole, fraction) = literal.split_once('.').unwrap_or((literal, ""));
        let digits = |part: &str| part.chars().filter(char::is_ascii_digit).collect();
        Self { whole: digits(whole), fraction: digits(fraction), percent: literal.ends_with('%') }
    }

    /// In ten-thousandths.
    pub fn value(&self) -> Result<i64, Unfit> {
        let places = if self.percent { 2 } else { 4 };
        let padded = self.fraction.bytes().chain(std::iter::repeat(b'0')).take(places);
        let digits = self.whole.bytes().chain(padded);
        let value = digits.fold(0_i64, |value, digit| value.saturating_mul(10).saturating_add(i64::from(digit - b'0')));
        if value > math::STORED_LIMIT {
            Err(Unfit::TooLarge)
        } else if self.fraction.trim_end_matches('0').len() > places {
            Err(Unfit::TooPrecise)
        } else {
            Ok(value)
        }
    }
}

/// What a string holds. A backslash stands for itself, as in a path, unless a quote or another backslash follows.
pub(crate) fn unquote(literal: &str) -> String {
    let mut inside = literal.chars();
    inside.next();
    inside.next_back();
    let mut characters = inside.peekable();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' if characters.next_if(|&next| is_quote(next)).is_some() => '"',
            '\\' if characters.next_if_eq(&'\\').is_some() => '\\',
            _ => character,
        });
    }
    text
}

/// The string that holds `text`, with a space for each line break.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

/// The same, without its quotes.
pub(crate) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', " ")
}

/// `text` as a title or a reason: composed, and with plain spaces.
pub(crate) fn prose(text: &str) -> String {
    text::composed(text).replace(text::NO_BREAK_SPACES, " ")
}

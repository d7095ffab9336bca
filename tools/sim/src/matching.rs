//! Comparing exact values with what a play expects, and writing them for people.

use ledger_compiler::{
    Span,
    internals::play::{Expected, Match},
};
use num_bigint::BigInt;

pub use num_rational::BigRational;
use num_traits::{One, Signed};

/// Longer fractions say nothing to a reader.
const LONGEST_FRACTION: usize = 60;

/// A decimal that needs more is clearer as a fraction.
const MOST_PLACES: u32 = 8;

/// The value as written.
pub fn value_of(expected: &Expected) -> BigRational {
    BigRational::new(expected.numerator.clone(), expected.denominator.clone().into())
}

/// Whether `found` is the value of a `=`, or rounds to the digits of a `~`.
pub fn matches(wanted: &Match, found: &BigRational) -> bool {
    match wanted {
        Match::Exactly(expected) => *found == value_of(expected),
        Match::Near(expected) => rounded(found, &expected.denominator.clone().into()) == expected.numerator,
        Match::TooWide => false,
    }
}

/// The match as it was written, such as `~ 37.17%`.
pub fn written(wanted: &Match) -> String {
    match wanted {
        Match::Exactly(expected) => format!("= {}", expected.text),
        Match::Near(expected) => format!("~ {}", expected.text),
        Match::TooWide => "= TooWide".to_owned(),
    }
}

/// Where a match's value is written, and `found` in the same manner: to as many digits after `~`, and after `=` exactly.
pub(crate) fn update(wanted: &Match, found: &BigRational) -> Option<(Span, String)> {
    let (Match::Exactly(expected) | Match::Near(expected)) = wanted else { return None };
    let (scaled, sign) = if expected.percent { (found * BigInt::from(100), "%") } else { (found.clone(), "") };
    let exact = shown(found, expected.percent, MOST_PLACES);
    let text = match wanted {
        Match::Near(_) => decimal(&scaled, expected.places) + sign,
        _ if exact.contains("about") || expected.text.contains('/') => found.to_string(),
        _ => exact,
    };
    Some((expected.span.clone()?, text))
}

/// `found` in the manner of the match, with enough digits to show how they differ.
pub fn shown_beside(wanted: &Match, found: &BigRational) -> String {
    let (Match::Exactly(expected) | Match::Near(expected)) = wanted else { return shown(found, false, 4) };
    let shown = shown(found, expected.percent, (expected.places + 2).max(4));
    let is_fraction_wanted = expected.text.contains('/') && !found.is_integer() && !shown.contains('/');
    if is_fraction_wanted && !shown.starts_with("about") { format!("{found}, which is {shown}") } else { shown }
}

/// `43%` if `places` are enough to be exact, and otherwise `1/3, about 33.3333%`.
pub fn shown(value: &BigRational, percent: bool, places: u32) -> String {
    let (scaled, sign) = if percent { (value * BigInt::from(100), "%") } else { (value.clone(), "") };
    let digits = decimal(&scaled, places);
    if (scaled * BigInt::from(10).pow(places)).is_integer() {
        let digits = if places > 0 { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
        return format!("{digits}{sign}");
    }
    match value.to_string() {
        fraction if fraction.len() <= LONGEST_FRACTION => format!("{fraction}, about {digits}{sign}"),
        _ => format!("about {digits}{sign}"),
    }
}

/// Rounded to `places`, with halves toward +∞.
pub fn decimal(value: &BigRational, places: u32) -> String {
    let count = rounded(value, &BigInt::from(10).pow(places));
    let digits = count.abs().to_string();
    let digits = "0".repeat((places as usize + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places as usize);
    format!("{}{whole}{}{fraction}", if count.is_negative() { "-" } else { "" }, if places > 0 { "." } else { "" })
}

/// The nearest count of one over `scale`, with halves toward +∞.
fn rounded(value: &BigRational, scale: &BigInt) -> BigInt {
    (value * scale + BigRational::new(BigInt::one(), 2.into())).floor().to_integer()
}

pub(crate) fn rational(fraction: &ledger_vm::Fraction) -> BigRational {
    let (numerator, denominator) = fraction.to_big();
    BigRational::new_raw(numerator, denominator)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratio(numerator: i64, denominator: i64) -> BigRational {
        BigRational::new(numerator.into(), denominator.into())
    }

    fn near(numerator: i64, denominator: u64) -> Match {
        let (numerator, denominator) = (numerator.into(), denominator.into());
        Match::Near(Expected { text: String::new(), span: None, numerator, denominator, places: 0, percent: false })
    }

    #[test]
    fn halves_round_toward_plus_infinity() {
        assert!(matches(&near(13, 100), &ratio(1, 8)));
        assert!(!matches(&near(12, 100), &ratio(1, 8)));
        assert!(matches(&near(-12, 100), &ratio(-1, 8)));
        assert!(!matches(&near(-13, 100), &ratio(-1, 8)));
    }

    #[test]
    fn trailing_zeros_are_digits() {
        assert!(matches(&near(3, 10), &ratio(1, 3)));
        assert!(!matches(&near(30, 100), &ratio(1, 3)));
    }

    #[test]
    fn values_show_whether_they_are_exact() {
        assert_eq!(shown(&ratio(43, 100), true, 4), "43%");
        assert_eq!(shown(&ratio(-1, 8), false, 4), "-0.125");
        assert_eq!(shown(&ratio(0, 1), false, 4), "0");
        assert_eq!(shown(&ratio(2, 3), true, 2), "2/3, about 66.67%");
    }
}

//! The language's decimal number, as games see it.

use std::{fmt, str::FromStr};

use crate::math;

/// A decimal with four places, held within ±10^14, that gives the same bits on every machine.
///
/// ```
/// use ledger_vm::Number;
///
/// let sum = "0.1".parse::<Number>()? + "0.2".parse()?;
/// assert_eq!(sum.to_string(), "0.3");
/// assert_eq!(Number::from(2) / Number::from(3), Number::from_raw(6666));
/// # Ok::<(), ledger_vm::ParseNumberError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Number(pub(crate) i64);

impl Number {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 1.
    pub const ONE: Self = Self(math::ONE);

    /// From a count of ten-thousandths, held within the range of results.
    #[inline]
    pub const fn from_raw(ten_thousandths: i64) -> Self {
        Self(math::hold(ten_thousandths, math::RESULT_LIMIT))
    }

    /// As a count of ten-thousandths.
    pub const fn raw(self) -> i64 {
        self.0
    }

    /// The nearest number, or `None` for NaN and the infinities.
    pub fn from_f64(value: f64) -> Option<Self> {
        value.is_finite().then(|| Self::from_raw((value * math::ONE as f64).round() as i64))
    }

    /// The nearest float, for display.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / math::ONE as f64
    }

    /// The whole part, cut toward zero.
    pub const fn whole(self) -> i64 {
        self.0 / math::ONE
    }
}

impl From<i32> for Number {
    fn from(whole: i32) -> Self {
        Self(i64::from(whole) * math::ONE)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl std::ops::$name for Number {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self(math::$method(self.0, other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl std::ops::Neg for Number {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = format!("{}.{:04}", self.0.abs() / math::ONE, self.0.abs() % math::ONE);
        f.pad_integral(self.0 >= 0, "", digits.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Why a text is not a [`Number`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseNumberError {
    /// It is not of the form `12`, `-0.5`, `1_000` or `15%`.
    Malformed,
    /// It needs a fifth decimal place.
    TooPrecise,
    /// It is past ±10^14.
    TooLarge,
}

impl fmt::Display for ParseNumberError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => "not a number such as 12, -0.5 or 15%",
            Self::TooPrecise => "a number has at most four decimal places",
            Self::TooLarge => "the number is too large",
        })
    }
}

impl std::error::Error for ParseNumberError {}

impl FromStr for Number {
    type Err = ParseNumberError;

    fn from_str(text: &str) -> Result<Self, ParseNumberError> {
        let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (places, text) = text.strip_suffix('%').map_or((4, text), |rest| (2, rest));
        let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
        let is_digits = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_digit()) && part.bytes().all(|b| b.is_ascii_digit() || b == b'_')
        };
        if !is_digits(whole) || !is_digits(fraction) {
            return Err(ParseNumberError::Malformed);
        }
        let mut fraction = fraction.bytes().filter(u8::is_ascii_digit);
        let kept = fraction.by_ref().chain(std::iter::repeat(b'0')).take(places);
        let raw = (whole.bytes().filter(u8::is_ascii_digit).chain(kept))
            .fold(0i64, |raw, digit| raw.saturating_mul(10).saturating_add(i64::from(digit - b'0')));
        if raw > math::RESULT_LIMIT {
            Err(ParseNumberError::TooLarge)
        } else if fraction.any(|digit| digit != b'0') {
            Err(ParseNumberError::TooPrecise)
        } else {
            Ok(Self(sign * raw))
        }
    }
}

/// A place on the map. Each coordinate is held within ±100,000.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Point(pub(crate) i64);

impl Point {
    /// The place at `x`, `y`.
    pub fn new(x: impl Into<Number>, y: impl Into<Number>) -> Self {
        Self(math::point(x.into().0, y.into().0))
    }

    pub(crate) fn from_place(place: i64) -> Option<Self> {
        (place != math::NO_PLACE).then_some(Self(place))
    }

    /// The first coordinate.
    pub fn x(self) -> Number {
        Number(math::x_of(self.0))
    }

    /// The second coordinate.
    pub fn y(self) -> Number {
        Number(math::y_of(self.0))
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "point({}, {})", self.x(), self.y())
    }
}

//! Exact fractions, as games see them.

use std::{cmp::Ordering, fmt, ops};

use num_bigint::{BigInt, BigUint, Sign};

use super::natural::Natural;
use crate::Number;
use crate::math::{self, gcd};

/// An exact fraction of any size. It prints in lowest terms, or with a precision as a decimal, halves rounded up.
///
/// ```
/// use ledger_vm::Fraction;
///
/// let odds = &Fraction::new(1, 6).unwrap() + &Fraction::new(2, 4).unwrap();
/// assert_eq!(odds.to_ratio(), Some((2, 3)));
/// assert_eq!(format!("{odds} is about {odds:.3}"), "2/3 is about 0.667");
/// ```
#[derive(Clone)]
pub struct Fraction(Repr);

#[derive(Clone)]
enum Repr {
    /// Reduced only when its terms are asked for, since most are only shown as a percentage.
    Small(i64, u64),
    /// In lowest terms, and too large to be `Small`.
    Big(Box<(BigInt, BigUint)>),
}

impl Fraction {
    /// 0.
    pub const ZERO: Self = Self::small(0, 1);
    /// 1.
    pub const ONE: Self = Self::small(1, 1);

    /// `numerator / denominator`; `None` if that divides by 0.
    pub fn new(numerator: i64, denominator: u64) -> Option<Self> {
        (denominator > 0).then(|| Self::small(numerator, denominator))
    }

    pub(crate) const fn small(numerator: i64, denominator: u64) -> Self {
        Self(Repr::Small(numerator, denominator))
    }

    /// Counts more ways out of `size`, in a fraction that is 0 or was counted so.
    pub(crate) fn add_ways(&mut self, ways: i64, size: u64) {
        if let Repr::Small(count, denominator) = &mut self.0 {
            (*count, *denominator) = (*count + ways, size);
        }
    }

    pub(crate) fn in_lowest_terms(is_negative: bool, numerator: &Natural, denominator: &Natural) -> Self {
        if let (&Natural::Small(size), &Natural::Small(denominator)) = (numerator, denominator)
            && let (Ok(size), Ok(denominator)) = (i128::try_from(size), u64::try_from(denominator))
            && let Ok(numerator) = i64::try_from(if is_negative { -size } else { size })
        {
            return Self::small(numerator, denominator);
        }
        let sign = if is_negative { Sign::Minus } else { Sign::Plus };
        let numerator = BigInt::from_biguint(sign, numerator.big().into_owned());
        Self(Repr::Big(Box::new((numerator, denominator.big().into_owned()))))
    }

    fn reduced(numerator: BigInt, denominator: BigInt) -> Self {
        let (sign, numerator) = numerator.into_parts();
        let (numerator, denominator) = (Natural::from(numerator), Natural::from(denominator.into_parts().1));
        let common = numerator.gcd(&denominator);
        Self::in_lowest_terms(sign == Sign::Minus, &numerator.over(&common), &denominator.over(&common))
    }

    /// Reduces once, at the end. The odds of one forecast mostly divide the same denominator.
    pub(crate) fn sum<'f>(parts: impl Iterator<Item = &'f Self>) -> Self {
        let (mut sum, mut common) = (BigInt::ZERO, Natural::ONE);
        for (numerator, denominator) in parts.map(Self::to_big) {
            let denominator = Natural::from(denominator.into_parts().1);
            let missing = denominator.over(&common.gcd(&denominator));
            common.scale(&missing);
            let signed = |number: Natural| BigInt::from(number.big().into_owned());
            sum = sum * signed(missing) + numerator * signed(common.over(&denominator));
        }
        Self::reduced(sum, common.big().into_owned().into())
    }

    /// The nearest decimal of so many places that is no more, or no less. It must be 0 or more.
    pub(crate) fn rounded(&self, places: usize, is_up: bool) -> Self {
        let ((numerator, denominator), scale) = (self.to_big(), BigInt::from(10).pow(places as u32));
        Self::reduced((numerator * &scale + (&denominator - 1u8) * u8::from(is_up)) / denominator, scale)
    }

    /// As a float, for display.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small(numerator, denominator) => *numerator as f64 / *denominator as f64,
            Repr::Big(terms) => wide_quotient(&terms.0, &terms.1),
        }
    }

    /// Its numerator and denominator in lowest terms, if they fit. Its text has them at any size.
    pub fn to_ratio(&self) -> Option<(i64, u64)> {
        let Repr::Small(numerator, denominator) = self.0 else { return None };
        let common = gcd(numerator.unsigned_abs(), denominator);
        Some(((i128::from(numerator) / i128::from(common)) as i64, denominator / common))
    }

    /// Its numerator and its denominator, which is above 0, in lowest terms.
    #[doc(hidden)]
    pub fn to_big(&self) -> (BigInt, BigInt) {
        match (&self.0, self.to_ratio().unwrap_or((0, 1))) {
            (Repr::Big(terms), _) => (terms.0.clone(), terms.1.clone().into()),
            (_, (numerator, denominator)) => (numerator.into(), denominator.into()),
        }
    }
}

/// Divides the leading bits, since either number alone may be past what a float holds.
fn wide_quotient(numerator: &BigInt, denominator: &BigUint) -> f64 {
    let lead = |number: &BigUint| {
        let shift = number.bits().saturating_sub(64);
        ((number >> shift).iter_u64_digits().next().unwrap_or(0) as f64, shift as i64)
    };
    let ((top, up), (bottom, down)) = (lead(numerator.magnitude()), lead(denominator));
    let half = ((up - down).clamp(-2_000, 2_000) / 2) as i32;
    let size = top / bottom * 2f64.powi(half) * 2f64.powi((up - down).clamp(-2_000, 2_000) as i32 - half);
    if numerator.sign() == Sign::Minus { -size } else { size }
}

impl From<Number> for Fraction {
    fn from(number: Number) -> Self {
        Self::small(number.0, math::ONE as u64)
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        if let (&Repr::Small(a, b), &Repr::Small(c, d)) = (&self.0, &other.0) {
            return (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)));
        }
        let ((a, b), (c, d)) = (self.to_big(), other.to_big());
        (a * d).cmp(&(c * b))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Fraction {}

macro_rules! operators {
    ($($name:ident $method:ident |$a:ident, $b:ident, $c:ident, $d:ident| $numerator:expr;)*) => {$(
        impl ops::$name for &Fraction {
            type Output = Fraction;
            fn $method(self, other: Self) -> Fraction {
                let (($a, $b), ($c, $d)) = (self.to_big(), other.to_big());
                Fraction::reduced($numerator, $b * $d)
            }
        }
    )*};
}

operators! {
    Add add |a, b, c, d| a * &d + c * &b;
    Sub sub |a, b, c, d| a * &d - c * &b;
    Mul mul |a, b, c, d| a * c;
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (numerator, denominator) = self.to_big();
        let Some(places) = f.precision() else {
            let over = if denominator == BigInt::from(1) { String::new() } else { format!("/{denominator}") };
            return f.pad_integral(numerator.sign() != Sign::Minus, "", &format!("{}{over}", numerator.magnitude()));
        };
        let (top, bottom) = (numerator * BigInt::from(10).pow(places as u32) * 2u8 + &denominator, denominator * 2u8);
        let rounded = if top.sign() == Sign::Minus { (top - &bottom + 1u8) / bottom } else { top / bottom };
        let mut digits = rounded.magnitude().to_string();
        digits.insert_str(0, &"0".repeat((places + 1).saturating_sub(digits.len())));
        if places > 0 {
            digits.insert(digits.len() - places, '.');
        }
        f.pad_integral(rounded.sign() != Sign::Minus, "", &digits)
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

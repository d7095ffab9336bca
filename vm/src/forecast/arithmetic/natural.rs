//! Whole numbers of any size that stay off the heap while they are small.

use std::borrow::Cow;

use num_bigint::BigUint;

/// `Big` is used only past 128 bits, so equal numbers compare equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Natural {
    Small(u128),
    Big(BigUint),
}

use Natural::{Big, Small};

impl From<BigUint> for Natural {
    fn from(big: BigUint) -> Self {
        u128::try_from(&big).map_or(Big(big), Small)
    }
}

impl From<u64> for Natural {
    fn from(small: u64) -> Self {
        Small(small.into())
    }
}

impl Default for Natural {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Natural {
    pub const ZERO: Self = Small(0);
    pub const ONE: Self = Small(1);

    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    pub fn is_one(&self) -> bool {
        matches!(self, Small(1))
    }

    pub fn big(&self) -> Cow<'_, BigUint> {
        match self {
            Small(small) => Cow::Owned((*small).into()),
            Big(big) => Cow::Borrowed(big),
        }
    }

    /// How many words it has on the heap.
    pub fn words(&self) -> usize {
        match self {
            Small(_) => 0,
            Big(big) => big.iter_u64_digits().len(),
        }
    }

    /// About its logarithm to base 2.
    pub fn log2(&self) -> f64 {
        match self {
            Small(small) => (*small as f64).log2(),
            Big(big) => big.bits() as f64,
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (&Small(a), &Small(b)) => a.checked_mul(b).map_or_else(|| Big(BigUint::from(a) * b), Small),
            (Small(0), _) | (_, Small(0)) => Self::ZERO,
            (Big(big), &Small(small)) | (&Small(small), Big(big)) => Big(big * small),
            (Big(a), Big(b)) => Big(a * b),
        }
    }

    /// As `clone_from`, but it keeps its buffer.
    pub fn copy_from(&mut self, other: &Self) {
        match (self, other) {
            (Big(own), Big(other)) => own.clone_from(other),
            (own, _) => *own = other.clone(),
        }
    }

    /// Multiplies by a number above 0, in place where it can.
    pub fn scale(&mut self, by: &Self) {
        match (&mut *self, by) {
            (_, Small(1)) => {}
            (Big(big), &Small(small)) => *big *= small,
            _ => *self = self.times(by),
        }
    }

    pub fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (&mut Small(a), &Small(b)) => *self = a.checked_add(b).map_or_else(|| Big(BigUint::from(a) + b), Small),
            (&mut Small(small), Big(big)) => *self = Big(big + small),
            (Big(big), &Small(small)) => *big += small,
            (Big(a), Big(b)) => *a += b,
        }
    }

    #[inline]
    pub fn add_product(&mut self, a: &Self, b: &Self) {
        if b.is_one() { self.add(a) } else { self.add(&a.times(b)) }
    }

    /// The difference from a number that is no larger.
    pub fn minus(&self, other: &Self) -> Self {
        match (self, other) {
            (Small(a), Small(b)) => Small(a - b),
            _ => (&*self.big() - &*other.big()).into(),
        }
    }

    pub fn raised(&self, exponent: u32) -> Self {
        let small = if let Small(small) = self { small.checked_pow(exponent) } else { None };
        small.map_or_else(|| self.big().pow(exponent).into(), Small)
    }

    pub fn power(base: u64, exponent: u32) -> Self {
        Self::from(base).raised(exponent)
    }

    /// The quotient by a number above 0.
    pub fn over(&self, divisor: &Self) -> Self {
        match (self, divisor) {
            (Small(a), Small(b)) => Small(a / b),
            _ => (&*self.big() / &*divisor.big()).into(),
        }
    }

    /// The remainder by a number above 0.
    pub fn modulo(&self, divisor: &Self) -> Self {
        match (self, divisor) {
            (Small(a), Small(b)) => Small(a % b),
            (Big(big), &Small(small)) => (big % small).into(),
            _ => (&*self.big() % &*divisor.big()).into(),
        }
    }

    /// By Euclid's method, which ends at once in the usual case that one divides the other.
    pub fn gcd(&self, other: &Self) -> Self {
        let (mut a, mut b) = (self.clone(), other.clone());
        while !b.is_zero() {
            (b, a) = (a.modulo(&b), b);
        }
        a
    }
}

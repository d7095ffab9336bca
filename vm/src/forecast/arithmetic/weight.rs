//! The odds of a state while a forecast runs.

use super::{fraction::Fraction, natural::Natural};
use crate::math::gcd;

/// The factors of nearly every die and table.
const PRIMES: [u64; 6] = [2, 3, 5, 7, 11, 13];

/// A fraction of 0 or more that isn't reduced. Its denominator is kept in factors, so a sum needs no gcd.
///
/// Equal weights are equal fractions, but not always the other way round.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Weight {
    count: Natural,
    /// How often each of [`PRIMES`] divides the denominator.
    powers: [u32; PRIMES.len()],
    /// What is left of the denominator.
    rest: Natural,
    /// A multiple of each prime in `rest`, which spares a gcd of large numbers; 0 if none fits.
    root: u64,
}

fn common_root(a: u64, b: u64) -> u64 {
    if b == 1 || a == b { a } else { (a / gcd(a, b)).checked_mul(b).unwrap_or(0) }
}

impl Default for Weight {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Weight {
    /// Never.
    pub const ZERO: Self = Self { count: Natural::ZERO, powers: [0; PRIMES.len()], rest: Natural::ONE, root: 1 };
    /// Always.
    pub const ONE: Self = Self { count: Natural::ONE, powers: [0; PRIMES.len()], rest: Natural::ONE, root: 1 };

    /// One way among those of `draws` draws out of `size`.
    pub(crate) fn one_in(mut size: u64, draws: u32) -> Self {
        let powers = PRIMES.map(|prime| {
            let mut power = 0;
            while size.is_multiple_of(prime) {
                (size, power) = (size / prime, power + draws);
            }
            power
        });
        Self { count: Natural::ONE, powers, rest: Natural::power(size, draws), root: size }
    }

    /// The same, `count` times over.
    pub(crate) fn repeated(&self, count: &Natural) -> Self {
        Self { count: self.count.times(count), rest: self.rest.clone(), ..*self }
    }

    /// Whether it is 0.
    pub fn is_zero(&self) -> bool {
        self.count.is_zero()
    }

    /// How many words it has on the heap.
    pub fn words(&self) -> usize {
        self.count.words() + self.rest.words()
    }

    /// The odds of both.
    #[must_use]
    pub fn times(&self, other: &Self) -> Self {
        Self {
            count: self.count.times(&other.count),
            powers: std::array::from_fn(|at| self.powers[at] + other.powers[at]),
            rest: if other.rest.is_one() { self.rest.clone() } else { self.rest.times(&other.rest) },
            root: common_root(self.root, other.root),
        }
    }

    /// Adds the odds of another way.
    pub fn add(&mut self, mut other: Self) {
        if self.is_zero() {
            *self = other;
            return;
        }
        if self.powers != other.powers || self.rest != other.rest {
            self.align(&mut other);
        }
        self.count.add(&other.count);
    }

    /// Gives both the same denominator.
    fn align(&mut self, other: &mut Self) {
        let (mut own_factor, mut other_factor) = (Natural::ONE, Natural::ONE);
        for (prime, (own, theirs)) in PRIMES.into_iter().zip(self.powers.iter_mut().zip(&mut other.powers)) {
            if own != theirs {
                let factor = if own < theirs { &mut own_factor } else { &mut other_factor };
                factor.scale(&Natural::power(prime, own.abs_diff(*theirs)));
                *own = (*own).max(*theirs);
                *theirs = *own;
            }
        }
        if self.rest != other.rest {
            let common = self.rest.gcd(&other.rest);
            let missing = other.rest.over(&common);
            other_factor.scale(&self.rest.over(&common));
            own_factor.scale(&missing);
            self.rest.scale(&missing);
            other.rest.clone_from(&self.rest);
            self.root = common_root(self.root, other.root);
        }
        self.count.scale(&own_factor);
        other.count.scale(&other_factor);
    }

    /// Brings it to lowest terms.
    pub(crate) fn reduce(&mut self) {
        for (prime, power) in PRIMES.into_iter().zip(&mut self.powers) {
            // The stride grows while it divides, so a long run of one factor takes few divisions.
            let mut stride = 1;
            while *power > 0 && stride > 0 {
                stride = stride.min(*power);
                let divisor = Natural::power(prime, stride);
                if self.count.modulo(&divisor).is_zero() {
                    self.count = self.count.over(&divisor);
                    (*power, stride) = (*power - stride, stride * 2);
                } else {
                    stride /= 2;
                }
            }
        }
        let shares = |number: &Natural, root: &Natural| number.modulo(root).gcd(root);
        let mut common = if self.root == 0 { self.rest.clone() } else { self.root.into() };
        while !self.rest.is_one() {
            common = shares(&self.count, &shares(&self.rest, &common));
            if common.is_one() {
                break;
            }
            (self.count, self.rest) = (self.count.over(&common), self.rest.over(&common));
            common = common.times(&common);
        }
    }

    /// 1 / (1 − it): how often a thing with these odds is tried until it fails. `None` if it never does.
    pub(crate) fn mean_tries_to_fail(mut self) -> Option<Self> {
        self.reduce();
        PRIMES.into_iter().zip(self.powers).for_each(|(prime, power)| self.rest.scale(&Natural::power(prime, power)));
        let rest: Natural = (&*self.rest.big() - &*self.count.big()).into();
        (!rest.is_zero()).then(|| Self { count: self.rest, root: rest.is_one().into(), rest, ..Self::ONE })
    }

    /// As a fraction in lowest terms.
    pub fn into_fraction(self) -> Fraction {
        self.with_sign(false)
    }

    fn with_sign(mut self, is_negative: bool) -> Fraction {
        self.reduce();
        for (prime, power) in PRIMES.into_iter().zip(self.powers) {
            self.rest.scale(&Natural::power(prime, power));
        }
        Fraction::in_lowest_terms(is_negative, &self.count, &self.rest)
    }

    /// The mean of numbers, in ten-thousandths, that have these odds.
    pub fn mean<'w>(values: impl Iterator<Item = (i64, &'w Self)>) -> Fraction {
        let (mut above, mut below) = (Self::ZERO, Self::ZERO);
        for (value, weight) in values {
            let sum = if value < 0 { &mut below } else { &mut above };
            sum.add(weight.repeated(&value.unsigned_abs().into()));
        }
        above.align(&mut below);
        let (gain, loss) = (above.count.big(), below.count.big());
        let is_negative = gain < loss;
        let count = if is_negative { &*loss - &*gain } else { &*gain - &*loss }.into();
        Self { count, ..above }.times(&Self::one_in(crate::math::ONE as u64, 1)).with_sign(is_negative)
    }
}

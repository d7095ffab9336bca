//! The odds of a state while a forecast runs.

use std::{cmp::Ordering, sync::Arc};

use super::{fraction::Fraction, natural::Natural};

/// The factors of nearly every die and table.
const PRIMES: [u64; 6] = [2, 3, 5, 7, 11, 13];

/// Numbers above 1 in rising order, each with its power. They may have divisors in common.
type Factors = [(Natural, u32)];

/// A fraction of 0 or more that isn't reduced. Its denominator is kept in factors, so a sum needs no gcd.
///
/// Equal weights are equal fractions, but not always the other way round.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Weight {
    count: Natural,
    /// How often each of [`PRIMES`] divides the denominator.
    powers: [u32; PRIMES.len()],
    /// What is left of the denominator, if anything.
    rest: Option<Arc<Factors>>,
}

impl Default for Weight {
    fn default() -> Self {
        Self::ZERO
    }
}

/// Sorts factors, and merges those with one base; `join` combines their exponents.
fn merged(mut factors: Vec<(Natural, u32)>, join: impl Fn(u32, u32) -> u32) -> Option<Arc<Factors>> {
    factors.retain(|(base, power)| *power > 0 && !base.is_one());
    factors.sort_unstable();
    factors.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 = join(kept.1, next.1)).is_some());
    (!factors.is_empty()).then(|| factors.into())
}

/// Divides by `base` as often as it can, `most` times at most, and says how often.
fn divide_out(number: &mut Natural, base: &Natural, most: u32) -> u32 {
    // The stride grows while it divides, so a long run of one factor takes few divisions.
    let (mut done, mut stride) = (0, 1);
    while done < most && stride > 0 {
        stride = stride.min(most - done);
        let divisor = base.raised(stride);
        if number.modulo(&divisor).is_zero() {
            *number = number.over(&divisor);
            (done, stride) = (done + stride, stride * 2);
        } else {
            stride /= 2;
        }
    }
    done
}

impl Weight {
    /// Never.
    pub const ZERO: Self = Self { count: Natural::ZERO, powers: [0; PRIMES.len()], rest: None };
    /// Always.
    pub const ONE: Self = Self { count: Natural::ONE, powers: [0; PRIMES.len()], rest: None };

    /// One way among those of `draws` draws out of `size`.
    pub fn one_in(mut size: u64, draws: u32) -> Self {
        let powers = PRIMES.map(|prime| {
            let mut power = 0;
            while size.is_multiple_of(prime) {
                (size, power) = (size / prime, power + draws);
            }
            power
        });
        Self { count: Natural::ONE, powers, rest: (size > 1 && draws > 0).then(|| [(size.into(), draws)].into()) }
    }

    /// One way among so many, which is above 0.
    pub(crate) fn one_among(mut ways: Natural) -> Self {
        let powers = PRIMES.map(|prime| divide_out(&mut ways, &prime.into(), u32::MAX));
        Self { count: Natural::ONE, powers, rest: (!ways.is_one()).then(|| [(ways, 1)].into()) }
    }

    /// Gives all of them one denominator, which makes their sums quick, and gives 0 over that.
    pub(crate) fn share_denominator(weights: &mut [Self]) -> Self {
        let mut common = Self::ZERO;
        weights.iter().for_each(|weight| common.widen_for(weight));
        weights.iter_mut().for_each(|weight| weight.widen_for(&common));
        common
    }

    /// Each as a count of the odds that follow. The counts have no divisor in common.
    pub(crate) fn in_common(mut weights: Vec<Self>) -> (Vec<Natural>, Self) {
        let mut common = Self::share_denominator(&mut weights);
        // The least of them most often divides the rest, or shares nothing with them.
        common.count = weights.iter().map(|weight| &weight.count).min().cloned().unwrap_or_default();
        for weight in &weights {
            if !common.count.is_one() {
                common.count = weight.count.gcd(&common.count);
            }
        }
        let divided =
            |weight: Self| if common.count.is_one() { weight.count } else { weight.count.over(&common.count) };
        let counts = weights.into_iter().map(divided).collect();
        common.reduce();
        (counts, common)
    }

    /// The odds of it happening so many times running.
    pub(crate) fn power(&self, times: u32) -> Self {
        let rest = self.factors().iter().map(|(base, power)| (base.clone(), power * times)).collect();
        Self {
            count: self.count.raised(times),
            powers: self.powers.map(|power| power * times),
            rest: merged(rest, u32::max),
        }
    }

    /// The same, `count` times over.
    pub(crate) fn repeated(&self, count: &Natural) -> Self {
        Self { count: self.count.times(count), powers: self.powers, rest: self.rest.clone() }
    }

    /// Whether it is 0.
    pub fn is_zero(&self) -> bool {
        self.count.is_zero()
    }

    /// Whether it is 1, in lowest terms.
    pub fn is_one(&self) -> bool {
        *self == Self::ONE
    }

    fn factors(&self) -> &Factors {
        self.rest.as_deref().unwrap_or_default()
    }

    /// How many factors its denominator has beyond the usual ones.
    pub(crate) fn unusual_factors(&self) -> usize {
        self.factors().len()
    }

    /// How many words it has on the heap.
    pub fn words(&self) -> usize {
        self.count.words() + self.factors().iter().map(|own| 6 + own.0.words()).sum::<usize>()
    }

    fn all_factors(&self) -> impl Iterator<Item = (Natural, u32)> {
        PRIMES.into_iter().map(Natural::from).zip(self.powers).chain(self.factors().iter().cloned())
    }

    /// About its logarithm to base 2.
    pub fn log2(&self) -> f64 {
        self.all_factors().fold(self.count.log2(), |log, (base, power)| log - base.log2() * f64::from(power))
    }

    /// The odds of both.
    #[must_use]
    pub fn times(&self, other: &Self) -> Self {
        Self {
            count: self.count.times(&other.count),
            powers: std::array::from_fn(|at| self.powers[at] + other.powers[at]),
            rest: match (&self.rest, &other.rest) {
                (Some(own), Some(others)) => merged([&own[..], others].concat(), |a, b| a + b),
                (own, others) => own.as_ref().or(others.as_ref()).cloned(),
            },
        }
    }

    #[inline]
    fn has_denominator_of(&self, other: &Self) -> bool {
        self.powers == other.powers && self.rest == other.rest
    }

    /// Adds the odds of another way.
    pub fn add(&mut self, mut other: Self) {
        if self.is_zero() {
            *self = other;
            return;
        }
        if !self.has_denominator_of(&other) {
            self.widen_for(&other);
            other.widen_for(self);
        }
        self.count.add(&other.count);
    }

    /// Adds other odds, `count` times over. `product` is a buffer.
    pub(crate) fn add_repeated(&mut self, other: &Self, count: &Natural, product: &mut Natural) {
        if !self.has_denominator_of(other) {
            return self.add(other.repeated(count));
        }
        product.copy_from(count);
        product.scale(&other.count);
        self.count.add(product);
    }

    /// Makes its denominator a multiple of another's.
    fn widen_for(&mut self, other: &Self) {
        if self.has_denominator_of(other) {
            return;
        }
        let mut missing = Natural::ONE;
        for (prime, (own, theirs)) in PRIMES.into_iter().zip(self.powers.iter_mut().zip(other.powers)) {
            if *own < theirs {
                missing.scale(&Natural::power(prime, theirs - std::mem::replace(own, theirs)));
            }
        }
        let mut lacks_factors = false;
        for (base, theirs) in other.factors() {
            let own = self.factors().binary_search_by(|own| own.0.cmp(base)).map_or(0, |at| self.factors()[at].1);
            if own < *theirs {
                missing.scale(&base.raised(theirs - own));
                lacks_factors = true;
            }
        }
        if lacks_factors {
            self.rest = merged([self.factors(), other.factors()].concat(), u32::max);
        }
        self.count.scale(&missing);
    }

    /// Brings it to lowest terms.
    pub(crate) fn reduce(&mut self) {
        for (prime, power) in PRIMES.into_iter().zip(&mut self.powers) {
            *power -= divide_out(&mut self.count, &prime.into(), *power);
        }
        let Some(rest) = self.rest.take() else { return };
        let (mut waiting, mut kept) = (rest.to_vec(), Vec::new());
        while let Some((base, mut power)) = waiting.pop() {
            power -= divide_out(&mut self.count, &base, power);
            match Some(power).filter(|&power| power > 0).map(|_| self.count.gcd(&base)) {
                Some(common) if !common.is_one() => waiting.extend([(base.over(&common), power), (common, power)]),
                _ => kept.push((base, power)),
            }
        }
        self.rest = merged(kept, |a, b| a + b);
    }

    fn denominator(&self) -> Natural {
        self.all_factors().fold(Natural::ONE, |product, (base, power)| product.times(&base.raised(power)))
    }

    /// 1 / (1 − it): how often a thing with these odds is tried until it fails. `None` if it never does.
    pub(crate) fn mean_tries_to_fail(mut self) -> Option<Self> {
        self.reduce();
        let all = self.denominator();
        Some(all.minus(&self.count))
            .filter(|failing| !failing.is_zero())
            .map(|failing| Self::one_among(failing).repeated(&all))
    }

    /// As a fraction in lowest terms.
    pub fn into_fraction(self) -> Fraction {
        self.with_sign(false)
    }

    fn with_sign(mut self, is_negative: bool) -> Fraction {
        self.reduce();
        Fraction::in_lowest_terms(is_negative, &self.count, &self.denominator())
    }

    /// The mean of numbers, in ten-thousandths, that have these odds.
    pub fn mean<'w>(values: impl Iterator<Item = (i64, &'w Self)>) -> Fraction {
        let mut mean = Mean::default();
        values.for_each(|(value, weight)| mean.add(&Mean::of(value), weight));
        mean.size.times(&Self::one_in(crate::math::ONE as u64, 1)).with_sign(mean.is_negative)
    }
}

/// A sum of whole numbers, each times its odds. Like a [`Weight`], it isn't reduced.
#[derive(Clone, Debug, Default)]
pub struct Mean {
    size: Weight,
    is_negative: bool,
}

impl Mean {
    /// That of a number that is certain.
    pub fn of(value: i64) -> Self {
        Self { size: Weight { count: value.unsigned_abs().into(), ..Weight::ZERO }, is_negative: value < 0 }
    }

    /// Adds another, which has these odds.
    pub fn add(&mut self, other: &Self, odds: &Weight) {
        if !other.size.is_zero() {
            self.add_signed(other.size.times(odds), other.is_negative);
        }
    }

    fn add_signed(&mut self, mut size: Weight, is_negative: bool) {
        if self.size.is_zero() || self.is_negative == is_negative {
            self.is_negative = is_negative;
            return self.size.add(size);
        }
        self.size.widen_for(&size);
        size.widen_for(&self.size);
        if self.size.count < size.count {
            std::mem::swap(&mut self.size, &mut size);
            self.is_negative = is_negative;
        }
        self.size.count = self.size.count.minus(&size.count);
        self.is_negative &= !self.size.is_zero();
    }

    /// How many words it has on the heap.
    pub fn words(&self) -> usize {
        self.size.words()
    }
}

impl PartialEq for Mean {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Mean {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let mut lead = self.clone();
        lead.add_signed(other.size.clone(), !other.is_negative);
        Some(match lead.is_negative {
            _ if lead.size.is_zero() => Ordering::Equal,
            true => Ordering::Less,
            false => Ordering::Greater,
        })
    }
}

//! `pow` on every engine and in the constant folder, against big integers.

use ledger_trust::print::decimal;
use num_bigint::BigInt;
use num_rational::BigRational;

use crate::{
    arithmetic::{LIMIT, ONE, SPLIT, check, edges, exact, held, interpret, pairs},
    support::{bundle, lines},
};

const POWER: &str = "pow(P * 100000 + Q, R * 100000 + S)";

fn facts((base, exponent): (i64, i64)) -> [i64; 4] {
    [base / SPLIT, base % SPLIT, exponent / SPLIT, exponent % SPLIT]
}

/// Requires each base and exponent to give its result.
fn check_everywhere(powers: &[((i64, i64), i64)]) {
    check("euclidean", &[(POWER.to_owned(), powers.iter().map(|&(pair, result)| (facts(pair), result)).collect())]);
    let line = |index: usize| {
        let [p, q, r, s] = facts(powers[index].0).map(decimal);
        format!("const C{index} = pow({p} * {SPLIT} + {q}, {r} * {SPLIT} + {s})")
    };
    let folded = bundle(&lines(powers.len(), line));
    assert_eq!(folded.catalog().constants.len(), powers.len());
    for ((pair, expected), (_, found)) in powers.iter().zip(&folded.catalog().constants) {
        assert_eq!(found, expected, "folding {pair:?}");
    }
}

#[test]
fn a_whole_power_is_exact_and_cut_once() {
    let bases = [edges(LIMIT), vec![9_999, 10_001, 10_500, -11_500, 300, 2 * ONE, 10 * ONE]].concat();
    let mut all = pairs("B", &bases, &[-47, -14, -3, -2, -1, 0, 1, 2, 3, 4, 7, 14, 46, 47, 200]);
    all.extend(pairs("B", &[9_999, -10_003, 10_300], &[-701, 1_000]));
    let power = |(base, times): (i64, i64)| {
        let result = if base == 0 { i64::from(times == 0) * ONE } else { held(exact(base).pow(times as i32)) };
        ((base, times * ONE), result)
    };
    check_everywhere(&Vec::from_iter(all.into_iter().map(power)));
}

#[test]
fn a_vast_exponent_gives_nothing_one_or_the_limit() {
    let (even, odd) = (LIMIT, LIMIT - ONE);
    let powers = [
        ((ONE, even), ONE),
        ((-ONE, even), ONE),
        ((-ONE, -odd), -ONE),
        ((ONE + 1, even), LIMIT),
        ((-ONE - 1, odd), -LIMIT),
        ((ONE + 1, -even), 0),
        ((ONE - 1, odd), 0),
        ((ONE - 1, -odd), LIMIT),
        ((ONE + 1, odd + 1), LIMIT),
        ((ONE, odd + 1), ONE),
        ((-ONE, odd + 1), 0),
    ];
    // The lanes leave a short batch to the interpreter.
    check_everywhere(&powers.repeat(4));
}

#[test]
fn any_other_power_is_exact_where_it_has_four_places() {
    let mut powers = Vec::new();
    for (root, degree) in
        pairs("B", &[1_000, 5_000, 11_000, 15_000, 2 * ONE, 7 * ONE, 10 * ONE, 31_700], &[2, 4, 5, 8, 10, 16])
    {
        let fits = |times: i64| {
            Some(exact(root).pow(times as i32)).map(|it| (held(it.clone()), it)).filter(|it| exact(it.0) == it.1)
        };
        for times in [-3, -1, 1, 3, 7, 13] {
            powers
                .extend(fits(degree).zip(fits(times)).map(|(base, result)| ((base.0, times * ONE / degree), result.0)));
        }
    }
    assert!(powers.len() > 80, "only {} have four places", powers.len());
    check_everywhere(&powers);
}

/// Whether `found` is within 0.0001, or one part in 10^12, of the true power. Both sides are raised to the exponent's
/// denominator, which leaves only whole powers.
fn is_near((base, exponent): (i64, i64), found: i64) -> bool {
    let (times, degree) = exact(exponent).into_raw();
    let raised = |value: BigRational, times: &BigInt| value.pow(i32::try_from(times).unwrap());
    let (truth, slack) = (raised(exact(base), &times), exact(1).max(exact(found) / BigInt::from(10i64.pow(12))));
    let low = raised((exact(found) - &slack).max(exact(0)), &degree);
    let high = raised(exact(found) + slack, &degree);
    let at_most = |a: &BigRational, b: &BigRational| a.numer() * b.denom() <= b.numer() * a.denom();
    at_most(&low, &truth) && (found == LIMIT || at_most(&truth, &high))
}

#[test]
fn any_other_power_is_near_the_truth_and_the_same_everywhere() {
    let mut all =
        pairs("B", &edges(LIMIT), &[-25_000, -5_000, -100, 100, 3_300, 5_000, 9_900, 12_500, 35_000, 465_000]);
    all.extend([(3 * ONE, 3_333), (10_001, 10_005_000), (9_999, -10_005_000)]);
    let results = interpret(POWER, &Vec::from_iter(all.iter().copied().map(facts)));
    for (&pair, &found) in all.iter().zip(&results) {
        assert!(if pair.0 > 0 { is_near(pair, found) } else { found == 0 }, "{pair:?} gave {found}");
    }
    assert!(
        is_near((2 * ONE, 5_000), 14_143) && !is_near((2 * ONE, 5_000), 14_144) && !is_near((2 * ONE, 5_000), 14_141)
    );
    check_everywhere(&Vec::from_iter(all.into_iter().zip(results)));
}

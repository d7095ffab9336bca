//! Numbers, their ranges, fractions, and the draw generator.

use ledger_vm::draws::{DRAW_STEP, draw, first_stream};
use ledger_vm::math::{Binary, ONE, RESULT_LIMIT, Range, STORED_LIMIT, Word};
use ledger_vm::{Fraction, Number, ParseNumberError};

#[test]
fn texts_parse_and_print() {
    for (text, printed) in [("12", "12"), ("-0.50", "-0.5"), ("1_000", "1000"), ("12.34%", "0.1234"), ("0", "0")] {
        assert_eq!(text.parse::<Number>().unwrap().to_string(), printed);
    }
    assert_eq!(format!("{:+}", Number::from(75)), "+75");
}

#[test]
fn bad_texts_say_why() {
    assert_eq!("0.00001".parse::<Number>(), Err(ParseNumberError::TooPrecise));
    assert_eq!("1.234%".parse::<Number>(), Err(ParseNumberError::TooPrecise));
    assert_eq!("99999999999999999999".parse::<Number>(), Err(ParseNumberError::TooLarge));
    for text in ["", "-", ".5", "1.", "0,5", "1e3", "_1"] {
        assert_eq!(text.parse::<Number>(), Err(ParseNumberError::Malformed), "{text:?}");
    }
}

#[test]
fn every_result_is_within_its_range() {
    use Binary::*;
    let values = [-RESULT_LIMIT, -STORED_LIMIT, -3 * ONE, -1, 0, 1, 2, 7, ONE, 15_000, STORED_LIMIT, RESULT_LIMIT];
    let spans = || (0..values.len()).flat_map(|low| (low..values.len()).map(move |high| low..=high));
    let range = |values: &[i64]| values.iter().map(|&value| Range::from(value)).reduce(Range::join).unwrap();
    for (left, right) in spans().flat_map(|left| spans().map(move |right| (left.clone(), right))) {
        let (left, right) = (&values[left], &values[right]);
        let by_constants = if matches!(right, [(1..)]) { &[Quotient, Hold, ShiftBits][..] } else { &[] };
        let any = [Add, Sub, Times, Min, Max, And, Or, Xor, Less, Equal, ShiftRight, Product, Ratio];
        for &op in any.iter().chain(by_constants) {
            let bounds = range(left).apply(op, range(right));
            for found in left.iter().flat_map(|&a| right.iter().map(move |&b| Range::from(op.apply(a, b)))) {
                assert!(bounds.covers(found) && bounds.whole <= found.whole, "{op:?} of {left:?} and {right:?}");
            }
        }
    }
}

/// Without the retry, a size of 3 × 2^30 would make a third of the values twice as likely as the rest.
#[test]
fn uneven_sizes_have_no_bias() {
    for size in [3 << 30, 3 << 44] {
        let mut counts = [0u32; 3];
        for index in 0..30_000u64 {
            let value = draw(index.wrapping_mul(DRAW_STEP), size);
            assert!(value < size);
            counts[(value % 3) as usize] += 1;
        }
        assert!(counts.iter().all(|count| count.abs_diff(10_000) < 400), "{counts:?}");
    }
}

#[test]
fn neighbouring_seeds_and_units_share_no_stream() {
    let streams: std::collections::BTreeSet<u64> =
        (0..64).flat_map(|seed| (0..64).map(move |serial| first_stream(seed, serial))).collect();
    assert_eq!(streams.len(), 64 * 64);
}

#[test]
fn decimals_round_halves_up() {
    for (numerator, denominator, text) in [(1, 8, "0.13"), (-1, 8, "-0.12"), (-1, 300, "0.00"), (7, 1, "7.00")] {
        assert_eq!(format!("{:.2}", Fraction::new(numerator, denominator).unwrap()), text);
    }
}

#[test]
fn fractions_past_a_float_still_convert_and_compare() {
    let (mut tiny, third) = (Fraction::ONE, Fraction::new(1, 3).unwrap());
    (0..800).for_each(|_| tiny = &tiny * &third);
    let nearly = &third - &tiny;
    assert!(nearly < third && nearly.to_ratio().is_none());
    assert!((nearly.to_f64() - 1.0 / 3.0).abs() < 1e-15);
    assert_eq!((tiny.to_f64(), (&nearly + &tiny).to_ratio()), (0.0, Some((1, 3))));
}

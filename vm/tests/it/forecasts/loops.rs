//! Forecasts of `repeat until`, whose states may recur.

use ledger_vm::{ForecastError, Forecaster, Fraction};

use super::{Field, ratio};

/// The mean of the actor's `Score`, with these lines in its archetype and in its ability.
fn mean_score(rules: &str, body: &str) -> Result<Fraction, ForecastError> {
    let hero = "archetype Hero\n  base MaxHealth 20\n  full Health\n  grants Act";
    let it = Field::new(&format!("{hero}\n{rules}\nability Act\n  target one enemy\n{body}\n"), 2);
    Forecaster::new().distribution(&it.world, it.order(), it.score(0)).map(|answer| answer.mean().clone())
}

#[test]
fn a_reroll_with_no_last_throw_is_exact() {
    let body = "  let face = 1d6\n  repeat until face > 2\n    set face = 1d6\n  set holder.Score = face";
    assert_eq!(mean_score("", body), Ok(ratio(9, 2)));
}

#[test]
fn a_walk_through_the_world_that_comes_back_is_exact() {
    let body = "  repeat until holder.Score = 3 or holder.Score = -1\n    set holder.Score = holder.Score + (if chance(2 in 3) then 1 else -1)";
    // From 1 of 4, with odds of two to one, the far end is reached 8 times in 15.
    assert_eq!(mean_score("", body), Ok(ratio(8 * 3 - 7, 15)));
}

#[test]
fn so_is_one_in_a_before_block() {
    let rules = "  before damaged\n    let face = 1\n    repeat until face > 1\n      set face = 1d4\n    set other.Score = face";
    assert_eq!(mean_score(rules, "  deal 1 to target"), Ok(ratio(3, 1)));
}

#[test]
fn one_that_may_never_end_is_too_wide() {
    let stuck = "  let face = 1\n  repeat until face = 3\n    if face = 1\n      set face = 1d3";
    let growing = "  repeat until chance(1 in 2)\n    give Score 1 to holder";
    for body in [stuck, growing] {
        assert_eq!(mean_score("", body), Err(ForecastError::TooWide));
    }
}

//! A ready opponent.

use ledger_vm::{Number, Opponent};

use crate::{
    error::{Fallible, LedgerResult},
    forecasts::{LedgerMeasure, measure_of},
    memory::{Growing, OutGrowing, array, growing, growing_list},
    questions::{LedgerOption, as_options},
    values::{LedgerNumber, LedgerUnit, choice, some_unit},
    world::{Contents, LedgerWorld, with_contents},
};

/// How an opponent picks among a unit's options.
#[repr(u32)]
pub enum LedgerMethod {
    /// Any order, evenly. It passes only when there is none.
    Random = 0,
    /// The order after which the exact mean of its goal is highest, if that is a gain. One whose forecast needs more steps than
    /// the `budget` is sampled instead.
    Best = 1,
    /// The option that ends best for its goal over as many playouts as the `budget`, in which every unit plays at random. What it
    /// picks may improve between releases.
    Search = 2,
}

/// An opponent. It keeps nothing between calls.
#[repr(C)]
pub struct LedgerOpponent {
    pub size: usize,
    /// A `LedgerMethod`.
    pub method: u32,
    pub budget: u32,
    /// That of its own draws. Give another for each choice.
    pub seed: u64,
    /// Its goal is the sum of these measures, each times its weight. With none, it is the life of the unit's side less that of the others.
    pub measures: *const LedgerMeasure,
    pub weights: *const LedgerNumber,
    pub measure_count: usize,
    /// How many rounds a playout lasts after the unit's present turn. A round ends with its next.
    pub rounds: u32,
    /// Any but 0 has no turn started or ended in a playout.
    pub has_no_turns: u8,
    /// The ticks that pass in each round, and after an order that `Best` weighs.
    pub ticks: u64,
    /// Who acts in a playout, in a ring. With none, each living unit that has a side does, in unit order.
    pub turn_order: *const LedgerUnit,
    pub turn_count: usize,
}

// SAFETY: it starts with its size, and holds only integers and pointers.
unsafe impl Growing for LedgerOpponent {}

unsafe fn read_opponent(opponent: *const LedgerOpponent) -> Fallible<Opponent> {
    use LedgerMethod::{Best, Random, Search};
    let given = growing(opponent, "opponent")?;
    let mut opponent = match choice(given.method, [Random, Best, Search], "LedgerMethod")? {
        Random => Opponent::random(given.seed),
        _ if given.budget == 0 => return Err(LedgerResult::LedgerErrorArgument.because("the opponent's budget is 0")),
        Best => Opponent::best(given.budget.into(), given.seed),
        Search => Opponent::search(given.budget, given.seed),
    };
    let (weights, mut goal) = (array(given.weights, given.measure_count, "weights")?, Vec::new());
    for (measure, &weight) in growing_list(given.measures, given.measure_count, "measures")?.zip(weights) {
        goal.push((measure_of(&measure?)?, Number::from_raw(weight)));
    }
    let turns = array(given.turn_order, given.turn_count, "turn_order")?.iter().map(|&unit| some_unit(unit));
    opponent.set_turn_order(&turns.collect::<Fallible<Vec<_>>>()?);
    opponent.set_goal(&goal);
    opponent.set_rounds(given.rounds, given.ticks);
    opponent.set_turns(given.has_no_turns == 0);
    Ok(opponent)
}

/// Picks a unit's next order, without changing the world or seeing its draws. The option's `ability` is 0 if it passes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_choose(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    opponent: *const LedgerOpponent,
    option: *mut LedgerOption,
) -> LedgerResult {
    with_contents(world, |Contents { world, offered, .. }| {
        let (out, offer) =
            (OutGrowing::new(option, "option")?, read_opponent(opponent)?.choose(world, some_unit(unit)?)?);
        out.set(as_options(offer.as_slice(), offered).next().unwrap_or_default())
    })
}

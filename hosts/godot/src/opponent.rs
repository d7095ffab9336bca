//! A ready opponent.

use godot::prelude::*;
use ledger_vm::{Number, Opponent, UnitId};

use crate::{
    bundle::Rules,
    error::{Failure, Fallible},
    forecast::LedgerMeasure,
    values::{Unit, Untyped, some_units},
};

/// Picks a unit's orders, for a world's `choose`. It keeps nothing between choices.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LedgerOpponent {
    make: Box<dyn Fn(u64) -> Opponent>,
    goal: Vec<(Option<Gd<LedgerMeasure>>, Number)>,
    rounds: Option<(u32, u64)>,
    has_turns: bool,
    turn_order: Vec<UnitId>,
}

fn count(value: i64, least: u32, name: &str) -> Fallible<u32> {
    let count = u32::try_from(value).ok().filter(|&count| count >= least);
    count.ok_or_else(|| Failure::new(format!("`{name}` must be from {least} to {}, not {value}", u32::MAX)))
}

impl LedgerOpponent {
    fn new(make: impl Fn(u64) -> Opponent + 'static) -> Option<Gd<Self>> {
        let (goal, turn_order) = Default::default();
        Some(Gd::from_object(Self { make: Box::new(make), goal, rounds: None, has_turns: true, turn_order }))
    }

    pub fn resolve(&self, rules: &Rules, seed: u64) -> Fallible<Opponent> {
        let goal =
            self.goal.iter().map(|(measure, weight)| Ok((LedgerMeasure::resolve(measure.clone(), rules)?, *weight)));
        let mut opponent = (self.make)(seed);
        opponent.set_goal(&goal.collect::<Fallible<Vec<_>>>()?);
        self.rounds.inspect(|&(rounds, ticks)| opponent.set_rounds(rounds, ticks));
        opponent.set_turns(self.has_turns);
        opponent.set_turn_order(&self.turn_order);
        Ok(opponent)
    }
}

#[godot_api]
impl LedgerOpponent {
    /// One that takes any order, evenly, and passes only when there is none.
    #[func]
    fn random() -> Option<Gd<Self>> {
        Self::new(Opponent::random)
    }

    /// One that takes the order after which the exact mean of its goal is highest, if that is a gain. An order whose forecast
    /// needs more than so many steps is sampled instead.
    #[func]
    fn best(steps: i64) -> Fallible<Option<Gd<Self>>> {
        count(steps, 1, "steps").map(|steps| Self::new(move |seed| Opponent::best(steps.into(), seed)))
    }

    /// One that plays on so many times in all, with every unit playing at random, and takes the option that ends best for its
    /// goal. What it picks may improve between releases.
    #[func]
    fn search(playouts: i64) -> Fallible<Option<Gd<Self>>> {
        count(playouts, 1, "playouts").map(|playouts| Self::new(move |seed| Opponent::search(playouts, seed)))
    }

    /// Adds a measure, times its weight, to its goal. With none, that is the life of the unit's side less that of the others.
    #[func]
    fn add_goal(&mut self, measure: Option<Gd<LedgerMeasure>>, weight: Variant) -> Fallible<()> {
        weight.read_number().map(|weight| self.goal.push((measure, weight)))
    }

    /// Sets how many rounds a playout lasts, and the ticks that pass in each; 3 and 0 at first. A round ends with the unit's own
    /// next turn. `best` lets as many ticks pass as one round has.
    #[func]
    fn set_rounds(&mut self, rounds: i64, ticks: i64) -> Fallible<()> {
        self.rounds = Some((count(rounds, 0, "rounds")?, count(ticks, 0, "ticks")?.into()));
        Ok(())
    }

    /// Sets whether turns are started and ended in a playout, as they are at first.
    #[func]
    fn set_turns(&mut self, has_turns: bool) {
        self.has_turns = has_turns;
    }

    /// Sets who acts in a playout, in a ring. With none, each living unit that has a side does, in unit order.
    #[func]
    fn set_turn_order(&mut self, units: PackedArray<Unit>) -> Fallible<()> {
        self.turn_order = some_units(&units)?;
        Ok(())
    }
}

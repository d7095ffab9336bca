//! Whether a battle is over, and what its scripts make of it.

use ledger_vm::{Number, Overruns, UnitId, World, internals::Value};

use super::Battle;
use crate::{
    limits::Meter,
    linked::{Linked, as_number, as_unit},
    stage::Checked,
    terms::Terms,
};

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ending {
    /// The side of a `win` line, or the one that has living units, if it came to that.
    pub winner: Option<UnitId>,
    /// The number of rounds begun.
    pub rounds: u32,
}

/// Room for a course to work in. Only its variables decide anything, so one serves any number of courses of a battle.
#[derive(Debug)]
pub(crate) struct Referee {
    /// The battle's variables, with `round` as it was last [set](Self::set_round).
    pub variables: Vec<Value>,
    pub parameters: Vec<Value>,
    pub terms: Terms,
    /// Plan lines are counted in it.
    pub meter: Meter,
    /// The [index](super::plans::PlanLine::index) of the plan line that was last picked, and how often each has been done.
    pub line: usize,
    pub fired: Vec<u64>,
    /// Two units that were last seen alive on different sides, which saves a search for as long as they are.
    rivals: Option<[UnitId; 2]>,
    /// The side of the last unit that the latest search found.
    last_side: Option<UnitId>,
}

impl Referee {
    pub fn new(battle: &Battle) -> Self {
        let (parameters, terms, meter) = Default::default();
        let (variables, fired) = (battle.variables.clone(), vec![0; battle.plan_lines().count()]);
        Self { variables, parameters, terms, meter, line: 0, fired, rivals: None, last_side: None }
    }

    #[inline(always)]
    pub fn set_round(&mut self, battle: &Battle, round: u32) {
        self.variables[battle.round_slot] = Value::Number(Number::from_raw(i64::from(round) * Number::ONE.raw()));
    }

    /// If the battle is over, who has won it: the side of the first `win` line that holds, or else the only one with living units.
    #[inline(always)]
    pub fn verdict(&mut self, battle: &Battle, world: &mut World) -> Checked<Option<Option<UnitId>>> {
        for win in &battle.wins {
            if let &[Value::Condition(true), side] = win.call(world, None, &self.variables, &mut self.parameters)? {
                return Ok(Some(as_unit(side)));
            }
        }
        let has_rivals = self.rivals.is_some_and(|pair| world.are_living_enemies(pair)) || self.find_rivals(world);
        Ok((!has_rivals).then_some(self.last_side))
    }

    /// Whether there is a verdict, or a failure in finding one.
    #[inline(always)]
    pub fn is_decided(&mut self, battle: &Battle, world: &mut World) -> bool {
        !matches!(self.verdict(battle, world), Ok(None))
    }

    /// Counts a block of a pause or of a turn's end, and says whether it has to be the last.
    #[inline(always)]
    pub fn should_stop(&mut self, battle: &Battle, world: &mut World, overruns: Overruns) -> bool {
        self.meter.note(world);
        self.meter.is_past(&battle.context.limits) || !overruns.is_empty() || self.is_decided(battle, world)
    }

    /// Says whether there are any. It picks the last units, which plans that go by unit order leave alone the longest.
    fn find_rivals(&mut self, world: &World) -> bool {
        let mut last: Option<(UnitId, UnitId)> = None;
        self.rivals = None;
        world.visit_living(|unit, _, side| {
            if let Some((rival, its_side)) = side.and_then(|side| last.replace((unit, side)))
                && Some(its_side) != side
            {
                self.rivals = Some([rival, unit]);
            }
        });
        self.last_side = last.map(|(_, side)| side);
        self.rivals.is_some()
    }

    /// The number that a script gives; 1 or 0 for a condition.
    pub fn number(&mut self, script: &Linked, world: &mut World, holder: Option<UnitId>) -> Checked<Number> {
        Ok(as_number(script.call(world, holder, &self.variables, &mut self.parameters)?[0]))
    }

    /// Gives `read` the variables as a script sees them once the battle has ended.
    pub fn at_end<T>(&mut self, battle: &Battle, ending: Ending, read: impl FnOnce(&mut Self) -> T) -> T {
        let slots = [battle.round_slot, battle.winner_slot];
        let before = slots.map(|slot| self.variables[slot]);
        self.set_round(battle, ending.rounds);
        self.variables[battle.winner_slot] = Value::Unit(ending.winner);
        let result = read(self);
        slots.into_iter().zip(before).for_each(|(slot, value)| self.variables[slot] = value);
        result
    }

    /// How well a battle has ended for a unit that plays by itself, in ten-thousandths.
    pub fn score(&mut self, battle: &Battle, world: &mut World, goal: Goal, ending: Ending) -> Checked<i64> {
        Ok(match goal {
            Goal::Win(side) => i64::from(side.is_some() && side == ending.winner) * Number::ONE.raw(),
            Goal::By(plan, unit) => {
                let by = battle.policy(plan).by.as_ref().expect("a goal is made from its policy");
                self.at_end(battle, ending, |own| own.number(by, world, Some(unit)))?.raw()
            }
        })
    }
}

/// What a unit that plays by itself wants of the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    /// That this side wins.
    Win(Option<UnitId>),
    /// The most of a plan's `by`, for this unit.
    By(u16, UnitId),
}

impl Goal {
    pub fn of(battle: &Battle, world: &World, unit: UnitId, plan: u16) -> Self {
        if battle.policy(plan).by.is_some() { Self::By(plan, unit) } else { Self::Win(world.side(unit).ok().flatten()) }
    }
}

/// What a unit's life pool holds, if there is one.
#[inline(always)]
fn life(world: &World, unit: UnitId) -> Option<Number> {
    world.pool(unit, world.bundle().life_pool()?).ok()
}

/// Whether it lives with no life in it, as a side does.
#[inline(always)]
pub(crate) fn is_marker(world: &World, unit: UnitId) -> bool {
    life(world, unit) == Some(Number::ZERO) && world.is_alive(unit)
}

/// Shows `visit` each living unit that has a side and is no marker, with that side and its life.
#[inline(always)]
pub(crate) fn visit_survivors(world: &World, mut visit: impl FnMut(UnitId, UnitId, Number)) {
    world.visit_living(|unit, _, side| {
        if let Some(side) = side.filter(|_| !is_marker(world, unit)) {
            visit(unit, side, life(world, unit).unwrap_or_default());
        }
    });
}

impl Battle {
    /// Whether it has ended for no better reason than its `rounds`.
    pub(crate) fn is_cut_off(&self, ending: Ending, world: &World) -> bool {
        let is_last = self.has_turns && ending.winner.is_none() && ending.rounds == self.rounds;
        is_last && Referee::new(self).find_rivals(world)
    }
}

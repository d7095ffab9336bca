//! One long seeded war, over `war.ledger` or `real-time.ledger`, that must end in the same state on every machine and engine.
//!
//! This crate's test plays it on each engine of the machine at hand; `.ci/cross` plays it on others.

#[cfg(target_arch = "wasm32")]
mod wasm;

use std::error::Error;

use ledger_vm::{
    AbilityId, Batch, Bundle, EventId, Forecaster, Measure, Number, Order, Outcome, Point, Target, TargetKind, UnitId,
    World,
};

const ROUNDS: u32 = 30;
/// Auras among so many make a round several times dearer.
const REAL_TIME_ROUNDS: u32 = 5;
/// Enough for range queries to use the grid.
const ARMY: usize = 150;
/// Enough for most orders of a batch not to collide.
const CROWD: usize = 900;
const FIELD: i64 = 24;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

/// Plays the war, and gives its last state hash and a checksum of every outcome, forecast, hash and save on the way.
///
/// `interlude` is called again and again as it goes, for whatever must not change the result.
pub fn play(bundle: &Bundle, interlude: impl FnMut(&mut World)) -> Fallible<String> {
    let mut world = World::new(bundle, 0x5eed);
    world.set_step_limit(1_200);
    world.set_fact(bundle.fact("Sight")?, None, None, 1)?;
    let sides = (0..3).map(|_| world.make(bundle.archetype("Side")?).finish()).collect::<Result<_, _>>()?;
    let mut war = War { bundle, world, sides, interlude, choices: 1, checksum: 0 };
    let is_real_time = bundle.all::<EventId>().len() > 0;
    for _ in 0..if is_real_time { REAL_TIME_ROUNDS } else { ROUNDS } {
        war.reinforce()?;
        war.take_turns()?;
        war.volley()?;
        war.pass_time();
    }
    if !is_real_time {
        war.firefight()?;
    }
    Ok(format!("state {:016x} history {:016x}", war.world.state_hash(), war.checksum))
}

/// Plays the war, saving the world and loading it again at each interlude.
pub fn play_through_saves(bundle: &Bundle) -> Fallible<String> {
    play(bundle, |world| *world = World::load(bundle, &world.save()).expect("a fresh save loads").0)
}

struct War<'a, F> {
    bundle: &'a Bundle,
    world: World,
    sides: Vec<UnitId>,
    interlude: F,
    /// The generator behind the players' choices, apart from the world's own draws.
    choices: u64,
    checksum: u64,
}

impl<F: FnMut(&mut World)> War<'_, F> {
    fn below(&mut self, bound: usize) -> usize {
        self.choices = self.choices.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((self.choices >> 33) % bound as u64) as usize
    }

    fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn number(&mut self, bound: i64) -> Number {
        Number::from_raw(self.below((bound * Number::ONE.raw()) as usize) as i64)
    }

    fn point(&mut self) -> Point {
        let half = Number::from_raw(FIELD * Number::ONE.raw() / 2);
        Point::new(self.number(FIELD) - half, self.number(FIELD) - half)
    }

    fn note(&mut self, bytes: &[u8]) {
        let absorb = |sum: u64, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        self.checksum = bytes.iter().fold(self.checksum, absorb);
    }

    fn note_outcome(&mut self, outcome: Outcome) -> Fallible {
        let band = outcome.band().map(|band| self.bundle.name(band)).transpose()?;
        self.note(outcome.refusal().map_or(band.unwrap_or("done"), |refusal| refusal.name()).as_bytes());
        Ok(())
    }

    fn fighters(&self) -> Vec<UnitId> {
        self.world.units().filter(|unit| !self.sides.contains(unit)).collect()
    }

    fn recruit(&mut self, archetype: &str) -> Fallible<UnitId> {
        let bundle = self.bundle;
        let (side, vigour, place) = (self.one_of(&self.sides.clone()), self.number(20), self.point());
        let making = self.world.make(bundle.archetype(archetype)?).link(bundle.link("team")?, side);
        Ok(making.base(bundle.stat("Vigour")?, vigour).at(place).finish()?)
    }

    /// Clears away some of the dead, so that slots are used again, and brings the army back up to strength.
    fn reinforce(&mut self) -> Fallible {
        let bundle = self.bundle;
        for unit in self.fighters() {
            if !self.world.is_alive(unit) && self.below(3) == 0 {
                self.world.unmake(unit)?;
            }
        }
        for _ in self.fighters().len()..ARMY {
            let archetype = self.one_of(&["Soldier", "Soldier", "Mage"]);
            self.recruit(archetype)?;
        }
        let fighters = self.fighters();
        for _ in 0..20 {
            let (from, to, answer) = (self.one_of(&fighters), self.one_of(&fighters), self.number(2));
            self.world.set_fact(bundle.fact("Cover")?, None, to, answer)?;
            self.world.set_fact(bundle.fact("Sight")?, from, to, 0)?;
        }
        (self.interlude)(&mut self.world);
        Ok(())
    }

    fn take_turns(&mut self) -> Fallible {
        let fighters = self.fighters();
        for (index, &actor) in fighters.iter().enumerate() {
            if !self.world.contains(actor) {
                continue;
            }
            self.world.start_turn(actor)?;
            let abilities: Vec<AbilityId> = self.world.abilities(actor)?.collect();
            for _ in 0..2 {
                let ability = self.one_of(&abilities);
                let target = match self.bundle.target_kind(ability)? {
                    TargetKind::Point | TargetKind::Cell => self.point().into(),
                    TargetKind::Unit { .. } => self.one_of(&fighters).into(),
                    _ => Target::Nothing,
                };
                let outcome = self.world.order(Order::new(actor, ability).at(target))?;
                self.note_outcome(outcome)?;
            }
            if index % 64 == 63 {
                (self.interlude)(&mut self.world);
            }
            if self.world.contains(actor) {
                self.world.end_turn(actor)?;
            }
        }
        Ok(())
    }

    fn volley(&mut self) -> Fallible {
        let (bundle, actors) = (self.bundle, self.fighters());
        let targets: Vec<UnitId> = actors.iter().map(|_| self.one_of(&actors)).collect();
        let covers: Vec<Number> = actors.iter().map(|_| self.number(2)).collect();
        let points: Vec<Point> = actors.iter().map(|_| self.point()).collect();
        let (slash, health) = (bundle.ability("Slash")?, bundle.pool("Health")?);
        let slash = |at: usize| Order::new(actors[at], slash).at(targets[at]);
        let at = (0..actors.len()).find(|&at| self.world.check(slash(at)) == Ok(None)).unwrap_or(0);
        let health = Forecaster::new().distribution(&self.world, slash(at), Measure::Pool(targets[at], health));
        self.note(health.map(|health| health.mean().to_string()).unwrap_or_default().as_bytes());

        let shots = Batch::new(bundle.ability("Shoot")?, &actors).at_units(&targets);
        let walks = Batch::new(bundle.ability("Walk")?, &actors).at_points(&points);
        let mut outcomes = Vec::new();
        for batch in [shots.with_fact(bundle.fact("Cover")?, &covers), walks] {
            self.world.order_batch(&batch, &mut outcomes)?;
            outcomes.iter().try_for_each(|&outcome| self.note_outcome(outcome))?;
            (self.interlude)(&mut self.world);
        }
        Ok(())
    }

    /// The army's triggers send most orders of a batch through the interpreter. A crowd with few rules keeps them in
    /// lanes and native code.
    fn firefight(&mut self) -> Fallible {
        self.fighters().into_iter().try_for_each(|unit| self.world.unmake(unit))?;
        (0..CROWD).try_for_each(|_| self.recruit("Creature").map(drop))?;
        for _ in 0..4 {
            self.volley()?;
            self.pass_time();
        }
        Ok(())
    }

    fn pass_time(&mut self) {
        let ticks = 1 + self.below(12) as u64;
        let overruns = self.world.advance(ticks).count();
        self.note(&overruns.to_le_bytes());
        self.note(&self.world.state_hash().to_le_bytes());
        self.note(&self.world.save());
    }
}

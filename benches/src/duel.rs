//! Gives Ledger a workload in which every unit uses one ability on one enemy each round.

use std::ops::Range;

use ledger_vm::{AbilityId, Batch, Event, FactId, Logging, Number, Order, Outcome, UnitId, World};

use crate::{
    Contender, Engine,
    rules::{self, Field},
};

/// The orders that a game with the log on gives between two readings of it.
const FRAME: usize = 1024;

/// The world and its orders, with `FACTS` facts for each.
pub struct Duel<const FACTS: usize> {
    /// The world.
    pub field: Field,
    /// Whom each unit of the field aims at.
    pub targets: Vec<UnitId>,
    engine: Engine,
    ability: AbilityId,
    facts: [(FactId, Vec<Number>); FACTS],
    damage_pools: &'static [&'static str],
    /// How many times the peer's damage these rules deal.
    factor: u64,
    outcomes: Vec<Outcome>,
}

impl<const FACTS: usize> Duel<FACTS> {
    /// `targets` and each column of `facts` have an entry for each unit of the field.
    pub fn new(
        field: Field,
        engine: Engine,
        ability: &str,
        targets: impl Iterator<Item = u32>,
        facts: [(&str, Vec<Number>); FACTS],
        damage_pools: &'static [&'static str],
    ) -> Self {
        let bundle = field.world.bundle();
        Self {
            engine,
            ability: bundle.ability(ability).expect("a known ability"),
            targets: targets.map(|target| field.units[target as usize]).collect(),
            facts: facts.map(|(name, answers)| (bundle.fact(name).expect("a known fact"), answers)),
            damage_pools,
            factor: 1,
            outcomes: Vec::new(),
            field,
        }
    }

    /// For rules that should deal twice the peer's damage: its total is halved to match.
    pub fn doubled(self) -> Self {
        Self { factor: 2, ..self }
    }

    /// Adds a unit at `x` that gives no orders and is nobody's target.
    pub fn with_bystander(mut self, archetype: &str, x: f32) -> Self {
        let world = &mut self.field.world;
        let archetype = world.bundle().archetype(archetype).expect("a known archetype");
        world.make(archetype).at(rules::point(x, 0.0)).finish().expect("room for a unit");
        self
    }

    /// Turns the log on.
    pub fn logged(mut self) -> Logged<FACTS> {
        self.field.world.set_logging(Logging::Events);
        Logged { duel: self, damage: 0 }
    }

    /// Gives these units' orders, and says how many were carried out.
    fn order(&mut self, units: Range<usize>) -> u64 {
        let world = &mut self.field.world;
        let (actors, targets) = (&self.field.units[units.clone()], &self.targets[units.clone()]);
        let facts = self.facts.each_ref().map(|(fact, answers)| (*fact, &answers[units.clone()]));
        if self.engine.takes_batches() {
            let batch = Batch::new(self.ability, actors).at_units(targets);
            let batch = facts.iter().fold(batch, |batch, &(fact, answers)| batch.with_fact(fact, answers));
            world.order_batch(&batch, &mut self.outcomes).expect("ids of this bundle");
            return self.outcomes.iter().filter(|outcome| outcome.is_done()).count() as u64;
        }
        let mut done = 0;
        for (index, (&actor, &target)) in actors.iter().zip(targets).enumerate() {
            let facts = facts.map(|(fact, answers)| (fact, answers[index]));
            let outcome = world.order(Order::new(actor, self.ability).at(target).with_facts(&facts));
            done += u64::from(outcome.expect("ids of this bundle").is_done());
        }
        done
    }
}

impl<const FACTS: usize> Contender for Duel<FACTS> {
    fn round(&mut self) -> u64 {
        self.order(0..self.targets.len())
    }

    fn totals(&self) -> Vec<u64> {
        vec![self.field.lost(self.damage_pools) / self.factor]
    }

    fn world(&mut self) -> Option<&mut World> {
        Some(&mut self.field.world)
    }
}

/// A duel whose events are read after each frame, as a game would to show them.
pub struct Logged<const FACTS: usize> {
    duel: Duel<FACTS>,
    /// What the events have told of.
    damage: u64,
}

impl<const FACTS: usize> Contender for Logged<FACTS> {
    fn round(&mut self) -> u64 {
        let (count, mut done, mut ordered, mut bands) = (self.duel.targets.len(), 0, 0, 0);
        for first in (0..count).step_by(FRAME) {
            done += self.duel.order(first..count.min(first + FRAME));
            for event in self.duel.field.world.drain_events() {
                match event {
                    Event::Ordered { .. } => ordered += 1,
                    Event::Entered { .. } => bands += 1,
                    Event::Damaged { amount, .. } => self.damage += amount.whole() as u64,
                    // Or the compiler might never build it.
                    other => drop(std::hint::black_box(other)),
                }
            }
        }
        assert_eq!([ordered, bands], [done; 2], "the log tells of each order and its band");
        done
    }

    fn totals(&self) -> Vec<u64> {
        assert_eq!(self.duel.totals(), [self.damage], "the log tells of all the damage");
        vec![self.damage]
    }

    fn world(&mut self) -> Option<&mut World> {
        self.duel.world()
    }
}

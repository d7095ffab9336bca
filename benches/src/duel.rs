//! Gives Ledger a workload in which every unit uses one ability on one enemy each round.

use ledger_vm::{AbilityId, Batch, FactId, Number, Order, Outcome, UnitId};

use crate::{Contender, Engine, rules::Field};

/// The world and its orders, with `FACTS` facts for each.
pub struct Duel<const FACTS: usize> {
    /// The world.
    pub field: Field,
    engine: Engine,
    ability: AbilityId,
    targets: Vec<UnitId>,
    facts: [(FactId, Vec<Number>); FACTS],
    damage_pools: &'static [&'static str],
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
            outcomes: Vec::new(),
            field,
        }
    }
}

impl<const FACTS: usize> Contender for Duel<FACTS> {
    fn round(&mut self) -> u64 {
        let (world, actors) = (&mut self.field.world, &self.field.units);
        if self.engine.takes_batches() {
            let batch = Batch::new(self.ability, actors).at_units(&self.targets);
            let batch = self.facts.iter().fold(batch, |batch, (fact, answers)| batch.with_fact(*fact, answers));
            world.order_batch(&batch, &mut self.outcomes).expect("ids of this bundle");
            return self.outcomes.iter().filter(|outcome| outcome.is_done()).count() as u64;
        }
        let mut done = 0;
        for (index, (&actor, &target)) in actors.iter().zip(&self.targets).enumerate() {
            let facts = self.facts.each_ref().map(|(fact, answers)| (*fact, answers[index]));
            let outcome = world.order(Order::new(actor, self.ability).at(target).with_facts(&facts));
            done += u64::from(outcome.expect("ids of this bundle").is_done());
        }
        done
    }

    fn damage(&self) -> u64 {
        self.field.lost(self.damage_pools)
    }
}

//! The scenes that a battle may begin from, once its `each trial` has run.

use ledger_vm::{
    Value,
    hashing::QuickMap,
    internals::{Operation, Snapshot, Weight},
};

use super::{Abort, Solved, moves::Expander, position::Scene};
use crate::{
    battle::{
        Battle,
        opening::{Effect, Step},
    },
    linked::Linked,
    terms::Terms,
};

type Worlds = QuickMap<Snapshot, Weight>;

impl Battle {
    /// The variables that the steps from the `next` on, the battle or these measures read, and those of sides. The rest would only keep scenes apart.
    pub(super) fn lasting(&self, variables: &[Value], next: usize, measures: &[&Linked]) -> Vec<Value> {
        let mut lasting = self.variables.clone();
        let scripts =
            self.opening[next..].iter().map(|step| &step.code).chain(self.scripts()).chain(measures.iter().copied());
        scripts
            .flat_map(|script| &script.slots)
            .filter(|&&slot| slot != self.round_slot)
            .for_each(|&slot| lasting[slot] = variables[slot]);
        self.cast.sides_by_slot().for_each(|(slot, _)| lasting[slot] = variables[slot]);
        lasting
    }
}

impl Expander<'_> {
    /// With each unit's life as a spread, if `is_apart`.
    pub fn first_scenes(&mut self, measures: &[&Linked], is_apart: bool) -> Solved<Vec<(Scene, Weight)>> {
        let opened = self.open(measures);
        if self.system.must_start_over() && !self.battle.opening.is_empty() {
            return Err(Abort::Restart);
        }
        let (mut worlds, mut rest) = (Vec::new(), Vec::new());
        for ((world, variables), odds) in opened? {
            worlds.push(world);
            rest.push((variables, odds));
        }
        if is_apart {
            self.system.spread_lives(&mut worlds);
        }
        Ok(worlds
            .into_iter()
            .zip(rest)
            .map(|(world, (variables, odds))| (self.scene(world, &variables), odds))
            .collect())
    }

    fn open(&mut self, measures: &[&Linked]) -> Solved<QuickMap<(Snapshot, Vec<Value>), Weight>> {
        let (battle, mut parameters, mut terms) = (self.battle, Vec::new(), Terms::default());
        let mut scenes = QuickMap::from_iter([((Snapshot::default(), battle.variables.clone()), Weight::ONE)]);
        for (index, step) in battle.opening.iter().enumerate() {
            for ((world, mut variables), odds) in std::mem::take(&mut scenes) {
                step.code.load(&variables, &mut parameters);
                for (world, left, share) in self.system.step(&world, index, &parameters)? {
                    step.code.store(&left, &mut variables);
                    let mut worlds = Worlds::from_iter([(world, odds.times(&share))]);
                    for effect in step.effects(&battle.context, &left[step.code.slots.len()..], &mut terms)? {
                        worlds = self.carry_out(step, (effect, &terms), worlds)?;
                    }
                    let lasting = battle.lasting(&variables, index + 1, measures);
                    for (world, odds) in worlds {
                        self.system.spend(4 + (lasting.len() + odds.words()) as u64 / 2)?;
                        self.system.admit(scenes.len(), scenes.len() * (world.bytes() + size_of_val(&lasting[..])))?;
                        scenes.entry((world, lasting.clone())).or_default().add(odds);
                    }
                }
            }
        }
        Ok(scenes)
    }

    fn carry_out(&mut self, step: &Step, (effect, terms): (Effect, &Terms), worlds: Worlds) -> Solved<Worlds> {
        let (mut waiting, mut done) = (QuickMap::<(Snapshot, Operation), Weight>::default(), Worlds::default());
        for (world, odds) in worlds {
            let operation = match effect {
                Effect::Fact(fact, pair, answer) => {
                    done.entry(self.system.with_fact(&world, fact, pair, answer)).or_default().add(odds);
                    continue;
                }
                Effect::Order(order) => self.order(&world, terms.on(order))?,
                Effect::StartTurn(unit) => Operation::start_turn(unit),
                Effect::EndTurn(unit) => Operation::end_turn(unit),
                Effect::Wait(ticks) => Operation::advance(ticks),
            };
            waiting.insert((world, operation), odds);
        }
        while !waiting.is_empty() {
            for ((world, operation), odds) in std::mem::take(&mut waiting) {
                let transition = self.system.transition(&world, operation)?;
                if transition.is_refused == Some(true) {
                    return Err(step.refused("").into());
                }
                for (end, share) in &transition.ends {
                    let sum = match transition.rest {
                        Some(rest) => waiting.entry((end.clone(), rest)).or_default(),
                        None => done.entry(end.clone()).or_default(),
                    };
                    sum.add(odds.times(share));
                }
                self.system.spend((transition.ends.len() * (4 + odds.words() / 2)) as u64)?;
                self.system.admit(waiting.len() + done.len(), (waiting.len() + done.len()) * world.bytes())?;
            }
        }
        Ok(done)
    }
}

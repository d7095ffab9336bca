//! Cuts a failing case down to one that a person can read.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{
    battles,
    compare::{self, Fault, Tally},
    print,
    script::{Call, Case},
    tree::*,
};

/// Removes one item from the first list that it is shown with enough of them.
struct Cutter {
    skip: usize,
    has_cut: bool,
}

impl Cutter {
    fn list<T>(&mut self, items: &mut Vec<T>, fewest: usize) {
        let count = if self.has_cut || items.len() <= fewest { 0 } else { items.len() };
        if self.skip < count {
            items.remove(count - 1 - self.skip);
            self.has_cut = true;
        }
        self.skip = self.skip.saturating_sub(count);
    }

    fn block(&mut self, block: &mut Block, fewest: usize) {
        self.list(block, fewest);
        for statement in block {
            match statement {
                Stmt::If(arms, otherwise) => {
                    self.list(arms, 1);
                    arms.iter_mut().for_each(|arm| self.block(&mut arm.1, 1));
                    self.block(otherwise, 0);
                }
                Stmt::Repeat(_, block) | Stmt::Until(_, block) | Stmt::Each(_, block) => self.block(block, 1),
                Stmt::Apply(Apply { with, .. }) | Stmt::Act { with, .. } => self.list(with, 0),
                Stmt::Raise { with, block, .. } => {
                    self.list(with, 0);
                    self.block(block, 0);
                }
                Stmt::After(After { block, otherwise, .. }) => {
                    self.block(block, 1);
                    self.block(otherwise, 0);
                }
                Stmt::Outcome { bands, .. } | Stmt::Weighted(bands) => {
                    bands.iter_mut().for_each(|band| self.block(&mut band.block, 0))
                }
                _ => {}
            }
        }
    }

    fn rules(&mut self, rules: &mut Vec<Rule>, fewest: usize) {
        self.list(rules, fewest);
        for rule in rules {
            match rule {
                Rule::Every(_, block) | Rule::Paced(_, block) => self.block(block, 1),
                Rule::On { hook, .. } | Rule::Before(_, hook) => self.block(&mut hook.block, 1),
                Rule::While(_, rules) | Rule::In(_, rules) => self.rules(rules, 1),
                Rule::Aura(aura) => self.list(&mut aura.with, 0),
                _ => {}
            }
        }
    }

    fn case(&mut self, Case { catalog, calls, battle, .. }: &mut Case) {
        if let Some(battle) = battle {
            self.list(&mut battle.plans, 1);
            battle.plans.iter_mut().for_each(|plan| self.list(&mut plan.1, 1));
        }
        // The first calls make the sides and set the limits.
        let mut later = calls.split_off(calls.len().min(4));
        self.list(&mut later, 0);
        calls.append(&mut later);
        for call in calls {
            if let Call::Batch(orders) = call {
                self.list(orders, 1);
            }
        }
        for status in &mut catalog.statuses {
            self.rules(&mut status.rules, 0);
            self.list(&mut status.text, 0);
        }
        for archetype in &mut catalog.archetypes {
            self.rules(&mut archetype.rules, 0);
            self.list(&mut archetype.starts, 0);
            self.list(&mut archetype.text, 0);
            self.list(&mut archetype.parents, 0);
        }
        for ability in &mut catalog.abilities {
            self.block(&mut ability.body, 0);
            self.list(&mut ability.text, 0);
            if ability.aim == Aim::Itself || ability.heads.len() > 1 {
                let target = ability.heads.iter().position(|head| matches!(head, Head::Target(_)));
                let mut rest = ability.heads.split_off(target.map_or(0, |at| at + 1));
                self.list(&mut rest, 0);
                ability.heads.append(&mut rest);
            }
        }
        catalog.routines.iter_mut().for_each(|routine| self.block(&mut routine.body, 1));
    }
}

/// A case's fault; a panic counts as one.
pub fn fault_of(case: &Case, tally: &mut Tally) -> Option<Fault> {
    let panicked =
        || Fault::Differs { engine: "a panic".to_owned(), call: case.calls.len(), detail: "stopping".to_owned() };
    let check = || match &case.battle {
        Some(battle) => battles::check(case, battle, tally),
        None => compare::check(case, tally),
    };
    catch_unwind(AssertUnwindSafe(check)).map_or_else(|_| Some(panicked()), Result::err)
}

/// Removes calls, rules and statements for as long as the same engine has a fault.
pub fn shrink(mut case: Case, mut fault: Fault) -> (Case, Fault) {
    // Any cut might be refused too, for a reason of its own.
    let Fault::Differs { call, .. } = fault else { return (case, fault) };
    case.calls.truncate((call + 1).max(4));
    let (mut skip, mut has_shrunk) = (0, false);
    loop {
        let (mut smaller, mut cutter) = (case.clone(), Cutter { skip, has_cut: false });
        cutter.case(&mut smaller);
        if !cutter.has_cut && !has_shrunk {
            return (case, fault);
        } else if !cutter.has_cut {
            // A later cut may have freed what an earlier one couldn't take.
            (skip, has_shrunk) = (0, false);
            continue;
        }
        match fault_of(&smaller, &mut Tally::default()).filter(|found| found.engine() == fault.engine()) {
            Some(found) => (case, fault, has_shrunk) = (smaller, found, true),
            None => skip += 1,
        }
    }
}

/// The case's source, its calls and its fault.
pub fn report(case: &Case, fault: &Fault) -> String {
    let line = |(index, call): (usize, &Call)| match call {
        Call::Step(_) => format!("{index:>3} the next play's step\n"),
        _ => format!("{index:>3} {call:?}\n"),
    };
    let calls: String = case.calls.iter().enumerate().map(line).collect();
    format!("{}\n{}\nseed {}\n{calls}\n{fault}", print::catalog(&case.catalog), compare::play_text(case), case.seed)
}

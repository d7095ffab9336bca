//! Turns branches into selects: each way through the code is followed by itself, and ways that meet are merged.

use std::collections::BTreeMap;

use super::{
    kernel::{Binary, Value, Who},
    lower::Dice,
    translate::Translator,
};
use crate::format::{Deal, Location};

/// A `deal` whose pipeline hasn't been built yet. Bands that each deal an amount can then share one.
#[derive(Clone, Copy)]
pub(super) struct PendingDeal<'a> {
    pub amount: Value,
    pub victim: Who,
    pub dealer: Option<Who>,
    pub deal: &'a Deal,
    pub location: Location,
}

/// What holds on one way through the code.
#[derive(Clone)]
pub(super) struct Path<'a> {
    /// The conditions that lead here, outermost first.
    pub tests: Vec<Value>,
    pub regs: Vec<Value>,
    /// The cells that have been written.
    pub cells: BTreeMap<(Who, u16), Value>,
    pub pending: Option<PendingDeal<'a>>,
    pub dice: Dice,
    pub verdict: Value,
    /// Whether the order has left the plain course.
    pub hard: Value,
}

impl<'a> Translator<'a> {
    /// The part of `path` on which `test` holds, if it can.
    pub(super) fn narrow(&self, path: &Path<'a>, test: Value) -> Option<Path<'a>> {
        let known = self.values.as_constant(test);
        (known != Some(0)).then(|| {
            let mut path = path.clone();
            path.tests.extend(known.is_none().then_some(test));
            path
        })
    }

    pub(super) fn all_of(&mut self, tests: &[Value]) -> Value {
        tests.iter().fold(self.values.constant(1), |all, &test| self.values.binary(Binary::And, all, test))
    }

    /// Merges the ways that meet at one instruction, those that parted last first.
    pub(super) fn merge_all(&mut self, mut paths: Vec<Path<'a>>) -> Option<Path<'a>> {
        paths.sort_by(|a, b| a.tests.cmp(&b.tests));
        while let Some(at) = (1..paths.len()).max_by_key(|&at| shared(&paths[at - 1], &paths[at])) {
            let (b, a) = (paths.remove(at), paths.remove(at - 1));
            let merged = self.merge(a, b);
            paths.insert(at - 1, merged);
        }
        paths.pop()
    }

    fn merge(&mut self, mut a: Path<'a>, mut b: Path<'a>) -> Path<'a> {
        let site = |deal: PendingDeal<'a>| (deal.victim, deal.dealer, deal.deal);
        if a.pending.zip(b.pending).is_some_and(|(a, b)| site(a) != site(b)) {
            self.flush(&mut a);
            self.flush(&mut b);
        }
        let shared = shared(&a, &b);
        let (is_a, is_b) = (self.all_of(&a.tests[shared..]), self.all_of(&b.tests[shared..]));
        let mut tests = a.tests[..shared].to_vec();
        if self.values.not(is_a) != is_b {
            tests.push(self.values.binary(Binary::Or, is_a, is_b));
        }
        let mut cells = BTreeMap::new();
        for &(who, column) in a.cells.keys().chain(b.cells.keys()) {
            let (x, y) = (self.cell(&a, who, column), self.cell(&b, who, column));
            cells.insert((who, column), self.values.select(is_a, x, y));
        }
        let nothing = self.values.constant(0);
        let mut either = |x, y| self.values.select(is_a, x, y);
        let amount = |path: &Path<'a>| path.pending.map_or(nothing, |deal| deal.amount);
        Path {
            tests,
            regs: a.regs.iter().zip(&b.regs).map(|(&x, &y)| either(x, y)).collect(),
            cells,
            pending: a.pending.or(b.pending).map(|deal| PendingDeal { amount: either(amount(&a), amount(&b)), ..deal }),
            dice: Dice {
                offset: either(a.dice.offset, b.dice.offset),
                steps: a.dice.steps.max(b.dice.steps),
                is_odd: either(a.dice.is_odd, b.dice.is_odd),
            },
            verdict: either(a.verdict, b.verdict),
            hard: either(a.hard, b.hard),
        }
    }
}

/// How many tests two ways have in common before they part.
fn shared(a: &Path<'_>, b: &Path<'_>) -> usize {
    a.tests.iter().zip(&b.tests).take_while(|(a, b)| a == b).count()
}

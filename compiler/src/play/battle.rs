//! The lines that only a battle has.

use ledger_vm::{format::Type, math};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::step::target_of;
use crate::{
    check::Checker,
    checked::{Action, Arm, Statement},
    diagnostic::Code,
    model::{Battle, Expectation, Plan, PlanLine, Slot, Test},
    symbols::SymbolKind,
    syntax::{
        Home,
        ast::{self, Line, Name, Node},
    },
};

const DEFAULT_ROUNDS: u32 = 100;
const MOST: i64 = math::STORED_LIMIT / math::ONE;

impl<'a> Checker<'a, '_> {
    pub(super) fn battle(&mut self, title: Name<'a>, node: &Node<'a>) -> Battle {
        let (round, winner) = (self.variables.len(), self.variables.len() + 1);
        self.bind_filled(Name { text: "round", pos: node.pos }, Type::Number);
        let winning_side = self.bind_filled(Name { text: "", pos: node.pos }, Type::Unit);
        let is_step = |line: &Node<'_>| {
            !matches!(line.line, Line::ExpectEnd(..)) && line.head.is_none_or(|head| head.fits(Home::Play))
        };
        let (steps, lines): (Vec<_>, Vec<_>) = node.block.iter().copied().partition(is_step);
        let play = self.play(title, node, &steps);
        // The steps run before the battle, so they have no `won`.
        self.winner = Some(winning_side);
        let (plans, expectations) = Default::default();
        let mut battle =
            Battle { play, round, winner, rounds: DEFAULT_ROUNDS, order_by: None, pause: 0, plans, expectations };

        let [mut rounds, mut order, mut pause] = [None; 3];
        let mut planned = FxHashMap::default();
        for line in &lines {
            self.begin_script();
            match line.line {
                Line::Rounds(count) if self.once(&mut rounds, line.pos, "rounds") => {
                    let is_word = |name: Name<'_>| !self.is_constant_name(name.text);
                    battle.rounds = match count.name() {
                        Some(name @ Name { text: "unlimited", .. }) if is_word(name) => Battle::UNLIMITED,
                        _ => self.count(count, "`rounds`", 0..=MOST).map_or(DEFAULT_ROUNDS, |count| count as u32),
                    };
                }
                Line::OrderBy(key) if self.once(&mut order, line.pos, "order by") => {
                    let key = self.number(key);
                    battle.order_by = Some((self.line(line), self.giving(&[key], line.pos)));
                }
                Line::Pause(duration) if self.once(&mut pause, line.pos, "pause") => {
                    self.require_time(duration, "pause", "each round already gives every unit its turn");
                    battle.pause = self.constant_span(duration, "`pause`").unwrap_or(0);
                }
                Line::Plan(name) => {
                    let archetype = self.id(name, SymbolKind::Archetype);
                    self.once(planned.entry(name.text).or_default(), line.pos, &format!("plan {}", name.text));
                    let lines = line.block.iter().filter_map(|line| self.plan_line(line)).collect();
                    battle.plans.push(Plan { archetype, lines });
                }
                Line::ExpectEnd(measure, test) => battle.expectations.extend(self.ending(line, measure, test, round)),
                _ => {}
            }
        }
        self.winner = None;
        battle
    }

    fn plan_line(&mut self, node: &Node<'a>) -> Option<PlanLine> {
        let Line::Planned(ability, at, with, test) = node.line else { return None };
        self.begin_script();
        self.frame.no_draw = Some("a plan");
        let ability = self.id(ability, SymbolKind::Ability);
        let at = at.map(|at| self.destination(at));
        let mut values: Vec<_> = [self.literal(Type::Condition, 1, node.pos)].into_iter().chain(at).collect();
        let terms = self.terms_of(with, &mut values);
        let (mut statements, results) = self.results(&values, node.pos);
        // Results start as false and `none`, which is the answer when the condition fails.
        if let Some(test) = test {
            let location = self.session.location(node.pos);
            let arm = Arm { test: self.condition(test), block: self.list(&statements), location };
            statements = vec![Statement { action: Action::If(self.list(&[arm]), &[]), location }];
        }
        let code = self.script(&statements, &results, node.pos);
        Some(PlanLine { line: self.line(node), ability, target: target_of(at), terms, code })
    }

    fn ending(
        &mut self,
        node: &Node<'a>,
        measure: &ast::Measure<'a>,
        test: ast::Match<'a>,
        round: Slot,
    ) -> Option<Expectation> {
        let measure = self.measure(measure);
        let test = match test {
            ast::Match::Between(low, high, trials) => {
                let pos = low.pos.to(high.pos);
                let (low, high, trials) =
                    (self.expected(low), self.expected(high), self.count(trials, "`over`", 1..=MOST));
                let (low, high) = (low?, high?);
                if &low.numerator * BigInt::from(high.denominator.clone())
                    > &high.numerator * BigInt::from(low.denominator.clone())
                {
                    self.report(Code::Range, pos, "nothing is between these").hint("put the lower one first");
                }
                Test::Sampled { low, high, trials: trials? as u64 }
            }
            _ => Test::Exact(self.exact(test)?),
        };
        let measure = measure?;
        Some(Expectation { line: self.line(node), reads_round: measure.code.slots.contains(&round), measure, test })
    }
}

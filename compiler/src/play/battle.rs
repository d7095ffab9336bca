//! The lines that only a battle has.

use ledger_vm::{
    format::{Class, Function, Type},
    math,
};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use crate::{
    check::Checker,
    diagnostic::Code,
    model::{Action, Battle, Expectation, Report, Slot, Step, Test, Win},
    syntax::{
        Head, Home, Pos,
        ast::{self, Line, Name, Node},
        literal,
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
            !matches!(line.line, Line::ExpectEnd(..) | Line::EachTrial)
                && line.head.is_none_or(|head| head.fits(Home::Play))
        };
        let (steps, lines): (Vec<_>, Vec<_>) = node.block.iter().copied().partition(is_step);
        let steps = self.steps(&steps);
        self.check_drawn_once(node, &steps);
        let openings = lines.iter().filter(|line| matches!(line.line, Line::EachTrial));
        let opening = openings.flat_map(|line| self.opening(line)).collect();
        let mut battle = Battle {
            play: self.play(title, node, steps),
            round,
            winner,
            opening,
            rounds: DEFAULT_ROUNDS,
            has_turns: true,
            order_by: None,
            is_shuffled: false,
            pause: 0,
            plans: Vec::new(),
            wins: Vec::new(),
            reports: Vec::new(),
            expectations: Vec::new(),
        };

        let [mut rounds, mut order, mut pause, mut lasts] = [None; 4];
        let (mut planned, mut reported) = (FxHashMap::default(), FxHashMap::default());
        for line in &lines {
            self.begin_script();
            // The steps run before the battle and a `win` decides it, so they have no `won`.
            self.winner = Some(winning_side).filter(|_| line.head != Some(Head::Win));
            match line.line {
                Line::Rounds(count) if self.once(&mut rounds, line.pos, "rounds") => {
                    let is_word = |name: Name<'_>| !self.is_constant_name(name.text);
                    battle.rounds = match count.name() {
                        Some(name @ Name { text: "unlimited", .. }) if is_word(name) => Battle::UNLIMITED,
                        _ => self.count(count, "`rounds`", 0..=MOST).map_or(DEFAULT_ROUNDS, |count| count as u32),
                    };
                }
                Line::Lasts(duration) if self.once(&mut lasts, line.pos, "lasts") => {
                    (battle.rounds, battle.has_turns, battle.pause) = (self.ticks_of_battle(duration), false, 1);
                }
                Line::LastsUntil(_) => {
                    self.report(Code::Clock, line.pos, "a battle lasts seconds or ticks")
                        .hint("write `lasts 30s`; to end it on a condition, write `win squad if …`");
                }
                Line::OrderBy(key) if self.once(&mut order, line.pos, "order") => {
                    let key = self.number(key);
                    battle.order_by = Some((self.line(line), self.giving(&[key], line.pos)));
                }
                Line::OrderShuffled => battle.is_shuffled = self.once(&mut order, line.pos, "order"),
                Line::Pause(duration) if self.once(&mut pause, line.pos, "pause") => {
                    self.require_time(duration, "pause", "each round already gives every unit its turn");
                    battle.pause = self.constant_span(duration, "`pause`").unwrap_or(0);
                }
                Line::Plan(name) => {
                    self.once(planned.entry(name.text).or_default(), line.pos, &format!("plan {}", name.text));
                    battle.plans.push(self.plan(name, line.block));
                }
                Line::Win(side, test) => {
                    self.frame.no_draw = Some("a `win`");
                    let (side, test) = (self.unit(side), self.condition(test));
                    let (side, code) = (self.giving(&[side], line.pos), self.giving(&[test, side], line.pos));
                    battle.wins.push(Win { line: self.line(line), side, code });
                }
                Line::Report(title, value) => {
                    let (title, value) = (
                        literal::prose(title.text),
                        self.without_draws("a `report`", |checker| checker.number_or_condition(value)),
                    );
                    self.once(reported.entry(title.clone()).or_default(), line.pos, &format!("report \"{title}\""));
                    battle.reports.push(Report { line: self.line(line), title, code: self.giving(&[value], line.pos) });
                }
                Line::ExpectEnd(measure, test) => battle.expectations.extend(self.ending(line, measure, test, round)),
                _ => {}
            }
        }
        self.winner = None;
        for (other, word) in [(rounds, "rounds"), (pause, "pause")] {
            lasts.zip(other).inspect(|&(lasts, other)| self.refuse_beside_lasts(lasts, other, word));
        }
        battle
    }

    /// Warns of each step that draws before a battle's trials, unless a `seed` or `draws` shows that one roll is meant.
    pub(super) fn check_drawn_once(&mut self, block: &Node<'a>, steps: &[Step]) {
        let is_draw = |function: &Function| function.code.iter().any(|own| own.class() == Class::Draw);
        let mut lines = block.block.iter();
        for (at, step) in
            steps.iter().enumerate().take_while(|(_, step)| !matches!(step.action, Action::Seed(_) | Action::Draws(_)))
        {
            let function = match &step.action {
                Action::Run(code) | Action::Fact { code, .. } | Action::Wait(code, _) => Some(&code.script.function),
                Action::Act(_) if matches!(steps.get(at + 1), Some(Step { action: Action::ExpectRefused(_), .. })) => {
                    None
                }
                Action::Act(order) => (self.catalog.abilities.get(usize::from(order.ability)))
                    .and_then(|ability| self.catalog.functions.get(ability.function as usize)),
                _ => None,
            };
            if function.is_some_and(is_draw)
                && let Some(line) = lines.find(|line| self.session.span(line.pos) == step.line.span)
            {
                self.report(Code::DrawnOnce, line.pos, "this is drawn once, so every trial has the same roll")
                    .hint("put it under `each trial`, in the battle; to keep one roll, put a `seed` just above it");
            }
        }
    }

    fn opening(&mut self, node: &Node<'a>) -> Vec<Step> {
        self.require_block(node);
        for line in node.block {
            let hint = match line.line {
                Line::Map(_) => "a map is the same in every trial, so put it above the `each trial`",
                Line::Seed(_) | Line::Draws(_) => "each trial has draws of its own; `ledger sim --seed` gives others",
                Line::Act(_, _, Some(_)) => "nobody is there to ask; give the answers after `with`",
                Line::Expect(test) if !matches!(test.name(), Some(Name { text: "done" | "cancelled", .. })) => continue,
                Line::Broken => continue,
                _ if line.head == Some(Head::Expect) => {
                    "only a condition can be expected here, such as `expect a.Health > 0`"
                }
                _ => continue,
            };
            self.report(Code::Misplaced, line.pos, "this can't stand in an `each trial`").hint(hint);
        }
        self.steps(node.block)
    }

    fn ticks_of_battle(&mut self, duration: ast::Duration<'a>) -> u32 {
        self.require_time(duration, "lasts", "a battle in turns has `rounds`, as in `rounds 30`");
        let ticks = self.constant_span(duration, "`lasts`").unwrap_or(0);
        if !(0..=MOST).contains(&ticks) {
            self.report(Code::Range, duration.pos, "a battle can't last this long")
                .hint("it lasts from 0 to `1_000_000_000 ticks`");
        }
        ticks as u32
    }

    fn refuse_beside_lasts(&mut self, lasts: Pos, other: Pos, word: &str) {
        self.report(Code::Repeated, lasts.max(other), format!("a battle can't have both `lasts` and `{word}`"))
            .related(lasts.min(other), "the other is here")
            .hint("`lasts` is for a battle in time, whose rounds are its ticks; `rounds` and `pause` are for one in turns");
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

//! The lines that say how a status is held, which every `apply` is checked against.

use ledger_vm::{
    format::{Copies, Lasts, Renew, TimeUnit},
    math,
};

use super::Checker;
use crate::{
    symbols::SymbolKind,
    syntax::ast::{Line, Node},
};

const MOST_STACKS: i64 = math::STORED_LIMIT / math::ONE;
const DEFAULT_COPIES: u32 = 100;

const MODES: &[(&str, Renew)] = &[
    ("refresh", Renew::Refresh),
    ("extend", Renew::Extend),
    ("keep", Renew::Keep),
    ("restart", Renew::Restart),
    ("longest", Renew::Longest),
];

impl<'a> Checker<'a, '_> {
    pub(super) fn status_terms(&mut self, index: usize, node: &Node<'a>) {
        self.scoped(|checker| {
            // No term may read them, but one that does should hear that it isn't constant.
            checker.bind_values((SymbolKind::Status, index as u16), node.pos);
            checker.terms(index, node);
        });
    }

    fn terms(&mut self, index: usize, node: &Node<'a>) {
        let [mut lasts, mut stacks, mut renew, mut copies, mut only, mut kept] = [None; 6];
        let mut status = self.catalog.statuses[index].clone();
        // A `stacks` line with a mistake must not make errors of the lines that apply the status.
        status.stacks = if node.damaged { MOST_STACKS as u32 } else { 1 };
        for line in node.block {
            match line.line {
                Line::Lasts(duration) if self.once(&mut lasts, line.pos, "lasts") => {
                    let clock = if duration.unit == TimeUnit::Turns { Lasts::Turns } else { Lasts::Ticks };
                    status.lasts = self.period(duration, super::constant::LASTS).map_or(Lasts::Forever, clock);
                }
                Line::LastsUntil(moment) if self.once(&mut lasts, line.pos, "lasts") => status.lasts = moment,
                Line::Stacks(count) if self.once(&mut stacks, line.pos, "stacks") => {
                    status.stacks = self.count(count, "`stacks`", 1..=MOST_STACKS).unwrap_or(MOST_STACKS) as u32;
                }
                Line::Renew(mode) if self.once(&mut renew, line.pos, "renew") => {
                    status.renew = self.choose(mode, "a way to renew", MODES).unwrap_or(Renew::Refresh);
                }
                Line::CopiesPerSource if self.once(&mut copies, line.pos, "copies") => {
                    status.copies = Copies::PerSource
                }
                Line::CopiesPerApply(most) if self.once(&mut copies, line.pos, "copies") => {
                    status.copies = Copies::PerApply(most.map_or(DEFAULT_COPIES, |most| self.up_to(most)));
                }
                Line::OnlyHighest if self.once(&mut only, line.pos, "only highest") => status.only_highest = true,
                Line::KeptOnDeath if self.once(&mut kept, line.pos, "kept on death") => status.kept_on_death = true,
                _ => {}
            }
        }
        if self.auras.contains_key(&(index as u16)) {
            let per_apply = copies.filter(|_| status.copies != Copies::PerSource);
            self.check_aura_terms(index as u16, lasts, per_apply);
            status.lasts = Lasts::Forever;
            status.only_highest |= copies.is_none();
        }
        if status.only_highest && copies.is_none() {
            status.copies = Copies::PerSource;
        }
        self.catalog.statuses[index] = status;
    }
}

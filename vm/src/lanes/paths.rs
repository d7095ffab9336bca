//! Following every way through a function at once.

use std::collections::BTreeMap;

use super::tracer::{Path, Sym, Tracer};
use crate::format::{Class, Instr, Reg, input};
use crate::semantics::{Flow, Frame, Stop, step};
use crate::{link::Code, link::Liveness, math::ONE, math::Word, symbolic::Inliner};

/// A `repeat` is unrolled if it has a constant count of at most this.
const MOST_PASSES: i64 = 8;
/// Past this many nodes, the lanes that are still going leave.
const MOST_NODES: usize = 2_000;

type Live<'a> = Option<&'a Liveness>;

struct Way<'g> {
    path: Path<'g>,
    regs: Vec<Sym<'g>>,
}

struct Walker<'t, 'g, 'p> {
    tracer: &'t mut Tracer<'g, 'p>,
    regs: Vec<Sym<'g>>,
    pc: u16,
    /// The ways that are waiting at each instruction. The end of the function is past them all.
    waiting: BTreeMap<usize, Vec<Way<'g>>>,
    has_jumped: bool,
}

impl<'g, 'p> Walker<'_, 'g, 'p> {
    fn wait_at(&mut self, pc: usize, is_active: Sym<'g>) {
        let way = Way { path: Path { is_active, ..self.tracer.path.clone() }, regs: self.regs.clone() };
        self.waiting.entry(pc).or_default().push(way);
    }

    /// Takes up the ways that wait at the earliest instruction, as one.
    fn join(&mut self, everyone: Sym<'g>) -> Option<usize> {
        let (pc, mut ways) = self.waiting.pop_first()?;
        Way { path: self.tracer.path, regs: self.regs } = ways.pop()?;
        for Way { path, regs } in ways.into_iter().rev() {
            self.tracer.merge(path.is_active, &path);
            self.regs.iter_mut().zip(regs).for_each(|(own, theirs)| *own = path.is_active.select(theirs, *own));
            self.tracer.path.is_active = self.tracer.path.is_active.or(path.is_active);
        }
        if self.waiting.is_empty() {
            self.tracer.path.is_active = everyone;
        }
        Some(pc)
    }
}

impl<'g, 'p> Frame<'p> for Walker<'_, 'g, 'p> {
    type Word = Sym<'g>;
    type Engine = Tracer<'g, 'p>;

    fn split(&mut self) -> (&mut Self::Engine, &[Sym<'g>]) {
        (self.tracer, &self.regs)
    }

    fn get(&self, reg: Reg) -> Sym<'g> {
        self.regs[usize::from(reg)]
    }

    fn set(&mut self, reg: Reg, value: Sym<'g>) {
        self.regs[usize::from(reg)] = value;
    }

    fn here(&self) -> u16 {
        self.pc
    }

    fn jump_if(&mut self, test: Sym<'g>, label: u16) -> bool {
        if test.known() != Some(0) {
            let is_active = self.tracer.path.is_active;
            self.wait_at(label.into(), is_active.and(test));
            (self.tracer.path.is_active, self.has_jumped) = (is_active.and(test.not()), test.known().is_some());
        }
        self.has_jumped
    }
}

/// Traces a function, and gives its result. With `live`, it is the ability's own, in which a lane that leaves goes on.
pub(super) fn walk<'g>(tracer: &mut Tracer<'g, '_>, code: &Code, with: &[Sym<'g>], live: Live) -> Flow<Sym<'g>> {
    let (instrs, initial, everyone) = (&code.function.code, &code.frame[..], tracer.path.is_active);
    let regs = with.iter().copied().chain(initial[with.len()..].iter().map(|&value| value.into())).collect();
    let mut walker = Walker { tracer, regs, pc: 0, waiting: BTreeMap::new(), has_jumped: false };
    let mut steps_left = MOST_NODES;
    walker.wait_at(0, everyone);
    while let Some(pc) = walker.join(everyone) {
        let Some(instr) = instrs.get(pc) else { return Ok(walker.regs[0]) };
        if let Some(live) = live {
            let regs = (0..).zip(&walker.regs).zip(initial).skip(usize::from(input::TARGET) + 1);
            let changed =
                regs.filter(|&((reg, own), &initial)| live.contains(pc as u16, reg) && own.known() != Some(initial));
            walker.tracer.begin_instruction(pc as u16, changed.map(|((reg, &own), _)| (reg, own)));
        }
        let is_followed = match *instr {
            Instr::Repeat { count, .. } => walker.get(count).known().is_some_and(|count| count <= MOST_PASSES * ONE),
            Instr::Loop { .. } => true,
            _ => instr.class() != Class::Loop,
        };
        (steps_left, walker.pc, walker.has_jumped) = (steps_left.saturating_sub(1), pc as u16, false);
        if !is_followed || steps_left == 0 || walker.tracer.graph.borrow().nodes.len() > MOST_NODES {
            walker.tracer.leave_if(1.into());
            continue;
        }
        let (flow, Path { is_active, has_left, .. }) = (step(&mut walker, code, instr), walker.tracer.path.clone());
        match flow {
            Ok(Some(result)) if !has_left => {
                walker.regs = vec![result];
                walker.wait_at(instrs.len(), is_active);
            }
            Ok(None) if !has_left && !walker.has_jumped => walker.wait_at(pc + 1, is_active),
            _ => {}
        }
    }
    tracer.path.has_left = true;
    Err(Stop::Paused)
}

impl<'g, 'p> Inliner<'p> for Tracer<'g, 'p> {
    const MOST_INLINED: usize = 128;

    fn evaluate(&mut self, code: &'p Code, inputs: &[Sym<'g>]) -> Flow<Sym<'g>> {
        walk(self, code, inputs, None)
    }
}

//! Runs a kernel for one order. With no branch on a draw and no frames, journal or events, that is about twice as fast
//! as the ability's bytecode.
//!
//! Dispatch is what it pays for, so every step ends by scaling, adding and taking a maximum, which absorbs most of a
//! kernel's plain arithmetic.

use std::sync::Arc;

use super::fusion::{Comparison, Graph, Linear, Term};
use super::kernel::{Binary, Kernel, LARGEST_PRODUCT, MOST_FACTS, Op, Unary, Value, Who};
use crate::{
    Number, UnitId,
    bundle::Program,
    draws,
    format::Metric,
    math::{self, ONE},
    order::Verdict,
    state::{Header, NONE, State, Store, Timer},
};

/// A byte names any register, so no index needs a check.
type Reg = u8;
const REGISTERS: usize = 256;

/// The registers, and whose constants they hold.
pub(super) struct Registers {
    values: [i64; REGISTERS],
    ability: u16,
    program: Arc<Program>,
}

impl Registers {
    /// Readies `registers` for an ability, which is no work if it was the last to use them.
    #[inline(always)]
    pub fn of<'a>(
        registers: &'a mut Option<Box<Self>>,
        program: &Arc<Program>,
        ability: u16,
        scalar: &Scalar,
    ) -> &'a mut Self {
        let own = registers.get_or_insert_with(|| Self::new(program));
        if own.ability != ability || !Arc::ptr_eq(&own.program, program) {
            own.switch_to(program, ability, scalar);
        }
        own
    }

    #[cold]
    fn new(program: &Arc<Program>) -> Box<Self> {
        Box::new(Self { values: [0; REGISTERS], ability: u16::MAX, program: program.clone() })
    }

    #[inline(never)]
    fn switch_to(&mut self, program: &Arc<Program>, ability: u16, scalar: &Scalar) {
        if !Arc::ptr_eq(&self.program, program) {
            self.program = program.clone();
        }
        self.ability = ability;
        self.values[CONSTANTS..][..scalar.constants.len()].copy_from_slice(&scalar.constants);
    }

    /// Sets the answer to one of the kernel's facts.
    #[inline(always)]
    pub fn answer(&mut self, index: usize, answer: Number) {
        self.values[FACTS + index] = math::stored(answer.0);
    }
}

// The registers that are filled before the first step: two places, two traits, the facts and then the constants.
const PLACES: usize = 0;
const TRAITS: usize = 2;
const FACTS: usize = 4;
const CONSTANTS: usize = FACTS + MOST_FACTS;

/// In place of a check's index: the order has to be interpreted.
const GIVE_UP: u16 = u16::MAX;

#[derive(Clone, Copy, Debug)]
enum Core {
    Copy(Reg),
    /// The result of the last step that had one. It is still at hand, which saves waiting for it to be stored.
    Last,
    CountLast,
    MulLast(Reg),
    DivLast(Reg),
    Probe(u16),
    Min(Reg, Reg),
    And(Reg, Reg),
    Mul(Reg, Reg),
    Div(Reg, Reg),
    Euclidean(Reg, Reg),
    /// The third register if the first is less than the second, else the fourth.
    Select(Reg, Reg, Reg, Reg),
    /// The same, with nothing to scale or add.
    OnlySelect(Reg, Reg, Reg, Reg),
    OnlyEuclidean(Reg, Reg),
    Square(Reg, Reg),
    /// Whole division by 10,000.
    Count(Reg),
    /// Whole division by the second register.
    Quotient(Reg, Reg),
    Draw(Reg, Reg),
    /// Any other operation on one register or two: the kernel's op at this index.
    Other(Reg, Reg, Value),
    /// If the first register is less than the second, refuses as the kernel's check of this index says, or gives up.
    LeaveIfLess(Reg, Reg, u16),
    /// The same, unless it is.
    LeaveUnlessLess(Reg, Reg, u16),
}

/// `to = max(floor, core × scale + offset)`.
#[derive(Clone, Copy, Debug)]
struct Step {
    core: Core,
    to: Reg,
    offset: Reg,
    scale: i64,
    floor: i64,
}

#[derive(Debug)]
pub(super) struct Scalar {
    constants: Vec<i64>,
    /// For the actor and the target, each column and its register.
    loads: [Vec<(u16, Reg)>; 2],
    steps: Vec<Step>,
    stores: Vec<(Who, u16, Reg)>,
    cooldown: Option<Reg>,
    verdict: Reg,
}

struct Builder<'a> {
    graph: Graph<'a>,
    regs: Vec<Option<Reg>>,
    scalar: Scalar,
    last: Option<Reg>,
    /// Results are given registers from the top down, and constants from the bottom up.
    lowest_result: usize,
}

impl Builder<'_> {
    fn constant(&mut self, value: i64) -> Option<Reg> {
        let constants = &mut self.scalar.constants;
        let known = constants.iter().position(|&known| known == value);
        constants.extend(known.is_none().then_some(value));
        (CONSTANTS + known.unwrap_or(constants.len() - 1)).try_into().ok()
    }

    fn term(&mut self, term: Term) -> Option<Reg> {
        match term {
            Term::Op(value) => self.value(value),
            Term::Const(constant) => self.constant(constant),
        }
    }

    /// The register of a value, after whatever steps it still needs. Each level of this recursion takes a register, so
    /// it is no deeper than there are registers.
    fn value(&mut self, value: Value) -> Option<Reg> {
        let reg = match (self.regs[usize::from(value)], self.graph.op(value)) {
            (Some(reg), _) => reg,
            (_, Op::Const(constant)) => self.constant(constant)?,
            (_, Op::Place(who)) => (PLACES + who as usize) as Reg,
            (_, Op::Traits(who)) => (TRAITS + who as usize) as Reg,
            (_, Op::Fact(fact)) => (FACTS + usize::from(fact)) as Reg,
            (_, op) => {
                self.lowest_result = self.lowest_result.checked_sub(1)?;
                let to = self.lowest_result as Reg;
                match op {
                    Op::Cell(who, column) => self.scalar.loads[who as usize].push((column, to)),
                    _ => self.compute(to, value)?,
                }
                to
            }
        };
        self.regs[usize::from(value)] = Some(reg);
        Some(reg)
    }

    fn compute(&mut self, to: Reg, whole: Value) -> Option<()> {
        let Linear { core, scale, offset, floor, ops } = self.graph.linear(whole);
        let (offset, is_bare) = (self.term(offset)?, ops == 0);
        let core =
            if is_bare || self.graph.is_absorbed(core) { self.core(core)? } else { Core::Copy(self.value(core)?) };
        let is_last = |reg| self.last == Some(reg);
        let core = match core {
            Core::Copy(a) if is_last(a) => Core::Last,
            Core::Count(a) if is_last(a) => Core::CountLast,
            Core::Mul(a, b) | Core::Mul(b, a) if is_last(a) => Core::MulLast(b),
            Core::Div(a, b) if is_last(a) => Core::DivLast(b),
            Core::Select(x, y, a, b) if is_bare => Core::OnlySelect(x, y, a, b),
            Core::Euclidean(a, b) if is_bare => Core::OnlyEuclidean(a, b),
            _ => core,
        };
        self.scalar.steps.push(Step { core, to, offset, scale, floor });
        self.last = Some(to);
        Some(())
    }

    fn core(&mut self, value: Value) -> Option<Core> {
        Some(match self.graph.op(value) {
            Op::Probe(probe) => Core::Probe(probe),
            Op::Unary(Unary::DivideBy(ONE), a) => Core::Count(self.value(a)?),
            Op::Unary(Unary::DivideBy(divisor), a) => Core::Quotient(self.value(a)?, self.constant(divisor)?),
            Op::Unary(_, a) => Core::Other(self.value(a)?, 0, value),
            Op::Binary(op, a, b) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                match op {
                    Binary::Min => Core::Min(a, b),
                    Binary::Max => Core::Select(a, b, b, a),
                    Binary::Less => Core::Select(a, b, self.constant(1)?, self.constant(0)?),
                    Binary::AtMost => Core::Select(b, a, self.constant(0)?, self.constant(1)?),
                    Binary::And => Core::And(a, b),
                    Binary::Mul => Core::Mul(a, b),
                    Binary::Div => Core::Div(a, b),
                    Binary::SquaredDistance => Core::Square(a, b),
                    Binary::Distance(Metric::Euclidean) => Core::Euclidean(a, b),
                    _ => Core::Other(a, b, value),
                }
            }
            Op::Select(test, a, b) => {
                let ((x, y, is_less), a, b) = (self.comparison(test)?, self.value(a)?, self.value(b)?);
                if is_less { Core::Select(x, y, a, b) } else { Core::Select(x, y, b, a) }
            }
            Op::Draw(offset, size) => Core::Draw(self.value(offset)?, self.value(size)?),
            _ => return None,
        })
    }

    /// A test as two registers, and whether it holds when the first is less or when it isn't.
    fn comparison(&mut self, test: Value) -> Option<(Reg, Reg, bool)> {
        let Comparison { left, right, when_less } = self.graph.comparison(test);
        Some((self.term(left)?, self.term(right)?, when_less))
    }

    fn guard(&mut self, core: Core) {
        self.scalar.steps.push(Step { core, to: 0, offset: 0, scale: 0, floor: 0 });
    }

    fn give_up_on(&mut self, value: Value) -> Option<()> {
        if self.graph.op(value) != Op::Const(0) {
            let (a, b, when_less) = self.comparison(value)?;
            self.guard(if when_less { Core::LeaveIfLess(a, b, GIVE_UP) } else { Core::LeaveUnlessLess(a, b, GIVE_UP) });
        }
        Some(())
    }
}

impl Scalar {
    /// `None` if the kernel needs more registers than there are.
    pub fn new(kernel: &Kernel) -> Option<Self> {
        let tests = kernel.checks.iter().map(|check| check.0).chain([kernel.barred, kernel.hard, kernel.verdict]);
        let results = kernel.writes.iter().map(|write| write.new).chain(kernel.cooldown.map(|cooldown| cooldown.0));
        let graph = Graph::new(&kernel.ops, tests.chain(results));
        let scalar = Self {
            constants: vec![],
            loads: Default::default(),
            steps: vec![],
            stores: vec![],
            cooldown: None,
            verdict: 0,
        };
        let mut builder =
            Builder { graph, regs: vec![None; kernel.ops.len()], scalar, last: None, lowest_result: REGISTERS };

        builder.give_up_on(kernel.barred)?;
        for (index, &(passes, _)) in (0..).zip(&kernel.checks) {
            let (a, b, is_less) = builder.comparison(passes)?;
            builder.guard(if is_less { Core::LeaveUnlessLess(a, b, index) } else { Core::LeaveIfLess(a, b, index) });
        }
        let changed = kernel.writes.iter().filter(|write| write.new != write.old);
        let stores =
            changed.map(|write| Some((write.who, write.column, builder.value(write.new)?))).collect::<Option<_>>()?;
        let cooldown = kernel.cooldown.map_or(Some(None), |(amount, _)| builder.value(amount).map(Some))?;
        let verdict = builder.value(kernel.verdict)?;
        builder.give_up_on(kernel.hard)?;
        let fits = CONSTANTS + builder.scalar.constants.len() <= builder.lowest_result;
        fits.then_some(Self { stores, cooldown, verdict, ..builder.scalar })
    }

    /// Loads what the kernel reads of a unit, and gives its header if it can take this part.
    #[inline(always)]
    fn read<'a>(
        &self,
        state: &'a State,
        kernel: &Kernel,
        who: Who,
        unit: UnitId,
        regs: &mut [i64; REGISTERS],
    ) -> Option<&'a Header> {
        let (header, part) = (state.headers.get(unit.slot() as usize)?, who as usize);
        let (traits, cells) =
            (*kernel.traits.get(usize::from(header.archetype))?, state.cells.get(unit.slot() as usize..)?);
        (regs[PLACES + part], regs[TRAITS + part]) = (header.place, traits.into());
        for &(column, to) in &self.loads[part] {
            regs[usize::from(to)] = cells[usize::from(column) * state.stride];
        }
        let is_plain = header.generation == (unit.to_bits() >> 32) as u32
            && header.is_alive()
            && header.status_hooks.0 & kernel.awkward[part] == 0
            && traits & who.role() != 0;
        is_plain.then_some(header)
    }

    /// Carries out or refuses one order, whose facts are in `registers`. `None` if it has to be interpreted, and then
    /// nothing has changed.
    #[inline(always)]
    pub fn run(
        &self,
        state: &mut State,
        kernel: &Kernel,
        actor: UnitId,
        target: UnitId,
        registers: &mut Registers,
    ) -> Option<Verdict> {
        let (regs, units) = (&mut registers.values, [actor.slot(), target.slot()]);
        macro_rules! reg {
            ($reg:expr) => {
                regs[usize::from($reg)]
            };
        }
        // The target is the likelier to be out of the cache, so it is asked for first.
        let theirs =
            if kernel.relation.is_some() { self.read(state, kernel, Who::Target, target, regs)?.side } else { NONE };
        let &Header { side, stream, .. } = self.read(state, kernel, Who::Actor, actor, regs)?;
        if kernel.relation.is_some_and(|relation| actor == target || !relation.holds(side, theirs)) {
            return None;
        }

        let mut last = 0;
        let divide = |a, b| Some(math::div(a, b)).filter(|quotient| quotient.abs() <= LARGEST_PRODUCT);
        // Written with a mask, so that both values are loaded before the test is known.
        let select = |test: bool, a: i64, b: i64| b.wrapping_add(a.wrapping_sub(b) & -i64::from(test));
        let refusal = |check: u16| kernel.checks.get(usize::from(check)).map(|&(_, refusal)| Verdict(refusal));
        for step in &self.steps {
            macro_rules! only {
                ($result:expr) => {{
                    last = $result;
                    reg!(step.to) = last;
                    continue;
                }};
            }
            let core = match step.core {
                Core::Last => last,
                Core::Copy(a) => reg!(a),
                Core::Probe(probe) => kernel.probes[usize::from(probe)].answer(&registers.program, state, units),
                Core::Min(a, b) => reg!(a).min(reg!(b)),
                Core::And(a, b) => reg!(a) & reg!(b),
                Core::Mul(a, b) => reg!(a).checked_mul(reg!(b))? / ONE,
                Core::MulLast(b) => i64::checked_mul(last, reg!(b))? / ONE,
                Core::Div(a, b) => divide(reg!(a), reg!(b))?,
                Core::DivLast(b) => divide(last, reg!(b))?,
                Core::Euclidean(a, b) => math::distance(Metric::Euclidean, reg!(a), reg!(b)),
                Core::OnlyEuclidean(a, b) => only!(math::distance(Metric::Euclidean, reg!(a), reg!(b))),
                Core::Select(x, y, a, b) => select(reg!(x) < reg!(y), reg!(a), reg!(b)),
                Core::OnlySelect(x, y, a, b) => only!(select(reg!(x) < reg!(y), reg!(a), reg!(b))),
                Core::Square(a, b) => math::squared_distance(reg!(a), reg!(b)),
                Core::CountLast => last / ONE,
                Core::Count(a) => reg!(a) / ONE,
                Core::Quotient(a, b) => reg!(a) / reg!(b),
                Core::Draw(offset, size) => {
                    draws::draw(stream.wrapping_add(reg!(offset) as u64), reg!(size) as u64) as i64
                }
                Core::Other(a, b, op) => other(kernel.ops[usize::from(op)], reg!(a), reg!(b)),
                Core::LeaveIfLess(a, b, check) if reg!(a) < reg!(b) => return refusal(check),
                Core::LeaveUnlessLess(a, b, check) if reg!(a) >= reg!(b) => return refusal(check),
                Core::LeaveIfLess(..) | Core::LeaveUnlessLess(..) => continue,
            };
            last = core.wrapping_mul(step.scale).wrapping_add(reg!(step.offset)).max(step.floor);
            reg!(step.to) = last;
        }

        state.headers[units[0] as usize].stream = stream.wrapping_add(draws::ROOT_STEP);
        for &(who, column, value) in &self.stores {
            let index = state.cell_index(units[who as usize], column);
            state.cells[index] = reg!(value);
        }
        if let (Some(amount), Some((_, unit))) = (self.cooldown, kernel.cooldown)
            && let Some(ends) = Timer::after(&registers.program, state.clock, reg!(amount), unit)
        {
            state.set_cooldown(units[0], kernel.ability, Some(ends));
        }
        Some(Verdict(reg!(self.verdict) as u32))
    }
}

#[inline(never)]
fn other(op: Op, a: i64, b: i64) -> i64 {
    match op {
        Op::Unary(op, _) => op.apply(a),
        Op::Binary(op, ..) => op.apply(a, b),
        _ => unreachable!("every other op has a step of its own"),
    }
}

//! Spans: the stretches of any function that a JIT can take, whether or not its ability has a kernel.
//!
//! A span is a straight run of arithmetic, loads and draws, up to and including a jump or a table. That is what `let`s
//! and `outcome` tables compile to. It changes only registers, so the interpreter goes on from where it ends.

use std::collections::BTreeMap;

use super::{
    kernel::{Binary, Op, Range, Value},
    lower::Dice,
    values::Values,
};
use crate::{
    bundle::Program,
    format::{Function, Instr, Operand, Reg, Table},
    order::Verdict,
};

/// Entering native code costs about as much as interpreting two instructions.
const SHORTEST: usize = 3;
const LONGEST: usize = 256;
/// The instructions and bands that one function's spans may cover, which bounds the time that compiling takes.
const BUDGET: usize = 1024;
const MOST_BANDS: usize = 32;

/// A stretch of a function, as ops on its registers.
#[derive(Debug)]
pub struct Span {
    /// The index of its first instruction.
    pub start: usize,
    /// Its steps, some of which may be unused.
    pub ops: Vec<Op>,
    /// One for each op.
    pub ranges: Vec<Range>,
    /// Unless this is 0, the span must be interpreted.
    pub hard: Value,
    /// The registers that it changes.
    pub stores: BTreeMap<Reg, Value>,
    /// The next instruction in the low 16 bits, and above them one more than the band that is entered, or 0.
    pub exit: Value,
    /// How many draws it takes.
    pub draws: u16,
}

/// The spans of a verified function. None overlaps another, and none runs past an instruction that is jumped to.
pub(super) fn find(program: &Program, function: &Function) -> Vec<Span> {
    let mut is_label = vec![false; function.code.len()];
    for instr in &function.code {
        function.visit_operands(instr, |kind, value| {
            if kind == Operand::Label {
                is_label[usize::from(value)] = true;
            }
        });
    }
    let (mut spans, mut start, mut spent) = (Vec::new(), 0, 0);
    while start < function.code.len() && spent < BUDGET {
        let mut values = Values::default();
        let (dice, stores) = (Dice::new(values.constant(0)), BTreeMap::new());
        let mut builder = Builder { program, function, values, dice, stores, exit: None };
        let mut end = start;
        while builder.exit.is_none() && end - start < LONGEST && (end == start || !is_label[end]) && builder.take(end) {
            end += 1;
        }
        if end - start >= SHORTEST {
            let Builder { mut values, dice, stores, exit, .. } = builder;
            let exit = exit.unwrap_or_else(|| values.constant(end as i64));
            let Values { ops, ranges, .. } = values;
            spent += ops.len();
            spans.push(Span { start, ops, ranges, hard: dice.is_odd, stores, exit, draws: dice.steps as u16 });
        }
        start = end.max(start + 1);
    }
    spans
}

struct Builder<'a> {
    program: &'a Program,
    function: &'a Function,
    values: Values,
    dice: Dice,
    stores: BTreeMap<Reg, Value>,
    exit: Option<Value>,
}

impl Builder<'_> {
    /// Adds an instruction, if a span can have it.
    fn take(&mut self, at: usize) -> bool {
        let (function, instr) = (self.function, self.function.code[at]);
        let table_of = |table: u16| &function.tables[usize::from(table)];
        if matches!(instr, Instr::DrawTable { table, .. } | Instr::ValueTable { table, .. } if table_of(table).bands.len() > MOST_BANDS)
        {
            return false;
        }
        let mut inputs = BTreeMap::new();
        function.visit_operands(&instr, |kind, reg| {
            if matches!(kind, Operand::In(_)) && inputs.len() <= MOST_BANDS {
                inputs.insert(reg, self.read(reg));
            }
        });
        let reg = |reg: Reg| inputs[&reg];
        if let Some((test, label)) = self.values.jump(instr, &reg) {
            let (taken, passed) = (self.values.constant(label.into()), self.values.constant(at as i64 + 1));
            self.exit = Some(self.values.select(test, taken, passed));
        } else if let Some((table, value)) = self.values.table(instr, &reg, &mut self.dice) {
            self.exit = self.band(table_of(table), value, &reg);
        } else if let Instr::Reach { distance, within } = instr {
            let is_far = self.values.binary(Binary::Less, reg(within), reg(distance));
            self.give_up_on(is_far);
        } else if let Instr::Require { test, .. } = instr {
            let fails = self.values.not(reg(test));
            self.give_up_on(fails);
        } else {
            let Some(value) = self.compute(instr, &reg) else { return false };
            self.stores.insert(instr.values()[0], value);
        }
        true
    }

    fn give_up_on(&mut self, test: Value) {
        self.dice.is_odd = self.values.binary(Binary::Or, self.dice.is_odd, test);
    }

    fn read(&mut self, reg: Reg) -> Value {
        match (self.stores.get(&reg), self.function.constant(reg)) {
            (Some(&value), _) => value,
            (_, Some(constant)) => self.values.constant(constant.value),
            _ => self.values.push(Op::Register(reg), Range::of(self.function.registers[usize::from(reg)])),
        }
    }

    fn compute(&mut self, instr: Instr, reg: &impl Fn(Reg) -> Value) -> Option<Value> {
        let (values, metric) = (&mut self.values, self.program.catalog.metric);
        match instr {
            Instr::Stat { unit, stat, .. } => Some(values.push(Op::CellOf(reg(unit), stat), Range::STORED)),
            Instr::Pool { unit, pool, .. } => {
                Some(values.push(Op::CellOf(reg(unit), self.program.pool(pool).column), Range::STORED))
            }
            Instr::PlaceOf { unit, .. } => Some(values.push(Op::PlaceOf(reg(unit)), Range::PLACE)),
            Instr::Apart { a, b, .. } => {
                let [a, b] = [a, b].map(|unit| values.push(Op::PlaceOf(reg(unit)), Range::PLACE));
                Some(values.binary(Binary::Distance(metric), a, b))
            }
            _ => values.arithmetic(metric, instr, reg).or_else(|| values.drawn(instr, reg, &mut self.dice).ok()?),
        }
    }

    fn band(&mut self, table: &Table, value: Value, reg: &impl Fn(Reg) -> Value) -> Option<Value> {
        table.bands.iter().rev().fold(None, |later, band| {
            let exit = band.name.map_or(Verdict::DONE, Verdict::entered).0 | u32::from(band.label);
            let exit = self.values.constant(exit.into());
            let Some((bound, later)) = band.bound.zip(later) else { return Some(exit) };
            let is_below = self.values.binary(Binary::Less, value, reg(bound));
            Some(self.values.select(is_below, exit, later))
        })
    }
}

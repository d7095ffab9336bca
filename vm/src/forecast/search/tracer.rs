//! Groups the paths of a draw that have gone the same way.

use crate::forecast::arithmetic::Weight;
use crate::format::{Class, Function, Instr, Operand, Reg};
use crate::link::table_of;

pub(crate) const LONGEST_TRACE: usize = 256;

/// The draws of an ability's own block, with the odds of all the paths that do the same.
pub(crate) struct PathClass {
    pub choices: Vec<i64>,
    pub weight: Weight,
    pub trace: Vec<i64>,
}

/// What tracing needs of an instruction.
struct Row {
    reads: Box<[Reg]>,
    writes: Option<Reg>,
    /// What a loop writes if it takes another pass. One that leaves writes nothing.
    member: Option<Reg>,
    class: Class,
    is_branch: bool,
}

/// Follows which registers hold something of a draw.
#[derive(Default)]
pub(crate) struct Tracer {
    rows: Vec<Row>,
    pub is_drawn: Vec<bool>,
    pub has_branched: bool,
    pub trace: Vec<i64>,
}

impl Tracer {
    pub fn new(function: &Function) -> Self {
        let row = |instr: &Instr| {
            let (mut reads, mut writes, mut is_branch) = (Vec::new(), None, table_of(instr).is_some());
            function.visit_operands(instr, |kind, value| match kind {
                Operand::In(_) | Operand::InOut(_) if function.constant(value).is_none() => reads.push(value),
                Operand::Out(_) => writes = Some(value),
                Operand::Label => is_branch = true,
                _ => {}
            });
            let member = writes.take_if(|_| instr.takes_member());
            Row { reads: reads.into(), writes, member, class: instr.class(), is_branch }
        };
        let is_drawn = vec![false; function.registers.len()];
        Self { rows: function.code.iter().map(row).collect(), is_drawn, ..Self::default() }
    }

    pub fn reach(&mut self, pc: usize, regs: &[i64]) {
        let Self { rows, is_drawn, trace, has_branched } = self;
        let row = &rows[pc];
        if trace.len() > LONGEST_TRACE {
            return;
        }
        if std::mem::replace(has_branched, row.is_branch) {
            trace.push(pc as i64);
        }
        // Only a loop's head leads to the start of its pass.
        if let Some(member) = pc.checked_sub(1).and_then(|head| rows[head].member) {
            is_drawn[usize::from(member)] = false;
        }
        let reads = || row.reads.iter().map(|&reg| usize::from(reg));
        let meets_draw = reads().any(|reg| is_drawn[reg]);
        if meets_draw || row.class == Class::Draw {
            let is_traced = |reg: &usize| match row.class {
                Class::Draw => true,
                Class::Pure => !is_drawn[*reg],
                _ => is_drawn[*reg],
            };
            trace.extend(reads().filter(is_traced).map(|reg| regs[reg]));
        }
        if let Some(reg) = row.writes {
            is_drawn[usize::from(reg)] = row.class == Class::Draw || (row.class == Class::Pure && meets_draw);
        }
    }
}

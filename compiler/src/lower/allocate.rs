//! Gives each value a real register, by a linear scan. A register is reused only for a value of the same type.

use std::{cmp::Reverse, collections::BinaryHeap};

use ledger_vm::{
    format::{At, Constant, Instr, Operand, Reg, Type},
    limits,
};

use super::{Lowered, builder::Virtual, is_register};

/// `pinned` become the first registers, in order. It fails if the function needs more than the format has.
pub(super) fn allocate(lowered: &mut Lowered, virtuals: &[Virtual], pinned: &[Reg]) -> Option<()> {
    let (order, lives) = lifetimes(lowered, virtuals.len());
    let mut real: Vec<Option<usize>> = vec![None; virtuals.len()];
    let mut registers: Vec<Type> = Vec::new();
    for &reg in pinned {
        real[usize::from(reg)] = Some(registers.len());
        registers.push(virtuals[usize::from(reg)].kind);
    }

    let mut busy: BinaryHeap<Reverse<(usize, usize)>> = BinaryHeap::new();
    let mut free: [Vec<usize>; 5] = Default::default();
    let mut constants = Vec::new();
    for reg in order {
        let (Virtual { kind, constant, .. }, (first, last)) = (virtuals[reg], lives[reg]);
        if let Some(value) = constant {
            constants.push((reg, Constant { kind, value }));
        } else if real[reg].is_none() {
            // An instruction reads before it writes, so its result may take the register of an operand that ends there.
            // The last one freed is taken first, which often makes a move idle.
            while let Some(&Reverse((_, ended))) = busy.peek().filter(|Reverse((end, _))| *end <= first) {
                busy.pop();
                free[registers[ended] as usize].push(ended);
            }
            let taken = free[kind as usize].pop().unwrap_or_else(|| {
                registers.push(kind);
                registers.len() - 1
            });
            busy.push(Reverse((last, taken)));
            real[reg] = Some(taken);
        }
    }
    if registers.len() + constants.len() > limits::REGISTERS {
        return None;
    }
    for (index, &(reg, _)) in constants.iter().enumerate() {
        real[reg] = Some(registers.len() + index);
    }
    lowered.function.registers = registers;
    lowered.function.constants = constants.into_iter().map(|(_, constant)| constant).collect();
    rename(lowered, |reg| real[usize::from(reg)].unwrap_or(0) as Reg);
    Some(())
}

/// The registers in the order that they first appear, and for each the first and last instruction that needs it.
fn lifetimes(lowered: &Lowered, count: usize) -> (Vec<usize>, Vec<(usize, usize)>) {
    const UNSEEN: usize = usize::MAX;
    let (mut order, mut lives) = (Vec::new(), vec![(UNSEEN, 0); count]);
    // The first and last instruction of each loop around this one, from the outermost.
    let mut loops: Vec<(usize, usize)> = Vec::new();
    for (index, instr) in lowered.function.code.iter().enumerate() {
        if let Some(exit) = instr.operand(Operand::Label).filter(|_| instr.is_loop_head()) {
            loops.push((index, usize::from(exit) - 1));
        }
        lowered.visit(instr, |kind, reg| {
            if is_register(kind) {
                let (first, last) = &mut lives[usize::from(reg)];
                if *first == UNSEEN {
                    *first = index;
                    order.push(usize::from(reg));
                }
                // A value from outside a loop must last through all its passes.
                let entered = loops.get(loops.partition_point(|&(head, _)| head <= *first));
                *last = entered.map_or(index, |&(_, end)| end).max(*last);
            }
        });
        if matches!(instr, Instr::Loop { .. }) {
            loops.pop();
        }
    }
    (order, lives)
}

fn rename(lowered: &mut Lowered, real: impl Fn(Reg) -> Reg) {
    let Lowered { function, costs, cooldown, .. } = lowered;
    for instr in &mut function.code {
        *instr = instr.map_operands(|kind, value| if is_register(kind) { real(value) } else { value });
    }
    let rename = |reg: &mut Reg| *reg = real(*reg);
    costs.iter_mut().map(|(_, amount)| amount).chain(cooldown.iter_mut().map(|span| &mut span.amount)).for_each(rename);
    for band in function.tables.iter_mut().flat_map(|table| &mut table.bands) {
        band.terms.iter_mut().map(|term| &mut term.value).chain(&mut band.bound).for_each(rename);
    }
    for apply in &mut function.applies {
        apply
            .span
            .iter_mut()
            .map(|span| &mut span.amount)
            .chain([&mut apply.stacks, &mut apply.power])
            .chain(&mut apply.values)
            .chain(&mut apply.source)
            .for_each(rename);
    }
    function.raises.iter_mut().flat_map(|raise| &mut raise.values).for_each(rename);
    function.afters.iter_mut().flat_map(|after| &mut after.values).for_each(rename);
    for make in &mut function.makes {
        make.with.iter_mut().map(|(_, value)| value).chain(&mut make.place).for_each(rename);
    }
    for act in &mut function.acts {
        if let At::Unit(target) | At::Place(target) = &mut act.at {
            rename(target);
        }
        act.answers.iter_mut().map(|(_, value)| value).chain(&mut act.this).for_each(rename);
    }
    for choice in &mut function.choices {
        choice.operands.iter_mut().chain([&mut choice.by]).chain(&mut choice.default).for_each(rename);
    }
    function
        .bills
        .iter_mut()
        .flat_map(|bill| [&mut bill.amount, &mut bill.payer])
        .chain(&mut function.used)
        .for_each(rename);
}

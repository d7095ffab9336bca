//! Drops values that nothing reads, moves that only rename, and jumps that lead to jumps or nowhere.

use ledger_vm::format::{Class, Instr, Operand, Reg};

use super::Lowered;

/// A dropped jump can free its test, and a dropped value can shorten a jump. More rounds find next to nothing.
const ROUNDS: usize = 3;

pub(super) fn tidy(lowered: &mut Lowered, registers: usize, pinned: &[Reg]) {
    for _ in 0..ROUNDS {
        let mut keep = vec![true; lowered.function.code.len()];
        let mut counts = Counts::of(lowered, registers, pinned);
        drop_unread(lowered, &mut counts, &mut keep);
        fuse_moves(lowered, &counts, &mut keep);
        shorten_jumps(&mut lowered.function.code, &mut keep);
        if !compact(lowered, &keep) {
            break;
        }
    }
    end_jumps(&mut lowered.function.code);
}

/// Drops the moves that allocation turned into nothing.
pub(super) fn drop_idle_moves(lowered: &mut Lowered) {
    let keep: Vec<_> =
        lowered.function.code.iter().map(|instr| !matches!(instr, Instr::Move { to, from } if to == from)).collect();
    compact(lowered, &keep);
}

struct Counts {
    reads: Vec<u32>,
    writes: Vec<u32>,
    /// Whether something jumps to each instruction.
    landings: Vec<bool>,
}

impl Counts {
    fn of(lowered: &Lowered, registers: usize, pinned: &[Reg]) -> Self {
        let code = &lowered.function.code;
        let mut counts =
            Self { reads: vec![0; registers], writes: vec![0; registers], landings: vec![false; code.len() + 1] };
        // The caller writes these before, and reads them after.
        for &reg in pinned {
            (counts.reads[usize::from(reg)], counts.writes[usize::from(reg)]) = (1, 1);
        }
        for instr in code {
            lowered.visit(instr, |kind, value| match kind {
                Operand::In(_) | Operand::InOut(_) => counts.reads[usize::from(value)] += 1,
                Operand::Out(_) => counts.writes[usize::from(value)] += 1,
                Operand::Label => counts.landings[usize::from(value)] = true,
                _ => {}
            });
        }
        counts
    }
}

fn result(instr: &Instr) -> Option<usize> {
    instr.operands().find(|(kind, _)| matches!(kind, Operand::Out(_))).map(|(_, reg)| usize::from(reg))
}

fn drop_unread(lowered: &Lowered, counts: &mut Counts, keep: &mut [bool]) {
    for (instr, keep) in lowered.function.code.iter().zip(keep).rev() {
        let only_reads = matches!(instr.class(), Class::Pure | Class::Own | Class::Read);
        if only_reads && result(instr).is_some_and(|to| counts.reads[to] == 0) {
            *keep = false;
            for (_, reg) in instr.operands().filter(|(kind, _)| matches!(kind, Operand::In(_))) {
                counts.reads[usize::from(reg)] -= 1;
            }
        }
    }
}

/// Turns `t = …; d = t` into `d = …`, where nothing else touches `t`.
fn fuse_moves(lowered: &mut Lowered, counts: &Counts, keep: &mut [bool]) {
    let code = &mut lowered.function.code;
    for index in 1..code.len() {
        let Instr::Move { to, from } = code[index] else { continue };
        let (previous, from) = (code[index - 1], usize::from(from));
        let alone = counts.reads[from] == 1 && counts.writes[from] == 1 && !counts.landings[index];
        if alone && keep[index] && keep[index - 1] && result(&previous) == Some(from) && previous.class() != Class::Loop
        {
            code[index - 1] =
                previous.map_operands(|kind, value| if matches!(kind, Operand::Out(_)) { to } else { value });
            keep[index] = false;
        }
    }
}

fn label_of(instr: &mut Instr) -> Option<&mut u16> {
    match instr {
        Instr::Jump { label }
        | Instr::JumpIf { label, .. }
        | Instr::JumpUnless { label, .. }
        | Instr::JumpLess { label, .. }
        | Instr::JumpAtMost { label, .. }
        | Instr::JumpEqual { label, .. }
        | Instr::JumpUnequal { label, .. } => Some(label),
        _ => None,
    }
}

/// Jumps only go forward, so going backward finds each target already final.
fn shorten_jumps(code: &mut [Instr], keep: &mut [bool]) {
    // Where control that arrives at each instruction first does something.
    let mut leads_to = vec![code.len() as u16; code.len() + 1];
    for index in (0..code.len()).rev() {
        if let Some(label) = label_of(&mut code[index]) {
            *label = leads_to[usize::from(*label)];
            keep[index] = *label != leads_to[index + 1];
        }
        leads_to[index] = match code[index] {
            _ if !keep[index] => leads_to[index + 1],
            Instr::Jump { label } => label,
            _ => index as u16,
        };
    }
}

/// Ends the function where it would jump to its end.
fn end_jumps(code: &mut [Instr]) {
    for index in 0..code.len() {
        if let Instr::Jump { label } = code[index]
            && let Some(&exit) = code.get(usize::from(label)).filter(|target| target.class() == Class::Exit)
        {
            code[index] = exit;
        }
    }
}

/// Keeps the instructions that `keep` marks, and says whether any went.
fn compact(lowered: &mut Lowered, keep: &[bool]) -> bool {
    if !keep.contains(&false) {
        return false;
    }
    let mut moved_to = vec![0];
    moved_to.extend(keep.iter().scan(0, |kept, &keep| {
        *kept += u16::from(keep);
        Some(*kept)
    }));
    let (mut for_code, mut for_lines) = (keep.iter(), keep.iter());
    lowered.function.code.retain(|_| for_code.next() == Some(&true));
    lowered.function.lines.retain(|_| for_lines.next() == Some(&true));
    lowered.map_labels(|label| moved_to[usize::from(label)]);
    true
}

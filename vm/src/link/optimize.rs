//! Rewrites a function into fewer instructions and fewer branches that mean the same.
//!
//! No CPU can predict a draw, so the largest gain is in tables. Bands that begin by dealing to one victim share a `Deal`,
//! whose amount is picked without a branch:
//!
//! ```text
//! DrawTable 100: Hit below h @1; Graze below g @3; Miss @6        DrawBand v, 100
//! 1  Deal d, target                                               Mul      t, d, 0.5
//! 2  End                                                          Pick     a, v < g, t, 0
//! 3  Mul r, d, 0.5                                                Pick     a, v < h, d, a
//! 4  Deal r, target                                               Deal     a, target
//! 5  End                                                          End
//! 6  End
//! ```

use super::{fusing::Fuser, fusing::new_register, layout::Layout, liveness::Liveness};
use crate::format::{Ability, Access, Class, Function, Instr, Operand, Reg, Type};
use crate::{hashing::QuickMap, verify::Role};

/// The most instructions that are run for bands that weren't entered.
const MOST_SPECULATED: usize = 12;
const MOST_BANDS: usize = 8;
/// A longer function is left as it is, so that the result still fits in 16 bits.
const LONGEST: usize = 2_000;

pub(super) fn optimize(function: &mut Function, layout: &Layout, role: Role, ability: Option<&Ability>) {
    for instr in &mut function.code {
        if let Instr::Pool { to, unit, pool } = *instr {
            *instr = Instr::Cell { to, unit, column: layout.pools[usize::from(pool)].column };
        }
    }
    if function.code.len() > LONGEST {
        return;
    }
    // The caller reads these registers after the end, which liveness doesn't know.
    let outputs = role.outputs(function).end;
    let live = Liveness::new(function, ability, function.registers.len());
    let mut jumps_to = vec![0; function.code.len()];
    function.code.iter().for_each(|instr| function.visit_labels(instr, |label| jumps_to[label] += 1));
    let (old, mut code, mut lines) = (function.code.clone(), Vec::new(), Vec::new());
    let mut fuser = Fuser { function, live: &live, jumps_to: &jumps_to, outputs };
    let mut fused: QuickMap<usize, Vec<Instr>> = (0..old.len()).filter_map(|pc| fuser.fuse(pc)).flatten().collect();
    let mut moved_to = Vec::with_capacity(old.len());
    for (pc, &instr) in old.iter().enumerate() {
        moved_to.push(code.len() as u16);
        match (code.last().copied(), instr) {
            (Some(Instr::Apart { to, a, b }), Instr::Reach { distance, within })
                if to == distance && to != within && jumps_to[pc] == 0 && !live.contains(pc as u16 + 1, to) =>
            {
                code.pop();
                code.push(Instr::InRange { a, b, within });
            }
            _ => {
                let merged = || if outputs == 0 { merge_bands(function, &live, instr) } else { None };
                code.extend(fused.remove(&pc).or_else(merged).unwrap_or_else(|| vec![instr]));
            }
        }
        lines.resize(code.len(), function.lines[pc]);
    }
    let moved = |label: u16| moved_to[usize::from(label)];
    let relabel =
        |instr: &Instr| instr.map_operands(|kind, value| if kind == Operand::Label { moved(value) } else { value });
    (function.code, function.lines) = (code.iter().map(relabel).collect(), lines);
    function.tables.iter_mut().flat_map(|table| &mut table.bands).for_each(|band| band.label = moved(band.label));
}

/// A band that begins with a `Deal`: the instructions that work out its amount, and the `Deal` itself.
fn leading_deal<'f>(function: &'f Function, live: &Liveness, label: u16) -> Option<(&'f [Instr], Instr)> {
    let only_computes = |instr: &&Instr| {
        let is_load = instr.access() == Access::ReadsStat || matches!(instr, Instr::Cell { .. });
        let mut written = instr.written().map(|reg| function.type_of(reg));
        (is_load || instr.class() == Class::Pure) && written.next() == Some(Some(Type::Number))
    };
    let block = &function.code[usize::from(label)..];
    let length = block.iter().take(MOST_SPECULATED).take_while(only_computes).count();
    let is_local = |reg| !live.contains(label + length as u16 + 1, reg);
    let is_deal = matches!(block[length], Instr::Deal { .. });
    (is_deal && block[..length].iter().flat_map(Instr::written).all(is_local))
        .then(|| (&block[..length], block[length]))
}

/// What stands for a table whose bands can share a `Deal`. Their own code stays, and is entered after its `Deal`.
fn merge_bands(function: &mut Function, live: &Liveness, instr: Instr) -> Option<Vec<Instr>> {
    let table = instr.operand(Operand::Table)?;
    let bands = Some(function.tables[usize::from(table)].bands.clone()).filter(|bands| bands.len() <= MOST_BANDS)?;
    let site = |deal: Instr| match deal {
        Instr::Deal { victim, dealer, deal, .. } => Some((victim, dealer, &function.deals[usize::from(deal)])),
        _ => None,
    };
    let (_, shared) = bands.iter().find_map(|band| leading_deal(function, live, band.label))?;
    let leads: Vec<Option<(Vec<Instr>, Instr)>> = (bands.iter().map(|band| leading_deal(function, live, band.label)))
        .map(|lead| lead.filter(|lead| site(lead.1) == site(shared)).map(|(code, deal)| (code.to_vec(), deal)))
        .collect();
    if leads.iter().flatten().map(|lead| lead.0.len()).sum::<usize>() > MOST_SPECULATED {
        return None;
    }

    let (zero, picked) = (new_register(function, Type::Number), new_register(function, Type::Number));
    let (value, entry) = match instr {
        Instr::ValueTable { value, .. } => (value, Instr::ValueBand { value, table }),
        _ => {
            let to = new_register(function, Type::Number);
            (to, Instr::DrawBand { to, size: instr.values()[0], table })
        }
    };
    let (mut code, mut amounts) = (vec![entry], Vec::new());
    for lead in &leads {
        amounts.push(lead.as_ref().map_or(zero, |(lead, deal)| speculate(function, lead, deal.values()[0], &mut code)));
    }
    let mut amount = amounts[bands.len() - 1];
    for (band, &less) in bands.iter().zip(&amounts).rev() {
        if let Some(bound) = band.bound {
            code.push(Instr::Pick { to: picked, a: value, b: bound, less, rest: amount });
            amount = picked;
        }
    }
    let Instr::Deal { victim, dealer, deal, .. } = shared else { return None };
    code.push(Instr::Deal { amount, victim, dealer, deal });

    let rests = (bands.iter().zip(&leads)).map(|(band, lead)| {
        destination(function, band.label + lead.as_ref().map_or(0, |lead| lead.0.len() as u16 + 1))
    });
    let rests: Vec<u16> = rests.collect();
    let jump = |label: u16| match function.code[usize::from(label)] {
        Instr::End {} => Instr::End {},
        _ => Instr::Jump { label },
    };
    let last = jump(rests[bands.len() - 1]);
    let differing = rests.iter().rposition(|&rest| jump(rest) != last).map_or(0, |at| at + 1);
    let tests = bands.iter().zip(rests).take(differing);
    code.extend(tests.filter_map(|(band, label)| Some(Instr::JumpLess { a: value, b: band.bound?, label })));
    code.push(last);
    Some(code)
}

/// Appends `lead` to `code` with registers of its own, sharing what is there, and gives the one that stands for `result`.
fn speculate(function: &mut Function, lead: &[Instr], result: Reg, code: &mut Vec<Instr>) -> Reg {
    let mut renamed: Vec<(Reg, Reg)> = Vec::new();
    let name = |renamed: &[(Reg, Reg)], reg| renamed.iter().rfind(|pair| pair.0 == reg).map_or(reg, |pair| pair.1);
    for instr in lead {
        let writing = |to: Reg| {
            instr.map_operands(|kind, value| match kind {
                Operand::In(_) => name(&renamed, value),
                Operand::Out(_) => to,
                _ => value,
            })
        };
        let twin = code.iter().find_map(|earlier| earlier.written().find(|&to| writing(to) == *earlier));
        let to = twin.unwrap_or_else(|| {
            let to = new_register(function, Type::Number);
            code.push(writing(to));
            to
        });
        renamed.extend(instr.written().map(|own| (own, to)));
    }
    name(&renamed, result)
}

/// Where the jumps from `label` end.
fn destination(function: &Function, mut label: u16) -> u16 {
    while let Instr::Jump { label: next } = function.code[usize::from(label)] {
        label = next;
    }
    label
}

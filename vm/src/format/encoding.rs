//! How an instruction is written as bytes.

use super::instructions::{INSTRUCTIONS, Instr, MOST_OPERANDS};
use crate::wire::{Malformed, Reader, Wire, Writer};

/// Marks an instruction whose operands take two bytes each.
const WIDE: u8 = 0x80;
/// An opcode from this one on is written as this, and then a byte that is added to it.
const EXTENDED: u8 = 0x7f;
/// The first instruction that version 2 has added.
const FIRST_ADDED: u8 = 86;

/// An instruction is whole 32-bit words, padded with zeros. Nearly all take one.
///
/// ```text
///  byte 0           1        2        3        4 …
/// +-+--------+--------+--------+--------+--------+
/// |0| opcode |   A    |   B    |   C    |   D    |     every operand is below 256
/// +-+--------+--------+--------+--------+--------+
/// |1| opcode | A, little-endian| B, little-endian| …   otherwise
/// +-+--------+-----------------+-----------------+
/// ```
impl Wire for Instr {
    fn write(&self, out: &mut Writer) {
        out.needs_additions |= self.opcode() >= FIRST_ADDED;
        let out = &mut out.bytes;
        let (start, values) = (out.len(), self.values());
        let wide = values.iter().any(|&value| value > 0xff);
        out.push(self.opcode().min(EXTENDED) | if wide { WIDE } else { 0 });
        out.extend(self.opcode().checked_sub(EXTENDED));
        for value in values {
            out.extend_from_slice(&value.to_le_bytes()[..1 + usize::from(wide)]);
        }
        out.resize(start + (out.len() - start).next_multiple_of(4), 0);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        const UNKNOWN: &str = "an instruction is unknown";
        let first = reader.take(1)?[0];
        let (width, more) = (1 + usize::from(first >= WIDE), reader.take((first & !WIDE == EXTENDED).into())?);
        let (opcode, lead) = ((first & !WIDE).saturating_add(more.first().copied().unwrap_or(0)), 1 + more.len());
        let row = INSTRUCTIONS.get(usize::from(opcode)).filter(|_| opcode < FIRST_ADDED || reader.has_additions);
        let count = row.ok_or_else(|| reader.error(UNKNOWN))?.operands.len();
        let (operands, padding) =
            reader.take((lead + count * width).next_multiple_of(4) - lead)?.split_at(count * width);
        let mut values = [0; MOST_OPERANDS];
        for (value, bytes) in values.iter_mut().zip(operands.chunks_exact(width)) {
            *value = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u16::from(byte));
        }
        let instr = Instr::assemble(opcode, &values[..count]).filter(|_| padding.iter().all(|&byte| byte == 0));
        instr.ok_or_else(|| reader.error(UNKNOWN))
    }
}

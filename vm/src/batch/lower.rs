//! The instructions that touch only registers and draws, as ops. Kernels and spans share these.

use super::{
    kernel::{Binary, Op, Range, Unary, Value},
    translate::Translated,
    values::Values,
};
use crate::{
    draws,
    format::{Instr, Metric},
    math::{self, ONE},
};

/// Each die is an op of its own.
const MOST_DICE: i64 = 12;

/// The draws that have been taken on one way through the code.
#[derive(Clone, Copy)]
pub(super) struct Dice {
    /// How far they have moved the cursor.
    pub offset: Value,
    /// The most that there can have been.
    pub steps: u64,
    /// Whether a roll had no sides, and so shouldn't have drawn.
    pub is_odd: Value,
}

impl Dice {
    pub fn new(zero: Value) -> Self {
        Self { offset: zero, steps: 0, is_odd: zero }
    }
}

impl Values {
    /// The result of an instruction that uses only registers.
    pub fn arithmetic(&mut self, metric: Metric, instr: Instr, reg: &impl Fn(u16) -> Value) -> Option<Value> {
        Some(match instr {
            Instr::Move { from, .. } => reg(from),
            Instr::Add { a, b, .. } => self.sum(Binary::Add, reg(a), reg(b)),
            Instr::Sub { a, b, .. } => self.sum(Binary::Sub, reg(a), reg(b)),
            Instr::Mul { a, b, .. } => self.mul(reg(a), reg(b)),
            Instr::Div { a, b, .. } => self.div(reg(a), reg(b)),
            Instr::Mod { a, b, .. } => self.binary(Binary::Modulo, reg(a), reg(b)),
            Instr::Min { a, b, .. } => self.binary(Binary::Min, reg(a), reg(b)),
            Instr::Max { a, b, .. } => self.binary(Binary::Max, reg(a), reg(b)),
            Instr::Neg { a, .. } => self.negate(reg(a)),
            Instr::Abs { a, .. } => {
                let negated = self.negate(reg(a));
                self.binary(Binary::Max, reg(a), negated)
            }
            Instr::Sign { a, .. } => self.signed(reg(a), ONE),
            Instr::Floor { a, .. } => self.floor(reg(a)),
            Instr::Ceil { a, .. } => {
                let negated = self.negate(reg(a));
                let floor = self.floor(negated);
                self.negate(floor)
            }
            Instr::Round { a, .. } => {
                let half = self.signed(reg(a), ONE / 2);
                let moved = self.binary(Binary::Add, reg(a), half);
                self.cut(moved)
            }
            Instr::Sqrt { a, .. } => self.unary(Unary::Sqrt, reg(a)),
            Instr::Less { a, b, .. } => self.binary(Binary::Less, reg(a), reg(b)),
            Instr::AtMost { a, b, .. } => self.binary(Binary::AtMost, reg(a), reg(b)),
            Instr::Equal { a, b, .. } => self.binary(Binary::Equal, reg(a), reg(b)),
            Instr::Not { a, .. } => self.not(reg(a)),
            Instr::Point { x, y, .. } => self.binary(Binary::Point, reg(x), reg(y)),
            Instr::X { place, .. } => self.unary(Unary::X, reg(place)),
            Instr::Y { place, .. } => self.unary(Unary::Y, reg(place)),
            Instr::Distance { a, b, .. } => self.binary(Binary::Distance(metric), reg(a), reg(b)),
            _ => return None,
        })
    }

    /// When a jump is taken, and where to.
    pub fn jump(&mut self, instr: Instr, reg: &impl Fn(u16) -> Value) -> Option<(Value, u16)> {
        Some(match instr {
            Instr::Jump { label } => (self.constant(1), label),
            Instr::JumpIf { test, label } => (reg(test), label),
            Instr::JumpUnless { test, label } => (self.not(reg(test)), label),
            Instr::JumpLess { a, b, label } => (self.binary(Binary::Less, reg(a), reg(b)), label),
            Instr::JumpAtMost { a, b, label } => (self.binary(Binary::AtMost, reg(a), reg(b)), label),
            Instr::JumpEqual { a, b, label } => (self.binary(Binary::Equal, reg(a), reg(b)), label),
            Instr::JumpUnequal { a, b, label } => {
                let equal = self.binary(Binary::Equal, reg(a), reg(b));
                (self.not(equal), label)
            }
            _ => return None,
        })
    }

    /// The table that an instruction enters, and the value that picks its band.
    pub fn table(&mut self, instr: Instr, reg: &impl Fn(u16) -> Value, dice: &mut Dice) -> Option<(u16, Value)> {
        match instr {
            Instr::ValueTable { value, table } => Some((table, reg(value))),
            Instr::DrawTable { size, table } => Some((table, self.draw_number(dice, reg(size)))),
            _ => None,
        }
    }

    /// The result of a roll or a chance; `None` for any other instruction.
    pub fn drawn(&mut self, instr: Instr, reg: &impl Fn(u16) -> Value, dice: &mut Dice) -> Translated<Option<Value>> {
        Ok(Some(match instr {
            Instr::Roll { count, sides, .. } => self.roll(dice, reg(count), reg(sides))?,
            Instr::Chance { odds, .. } => {
                let size = self.constant(ONE);
                let value = self.draw(dice, size);
                self.binary(Binary::Less, value, reg(odds))
            }
            Instr::ChanceIn { below, size, .. } => {
                let value = self.draw_number(dice, reg(size));
                self.binary(Binary::Less, value, reg(below))
            }
            _ => return Ok(None),
        }))
    }

    /// A draw from 0 to `size` − 1, as plain counts.
    fn draw(&mut self, dice: &mut Dice, size: Value) -> Value {
        dice.steps += 1;
        dice.offset = self.with_constant(Binary::Add, dice.offset, draws::DRAW_STEP as i64);
        self.push(Op::Draw(dice.offset, size), Range { low: 0, high: self.range(size).high - 1, whole: false })
    }

    /// The same, with numbers of the language.
    fn draw_number(&mut self, dice: &mut Dice, size: Value) -> Value {
        let size = self.count(size);
        let size = self.with_constant(Binary::Max, size, 1);
        let value = self.draw(dice, size);
        self.with_constant(Binary::Times, value, ONE)
    }

    fn roll(&mut self, dice: &mut Dice, count: Value, sides: Value) -> Translated<Value> {
        let count = self.as_constant(count).map(|count| count / ONE).filter(|count| (1..=MOST_DICE).contains(count));
        let count = count.ok_or("rolls many dice, or a number of them that varies")?;
        let sides = self.count(sides);
        let takes_no_draw = self.with_constant(Binary::Less, sides, 1);
        dice.is_odd = self.binary(Binary::Or, dice.is_odd, takes_no_draw);
        let sides = self.with_constant(Binary::Max, sides, 1);
        let mut sum = self.constant(count);
        for _ in 0..count {
            let die = self.draw(dice, sides);
            sum = self.binary(Binary::Add, sum, die);
        }
        let sum = self.with_constant(Binary::Min, sum, math::RESULT_LIMIT / ONE);
        Ok(self.with_constant(Binary::Times, sum, ONE))
    }
}

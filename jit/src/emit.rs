//! Emits the VM's ops as Cranelift instructions. Each rare case, such as a product past 64 bits, jumps to a block
//! that gives the work back to the interpreter.

use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, InstBuilder, MemFlagsData, Signature, Value,
    condcodes::IntCC,
    types::{F64, I8, I32, I64},
};
use cranelift_frontend::FunctionBuilder;
use ledger_vm::{
    draws,
    format::Metric,
    hashing::MIXERS,
    internals::kernel::{self, Binary, Op, Range, Unary},
    math::{self, ONE},
};

/// Aligned, and never faulting.
pub(crate) const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// The size of a register, a cell, a handle and an outcome.
pub(crate) const WORD: usize = 8;

/// Emits the ops that read something.
pub(crate) trait Inputs {
    fn read(&self, emitter: &mut Emitter<'_, '_>, op: Op) -> Value;
    /// What a draw's offset is added to.
    fn stream(&self, emitter: &mut Emitter<'_, '_>) -> Value;
}

pub(crate) struct Emitter<'a, 'b> {
    pub builder: &'a mut FunctionBuilder<'b>,
    ops: &'a [Op],
    ranges: &'a [Range],
    /// The ops emitted so far. A comparison is an `I8` until it is needed as a word.
    emitted: Vec<Option<Value>>,
    /// Where to go when the interpreter has to take over.
    give_up: Block,
}

impl<'a, 'b> Emitter<'a, 'b> {
    pub fn new(builder: &'a mut FunctionBuilder<'b>, ops: &'a [Op], ranges: &'a [Range], give_up: Block) -> Self {
        builder.set_cold_block(give_up);
        Self { builder, ops, ranges, emitted: vec![None; ops.len()], give_up }
    }

    pub fn constant(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    pub fn load(&mut self, base: Value, offset: usize) -> Value {
        self.builder.ins().load(I64, TRUSTED, base, offset as i32)
    }

    /// The address of an item of an array whose items' size is a power of two.
    pub fn item(&mut self, base: Value, index: Value, size: usize) -> Value {
        let offset = self.builder.ins().ishl_imm_u(index, i64::from(size.ilog2()));
        self.builder.ins().iadd(base, offset)
    }

    /// Goes on if `test` isn't 0, and otherwise jumps to `block`.
    pub fn leave_unless(&mut self, test: Value, block: Block, arguments: &[BlockArg]) {
        let next = self.builder.create_block();
        self.builder.ins().brif(test, next, &[], block, arguments);
        self.builder.switch_to_block(next);
    }

    pub fn give_up_if(&mut self, test: Value) {
        let next = self.builder.create_block();
        self.builder.ins().brif(test, self.give_up, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn require(&mut self, condition: IntCC, a: Value, b: Value) {
        let holds = self.builder.ins().icmp(condition, a, b);
        self.leave_unless(holds, self.give_up, &[]);
    }

    pub fn require_constant(&mut self, condition: IntCC, a: Value, b: i64) {
        let holds = self.builder.ins().icmp_imm_s(condition, a, b);
        self.leave_unless(holds, self.give_up, &[]);
    }

    /// Gives up unless `value` is within ±`limit`.
    pub fn require_within(&mut self, value: Value, limit: i64) {
        let moved = self.builder.ins().iadd_imm_s(value, limit);
        self.require_constant(IntCC::UnsignedLessThanOrEqual, moved, 2 * limit);
    }

    /// Gives up unless an op's value is 0.
    pub fn give_up_on(&mut self, inputs: &impl Inputs, value: kernel::Value) {
        self.give_up_on_parts(inputs, value, 0);
    }

    /// A branch for each side of an `or` is cheaper than computing it. Sides may be shared, so the depth is bounded.
    fn give_up_on_parts(&mut self, inputs: &impl Inputs, value: kernel::Value, depth: u32) {
        match self.ops[usize::from(value)] {
            Op::Const(0) => {}
            Op::Binary(Binary::Or, a, b) if depth < 4 => {
                [a, b].into_iter().for_each(|side| self.give_up_on_parts(inputs, side, depth + 1));
            }
            _ => {
                let test = self.test(inputs, value);
                self.give_up_if(test);
            }
        }
    }

    /// Calls a C function of words.
    pub fn call(&mut self, address: usize, arguments: &[Value], gives_result: bool) -> Option<Value> {
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        signature.params =
            arguments.iter().map(|&value| AbiParam::new(self.builder.func.dfg.value_type(value))).collect();
        signature.returns.extend(gives_result.then_some(AbiParam::new(I64)));
        let (signature, callee) = (self.builder.import_signature(signature), self.constant(address as i64));
        let call = self.builder.ins().call_indirect(signature, callee, arguments);
        self.builder.inst_results(call).first().copied()
    }

    /// An op's value, as anything that is 0 when it is.
    pub fn test(&mut self, inputs: &impl Inputs, value: kernel::Value) -> Value {
        for index in needed_for(self.ops, value, |index| self.emitted[index].is_some()) {
            self.emitted[index] = Some(self.emit(inputs, index));
        }
        self.raw(value)
    }

    /// An op's value, as a word.
    pub fn value(&mut self, inputs: &impl Inputs, value: kernel::Value) -> Value {
        self.test(inputs, value);
        self.word(value)
    }

    fn raw(&self, value: kernel::Value) -> Value {
        self.emitted[usize::from(value)].expect("an op is emitted after its operands")
    }

    fn is_flag(&self, value: kernel::Value) -> bool {
        self.builder.func.dfg.value_type(self.raw(value)) == I8
    }

    pub fn word(&mut self, value: kernel::Value) -> Value {
        let raw = self.raw(value);
        if self.is_flag(value) { self.builder.ins().uextend(I64, raw) } else { raw }
    }

    fn emit(&mut self, inputs: &impl Inputs, index: usize) -> Value {
        match self.ops[index] {
            Op::Const(value) => self.constant(value),
            Op::Unary(op, a) => self.unary(op, a),
            Op::Binary(op, a, b) => self.binary(op, a, b),
            Op::Select(test, a, b) => {
                let (test, a, b) = (self.raw(test), self.word(a), self.word(b));
                self.builder.ins().select(test, a, b)
            }
            Op::Draw(offset, size) => {
                let (stream, offset, size) = (inputs.stream(self), self.word(offset), self.word(size));
                let cursor = self.builder.ins().iadd(stream, offset);
                self.draw(cursor, size)
            }
            op => inputs.read(self, op),
        }
    }

    fn divide_by(&mut self, value: Value, divisor: i64, is_natural: bool) -> Value {
        let ins = self.builder.ins();
        if is_natural { ins.udiv_imm_u(value, divisor) } else { ins.sdiv_imm_s(value, divisor) }
    }

    fn hold(&mut self, value: Value, limit: i64) -> Value {
        let (high, low) = (self.constant(limit), self.constant(-limit));
        let value = self.builder.ins().smin(value, high);
        self.builder.ins().smax(value, low)
    }

    fn unary(&mut self, op: Unary, operand: kernel::Value) -> Value {
        let (a, range) = (self.word(operand), self.ranges[usize::from(operand)]);
        match op {
            Unary::DivideBy(divisor) => self.divide_by(a, divisor, range.low >= 0),
            Unary::Sqrt => {
                self.require_constant(IntCC::SignedLessThanOrEqual, a, math::STORED_LIMIT);
                let zero = self.constant(0);
                let a = self.builder.ins().smax(a, zero);
                let square = self.builder.ins().imul_imm_s(a, ONE);
                self.whole_root(square)
            }
            Unary::X => self.low_half(a),
            Unary::Y => {
                let is_nowhere = self.builder.ins().icmp_imm_s(IntCC::Equal, a, math::NO_PLACE);
                let (zero, y) = (self.constant(0), self.builder.ins().sshr_imm_u(a, 32));
                self.builder.ins().select(is_nowhere, zero, y)
            }
        }
    }

    fn low_half(&mut self, word: Value) -> Value {
        let half = self.builder.ins().ireduce(I32, word);
        self.builder.ins().sextend(I64, half)
    }

    fn binary(&mut self, op: Binary, left: kernel::Value, right: kernel::Value) -> Value {
        let keeps_flags =
            matches!(op, Binary::And | Binary::Or | Binary::Xor) && self.is_flag(left) && self.is_flag(right);
        let (a, b) = if keeps_flags { (self.raw(left), self.raw(right)) } else { (self.word(left), self.word(right)) };
        let ranges = [left, right].map(|value| self.ranges[usize::from(value)]);
        let ins = self.builder.ins();
        match op {
            Binary::Add => ins.iadd(a, b),
            Binary::Sub => ins.isub(a, b),
            Binary::Times => ins.imul(a, b),
            Binary::Min => ins.smin(a, b),
            Binary::Max => ins.smax(a, b),
            Binary::And => ins.band(a, b),
            Binary::Or => ins.bor(a, b),
            Binary::Xor => ins.bxor(a, b),
            Binary::Less => ins.icmp(IntCC::SignedLessThan, a, b),
            Binary::AtMost => ins.icmp(IntCC::SignedLessThanOrEqual, a, b),
            Binary::Equal => ins.icmp(IntCC::Equal, a, b),
            Binary::Mul => {
                let product = self.checked_product(a, b);
                self.divide_by(product, ONE, ranges.iter().all(|range| range.low >= 0))
            }
            Binary::Div => {
                let one = self.constant(ONE);
                let scaled = self.checked_product(a, one);
                // Dividing by 0 would trap, and so would dividing the least word by -1.
                self.require_constant(IntCC::SignedGreaterThan, b, 0);
                let quotient = self.builder.ins().sdiv(scaled, b);
                self.require_within(quotient, kernel::LARGEST_PRODUCT);
                quotient
            }
            Binary::Modulo => {
                self.require_constant(IntCC::NotEqual, b, 0);
                self.modulo(a, b)
            }
            Binary::Point => {
                let (x, y) = (self.hold(a, math::COORDINATE_LIMIT), self.hold(b, math::COORDINATE_LIMIT));
                let (x, y) = (self.builder.ins().band_imm_u(x, 0xffff_ffff), self.builder.ins().ishl_imm_u(y, 32));
                self.builder.ins().bor(x, y)
            }
            Binary::Distance(metric) => self.distance(metric, a, b),
            Binary::SquaredDistance => self.squared_distance(a, b),
        }
    }

    fn checked_product(&mut self, a: Value, b: Value) -> Value {
        let (product, overflows) = self.builder.ins().smul_overflow(a, b);
        self.give_up_if(overflows);
        product
    }

    fn modulo(&mut self, a: Value, b: Value) -> Value {
        let rest = self.builder.ins().srem(a, b);
        let signs = self.builder.ins().bxor(rest, b);
        let differ = self.builder.ins().sshr_imm_u(signs, 63);
        let correction = self.builder.ins().band(differ, b);
        let corrected = self.builder.ins().iadd(rest, correction);
        self.builder.ins().select(rest, corrected, rest)
    }

    /// [`math::whole_root`]. Adding 2^52 rounds the float root to the nearest whole, which is the answer or one more,
    /// and leaves it in the low bits.
    fn whole_root(&mut self, square: Value) -> Value {
        let float = self.builder.ins().fcvt_from_sint(F64, square);
        let (root, rounder) = (self.builder.ins().sqrt(float), self.builder.ins().f64const((1u64 << 52) as f64));
        let rounded = self.builder.ins().fadd(root, rounder);
        let bits = self.builder.ins().bitcast(I64, MemFlagsData::new(), rounded);
        let low = self.builder.ins().ireduce(I32, bits);
        let root = self.builder.ins().uextend(I64, low);
        let squared = self.builder.ins().imul(root, root);
        let shortfall = self.builder.ins().isub(square, squared);
        let correction = self.builder.ins().sshr_imm_u(shortfall, 63);
        self.builder.ins().iadd(root, correction)
    }

    /// How far apart two places are along each axis.
    fn sides(&mut self, a: Value, b: Value) -> [Value; 2] {
        let ([ax, bx], [ay, by]) =
            ([a, b].map(|at| self.low_half(at)), [a, b].map(|at| self.builder.ins().sshr_imm_u(at, 32)));
        [ay, by].into_iter().for_each(|y| self.require_constant(IntCC::NotEqual, y, math::NO_PLACE >> 32));
        [self.builder.ins().isub(ax, bx), self.builder.ins().isub(ay, by)]
    }

    fn squared_distance(&mut self, a: Value, b: Value) -> Value {
        let [x, y] = self.sides(a, b).map(|side| self.builder.ins().imul(side, side));
        self.builder.ins().iadd(x, y)
    }

    fn distance(&mut self, metric: Metric, a: Value, b: Value) -> Value {
        if metric == Metric::Euclidean {
            let square = self.squared_distance(a, b);
            return self.whole_root(square);
        }
        let [dx, dy] = self.sides(a, b);
        let diagonal = self.builder.ins().iadd(dx, dy);
        let [x, y, diagonal] = [dx, dy, diagonal].map(|side| self.builder.ins().iabs(side));
        let longer = self.builder.ins().smax(x, y);
        match metric {
            Metric::Manhattan => self.builder.ins().iadd(x, y),
            // Half the sum of the three is the largest of them.
            Metric::Hex => self.builder.ins().smax(longer, diagonal),
            _ => longer,
        }
    }

    /// [`draws::draw`], but for its retry.
    fn draw(&mut self, cursor: Value, size: Value) -> Value {
        let mut bits = cursor;
        for (shift, multiplier) in [30, 27].into_iter().zip(MIXERS) {
            let shifted = self.builder.ins().ushr_imm_u(bits, shift);
            let folded = self.builder.ins().bxor(bits, shifted);
            bits = self.builder.ins().imul_imm_s(folded, multiplier as i64);
        }
        let shifted = self.builder.ins().ushr_imm_u(bits, 31);
        let mixed = self.builder.ins().bxor(bits, shifted);
        let high = self.builder.ins().ushr_imm_u(mixed, 32);
        let product = self.builder.ins().imul(high, size);
        let low = self.builder.ins().band_imm_u(product, draws::LARGEST_NARROW as i64);
        self.require(IntCC::UnsignedGreaterThanOrEqual, low, size);
        self.builder.ins().ushr_imm_u(product, 32)
    }
}

/// Lists, in order, the ops that `value` needs and that aren't `is_ready`.
fn needed_for(ops: &[Op], value: kernel::Value, is_ready: impl Fn(usize) -> bool) -> Vec<usize> {
    // Operands come before their uses, so one pass back finds them all.
    let mut is_needed = vec![false; usize::from(value) + 1];
    is_needed[usize::from(value)] = true;
    for index in (0..is_needed.len()).rev() {
        is_needed[index] &= !is_ready(index);
        if is_needed[index] {
            ops[index].operands().for_each(|operand| is_needed[usize::from(operand)] = true);
        }
    }
    (0..is_needed.len()).filter(|&index| is_needed[index]).collect()
}

//! Emits a translation's nodes as Cranelift instructions.

use std::collections::HashMap;

use cranelift_codegen::ir::{
    self, Block, FuncRef, InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind, Type,
    condcodes::{CondCode, IntCC},
    types::{F64, I32, I64},
};
use cranelift_frontend::{FunctionBuilder, Variable};
use ledger_vm::{
    math::{self, Binary, ONE, RESULT_LIMIT, ROUNDER, Range},
    native::{Graph, Node, Value},
};

use crate::{
    memory::signature,
    ops::{Call, Op, needed},
};

/// Aligned, and never faulting.
const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// A comparison is made where it is used, so that a branch or a select can take it straight from the flags.
#[derive(Clone, Copy)]
enum Emitted {
    Word(ir::Value),
    Comparison(IntCC, Value, Value),
    Nothing,
}

struct Emitter<'a, 'b> {
    builder: &'a mut FunctionBuilder<'b>,
    graph: &'a Graph<Op>,
    emitted: Vec<Emitted>,
    blocks: HashMap<usize, Block>,
    variables: HashMap<usize, Variable>,
    trampoline: FuncRef,
    /// Where the arguments of a call go.
    room: StackSlot,
    /// Whether the present block is seldom run.
    is_rare: bool,
}

pub(crate) fn function(
    builder: &mut FunctionBuilder<'_>,
    arguments: [ir::Value; 2],
    trampoline: FuncRef,
    graph: &Graph<Op>,
) {
    let room =
        builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 16 * Call::ROOM as u32, 3));
    let (emitted, blocks, variables) = Default::default();
    let mut emitter = Emitter { builder, graph, emitted, blocks, variables, trampoline, room, is_rare: false };
    for (node, is_needed) in graph.nodes.iter().zip(needed(&graph.nodes)) {
        let emitted = match *node {
            _ if !is_needed => Emitted::Nothing,
            Node::Binary(op, a, b) => emitter.binary(op, a, b),
            Node::Select([test, then, otherwise]) => {
                let (test, then, otherwise) = (emitter.test(test), emitter.word(then), emitter.word(otherwise));
                Emitted::Word(emitter.builder.ins().select(test, then, otherwise))
            }
            Node::Compound(..) => unreachable!("only the lanes keep compounds whole"),
            Node::Other(Op::Argument(index)) => Emitted::Word(arguments[index]),
            Node::Other(ref op) => emitter.emit(op).map_or(Emitted::Nothing, Emitted::Word),
        };
        emitter.emitted.push(emitted);
    }
}

/// It takes its operands as every [`Call`] leaves them: in every other word.
#[allow(improper_ctypes_definitions, reason = "native code only passes the pointer on")]
extern "C" fn call_rust(function: fn(i64, i64) -> i64, &[a, _, b]: &[i64; 3]) -> i64 {
    function(a, b)
}

impl Emitter<'_, '_> {
    fn constant(&mut self, value: i64) -> ir::Value {
        self.builder.ins().iconst(I64, value)
    }

    fn comparison(&self, value: Value) -> Option<(IntCC, Value, Value)> {
        let Value::Node(node) = value else { return None };
        if let Emitted::Comparison(condition, a, b) = self.emitted[node] { Some((condition, a, b)) } else { None }
    }

    fn word(&mut self, value: Value) -> ir::Value {
        match value {
            Value::Const(value) => self.constant(value),
            Value::Node(node) => match self.emitted[node] {
                Emitted::Word(word) => word,
                Emitted::Comparison(..) => {
                    let flag = self.test(value);
                    self.builder.ins().uextend(I64, flag)
                }
                Emitted::Nothing => unreachable!("only an operation that gives a value is an operand"),
            },
        }
    }

    /// Anything that is 0 when the value is.
    fn test(&mut self, value: Value) -> ir::Value {
        let Some((condition, a, b)) = self.comparison(value) else { return self.word(value) };
        let (a, b) = (self.word(a), self.word(b));
        self.builder.ins().icmp(condition, a, b)
    }

    fn block(&mut self, label: usize) -> Block {
        *self.blocks.entry(label).or_insert_with(|| self.builder.create_block())
    }

    fn variable(&mut self, index: usize) -> Variable {
        *self.variables.entry(index).or_insert_with(|| self.builder.declare_var(I64))
    }

    fn enter(&mut self, block: Block, is_rare: bool) {
        if is_rare {
            self.builder.set_cold_block(block);
        }
        self.builder.switch_to_block(block);
        self.is_rare = is_rare;
    }

    fn jump_if(&mut self, test: ir::Value, block: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(test, block, &[], next, &[]);
        self.enter(next, self.is_rare);
    }

    fn emit(&mut self, op: &Op) -> Option<ir::Value> {
        let width = |bytes: usize| Type::int_with_byte_size(bytes as u16).unwrap_or(I64);
        match *op {
            Op::Argument(_) => {}
            Op::Load { base, offset, bytes } => {
                let base = self.word(base);
                let value = self.builder.ins().load(width(bytes), TRUSTED, base, offset as i32);
                return Some(if bytes == 8 { value } else { self.builder.ins().uextend(I64, value) });
            }
            Op::Store { base, offset, bytes, value } => {
                let (base, value) = (self.word(base), self.word(value));
                let value = if bytes == 8 { value } else { self.builder.ins().ireduce(width(bytes), value) };
                self.builder.ins().store(TRUSTED, value, base, offset as i32);
            }
            Op::Get(index) => {
                let variable = self.variable(index);
                return Some(self.builder.use_var(variable));
            }
            Op::Set(index, value) => {
                let (variable, value) = (self.variable(index), self.word(value));
                self.builder.def_var(variable, value);
            }
            Op::Label { label, is_rare } => {
                let block = self.block(label);
                self.enter(block, is_rare);
            }
            Op::Jump(label) => {
                let block = self.block(label);
                self.builder.ins().jump(block, &[]);
            }
            Op::JumpIf(test, label) => {
                let (test, block) = (self.test(test), self.block(label));
                self.jump_if(test, block);
            }
            Op::Call(Call { function, context, ref arguments }) => {
                let arguments: Vec<ir::Value> = arguments.iter().map(|&value| self.word(value)).collect();
                let context = self.word(context);
                return Some(self.call(function, context, &arguments));
            }
            Op::Return(value) => {
                let value = self.word(value);
                self.builder.ins().return_(&[value]);
            }
        }
        None
    }

    fn call(&mut self, function: usize, context: ir::Value, arguments: &[ir::Value]) -> ir::Value {
        let (function, room) = (self.constant(function as i64), self.builder.ins().stack_addr(I64, self.room, 0));
        for (at, &argument) in (0..).zip(arguments) {
            self.builder.ins().store(TRUSTED, argument, room, 16 * at);
        }
        if self.is_rare {
            self.builder.ins().call(self.trampoline, &[function, context, room]);
            return self.builder.ins().load(I64, TRUSTED, room, 0);
        }
        let signature = self.builder.import_signature(signature(self.builder.func.signature.call_conv, 2, 1));
        let call = self.builder.ins().call_indirect(signature, function, &[context, room]);
        self.builder.inst_results(call)[0]
    }

    fn call_rust(&mut self, function: fn(i64, i64) -> i64, a: ir::Value, b: ir::Value) -> ir::Value {
        let function = self.constant(function as usize as i64);
        self.call(call_rust as *const () as usize, function, &[a, b])
    }

    /// What `usual` gives, unless it jumps to the block that it is handed; then what `rare` does.
    fn usually(
        &mut self,
        usual: impl FnOnce(&mut Self, Block) -> ir::Value,
        rare: impl FnOnce(&mut Self) -> ir::Value,
    ) -> ir::Value {
        let ([ordered_undo, join], was_rare) = ([(); 2].map(|()| self.builder.create_block()), self.is_rare);
        let (result, value) = (self.builder.append_block_param(join, I64), usual(self, ordered_undo));
        self.builder.ins().jump(join, &[value.into()]);
        self.enter(ordered_undo, true);
        let value = rare(self);
        self.builder.ins().jump(join, &[value.into()]);
        self.enter(join, was_rare);
        result
    }

    fn jump_unless_within(&mut self, value: ir::Value, limit: i64, block: Block) {
        let moved = self.builder.ins().iadd_imm_s(value, limit);
        let is_outside = self.builder.ins().icmp_imm_s(IntCC::UnsignedGreaterThan, moved, 2 * limit);
        self.jump_if(is_outside, block);
    }

    fn checked_product(&mut self, a: ir::Value, b: ir::Value, overflow: Block) -> ir::Value {
        let (product, overflows) = self.builder.ins().smul_overflow(a, b);
        self.jump_if(overflows, overflow);
        product
    }

    fn binary(&mut self, op: Binary, left: Value, right: Value) -> Emitted {
        match (op, self.comparison(left), right) {
            (Binary::Less, ..) => return Emitted::Comparison(IntCC::SignedLessThan, left, right),
            (Binary::Equal, ..) => return Emitted::Comparison(IntCC::Equal, left, right),
            (Binary::Xor, Some((condition, a, b)), Value::Const(1)) => {
                return Emitted::Comparison(condition.complement(), a, b);
            }
            (Binary::Xor, None, Value::Const(1)) if Range::CONDITION.covers(self.graph.range(left)) => {
                return Emitted::Comparison(IntCC::Equal, left, Value::Const(0));
            }
            _ => {}
        }
        let (a, b, constant) = (self.word(left), self.word(right), self.graph.range(right).low);
        let is_natural = self.graph.range(left).low >= 0 && constant >= 0;
        let ins = self.builder.ins();
        Emitted::Word(match op {
            Binary::Add => ins.iadd(a, b),
            Binary::Sub => ins.isub(a, b),
            Binary::Times => ins.imul(a, b),
            Binary::Min => ins.smin(a, b),
            Binary::Max => ins.smax(a, b),
            Binary::And => ins.band(a, b),
            Binary::Or => ins.bor(a, b),
            Binary::Xor => ins.bxor(a, b),
            Binary::ShiftLeft => ins.ishl(a, b),
            Binary::ShiftRight => ins.sshr(a, b),
            Binary::ShiftBits => ins.ushr(a, b),
            Binary::Quotient if is_natural => ins.udiv(a, b),
            Binary::Quotient => ins.sdiv(a, b),
            Binary::Less | Binary::Equal => unreachable!("they are comparisons"),
            Binary::Hold => self.hold(a, constant),
            Binary::Product => self.product(a, b, is_natural),
            Binary::Ratio => self.ratio(a, b),
            Binary::Root => self.root(a),
            Binary::Call(function) => self.call_rust(function, a, b),
        })
    }

    fn hold(&mut self, value: ir::Value, limit: i64) -> ir::Value {
        let usual = |own: &mut Self, outside| {
            own.jump_unless_within(value, limit, outside);
            value
        };
        self.usually(usual, |own| {
            let (high, low) = (own.constant(limit), own.constant(-limit));
            let value = own.builder.ins().smin(value, high);
            own.builder.ins().smax(value, low)
        })
    }

    fn product(&mut self, a: ir::Value, b: ir::Value, is_natural: bool) -> ir::Value {
        let usual = |own: &mut Self, overflow| {
            let (product, one) = (own.checked_product(a, b, overflow), own.constant(ONE));
            if is_natural { own.builder.ins().udiv(product, one) } else { own.builder.ins().sdiv(product, one) }
        };
        self.usually(usual, |own| own.call_rust(math::mul, a, b))
    }

    fn ratio(&mut self, a: ir::Value, b: ir::Value) -> ir::Value {
        let usual = |own: &mut Self, other| {
            // Dividing by 0 would trap, and so would dividing the least word by -1.
            let may_trap = own.builder.ins().icmp_imm_s(IntCC::SignedLessThanOrEqual, b, 0);
            own.jump_if(may_trap, other);
            own.jump_unless_within(a, RESULT_LIMIT / ONE, other);
            let scaled = own.builder.ins().imul_imm_s(a, ONE);
            own.builder.ins().sdiv(scaled, b)
        };
        self.usually(usual, |own| own.call_rust(math::div, a, b))
    }

    fn root(&mut self, square: ir::Value) -> ir::Value {
        let float = self.builder.ins().fcvt_from_sint(F64, square);
        let (root, rounder) = (self.builder.ins().sqrt(float), self.builder.ins().f64const(ROUNDER));
        let rounded = self.builder.ins().fadd(root, rounder);
        let bits = self.builder.ins().bitcast(I64, MemFlagsData::new(), rounded);
        let low = self.builder.ins().ireduce(I32, bits);
        let root = self.builder.ins().uextend(I64, low);
        let squared = self.builder.ins().imul(root, root);
        let shortfall = self.builder.ins().isub(square, squared);
        let correction = self.builder.ins().sshr_imm_u(shortfall, 63);
        self.builder.ins().iadd(root, correction)
    }
}

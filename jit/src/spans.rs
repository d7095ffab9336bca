//! Compiles a function's spans to one native function, which takes the index of the span to run.

use std::mem::offset_of;

use cranelift_codegen::{
    ir::{Block, InstBuilder, Value, condcodes::IntCC, types::I64},
    isa::OwnedTargetIsa,
};
use cranelift_frontend::{FunctionBuilder, Switch};
use ledger_vm::internals::{
    Frame,
    kernel::{self, Op},
    native::{NativeSpans, header},
    span::Span,
};

use crate::{
    code::Code,
    emit::{Emitter, Inputs, TRUSTED, WORD},
};

/// What the code gives for a span that it leaves to the interpreter. An exit fits in 32 bits.
const GIVEN_UP: i64 = -1;

pub(crate) struct CompiledSpans {
    code: Code,
    register_count: usize,
}

impl NativeSpans for CompiledSpans {
    #[inline]
    fn run(&self, frame: &mut Frame<'_>, index: usize) -> Option<u32> {
        assert!(frame.register_count == self.register_count);
        // SAFETY: the verifier found each register that the code uses within the function's frame, and each column
        // within the bundle. The code checks each slot against `slot_count`, and `Frame` promises the rest.
        unsafe { self.code.entry()(frame, index) }.try_into().ok()
    }
}

pub(crate) fn compile(isa: &OwnedTargetIsa, spans: &[Span], register_count: usize) -> Option<CompiledSpans> {
    let code = Code::new(isa, |builder, [frame, index]| {
        let (give_up, mut switch) = (builder.create_block(), Switch::new());
        let starts: Vec<Block> = spans.iter().map(|_| builder.create_block()).collect();
        (0..).zip(&starts).for_each(|(index, &start)| switch.set_entry(index, start));
        switch.emit(builder, index, give_up);
        for (span, start) in spans.iter().zip(starts) {
            builder.switch_to_block(start);
            build(builder, span, frame, give_up);
        }
        builder.switch_to_block(give_up);
        let given_up = builder.ins().iconst(I64, GIVEN_UP);
        builder.ins().return_(&[given_up]);
    })?;
    Some(CompiledSpans { code, register_count })
}

struct Running {
    frame: Value,
    registers: Value,
}

fn build(builder: &mut FunctionBuilder<'_>, span: &Span, frame: Value, give_up: Block) {
    let emitter = &mut Emitter::new(builder, &span.ops, &span.ranges, give_up);
    let running = Running { frame, registers: emitter.load(frame, offset_of!(Frame, registers)) };
    // Whatever reads a register or may give up is emitted before the first store.
    emitter.give_up_on(&running, span.hard);
    let stores: Vec<_> = span.stores.iter().map(|(&reg, &value)| (reg, emitter.value(&running, value))).collect();
    let exit = emitter.value(&running, span.exit);
    for (reg, value) in stores {
        emitter.builder.ins().store(TRUSTED, value, running.registers, i32::from(reg) * WORD as i32);
    }
    emitter.builder.ins().return_(&[exit]);
}

impl Running {
    /// The verifier's types already promise a slot of the world, but this is about to become an address.
    fn slot(&self, emitter: &mut Emitter<'_, '_>, unit: kernel::Value) -> Value {
        let (slot, slot_count) = (emitter.word(unit), emitter.load(self.frame, offset_of!(Frame, slot_count)));
        emitter.require(IntCC::UnsignedLessThan, slot, slot_count);
        slot
    }
}

impl Inputs for Running {
    fn read(&self, emitter: &mut Emitter<'_, '_>, op: Op) -> Value {
        match op {
            Op::Register(reg) => emitter.load(self.registers, usize::from(reg) * WORD),
            Op::PlaceOf(unit) => {
                let (headers, slot) = (emitter.load(self.frame, offset_of!(Frame, headers)), self.slot(emitter, unit));
                let header = emitter.item(headers, slot, header::SIZE);
                emitter.load(header, header::PLACE)
            }
            Op::CellOf(unit, column) => {
                let (stride, slot) = (emitter.load(self.frame, offset_of!(Frame, stride)), self.slot(emitter, unit));
                let first = emitter.builder.ins().imul_imm_u(stride, i64::from(column));
                let (cells, index) =
                    (emitter.load(self.frame, offset_of!(Frame, cells)), emitter.builder.ins().iadd(first, slot));
                let cell = emitter.item(cells, index, WORD);
                emitter.load(cell, 0)
            }
            _ => unreachable!("a span has no other reads"),
        }
    }

    fn stream(&self, emitter: &mut Emitter<'_, '_>) -> Value {
        emitter.load(self.frame, offset_of!(Frame, cursor))
    }
}

//! Compiles a kernel to one loop that decides and commits each order in turn, so that no order can see a stale value.

use std::mem::offset_of;

use cranelift_codegen::{
    ir::{
        Block, InstBuilder, Value,
        condcodes::IntCC,
        types::{I32, I64},
    },
    isa::OwnedTargetIsa,
};
use cranelift_frontend::FunctionBuilder;
use ledger_vm::{
    draws,
    format::Relation,
    internals::{
        Volley,
        kernel::{Kernel, Op, PLAIN_ACTOR, PLAIN_TARGET, Who},
        native::{NativeKernel, header},
    },
    math,
};

use crate::{
    code::Code,
    emit::{Emitter, Inputs, TRUSTED},
};

const WORD: usize = 8;
// `admit` tests these two in one load.
const _: () = assert!(header::LIFE == header::STATUS_HOOKS + 2 && header::STATUS_HOOKS.is_multiple_of(4));

pub(crate) struct CompiledKernel {
    code: Code,
    /// The address of the kernel that it was compiled from, whose `traits` it reads.
    source: usize,
}

impl NativeKernel for CompiledKernel {
    #[inline]
    fn run(&self, volley: &mut Volley<'_>, start: usize) -> usize {
        assert!(std::ptr::from_ref(volley.kernel()) as usize == self.source);
        // SAFETY: the code reads orders only from `start` up to `count`, checks each slot against `slot_count` before
        // using it, and uses only columns that the verifier found in the bundle. `Volley` promises that all of those
        // exist and are ours alone. It also borrows the kernel, so the table of traits is alive and long enough.
        unsafe { self.code.entry()(volley, start) }
    }
}

pub(crate) fn compile(isa: &OwnedTargetIsa, kernel: &Kernel, stamp: u32) -> Option<CompiledKernel> {
    let code = Code::new(isa, |builder, [volley, start]| build(builder, kernel, stamp, volley, start))?;
    Some(CompiledKernel { code, source: std::ptr::from_ref(kernel) as usize })
}

/// One of the order's two units, once it has been found plain.
#[derive(Clone, Copy)]
struct Unit {
    slot: Value,
    header: Value,
    traits: Value,
}

/// The order that the loop has got to.
struct Order<'a> {
    kernel: &'a Kernel,
    volley: Value,
    index: Value,
    units: [Unit; 2],
    /// Where each column that the kernel uses starts.
    columns: Vec<(u16, Value)>,
}

fn build(builder: &mut FunctionBuilder<'_>, kernel: &Kernel, stamp: u32, volley: Value, start: Value) {
    let [head, settled, exit, give_up] = [(); 4].map(|()| builder.create_block());
    let (index, outcome) = (builder.append_block_param(head, I64), builder.append_block_param(settled, I64));
    let emitter = &mut Emitter::new(builder, &kernel.ops, &kernel.ranges, give_up);
    let columns = columns(emitter, kernel, volley);
    emitter.builder.ins().jump(head, &[start.into()]);

    emitter.builder.switch_to_block(head);
    let count = emitter.load(volley, offset_of!(Volley, count));
    let has_more = emitter.builder.ins().icmp(IntCC::UnsignedLessThan, index, count);
    emitter.leave_unless(has_more, exit, &[]);
    let units = admit_both(emitter, kernel, volley, index);
    Order { kernel, volley, index, units, columns }.carry_out(emitter, i64::from(stamp) << 32, settled);

    emitter.builder.switch_to_block(settled);
    let outcomes = emitter.load(volley, offset_of!(Volley, outcomes));
    let place = emitter.item(outcomes, index, WORD);
    emitter.builder.ins().store(TRUSTED, outcome, place, 0);
    let next = emitter.builder.ins().iadd_imm_u(index, 1);
    emitter.builder.ins().jump(head, &[next.into()]);

    for block in [exit, give_up] {
        emitter.builder.switch_to_block(block);
        emitter.builder.ins().return_(&[index]);
    }
}

fn columns(emitter: &mut Emitter<'_, '_>, kernel: &Kernel, volley: Value) -> Vec<(u16, Value)> {
    let (cells, stride) =
        (emitter.load(volley, offset_of!(Volley, cells)), emitter.load(volley, offset_of!(Volley, stride)));
    let read = kernel.ops.iter().filter_map(|op| if let Op::Cell(_, column) = *op { Some(column) } else { None });
    let start = |column: u16| {
        let first = emitter.builder.ins().imul_imm_u(stride, i64::from(column));
        (column, emitter.item(cells, first, WORD))
    };
    read.map(start).collect()
}

fn admit_both(emitter: &mut Emitter<'_, '_>, kernel: &Kernel, volley: Value, index: Value) -> [Unit; 2] {
    let actor = admit(emitter, kernel, volley, index, Who::Actor);
    let Some(relation) = kernel.relation else { return [actor; 2] };
    let target = admit(emitter, kernel, volley, index, Who::Target);
    if relation != Relation::Enemy {
        emitter.require(IntCC::NotEqual, actor.slot, target.slot);
    }
    if relation != Relation::Any {
        let sides =
            [actor, target].map(|unit| emitter.builder.ins().load(I32, TRUSTED, unit.header, header::SIDE as i32));
        sides.into_iter().for_each(|side| emitter.require_constant(IntCC::NotEqual, side, 0));
        emitter.require(if relation == Relation::Ally { IntCC::Equal } else { IntCC::NotEqual }, sides[0], sides[1]);
    }
    [actor, target]
}

fn admit(emitter: &mut Emitter<'_, '_>, kernel: &Kernel, volley: Value, index: Value, who: Who) -> Unit {
    let (handles, role) = match who {
        Who::Actor => (offset_of!(Volley, actors), PLAIN_ACTOR),
        Who::Target => (offset_of!(Volley, targets), PLAIN_TARGET),
    };
    let handles = emitter.load(volley, handles);
    let handle = emitter.item(handles, index, WORD);
    let (slot, slot_count) =
        (emitter.builder.ins().uload32(TRUSTED, handle, 0), emitter.load(volley, offset_of!(Volley, slot_count)));
    emitter.require(IntCC::UnsignedLessThan, slot, slot_count);

    let headers = emitter.load(volley, offset_of!(Volley, headers));
    let header = emitter.item(headers, slot, header::SIZE);
    let wanted = emitter.builder.ins().load(I32, TRUSTED, handle, 4);
    let generation = emitter.builder.ins().load(I32, TRUSTED, header, header::GENERATION as i32);
    emitter.require(IntCC::Equal, wanted, generation);
    let hooks_and_life = emitter.builder.ins().load(I32, TRUSTED, header, header::STATUS_HOOKS as i32);
    let relevant =
        emitter.builder.ins().band_imm_u(hooks_and_life, 0xff << 16 | i64::from(kernel.awkward[who as usize]));
    emitter.require_constant(IntCC::Equal, relevant, i64::from(header::ALIVE) << 16);

    let archetype = emitter.builder.ins().uload16(I64, TRUSTED, header, header::ARCHETYPE as i32);
    let table = emitter.constant(kernel.traits.as_ptr() as i64);
    let entry = emitter.item(table, archetype, size_of::<u32>());
    let traits = emitter.builder.ins().uload32(TRUSTED, entry, 0);
    if kernel.traits.iter().any(|traits| traits & role == 0) {
        let is_plain = emitter.builder.ins().band_imm_u(traits, i64::from(role));
        emitter.require_constant(IntCC::NotEqual, is_plain, 0);
    }
    Unit { slot, header, traits }
}

impl Order<'_> {
    /// Steps 1 to 4 of [`Kernel`], each of which ends at `settled` with the outcome or gives up.
    fn carry_out(&self, emitter: &mut Emitter<'_, '_>, stamp: i64, settled: Block) {
        let kernel = self.kernel;
        emitter.give_up_on(self, kernel.barred);
        let mut refusals = Vec::new();
        for &(passes, refusal) in &kernel.checks {
            let (passes, refused) = (emitter.test(self, passes), emitter.builder.create_block());
            emitter.leave_unless(passes, refused, &[]);
            refusals.push((refused, refusal));
        }
        // Whatever may still give up is emitted before the first store.
        let changed = kernel.writes.iter().filter(|write| write.new != write.old);
        let stores: Vec<_> = changed.map(|write| (emitter.value(self, write.new), write)).collect();
        let cooldown = kernel.cooldown.map(|(amount, _)| emitter.value(self, amount));
        let verdict = emitter.value(self, kernel.verdict);
        emitter.give_up_on(self, kernel.hard);

        let stream = self.stream(emitter);
        let stream = emitter.builder.ins().iadd_imm_s(stream, draws::ROOT_STEP as i64);
        emitter.builder.ins().store(TRUSTED, stream, self.units[0].header, header::STREAM as i32);
        for (value, write) in stores {
            let cell = self.cell(emitter, write.who, write.column);
            emitter.builder.ins().store(TRUSTED, value, cell, 0);
        }
        if let Some(amount) = cooldown {
            let actor = emitter.builder.ins().ireduce(I32, self.units[0].slot);
            emitter.call(Volley::start_cooldown as *const () as usize, &[self.volley, actor, amount], false);
        }
        let outcome = emitter.builder.ins().bor_imm_s(verdict, stamp);
        emitter.builder.ins().jump(settled, &[outcome.into()]);

        for (refused, refusal) in refusals {
            emitter.builder.set_cold_block(refused);
            emitter.builder.switch_to_block(refused);
            let outcome = emitter.constant(stamp | i64::from(refusal));
            emitter.builder.ins().jump(settled, &[outcome.into()]);
        }
    }

    fn cell(&self, emitter: &mut Emitter<'_, '_>, who: Who, column: u16) -> Value {
        let (_, start) = *self.columns.iter().find(|(own, _)| *own == column).expect("a written cell is also read");
        emitter.item(start, self.units[who as usize].slot, WORD)
    }

    /// [`Volley::NO_ANSWER`] is outside every range, so the caller's check of the range catches it.
    fn probe(&self, emitter: &mut Emitter<'_, '_>, index: u16) -> Value {
        let [actor, target] = self.units.map(|unit| emitter.builder.ins().ireduce(I32, unit.slot));
        let arguments = [self.volley, emitter.builder.ins().iconst(I32, i64::from(index)), actor, target];
        emitter.call(Volley::probe as *const () as usize, &arguments, true).expect("it was asked for a result")
    }

    fn fact(&self, emitter: &mut Emitter<'_, '_>, index: u16) -> Value {
        let [unanswered, found] = [(); 2].map(|()| emitter.builder.create_block());
        let answer = emitter.builder.append_block_param(found, I64);
        let column = emitter.load(self.volley, offset_of!(Volley, facts) + usize::from(index) * WORD);
        emitter.leave_unless(column, unanswered, &[]);
        let place = emitter.item(column, self.index, WORD);
        let given = emitter.load(place, 0);
        emitter.builder.ins().jump(found, &[given.into()]);

        emitter.builder.set_cold_block(unanswered);
        emitter.builder.switch_to_block(unanswered);
        let asked = self.probe(emitter, self.kernel.facts[usize::from(index)].1);
        emitter.builder.ins().jump(found, &[asked.into()]);
        emitter.builder.switch_to_block(found);
        answer
    }
}

impl Inputs for Order<'_> {
    fn read(&self, emitter: &mut Emitter<'_, '_>, op: Op) -> Value {
        let answer = match op {
            Op::Place(who) => return emitter.load(self.units[who as usize].header, header::PLACE),
            Op::Traits(who) => return self.units[who as usize].traits,
            Op::Cell(who, column) => {
                let cell = self.cell(emitter, who, column);
                return emitter.load(cell, 0);
            }
            Op::Fact(index) => self.fact(emitter, index),
            Op::Probe(index) => self.probe(emitter, index),
            _ => unreachable!("a kernel has no other reads"),
        };
        emitter.require_within(answer, math::STORED_LIMIT);
        answer
    }

    fn stream(&self, emitter: &mut Emitter<'_, '_>) -> Value {
        emitter.load(self.units[0].header, header::STREAM)
    }
}

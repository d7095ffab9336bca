//! Compiles a kernel to one loop that decides and commits each order in turn, so that no order can see a stale value.

use std::mem::offset_of;

use cranelift_codegen::{
    ir::{
        Block, InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind, Value,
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
        kernel::{Kernel, Op, Who},
        native::{NativeKernel, header},
    },
    math,
};

use crate::{
    code::Code,
    emit::{Emitter, Inputs, TRUSTED, WORD},
};

// `admit` tests these three in one load.
const _: () = assert!(header::STATUS_HOOKS == header::GENERATION + 4 && header::LIFE == header::GENERATION + 6);

pub(crate) struct CompiledKernel {
    code: Code,
    /// The address of the kernel that it was compiled from, whose `traits` it reads.
    source: usize,
}

impl NativeKernel for CompiledKernel {
    #[inline]
    fn run(&self, volley: &mut Volley<'_>) -> usize {
        assert!(std::ptr::from_ref(volley.kernel()) as usize == self.source);
        // SAFETY: the code reads only `count` orders, checks each slot against `slot_count` before
        // using it, and uses only columns that the verifier found in the bundle. `Volley` promises that all of those
        // exist and are ours alone. It also borrows the kernel, so the table of traits is alive and long enough.
        unsafe { self.code.entry()(volley, 0) }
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
    archetype: Value,
}

/// The order that the loop has got to.
struct Order<'a> {
    kernel: &'a Kernel,
    volley: Value,
    index: Value,
    units: [Unit; 2],
    /// For each of the kernel's loads, where its column starts.
    columns: StackSlot,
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

/// Cranelift would compute these anew for each order unless they are put in memory.
fn columns(emitter: &mut Emitter<'_, '_>, kernel: &Kernel, volley: Value) -> StackSlot {
    let room = StackSlotData::new(StackSlotKind::ExplicitSlot, (kernel.loads.len() * WORD) as u32, WORD.ilog2() as u8);
    let columns = emitter.builder.create_sized_stack_slot(room);
    let (cells, stride) =
        (emitter.load(volley, offset_of!(Volley, cells)), emitter.load(volley, offset_of!(Volley, stride)));
    for (index, &(_, column)) in kernel.loads.iter().enumerate() {
        let first = emitter.builder.ins().imul_imm_u(stride, i64::from(column));
        let (start, place) =
            (emitter.item(cells, first, WORD), emitter.builder.ins().stack_addr(I64, columns, (index * WORD) as i32));
        emitter.builder.ins().store(TRUSTED, start, place, 0);
    }
    columns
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
    let handles = if who == Who::Actor { offset_of!(Volley, actors) } else { offset_of!(Volley, targets) };
    let handles = emitter.load(volley, handles);
    let handle = emitter.item(handles, index, WORD);
    let (slot, slot_count) =
        (emitter.builder.ins().uload32(TRUSTED, handle, 0), emitter.load(volley, offset_of!(Volley, slot_count)));
    emitter.require(IntCC::UnsignedLessThan, slot, slot_count);

    let headers = emitter.load(volley, offset_of!(Volley, headers));
    let header = emitter.item(headers, slot, header::SIZE);
    let generation = emitter.builder.ins().uload32(TRUSTED, handle, 4);
    let wanted = emitter.builder.ins().bor_imm_u(generation, i64::from(header::ALIVE) << 48);
    let found = emitter.builder.ins().load(I64, MemFlagsData::new().with_notrap(), header, header::GENERATION as i32);
    let relevant = 0xff << 48 | i64::from(kernel.awkward[who as usize]) << 32 | 0xffff_ffff;
    let found = emitter.builder.ins().band_imm_u(found, relevant);
    emitter.require(IntCC::Equal, wanted, found);

    let archetype = emitter.builder.ins().uload16(I64, TRUSTED, header, header::ARCHETYPE as i32);
    let unit = Unit { slot, header, archetype };
    let excluded: Vec<i64> =
        (0..).zip(&kernel.traits).filter(|(_, traits)| *traits & who.role() == 0).map(|(at, _)| at).collect();
    if let [only] = excluded[..] {
        emitter.require_constant(IntCC::NotEqual, archetype, only);
    } else if !excluded.is_empty() {
        let traits = unit.traits(emitter, kernel);
        let is_plain = emitter.builder.ins().band_imm_u(traits, i64::from(who.role()));
        emitter.require_constant(IntCC::NotEqual, is_plain, 0);
    }
    unit
}

impl Unit {
    fn traits(self, emitter: &mut Emitter<'_, '_>, kernel: &Kernel) -> Value {
        let table = emitter.constant(kernel.traits.as_ptr() as i64);
        let entry = emitter.item(table, self.archetype, size_of::<u32>());
        emitter.builder.ins().uload32(TRUSTED, entry, 0)
    }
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
        let index =
            self.kernel.loads.iter().position(|&load| load == (who, column)).expect("a written cell is also read");
        let place = emitter.builder.ins().stack_addr(I64, self.columns, (index * WORD) as i32);
        let start = emitter.load(place, 0);
        emitter.item(start, self.units[who as usize].slot, WORD)
    }

    /// [`Volley::NO_ANSWER`] is outside every range, so the caller's check of the range catches it.
    fn probe(&self, emitter: &mut Emitter<'_, '_>, index: u16) -> Value {
        let [actor, target] = self.units.map(|unit| emitter.builder.ins().ireduce(I32, unit.slot));
        let arguments = [self.volley, emitter.builder.ins().iconst(I32, i64::from(index)), actor, target];
        emitter.call(Volley::probe as *const () as usize, &arguments, true).expect("it was asked for a result")
    }

    fn fact(&self, emitter: &mut Emitter<'_, '_>, index: u16) -> Value {
        let column = emitter.load(self.volley, offset_of!(Volley, facts) + usize::from(index) * WORD);
        let place = emitter.item(column, self.index, WORD);
        emitter.load(place, 0)
    }
}

impl Inputs for Order<'_> {
    fn read(&self, emitter: &mut Emitter<'_, '_>, op: Op) -> Value {
        let answer = match op {
            Op::Place(who) => return emitter.load(self.units[who as usize].header, header::PLACE),
            Op::Traits(who) => return self.units[who as usize].traits(emitter, self.kernel),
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

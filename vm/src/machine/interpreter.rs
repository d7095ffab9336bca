//! The instruction loop.

use super::{Driver, Machine};
use crate::semantics::{Engine, Flow, Frame, Stop, step};
use crate::{format::Instr, format::Reg, link::Code, link::Probes, link::WINDOW, state::Slot, state::Store};

trait Registers: AsRef<[i64]> + AsMut<[i64]> {
    fn index(reg: Reg) -> usize;

    fn probes(_: &Code) -> Option<&Probes> {
        None
    }
}

impl Registers for [i64; WINDOW] {
    fn index(reg: Reg) -> usize {
        usize::from(reg as u8)
    }
}

impl Registers for [i64] {
    fn index(reg: Reg) -> usize {
        reg.into()
    }

    fn probes(code: &Code) -> Option<&Probes> {
        code.probes.as_deref()
    }
}

struct Running<'m, 'a, D: Driver, R: ?Sized> {
    machine: &'m mut Machine<'a, D>,
    regs: &'m mut R,
    all: &'m [Instr],
    /// From the next instruction on.
    rest: std::slice::Iter<'m, Instr>,
}

impl<'a, D: Driver, R: Registers + ?Sized> Frame<'a> for Running<'_, 'a, D, R> {
    type Word = i64;
    type Engine = Machine<'a, D>;

    fn split(&mut self) -> (&mut Self::Engine, &[i64]) {
        (self.machine, (*self.regs).as_ref())
    }

    fn get(&self, reg: Reg) -> i64 {
        (*self.regs).as_ref()[R::index(reg)]
    }

    fn set(&mut self, reg: Reg, value: i64) {
        self.regs.as_mut()[R::index(reg)] = value;
    }

    fn here(&self) -> u16 {
        (self.all.len() - self.rest.len() - 1) as u16
    }

    fn jump_if(&mut self, test: i64, label: u16) -> bool {
        if test != 0 {
            self.rest = self.all[usize::from(label)..].iter();
        }
        test != 0
    }

    fn entered(&self, code: &Code, pc: u16, band: usize) {
        R::probes(code).inspect(|probes| probes.enter_band(pc.into(), band));
    }
}

impl<D: Driver> Machine<'_, D> {
    /// Charges for a function that is about to start, fills the frame at the present depth for it, and gives that.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn load_frame(&mut self, code: &Code) -> Flow<&mut [i64]> {
        self.charge(code.work)?;
        Ok(self.work.load_frame(code, if D::CAN_PAUSE { 0 } else { WINDOW }))
    }

    /// Runs the function whose frame is at the present depth from `pc` to its end, and gives what it returns.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn interpret(&mut self, code: &Code, pc: u16) -> Flow<i64> {
        let depth = self.work.depth;
        let mut regs = std::mem::take(&mut self.work.frames[depth]);
        let flow = match regs.first_chunk_mut::<WINDOW>() {
            Some(window) if !cfg!(feature = "small") && !D::CAN_PAUSE && code.frame.len() <= WINDOW => {
                self.run(code, window, pc)
            }
            _ => self.run(code, &mut regs[..], pc),
        };
        std::mem::forget(std::mem::replace(&mut self.work.frames[depth], regs));
        flow
    }

    #[inline(never)]
    fn run<R: Registers + ?Sized>(&mut self, code: &Code, regs: &mut R, pc: u16) -> Flow<i64> {
        // Without `black_box`, every call would load all the tables' addresses before the loop.
        let (code, depth) = (std::hint::black_box(code), self.work.depth);
        let all = &code.function.code[..];
        let mut frame = Running { machine: self, regs, all, rest: all[usize::from(pc)..].iter() };
        loop {
            let at = all.len() - frame.rest.len();
            let instr = frame.rest.next().expect("the verifier lets no code run off its end");
            R::probes(code).inspect(|probes| probes.reach(at));
            // A draw in a `before` block leaves its own depth and place for the driver's owner to look at.
            let note_stop = |machine: &mut Self, stop: &Stop| {
                if D::CAN_PAUSE && machine.work.depth == depth {
                    machine.work.paused_at = at as u16;
                    machine.work.overran_at = (*stop == Stop::Overrun).then(|| code.function.lines[at]);
                }
            };
            if D::CAN_PAUSE && depth == 0 {
                frame
                    .machine
                    .driver
                    .reach(code, at, instr, (*frame.regs).as_ref())
                    .inspect_err(|stop| note_stop(frame.machine, stop))?;
                if let Instr::Stat { unit, .. } = *instr
                    && crate::state::is_thing(frame.get(unit) as Slot)
                {
                    D::note_stat_of_thing(frame.machine, code, at, frame.get(unit) as Slot);
                }
            }
            // Bills are paid by others than the instruction's subject.
            let before =
                (cfg!(debug_assertions) && (*instr != Instr::Pay {} || code.function.bills.is_empty())).then(|| {
                    let mark = frame.machine.store.journal().map(|journal| journal.mark());
                    (frame.get(instr.subject()) as Slot, frame.machine.work.side_effects, mark)
                });
            if let Some(result) = step(&mut frame, code, instr).inspect_err(|stop| note_stop(frame.machine, stop))? {
                return Ok(result);
            }
            // The instructions of `before` blocks are checked by themselves.
            if let Some((unit, _, Some(mark))) = before.filter(|before| before.1 == frame.machine.work.side_effects) {
                let (layout, journal) = (&frame.machine.program.layout, frame.machine.store.journal());
                let fits = journal.is_none_or(|journal| journal.is_within(mark, layout, unit, layout.writes(instr)));
                assert!(fits, "{instr:?} wrote past its footprint");
            }
        }
    }
}

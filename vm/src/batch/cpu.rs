//! All of the VM's `unsafe`: choosing vector instructions at run time, prefetching, and the calls that native code
//! makes back into the VM.

#![allow(unsafe_code)]

use std::{
    marker::PhantomData,
    panic::{AssertUnwindSafe, catch_unwind},
};

use super::{
    Chunk, Plan,
    kernel::{Kernel, MOST_FACTS},
    lanes::Lanes,
};
use crate::{
    Number, Outcome, UnitId,
    bundle::Program,
    state::{Slot, State, Store, Timer},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// A build of the lane interpreter that this CPU can run. All of them give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VectorPath(Instructions);

impl VectorPath {
    /// Those that this CPU can run, the fastest last. There is no other way to get one.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let optional = {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi2");
            let avx512 = avx2 && has!("avx512f") && has!("avx512dq") && has!("avx512vl") && has!("avx512bw");
            [avx2.then_some(Instructions::Avx2), avx512.then_some(Instructions::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let optional: [Option<Instructions>; 0] = [];
        std::iter::once(Instructions::Portable).chain(optional.into_iter().flatten()).map(Self)
    }

    /// Whether it works on eight lanes at once.
    pub(super) fn is_wide(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.0 == Instructions::Avx512;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// Runs one piece of the lane interpreter as built for these instructions.
    #[inline(always)]
    fn run<J: Job>(self, job: J) -> J::Output {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi2")]
        fn with_avx2<J: Job>(job: J) -> J::Output {
            job.run()
        }

        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi2,avx512f,avx512dq,avx512vl,avx512bw")]
        fn with_avx512<J: Job>(job: J) -> J::Output {
            job.run()
        }

        match self.0 {
            Instructions::Portable => job.run(),
            // SAFETY: `available` makes this value only after it has detected each feature that the function enables.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { with_avx2(job) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { with_avx512(job) },
        }
    }

    pub(super) fn decide(self, lanes: &mut Lanes, program: &Program, state: &State, plan: &Plan, chunk: &Chunk<'_>) {
        self.run(Decide(lanes, program, state, plan, chunk));
    }

    pub(super) fn commit(
        self,
        lanes: &Lanes,
        program: &Program,
        state: &mut State,
        plan: &Plan,
        start: usize,
        outcomes: &mut [Outcome],
    ) -> usize {
        self.run(Commit(lanes, program, state, plan, start, outcomes))
    }

    pub(super) fn spoil(self, lanes: &mut Lanes, plan: &Plan, unit: Option<Slot>) {
        self.run(Spoil(lanes, plan, unit));
    }
}

impl Default for VectorPath {
    fn default() -> Self {
        Self::available().last().unwrap_or(Self(Instructions::Portable))
    }
}

/// Like a closure, but one that is sure to be inlined, and so built anew for each set of instructions.
trait Job {
    type Output;

    fn run(self) -> Self::Output;
}

struct Decide<'a>(&'a mut Lanes, &'a Program, &'a State, &'a Plan, &'a Chunk<'a>);
struct Commit<'a>(&'a Lanes, &'a Program, &'a mut State, &'a Plan, usize, &'a mut [Outcome]);
struct Spoil<'a>(&'a mut Lanes, &'a Plan, Option<Slot>);

impl Job for Commit<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(self) -> usize {
        self.0.commit(self.1, self.2, self.3, self.4, self.5)
    }
}

impl Job for Decide<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        self.0.decide(self.1, self.2, self.3, self.4);
    }
}

impl Job for Spoil<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        self.0.spoil(self.1, self.2);
    }
}

/// Asks for an item to be brought into the cache, if the CPU has a way to. `index` may be anything.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults and reads nothing that the program can see, whatever its address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    if let Some(item) = items.get(index) {
        std::hint::black_box(item);
    }
}

/// A run of orders as native code sees it. Only the VM makes one, and for as long as it lives:
///
/// - `headers` has `slot_count` headers, and `cells` has `stride` cells, at least that many, for each of the bundle's
///   columns. Nothing else uses either.
/// - A header's archetype is an index into [`Kernel::traits`].
/// - `actors`, `targets`, `outcomes` and each of the kernel's `facts` have `count` items of eight bytes.
#[repr(C)]
#[allow(missing_docs, reason = "see the type")]
#[non_exhaustive]
pub struct Volley<'a> {
    pub headers: *mut u8,
    pub slot_count: usize,
    pub cells: *mut i64,
    pub stride: usize,
    pub count: usize,
    pub actors: *const UnitId,
    pub targets: *const UnitId,
    pub outcomes: *mut Outcome,
    pub facts: [*const Number; MOST_FACTS],
    state: *mut State,
    program: &'a Program,
    kernel: &'a Kernel,
    borrowed: PhantomData<&'a mut State>,
}

impl<'a> Volley<'a> {
    /// What [`probe`](Self::probe) gives if the game's callback panicked. The order must then run alone, where the
    /// panic can unwind.
    pub const NO_ANSWER: i64 = i64::MIN;

    #[inline(always)]
    pub(super) fn new(
        program: &'a Program,
        state: &'a mut State,
        kernel: &'a Kernel,
        [actors, targets]: [&'a [UnitId]; 2],
        answers: impl Fn(usize) -> &'a [Number],
        outcomes: &'a mut [Outcome],
    ) -> Self {
        let (count, mut facts) = (outcomes.len(), [std::ptr::null(); MOST_FACTS]);
        assert!(actors.len() == count && targets.len() == count && state.columns == program.layout.columns);
        for (index, column) in facts.iter_mut().enumerate().take(kernel.facts.len()) {
            *column = answers(index)[..count].as_ptr();
        }
        Self {
            headers: state.headers.as_mut_ptr().cast(),
            slot_count: state.headers.len(),
            cells: state.cells.as_mut_ptr(),
            stride: state.stride,
            count,
            actors: actors.as_ptr(),
            targets: targets.as_ptr(),
            outcomes: outcomes.as_mut_ptr(),
            facts,
            state,
            program,
            kernel,
            borrowed: PhantomData,
        }
    }

    /// The kernel whose orders these are.
    pub fn kernel(&self) -> &Kernel {
        self.kernel
    }

    /// Answers one of the kernel's probes about two living units.
    pub extern "C" fn probe(&mut self, index: u32, actor: Slot, target: Slot) -> i64 {
        // SAFETY: the volley borrows the state, and native code is waiting for this call, so nothing writes it now.
        let state = unsafe { &*self.state };
        let answer = || self.kernel.probes[index as usize].answer(self.program, state, [actor, target]);
        catch_unwind(AssertUnwindSafe(answer)).unwrap_or(Self::NO_ANSWER)
    }

    /// Starts the ability's cooldown on its actor.
    pub extern "C" fn start_cooldown(&mut self, actor: Slot, amount: i64) {
        // SAFETY: as in `probe`. A cooldown is kept apart from the headers and the cells, so neither of them moves.
        let state = unsafe { &mut *self.state };
        if let Some(ends) =
            self.kernel.cooldown.and_then(|(_, unit)| Timer::after(self.program, state.clock, amount, unit))
        {
            state.set_cooldown(actor, self.kernel.ability, Some(ends));
        }
    }
}

/// A running function as native code sees it. Only the VM makes one, and for as long as it lives:
///
/// - `registers` has `register_count` registers, and nothing else uses them.
/// - `headers`, `slot_count`, `cells` and `stride` are as in a [`Volley`], but only to be read.
#[repr(C)]
#[allow(missing_docs, reason = "see the type")]
#[non_exhaustive]
pub struct Frame<'a> {
    pub registers: *mut i64,
    pub register_count: usize,
    pub headers: *const u8,
    pub slot_count: usize,
    pub cells: *const i64,
    pub stride: usize,
    /// What a draw's offset is added to.
    pub cursor: u64,
    borrowed: PhantomData<&'a mut [i64]>,
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub(super) fn new(state: &'a State, registers: &'a mut [i64], cursor: u64) -> Self {
        Self {
            register_count: registers.len(),
            registers: registers.as_mut_ptr(),
            headers: state.headers.as_ptr().cast(),
            slot_count: state.headers.len(),
            cells: state.cells.as_ptr(),
            stride: state.stride,
            cursor,
            borrowed: PhantomData,
        }
    }
}

//! Choosing vector instructions at run time, and prefetching.

#![allow(unsafe_code)]

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// A build of the lanes that this CPU can run. All of them give the same bits.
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

    pub(super) fn instructions(self) -> Instructions {
        self.0
    }
}

/// Defines a function that takes a [`VectorPath`] first, and builds its body anew for each set of instructions.
macro_rules! vectorized {
    (fn $name:ident($($parameter:ident: $type:ty),*) $body:block) => {
        #[allow(unsafe_code)]
        fn $name(path: VectorPath, $($parameter: $type),*) {
            use super::cpu::Instructions;

            #[cfg_attr(not(feature = "small"), inline(always))]
            fn portable($($parameter: $type),*) $body

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi2")]
            fn avx2($($parameter: $type),*) {
                portable($($parameter),*)
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi2,avx512f,avx512dq,avx512vl,avx512bw")]
            fn avx512($($parameter: $type),*) {
                portable($($parameter),*)
            }

            match path.instructions() {
                Instructions::Portable => portable($($parameter),*),
                // SAFETY: `available` makes this value only after it has detected each feature that the function enables.
                #[cfg(target_arch = "x86_64")]
                Instructions::Avx2 => unsafe { avx2($($parameter),*) },
                // SAFETY: likewise.
                #[cfg(target_arch = "x86_64")]
                Instructions::Avx512 => unsafe { avx512($($parameter),*) },
            }
        }
    };
}
pub(super) use vectorized;

impl Default for VectorPath {
    fn default() -> Self {
        Self::available().last().unwrap_or(Self(Instructions::Portable))
    }
}

/// Asks for an item to be brought into the cache, if the CPU has a way to. `index` may be anything.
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

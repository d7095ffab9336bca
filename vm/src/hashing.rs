//! Mixing bits, for draws, fingerprints and hash maps that need no source of randomness.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

use crate::math::Word;

/// 2^64 divided by the golden ratio.
pub const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's finaliser: a permutation in which every output bit depends on every input bit.
#[inline(always)]
pub fn mix_word<W: Word>(bits: W) -> W {
    let bits = bits.xor(bits.shift_bits(30)).times(0xbf58_476d_1ce4_e5b9_u64 as i64);
    let bits = bits.xor(bits.shift_bits(27)).times(0x94d0_49bb_1331_11eb_u64 as i64);
    bits.xor(bits.shift_bits(31))
}

/// [`mix_word`], for hashes.
#[inline(always)]
pub fn mix(bits: u64) -> u64 {
    mix_word(bits as i64) as u64
}

/// Folds one more field into a hash.
#[inline(always)]
pub fn absorb(hash: u64, field: u64) -> u64 {
    mix(hash.wrapping_add(GOLDEN) ^ field)
}

/// Folds bytes and their count into a hash, the same way on every machine.
pub fn absorb_bytes(hash: u64, bytes: &[u8]) -> u64 {
    bytes.chunks(8).fold(absorb(hash, bytes.len() as u64), |hash, chunk| {
        let mut word = [0; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        absorb(hash, u64::from_le_bytes(word))
    })
}

/// A quick hasher for keys made of whole numbers. Nothing may depend on the order of a map that uses it.
#[derive(Clone, Copy, Default)]
pub struct QuickHasher(u64);

impl Hasher for QuickHasher {
    fn finish(&self) -> u64 {
        mix(self.0)
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = absorb_bytes(self.0, bytes);
    }

    fn write_u64(&mut self, value: u64) {
        self.0 = (self.0.rotate_left(26) ^ value).wrapping_mul(GOLDEN);
    }

    fn write_u8(&mut self, value: u8) {
        self.write_u64(value.into());
    }

    fn write_u16(&mut self, value: u16) {
        self.write_u64(value.into());
    }

    fn write_u32(&mut self, value: u32) {
        self.write_u64(value.into());
    }

    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }
}

/// A map with [`QuickHasher`].
pub type QuickMap<K, V> = HashMap<K, V, BuildHasherDefault<QuickHasher>>;
/// A set with [`QuickHasher`].
pub type QuickSet<K> = HashSet<K, BuildHasherDefault<QuickHasher>>;

//! Mixing bits, for draws, fingerprints and hash maps.

use std::hash::{BuildHasher, Hasher, RandomState};

/// Nothing may depend on the order of these.
pub use rustc_hash::{FxHashMap as QuickMap, FxHashSet as QuickSet, FxHasher as QuickHasher};

use crate::math::Word;

/// Hashes with a secret key, for a table whose keys a stranger's file may choose. Without one, such a file could make
/// them all collide. The key changes no result.
#[derive(Clone)]
pub struct Keyed(u64);

impl Default for Keyed {
    fn default() -> Self {
        Self(RandomState::new().hash_one(0))
    }
}

impl BuildHasher for Keyed {
    type Hasher = Self;

    fn build_hasher(&self) -> Self {
        self.clone()
    }
}

impl Hasher for Keyed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = absorb_bytes(self.0, bytes);
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = absorb(self.0, word);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// 2^64 divided by the golden ratio.
pub const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's finaliser: a permutation in which every output bit depends on every input bit.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn mix_word<W: Word>(bits: W) -> W {
    let bits = bits.xor(bits.shift_bits(30)).times(0xbf58_476d_1ce4_e5b9_u64 as i64);
    let bits = bits.xor(bits.shift_bits(27)).times(0x94d0_49bb_1331_11eb_u64 as i64);
    bits.xor(bits.shift_bits(31))
}

/// [`mix_word`], for hashes.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn mix(bits: u64) -> u64 {
    mix_word(bits as i64) as u64
}

/// Folds one more field into a hash.
#[cfg_attr(not(feature = "small"), inline(always))]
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

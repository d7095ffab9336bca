//! The draw generator. It is part of the format: changing it would change what every stored world does next.
//!
//! Each unit has a *stream*, a counter that starts from the seed and the unit's serial and moves by [`ROOT_STEP`] with
//! each of its roots that succeeds. A root's draws are a hash of that counter, moved by [`DRAW_STEP`] for each. No draw
//! depends on what another unit has done, so the orders of a batch can be decided side by side.

use crate::hashing::{GOLDEN, absorb, mix, mix_word};
use crate::math::Word;

/// What a root adds to its unit's stream.
pub const ROOT_STEP: u64 = GOLDEN;
/// What a draw adds to its root's cursor.
pub const DRAW_STEP: u64 = 0xd1b5_4a32_d192_ed03;
/// The sizes up to this are drawn from 32 bits, which vector instructions can multiply.
pub const LARGEST_NARROW: u64 = u32::MAX as u64;

/// A unit's stream before its first root. Serial 0 is the game's own.
pub fn first_stream(seed: u64, serial: u64) -> u64 {
    absorb(absorb(0, seed), serial)
}

/// The first try at a [`draw`], and whether it is in doubt.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn attempt<W: Word>(cursor: W, size: W) -> (W, W) {
    let product = mix_word(cursor).shift_bits(32).times(size);
    (product.shift_bits(32), product.and(LARGEST_NARROW as i64).is_below(size))
}

/// The draw at `cursor`, from 0 to `size` − 1, each equally likely.
///
/// This is Lemire's method: the high half of a product, tried again in the rare case that would bias it.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn draw(cursor: u64, size: u64) -> u64 {
    let (value, is_in_doubt) = attempt(cursor as i64, size as i64);
    if is_in_doubt == 0 { value as u64 } else { draw_carefully(mix(cursor), size) }
}

#[cold]
fn draw_carefully(mut bits: u64, size: u64) -> u64 {
    let width = if size <= LARGEST_NARROW { 32 } else { 64 };
    let span = 1u128 << width;
    loop {
        let product = u128::from(bits >> (64 - width)) * u128::from(size);
        if product % span >= span % u128::from(size) {
            return (product >> width) as u64;
        }
        bits = mix(bits.wrapping_add(GOLDEN));
    }
}

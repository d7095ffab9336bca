//! The draw generator, as `docs/formats.md` describes it.

pub const ROOT_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
pub const DRAW_STEP: u64 = 0xd1b5_4a32_d192_ed03;

pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

pub fn first_stream(seed: u64, serial: u64) -> u64 {
    [seed, serial].into_iter().fold(0, |hash: u64, field| mix(hash.wrapping_add(ROOT_STEP) ^ field))
}

/// A value from 0 to `size` − 1.
pub fn draw(cursor: u64, size: u64) -> u64 {
    let width = if size < 1 << 32 { 32 } else { 64 };
    let (size, span) = (u128::from(size), 1u128 << width);
    let mut bits = mix(cursor);
    loop {
        let product = u128::from(bits >> (64 - width)) * size;
        if product % span >= span % size {
            return (product / span) as u64;
        }
        bits = mix(bits.wrapping_add(ROOT_STEP));
    }
}

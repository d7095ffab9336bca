//! The header that bundles and saves share. Its layout is the same in every version, so that any release can tell a
//! damaged file from a newer one.
//!
//! ```text
//! 0      4         6                       12       20         24
//! | magic | version | release needed, 3 × u16 | length | checksum | payload …      all little-endian
//! ```
//!
//! The length is the payload's. The checksum is the CRC-32 of all the other bytes.

use crate::{LoadError, wire::Reader, wire::Wire, wire::Writer};

const CHECKSUM: std::ops::Range<usize> = 20..24;
/// The size of the header.
pub const HEADER: usize = CHECKSUM.end;

/// For each version from 1, the first release that reads it.
pub const RELEASES: [[u16; 3]; 2] = [[0, 1, 0], [0, 1, 1]];

/// A kind of file.
pub struct Envelope {
    /// Its first four bytes.
    pub magic: [u8; 4],
    /// What it is called in messages.
    pub noun: &'static str,
    /// The size of the largest file.
    pub largest: u64,
}

/// An `.lbc` file.
pub const BUNDLE: Envelope = Envelope { magic: *b"\x89LBC", noun: "bundle", largest: crate::limits::BUNDLE_BYTES };

impl Envelope {
    /// The file that holds `payload`, in the first version that can.
    pub fn seal(&self, payload: &impl Wire) -> Vec<u8> {
        let Writer { mut bytes, has_additions, .. } = Writer::write_all(payload, HEADER);
        let numbers = [1 + u16::from(has_additions)].into_iter().chain(RELEASES[usize::from(has_additions)]);
        let start = self.magic.into_iter().chain(numbers.flat_map(u16::to_le_bytes));
        bytes.iter_mut().zip(start).for_each(|(own, byte)| *own = byte);
        reseal(&mut bytes);
        bytes
    }

    /// The payload of a file of this kind.
    pub fn open<T: Wire>(&self, bytes: &[u8]) -> Result<T, LoadError> {
        let what = self.noun;
        if !bytes.iter().zip(self.magic).all(|(&found, wanted)| found == wanted) {
            return Err(LoadError::WrongKind { what });
        }
        let size = bytes.len() as u64;
        let (header, payload) =
            bytes.split_at_checked(HEADER).ok_or(LoadError::WrongLength { what, size, expected: HEADER as u64 })?;
        let field = |at: std::ops::Range<usize>| header[at].iter().rev().fold(0, |n, &byte| n << 8 | u64::from(byte));
        let expected = field(12..20).saturating_add(HEADER as u64);
        if size != expected {
            return Err(LoadError::WrongLength { what, size, expected });
        }
        if field(CHECKSUM) != u64::from(checksum(bytes)) {
            return Err(LoadError::Checksum { what });
        }
        let invalid = |problem| LoadError::Invalid { what, problem };
        match field(4..6) as u16 {
            0 => Err(invalid("there is no format version 0".to_owned())),
            version if usize::from(version) > RELEASES.len() => {
                let release = format!("{}.{}.{}", field(6..8), field(8..10), field(10..12));
                Err(LoadError::Newer { what, version, release })
            }
            _ if size > self.largest => Err(invalid(format!("it is larger than {} bytes", self.largest))),
            version => Reader::read_all(payload, version > 1)
                .map_err(|fault| invalid(format!("at byte {}, {}", HEADER + fault.offset, fault.problem))),
        }
    }
}

fn checksum(bytes: &[u8]) -> u32 {
    let parts = [&bytes[..CHECKSUM.start], &bytes[HEADER..]];
    // The fast way has 16 KB of tables, which don't compress.
    if cfg!(feature = "small") {
        let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
        return !parts.into_iter().flatten().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
    }
    let mut hasher = crc32fast::Hasher::new();
    parts.into_iter().for_each(|part| hasher.update(part));
    hasher.finalize()
}

/// Makes a file's length and checksum fit its other bytes.
pub fn reseal(bytes: &mut [u8]) {
    if let Some(length) = bytes.len().checked_sub(HEADER) {
        bytes[12..20].copy_from_slice(&(length as u64).to_le_bytes());
        let sum = checksum(bytes);
        bytes[CHECKSUM].copy_from_slice(&sum.to_le_bytes());
    }
}

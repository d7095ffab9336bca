//! Turns a file's bytes into text, in the encodings that editors save.

use std::{borrow::Cow, ops::Range};

use ledger_vm::format::envelope;
use unicode_normalization::UnicodeNormalization;

pub(crate) const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{202f}', '\u{2007}'];

/// Why bytes are not text that Ledger reads.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    NotUtf8,
    BrokenUtf16,
    Utf32,
    Bundle,
    Binary,
}

impl Fault {
    pub fn message(self) -> &'static str {
        match self {
            Self::NotUtf8 => "this file's encoding is not UTF-8; it may be an older one, such as Windows-1252",
            Self::BrokenUtf16 => "this file's encoding is UTF-16, but it is damaged or cut short",
            Self::Utf32 => "this file's encoding is UTF-32, which Ledger doesn't read",
            Self::Bundle => "this file is a built bundle, not source text",
            Self::Binary => "this file is not text, or its encoding is not UTF-8 or UTF-16",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Bundle => {
                "use the `.ledger` file that it was built from; for mods to build on it, build it with `--moddable`"
            }
            _ => "save it as plain text, with the encoding UTF-8",
        }
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16LittleEndian,
    Utf16BigEndian,
}

/// The text as it was saved, up to any fault.
fn decode_as_saved(bytes: &[u8]) -> (Encoding, (String, Option<Fault>)) {
    let none = |fault| (Encoding::Utf8, (String::new(), fault));
    match bytes {
        _ if is_bundle(bytes) => none(Some(Fault::Bundle)),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => none(Some(Fault::Utf32)),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => (Encoding::Utf16LittleEndian, utf16(bytes, u16::from_le_bytes)),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => (Encoding::Utf16BigEndian, utf16(bytes, u16::from_be_bytes)),
        _ => bytes.utf8_chunks().next().map_or(none(None), |chunk| {
            (Encoding::Utf8, (chunk.valid().to_owned(), (!chunk.invalid().is_empty()).then_some(Fault::NotUtf8)))
        }),
    }
}

/// A file's bytes after some edits to its decoded text, in its own encoding and with its own line ends.
///
/// The edits are in order, and one that overlaps an earlier one is left out. There is nothing for a file that isn't text.
pub fn edited(bytes: &[u8], edits: &[(Range<usize>, &str)]) -> Option<Vec<u8>> {
    let (encoding, (saved, None)) = decode_as_saved(bytes) else { return None };
    let mut rest = saved.trim_start_matches('\u{feff}');
    let (mut text, mut decoded) = (saved[..saved.len() - rest.len()].to_owned(), 0);
    let mut take_to = |end: usize| {
        let mut length = 0;
        for _ in std::mem::replace(&mut decoded, end)..end {
            length += if rest.as_bytes().get(length..)?.starts_with(b"\r\n") { 2 } else { 1 };
        }
        let taken;
        (taken, rest) = rest.split_at_checked(length)?;
        Some(taken)
    };
    let mut done = 0;
    for (range, new) in edits {
        if range.start >= done {
            text += take_to(range.start)?;
            take_to(range.end)?;
            text += new;
            done = range.end;
        }
    }
    text += rest;
    Some(match encoding {
        Encoding::Utf8 => text.into_bytes(),
        Encoding::Utf16LittleEndian => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf16BigEndian => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    })
}

/// The text, with `\n` for each line end. On a fault it is only the text before the fault.
pub(crate) fn decode(bytes: &[u8]) -> (String, Option<Fault>) {
    let (_, (mut text, mut fault)) = decode_as_saved(bytes);
    if let Some(zero) = text.find('\0') {
        text.truncate(zero);
        fault = Some(Fault::Binary);
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    (text, fault)
}

pub(crate) fn is_bundle(bytes: &[u8]) -> bool {
    bytes.starts_with(&envelope::BUNDLE.magic)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, Option<Fault>) {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::new();
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match decoded {
            Ok(character) => text.push(character),
            Err(_) => return (text, Some(Fault::BrokenUtf16)),
        }
    }
    (text, (!odd.is_empty()).then_some(Fault::BrokenUtf16))
}

/// `text` in Unicode's composed form, so that an accent typed either way makes the same name.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { Cow::Borrowed(text) } else { Cow::Owned(text.nfc().collect()) }
}

//! Turns a file's bytes into text, in the encodings that editors save.

use std::borrow::Cow;

use ledger_vm::format::envelope;
use unicode_normalization::UnicodeNormalization;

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

/// The text, with `\n` for each line end. On a fault it is only the text before the fault.
pub(crate) fn decode(bytes: &[u8]) -> (String, Option<Fault>) {
    let (mut text, mut fault) = match bytes {
        _ if is_bundle(bytes) => (String::new(), Some(Fault::Bundle)),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => (String::new(), Some(Fault::Utf32)),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => bytes.utf8_chunks().next().map_or((String::new(), None), |chunk| {
            (chunk.valid().to_owned(), (!chunk.invalid().is_empty()).then_some(Fault::NotUtf8))
        }),
    };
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

//! Titles, texts and notes, and their translations.

use std::{
    ffi::{CStr, CString, c_char},
    ptr,
    sync::Arc,
};

use ledger_vm::{AbilityId, ArchetypeId, Id, Note, Piece, Reason, StatusId, Text, Translation};

use crate::{
    bundle::LedgerBundle,
    error::{Fallible, LedgerResult, c_string, guard},
    handles::{Object, find, register},
    memory::{Growing, Out, OutGrowingList, array},
    orders::LedgerOrder,
    values::{LedgerId, LedgerNumber, LedgerUnit, id, some_unit},
    world::{Contents, LedgerWorld, with_contents},
};

/// Titles and texts in another language. It serves any bundle.
pub struct LedgerTranslation(Translation);

impl Object for LedgerTranslation {
    fn noun() -> &'static str {
        "translation"
    }
}

/// A `text` with its numbers filled in. `ledger_text` gives it whole.
pub struct LedgerText {
    whole: CString,
    /// Each with what it shows, and its source.
    pieces: Vec<(Piece, [CString; 2])>,
}

impl Object for LedgerText {
    fn noun() -> &'static str {
        "text"
    }

    fn text(&self) -> Option<&CStr> {
        Some(&self.whole)
    }
}

/// A stretch of a text: words, or a number. Its pointers are good until the text is freed.
#[repr(C)]
pub struct LedgerPiece {
    pub size: usize,
    /// As a player reads it.
    pub shown: *const c_char,
    /// The expression of a number; null for words.
    pub source: *const c_char,
    pub value: LedgerNumber,
    /// What the number would be if no `add`, `boost`, `scale` or `fix` counted, or `value` if finding that overruns.
    pub unmodified: LedgerNumber,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerPiece {}

/// A `note`. Its pointers are good until the bundle's handle is freed.
#[repr(C)]
pub struct LedgerNote {
    pub size: usize,
    pub key: *const c_char,
    /// Its string; null if it is a number.
    pub text: *const c_char,
    pub number: LedgerNumber,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerNote {}

/// Has `$body` with `$id` as whichever of the three kinds `$bits` are.
macro_rules! described {
    ($bits:expr, |$id:ident| $body:expr) => {
        match (AbilityId::from_bits($bits), StatusId::from_bits($bits), ArchetypeId::from_bits($bits)) {
            (Some($id), ..) => $body,
            (_, Some($id), _) => $body,
            (.., Some($id)) => $body,
            _ => return Err(LedgerResult::LedgerErrorForeignId.because("this is no ability, status or archetype")),
        }
    };
}

fn language(translation: *const LedgerTranslation) -> Fallible<Option<Arc<LedgerTranslation>>> {
    (!translation.is_null()).then(|| find(translation)).transpose()
}

unsafe fn give(text: Option<Text>, translation: *const LedgerTranslation, out: *mut *mut LedgerText) -> Fallible {
    let (out, language) = (Out::new(out, "text")?, language(translation)?);
    let Some(text) = text else { return out.set(ptr::null_mut()) };
    let text = language.map(|own| own.0.text(&text)).unwrap_or(text);
    let piece = |piece: &Piece| {
        let source = if let Piece::Number { source, .. } = piece { source } else { "" };
        (piece.clone(), [c_string(&piece.to_string()), c_string(source)])
    };
    out.set(register(LedgerText {
        whole: c_string(&text.to_string()),
        pieces: text.pieces().iter().map(piece).collect(),
    }))
}

/// Loads the bytes of a gettext `.po` file, and checks that each text keeps its original's `{…}`. The message of a
/// mistake names its line. Wherever a translation is taken, null is the rules' own language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_translation_load(
    bytes: *const u8,
    size: usize,
    translation: *mut *mut LedgerTranslation,
) -> LedgerResult {
    guard(|| {
        let (out, loaded) = (Out::new(translation, "translation")?, Translation::load(array(bytes, size, "bytes")?));
        out.set(register(LedgerTranslation(loaded.map_err(|error| LedgerResult::LedgerErrorLoad.because(error))?)))
    })
}

/// The `title` of an ability, a status or an archetype, or null if it has none; or the text of a refusal's `reason`.
/// It is good until the bundle's handle is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_title(
    bundle: *const LedgerBundle,
    id: LedgerId,
    translation: *const LedgerTranslation,
    title: *mut *const c_char,
) -> LedgerResult {
    guard(|| {
        let (bundle, language) = (find(bundle)?, language(translation)?);
        let (rules, language) = (&bundle.rules, language.as_ref().map(|own| &own.0));
        let found = match Reason::from_bits(id).and_then(|reason| rules.reason(reason)) {
            Some(reason) => Some(language.map_or(reason, |own| own.reason(reason))),
            None => described!(id, |id| language.map_or_else(|| rules.title(id), |own| own.title(rules, id))?),
        };
        Out::new(title, "title")?.set(found.map_or(ptr::null(), |found| bundle.texts().lend(found)))
    })
}

/// Lists the `note`s of an ability, a status or an archetype, in the order of their keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_bundle_notes(
    bundle: *const LedgerBundle,
    id: LedgerId,
    notes: *mut LedgerNote,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    guard(|| {
        let (bundle, out) = (find(bundle)?, OutGrowingList::new(notes, capacity, count, "notes")?);
        let mut texts = bundle.texts();
        out.set(described!(id, |id| bundle.rules.notes(id)?).into_iter().map(|(key, note)| LedgerNote {
            size: 0,
            key: texts.lend(key),
            text: if let Note::Text(text) = note { texts.lend(text) } else { ptr::null() },
            number: if let Note::Number(number) = note { number.raw() } else { 0 },
        }))
    })
}

/// The `text` of an order's ability, or null if it has none. Nothing is checked, and the order needs no target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_order_text(
    world: *const LedgerWorld,
    order: *const LedgerOrder,
    translation: *const LedgerTranslation,
    text: *mut *mut LedgerText,
) -> LedgerResult {
    with_contents(world, |Contents { world, scratch, .. }| {
        give(world.ability_text(scratch.order(order)?)?, translation, text)
    })
}

/// The `text` of a status, for the unit's oldest copy in force; or if `status` is 0, that of the unit's archetype. It is
/// null if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_text(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    status: LedgerId,
    translation: *const LedgerTranslation,
    text: *mut *mut LedgerText,
) -> LedgerResult {
    with_contents(world, |Contents { world, .. }| {
        let unit = some_unit(unit)?;
        give(if status == 0 { world.unit_text(unit) } else { world.status_text(unit, id(status)?) }?, translation, text)
    })
}

/// The same for the copy at an index into the list of `ledger_unit_copies`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_copy_text(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    copy: usize,
    translation: *const LedgerTranslation,
    text: *mut *mut LedgerText,
) -> LedgerResult {
    with_contents(world, |Contents { world, .. }| give(world.copy_text(some_unit(unit)?, copy)?, translation, text))
}

/// Lists a text's words and numbers, for a game to colour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_text_pieces(
    text: *const LedgerText,
    pieces: *mut LedgerPiece,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    guard(|| {
        let (text, out) = (find(text)?, OutGrowingList::new(pieces, capacity, count, "pieces")?);
        out.set(text.pieces.iter().map(|(piece, [shown, source])| {
            let words = LedgerPiece { size: 0, shown: shown.as_ptr(), source: ptr::null(), value: 0, unmodified: 0 };
            let Piece::Number { value, unmodified, .. } = piece else { return words };
            LedgerPiece { source: source.as_ptr(), value: value.raw(), unmodified: unmodified.raw(), ..words }
        }))
    })
}

//! Texts with their numbers filled in, and translations.

use godot::prelude::*;
use ledger_vm::{Piece, Text, Translation};

use crate::{
    bundle::{LedgerBundle, described},
    error::{Failure, Fallible},
    values::record,
};

/// A `text` with its numbers filled in.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LedgerText {
    /// As a player reads it. Escape it before it goes into BBCode.
    #[var(no_set)]
    text: GString,
    /// Its words and numbers in order, for a game to colour. Each has what is `shown`. A number also has its `value`, the
    /// `source` between its braces, what it would be `unmodified` by any `add`, `boost`, `scale` or `fix`, and `is_modified`.
    #[var(no_set)]
    pieces: Array<VarDictionary>,
    filled: Text,
}

impl LedgerText {
    pub fn wrap(filled: Text) -> Gd<Self> {
        let piece = |piece: &Piece| match piece {
            Piece::Number { value, unmodified, source, .. } => record! {
                "shown": piece.to_string(),
                "value": value.to_f64(),
                "source": source.as_str(),
                "unmodified": unmodified.to_f64(),
                "is_modified": piece.is_modified(),
            },
            _ => record! { "shown": piece.to_string() },
        };
        Gd::from_object(Self {
            text: GString::from(&filled.to_string()),
            pieces: filled.pieces().iter().map(piece).collect(),
            filled,
        })
    }
}

/// Titles and texts in another language. What it lacks stays as it is.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
struct LedgerTranslation {
    entries: Translation,
}

#[godot_api]
impl LedgerTranslation {
    /// From the bytes of a gettext `.po` file; or `null`, as when a text doesn't keep its original's `{…}`.
    #[func]
    fn from_bytes(po: PackedByteArray) -> Fallible<Option<Gd<Self>>> {
        Ok(Some(Gd::from_object(Self { entries: Translation::load(po.as_slice())? })))
    }

    /// The same from what a `Translation`, such as `load("res://fr.po")`, has for the words of a bundle.
    #[func]
    fn from_resource(
        translation: Option<Gd<Resource>>,
        bundle: Option<Gd<LedgerBundle>>,
    ) -> Fallible<Option<Gd<Self>>> {
        let translation = translation.filter(|own| own.is_class("Translation"));
        let mut translation = translation.ok_or_else(|| Failure::new("this is no Translation"))?;
        let (rules, mut entries) = (LedgerBundle::rules_of(bundle)?, Translation::default());
        for message in rules.bundle.messages() {
            let mut find = |context: &str| {
                translation.call("get_message", &[message.words.to_variant(), context.to_variant()]).to_string()
            };
            if let Some(found) = [&*message.context, ""].into_iter().map(&mut find).find(|found| !found.is_empty()) {
                let added = entries.add(message.context.clone(), message.words.to_owned(), found);
                added.map_err(|problem| Failure::new(format!("in the {}, {problem}", message.context)))?;
            }
        }
        Ok(Some(Gd::from_object(Self { entries })))
    }

    /// `LedgerBundle.get_title` in this language.
    #[func]
    fn get_title(&self, bundle: Option<Gd<LedgerBundle>>, kind: GString, name: StringName) -> Fallible<GString> {
        let rules = LedgerBundle::rules_of(bundle)?;
        Ok(described!(rules, kind, name, |id| self.entries.title(&rules.bundle, id)?).unwrap_or_default().into())
    }

    /// The `reason` of a `LedgerOutcome` in this language.
    #[func]
    fn get_reason(&self, reason: GString) -> GString {
        self.entries.reason(&reason.to_string()).into()
    }

    /// A text in this language, with the same numbers; `null` for `null`.
    #[func]
    fn translate(&self, text: Option<Gd<LedgerText>>) -> Option<Gd<LedgerText>> {
        text.map(|text| LedgerText::wrap(self.entries.text(&text.bind().filled)))
    }
}

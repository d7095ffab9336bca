//! The words that there are to translate, and a translation of them.

use std::collections::BTreeSet;

use super::gettext::{self, Entry, TranslationError};
use super::text::{Text, context, unspaced};
use crate::{Bundle, Described, Error, SourceLine, format::template, hashing::QuickMap};

/// The context of the texts of `requires`.
const REQUIRES: &str = "requires";

/// Something for a translator.
#[derive(Clone, Debug)]
pub struct Message<'a> {
    /// Its `msgctxt`.
    pub context: String,
    /// Its `msgid`.
    pub words: &'a str,
    /// Where it is written, unless it is the text of a `requires`.
    pub line: Option<SourceLine>,
    /// Whether it has any `{…}`.
    pub has_numbers: bool,
}

impl Bundle {
    /// Every title, text and text of a `requires` that isn't empty.
    #[doc(hidden)]
    pub fn messages(&self) -> Vec<Message<'_>> {
        let catalog = &self.program.catalog;
        let mut messages = Vec::new();
        for own in &catalog.descriptions {
            for (word, wording) in [("title", &own.title), ("text", &own.text)] {
                messages.extend(wording.iter().map(|wording| Message {
                    context: context(catalog, word, own.owner),
                    words: &wording.words,
                    line: Some(wording.location.into()),
                    has_numbers: wording.numbers.is_some(),
                }));
            }
        }
        let reason = |words| Message { context: REQUIRES.to_owned(), words, line: None, has_numbers: false };
        messages.extend(catalog.reasons.iter().map(String::as_str).map(reason));
        messages.retain(|own| !own.words.is_empty());
        messages
    }
}

/// A game's titles and texts in another language, from a gettext `.po` file that began as the output of `ledgerc strings`.
///
/// It belongs to no one bundle, so it outlasts a reload. Words that it lacks, or that have changed since, stay as they are.
#[derive(Clone, Debug, Default)]
pub struct Translation {
    /// By context, which may be empty, and by the original.
    entries: QuickMap<String, QuickMap<String, String>>,
}

impl Translation {
    /// Reads a `.po` file in UTF-8. A translated text must have each `{…}` of its original, in any order, and no other.
    pub fn load(po: &[u8]) -> Result<Self, TranslationError> {
        let mut translation = Self::default();
        for entry in gettext::read(po)?.into_iter().filter(|own| !own.original.is_empty() && !own.translated.is_empty())
        {
            let Entry { context, original, translated, line } = entry;
            translation.add(context, original, translated).map_err(|problem| TranslationError { line, problem })?;
        }
        Ok(translation)
    }

    /// Adds an entry, or says what is wrong with it.
    #[doc(hidden)]
    pub fn add(&mut self, context: String, original: String, translated: String) -> Result<(), String> {
        if context.is_empty() || context.starts_with("text ") {
            check_numbers(&original, &translated)?;
        }
        match self.entries.entry(context).or_default().insert(original, translated) {
            Some(_) => Err("an earlier entry translates the same words".to_owned()),
            None => Ok(()),
        }
    }

    /// [`Bundle::title`] in this language.
    pub fn title<'a>(&'a self, bundle: &'a Bundle, id: impl Described) -> Result<Option<&'a str>, Error> {
        let catalog = &bundle.program.catalog;
        Ok(bundle
            .titled(id)?
            .map(|(owner, title)| self.find(&context(catalog, "title", owner), title).unwrap_or(title)))
    }

    /// What [`Bundle::reason`] has given, in this language.
    pub fn reason<'a>(&'a self, reason: &'a str) -> &'a str {
        self.find(REQUIRES, reason).unwrap_or(reason)
    }

    /// A text in this language, with the same numbers.
    pub fn text(&self, text: &Text) -> Text {
        text.reworded(self.find(&text.context, &text.template).unwrap_or(&text.template))
    }

    /// An entry with no context serves for any.
    #[doc(hidden)]
    pub fn find(&self, context: &str, original: &str) -> Option<&str> {
        [context, ""].into_iter().find_map(|context| self.entries.get(context)?.get(original)).map(String::as_str)
    }
}

fn check_numbers(original: &str, translated: &str) -> Result<(), String> {
    let Some(wanted) = template::numbers(original) else { return Ok(()) };
    let found =
        template::numbers(translated).ok_or("a brace has no partner; one that is only shown is written twice")?;
    let beyond = |these: &[&str], those: &[&str]| {
        let those = BTreeSet::from_iter(those.iter().map(|own| unspaced(own)));
        these.iter().find(|own| !those.contains(&unspaced(own))).map(|own| format!("`{{{own}}}`"))
    };
    match (beyond(&found, &wanted), beyond(&wanted, &found)) {
        (Some(new), Some(old)) => {
            Err(format!("this has {new} where the original has {old}; leave what is in braces as it is"))
        }
        (Some(new), None) => Err(format!("this has {new}, which the original doesn't")),
        (None, Some(old)) => Err(format!("this lacks the original's {old}")),
        (None, None) => Ok(()),
    }
}

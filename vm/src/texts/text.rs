//! A `text` with its numbers filled in.

use std::fmt;

use crate::format::{Catalog, Declaration, template, template::Part};
use crate::{Number, hashing::QuickMap};

/// A `text` with its numbers filled in. It prints as a player reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    pub(super) context: String,
    pub(super) template: String,
    pieces: Vec<Piece>,
}

/// A stretch of a [`Text`], for a game to colour. It prints as a player reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Piece {
    /// All that stands between two numbers.
    Words(String),
    /// A `{…}`.
    #[non_exhaustive]
    Number {
        /// What it comes to.
        value: Number,
        /// What it would come to if no `add`, `boost`, `scale` or `fix` counted. If finding that overruns, it is `value`.
        unmodified: Number,
        /// The expression between the braces.
        source: String,
    },
}

/// What tells a translator, and a translation, which line some words are. `word` starts that line.
pub(super) fn context(catalog: &Catalog, word: &str, owner: Declaration) -> String {
    let kind = match owner {
        Declaration::Ability(_) => "ability",
        Declaration::Status(_) => "status",
        Declaration::Archetype(index) if catalog.archetypes[usize::from(index)].is_thing => "thing",
        Declaration::Archetype(_) => "archetype",
    };
    format!("{word} of {kind} {}", catalog.name_of(owner))
}

/// An expression, as it is known however it is spaced.
pub(super) fn unspaced(source: &str) -> String {
    source.split_whitespace().collect()
}

impl Text {
    /// The text of the description at `index`. The lists start with a number for each `{…}`.
    pub(crate) fn new(catalog: &Catalog, index: usize, values: &[i64], unmodified: &[i64]) -> Self {
        let description = &catalog.descriptions[index];
        let template = description.text.as_ref().map(|own| own.words.clone()).unwrap_or_default();
        let mut numbers = values.iter().zip(unmodified);
        let pieces = pieces(&template, |source| {
            let (&value, &unmodified) = numbers.next()?;
            Some(Piece::Number { value: Number(value), unmodified: Number(unmodified), source: source.trim().into() })
        });
        Self { context: context(catalog, "text", description.owner), template, pieces }
    }

    /// The same numbers in other words.
    pub(super) fn reworded(&self, template: &str) -> Self {
        let numbers: QuickMap<String, &Piece> = (self.pieces.iter())
            .filter_map(
                |piece| if let Piece::Number { source, .. } = piece { Some((unspaced(source), piece)) } else { None },
            )
            .collect();
        Self { pieces: pieces(template, |source| numbers.get(&unspaced(source)).copied().cloned()), ..self.clone() }
    }

    /// Its words and numbers, in order.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }
}

fn pieces(template: &str, mut number: impl FnMut(&str) -> Option<Piece>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (_, part) in template::parts(template) {
        match (part, pieces.last_mut()) {
            (Part::Number(source), _) => pieces.extend(number(source)),
            (Part::Words(more) | Part::Stray(more), Some(Piece::Words(words))) => words.push_str(more),
            (Part::Words(words) | Part::Stray(words), _) => pieces.push(Piece::Words(words.to_owned())),
        }
    }
    pieces
}

impl Piece {
    /// Whether it is a number that modifiers have changed.
    pub fn is_modified(&self) -> bool {
        matches!(self, Self::Number { value, unmodified, .. } if value != unmodified)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(words) => f.write_str(words),
            Self::Number { value, .. } => write!(f, "{value}"),
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces.iter().try_for_each(|piece| piece.fmt(f))
    }
}

//! Tokens.

use std::ops::Range;

use super::{Head, Key, Pos};

/// A word, a literal or a sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// Its first byte.
    pub start: u32,
    /// The byte after its last.
    pub end: u32,
}

impl Token {
    /// Its bytes in the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn pos(self, file: u32) -> Pos {
        Pos { file, start: self.start, end: self.end }
    }
}

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the signs are named as they look")]
pub enum Kind {
    /// A name, or a word of the language that the checker reads, such as `holder`, `max` or `damaged`.
    Word,
    /// The word that starts a line.
    Head(Head),
    /// A word that joins the parts of a line.
    Key(Key),
    /// `12`, `0.5`, `15%`.
    Number,
    /// `2d6`.
    Dice,
    /// `1.5s`.
    Seconds,
    /// A string, with its quotes.
    Text,
    /// The file after `catalog`, when it has no quotes.
    Path,
    /// `from WORD: free text`.
    Note,
    Comment,
    /// Something that has been reported as a mistake.
    Invalid,
    Open,
    /// The `(` of a call.
    CallOpen,
    Close,
    Comma,
    Dot,
    Plus,
    Minus,
    Star,
    Slash,
    Tilde,
    /// `=` or `==`.
    Equal,
    /// The `=` before the string of an `expect text`, which is no part of a `with`.
    LastEqual,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// Never in a file: tells the grammar that a band follows.
    BandLine,
    /// Never in a file: tells the grammar that a plan's line follows.
    PlanLine,
    /// Never in a file: tells the grammar that a line of a map follows.
    MapLine,
}

/// The index of the first token outside brackets that passes a test. An outer `)` counts as outside.
pub(crate) fn outermost(tokens: &[Token], test: impl Fn(Kind) -> bool) -> Option<usize> {
    let mut brackets = 0;
    tokens.iter().position(|token| {
        brackets += i32::from(matches!(token.kind, Kind::Open | Kind::CallOpen)) - i32::from(token.kind == Kind::Close);
        brackets == 0 && test(token.kind)
    })
}

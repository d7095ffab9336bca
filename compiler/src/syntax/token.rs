//! Tokens.

use std::ops::Range;

use super::{Head, Pos};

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
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// Never in a file: tells the grammar that a band follows.
    BandLine,
    /// Never in a file: tells the grammar that a plan's line follows.
    PlanLine,
}

macro_rules! keys {
    ($($key:ident $($word:literal)|+,)*) => {
        /// A word that joins the parts of a line. Only the first six are reserved; the rest are names anywhere else.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "each is the language's own word")]
        pub enum Key { $($key,)* }

        impl Key {
            /// The key that is spelled `word`.
            pub fn of(word: &str) -> Option<Self> {
                match word { $($($word)|+ => Some(Self::$key),)* _ => None }
            }
        }
    };
}

keys! {
    If "if", Then "then", Else "else", And "and", Or "or", Not "not",
    As "as", At "at", Below "below", Between "between", By "by", For "for", Forecast "forecast", From "from", In "in",
    Max "max", Measure "odds" | "mean", Min "min", Of "of", On "on", Only "only", Out "out", Outcome "outcome",
    Over "over", Past "past", Refused "refused", Start "start", To "to", Until "until", Where "where", Whole "whole",
    With "with", Within "within", Ally "ally", Enemy "enemy", Unit "unit",
    Seconds "seconds" | "second" | "s", Ticks "ticks" | "tick", Turns "turns" | "turn",
}

impl Key {
    /// Whether it can never be a name in an expression.
    pub fn is_reserved(self) -> bool {
        matches!(self, Self::If | Self::Then | Self::Else | Self::And | Self::Or | Self::Not)
    }
}

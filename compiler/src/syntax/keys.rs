//! The words that join the parts of a line.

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
    With "with", Within "within", Ally "ally", Enemy "enemy", Unit "unit", Cell "cell", Thing "thing",
    Asked "asked", Asking "asking", Default "default", First "first", Point "point", Whether "whether", Text "text",
    Title "title", Note "note",
    Sheet "sheet", Search "search", Shuffled "shuffled", Trial "trial",
    After "after", Apply "apply", Dead "dead", Death "death", Deep "deep", End "end", Even "even", Highest "highest",
    Next "next", Per "per", Scales "scales", Shifts "shifts", Source "source", Up "up", Weight "weight",
    Seconds "seconds" | "second" | "s", Ticks "ticks" | "tick", Turns "turns" | "turn",
}

impl Key {
    /// Whether it can never be a name in an expression.
    pub fn is_reserved(self) -> bool {
        matches!(self, Self::If | Self::Then | Self::Else | Self::And | Self::Or | Self::Not)
    }
}

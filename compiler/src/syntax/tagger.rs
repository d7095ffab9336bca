//! Tells the language's words from the designer's names by where they stand.
//!
//! Where a value is due, a word is a name. Straight after a value no name can continue it, so there a word is the
//! language's if this kind of line has it. Thus `deal to to to` is a fine statement, given a local named `to`.

use super::{Head, Home, Key, Kind, Token, heads::Start};

/// How a line is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Headed(Head),
    Band,
    PlanLine,
}

/// The calls that take a query.
pub(crate) const AGGREGATES: [&str; 5] = ["count", "sum", "lowest", "highest", "random"];
const IN_BRACKETS: &[Key] = &[Key::Within, Key::Of, Key::Where, Key::By, Key::In];

pub(super) fn tag(tokens: &mut [Token], text: &str, shape: Shape, home: Home) {
    let mut tagger = Tagger { tokens, text, next: 1, joiners: &[], head: None, parameters_end: 0 };
    let start = match shape {
        Shape::Headed(head) => tagger.opening(head, home),
        Shape::Band | Shape::PlanLine => {
            tagger.next = 0;
            tagger.joiners = if shape == Shape::Band { &[Key::Below] } else { &[Key::At] };
            Start::Names(1)
        }
    };
    tagger.rest(start);
}

struct Tagger<'t> {
    tokens: &'t mut [Token],
    text: &'t str,
    next: usize,
    joiners: &'static [Key],
    head: Option<Head>,
    /// Where a formula's or routine's parameters end. They are all names.
    parameters_end: usize,
}

impl<'t> Tagger<'t> {
    fn word(&self, index: usize) -> Option<&'t str> {
        self.tokens.get(index).filter(|token| token.kind == Kind::Word).map(|token| &self.text[token.range()])
    }

    fn key(&self, index: usize) -> Option<Key> {
        Key::of(self.word(index)?)
    }

    fn is_at(&self, index: usize, kinds: &[Kind]) -> bool {
        self.tokens.get(index).is_some_and(|token| kinds.contains(&token.kind))
    }

    fn is_name(&self, index: usize) -> bool {
        self.word(index).is_some() && !self.key(index).is_some_and(Key::is_reserved)
    }

    /// Takes the next word as `key`, if it is spelled so.
    fn take(&mut self, key: Key) -> bool {
        let found = self.key(self.next) == Some(key);
        if found {
            self.tokens[self.next].kind = Kind::Key(key);
            self.next += 1;
        }
        found
    }

    /// Tags the first word and the fixed words that follow it.
    fn opening(&mut self, head: Head, home: Home) -> Start {
        self.tokens[0].kind = Kind::Head(head);
        (self.head, self.joiners) = (Some(head), head.form().joiners);
        if matches!(head, Head::Formula | Head::Routine) {
            let is_end = |token: &Token| matches!(token.kind, Kind::Close | Kind::Equal);
            self.parameters_end = self.tokens.iter().position(is_end).unwrap_or(0);
        }
        let fixed: &[Key] = match head {
            Head::Outcome => &[Key::Out, Key::Of],
            Head::Order => &[Key::By],
            Head::Start | Head::End => &[Key::Turns],
            Head::Lasts if self.key(1) == Some(Key::Until) && self.is_name(2) => &[Key::Until, Key::Turns, Key::Start],
            Head::Expect if self.is_name(2) && self.take(Key::Forecast) => {
                self.joiners = &[Key::At, Key::Between, Key::Over];
                &[]
            }
            Head::Expect if self.is_name(2) && (self.take(Key::Refused) || self.take(Key::Outcome)) => {
                return Start::Names(1);
            }
            Head::Expect if self.is_measure(home) => {
                self.joiners = &[Key::Between, Key::Over];
                &[Key::Measure]
            }
            _ => &[],
        };
        for &key in fixed {
            self.take(key);
        }
        head.form().start
    }

    /// Outside a battle, `odds` and `mean` may be the designer's formulas, unless the line shows otherwise.
    fn is_measure(&self, home: Home) -> bool {
        let loose = || self.tokens.iter().any(|token| token.kind == Kind::Tilde);
        self.tokens.get(2).is_some_and(|token| token.kind == Kind::Open) && (home == Home::Battle || loose())
    }

    fn rest(&mut self, start: Start) {
        let names = match start {
            Start::Value => 0,
            Start::Names(count) => count,
            Start::NameValue => 1,
        };
        if names == usize::MAX {
            return;
        }
        let taken = (self.next..self.next + names).take_while(|&index| self.word(index).is_some()).count();
        let mut after_value = taken > 0 && start != Start::NameValue;
        let mut brackets = 0_usize;
        for index in self.next + taken..self.tokens.len() {
            let token = self.tokens[index];
            let previous = index.checked_sub(1).map(|previous| self.tokens[previous]);
            let kind = match (token.kind, previous) {
                (Kind::Word, Some(previous)) if previous.kind != Kind::Dot => {
                    let key = self.key(index).filter(|&key| self.is_key(key, index, after_value, brackets));
                    key.map_or(Kind::Word, Kind::Key)
                }
                (Kind::Open, Some(previous)) if after_value && previous.kind == Kind::Word => {
                    // In `fact Cover a b (1 + 2)`, values stand side by side, and only the space tells them from a call.
                    let apart = self.head == Some(Head::Answer) && brackets == 0 && previous.end < token.start;
                    if apart { Kind::Open } else { Kind::CallOpen }
                }
                (kind, _) => kind,
            };
            match token.kind {
                Kind::Open => brackets += 1,
                Kind::Close => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            self.tokens[index].kind = kind;
            after_value = matches!(kind, Kind::Word | Kind::Number | Kind::Dice | Kind::Seconds | Kind::Close)
                || matches!(kind, Kind::Key(Key::Whole | Key::Seconds | Key::Ticks | Key::Turns));
        }
    }

    fn is_key(&self, key: Key, index: usize, after_value: bool, brackets: usize) -> bool {
        let previous = self.tokens[index - 1].kind;
        match key {
            _ if key.is_reserved() => true,
            _ if index < self.parameters_end => false,
            Key::Refused => {
                after_value && self.tokens[1].kind == Kind::Key(Key::Forecast) && index > 3 && self.is_name(index + 1)
            }
            // In a forecast, names stand side by side, and the ability or the band may be called one of these.
            Key::At | Key::Between | Key::Over
                if self.tokens[1].kind == Kind::Key(Key::Forecast)
                    && (index == 3 || self.is_at(index + 1, &[Kind::Equal, Kind::Tilde])) =>
            {
                false
            }
            Key::Only => previous == Kind::Key(Key::As) && self.word(index + 1).is_some(),
            Key::Ally | Key::Enemy | Key::Unit if previous == Kind::CallOpen => {
                self.is_name(index + 1) && self.word(index - 2).is_some_and(|callee| AGGREGATES.contains(&callee))
            }
            Key::Ally | Key::Enemy | Key::Unit => previous == Kind::Head(Head::Each),
            _ => after_value && if brackets > 0 { IN_BRACKETS } else { self.joiners }.contains(&key),
        }
    }
}

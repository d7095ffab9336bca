//! Tells the language's words from the designer's names by where they stand.
//!
//! Where a value is due, a word is a name. Straight after a value no name can continue it, so there a word is the
//! language's if this kind of line has it. Thus `deal to to to` is a fine statement, given a local named `to`.

use super::{Head, Home, Key, Kind, Pos, Token, heads::Start};

/// How a line is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Headed(Head),
    Band,
    PlanLine,
    MapLine,
    TableLine,
    /// An expression by itself.
    Expression,
}

impl Shape {
    /// The token that tells the grammar of it, unless its first word does.
    pub fn marker(self) -> Option<Kind> {
        match self {
            Self::Band => Some(Kind::BandLine),
            Self::PlanLine => Some(Kind::PlanLine),
            Self::MapLine => Some(Kind::MapLine),
            Self::Headed(_) | Self::TableLine | Self::Expression => None,
        }
    }
}

/// The calls that take a query.
pub const AGGREGATES: [&str; 7] = ["count", "sum", "lowest", "highest", "random", "first", "last"];
const IN_BRACKETS: &[Key] = &[Key::Within, Key::Of, Key::Where, Key::By, Key::In];

pub(super) fn tag(tokens: &mut [Token], text: &str, shape: Shape, home: Home) {
    let mut tagger = Tagger { tokens, text, next: 1, joiners: &[], head: None, parameters_end: 0, stage: Stage::Start };
    let start = match shape {
        Shape::Headed(head) => tagger.opening(head, home),
        Shape::Band => {
            (tagger.next, tagger.joiners) = (0, &[Key::Below, Key::Weight]);
            Start::Names(1)
        }
        Shape::PlanLine => {
            (tagger.next, tagger.joiners) = (0, &[Key::At, Key::With, Key::By]);
            // An ability may be called `search`, but no count can follow its name.
            let has_count =
                tagger.tokens.len() > 1 && !matches!(tagger.key(1), Some(Key::At | Key::With | Key::If | Key::By));
            if has_count && tagger.take(Key::Search) { Start::Value } else { Start::Names(1) }
        }
        Shape::MapLine => {
            (tagger.next, tagger.joiners) = (0, &[Key::By]);
            Start::Names(3)
        }
        Shape::TableLine | Shape::Expression => Start::Names(1),
    };
    tagger.rest(start);
}

/// The tokens of a `{…}` whose inside is at `pos`, as a line for the grammar: its brace stands for a word that takes a value.
pub(super) fn tag_interpolation(text: &str, pos: Pos, tokens: &[Token]) -> Vec<Token> {
    let mut line = [&[Token { kind: Kind::Word, start: pos.start.saturating_sub(1), end: pos.start }], tokens].concat();
    tag(&mut line, text, Shape::Headed(Head::Seed), Home::Play);
    line
}

/// How far a line has come, where that decides what a word is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Start,
    /// Past two values side by side, as an order's actor and ability are.
    Ordered,
    /// In the duration of a forecast's `after`.
    Duration,
    /// Past `up to`.
    Depth,
}

struct Tagger<'t> {
    tokens: &'t mut [Token],
    text: &'t str,
    next: usize,
    joiners: &'static [Key],
    head: Option<Head>,
    /// Where the parameters or the values of a declaration end. They are all names.
    parameters_end: usize,
    stage: Stage,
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
        if matches!(head, Head::Formula | Head::Routine | Head::Status | Head::Event) {
            let is_end = |token: &Token| matches!(token.kind, Kind::Close | Kind::Equal);
            self.parameters_end = self.tokens.iter().position(is_end).unwrap_or(0);
        }
        let fixed: &[Key] = match head {
            Head::Outcome if self.key(1) == Some(Key::By) => &[Key::By, Key::Weight],
            Head::Outcome => &[Key::Out, Key::Of],
            Head::Repeat if self.key(1) == Some(Key::Until) && self.may_be_condition(2) => &[Key::Until],
            Head::Copies => &[Key::Per, Key::Source, Key::Apply, Key::Up, Key::To],
            Head::Only => &[Key::Highest],
            Head::Kept => &[Key::On, Key::Death],
            Head::Before => return Start::Names(self.event_words()),
            Head::Choose => {
                let kinds = [Key::Ally, Key::Enemy, Key::Unit, Key::Thing, Key::Cell, Key::Point, Key::Whether];
                // In `choose point from 1 to 3`, it is the name.
                _ = self.word(2).is_some()
                    && self.key(2) != Some(Key::From)
                    && kinds.into_iter().any(|key| self.take(key));
                &[]
            }
            Head::Order if self.tokens.len() == 2 && self.take(Key::Shuffled) => &[],
            Head::Order => &[Key::By],
            Head::Each if self.tokens.len() == 2 => &[Key::Trial],
            Head::Start | Head::End => &[Key::Turns],
            Head::Lasts if self.key(1) == Some(Key::Until) && self.is_name(2) => {
                &[Key::Until, Key::Source, Key::Next, Key::Turns, Key::Start, Key::End]
            }
            Head::Expect if self.is_name(2) && self.take(Key::Forecast) => {
                self.joiners = &[Key::At, Key::Between, Key::Over, Key::After, Key::With];
                &[]
            }
            Head::Expect if self.is_name(2) && self.take(Key::Text) => {
                self.joiners = &[Key::At, Key::With];
                if let Some(sign) = self.tokens.iter_mut().rfind(|token| token.kind == Kind::Equal) {
                    sign.kind = Kind::LastEqual;
                }
                &[]
            }
            Head::Expect if self.is_name(2) && (self.take(Key::Title) || self.take(Key::Note)) => {
                return Start::Names(3);
            }
            Head::Expect if self.is_name(2) && self.take(Key::Asked) => {
                self.joiners = &[Key::Of];
                return Start::Names(1);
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

    /// Whether the line from `first` on could be a condition, rather than the rest of a count that starts with a name.
    /// `(C)` alone could be either, which the checker decides.
    fn may_be_condition(&self, first: usize) -> bool {
        if !self.is_at(first, &[Kind::Open, Kind::Minus, Kind::Plus]) {
            return self.is_at(first, &[Kind::Word, Kind::Number, Kind::Dice]);
        }
        let (mut brackets, mut is_one_value) = (0_usize, self.tokens.len() > first + 2);
        for (index, token) in self.tokens.iter().enumerate().skip(first) {
            match (token.kind, brackets) {
                (Kind::Open, _) => brackets += 1,
                (Kind::Close, _) => brackets = brackets.saturating_sub(1),
                (Kind::Equal | Kind::Unequal | Kind::Less | Kind::AtMost | Kind::Greater | Kind::AtLeast, 0) => {
                    return true;
                }
                (_, 0) if matches!(self.key(index), Some(Key::And | Key::Or)) => return true,
                (_, 0) | (Kind::Comma, 1) => is_one_value = false,
                _ => {}
            }
        }
        is_one_value
    }

    /// How many words of a `before` line name its event. A tag there may be spelled in any way.
    fn event_words(&self) -> usize {
        let ends_them = |index: usize| match self.key(index) {
            Some(Key::Within) => index + 1 < self.tokens.len() && self.key(index + 1) != Some(Key::Within),
            key => key.is_some_and(|key| self.starts_pair(key, index)),
        };
        (1..).take_while(|&index| self.word(index).is_some() && !ends_them(index)).count()
    }

    /// Whether `even dead` or `up to` starts at `index`.
    fn starts_pair(&self, key: Key, index: usize) -> bool {
        matches!((key, self.key(index + 1)), (Key::Even, Some(Key::Dead)) | (Key::Up, Some(Key::To)))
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
            self.stage = match (self.stage, kind) {
                (_, Kind::Key(Key::Up)) => Stage::Depth,
                (_, Kind::Key(Key::After)) => Stage::Duration,
                (Stage::Start, Kind::Word) if after_value && brackets == 0 => Stage::Ordered,
                (Stage::Duration, Kind::Seconds | Kind::Key(Key::Seconds | Key::Ticks | Key::Turns)) => Stage::Ordered,
                (stage, _) => stage,
            };
            after_value = matches!(kind, Kind::Word | Kind::Number | Kind::Dice | Kind::Seconds | Kind::Close)
                || matches!(
                    kind,
                    Kind::Key(Key::Whole | Key::Shifts | Key::Scales | Key::Dead | Key::Deep | Key::First)
                )
                || matches!(kind, Kind::Key(Key::Seconds | Key::Ticks | Key::Turns));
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
                if matches!(self.tokens[1].kind, Kind::Key(Key::Forecast | Key::Text))
                    && (index == 3 || self.is_at(index + 1, &[Kind::Equal, Kind::Tilde])) =>
            {
                false
            }
            Key::After if self.stage != Stage::Ordered || self.is_at(index + 1, &[Kind::Equal, Kind::Tilde]) => false,
            // An ability or a band may be called one of these.
            Key::With | Key::Asking
                if matches!(self.head, Some(Head::Act | Head::Expect))
                    && (self.stage == Stage::Start || self.is_at(index + 1, &[Kind::Equal, Kind::Tilde])) =>
            {
                false
            }
            Key::Seconds | Key::Ticks | Key::Turns if self.stage == Stage::Duration => after_value,
            Key::Even | Key::Up if !self.starts_pair(key, index) => false,
            Key::Sheet => previous == Kind::Text && self.head == Some(Head::Table),
            Key::Dead => previous == Kind::Key(Key::Even),
            Key::To if previous == Kind::Key(Key::Up) => true,
            Key::Deep if self.stage != Stage::Depth => false,
            Key::Only => previous == Kind::Key(Key::As) && self.word(index + 1).is_some(),
            Key::Ally | Key::Enemy | Key::Unit | Key::Cell | Key::Thing if previous == Kind::CallOpen => {
                self.is_name(index + 1) && self.word(index - 2).is_some_and(|callee| AGGREGATES.contains(&callee))
            }
            Key::Ally | Key::Enemy | Key::Unit | Key::Cell | Key::Thing => {
                previous == Kind::Head(Head::Each) || previous == Kind::Key(Key::On) && self.head == Some(Head::Aura)
            }
            _ => after_value && if brackets > 0 { IN_BRACKETS } else { self.joiners }.contains(&key),
        }
    }
}

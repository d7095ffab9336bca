//! What may come next, judged from the words of a line up to the cursor.

use ledger_compiler::internals::{
    AGGREGATES, Head, Key, Kind,
    SymbolKind::{self, Ability, Band, Fact, Link, Pool, Stat, Status, Tag, Zone},
    Token,
};
use ledger_text::PLAN_WORDS;
use ledger_text::{ends_value, words::MAP_LINES, words::PARTS};
use ledger_vm::format::When;

use crate::{
    analysis::Analysis,
    scope::{Block, Cursor, MEMBERS, is_open},
};

/// Something that fits.
#[derive(Clone, Copy)]
pub enum Fit {
    /// The words that start a line of this block.
    Heads,
    Names(&'static [SymbolKind]),
    Words(&'static [&'static str]),
    /// The language's events that pass this test, and the declared ones.
    Events(fn(When) -> bool),
    /// The values of the status or event with this name.
    ValuesOf(SymbolKind, Token),
    /// The columns of the table with this name, or of that whose row has it.
    Columns(Token),
    /// The names of the catalog's `choose` lines.
    Questions,
    /// Any expression.
    Value,
    /// An expression that may be a unit.
    Unit,
}

use Fit::{Heads, Names, Unit, Value, ValuesOf, Words};

pub const TAGS: Fit = Names(&[Tag, Status]);
pub const TERMS: [Fit; 2] = [Fit::Questions, Words(&["this"])];
pub const LOGIC: Fit = Words(&["and", "or"]);

/// A line, as far as the word that is being typed.
pub struct LinePrefix<'c> {
    pub cursor: &'c Cursor,
    pub analysis: &'c Analysis,
    pub tokens: &'c [Token],
    pub head: Option<Head>,
}

impl LinePrefix<'_> {
    pub fn fits(&self) -> Vec<Fit> {
        let block = self.cursor.block();
        let Some(&last) = self.tokens.last() else {
            return vec![match block {
                Block::Lines(_) => Heads,
                Block::Bands => Names(&[Band]),
                Block::Orders => return vec![Names(&[Ability]), Words(PLAN_WORDS)],
                Block::Map => Words(MAP_LINES),
                Block::Table => Words(&["name", "column", "empty", "sheet"]),
            }];
        };
        if last.kind == Kind::Dot {
            return self.field();
        }
        if let Some(open) = self.open_bracket() {
            return self.in_brackets(open);
        }
        match (block, self.head) {
            (Block::Orders, Some(Head::Let)) => self.after(Head::Let),
            (Block::Orders, _) if self.tokens.len() == 1 && PLAN_WORDS.contains(&self.word(0)) => match self.word(0) {
                "pass" => vec![Words(&["if"])],
                "best" | "optimal" => vec![Words(&["by"])],
                "search" => self.expression(&[]),
                _ => vec![],
            },
            (Block::Orders, _) if self.has("by") && !self.has("at") && !self.has("if") => self.expression(&[]),
            (Block::Orders, _) if self.word(0) == "search" => self.expression(&[Words(&["by"])]),
            (Block::Orders, _) if self.tokens.len() == 1 => vec![Words(&["at", "with", "if"])],
            (Block::Orders, _) if self.is_at_term() => TERMS.to_vec(),
            (Block::Orders, _) if self.has("if") => self.expression(&[LOGIC]),
            (Block::Orders, _) => self.expression(&[Words(if self.has("with") { &["if"] } else { &["with", "if"] })]),
            (Block::Map, _) => match (self.word(0), self.tokens.len()) {
                (first, 1) if MAP_LINES.contains(&first) => vec![Names(&[Fact])],
                ("sight" | "path", 2) => vec![Words(&["blocked by"])],
                _ => vec![],
            },
            (Block::Table, _) => match (self.word(0), self.tokens.len(), self.cursor.enclosing().next()) {
                ("column", 1, Some(line)) => {
                    self.cursor.words(line).get(1).map(|&name| Fit::Columns(name)).into_iter().collect()
                }
                ("column", _, _) if !self.has("else") => vec![Words(&["else"])],
                _ => vec![],
            },
            (Block::Lines(_), Some(head)) => self.after(head),
            _ if self.tokens.len() == 1 => {
                let table = self.cursor.enclosing().next().and_then(|line| self.cursor.words(line).get(1));
                vec![Words(if table.is_some_and(|&word| self.cursor.text(word) == "by") {
                    &["weight"]
                } else {
                    &["below"]
                })]
            }
            _ => self.expression(&[]),
        }
    }

    /// What may follow the `.` that the line ends with.
    fn field(&self) -> Vec<Fit> {
        let is_set = self.head == Some(Head::Set) && !self.has("=");
        let owner = &self.tokens[..self.tokens.len() - 1];
        let (mut depth, word) = (0, self.word(owner.len().wrapping_sub(1)));
        let has_columns =
            self.cursor.rows().any(|own| own.0 == word) || self.analysis.tables.by_name.contains_key(word);
        if let Some(&name) = owner.last().filter(|_| has_columns) {
            return vec![Fit::Columns(name)];
        }
        // In `unit.Status(source).`, the status is before the brackets.
        let name = owner.iter().rposition(|&token| {
            depth += i32::from(token.kind == Kind::Close) - i32::from(is_open(token));
            depth == 0 && !is_open(token)
        });
        let is_status = |&at: &usize| {
            at > 0 && owner[at - 1].kind == Kind::Dot && self.analysis.values_of(Status, self.word(at)).is_some()
        };
        match name.filter(is_status) {
            Some(at) => vec![ValuesOf(Status, owner[at]), Words(if is_set { &PARTS[..2] } else { PARTS })],
            None => vec![Names(&[Stat, Pool, Link, Status, Zone]), Words(&["x", "y", "owner"])],
        }
    }

    /// Whether the name of an order's answer is due.
    pub fn is_at_term(&self) -> bool {
        self.is_in_clause(&["with"]) && matches!(self.last(), "with" | ",") || self.last() == "with"
    }

    pub fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |&token| self.cursor.text(token))
    }

    pub fn last(&self) -> &str {
        self.word(self.tokens.len() - 1)
    }

    /// Whether it ends with a whole duration.
    pub fn has_time_unit(&self) -> bool {
        let is_number = self.last().starts_with(|own: char| own.is_ascii_digit());
        is_number && self.last().ends_with('s')
            || matches!(Key::of(self.last()), Some(Key::Seconds | Key::Ticks | Key::Turns))
    }

    pub fn has(&self, word: &str) -> bool {
        (1..self.tokens.len()).any(|index| self.word(index) == word)
    }

    /// Whether the last joining word is one of `words`.
    pub fn is_in_clause(&self, words: &[&str]) -> bool {
        let key = self.tokens.iter().rfind(|token| matches!(token.kind, Kind::Key(_)));
        key.is_some_and(|&key| words.contains(&self.cursor.text(key)))
    }

    /// The index of the innermost `(` that is still open.
    fn open_bracket(&self) -> Option<usize> {
        let mut open = Vec::new();
        for (index, &token) in self.tokens.iter().enumerate() {
            if is_open(token) {
                open.push(index);
            } else if token.kind == Kind::Close {
                open.pop();
            }
        }
        open.pop()
    }

    fn is_after_value(&self) -> bool {
        let ends_clause =
            |kind| matches!(kind, Kind::Key(Key::Whole | Key::Seconds | Key::Ticks | Key::Turns | Key::Dead));
        self.tokens.last().is_some_and(|token| ends_value(token.kind) || ends_clause(token.kind))
    }

    /// A value where one is due, and otherwise what may follow one on this line.
    pub fn expression(&self, joiners: &[Fit]) -> Vec<Fit> {
        match self.last() {
            _ if self.is_after_value() => joiners.to_vec(),
            "to" if self.has("up") => vec![Value],
            "to" | "from" if self.head == Some(Head::Choose) => vec![Value],
            "to" if self.head == Some(Head::Move) => vec![Unit, Words(&["point"])],
            "to" | "from" | "on" | "at" | "in" => vec![Unit],
            "by" if matches!(self.head, Some(Head::Deal | Head::Apply | Head::Remove | Head::Choose))
                && self.open_bracket().is_none() =>
            {
                vec![Unit]
            }
            _ => vec![Value],
        }
    }

    fn in_brackets(&self, open: usize) -> Vec<Fit> {
        let callee = open.checked_sub(1).map_or("", |index| self.word(index));
        let written = self.tokens.len() - open - 1;
        let declares =
            open == 2 && matches!(self.head, Some(Head::Formula | Head::Routine | Head::Status | Head::Event));
        match (callee, written, self.last()) {
            (.., "(" | ",") if declares && matches!(self.head, Some(Head::Formula | Head::Routine)) => {
                vec![Words(&["unit", "place", "dice"])]
            }
            (.., "(" | ",") if declares => vec![Words(&["unit", "place"])],
            _ if declares => vec![],
            ("lookup" | "blend", 0, _) => vec![Names(&[SymbolKind::Table])],
            ("fact", 0, _) => vec![Names(&[Fact])],
            ("has", _, ",") => vec![TAGS],
            ("cooldown", 0, _) if open > 1 => vec![Unit],
            ("is", _, ",") => vec![Names(&[SymbolKind::Archetype])],
            ("cooldown", _, ",") if open > 1 => vec![Names(&[Ability])],
            (_, 0, _) if open > 1 && self.tokens[open - 2].kind == Kind::Dot => vec![Unit],
            ("fact" | "has" | "is" | "alive" | "dead" | "ally" | "enemy" | "won" | "contains", _, "(" | ",") => {
                vec![Unit]
            }
            (_, 0, _) if AGGREGATES.contains(&callee) => vec![Words(MEMBERS)],
            (_, 1, _) if AGGREGATES.contains(&callee) => vec![],
            (_, 2, _) if AGGREGATES.contains(&callee) && self.word(open + 1) == "thing" => {
                vec![Words(&["in", "within", "where", "by"])]
            }
            _ if AGGREGATES.contains(&callee) => self.expression(&[Words(&["within", "of", "where", "by"]), LOGIC]),
            ("chance", _, "in") | ("dice", _, "of") => vec![Value],
            ("dice", ..) => self.expression(&[Words(&["of"])]),
            ("chance", ..) => self.expression(&[Words(&["in"])]),
            _ => self.expression(&[LOGIC, Words(&["then", "else"])]),
        }
    }
}

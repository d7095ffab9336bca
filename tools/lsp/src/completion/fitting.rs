//! What may come next, judged from the words of a line up to the cursor.

use ledger_compiler::internals::{
    Head, Home, Kind,
    SymbolKind::{self, Ability, Band, Fact, Link, Pool, Stat, Status, Tag},
    Token,
    play::REFUSALS,
};
use ledger_text::{
    ends_value,
    words::{EVENTS, METRICS, RENEWALS},
};

use crate::scope::{Block, Cursor, RELATIONS, is_open};

/// Something that fits.
#[derive(Clone, Copy)]
pub enum Fit {
    /// The words that start a line of this block.
    Heads,
    Names(&'static [SymbolKind]),
    Words(&'static [&'static str]),
    /// Any expression.
    Value,
    /// An expression that may be a unit.
    Unit,
}

use Fit::{Heads, Names, Unit, Value, Words};

const TAGS: Fit = Names(&[Tag, Status]);
const LOGIC: Fit = Words(&["and", "or"]);
const CLOCKS: Fit = Words(&["seconds", "ticks", "turns"]);
const AGGREGATES: &[&str] = &["count", "sum", "lowest", "highest", "random"];

/// A line, as far as the word that is being typed.
pub struct Stem<'c> {
    pub cursor: &'c Cursor,
    pub tokens: &'c [Token],
    pub head: Option<Head>,
}

impl Stem<'_> {
    pub fn fits(&self) -> Vec<Fit> {
        let block = self.cursor.block();
        let Some(&last) = self.tokens.last() else {
            return vec![match block {
                Block::Lines(_) => Heads,
                Block::Bands => Names(&[Band]),
                Block::Orders => Names(&[Ability]),
            }];
        };
        if last.kind == Kind::Dot {
            let kinds: &[_] = if self.head == Some(Head::Set) && !self.has("=") {
                &[Stat, Pool, Link]
            } else {
                &[Stat, Pool, Link, Status]
            };
            return vec![Names(kinds), Words(&["x", "y"])];
        }
        if let Some(open) = self.open_bracket() {
            return self.in_brackets(open);
        }
        match (block, self.head) {
            (Block::Orders, _) if self.tokens.len() == 1 => vec![Words(&["at", "if"])],
            (Block::Orders, _) => self.expression(&[Words(if self.has("if") { &["and", "or"] } else { &["if"] })]),
            (_, Some(head)) => self.after(head),
            (_, None) if self.tokens.len() == 1 => vec![Words(&["below"])],
            (_, None) => self.expression(&[]),
        }
    }

    fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |&token| self.cursor.text(token))
    }

    fn last(&self) -> &str {
        self.word(self.tokens.len() - 1)
    }

    fn has(&self, word: &str) -> bool {
        (1..self.tokens.len()).any(|index| self.word(index) == word)
    }

    /// The last joining word, if it is one of `words`.
    fn is_in_clause(&self, words: &[&str]) -> bool {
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
        self.tokens.last().is_some_and(|token| ends_value(token.kind))
    }

    /// A value where one is due, and otherwise what may follow one on this line.
    fn expression(&self, joiners: &[Fit]) -> Vec<Fit> {
        match self.last() {
            _ if self.is_after_value() => joiners.to_vec(),
            "to" | "from" | "on" | "at" => vec![Unit],
            "by" if self.head == Some(Head::Deal) && self.open_bracket().is_none() => vec![Unit],
            _ => vec![Value],
        }
    }

    fn in_brackets(&self, open: usize) -> Vec<Fit> {
        let callee = open.checked_sub(1).map_or("", |index| self.word(index));
        let written = self.tokens.len() - open - 1;
        let declares = open == 2 && matches!(self.head, Some(Head::Formula | Head::Routine));
        match (callee, written, self.last()) {
            (.., "(" | ",") if declares => vec![Words(&["unit", "place"])],
            _ if declares => vec![],
            ("fact", 0, _) => vec![Names(&[Fact])],
            ("has", _, ",") => vec![TAGS],
            ("fact" | "has" | "alive" | "dead" | "ally" | "enemy" | "won", _, "(" | ",") => vec![Unit],
            (_, 0, _) if AGGREGATES.contains(&callee) => vec![Words(RELATIONS)],
            (_, 1, _) if AGGREGATES.contains(&callee) => vec![],
            _ if AGGREGATES.contains(&callee) => self.expression(&[Words(&["within", "of", "where", "by"]), LOGIC]),
            ("chance", ..) => self.expression(&[Words(&["in"])]),
            _ => self.expression(&[LOGIC, Words(&["then", "else"])]),
        }
    }

    fn after(&self, head: Head) -> Vec<Fit> {
        use Head::*;
        let (count, last) = (self.tokens.len() - 1, self.last());
        let fit = match (head, count) {
            (Metric, 0) => Words(METRICS),
            (Renew, 0) => Words(RENEWALS),
            (Allegiance, 0) => Names(&[SymbolKind::Link]),
            (Damage | Full, _) | (Cost | Fill | With, 0) => Names(&[SymbolKind::Pool]),
            (With, _) if last == "," => Names(&[SymbolKind::Pool]),
            (Tags, _) if self.cursor.enclosing().next().is_some() => Names(&[Tag]),
            (Blocks | Immune, _) | (Remove | Outgoing | Incoming, 0) => TAGS,
            (Starts, _) | (Apply, 0) => Names(&[SymbolKind::Status]),
            (Grants, _) | (Reset, 0) => Names(&[SymbolKind::Ability]),
            (Base | Add | Boost | Scale, 0) => Names(&[SymbolKind::Stat]),
            (Give, 0) => Names(&[SymbolKind::Pool, SymbolKind::Stat]),
            (Take, 0) => Names(&[SymbolKind::Pool, SymbolKind::Stat, SymbolKind::Status]),
            (Base | Add | Boost | Scale | Cost | Give | Take, 1) => Value,
            (Do, 0) => Names(&[SymbolKind::Routine]),
            (Answer, 0) => Names(&[SymbolKind::Fact]),
            (Answer, 1 | 2) => return vec![Unit, Words(&["any"])],
            (Answer, 3) => Value,
            (Plan, 0) | (Make, 1) | (Archetype, 2..) => Names(&[SymbolKind::Archetype]),
            (Archetype, 1) => Words(&["from"]),
            (Each, 0) => Words(RELATIONS),
            (Else, 0) => Words(&["if"]),
            (Order, 0) => Words(&["by"]),
            (Outcome, 0) => Words(&["out of", "of"]),
            (Outcome, 1) if last == "out" => Words(&["of"]),
            (Start | End, 0) => Words(&["turn"]),
            (Start | End, _) | (Unmake | Revive, 0) => Unit,
            (Lasts, 0) => return vec![Words(&["until turn start"]), Value],
            (Target, _) if !self.has("within") => Words(match last {
                "target" => &["self", "one", "point"],
                "one" => &["enemy", "ally", "unit", "dead"],
                "dead" => RELATIONS,
                "self" => &[],
                _ => &["within"],
            }),
            (On | Before, _) if !self.has("within") => return self.event(head),
            (Act, _) => return self.order(1, &[]),
            (Expect, _) => return self.expectation(),
            (Deal, _) if self.is_in_clause(&["as", "only"]) => return vec![TAGS, Words(&["only", "past", "by"])],
            (Deal, _) if self.is_in_clause(&["past"]) => return vec![Names(&[SymbolKind::Pool]), Words(&["as", "by"])],
            (Apply, _) if matches!(last, "with" | ",") => Words(&["stacks", "power"]),
            (Make, _) if matches!(last, "with" | ",") => Names(&[SymbolKind::Stat, SymbolKind::Pool, SymbolKind::Link]),
            // A new name is due, or nothing is.
            (Stat | Pool | Const | Formula | Let | Make, 0) | (Each, 1) => return vec![],
            (Link | Fact | Tags | Ability | Status | Archetype | Routine | Cancel | Setup | Play | Battle, _) => {
                return vec![];
            }
            _ => return self.expression(&self.joiners(head)),
        };
        vec![fit]
    }

    /// What may follow a value on this kind of line.
    fn joiners(&self, head: Head) -> Vec<Fit> {
        use Head::*;
        let words: &[_] = match head {
            Deal | Give | Apply if !self.has("to") => &["to"],
            Deal => &["as", "past", "by"],
            Apply if self.is_in_clause(&["for"]) && !self.last().ends_with('s') => return vec![CLOCKS],
            Apply => &["for", "with"],
            Take | Remove if !self.has("from") => &["from"],
            Fill | Reset if !self.has("on") => &["on"],
            Revive if !self.has("with") => &["with"],
            Make => &["with", "at"],
            Stat => &["min", "max", "whole"],
            Pool if !self.has("max") => &["max"],
            Pool => &["whole"],
            Each => &["within", "of", "where", "and", "or"],
            Cooldown | Lasts | Every | Wait | Pause => return vec![CLOCKS],
            Requires => &["and", "or", "else"],
            If | Else => &["and", "or"],
            _ if self.has("if") => &["and", "or", "then", "else"],
            Let | Set | Formula if self.has("=") => &["and", "or"],
            _ => &[],
        };
        vec![Words(words)]
    }

    fn event(&self, head: Head) -> Vec<Fit> {
        let is_in_status = self.cursor.enclosing().any(|line| self.cursor.head(line) == Some(Head::Status));
        let range = Words(if RELATIONS.contains(&self.word(1)) { &["within"] } else { &[] });
        match self.last() {
            "before" => vec![Words(&["applied", "damaged", "died"])],
            "on" => vec![Words(if is_in_status { EVENTS } else { &EVENTS[2..] }), Words(RELATIONS)],
            "turn" => vec![Words(&["start", "end"])],
            "applied" if head == Head::Before => vec![TAGS],
            "acted" | "dealt" | "damaged" => vec![TAGS, range],
            word if RELATIONS.contains(&word) => vec![Words(&EVENTS[2..])],
            _ => vec![range],
        }
    }

    /// `actor Ability [at target]` from the token at `start`, and then whatever may follow.
    fn order(&self, start: usize, then: &[Fit]) -> Vec<Fit> {
        let is_after_actor =
            self.tokens[start..].windows(2).all(|pair| !ends_value(pair[0].kind) || pair[1].kind != Kind::Word);
        match self.last() {
            _ if self.tokens.len() == start => vec![Unit],
            "at" => vec![Unit],
            _ if self.has("at") => then.to_vec(),
            _ if is_after_actor => vec![Names(&[Ability])],
            _ => [&[Words(&["at"])], then].concat(),
        }
    }

    fn expectation(&self) -> Vec<Fit> {
        const MEASURES: Fit = Words(&["odds", "mean"]);
        match (self.word(1), self.last()) {
            ("", _) if self.cursor.block() == Block::Lines(Home::Battle) => vec![MEASURES, Value],
            ("", _) => vec![Words(&["done", "refused", "outcome", "forecast"]), Value],
            (_, "refused") => vec![Words(&REFUSALS)],
            ("outcome", "outcome") => vec![Names(&[Band])],
            ("odds" | "mean", ")") => vec![Words(&["between"])],
            ("forecast", _) if !self.has("=") && !self.has("~") && !self.has("refused") => {
                self.order(2, &[Names(&[Band]), MEASURES, Words(&["refused"])])
            }
            ("forecast" | "outcome" | "refused" | "done", _) => vec![],
            _ => self.expression(&[LOGIC]),
        }
    }
}

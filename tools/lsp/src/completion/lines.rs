//! What may come next outside brackets, for each kind of line.

use ledger_compiler::internals::{
    Head, Home, Kind,
    SymbolKind::{self, Ability, Band, Tag},
    play::REFUSALS,
    takes_tag,
};
use ledger_text::{
    ends_value,
    words::{METRICS, RENEWALS},
};
use ledger_vm::format::When;

use super::fitting::{
    Fit::{self, Events, Names, Questions, Unit, Value, ValuesOf, Words},
    LOGIC, LinePrefix, TAGS, TERMS,
};
use crate::{
    analysis::kind_word,
    scope::{Block, MEMBERS, RELATIONS, event_named},
};

const MOMENTS: &[&str] = &["until turn start", "until turn end", "until next turn end", "until source"];
const CLOCKS: Fit = Words(&["seconds", "ticks", "turns"]);

/// The kind of name that a word declares.
pub fn kind_called(word: &str) -> &'static [SymbolKind] {
    use SymbolKind::*;
    static KINDS: [SymbolKind; 12] =
        [Stat, Pool, Link, Fact, Zone, Status, Ability, Archetype, Const, Formula, Routine, Table];
    let word = if word == "thing" { "archetype" } else { word };
    KINDS.iter().find(|&&kind| kind_word(kind) == word).map_or(&[], std::slice::from_ref)
}

impl LinePrefix<'_> {
    pub fn after(&self, head: Head) -> Vec<Fit> {
        use Head::*;
        let (count, last) = (self.tokens.len() - 1, self.last());
        let fit = match (head, count) {
            (Metric, 0) => Words(METRICS),
            (Renew, 0) => Words(RENEWALS),
            (For, 1) => Words(&["in"]),
            (For, 2) => Names(&[SymbolKind::Table]),
            (For, 3) => Words(&["where"]),
            (Replace, 0) => Words(&["const", "formula", "routine", "table", "ability", "status", "archetype", "thing"]),
            (Extend, 0) => Words(&["status", "archetype", "thing"]),
            (Renamed, 0) => Words(&["stat", "pool", "link", "fact", "zone", "status", "ability", "archetype", "thing"]),
            (Renamed, 2) => Words(&["to"]),
            (Renamed, 3) => Names(kind_called(self.word(1))),
            (Note, 1) => Value,
            (For | Note, 0) | (Renamed | Title | Table | Replace | Extend, _) | (Text, 0) => return vec![],
            (Allegiance, 0) => Names(&[SymbolKind::Link]),
            (Damage | Full, _) | (Cost | Fill | With, 0) => Names(&[SymbolKind::Pool]),
            (With, _) if last == "," => Names(&[SymbolKind::Pool]),
            (Tags, _) if self.cursor.enclosing().next().is_some() || self.has("from") => Names(&[Tag]),
            (Blocks | Immune, _) | (Remove | Outgoing | Incoming, 0) => TAGS,
            (After, _) if last == "of" => Names(&[SymbolKind::Status]),
            (Starts, _) | (Apply | Aura, 0) => Names(&[SymbolKind::Status]),
            (Grants, _) | (Reset, 0) => Names(&[SymbolKind::Ability]),
            (Base | Add | Boost | Scale | Fix, 0) => Names(&[SymbolKind::Stat]),
            (Give, 0) => Names(&[SymbolKind::Pool, SymbolKind::Stat]),
            (Take, 0) => Names(&[SymbolKind::Pool, SymbolKind::Stat, SymbolKind::Status]),
            (Base | Add | Boost | Scale | Fix | Cost | Give | Take, 1) => Value,
            (Do, 0) => Names(&[SymbolKind::Routine]),
            (Answer, 0) => Names(&[SymbolKind::Fact]),
            (Answer, 1 | 2) => return vec![Unit, Words(&["any"])],
            (Answer, 3) => Value,
            (Plan, 0) | (Make, 1) | (Archetype | Thing, 2..) => Names(&[SymbolKind::Archetype]),
            (Archetype | Thing, 1) => Words(&["from"]),
            (Zone, 1..) => Words(&["ordered"]),
            (Rounds, 0) => return vec![Words(&["unlimited"]), Value],
            (In, 0) => Names(&[SymbolKind::Zone]),
            (Carries, _) if last == "in" => Names(&[SymbolKind::Zone]),
            (Carries, _) if self.has("in") => return vec![],
            (Carries, 0) => Names(&[SymbolKind::Archetype]),
            (Carries, _) => return vec![Names(&[SymbolKind::Archetype]), Words(&["in"])],
            (Choose, 0) => return vec![Words(MEMBERS), Words(&["point", "whether"])],
            (Choose, 1) if MEMBERS.contains(&last) || matches!(last, "point" | "whether") => return vec![],
            (Choose, 1) => Words(&["from"]),
            (Each, 0) if self.cursor.block() == Block::Lines(Home::Battle) => {
                return vec![Words(MEMBERS), Words(&["trial"])];
            }
            (Each, 0) => Words(MEMBERS),
            (Aura, 2) => Words(RELATIONS),
            (Raise, 0) => Names(&[SymbolKind::Event]),
            (Repeat, 0) => return vec![Words(&["until"]), Value],
            (Early | Late, 0) => Words(&["outgoing", "incoming", "before"]),
            (Only, 0) => Words(&["highest"]),
            (Kept, 0) => Words(&["on death"]),
            (Copies, 0) => Words(&["per source", "per apply"]),
            (Copies, 1) => Words(&["source", "apply"]),
            (Copies, 2) if last == "apply" => Words(&["up to"]),
            (Else, 0) => Words(&["if"]),
            (Order, 0) => Words(&["by", "shuffled"]),
            (Win, 0) => Unit,
            (Report, 0 | 1) => return vec![],
            (Outcome, 0) => Words(&["out of", "of", "by weight"]),
            (Outcome, 1) if last == "by" => Words(&["weight"]),
            (Outcome, 1) if last == "out" => Words(&["of"]),
            (Start | End, 0) => Words(&["turn"]),
            (Start | End, _) | (Unmake | Revive | Move | Put | Drop, 0) => Unit,
            (Lasts, 0) if self.cursor.block() == Block::Lines(Home::Battle) => Value,
            (Lasts, 0) => return vec![Words(MOMENTS), Value],
            (Lasts, _) if self.word(1) == "until" => Words(match last {
                "until" => &["turn start", "turn end", "next turn end", "source"],
                "source" => &["turn start", "turn end", "next turn end"],
                "next" => &["turn end"],
                "turn" => &["start", "end"],
                _ => &[],
            }),
            (Target, _) if !self.has("within") => Words(match last {
                "target" => &["self", "one", "point", "cell"],
                "one" => &["enemy", "ally", "unit", "thing", "dead"],
                "dead" => RELATIONS,
                "self" => &[],
                _ => &["within"],
            }),
            (On | Before, _) if !self.has("within") && !self.is_in_clause(&["to"]) => return self.event(head),
            (Act | Expect, _) if self.is_at_term() => return TERMS.to_vec(),
            (Act, _) if self.is_in_clause(&["with"]) => return self.expression(&[self.order_endings()]),
            (Act, _) if !self.is_in_clause(&["to"]) => return self.order(1, &[Words(&["with"]), self.order_endings()]),
            (Expect, _) => return self.expectation(),
            (Deal, _) if self.is_in_clause(&["as", "only"]) => return vec![TAGS, Words(&["only", "past", "by"])],
            (Deal, _) if self.is_in_clause(&["past"]) => return vec![Names(&[SymbolKind::Pool]), Words(&["as", "by"])],
            (Apply | Aura, _) if matches!(last, "with" | ",") => {
                let words = Words(if head == Apply { &["stacks", "power"] } else { &["power"] });
                return vec![ValuesOf(SymbolKind::Status, self.tokens[1]), words];
            }
            (Raise, _) if matches!(last, "with" | ",") => ValuesOf(SymbolKind::Event, self.tokens[1]),
            (Make, _) if matches!(last, "with" | ",") => {
                return vec![Names(&[SymbolKind::Stat, SymbolKind::Pool, SymbolKind::Link]), Words(&["owner"])];
            }
            (Put, _) if last == "first" && count > 1 => Words(&["in"]),
            // A new name is due, or nothing is.
            (Stat | Pool | Const | Formula | Let | Make, 0) | (Each, 1) | (Aura, 3) => return vec![],
            (Thing | Zone | In | Map | Event | Dismiss | Only | Kept | Early | Late, _) => return vec![],
            (Link | Fact | Tags | Ability | Status | Archetype | Routine | Cancel | Setup | Play | Battle, _) => {
                return vec![];
            }
            _ => return self.expression(&self.joiners(head)),
        };
        vec![fit]
    }

    fn order_endings(&self) -> Fit {
        let is_queued = matches!(self.cursor.block(), Block::Lines(Home::Statements | Home::Ability));
        Words(if is_queued { &["up to"] } else { &["asking"] })
    }

    /// What may follow a value on this kind of line.
    fn joiners(&self, head: Head) -> Vec<Fit> {
        use Head::*;
        let words: &[_] = match head {
            Deal | Give | Apply | Move if !self.has("to") => &["to"],
            Deal => &["as", "past", "by"],
            Apply if self.is_in_clause(&["for"]) && !self.has_time_unit() => return vec![CLOCKS],
            Apply => &["for", "with", "by"],
            Take | Remove if !self.has("from") => &["from"],
            Remove if !self.has("by") => &["by"],
            Fill | Reset | Raise | Aura if !self.has("on") => &["on"],
            Raise if !self.has("with") => &["with"],
            Aura if !self.has("with") => &["within", "of", "where", "with", "and", "or"],
            Scale if !self.has("over") && !self.has("if") => &["over"],
            On | Act if self.is_in_clause(&["to"]) => &["deep"],
            On => &["even dead", "up to"],
            After if self.has("of") => &[],
            After => return vec![CLOCKS, Words(&["of"])],
            Win if !self.has("if") => &["if"],
            Revive if !self.has("with") => &["with"],
            Make => &["with", "at", "in"],
            Cost if !self.has("from") => &["from"],
            Put if !self.has("in") => &["first", "in"],
            Choose if self.has("default") => &[],
            Choose if self.has("by") => &["default"],
            Choose if self.has("from") && !self.has("to") => &["to"],
            Choose if self.word(1) == "point" && !self.has("within") => &["within"],
            Choose if self.word(1) == "thing" => &["in", "within", "where", "by", "default"],
            Choose if MEMBERS.contains(&self.word(1)) => &["within", "of", "where", "by", "default"],
            Choose => &["by", "default"],
            Each if self.word(1) == "thing" && self.tokens.len() == 3 => &["in", "within", "where"],
            Stat => &["min", "max", "whole"],
            Pool if !self.has("max") => &["max"],
            Pool => &["whole", "shifts", "scales"],
            Each => &["within", "of", "where", "and", "or"],
            Cooldown | Lasts | Every | Wait | Pause if !self.has_time_unit() => return vec![CLOCKS],
            Repeat if self.has("until") => &["and", "or"],
            Requires => &["and", "or", "else"],
            If | Else | While => &["and", "or"],
            _ if self.has("if") => &["and", "or", "then", "else"],
            Let | Set | Formula if self.has("=") => &["and", "or"],
            _ => &[],
        };
        vec![Words(words)]
    }

    fn event(&self, head: Head) -> Vec<Fit> {
        let (is_before, watches) = (head == Head::Before, RELATIONS.contains(&self.word(1)));
        let words: Vec<_> = (1 + usize::from(watches)..self.tokens.len()).map(|index| self.word(index)).collect();
        let events = match (is_before, !watches && self.cursor.is_in(Head::Status)) {
            (true, _) => Events(When::is_before),
            (false, false) if watches => Events(|when| when.is_trigger() && when.can_be_watched()),
            (false, true) => Events(When::is_trigger),
            (false, false) => Events(|when| when.is_trigger() && !when.is_of_copy()),
        };
        let range = Words(if watches { &["within"] } else { &[] });
        let endings = Words(if is_before { &[] } else { &["even dead", "up to"] });
        match words[..] {
            [] if watches => vec![events],
            [] => vec![events, Words(RELATIONS)],
            ["turn"] => vec![Words(&["start", "end"])],
            [_] if takes_tag(event_named(&words, is_before)) => vec![TAGS, range, endings],
            _ => vec![range, endings],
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
            ("", _) => vec![
                Words(&["done", "cancelled", "asked", "refused", "outcome", "forecast", "text", "title", "note"]),
                Value,
            ],
            ("title" | "note", "title" | "note") => vec![Names(&[Ability, SymbolKind::Status, SymbolKind::Archetype])],
            ("title" | "note", _) => vec![],
            ("forecast" | "odds" | "mean", "=") if !self.is_in_clause(&["with"]) => vec![Words(&["TooWide"])],
            ("text", _) if !self.has("=") => self.order(2, &[Words(&["with"])]),
            (_, "refused") => vec![Words(&REFUSALS)],
            ("asked", "asked") => vec![Questions],
            ("asked", "of") => vec![Unit],
            ("asked", _) => vec![Words(if self.has("of") { &[] } else { &["of"] })],
            ("outcome", "outcome") => vec![Names(&[Band])],
            ("odds" | "mean", ")") => vec![Words(&["between"])],
            ("forecast", "after") => vec![Value],
            ("forecast", _)
                if self.is_in_clause(&["after"]) && self.tokens.last().is_some_and(|own| own.kind == Kind::Number) =>
            {
                vec![Words(&["seconds", "ticks"])]
            }
            ("forecast", _) if !self.has("=") && !self.has("~") && !self.has("refused") => {
                self.order(2, &[Names(&[Band]), MEASURES, Words(&["with", "after", "refused"])])
            }
            ("forecast" | "outcome" | "refused" | "done" | "cancelled", _) => vec![],
            _ => self.expression(&[LOGIC]),
        }
    }
}

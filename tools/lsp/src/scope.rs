//! What surrounds a cursor. It goes by words and margins alone, so that it works on a line that is half written.

use std::{path::PathBuf, sync::Arc};

use gen_lsp_types::TextDocumentPositionParams;
use ledger_compiler::internals::{Dialect, EVENTS, Head, Home, Kind, Line, Token, Tokens, has_amount, has_other};
use ledger_text::reading::{block_end, dialect_of, extent, line_at, margin, row_start, tokens_of};
use ledger_vm::format::When;

use crate::{
    analysis::{Analysis, Name},
    workspace::Workspace,
};

pub struct Cursor {
    pub file: PathBuf,
    pub tokens: Arc<Tokens>,
    pub offset: usize,
}

/// What the lines of a block are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Block {
    Lines(Home),
    Bands,
    Orders,
    Map,
    Table,
}

impl Cursor {
    pub fn at(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Self> {
        let file = workspace.file_of(&at.text_document.uri);
        let tokens = workspace.tokens(&file)?;
        let offset = workspace.positions(&file, &tokens.source).offset(at.position);
        Some(Self { file, tokens, offset })
    }

    pub fn text(&self, token: Token) -> &str {
        self.tokens.text(token)
    }

    /// The token that the cursor is in or next to. Of two, a word wins.
    pub fn token(&self) -> Option<Token> {
        let touching = |all: &[Token]| {
            let from = all.partition_point(|token| token.range().end < self.offset);
            let touching = all[from..].iter().take_while(|token| token.range().start <= self.offset);
            touching.copied().max_by_key(|&token| is_word(token))
        };
        touching(&self.tokens.inner).or_else(|| touching(&self.tokens.tokens))
    }

    /// The name under the cursor. On a line that doesn't parse it is a guess: the declaration with that spelling.
    pub fn name<'a>(&self, analysis: &'a Analysis) -> Option<&'a Name> {
        let token = self.token().filter(|&token| is_word(token))?;
        analysis.name_at(&self.file, token.range().start).or_else(|| {
            let is_broken = analysis.diagnostics.has_errors() && token.kind == Kind::Word;
            let local = self.locals().into_iter().find(|&local| self.text(local) == self.text(token));
            let local = local.and_then(|local| analysis.name_at(&self.file, local.range().start));
            local.or_else(|| analysis.globals().find(|name| name.symbol.name == self.text(token))).filter(|_| is_broken)
        })
    }

    /// The index of the line that the cursor is on, if that has begun.
    pub fn line(&self) -> Option<usize> {
        let index = line_at(&self.tokens, self.offset)?;
        let end = extent(&self.tokens, &self.tokens.lines[index]).end;
        (row_start(self.tokens.source.text(), self.offset) <= end).then_some(index)
    }

    /// A line's tokens, past any `early`, `late`, `replace` or `extend`.
    pub fn words(&self, line: &Line) -> &[Token] {
        match tokens_of(&self.tokens, line) {
            [_, rest @ ..] if rest.first().is_some_and(|second| matches!(second.kind, Kind::Head(_))) => rest,
            all => all,
        }
    }

    pub fn head(&self, line: &Line) -> Option<Head> {
        Head::of(self.text(self.words(line)[0]), dialect_of(&self.file))
    }

    /// The words of an `on` or `before` line from its event's on, and whether it watches.
    fn event_words(&self, line: &Line) -> Option<(Vec<&str>, bool)> {
        self.head(line).filter(|head| matches!(head, Head::On | Head::Before))?;
        let mut words: Vec<_> = self.words(line)[1..].iter().map(|&token| self.text(token)).collect();
        let watches = words.len() > 1 && RELATIONS.contains(&words[0]);
        words.drain(..usize::from(watches));
        Some((words, watches))
    }

    /// The names that may be declared events whose values the cursor's block sees, innermost first.
    pub fn events(&self) -> impl Iterator<Item = &str> {
        self.enclosing().filter_map(|line| match self.head(line) {
            Some(Head::Raise) => self.words(line).get(1).map(|&name| self.text(name)),
            _ => self.event_words(line)?.0.first().copied(),
        })
    }

    /// The row and the table of each `for` that it is in or on, innermost first.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &str)> {
        let lines = self.line().map(|index| &self.tokens.lines[index]).into_iter().chain(self.enclosing());
        lines.filter_map(|line| match *self.words(line) {
            [_, row, _, table, ..] if self.head(line) == Some(Head::For) => Some((self.text(row), self.text(table))),
            _ => None,
        })
    }

    pub fn is_in(&self, head: Head) -> bool {
        self.enclosing().any(|line| self.head(line) == Some(head))
    }

    /// Whether it is in the block of an `after`, or in its `else`.
    pub fn is_later(&self) -> bool {
        let heads: Vec<_> = self.lines_in_sight().map(|(line, encloses)| (self.head(line), encloses)).collect();
        let is_its_else = |pair: &[_]| pair == [(Some(Head::Else), true), (Some(Head::After), false)];
        self.is_in(Head::After) || heads.windows(2).any(is_its_else)
    }

    /// The lines above that are in the cursor's block or one around it, nearest first, each with whether the cursor
    /// is in that line's own block.
    fn lines_in_sight(&self) -> impl Iterator<Item = (&Line, bool)> {
        let margin_of = |line: &Line| margin(self.tokens.source.text(), extent(&self.tokens, line).start);
        let (count, own) = match self.line() {
            Some(index) => (index, margin_of(&self.tokens.lines[index])),
            None => (
                line_at(&self.tokens, self.offset).map_or(0, |last| last + 1),
                margin(self.tokens.source.text(), self.offset),
            ),
        };
        let mut least = own;
        self.tokens.lines[..count].iter().rev().filter_map(move |line| {
            let (margin, before) = (margin_of(line), least);
            least = least.min(margin);
            (margin <= before).then_some((line, margin < before))
        })
    }

    /// The lines whose blocks the cursor is in, innermost first.
    pub fn enclosing(&self) -> impl Iterator<Item = &Line> {
        self.lines_in_sight().filter(|(_, encloses)| *encloses).map(|(line, _)| line)
    }

    pub fn block(&self) -> Block {
        let top = if dialect_of(&self.file) == Dialect::Play { Home::PlayFile } else { Home::Catalog };
        let inner = self.enclosing().find_map(|line| match self.head(line) {
            Some(Head::Outcome) => Some(Block::Bands),
            Some(Head::Plan) => Some(Block::Orders),
            Some(Head::Each) if self.is_each_trial(line) => Some(Block::Lines(Home::Play)),
            Some(Head::Map) => Some(Block::Map),
            Some(Head::Table) => Some(Block::Table),
            Some(head) => head.block().map(Block::Lines),
            None => Some(Block::Lines(Home::Statements)),
        });
        inner.unwrap_or(Block::Lines(top))
    }

    fn is_each_trial(&self, line: &Line) -> bool {
        matches!(tokens_of(&self.tokens, line), [_, word] if self.text(*word) == "trial")
    }

    /// The declarations of the locals that can be used here, nearest first.
    pub fn locals(&self) -> Vec<Token> {
        let file = &*self.tokens;
        let mut locals = self.line().map_or_else(Vec::new, |index| self.bound_by(&file.lines[index]));
        for (line, encloses) in self.lines_in_sight() {
            if encloses { locals.extend(self.bound_by(line)) } else { locals.extend(self.named_by(line)) }
        }
        // The names of an `each trial` last for the battle.
        for (line, _) in self.lines_in_sight().filter(|&(line, encloses)| !encloses && self.is_each_trial(line)) {
            let block = file
                .lines
                .iter()
                .skip_while(|own| !std::ptr::eq(*own, line))
                .skip(1)
                .take_while(|own| own.depth > line.depth);
            locals.extend(block.filter(|own| own.depth == line.depth + 1).filter_map(|own| self.named_by(own)));
        }
        let is_in_play = self.enclosing().any(|line| matches!(self.head(line), Some(Head::Play | Head::Battle)));
        if let Some(setup) = file.lines.iter().position(|line| is_in_play && self.head(line) == Some(Head::Setup)) {
            let steps = file.lines[setup..=block_end(file, setup)].iter().rev().filter(|line| line.depth == 1);
            locals.extend(steps.filter_map(|line| self.named_by(line)));
        }
        locals
    }

    /// The name that a `let`, a `make` or a `choose` gives.
    fn named_by(&self, line: &Line) -> Option<Token> {
        let name = tokens_of(&self.tokens, line).get(1).copied();
        name.filter(|&name| is_word(name) && matches!(self.head(line), Some(Head::Let | Head::Make)))
            .or_else(|| chosen_name(tokens_of(&self.tokens, line)))
    }

    /// The parameters, a status's values and the units of queries that a line declares.
    fn bound_by(&self, line: &Line) -> Vec<Token> {
        let tokens = tokens_of(&self.tokens, line);
        let has_parameters = matches!(self.head(line), Some(Head::Formula | Head::Routine | Head::Status));
        let signature = tokens.iter().take_while(|token| has_parameters && token.kind != Kind::Equal).count();
        let parameters =
            tokens[..signature].windows(2).filter(|pair| matches!(pair[1].kind, Kind::Comma | Kind::Close));
        let queries = tokens[signature..].windows(3).filter(|three| {
            let is_auras = self.text(three[0]) == "on" && self.head(line) == Some(Head::Aura);
            (is_open(three[0]) || matches!(self.text(three[0]), "each" | "choose") || is_auras)
                && MEMBERS.contains(&self.text(three[1]))
        });
        parameters.map(|pair| pair[0]).chain(queries.map(|three| three[2])).filter(|&name| is_word(name)).collect()
    }

    fn has_things(&self) -> bool {
        self.tokens.lines.iter().any(|line| self.head(line) == Some(Head::Thing))
    }

    /// The values that the language supplies here, each with whether it is a unit.
    pub fn given(&self) -> Vec<(&'static str, bool)> {
        let mut given = vec![("holder", true), ("none", true), ("true", false), ("false", false), ("now", false)];
        for line in self.enclosing().chain(self.line().map(|index| &self.tokens.lines[index])) {
            let (head, event) = (self.head(line), self.event_words(line));
            let when = match (head, &event) {
                (Some(Head::Outgoing | Head::Incoming), _) => Some(When::Incoming),
                (_, Some((words, _))) => Some(event_named(words, head == Some(Head::Before))),
                _ => None,
            };
            let names = [
                ("target", true, head == Some(Head::Ability)),
                ("this", true, head == Some(Head::In) || head == Some(Head::Ability) && self.has_things()),
                ("stacks", false, head == Some(Head::Status)),
                ("power", false, head == Some(Head::Status)),
                ("source", true, head == Some(Head::Status)),
                ("round", false, head == Some(Head::Battle)),
                ("subject", true, event.is_some_and(|(_, watches)| watches)),
                ("other", true, when.is_some_and(has_other)),
                ("amount", false, when.is_some_and(has_amount)),
                ("duration", false, when == Some(When::BeforeApplied)),
            ];
            given.extend(names.into_iter().filter(|name| name.2).map(|name| (name.0, name.1)));
        }
        given
    }
}

/// The event that `words` start by naming. Any that isn't the language's is taken for a declared one.
pub fn event_named(words: &[&str], is_before: bool) -> When {
    let is_named = |when: &When| words.starts_with(&Vec::from_iter(when.words().1.split(' ')));
    EVENTS.into_iter().filter(|when| when.is_before() == is_before).find(is_named).unwrap_or(When::Raised)
}

pub const RELATIONS: &[&str] = &["enemy", "ally", "unit"];

/// What a query may pick.
pub const MEMBERS: &[&str] = &["enemy", "ally", "unit", "thing", "cell"];

/// The name that a line declares, if it is a `choose`.
pub fn chosen_name(line: &[Token]) -> Option<Token> {
    let [head, rest @ ..] = line else { return None };
    rest.iter().take(2).find(|token| token.kind == Kind::Word && head.kind == Kind::Head(Head::Choose)).copied()
}

pub fn is_word(token: Token) -> bool {
    matches!(token.kind, Kind::Word | Kind::Head(_) | Kind::Key(_))
}

pub fn is_open(token: Token) -> bool {
    matches!(token.kind, Kind::Open | Kind::CallOpen)
}

//! A file's outline: its declarations, with their rules, bands and plans.

use std::ops::Range;

use gen_lsp_types::{DocumentSymbol, SymbolKind};
use ledger_compiler::internals::{Head, Kind, Token, Tokens};
use ledger_text::reading::{block_end, extent, head_of, tokens_of, unquoted};

use crate::places::PositionMap;

pub fn outline(file: &Tokens, positions: PositionMap<'_>) -> Vec<DocumentSymbol> {
    entries(file, positions, 0..file.lines.len(), None)
}

/// The entries for some lines that stand in the block of `parent`.
fn entries(
    file: &Tokens,
    positions: PositionMap<'_>,
    lines: Range<usize>,
    parent: Option<Head>,
) -> Vec<DocumentSymbol> {
    let (mut found, mut index) = (Vec::new(), lines.start);
    while index < lines.end {
        let (line, last) = (&file.lines[index], block_end(file, index));
        let (tokens, head, own) = (tokens_of(file, line), head_of(file, line), extent(file, line));
        let mut children = entries(file, positions, index + 1..last + 1, head);
        let named = |token: &Token| (unquoted(file, *token).to_owned(), token.range());
        let (kind, names): (_, Vec<_>) = match head {
            Some(Head::On | Head::Before | Head::Every | Head::While | Head::Aura | Head::In) => {
                let words: Vec<_> = file.source.text()[own.clone()].split_whitespace().collect();
                (SymbolKind::Event, vec![(words.join(" "), own.clone())])
            }
            Some(Head::Setup) => (SymbolKind::Constructor, vec![named(&tokens[0])]),
            None if parent == Some(Head::Outcome) => (SymbolKind::EnumMember, vec![named(&tokens[0])]),
            Some(head) if let Some((kind, most)) = declared_by(head, parent) => {
                let ends_names = |at: usize| {
                    let (word, is_last) = (file.text(tokens[at]), at + 1 == tokens.len());
                    at > 1
                        && matches!((head, word, is_last), (Head::Tags, "from", false) | (Head::Zone, "ordered", true))
                };
                let own = (1..tokens.len()).take(most).take_while(|&at| !ends_names(at));
                let names = own.map(|at| &tokens[at]).filter(|token| matches!(token.kind, Kind::Word | Kind::Text));
                (kind, names.map(named).collect())
            }
            _ => (SymbolKind::Null, Vec::new()),
        };
        let whole = own.start..extent(file, &file.lines[last]).end;
        let is_list = names.len() > 1;
        for (name, at) in names {
            found.push(DocumentSymbol {
                // Editors refuse an empty name.
                name: if name.trim().is_empty() { "(untitled)".to_owned() } else { name },
                detail: head.filter(|_| at.start > own.start).map(|head| head.form().word.to_owned()),
                kind,
                tags: None,
                #[allow(deprecated, reason = "the protocol keeps the field")]
                deprecated: None,
                range: positions.range(if is_list { at.clone() } else { whole.clone() }),
                selection_range: positions.range(at),
                children: Some(std::mem::take(&mut children)),
            });
        }
        found.append(&mut children);
        index = last + 1;
    }
    found
}

/// What a line declares, and at most how many.
fn declared_by(head: Head, parent: Option<Head>) -> Option<(SymbolKind, usize)> {
    Some(match head {
        Head::Link | Head::Fact | Head::Zone => (SymbolKind::Property, usize::MAX),
        Head::Tags if parent.is_none() => (SymbolKind::EnumMember, usize::MAX),
        Head::Stat | Head::Pool => (SymbolKind::Field, 1),
        Head::Const | Head::Table => (SymbolKind::Constant, 1),
        Head::Formula | Head::Routine | Head::Play | Head::Battle => (SymbolKind::Function, 1),
        Head::Ability | Head::Plan => (SymbolKind::Method, 1),
        Head::Status => (SymbolKind::Struct, 1),
        Head::Event => (SymbolKind::Event, 1),
        Head::Archetype | Head::Thing => (SymbolKind::Class, 1),
        _ => return None,
    })
}

//! Semantic tokens, which colour a file in editors that have no grammar for it.

use std::{collections::HashMap, path::Path};

use gen_lsp_types::{Position, SemanticToken, SemanticTokens};
use ledger_compiler::internals::SymbolKind;
use ledger_text::{Role, roles};

use crate::workspace::Workspace;

/// The protocol's names for the types that are sent.
pub const TYPES: [&str; 10] =
    ["keyword", "function", "variable", "number", "string", "comment", "property", "type", "enumMember", "parameter"];

pub fn highlight(workspace: &mut Workspace, file: &Path, is_known: impl Fn(&str) -> bool) -> Option<SemanticTokens> {
    let (tokens, analysis) = (workspace.tokens(file)?, workspace.context(file)?);
    let here = analysis.names().filter(|name| *name.place.0 == *file);
    let kinds: HashMap<_, _> = here.map(|name| (name.place.1, name.symbol.kind)).collect();
    let positions = workspace.positions(file, &tokens.source);
    let mut previous = Position::default();
    let encoded = roles(&tokens).into_iter().filter_map(|(token, role)| {
        let name = type_of(role, kinds.get(&token.range().start).copied()).filter(|name| is_known(name))?;
        let range = positions.range(token.range());
        let (start, before) = (range.start, std::mem::replace(&mut previous, range.start));
        Some(SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: range.end.character - start.character,
            token_type: TYPES.iter().position(|own| *own == name)? as u32,
            token_modifiers_bitset: 0,
        })
    });
    Some(SemanticTokens { result_id: None, data: encoded.collect() })
}

fn type_of(role: Role, kind: Option<SymbolKind>) -> Option<&'static str> {
    use SymbolKind::*;
    Some(match (kind, role) {
        (Some(Stat | Pool | Link | Fact | Zone), _) => "property",
        (Some(Status | Archetype | Event | Table), _) => "type",
        (Some(Tag | Band | Const), _) => "enumMember",
        (Some(Ability | Formula | Routine), _) | (None, Role::Function) => "function",
        (Some(Parameter | Value), _) | (None, Role::Given) => "parameter",
        (Some(Local), _) | (None, Role::Name) => "variable",
        (None, Role::Keyword) => "keyword",
        (None, Role::Number) => "number",
        (None, Role::Text) => "string",
        (None, Role::Comment) => "comment",
        (None, Role::Sign) => return None,
    })
}

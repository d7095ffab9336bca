//! A file, highlighted, with a number and an anchor for each line.

use std::{collections::HashSet, fmt::Write, path::PathBuf};

use ledger_compiler::{
    DiskFiles, Files, Span,
    internals::{Symbol, SymbolKind},
};
use ledger_text::Role;

use crate::{
    cookbook::Recipe,
    html::text,
    sheet::{Sheet, meaning_of},
};

/// Finds the lines of a page's files.
pub struct Anchors(Vec<PathBuf>);

impl Anchors {
    pub fn of(recipe: &Recipe) -> Self {
        Self(recipe.sheets().map(|sheet| DiskFiles.identity(sheet.path())).collect())
    }

    /// The id of the line where `span` starts, or one that leads nowhere if its file isn't on the page.
    pub fn id(&self, span: &Span) -> String {
        let file = DiskFiles.identity(span.path());
        line_id(self.0.iter().position(|own| *own == file).unwrap_or(self.0.len()), span.line() as usize)
    }
}

fn line_id(sheet: usize, line: usize) -> String {
    format!("f{}-{line}", sheet + 1)
}

/// `number` is the file's place on its page, and `faulty` holds the ids of the lines to mark.
pub fn listing(sheet: &Sheet, number: usize, anchors: &Anchors, faulty: &HashSet<String>) -> String {
    let source = sheet.tokens.source.text();
    let (mut code, mut written) = (String::new(), 0);
    for (token, role, symbol) in sheet.pieces() {
        let (word, gap) = (sheet.tokens.text(token), text(&source[written..token.range().start]));
        let (class, shown) = (class_of(role, symbol), text(word));
        let declaration = symbol.and_then(|symbol| symbol.declaration.as_ref().filter(|&span| *span != symbol.span));
        let _ = match (declaration, meaning_of(word, role)) {
            (Some(span), _) => write!(code, r##"{gap}<a class="{class}" href="#{}">{shown}</a>"##, anchors.id(span)),
            (_, Some(meaning)) => {
                let tip = text(meaning.replace('`', ""));
                write!(code, r#"{gap}<a class="{class}" href="words.html#{word}" title="{tip}">{shown}</a>"#)
            }
            _ if role == Role::Sign => write!(code, "{gap}{shown}"),
            _ => write!(code, r#"{gap}<span class="{class}">{shown}</span>"#),
        };
        written = token.range().end;
    }
    let rows = code.lines().zip(1..).map(|(row, line)| {
        let (id, code) = (line_id(number, line), row.trim_start());
        let class = if faulty.contains(&id) { "row faulty" } else { "row" };
        // A row that wraps goes on under its own indentation.
        let indent: usize = row[..row.len() - code.len()].chars().map(|space| if space == '\t' { 2 } else { 1 }).sum();
        format!(r##"<span class="{class}" id="{id}"><a class="n" href="#{id}">{line}</a><code style="--i:{indent}">{row}</code></span>"##)
    });
    format!(r#"<div class="listing">{}</div>"#, rows.collect::<Vec<_>>().join("\n"))
}

fn class_of(role: Role, symbol: Option<&Symbol>) -> &'static str {
    use SymbolKind::{Local, Parameter, Value};
    match role {
        Role::Keyword => "keyword",
        Role::Function => "function",
        Role::Given => "given",
        Role::Name if symbol.is_some_and(|symbol| !matches!(symbol.kind, Local | Parameter | Value)) => "global",
        Role::Name | Role::Sign => "name",
        Role::Number => "number",
        Role::Text => "string",
        Role::Comment => "comment",
    }
}

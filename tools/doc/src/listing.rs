//! A file, highlighted, with a number and an anchor for each line.

use std::{collections::HashSet, fmt::Write, path::PathBuf};

use ledger_compiler::{
    DiskFiles, Files, Span,
    internals::{Symbol, SymbolKind, Table},
};
use ledger_text::Role;

use crate::{
    cookbook::Recipe,
    html::text,
    source_file::{SourceFile, meaning_of},
};

/// Finds the lines of a page's files, and the rows of its tables.
pub struct Anchors<'r> {
    files: Vec<PathBuf>,
    tables: Vec<&'r Table>,
}

impl<'r> Anchors<'r> {
    pub fn of(recipe: &'r Recipe) -> Self {
        Self {
            files: recipe.sources().map(|source_file| DiskFiles.identity(source_file.path())).collect(),
            tables: recipe.tables(),
        }
    }

    /// The id of the line or the row where `span` starts, or one that leads nowhere if its file isn't on the page.
    pub fn id(&self, span: &Span) -> String {
        // The sheets of a workbook have one path.
        let has_it = |own: &&&Table| own.source.path() == span.path() && own.source.text() == span.source().text();
        if let Some(table) = self.tables.iter().find(has_it) {
            let after = table.rows.partition_point(|row| row.cells[0].range.start as usize <= span.range().start);
            return row_id(table, after.saturating_sub(1));
        }
        let file = DiskFiles.identity(span.path());
        line_id(self.files.iter().position(|own| *own == file).unwrap_or(self.files.len()), span.line() as usize)
    }
}

fn row_id(table: &Table, index: usize) -> String {
    format!("t-{}-{}", table.name, table.rows.get(index).map_or(0, |row| row.number))
}

/// A table as the rules read it: its named rows and columns, with their defaults filled in.
pub fn table_listing(table: &Table, faulty: &HashSet<String>) -> String {
    let columns = || table.columns.iter().enumerate().filter(|(_, column)| !column.name.is_empty());
    let headers: String =
        columns().map(|(_, own)| format!(r#"<th title="{}">{}</th>"#, text(&own.header), text(&own.name))).collect();
    let rows = table.rows.iter().enumerate().map(|(index, row)| {
        let shown = |at: usize| if at == table.name_column { &row.name } else { &row.cells[at].text };
        let (id, cells) =
            (row_id(table, index), String::from_iter(columns().map(|(at, _)| format!("<td>{}</td>", text(shown(at))))));
        let class = if faulty.contains(&id) { r#" class="faulty""# } else { "" };
        format!("<tr id=\"{id}\"{class}><td class=\"n\">{}</td>{cells}</tr>\n", row.number)
    });
    format!("<div class=\"grid\"><table>\n<tr><th></th>{headers}</tr>\n{}</table></div>", rows.collect::<String>())
}

fn line_id(source_file: usize, line: usize) -> String {
    format!("f{}-{line}", source_file + 1)
}

/// `number` is the file's place on its page, and `faulty` holds the ids of the lines to mark.
pub fn listing(source_file: &SourceFile, number: usize, anchors: &Anchors, faulty: &HashSet<String>) -> String {
    let source = source_file.tokens.source.text();
    let (mut code, mut written) = (String::new(), 0);
    for (token, role, symbol) in source_file.pieces() {
        let (word, gap) = (source_file.tokens.text(token), text(&source[written..token.range().start]));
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

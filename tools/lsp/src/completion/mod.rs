//! Completion: the names and words that fit at the cursor.

mod fitting;
mod lines;

use std::{collections::HashSet, path::Path};

use fitting::{Fit, LinePrefix};
use gen_lsp_types::{CompletionItem, CompletionItemKind, CompletionItemTextEdit, Documentation, TextEdit};
use ledger_compiler::internals::{Dialect, EVENTS, FORMS, FUNCTIONS, Function, Head, Home, Kind, SymbolKind, Token};
use ledger_text::{
    reading::{dialect_of, line_at, remarks_on, row_start, tokens_of},
    words::meaning,
};
use ledger_vm::format::template::{self, Part};

use crate::{
    analysis::{Analysis, kind_word},
    scope::{Block, Cursor, chosen_name, is_word},
    workspace::Workspace,
};

pub fn complete(workspace: &mut Workspace, cursor: &Cursor) -> Vec<CompletionItem> {
    let (file, offset) = (&*cursor.tokens, cursor.offset);
    let row = row_start(file.source.text(), offset);
    if file.comments.iter().any(|comment| (row..offset).contains(&comment.range().start)) {
        return Vec::new();
    }
    let line = cursor.line().map(|index| &file.lines[index]);
    let mut head = line.and_then(|line| cursor.head(line));
    let (mut tokens, mut is_of_mod) = (line.map_or(&[][..], |line| tokens_of(file, line)), false);
    if let Some(rule) = line.map(|line| cursor.words(line)).filter(|rule| rule.len() < tokens.len()) {
        let prefix = Head::of(file.text(tokens[0]), Dialect::Catalog);
        is_of_mod = matches!(prefix, Some(Head::Replace | Head::Extend));
        if rule[0].range().end < offset { tokens = rule } else { head = prefix }
    }
    let in_braces = tokens.get(1).filter(|_| head == Some(Head::Text)).and_then(|&string| in_braces(cursor, string));
    let in_braces = in_braces.map(|inner| [&tokens[..1], inner].concat());
    if let Some(line) = &in_braces {
        // It reads as the rest of a line that takes just a value.
        (tokens, head) = (line, Some(Head::Seed));
    }
    let mut before = &tokens[..tokens.partition_point(|token| token.range().start < offset)];
    let typing = before.split_last().filter(|(last, _)| offset <= last.range().end);
    if let Some((_, rest)) = typing.filter(|(last, _)| is_word(**last)) {
        before = rest;
    }
    if matches!(head, Some(Head::Include | Head::Catalog)) && !before.is_empty() {
        return paths(workspace, cursor, before.get(1).copied());
    }
    // A string that isn't closed yet is invalid, and like a note it runs to the end of the line.
    let is_in_prose = before.last().is_some_and(|last| matches!(last.kind, Kind::Invalid | Kind::Note));
    if is_in_prose || typing.is_some_and(|(last, _)| matches!(last.kind, Kind::Text | Kind::Number)) {
        return Vec::new();
    }
    let Some(analysis) = workspace.context(&cursor.file) else { return Vec::new() };
    let mut list = List { workspace, cursor, analysis: &analysis, items: Vec::new(), labels: HashSet::new() };
    let fits = match *before {
        [word] if is_of_mod && !matches!(head, Some(Head::Replace | Head::Extend)) => {
            vec![Fit::Names(lines::kind_called(file.text(word)))]
        }
        _ => LinePrefix { cursor, analysis: &analysis, tokens: before, head }.fits(),
    };
    fits.into_iter().for_each(|fit| list.add(fit));
    list.items
}

/// The tokens of the `{…}` of a `text` that the cursor is in, if it is in one.
fn in_braces(cursor: &Cursor, string: Token) -> Option<&[Token]> {
    let is_around = |&(at, part): &(usize, Part<'_>)| {
        let start = string.range().start + at;
        matches!(part, Part::Number(source) if (start..=start + source.len()).contains(&cursor.offset))
    };
    let (at, _) = template::parts(cursor.text(string)).find(is_around)?;
    let inner = cursor.tokens.inside(string);
    Some(&inner[inner.partition_point(|token| token.range().start < string.range().start + at)..])
}

/// The catalogs at or below the file's folder. Each replaces what has been typed of its path.
fn paths(workspace: &Workspace, cursor: &Cursor, typed: Option<Token>) -> Vec<CompletionItem> {
    let folder = cursor.file.parent().unwrap_or(Path::new(""));
    let is_quoted = typed.is_some_and(|token| token.kind != Kind::Path)
        || ledger_text::reading::dialect_of(&cursor.file) == Dialect::Catalog;
    let replaced =
        typed.map_or(cursor.offset..cursor.offset, |token| token.range().start..token.range().end.max(cursor.offset));
    let range = workspace.positions(&cursor.file, &cursor.tokens.source).range(replaced);
    let others =
        workspace.catalogs().filter(|file| **file != cursor.file).filter_map(|file| file.strip_prefix(folder).ok());
    let item = |path: &Path| {
        let label = path.to_string_lossy().replace('\\', "/");
        let new_text = if is_quoted { format!("\"{label}\"") } else { label.clone() };
        CompletionItem {
            label,
            kind: Some(CompletionItemKind::File),
            filter_text: typed.map(|_| new_text.clone()),
            text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text })),
            ..Default::default()
        }
    };
    others.map(item).collect()
}

struct List<'l> {
    workspace: &'l Workspace,
    cursor: &'l Cursor,
    analysis: &'l Analysis,
    items: Vec<CompletionItem>,
    labels: HashSet<String>,
}

impl List<'_> {
    fn add(&mut self, fit: Fit) {
        match fit {
            Fit::Heads => {
                let Block::Lines(home) = self.cursor.block() else { return };
                let cursor = self.cursor;
                let has_use = |head| match head {
                    Head::Cancel => cursor.is_in(Head::Before) && !cursor.is_later(),
                    Head::Dismiss => cursor.is_in(Head::Status) && !cursor.is_later(),
                    Head::After => dialect_of(&cursor.file) == Dialect::Catalog,
                    _ => true,
                };
                for form in FORMS.iter().filter(|form| form.head.fits(home) && has_use(form.head)) {
                    self.push(form.word, CompletionItemKind::Keyword, Some(form.example), meaning(form.word));
                }
            }
            Fit::Words(words) => {
                words.iter().for_each(|word| self.push(word, CompletionItemKind::Keyword, None, meaning(word)));
            }
            Fit::Events(fits) => {
                for (_, word) in EVENTS.into_iter().filter(|&when| fits(when)).map(|when| when.words()) {
                    self.push(word, CompletionItemKind::Keyword, None, meaning(word));
                }
                self.names(SymbolKind::Event);
            }
            Fit::ValuesOf(kind, owner) => self.values_of(kind, self.cursor.text(owner)),
            Fit::Columns(name) => {
                let (analysis, name) = (self.analysis, self.cursor.text(name));
                let table = self.cursor.rows().find(|own| own.0 == name).map_or(name, |own| own.1);
                let columns = analysis.tables.by_name.get(table).into_iter().flatten().flat_map(|own| &own.columns);
                for column in columns.filter(|own| !own.name.is_empty()) {
                    self.push(
                        &column.name,
                        CompletionItemKind::Field,
                        Some(&format!("column of {table}")),
                        Some(&column.header),
                    );
                }
            }
            Fit::Questions => {
                let (analysis, kind) = (self.analysis, CompletionItemKind::Variable);
                let declared = analysis.bundle().into_iter().flat_map(|bundle| &bundle.catalog().questions);
                declared.for_each(|name| self.push(name, kind, Some("answer"), None));
                // A line that is half written leaves no bundle, so the files are searched as well.
                for file in self.workspace.catalogs().filter_map(|file| self.workspace.tokens(file)) {
                    let lines = file.lines.iter().map(|line| tokens_of(&file, line));
                    lines
                        .filter_map(chosen_name)
                        .for_each(|name| self.push(file.text(name), kind, Some("answer"), None));
                }
            }
            Fit::Names(kinds) => kinds.iter().for_each(|&kind| self.names(kind)),
            Fit::Value | Fit::Unit => self.values(matches!(fit, Fit::Unit)),
        }
    }

    fn values_of(&mut self, kind: SymbolKind, owner: &str) {
        for value in self.analysis.values_of(kind, owner).unwrap_or_default() {
            self.push(value, CompletionItemKind::Variable, Some(&format!("value of {owner}")), None);
        }
    }

    fn values(&mut self, wants_unit: bool) {
        let cursor = self.cursor;
        for local in cursor.locals() {
            self.push(cursor.text(local), CompletionItemKind::Variable, Some("local"), None);
        }
        cursor.rows().for_each(|(row, table)| {
            self.push(row, CompletionItemKind::Variable, Some(&format!("row of {table}")), None)
        });
        cursor.events().for_each(|event| self.values_of(SymbolKind::Event, event));
        for (word, _) in cursor.given().into_iter().filter(|&(_, is_unit)| is_unit || !wants_unit) {
            self.push(word, CompletionItemKind::Variable, None, meaning(word));
        }
        if cursor.line().is_some_and(|index| cursor.head(&cursor.tokens.lines[index]) == Some(Head::Pool)) {
            self.names(SymbolKind::Stat);
        }
        if !wants_unit {
            self.names(SymbolKind::Const);
        }
        self.names(SymbolKind::Formula);
        for &Function { name, example, meaning, .. } in FUNCTIONS {
            let fits = match name {
                "lowest" | "highest" | "random" | "first" | "last" => true,
                "won" => !wants_unit && cursor.block() == Block::Lines(Home::Battle),
                _ => !wants_unit,
            };
            if fits {
                self.push(name, CompletionItemKind::Function, Some(example), Some(meaning));
            }
        }
        if !wants_unit {
            self.add(Fit::Words(&["if", "not"]));
        }
    }

    fn names(&mut self, kind: SymbolKind) {
        let item_kind = match kind {
            SymbolKind::Stat | SymbolKind::Pool | SymbolKind::Link | SymbolKind::Fact | SymbolKind::Zone => {
                CompletionItemKind::Field
            }
            SymbolKind::Tag | SymbolKind::Band => CompletionItemKind::EnumMember,
            SymbolKind::Status | SymbolKind::Archetype => CompletionItemKind::Class,
            SymbolKind::Ability => CompletionItemKind::Method,
            SymbolKind::Formula | SymbolKind::Routine => CompletionItemKind::Function,
            SymbolKind::Const | SymbolKind::Table => CompletionItemKind::Constant,
            SymbolKind::Parameter | SymbolKind::Local | SymbolKind::Value => CompletionItemKind::Variable,
            SymbolKind::Event => CompletionItemKind::Event,
        };
        // The band that is being typed has declared itself.
        let typed = self.cursor.token().map(|token| token.range().start);
        let declared = self.analysis.globals().filter(|name| name.symbol.kind == kind);
        for name in declared.filter(|name| Some(name.place.1) != typed || *name.place.0 != *self.cursor.file) {
            let remarks = self.workspace.tokens(&name.place.0).and_then(|file| {
                Some(remarks_on(&file, &file.lines[line_at(&file, name.place.1)?]).join(" "))
                    .filter(|text| !text.is_empty())
            });
            self.push(&name.symbol.name, item_kind, Some(&kind_word(kind)), remarks.as_deref());
        }
        for name in self.analysis.built_names(kind) {
            self.push(&name, item_kind, Some(&kind_word(kind)), None);
        }
    }

    fn push(&mut self, label: &str, kind: CompletionItemKind, detail: Option<&str>, documentation: Option<&str>) {
        if self.labels.insert(label.to_owned()) {
            self.items.push(CompletionItem {
                label: label.to_owned(),
                kind: Some(kind),
                detail: detail.map(str::to_owned),
                documentation: documentation.map(|text| Documentation::String(text.to_owned())),
                // The nearest and likeliest come first.
                sort_text: Some(format!("{:05}", self.items.len())),
                ..Default::default()
            });
        }
    }
}

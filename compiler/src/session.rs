//! What one run of the compiler shares between its passes: the arena, the files and the findings.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bumpalo::Bump;
use ledger_vm::format::Location;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Compiled, Diagnostics, Source, Span,
    diagnostic::{Code, Sink},
    limits,
    sharing::NamedCatalog,
    symbols::{Owner, Symbol, SymbolKind},
    syntax::{self, Dialect, Pos, Tokens, ast},
    text,
};

pub(crate) struct File {
    pub tokens: Tokens,
    /// Its number in a [`Location`].
    pub number: u16,
}

/// A name's place in the text. A declaration is its own `declared`; a use of a global has none until the end.
struct Mention<'a> {
    kind: SymbolKind,
    name: ast::Name<'a>,
    declared: Option<Pos>,
    owner: Option<Owner<'a>>,
}

pub(crate) struct Session<'a> {
    pub arena: &'a Bump,
    pub sink: Sink,
    pub files: Vec<File>,
    pub paths_read: Vec<PathBuf>,
    /// Names that a broken line may have been meant to declare.
    pub doubtful: FxHashSet<&'a str>,
    /// Whether a file couldn't be read, so that any name may have been in it.
    pub incomplete: bool,
    pub indexing: bool,
    mentions: Vec<Mention<'a>>,
}

impl<'a> Session<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self {
            arena,
            sink: Sink::default(),
            files: Vec::new(),
            paths_read: Vec::new(),
            doubtful: FxHashSet::default(),
            incomplete: false,
            indexing: false,
            mentions: Vec::new(),
        }
    }

    /// Decodes and parses a file. One that isn't text has no lines.
    pub fn add_bytes(&mut self, path: &Path, bytes: &[u8], dialect: Dialect, number: u16) -> &'a [ast::Node<'a>] {
        let too_large = bytes.len() > limits::FILE_BYTES;
        let (mut text, fault) = if too_large { (String::new(), None) } else { text::decode(bytes) };
        let path = crate::files::tidy(path);
        if !too_large && fault.is_none() {
            return self.add_source(Source::new(path, text, 1), dialect, number);
        }
        let start = text.len() as u32;
        text.extend((start > 0).then_some(char::REPLACEMENT_CHARACTER));
        let pos = Pos { file: self.files.len() as u32, start, end: text.len() as u32 };
        match fault {
            Some(fault) => self.sink.report(Code::Encoding, pos, fault.message()).hint(fault.hint()),
            None => self
                .sink
                .report(Code::Limit, pos, format!("this file is larger than {} MiB", limits::FILE_BYTES >> 20))
                .hint("split it into several files"),
        };
        self.add_unparsed(Source::new(path, text, 1), number);
        self.incomplete = true;
        &[]
    }

    /// Adds a file that is only for messages to point at, and gives its index.
    pub fn add_unparsed(&mut self, source: Arc<Source>, number: u16) -> u32 {
        self.files.push(File { tokens: Tokens { source, tokens: vec![], comments: vec![], lines: vec![] }, number });
        self.files.len() as u32 - 1
    }

    pub fn add_source(&mut self, source: Arc<Source>, dialect: Dialect, number: u16) -> &'a [ast::Node<'a>] {
        let parsed = syntax::parse(self.arena, source, self.files.len() as u32, dialect, &mut self.sink);
        self.files.push(File { tokens: parsed.tokens, number });
        self.doubtful.extend(parsed.doubtful);
        parsed.nodes
    }

    /// Whether an earlier mistake may be why `name` is unknown.
    pub fn is_doubtful(&self, name: &str) -> bool {
        self.incomplete || self.doubtful.contains(name)
    }

    pub fn tokens(&self, pos: Pos) -> &Tokens {
        &self.files[pos.file as usize].tokens
    }

    pub fn written(&self, pos: Pos) -> String {
        self.tokens(pos).written(pos)
    }

    /// As [`written`](Self::written), but cut short where it is too long for a tooltip.
    pub fn abridged(&self, pos: Pos) -> String {
        let tokens = self.tokens(pos).within(pos);
        let mut text = self.written(tokens.get(limits::TERM_TEXT).map_or(pos, |token| Pos { end: token.start, ..pos }));
        if let Some((end, _)) = text.char_indices().nth(limits::TERM_TEXT - 1) {
            text.replace_range(end.., "…");
        }
        text
    }

    pub fn span(&self, pos: Pos) -> Span {
        Span::new(self.tokens(pos).source.clone(), pos.range())
    }

    pub fn location(&self, pos: Pos) -> Location {
        let file = &self.files[pos.file as usize];
        Location { file: file.number, line: file.tokens.source.line(pos.start as usize) }
    }

    /// Adds a name to the index. `declared` is needed for declarations and locals; other uses find theirs by name.
    pub fn mention(&mut self, kind: SymbolKind, name: ast::Name<'a>, declared: Option<Pos>) {
        if self.indexing {
            self.mentions.push(Mention { kind, name, declared, owner: None });
        }
    }

    /// Adds a value of a status or an event to the index.
    pub fn mention_value(&mut self, owner: Owner<'a>, name: ast::Name<'a>, declared: Option<Pos>) {
        if self.indexing {
            self.mentions.push(Mention { kind: SymbolKind::Value, name, declared, owner: Some(owner) });
        }
    }

    /// `catalog` is that of a play.
    pub fn finish<T>(mut self, output: Option<T>, catalog: Option<Arc<NamedCatalog>>) -> Compiled<T> {
        self.mentions.sort_by_key(|mention| mention.name.pos);
        self.mentions.dedup_by_key(|mention| mention.name.pos);
        let mut declarations = FxHashMap::default();
        for mention in self.mentions.iter().filter(|mention| mention.declared == Some(mention.name.pos)) {
            declarations.entry((mention.kind, mention.name.text, mention.owner)).or_insert(mention.name.pos);
        }
        let symbol = |mention: &Mention<'_>| {
            let key = (mention.kind, mention.name.text, mention.owner);
            let declared = mention.declared.or_else(|| declarations.get(&key).copied());
            Symbol {
                name: mention.name.text.to_owned(),
                kind: mention.kind,
                span: self.span(mention.name.pos),
                declaration: declared.map(|pos| self.span(pos)).or_else(|| match mention.owner {
                    Some(owner) => catalog.as_ref()?.value_declaration(owner, mention.name.text),
                    None => catalog.as_ref()?.declaration(mention.kind, mention.name.text),
                }),
            }
        };
        let symbols = self.mentions.iter().map(symbol).collect();
        let output = output.filter(|_| !self.sink.has_errors());
        let later = catalog.as_ref().map_or(&[][..], |catalog| &catalog.diagnostics);
        let diagnostics = std::mem::take(&mut self.sink).finish(|pos| self.span(pos), later);
        Compiled { output, diagnostics, files: self.paths_read, symbols, catalog }
    }
}

impl Tokens {
    /// Reads one file by itself, for tools that work on its text. The diagnostics are those of its syntax.
    pub fn read(path: &Path, bytes: &[u8], dialect: Dialect) -> (Self, Diagnostics) {
        let arena = Bump::new();
        let mut session = Session::new(&arena);
        session.add_bytes(path, bytes, dialect, 0);
        let file = session.files.swap_remove(0).tokens;
        let diagnostics = session.sink.finish(|pos| Span::new(file.source.clone(), pos.range()), &[]);
        (file, diagnostics)
    }
}

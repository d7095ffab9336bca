//! What one run of the compiler shares between its passes: the arena, the files and the findings.

mod origins;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bumpalo::Bump;
use ledger_vm::format::{Catalog, Location, envelope};
use rustc_hash::{FxHashMap, FxHashSet};

use self::origins::Origin;
pub(crate) use self::origins::{CellPlace, Writing};
use crate::{
    Compiled, Diagnostics, Source, Span,
    diagnostic::{Code, Sink},
    limits,
    moddable::Kept,
    sharing::NamedCatalog,
    symbols::{Owner, Symbol, SymbolKind},
    syntax::{self, Dialect, Pos, Tokens, ast},
    tables::Tables,
    text,
};

pub(crate) struct File<'a> {
    pub tokens: Tokens,
    /// Its number in a [`Location`].
    pub number: u16,
    pub holes: &'a [ast::Hole<'a>],
    /// Empty unless the compiler has written it.
    pub origins: Vec<Origin>,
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
    pub files: Vec<File<'a>>,
    pub tables: Arc<Tables>,
    /// The file of each table that has been pointed at, by its address.
    table_files: FxHashMap<*const Source, u32>,
    pub paths_read: Vec<PathBuf>,
    /// For each file of a mod, the folder that it may read from.
    pub mod_folders: FxHashMap<u32, PathBuf>,
    /// For each file of the catalog, its path from the first one's folder.
    pub relatives: FxHashMap<u32, PathBuf>,
    pub kept: Kept,
    /// Names that a broken line may have been meant to declare.
    pub maybe_declared: FxHashSet<&'a str>,
    /// The consts that a `for` has read, which are thus of use.
    pub read_by_where: FxHashSet<&'a str>,
    /// The locals in a `for` that some row uses, though another may leave out the lines that do.
    pub used_by_a_row: FxHashSet<Pos>,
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
            tables: Arc::default(),
            table_files: FxHashMap::default(),
            paths_read: Vec::new(),
            mod_folders: FxHashMap::default(),
            relatives: FxHashMap::default(),
            kept: Kept::default(),
            maybe_declared: FxHashSet::default(),
            read_by_where: FxHashSet::default(),
            used_by_a_row: FxHashSet::default(),
            incomplete: false,
            indexing: false,
            mentions: Vec::new(),
        }
    }

    /// Decodes and parses a file. One that isn't text has no lines.
    pub fn add_bytes(&mut self, path: &Path, bytes: &[u8], dialect: Dialect, number: u16) -> &'a [ast::Node<'a>] {
        self.decode(path, bytes, number).map_or(&[], |source| self.add_source(source, dialect, number))
    }

    /// A file's text, or nothing after reporting why it has none.
    pub fn decode(&mut self, path: &Path, bytes: &[u8], number: u16) -> Option<Arc<Source>> {
        let too_large = bytes.len() > limits::FILE_BYTES;
        let (mut text, fault) = if too_large { (String::new(), None) } else { text::decode(bytes) };
        let path = crate::files::tidy(path);
        if !too_large && fault.is_none() {
            return Some(Source::new(path, text, 1));
        }
        let start = text.len() as u32;
        text.extend((start > 0).then_some(char::REPLACEMENT_CHARACTER));
        let pos = Pos { file: self.files.len() as u32, start, end: text.len() as u32 };
        match fault {
            Some(text::Fault::Bundle) if let Err(error) = envelope::BUNDLE.open::<Catalog>(bytes) => self
                .sink
                .report(Code::BadBundle, pos, format!("can't load this bundle: {error}"))
                .hint("build it again with `ledgerc build --moddable`"),
            Some(fault) => self.sink.report(Code::Encoding, pos, fault.message()).hint(fault.hint()),
            None => self
                .sink
                .report(Code::Limit, pos, format!("this file is larger than {} MiB", limits::FILE_BYTES >> 20))
                .hint("split it into several files"),
        };
        self.add_unparsed(Source::new(path, text, 1), number);
        self.incomplete = true;
        None
    }

    /// Adds a file that is only for messages to point at, and gives its index.
    pub fn add_unparsed(&mut self, source: Arc<Source>, number: u16) -> u32 {
        let tokens = Tokens { source, tokens: vec![], inner: vec![], comments: vec![], lines: vec![] };
        self.files.push(File { tokens, number, holes: &[], origins: Vec::new() });
        self.files.len() as u32 - 1
    }

    /// The index of a table's file, which is added when it is first needed.
    pub fn file_of(&mut self, source: &Arc<Source>) -> u32 {
        let file =
            self.table_files.get(&Arc::as_ptr(source)).copied().unwrap_or_else(|| self.add_unparsed(source.clone(), 0));
        *self.table_files.entry(Arc::as_ptr(source)).or_insert(file)
    }

    pub fn add_source(&mut self, source: Arc<Source>, dialect: Dialect, number: u16) -> &'a [ast::Node<'a>] {
        self.add_parsed(source, dialect, number, None)
    }

    /// Adds a file that is one expression, on one line.
    pub fn add_expression(&mut self, name: &str, text: &str, number: u16) -> Option<ast::Expr<'a>> {
        let source = Source::new(name.into(), text.replace(['\r', '\n'], " "), 1);
        let (tokens, expression) =
            syntax::parse_expression(self.arena, source, self.files.len() as u32, &mut self.sink);
        self.files.push(File { tokens, number, holes: &[], origins: Vec::new() });
        expression
    }

    /// Text that the compiler has written has `origins`, though a bundle's definitions have lost theirs.
    pub fn add_parsed(
        &mut self,
        source: Arc<Source>,
        dialect: Dialect,
        number: u16,
        origins: Option<Vec<Origin>>,
    ) -> &'a [ast::Node<'a>] {
        let (file, is_generated, origins) = (self.files.len() as u32, origins.is_some(), origins.unwrap_or_default());
        let (tokens, built) = syntax::parse(self.arena, source, file, (dialect, is_generated), &mut self.sink);
        self.files.push(File { tokens, number, holes: built.holes, origins });
        self.maybe_declared.extend(built.maybe_declared);
        built.nodes
    }

    /// Readies it for text that is checked against this catalog. If that is broken, the text is read only for its symbols.
    pub fn adopt(&mut self, named: &NamedCatalog) {
        self.paths_read.extend_from_slice(&named.files);
        self.tables = named.tables.clone();
        self.sink.mute_errors = named.build.is_none() || named.diagnostics.has_errors();
        self.sink.error_count += usize::from(named.diagnostics.has_errors());
    }

    /// Whether an earlier mistake may be why `name` is unknown.
    pub fn may_be_declared(&self, name: &str) -> bool {
        self.incomplete || self.maybe_declared.contains(name)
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
        let pos = self.in_line(pos);
        Span::new(self.tokens(pos).source.clone(), pos.range())
    }

    pub fn location(&self, pos: Pos) -> Location {
        let pos = self.in_line(pos);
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
        let (mut mentions, mut sink) = (std::mem::take(&mut self.mentions), std::mem::take(&mut self.sink));
        let mut allowances = FxHashMap::default();
        sink.forget_warnings(|report| {
            let (pos, line) = (report.primary.0, self.in_line(report.primary.0));
            let mut is_allowed_at = |pos: Pos| {
                let own = allowances.entry(pos.file).or_insert_with(|| syntax::Allowances::of(self.tokens(pos)));
                own.allows(report.code, pos.start)
            };
            // A table has no comments, so the line that reads it speaks for it.
            let reader = report.related.iter().filter(|_| self.tokens(pos).tokens.is_empty());
            // A table may well have rows that nothing uses yet.
            report.code == Code::Unused && (self.cell_at(pos).is_some() || self.used_by_a_row.contains(&line))
                || is_allowed_at(line)
                || reader.into_iter().any(|own| is_allowed_at(self.in_line(own.0)))
        });
        sink.reports().for_each(|report| self.relocate(report));
        // One cell may name several things, as a row that is both a tag and an archetype does.
        let is_in_table = |pos: Pos| self.files[pos.file as usize].tokens.tokens.is_empty();
        for mention in &mut mentions {
            mention.name.pos = self.in_cell_or_line(mention.name.pos);
            mention.declared = mention.declared.map(|pos| self.in_cell_or_line(pos));
        }
        let key = |own: &Mention<'_>| (own.name.pos, is_in_table(own.name.pos).then_some(own.kind));
        mentions.sort_by_key(|own| (key(own), is_in_table(own.name.pos) && own.declared.is_none()));
        mentions.dedup_by_key(|own| key(own));
        let mut declarations = FxHashMap::default();
        for mention in mentions.iter().filter(|mention| mention.declared == Some(mention.name.pos)) {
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
        let symbols = mentions.iter().map(symbol).collect();
        let output = output.filter(|_| !sink.has_errors());
        let later = catalog.as_ref().map_or(&[][..], |catalog| &catalog.diagnostics);
        let diagnostics = sink.finish(|pos| self.span(pos), later);
        Compiled { output, diagnostics, files: self.paths_read, symbols, catalog, tables: self.tables }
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

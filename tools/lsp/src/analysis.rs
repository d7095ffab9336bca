//! One catalog or play file, compiled.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use ledger_compiler::{
    Compiled, Compiler, Diagnostics, Files, Span,
    internals::{Dialect, Symbol, SymbolKind, play::PlayFile},
};
use ledger_text::reading::dialect_of;
use ledger_vm::Bundle;

use crate::places::identity;

/// A file, and the offset at which a name starts in it.
pub type Place = (Arc<Path>, usize);

/// One place where a name is written.
pub struct Name {
    pub symbol: Symbol,
    pub place: Place,
    /// Nothing for a name from an `.lbc`.
    pub declared: Option<Place>,
}

impl Name {
    pub fn is_declaration(&self) -> bool {
        self.declared.as_ref() == Some(&self.place)
    }

    pub fn is_global(&self) -> bool {
        !matches!(self.symbol.kind, SymbolKind::Local | SymbolKind::Parameter)
    }

    /// The same for two names of one analysis exactly when they mean the same thing.
    pub fn meaning(&self) -> (SymbolKind, &str, Option<&Place>) {
        (self.symbol.kind, &self.symbol.name, self.declared.as_ref())
    }
}

pub struct Analysis {
    pub root: PathBuf,
    /// Every file that was read or looked for.
    pub files: Vec<PathBuf>,
    pub diagnostics: Diagnostics,
    /// By file, and then by place.
    pub names: Vec<Name>,
    /// For a play file that compiles.
    pub plays: Option<PlayFile>,
    /// The `.lbc` that a play file names, even if the play file has mistakes.
    built: Option<Bundle>,
    bytes: Vec<u8>,
    bundle: OnceLock<Option<Bundle>>,
}

impl Analysis {
    /// Nothing if `root` can't be read.
    pub fn of(files: &dyn Files, root: &Path) -> Option<Self> {
        let compiler = Compiler::new(files).index_symbols(true);
        let mut analysis = match dialect_of(root) {
            Dialect::Catalog => Self::new(root, compiler.catalog(root).ok()?, |build| (build.bytes().to_vec(), None)),
            Dialect::Play => Self::new(root, compiler.play(root).ok()?, |file| (file.bundle.clone(), Some(file))),
        };
        let built =
            analysis.files.iter().find(|file| file.extension().is_some_and(|own| own.eq_ignore_ascii_case("lbc")));
        analysis.built = built.and_then(|file| Bundle::load(&files.read(file).ok()?).ok());
        Some(analysis)
    }

    fn new<T>(root: &Path, compiled: Compiled<T>, unpack: impl FnOnce(T) -> (Vec<u8>, Option<PlayFile>)) -> Self {
        let mut identities: HashMap<PathBuf, Arc<Path>> = HashMap::new();
        let mut place = |span: &Span| {
            let file = identities.entry(span.path().to_owned()).or_insert_with_key(|path| identity(path).into());
            (file.clone(), span.range().start)
        };
        let name = |symbol: Symbol| Name {
            place: place(&symbol.span),
            declared: symbol.declaration.as_ref().map(&mut place),
            symbol,
        };
        let (bytes, plays) = compiled.output.map(unpack).unwrap_or_default();
        Self {
            root: root.to_owned(),
            files: compiled.files.iter().map(|path| identity(path)).collect(),
            diagnostics: compiled.diagnostics,
            names: compiled.symbols.into_iter().map(name).collect(),
            plays,
            built: None,
            bytes,
            bundle: OnceLock::new(),
        }
    }

    /// The catalog, if nothing has an error.
    pub fn bundle(&self) -> Option<&Bundle> {
        self.bundle.get_or_init(|| Bundle::load(&self.bytes).ok()).as_ref()
    }

    /// The name that starts at `offset` of `file`.
    pub fn name_at(&self, file: &Path, offset: usize) -> Option<&Name> {
        self.names.iter().find(|name| name.place.1 == offset && *name.place.0 == *file)
    }

    /// The names of one kind in the `.lbc` that a play names as its catalog, which has no declarations to index.
    pub fn built_names(&self, kind: SymbolKind) -> Vec<String> {
        let Some(catalog) = self.built.as_ref().map(Bundle::catalog) else { return Vec::new() };
        match kind {
            SymbolKind::Stat => catalog.stats.iter().map(|stat| stat.name.clone()).collect(),
            SymbolKind::Pool => catalog.pools.iter().map(|pool| pool.name.clone()).collect(),
            SymbolKind::Ability => catalog.abilities.iter().map(|ability| ability.name.clone()).collect(),
            SymbolKind::Status => catalog.statuses.iter().map(|status| status.name.clone()).collect(),
            SymbolKind::Archetype => catalog.archetypes.iter().map(|archetype| archetype.name.clone()).collect(),
            SymbolKind::Const => catalog.constants.iter().map(|(name, _)| name.clone()).collect(),
            SymbolKind::Link => catalog.links.clone(),
            SymbolKind::Tag => catalog.tags.clone(),
            SymbolKind::Fact => catalog.facts.clone(),
            SymbolKind::Band => catalog.bands.clone(),
            _ => Vec::new(),
        }
    }

    /// The declarations of everything but locals.
    pub fn globals(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().filter(|name| name.is_declaration() && name.is_global())
    }
}

/// The language's word for a kind of name.
pub fn kind_word(kind: SymbolKind) -> String {
    format!("{kind:?}").to_lowercase()
}

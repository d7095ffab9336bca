//! One catalog or play file, compiled.

use std::{
    cell::RefCell,
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use ledger_compiler::{
    Compiled, Compiler, Diagnostics, Files, Span,
    internals::{Catalogs, Dialect, NamedCatalog, Symbol, SymbolKind, Tables, play::PlayFile},
};
use ledger_text::reading::dialect_of;
use ledger_vm::{Bundle, format::Catalog};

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
        !matches!(self.symbol.kind, SymbolKind::Local | SymbolKind::Parameter | SymbolKind::Value)
    }

    /// The same for two names of one analysis exactly when they mean the same thing.
    pub fn meaning(&self) -> (SymbolKind, &str, Option<&Place>) {
        (self.symbol.kind, &self.symbol.name, self.declared.as_ref())
    }
}

/// The names and the files of a catalog that play files name.
pub struct Rules {
    pub catalog: Arc<NamedCatalog>,
    pub files: Vec<PathBuf>,
    pub names: Vec<Name>,
}

/// The catalogs that play files have named, so that each is compiled and indexed once.
#[derive(Default)]
pub struct Shared {
    catalogs: Catalogs,
    rules: RefCell<Vec<Arc<Rules>>>,
}

impl Shared {
    pub fn retain(&mut self, is_current: impl Fn(&Arc<Rules>) -> bool) {
        let rules = self.rules.get_mut();
        rules.retain(is_current);
        self.catalogs.retain(|catalog| rules.iter().any(|own| Arc::ptr_eq(&own.catalog, catalog)));
    }

    fn rules(&self, catalog: Arc<NamedCatalog>) -> Arc<Rules> {
        let mut known = self.rules.borrow_mut();
        known.iter().find(|own| Arc::ptr_eq(&own.catalog, &catalog)).cloned().unwrap_or_else(|| {
            let (files, names) =
                (catalog.files.iter().map(|path| identity(path)).collect(), names(catalog.symbols.clone()));
            known.push_mut(Arc::new(Rules { catalog, files, names })).clone()
        })
    }
}

fn names(symbols: Vec<Symbol>) -> Vec<Name> {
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
    symbols.into_iter().map(name).collect()
}

pub struct Analysis {
    pub root: PathBuf,
    /// Every file that was read or looked for, but for those of `rules`.
    pub own_files: Vec<PathBuf>,
    pub diagnostics: Diagnostics,
    /// Without those of `rules`.
    pub own_names: Vec<Name>,
    /// For a play file, even one that has mistakes.
    pub rules: Option<Arc<Rules>>,
    pub tables: Arc<Tables>,
    /// For a play file that compiles.
    pub plays: Option<PlayFile>,
    /// For a catalog that does.
    bytes: Vec<u8>,
    bundle: OnceLock<Option<Bundle>>,
}

impl Analysis {
    /// Nothing if `root` can't be read.
    pub fn of(files: &dyn Files, root: &Path, shared: &Shared) -> Option<Self> {
        let compiler = Compiler::new(files).index_symbols(true).sharing(&shared.catalogs);
        Some(match dialect_of(root) {
            Dialect::Catalog => {
                Self::new(root, compiler.catalog(root).ok()?, shared, |build| (build.bytes().to_vec(), None))
            }
            Dialect::Play => Self::new(root, compiler.play(root).ok()?, shared, |file| (Vec::new(), Some(file))),
        })
    }

    fn new<T>(
        root: &Path,
        compiled: Compiled<T>,
        shared: &Shared,
        unpack: impl FnOnce(T) -> (Vec<u8>, Option<PlayFile>),
    ) -> Self {
        let (bytes, plays) = compiled.output.map(unpack).unwrap_or_default();
        let rules = compiled.catalog.map(|catalog| shared.rules(catalog));
        // A play's catalog's files come last.
        let own = compiled.files.len() - rules.as_ref().map_or(0, |rules| rules.files.len());
        Self {
            root: root.to_owned(),
            own_files: compiled.files[..own].iter().map(|path| identity(path)).collect(),
            diagnostics: compiled.diagnostics,
            own_names: names(compiled.symbols),
            rules,
            tables: compiled.tables,
            plays,
            bytes,
            bundle: OnceLock::new(),
        }
    }

    /// The catalog, if it has no error.
    pub fn bundle(&self) -> Option<&Bundle> {
        match &self.rules {
            Some(rules) => rules.catalog.bundle().ok(),
            None => self.bundle.get_or_init(|| Bundle::load(&self.bytes).ok()).as_ref(),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.own_files.iter().chain(self.rules.iter().flat_map(|rules| &rules.files))
    }

    /// By file, and then by place.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.own_names.iter().chain(self.rules.iter().flat_map(|rules| &rules.names))
    }

    /// The name that starts at `offset` of `file`.
    pub fn name_at(&self, file: &Path, offset: usize) -> Option<&Name> {
        self.names().find(|name| name.place.1 == offset && *name.place.0 == *file)
    }

    /// The names of one kind in the `.lbc` that a play names as its catalog, which has no declarations to index.
    pub fn built_names(&self, kind: SymbolKind) -> Vec<String> {
        let Some(catalog) = self.built() else { return Vec::new() };
        match kind {
            SymbolKind::Stat => catalog.stats.iter().map(|stat| stat.name.clone()).collect(),
            SymbolKind::Pool => catalog.pools.iter().map(|pool| pool.name.clone()).collect(),
            SymbolKind::Ability => catalog.abilities.iter().map(|ability| ability.name.clone()).collect(),
            SymbolKind::Status => catalog.statuses.iter().map(|status| status.name.clone()).collect(),
            SymbolKind::Archetype => catalog.archetypes.iter().map(|archetype| archetype.name.clone()).collect(),
            SymbolKind::Event => catalog.events.iter().map(|event| event.name.clone()).collect(),
            SymbolKind::Zone => catalog.zones.iter().map(|zone| zone.name.clone()).collect(),
            SymbolKind::Const => catalog.constants.iter().map(|(name, _)| name.clone()).collect(),
            SymbolKind::Link => catalog.links.clone(),
            SymbolKind::Tag => catalog.tags.clone(),
            SymbolKind::Fact => catalog.facts.clone(),
            SymbolKind::Band => catalog.bands.clone(),
            _ => Vec::new(),
        }
    }

    fn built(&self) -> Option<&Catalog> {
        self.rules.as_ref().filter(|rules| rules.names.is_empty()).and_then(|_| self.bundle()).map(Bundle::catalog)
    }

    /// The names of the values of the status or event that is called `owner`, if there is one.
    pub fn values_of(&self, kind: SymbolKind, owner: &str) -> Option<Vec<&str>> {
        if let Some(catalog) = self.built() {
            let values = match kind {
                SymbolKind::Event => &catalog.events.iter().find(|own| own.name == owner)?.values,
                _ => &catalog.statuses.iter().find(|own| own.name == owner)?.values,
            };
            return Some(values.iter().map(|value| value.name.as_str()).collect());
        }
        let mut names = self.names();
        names.find(|name| name.symbol.kind == kind && name.symbol.name == owner && name.is_declaration())?;
        let values = names.take_while(|name| name.symbol.kind == SymbolKind::Value);
        Some(values.map(|name| name.symbol.name.as_str()).collect())
    }

    /// The declarations of everything but locals.
    pub fn globals(&self) -> impl Iterator<Item = &Name> {
        self.names().filter(|name| name.is_declaration() && name.is_global())
    }
}

/// The language's word for a kind of name.
pub fn kind_word(kind: SymbolKind) -> String {
    format!("{kind:?}").to_lowercase()
}

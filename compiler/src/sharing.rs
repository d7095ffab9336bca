//! Catalogs that many play files name, each compiled once.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use ledger_vm::{Bundle, LoadError};
use rustc_hash::FxHashMap;

use crate::{
    Build, Diagnostics, Span,
    symbols::{Owner, Symbol, SymbolKind},
    tables::Tables,
};

/// Files that name one catalog are seldom further apart than this many others.
const MOST_KEPT: usize = 64;

/// The catalog of a play file, compiled or read.
#[derive(Debug, Default)]
pub struct NamedCatalog {
    /// After an error it has only its names.
    pub(crate) build: Option<Build>,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) tables: Arc<Tables>,
    /// Every file of it that was read or looked for.
    pub files: Vec<PathBuf>,
    /// As [`Compiled::symbols`](crate::Compiled::symbols).
    pub symbols: Vec<Symbol>,
    pub(crate) declarations: OnceLock<FxHashMap<(SymbolKind, String), usize>>,
    pub(crate) bundle: OnceLock<Result<Bundle, LoadError>>,
}

impl NamedCatalog {
    /// It is loaded once.
    pub fn bundle(&self) -> Result<&Bundle, LoadError> {
        let bytes = self.build.as_ref().map_or(&[][..], Build::bytes);
        self.bundle.get_or_init(|| Bundle::load(bytes)).as_ref().map_err(Clone::clone)
    }

    pub(crate) fn declaration(&self, kind: SymbolKind, name: &str) -> Option<Span> {
        self.declaring(kind, name).map(|index| self.symbols[index].span.clone())
    }

    pub(crate) fn value_declaration(&self, (kind, owner): Owner<'_>, name: &str) -> Option<Span> {
        let following = self.symbols[self.declaring(kind, owner)? + 1..].iter();
        let mut values = following.take_while(|own| own.kind == SymbolKind::Value);
        values.find(|own| own.name == name).map(|own| own.span.clone())
    }

    fn declaring(&self, kind: SymbolKind, name: &str) -> Option<usize> {
        let declarations = self.declarations.get_or_init(|| {
            // The first of two that are alike wins.
            let declared = self.symbols.iter().enumerate().rev().filter(|(_, own)| own.is_declaration());
            declared.map(|(index, own)| ((own.kind, own.name.clone()), index)).collect()
        });
        declarations.get(&(kind, name.to_owned())).copied()
    }
}

/// A catalog's path, and its identity.
type Key = [PathBuf; 2];

/// The catalogs that [compilers](crate::Compiler::sharing) with the same files and options have compiled for plays.
#[derive(Debug, Default)]
pub struct Catalogs(Mutex<Vec<(Key, Arc<NamedCatalog>)>>);

impl Catalogs {
    /// Forgets those that fail the test, as one must whose files have changed.
    pub fn retain(&self, is_current: impl Fn(&Arc<NamedCatalog>) -> bool) {
        self.kept().retain(|(_, catalog)| is_current(catalog));
    }

    pub(crate) fn find(&self, key: &Key) -> Option<Arc<NamedCatalog>> {
        self.kept().iter().find(|(own, _)| own == key).map(|(_, catalog)| catalog.clone())
    }

    pub(crate) fn keep(&self, key: Key, catalog: &Arc<NamedCatalog>) {
        let mut kept = self.kept();
        kept.insert(0, (key, catalog.clone()));
        kept.truncate(MOST_KEPT);
    }

    fn kept(&self) -> MutexGuard<'_, Vec<(Key, Arc<NamedCatalog>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

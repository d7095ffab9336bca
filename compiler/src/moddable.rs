//! The source files that a moddable bundle holds: keeping them, and reading them as if they lay beside it.

use std::{
    cell::RefCell,
    io,
    path::{Path, PathBuf},
};

use ledger_vm::format::{Bytes, Catalog, SourceFile, envelope};
use rustc_hash::FxHashMap;

use crate::{Files, files};

/// The files that have been read for a catalog.
#[derive(Default)]
pub(crate) struct Kept {
    pub is_wanted: bool,
    pub files: Vec<SourceFile>,
    /// A path that two different files would have.
    pub clash: Option<String>,
    indexes: FxHashMap<String, usize>,
}

impl Kept {
    /// `relative` is from the folder of the first.
    pub fn add(&mut self, relative: &Path, bytes: &[u8], is_mod: bool) {
        if !self.is_wanted {
            return;
        }
        let path = relative.to_string_lossy().replace('\\', "/");
        let index = *self.indexes.entry(path.clone()).or_insert(self.files.len());
        match self.files.get(index) {
            Some(first) if first.bytes.0 == bytes => {}
            Some(_) => self.clash = Some(path),
            None => self.files.push(SourceFile { path, is_mod, bytes: Bytes(bytes.to_vec()) }),
        }
    }
}

/// Some files, and in front of them those of the bundles that have been unpacked.
pub(crate) struct Unpacked<'f> {
    files: &'f dyn Files,
    by_identity: RefCell<FxHashMap<PathBuf, Vec<u8>>>,
}

impl<'f> Unpacked<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        Self { files, by_identity: RefCell::default() }
    }

    /// Adds the files of the bundle at `path`, and gives them. There are none unless it is a moddable one.
    pub fn unpack(&self, path: &Path, bytes: &[u8]) -> Vec<SourceFile> {
        let sources = envelope::BUNDLE.open(bytes).map_or(Vec::new(), |catalog: Catalog| catalog.sources);
        let entry = |own: &SourceFile| (self.identity(&files::beside(path, &own.path)), own.bytes.0.clone());
        self.by_identity.borrow_mut().extend(sources.iter().map(entry));
        sources
    }

    /// A file, if it is a bundle's.
    pub fn kept(&self, path: &Path) -> Option<Vec<u8>> {
        let known = self.by_identity.borrow();
        if known.is_empty() { None } else { known.get(&self.identity(path)).cloned() }
    }
}

impl Files for Unpacked<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.kept(path).map_or_else(|| self.files.read(path), Ok)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.files.identity(path)
    }
}

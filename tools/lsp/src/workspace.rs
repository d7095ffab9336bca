//! The open documents, the files around them, and which catalogs each is a part of.
//!
//! A file is known by its canonical path, so that every way to name it leads to the same buffer.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque},
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use gen_lsp_types::{Location, Range, Uri};
use ledger_compiler::{
    DiskFiles, Files, Source, Span,
    internals::{Dialect, Tokens},
};
use ledger_text::reading::{dialect_of, is_source, named_files, outermost};

use crate::{
    analysis::{Analysis, Rules, Shared},
    places::{self, PositionMap, identity},
};

/// The most entries that a search of the folders looks at, in case an editor is opened on a whole disk.
const MOST_ENTRIES: usize = 50_000;
/// How many folders, from a file's own upward, are searched for what includes a file outside the workspace.
const NEARBY_FOLDERS: usize = 3;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    revision: u64,
}

/// Differs whenever a file's text may.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stamp {
    Open(u64),
    Saved(Option<(SystemTime, u64)>),
}

/// A file read by itself.
struct Outline {
    stamp: Stamp,
    tokens: Arc<Tokens>,
    named: Vec<PathBuf>,
}

/// What was made of some files, and the state that they were in.
struct Cached<T> {
    stamps: Vec<(PathBuf, Stamp)>,
    made: Arc<T>,
}

#[derive(Default)]
pub struct Workspace {
    pub folders: Vec<PathBuf>,
    /// Only the documents can be read.
    has_no_disk: bool,
    documents: BTreeMap<PathBuf, Document>,
    revisions: u64,
    /// The sources that the last search found.
    found: BTreeSet<PathBuf>,
    outlines: BTreeMap<PathBuf, Outline>,
    /// For each file, those that name it.
    namers: HashMap<PathBuf, Vec<PathBuf>>,
    analyses: HashMap<PathBuf, Cached<Analysis>>,
    shared: Shared,
    /// One for each catalog in `shared`.
    rules: Vec<Cached<Rules>>,
}

impl Files for Workspace {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.documents.get(&identity(path)) {
            Some(document) => Ok(document.text.clone().into_bytes()),
            None if self.has_no_disk => Err(io::ErrorKind::NotFound.into()),
            // A half-typed path may name a device or a pipe, which could keep a read waiting for ever.
            None if fs::metadata(path).is_ok_and(|kind| !kind.is_file() && !kind.is_dir()) => {
                Err(io::Error::other("it is not an ordinary file"))
            }
            None => DiskFiles.read(path),
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        identity(path)
    }
}

impl Workspace {
    pub fn without_disk() -> Self {
        Self { has_no_disk: true, ..Self::default() }
    }

    /// The file that a URI names. A buffer that was never saved gets a path in no real folder.
    pub fn file_of(&self, uri: &Uri) -> PathBuf {
        let open = self.documents.iter().find(|(_, document)| document.uri == *uri).map(|(file, _)| file.clone());
        open.or_else(|| places::path_of(uri).map(|path| identity(&path)))
            .unwrap_or_else(|| Path::new("<unsaved>").join(uri.0.replace(['/', '\\', ':'], "-")))
    }

    pub fn uri_of(&self, file: &Path) -> Uri {
        self.documents.get(file).map_or_else(|| places::uri_of(file), |document| document.uri.clone())
    }

    pub fn document(&self, file: &Path) -> Option<&Document> {
        self.documents.get(file)
    }

    pub fn open_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.documents.keys()
    }

    pub fn set_text(&mut self, uri: Uri, version: i32, text: String) {
        self.revisions += 1;
        self.documents.insert(self.file_of(&uri), Document { uri, version, text, revision: self.revisions });
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.remove(&self.file_of(uri));
    }

    pub fn positions<'s>(&self, file: &Path, source: &'s Source) -> PositionMap<'s> {
        let text = self.documents.get(file).map_or("", |document| &document.text);
        PositionMap { source, lead: text.chars().take_while(|&character| character == '\u{feff}').count() as u32 }
    }

    pub fn range(&self, file: &Path, span: &Span) -> Range {
        self.positions(file, span.source()).range(span.range())
    }

    pub fn location(&self, span: &Span) -> Location {
        let file = identity(span.path());
        Location { uri: self.uri_of(&file), range: self.range(&file, span) }
    }

    /// Looks through the folders again for files that have come or gone.
    pub fn search(&mut self) {
        let outside = self.documents.keys().filter(|file| !self.folders.iter().any(|folder| file.starts_with(folder)));
        let nearby = outside.flat_map(|file| file.ancestors().skip(1).take(NEARBY_FOLDERS));
        let nearby: BTreeSet<_> = nearby.map(|folder| (folder.to_owned(), false)).collect();
        let mut folders: VecDeque<_> =
            nearby.into_iter().chain(self.folders.iter().map(|folder| (folder.clone(), true))).collect();
        let mut entries_left = MOST_ENTRIES;
        self.found.clear();
        while let Some((folder, goes_deeper)) = folders.pop_front() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(entries_left) {
                entries_left -= 1;
                let (path, name) = (entry.path(), entry.file_name());
                if name.as_encoded_bytes().starts_with(b".") || name == "node_modules" {
                    continue;
                }
                if is_source(&path) && path.is_file() {
                    self.found.insert(identity(&path));
                } else if goes_deeper && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    // Build tools mark their output with this file.
                    folders.extend((!path.join("CACHEDIR.TAG").exists()).then_some((path, true)));
                }
            }
        }
    }

    /// Catches up with edits and saves. Everything below answers as of the last call.
    pub fn refresh(&mut self) {
        let mut old = std::mem::take(&mut self.outlines);
        let mut wanted: Vec<_> = self.found.iter().chain(self.documents.keys()).cloned().collect();
        while let Some(file) = wanted.pop() {
            if self.outlines.contains_key(&file) {
                continue;
            }
            let stamp = self.stamp(&file);
            let outline =
                old.remove(&file).filter(|old| old.stamp == stamp).or_else(|| self.read_outline(&file, stamp));
            wanted.extend(outline.iter().flat_map(|outline| outline.named.iter().cloned()));
            self.outlines.extend(outline.map(|outline| (file, outline)));
        }
        self.namers.clear();
        for (file, outline) in &self.outlines {
            outline.named.iter().for_each(|named| self.namers.entry(named.clone()).or_default().push(file.clone()));
        }
        let (mut analyses, mut rules) = (std::mem::take(&mut self.analyses), std::mem::take(&mut self.rules));
        analyses.retain(|_, kept| self.is_current(kept));
        rules.retain(|kept| self.is_current(kept));
        let is_kept = |own: &Arc<Rules>| rules.iter().any(|kept| Arc::ptr_eq(&kept.made, own));
        analyses.retain(|_, kept| kept.made.rules.as_ref().is_none_or(is_kept));
        self.shared.retain(is_kept);
        (self.analyses, self.rules) = (analyses, rules);
    }

    fn keep<T>(&self, made: &Arc<T>, files: &[PathBuf]) -> Cached<T> {
        Cached { stamps: files.iter().map(|file| (file.clone(), self.stamp(file))).collect(), made: made.clone() }
    }

    fn is_current<T>(&self, kept: &Cached<T>) -> bool {
        kept.stamps.iter().all(|(file, stamp)| self.stamp(file) == *stamp)
    }

    fn stamp(&self, file: &Path) -> Stamp {
        match self.documents.get(file) {
            Some(document) => Stamp::Open(document.revision),
            None => Stamp::Saved(fs::metadata(file).ok().and_then(|saved| Some((saved.modified().ok()?, saved.len())))),
        }
    }

    fn read_outline(&self, file: &Path, stamp: Stamp) -> Option<Outline> {
        let tokens = Arc::new(Tokens::read(file, &self.read(file).ok()?, dialect_of(file)).0);
        Some(Outline { stamp, named: named_files(&tokens).map(|(_, path)| identity(&path)).collect(), tokens })
    }

    pub fn tokens(&self, file: &Path) -> Option<Arc<Tokens>> {
        self.outlines.get(file).map(|outline| outline.tokens.clone())
    }

    /// The `.ledger` files that are known.
    pub fn catalogs(&self) -> impl Iterator<Item = &PathBuf> {
        self.outlines.keys().filter(|file| is_source(file) && dialect_of(file) == Dialect::Catalog)
    }

    /// The file, and all that it includes or names as its catalog, however indirectly.
    fn reach<'w>(&'w self, file: &'w Path) -> BTreeSet<&'w Path> {
        closure(file, |file| self.outlines.get(file).map(|outline| &outline.named))
    }

    /// The outermost catalogs that a file is a part of, widest first, and then the play files that read it.
    fn roots(&self, file: &Path) -> Vec<PathBuf> {
        let readers =
            closure(file, |file| self.namers.get(file)).into_iter().filter(|&root| self.outlines.contains_key(root));
        let (catalogs, plays): (Vec<_>, Vec<_>) = readers.partition(|root| dialect_of(root) == Dialect::Catalog);
        let catalogs = outermost(catalogs, |&root| (root, Vec::from_iter(self.reach(root))));
        catalogs.into_iter().chain(plays).map(Path::to_owned).collect()
    }

    /// Everything that reads a file. The first is the one that the file is best understood in.
    pub fn analyses(&mut self, file: &Path) -> Vec<Arc<Analysis>> {
        self.roots(file).into_iter().filter_map(|root| self.analysis(root)).collect()
    }

    /// All that reads any of the `open` files, with those files' own first.
    pub fn analyses_of(&mut self, open: &[PathBuf]) -> Vec<Arc<Analysis>> {
        let (mut analyses, mut roots) =
            (Vec::from_iter(open.iter().flat_map(|file| self.analyses(file))), HashSet::new());
        analyses.retain(|analysis| roots.insert(analysis.root.clone()));
        analyses.sort_by_key(|analysis| !open.contains(&analysis.root));
        analyses
    }

    /// The first of [`analyses`](Self::analyses), without the cost of the others.
    pub fn context(&mut self, file: &Path) -> Option<Arc<Analysis>> {
        self.roots(file).into_iter().find_map(|root| self.analysis(root))
    }

    fn analysis(&mut self, root: PathBuf) -> Option<Arc<Analysis>> {
        if !self.analyses.contains_key(&root) {
            let analysis = Arc::new(Analysis::of(self, &root, &self.shared)?);
            if let Some(rules) = &analysis.rules
                && !self.rules.iter().any(|kept| Arc::ptr_eq(&kept.made, rules))
            {
                self.rules.push(self.keep(rules, &rules.files));
            }
            self.analyses.insert(root.clone(), self.keep(&analysis, &analysis.own_files));
        }
        Some(self.analyses[&root].made.clone())
    }
}

/// The file, and all that `links` leads to from it.
fn closure<'w>(file: &'w Path, links: impl Fn(&Path) -> Option<&'w Vec<PathBuf>>) -> BTreeSet<&'w Path> {
    let (mut reached, mut next) = (BTreeSet::new(), vec![file]);
    while let Some(file) = next.pop() {
        if reached.insert(file) {
            next.extend(links(file).into_iter().flatten().map(PathBuf::as_path));
        }
    }
    reached
}

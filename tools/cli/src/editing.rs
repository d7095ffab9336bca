//! Edits to a user's files. They are made in memory, where they can be compiled, and written at the end.

use std::{
    collections::{BTreeMap, HashMap},
    io,
    path::{Path, PathBuf},
};

use ledger_compiler::{DiskFiles, Files, Span, internals::Dialect, internals::Tokens, internals::edited};
use serde_json::{Value, json};
use similar::{DiffTag, TextDiff};

use crate::{
    output::{BAD, DIM, GOOD, plain, say},
    paths,
    status::Fault,
};

/// One edit may bring another to light, but this many rounds are enough for any line.
pub const MOST_ROUNDS: usize = 20;

struct File {
    path: PathBuf,
    saved: Vec<u8>,
    now: Vec<u8>,
}

/// The disk as it would be.
pub struct Edited {
    /// By identity, the files that may be edited.
    allowed: HashMap<PathBuf, PathBuf>,
    files: BTreeMap<PathBuf, File>,
}

/// Some lines that have changed.
pub struct Change {
    path: PathBuf,
    line: usize,
    before: Vec<String>,
    after: Vec<String>,
}

impl Files for Edited {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(&self.identity(path)).map_or_else(|| DiskFiles.read(path), |file| Ok(file.now.clone()))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        DiskFiles.identity(path)
    }
}

impl Edited {
    /// Only these files will be edited, and not what they include.
    pub fn new(paths: &[PathBuf]) -> Self {
        Self {
            allowed: paths.iter().map(|path| (DiskFiles.identity(path), path.clone())).collect(),
            files: BTreeMap::new(),
        }
    }

    pub fn may_edit(&self, path: &Path) -> bool {
        self.allowed.contains_key(&self.identity(path))
    }

    /// Makes edits that were worked out from the files as they now are, and says whether that changed any.
    pub fn apply(&mut self, edits: &[(Span, String)]) -> bool {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        edits.iter().for_each(|edit| by_file.entry(self.identity(edit.0.path())).or_default().push(edit));
        let mut is_changed = false;
        for (identity, mut edits) in by_file {
            let Some((path, Ok(old))) = self.allowed.get(&identity).map(|path| (path.clone(), self.read(path))) else {
                continue;
            };
            // The file may have been saved since it was compiled, or a bundle may hold another of that name.
            let text = decoded(&old);
            edits.retain(|edit| edit.0.source().text() == text);
            edits.sort_by_key(|edit| edit.0.range().start);
            let edits = Vec::from_iter(edits.iter().map(|(span, text)| (span.range(), text.as_str())));
            if let Some(new) = edited(&old, &edits).filter(|new| *new != old) {
                self.files.entry(identity).or_insert(File { path, saved: old, now: Vec::new() }).now = new;
                is_changed = true;
            }
        }
        is_changed
    }

    /// Writes the files, unless any has been changed by someone else or can't be written.
    pub fn write(self) -> Result<Vec<Change>, Fault> {
        for File { path, saved, .. } in self.files.values() {
            paths::check_writable(path)?;
            if DiskFiles.read(path).ok().as_ref() != Some(saved) {
                return Err(Fault::usage(format!(
                    "{} has changed in the meantime, so nothing was written",
                    path.display()
                )));
            }
        }
        self.files.values().try_for_each(|file| paths::write_whole(&file.path, &file.now))?;
        Ok(self.files.values().flat_map(File::changes).collect())
    }
}

fn decoded(bytes: &[u8]) -> String {
    Tokens::read(Path::new(""), bytes, Dialect::Catalog).0.source.text().to_owned()
}

impl File {
    fn changes(&self) -> Vec<Change> {
        let (old, new) = (decoded(&self.saved), decoded(&self.now));
        let difference = TextDiff::from_lines(&old, &new);
        let lines = |all: &[&str]| all.iter().map(|line| line.trim_end().to_owned()).collect();
        let changed = difference.ops().iter().map(|own| own.as_tag_tuple()).filter(|own| own.0 != DiffTag::Equal);
        let change = |(_, old, new): (_, std::ops::Range<usize>, std::ops::Range<usize>)| Change {
            path: self.path.clone(),
            line: old.start + 1,
            before: lines(&difference.old_slices()[old]),
            after: lines(&difference.new_slices()[new]),
        };
        changed.map(change).collect()
    }
}

impl Change {
    pub fn print(&self) {
        say!("{DIM}{}:{}{DIM:#}", plain(self.path.display()), self.line);
        self.before.iter().for_each(|line| say!("{BAD}- {}{BAD:#}", plain(line)));
        self.after.iter().for_each(|line| say!("{GOOD}+ {}{GOOD:#}", plain(line)));
        say!();
    }

    pub fn json(&self) -> Value {
        json!({ "file": self.path.to_string_lossy(), "line": self.line, "before": self.before, "after": self.after })
    }

    pub fn line_count(&self) -> usize {
        self.before.len()
    }
}

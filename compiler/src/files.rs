//! Where the compiler gets its text.

use std::{
    collections::HashMap,
    fs, io,
    io::Read,
    path::{Component, Path, PathBuf},
};

use ledger_vm::format::envelope::BUNDLE;

use crate::limits;

/// A store of files: the disk, an editor's buffers, a game's archive.
pub trait Files {
    /// The bytes of a file, in any encoding that Ledger reads.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A name that is the same for every path to one file, so that a file is included once.
    fn identity(&self, path: &Path) -> PathBuf {
        tidy(path)
    }
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskFiles;

impl Files for DiskFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"));
        }
        // One byte past the limit is enough to report a file as too large, even an endless one.
        let (mut bytes, mut file) = (Vec::new(), fs::File::open(path)?.take(limits::FILE_BYTES as u64 + 1));
        file.read_to_end(&mut bytes)?;
        if bytes.starts_with(&BUNDLE.magic) {
            file.set_limit(BUNDLE.largest);
            file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        // A file that isn't there is known by the nearest folder that is.
        let within = |tidy: PathBuf| {
            let real = |folder: &Path| fs::canonicalize(Path::new(".").join(folder)).ok();
            let found = tidy.ancestors().find_map(|folder| Some(real(folder)?.join(tidy.strip_prefix(folder).ok()?)));
            found.unwrap_or(tidy)
        };
        fs::canonicalize(path).unwrap_or_else(|_| within(tidy(path)))
    }
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    files: HashMap<PathBuf, Vec<u8>>,
}

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// These files, with one more or one replaced.
    pub fn with(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(tidy(path.as_ref()), contents.into());
        self
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(&tidy(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// `path` without its `.` parts, and without each `..` that follows a folder's name.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if matches!(tidy.components().next_back(), Some(Component::Normal(_))) => {
                tidy.pop();
            }
            _ => tidy.push(part),
        }
    }
    tidy
}

/// The path that the file `from` means by `written`, which may use either slash.
pub(crate) fn beside(from: &Path, written: &str) -> PathBuf {
    from.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
}

/// The path of a file that a bundle lists, given that of its first.
pub fn file_beside(first: &Path, listed: &str) -> PathBuf {
    if listed.is_empty() { first.to_owned() } else { tidy(&beside(first, listed)) }
}

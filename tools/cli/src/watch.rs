//! `--watch`: doing a command again whenever a file that it read changes.
//!
//! It polls, and compares contents by path. So it doesn't matter whether an editor writes in place, renames a new file
//! over the old or deletes it first, nor how coarse the file system's clock is.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use ledger_compiler::{DiskFiles, Files};
use ledger_sim::wording::counted;

use crate::{
    output::{self, DIM, say},
    paths,
    status::{Fault, Status},
};

const POLL: Duration = Duration::from_millis(100);

/// For each file, a hash of its bytes, or `None` if it can't be read.
type Versions = BTreeMap<PathBuf, Option<u64>>;

fn version(contents: &io::Result<Vec<u8>>) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    contents.as_ref().ok()?.hash(&mut hasher);
    Some(hasher.finish())
}

/// The disk, with a note of each file as it was first read, so that a change during a run isn't missed.
#[derive(Default)]
struct NotedFiles(RefCell<Versions>);

impl Files for NotedFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let contents = DiskFiles.read(path);
        // Reading a pipe again would block.
        if path.is_file() || contents.is_err() {
            self.0.borrow_mut().entry(path.to_owned()).or_insert_with(|| version(&contents));
        }
        contents
    }

    fn identity(&self, path: &Path) -> PathBuf {
        DiskFiles.identity(path)
    }
}

/// Runs `command` now, and again after each change to a file that it read or to what `list` gives, or once an
/// `output` that it wrote is gone.
///
/// It ends if the first run can't use its arguments, or once nobody reads the output. Later faults are only reported:
/// a file that is missing may be in the middle of being saved.
pub fn repeat(
    list: impl Fn() -> Vec<PathBuf>,
    output: Option<&Path>,
    command: impl Fn(&dyn Files) -> Result<Status, Fault>,
) -> Result<Status, Fault> {
    let mut is_first = true;
    loop {
        let (listed, files) = (list(), NotedFiles::default());
        let status = command(&files).unwrap_or_else(Fault::report);
        if is_first && status == Status::Unusable {
            return Ok(status);
        }
        is_first = false;
        let read = files.0.into_inner();
        say!("{DIM}watching {} for changes; Ctrl-C stops{DIM:#}\n", counted(read.len(), "file"));
        if output::is_closed() {
            return Ok(status);
        }
        // If its folder was deleted too, it is written again as soon as that is back.
        let is_lost = |path: &Path| !path.exists() && paths::folder_of(path).is_dir();
        let is_homeless = output.is_some_and(|path| !paths::folder_of(path).is_dir());
        let is_lost = || (status == Status::Passed || is_homeless) && output.is_some_and(is_lost);
        let versions = || read.keys().map(|path| (path.clone(), version(&DiskFiles.read(path)))).collect();
        wait_for_change(&(listed, read.clone(), false), || (list(), versions(), is_lost()));
    }
}

/// Returns once `look` has given the same new thing twice running, so that a file isn't caught half written.
fn wait_for_change<T: PartialEq>(known: &T, look: impl Fn() -> T) {
    let mut last = look();
    loop {
        thread::sleep(POLL);
        let now = look();
        if now != *known && now == last {
            return;
        }
        last = now;
    }
}

//! The temporary files through which a file is written whole. A process that is killed leaves none for good.

use std::{
    fs::{self, File, Permissions},
    io::{self, Write},
    path::Path,
    thread,
    time::Duration,
};

use tempfile::NamedTempFile;

const PREFIX: &str = ".ledger-draft-";
const RANDOM_LETTERS: usize = 6;

/// Puts these bytes at `path`, which is in `folder`, in one step.
pub fn publish(path: &Path, folder: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    sweep(folder);
    let fill = |mut file: &File| {
        // The lock tells a sweep that its writer lives. Where there are no locks, nothing is swept.
        _ = file.lock();
        file.write_all(bytes)?;
        permissions.clone().map_or(Ok(()), |own| file.set_permissions(own))?;
        file.sync_all()
    };
    let draft = match fill_nameless(folder, &fill) {
        Some(draft) => draft,
        None => {
            let draft = named(folder, |at| File::create_new(at))?;
            fill(draft.as_file())?;
            draft
        }
    };
    persist(draft, path)
}

/// Windows can't replace a file that another program has open, as a virus scanner or a game does for a moment.
fn persist(mut draft: NamedTempFile, path: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let (mut pause, longest) = (Duration::from_millis(10), Duration::from_secs(2));
    loop {
        let Err(failed) = draft.persist(path) else { return Ok(()) };
        if !cfg!(windows) || !matches!(failed.error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) {
            return Err(failed.error);
        } else if pause > longest {
            return Err(io::Error::other("another program has it open, or it may not be replaced"));
        }
        thread::sleep(pause);
        (draft, pause) = (failed.file, 2 * pause);
    }
}

fn named(folder: &Path, make: impl FnMut(&Path) -> io::Result<File>) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_LETTERS).make_in(folder, make)
}

/// A draft that gets its name only once it is whole, if the file system can make one.
#[cfg(target_os = "linux")]
fn fill_nameless(folder: &Path, fill: &dyn Fn(&File) -> io::Result<()>) -> Option<NamedTempFile> {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
    fill(&file).ok()?;
    let own = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file));
    named(folder, |at| {
        rustix::fs::linkat(CWD, &own, CWD, at, AtFlags::SYMLINK_FOLLOW)?;
        file.try_clone()
    })
    .ok()
}

#[cfg(not(target_os = "linux"))]
fn fill_nameless(_: &Path, _: &dyn Fn(&File) -> io::Result<()>) -> Option<NamedTempFile> {
    None
}

/// Removes the drafts whose writers have died. It looks in a folder once a run, however many files go there.
fn sweep(folder: &Path) {
    thread_local!(static SWEPT: std::cell::RefCell<std::collections::HashSet<std::path::PathBuf>> = Default::default());
    if !SWEPT.with_borrow_mut(|swept| swept.insert(folder.to_owned())) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_draft =
            name.to_str().and_then(|name| name.strip_prefix(PREFIX)).is_some_and(|rest| rest.len() == RANDOM_LETTERS);
        if is_draft
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && is_abandoned(&entry.path()).unwrap_or(false)
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(draft: &Path) -> Option<bool> {
    let file = File::open(draft).ok()?;
    let metadata = file.metadata().ok()?;
    // A writer that has only just made its draft has yet to lock it.
    let is_begun = metadata.len() > 0 || metadata.modified().ok()?.elapsed().ok()?.as_secs() > 60;
    Some(is_begun && file.try_lock().is_ok())
}

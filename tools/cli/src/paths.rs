//! Finding the files that a command line means, and writing files safely.

use std::{
    collections::{HashMap, HashSet},
    fs, io,
    path::{Path, PathBuf},
};

use ledger_compiler::{DiskFiles, Files};
use ledger_text::reading::is_source;

use crate::{drafts, status::Fault};

/// The path as given, or with `/` for `\` if only that leads anywhere, so that a Windows user's commands work here.
pub fn resolve(path: &Path) -> PathBuf {
    match path.to_str().filter(|text| text.contains('\\') && !path.exists()) {
        Some(text) => {
            let turned = PathBuf::from(text.replace('\\', "/"));
            if folder_of(&turned).is_dir() { turned } else { path.to_owned() }
        }
        None => path.to_owned(),
    }
}

/// Finds each file's identity once.
#[derive(Default)]
pub struct Identities(HashMap<PathBuf, PathBuf>);

impl Identities {
    pub fn of(&mut self, path: &Path) -> PathBuf {
        self.0.entry(path.to_owned()).or_insert_with(|| DiskFiles.identity(path)).clone()
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The files that the arguments name, each once: a file as it is, and for a folder those below it that have one of
/// the `extensions`, by name. An argument that gives none gives a fault.
pub fn expand(arguments: &[PathBuf], extensions: &[&str]) -> Vec<Result<PathBuf, Fault>> {
    let mut found = Vec::new();
    for path in arguments.iter().map(|path| resolve(path)) {
        let before = found.len();
        match fs::metadata(&path) {
            Ok(metadata) if metadata.is_dir() => walk(&path, extensions, &mut HashSet::new(), &mut found),
            Ok(_) => found.push(Ok(path.clone())),
            Err(cause) => found.push(Err(Fault::file("read", &path, &cause))),
        }
        if found.len() == before {
            found.push(Err(Fault::usage(format!("{} holds no .{} file", path.display(), extensions.join(" or .")))));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|file| file.as_ref().map_or(true, |path| seen.insert(DiskFiles.identity(path))));
    found
}

fn walk(folder: &Path, extensions: &[&str], visited: &mut HashSet<PathBuf>, found: &mut Vec<Result<PathBuf, Fault>>) {
    // Links may lead in a circle.
    if !visited.insert(DiskFiles.identity(folder)) {
        return;
    }
    let mut entries = match fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Ok(entries) => entries,
        Err(cause) => return found.push(Err(Fault::file("read", folder, &cause))),
    };
    // Hidden files are editors' locks and other systems' metadata.
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for path in entries.iter().map(fs::DirEntry::path) {
        if path.is_dir() {
            walk(&path, extensions, visited, found);
        } else if extensions.iter().any(|extension| has_extension(&path, extension)) {
            found.push(Ok(path));
        }
    }
}

/// Refuses an output path that is one of the `inputs`, or that looks like any other source file.
pub fn guard_sources(output: &Path, inputs: &[PathBuf]) -> Result<(), Fault> {
    let identity = DiskFiles.identity(output);
    if inputs.iter().any(|input| DiskFiles.identity(input) == identity) {
        Err(Fault::usage(format!("{} is an input, so it won't be overwritten; name another file", output.display())))
    } else if is_source(output) || is_source(&identity) {
        Err(Fault::usage(format!("{} is the name of a source file; name another file", output.display())))
    } else if has_extension(output, "po") && output.exists() {
        let advice = "name another file; a .pot is merged into it with msgmerge";
        Err(Fault::usage(format!("{} may hold a translation; {advice}", output.display())))
    } else {
        Ok(())
    }
}

/// Finds the usual reasons that [`write_whole`] would fail, without writing.
pub fn check_writable(path: &Path) -> Result<(), Fault> {
    let checked = match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(metadata) if !metadata.is_file() => Ok(()),
        Ok(metadata) if metadata.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        _ => tempfile::tempfile_in(folder_of(path)).map(drop),
    };
    checked.map_err(|cause| Fault::file("write", path, &cause))
}

/// Writes a whole file or, on any failure, leaves what was there.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    replace(path, bytes).map_err(|cause| Fault::file("write", path, &cause))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(metadata) if metadata.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        // A device or a pipe can't be replaced, only written to.
        Some(metadata) if !metadata.is_file() => return fs::write(path, bytes),
        Some(metadata) if metadata.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    // Through a link, so that the link stays one.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    drafts::publish(&path, folder_of(&path), bytes, existing.map(|metadata| metadata.permissions()))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

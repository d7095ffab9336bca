//! Reads a catalog's files, and lays their declarations out in declaration order.

use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::{
    Files,
    compiler::describe,
    diagnostic::Code,
    files, limits,
    session::Session,
    syntax::{
        Dialect, Head, Pos,
        ast::{Line, Name, Node},
        literal,
    },
};

/// A catalog's text.
pub(crate) struct Program<'a> {
    /// Every top-level line but the includes.
    pub declarations: Vec<&'a Node<'a>>,
    /// The files, as a bundle names them.
    pub files: Vec<String>,
    /// The start of the first file.
    pub start: Pos,
    /// For each file, by its index in the session, those that it names in an `include`.
    included: FxHashMap<u32, Vec<u32>>,
}

impl Program<'_> {
    /// Whether a file is another, or includes it at any remove.
    pub fn includes(&self, file: u32, other: u32) -> bool {
        let (mut seen, mut waiting) = (FxHashSet::from_iter([file]), vec![file]);
        while let Some(file) = waiting.pop() {
            waiting.extend(self.included.get(&file).into_iter().flatten().filter(|&&own| seen.insert(own)));
        }
        seen.contains(&other)
    }
}

pub(crate) fn read<'a>(
    session: &mut Session<'a>,
    files: &dyn Files,
    (path, bytes): (&Path, &[u8]),
    mods: &[(&Path, Vec<u8>)],
) -> Program<'a> {
    let start = Pos { file: session.files.len() as u32, start: 0, end: 0 };
    let program =
        Program { declarations: Vec::new(), files: vec![String::new()], start, included: FxHashMap::default() };
    let seen = FxHashMap::from_iter([(files.identity(path), start.file)]);
    let mut reader = Reader { session, files, program, seen, bytes: bytes.len() };
    reader.file(path, Path::new(""), bytes, 0);
    mods.iter().for_each(|(path, bytes)| reader.add_mod(path, bytes));
    reader.program
}

/// The file that `from` means by `written`. Pasting or saving may have changed the spaces and accents in its name.
pub(crate) fn locate(files: &dyn Files, from: &Path, written: &str) -> PathBuf {
    let as_written = files::beside(from, written);
    if written.is_ascii() {
        return as_written;
    }
    let plain = literal::prose(written);
    let respelled = [files::beside(from, &plain), files::beside(from, &plain.nfd().collect::<String>())];
    std::iter::once(&as_written).chain(&respelled).find(|path| files.read(path).is_ok()).unwrap_or(&as_written).clone()
}

/// Reads the file that a line names, or reports there why it can't be read.
pub(crate) fn read_named(session: &mut Session<'_>, files: &dyn Files, path: &Path, name: Name<'_>) -> Option<Vec<u8>> {
    if session.fences.get(&name.pos.file).is_some_and(|folder| !is_inside(&files.identity(path), folder)) {
        session
            .sink
            .report(Code::Unreadable, name.pos, format!("can't read `{}`: it is outside this mod's folder", name.text))
            .hint("a mod reads only its own files, so copy it there");
        session.incomplete = true;
        return None;
    }
    session.paths_read.push(files::tidy(path));
    let cause = match files.read(path) {
        Ok(bytes) => return Some(bytes),
        Err(cause) => describe(&cause),
    };
    session
        .sink
        .report(Code::Unreadable, name.pos, format!("can't read `{}`: {cause}", name.text))
        .hint(format!("the path is relative to this file, so it means `{}`", files::tidy(path).display()));
    session.incomplete = true;
    None
}

fn is_inside(path: &Path, folder: &Path) -> bool {
    path.strip_prefix(folder).is_ok_and(|rest| rest.components().all(|part| matches!(part, Component::Normal(_))))
}

struct Reader<'a, 'r> {
    session: &'r mut Session<'a>,
    files: &'r dyn Files,
    program: Program<'a>,
    /// With its index in the session.
    seen: FxHashMap<PathBuf, u32>,
    bytes: usize,
}

impl Reader<'_, '_> {
    /// `relative` is the file's path from the first file's folder.
    fn file(&mut self, path: &Path, relative: &Path, bytes: &[u8], depth: usize) {
        let number = (self.program.files.len() - 1) as u16;
        for node in self.session.add_bytes(path, bytes, Dialect::Catalog, number) {
            match node.line {
                Line::Include(name) => self.include(path, relative, name, depth + 1),
                Line::Broken if node.head == Some(Head::Include) => self.session.incomplete = true,
                _ => self.program.declarations.push(node),
            }
        }
    }

    /// Reads a mod as if it included the catalog. One that has been read already is passed by.
    fn add_mod(&mut self, path: &Path, bytes: &[u8]) {
        let (identity, file) = (self.files.identity(path), self.session.files.len() as u32);
        if self.seen.contains_key(&identity) {
            return;
        }
        let folder = identity.parent().unwrap_or(Path::new("")).to_owned();
        // A bundle names no folder of the machine that built it.
        let relative = Path::new(folder.file_name().unwrap_or_default()).join(path.file_name().unwrap_or_default());
        self.session.fences.insert(file, folder);
        self.session.paths_read.push(files::tidy(path));
        self.seen.insert(identity, file);
        self.program.included.insert(file, vec![self.program.start.file]);
        self.bytes += bytes.len();
        self.list(&relative);
        self.file(path, &relative, bytes, 0);
    }

    fn list(&mut self, relative: &Path) {
        let parts = relative.components().filter(|part| *part != Component::RootDir);
        let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
        self.program.files.push(literal::prose(&parts.join("/")));
    }

    fn include(&mut self, from: &Path, relative: &Path, name: Name<'_>, depth: usize) {
        let path = locate(self.files, from, name.text);
        let identity = self.files.identity(&path);
        let known = self.seen.get(&identity).copied();
        let file = known.unwrap_or(self.session.files.len() as u32);
        if known.is_some() {
            return self.program.included.entry(name.pos.file).or_default().push(file);
        }
        if depth > limits::INCLUDE_DEPTH {
            let message = format!("includes are nested more than {} deep", limits::INCLUDE_DEPTH);
            return self.refuse(Code::Nesting, name, message, "include the files from the first one instead");
        }
        let Some(bytes) = read_named(self.session, self.files, &path, name) else { return };
        self.seen.insert(identity, file);
        self.bytes += bytes.len();
        if self.bytes > limits::SOURCE_BYTES || self.program.files.len() >= ledger_vm::limits::NAMES {
            let (size, count) = (limits::SOURCE_BYTES >> 20, ledger_vm::limits::NAMES);
            let message = format!("this takes the catalog past {size} MiB of text or {count} files");
            return self.refuse(Code::Limit, name, message, "split it into several catalogs");
        }
        let relative = files::tidy(&files::beside(relative, name.text));
        if let Some(folder) = self.session.fences.get(&name.pos.file).cloned() {
            self.session.fences.insert(file, folder);
        }
        self.program.included.entry(name.pos.file).or_default().push(file);
        self.list(&relative);
        self.file(&path, &relative, &bytes, depth);
    }

    fn refuse(&mut self, code: Code, name: Name<'_>, message: String, hint: &str) {
        self.session.sink.report(code, name.pos, message).hint(hint);
        self.session.incomplete = true;
    }
}

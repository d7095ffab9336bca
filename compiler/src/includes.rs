//! Reads a catalog's files, and lays their declarations out in declaration order.

use std::{
    cmp::Reverse,
    path::{Component, Path, PathBuf},
};

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::{
    Files,
    compiler::describe,
    diagnostic::Code,
    files, limits,
    moddable::Unpacked,
    session::Session,
    syntax::{
        Dialect, Head, Pos,
        ast::{Line, Name, Node},
        literal,
    },
    text,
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
    files: &Unpacked<'_>,
    (path, bytes): (&Path, &[u8]),
    mods: &[(&Path, Vec<u8>)],
) -> Program<'a> {
    let start = Pos { file: session.files.len() as u32, start: 0, end: 0 };
    let program = Program { declarations: Vec::new(), files: Vec::new(), start, included: FxHashMap::default() };
    let mut reader = Reader { session, files, program, seen: FxHashMap::default(), bytes: 0 };
    reader.file(path, Path::new(path.file_name().unwrap_or_default()), bytes, Role::Root);
    mods.iter().for_each(|(path, bytes)| reader.add_mod(path, bytes));
    reader.program
}

/// The file that `from` means by `name`. Pasting or saving may have changed the spaces and accents in its name.
pub(crate) fn locate(session: &Session<'_>, files: &dyn Files, from: &Path, name: Name<'_>) -> PathBuf {
    let as_written = files::beside(from, name.text);
    if name.text.is_ascii() {
        return as_written;
    }
    let plain = literal::prose(name.text);
    let respelled = [files::beside(from, &plain), files::beside(from, &plain.nfd().collect::<String>())];
    let is_there = |path: &&PathBuf| may_read(session, files, name, path) && files.read(path).is_ok();
    std::iter::once(&as_written).chain(&respelled).find(is_there).unwrap_or(&as_written).clone()
}

/// Whether a file is no link that leads out of its folder.
pub(crate) fn is_in_its_folder(files: &dyn Files, path: &Path) -> bool {
    is_inside(&files.identity(path), &files.identity(path.parent().unwrap_or(Path::new(""))))
}

fn may_read(session: &Session<'_>, files: &dyn Files, name: Name<'_>, path: &Path) -> bool {
    session.mod_folders.get(&name.pos.file).is_none_or(|folder| is_inside(&files.identity(path), folder))
}

/// Reads the file that a line names, or reports there why it can't be read.
pub(crate) fn read_named(session: &mut Session<'_>, files: &dyn Files, path: &Path, name: Name<'_>) -> Option<Vec<u8>> {
    if !may_read(session, files, name, path) {
        session
            .sink
            .report(Code::Unreadable, name.pos, format!("can't read `{}`: it is outside this mod's folder", name.text))
            .hint(
                "a mod reads only its own files, so copy it there; if it belongs to another mod, load that one first",
            );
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

/// Why a file is read.
#[derive(Clone, Copy)]
enum Role {
    Root,
    Mod,
    /// By this file, which is so many includes deep.
    Included {
        by: u32,
        depth: usize,
    },
}

struct Reader<'a, 'r> {
    session: &'r mut Session<'a>,
    files: &'r Unpacked<'r>,
    program: Program<'a>,
    /// With its index in the session.
    seen: FxHashMap<PathBuf, u32>,
    bytes: usize,
}

impl Reader<'_, '_> {
    /// Reads a file, or what it holds if it is a moddable bundle. `relative` is its path from the first file's folder.
    fn file(&mut self, path: &Path, relative: &Path, bytes: &[u8], role: Role) {
        self.seen.insert(self.files.identity(path), self.session.files.len() as u32);
        let sources = self.files.unpack(path, bytes);
        let Some((first, rest)) = sources.split_first() else { return self.source(path, relative, bytes, role) };
        if !matches!(role, Role::Root) {
            self.session.kept.add(relative, bytes, false);
        }
        let [inner, relative] = [path, relative].map(|own| files::tidy(&files::beside(own, &first.path)));
        self.seen.insert(self.files.identity(&inner), self.session.files.len() as u32);
        self.source(&inner, &relative, &first.bytes.0, role);
        rest.iter()
            .filter(|own| own.is_mod)
            .for_each(|own| self.add_mod(&files::beside(path, &own.path), &own.bytes.0));
    }

    fn source(&mut self, path: &Path, relative: &Path, bytes: &[u8], role: Role) {
        let (file, number) = (self.session.files.len() as u32, self.program.files.len() as u16);
        let (mod_folder, depth) = match role {
            Role::Root => (None, 0),
            Role::Mod => (Some(self.files.identity(path).parent().unwrap_or(Path::new("")).to_owned()), 0),
            Role::Included { by, depth } => (self.session.mod_folders.get(&by).cloned(), depth),
        };
        self.session.mod_folders.extend(mod_folder.map(|folder| (file, folder)));
        self.session.relatives.insert(file, relative.to_owned());
        self.session.kept.add(relative, bytes, matches!(role, Role::Mod));
        self.bytes += bytes.len();
        let parts = relative.components().filter(|part| *part != Component::RootDir && number > 0);
        let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
        self.program.files.push(literal::prose(&parts.join("/")));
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
        // A bundle's own file of that name may be another.
        if self.seen.contains_key(&identity) && self.files.kept(path).is_none_or(|kept| kept == bytes) {
            return;
        }
        // A bundle names no folder of the machine that built it.
        let folder = identity.parent().and_then(Path::file_name).unwrap_or_default();
        let relative = Path::new(folder).join(path.file_name().unwrap_or_default());
        self.session.paths_read.push(files::tidy(path));
        self.seen.insert(identity, file);
        self.program.included.insert(file, vec![self.program.start.file]);
        self.source(path, &relative, bytes, Role::Mod);
    }

    fn include(&mut self, from: &Path, relative: &Path, name: Name<'_>, depth: usize) {
        let (path, by) = (locate(self.session, self.files, from, name), name.pos.file);
        if let Some(file) = self.seen.get(&self.files.identity(&path)).copied().or_else(|| self.built_on(by, &path)) {
            return self.program.included.entry(by).or_default().push(file);
        }
        if depth > limits::INCLUDE_DEPTH {
            let message = format!("includes are nested more than {} deep", limits::INCLUDE_DEPTH);
            return self.refuse(Code::Nesting, name, message, "include the files from the first one instead");
        }
        let Some(bytes) = read_named(self.session, self.files, &path, name) else { return };
        // A mod's bundle is never unpacked, since the paths in it could lead anywhere.
        if self.session.mod_folders.contains_key(&by) && text::is_bundle(&bytes) {
            return self.program.included.entry(by).or_default().push(self.program.start.file);
        }
        if self.bytes + bytes.len() > limits::SOURCE_BYTES || self.program.files.len() >= ledger_vm::limits::NAMES {
            let (size, count) = (limits::SOURCE_BYTES >> 20, ledger_vm::limits::NAMES);
            let message = format!("this takes the catalog past {size} MiB of text or {count} files");
            return self.refuse(Code::Limit, name, message, "split it into several catalogs");
        }
        self.program.included.entry(by).or_default().push(self.session.files.len() as u32);
        self.file(&path, &files::tidy(&files::beside(relative, name.text)), &bytes, Role::Included { by, depth });
    }

    /// The file of the game or of an earlier mod that a mod means by `path`. Players put mods anywhere, so what a mod can't
    /// read as its own is known by the end of its path; and any bundle is the game.
    fn built_on(&self, by: u32, path: &Path) -> Option<u32> {
        let (mod_folders, identity) = (&self.session.mod_folders, self.files.identity(path));
        let folder = mod_folders.get(&by)?;
        if path.extension().is_some_and(|own| own.eq_ignore_ascii_case("lbc")) {
            return Some(self.program.start.file);
        }
        let own = is_inside(&identity, folder).then(|| self.files.read(path).ok()).flatten();
        let shared = |other: &Path| other.iter().rev().zip(identity.iter().rev()).take_while(|(a, b)| a == b).count();
        let is_in_subfolder = is_inside(&identity, folder) && identity.parent() != Some(folder);
        let is_meant = |&(other, file): &(&PathBuf, &u32)| {
            let is_copy = |own: &Vec<u8>| self.files.read(other).is_ok_and(|other| *own == other);
            // The game's folder may have any name. Another mod's may not, nor one that is missing from this mod's.
            let needs_folder = own.is_none() && (is_in_subfolder || mod_folders.contains_key(file));
            shared(other) > usize::from(needs_folder)
                && mod_folders.get(file) != Some(folder)
                && own.as_ref().is_none_or(is_copy)
        };
        self.seen.iter().filter(is_meant).min_by_key(|&(other, file)| (Reverse(shared(other)), file)).map(|own| *own.1)
    }

    fn refuse(&mut self, code: Code, name: Name<'_>, message: String, hint: &str) {
        self.session.sink.report(code, name.pos, message).hint(hint);
        self.session.incomplete = true;
    }
}

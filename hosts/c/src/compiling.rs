//! The compiler, for mods and hot reload.

use std::{
    ffi::{CStr, CString, c_char},
    io,
    path::{Path, PathBuf},
    ptr,
};

use ledger_compiler::{Build, Compiled, Compiler, DiskFiles, Error, Files, MemoryFiles, Severity};

use crate::{
    error::{LedgerResult, c_string, guard},
    handles::{Object, find, register},
    memory::{Growing, Out, OutGrowing, OutGrowingList, array, growing, text},
    texts::Texts,
};

/// A file that is held in memory.
#[repr(C)]
pub struct LedgerFile {
    pub path: *const c_char,
    pub bytes: *const u8,
    pub byte_count: usize,
}

/// What to compile.
#[repr(C)]
pub struct LedgerCompiling {
    pub size: usize,
    /// A `.ledger` file, or an `.lbc` that was built moddable.
    pub path: *const c_char,
    /// The `.ledger` file of each mod, in order. A mod may read only what is in its own folder.
    pub mods: *const *const c_char,
    pub mod_count: usize,
    /// These are read in place of the disk's.
    pub files: *const LedgerFile,
    pub file_count: usize,
    /// 1 to keep the source files in the bundle, for mods to build on.
    pub is_moddable: u64,
}

// SAFETY: it starts with its size, and holds only integers and pointers.
unsafe impl Growing for LedgerCompiling {}

/// A run of the compiler. `ledger_text` gives all its diagnostics, with their source lines.
pub struct LedgerBuild {
    text: CString,
    build: Option<Build>,
    diagnostics: Vec<LedgerDiagnostic>,
    files: Vec<*const c_char>,
    /// What the lists point into.
    _texts: Texts,
}

// SAFETY: its pointers are to its own texts, which never change.
unsafe impl Send for LedgerBuild {}
// SAFETY: likewise.
unsafe impl Sync for LedgerBuild {}

impl Object for LedgerBuild {
    fn noun() -> &'static str {
        "build"
    }

    fn text(&self) -> Option<&CStr> {
        Some(&self.text)
    }
}

/// What a build holds. Its pointers are good until the build is freed.
#[repr(C)]
pub struct LedgerBuildInfo {
    pub size: usize,
    /// The bundle, for `ledger_bundle_load`; null if there are errors.
    pub bytes: *const u8,
    pub byte_count: usize,
    /// Every file that was read or looked for.
    pub files: *const *const c_char,
    pub file_count: usize,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerBuildInfo {}

/// An error or a warning. Its pointers are good until the build is freed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LedgerDiagnostic {
    pub size: usize,
    pub is_error: bool,
    /// Such as "E0301".
    pub code: *const c_char,
    pub message: *const c_char,
    pub path: *const c_char,
    /// Both are counted from 1.
    pub line: u32,
    pub column: u32,
    /// All of that, with the marked source lines and a hint.
    pub text: *const c_char,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerDiagnostic {}

/// The game's own files, in front of the disk's.
struct GameFiles(MemoryFiles);

impl Files for GameFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.read(path).or_else(|_| DiskFiles.read(path))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        DiskFiles.identity(path)
    }
}

impl From<Compiled<Build>> for LedgerBuild {
    fn from(compiled: Compiled<Build>) -> Self {
        let (mut texts, mut whole) = (Texts::default(), Vec::new());
        let diagnostics = Vec::from_iter(compiled.diagnostics.iter().map(|own| {
            whole.push(own.render(false));
            LedgerDiagnostic {
                size: 0,
                is_error: own.severity == Severity::Error,
                code: texts.lend(own.code),
                message: texts.lend(&own.message),
                path: texts.lend(&own.span().path().to_string_lossy()),
                line: own.span().line(),
                column: own.span().column(),
                text: texts.lend(&whole[whole.len() - 1]),
            }
        }));
        let files = compiled.files.iter().map(|path| texts.lend(&path.to_string_lossy())).collect();
        Self { text: c_string(&whole.join("\n\n")), build: compiled.output, diagnostics, files, _texts: texts }
    }
}

/// Compiles rules, with their mods. Mistakes in them are no error of the call, but diagnostics of the build.
/// In a library that was built without its `compiler` feature, this function and the two after it give `LEDGER_ERROR_ARGUMENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_compile(
    compiling: *const LedgerCompiling,
    build: *mut *mut LedgerBuild,
) -> LedgerResult {
    guard(|| {
        let (out, given, mut files) = (Out::new(build, "build")?, growing(compiling, "compiling")?, MemoryFiles::new());
        for file in array(given.files, given.file_count, "compiling->files")? {
            files =
                files.with(text(file.path, "a file's path")?, array(file.bytes, file.byte_count, "a file's bytes")?);
        }
        let files = GameFiles(files);
        let mut compiler = Compiler::new(&files).moddable(given.is_moddable != 0);
        for &path in array(given.mods, given.mod_count, "compiling->mods")? {
            compiler = compiler.with_mod(text(path, "a mod's path")?);
        }
        let compiled = compiler.catalog(text(given.path, "compiling->path")?).map_err(|error| match error {
            Error::Unreadable { .. } => LedgerResult::LedgerErrorLoad.because(error),
            _ => LedgerResult::LedgerErrorArgument.because(error),
        })?;
        out.set(register(LedgerBuild::from(compiled)))
    })
}

/// Reads a build.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_build_info(build: *const LedgerBuild, info: *mut LedgerBuildInfo) -> LedgerResult {
    guard(|| {
        let build = find(build)?;
        let (bytes, byte_count) =
            build.build.as_ref().map_or((ptr::null(), 0), |own| (own.bytes().as_ptr(), own.bytes().len()));
        let (files, file_count) = (build.files.as_ptr(), build.files.len());
        OutGrowing::new(info, "info")?.set(LedgerBuildInfo { size: 0, bytes, byte_count, files, file_count })
    })
}

/// Lists a build's errors, and then its warnings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_build_diagnostics(
    build: *const LedgerBuild,
    diagnostics: *mut LedgerDiagnostic,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    guard(|| {
        OutGrowingList::new(diagnostics, capacity, count, "diagnostics")?.set(find(build)?.diagnostics.iter().copied())
    })
}

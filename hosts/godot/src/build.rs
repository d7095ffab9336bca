//! The compiler, reading through Godot's file system.

use std::{io, path::Path};

use godot::{classes::FileAccess, prelude::*};
use ledger_compiler::{Compiler, Diagnostic, Files};

use crate::{bundle::LedgerBundle, error::Fallible, values::record};

/// The files under `res://`, `user://` or no prefix at all. The compiler sees paths without it, because to a `Path`
/// its two slashes are one.
struct GodotFiles<'a> {
    prefix: &'a str,
}

impl GodotFiles<'_> {
    fn godot_path(&self, path: &Path) -> GString {
        GString::from(&format!("{}{}", self.prefix, path.display())).simplify_path()
    }

    fn describe(&self, diagnostic: &Diagnostic) -> VarDictionary {
        let span = diagnostic.span();
        record! {
            "severity": diagnostic.severity.to_string(),
            "code": diagnostic.code,
            "message": diagnostic.message,
            "path": self.godot_path(span.path()),
            "line": span.line(),
            "column": span.column(),
            "text": diagnostic.render(false),
        }
    }
}

impl Files for GodotFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.godot_path(path);
        if !FileAccess::file_exists(&path) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let bytes = FileAccess::get_file_as_bytes(&path);
        match FileAccess::get_open_error() {
            godot::global::Error::OK => Ok(bytes.to_vec()),
            error => Err(io::Error::other(godot::global::error_string(error.ord().into()).to_string())),
        }
    }
}

/// A run of the compiler. The importer uses it, and so may a game, for mods or to reload rules while it runs.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
struct LedgerBuild {
    /// What was built; `null` if there are errors.
    #[var(no_set)]
    bundle: Option<Gd<LedgerBundle>>,
    /// The errors and then the warnings. Each has `severity`, `code`, `message`, `path`, `line` and `column`, and
    /// all of that with the marked source lines as `text`.
    #[var(no_set)]
    diagnostics: Array<VarDictionary>,
    /// Every file that was read or looked for.
    #[var(no_set)]
    files: PackedStringArray,
}

#[godot_api]
impl LedgerBuild {
    /// Compiles a `.ledger` file and what it includes. It is `null` only if that file can't be read.
    #[func]
    fn compile(path: GString) -> Fallible<Option<Gd<Self>>> {
        let path = path.to_string();
        let (prefix, path) = path.split_at(path.find("://").map_or(0, |start| start + "://".len()));
        let files = GodotFiles { prefix };
        let compiled = Compiler::new(&files).catalog(path)?;
        let bundle = compiled.output.map(|build| LedgerBundle::from_bytes(build.bytes().into())).transpose()?;
        Ok(Some(Gd::from_object(Self {
            bundle: bundle.flatten(),
            diagnostics: compiled.diagnostics.iter().map(|diagnostic| files.describe(diagnostic)).collect(),
            files: compiled.files.iter().map(|path| files.godot_path(path)).collect(),
        })))
    }
}

//! The compiler, reading through Godot's file system.

use std::{
    io,
    path::{Path, PathBuf},
};

use godot::{classes::Engine, classes::FileAccess, prelude::*};
use ledger_compiler::{Compiler, Diagnostic, DiskFiles, Files};

use crate::{
    arguments::Options,
    bundle::LedgerBundle,
    error::{Failure, Fallible},
    values::{Untyped, record},
};

/// Godot's files. The compiler sees the first one's path without its `res://` or `user://`, because to a `Path` those two
/// slashes are one, and a `..` would take the rest for a folder.
struct GodotFiles<'a> {
    prefix: &'a str,
    /// The first file's bytes, if it is a bundle that an exported game has only as a resource.
    held: Option<(&'a Path, &'a [u8])>,
}

impl GodotFiles<'_> {
    fn godot_path(&self, path: &Path) -> GString {
        let written = path.to_string_lossy().replace('\\', "/");
        let whole = match written.split_once(":/").filter(|(prefix, _)| ["res", "user"].contains(prefix)) {
            Some((prefix, rest)) => format!("{prefix}://{}", rest.trim_start_matches('/')),
            None if path.is_absolute() => written,
            None => format!("{}{written}", self.prefix),
        };
        GString::from(&whole).simplify_path()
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
        if let Some((_, bytes)) = self.held.filter(|held| held.0 == path) {
            return Ok(bytes.to_vec());
        }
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

    /// Links are followed, so that none leads a mod out of its folder.
    fn identity(&self, path: &Path) -> PathBuf {
        // The class isn't among the few that have bindings in this build.
        let settings = Engine::singleton().get_singleton("ProjectSettings");
        let real =
            settings.map(|mut own| own.call("globalize_path", &[self.godot_path(path).to_variant()]).to_string());
        DiskFiles.identity(real.as_ref().map_or(path, Path::new))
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
    /// Compiles a `.ledger` file and what it includes. It is `null` only if that file or a mod's can't be read.
    ///
    /// The option `mods` is an array of the paths of mods' `.ledger` files, in order; each may read only what is in its own
    /// folder. With `moddable`, the bundle keeps its source files, for `compile_mods`.
    #[func]
    fn compile(path: GString, #[opt(default = Options::none())] options: Options) -> Fallible<Option<Gd<Self>>> {
        let [mods, moddable] = options.take(["mods", "moddable"])?;
        let mods = mods.map_or(Ok(Vec::new()), |mods| mods.read_items())?;
        let mods = mods.iter().map(|path| path.read("a path")).collect::<Fallible<Vec<GString>>>()?;
        let (path, is_moddable) = (path.to_string(), moddable.map_or(Ok(false), |own| own.read("true or false"))?);
        let (prefix, path) = path.split_at(path.find("://").map_or(0, |start| start + "://".len()));
        Self::run(&GodotFiles { prefix, held: None }, path.as_ref(), &mods, is_moddable)
    }

    /// Builds mods on a bundle that is `moddable`, with no need of its source files.
    #[func]
    fn compile_mods(bundle: Option<Gd<LedgerBundle>>, mods: PackedStringArray) -> Fallible<Option<Gd<Self>>> {
        let bundle = bundle.ok_or_else(|| Failure::new("the bundle is null"))?;
        let (path, bundle) = (Path::new("bundle.lbc"), bundle.bind());
        Self::run(
            &GodotFiles { prefix: "res://", held: Some((path, bundle.bytes.as_slice())) },
            path,
            mods.as_slice(),
            false,
        )
    }
}

impl LedgerBuild {
    fn run(files: &GodotFiles<'_>, path: &Path, mods: &[GString], is_moddable: bool) -> Fallible<Option<Gd<Self>>> {
        let compiler = mods.iter().fold(Compiler::new(files), |compiler, path| compiler.with_mod(path.to_string()));
        let compiled = compiler.moddable(is_moddable).catalog(path)?;
        let bundle = compiled.output.map(|build| LedgerBundle::from_bytes(build.bytes().into())).transpose()?;
        Ok(Some(Gd::from_object(Self {
            bundle: bundle.flatten(),
            diagnostics: compiled.diagnostics.iter().map(|diagnostic| files.describe(diagnostic)).collect(),
            files: compiled.files.iter().map(|path| files.godot_path(path)).collect(),
        })))
    }
}

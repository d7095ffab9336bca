//! What the compiler is asked, and what it answers. `driver` does the compiling.

use std::{fmt, io, path::PathBuf, sync::Arc};

use ledger_vm::Number;

use crate::{
    Diagnostics, Files, model::MakeEdit, sharing::Catalogs, sharing::NamedCatalog, symbols::Symbol, tables::Tables,
};

/// Compiles catalogs and plays that it reads from a [`Files`].
///
/// ```
/// use ledger_compiler::{Compiler, MemoryFiles};
///
/// let files = MemoryFiles::new().with("rules.ledger", "stat Aim\narchetype Scout\n  base Aim 75\n");
/// let compiled = Compiler::new(&files).catalog("rules.ledger")?;
/// assert!(compiled.diagnostics.is_empty());
/// assert!(compiled.into_result()?.bytes().starts_with(b"\x89LBC"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Compiler<'f> {
    pub(crate) files: &'f dyn Files,
    pub(crate) options: Options,
    pub(crate) catalogs: Option<&'f Catalogs>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub optimize: bool,
    pub index: bool,
    pub constants: Vec<(String, Number)>,
    pub bases: Vec<(String, String, Number)>,
    pub durations: Vec<(String, Number)>,
    /// Each with its table, row and column.
    pub cells: Vec<([String; 3], Number)>,
    /// Each with the name that the line gives its unit.
    pub makes: Vec<(String, MakeEdit)>,
    /// The indexes of the battles that they are for.
    pub edited_battles: Vec<usize>,
    pub mods: Vec<PathBuf>,
    pub is_moddable: bool,
}

impl Options {
    pub fn has_overrides(&self) -> bool {
        self.constants.len() + self.bases.len() + self.durations.len() + self.cells.len() > 0
    }
}

impl<'f> Compiler<'f> {
    /// A compiler with optimisation on and no overrides.
    pub fn new(files: &'f dyn Files) -> Self {
        Self { files, options: Options { optimize: true, ..Options::default() }, catalogs: None }
    }

    /// Turns optimisation on or off. The rules mean the same either way, down to their steps and draws.
    pub fn optimize(mut self, optimize: bool) -> Self {
        self.options.optimize = optimize;
        self
    }

    /// Gives a `const` another value.
    pub fn override_const(mut self, name: &str, value: Number) -> Self {
        self.options.constants.push((name.to_owned(), value));
        self
    }

    /// Acts as if `base stat value` were the last line of an archetype, so that its descendants inherit it.
    pub fn override_base(mut self, archetype: &str, stat: &str, value: Number) -> Self {
        self.options.bases.push((archetype.to_owned(), stat.to_owned(), value));
        self
    }

    /// Gives a status's `lasts` line another amount, of the unit that it has.
    #[doc(hidden)]
    pub fn override_duration(mut self, status: &str, amount: Number) -> Self {
        self.options.durations.push((status.to_owned(), amount));
        self
    }

    /// Puts another number in the cell of a table, a row and a column.
    #[doc(hidden)]
    pub fn override_cell(mut self, cell: [&str; 3], value: Number) -> Self {
        self.options.cells.push((cell.map(str::to_owned), value));
        self
    }

    /// Changes the `make` steps that give their units these names, in a play file's `setup` and in the battles of these indexes.
    #[doc(hidden)]
    pub fn edit_makes(mut self, edits: &[(String, MakeEdit)], battles: &[usize]) -> Self {
        (self.options.makes, self.options.edited_battles) = (edits.to_vec(), battles.to_vec());
        self
    }

    /// Loads a mod after the catalog and any earlier mods. It may read only what is in its own folder, and what they have.
    pub fn with_mod(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.mods.push(path.into());
        self
    }

    /// Whether the bundle keeps every file that it is built from, tables too. A game that ships with no source files can then
    /// give it to [`catalog`](Self::catalog), with mods.
    pub fn moddable(mut self, is_moddable: bool) -> Self {
        self.options.is_moddable = is_moddable;
        self
    }

    /// Whether to fill [`Compiled::symbols`].
    #[doc(hidden)]
    pub fn index_symbols(mut self, index: bool) -> Self {
        self.options.index = index;
        self
    }

    /// Takes a play's catalog from these if it is among them, and adds it if not. Its symbols then stay in
    /// [`Compiled::catalog`].
    #[doc(hidden)]
    pub fn sharing(self, catalogs: &'f Catalogs) -> Self {
        Self { catalogs: Some(catalogs), ..self }
    }
}

/// What a run of the compiler found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled<T> {
    /// What was built. It is there exactly when no diagnostic is an error.
    pub output: Option<T>,
    /// The errors and warnings.
    pub diagnostics: Diagnostics,
    /// Every file that was read or looked for: a change to one of them may change the result.
    pub files: Vec<PathBuf>,
    /// Each declaration and each use of a name, by file and then by place, if they were asked for.
    #[doc(hidden)]
    pub symbols: Vec<Symbol>,
    /// For a play file, the catalog that it names.
    #[doc(hidden)]
    pub catalog: Option<Arc<NamedCatalog>>,
    /// The catalog's tables.
    #[doc(hidden)]
    pub tables: Arc<Tables>,
}

impl<T> Compiled<T> {
    /// What was built, or else the diagnostics.
    pub fn into_result(self) -> Result<T, Diagnostics> {
        self.output.ok_or(self.diagnostics)
    }
}

/// A fault in what the compiler was asked to do, rather than in the text.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The file that it was given can't be read.
    Unreadable {
        /// The file.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
    /// An override names nothing in the catalog, or the catalog can't take it or a mod. This holds the message.
    Override(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable { path, cause } => write!(f, "can't read {}: {}", path.display(), describe(cause)),
            Self::Override(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

/// Why a file can't be read, in the same words on every system.
pub(crate) fn describe(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        io::ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        _ => cause.to_string(),
    }
}

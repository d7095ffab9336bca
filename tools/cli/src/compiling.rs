//! Compiling the files that a command was given, and showing what the compiler says.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use ledger_compiler::{Compiled, Compiler, Diagnostic, DiskFiles, Files, Severity, internals::play::PlayFile};
use ledger_sim::{Engine, Limits, Loader, Suite, wording::counted};
use ledger_vm::Bundle;
use serde_json::Value;

use crate::{
    json, output,
    paths::{self, Identities},
    status::{Fault, Status},
    warnings::RunWarnings,
};

/// The diagnostics and faults of a run. A mistake in a catalog is shown once, however many files use it.
#[derive(Default)]
pub struct Problems {
    /// Whether they are kept for `--json` instead of printed.
    is_quiet: bool,
    seen: HashSet<(PathBuf, usize, String)>,
    identities: Identities,
    pub diagnostics: Vec<Diagnostic>,
    pub faults: Vec<String>,
    pub status: Status,
}

impl Problems {
    pub fn new(is_quiet: bool) -> Self {
        Self { is_quiet, ..Self::default() }
    }

    pub fn add_diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            let span = diagnostic.span();
            if !self.seen.insert((self.identities.of(span.path()), span.range().start, diagnostic.message.clone())) {
                continue;
            }
            if !self.is_quiet {
                output::write_stderr(&(diagnostic.render(output::is_stderr_coloured()) + "\n\n"));
            }
            self.status = self.status.max(Status::passed_if(diagnostic.severity != Severity::Error));
            self.diagnostics.push(diagnostic.clone());
        }
    }

    pub fn add_fault(&mut self, fault: Fault) {
        if !self.is_quiet {
            output::error(&fault.message);
        }
        self.status = self.status.max(fault.status);
        self.faults.push(fault.message);
    }

    pub fn count(&self, severity: Severity) -> usize {
        let faults = if severity == Severity::Error { self.faults.len() } else { 0 };
        faults + self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    pub fn diagnostics_json(&self) -> Value {
        self.diagnostics.iter().map(json::diagnostic).collect()
    }
}

/// Prints the diagnostics of one file, and gives what was built.
pub fn built<T>(path: &Path, compiled: Compiled<T>) -> Result<T, Fault> {
    let mut problems = Problems::new(false);
    problems.add_diagnostics(&compiled.diagnostics);
    let errors = counted(problems.count(Severity::Error), "error");
    compiled.output.ok_or_else(|| Fault::content(format!("{} doesn't compile: {errors}", path.display())))
}

/// Compiles a file that should hold plays.
pub fn compile_plays(compiler: &Compiler<'_>, path: &Path) -> Result<Compiled<PlayFile>, Fault> {
    if path.is_file() && (paths::has_extension(path, "ledger") || paths::has_extension(path, "lbc")) {
        let beside = path.with_extension("play");
        let hint =
            if beside.is_file() { format!("did you mean {}?", beside.display()) } else { "name a .play file".into() };
        return Err(Fault::usage(format!("{} holds rules, not plays; {hint}", path.display())));
    }
    Ok(compiler.play(path)?)
}

/// Makes suites as a command's options ask.
pub struct Suites {
    pub loader: Loader,
    limits: Limits,
    pub warnings: Arc<RunWarnings>,
}

impl Suites {
    pub fn new(engine: Engine, limits: Limits) -> Self {
        Self { loader: Loader::new(engine), limits, warnings: Arc::default() }
    }

    pub fn load(&mut self, file: PlayFile) -> Result<Suite, Fault> {
        let catalog = file.catalog_path.clone();
        let suite =
            self.loader.suite(file).map_err(|error| Fault::content(format!("{}: {error}", catalog.display())))?;
        Ok(suite.limits(self.limits).listener(self.warnings.clone()))
    }
}

pub fn load_bundle(path: &Path) -> Result<Bundle, Fault> {
    let bytes = DiskFiles.read(path).map_err(|cause| Fault::file("read", path, &cause))?;
    Bundle::load(&bytes).map_err(|error| Fault::content(format!("{}: {error}", path.display())))
}

/// Read as a catalog, a play would give a page of mistakes.
pub fn refuse_play(source: &Path) -> Result<(), Fault> {
    match crate::paths::has_extension(source, "play") {
        true => Err(Fault::usage(format!("{} is not a catalog's source; name a .ledger file", source.display()))),
        false => Ok(()),
    }
}

/// The bundle that a `.ledger` or `.lbc` file comes to with some mods, and the files that were read for it.
pub fn bundle_of(source: &Path, mods: &crate::options::ModOptions) -> Result<(Bundle, Vec<std::path::PathBuf>), Fault> {
    if crate::paths::has_extension(source, "lbc") && mods.is_empty() {
        return Ok((load_bundle(source)?, vec![source.to_owned()]));
    }
    refuse_play(source)?;
    let compiled = mods.compiler(&DiskFiles).catalog(source)?;
    let files = compiled.files.clone();
    let bundle = Bundle::load(built(source, compiled)?.bytes());
    Ok((bundle.map_err(|error| Fault::content(format!("{}: {error}", source.display())))?, files))
}

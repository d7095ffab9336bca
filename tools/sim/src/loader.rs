//! Loads the catalogs of play files.

use std::{
    path::PathBuf,
    sync::{Arc, Weak},
};

use ledger_compiler::internals::{NamedCatalog, play::PlayFile};
use ledger_vm::{Bundle, LoadError};

use crate::{Coverage, Engine, Suite};

/// Readies play files for an engine. Those that name one catalog share its native code.
#[derive(Debug)]
pub struct Loader {
    engine: Engine,
    equipped: Vec<(Weak<NamedCatalog>, Bundle)>,
    /// If coverage is measured: each catalog's path and its bundle.
    covered: Option<Vec<(PathBuf, Bundle)>>,
}

impl Loader {
    /// One that has loaded nothing yet.
    pub fn new(engine: Engine) -> Self {
        Self { engine, equipped: Vec::new(), covered: None }
    }

    /// One whose suites interpret, and note what runs.
    pub fn covering() -> Self {
        Self { covered: Some(Vec::new()), ..Self::new(Engine::Interpreter) }
    }

    /// What its suites have run so far.
    pub fn coverage(&self) -> Coverage {
        Coverage::of(self.covered.as_deref().unwrap_or_default())
    }

    /// As [`Suite::new`].
    pub fn suite(&mut self, file: PlayFile) -> Result<Suite, LoadError> {
        self.equipped.retain(|(catalog, _)| catalog.strong_count() > 0);
        let bundle = match self.equipped.iter().find(|(catalog, _)| catalog.as_ptr() == Arc::as_ptr(&file.catalog)) {
            Some((_, bundle)) => bundle.clone(),
            None => {
                let bundle = match &mut self.covered {
                    Some(all) => {
                        all.push_mut((file.catalog_path.clone(), Bundle::load_covered(&file.bundle)?)).1.clone()
                    }
                    None => self.engine.equip(file.catalog.bundle()?.clone()),
                };
                self.equipped.push((Arc::downgrade(&file.catalog), bundle.clone()));
                bundle
            }
        };
        Ok(Suite::with_bundle(file, bundle))
    }
}

impl Suite {
    /// Loads the file's catalog.
    pub fn new(file: PlayFile, engine: Engine) -> Result<Self, LoadError> {
        Loader::new(engine).suite(file)
    }
}

//! Links that open a recipe in the playground.

use std::{collections::HashSet, fmt, path::Path, path::PathBuf, str::FromStr};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use ledger_compiler::{DiskFiles, Files};

use crate::{cookbook::Recipe, source_file::SourceFile};

/// Where a playground is served: a web address, or a path from the site.
#[derive(Clone, Debug)]
pub struct Playground(String);

impl Default for Playground {
    /// Where its own `serve` script puts it.
    fn default() -> Self {
        Self("http://127.0.0.1:8137/".to_owned())
    }
}

impl fmt::Display for Playground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for Playground {
    type Err = &'static str;

    fn from_str(address: &str) -> Result<Self, Self::Err> {
        let is_of_web = ["http://", "https://"].iter().any(|scheme| address.starts_with(scheme));
        if address.is_empty() || address.contains('#') || address.contains(':') && !is_of_web {
            return Err("write an address that starts with https://, or a path such as ../playground/, with no #");
        }
        Ok(Self(address.to_owned()))
    }
}

impl Playground {
    /// It holds the files that the page shows, and the plays' maps. A recipe that needs any other has no link.
    pub(crate) fn link(&self, recipe: &Recipe) -> Option<String> {
        let has_extension = |path: &Path, wanted: &[&str]| {
            path.extension().is_some_and(|own| wanted.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
        };
        let tables = recipe.tables().into_iter().map(|table| table.source.path());
        let maps = recipe.plays.iter().flat_map(|plays| &plays.maps).map(PathBuf::as_path);
        let others = tables
            .filter(|path| has_extension(path, &["csv", "tsv"]))
            .chain(maps.filter(|path| has_extension(path, &["txt"])));
        let mut held = HashSet::new();
        let paths = recipe.sources().map(SourceFile::path).chain(others).map(|path| DiskFiles.identity(path));
        let paths = Vec::from_iter(paths.filter(|path| held.insert(path.clone())));
        if recipe.needs.iter().any(|path| path.is_file() && !held.contains(&DiskFiles.identity(path))) {
            return None;
        }

        let folder =
            paths.first()?.ancestors().skip(1).find(|folder| paths.iter().all(|path| path.starts_with(folder)))?;
        let file = |path: &PathBuf| {
            let name = path.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/");
            Some([name, SourceFile::read(path, &[]).ok()?.tokens.source.text().to_owned()])
        };
        let files = serde_json::to_vec(&paths.iter().map(file).collect::<Option<Vec<_>>>()?).ok()?;
        Some(format!(
            "{self}#files={}",
            BASE64_URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(&files, 9))
        ))
    }
}

//! Which lines and bands of the rules the plays have reached.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
};

use ledger_compiler::{DiskFiles, Files, internals::file_beside};
use ledger_vm::Bundle;

/// The files of rules, in the order of their paths. One that several catalogs include is there once.
#[derive(Debug, Default)]
pub struct Coverage(pub Vec<FileCoverage>);

/// For each thing in a file that can run, whether it has.
#[derive(Debug, Default)]
pub struct FileCoverage {
    /// As it was first named.
    pub path: PathBuf,
    /// By number.
    pub lines: BTreeMap<u32, bool>,
    /// By the line of its `outcome`, its place in that table, and its name.
    pub bands: BTreeMap<(u32, usize, String), bool>,
}

impl Coverage {
    pub(crate) fn of(catalogs: &[(PathBuf, Bundle)]) -> Self {
        let mut files = BTreeMap::<_, FileCoverage>::new();
        for (first, bundle) in catalogs {
            let mut known = HashMap::new();
            for (mark, is_reached) in bundle.coverage() {
                let (identity, path) = known.entry(mark.file).or_insert_with(|| {
                    let path = file_beside(first, bundle.file_name(mark.file).unwrap_or_default());
                    (DiskFiles.identity(&path), path)
                });
                let file = files
                    .entry(identity.clone())
                    .or_insert_with(|| FileCoverage { path: path.clone(), ..Default::default() });
                *match mark.band {
                    Some((at, name)) => file
                        .bands
                        .entry((mark.line, at, bundle.catalog().bands[usize::from(name)].clone()))
                        .or_default(),
                    None => file.lines.entry(mark.line).or_default(),
                } |= is_reached;
            }
        }
        Self(files.into_values().collect())
    }
}

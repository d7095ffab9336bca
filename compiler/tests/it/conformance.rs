//! The compiler's share of the conformance suite. The runner's tests run its plays.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ledger_compiler::{Compiler, DiskFiles};

pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance").join(folder);
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    assert!(paths.len() > 20);
    paths.sort();
    paths
}

#[test]
fn every_catalog_and_play_compiles_with_no_warning() {
    for optimize in [true, false] {
        let compiler = Compiler::new(&DiskFiles).optimize(optimize);
        for path in files("", "ledger") {
            assert_eq!(compiler.catalog(&path).unwrap().diagnostics.to_string(), "");
        }
        for path in files("", "play") {
            assert_eq!(compiler.play(&path).unwrap().diagnostics.to_string(), "");
        }
    }
}

#[test]
fn each_mistake_gives_one_error_on_its_line() {
    for path in files("errors", "ledger") {
        let text = fs::read_to_string(&path).unwrap();
        let line: u32 = text.lines().next().unwrap().trim_start_matches("# error on line ").parse().unwrap();
        let compiled = Compiler::new(&DiskFiles).catalog(&path).unwrap();
        let lines: Vec<_> = compiled.diagnostics.iter().map(|diagnostic| diagnostic.span().line()).collect();
        assert_eq!(lines, [line], "{}", path.display());
        assert!(compiled.output.is_none());
    }
}

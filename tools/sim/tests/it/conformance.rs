use std::{
    fs, io,
    path::{Path, PathBuf},
};

use ledger_compiler::{Compiler, DiskFiles, Files, internals::play::PlayFile};
use ledger_sim::{Engine, Suite, Summary};

/// The disk, with some files replaced or added.
struct Edited(Vec<(PathBuf, Vec<u8>)>);

impl Files for Edited {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let edited = self.0.iter().find(|(own, _)| own.file_name() == path.file_name());
        edited.map_or_else(|| DiskFiles.read(path), |(_, bytes)| Ok(bytes.clone()))
    }
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn compile(files: &dyn Files, path: &Path) -> PlayFile {
    Compiler::new(files).play(path).unwrap().into_result().unwrap_or_else(|errors| panic!("{errors}"))
}

fn suite_files() -> Vec<PathBuf> {
    let all = fs::read_dir(repository().join("tests/conformance")).unwrap().map(|entry| entry.unwrap().path());
    let plays: Vec<PathBuf> =
        all.filter(|path| path.extension().is_some_and(|extension| extension == "play")).collect();
    assert!(plays.len() >= 25);
    plays
}

fn assert_passes(suite: Suite) {
    let reports = suite.run();
    let failures: Vec<String> = reports.iter().flat_map(|report| &report.failures).map(ToString::to_string).collect();
    assert!(!reports.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_play_passes_on_each_engine_and_when_traced() {
    for path in suite_files() {
        let file = compile(&DiskFiles, &path);
        for (engine, is_traced) in [(Engine::Interpreter, false), (Engine::Jit, false), (Engine::Auto, true)] {
            assert_passes(Suite::new(file.clone(), engine).unwrap().traced(is_traced));
        }
    }
}

#[test]
fn every_play_passes_with_no_optimisation() {
    for path in suite_files() {
        let file = Compiler::new(&DiskFiles).optimize(false).play(&path).unwrap().into_result().unwrap();
        assert_passes(Suite::new(file, Engine::Interpreter).unwrap());
    }
}

#[test]
fn every_play_passes_from_a_built_bundle() {
    for path in suite_files() {
        let text = fs::read_to_string(&path).unwrap();
        // A bundle has no rows to repeat steps for.
        if text.lines().any(|line| line.trim_start().starts_with("for ")) {
            continue;
        }
        let catalog = text.lines().find(|line| line.starts_with("catalog ")).unwrap();
        let edited = text.replace(catalog, "catalog built.lbc").into_bytes();
        let files = Edited(vec![("built.lbc".into(), compile(&DiskFiles, &path).bundle), (path.clone(), edited)]);
        assert_passes(Suite::new(compile(&files, &path), Engine::Interpreter).unwrap());
    }
}

#[test]
fn changing_any_expected_value_of_the_shot_makes_it_fail() {
    let path = repository().join("content/cookbook/mechanics/odds.play");
    let text = fs::read_to_string(&path).unwrap();
    let summary = |text: &str| {
        let file = compile(&Edited(vec![(path.clone(), text.into())]), &path);
        Summary::from_iter(&Suite::new(file, Engine::Interpreter).unwrap().run()).to_string()
    };
    assert_eq!(summary(&text), "3 plays, 31 steps, all passing");

    let expectations: Vec<&str> = text.lines().filter(|line| line.trim_start().starts_with("expect ")).collect();
    assert_eq!(expectations.len(), 11);
    for line in expectations {
        let changes = [
            ("% from", ".01% from"),
            (" from", ".0001 from"),
            ("sight\"", "sights\""),
            ("CannotAfford", "Blocked"),
            ("done", "refused Dead"),
        ];
        let changed = changes.iter().find(|(old, _)| line.contains(old)).map(|(old, new)| line.replacen(old, new, 1));
        assert_eq!(summary(&text.replace(line, &changed.unwrap())), "3 plays, 31 steps, 1 failing", "{line}");
    }
}

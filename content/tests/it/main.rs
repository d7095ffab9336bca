//! Everything under `content/`, and the examples in the docs, compiles without a warning and passes on both engines.

mod docs;
mod embedding;
mod plays;
mod screens;

use std::path::Path;

use ledger_compiler::{Compiler, Files};
use ledger_sim::{Engine, Suite, Summary};

/// Runs a play file on each engine, and gives the summary.
fn passes(files: &dyn Files, path: &Path) -> String {
    let [interpreted, native] = [Engine::Interpreter, Engine::Jit].map(|engine| {
        let compiled = Compiler::new(files).play(path).unwrap();
        assert!(compiled.diagnostics.is_empty(), "{}", compiled.diagnostics);
        let reports = Suite::new(compiled.output.unwrap(), engine).unwrap().run();
        let failures: Vec<String> = (reports.iter().flat_map(|report| &report.failures))
            .map(|failure| format!("{}: expected {}, found {}", failure.span, failure.expected, failure.found))
            .collect();
        assert!(failures.is_empty(), "on {engine:?}:\n{}", failures.join("\n"));
        assert!(!reports.is_empty(), "{} has no plays", path.display());
        Summary::from_iter(&reports).to_string()
    });
    assert_eq!(interpreted, native);
    interpreted
}

//! What the playground's workers run. Every answer is JSON, whose types are in `../src/protocol.ts`.

mod battle;
mod forecast;

use std::{collections::BTreeMap, path::Path};

use battle::Study;
use ledger_compiler::{Compiler, MemoryFiles, Span, internals::Catalogs, internals::Dialect};
use ledger_lsp::Embedded;
use ledger_sim::{Engine, Failure, PlayReport, Suite};
use ledger_text::reading::dialect_of;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// The files as they are after one edit.
#[wasm_bindgen]
pub struct Project {
    texts: BTreeMap<String, String>,
    editor: Embedded,
    /// Those of the play files that compile, once they are needed.
    suites: Option<BTreeMap<String, Suite>>,
}

fn placed(span: &Span, title: &str) -> Value {
    json!({ "file": span.path(), "line": span.line(), "title": title })
}

fn failure(failure: &Failure) -> Value {
    let excess = failure.excess.as_ref().map_or_else(String::new, |excess| format!("\n{excess}"));
    placed(&failure.span, &format!("expected {}, found {}{excess}", failure.expected, failure.found))
}

fn report(report: &PlayReport) -> String {
    Value::from_iter(report.failures.iter().map(failure)).to_string()
}

impl Project {
    fn suites(&mut self) -> &BTreeMap<String, Suite> {
        self.suites.get_or_insert_with(|| {
            let files = self.texts.iter().fold(MemoryFiles::new(), |files, (path, text)| files.with(path, &text[..]));
            let shared = Catalogs::default();
            let compiler = Compiler::new(&files).sharing(&shared);
            let suite = |path: &String| {
                Some((path.clone(), Suite::new(compiler.play(path).ok()?.output?, Engine::Interpreter).ok()?))
            };
            self.texts.keys().filter(|path| dialect_of(Path::new(path)) == Dialect::Play).filter_map(suite).collect()
        })
    }

    fn suite(&mut self, file: &str) -> Result<&Suite, JsError> {
        self.suites().get(file).ok_or_else(|| JsError::new("the file doesn't compile"))
    }
}

#[wasm_bindgen]
impl Project {
    /// Takes a JSON list of paths and texts.
    #[wasm_bindgen(constructor)]
    pub fn new(files: &str) -> Result<Self, JsError> {
        let texts = BTreeMap::from_iter(serde_json::from_str::<Vec<(String, String)>>(files)?);
        Ok(Self { editor: Embedded::new(texts.clone()), texts, suites: None })
    }

    pub fn diagnostics(&mut self) -> String {
        self.editor.diagnostics().to_string()
    }

    pub fn complete(&mut self, file: &str, line: u32, character: u32) -> String {
        self.editor.complete(file, line, character).to_string()
    }

    pub fn colours(&mut self, file: &str) -> String {
        self.editor.colours(file).to_string()
    }

    pub fn format(&self, file: &str) -> String {
        match ledger_text::format(Path::new(file), self.texts.get(file).map_or(&[], |text| text.as_bytes())) {
            Ok(text) => json!({ "text": text }),
            Err(why) => json!({ "why": why.to_string() }),
        }
        .to_string()
    }

    /// The plays, battles and orders of the files that compile. It runs no rule.
    pub fn outline(&mut self) -> String {
        let (mut plays, mut battles, mut orders) = (Vec::new(), Vec::new(), Vec::new());
        for suite in self.suites().values() {
            let compiled = suite.file();
            plays.extend(compiled.plays.iter().map(|play| placed(&play.span, &play.title)));
            battles.extend(compiled.battles.iter().map(|battle| placed(&battle.play.span, &battle.play.title)));
            orders.extend(suite.order_spans().into_iter().map(|span| placed(span, span.text())));
        }
        json!({ "plays": plays, "battles": battles, "orders": orders }).to_string()
    }

    /// The failures of the play or battle that starts on a line.
    pub fn play(&mut self, file: &str, line: u32) -> Result<String, JsError> {
        let suite = self.suite(file)?;
        Ok(match suite.file().plays.iter().find(|play| play.span.line() == line) {
            Some(play) => report(&suite.run_play(play)),
            None => report(&suite.run_battle(battle::on_line(suite, line)?)),
        })
    }

    /// The forecast of the order on a line.
    pub fn forecast(&mut self, file: &str, line: u32) -> Result<String, JsError> {
        Ok(forecast::of(self.suite(file)?, line).to_string())
    }

    /// The battle that starts on a line, with no trial played yet.
    pub fn study(&mut self, file: &str, line: u32) -> Result<Study, JsError> {
        Study::new(self.suite(file)?, line)
    }
}

//! The pieces of `--json` output that commands share. Fields may be added, but never renamed or removed.

use ledger_compiler::{Diagnostic, Span};
use ledger_sim::Failure;
use serde::Serialize;
use serde_json::{Value, json};

use crate::output;

/// Prints a command's one JSON document.
pub fn print(document: &impl Serialize) {
    output::write(&text(document));
}

pub fn text(document: &impl Serialize) -> String {
    // The stream that drops colours would drop a bare DEL too.
    let text = serde_json::to_string_pretty(document).expect("our documents have only strings and numbers as keys");
    text.replace('\x7f', "\\u007f") + "\n"
}

/// An object with the `file`, `line` and `column` of a span, and then `fields`.
pub fn placed(span: &Span, fields: Value) -> Value {
    let mut object = json!({ "file": span.path().to_string_lossy(), "line": span.line(), "column": span.column() });
    if let (Value::Object(object), Value::Object(fields)) = (&mut object, fields) {
        object.extend(fields);
    }
    object
}

pub fn diagnostic(diagnostic: &Diagnostic) -> Value {
    let span = diagnostic.span();
    let (end_line, end_column) = span.source().position(span.range().end);
    let related = diagnostic.related.iter().map(|label| placed(&label.span, json!({ "label": label.text })));
    let fields = json!({
        "end_line": end_line,
        "end_column": end_column,
        "severity": diagnostic.severity.to_string(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "label": diagnostic.primary.text,
        "hint": diagnostic.hint,
        "related": related.collect::<Value>(),
    });
    placed(span, fields)
}

pub fn failure(failure: &Failure) -> Value {
    let from = failure.note.as_ref().map(|note| json!({ "word": note.word, "text": note.text }));
    let fields =
        json!({ "step": failure.span.text(), "expected": failure.expected, "found": failure.found, "from": from });
    placed(&failure.span, fields)
}

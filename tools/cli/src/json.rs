//! The pieces of `--json` output that commands share. Fields may be added, but never renamed or removed.

use std::io;

use ledger_compiler::{Diagnostic, Span};
use ledger_sim::{Excess, Failure, Place};
use ledger_vm::{Bounds, Fraction};
use serde::Serialize;
use serde_json::{Value, json};

use crate::output;

/// Prints a command's one JSON document, without holding all its text.
pub fn print(document: &impl Serialize) {
    const CHUNK: usize = 1 << 16;
    let mut chunk = String::new();
    write(document, &mut |piece| {
        chunk += piece;
        if chunk.len() > CHUNK {
            output::write(&std::mem::take(&mut chunk));
        }
    });
    output::write(&chunk);
}

/// Gives a document's text in pieces.
pub fn write(document: &impl Serialize, take: &mut dyn FnMut(&str)) {
    struct Pieces<'t>(&'t mut dyn FnMut(&str));
    impl io::Write for Pieces<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            // The stream that drops colours would drop a bare DEL too.
            match String::from_utf8_lossy(bytes) {
                piece if piece.contains('\x7f') => self.0(&piece.replace('\x7f', "\\u007f")),
                piece => self.0(&piece),
            }
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    serde_json::to_writer_pretty(Pieces(take), document).expect("our documents have only strings and numbers as keys");
    take("\n");
}

/// An object with the `file`, `line` and `column` of a span, and then `fields`.
pub fn placed(span: &Span, fields: Value) -> Value {
    joined(json!({ "file": span.path().to_string_lossy(), "line": span.line(), "column": span.column() }), fields)
}

/// The same for a line, which has no `column`.
pub fn at(place: Option<&Place>, fields: Value) -> Value {
    joined(json!({ "file": place.map(|own| own.path.to_string_lossy()), "line": place.map(|own| own.line) }), fields)
}

pub fn joined(mut object: Value, fields: Value) -> Value {
    if let (Value::Object(object), Value::Object(fields)) = (&mut object, fields) {
        object.extend(fields);
    }
    object
}

pub fn diagnostic(diagnostic: &Diagnostic) -> Value {
    let span = diagnostic.span();
    let related = diagnostic.related.iter().map(|label| placed(&label.span, json!({ "label": label.text })));
    let fields = json!({
        "severity": diagnostic.severity.to_string(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "label": diagnostic.primary.text,
        "hint": diagnostic.hint,
        "fix": diagnostic.fix.as_ref().map(|fix| stretch(&fix.span, json!({ "text": fix.text }))),
        "related": related.collect::<Value>(),
    });
    stretch(span, fields)
}

/// As [`placed`], with where it ends.
fn stretch(span: &Span, fields: Value) -> Value {
    let (end_line, end_column) = span.source().position(span.range().end);
    placed(span, joined(json!({ "end_line": end_line, "end_column": end_column }), fields))
}

pub fn failure(failure: &Failure) -> Value {
    let from = failure.note.as_ref().map(|note| json!({ "word": note.word, "text": note.text }));
    let fields = json!({
        "step": failure.span.text(),
        "expected": failure.expected,
        "found": failure.found,
        "from": from,
        "excess": failure.excess.as_ref().map(excess),
    });
    placed(&failure.span, fields)
}

pub fn excess(excess: &Excess) -> Value {
    let rules = excess.rules.iter().map(|(own, place)| {
        at(
            Some(place),
            json!({ "rule": own.name, "runs": own.runs, "queued": own.queued, "steps": own.steps, "work": own.work }),
        )
    });
    let fields = json!({
        "limit": excess.limit.name(),
        "most": excess.most,
        "rules": rules.collect::<Value>(),
        "causes": excess.causes,
        "hint": excess.hint,
    });
    at(excess.place.as_ref(), fields)
}

pub fn exactly(fraction: &Fraction) -> Value {
    json!({ "exact": fraction.to_string(), "value": fraction.to_f64() })
}

pub fn bounds(bounds: &Bounds) -> Value {
    json!({ "low": exactly(bounds.low()), "high": exactly(bounds.high()) })
}

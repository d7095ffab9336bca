//! Code actions: the fixes that are certain, and allowing a warning.

use std::{collections::HashSet, path::Path};

use gen_lsp_types::{Range, TextEdit};
use ledger_compiler::{Diagnostic, Severity};
use ledger_text::reading::{extent, line_at, row_start};
use serde_json::{Value, json};

use crate::{client::Client, diagnostics, places::identity, workspace::Workspace};

pub fn actions(workspace: &mut Workspace, client: &Client, file: &Path, asked: Range) -> Vec<Value> {
    let (analyses, mut seen, mut actions) = (workspace.analyses(file), HashSet::new(), Vec::new());
    for mistake in analyses.iter().flat_map(|analysis| analysis.diagnostics.iter()) {
        let range = workspace.range(file, mistake.span());
        let is_asked = range.start.line <= asked.end.line && asked.start.line <= range.end.line;
        if !is_asked || identity(mistake.span().path()) != file || !seen.insert((mistake.span().range(), mistake.code))
        {
            continue;
        }
        let fix = mistake.fix.as_ref().map(|fix| {
            let title = if fix.text.is_empty() {
                format!("Delete `{}`", fix.span.text().trim())
            } else {
                format!("Write `{}`", fix.text)
            };
            (title, TextEdit { range: workspace.range(file, &fix.span), new_text: fix.text.clone() })
        });
        let allowing =
            allowance(workspace, file, mistake).map(|edit| (format!("Allow {} on this line", mistake.code), edit));
        for ((title, edit), is_preferred) in
            [(fix, true), (allowing, false)].into_iter().filter_map(|own| Some((own.0?, own.1)))
        {
            actions.push(json!({
                "title": title,
                "kind": "quickfix",
                "isPreferred": is_preferred,
                "diagnostics": [{ "range": range, "code": mistake.code, "message": diagnostics::words(mistake) }],
                "edit": client.edit(workspace, [(file.to_owned(), vec![edit])].into()),
            }));
        }
    }
    actions
}

/// A comment on a row of its own, above a warning's line.
fn allowance(workspace: &Workspace, file: &Path, mistake: &Diagnostic) -> Option<TextEdit> {
    let tokens = workspace.tokens(file).filter(|_| mistake.severity == Severity::Warning)?;
    let (text, start) =
        (tokens.source.text(), extent(&tokens, &tokens.lines[line_at(&tokens, mistake.span().range().start)?]).start);
    let new_text = format!("# allow {}\n{}", mistake.code, &text[row_start(text, start)..start]);
    Some(TextEdit { range: workspace.positions(file, &tokens.source).range(start..start), new_text })
}

//! Draws a diagnostic for a terminal.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Label, Severity};

/// The most bytes of one line that are drawn after a mark starts.
const WIDEST: usize = 400;

pub(super) fn render(diagnostic: &Diagnostic, colour: bool) -> String {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let primary = &diagnostic.primary;
    let (near, far): (Vec<_>, Vec<_>) = diagnostic.related.iter().partition(|label| {
        let (a, b) = (&label.span, &primary.span);
        std::sync::Arc::ptr_eq(a.source(), b.source()) && a.range().start.abs_diff(b.range().start) < 100 * WIDEST
    });
    let marks = near.into_iter().map(|label| (AnnotationKind::Context, label));
    let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code))
        .element(snippet(std::iter::once((AnnotationKind::Primary, primary)).chain(marks).collect()))
        .elements(far.into_iter().map(|label| snippet(vec![(AnnotationKind::Context, label)])));
    if let Some(hint) = &diagnostic.hint {
        // A message is drawn as it stands, so a designer's control characters must not reach the terminal.
        group = group.element(Level::HELP.with_name("hint").message(hint.replace(char::is_control, " ")));
    }
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group])
}

/// The lines that hold `marks`, which are all in one file. Only those lines are handed over, so that a message costs
/// the same in a file of any size.
fn snippet(marks: Vec<(AnnotationKind, &Label)>) -> Snippet<'_, Annotation<'_>> {
    let source = marks[0].1.span.source();
    let text = source.text();
    let line_end = |start: usize| text.floor_char_boundary(source.line_range(start).end.min(start + WIDEST));
    let marked = |label: &Label| -> Range<usize> {
        let range = label.span.range();
        range.start..range.end.min(line_end(range.start))
    };
    let starts = || marks.iter().map(|(_, label)| label.span.range().start);
    let start = source.line_range(starts().min().unwrap_or(0)).start;
    let end = line_end(starts().max().unwrap_or(0));
    let annotations = marks.iter().map(|(kind, label)| {
        let range = marked(label);
        kind.span(range.start - start..range.end - start).label((!label.text.is_empty()).then_some(&*label.text))
    });
    Snippet::source(&text[start..end])
        .line_start(source.line(start) as usize)
        .path(source.path().display().to_string().replace(char::is_control, " "))
        .annotations(annotations)
}

//! The formatter. It changes only white space, and reads its own output back to be sure of that.

use std::{fmt, iter::Peekable, path::Path, slice};

use ledger_compiler::{
    Diagnostics,
    internals::{Head, Kind, Line, Token, Tokens},
};
use unicode_width::UnicodeWidthStr;

use crate::{
    reading::{dialect_of, extent, head_of, margin, row_start, tokens_of},
    spacing::spaces,
};

const INDENT: &str = "  ";
/// The least room between a line and the comment at its end.
const COMMENT_GAP: usize = 2;

/// Why a file was left as it is.
#[derive(Debug)]
pub enum FormatError {
    /// It has mistakes of syntax, so its blocks can only be guessed.
    Syntax(Diagnostics),
    /// The formatted text would read differently, from this line on.
    Unfaithful(u32),
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax(_) => f.write_str("it has mistakes of syntax"),
            Self::Unfaithful(line) => write!(f, "line {line} would read differently once formatted; try rewording it"),
        }
    }
}

impl std::error::Error for FormatError {}

/// The file at `path`, which holds `bytes`, in the one style. It keeps Windows line ends if its first line has one.
pub fn format(path: &Path, bytes: &[u8]) -> Result<String, FormatError> {
    let (before, diagnostics) = Tokens::read(path, bytes, dialect_of(path));
    if diagnostics.has_errors() {
        return Err(FormatError::Syntax(diagnostics));
    }
    let text = join(&Writer::rows(&before), if ends_lines_as_windows(bytes) { "\r\n" } else { "\n" });
    let (after, diagnostics) = Tokens::read(path, text.as_bytes(), dialect_of(path));
    match first_difference(&before, &after).or_else(|| diagnostics.has_errors().then(|| diagnostics[0].span().line())) {
        Some(line) => Err(FormatError::Unfaithful(line)),
        None => Ok(text),
    }
}

fn ends_lines_as_windows(bytes: &[u8]) -> bool {
    let first = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    first.ends_with(b"\r\n") || first.ends_with(b"\r\0\n")
}

/// The first line of `before` whose tokens, depth or comments `after` doesn't have.
fn first_difference(before: &Tokens, after: &Tokens) -> Option<u32> {
    let spelled = |file: &Tokens, token: Token| (token.kind, file.text(token).to_owned());
    let meaning = |file: &Tokens| {
        let lines = file.lines.iter().map(|line| (line.depth, tokens_of(file, line)));
        let comments = file.comments.iter().map(|comment| (0, slice::from_ref(comment)));
        let pieces = lines.chain(comments).map(|(depth, tokens)| {
            (tokens[0].range().start, (depth, tokens.iter().map(|&token| spelled(file, token)).collect::<Vec<_>>()))
        });
        pieces.collect::<Vec<_>>()
    };
    let (old, new) = (meaning(before), meaning(after));
    let differing = old.iter().zip(&new).find(|(old, new)| old.1 != new.1).map(|(old, _)| old.0);
    let offset = differing.or((old.len() != new.len()).then_some(before.source.text().len()))?;
    Some(before.source.position(offset).0)
}

/// A row of the output. A comment on a row of its own is its `code`.
#[derive(Default)]
struct Row<'f> {
    code: String,
    comment: Option<&'f str>,
}

/// The comments that end neighbouring rows line up.
fn join(rows: &[Row<'_>], line_end: &str) -> String {
    let mut text = String::new();
    for run in rows.chunk_by(|a, b| a.comment.is_some() && b.comment.is_some()) {
        let widest = run.iter().map(|row| row.code.width()).max().unwrap_or(0);
        for row in run {
            text += &row.code;
            if let Some(comment) = row.comment {
                text += &" ".repeat(widest - row.code.width() + COMMENT_GAP);
                text += comment;
            }
            text += line_end;
        }
    }
    text
}

struct Writer<'f> {
    file: &'f Tokens,
    comments: Peekable<slice::Iter<'f, Token>>,
    rows: Vec<Row<'f>>,
    /// Where the last token or comment ended in the source.
    written: usize,
    /// The last line and those whose blocks it is in, outermost first.
    open: Vec<&'f Line>,
}

impl<'f> Writer<'f> {
    fn rows(file: &'f Tokens) -> Vec<Row<'f>> {
        let comments = file.comments.iter().peekable();
        let mut writer = Self { file, comments, rows: Vec::new(), written: 0, open: Vec::new() };
        for line in &file.lines {
            writer.comments_before(extent(file, line).start, |writer, at| writer.comment_depth(at, Some(line)));
            writer.line(line);
            writer.open.truncate(line.depth);
            writer.open.push(line);
        }
        writer.comments_before(usize::MAX, |writer, at| writer.comment_depth(at, None));
        writer.rows
    }

    fn line(&mut self, line: &Line) {
        let tokens = tokens_of(self.file, line);
        // A continued row stands clear of the line's own block.
        let continued = |brackets: usize| line.depth + if brackets == 0 { 0 } else { brackets + 1 };
        let mut brackets = 0_usize;
        for (index, (&token, is_spaced)) in tokens.iter().zip(spaces(tokens)).enumerate() {
            self.comments_before(token.range().start, |_, _| continued(brackets));
            brackets = brackets.saturating_sub(usize::from(token.kind == Kind::Close));
            if index == 0 || self.breaks_before(token) > 0 {
                self.start_row(token, continued(brackets));
            } else {
                self.push(token, if is_spaced { " " } else { "" });
            }
            brackets += usize::from(matches!(token.kind, Kind::Open | Kind::CallOpen));
        }
    }

    fn comments_before(&mut self, end: usize, depth: impl Fn(&Self, usize) -> usize) {
        while let Some(&comment) = self.comments.next_if(|comment| comment.range().start < end) {
            let is_alone = self.breaks_before(comment) > 0;
            match self.rows.last_mut() {
                Some(row) if !is_alone => {
                    row.comment = Some(self.file.text(comment));
                    self.written = comment.range().end;
                }
                _ => self.start_row(comment, depth(self, comment.range().start)),
            }
        }
    }

    /// A comment goes with the line below it, unless it is indented further. Then it ends a block above.
    fn comment_depth(&self, at: usize, next: Option<&Line>) -> usize {
        let text = self.file.source.text();
        let margin_of = |line: &Line| margin(text, extent(self.file, line).start);
        let own = text[row_start(text, at)..at].chars().count();
        let (least, next_margin) = next.map_or((0, 0), |line| (line.depth, margin_of(line)));
        let Some(&last) = self.open.last().filter(|_| own > next_margin) else { return least };
        let takes_block = head_of(self.file, last).is_none_or(|head| {
            head.block().is_some() || matches!(head, Head::Plan | Head::Map | Head::Table | Head::For)
        });
        if takes_block && own > margin_of(last) {
            return last.depth + 1;
        }
        self.open.iter().rfind(|line| margin_of(line) <= own).map_or(least, |line| line.depth.max(least))
    }

    fn breaks_before(&self, token: Token) -> usize {
        self.file.source.text()[self.written..token.range().start].matches('\n').count()
    }

    fn start_row(&mut self, token: Token, depth: usize) {
        if self.breaks_before(token) > 1 && !self.rows.is_empty() {
            self.rows.push(Row::default());
        }
        self.rows.push(Row::default());
        self.push(token, &INDENT.repeat(depth));
    }

    fn push(&mut self, token: Token, gap: &str) {
        if let Some(row) = self.rows.last_mut() {
            row.code.extend([gap, self.file.text(token)]);
        }
        self.written = token.range().end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_proof_notices_each_kind_of_change() {
        let read = |text: &str| Tokens::read(Path::new("a.ledger"), text.as_bytes(), dialect_of(Path::new("a"))).0;
        let original = "ability A\n  if true\n    cancel\n    deal 1 to holder # ouch\n";
        let difference = |from: &str, to: &str| first_difference(&read(original), &read(&original.replace(from, to)));
        assert_eq!(difference("  ", "\t"), None);
        assert_eq!(difference("    deal", "  deal"), Some(4));
        assert_eq!(difference("true", "false"), Some(2));
        assert_eq!(difference("ouch", "ow"), Some(4));
        assert_eq!(difference("# ouch", ""), Some(5));
    }
}

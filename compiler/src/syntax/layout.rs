//! Joins continued lines, and reads each line's depth from its indentation.

use std::ops::Range;

use super::{
    Kind, Pos, Token,
    lexer::{Lexed, Row, is_invisible},
};
use crate::{
    diagnostic::{Code, Sink},
    limits,
};

/// The deepest indentation. A table takes two levels for one of nesting, and a declaration and its rule take two more.
pub(super) const DEEPEST: usize = 2 * limits::NESTING + 4;

/// A line, with the lines that continue it.
#[derive(Clone, Debug)]
pub struct Line {
    /// Its tokens, as indices. There is at least one.
    pub tokens: Range<usize>,
    /// How many blocks its indentation puts it in.
    pub indent: usize,
    /// How many blocks it is in, counting those of flat tables.
    pub depth: usize,
    /// Whether a mistake in its tokens has been reported.
    pub(crate) broken: bool,
    /// Whether its indentation is only a guess, as is that of the rest of its declaration.
    pub(crate) has_bad_indent: bool,
}

pub(super) fn arrange(text: &str, file: u32, lexed: &Lexed, sink: &mut Sink) -> Vec<Line> {
    let Lexed { tokens, rows, .. } = lexed;
    // The brackets open after each row, and the fewest open after that row or any later one.
    let open: Vec<i64> = rows
        .iter()
        .scan(0, |open, row| {
            *open += opened(&tokens[row.tokens.clone()]);
            Some(*open)
        })
        .collect();
    let mut fewest = open.clone();
    for index in (1..rows.len()).rev() {
        fewest[index - 1] = fewest[index - 1].min(fewest[index]);
    }

    let mut indents = Indents { levels: Vec::new(), has_bad_indent: false };
    let mut lines = Vec::new();
    let mut first = 0;
    while first < rows.len() {
        let before = first.checked_sub(1).map_or(0, |previous| open[previous]);
        let closes = fewest[first] <= before;
        let mut last = first;
        while last + 1 < rows.len() && open[last] > before && (closes || runs_on(tokens, &rows[last])) {
            last += 1;
        }
        let range = rows[first].tokens.start..rows[last].tokens.end;
        let mut broken = rows[first..=last].iter().any(|row| row.broken);
        let start = tokens[range.start].pos(file);
        if !broken && !closes {
            let bracket = unclosed(&tokens[range.clone()]).map_or(start, |token| token.pos(file));
            sink.report(Code::UnclosedBracket, bracket, "this `(` is never closed").hint("add the `)` that ends it");
            broken = true;
        } else if !broken && range.len() > limits::LINE_TOKENS {
            let message = format!("this line has more than {} words and signs", limits::LINE_TOKENS);
            sink.report(Code::Limit, start, message).hint("split it into several lines");
            broken = true;
        }
        let indent = indents.depth(text, Pos { file, start: rows[first].start, end: start.start }, start, sink);
        lines.push(Line { tokens: range, indent, depth: indent, broken, has_bad_indent: indents.has_bad_indent });
        first = last + 1;
    }
    lines
}

/// How many more brackets `tokens` open than they close.
fn opened(tokens: &[Token]) -> i64 {
    tokens.iter().map(|token| i64::from(token.kind == Kind::Open) - i64::from(token.kind == Kind::Close)).sum()
}

/// Whether a row was meant to go on, judged by the signs at the break. It limits the harm of a `(` that never closes.
fn runs_on(tokens: &[Token], row: &Row) -> bool {
    let is_sign =
        |token: Token| matches!(token.kind, Kind::Plus | Kind::Minus | Kind::Star | Kind::Slash | Kind::Comma);
    let (last, next) = (tokens[row.tokens.end - 1], tokens[row.tokens.end]);
    is_sign(last) || is_sign(next) || last.kind == Kind::Open || next.kind == Kind::Close
}

fn unclosed(tokens: &[Token]) -> Option<Token> {
    let mut open = Vec::new();
    for &token in tokens {
        match token.kind {
            Kind::Open => open.push(token),
            Kind::Close => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}

struct Indents {
    /// The indentation of each open block, with its first line.
    levels: Vec<(String, Pos)>,
    has_bad_indent: bool,
}

impl Indents {
    fn depth(&mut self, text: &str, margin: Pos, line: Pos, sink: &mut Sink) -> usize {
        let visible = text[margin.range()].chars().filter(|&character| !is_invisible(character));
        let indent: String = visible.map(|character| if character == '\t' { '\t' } else { ' ' }).collect();
        // The top level is wherever the first line stands, so a file that is indented as a whole still reads.
        if self.levels.first().is_none_or(|(top, _)| top.starts_with(&indent)) {
            self.levels.clear();
            self.levels.push((indent, line));
            self.has_bad_indent = false;
            return 0;
        }
        if self.has_bad_indent {
            return 1;
        }
        if let Some(depth) = self.levels.iter().position(|(level, _)| *level == indent) {
            self.levels.truncate(depth + 1);
            return depth;
        }
        let (innermost, neighbour) = &self.levels[self.levels.len() - 1];
        if indent.starts_with(innermost) {
            if self.levels.len() <= DEEPEST {
                self.levels.push((indent, line));
                return self.levels.len() - 1;
            }
            super::mistakes::too_deep(line, sink);
        } else if innermost.starts_with(&indent) {
            sink.report(Code::Indentation, line, "this line doesn't line up with any block above it")
                .related(*neighbour, "the block before it is indented this far")
                .hint("indent it exactly as far as the other lines of its block");
        } else {
            let tab_here = indent.bytes().zip(innermost.bytes()).any(|pair| pair == (b'\t', b' '));
            let (here, there) = if tab_here { ("tabs", "spaces") } else { ("spaces", "tabs") };
            sink.report(
                Code::TabsAndSpaces,
                line,
                format!("this line is indented with {here}, but its block with {there}"),
            )
            .related(*neighbour, format!("indented with {there}"))
            .hint("editors give tabs different widths, so use only tabs or only spaces in one declaration");
        }
        self.has_bad_indent = true;
        1
    }
}

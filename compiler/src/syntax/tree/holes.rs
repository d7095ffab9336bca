//! Finds the uses of a `for`'s row among tokens, and in a string.

use ledger_vm::format::template::{self, Part};

use crate::{
    diagnostic::Sink,
    syntax::{
        Head, Key, Kind, Pos, Token,
        ast::{Hole, Maker, Reading, RowField},
        lexer, tagger,
    },
};

/// `tokens` with each use of a row, from the index `first` on, as one word; and those uses, each after its index.
pub(super) fn collapse<'a>(
    make: Maker<'a>,
    rows: &[&str],
    tokens: &[Token],
    first: usize,
) -> (Vec<Token>, Vec<(usize, Hole<'a>)>) {
    let name = |token: &Token| make.name(token.start, token.end);
    let row_of = |token: &Token| rows.iter().rposition(|&row| token.kind == Kind::Word && row == name(token).text);
    let (mut collapsed, mut holes, mut rest) = (Vec::new(), Vec::new(), tokens);
    while let [token, after @ ..] = rest {
        let row = row_of(token).filter(|_| collapsed.len() >= first);
        let is = |at: usize, kind| after.get(at).is_some_and(|own| own.kind == kind);
        let (field, length) = match row {
            Some(_) if is(0, Kind::Dot) && is(1, Kind::Word) => (RowField::Column(name(&after[1]), token.end), 3),
            Some(_)
                if is(0, Kind::Dot)
                    && is(1, Kind::Open)
                    && is(3, Kind::Close)
                    && let Some(other) = row_of(&after[2]) =>
            {
                (RowField::NamedBy(other), 5)
            }
            _ => (RowField::Name, 1),
        };
        let whole = Token { end: rest[length - 1].end, ..*token };
        let hole = |row| (collapsed.len(), Hole { pos: whole.pos(make.file), row, field, reading: Reading::Value });
        holes.extend(row.map(hole));
        collapsed.push(whole);
        rest = &rest[length..];
    }
    (collapsed, holes)
}

/// The place and the tokens of the inside of each `{…}` of a string. Its mistakes are reported once it has been filled in.
pub(super) fn interpolations_in(make: Maker<'_>, string: Token) -> impl Iterator<Item = (Pos, Vec<Token>)> {
    template::parts(make.slice(string.start, string.end)).filter_map(move |(at, part)| {
        let Part::Number(source) = part else { return None };
        let pos = make.pos(string.start + at as u32, string.start + (at + source.len()) as u32);
        Some((pos, lexer::lex_interpolation(make.text, pos, &mut Sink::default()).0))
    })
}

/// The uses of rows in a string of a `title`, a `text` or a `note`, as `head` says. Only a text has expressions.
pub(crate) fn holes_in_string<'a>(make: Maker<'a>, rows: &[&str], string: Token, head: Head) -> Vec<Hole<'a>> {
    let mut holes = Vec::new();
    for (pos, tokens) in interpolations_in(make, string) {
        let (tokens, found) = collapse(make, rows, &tokens, 0);
        match found[..] {
            [(_, hole)] if tokens.len() == 1 && (head != Head::Text || !matches!(hole.field, RowField::Name)) => {
                holes.push(Hole { pos: make.pos(pos.start - 1, pos.end + 1), reading: Reading::InText, ..hole });
            }
            _ if head == Head::Text => {
                let line = tagger::tag_interpolation(make.text, pos, &tokens);
                holes.extend(found.into_iter().map(|(index, hole)| match hole.field {
                    RowField::Name => Hole { reading: Reading::Name, ..hole },
                    _ => Hole { reading: reading_in_expression(make.text, &line, 1 + index), ..hole },
                }));
            }
            _ => {}
        }
    }
    holes
}

/// How a cell is read that stands at `index` of a line, where an expression may.
pub(super) fn reading_in_expression(text: &str, line: &[Token], index: usize) -> Reading {
    let is_called = line.get(index + 1).is_some_and(|next| next.kind == Kind::CallOpen);
    match line[..index].last() {
        Some(previous) if previous.kind == Kind::Dot => Reading::Field,
        _ if is_called || is_named_argument(text, &line[..index]) => Reading::Name,
        _ if is_condition(line, index) => Reading::Condition,
        _ => Reading::Value,
    }
}

/// Whether what follows `before` is an argument that a built-in function takes as a name.
fn is_named_argument(text: &str, before: &[Token]) -> bool {
    let (mut brackets, mut commas) = (0, 0);
    for pair in before.windows(2).rev() {
        match (pair[1].kind, brackets) {
            (Kind::CallOpen, 0) => {
                return matches!((&text[pair[0].range()], commas), ("fact", 0) | ("has" | "is" | "cooldown", 1));
            }
            (Kind::Open, 0) => break,
            (Kind::Open | Kind::CallOpen, _) => brackets -= 1,
            (Kind::Close, _) => brackets += 1,
            (Kind::Comma, 0) => commas += 1,
            _ => {}
        }
    }
    false
}

/// Whether the token at `index`, with any brackets of its own, is all of a condition.
fn is_condition(line: &[Token], index: usize) -> bool {
    let pairs = line[..index].iter().rev().zip(&line[index + 1..]);
    let brackets = pairs.take_while(|(open, close)| open.kind == Kind::Open && close.kind == Kind::Close).count();
    let previous = line[..index - brackets].last().map(|own| own.kind);
    let next = line.get(index + brackets + 1).map(|own| own.kind);
    let opens = matches!(previous, Some(Kind::Head(Head::If | Head::Requires | Head::While | Head::Expect)))
        || matches!(previous, Some(Kind::Key(Key::If | Key::Not | Key::And | Key::Or | Key::Where | Key::Until)));
    let is_joined = matches!(next, Some(Kind::Key(Key::And | Key::Or)));
    opens && matches!(next, None | Some(Kind::Close | Kind::Comma | Kind::Key(_)))
        || is_joined && matches!(previous, Some(Kind::Open | Kind::CallOpen))
}

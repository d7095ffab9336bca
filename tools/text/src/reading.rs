//! Small questions about a file's tokens.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    ops::Range,
    path::{Path, PathBuf},
};

use ledger_compiler::internals::{Dialect, Head, Kind, Line, Token, Tokens};

/// The kind of file that a path names.
pub fn dialect_of(path: &Path) -> Dialect {
    let is_play = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("play"));
    if is_play { Dialect::Play } else { Dialect::Catalog }
}

/// Whether a path names a `.ledger` or a `.play`.
pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|own| ["ledger", "play"].iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Those of some `items` that no other reads, widest first, since a part of a catalog needn't make sense alone. `files` gives an
/// item's own file, and all that it reads.
pub fn outermost<T, F: Ord>(items: impl IntoIterator<Item = T>, mut files: impl FnMut(&T) -> (F, Vec<F>)) -> Vec<T> {
    let (mut items, mut covered) =
        (Vec::from_iter(items.into_iter().map(|item| (files(&item), item))), BTreeSet::new());
    items.sort_by_key(|((_, read), _)| Reverse(read.len()));
    let keep = |((own, read), item)| {
        let is_outermost = !covered.contains(&own);
        covered.extend(read);
        is_outermost.then_some(item)
    };
    items.into_iter().filter_map(keep).collect()
}

/// The offset at which the row that holds `offset` starts.
pub fn row_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

/// How many spaces and tabs start the row that holds `offset`, not counting any after `offset`.
pub fn margin(text: &str, offset: usize) -> usize {
    text[row_start(text, offset)..offset].chars().take_while(|character| character.is_whitespace()).count()
}

/// A line's tokens. There is at least one.
pub fn tokens_of<'f>(file: &'f Tokens, line: &Line) -> &'f [Token] {
    &file.tokens[line.tokens.clone()]
}

/// A line's bytes, from its first token to its last.
pub fn extent(file: &Tokens, line: &Line) -> Range<usize> {
    file.tokens[line.tokens.start].range().start..file.tokens[line.tokens.end - 1].range().end
}

/// The word of the language that starts a line, past any `early`, `late`, `replace` or `extend`.
pub fn head_of(file: &Tokens, line: &Line) -> Option<Head> {
    match *tokens_of(file, line) {
        [_, Token { kind: Kind::Head(head), .. }, ..] | [Token { kind: Kind::Head(head), .. }, ..] => Some(head),
        _ => None,
    }
}

/// The index of the last line that starts at or before `offset`.
pub fn line_at(file: &Tokens, offset: usize) -> Option<usize> {
    file.lines.partition_point(|line| extent(file, line).start <= offset).checked_sub(1)
}

/// The index of the last line in the block of the line at `index`, or `index` if it has no block.
pub fn block_end(file: &Tokens, index: usize) -> usize {
    index + file.lines[index + 1..].iter().take_while(|line| line.depth > file.lines[index].depth).count()
}

/// A string's text without its quotes, or any other token's text.
pub fn unquoted(file: &Tokens, token: Token) -> &str {
    let mut characters = file.text(token).chars();
    if token.kind == Kind::Text {
        characters.next();
        characters.next_back();
    }
    characters.as_str()
}

/// The files that the `include` and `catalog` lines name, each with the token that names it.
pub fn named_files(file: &Tokens) -> impl Iterator<Item = (Token, PathBuf)> {
    file.lines.iter().filter_map(|line| match *tokens_of(file, line) {
        [Token { kind: Kind::Head(Head::Include | Head::Catalog), .. }, name]
            if matches!(name.kind, Kind::Text | Kind::Path) =>
        {
            path_of(file, name)
        }
        _ => None,
    })
}

/// The file that a `table` line names, with the token that names it.
pub fn table_file(file: &Tokens, line: &Line) -> Option<(Token, PathBuf)> {
    let name = tokens_of(file, line).iter().find(|own| own.kind == Kind::Text);
    path_of(file, *name.filter(|_| head_of(file, line) == Some(Head::Table))?)
}

fn path_of(file: &Tokens, name: Token) -> Option<(Token, PathBuf)> {
    Some((name, file.source.path().parent()?.join(unquoted(file, name).replace('\\', "/"))))
}

/// A comment's text, without its `#`.
pub fn remark(comment: &str) -> &str {
    comment.trim_start_matches('#').trim()
}

/// The rows of comment straight above a line, and then the comment at its end, less what allows warnings.
pub fn remarks_on<'f>(file: &'f Tokens, line: &Line) -> Vec<&'f str> {
    let (text, extent) = (file.source.text(), extent(file, line));
    let above = text[..row_start(text, extent.start)].lines().rev().map(str::trim_start);
    let mut remarks: Vec<_> = above.take_while(|row| row.starts_with('#')).collect();
    remarks.reverse();
    remarks.extend(text[extent.end..].lines().next().map(str::trim_start).filter(|end| end.starts_with('#')));
    let is_allowance = |comment: &str| !ledger_compiler::internals::allowed_codes(comment).0.is_empty();
    let prose = |comment: &'f str| match comment.rfind('#').filter(|_| is_allowance(comment)) {
        Some(at) => Some(remark(&comment[..at])).filter(|own| !own.is_empty()),
        None => Some(remark(comment)),
    };
    remarks.into_iter().filter_map(prose).collect()
}

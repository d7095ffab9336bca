//! Text to syntax.
//!
//! ```text
//! lexer    splits each physical line into tokens
//! layout   joins continued lines and gives each line its depth
//! tagger   decides, from its place in the line, whether a word is the language's or the designer's
//! grammar  parses one line
//! tree     nests the lines, flat tables included
//! ```
//!
//! A mistake spoils one line, so the rest of the file is still read.

mod allowing;
pub(crate) mod ast;
mod habits;
mod heads;
mod keys;
mod layout;
mod lexer;
pub(crate) mod literal;
mod mistakes;
mod tagger;
mod token;
mod tree;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/syntax/grammar.rs"
);

use std::sync::Arc;

pub(crate) use self::token::outermost;
pub(crate) use allowing::Allowances;
pub use allowing::allowed_codes;
use bumpalo::Bump;
pub use heads::{FORMS, Form, Head, Home};
pub use keys::Key;
pub use layout::Line;
pub(crate) use mistakes::decimal_comma;
pub use tagger::AGGREGATES;
pub use token::{Kind, Token};
pub(crate) use tree::holes_in_string;

pub(crate) use crate::source::Pos;
use crate::{Source, diagnostic::Code, diagnostic::Sink, text};

/// Which kind of file a text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A `.ledger`.
    Catalog,
    /// A `.play`.
    Play,
}

/// One file's tokens and lines. Every character outside its tokens and comments is white space.
#[derive(Clone, Debug)]
pub struct Tokens {
    /// The decoded text.
    pub source: Arc<Source>,
    /// In order, with the language's words told from names.
    pub tokens: Vec<Token>,
    /// Those between the braces of each `text`, in order. Each is also part of its string's token.
    pub inner: Vec<Token>,
    /// Each from its `#` to the end of its line, in order.
    pub comments: Vec<Token>,
    /// Each line that has tokens, with its continuations.
    pub lines: Vec<Line>,
}

impl Tokens {
    /// A token's text.
    pub fn text(&self, token: Token) -> &str {
        &self.source.text()[token.range()]
    }

    /// The tokens between the braces of a string.
    pub fn inside(&self, string: Token) -> &[Token] {
        let before = |offset| self.inner.partition_point(|token| token.start < offset);
        &self.inner[before(string.start)..before(string.end)]
    }

    pub(crate) fn within(&self, pos: Pos) -> &[Token] {
        let [outer, inner] = [&self.tokens, &self.inner].map(|tokens| {
            let first = tokens.partition_point(|token| token.start < pos.start);
            &tokens[first..tokens.partition_point(|token| token.start < pos.end).max(first)]
        });
        if outer.is_empty() { inner } else { outer }
    }

    /// The text at `pos` on one line, the same however the file was spaced and saved.
    pub(crate) fn written(&self, pos: Pos) -> String {
        let mut written = String::new();
        let mut previous: Option<Token> = None;
        for &token in self.within(pos) {
            if let Some(previous) = previous {
                let hugs = matches!(previous.kind, Kind::Open | Kind::CallOpen) || token.kind == Kind::Close;
                written.extend((previous.end < token.start && !hugs).then_some(' '));
            }
            written.push_str(&self.spelling(token));
            previous = Some(token);
        }
        written
    }

    /// As [`written`](Self::written), but it keeps the lines and their depths, so that it parses again.
    pub(crate) fn written_block(&self, pos: Pos) -> String {
        let mut written = String::new();
        let mut end = pos.start;
        let first = self.lines.partition_point(|line| self.tokens[line.tokens.end - 1].start < pos.start);
        for line in self.lines[first..].iter().take_while(|line| self.tokens[line.tokens.start].start < pos.end) {
            for &token in self.tokens[line.tokens.clone()].iter().filter(|token| token.start >= pos.start) {
                let gap = &self.source.text()[end as usize..token.start as usize];
                match gap.matches('\n').count() {
                    0 => written.extend((!gap.is_empty()).then_some(' ')),
                    breaks => written += &("\n".repeat(breaks) + &" ".repeat(line.indent)),
                }
                written.push_str(&self.spelling(token));
                end = token.end;
            }
        }
        written
    }

    fn spelling(&self, token: Token) -> std::borrow::Cow<'_, str> {
        if token.kind == Kind::Minus { "-".into() } else { text::composed(self.text(token)) }
    }
}

/// `is_generated` is for text that the compiler has written.
pub(crate) fn parse<'a>(
    arena: &'a Bump,
    source: Arc<Source>,
    file: u32,
    (dialect, is_generated): (Dialect, bool),
    sink: &mut Sink,
) -> (Tokens, tree::Built<'a>) {
    let text = &*arena.alloc_str(source.text());
    let lexed = lexer::lex(text, file, dialect, sink);
    let lines = layout::arrange(text, file, &lexed, sink);
    let mut tokens = Tokens { source, tokens: lexed.tokens, inner: Vec::new(), comments: lexed.comments, lines };
    let built = tree::build(ast::Maker { arena, text, file }, &mut tokens, (dialect, is_generated), sink);
    (tokens, built)
}

/// Reads a text that is one expression.
pub(crate) fn parse_expression<'a>(
    arena: &'a Bump,
    source: Arc<Source>,
    file: u32,
    sink: &mut Sink,
) -> (Tokens, Option<ast::Expr<'a>>) {
    let (make, mut tokens) = (ast::Maker { arena, text: arena.alloc_str(source.text()), file }, Vec::new());
    let pos = make.pos(0, make.text.len() as u32);
    if make.text.chars().all(lexer::is_space) {
        sink.report(Code::Syntax, pos, "this expression is empty").hint("write one such as `3d6 + 2`");
    }
    let expression = tree::expression(make, pos, tagger::Shape::Expression, &mut tokens, sink);
    (Tokens { source, tokens, inner: Vec::new(), comments: Vec::new(), lines: Vec::new() }, expression)
}

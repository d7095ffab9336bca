//! Parses what stands between the braces of a `text`.

use ledger_vm::format::template::{self, Part};

use super::{Tree, holes::holes_in_string, holes::interpolations_in};
use crate::{
    diagnostic::{Code, Sink},
    syntax::{
        Head, Kind, Pos, Token,
        ast::{Expr, Form, Line, Maker},
        grammar::LineParser,
        lexer, mistakes, tagger,
        tagger::Shape,
    },
};

const HINT: &str = "a number is written as in `{holder.Might * 2}`, and a brace that is only shown as `{{` or `}}`";

impl<'a> Tree<'a, '_> {
    /// Finishes a `title`, a `text` or a `note`, whose string is its last token. Other lines stay as they are.
    pub(super) fn look_into_string(&mut self, line: Line<'a>) -> Line<'a> {
        let string = self.tokens().last().copied().filter(|last| last.kind == Kind::Text);
        let Some(((head, _), string)) = line.describes().zip(string) else { return line };
        match line {
            _ if !self.rows.is_empty() => {
                self.holes.extend(holes_in_string(self.make, &self.rows, string, head));
                let numbers = interpolations_in(self.make, string).filter(|_| head == Head::Text);
                numbers.for_each(|(pos, tokens)| {
                    self.file.inner.extend(&tagger::tag_interpolation(self.make.text, pos, &tokens)[1..])
                });
            }
            Line::Text(words, _) => return Line::Text(words, self.numbers(string)),
            _ => {}
        }
        line
    }

    fn numbers(&mut self, string: Token) -> &'a [Expr<'a>] {
        let (make, mut numbers) = (self.make, Vec::new());
        for (at, part) in template::parts(make.slice(string.start, string.end)) {
            let pos = |text: &str| make.pos(string.start + at as u32, string.start + (at + text.len()) as u32);
            let (number, pos) = match part {
                Part::Words(_) => continue,
                Part::Number(source) => (self.number(pos(source)), pos(source)),
                Part::Stray(brace) => {
                    self.sink.report(Code::Syntax, pos(brace), format!("this `{brace}` has no partner")).hint(HINT);
                    return make.list(vec![make.expr(string.start, Form::Broken, string.end)]);
                }
            };
            numbers.push(number.unwrap_or_else(|| make.expr(pos.start, Form::Broken, pos.end)));
        }
        make.list(numbers)
    }

    fn number(&mut self, pos: Pos) -> Option<Expr<'a>> {
        if self.make.slice(pos.start, pos.end).chars().all(lexer::is_space) {
            let braces = self.make.pos(pos.start - 1, pos.end + 1);
            self.sink.report(Code::Syntax, braces, "these braces are empty").hint(HINT);
        }
        expression(self.make, pos, Shape::Headed(Head::Text), &mut self.file.inner, self.sink)
    }
}

/// Parses an expression that has no line of its own, and adds its tokens. A mistake's hint shows an example of `shape`.
pub(crate) fn expression<'a>(
    make: Maker<'a>,
    pos: Pos,
    shape: Shape,
    all: &mut Vec<Token>,
    sink: &mut Sink,
) -> Option<Expr<'a>> {
    let (tokens, is_broken) = lexer::lex_interpolation(make.text, pos, sink);
    let line = tagger::tag_interpolation(make.text, pos, &tokens);
    all.extend(&line[1..]);
    if tokens.is_empty() || is_broken {
        return None;
    }
    match LineParser::new().parse(make, line.iter().map(|token| (token.start, token.kind, token.end))) {
        Ok(&Line::Seed(number)) => return Some(number),
        Ok(_) => {}
        Err(error) => mistakes::syntax(make, &line, shape, error, sink),
    }
    None
}

//! Reads `table` and `for`, and finds in the lines under a `for` where its row goes.

use std::ops::Range;

use lalrpop_util::ParseError;

use super::{
    Tree,
    holes::{collapse, reading_in_expression},
};
use crate::{
    diagnostic::Code,
    syntax::{
        Head, Home, Key, Kind, Token,
        ast::{Hole, Line, Name, Node, Reading, RowField},
        tagger::{self, Shape},
    },
};

impl<'a> Tree<'a, '_> {
    /// Whether the next line is a `for`, where a band or an ability could have that name.
    pub(super) fn is_for(&self) -> bool {
        matches!(*self.tokens(), [first, _, third, _, ..] if self.text(first) == "for" && self.text(third) == "in")
    }

    /// Reads a `for`, and its block as `block` does.
    pub(super) fn repeated(&mut self, block: impl FnOnce(&mut Self) -> &'a [Node<'a>]) -> Node<'a> {
        let (errors, rows) = (self.sink.error_count, self.rows.len());
        let line = match *self.tokens() {
            [_, row, word, table, ref rest @ ..]
                if [row, table].iter().all(|own| own.kind == Kind::Word)
                    && self.text(word) == "in"
                    && (rest.is_empty() || rest.len() > 1 && self.text(rest[0]) == "where") =>
            {
                let test = rest.get(1).zip(rest.last()).map(|(first, last)| self.make.pos(first.start, last.end));
                Some(Line::For(self.name(row), self.name(table), test))
            }
            _ => None,
        };
        let range = self.file.lines[self.next].tokens.clone();
        tagger::tag(&mut self.file.tokens[range.clone()], self.make.text, Shape::Headed(Head::For), Home::Catalog);
        if let Some(Line::For(row, _, test)) = line {
            self.rows.push(row.text);
            let tokens = self.file.tokens[range].to_vec();
            let holes = collapse(self.make, &self.rows, &tokens[if test.is_some() { 5 } else { 4 }..], 0).1;
            self.holes.extend(holes.into_iter().map(|own| own.1));
        }
        let mut node = self.read_by_hand(Some(Head::For), line, Head::For.form().example);
        self.depth += 1;
        node.block = block(self);
        self.depth -= 1;
        self.rows.truncate(rows);
        if node.block.is_empty() && !node.damaged {
            let report = self.sink.report(Code::MissingBlock, node.pos, "this `for` has no block");
            report.hint("put its lines below it, indented deeper");
        }
        node.damaged |= self.sink.error_count > errors || node.block.iter().any(|line| line.damaged);
        node
    }

    /// Reads a line under a `table`.
    pub(super) fn table_line(&mut self) -> Node<'a> {
        let tokens = self.tokens().to_vec();
        let is_text = |token: &Token| token.kind == Kind::Text;
        let text = |token: &Token| self.make.string(token.start, token.end);
        let line = match (self.text(tokens[0]), &tokens[1..]) {
            ("name", [header]) if is_text(header) => Some(Line::NameColumn(text(header))),
            ("sheet", [name]) if is_text(name) => Some(Line::Sheet(text(name))),
            ("empty", texts @ [_, ..]) if texts.iter().all(is_text) => {
                Some(Line::Empty(self.make.list(texts.iter().map(text).collect())))
            }
            ("column", [name, rest @ ..]) if name.kind == Kind::Word => {
                let header = rest.first().filter(|own| is_text(own));
                let default = match &rest[usize::from(header.is_some())..] {
                    [] => header.map(|_| None),
                    [word, ..] if self.text(*word) != "else" => None,
                    [_, only] if is_text(only) => Some(Some(text(only))),
                    [_, first, ..] => Some(Some(self.make.name(first.start, tokens[tokens.len() - 1].end))),
                    [_] => None,
                };
                default.map(|default| Line::Column(self.name(*name), header.map(text), default))
            }
            _ => None,
        };
        let example = r#"name "id" | column Power ["base power"] [else 0] | empty "NA" "-" | sheet "Moves""#;
        let range = self.file.lines[self.next].tokens.clone();
        tagger::tag(&mut self.file.tokens[range], self.make.text, Shape::TableLine, Home::Catalog);
        self.read_by_hand(None, line, example)
    }

    /// Passes a line that the grammar doesn't read, and reports it if it is `None`.
    pub(super) fn read_by_hand(&mut self, head: Option<Head>, line: Option<Line<'a>>, example: &str) -> Node<'a> {
        let (tokens, is_broken) = (self.tokens(), self.file.lines[self.next].broken);
        let pos = self.make.pos(tokens[0].start, tokens[tokens.len() - 1].end);
        if line.is_none() && !is_broken {
            let report = self.sink.report(Code::Syntax, pos, "this line has a part missing, or one too many");
            report.hint(format!("such a line looks like `{example}`"));
        }
        self.file.lines[self.next].depth = self.depth;
        self.next += 1;
        let line = line.filter(|_| !is_broken);
        Node { line: line.unwrap_or(Line::Broken), damaged: line.is_none(), ..Node::broken(head, pos) }
    }

    fn name(&self, token: Token) -> Name<'a> {
        self.make.name(token.start, token.end)
    }

    /// Tags a line that is under a `for`, notes its holes, and gives the tokens that stand for it in the grammar.
    /// `first` is the index of the word that `shape` is about.
    pub(super) fn template(&mut self, first: usize, shape: Shape, home: Home, tokens: Range<usize>) -> Vec<Token> {
        let tokens = &self.file.tokens[tokens];
        let (mut plain, holes) =
            collapse(self.make, &self.rows, tokens, if let Shape::Headed(_) = shape { first + 1 } else { 0 });
        let text = self.make.text;
        let tagged = |plain: &[Token]| {
            let mut tagged = plain.to_vec();
            tagger::tag(&mut tagged[first..], text, shape, home);
            tagged
        };
        for (index, hole) in holes {
            let line = tagged(&plain);
            // In `after 2 s`, a row called `s` isn't meant.
            if line[index].kind == Kind::Word {
                let (reading, kind) = self.reading(&line, index, shape, hole.field);
                plain[index].kind = kind;
                self.holes.push(Hole { reading, ..hole });
            }
        }
        tagged(&plain)
    }

    /// What the grammar allows after `before`.
    fn expected(&self, before: &[Token], shape: Shape) -> Vec<String> {
        let kinds = shape.marker().into_iter().map(|marker| (0, marker, 0));
        let is_prefix = |own: &&Token| matches!(own.kind, Kind::Head(Head::Replace | Head::Extend));
        let stream = kinds.chain(before.iter().skip_while(is_prefix).map(|token| (token.start, token.kind, token.end)));
        match self.parser.parse(self.make, stream.chain([(0, Kind::Invalid, 0)])) {
            Err(ParseError::UnrecognizedToken { token: (_, Kind::Invalid, _), expected }) => expected,
            _ => Vec::new(),
        }
    }

    /// How the hole at `index` is read, and the kind of token that can stand for it.
    fn reading(&self, line: &[Token], index: usize, shape: Shape, field: RowField<'a>) -> (Reading, Kind) {
        let expected = self.expected(&line[..index], shape);
        let allows = |name: &str| expected.iter().any(|own| own.trim_matches('"') == name);
        let (previous, next) = (line[..index].last().map(|own| own.kind), line.get(index + 1).map(|own| own.kind));
        let is_of = |heads: &[Head]| matches!(shape, Shape::Headed(head) if heads.contains(&head));
        let is_carried = is_of(&[Head::Carries]) && matches!(next, Some(Kind::Comma | Kind::Key(Key::In)));
        let goes_on = matches!(next, Some(Kind::Plus | Kind::Minus | Kind::Star | Kind::Slash | Kind::Dot))
            || matches!(next, Some(Kind::Key(Key::Seconds | Key::Ticks | Key::Turns)));
        let is_coordinate = previous == Some(Kind::Key(Key::At))
            && matches!(next, Some(Kind::Word | Kind::Number | Kind::Minus))
            && (next != Some(Kind::Word) || !is_of(&[Head::Expect]));
        let reading = match field {
            _ if allows("Quoted") && !allows("Word") => return (Reading::Text, Kind::Text),
            _ if allows("Quoted") && is_of(&[Head::Note, Head::Expect]) && next.is_none() => {
                return (Reading::Note, Kind::Text);
            }
            RowField::Name => Reading::Name,
            _ if allows("InSeconds") && !goes_on => return (Reading::Bare, Kind::Seconds),
            _ if allows("Digits") && (!allows("Word") || is_coordinate) => {
                return (if allows("(") { Reading::Value } else { Reading::Bare }, Kind::Number);
            }
            _ if previous == Some(Kind::Dot) => Reading::Field,
            _ if is_of(&[Head::Target, Head::Renew, Head::Metric]) && !allows("(") => Reading::Words,
            _ if is_carried
                || !allows("(") && self.expected(&line[..=index], shape).iter().any(|own| own == "\",\"") =>
            {
                Reading::Names
            }
            _ if !allows("(") => Reading::Name,
            _ => reading_in_expression(self.make.text, line, index),
        };
        (reading, Kind::Word)
    }
}

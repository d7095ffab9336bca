//! Parses each line and nests it under its head.

mod holes;
mod tables;
mod templates;
mod texts;

pub(crate) use self::{holes::holes_in_string, texts::expression};
use super::{
    Dialect, Head, Home, Kind, Pos, Token, Tokens,
    ast::{Form, Hole, Line, Maker, Name, Node},
    grammar::LineParser,
    habits,
    layout::DEEPEST,
    mistakes,
    tagger::{self, Shape},
};
use crate::diagnostic::{Code, Sink};

pub(crate) struct Built<'a> {
    /// The top-level lines.
    pub nodes: &'a [Node<'a>],
    /// In the order of the text.
    pub holes: &'a [Hole<'a>],
    /// The words of broken lines that may have been meant as declarations.
    pub maybe_declared: Vec<&'a str>,
}

/// `is_generated` is for text that the compiler has written.
pub(super) fn build<'a>(
    make: Maker<'a>,
    file: &mut Tokens,
    (dialect, is_generated): (Dialect, bool),
    sink: &mut Sink,
) -> Built<'a> {
    let (parser, (maybe_declared, rows, holes)) = (LineParser::new(), Default::default());
    let (next, depth, dismisses) = (0, 0, false);
    let mut tree =
        Tree { make, file, dialect, is_generated, sink, parser, next, depth, dismisses, maybe_declared, rows, holes };
    let nodes = tree.statements(0, if dialect == Dialect::Play { Home::PlayFile } else { Home::Catalog }, false);
    Built { nodes, holes: make.list(tree.holes), maybe_declared: tree.maybe_declared }
}

struct Tree<'a, 't> {
    make: Maker<'a>,
    file: &'t mut Tokens,
    dialect: Dialect,
    is_generated: bool,
    sink: &'t mut Sink,
    parser: LineParser,
    /// The first line that hasn't been read.
    next: usize,
    /// How many blocks that line is in.
    depth: usize,
    /// Whether `dismiss` is a statement in the flat table that is being read, rather than a last band.
    dismisses: bool,
    maybe_declared: Vec<&'a str>,
    /// The row of each `for` that the next line is under.
    rows: Vec<&'a str>,
    holes: Vec<Hole<'a>>,
}

impl<'a> Tree<'a, '_> {
    fn is_at(&self, indent: usize) -> bool {
        self.file.lines.get(self.next).is_some_and(|line| line.indent == indent)
    }

    fn tokens(&self) -> &[Token] {
        &self.file.tokens[self.file.lines[self.next].tokens.clone()]
    }

    fn text(&self, token: Token) -> &'a str {
        &self.make.text[token.range()]
    }

    /// The lines at `indent`, up to the next band if they are in a flat table.
    fn statements(&mut self, indent: usize, home: Home, flat: bool) -> &'a [Node<'a>] {
        let mut nodes = Vec::new();
        while self.is_at(indent) && !(flat && self.is_band()) {
            nodes.push(self.statement(indent, home, flat));
        }
        self.make.list(nodes)
    }

    fn statement(&mut self, indent: usize, home: Home, flat: bool) -> Node<'a> {
        let (line, errors) = (self.next, self.sink.error_count);
        let has_bad_indent = indent == 0 && self.has_bad_indent();
        if self.text(self.tokens()[0]) == "for" && !has_bad_indent && self.depth < DEEPEST {
            return match self.is_generated {
                true => self.pass_marker(),
                false => {
                    let node = self.repeated(|tree| tree.statements(indent + 1, home, false));
                    self.explain(line, &node, home);
                    node
                }
            };
        }
        let mut node = self.headed(home);
        if self.explain(line, &node, home) {
            node = Node::broken(None, node.pos);
        }
        self.depth += 1;
        node.block = match node.head {
            _ if has_bad_indent => self.skip(indent),
            _ if self.depth > DEEPEST => {
                mistakes::too_deep(node.pos, self.sink);
                self.skip(indent.saturating_sub(1))
            }
            Some(Head::Outcome) if self.is_at(indent + 1) => self.bands(indent + 1, node.line),
            Some(Head::Outcome) if node.head.is_some_and(|head| head.fits(home)) => {
                self.flat_bands(indent, node.line, flat)
            }
            Some(Head::Else) if Head::While.fits(home) => self.skip(indent),
            Some(Head::Plan) => self.lines_of(Shape::PlanLine, indent + 1),
            Some(Head::Table) => self.lines_of(Shape::TableLine, indent + 1),
            Some(Head::Map) => self.lines_of(Shape::MapLine, indent + 1),
            _ if matches!(node.line, Line::EachTrial) => self.statements(indent + 1, Home::Play, false),
            Some(head) if let Some(inner) = head.block() => self.statements(indent + 1, inner, false),
            _ if node.damaged => self.skip(indent),
            _ => self.no_block(indent, home, node.pos),
        };
        self.depth -= 1;
        node.damaged |= has_bad_indent || self.sink.error_count > errors || node.block.iter().any(|line| line.damaged);
        node
    }

    /// Looks for a habit behind the mistake of a line that has been read, and says whether its first word misleads.
    fn explain(&mut self, line: usize, node: &Node<'a>, home: Home) -> bool {
        let tokens = &self.file.tokens[self.file.lines[line].tokens.clone()];
        node.damaged && habits::explain(self.make, tokens, (home, self.dialect), self.sink)
    }

    /// Whether the declaration that starts at the next line has a mistake of indentation.
    fn has_bad_indent(&self) -> bool {
        self.file.lines[self.next + 1..].iter().take_while(|line| line.indent > 0).any(|line| line.has_bad_indent)
    }

    /// Passes over the lines deeper than `indent`, unread.
    fn skip(&mut self, indent: usize) -> &'a [Node<'a>] {
        while self.file.lines.get(self.next).is_some_and(|line| line.indent > indent) {
            self.note_maybe_declared(Head::of(self.text(self.tokens()[0]), self.dialect));
            self.next += 1;
        }
        &[]
    }

    fn no_block(&mut self, indent: usize, home: Home, head: Pos) -> &'a [Node<'a>] {
        if self.is_at(indent + 1) {
            let first = self.tokens()[0];
            let fits = Head::of(self.text(first), self.dialect).is_some_and(|head| head.fits(home));
            let hint = if fits { "line it up with the line above" } else { "a line only goes on while a `(` is open" };
            self.sink
                .report(
                    Code::Indentation,
                    first.pos(self.make.file),
                    "this line is indented, but the one above takes no block",
                )
                .related(head, "this takes no block")
                .hint(hint);
        }
        self.skip(indent)
    }

    fn lines_of(&mut self, shape: Shape, indent: usize) -> &'a [Node<'a>] {
        let mut lines = Vec::new();
        while self.is_at(indent) {
            let line = match shape {
                Shape::TableLine => self.table_line(),
                Shape::PlanLine if self.is_generated && self.is_pass_marker() => self.pass_marker(),
                _ if self.is_for() && self.depth < DEEPEST => self.repeated(|tree| tree.lines_of(shape, indent + 1)),
                Shape::PlanLine if self.is_let() => self.line(Shape::Headed(Head::Let), Home::Statements, false),
                _ => self.line(shape, Home::Battle, false),
            };
            self.no_block(indent, Home::PlayFile, line.pos);
            lines.push(line);
        }
        self.make.list(lines)
    }

    /// `for` and `for end`, which the compiler writes around a pass that has locals.
    fn is_pass_marker(&self) -> bool {
        self.tokens().len() <= 2 && self.tokens().iter().zip(["for", "end"]).all(|(&own, word)| self.text(own) == word)
    }

    fn pass_marker(&mut self) -> Node<'a> {
        self.read_by_hand(Some(Head::For), Some(Line::Pass(self.tokens().len() == 1)), "")
    }

    /// Whether a line of a plan is a `let`, rather than an order of an ability with that name.
    fn is_let(&self) -> bool {
        matches!(*self.tokens(), [first, _, sign, ..] if self.text(first) == "let" && sign.kind == Kind::Equal)
    }

    /// Reads a line that starts with a word of the language.
    fn headed(&mut self, home: Home) -> Node<'a> {
        let line = &self.file.lines[self.next];
        let tokens = &self.file.tokens[line.tokens.clone()];
        let head_at = |index: usize| Head::of(self.text(*tokens.get(index)?), self.dialect);
        let known = match (head_at(0), head_at(1)) {
            (Some(first), Some(head)) if first.may_precede(head) => Some(head),
            (first, _) => first,
        };
        let first = head_at(0).filter(|own| matches!(own, Head::Replace | Head::Extend));
        let other = first.and_then(|_| head_at(1)).filter(|other| other.fits(Home::Catalog));
        let head = match known {
            None if !line.broken => mistakes::unknown_line(self.make, tokens, home, self.dialect, self.sink),
            _ => known,
        };
        let Some(head) = head else {
            let pos = self.make.pos(tokens[0].start, tokens[tokens.len() - 1].end);
            self.note_maybe_declared(None);
            self.next += 1;
            return Node::broken(None, pos);
        };
        let pos = tokens[0].pos(self.make.file);
        if first == Some(head) && head.fits(home) {
            if let Some(other) = other {
                mistakes::unchangeable([head, other], pos.to(tokens[1].pos(pos.file)), self.sink);
            }
            self.note_maybe_declared(None);
            if other.is_none() {
                return self.read_by_hand(None, None, head.form().example);
            }
            self.next += 1;
            return Node::broken(None, pos);
        }
        let is_of_files = matches!(head, Head::Include | Head::Table | Head::Catalog) && !self.rows.is_empty();
        let fits = head.fits(home) && first.is_none_or(|first| first.fits(home)) && !is_of_files;
        if is_of_files {
            let message = format!("`{}` can't stand in a `for`", head.form().word);
            self.sink.report(Code::Misplaced, pos, message).hint("files are read before any row is");
        } else if !fits {
            mistakes::misplaced(first.unwrap_or(head), pos, home, self.sink);
            self.note_maybe_declared(Some(head));
        }
        let node = self.line(Shape::Headed(head), home, known.is_none() || !fits);
        if fits { node } else { Node { line: Line::Broken, ..node } }
    }

    /// Reads the next line. If it is `faulty`, its one mistake has been reported already.
    fn line(&mut self, shape: Shape, home: Home, faulty: bool) -> Node<'a> {
        let make = self.make;
        self.file.lines[self.next].depth = self.depth;
        let (mut range, is_broken) = (self.file.lines[self.next].tokens.clone(), self.file.lines[self.next].broken);
        let faulty = faulty || is_broken;
        let head = if let Shape::Headed(head) = shape { Some(head) } else { None };
        let note = self.tokens().last().filter(|last| last.kind == Kind::Note && head == Some(Head::Expect));
        let note = note.map(|note| note.pos(make.file));
        range.end -= usize::from(note.is_some());
        let first = Head::of(self.text(self.tokens()[0]), self.dialect)
            .filter(|first| head.is_some_and(|head| first.may_precede(head)));
        first.inspect(|&first| self.file.tokens[range.start].kind = Kind::Head(first));
        let (prefix, skipped) =
            (first.filter(|own| matches!(own, Head::Replace | Head::Extend)), usize::from(first.is_some()));
        let pos = make.pos(self.tokens()[0].start, self.file.tokens[range.end - 1].end);
        let template = (!self.rows.is_empty()).then(|| {
            let tagged = self.template(skipped, shape, home, range.clone());
            let is_same = |own: &&Token, token: &Token| {
                own.end == token.end && !matches!(own.kind, Kind::Text | Kind::Number | Kind::Seconds)
            };
            for token in &mut self.file.tokens[range.clone()] {
                let own = tagged.binary_search_by_key(&token.start, |own| own.start).ok().map(|at| &tagged[at]);
                token.kind = own.filter(|own| is_same(own, token)).map_or(token.kind, |own| own.kind);
            }
            tagged
        });
        if template.is_none() {
            tagger::tag(&mut self.file.tokens[range.start + skipped..range.end], make.text, shape, home);
        }
        let tokens = &template.as_deref().unwrap_or(&self.file.tokens[range])[usize::from(prefix.is_some())..];
        let marker = shape.marker().map(|marker| (pos.start, marker, pos.start));
        let stream = marker.into_iter().chain(tokens.iter().map(|token| (token.start, token.kind, token.end)));
        let parsed = match (!is_broken).then(|| self.parser.parse(make, stream)) {
            Some(Ok(parsed)) => Some(self.look_into_string(*parsed)),
            Some(Err(error)) if !faulty => {
                mistakes::syntax(make, tokens, shape, error, self.sink);
                None
            }
            _ => None,
        };
        let line = parsed.unwrap_or_else(|| self.salvage(head.filter(|_| prefix.is_none()), pos));
        self.next += 1;
        Node { line, head, prefix, pos, note, block: &[], damaged: faulty || parsed.is_none() }
    }

    /// As much of a broken line as lets its block be checked and its name be used.
    fn salvage(&mut self, head: Option<Head>, pos: Pos) -> Line<'a> {
        let broken = self.make.expr(pos.start, Form::Broken, pos.end);
        let untitled = Name { text: "", pos };
        let second = self.tokens().get(1).filter(|token| token.kind == Kind::Word);
        let line = match (head, second.map(|token| self.make.name(token.start, token.end))) {
            (Some(Head::If), _) => Line::If(broken),
            (Some(Head::Else), _) => Line::Else(Some(broken)),
            (Some(Head::Repeat), _) => Line::Repeat(broken),
            (Some(Head::Outcome), _) => Line::Outcome { draws: false, value: broken },
            (Some(Head::Play), _) => Line::Play(untitled),
            (Some(Head::Battle), _) => Line::Battle(untitled),
            (Some(Head::Let | Head::Make), Some(name)) => Line::Let(name, broken),
            (Some(Head::Const), Some(name)) => Line::Const(name, broken),
            (Some(Head::Stat), Some(name)) => Line::Stat(name, &[], None),
            (Some(Head::Pool), Some(name)) => Line::Pool(name, broken, &[]),
            (Some(Head::Ability), Some(name)) => Line::Ability(name),
            (Some(Head::Status), Some(name)) => Line::Status(name, &[]),
            (Some(Head::Archetype | Head::Thing), Some(name)) => Line::Archetype(name, &[]),
            _ => Line::Broken,
        };
        if !matches!(line, Line::Let(..) | Line::Const(..) | Line::Pool(..)) {
            self.note_maybe_declared(head);
        }
        line
    }

    /// Notes the words that the next line may have been meant to declare, so that their uses aren't reported too.
    fn note_maybe_declared(&mut self, head: Option<Head>) {
        let count = match head {
            Some(
                Head::Let
                | Head::Make
                | Head::Formula
                | Head::Routine
                | Head::Const
                | Head::Pool
                | Head::Archetype
                | Head::Thing,
            ) => 2,
            Some(Head::Choose) => 3,
            Some(head) if !head.fits(Home::Catalog) => 0,
            _ => usize::MAX,
        };
        let words = self.tokens().iter().take(count).filter(|token| token.kind == Kind::Word);
        let words: Vec<_> = words.map(|token| self.make.name(token.start, token.end).text).collect();
        self.maybe_declared.extend(words);
    }
}

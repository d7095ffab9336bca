//! Judges the `where` of a `for`. Strings and empty cells are its own matter, and the checker works out the rest.

use super::Expander;
use crate::{
    check,
    diagnostic::Code,
    session::Writing,
    syntax::{Dialect, Key, Kind, Pos, Token, ast::Hole, ast::Line, ast::Node, literal, outermost},
    tables::{Fault, is_same_text, truth},
};

fn is_comparison(kind: Kind) -> bool {
    matches!(kind, Kind::Equal | Kind::Unequal | Kind::Less | Kind::AtMost | Kind::Greater | Kind::AtLeast)
}

impl<'a> Expander<'a, '_> {
    /// Whether the present row passes. After a mistake it doesn't.
    pub(super) fn admits(&mut self, test: Pos) -> bool {
        let tokens = self.session.tokens(test).within(test).to_vec();
        self.judge(&tokens, test, 0) == Some(true)
    }

    /// `around` is where a part that is missing is reported.
    fn judge(&mut self, mut tokens: &[Token], around: Pos, depth: usize) -> Option<bool> {
        let Some(pos) = extent(tokens, around.file).filter(|_| depth <= crate::limits::NESTING) else {
            let report =
                self.session.sink.report(Code::Syntax, around, "a part of this `where` is missing, or nested too deep");
            report.hint("it is a condition, such as `m.Class != \"status\" and m.Power > 0`");
            return None;
        };
        let is_choice = tokens[0].kind == Kind::Key(Key::If);
        for (word, decides) in [(Key::Or, true), (Key::And, false)].into_iter().filter(|_| !is_choice) {
            let is_word = |kind| kind == Kind::Key(word);
            if outermost(tokens, is_word).is_some() {
                while let Some(at) = outermost(tokens, is_word) {
                    if self.judge(&tokens[..at], pos, depth + 1)? == decides {
                        return Some(decides);
                    }
                    tokens = &tokens[at + 1..];
                }
                return self.judge(tokens, pos, depth + 1);
            }
        }
        match (tokens[0].kind, outermost(tokens, is_comparison).filter(|_| !is_choice)) {
            (Kind::Key(Key::Not), _) => self.judge(&tokens[1..], pos, depth + 1).map(|holds| !holds),
            (_, Some(at)) => self.compare([&tokens[..at], &tokens[at + 1..]], tokens[at].kind, pos),
            (Kind::Open, _) if outermost(tokens, |_| true) == Some(tokens.len() - 1) => {
                self.judge(&tokens[1..tokens.len() - 1], pos, depth + 1)
            }
            _ => match self.lone_hole(pos).map(|hole| self.cell_of(hole)) {
                Some(None) => None,
                Some(Some((pass, column))) if let Some(holds) = truth(pass.text(column)) => Some(holds),
                _ => self.work_out(pos),
            },
        }
    }

    fn lone_hole(&self, pos: Pos) -> Option<&'a Hole<'a>> {
        self.holes_in(pos).first().filter(|hole| hole.pos == pos)
    }

    fn compare(&mut self, sides: [&[Token]; 2], sign: Kind, pos: Pos) -> Option<bool> {
        let is_string = |side: &[Token]| matches!(side, [only] if only.kind == Kind::Text);
        let holes = sides.map(|side| self.lone_hole(extent(side, pos.file)?));
        let is_equality = matches!(sign, Kind::Equal | Kind::Unequal);
        let mut texts = Vec::new();
        for (side, hole) in sides.into_iter().zip(holes) {
            texts.extend(match hole {
                Some(hole) => {
                    let (pass, column) = self.cell_of(hole)?;
                    let report = |fault| pass.report(self.session, column, hole.pos, Code::Cell, fault);
                    Fault::of_any(pass.text(column)).map_err(report).ok()?;
                    Some(pass.text(column).to_owned())
                }
                None if side.is_empty() => return self.judge(side, pos, 0),
                None => is_string(side).then(|| literal::unquote(self.session.tokens(pos).text(side[0]))),
            });
        }
        // Two cells are compared as words unless they are numbers, as when a row is matched with a cell that names it.
        let has_words = texts.iter().flat_map(|text| text.split(' ')).any(|word| word.starts_with(char::is_alphabetic));
        match &texts[..] {
            [a, b] if is_equality && sides.into_iter().any(is_string) => {
                Some(is_same_text(a.trim(), b.trim()) == (sign == Kind::Equal))
            }
            [a, b] if is_equality && has_words => {
                Some(is_same_text(&self.tables.name_for(a), &self.tables.name_for(b)) == (sign == Kind::Equal))
            }
            _ if sides.into_iter().any(is_string) => {
                let report =
                    self.session.sink.report(Code::Type, pos, "a string is compared with a cell, by `=` or `!=`");
                report.hint("write it as in `m.Class = \"status\"`");
                None
            }
            _ => {
                for hole in self.holes_in(pos) {
                    if self.cell_of(hole).map(|(pass, column)| pass.text(column).is_empty())? {
                        return Some(false);
                    }
                }
                self.work_out(pos)
            }
        }
    }

    fn work_out(&mut self, pos: Pos) -> Option<bool> {
        /// About the bytes of text that take as long as one more file does.
        const FILE_COST: usize = 100;
        let mut writing = Writing::default();
        writing.row = self.passes.last().map(|pass| pass.place(pass.table.name_column).pos);
        writing.put("const _ = ", pos, None);
        self.fill(&mut writing, pos, None, true).then_some(())?;
        self.cost += FILE_COST + writing.text.len();
        let [Node { line: Line::Const(_, test), .. }] = self.session.add_writing(writing, Dialect::Catalog) else {
            return None;
        };
        check::holds(self.session, &self.constants, test)
    }
}

fn extent(tokens: &[Token], file: u32) -> Option<Pos> {
    Some(Pos { file, start: tokens.first()?.start, end: tokens.last()?.end })
}

//! `lookup` and `blend`. Each becomes a search by halves among its rows, in plain code that every engine already runs.

use std::{rc::Rc, sync::Arc};

use ledger_vm::{
    format::{Definition, Type},
    math::{self, ONE},
};
use rustc_hash::FxHashMap;

use super::Checker;
use crate::{
    Source,
    checked::{Form, Value},
    diagnostic::{Code, wording::quoted},
    session::Writing,
    sheets::{Pass, write_cell},
    symbols::SymbolKind,
    syntax::{
        Dialect, Pos,
        ast::{self, Comparison, Expr, Line, Name, Node, Operator, Reading},
    },
};

/// Each row's first cell, and its cell in one column.
type Rows<'a> = Rc<[(i64, Expr<'a>)]>;

#[derive(Default)]
pub(super) struct Curves<'a> {
    /// By `Table.Column`. One with a mistake is `None`.
    known: FxHashMap<String, Option<Rows<'a>>>,
    /// What a bundle keeps of them, so that plays can call the formulas that read them.
    pub definitions: Vec<Definition>,
    is_reading: bool,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn curve(&mut self, name: Name<'a>, column: Expr<'a>, at: Expr<'a>, pos: Pos) -> Value<'a> {
        let ast::Form::Field(&ast::Expression { form: ast::Form::Name(table), .. }, column) = column.form else {
            return self.bad_call(name, "takes a table's column first", pos);
        };
        self.session.mention(SymbolKind::Table, table, None);
        let at = self.nested_as(at, Type::Number);
        if std::mem::replace(&mut self.curves.is_reading, true) {
            self.report(Code::Misplaced, pos, "a cell that is looked up can't look another up").hint("write its value");
            return self.mistake(pos);
        }
        let is_blend = name.text == "blend";
        let value = self.rows(table, column).and_then(|rows| {
            let cell = |own: &mut Self, cell| match is_blend {
                true => own.constant(cell, "a cell that is blended").map(|value| own.number_of(value, pos)),
                false => Some(own.nested_as(cell, Type::Number)),
            };
            // With a constant there is one row to look at, or two.
            let last = at.constant.map(|at| rows.partition_point(|row| row.0 <= at).saturating_sub(1));
            let rows = last.map_or(&rows[..], |last| &rows[last..rows.len().min(last + 1 + usize::from(is_blend))]);
            let points: Vec<_> = rows.iter().map(|row| Some((row.0, cell(self, row.1)?))).collect::<Option<_>>()?;
            self.scoped(|checker| checker.search(&points, at, is_blend, pos))
        });
        self.curves.is_reading = false;
        value.unwrap_or_else(|| self.mistake(pos))
    }

    fn number_of(&self, value: i64, pos: Pos) -> Value<'a> {
        self.literal(Type::Number, value, pos)
    }

    fn rows(&mut self, table: Name<'a>, column: Name<'a>) -> Option<Rows<'a>> {
        let key = format!("{}.{}", table.text, column.text);
        if let Some(known) = self.curves.known.get(&key) {
            return known.clone();
        }
        let kept = self.catalog.definitions.iter().filter(|_| self.sealed).find(|own| own.name == key);
        let nodes =
            match kept.map(|own| Source::new(self.session.span(table.pos).path().to_owned(), own.text.clone(), 1)) {
                Some(source) if self.session.tables.by_name.is_empty() => {
                    Some(self.session.add_source(source, Dialect::Catalog, 0))
                }
                _ => self.write_rows(table, column, &key),
            };
        let rows = nodes.and_then(|nodes| self.rising(nodes));
        // A mistake that nobody has heard of must be found again.
        if rows.is_some() || !self.session.sink.mute_errors {
            self.curves.known.insert(key, rows.clone());
        }
        rows
    }

    /// Two `const` lines for each row: its first cell, and the one that is read.
    fn write_rows(&mut self, name: Name<'a>, column: Name<'a>, key: &str) -> Option<&'a [Node<'a>]> {
        let (tables, mut writing, mut is_whole) = (Arc::clone(&self.session.tables), Writing::default(), true);
        let table = self.session.table(&tables, name)?;
        let Some(index) = table.column(column.text) else {
            self.session.unknown_column(table, column);
            return None;
        };
        if table.rows.is_empty() {
            self.report(Code::Table, name.pos, format!("{} has no rows", quoted(name.text)))
                .hint("give it one at least");
            return None;
        }
        let (file, pos) = (self.session.file_of(&table.source), self.session.in_line(name.pos.to(column.pos)));
        let first = table.first_column();
        for (row, column) in table.rows.iter().flat_map(|row| [(row, first), (row, index)]) {
            writing.put("const _ = ", pos, None);
            is_whole &= write_cell(
                self.session,
                &tables,
                &mut writing,
                (Pass { table, row, file }, column),
                (pos, Reading::Value),
            );
            writing.text.push('\n');
        }
        let (name, text, location) = (key.to_owned(), writing.text.clone(), self.session.location(pos));
        self.curves.definitions.push(Definition { name, text, location, first_act_site: 0 });
        is_whole.then(|| self.session.add_writing(writing, Dialect::Catalog))
    }

    fn rising(&mut self, nodes: &'a [Node<'a>]) -> Option<Rows<'a>> {
        let mut rows: Vec<(i64, Expr<'a>)> = Vec::new();
        for [key, cell] in nodes.as_chunks().0 {
            let (Line::Const(_, key), Line::Const(_, cell)) = (key.line, cell.line) else { return None };
            let value = self.constant(key, "the first column of a table that is looked up")?;
            if rows.last().is_some_and(|last| last.0 >= value) {
                self.report(Code::Cell, key.pos, "this number isn't above the one before it")
                    .hint("`lookup` and `blend` go by the first column, so sort the rows by it");
                return None;
            }
            rows.push((value, cell));
        }
        Some(rows.into()).filter(|rows: &Rows<'a>| !rows.is_empty())
    }

    fn search(&mut self, points: &[(i64, Value<'a>)], at: Value<'a>, is_blend: bool, pos: Pos) -> Option<Value<'a>> {
        // `at` is worked out once, as a formula's argument is.
        let parameter = self.bind_given(Name { text: "", pos }, Type::Number);
        parameter.is_used.set(true);
        let x = if at.constant.is_some() { at } else { self.typed(Form::Local(parameter), Some(Type::Number), pos) };
        let mut leaves = points.to_vec();
        if is_blend {
            for (leaf, next) in leaves.iter_mut().zip(&points[1..]) {
                leaf.1 = self.line_between([leaf.0, next.0], [leaf.1.constant?, next.1.constant?], x, pos)?;
            }
            leaves.insert(0, (i64::MIN, points[0].1));
        }
        let value = self.halves(&leaves, x, pos);
        let call = Form::Call(self.list(&[parameter]), self.list(&[at]), value);
        Some(if at.constant.is_some() { value } else { self.typed(call, Some(Type::Number), pos) })
    }

    /// The value of the last leaf that starts at or below `x`, or else of the first.
    fn halves(&mut self, leaves: &[(i64, Value<'a>)], x: Value<'a>, pos: Pos) -> Value<'a> {
        let (low, high) = leaves.split_at(leaves.len() / 2);
        if low.is_empty() {
            return high[0].1;
        }
        let is_low = self.compare(x, Comparison::Less, self.number_of(high[0].0, pos), pos);
        if let Some(is_low) = is_low.constant {
            return self.halves(if is_low == 1 { low } else { high }, x, pos);
        }
        let (low, high) = (self.halves(low, x, pos), self.halves(high, x, pos));
        self.typed(Form::If(self.list(&[(is_low, low)]), high), Some(Type::Number), pos)
    }

    /// The straight line between two rows, cut once. Its slope is split into whole ten-thousandths and a fraction of one, so
    /// that no product is cut or held on the way.
    fn line_between(&mut self, [x0, x1]: [i64; 2], [y0, y1]: [i64; 2], x: Value<'a>, pos: Pos) -> Option<Value<'a>> {
        use Operator::{Add, Div, Max, Min, Mul, Sub};
        let (gap, rise) = (x1 - x0, y1 - y0);
        let common = math::gcd(rise.rem_euclid(gap) as u64, gap as u64) as i64;
        let (slope, above, below) = (rise.div_euclid(gap), rise.rem_euclid(gap) / common, gap / common);
        if gap > 2 * math::STORED_LIMIT || above.checked_mul(gap).is_none_or(|most| most > math::RESULT_LIMIT - below) {
            self.report(Code::Limit, pos, "two of these rows are too far apart to be blended exactly")
                .hint("add a row between them, or round their numbers");
            return None;
        }
        let mut work = |first: Value<'a>, steps: &[(Operator, i64)], last: Option<(Operator, Value<'a>)>| {
            let steps = steps.iter().map(|&(operator, value)| (operator, self.number_of(value, pos)));
            self.chain(first, &Vec::from_iter(steps.chain(last)), pos)
        };
        // How many ten-thousandths it is past the first row, as a whole number.
        let past = work(x, &[(Sub, x0), (Mul, ONE * ONE)], None);
        let whole = work(past, &[(Mul, slope), (Add, y0)], None);
        let mut rounded = |up: i64| work(past, &[(Mul, above), (Add, up), (Div, below * ONE)], Some((Add, whole)));
        Some(match (y0.min(y1) >= 0, y0.max(y1) <= 0) {
            _ if above == 0 => whole,
            (true, _) => rounded(0),
            (_, true) => rounded(below - 1),
            _ => {
                let (floor, ceiling) = (rounded(0), rounded(below - 1));
                work(ceiling, &[(Min, 0)], Some((Max, floor)))
            }
        })
    }
}

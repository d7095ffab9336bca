//! Repeats each `for`. A declaration that holds one is written out again as text, row by row, and parsed as any other is.

mod filling;
mod filtering;

use std::sync::Arc;

use ledger_vm::Number;

use crate::{
    check,
    diagnostic::Code,
    limits,
    session::{Session, Writing},
    sheets::Pass,
    symbols::SymbolKind,
    syntax::{
        Dialect, Head, Home, Pos,
        ast::{Line, Node},
    },
    tables::Tables,
};

/// The lines that begin and end one pass of a `for`, and with it the names that it declares.
const BOUNDS: [&str; 2] = ["for", "for end"];

/// What a `where` may read.
pub(crate) enum Constants<'c> {
    /// Those that the catalog declares, with these overrides.
    Declared(&'c [(String, Number)]),
    Known(&'c [(String, i64)]),
}

fn holds(node: &Node<'_>, head: Head) -> bool {
    node.head == Some(head) || node.block.iter().any(|line| holds(line, head))
}

/// `nodes`, with no `for` left in them unless there has been an error.
pub(crate) fn expand<'a>(
    session: &mut Session<'a>,
    nodes: Vec<&'a Node<'a>>,
    dialect: Dialect,
    constants: &Constants<'_>,
) -> Vec<&'a Node<'a>> {
    let mut waiting = Vec::from_iter((0..nodes.len()).filter(|&at| holds(nodes[at], Head::For)));
    if waiting.is_empty() {
        return nodes;
    }
    let (tables, mut parts) =
        (Arc::clone(&session.tables), Vec::from_iter(nodes.iter().map(|&own| std::slice::from_ref(own))));
    let mut expander = Expander {
        session,
        tables: &tables,
        passes: Vec::new(),
        rows: Vec::new(),
        constants: Vec::new(),
        cost: 0,
        is_full: false,
    };
    // Those that declare consts go first, so that any other's `where` can read them.
    waiting.sort_by_key(|&at| !holds(nodes[at], Head::Const));
    let mut is_stale = true;
    for at in waiting {
        if std::mem::replace(&mut is_stale, holds(nodes[at], Head::Const)) {
            expander.constants = match *constants {
                Constants::Declared(overrides) => {
                    check::constants_of(expander.session, parts.iter().copied().flatten(), overrides)
                }
                Constants::Known(known) => known.to_vec(),
            };
        }
        let (mut writing, errors) = (Writing::default(), expander.session.sink.error_count);
        if !nodes[at].damaged {
            expander.lines(&mut writing, parts[at], 0);
        }
        expander.cost += writing.text.len();
        // What it would have declared is unknown.
        expander.session.incomplete |=
            nodes[at].damaged || expander.is_full || expander.session.sink.error_count > errors;
        parts[at] = expander.session.add_writing(writing, dialect);
    }
    parts.into_iter().flatten().collect()
}

struct Expander<'a, 's> {
    session: &'s mut Session<'a>,
    tables: &'s Tables,
    /// The row of each `for` around the line that is being written, from the outermost.
    passes: Vec<Pass<'s>>,
    /// What each of those calls its row.
    rows: Vec<&'a str>,
    constants: Vec<(String, i64)>,
    /// The bytes written for earlier declarations, and some for each row that has been looked at.
    cost: usize,
    /// Whether that has been reported as too much.
    is_full: bool,
}

impl<'a> Expander<'a, '_> {
    fn lines(&mut self, writing: &mut Writing, nodes: &[Node<'a>], depth: usize) {
        for (index, node) in nodes.iter().enumerate() {
            let has_else = nodes.get(index + 1).is_some_and(|next| next.head == Some(Head::Else));
            match node.line {
                Line::For(..) => self.repeat(writing, node, depth),
                _ => self.line(writing, node, depth, has_else),
            }
        }
    }

    fn repeat(&mut self, writing: &mut Writing, node: &Node<'a>, depth: usize) {
        const ROW_COST: usize = 8;
        let Line::For(row_name, name, test) = node.line else { return };
        self.session.mention(SymbolKind::Table, name, None);
        let Some(table) = self.session.table(self.tables, name) else { return self.session.incomplete = true };
        let has_locals = node.block.iter().any(|line| matches!(line.head, Some(Head::Let | Head::Make | Head::Choose)));
        let (file, outer) = (self.session.file_of(&table.source), writing.row);
        self.rows.push(row_name.text);
        for row in &table.rows {
            self.cost += ROW_COST;
            if self.cost + writing.text.len() > limits::SOURCE_BYTES {
                if !std::mem::replace(&mut self.is_full, true) {
                    let message =
                        format!("repeating this takes the catalog past {} MiB of text", limits::SOURCE_BYTES >> 20);
                    let report = self.session.sink.report(Code::Limit, node.pos, message);
                    report.hint("move what the rows share into a routine");
                }
                break;
            }
            let pass = Pass { table, row, file };
            self.passes.push(pass);
            writing.row = Some(pass.place(table.name_column).pos);
            if test.is_none_or(|test| self.admits(test)) {
                let bounds = BOUNDS.map(|bound| has_locals.then_some(bound));
                bounds[0].inspect(|bound| write_line(writing, bound, node.pos, depth));
                self.lines(writing, node.block, depth);
                bounds[1].inspect(|bound| write_line(writing, bound, node.pos, depth));
            }
            self.passes.pop();
        }
        self.rows.pop();
        writing.row = outer;
    }

    fn line(&mut self, writing: &mut Writing, node: &Node<'a>, depth: usize, has_else: bool) {
        let start = writing.text.len();
        writing.put(&" ".repeat(depth), node.pos, None);
        let declares = match node.head {
            Some(Head::Let | Head::Make | Head::Choose) => true,
            Some(head) => head.fits(Home::Catalog) && (depth == 0 || head == Head::Ability),
            None => false,
        };
        let is_needed = declares || !node.block.is_empty() || node.head == Some(Head::Target);
        if !self.fill(writing, node.note.map_or(node.pos, |note| node.pos.to(note)), node.head, is_needed) {
            return writing.truncate(start);
        }
        writing.text.push('\n');
        let block_start = writing.text.len();
        self.lines(writing, node.block, depth + 1);
        if writing.text.len() == block_start && !node.block.is_empty() {
            match node.head {
                Some(Head::If | Head::Else) if !has_else => writing.truncate(start),
                Some(Head::While | Head::In | Head::Outcome) => writing.truncate(start),
                Some(head) if head.block() == Some(Home::Statements) => {
                    BOUNDS.into_iter().for_each(|bound| write_line(writing, bound, node.pos, depth + 1));
                }
                _ => {}
            }
        }
    }
}

fn write_line(writing: &mut Writing, text: &str, line: Pos, depth: usize) {
    writing.put(&format!("{}{text}\n", " ".repeat(depth)), line, None);
}

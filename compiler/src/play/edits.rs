//! A study's changes to the `make` steps of battles.

use bumpalo::Bump;
use ledger_vm::{Number, format::Catalog};

use crate::{
    compiler::Options,
    model::MakeEdit,
    syntax::{
        Head, Pos,
        ast::{Clause, Expr, Expression, Form, Line, Name, Node, Operator},
    },
    text,
};

/// The lines of a play file, with the edits made in its `setup` and in the battles that they are for.
pub(crate) fn edit_makes<'a>(
    arena: &'a Bump,
    catalog: &Catalog,
    mut nodes: Vec<Node<'a>>,
    options: &Options,
) -> Vec<Node<'a>> {
    let mut battles = 0..;
    for node in nodes.iter_mut().filter(|_| !options.makes.is_empty()) {
        let is_edited = match node.line {
            Line::Battle(_) => battles.next().is_some_and(|index| options.edited_battles.contains(&index)),
            line => matches!(line, Line::Setup),
        };
        if is_edited {
            node.block = edit_steps(arena, catalog, node.block, &options.makes);
        }
    }
    nodes
}

fn edit_steps<'a>(
    arena: &'a Bump,
    catalog: &Catalog,
    nodes: &[Node<'a>],
    edits: &[(String, MakeEdit)],
) -> &'a [Node<'a>] {
    let mut edited = Vec::new();
    for &node in nodes {
        let at = edited.len();
        edited.push(node);
        match node.line {
            Line::EachTrial => edited[at].block = edit_steps(arena, catalog, node.block, edits),
            Line::Make(unit, ..) => {
                let writer = Writer { arena, pos: unit.pos };
                for (_, edit) in edits.iter().filter(|own| text::composed(&own.0) == unit.text) {
                    let added = writer.edit(catalog, &mut edited[at].line, edit);
                    edited.extend(added.map(|line| Node { line, head: Some(Head::Make), note: None, ..node }));
                }
            }
            _ => {}
        }
    }
    arena.alloc_slice_copy(&edited)
}

fn base(catalog: &Catalog, archetype: &str, stat: &str) -> Number {
    let mut bases = catalog.archetypes.iter().filter(|own| own.name == archetype).flat_map(|own| &own.bases);
    Number::from_raw(bases.find(|own| catalog.stats[usize::from(own.0)].name == stat).map_or(0, |own| own.1))
}

/// Builds syntax that stands at a unit's name.
#[derive(Clone, Copy)]
struct Writer<'a> {
    arena: &'a Bump,
    pos: Pos,
}

impl<'a> Writer<'a> {
    /// Gives the line that is to follow, if any.
    fn edit(self, catalog: &Catalog, line: &mut Line<'a>, edit: &MakeEdit) -> Option<Line<'a>> {
        let Line::Make(unit, archetype, clauses) = line else { return None };
        let made = *archetype;
        let mut set = |field: &str, value: &dyn Fn(Option<Expr<'a>>) -> Expr<'a>| {
            let (field, mut with, mut others) = (self.name(field), Vec::new(), Vec::new());
            for &(clause, pos) in *clauses {
                if let Clause::With(assignments) = clause {
                    with.extend(assignments)
                } else {
                    others.push((clause, pos))
                }
            }
            let written = with.extract_if(.., |own: &mut (Name<'a>, _)| own.0.text == field.text).last();
            with.push((field, value(written.map(|own| own.1))));
            others.push((Clause::With(self.arena.alloc_slice_copy(&with)), self.pos));
            *clauses = self.arena.alloc_slice_copy(&others);
        };
        match edit {
            MakeEdit::Archetype(other) => *archetype = self.name(other),
            MakeEdit::Value(field, value) => set(field, &|_| self.number(*value)),
            MakeEdit::Raise(stat, by) => set(stat, &|written| {
                let more = self.arena.alloc([(Operator::Add, self.number(*by))]);
                self.expr(Form::Chain(written.unwrap_or_else(|| self.number(base(catalog, made.text, stat))), more))
            }),
            MakeEdit::Add(thing, zone) => {
                let owner = self.expr(Form::Name(*unit));
                let clause = match zone {
                    Some(zone) => Clause::In(self.expr(Form::Field(owner, self.name(zone)))),
                    None => Clause::With(self.arena.alloc([(self.name("owner"), owner)])),
                };
                // No line can write this name, so it hides none.
                let name = self.name(&format!("_{}'s {thing}", unit.text));
                return Some(Line::Make(name, self.name(thing), self.arena.alloc([(clause, self.pos)])));
            }
        }
        None
    }

    fn name(self, text: &str) -> Name<'a> {
        Name { text: self.arena.alloc_str(&text::composed(text)), pos: self.pos }
    }

    fn expr(self, form: Form<'a>) -> Expr<'a> {
        self.arena.alloc(Expression { form, pos: self.pos })
    }

    fn number(self, value: Number) -> Expr<'a> {
        let digits = self.expr(Form::Number(self.arena.alloc_str(value.to_string().trim_start_matches('-'))));
        if value < Number::ZERO { self.expr(Form::Negate(digits)) } else { digits }
    }
}

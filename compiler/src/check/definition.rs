//! Consts, formulas and routines. Each is checked once, after those that it uses.

use ledger_vm::{
    Number,
    format::{self, Type},
};

use super::{
    Checker, Setting,
    frame::Extent,
    graph::{Edges, Wording},
};
use crate::{
    checked::{Action, Block, Form, Local, Value},
    diagnostic::{
        Code,
        wording::{counted, missing, quoted},
    },
    symbols::SymbolKind,
    syntax::{
        Head, Key, Kind, Pos, Token, Tokens,
        ast::{Expr, Line, Name, Node, Parameter},
    },
    text,
};

/// Each parameter's name and type.
type Signature<'a> = Vec<(&'a str, Type)>;

#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    parameters: &'a [&'a Local<'a>],
    /// A formula's value; a routine has none.
    value: Option<Value<'a>>,
    block: Block<'a>,
    extent: Extent,
    pos: Pos,
}

fn name_of<'a>(node: &Node<'a>) -> Name<'a> {
    match node.line {
        Line::Const(name, _) | Line::Formula(name, ..) | Line::Routine(name, _) => name,
        _ => Name { text: "", pos: node.pos },
    }
}

/// A declaration and its block, less any `replace`.
fn own_text(node: &Node<'_>, tokens: &[Token]) -> Pos {
    let first = tokens.partition_point(|token| token.start < node.pos.start);
    let is_replacement = tokens[first].kind == Kind::Head(Head::Replace);
    Pos { start: tokens[first + usize::from(is_replacement)].start, ..node.extent() }
}

impl<'a> Checker<'a, '_> {
    /// The consts, or else the formulas and routines, that a declaration names. This reads tokens, so it needs no stack.
    fn uses(&self, node: &Node<'a>, of_consts: bool) -> Vec<(usize, Pos)> {
        let file = self.session.tokens(node.pos);
        let tokens = file.within(own_text(node, &file.tokens));
        let kind_at = |index: usize| tokens.get(index).map(|token| token.kind);
        // A formula of that name hides the word in `repeat until (…)`.
        let is_until =
            |index: usize| tokens[index].kind == Kind::Key(Key::Until) && kind_at(index + 1) == Some(Kind::Open);
        let words = (2..tokens.len()).filter(|&index| tokens[index].kind == Kind::Word || is_until(index));
        let used = words.filter_map(|index| {
            let kind = match (tokens[index - 1].kind, kind_at(index + 1), kind_at(index + 2)) {
                _ if is_until(index) => SymbolKind::Formula,
                (Kind::Dot, ..)
                | (
                    _,
                    Some(Kind::CallOpen),
                    Some(Kind::Key(Key::Ally | Key::Enemy | Key::Unit | Key::Thing | Key::Cell)),
                ) => {
                    return None;
                }
                (Kind::Head(Head::Do), ..) => SymbolKind::Routine,
                (_, Some(Kind::CallOpen), _) => SymbolKind::Formula,
                _ => SymbolKind::Const,
            };
            (of_consts == (kind == SymbolKind::Const)).then_some(())?;
            let entry = self.names.get_exactly(kind, &text::composed(file.text(tokens[index])))?;
            Some((entry.index, tokens[index].pos(node.pos.file)))
        });
        let kind = if of_consts { SymbolKind::Const } else { SymbolKind::Formula };
        let in_cells = self.looked_up_words(file, tokens).filter_map(|(word, callee)| {
            Some((self.names.get_exactly(kind, &text::composed(word))?.index, callee.pos(node.pos.file)))
        });
        used.chain(in_cells).collect()
    }

    /// Each word of the cells that the `lookup`s and `blend`s among `tokens` read, with the one that does.
    pub(super) fn looked_up_words(
        &self,
        file: &Tokens,
        tokens: &[Token],
    ) -> impl Iterator<Item = (&str, Token)> + use<'_> {
        let mut texts = Vec::new();
        for &[callee, _, table, _, column] in tokens.array_windows() {
            if !matches!(file.text(callee), "lookup" | "blend") {
                continue;
            }
            let [table, column] = [table, column].map(|own| text::composed(file.text(own)));
            if let Some(Some(table)) = self.session.tables.by_name.get(&*table) {
                let columns = table.column(&column).map(|column| [table.first_column(), column]).into_iter().flatten();
                texts.extend(
                    columns.flat_map(|at| table.rows.iter().map(move |row| (row.cells[at].text.as_str(), callee))),
                );
            } else {
                let key = format!("{table}.{column}");
                texts.extend(
                    self.catalog.definitions.iter().find(|own| own.name == key).map(|own| (own.text.as_str(), callee)),
                );
            }
        }
        texts.into_iter().flat_map(|(text, callee)| {
            text.split(|own| !unicode_ident::is_xid_continue(own)).map(move |word| (word, callee))
        })
    }

    pub(super) fn check_constants(&mut self, nodes: &[&Node<'a>], overrides: &[(String, Number)]) {
        let edges: Edges = nodes.iter().map(|node| self.uses(node, true)).collect();
        let names: Vec<_> = nodes.iter().map(|node| name_of(node).text).collect();
        self.constants = vec![None; nodes.len()];
        let wording = Wording { verb: "depends on", hint: "give one of them a value of its own" };
        for (index, _) in self.order(&edges, &names, &wording) {
            let Line::Const(name, value) = nodes[index].line else { continue };
            let replaced = overrides.iter().rfind(|(other, _)| text::composed(other) == name.text);
            let Some(value) = self.constant_value(value, Type::Number, "a `const`") else { continue };
            if replaced.is_none() {
                self.note_constant(name.text, value);
            }
            self.constants[index] = replaced.map(|(_, new)| new.raw()).or(value.constant);
        }
        let values = self.constants.iter().map(|value| value.unwrap_or_default());
        self.catalog.constants = names.iter().map(|&name| name.to_owned()).zip(values).collect();
    }

    /// Checks formulas and routines. One from a bundle comes with the site of its first `act`; the rest join the catalog.
    pub(super) fn check_definitions(&mut self, nodes: &[(&Node<'a>, Option<u32>)]) {
        let edges: Edges = nodes.iter().map(|(node, _)| self.uses(node, false)).collect();
        let names: Vec<_> = nodes.iter().map(|(node, _)| name_of(node).text).collect();
        self.definitions = vec![None; nodes.len()];
        let mut sites = vec![0; nodes.len()];
        let wording =
            Wording { verb: "calls", hint: "formulas and routines never call themselves; use `repeat` instead" };
        for (index, in_cycle) in self.order(&edges, &names, &wording) {
            let (node, site) = nodes[index];
            self.next_act_site = site.unwrap_or(self.next_act_site);
            sites[index] = self.next_act_site;
            self.definitions[index] = self.definition(node).filter(|_| !in_cycle);
        }
        for (&(node, _), first_act_site) in nodes.iter().zip(sites).filter(|((_, site), _)| site.is_none()) {
            self.catalog.definitions.push(format::Definition {
                name: name_of(node).text.to_owned(),
                text: self
                    .session
                    .tokens(node.pos)
                    .written_block(own_text(node, &self.session.tokens(node.pos).tokens)),
                location: self.session.location(node.pos),
                first_act_site,
            });
        }
    }

    fn definition(&mut self, node: &Node<'a>) -> Option<Definition<'a>> {
        let (parameters, value) = match node.line {
            Line::Formula(_, parameters, value) => (parameters, Some(value)),
            Line::Routine(_, parameters) => (parameters, None),
            _ => return None,
        };
        self.begin(Setting::Definition);
        let errors = self.error_count();
        let (parameters, value, block) = self.scoped(|checker| {
            (checker.parameters(parameters), value.map(|value| checker.value(value)), checker.body(node.block))
        });
        let whole = self.fits(node.pos) && !self.frame.poisoned && !node.damaged && self.error_count() == errors;
        whole.then_some(Definition { parameters, value, block, extent: self.frame.extent, pos: node.pos })
    }

    fn parameters(&mut self, parameters: &[Parameter<'a>]) -> &'a [&'a Local<'a>] {
        const MARKS: &[(&str, Type)] = &[
            ("unit", Type::Unit),
            ("place", Type::Place),
            ("number", Type::Number),
            ("condition", Type::Condition),
            ("dice", Type::Handful),
        ];
        let mut locals = Vec::with_capacity(parameters.len());
        for &Parameter { mark, name } in parameters {
            if let Some(first) = self.local(name) {
                self.report(Code::Duplicate, name.pos, format!("{} is declared twice", quoted(name.text)))
                    .related(first.name.pos, "first declared here")
                    .hint("rename one of them");
            }
            let kind = mark.map_or(Some(Type::Number), |mark| self.choose(mark, "a type of parameter", MARKS));
            locals.push(self.bind(name, kind, SymbolKind::Parameter));
        }
        self.list(&locals)
    }

    pub(super) fn call_formula(&mut self, name: Name<'a>, index: usize, arguments: &[Expr<'a>], pos: Pos) -> Value<'a> {
        if self.frame.setting == Setting::Constant {
            self.report(Code::NotConstant, pos, "a constant can't call a formula")
                .hint(super::constant::WHAT_IS_CONSTANT);
            return self.mistake(pos);
        }
        match self.expand(name, self.definitions[index], arguments, pos) {
            Some((Definition { parameters, value: Some(value), .. }, arguments)) => {
                self.typed(Form::Call(parameters, arguments, value), value.kind, pos)
            }
            _ => self.mistake(pos),
        }
    }

    pub(crate) fn find_formula(&self, name: &str) -> Result<usize, String> {
        let found = self.names.get_exactly(SymbolKind::Formula, name).map(|entry| entry.index);
        found.ok_or_else(|| missing("the rules have no formula", name, self.names.of(&[SymbolKind::Formula])))
    }

    /// The code of a bundle's formula by itself, and its parameters. They follow the inputs of a rule, and then comes its value.
    pub(crate) fn formula_script(
        &mut self,
        name: &str,
        index: usize,
    ) -> Result<(format::Script, Signature<'a>), String> {
        let damaged = || format!("the bundle doesn't hold {} whole; build it again", quoted(name));
        let Definition { parameters, value, extent, pos, .. } = self.definitions[index].ok_or_else(damaged)?;
        let value = value.ok_or_else(damaged)?;
        if extent.draw.is_some() {
            return Err(format!("{} draws, so it has no one value", quoted(name)));
        } else if value.kind == Some(Type::Handful) || parameters.iter().any(|own| own.kind == Some(Type::Handful)) {
            return Err(format!("{} takes or gives dice, which a game can't hold", quoted(name)));
        }
        self.begin(Setting::standing(None));
        self.frame.extent = extent;
        let script = self.scoped(|checker| {
            parameters.iter().for_each(|parameter| checker.add_argument(parameter));
            checker.text_code(Vec::new(), &[value], pos)
        });
        Ok((script, parameters.iter().map(|own| (own.name.text, own.kind.unwrap_or(Type::Number))).collect()))
    }

    pub(super) fn call_routine(&mut self, name: Name<'a>, arguments: &[Expr<'a>], pos: Pos) -> Option<Action<'a>> {
        let definition = self.resolve(name, &[SymbolKind::Routine]).and_then(|entry| self.definitions[entry.index]);
        let (definition, arguments) = self.expand(name, definition, arguments, pos)?;
        Some(Action::Do(definition.parameters, arguments, definition.block))
    }

    /// Checks a call's arguments, and counts what its definition does as its caller's.
    fn expand(
        &mut self,
        name: Name<'a>,
        definition: Option<Definition<'a>>,
        arguments: &[Expr<'a>],
        pos: Pos,
    ) -> Option<(Definition<'a>, &'a [Value<'a>])> {
        let mut values: Vec<_> = arguments.iter().map(|argument| self.nested(argument)).collect();
        self.frame.poisoned |= definition.is_none();
        let definition = definition?;
        let Definition { parameters, extent, .. } = definition;
        if self.finds_decimal_comma(arguments, parameters.len()) {
            return None;
        }
        if values.len() != parameters.len() {
            let message =
                format!("{} takes {}, not {}", quoted(name.text), counted(parameters.len(), "argument"), values.len());
            let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.text).collect();
            self.report(Code::Arguments, pos, message)
                .related(definition.pos, "declared here")
                .hint(format!("it is written {}", quoted(&format!("{}({})", name.text, names.join(", ")))));
            return None;
        }
        for (value, parameter) in values.iter_mut().zip(parameters) {
            *value = self.converted(value, parameter.kind?);
        }
        self.count_operations(extent.operations + values.len().max(1));
        extent.draw.inspect(|&draw| self.draw(pos, Some(draw)));
        extent.effect.inspect(|_| self.effect(pos));
        self.frame.extent.queries += extent.queries.min(1);
        self.frame.extent.has_table |= extent.has_table;
        extent.unsteady.inspect(|_| self.read_unsteady(pos));
        extent.after.inspect(|&after| self.schedule(pos, Some(after)));
        let fits = if definition.value.is_some() {
            self.reach_value_depth(self.frame.value_depth + 1 + extent.deepest_value, pos)
        } else {
            self.reach_block_depth(self.frame.block_depth + 1 + extent.deepest_block, pos)
        };
        fits.then_some((definition, self.list(&values)))
    }
}

//! Finds which of an ability's lines its `text` needs: the `let`s and `choose`s that it reads, and what those read in turn.

use ledger_vm::format::{Script, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Checker,
    scope::{Uses, Visible},
};
use crate::{
    checked::{Action, Local, Statement},
    diagnostic::{Code, wording::quoted},
    symbols::SymbolKind,
    syntax::{
        Head, Pos,
        ast::{Expr, Name, Node},
    },
};

/// What is known of an ability's statements, as they are checked. Nothing is kept for one that has no `text`.
pub(super) struct TextInputs<'a> {
    has_text: bool,
    lines: Vec<Traced<'a>>,
    /// How many of those are above the text, and the names that it sees there.
    above: Option<(usize, Visible<'a>)>,
    /// How many of them are in the head.
    head: usize,
}

struct Traced<'a> {
    statement: Statement<'a>,
    pos: Pos,
    uses: Uses<'a>,
    /// Whether it neither draws nor changes the world.
    is_pure: bool,
    operations: usize,
}

impl TextInputs<'_> {
    pub fn new(ability: &Node<'_>) -> Self {
        let has_text = ability.block.iter().any(|line| line.head == Some(Head::Text));
        Self { has_text, lines: Vec::new(), above: None, head: 0 }
    }

    /// Takes all the statements so far as the head's.
    pub fn extend_head(&mut self) {
        self.head = self.lines.len();
    }
}

impl<'a> Checker<'a, '_> {
    /// As [`statement`](Self::statement), for one that stands directly in an ability.
    pub(super) fn traced(&mut self, inputs: &mut TextInputs<'a>, nodes: &mut &[Node<'a>]) -> Option<Statement<'a>> {
        let node = nodes.first()?;
        if node.head == Some(Head::Text) {
            inputs.above.get_or_insert_with(|| (inputs.lines.len(), self.scope.visible.clone()));
        }
        if matches!(node.head, Some(Head::Title | Head::Text | Head::Note)) {
            *nodes = &nodes[1..];
            return None;
        } else if !inputs.has_text {
            return self.statement(nodes);
        }
        let (pos, before) = (node.pos, self.frame.extent);
        (self.scope.uses, self.frame.extent.effect, self.frame.extent.has_table) = (Some(Uses::default()), None, false);
        let (statement, uses, extent) = (self.statement(nodes), self.scope.uses.take()?, &mut self.frame.extent);
        let is_pure = extent.effect.is_none() && extent.draws == before.draws && !extent.has_table;
        (extent.effect, extent.has_table) = (before.effect.or(extent.effect), before.has_table || extent.has_table);
        inputs.lines.push(Traced {
            statement: statement?,
            pos,
            uses,
            is_pure,
            operations: extent.operations - before.operations,
        });
        statement
    }

    /// Adds what an ability says of itself. Its locals must still be in scope, and its own code lowered.
    pub(super) fn describe_ability(&mut self, node: &Node<'a>, inputs: &TextInputs<'a>, this: Option<&'a Local<'a>>) {
        let (owner, setting) = (self.declaration, self.frame.setting);
        self.describe(owner, node, |checker, numbers, pos| {
            checker.begin(setting);
            checker.scoped(|checker| {
                let this = this.unwrap_or_else(|| checker.bind_given(Name { text: "", pos }, Type::Unit));
                checker.add_argument(this);
                checker.ability_text(inputs, numbers, pos)
            })
        });
    }

    fn ability_text(&mut self, inputs: &TextInputs<'a>, numbers: &[Expr<'a>], pos: Pos) -> Script {
        let (above, mut visible) = inputs.above.clone().unwrap_or_default();
        for line in inputs.lines.get(above..inputs.head).unwrap_or_default() {
            if let Action::Choose(choice) = line.statement.action {
                visible.entry(choice.local.name.text).or_insert((choice.local, SymbolKind::Local));
            }
        }
        let outer = std::mem::replace(&mut self.scope.visible, visible);
        self.scope.uses = Some(Uses::default());
        let values = self.text_values(numbers);
        self.scope.visible = outer;
        let reads = self.scope.uses.take().unwrap_or_default().reads;
        let statements = self.needed(inputs, above, &reads);
        self.text_code(statements, &values, pos)
    }

    /// The statements that give the locals which a text `reads` their values. It stands below `above` of them.
    fn needed(&mut self, inputs: &TextInputs<'a>, above: usize, reads: &[(&'a Local<'a>, Pos)]) -> Vec<Statement<'a>> {
        // Each wanted local, with the name in the text that has led to it.
        let mut wanted: FxHashMap<u32, Name<'a>> =
            reads.iter().map(|&(own, pos)| (own.id, Name { pos, ..own.name })).collect();
        let (mut statements, mut questions) = (Vec::new(), FxHashSet::default());
        for (index, line) in inputs.lines[..above.max(inputs.head)].iter().enumerate().rev() {
            let question =
                if let Action::Choose(choice) = line.statement.action { Some(choice.question) } else { None };
            let found = line.uses.sets.iter().find_map(|own| wanted.get(&own.id).copied());
            // Answers of one name are taken in turn, so an earlier `choose` must take its own.
            let is_earlier = question.is_some_and(|own| questions.contains(&own));
            let Some(name) = found.or(is_earlier.then_some(Name { text: "", pos: line.pos })) else { continue };
            let (shown, declares) =
                (quoted(name.text), matches!(line.statement.action, Action::Let(..) | Action::Make { .. }));
            if line.is_pure && (question.is_none() || index < inputs.head) {
                questions.extend(question);
                line.uses.reads.iter().for_each(|(own, _)| _ = wanted.entry(own.id).or_insert(name));
                self.count_operations(line.operations);
                statements.push(line.statement);
            } else if declares || question.is_some() {
                let message = format!("a text can't show {shown}, which isn't known until the order is carried out");
                let (code, label) = match question {
                    Some(_) => (Code::Unavailable, "this isn't in the head"),
                    None => (Code::Draw, "it depends on this line"),
                };
                self.report(code, name.pos, message)
                    .related(line.pos, label)
                    .hint("keep the part that is certain in a `let` of its own, and show that");
            } else {
                self.report(
                    Code::TextMisses,
                    name.pos,
                    format!("this shows {shown} without what a line above does to it"),
                )
                .related(line.pos, "this draws or changes something, so a text can't run it")
                .hint("if that is meant, move the `text` above that line");
            }
        }
        statements.reverse();
        statements
    }
}

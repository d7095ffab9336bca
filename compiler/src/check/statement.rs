//! Checks blocks, and the statements that steer them.

use ledger_vm::format::{Type, When, input, part};

use super::{Checker, Setting};
use crate::{
    checked::{Action, Arm, Block, Form, Local, Statement},
    diagnostic::{Code, wording::quoted},
    symbols::SymbolKind,
    syntax::{
        Head,
        ast::{self, Expr, Line, Name, Node},
    },
};

impl<'a> Checker<'a, '_> {
    /// The statements of a function, whose locals end with it.
    pub(super) fn body(&mut self, nodes: &[Node<'a>]) -> Block<'a> {
        self.scoped(|checker| {
            let mut statements = Vec::with_capacity(nodes.len());
            let mut rest = nodes;
            while !rest.is_empty() {
                statements.extend(checker.statement(&mut rest));
            }
            checker.list(&statements)
        })
    }

    /// The block under `head`, one level deeper.
    pub(super) fn block(&mut self, head: &Node<'a>) -> Block<'a> {
        if !self.reach_block_depth(self.frame.block_depth + 1, head.pos) {
            return &[];
        }
        self.frame.block_depth += 1;
        let block = self.body(head.block);
        self.frame.block_depth -= 1;
        block
    }

    pub(super) fn required_block(&mut self, head: &Node<'a>) -> Block<'a> {
        self.require_block(head);
        self.block(head)
    }

    pub fn require_block(&mut self, head: &Node<'a>) {
        if head.block.is_empty() && !head.damaged {
            let word = head.head.map_or("", |head| head.form().word);
            self.report(Code::MissingBlock, head.pos, format!("this `{word}` has no block"))
                .hint("put its lines below it, indented deeper");
        }
    }

    /// Checks the first statement of `nodes`, and moves past it: one line, or an `if` or `after` and its `else`s.
    pub fn statement(&mut self, nodes: &mut &[Node<'a>]) -> Option<Statement<'a>> {
        let node = nodes.split_off_first()?;
        self.count_operations(1);
        let action = match node.line {
            Line::Let(name, value) => self.declare_local(name, value),
            Line::If(test) => self.conditional(node, test, nodes),
            Line::Else(_) => return self.stray_else(node),
            Line::Repeat(count) => {
                let count = self.number(count);
                self.check_amount(count, super::slips::Use::Count);
                Action::Repeat(count, self.required_block(node))
            }
            Line::RepeatUntil(word, test) => self.repeat_until(node, word, test),
            Line::Each(query) => {
                self.scoped(|checker| Action::Each(checker.query(query), checker.required_block(node)))
            }
            Line::Outcome { draws, value } => self.table(node, draws, value),
            Line::OutcomeByWeight => self.weighted_table(node),
            Line::After(duration, of) => self.after(node, duration, of, nodes),
            Line::Raise(event, unit, with) => self.raise(node, event, unit, with)?,
            Line::Do(name, arguments) => self.call_routine(name, arguments, node.pos)?,
            Line::Pass(begins) => {
                self.bound_pass(begins);
                return None;
            }
            Line::Cancel => self.cancel(node),
            Line::EachTrial => {
                self.report(Code::Misplaced, node.pos, "`each trial` belongs directly in a battle")
                    .hint("to run some lines several times, write `repeat 3`");
                return None;
            }
            Line::Choose(name, among, clauses) => self.choose_line(name, among, clauses),
            Line::Broken => {
                // It may have been meant as an `if`.
                while nodes.first().is_some_and(|next| next.head == Some(Head::Else)) {
                    nodes.split_off_first();
                }
                self.frame.poisoned = true;
                return None;
            }
            _ => self.change(node)?,
        };
        Some(Statement { action, location: self.session.location(node.pos) })
    }

    /// Checks something, and gives the locals that it reads.
    pub fn noting_reads<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, Vec<&'a Local<'a>>) {
        let outer = self.scope.uses.replace(Default::default());
        let result = check(self);
        let uses = std::mem::replace(&mut self.scope.uses, outer).unwrap_or_default();
        (result, uses.reads.into_iter().map(|own| own.0).collect())
    }

    fn declare_local(&mut self, name: Name<'a>, value: Expr<'a>) -> Action<'a> {
        let before = self.frame.extent;
        let value = self.value(value);
        let local = self.bind_statement(name, value.kind);
        self.note_local(name.pos, value);
        // One that draws or takes steps does something even if nothing reads it.
        let matters = self.frame.extent.draws > before.draws || self.frame.extent.queries > before.queries;
        local.is_used.set(matters || self.frame.setting == Setting::Script);
        Action::Let(local, value)
    }

    fn repeat_until(&mut self, node: &Node<'a>, word: Name<'a>, test: Expr<'a>) -> Action<'a> {
        if let ast::Form::Bracketed(argument) = test.form
            && self.is_declared(SymbolKind::Formula, word.text)
        {
            let count = self.call(word, &[argument], word.pos.to(test.pos));
            return Action::Repeat(self.require(count, Type::Number), self.required_block(node));
        }
        let before = self.frame.extent.operations;
        let test = self.condition(test);
        // Its code stands both before the loop and at the end of each pass.
        self.count_operations(self.frame.extent.operations - before);
        Action::Until(test, self.required_block(node))
    }

    fn conditional(&mut self, first: &Node<'a>, test: Expr<'a>, rest: &mut &[Node<'a>]) -> Action<'a> {
        let mut arms = vec![self.arm(first, test)];
        while let Some((node @ Node { line: Line::Else(test), .. }, after)) = rest.split_first() {
            *rest = after;
            self.count_operations(1);
            match test {
                Some(test) => arms.push(self.arm(node, test)),
                None => return Action::If(self.list(&arms), self.required_block(node)),
            }
        }
        Action::If(self.list(&arms), &[])
    }

    fn arm(&mut self, node: &Node<'a>, test: Expr<'a>) -> Arm<'a> {
        Arm { test: self.condition(test), block: self.required_block(node), location: self.session.location(node.pos) }
    }

    fn stray_else(&mut self, node: &Node<'a>) -> Option<Statement<'a>> {
        self.report(Code::Misplaced, node.pos, "this `else` follows no `if`")
            .hint("line it up with its `if`, straight after that block; only the last `else` may have no condition");
        self.block(node);
        None
    }

    fn cancel(&mut self, node: &Node<'a>) -> Action<'a> {
        let hint = match self.frame.setting.when().is_some_and(When::is_before) {
            true if self.frame.later.is_none() => return Action::Cancel,
            true => "the event is long over when an `after` block runs; put `cancel` below that block",
            false => "only a `before` block can stop its event",
        };
        self.report(Code::Misplaced, node.pos, "there is nothing to `cancel` here").hint(hint);
        Action::Cancel
    }

    /// `set name = value`.
    pub(super) fn set_name(&mut self, name: Name<'a>, value: Expr<'a>) -> Option<Action<'a>> {
        let (setting, is_later) = (self.frame.setting, self.frame.later.is_some());
        // An `after` block sets only its own copy of a name.
        let own_copy = setting.status().filter(|_| !is_later);
        if let Some(local) = self.settable(name) {
            local.is_set.set(true);
            let value = self.value(value);
            let value = match local.kind {
                Some(kind) if local.owner.is_some() || kind == Type::Handful => self.converted(value, kind),
                kind => kind.map_or(value, |kind| self.require(value, kind)),
            };
            let argument = self.scope.arguments().iter().position(|own| own.id == local.id);
            return Some(match (local.owner.zip(argument), own_copy) {
                (Some(((SymbolKind::Status, _), index)), Some(status)) => {
                    let name = self.typed(Form::Local(local), local.kind, name.pos);
                    Action::SetOwn { name, value, status, part: part::VALUES + index as u16 }
                }
                (Some(((SymbolKind::Event, event), _)), _) if setting.when() == Some(When::Raised) => {
                    self.report(Code::NotSettable, name.pos, format!("{} can't be set", quoted(name.text)))
                        .hint(format!("the event has happened by now; change it in a `before {event}` block"));
                    return None;
                }
                _ => Action::Set(local, value),
            });
        }
        let can_set_amount = matches!(setting.when(), Some(When::BeforeDamaged | When::BeforeApplied));
        if let Some((reg, kind)) = self.given(name.text)
            && (name.text == "power" || can_set_amount && matches!(name.text, "amount" | "duration"))
        {
            self.frame.set_inputs |= 1 << reg;
            let (name, value) = (self.typed(Form::Input(reg), kind, name.pos), self.number(value));
            return Some(match own_copy.filter(|_| reg == input::POWER) {
                Some(status) => Action::SetOwn { name, value, status, part: part::POWER },
                None => Action::SetInput(reg, value),
            });
        }
        let is_fixed = super::bare_names::is_everywhere(name.text) || self.has_local(name.text);
        if is_fixed || self.given(name.text).is_some() || self.find(name, &[SymbolKind::Const]).is_some() {
            let hint = match name.text {
                "amount" => "only a `before damaged` block can change the `amount`",
                "stacks" | "source" => "change a status with `apply` or `take`",
                "now" => "the game moves time, and a play does with `wait`",
                _ => "`set` changes a `let`, or a unit's pool, stat, link, `x` or `y`",
            };
            self.report(Code::NotSettable, name.pos, format!("{} can't be set", quoted(name.text))).hint(hint);
        } else {
            self.unknown_value(name);
        }
        self.value(value);
        None
    }
}

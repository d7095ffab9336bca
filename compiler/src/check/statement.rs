//! Checks blocks, and the statements that steer them.

use ledger_vm::{
    Number,
    format::{Type, When},
};

use super::{Checker, Setting};
use crate::{
    checked::{Action, Arm, Band, Block, Statement},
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
    fn block(&mut self, head: &Node<'a>) -> Block<'a> {
        if !self.reach_block_depth(self.frame.block_depth + 1, head.pos) {
            return &[];
        }
        self.frame.block_depth += 1;
        let block = self.body(head.block);
        self.frame.block_depth -= 1;
        block
    }

    fn required_block(&mut self, head: &Node<'a>) -> Block<'a> {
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

    /// Checks the first statement of `nodes`, and moves past it: one line, or an `if` and its `else`s.
    pub fn statement(&mut self, nodes: &mut &[Node<'a>]) -> Option<Statement<'a>> {
        let node = nodes.split_off_first()?;
        self.count_operations(1);
        let action = match node.line {
            Line::Let(name, value) => self.declare_local(name, value),
            Line::If(test) => self.conditional(node, test, nodes),
            Line::Else(_) => return self.stray_else(node),
            Line::Repeat(count) => Action::Repeat(self.number(count), self.required_block(node)),
            Line::Each(query) => {
                self.scoped(|checker| Action::Each(checker.query(query), checker.required_block(node)))
            }
            Line::Outcome { draws, value } => self.table(node, draws, value),
            Line::Do(name, arguments) => self.call_routine(name, arguments, node.pos)?,
            Line::Cancel => self.cancel(node),
            Line::Broken => {
                // It may have been meant as an `if`.
                while nodes.first().is_some_and(|next| next.head == Some(Head::Else)) {
                    nodes.split_off_first();
                }
                self.frame.spoiled = true;
                return None;
            }
            _ => self.change(node)?,
        };
        Some(Statement { action, location: self.session.location(node.pos) })
    }

    fn declare_local(&mut self, name: Name<'a>, value: Expr<'a>) -> Action<'a> {
        let before = self.frame.extent;
        let value = self.value(value);
        let local = self.bind_statement(name, value.kind);
        // One that draws or takes steps does something even if nothing reads it.
        let matters = self.frame.extent.draws > before.draws || self.frame.extent.queries > before.queries;
        local.is_used.set(matters || self.frame.setting == Setting::Script);
        Action::Let(local, value)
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
        use When::{BeforeApplied, BeforeDamaged, BeforeDied};
        if !matches!(self.frame.setting, Setting::Rule { when: Some(BeforeApplied | BeforeDamaged | BeforeDied), .. }) {
            self.report(Code::Misplaced, node.pos, "there is nothing to `cancel` here")
                .hint("only a `before applied`, `before damaged` or `before died` block can stop its event");
        }
        Action::Cancel
    }

    fn table(&mut self, node: &Node<'a>, draws: bool, value: Expr<'a>) -> Action<'a> {
        let value = self.number(value);
        if draws {
            self.draw(node.pos, None);
        }
        self.frame.extent.has_table = true;
        self.count_operations(node.block.len());
        if node.block.is_empty() && !node.damaged {
            self.report(Code::MissingBlock, node.pos, "this `outcome` has no bands")
                .hint("list them below it: `Hit below 75` and its block, and last one with no bound, such as `Miss`");
        }
        let mut bands: Vec<Band<'a>> = Vec::with_capacity(node.block.len());
        for (index, band) in node.block.iter().enumerate() {
            let Line::Band(name, bound) = band.line else {
                self.block(band);
                continue;
            };
            self.check_band_position(name, bound, index + 1 == node.block.len(), node.damaged);
            let checked = bound.map(|bound| self.without_draws("a band's bound", |checker| checker.number(bound)));
            if let Some((bound, checked)) = bound.zip(checked) {
                self.check_bound(bound, checked.constant, bands.last(), draws);
            }
            let (name, location) = (self.band(name), self.session.location(band.pos));
            bands.push(Band { name, bound: checked, block: self.block(band), location });
        }
        Action::Table { draws, value, bands: self.list(&bands) }
    }

    fn check_band_position(&mut self, name: Name<'a>, bound: Option<Expr<'a>>, is_last: bool, damaged: bool) {
        match bound {
            _ if damaged => {}
            Some(bound) if is_last => {
                self.report(Code::Bands, bound.pos, "the last band can't have a bound")
                    .hint("it takes all that is left; add a band for that, such as `Miss`");
            }
            None if !is_last => {
                self.report(
                    Code::Bands,
                    name.pos,
                    format!("{} has no bound, but it isn't the last band", quoted(name.text)),
                )
                .hint(format!("write `{} below …`", name.text));
            }
            _ => {}
        }
    }

    fn check_bound(&mut self, bound: Expr<'a>, constant: Option<i64>, previous: Option<&Band<'a>>, draws: bool) {
        let previous = previous.and_then(|band| band.bound).and_then(|bound| Some((bound.constant?, bound.pos)));
        if let Some((this, (last, last_pos))) = constant.zip(previous).filter(|&(this, (last, _))| this <= last) {
            let (this, last) = (Number::from_raw(this), Number::from_raw(last));
            let hint = if this > Number::ZERO {
                format!(
                    "a bound is where a band ends, not its width: for the next {this}, write `below {}`",
                    last + this
                )
            } else {
                "list the bands from the lowest bound to the highest".to_owned()
            };
            self.report(Code::BoundOrder, bound.pos, format!("this band can never run: {this} is not above {last}"))
                .related(last_pos, "the bound before it")
                .hint(hint);
        }
        if let (ast::Form::Number(text), Some(value), true) = (bound.bare().form, constant, draws)
            && let Some(whole) = text.strip_suffix('%')
        {
            let message = format!("`{text}` is {}, but the draw is a whole number", Number::from_raw(value));
            self.report(Code::PercentBound, bound.pos, message).hint(format!("out of 100, write `below {whole}`"));
        }
    }

    /// `set name = value`.
    pub(super) fn set_name(&mut self, name: Name<'a>, value: Expr<'a>) -> Option<Action<'a>> {
        if let Some(local) = self.settable(name) {
            local.is_set.set(true);
            let value = self.value(value);
            return Some(Action::Set(local, local.kind.map_or(value, |kind| self.require(value, kind))));
        }
        if name.text == "amount" && matches!(self.frame.setting, Setting::Rule { when: Some(When::BeforeDamaged), .. })
        {
            return Some(Action::SetAmount(self.value_as(value, Type::Number)));
        }
        let is_fixed = matches!(name.text, "holder" | "none" | "true" | "false") || self.has_local(name.text);
        if is_fixed || self.given(name.text).is_some() || self.find(name, &[SymbolKind::Const]).is_some() {
            let hint = match name.text {
                "amount" => "only a `before damaged` block can change the `amount`",
                "stacks" | "power" => "change a status with `apply` or `take`",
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

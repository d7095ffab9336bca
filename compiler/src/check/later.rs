//! Checks the statements that set off other blocks: `after` and `raise`.

use ledger_vm::limits::VALUES;

use super::{
    Checker, Setting,
    values::{Assigned, Given},
};
use crate::{
    checked::{Action, Block, Later, Raise},
    diagnostic::Code,
    limits,
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{Assignments, Duration, Expr, Line, Name, Node},
    },
};

impl<'a> Checker<'a, '_> {
    /// Checks an `after`, and moves past the `else` that `rest` may start with.
    pub(super) fn after(
        &mut self,
        node: &Node<'a>,
        duration: Duration<'a>,
        of: Option<Name<'a>>,
        rest: &mut &[Node<'a>],
    ) -> Action<'a> {
        self.effect(node.pos);
        self.schedule(node.pos, None);
        let amount = self.span(duration);
        let status = of.and_then(|name| self.applied(name));
        status.inspect(|&status| self.check_clock(status, duration, "after"));
        let site = self.next_after_site;
        self.next_after_site = site.wrapping_add(1);

        let names = if self.frame.extent.operations > limits::OPERATIONS { Vec::new() } else { self.visible(node.pos) };
        self.count_operations(names.len() / 16);
        // One is kept for a status's source, which a routine can't see.
        if names.len() >= VALUES {
            let message =
                format!("an `after` holds every name that it can see, and this sees more than {}", VALUES - 1);
            self.report(Code::Limit, node.pos, message)
                .hint("put it in a routine, and pass that the names that it needs");
        }
        let block = self.later_block(node);
        let otherwise = rest.first().filter(|next| matches!(next.line, Line::Else(_))).map(|next| {
            *rest = &rest[1..];
            if of.is_none() {
                self.report(Code::Misplaced, next.pos, "this `after` can't be interrupted, so it has no `else`")
                    .hint("tie it to a status, as in `after 2s of Casting`");
            } else if !next.damaged && !matches!(next.line, Line::Else(None)) {
                self.report(Code::Syntax, next.pos, "the `else` of an `after` takes no condition")
                    .hint("put the `if` inside its block");
            }
            (self.later_block(next), self.session.location(next.pos))
        });
        let later = Later { site, amount, unit: duration.unit, status, names: self.list(&names), block, otherwise };
        Action::After(self.session.arena.alloc(later))
    }

    fn later_block(&mut self, head: &Node<'a>) -> Block<'a> {
        let outer = self.frame.later.replace(self.scope.count);
        let block = self.required_block(head);
        self.frame.later = outer;
        block
    }

    /// Notes an `after` at `pos`, which is a call if the `after` itself is `inside` a routine.
    pub(super) fn schedule(&mut self, pos: Pos, inside: Option<Pos>) {
        self.frame.extent.after.get_or_insert(inside.unwrap_or(pos));
        if self.frame.setting == Setting::Script {
            let report = self.report(Code::Misplaced, pos, "a play's steps can't schedule a block with `after`");
            report.hint("let time pass with `wait`, or put this in an ability and `act` it");
            if let Some(inside) = inside {
                report.related(inside, "the `after` is here");
            }
        }
    }

    pub(super) fn raise(
        &mut self,
        node: &Node<'a>,
        name: Name<'a>,
        unit: Expr<'a>,
        with: Assignments<'a>,
    ) -> Option<Action<'a>> {
        self.effect(node.pos);
        let (event, unit) = (self.raised(name), self.unit(unit));
        let written: Vec<_> = with.iter().map(|&(name, value)| (name, self.value(value))).collect();
        let event = event?;
        let owner = (SymbolKind::Event, event);
        let (mut given, mut values) = (Given::of(owner), Vec::new());
        for (name, value) in written {
            if let Some((Assigned::Value(index), value)) = self.give_value(&mut given, name, value, &[]) {
                values.push((index, value));
            }
        }
        values.extend(self.default_values(&given, node.pos));
        let (locals, block) = match node.block {
            [] => Default::default(),
            _ => self.scoped(|checker| (checker.bind_values(owner, node.pos), checker.block(node))),
        };
        self.count_operations(locals.len());
        Some(Action::Raise(self.session.arena.alloc(Raise { event, unit, values: self.list(&values), locals, block })))
    }
}

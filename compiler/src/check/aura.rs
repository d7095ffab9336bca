//! Checks auras, and that nothing else gives their statuses.

use ledger_vm::format::{Aura, Extent, Type, input};

use super::{
    Checker, Setting,
    values::{Assigned, Given},
};
use crate::{
    checked::{Action, Arm, Form, Statement},
    diagnostic::{Code, wording::quoted},
    lower::Body,
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{self, Assignments, Line, Name, Node},
    },
};

impl<'a> Checker<'a, '_> {
    /// Notes the statuses that auras give, which lines above those auras need to know.
    pub(super) fn find_auras(&mut self, declarations: &[&Node<'a>]) {
        for node in declarations {
            node.any_rule(&mut |line| {
                if let Line::Aura(name, ..) = line.line
                    && let Some(status) = self.names.get_exactly(SymbolKind::Status, name.text)
                {
                    self.auras.entry(status.id()).or_insert(Some(line.pos));
                }
                false
            });
        }
    }

    /// A status that a line applies.
    pub(super) fn applied(&mut self, name: Name<'a>) -> Option<u16> {
        let status = self.resolve(name, &[SymbolKind::Status])?.id();
        self.report_for_aura(
            Code::AuraOnly,
            status,
            name.pos,
            "only auras can give it",
            "declare a second status to apply",
        );
        Some(status)
    }

    /// Reports the `lasts` and the `copies per apply` of an aura's status.
    pub(super) fn check_aura_terms(&mut self, status: u16, lasts: Option<Pos>, per_apply: Option<Pos>) {
        if let Some(pos) = lasts {
            let hint = "remove this; a unit holds it while the aura picks it";
            self.report_for_aura(Code::NoEffect, status, pos, "it has no duration", hint);
        }
        if let Some(pos) = per_apply {
            let hint = "write `copies per source` to have them all count, or nothing to have only the highest";
            self.report_for_aura(Code::AuraOnly, status, pos, "it has a copy for each source", hint);
        }
    }

    fn report_for_aura(&mut self, code: Code, status: u16, pos: Pos, consequence: &str, hint: &str) {
        let Some(&aura) = self.auras.get(&status) else { return };
        let name = quoted(&self.catalog.statuses[usize::from(status)].name);
        let report = self.report(code, pos, format!("{name} comes from an aura, so {consequence}")).hint(hint);
        if let Some(aura) = aura {
            report.related(aura, "this gives it");
        }
    }

    /// `setting` is that of the rules that it stands among.
    pub(super) fn aura(&mut self, node: &Node<'a>, setting: Setting, condition: Option<u16>) -> Option<Aura> {
        let Line::Aura(name, written, with) = node.line else { return None };
        let status = self.resolve(name, &[SymbolKind::Status])?.id();
        let ast::Members::Units(relation) = written.members else {
            self.report(Code::Type, written.name.pos, "an aura gives its status to units, not to things or cells")
                .hint("write `enemy`, `ally` or `unit`");
            return None;
        };
        self.begin(setting);
        self.frame.no_draw = Some("an aura");
        let (query, actions) = self.scoped(|checker| (checker.query(written), checker.aura_values(status, with)));
        if let Some(pos) = self.frame.extent.unsteady {
            self.report(Code::AuraReads, pos, "an aura can't read this")
                .hint("facts, `now`, `left` and `cooldown` change with no event; keep what it needs in a stat");
        }
        let extent = match (query.within, written.within) {
            (Some((reach, _)), Some((_, around))) if let Some(reach) = reach.constant.filter(|_| is_holder(around)) => {
                Extent::Near(reach)
            }
            (Some((reach, around)), _) => {
                let results = [Action::Result(0, reach), Action::Result(1, around)];
                Extent::Computed(self.add_aura_function(results.to_vec(), &[Type::Number, Type::Place], node.pos))
            }
            (None, _) => Extent::Everywhere,
        };
        let location = self.session.location(node.pos);
        let subject = self.typed(Form::Input(input::SUBJECT), Some(Type::Unit), written.name.pos);
        let filter = query.filter.map(|test| {
            let pass_over = self.list(&[Statement { action: Action::Cancel, location }]);
            Action::If(self.list(&[Arm { test, block: &[], location }]), pass_over)
        });
        let actions = [Action::Let(query.unit, subject)].into_iter().chain(filter).chain(actions).collect();
        let values = self.catalog.statuses[usize::from(status)].values.iter().map(|value| value.kind);
        let results: Vec<_> = [Type::Number].into_iter().chain(values).collect();
        let function = self.add_aura_function(actions, &results, node.pos);
        Some(Aura { status, relation, extent, function, condition })
    }

    /// Sets the results that a `with` names: `power` is the first, and the status's values follow.
    fn aura_values(&mut self, status: u16, with: Assignments<'a>) -> Vec<Action<'a>> {
        let mut given = Given::of((SymbolKind::Status, status));
        let mut actions = Vec::new();
        for &(name, value) in with {
            let value = self.value(value);
            if name.text == "stacks" {
                self.report(Code::NotSettable, name.pos, "an aura always gives one stack")
                    .hint("say how strong it is with `power`, or with a value of the status");
                continue;
            }
            actions.extend(self.give_value(&mut given, name, value, &["power"]).map(
                |(assigned, value)| match assigned {
                    Assigned::Value(index) => Action::Result(1 + index, value),
                    Assigned::Word(_) => Action::Result(0, value),
                },
            ));
        }
        self.count_operations(actions.len());
        actions
    }

    fn add_aura_function(&mut self, actions: Vec<Action<'a>>, results: &[Type], pos: Pos) -> u32 {
        let location = self.session.location(pos);
        let statements: Vec<_> = actions.into_iter().map(|action| Statement { action, location }).collect();
        self.spend(results.len(), pos);
        let lowered = self.lower(Body::Giving(self.list(&statements), results), &[], pos);
        self.add_function(lowered.function)
    }
}

/// Whether a query with this `of` is measured from `holder`.
fn is_holder(around: Option<ast::Expr<'_>>) -> bool {
    around.is_none_or(|around| around.bare().name().is_some_and(|name| name.text == "holder"))
}

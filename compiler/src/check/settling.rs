//! Stats' formulas, modifiers, `while`s and pools' maxes: what they may read, and that they have an order to settle in.

use ledger_vm::format::{Class, Instr, Operand, Type, input, part};
use rustc_hash::FxHashSet;

use super::{
    Checker, Setting,
    graph::{Edges, Wording},
};
use crate::{
    checked::{Form, Value},
    diagnostic::Code,
    limits,
    syntax::{Pos, ast::Expr},
};

/// What each stat, and then each pool, is computed from.
pub(super) type Dependencies = Edges;

/// The stats and pools that something reads, numbered as in [`Dependencies`], and where.
pub(super) type Reads = Vec<(usize, Pos)>;

impl<'a> Checker<'a, '_> {
    /// Checks an expression that is worked out as stats settle. `what` is the subject of "… can't read this".
    pub(super) fn settling(
        &mut self,
        expr: Expr<'a>,
        setting: Setting,
        what: &'static str,
        kind: Type,
    ) -> (Value<'a>, Reads) {
        self.begin(setting);
        let errors = self.error_count();
        let value = self.without_draws(what, |checker| checker.value_as(expr, kind));
        let bounded =
            self.frame.extent.operations <= limits::OPERATIONS && self.total_operations <= limits::TOTAL_OPERATIONS;
        // An unknown name stands as the first of its kind, of which there may be none.
        if !bounded || self.frame.poisoned || self.error_count() > errors {
            return (value, Vec::new());
        }
        let mut walk = Walk { stats: self.catalog.stats.len(), has_this: self.things.is_lending, ..Walk::default() };
        walk.is_holder(value, None);
        if let Some((pos, call)) = walk.stray {
            let report = self.report(Code::NotOwn, call.unwrap_or(pos), format!("{what} can't read this"));
            report.hint("it may read only constants and `holder`'s own stats, pools, statuses and tags");
            if walk.strays_into_copy {
                report.hint("of a status it may read the stacks, the `power` and the values that are numbers");
            }
            if call.is_some() {
                report.related(pos, "the formula reads this");
            }
            return (value, Vec::new());
        }
        walk.reads.sort_unstable();
        walk.reads.dedup_by_key(|&mut (read, _)| read);
        (value, walk.reads)
    }

    /// Reports each cycle among the stats and pools.
    pub(super) fn check_settling(&mut self, dependencies: &Dependencies) {
        let (stats, pools) = (self.catalog.stats.iter(), self.catalog.pools.iter());
        let names: Vec<_> = stats.map(|stat| stat.name.clone()).chain(pools.map(|pool| pool.name.clone())).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let hint = "the formulas, maxes and modifiers of all rules count together; read a separate stat instead";
        self.order(dependencies, &names, &Wording { verb: "depends on", hint });
    }
}

#[derive(Default)]
struct Walk {
    stats: usize,
    /// Whether `this` may be read as `holder` is.
    has_this: bool,
    /// The parameters that stand for `holder`.
    holders: FxHashSet<u32>,
    reads: Reads,
    /// The first read that isn't allowed, with the outermost call that leads to it.
    stray: Option<(Pos, Option<Pos>)>,
    /// Whether that is a part of a status that settling doesn't follow.
    strays_into_copy: bool,
}

impl Walk {
    /// Visits `value`, and says whether it is `holder` itself.
    fn is_holder(&mut self, value: Value<'_>, call: Option<Pos>) -> bool {
        let mut visit = |values: &[Value<'_>]| values.iter().filter(|value| self.is_holder(value, call)).count();
        let is_unfollowed = match value.form {
            Form::Local(local) => local.owner.is_some() && local.kind != Some(Type::Number),
            Form::Apply(Instr::PartFrom { .. }, _) => true,
            Form::Apply(instr, _) => {
                instr.operand(Operand::Part).is_some_and(|own| own == part::LEFT || value.kind != Some(Type::Number))
            }
            _ => false,
        };
        let allowed = match value.form {
            _ if is_unfollowed => false,
            Form::Input(reg) => return reg == input::HOLDER || self.has_this && reg == input::SOURCE,
            Form::Local(local) => return self.holders.contains(&local.id),
            Form::Call(parameters, arguments, body) => {
                let holders: Vec<_> = arguments.iter().map(|argument| self.is_holder(argument, call)).collect();
                for (parameter, is_holder) in parameters.iter().zip(holders) {
                    if is_holder {
                        self.holders.insert(parameter.id)
                    } else {
                        self.holders.remove(&parameter.id)
                    };
                }
                return self.is_holder(body, call.or(Some(value.pos)));
            }
            Form::Apply(instr, operands) => {
                let holders = visit(operands);
                let pos = call.unwrap_or(value.pos);
                match instr {
                    Instr::Stat { stat, .. } => self.reads.push((usize::from(stat), pos)),
                    Instr::Pool { pool, .. } | Instr::PoolMax { pool, .. } => {
                        self.reads.push((self.stats + usize::from(pool), pos))
                    }
                    _ => {}
                }
                let unknown = operands.iter().any(|operand| operand.kind.is_none());
                instr.class() == Class::Pure || instr.class() == Class::Own && (holders == 1 || unknown)
            }
            Form::Compare(a, _, b) => {
                visit(&[a, b]);
                a.kind != Some(Type::Unit)
            }
            Form::Aggregate(..) | Form::Dice(..) => false,
            _ => {
                for part in parts(value) {
                    self.is_holder(part, call);
                }
                true
            }
        };
        if !allowed && self.stray.is_none() {
            (self.stray, self.strays_into_copy) = (Some((value.pos, call)), is_unfollowed);
        }
        false
    }
}

/// The operands of a form that reads nothing itself.
fn parts(value: Value<'_>) -> Vec<Value<'_>> {
    match value.form {
        Form::Chain(first, rest) => rest.iter().map(|&(_, operand)| operand).chain([first]).collect(),
        Form::Not(inner) => vec![inner],
        Form::Logic(_, operands) => operands.to_vec(),
        Form::If(arms, otherwise) => arms.iter().flat_map(|&(test, then)| [test, then]).chain([otherwise]).collect(),
        Form::Pick(index, choices) => [&[index], choices].concat(),
        _ => Vec::new(),
    }
}

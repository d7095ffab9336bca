//! Finds the sum over a crowd that a measure is a function of, which a forecast can then work out a unit at a time.

use ledger_vm::format::{Class, Instr, Type};

use crate::{
    check::Checker,
    checked::{Aggregate, Form, Local, Value},
    model::{Crowd, Slot},
    syntax::ast::{Members, Name, Operator},
};

/// With fewer terms, a search for the whole is as quick.
const FEWEST_TERMS: usize = 3;

#[derive(Default)]
struct Terms {
    count: usize,
    anchors: Vec<Slot>,
}

impl Terms {
    /// Says whether a value is a sum of terms that each read one unit, and any anchors.
    fn add(&mut self, value: Value<'_>) -> bool {
        let mut units = Vec::new();
        match value.form {
            Form::Chain(first, rest) if rest.iter().all(|own| matches!(own.0, Operator::Add | Operator::Sub)) => {
                return self.add(first) && rest.iter().all(|own| self.add(own.1));
            }
            Form::Aggregate(query, aggregate @ (Aggregate::Count | Aggregate::Sum(_))) => {
                let by = if let Aggregate::Sum(by) = aggregate { Some(by) } else { None };
                let mut parts = query.within.into_iter().flat_map(<[_; 2]>::from).chain(query.filter).chain(by);
                if matches!(query.members, Members::Things | Members::Cells)
                    || !parts.all(|own| reads_only(own, &mut units))
                {
                    return false;
                }
                self.count += FEWEST_TERMS;
            }
            _ if !reads_only(value, &mut units) => return false,
            _ if units.iter().all(|&unit| unit == units[0]) => self.count += std::mem::take(&mut units).len().min(1),
            _ => {}
        }
        self.anchors.extend(units);
        true
    }
}

/// Whether a value reads only what units have of their own, and names each. It adds the play's variables among those.
fn reads_only(value: Value<'_>, units: &mut Vec<Slot>) -> bool {
    let mut all = |values: &[Value<'_>]| values.iter().all(|value| reads_only(value, units));
    match value.form {
        Form::Literal | Form::Input(_) => true,
        Form::Local(local) => {
            units.extend(local.slot.filter(|_| local.kind == Some(Type::Unit)));
            true
        }
        Form::Apply(instr, operands) => {
            use Instr::{Alive, Ally, Apart, Dead, Enemy, Link, PlaceOf, ZoneSize};
            let is_own = matches!(instr.class(), Class::Pure | Class::Own) && !matches!(instr, ZoneSize { .. })
                || matches!(
                    instr,
                    Alive { .. }
                        | Dead { .. }
                        | Link { .. }
                        | PlaceOf { .. }
                        | Apart { .. }
                        | Ally { .. }
                        | Enemy { .. }
                );
            let is_named =
                |own: &Value<'_>| own.kind != Some(Type::Unit) || matches!(own.form, Form::Local(_) | Form::Input(_));
            is_own && !instr.reads_time() && operands.iter().all(is_named) && all(operands)
        }
        // To be compared, a unit needn't be read.
        Form::Compare(a, _, b) => {
            [a, b].iter().all(|own| own.kind == Some(Type::Unit) && matches!(own.form, Form::Local(_)) || all(&[own]))
        }
        Form::Chain(first, rest) => all(&[first]) && rest.iter().all(|own| all(&[own.1])),
        Form::Not(inner) => all(&[inner]),
        Form::Logic(_, parts) => all(parts),
        Form::If(arms, otherwise) => arms.iter().all(|&(test, then)| all(&[test, then])) && all(&[otherwise]),
        Form::Pick(index, choices) => all(&[index]) && all(choices),
        Form::Call(..) | Form::Aggregate(..) | Form::Dice(..) => false,
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn crowd(&mut self, measure: Value<'a>) -> Option<Crowd> {
        let (variables, mut found) = (self.variables.len(), None);
        let crowd = self.scoped(|checker| {
            let local = checker.bind_filled(Name { text: "", pos: measure.pos }, Type::Number);
            let rest = checker.around_sum(measure, local, &mut found)?;
            let (sum, anchors) = found?;
            let rest = (!matches!(rest.form, Form::Local(_))).then(|| checker.giving(&[rest], measure.pos));
            Some(Crowd { sum: checker.giving(&[sum], measure.pos), anchors, rest })
        });
        self.variables.truncate(variables);
        crowd
    }

    /// `value` with `local` in the place of a sum, if all the rest of it is constant.
    fn around_sum(
        &mut self,
        value: Value<'a>,
        local: &'a Local<'a>,
        found: &mut Option<(Value<'a>, Vec<Slot>)>,
    ) -> Option<Value<'a>> {
        let mut terms = Terms::default();
        if value.constant.is_some() {
            return Some(value);
        } else if value.kind == Some(Type::Number) && terms.add(value) && terms.count >= FEWEST_TERMS {
            let is_first = found.replace((value, terms.anchors)).is_none();
            return is_first.then(|| self.typed(Form::Local(local), value.kind, value.pos));
        }
        let mut inner = |checker: &mut Self, part| checker.around_sum(part, local, found);
        let form = match value.form {
            Form::Compare(a, comparison, b) => Form::Compare(inner(self, a)?, comparison, inner(self, b)?),
            Form::Not(part) => Form::Not(inner(self, part)?),
            Form::Chain(first, rest) => {
                let rest = rest
                    .iter()
                    .map(|&(operator, part)| Some((operator, inner(self, part)?)))
                    .collect::<Option<Vec<_>>>()?;
                Form::Chain(inner(self, first)?, self.list(&rest))
            }
            _ => return None,
        };
        Some(self.typed(form, value.kind, value.pos))
    }
}

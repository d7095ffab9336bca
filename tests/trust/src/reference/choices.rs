//! `choose`.

use super::{arithmetic::*, *};

pub(super) enum Candidates {
    Numbers(i64, i64),
    Points(Option<Place>, i64),
    Listed(Vec<Value>),
}

/// What has stopped an order that is asking.
pub(super) struct Question {
    pub name: Name,
    pub candidates: Candidates,
    /// As the game sees it.
    pub shown: Refusal,
}

/// Where a `choose` stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Head,
    Body,
}

impl Reference<'_> {
    /// Declares its local, and gives whether it had a candidate and no answer that isn't one.
    pub(super) fn choose(&mut self, choice: &Choice, standing: Standing, scope: &mut Scope) -> Flow<bool> {
        let by = self.value(choice.by.as_ref().unwrap_or(&Expr::Name(Name::Holder)), scope)?;
        let default = choice.default.as_ref().map(|default| self.value(default, scope)).transpose()?;
        let (construct, candidates, nothing) = match &choice.among {
            Among::Numbers(low, high) => {
                let (low, high) = (self.number(low, scope)?, self.number(high, scope)?);
                (
                    "choose-number",
                    Candidates::Numbers(calculate(Op::Ceil, &[low]), calculate(Op::Floor, &[high])),
                    Value::Number(low),
                )
            }
            Among::Query(query) => ("choose-member", Candidates::Listed(self.query(query, scope)?), query.nothing()),
            Among::Points(within) => {
                let around = self.place_of(Value::Unit(scope.holder));
                ("choose-point", Candidates::Points(around, self.number(within, scope)?), Value::Place(None))
            }
            Among::Conditions => (
                "choose-whether",
                Candidates::Listed([false, true].map(Value::Condition).into()),
                Value::Condition(false),
            ),
        };
        self.cover(construct);
        let (first, has_more) = match candidates {
            Candidates::Numbers(low, high) => ((low <= high).then_some(Value::Number(low)), low < high),
            Candidates::Points(around, within) => {
                (around.filter(|_| within >= 0).map(|it| Value::Place(Some(it))), around.is_some() && within > 0)
            }
            Candidates::Listed(ref all) => (all.first().copied(), all.len() > 1),
        };
        let mut fits = first.is_some();
        while let Some(answer) = self.take_answer(choice.name) {
            if let Some(value) = self.candidate(&candidates, nothing, answer) {
                self.cover("answer-taken");
                scope.names.push((choice.name, value));
                return Ok(true);
            }
            self.cover("answer-no-candidate");
            fits = false;
            if !self.root.is_asking || standing == Standing::Head {
                break;
            }
        }
        let default = default.and_then(|default| self.candidate(&candidates, nothing, default));
        default.inspect(|_| self.cover("default-taken"));
        let taken = default.or(first).unwrap_or_else(|| {
            self.cover("no-candidate");
            nothing
        });
        if self.root.is_asking && has_more && (fits || standing == Standing::Body) {
            let listed = match candidates {
                Candidates::Numbers(low, high) => vec![Value::Number(low), Value::Number(high)],
                Candidates::Points(around, within) => vec![Value::Place(around), Value::Number(within)],
                Candidates::Listed(ref all) => all.clone(),
            };
            let seen = |value: Value| value.map(|unit| self.as_seen(Some(unit)));
            let listed = Vec::from_iter(listed.into_iter().map(seen));
            let shown = Refusal::asked(&choice.name.to_string(), seen(by), seen(taken), &listed);
            self.root.question = Some(Question { name: choice.name, candidates, shown });
            return Err(Stop::Asked);
        }
        scope.names.push((choice.name, taken));
        Ok(fits)
    }

    fn take_answer(&mut self, name: Name) -> Option<Value> {
        let find = |list: usize| Some((list, self.root.answers[list].iter().position(|own| own.0 == name)?));
        let (list, at) = find(1).filter(|_| !self.root.in_before).or(find(0))?;
        if list == 1 {
            self.cover("answer-of-a-queued-order");
        }
        Some(self.root.answers[list].remove(at).1)
    }

    /// The candidate that a value stands for, if any. `nothing` is of their type.
    fn candidate(&self, candidates: &Candidates, nothing: Value, value: Value) -> Option<Value> {
        let value = if let (Value::Place(_), Value::Unit(_)) = (nothing, value) {
            Value::Place(self.place_of(value))
        } else {
            value
        };
        Some(value).filter(|_| match (candidates, value) {
            (&Candidates::Numbers(low, high), Value::Number(number)) => {
                number % ONE == 0 && (low..=high).contains(&number)
            }
            (&Candidates::Points(around @ Some(_), within), Value::Place(place @ Some(_))) => {
                distance(self.catalog.metric, around, place) <= within
            }
            (Candidates::Listed(all), _) => all.contains(&value),
            _ => false,
        })
    }
}

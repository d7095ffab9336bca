//! The `expect` steps of a play.

use ledger_compiler::{
    Span,
    internals::play::{self, Clause, Code, Described, Line, Refused},
};
use ledger_vm::{BandId, Number, Order, QuestionId, Refusal, internals::Value, math};

use crate::{
    Failure,
    linked::as_unit,
    narrate::quoted,
    stage::{Checked, LastOrder, Stage, rejected},
    wording::listed,
};

impl Stage<'_> {
    pub fn expect_done(&self, line: &Line) -> Checked {
        self.expect_of_last_order(line, "done".to_owned(), |order| {
            order.refusal.is_none() && !order.is_cancelled && order.asked.is_none()
        })
    }

    pub fn expect_asked(&mut self, name: QuestionId, of: Option<&Code>, line: &Line) -> Checked {
        let of = of.map(|code| self.run(code, line)).transpose()?.map(|results| as_unit(results[0]));
        self.names.learn_the_rest(&self.world);
        let whom = of.map_or(String::new(), |unit| format!(" of {}", self.names.unit(unit)));
        self.expect_of_last_order(line, format!("asked {}{whom}", self.names.of(name)), |order| {
            order.asked.as_ref().is_some_and(|asked| asked.name == name && of.is_none_or(|unit| asked.of == unit))
        })
    }

    pub fn expect_cancelled(&self, line: &Line) -> Checked {
        self.expect_of_last_order(line, "cancelled".to_owned(), |order| order.is_cancelled)
    }

    pub fn expect_refused(&self, refused: &Refused, line: &Line) -> Checked {
        self.expect_of_last_order(line, written(refused), |order| self.is_refused_as(refused, order.refusal))
    }

    pub fn expect_outcome(&self, band: BandId, line: &Line) -> Checked {
        self.expect_of_last_order(line, format!("outcome {}", self.names.of(band)), |order| order.bands.contains(&band))
    }

    fn expect_of_last_order(&self, line: &Line, expected: String, holds: impl Fn(&LastOrder) -> bool) -> Checked {
        let found = match &self.last_order {
            Some(order) if holds(order) => return Ok(()),
            None => "no order yet; only an `act` directly in the play counts".to_owned(),
            Some(LastOrder { refusal: Some(refusal), .. }) => format!("refused {}", self.names.refusal(*refusal)),
            Some(LastOrder { asked: Some(question), .. }) => self.names.question(question),
            Some(LastOrder { is_cancelled: true, .. }) => "cancelled by a `before acted` block".to_owned(),
            Some(LastOrder { bands, .. }) if bands.is_empty() => "done, with no outcome".to_owned(),
            Some(LastOrder { bands, .. }) => {
                format!("done, with outcome {}", listed(bands.iter().map(|&band| self.names.of(band))))
            }
        };
        Err(Failure::new(line, expected, found)
            .because(self.last_order.as_ref().and_then(|order| order.excess.clone())))
    }

    fn is_refused_as(&self, wanted: &Refused, refusal: Option<Refusal>) -> bool {
        refusal.is_some_and(|refusal| {
            let has_text = |text: &str| self.names.reason(refusal) == Some(text);
            refusal.name() == wanted.reason && wanted.text.as_deref().is_none_or(has_text)
        })
    }

    pub fn expect_clause(&mut self, clause: &Clause, line: &Line) -> Checked {
        let results = self.run(&clause.code, line)?;
        if results[0] == Value::Condition(true) {
            return Ok(());
        }
        self.names.learn_the_rest(&self.world);
        let sides = clause.sides.iter().zip(&results[1..]).map(|(text, &value)| (text, self.names.value(value)));
        let telling: Vec<String> =
            sides.filter(|(text, value)| *text != value).map(|(text, value)| format!("{text} is {value}")).collect();
        let update = clause.pin.clone().and_then(|(side, span)| match results[1 + side] {
            Value::Number(found) if found.raw().abs() > math::STORED_LIMIT => None,
            Value::Number(found) if span.text().ends_with('%') => {
                Some((span, format!("{}%", found * Number::from(100))))
            }
            Value::Number(found) => Some((span, found.to_string())),
            _ => None,
        });
        let found = if telling.is_empty() { "false".to_owned() } else { listed(telling) };
        Err(Failure::new(line, &clause.text, found).passing_with(update))
    }

    pub fn expect_text(&mut self, whose: &Described, (wanted, span): (&str, Option<&Span>), line: &Line) -> Checked {
        let text = match whose {
            Described::Order(order) => {
                let (order, terms) = self.order(order, line)?;
                self.world.ability_text(terms.on(order))
            }
            Described::Unit(code, status) => match (as_unit(self.run(code, line)?[0]), status) {
                (None, _) => return Err(Failure::new(line, "a unit, to read a text of", "none")),
                (Some(unit), None) => self.world.unit_text(unit),
                (Some(unit), &Some(status)) => self.world.status_text(unit, self.world.bundle().id_at(status)),
            },
        };
        let found = text.map_err(rejected(line))?.map(|text| text.to_string());
        if is_same_prose(found.as_deref().unwrap_or_default(), wanted) {
            return Ok(());
        }
        let update = span
            .zip(found.as_deref())
            .and_then(|(span, found)| Some((span.clone(), renumbered(span.text(), wanted, found)?)));
        let found = found.map_or("no `text` line".to_owned(), |text| quoted(&text));
        Err(Failure::new(line, quoted(wanted), found).passing_with(update))
    }

    pub fn expect_forecast_refused(&self, order: Order<'_>, refused: &Refused, line: &Line) -> Checked {
        let found = match self.world.check(order).map_err(rejected(line))? {
            refusal if self.is_refused_as(refused, refusal) => return Ok(()),
            Some(refusal) => format!("refused {}", self.names.refusal(refusal)),
            None if refused.reason == Refusal::Overrun.name() => {
                "an order that passes its checks; the forecast of one that overruns is TooWide".to_owned()
            }
            None => "an order that passes its checks".to_owned(),
        };
        Err(Failure::new(line, written(refused), found))
    }
}

/// Only one of the two files may have had its quotes curled or its spaces changed by an editor.
fn is_same_prose(a: &str, b: &str) -> bool {
    a.chars().map(play::plain).eq(b.chars().map(play::plain))
}

/// A text's words and its numbers, in turn.
fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(|own: char| own.is_ascii_digit()) {
        let run = rest[start..].split(|own: char| !own.is_ascii_digit() && own != '.').next().unwrap_or_default();
        let end = start + run.trim_end_matches('.').len();
        let start = start - usize::from(rest[..start].ends_with(" -"));
        pieces.extend([&rest[..start], &rest[start..end]]);
        rest = &rest[end..];
    }
    pieces.push(rest);
    pieces
}

/// A string as it is `written`, with the numbers of what was `found`, if that differs from what was `wanted` only in those.
fn renumbered(written: &str, wanted: &str, found: &str) -> Option<String> {
    let [written, wanted, found] = [written, wanted, found].map(pieces);
    let has_same_words = wanted.iter().zip(&found).step_by(2).all(|(a, b)| is_same_prose(a, b));
    (has_same_words && wanted.len() == found.len() && written.len() == found.len()).then(|| {
        written.iter().zip(found).enumerate().map(|(at, (old, new))| if at % 2 == 0 { old } else { new }).collect()
    })
}

fn written(refused: &Refused) -> String {
    match &refused.text {
        Some(text) => format!("refused {} {}", refused.reason, quoted(text)),
        None => format!("refused {}", refused.reason),
    }
}

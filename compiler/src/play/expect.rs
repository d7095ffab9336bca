//! Expectations, and the exact values that they name.

use ledger_vm::format::Type;
use num_bigint::{BigInt, BigUint, Sign};

use crate::{
    Span,
    check::Checker,
    checked::{Form, Value},
    diagnostic::{Code, wording::quoted},
    limits,
    model::{Action, Claim, Clause, Described, Expected, Match, Measure, REFUSALS, Refused, plain},
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{self, Connective, Expr, Line, Name, Node, Ratio},
        literal::{self, Digits},
    },
    text,
};

const SUBJECT: &str = "an expectation";
/// The most values that a failed `or` or `not` shows.
const MOST_SIDES: usize = 8;

impl<'a> Checker<'a, '_> {
    pub(super) fn expectation(&mut self, node: &Node<'a>) -> Option<Action> {
        self.frame.no_draw = Some(SUBJECT);
        Some(match node.line {
            Line::Expect(test) => match test.name().map(|name| name.text).filter(|name| !self.has_local(name)) {
                Some("done") => Action::ExpectDone,
                Some("cancelled") => Action::ExpectCancelled,
                Some(word @ ("refused" | "outcome" | "forecast")) => {
                    self.report(Code::Syntax, test.pos, format!("expected a name after `{word}`, but the line ends"))
                        .hint("write `expect refused Blocked`, `expect outcome Hit` or `expect forecast a Shoot Hit = 75%`");
                    return None;
                }
                _ => Action::Expect(self.clauses(test)),
            },
            Line::ExpectRefused(reason, text) => Action::ExpectRefused(self.refused(reason, text)?),
            Line::ExpectOutcome(band) => Action::ExpectOutcome(self.known_band(band)),
            Line::ExpectOrderText(order, text) => {
                let whose = Described::Order(self.order_step(order, node.pos));
                Action::ExpectText(whose, text::composed(text.text).into(), self.own_span(text.pos))
            }
            Line::ExpectText(whose, text) => {
                Action::ExpectText(self.described(whose), text::composed(text.text).into(), self.own_span(text.pos))
            }
            Line::ExpectTitle(..) | Line::ExpectTextNote(..) | Line::ExpectNumberNote(..) => {
                self.expected_description(node)?
            }
            Line::ExpectForecast(order, after, claim) => {
                let order = self.order_step(order, node.pos);
                let after = after.map(|duration| {
                    self.require_time(duration, "after", "a forecast can let time pass, but not turns");
                    let amount = self.span(duration);
                    (self.giving(&[amount], node.pos), duration.unit)
                });
                let claim = match *claim {
                    ast::Claim::Refused(reason, text) => Claim::Refused(self.refused(reason, text)?),
                    ast::Claim::Band(band, test) => Claim::Band(self.known_band(band), self.exact(test)?),
                    ast::Claim::Measure(measure, test) => {
                        let (measure, test) = (self.measure(&measure), self.exact(test));
                        Claim::Measure(measure?, test?)
                    }
                };
                Action::ExpectForecast(order, after, claim)
            }
            Line::ExpectEnd(measure, _) => {
                self.report(Code::Misplaced, measure.pos, "this measures nothing")
                    .hint("in a play, name the order first: `expect forecast name Ability odds(…) = 50%`");
                return None;
            }
            _ => return None,
        })
    }

    /// Nothing under a `for`, where one line stands for many.
    fn own_span(&self, pos: Pos) -> Option<Span> {
        (self.session.in_line(pos) == pos).then(|| self.session.span(pos))
    }

    /// A unit, or `unit.Status`.
    fn described(&mut self, whose: Expr<'a>) -> Described {
        let (unit, status) = match whose.form {
            ast::Form::Field(unit, name) if !self.is_link(name.text) => (unit, Some(self.id(name, SymbolKind::Status))),
            _ => (whose, None),
        };
        let unit = self.unit(unit);
        Described::Unit(self.giving(&[unit], whose.pos), status)
    }

    fn clauses(&mut self, test: Expr<'a>) -> Vec<Clause> {
        let test = self.condition(test);
        let parts = match test.form {
            Form::Logic(Connective::And, parts) if parts[0].pos != test.pos => parts,
            _ => &[test],
        };
        parts.iter().map(|part| self.clause(part)).collect()
    }

    fn clause(&mut self, test: Value<'a>) -> Clause {
        let (comparison, sides) = match test.form {
            Form::Compare(a, comparison, b) => (Some(comparison.sign()), vec![a, b]),
            _ => {
                let mut sides = Vec::new();
                compared(test, &mut sides);
                (None, sides)
            }
        };
        let code = self.giving(&[&[test], &sides[..]].concat(), test.pos);
        // The whole line was counted with its first part.
        self.frame.extent.operations = 0;
        let is_number = |side: Value<'a>| {
            let text = self.session.written(side.pos);
            text.trim_start_matches('-')
                .trim_end_matches('%')
                .chars()
                .all(|own| own.is_ascii_digit() || matches!(own, '.' | '_'))
        };
        let number = [1, 0]
            .into_iter()
            .filter(|_| comparison == Some("="))
            .find(|&at| is_number(sides[at]) && !is_number(sides[1 - at]));
        let pin = number.and_then(|at| Some((1 - at, self.own_span(sides[at].pos)?)));
        let sides = sides.iter().map(|side| self.session.written(side.pos)).collect();
        Clause { text: self.session.written(test.pos), comparison, sides, pin, code }
    }

    fn refused(&mut self, reason: Name<'a>, text: Option<Name<'a>>) -> Option<Refused> {
        let reason = self.choose(reason, "a refusal", &REFUSALS.map(|reason| (reason, reason)))?;
        if let Some(text) = text.filter(|_| reason != "Requirement") {
            self.report(Code::Syntax, text.pos, format!("`{reason}` carries no text")).hint("only `Requirement` does");
        }
        Some(Refused { reason, text: text.map(|text| self.catalog_spelling(literal::prose(text.text))) })
    }

    /// The catalog's form of a reason, since only one of the two files may have had its quotes curled by an editor.
    fn catalog_spelling(&self, text: String) -> String {
        if !text.contains(|character| matches!(plain(character), '\'' | '"')) || self.catalog.reasons.contains(&text) {
            return text;
        }
        let same = |known: &&String| known.chars().map(plain).eq(text.chars().map(plain));
        self.catalog.reasons.iter().find(same).cloned().unwrap_or(text)
    }

    pub(super) fn measure(&mut self, measure: &ast::Measure<'a>) -> Option<Measure> {
        self.begin_script();
        let kind = self.choose(measure.name, "a measure", &[("odds", Type::Condition), ("mean", Type::Number)])?;
        let value = self.without_draws(SUBJECT, |checker| checker.value_as(measure.of, kind));
        let code = self.giving(&[value], measure.pos);
        let crowd = self.winner.is_none().then(|| self.crowd(value)).flatten();
        Some(Measure { text: self.session.written(measure.pos), is_odds: kind == Type::Condition, code, crowd })
    }

    pub(super) fn exact(&mut self, test: ast::Match<'a>) -> Option<Match> {
        match test {
            ast::Match::Exactly(value) => return self.expected(value).map(Match::Exactly),
            ast::Match::Word(Name { text: "TooWide", .. }) => return Some(Match::TooWide),
            ast::Match::Word(word) => self
                .report(Code::Syntax, word.pos, format!("expected a number, but found {}", quoted(word.text)))
                .hint("write a number, a percentage or a fraction; `TooWide` expects that there is no exact answer"),
            ast::Match::Near(value) if value.denominator.is_none() => return self.expected(value).map(Match::Near),
            ast::Match::Near(value) => self
                .report(Code::Syntax, value.pos, "`~` rounds to the digits written, and a fraction has none")
                .hint("write `=` with a fraction, or `~` with a decimal"),
            ast::Match::Between(low, _, trials) => self
                .report(Code::Misplaced, low.pos.to(trials.pos), "a forecast is exact, so it isn't sampled")
                .hint("write `= 75%` or `~ 37.2%`; `between` is for battles"),
        };
        None
    }

    pub(super) fn expected(&mut self, ratio: &Ratio<'a>) -> Option<Expected> {
        let digits = Digits::of(ratio.numerator.text);
        let (mut numerator, mut denominator) = self.fraction(&digits, ratio.pos)?;
        if let Some(divisor) = ratio.denominator {
            let (above, below) = self.fraction(&Digits::of(divisor.text), ratio.pos)?;
            if above == BigUint::ZERO {
                self.report(Code::ZeroDivisor, divisor.pos, "this divisor is always 0")
                    .hint("write a fraction such as `7/8`");
                return None;
            }
            (numerator, denominator) = (numerator * below, denominator * above);
        }
        let numerator = BigInt::from_biguint(if ratio.negative { Sign::Minus } else { Sign::Plus }, numerator);
        let (places, percent) = (digits.fraction.len() as u32, digits.percent);
        Some(Expected {
            text: self.session.written(ratio.pos),
            span: self.own_span(ratio.pos),
            numerator,
            denominator,
            places,
            percent,
        })
    }

    fn fraction(&mut self, digits: &Digits, pos: Pos) -> Option<(BigUint, BigUint)> {
        if digits.whole.len() + digits.fraction.len() > limits::EXPECTED_DIGITS {
            self.report(Code::Limit, pos, format!("this has more than {} digits", limits::EXPECTED_DIGITS))
                .hint("round it, and match it with `~`");
            return None;
        }
        let places = digits.fraction.len() as u32 + if digits.percent { 2 } else { 0 };
        Some((format!("{}{}", digits.whole, digits.fraction).parse().ok()?, BigUint::from(10_u8).pow(places)))
    }
}

/// Collects what the comparisons inside `test` compare, less the constants.
fn compared<'a>(test: Value<'a>, sides: &mut Vec<Value<'a>>) {
    match test.form {
        Form::Compare(a, _, b) if a.pos != test.pos && b.pos != test.pos && sides.len() < MOST_SIDES => {
            sides.extend([a, b].into_iter().filter(|side| side.constant.is_none()));
        }
        Form::Not(inner) => compared(inner, sides),
        Form::Logic(_, parts) => parts.iter().for_each(|part| compared(part, sides)),
        _ => {}
    }
}

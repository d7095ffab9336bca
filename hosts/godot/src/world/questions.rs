//! Answers, the questions that orders stop at, and a unit's options.

use godot::prelude::*;
use ledger_vm::{Candidates, Offer, QuestionId, Value, World};

use super::{LedgerWorld, signals::emission};
use crate::{
    arguments::entries,
    bundle::Rules,
    error::{Failure, Fallible},
    named_values::variant,
    opponent::LedgerOpponent,
    outcome::LedgerOutcome,
    values::{Unit, Untyped, maybe_unit, place_value, record, some_unit, target_value, unit_value},
};

/// One name may stand for several `choose` lines, so an answer's own type tells what it is. An `int` is a unit if it names one.
fn read_answer(world: &World, given: &Variant) -> Fallible<Value> {
    let unit = given.try_to().ok().and_then(maybe_unit).filter(|&unit| world.contains(unit));
    Ok(match given.get_type() {
        VariantType::BOOL => Value::Condition(given.booleanize()),
        VariantType::VECTOR2 | VariantType::VECTOR2I => Value::Place(Some(given.read_point()?)),
        VariantType::INT if unit.is_some() => Value::Unit(unit),
        _ => Value::Number(given.read_number()?),
    })
}

pub fn read_answers(world: &World, rules: &Rules, option: Option<Variant>) -> Fallible<Vec<(QuestionId, Value)>> {
    let mut answers = Vec::new();
    for (name, given) in entries(option)? {
        for one in given.read_items().unwrap_or_else(|_| vec![given]) {
            answers.push((rules.id(&name)?, read_answer(world, &one)?));
        }
    }
    Ok(answers)
}

/// As the option `answers` takes them.
fn answers_value(rules: &Rules, answers: &[(QuestionId, Value)]) -> VarDictionary {
    let mut by_name = VarDictionary::new();
    for &(name, _) in answers {
        let values: VarArray = answers.iter().filter(|own| own.0 == name).map(|own| variant(own.1)).collect();
        by_name.set(&rules.name(name).to_variant(), &values.to_variant());
    }
    by_name
}

#[godot_api(secondary)]
impl LedgerWorld {
    /// What the last order that was `asking` stopped at; empty if it didn't. Give the same order again, with one more answer.
    ///
    /// It has the `name` of the `choose`, whom it is asked `of`, and the `default`. Its `candidates` are units, things, cells,
    /// or `false` and `true`; or there are none, and it has the `lowest` and `highest` whole number, or takes any place `within`
    /// so far of `around`. Its `events` are the signals that the order would have emitted so far, each a `signal` and its `arguments`;
    /// `removed` comes without the two that follow it.
    #[func]
    fn get_question(&self) -> Fallible<VarDictionary> {
        self.read(|world, rules| {
            let Some(question) = world.question() else { return Ok(VarDictionary::new()) };
            let event = |event| {
                let (signal, arguments) = emission(Clone::clone(event), rules)?;
                Ok(record! { "signal": StringName::from(signal), "arguments": VarArray::from_iter(arguments) })
            };
            let listed = if let Candidates::Listed(values) = &question.candidates { &values[..] } else { &[] };
            let mut value = record! {
                "name": rules.name(question.name),
                "of": unit_value(question.of),
                "default": variant(question.default),
                "candidates": listed.iter().copied().map(variant).collect::<VarArray>(),
                "events": question.events.iter().map(event).collect::<Fallible<Array<VarDictionary>>>()?,
            };
            let bounds = match question.candidates {
                Candidates::Numbers { lowest, highest, .. } => {
                    record! { "lowest": lowest.to_f64(), "highest": highest.to_f64() }
                }
                Candidates::Points { around, within, .. } => {
                    record! { "around": place_value(Some(around)), "within": within.to_f64() }
                }
                _ => VarDictionary::new(),
            };
            bounds.iter_shared().for_each(|(key, bound)| value.set(&key, &bound));
            Ok(value)
        })
    }

    /// The name of each answer that no `choose` took, of the last order that had any.
    #[func]
    fn get_unused_answers(&self) -> Fallible<Array<StringName>> {
        self.read(|world, rules| Ok(rules.names(world.unused_answers())))
    }

    /// What a unit may do now, with the refusal for the rest: by ability, then by the thing that grants it, by target, and by
    /// the answers of its head. Each has the `ability`, `target` and `options` to pass to `order`, and an `outcome`.
    ///
    /// An ability comes once for a thing, with a `null` target and no answers, if it has no target to take, is refused whatever
    /// its target, or has more than 10,000 ways to be tried.
    #[func]
    fn get_options(&self, unit: Unit) -> Fallible<Array<VarDictionary>> {
        self.read(|world, rules| {
            Ok(world.options(some_unit(unit)?)?.iter().map(|offer| option(rules, offer)).collect())
        })
    }

    /// A unit's next order, as one of `get_options`, or an empty dictionary to pass. The world isn't changed, and its draws aren't
    /// seen. The seed is that of the opponent's own draws; give another for each choice.
    #[func]
    fn choose(&self, unit: Unit, opponent: Option<Gd<LedgerOpponent>>, seed: i64) -> Fallible<VarDictionary> {
        self.read(|world, rules| {
            let opponent = opponent.ok_or_else(|| Failure::new("the opponent is null"))?;
            let mut opponent = opponent.bind().resolve(rules, seed.cast_unsigned())?;
            Ok(opponent.choose(world, some_unit(unit)?)?.map(|offer| option(rules, &offer)).unwrap_or_default())
        })
    }
}

fn option(rules: &Rules, offer: &Offer) -> VarDictionary {
    record! {
        "ability": rules.name(offer.ability),
        "target": target_value(offer.target),
        "options": record! { "this": unit_value(offer.this), "answers": answers_value(rules, &offer.answers) },
        "outcome": LedgerOutcome::of_check(rules, offer.refusal),
    }
}

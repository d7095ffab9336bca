//! Putting `outgoing` and `incoming` rules in line, each for the units that have it.

use crate::link::{Code, Hooks, IdSet, MOST_CLASSES, Owner, Rewriting, TagsId};
use crate::semantics::{Engine, Field, Flow, Lookup, Routine, log, rewritten};
use crate::{format::Copies, format::Operand, format::input, format::part, log::Entry, log::EventKind, math::Word};

pub trait Inliner<'p>: Engine<'p> {
    /// The most instructions of rules that are put in line for one [`Engine::rewrite`].
    const MOST_INLINED: usize;

    /// What a rule's expression gives. It has no loop.
    fn evaluate(&mut self, code: &'p Code, inputs: &[Self::Word]) -> Flow<Self::Word>;
}

/// [`Engine::rewrite`], with the rules of the `wanted` classes in line. A unit that has any others is left to the routine.
pub fn inline_rewrites<'p, E: Inliner<'p>>(
    engine: &mut E,
    (rules, wanted): (Rewriting, u64),
    (tags_id, tags): (TagsId, &IdSet),
    is_hit: E::Word,
    arguments: [E::Word; 3],
) -> Flow<E::Word> {
    let (program, [holder, other, mut amount]) = (engine.program(), arguments);
    let members = &program.classes[rules.index()];
    let (mut inlined, mut room) = (Vec::new(), E::MOST_INLINED);
    let mut others = i64::from(members.len() == MOST_CLASSES) << MOST_CLASSES;
    for (class, &member) in members.iter().enumerate() {
        let own = program.rules(rules.owner, member);
        let hooks = own.answering(rules.when, tags).map(move |hook| {
            let condition = hook.condition.map(|index| program.code(own.conditions[usize::from(index)].function));
            (condition, program.code(hook.function), hook.function)
        });
        // Each copy that is in force has its own turn.
        let is_repeated = rules.owner == Owner::Statuses
            && program.status(member).copies != Copies::One
            && !program.status(member).only_highest;
        let size =
            |code: &Code| if code.has_loops || is_repeated { E::MOST_INLINED + 1 } else { code.function.code.len() };
        match hooks.clone().take(room + 1).map(|(condition, code, _)| condition.map_or(0, size) + size(code)).sum() {
            0 => {}
            size if size <= room && wanted >> class & 1 != 0 => {
                room -= size;
                inlined.push((1 << class, member, hooks));
            }
            _ => others |= 1 << class,
        }
    }
    let answering = inlined.iter().fold(others, |bits, class| bits | class.0);
    let classes = match rules.owner {
        // The unit is known to have rules of some class.
        _ if members.len() == 1 || answering == 0 => answering.into(),
        Owner::Archetype => engine.traits(holder, rules.direction(), answering),
        Owner::Statuses => engine.ask(Lookup::StatusClasses(rules), holder),
    };
    let has_others = classes.and(others).is(0).not();
    // Reading a bulky unit is charged for, so where one may be met, a rule runs only if it counts.
    let may_charge_rules = program.hooks.any(Hooks::BULKY);
    let may_run = if may_charge_rules { is_hit.and(has_others.not()) } else { 1.into() };
    for (bit, status, hooks) in inlined {
        let evaluate = |engine: &mut E, code: &'p Code, amount| {
            let mut inputs = vec![holder, 0.into(), 0.into(), 0.into(), other, amount, 0.into()];
            inputs.resize(code.function.rule_inputs().into(), 0.into());
            let of_copy = [(input::STACKS, part::STACKS), (input::POWER, part::POWER), (input::SOURCE, part::SOURCE)];
            let values = (input::ARGUMENTS..code.function.rule_inputs()).zip(part::VALUES..);
            for (reg, index) in of_copy.into_iter().chain(values).filter(|_| rules.owner == Owner::Statuses) {
                let mut operands = code.function.code.iter().flat_map(|instr| instr.operands());
                if operands.any(|(kind, value)| matches!(kind, Operand::In(_)) && value == reg) {
                    inputs[usize::from(reg)] = engine.ask(Lookup::Part(status, index), holder);
                }
            }
            engine.evaluate(code, &inputs)
        };
        // Just what the routine would charge, where this stands in for it.
        let charge = |engine: &mut E, work: i64| engine.charge(is_hit.and(has_others.not()).select(work, 0));
        amount = engine.when(classes.and(bit).is(0).not().and(may_run), amount, |engine| {
            charge(engine, hooks.clone().map(|(condition, code, _)| condition.unwrap_or(code).work).sum())?;
            hooks.into_iter().try_fold(amount, |amount, (condition, code, rule)| {
                let rewrite = |engine: &mut E| {
                    let result = rewritten(evaluate(engine, code, amount)?);
                    let has_changed = is_hit.and(has_others.not()).and(result.is(amount).not());
                    let copy = (rules.owner == Owner::Statuses).then_some(status);
                    log(engine, EventKind::DamageChanged, has_changed, |engine| {
                        Entry::rewritten((rules.when, rule), copy, engine.read(holder, Field::Handle), [amount, result])
                    })?;
                    Ok(result)
                };
                let Some(condition) = condition else { return rewrite(engine) };
                let holds = evaluate(engine, condition, amount)?.is(0).not();
                engine.when(holds, amount, |engine| charge(engine, code.work).and_then(|()| rewrite(engine)))
            })
        })?;
    }
    engine.when(has_others, amount, |engine| {
        engine.when(is_hit, amount, |engine| engine.call(Routine::Rewrite(rules, tags_id), &arguments))
    })
}

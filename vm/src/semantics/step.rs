//! The meaning of each instruction that isn't a pure function of the table.

use super::engine::{Engine, Field, Flow, when};
use super::orders::{Aimed, announce_acted, pay, related};
use super::pools::{lower_pool, pool_max, raise_pool, set_pool};
use super::{
    damage::deal, events::announce, events::log, routines::Lookup, routines::NO_PLACE_GIVEN, routines::Routine,
    routines::Scheduler,
};
use crate::format::{At, Instr, Location, Reg, Relation, Table, Type, When, functions, input, match_instr, part};
use crate::link::{Code, Hooks, LinkAt, TagsId};
use crate::math::{self, Binary, ONE, Score, Word};
use crate::{log::Entry, log::EventKind, state::Life, types::Verdict, verify::Role};

/// What a block that ends with `Cancel` gives.
pub const CANCELLED: i64 = 1;

/// A running function: its registers, and where it stands.
pub trait Frame<'p> {
    type Word: Word;
    type Engine: Engine<'p, Word = Self::Word>;

    fn split(&mut self) -> (&mut Self::Engine, &[Self::Word]);
    fn get(&self, reg: Reg) -> Self::Word;
    fn set(&mut self, reg: Reg, value: Self::Word);
    /// The index of the instruction that is being done.
    fn here(&self) -> u16;
    /// Jumps if `test` holds, and says whether it is sure to have.
    fn jump_if(&mut self, test: Self::Word, label: u16) -> bool;
    /// The table at `pc` is sure to have jumped to this band.
    fn entered(&self, _code: &Code, _pc: u16, _band: usize) {}
}

/// Does one instruction. If that ends the function, it gives the result.
///
/// A draw is asked for before its instruction changes anything, so one that pauses can simply be done again.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn step<'p, F: Frame<'p>>(frame: &mut F, code: &Code, instr: &Instr) -> Flow<Option<F::Word>> {
    let function = &code.function;
    // With the operands read first, what is left has the engine to itself.
    macro_rules! run {
        ($($to:ident =)? |$engine:ident $(, $operand:ident)*| $body:expr) => {{
            $(let $operand = frame.get($operand);)*
            let $engine = frame.split().0;
            let _result = $body;
            $(frame.set($to, _result);)?
        }};
    }
    macro_rules! jump_if {
        ($test:expr, $label:expr) => {{
            frame.jump_if($test, $label);
        }};
    }
    // The line of this instruction, to be looked up if need be.
    macro_rules! line {
        () => {{
            let pc = usize::from(frame.here());
            move || function.lines[pc]
        }};
    }
    let (holder, none) = (input::HOLDER, F::Word::from(0));

    match_instr!(*instr, frame, frame.split().0.program().catalog.metric, {
        Instr::End {} => {
            let (engine, regs) = frame.split();
            if let Some(order) = &code.order {
                announce_acted(engine, order, regs)?;
                if let Some(thing) = function.used {
                    announce(engine, (When::Used, TagsId::NONE), 1.into(), [regs[usize::from(thing)], regs[usize::from(holder)], none])?;
                }
            }
            return Ok(Some(0.into()));
        }
        Instr::Return { value } => return Ok(Some(frame.get(value))),
        Instr::Cancel {} => return Ok(Some(CANCELLED.into())),
        Instr::Move { to, from } => frame.set(to, frame.get(from)),
        Instr::Pick { to, a, b, less, rest } => run!(to = |_engine, a, b, less, rest| a.is_below(b).select(less, rest)),

        Instr::Point { to, x, y } => {
            // An `outgoing` or `incoming` and its `while` may be run for a hit that turns out to be none, and an aura any
            // number of times.
            let (line, is_counted) = (line!(), !matches!(code.role, Role::Rewrite | Role::Condition | Role::Aura));
            run!(to = |engine, holder, x, y| {
                [x, y].into_iter().filter(|_| is_counted).try_for_each(|at| check_coordinate(engine, holder, at, line))?;
                functions::Point(engine.program().catalog.metric, x, y)
            })
        }

        Instr::Jump { label } => jump_if!(1.into(), label),
        Instr::Loop { head } => {
            let work = code.pass_work[usize::from(frame.here())];
            frame.split().0.charge(work.into())?;
            jump_if!(1.into(), head)
        }
        Instr::JumpIf { test, label } => jump_if!(frame.get(test), label),
        Instr::JumpUnless { test, label } => jump_if!(frame.get(test).not(), label),
        Instr::JumpLess { a, b, label } => jump_if!(frame.get(a).is_below(frame.get(b)), label),
        Instr::JumpAtMost { a, b, label } => jump_if!(frame.get(a).is_at_most(frame.get(b)), label),
        Instr::JumpEqual { a, b, label } => jump_if!(frame.get(a).is(frame.get(b)), label),
        Instr::JumpUnequal { a, b, label } => jump_if!(frame.get(a).is(frame.get(b)).not(), label),

        Instr::Stat { to, unit, stat: column } | Instr::Cell { to, unit, column } => {
            run!(to = |engine, unit| engine.cell(unit, column))
        }
        Instr::Pool { to, unit, pool } => run!(to = |engine, unit| engine.cell(unit, engine.program().pool(pool).column)),
        Instr::PoolMax { to, unit, pool } => run!(to = |engine, unit| pool_max(engine, unit, engine.program().pool(pool))),
        Instr::Stacks { to, unit, status } => {
            run!(to = |engine, unit| engine.ask_if(Hooks::STATUSES, unit, |engine| Ok(engine.ask(Lookup::Part(status, part::STACKS), unit)))?)
        }
        Instr::Part { to, unit, status, part } => {
            run!(to = |engine, unit| engine.charge_rules(unit).map(|()| engine.ask(Lookup::Part(status, part), unit))?)
        }
        Instr::PartFrom { to, unit, status, part, source } => {
            let kind = type_of(code, to);
            run!(to = |engine, unit, source| received(kind, engine.call(Routine::PartFrom(status, part, kind), &[unit, source])?))
        }
        Instr::Is { to, unit, archetype } => run!(to = |engine, unit| engine.ask(Lookup::Is(archetype), unit)),
        Instr::Now { to } => run!(to = |engine, holder| engine.ask(Lookup::Now, holder)),
        Instr::Cooldown { to, unit, ability } => run!(to = |engine, unit| engine.call(Routine::Cooldown(ability), &[unit])?),
        Instr::Has { to, unit, tag } => run!(to = |engine, unit| {
            engine.charge_rules(unit)?;
            engine.ask(Lookup::HasTag(tag), unit)
        }),
        Instr::Link { to, unit, link } => run!(to = |engine, unit| match engine.program().layout.links[usize::from(link)] {
            LinkAt::Side => engine.read(unit, Field::Side),
            LinkAt::Column(column) => engine.ask(Lookup::Link(column), unit),
        }),
        Instr::Owner { to, unit } => run!(to = |engine, unit| when!(engine, engine.is_thing(unit), none, |engine| engine.call(Routine::Owner, &[unit]))?),
        Instr::Bearer { to, unit } => run!(to = |engine, unit| when!(engine, engine.is_thing(unit), unit, |engine| engine.call(Routine::Bearer, &[unit]))?),
        Instr::ZoneSize { to, unit, zone } => run!(to = |engine, unit| engine.call(Routine::ZoneSize(zone), &[unit])?),
        Instr::Contains { to, unit, zone, thing } => run!(to = |engine, unit, thing| engine.call(Routine::Contains(zone), &[unit, thing])?),
        Instr::This { to } => run!(to = |engine| engine.call(Routine::This, &[])?),
        Instr::PlaceOf { to, unit } => run!(to = |engine, unit| engine.read(unit, Field::Place)),
        Instr::Apart { to, a, b } => run!(to = |engine, a, b| {
            math::distance(engine.program().catalog.metric, engine.read(a, Field::Place), engine.read(b, Field::Place))
        }),
        Instr::Fact { to, fact, a, b } => run!(to = |engine, a, b| {
            let are_present = engine.read(a, Field::IsPresent).and(engine.read(b, Field::IsPresent));
            when!(engine, are_present, none, |engine| engine.call(Routine::Fact(fact), &[a, b]))?
        }),
        Instr::FactAt { to, fact, a, b } => {
            let are_places = [a, b].map(|reg| type_of(code, reg) == Type::Place);
            run!(to = |engine, a, b| engine.call(Routine::FactAt(fact, are_places), &[a, b])?)
        }
        Instr::Same { to, a, b } => run!(to = |engine, a, b| engine.or_none(a).is(engine.or_none(b))),
        Instr::Alive { to, unit } => run!(to = |engine, unit| engine.is_alive(unit)),
        Instr::Dead { to, unit } => run!(to = |engine, unit| engine.read(unit, Field::Life).is(Life::Dead as i64)),
        Instr::Ally { to, a, b } => run!(to = |engine, a, b| related(engine, Relation::Ally, a, b)),
        Instr::Enemy { to, a, b } => run!(to = |engine, a, b| related(engine, Relation::Enemy, a, b)),

        Instr::Roll { to, count, sides } | Instr::RollDice { to, count, sides } => run!(to = |engine, count, sides| {
            let (count, sides) = (count.over(ONE).at_most(math::MOST_DICE), sides.over(ONE));
            engine.when(count.at_most(sides).is_above(0), none, |engine| {
                let rolled = match instr {
                    Instr::Roll { .. } => as_number(engine.call(Routine::Roll, &[count, sides])?),
                    _ => engine.call(Routine::RollDice, &[count, sides])?,
                };
                engine.spend(count).map(|()| rolled)
            })?
        }),
        Instr::Explode { to, sides, extra } => run!(to = |engine, sides, extra| {
            let (sides, extra) = (sides.over(ONE), extra.over(ONE).at_least(0));
            engine.when(sides.is_above(0), none, |engine| engine.call(Routine::Explode, &[sides, extra]).map(as_number))?
        }),
        Instr::Dice { to, count } => {
            let passes = frame.get(count).over(ONE).at_least(0).at_most(math::MOST_DICE);
            let draws = code.drawn_dice.binary_search(&frame.here()).is_ok();
            let dice = frame.split().0.call(Routine::Dice(draws), &[passes])?;
            frame.set(count, dice.and((1 << math::COUNT_BITS) - 1).is(0).select(passes.times(ONE), 0));
            frame.set(to, dice);
        }
        Instr::AddDie { to, value } => {
            let dice = to;
            run!(to = |engine, dice, value| engine.call(Routine::AddDie, &[dice, value])?)
        }
        Instr::Total { to, dice } => run!(to = |engine, dice| score(engine, Score::Total, [dice, none, none])?),
        Instr::Tally { to, dice, low, high } => run!(to = |engine, dice, low, high| score(engine, Score::Tally, [dice, low, high])?),
        Instr::Nth { to, dice, rank } => {
            run!(to = |engine, dice, rank| score(engine, Score::Total, [dice.apply(Binary::Call(math::nth), rank), none, none])?)
        }
        Instr::Matches { to, dice } => run!(to = |engine, dice| score(engine, Score::Matches, [dice, none, none])?),
        Instr::Straight { to, dice } => run!(to = |engine, dice| score(engine, Score::Straight, [dice, none, none])?),
        Instr::Beats { to, dice, others } => run!(to = |engine, dice, others| score(engine, Score::Beats, [dice, others, none])?),
        Instr::Chance { to, odds } => {
            run!(to = |engine, odds| draw(engine, ONE.into(), std::iter::once(odds))?.is_below(odds))
        }
        Instr::ChanceIn { to, below, size } => {
            run!(to = |engine, below, size| draw_number(engine, size, std::iter::once(below))?.is_below(below))
        }
        Instr::DrawBand { to, size, table } => {
            let (engine, regs) = frame.split();
            let value = draw_band(engine, code, regs, size, table)?;
            frame.set(to, value);
        }
        Instr::DrawTable { size, table } => {
            let (engine, regs) = frame.split();
            let value = draw_band(engine, code, regs, size, table)?;
            jump_to_band(frame, code, &function.tables[usize::from(table)], value);
        }
        Instr::ValueBand { value, table } | Instr::ValueTable { value, table } => {
            let (value, table) = (frame.get(value), &function.tables[usize::from(table)]);
            let (engine, regs) = frame.split();
            enter_band(engine, code, regs, table, value)?;
            if matches!(instr, Instr::ValueTable { .. }) {
                jump_to_band(frame, code, table, value);
            }
        }
        Instr::Random { to } => run!(to = |engine| engine.call(Routine::Random, &[])?),

        Instr::Repeat { count, exit } => {
            if !frame.jump_if(frame.get(count).is_below(ONE), exit) {
                frame.set(count, frame.get(count).at_least(ONE).minus(ONE));
                frame.split().0.spend(1.into())?;
            }
        }
        Instr::Until { test, exit } => {
            if !frame.jump_if(frame.get(test), exit) {
                frame.split().0.spend(1.into())?;
            }
        }
        Instr::Query { relation } => {
            run!(|engine, holder| engine.call(Routine::Query(Relation::from_operand(relation)), &[holder])?)
        }
        Instr::QueryNear { relation, around, within } => run!(|engine, holder, around, within| {
            engine.call(Routine::QueryNear(Relation::from_operand(relation)), &[holder, around, within])?
        }),
        Instr::Scan { unit, exit } => {
            let member = frame.split().0.call(Routine::Next, &[])?;
            if !frame.jump_if(member.is(0), exit) {
                frame.set(unit, member);
            }
        }
        Instr::QueryLazily { relation } => {
            run!(|engine, holder| engine.call(Routine::QueryLazily(Relation::from_operand(relation)), &[holder])?)
        }
        Instr::CountRelated { to, relation } => {
            run!(to = |engine, holder| engine.call(Routine::CountRelated(Relation::from_operand(relation)), &[holder])?)
        }
        Instr::ScanNearest { unit, exit, best, around, relation } => {
            let (best, of) = (frame.get(best), [frame.get(holder), frame.get(around)]);
            let (engine, farther) = (frame.split().0, Routine::Farther(Relation::from_operand(relation)));
            let member = engine.call(Routine::Next, &[])?;
            let member = when!(engine, member.or(best).is(0), member, |engine| engine.call(farther, &of))?;
            if !frame.jump_if(member.is(0), exit) {
                frame.set(unit, member);
            }
        }
        Instr::Each { unit, exit } => {
            let member = frame.split().0.call(Routine::Next, &[])?;
            if !frame.jump_if(member.is(0), exit) {
                let is_alive = frame.split().0.is_alive(member);
                if !frame.jump_if(is_alive.not(), frame.here()) {
                    frame.set(unit, member);
                    frame.split().0.spend(1.into())?;
                }
            }
        }
        Instr::QueryCells { around, within } => run!(|engine, around, within| engine.call(Routine::QueryCells, &[around, within])?),
        Instr::ScanCell { cell, exit, around } | Instr::EachCell { cell, exit, around } => {
            let member = frame.split().0.call(Routine::Next, &[])?;
            if !frame.jump_if(member.is(0), exit) {
                frame.set(cell, math::cell_of(frame.get(around), member));
                if let Instr::EachCell { .. } = instr {
                    frame.split().0.spend(1.into())?;
                }
            }
        }
        Instr::RandomCell { to, around } => run!(to = |engine, around| math::cell_of(around, engine.call(Routine::Random, &[])?)),
        Instr::QueryThings {} => run!(|engine| engine.call(Routine::QueryThings, &[math::NO_PLACE.into(), math::FAR.into()])?),
        Instr::QueryThingsNear { around, within } => run!(|engine, around, within| engine.call(Routine::QueryThings, &[around, within])?),
        Instr::QueryZone { unit, zone } => run!(|engine, unit| engine.call(Routine::QueryZone(zone), &[unit])?),
        Instr::Reject {} => run!(|engine| engine.call(Routine::Reject, &[])?),
        Instr::Count { to } => run!(to = |engine| engine.call(Routine::Count, &[])?),
        Instr::Lowest { best, record, unit, by } => {
            keep_best(frame, frame.get(by).is_below(frame.get(record)), [best, record], [unit, by])
        }
        Instr::Highest { best, record, unit, by } => {
            keep_best(frame, frame.get(by).is_above(frame.get(record)), [best, record], [unit, by])
        }
        Instr::EndQuery {} => run!(|engine| engine.call(Routine::EndQuery, &[])?),

        Instr::Reach { distance, within } => run!(|engine, distance, within| {
            engine.note_range(within);
            engine.refuse_unless(distance.is_at_most(within), Verdict::OUT_OF_RANGE)?
        }),
        Instr::InRange { a, b, within } => run!(|engine, a, b, within| {
            engine.note_range(within);
            let (a, b) = (engine.read(a, Field::Place), engine.read(b, Field::Place));
            engine.refuse_unless(math::is_within(engine.program().catalog.metric, a, b, within), Verdict::OUT_OF_RANGE)?
        }),
        Instr::Require { test, reason } => run!(|engine, test| engine.refuse_unless(test, Verdict::requirement(reason))?),
        Instr::Choose { to, choice } => {
            let choice = &function.choices[usize::from(choice)];
            let operand = |at: usize| choice.operands.get(at).map_or(none, |&reg| frame.get(reg));
            let arguments = [frame.get(choice.by), choice.default.map_or(none, |reg| frame.get(reg)), operand(0), operand(1)];
            let routine = Routine::Choose(choice.question, choice.among, choice.default.is_some());
            run!(to = |engine| received(choice.among.kind(), engine.call(routine, &arguments)?))
        }
        Instr::Fits { to } => run!(to = |engine| engine.call(Routine::Fits, &[])?),
        Instr::RequireFit { test } => run!(|engine, test| engine.refuse_unless(test, Verdict::BAD_CHOICE)?),
        Instr::Pay {} => {
            let (engine, regs) = frame.split();
            pay(engine, code.order(), regs)?;
        }

        Instr::Deal { amount, victim, dealer, deal: site } => {
            run!(|engine, amount, victim, dealer| deal(engine, [amount, victim, dealer], &code.deals[usize::from(site)])?)
        }
        Instr::DealFor { amount, victim, dealer, deal: site, thing } => {
            run!(|engine, amount, victim, dealer, thing| engine.call(Routine::DealFor(code.id, site), &[amount, victim, dealer, thing])?)
        }
        Instr::Put { thing, unit, zone, is_first } => run!(|engine, thing, unit, is_first| engine.call(Routine::Put(zone), &[thing, unit, is_first])?),
        Instr::Drop { thing } => run!(|engine, thing| engine.call(Routine::Drop, &[thing])?),
        Instr::SetOwner { thing, owner } => run!(|engine, thing, owner| engine.call(Routine::SetOwner, &[thing, owner])?),
        Instr::GivePool { unit, pool, amount } => {
            let line = line!();
            run!(|engine, unit, holder, amount| {
                raise_pool(engine, (engine.program().pool(pool), unit), (Some(amount), holder), || Some(line()))?
            })
        }
        Instr::TakePool { unit, pool, amount } => run!(|engine, unit, holder, amount| {
            let pool = engine.program().pool(pool);
            lower_pool(engine, (pool, unit), pool.portion(amount), holder)?
        }),
        Instr::SetPool { unit, pool, value } => {
            let line = line!();
            run!(|engine, unit, holder, value| {
                set_pool(engine, (engine.program().pool(pool), unit), [value, holder], || Some(line()))?
            })
        }
        Instr::Fill { unit, pool } => run!(|engine, unit, holder| {
            raise_pool(engine, (engine.program().pool(pool), unit), (None, holder), || None)?
        }),
        Instr::GiveStat { unit, stat, amount } => {
            let line = line!();
            run!(|engine, unit, amount| {
                let base = engine.cell(unit, engine.program().layout.bases[usize::from(stat)]);
                set_base(engine, stat, [unit, base.plus(amount.at_least(0)), none], line)?
            })
        }
        Instr::TakeStat { unit, stat, amount } => {
            let line = line!();
            run!(|engine, unit, holder, amount| {
                let base = engine.cell(unit, engine.program().layout.bases[usize::from(stat)]);
                set_base(engine, stat, [unit, base.minus(amount.at_least(0)), holder], line)?
            })
        }
        Instr::SetStat { unit, stat, value } => {
            let line = line!();
            run!(|engine, unit, value, holder| set_base(engine, stat, [unit, value, holder], line)?)
        }
        Instr::SetLink { unit, link, value } => run!(|engine, unit, value| engine.call(Routine::SetLink(link), &[unit, value])?),
        Instr::SetX { unit, value } | Instr::SetY { unit, value } => {
            let line = line!();
            run!(|engine, unit, value| {
                let place = engine.read(unit, Field::Place);
                let [x, y] = if let Instr::SetX { .. } = instr { [value, math::y_of(place)] } else { [math::x_of(place), value] };
                check_coordinate(engine, unit, value, line)?;
                engine.call(Routine::SetPlace, &[unit, math::point(x, y)])?
            })
        }
        Instr::Apply { unit, apply } => {
            let apply = &function.applies[usize::from(apply)];
            let (stacks, power, amount) = (apply.stacks, apply.power, apply.span.map_or(holder, |span| span.amount));
            let (routine, line) = (Routine::Apply(apply.status, apply.span.map(|span| span.unit)), line!());
            let source = apply.source.unwrap_or(holder);
            for &value in &apply.values {
                let kind = type_of(code, value);
                run!(|engine, value| {
                    check_value(engine, kind, value, line)?;
                    engine.call(Routine::Pass, &[value])?
                });
            }
            run!(|engine, unit, source, stacks, power, amount| {
                check_storable(engine, power, line)?;
                engine.call(routine, &[unit, source, stacks, power, amount])?
            })
        }
        Instr::TakeStacks { unit, status, amount } => {
            run!(|engine, unit, amount, holder| engine.call(Routine::TakeStacks(status), &[unit, amount, holder])?)
        }
        Instr::Remove { unit, tag } => run!(|engine, unit| engine.call(Routine::Remove(tag), &[unit])?),
        Instr::RemoveFrom { unit, tag, source } => run!(|engine, unit, source| engine.call(Routine::RemoveFrom(tag), &[unit, source])?),
        Instr::SetPart { unit, status, part, value } => {
            let (line, kind) = (line!(), type_of(code, value));
            run!(|engine, unit, value, holder| {
                check_value(engine, kind, value, line)?;
                engine.call(Routine::SetPart(status, part), &[unit, value, holder])?
            })
        }
        Instr::SetPartFrom { unit, status, part, value, source } => {
            let (line, kind) = (line!(), type_of(code, value));
            run!(|engine, unit, value, holder, source| {
                check_value(engine, kind, value, line)?;
                engine.call(Routine::SetPartFrom(status, part), &[unit, value, holder, source])?
            })
        }
        Instr::SetOwnPart { status, part, value } => {
            let (line, kind) = (line!(), type_of(code, value));
            run!(|engine, holder, value| {
                check_value(engine, kind, value, line)?;
                engine.call(Routine::SetOwnPart(status, part), &[holder, value])?
            })
        }
        Instr::Dismiss {} => run!(|engine, holder| engine.call(Routine::Dismiss, &[holder])?),
        Instr::SetCooldown { unit, ability, value } => {
            run!(|engine, unit, value| engine.call(Routine::SetCooldown(ability), &[unit, value])?)
        }
        Instr::MoveTo { unit, place } => run!(|engine, unit, place, holder| engine.call(Routine::MoveTo, &[unit, place, holder])?),
        Instr::Raise { to, unit, raise } => {
            let raise = &function.raises[usize::from(raise)];
            pass(frame, &raise.values)?;
            run!(to = |engine, unit, holder| engine.call(Routine::Raise(raise.event), &[unit, holder])?)
        }
        Instr::Raised { to, value } => {
            let kind = type_of(code, to);
            run!(to = |engine| received(kind, engine.call(Routine::Raised(value, kind), &[])?))
        }
        Instr::After { amount, after } => {
            let after = &function.afters[usize::from(after)];
            let scheduler = if matches!(code.role, Role::Ability(_) | Role::Later { .. }) { Scheduler::Body } else { Scheduler::Rule };
            pass(frame, &after.values)?;
            run!(|engine, holder, amount| engine.call(Routine::After(after.later, scheduler), &[holder, amount])?)
        }
        Instr::Revive { unit, amount } => {
            let line = line!();
            run!(|engine, unit, amount| {
                check_storable(engine, amount, line)?;
                engine.call(Routine::Revive, &[unit, amount])?
            })
        }
        Instr::Reset { unit, ability } => run!(|engine, unit| engine.call(Routine::ResetCooldown(ability), &[unit])?),
        Instr::Make { to, make } => {
            let (make, line) = (&function.makes[usize::from(make)], line!());
            for &(field, value) in &make.with {
                run!(|engine, value| {
                    check_storable(engine, value, line)?;
                    engine.call(Routine::With(field), &[value])?
                });
            }
            let place = make.place.map_or(math::NO_PLACE.into(), |place| frame.get(place));
            run!(to = |engine, holder| engine.call(Routine::Make(make.archetype), &[place, holder])?)
        }
        Instr::Unmake { unit } => run!(|engine, unit| engine.call(Routine::Unmake, &[unit])?),
        Instr::Act { actor, act } => {
            let act = &function.acts[usize::from(act)];
            let Aimed { unit, is_place, place } = match act.at {
                At::Nothing => Aimed::nothing(),
                At::Unit(unit) => Aimed::unit(frame.get(unit)),
                At::Place(place) => Aimed::place(frame.get(place)),
            };
            if let Some(thing) = act.this {
                run!(|engine, thing| engine.call(Routine::NameThis, &[thing])?);
            }
            for &(question, answer) in &act.answers {
                let routine = Routine::Answer(question, type_of(code, answer));
                run!(|engine, answer| engine.call(routine, &[answer])?);
            }
            run!(|engine, actor| engine.call(Routine::Act(act.ability, act.site, act.repeats), &[actor, unit, is_place, place])?)
        }
    });
    Ok(None)
}

fn type_of(code: &Code, reg: Reg) -> Type {
    code.function.type_of(reg).expect("the verifier has checked each register")
}

#[cfg_attr(not(feature = "small"), inline(always))]
fn as_number<W: Word>(whole: W) -> W {
    whole.at_most(math::RESULT_LIMIT / ONE).times(ONE)
}

fn score<'p, E: Engine<'p>>(engine: &mut E, score: Score, operands: [E::Word; 3]) -> Flow<E::Word> {
    engine.call(Routine::Score(score), &operands)
}

fn pass<'p>(frame: &mut impl Frame<'p>, values: &[Reg]) -> Flow {
    values.iter().try_for_each(|&value| {
        let value = frame.get(value);
        frame.split().0.call(Routine::Pass, &[value]).map(drop)
    })
}

/// A value of any type that a routine has given.
fn received<W: Word>(kind: Type, word: W) -> W {
    if kind == Type::Place { word.is(NO_PLACE_GIVEN).select(math::NO_PLACE, word) } else { word }
}

/// As [`check_storable`], for a value of any type.
#[cfg_attr(not(feature = "small"), inline(always))]
fn check_value<'p, E: Engine<'p>>(engine: &mut E, kind: Type, value: E::Word, line: impl FnOnce() -> Location) -> Flow {
    if kind == Type::Number { check_storable(engine, value, line) } else { Ok(()) }
}

/// Names the line for the routine that follows, if that will have to cap this value.
#[cfg_attr(not(feature = "small"), inline(always))]
fn check_storable<'p, E: Engine<'p>>(engine: &mut E, value: E::Word, line: impl FnOnce() -> Location) -> Flow {
    let is_too_large = value.magnitude().is_above(math::STORED_LIMIT);
    engine.seldom(is_too_large, 0.into(), |engine| engine.call(Routine::AtLine(line()), &[])).map(drop)
}

#[cfg_attr(not(feature = "small"), inline(always))]
fn check_coordinate<'p, E: Engine<'p>>(
    engine: &mut E,
    unit: E::Word,
    at: E::Word,
    line: impl FnOnce() -> Location,
) -> Flow {
    let is_too_large = at.magnitude().is_above(math::COORDINATE_LIMIT);
    engine.seldom(is_too_large, 0.into(), |engine| engine.call(Routine::CapCoordinate(line()), &[unit, at])).map(drop)
}

#[cfg_attr(not(feature = "small"), inline(always))]
fn set_base<'p, E: Engine<'p>>(engine: &mut E, stat: u16, of: [E::Word; 3], line: impl FnOnce() -> Location) -> Flow {
    check_storable(engine, of[1], line)?;
    engine.call(Routine::SetBase(stat), &of).map(drop)
}

#[cfg_attr(not(feature = "small"), inline(always))]
fn draw<'p, E: Engine<'p>>(engine: &mut E, size: E::Word, edges: impl Iterator<Item = E::Word>) -> Flow<E::Word> {
    let value = engine.draw(size, edges)?;
    engine.spend(1.into()).map(|()| value)
}

/// A whole number below `size`, which is cut and at least 1. It is only compared with the bounds `of` a table.
#[cfg_attr(not(feature = "small"), inline(always))]
fn draw_number<'p, W: Word>(engine: &mut impl Engine<'p, Word = W>, size: W, of: impl Iterator<Item = W>) -> Flow<W> {
    Ok(draw(engine, size.over(ONE).at_least(1), of.map(|bound| math::ceil(bound).over(ONE)))?.times(ONE))
}

#[cfg_attr(not(feature = "small"), inline(always))]
fn draw_band<'p, E: Engine<'p>>(engine: &mut E, code: &Code, regs: &[E::Word], size: Reg, table: u16) -> Flow<E::Word> {
    let table = &code.function.tables[usize::from(table)];
    let bounds = table.bands.iter().filter_map(|band| Some(regs[usize::from(band.bound?)]));
    let value = draw_number(engine, regs[usize::from(size)], bounds)?;
    enter_band(engine, code, regs, table, value).map(|()| value)
}

/// Notes and logs the first band whose bound is above `value`.
#[cfg_attr(not(feature = "small"), inline(always))]
fn enter_band<'p, E: Engine<'p>>(engine: &mut E, code: &Code, regs: &[E::Word], table: &Table, value: E::Word) -> Flow {
    // Only a script's bands can lack a name.
    let name = table.bands.iter().rev().fold(E::Word::from(-1), |later, band| {
        let name = band.name.map_or(-1, i64::from);
        band.bound.map_or(name.into(), |bound| value.is_below(regs[usize::from(bound)]).select(name, later))
    });
    if code.order.is_some() {
        engine.call(Routine::NoteBand, &[name])?;
    } else if let Role::Later { .. } = code.role {
        engine.call(Routine::NoteLaterBand, &[name])?;
    }
    log(engine, EventKind::Entered, name.is_above(-1), |engine| {
        let holder = engine.read(regs[usize::from(input::HOLDER)], Field::Handle);
        Entry { id: name, ability: engine.running_ability(), ..Entry::new(0, holder, 0, 0) }
    })
}

fn jump_to_band<'p, F: Frame<'p>>(frame: &mut F, code: &Code, table: &Table, value: F::Word) {
    let (pc, mut bands) = (frame.here(), table.bands.iter());
    let entered = bands.position(|band| {
        frame.jump_if(band.bound.map_or(1.into(), |bound| value.is_below(frame.get(bound))), band.label)
    });
    entered.inspect(|&band| frame.entered(code, pc, band));
}

/// Makes a unit and its measure the best and the record, if it `is_better` or the first.
fn keep_best<'p, F: Frame<'p>>(frame: &mut F, is_better: F::Word, [best, record]: [Reg; 2], [unit, by]: [Reg; 2]) {
    let wins = is_better.or(frame.get(best).is(0));
    let (unit, by) = (wins.select(frame.get(unit), frame.get(best)), wins.select(frame.get(by), frame.get(record)));
    frame.set(best, unit);
    frame.set(record, by);
}

//! From a world to the one form of its state.

use super::format::{
    Beating, Block, Contents, Cooldown, Fact, Home, LENT, Left, Names, Pace, Phase, Save, Saved, Status, Thing, Things,
    Unit, Waiting,
};
use crate::format::{Copies, Parameter, Type};
use crate::link::{Program, RuleSet};
use crate::state::{self, Answers, Awaited, CopyId, Held, Life, NONE, Rank, Slot, State, Store, Timer, Wait, WordId};
use crate::{World, limits, math};

impl Save {
    pub fn of(world: &World) -> Self {
        Self { names: Names::of(&world.bundle.program), contents: Contents::of(world) }
    }
}

impl Contents {
    pub fn of(world: &World) -> Self {
        let (program, state) = (&*world.bundle.program, world.state());
        let (catalog, layout) = (&program.catalog, &program.layout);
        let slots = || 1..state.slot_count();
        let present = || state.all_slots().filter(|&unit| state.is_present(unit));

        let units = slots().filter(|&slot| state.is_present(slot)).map(|slot| unit(program, state, slot));
        let bases = (0..).zip(&layout.bases).map(|(stat, &column)| {
            let (overrides, bit) = layout.override_bit(stat);
            slots().map(|unit| (state.cell(unit, overrides) & bit != 0).then(|| state.cell(unit, column))).collect()
        });
        let pools = layout.pools.iter().map(|pool| slots().map(|unit| state.cell(unit, pool.column)).collect());
        let links =
            (0..catalog.links.len() as u16).map(|link| slots().map(|unit| state.link(program, unit, link)).collect());
        let statuses = present().flat_map(|unit| {
            let copies = state
                .held(unit)
                .chunk_by(|a, b| a.status == b.status)
                .take_while(|copies| !copies[0].is_lent())
                .flat_map(|copies| (0..).zip(copies));
            copies.map(move |(place, held)| copy(program, state, unit, place, held))
        });
        let waiting = state.waiting.iter().filter_map(|(&awaited, own)| {
            let left = match awaited {
                Awaited::Tick { tick, .. } => Left::Ticks(tick - state.clock),
                Awaited::Turns { .. } => Left::Turns(own.turns),
                Awaited::Copy { .. } => return None,
            };
            let holder = Some(state.resolve(own.holder)).filter(|&holder| holder != NONE)?;
            Some(Waiting { holder, left, block: block(program, state, own) })
        });
        let cooldowns = present().flat_map(|unit| {
            let running = state.cooldowns(unit).iter().filter(|cooldown| !cooldown.ends.is_over(state.clock));
            running.filter_map(move |cooldown| {
                Some(Cooldown { unit, ability: cooldown.ability, left: time_left(cooldown.ends, state.clock)? })
            })
        });
        Self {
            rate: catalog.rate,
            clock: state.clock,
            seed: state.seed,
            stream: state.header(NONE).stream,
            last_serial: state.last_serial,
            first_generation: state.first_generation,
            step_limit: state.step_limit.min(limits::SAVED_STEPS),
            unit_limit: state.unit_limit,
            generations: slots().map(|unit| state.header(unit).generation).collect(),
            free: state.free.clone(),
            units: units.collect(),
            bases: bases.collect(),
            pools: pools.collect(),
            links: links.collect(),
            statuses: statuses.collect(),
            cooldowns: cooldowns.collect(),
            facts: state.facts.answers().iter().map(|answers| fact(state, answers)).collect(),
            work_limit: state.work_limit.map(|work| work.min(limits::SAVED_WORK)),
            tick: state.tick.phase.map(|own| phase(state, own)),
            waiting: waiting.collect(),
            things: things(program, state),
        }
    }
}

pub(super) fn unit(program: &Program, state: &State, slot: Slot) -> Unit {
    let header = state.header(slot);
    let keeps_time = !program.archetype(header.archetype).rules.every.is_empty();
    Unit {
        slot,
        serial: state.serial(slot),
        stream: header.stream,
        archetype: header.archetype,
        is_dead: header.life == Life::Dead,
        place: coordinates(header.place),
        paces: paces(state, slot, None, &program.archetype_rules[usize::from(header.archetype)]),
        age: keeps_time.then(|| state.clock - state.born(slot)),
    }
}

fn coordinates(place: i64) -> Option<(i64, i64)> {
    (place != math::NO_PLACE).then(|| (math::x_of(place), math::y_of(place)))
}

/// Values as registers hold them.
fn saved(declared: &[Parameter], values: impl Iterator<Item = i64>) -> Vec<Saved> {
    let saved = |(value, bits): (&Parameter, i64)| match value.kind {
        Type::Number => Saved::Number(bits),
        Type::Condition => Saved::Condition(bits != 0),
        Type::Unit => Saved::Unit(bits as Slot),
        Type::Place => Saved::Place(coordinates(bits)),
        Type::Handful => unreachable!("the verifier lets nothing that is saved hold one"),
    };
    declared.iter().zip(values).map(saved).collect()
}

fn block(program: &Program, state: &State, block: &state::Waiting) -> Block {
    let names = &program.later(block.later).names;
    let values = names.iter().zip(&block.values).map(|(name, &word)| state.fetch(name.kind, word));
    Block { later: block.later, values: saved(names, values) }
}

pub(super) fn paces(state: &State, unit: Slot, copy: Option<CopyId>, rules: &RuleSet) -> Vec<Pace> {
    if !rules.has_paces {
        return Vec::new();
    }
    // One that a patch has made miss its tick beats in the next.
    let soonest = state.tick.phase.is_none().into();
    let pace = |(every, _)| {
        let [due, late] = WordId::of_pace(rules, copy, every).map(|id| state.word(unit, id));
        Pace { every: every as u32, left: (due - state.clock).max(soonest), late }
    };
    rules.every.iter().enumerate().filter(|own| own.1.pace.is_some()).map(pace).collect()
}

fn copy(program: &Program, state: &State, unit: Slot, place: u32, held: &Held) -> Status {
    let (declared, rules) = (program.status(held.status), &program.status_rules[usize::from(held.status)]);
    let (source, tied) = (state.resolve(held.source), Awaited::Copy { holder: unit, copy: held.id() });
    Status {
        unit,
        status: held.status,
        source,
        stacks: held.stacks,
        power: held.power,
        left: time_left(held.ends, state.clock),
        age: (!rules.every.is_empty()).then(|| state.clock - held.since),
        place,
        is_on_the_dead: !state.is_alive(unit),
        is_of_aura: rules.is_of_aura,
        is_source_gone: declared.copies == Copies::PerSource && source == NONE && held.source != 0,
        has_started: declared.lasts.waits_for_next_turn() && held.wait != Wait::Start,
        values: if rules.values == 0 {
            Vec::new()
        } else {
            saved(&declared.values, state.values(program, unit, held.id()))
        },
        paces: paces(state, unit, Some(held.id()), rules),
        block: rules.has_tied_after.then(|| state.waiting.get(&tied)).flatten().map(|own| block(program, state, own)),
    }
}

fn phase(state: &State, phase: state::Phase) -> Phase {
    let state::Phase::Every(state::Beating { serial, from: (rank, every) }) = phase else {
        return if phase == state::Phase::Later { Phase::Later } else { Phase::Expiry };
    };
    if rank == Rank::default() {
        return Phase::Every(Beating { serial, copy: None, every });
    }
    let unit = state.all_slots().find(|&unit| state.serial(unit) == serial && state.is_present(unit)).unwrap_or(NONE);
    let status = rank.status().map_or(LENT, |copy| copy.status);
    let peers = || state.held(unit).iter().filter(|held| if held.is_lent() { LENT } else { held.status } == status);
    // If its copy has ended, the next has taken its place.
    let place = peers().filter(|held| held.rank() < rank).count() as u32;
    let every = if peers().any(|held| held.rank() == rank) { every } else { 0 };
    Phase::Every(Beating { serial, copy: Some((status, place)), every })
}

fn time_left(ends: Timer, clock: i64) -> Option<Left> {
    match ends {
        Timer::Never => None,
        Timer::AtTick(tick) => Some(Left::Ticks(tick - clock)),
        Timer::InTurns(turns) => Some(Left::Turns(turns)),
    }
}

fn fact(state: &State, answers: &Answers) -> Fact {
    let slot = |bits: u64| -> Option<Slot> {
        let unit = state.resolve(bits);
        (bits == 0 || unit != NONE).then_some(unit)
    };
    let current = answers.pairs.iter().filter_map(|(&(from, to), &answer)| Some(((slot(from)?, slot(to)?), answer)));
    let mut pairs: Vec<_> = current.collect();
    pairs.sort_unstable();
    Fact { usual: answers.usual, pairs }
}

fn things(program: &Program, state: &State) -> Things {
    let layout = &program.layout;
    let thing = |slot| {
        let bases = (0..).zip(&layout.bases).filter(|&(stat, _)| {
            let (overrides, bit) = layout.override_bit(stat);
            state.cell(slot, overrides) & bit != 0
        });
        let pools = layout.pools.iter().map(|pool| (pool.index, state.cell(slot, pool.column)));
        // Its side is its bearer's.
        let links = (0..layout.links.len() as u16).filter(|&link| Some(link) != program.catalog.allegiance);
        Thing {
            unit: unit(program, state, slot),
            bases: bases.map(|(stat, &column)| (stat, state.cell(slot, column))).collect(),
            pools: pools.filter(|own| own.1 != 0).collect(),
            links: links.map(|link| (link, state.link(program, slot, link))).filter(|own| own.1 != NONE).collect(),
        }
    };
    let mut homes = Vec::new();
    for owner in state.all_slots().take_while(|_| state.things.count() > 0) {
        let mut lent = state.held(owner).iter().filter(|held| held.is_lent()).peekable();
        for (list, things) in state.zones(owner).lists() {
            homes.extend(things.iter().map(|&thing| {
                let held =
                    lent.next_if(|held| held.number == thing).filter(|held| !held.rules(program).every.is_empty());
                let paces = held.map(|held| paces(state, owner, Some(held.id()), held.rules(program)));
                let age = held.map(|held| state.clock - held.since);
                Home { thing, owner, zone: list.checked_sub(1), age, paces: paces.unwrap_or_default() }
            }));
        }
    }
    Things {
        generations: state.things.slots().map(|slot| state.header(slot).generation).collect(),
        free: state.things.free.clone(),
        things: state.things.slots().filter(|&slot| state.is_present(slot)).map(thing).collect(),
        homes,
    }
}

//! From a world to the one form of its state.

use super::format::{Additions, Contents, Cooldown, Fact, Left, Names, Save, Status, Unit};
use crate::state::{Answers, Life, NONE, Slot, State, Store, Timer};
use crate::{World, limits, math};

impl Save {
    pub fn of(world: &World) -> Self {
        Self { names: Names::of(&world.bundle.program.catalog), contents: Contents::of(world) }
    }
}

impl Additions {
    pub fn of(world: &World) -> Self {
        let state = world.state();
        Self { work_limit: state.work_limit.map(|work| work.min(limits::SAVED_WORK)), tick: state.tick.phase }
    }
}

impl Contents {
    pub fn of(world: &World) -> Self {
        let (program, state) = (&*world.bundle.program, world.state());
        let (catalog, layout) = (&program.catalog, &program.layout);
        let slots = || 1..state.slot_count();
        let present = || slots().filter(|&unit| state.header(unit).life != Life::Gone);

        let units = present().map(|slot| {
            let header = state.header(slot);
            let keeps_time = !program.archetype(header.archetype).rules.every.is_empty();
            Unit {
                slot,
                serial: state.serial(slot),
                stream: header.stream,
                archetype: header.archetype,
                is_dead: header.life == Life::Dead,
                place: (header.place != math::NO_PLACE).then(|| (math::x_of(header.place), math::y_of(header.place))),
                age: keeps_time.then(|| state.clock - state.born(slot)),
            }
        });
        let bases = (0..).zip(&layout.bases).map(|(stat, &column)| {
            let (overrides, bit) = layout.override_bit(stat);
            slots().map(|unit| (state.cell(unit, overrides) & bit != 0).then(|| state.cell(unit, column))).collect()
        });
        let pools = layout.pools.iter().map(|pool| slots().map(|unit| state.cell(unit, pool.column)).collect());
        let links =
            (0..catalog.links.len() as u16).map(|link| slots().map(|unit| state.link(program, unit, link)).collect());
        let statuses = present().flat_map(|unit| {
            state.held(unit).iter().map(move |held| Status {
                unit,
                status: held.status,
                source: state.resolve(held.source),
                stacks: held.stacks,
                power: held.power,
                left: time_left(held.ends, state.clock),
                age: (!program.status(held.status).rules.every.is_empty()).then(|| state.clock - held.since),
            })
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
        }
    }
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

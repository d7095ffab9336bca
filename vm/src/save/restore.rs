//! From a checked save to a world of any bundle. Loading and patching are one path: a save made with the same bundle
//! is the case in which every name is found.

use super::format::find;
use super::format::{self, Contents, LENT, Left, Names, Save, Thing, Unit};
use super::patch::{Carried, Patch, Renumbering, match_laters};
use crate::state::{Beating, CopyId, FIRST_THING, Header, Life, NONE, Phase, Rank, Short, Slot, State, Store, Timer};
use crate::{
    Bundle, Kind, LoadError, UnitId, World, format::Fill, link::Program, machine::LiveMachine, math, world::LAST_TICK,
};

pub(super) fn restore(Save { names, contents }: &Save, bundle: &Bundle) -> Result<(World, Patch), LoadError> {
    let program = &*bundle.program;
    let (indexes, mut patch) = Renumbering::new(names, program);
    patch.rates = (contents.rate != program.catalog.rate).then_some((contents.rate, program.catalog.rate));
    let mut saved_pools = vec![None; program.catalog.pools.len()];
    for old in 0..names.pools.len() as u16 {
        indexes.get(Kind::Pool, old).inspect(|&pool| saved_pools[usize::from(pool)] = Some(old));
    }
    let (values, laters) = (Vec::new(), match_laters(&names.laters, program, &patch));
    let mut restorer = Restorer { names, contents, program, indexes: &indexes, saved_pools, values, laters, patch };
    restorer.values = restorer.match_values();

    let mut world = World::new(bundle, contents.seed);
    restorer.slots(world.state_mut());
    for (unit, thing) in contents.units_and_things() {
        let Some(archetype) = indexes.archetype(program, unit) else {
            return Err(LoadError::MissingArchetype {
                name: names.archetypes[usize::from(unit.archetype)].clone(),
                units: contents.all_units().filter(|other| other.archetype == unit.archetype).count() as u64,
            });
        };
        restorer.unit(world.state_mut(), unit, thing, archetype);
        world.state_mut().journal.checkpoint();
    }
    world.state_mut().find_order();
    // References come after all the units, since they may point forward.
    world.run(|machine| restorer.links(machine));
    world.run(|machine| restorer.links_of_things(machine));
    restorer.facts(world.state_mut());
    let slots: Vec<Slot> = contents.all_units().map(|unit| unit.slot).collect();
    for &slot in &slots {
        restorer.copies(world.state_mut(), slot);
        restorer.cooldowns(world.state_mut(), slot);
        world.state_mut().journal.checkpoint();
    }
    restorer.homes(world.state_mut());
    restorer.bring_to_rest(&mut world, &slots);
    let state = world.state_mut();
    let died = contents.units.iter().filter(|unit| !unit.is_dead && !state.is_alive(unit.slot));
    restorer.patch.died.extend(died.filter_map(|unit| state.handle(unit.slot)));
    state.set_limits(contents.step_limit, contents.work_limit);
    state.capped = Default::default();
    contents.tick.inspect(|&phase| state.resume_tick(restorer.phase(state, phase)));
    Ok((world, restorer.patch))
}

pub(super) fn handle_bits(state: &State, unit: Slot) -> u64 {
    state.handle(unit).map_or(0, UnitId::to_bits)
}

pub(super) struct Restorer<'a> {
    pub names: &'a Names,
    pub contents: &'a Contents,
    pub program: &'a Program,
    pub indexes: &'a Renumbering,
    /// For each of the bundle's pools, the save's index of that name.
    pub saved_pools: Vec<Option<u16>>,
    /// See [`match_values`](Self::match_values).
    pub values: Vec<Vec<Option<usize>>>,
    pub laters: Vec<Carried>,
    pub patch: Patch,
}

impl Restorer<'_> {
    /// Ticks that have passed, at the bundle's rate.
    fn elapsed(&self, ticks: i64) -> i64 {
        let scaled = ticks as u128 * u128::from(self.program.catalog.rate) / u128::from(self.contents.rate);
        scaled.min(LAST_TICK as u128) as i64
    }

    /// Like every duration, what is left is rounded up.
    pub fn ticks_left(&self, ticks: i64) -> i64 {
        let scaled = (ticks as u128 * u128::from(self.program.catalog.rate)).div_ceil(self.contents.rate.into());
        scaled.min(math::LONGEST as u128) as i64
    }

    pub fn timer(&self, left: Left, clock: i64) -> Timer {
        match left {
            Left::Turns(turns) => Timer::InTurns(turns),
            Left::Ticks(ticks) => Timer::AtTick(clock + self.ticks_left(ticks)),
        }
    }

    /// The tick from which `every` blocks count. Those that a patch adds count from now.
    pub fn since(&self, age: Option<i64>, clock: i64) -> i64 {
        clock - self.elapsed(age.unwrap_or(0))
    }

    /// If the status whose block ran last is gone, its unit's other blocks miss this tick.
    fn phase(&self, state: &State, phase: format::Phase) -> Phase {
        let format::Phase::Every(format::Beating { serial, copy, every }) = phase else {
            return if phase == format::Phase::Later { Phase::Later } else { Phase::Expiry };
        };
        let rank = match copy {
            None => Some((Rank::default(), every)),
            Some((LENT, place)) => {
                let unit = self.contents.all_units().find(|unit| unit.serial == serial).map_or(NONE, |unit| unit.slot);
                let held = state.held(unit).iter().filter(|held| held.is_lent()).nth(place as usize);
                Some(held.map_or((Rank::of_status(CopyId::from_bits(0)), 0), |held| (held.rank(), every)))
            }
            Some((status, number)) => {
                self.indexes.get(Kind::Status, status).map(|status| (Rank::of_status(CopyId { status, number }), every))
            }
        };
        Phase::Every(match rank {
            None if serial == self.contents.last_serial => return Phase::Later,
            None => Beating { serial: serial + 1, from: Default::default() },
            Some(from) => Beating { serial, from },
        })
    }

    fn slots(&self, state: &mut State) {
        let contents = self.contents;
        state.clock = self.elapsed(contents.clock);
        state.last_serial = contents.last_serial;
        state.first_generation = contents.first_generation;
        state.unit_limit = contents.unit_limit;
        state.headers[NONE as usize].stream = contents.stream;
        state.reserve(contents.generations.len() + 1);
        for &generation in &contents.generations {
            state.push_slot(generation);
        }
        state.free.clone_from(&contents.free);
        contents.things.generations.iter().for_each(|&generation| _ = state.things.push(generation));
        state.things.free.clone_from(&contents.things.free);
    }

    fn unit(&self, state: &mut State, unit: &Unit, thing: Option<&Thing>, index: u16) {
        let (slot, row) = (unit.slot, (unit.slot % FIRST_THING) as usize - 1);
        let (layout, archetype) = (&self.program.layout, self.program.archetype(index));
        (if thing.is_some() { &mut state.things.serials } else { &mut state.serials })[row + 1] = unit.serial;
        let life = if unit.is_dead { Life::Dead } else { Life::Alive };
        let place = unit.place.map_or(math::NO_PLACE, |(x, y)| math::point(x, y));
        state.set_header(slot, Header { life, archetype: index, stream: unit.stream, place, ..*state.header(slot) });
        if !archetype.rules.every.is_empty() {
            state.extras_mut(slot).born = self.since(unit.age, state.clock);
            self.paces(state, (slot, None), &self.program.archetype_rules[usize::from(index)], &unit.paces);
        }

        for &(stat, base) in &archetype.bases {
            state.set_cell(slot, layout.bases[usize::from(stat)], math::stored(base));
        }
        let columns = (0..).zip(if thing.is_some() { &[] } else { &self.contents.bases[..] });
        let bases = columns.filter_map(|(stat, bases)| Some((stat, bases[row]?)));
        for (stat, base) in bases.chain(thing.iter().flat_map(|thing| thing.bases.iter().copied())) {
            if let Some(stat) = self.indexes.get(Kind::Stat, stat) {
                let (overrides, bit) = layout.override_bit(stat);
                state.set_cell(slot, layout.bases[usize::from(stat)], base);
                state.mark(slot, overrides, bit);
            }
        }

        // A new pool starts as the archetype says.
        for &(pool, fill) in archetype.pools.iter().filter(|own| self.saved_pools[usize::from(own.0)].is_none()) {
            self.set_pool(
                state,
                slot,
                pool,
                if let Fill::Amount(amount) = fill { math::stored(amount) } else { math::STORED_LIMIT },
            );
        }
        self.pools(state, unit, thing);
    }

    /// Gives a unit's pools what they held in the save, whatever their maxes.
    pub fn pools(&self, state: &mut State, unit: &Unit, thing: Option<&Thing>) {
        for (pool, old) in (0..).zip(&self.saved_pools).filter_map(|(pool, &old)| Some((pool, old?))) {
            let of_unit = || self.contents.pools[usize::from(old)][unit.slot as usize - 1];
            self.set_pool(
                state,
                unit.slot,
                pool,
                thing.map_or_else(of_unit, |thing| find(&thing.pools, old).unwrap_or(0)),
            );
        }
    }

    pub fn set_pool(&self, state: &mut State, unit: Slot, pool: u16, amount: i64) {
        let pool = self.program.pool(pool);
        state.set_cell(unit, pool.column, if pool.is_life && !state.is_alive(unit) { 0 } else { pool.portion(amount) });
    }

    fn links(&self, machine: &mut LiveMachine<'_>) {
        for (link, column) in self.indexes.kept(Kind::Link, &self.contents.links) {
            for (unit, &to) in (1..).zip(column).filter(|&(_, &to)| to != NONE) {
                machine.prepare(NONE).set_link(unit, link, to);
            }
        }
    }

    fn facts(&self, state: &mut State) {
        for (index, fact) in self.indexes.kept(Kind::Fact, &self.contents.facts) {
            let by_handles = |&((from, to), answer)| ((handle_bits(state, from), handle_bits(state, to)), answer);
            let pairs = fact.pairs.iter().map(by_handles).collect();
            state.facts.edit(index, |answers| (answers.usual, answers.pairs) = (fact.usual, pairs));
        }
    }

    fn cooldowns(&self, state: &mut State, unit: Slot) {
        let kept = self.contents.cooldowns_of(unit).iter().filter_map(|row| {
            let ability = self.indexes.get(Kind::Ability, row.ability)?;
            let ends = self.timer(row.left, state.clock);
            self.program.ability(ability).cooldown.map(|_| crate::state::Cooldown { ability, ends })
        });
        let mut cooldowns: Short<_> = kept.collect();
        if !cooldowns.is_empty() {
            cooldowns.sort_unstable_by_key(|cooldown| cooldown.ability);
            state.extras_mut(unit).cooldowns = cooldowns;
        }
    }
}

//! How one state differs from the world, and that difference as words which are equal when the states are.

use std::{cell::Cell, collections::BTreeMap};

use super::abstraction::{Abstraction, Part, Since};
use crate::link::{Column, Hooks};
use crate::state::{
    Awaited, Cooldown, CopyId, FIRST_THING, Header, Held, Life, Short, Slot, State, Store, Timer, Wait, Waiting,
    WordId, Zones, is_thing,
};

/// Reads saved words in order.
pub(crate) struct Words<'a>(pub &'a [u64]);

impl Words<'_> {
    pub fn take(&mut self) -> u64 {
        let word = self.0[0];
        self.0 = &self.0[1..];
        word
    }
}

/// What has been written to one unit.
pub(crate) struct Patch {
    unit: Slot,
    pub header: Header,
    /// In the order of their columns.
    cells: Vec<(Column, i64)>,
    pub has_statuses: bool,
    pub statuses: Short<Held>,
    /// They count as part of its statuses.
    pub words: Vec<(WordId, i64)>,
    pub has_cooldowns: bool,
    pub cooldowns: Short<Cooldown>,
    /// They are never forgotten.
    pub zones: Option<Zones>,
    pub born: Option<i64>,
    /// If the world has no such unit.
    pub serial: u64,
}

const HEADER: u64 = 1 << 48;
const STATUSES: u64 = 1 << 49;
const COOLDOWNS: u64 = 1 << 50;
const BORN: u64 = 1 << 51;
const ZONES: u64 = 1 << 53;
const SERIAL: u64 = 1 << 54;
/// The head of what belongs to no unit, which comes last.
const WORLD: u64 = 1 << 52;

fn timer_parts(timer: Timer) -> (u64, u64) {
    match timer {
        Timer::Never => (0, 0),
        Timer::AtTick(tick) => (1, tick as u64),
        Timer::InTurns(turns) => (2, turns as u64),
    }
}

fn timer(kind: u64, value: u64) -> Timer {
    [Timer::Never, Timer::AtTick(value as i64), Timer::InTurns(value as i64)][kind as usize]
}

fn save_block(awaited: Awaited, block: Option<&Waiting>, words: &mut Vec<u64>) {
    words.extend(match awaited {
        Awaited::Tick { tick, order } => [0, tick as u64, order],
        Awaited::Turns { holder, order } => [1, holder.into(), order],
        Awaited::Copy { holder, copy } => [2, holder.into(), copy.to_bits()],
    });
    let Some(Waiting { later, holder, turns, is_ordered, values }) = block else { return words.push(u64::MAX) };
    words.extend([
        (values.len() as u64) << 33 | u64::from(*is_ordered) << 32 | u64::from(*later),
        *holder,
        *turns as u64,
    ]);
    words.extend(values.iter().map(|&value| value as u64));
}

fn load_block(words: &mut Words<'_>) -> (Awaited, Option<Waiting>) {
    let awaited = match std::array::from_fn(|_| words.take()) {
        [0, tick, order] => Awaited::Tick { tick: tick as i64, order },
        [1, holder, order] => Awaited::Turns { holder: holder as Slot, order },
        [_, holder, copy] => Awaited::Copy { holder: holder as Slot, copy: CopyId::from_bits(copy) },
    };
    let block = Some(words.take()).filter(|&head| head != u64::MAX).map(|head| {
        let (holder, turns) = (words.take(), words.take() as i64);
        let values = (0..head >> 33).map(|_| words.take() as i64).collect();
        Waiting { later: head as u32, holder, turns, is_ordered: head >> 32 & 1 != 0, values }
    });
    (awaited, block)
}

impl Patch {
    /// Whether the world has no such unit.
    fn is_made(&self, base: &State) -> bool {
        !base.has_slot(self.unit)
    }

    fn base_cell(&self, base: &State, column: Column) -> i64 {
        if self.is_made(base) { 0 } else { base.cell(self.unit, column) }
    }

    pub fn cell(&self, base: &State, column: Column) -> i64 {
        self.cells.iter().find(|cell| cell.0 == column).map_or_else(|| self.base_cell(base, column), |cell| cell.1)
    }

    pub fn set_cell(&mut self, column: Column, value: i64) {
        match self.cells.iter().position(|cell| cell.0 >= column) {
            Some(at) if self.cells[at].0 == column => self.cells[at].1 = value,
            Some(at) => self.cells.insert(at, (column, value)),
            None => self.cells.push((column, value)),
        }
    }

    pub fn changed_cells(&self, base: &State) -> impl Iterator<Item = (Column, i64)> {
        self.cells.iter().copied().filter(move |cell| cell.1 != self.base_cell(base, cell.0))
    }

    pub fn has_changed_cells(&self, base: &State) -> bool {
        self.changed_cells(base).next().is_some()
    }

    pub fn replace_cells(&mut self, cells: &[(Column, i64)]) {
        cells.clone_into(&mut self.cells);
    }

    /// Whether nothing has changed but its cells and whether it lives.
    pub fn is_plain(&self, base: &State) -> bool {
        let is_there = self.header.life != Life::Gone;
        is_there
            && self.differences(base) & !HEADER == 0
            && Header { life: Life::Alive, ..self.header } == *base.header(self.unit)
    }

    /// Readies its statuses and words for writing.
    pub fn with_statuses(&mut self, base: &State) -> &mut Self {
        if !std::mem::replace(&mut self.has_statuses, true) {
            self.statuses.extend_from_slice(base.statuses(self.unit));
            self.words.extend_from_slice(base.words(self.unit));
        }
        self
    }

    pub fn cooldowns_mut(&mut self, base: &State) -> &mut Short<Cooldown> {
        if !std::mem::replace(&mut self.has_cooldowns, true) {
            self.cooldowns.extend_from_slice(base.cooldowns(self.unit));
        }
        &mut self.cooldowns
    }

    /// Which of its parts, but for its cells, differ from the world's.
    fn differences(&self, base: &State) -> u64 {
        if self.is_made(base) {
            // With no things, its slot says where it stands in unit order.
            let zones = self.zones.as_ref().map_or(0, |zones| ZONES * u64::from(zones.lists().len() > 0));
            let is_by_slot = self.serial - base.last_serial == u64::from(self.unit - base.slot_count()) + 1;
            return HEADER | STATUSES | COOLDOWNS | BORN | zones | if is_by_slot { 0 } else { SERIAL };
        }
        let bit = |differs: bool, bit: u64| if differs { bit } else { 0 };
        bit(self.header != *base.header(self.unit), HEADER)
            | bit(
                self.has_statuses
                    && (*self.statuses != *base.statuses(self.unit) || self.words != base.words(self.unit)),
                STATUSES,
            )
            | bit(self.has_cooldowns && *self.cooldowns != *base.cooldowns(self.unit), COOLDOWNS)
            | bit(self.zones.as_ref().is_some_and(|zones| zones != base.zones(self.unit)), ZONES)
            | bit(self.born.is_some_and(|born| born != base.born(self.unit)), BORN)
    }

    /// Drops and hides each difference that isn't kept, and says whether there was any.
    fn forget(&mut self, base: &State, life: Option<Column>, abstraction: &mut Abstraction) -> bool {
        let (unit, is_made, differences) = (self.unit, self.is_made(base), self.differences(base));
        let mut has_forgotten = false;
        if let Some(life) = life.filter(|_| abstraction.keeps_floors && !is_made && !is_thing(unit)) {
            let (held, first) = (self.cell(base, life), base.cell(unit, life));
            if held != first && held.min(first) > 0 && !abstraction.is_kept(unit, Part::Cell(life), Since::Now) {
                abstraction.hide_above(unit, life, held.min(first));
                self.set_cell(life, first);
                has_forgotten = true;
            }
        }
        let mut forgets = |part| {
            let forgets = !abstraction.is_kept(unit, part, Since::Now);
            if forgets {
                abstraction.hide(unit, part, Since::Now);
            }
            has_forgotten |= forgets;
            forgets
        };
        let base_cell = |column| if is_made { 0 } else { base.cell(unit, column) };
        // A thing's home is in its owner's zones too, so nothing would merge without it.
        let is_home = |column| usize::from(column) >= base.cells.len();
        self.cells
            .retain(|&(column, value)| value != base_cell(column) && (is_home(column) || !forgets(Part::Cell(column))));
        if !is_made {
            if differences & HEADER != 0 && self.header.life != Life::Gone && forgets(Part::Header) {
                self.header = *base.header(unit);
            }
            if differences & STATUSES != 0 && forgets(Part::Statuses) {
                self.has_statuses = false;
                self.statuses.clear();
                self.words.clear();
            }
            if differences & COOLDOWNS != 0 && forgets(Part::Cooldowns) {
                self.has_cooldowns = false;
                self.cooldowns.clear();
            }
        }
        has_forgotten
    }

    pub fn save(&self, base: &State, words: &mut Vec<u64>) {
        let (start, differences) = (words.len(), self.differences(base));
        words.push(u64::from(self.unit) | differences);
        for (column, value) in self.changed_cells(base) {
            words.extend([column.into(), value as u64]);
            words[start] += 1 << 32;
        }
        if differences & HEADER != 0 {
            let Header { place, side, life, was_side, archetype, hooks, .. } = self.header;
            let kind = u64::from(archetype) << 32 | (life as u64) << 48 | u64::from(was_side) << 56;
            words.extend([place as u64, u64::from(side) | kind, hooks.0.into()]);
        }
        if differences & STATUSES != 0 {
            words.push((self.words.len() as u64) << 32 | self.statuses.len() as u64);
            for held in &self.statuses {
                let (kind, ends) = timer_parts(held.ends);
                let head = held.id().to_bits() | kind << 48 | (held.wait as u64) << 50 | u64::from(held.is_idle) << 52;
                words.extend([head, held.stacks.into(), held.power as u64, held.source, ends, held.since as u64]);
            }
            words.extend(self.words.iter().flat_map(|&(id, word)| [id.0, word as u64]));
        }
        if differences & COOLDOWNS != 0 {
            words.push(self.cooldowns.len() as u64);
            for cooldown in &self.cooldowns {
                let (kind, ends) = timer_parts(cooldown.ends);
                words.extend([u64::from(cooldown.ability) | kind << 48, ends]);
            }
        }
        if differences & BORN != 0 {
            words.push(self.born.unwrap_or(0) as u64);
        }
        if let Some(zones) = self.zones.as_ref().filter(|_| differences & ZONES != 0) {
            words.push(zones.lists().len() as u64);
            for (list, things) in zones.lists() {
                words.push((things.len() as u64) << 16 | u64::from(list));
                words.extend(things.chunks(2).map(|pair| u64::from(pair[0]) | u64::from(pair[pair.len() - 1]) << 32));
            }
        }
        words.extend((differences & SERIAL != 0).then_some(self.serial));
        if words.len() == start + 1 {
            words.pop();
        }
    }

    fn load(&mut self, head: u64, words: &mut Words<'_>) {
        self.cells.extend((0..(head >> 32) as u16).map(|_| (words.take() as Column, words.take() as i64)));
        if head & HEADER != 0 {
            let (place, kind, hooks) = (words.take() as i64, words.take(), words.take());
            let life = [Life::Gone, Life::Alive, Life::Dead][(kind >> 48) as u8 as usize];
            let (side, archetype, was_side) = (kind as Slot, (kind >> 32) as u16, kind >> 56 != 0);
            self.header = Header { place, side, archetype, life, was_side, hooks: Hooks(hooks as u32), ..self.header };
        }
        if head & STATUSES != 0 {
            self.has_statuses = true;
            let counts = words.take();
            for _ in 0..counts as u32 {
                let [head, stacks, power, source, ends, since] = std::array::from_fn(|_| words.take());
                let (CopyId { status, number }, ends) = (CopyId::from_bits(head), timer(head >> 48 & 3, ends));
                let (wait, is_idle) =
                    ([Wait::Start, Wait::End, Wait::Over][(head >> 50 & 3) as usize], head >> 52 != 0);
                let (stacks, power, since) = (stacks as u32, power as i64, since as i64);
                self.statuses.push(Held { status, number, is_idle, wait, stacks, power, source, ends, since });
            }
            self.words.extend((0..counts >> 32).map(|_| (WordId(words.take()), words.take() as i64)));
        }
        if head & COOLDOWNS != 0 {
            self.has_cooldowns = true;
            for _ in 0..words.take() {
                let (head, ends) = (words.take(), words.take());
                self.cooldowns.push(Cooldown { ability: head as u16, ends: timer(head >> 48, ends) });
            }
        }
        if head & BORN != 0 {
            self.born = Some(words.take() as i64);
        }
        if head & ZONES != 0 {
            let zones = self.zones.insert(Zones::default());
            for _ in 0..words.take() {
                let head = words.take();
                let mut things = Vec::with_capacity((head >> 16) as usize + 2);
                for pair in (0..(head >> 16).div_ceil(2)).map(|_| words.take()) {
                    things.extend([pair as Slot, (pair >> 32) as Slot]);
                }
                things.truncate((head >> 16) as usize);
                zones.push(head as u16, things);
            }
        }
        if head & SERIAL != 0 {
            self.serial = words.take();
        }
    }
}

#[derive(Default)]
pub(crate) struct Patches {
    /// How many units have been made. They take the slots past the world's.
    pub made: Slot,
    pub made_things: Slot,
    /// The waiting blocks that differ from the world's; `None` for one that is gone.
    pub waiting: BTreeMap<Awaited, Option<Waiting>>,
    /// The stored answers that differ from the world's, by their fact and [pair](crate::state::Answers::pairs).
    pub facts: BTreeMap<(u16, (u64, u64)), i64>,
    /// The parameters that a script has left, while its triggers run.
    pub results: Vec<i64>,
    /// Among the waiting blocks and the world's, if it is known.
    pub highest_order: Option<u64>,
    /// The ticks that have passed, if anything may read `now`.
    pub skipped_ticks: i64,
    /// How many units the running root has unmade. They count against the limit until it ends.
    pub released: u32,
    pub keeps_time: bool,
    /// Whether time is to pass after an order, whose blocks then count as its own.
    pub is_looking_ahead: bool,
    /// Whether anything has been written since the last `load`.
    pub is_dirty: bool,
    /// How many more units queries may look at, if that is limited. At 0 they find none, and the run is void.
    pub scans_left: Cell<Option<u64>>,
    /// For each slot up to the highest that was ever written, one more than its index in `all`, or 0.
    /// The second list is for things.
    index: [Vec<u32>; 2],
    /// The units that have a patch. There are as many patches in use, and the rest are kept for their buffers.
    units: Vec<Slot>,
    all: Vec<Patch>,
}

/// Where a slot is in [`Patches::index`].
fn place_of(unit: Slot) -> (usize, usize) {
    (is_thing(unit).into(), (unit % FIRST_THING) as usize)
}

impl Patches {
    pub fn find(&self, unit: Slot) -> Option<&Patch> {
        let (list, row) = place_of(unit);
        let at = self.index[list].get(row)?.checked_sub(1)?;
        Some(&self.all[at as usize])
    }

    /// The unit's patch, for writing.
    pub fn open(&mut self, base: &State, unit: Slot) -> &mut Patch {
        self.is_dirty = true;
        let (list, row) = place_of(unit);
        let at = self.index[list].get(row).and_then(|at| at.checked_sub(1));
        let at = at.map_or_else(|| self.add(base, unit), |at| at as usize);
        &mut self.all[at]
    }

    fn add(&mut self, base: &State, unit: Slot) -> usize {
        let (at, (list, row)) = (self.units.len(), place_of(unit));
        if row >= self.index[list].len() || at == self.all.len() {
            self.grow(base, unit);
        }
        self.units.push(unit);
        self.index[list][row] = at as u32 + 1;
        let patch = &mut self.all[at];
        (patch.unit, patch.born) = (unit, None);
        let is_made = patch.is_made(base);
        patch.zones = is_made.then(Zones::default);
        patch.serial = base.last_serial + 1 + u64::from(unit.wrapping_sub(base.slot_count()));
        patch.header =
            if is_made { Header { generation: base.first_generation, ..Header::GONE } } else { *base.header(unit) };
        (patch.has_statuses, patch.has_cooldowns) = (is_made, is_made);
        patch.cells.clear();
        patch.statuses.clear();
        patch.words.clear();
        patch.cooldowns.clear();
        at
    }

    #[cold]
    fn grow(&mut self, base: &State, unit: Slot) {
        let (list, row) = place_of(unit);
        if row >= self.index[list].len() {
            // Zeroed memory costs nothing until it is touched, which matters in a world of millions.
            let mut index =
                vec![0; (row.max(place_of([base.slot_count(), base.things_end()][list]).1) + 1).next_power_of_two()];
            let rows = self.units.iter().map(|&unit| place_of(unit)).filter(|own| own.0 == list);
            rows.for_each(|(_, row)| index[row] = self.index[list][row]);
            self.index[list] = index;
        }
        if self.units.len() == self.all.len() {
            let (cells, statuses, words, cooldowns) = Default::default();
            let (header, has_statuses, has_cooldowns) = (Header::GONE, false, false);
            self.all.push(Patch {
                unit,
                header,
                cells,
                has_statuses,
                statuses,
                words,
                has_cooldowns,
                cooldowns,
                zones: None,
                born: None,
                serial: 0,
            });
        }
    }

    pub fn clear(&mut self) {
        self.units.drain(..).map(place_of).for_each(|(list, row)| self.index[list][row] = 0);
        (self.made, self.made_things, self.skipped_ticks, self.is_dirty) = (0, 0, 0, false);
        (self.highest_order, self.released) = (None, 0);
        self.results.clear();
        if self.has_maps() {
            self.waiting.clear();
            self.facts.clear();
        }
    }

    /// Frees the room of the units that the root has unmade.
    pub fn end_root(&mut self) {
        self.is_dirty |= std::mem::take(&mut self.released) != 0;
    }

    fn has_maps(&self) -> bool {
        !(self.waiting.is_empty() && self.facts.is_empty())
    }

    pub fn has_any(&self, test: impl Fn(&Patch) -> bool) -> bool {
        self.all[..self.units.len()].iter().any(test)
    }

    /// How many of the world's units, and of those made since, are gone.
    pub fn unmade(&self, base: &State) -> usize {
        let was_there = |patch: &Patch| patch.is_made(base) || base.peek(patch.unit).life != Life::Gone;
        self.all[..self.units.len()].iter().filter(|patch| patch.header.life == Life::Gone && was_there(patch)).count()
    }

    /// The units that have been written to.
    pub fn units(&self) -> &[Slot] {
        &self.units
    }

    /// Makes one of the world's units what it is there, but for its zones.
    pub fn restore(&mut self, base: &State, unit: Slot) {
        let patch = self.open(base, unit);
        (patch.header, patch.has_statuses, patch.has_cooldowns) = (*base.header(unit), false, false);
        patch.cells.clear();
        patch.statuses.clear();
        patch.words.clear();
        patch.cooldowns.clear();
    }

    /// By how much a column's sum differs from the world's.
    pub fn change_in(&self, base: &State, column: Column) -> i128 {
        let change = |patch: &Patch| i128::from(patch.cell(base, column) - patch.base_cell(base, column));
        self.all[..self.units.len()].iter().map(change).sum()
    }

    /// How many patches it has room for.
    pub fn capacity(&self) -> usize {
        self.all.len()
    }

    /// Forgets what has been written to the units that aren't in use.
    pub fn forget(
        &mut self,
        base: &State,
        life: Option<Column>,
        abstraction: &mut Abstraction,
        is_in_use: impl Fn(Slot) -> bool,
    ) {
        for patch in &mut self.all[..self.units.len()] {
            if !is_in_use(patch.unit) {
                self.is_dirty |= patch.forget(base, life, abstraction);
            }
        }
    }

    /// Makes a copy of the world what the overlay shows.
    pub fn write_to(&self, state: &mut State) {
        state.skipped_ticks = self.skipped_ticks;
        self.facts.iter().for_each(|(&(fact, pair), &answer)| state.facts.edit(fact, |own| own.store(pair, answer)));
        let mut made: Vec<&Patch> = self.all[..self.units.len()].iter().filter(|patch| patch.is_made(state)).collect();
        made.sort_unstable_by_key(|patch| patch.serial);
        // Some may have been unmade to leave room for others.
        let unit_limit = std::mem::replace(&mut state.unit_limit, u32::MAX);
        for patch in made {
            _ = if is_thing(patch.unit) { state.create_thing(false) } else { state.create(false) };
        }
        state.unit_limit = unit_limit;
        for patch in &self.all[..self.units.len()] {
            state.set_header(patch.unit, patch.header);
            patch.cells.iter().for_each(|&(column, value)| state.set_cell(patch.unit, column, value));
            if patch.has_statuses {
                state.extras_mut(patch.unit).statuses.clone_from(&patch.statuses);
                state.extras_mut(patch.unit).words.clone_from(&patch.words);
            }
            if patch.has_cooldowns {
                state.extras_mut(patch.unit).cooldowns.clone_from(&patch.cooldowns);
            }
            patch.zones.iter().for_each(|zones| state.extras_mut(patch.unit).zones.copy_from(zones));
            state.note_life(patch.unit);
        }
    }

    /// Appends nothing if it is the same as the world.
    pub fn save(&mut self, base: &State, words: &mut Vec<u64>) {
        self.units.sort_unstable();
        self.units.iter().filter_map(|&unit| self.find(unit)).for_each(|patch| patch.save(base, words));
        if self.skipped_ticks != 0 || self.released != 0 || self.has_maps() || !self.results.is_empty() {
            words.extend([
                WORLD | (self.results.len() as u64) << 32 | self.facts.len() as u64,
                self.skipped_ticks as u64,
                self.released.into(),
            ]);
            words.extend(self.results.iter().map(|&result| result as u64));
            words.extend(self.facts.iter().flat_map(|(&(fact, (a, b)), &answer)| [fact.into(), a, b, answer as u64]));
            self.waiting.iter().for_each(|(&awaited, block)| save_block(awaited, block.as_ref(), words));
        }
    }

    pub fn load(&mut self, base: &State, words: &[u64]) {
        self.clear();
        let mut words = Words(words);
        while !words.0.is_empty() {
            let head = words.take();
            if head & WORLD != 0 {
                (self.skipped_ticks, self.released) = (words.take() as i64, words.take() as u32);
                self.results.extend((0..(head >> 32) as u16).map(|_| words.take() as i64));
                for [fact, a, b, answer] in (0..head as u32).map(|_| std::array::from_fn(|_| words.take())) {
                    self.facts.insert((fact as u16, (a, b)), answer as i64);
                }
                return self
                    .waiting
                    .extend(std::iter::from_fn(|| (!words.0.is_empty()).then(|| load_block(&mut words))));
            }
            let at = self.add(base, head as Slot);
            let made = if is_thing(head as Slot) { &mut self.made_things } else { &mut self.made };
            *made += Slot::from(self.all[at].is_made(base));
            self.all[at].load(head, &mut words);
        }
    }
}

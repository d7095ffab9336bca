//! Restoring the copies of statuses and the waiting blocks, which a patch may have left no place for.

use smallvec::SmallVec;

use super::format::{Block, Left, Pace, Saved, Status};
use super::patch::match_names;
use super::restore::{Restorer, handle_bits};
use crate::format::{Copies, Parameter, Type};
use crate::link::RuleSet;
use crate::state::{Awaited, CopyId, Held, Life, NONE, Slot, State, Store, Timer, Wait, Waiting, WordId};
use crate::{Kind, hashing::QuickSet, math};

/// The bits of a source that is gone: they aren't those of `none`, and name no unit.
const GONE: u64 = 1 << 32;

impl Saved {
    /// As a world [keeps](Store::keep) it.
    fn to_word(self, state: &State) -> i64 {
        match self {
            Self::Number(number) => number,
            Self::Condition(holds) => holds.into(),
            Self::Unit(unit) => state.keep(Type::Unit, unit.into()),
            Self::Place(place) => state.keep(Type::Place, place.map_or(math::NO_PLACE, |(x, y)| math::point(x, y))),
        }
    }
}

impl Restorer<'_> {
    /// For each of the save's statuses, where each value of the bundle's is found.
    pub(super) fn match_values(&self) -> Vec<Vec<Option<usize>>> {
        let of_status = |(status, old): (u16, &Vec<Parameter>)| {
            let new =
                self.indexes.get(Kind::Status, status).map_or(&[][..], |status| &self.program.status(status).values);
            let found = match_names(old, new).into_iter().zip(new);
            found.map(|(found, value)| found.filter(|&at| old[at].kind == value.kind)).collect()
        };
        (0..).zip(&self.names.values).map(of_status).collect()
    }

    pub(super) fn copies(&mut self, state: &mut State, unit: Slot) {
        let contents = self.contents;
        let mut statuses: Vec<(Option<u16>, &[Status])> =
            (contents.statuses_of(unit).chunk_by(|a, b| a.status == b.status))
                .map(|rows| (self.indexes.get(Kind::Status, rows[0].status), rows))
                .collect();
        statuses.sort_unstable_by_key(|own| own.0);
        for (status, rows) in statuses {
            let kept = status.map(|status| self.kept(state, rows, status)).unwrap_or_default();
            for row in rows {
                match status.filter(|_| kept.binary_search(&row.place).is_ok()) {
                    Some(status) => self.copy(state, row, status),
                    None => {
                        let name = status.map(|status| self.program.status(status).name.clone());
                        self.patch.copies.extend(state.handle(unit).zip(name));
                        row.block.iter().for_each(|block| self.drop_block(state, unit, block));
                    }
                }
            }
        }
    }

    /// The places of the copies that a status has room for. The oldest go first.
    fn kept(&self, state: &State, rows: &[Status], status: u16) -> SmallVec<[u32; 4]> {
        let (mut kept, mut sources) = (SmallVec::new(), QuickSet::default());
        for row in rows.iter().rev().filter(|row| self.can_hold(state, row, status)) {
            let has_room = match self.program.status(status).copies {
                Copies::One => kept.is_empty(),
                Copies::PerSource => row.is_source_gone || sources.insert(row.source),
                Copies::PerApply(most) => kept.len() < most as usize,
            };
            kept.extend(has_room.then_some(row.place));
        }
        kept.reverse();
        kept
    }

    fn can_hold(&self, state: &State, row: &Status, status: u16) -> bool {
        let declared = self.program.status(status);
        row.is_of_aura == self.program.status_rules[usize::from(status)].is_of_aura
            && (state.header(row.unit).life == Life::Alive || declared.kept_on_death)
            && (state.is_alive(row.source) || !declared.lasts.waits_for_source() || row.is_of_aura)
    }

    fn copy(&mut self, state: &mut State, row: &Status, status: u16) {
        let (program, unit, clock) = (self.program, row.unit, state.clock);
        let (declared, rules) = (program.status(status), &program.status_rules[usize::from(status)]);
        // Only a patch leaves a status that has a `lasts` without a time.
        let lasting = if row.is_of_aura { Timer::Never } else { Timer::lasting(declared.lasts, clock) };
        let held = Held {
            status,
            number: if declared.copies == Copies::One { 0 } else { row.place },
            is_idle: false,
            wait: if row.has_started && declared.lasts.waits_for_next_turn() {
                Wait::End
            } else {
                Wait::first(declared.lasts)
            },
            stacks: row.stacks.min(declared.stacks),
            power: row.power,
            source: if row.is_source_gone { GONE } else { handle_bits(state, row.source) },
            ends: row.left.map_or(lasting, |left| self.timer(left, clock)),
            since: if declared.rules.every.is_empty() { 0 } else { self.since(row.age, clock) },
        };
        state.put_status(unit, held.id(), Some(held));
        for (index, found) in (0..).zip(self.values.get(usize::from(row.status)).into_iter().flatten()) {
            let word = found.map_or(0, |at| row.values[at].to_word(state));
            state.set_word(unit, WordId::new(Some(held.id()), index), word);
        }
        self.paces(state, (unit, Some(held.id())), rules, &row.paces);
        if let Some(block) = &row.block {
            match self.block(state, unit, block, 0).filter(|_| rules.has_tied_after) {
                Some(block) => _ = state.waiting.insert(Awaited::Copy { holder: unit, copy: held.id() }, block),
                None => self.drop_block(state, unit, block),
            }
        }
    }

    /// The clocks of those `every` blocks that still have a pace.
    pub(super) fn paces(
        &self,
        state: &mut State,
        (unit, copy): (Slot, Option<CopyId>),
        rules: &RuleSet,
        paces: &[Pace],
    ) {
        let paced: SmallVec<[usize; 4]> = (0..rules.every.len()).filter(|&at| rules.every[at].pace.is_some()).collect();
        for (at, pace) in paces.iter().enumerate() {
            // If as many have a pace as before, any that has come or gone is one with a constant duration.
            let every = if paced.len() == paces.len() { paced[at] } else { pace.every as usize };
            if paced.binary_search(&every).is_err() {
                continue;
            }
            let [due, late] = WordId::of_pace(rules, copy, every);
            state.set_word(unit, due, state.clock + self.ticks_left(pace.left));
            state.set_word(unit, late, pace.late);
        }
    }

    fn block(&self, state: &State, holder: Slot, block: &Block, turns: i64) -> Option<Waiting> {
        let (later, found) = self.laters[block.later as usize].as_ref()?;
        let values = found.iter().map(|found| found.map_or(0, |at| block.values[at].to_word(state))).collect();
        Some(Waiting { later: *later, holder: handle_bits(state, holder), turns, is_ordered: false, values })
    }

    fn drop_block(&mut self, state: &State, holder: Slot, block: &Block) {
        let later = &self.names.laters[block.later as usize];
        self.patch.blocks.extend(state.handle(holder).map(|holder| (holder, later.owner.clone(), later.place + 1)));
    }

    /// The blocks that wait for a tick or for turns.
    pub(super) fn waiting(&mut self, state: &mut State) {
        for row in &self.contents.waiting {
            let order = state.next_order();
            let (awaited, turns) = match row.left {
                Left::Ticks(ticks) => (Awaited::Tick { tick: state.clock + self.ticks_left(ticks), order }, 0),
                Left::Turns(turns) => (Awaited::Turns { holder: row.holder, order }, turns),
            };
            debug_assert_ne!(row.holder, NONE);
            match self.block(state, row.holder, &row.block, turns) {
                Some(block) => _ = state.waiting.insert(awaited, block),
                None => self.drop_block(state, row.holder, &row.block),
            }
        }
    }
}

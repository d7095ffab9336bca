//! Reading the statuses that units hold, and the blocks that are waiting.

use super::World;
use crate::state::{Awaited, Held, Slot, Store, Timer};
use crate::{Duration, Error, Number, RuleId, StatusId, UnitId, Value, format::part, machine::read_part, math};

/// A status that a unit has, with its copies taken together as the rules read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveStatus {
    /// Which one.
    pub status: StatusId,
    /// At least 1.
    pub stacks: u32,
    /// Its `power`.
    pub power: Number,
    /// Who last applied the oldest copy in force, unless that was the game or a unit that is gone.
    pub source: Option<UnitId>,
    /// The longest that any copy has left; `None` if one stays until it is removed, or `lasts until`.
    pub left: Option<Duration>,
}

/// One copy of a status; see [`World::copies`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatusCopy {
    /// Which status.
    pub status: StatusId,
    /// At least 1.
    pub stacks: u32,
    /// Its `power`.
    pub power: Number,
    /// Who applied it last, unless that was the game or a unit that is gone.
    pub source: Option<UnitId>,
    /// How long it has left; `None` if it stays until it is removed, or `lasts until`.
    pub left: Option<Duration>,
    /// False if `only highest` has a higher copy count instead.
    pub is_in_force: bool,
    /// In the order of [`Bundle::status_values`](crate::Bundle::status_values).
    pub values: Vec<Value>,
}

/// An `after` block that is yet to run; see [`World::waiting`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WaitingBlock {
    /// Its `holder`.
    pub holder: UnitId,
    /// Which block.
    pub rule: RuleId,
    /// How long until it runs; `None` if it is tied to a copy that has no duration.
    pub left: Option<Duration>,
    /// The status that it is tied to.
    pub status: Option<StatusId>,
}

impl World {
    /// How many stacks of a status it has, over its copies in force; 0 if none.
    pub fn stacks(&self, unit: UnitId, status: StatusId) -> Result<u32, Error> {
        Ok(self.stacks_of(self.slot(unit)?, self.bundle.program.index(status)?))
    }

    /// Without the rules that things lend it.
    fn own_copies(&self, unit: Slot) -> &[Held] {
        let held = self.state().held(unit);
        &held[..held.partition_point(|held| !held.is_lent())]
    }

    fn part(&self, unit: Slot, status: u16, index: u16) -> i64 {
        read_part(&self.bundle.program, self.state(), unit, (status, index), None)
    }

    fn stacks_of(&self, unit: Slot, status: u16) -> u32 {
        (self.part(unit, status, part::STACKS) / math::ONE).try_into().unwrap_or(u32::MAX)
    }

    /// Its statuses, each once, in declaration order.
    pub fn statuses(&self, unit: UnitId) -> Result<impl Iterator<Item = ActiveStatus> + '_, Error> {
        let (program, state, unit) = (&self.bundle.program, self.state(), self.slot(unit)?);
        Ok(self.own_copies(unit).chunk_by(|a, b| a.status == b.status).map(move |copies| {
            let length = |held: &&Held| (held.ends == Timer::Never, held.ends.number_left(program, state.clock));
            let (status, longest) = (copies[0].status, copies.iter().max_by_key(length));
            ActiveStatus {
                status: program.id(status),
                stacks: self.stacks_of(unit, status),
                power: Number(self.part(unit, status, part::POWER)),
                source: state.handle(self.part(unit, status, part::SOURCE) as Slot),
                left: longest.and_then(|held| held.ends.left(state.clock)),
            }
        }))
    }

    /// Each copy that it holds, in declaration order and then from the oldest.
    pub fn copies(&self, unit: UnitId) -> Result<impl ExactSizeIterator<Item = StatusCopy> + '_, Error> {
        let (program, state, unit) = (&*self.bundle.program, self.state(), self.slot(unit)?);
        Ok(self.own_copies(unit).iter().map(move |held| {
            let values = program.status(held.status).values.iter().zip(state.values(program, unit, held.id()));
            StatusCopy {
                status: program.id(held.status),
                stacks: held.stacks,
                power: Number(held.power),
                source: state.handle(state.resolve(held.source)),
                left: held.ends.left(state.clock),
                is_in_force: !held.is_idle,
                values: values.map(|(value, bits)| state.to_value(value.kind, bits)).collect(),
            }
        }))
    }

    /// The `after` blocks that are yet to run: those in time, the soonest first; then those in turns; then the casts.
    pub fn waiting(&self) -> impl Iterator<Item = WaitingBlock> + '_ {
        let (program, state) = (&self.bundle.program, self.state());
        state.waiting.iter().filter_map(move |(&awaited, block)| {
            let (ends, status) = match awaited {
                Awaited::Tick { tick, .. } => (Timer::AtTick(tick), None),
                Awaited::Turns { .. } => (Timer::InTurns(block.turns), None),
                Awaited::Copy { holder, copy } => (state.find_copy(holder, copy)?.ends, Some(program.id(copy.status))),
            };
            let (holder, rule) =
                (state.handle(state.resolve(block.holder))?, RuleId(program.later(block.later).function));
            Some(WaitingBlock { holder, rule, left: ends.left(state.clock), status })
        })
    }
}

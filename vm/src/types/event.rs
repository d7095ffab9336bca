//! The event log's entries.

use crate::{AbilityId, ArchetypeId, BandId, Number, Point, PoolId, Refusal, StatusId, TagId, Target, UnitId};
use crate::{EventId, RuleId, SourceLine, StatId, Values, types::IdSet, types::sealed::Parts};

/// A length of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Duration {
    /// Ticks of the world's clock.
    Ticks(u64),
    /// Ends of the unit's own turns.
    Turns(u64),
}

/// How much a world writes to its event log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Logging {
    /// Nothing, at no cost.
    #[default]
    Off,
    /// What happened to units.
    Events,
    /// Each draw too.
    EventsAndDraws,
    /// All that, and what explains it: durations, what was dropped or stopped and why, and values that were too large.
    Details,
}

/// Something that happened. An order that the game gives and that is refused logs nothing.
///
/// An `ability` field is the ability whose body was running; it is `None` in a trigger or an `every` block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line explains its fields")]
pub enum Event {
    /// An order passed its checks, and is about to be paid for and run.
    #[non_exhaustive]
    Ordered { actor: UnitId, ability: AbilityId, target: Target },
    /// An order that a rule had queued was refused.
    #[non_exhaustive]
    Skipped { actor: UnitId, ability: AbilityId, refusal: Refusal },
    /// A draw gave `value`, from `lowest` to `highest`.
    #[non_exhaustive]
    Drew { value: u64, lowest: u64, highest: u64 },
    /// A block of `holder` entered a band.
    #[non_exhaustive]
    Entered { holder: Option<UnitId>, band: BandId, ability: Option<AbilityId> },
    /// The victim's pools lost `amount` in all, which is above 0.
    #[non_exhaustive]
    Damaged { victim: UnitId, dealer: Option<UnitId>, amount: Number, tags: Tags, ability: Option<AbilityId> },
    /// A pool changed, for any reason but its unit being made.
    #[non_exhaustive]
    PoolChanged { unit: UnitId, pool: PoolId, from: Number, to: Number },
    /// A status was applied, and that copy now has `stacks`.
    #[non_exhaustive]
    Applied { unit: UnitId, status: StatusId, source: Option<UnitId>, stacks: u32 },
    /// A copy of a status ended.
    #[non_exhaustive]
    Removed { unit: UnitId, status: StatusId, source: Option<UnitId>, reason: EndReason },
    /// A unit died.
    #[non_exhaustive]
    Died { unit: UnitId, killer: Option<UnitId>, ability: Option<AbilityId> },
    /// A dead unit lives again.
    #[non_exhaustive]
    Revived { unit: UnitId },
    /// A unit was made, by a block of `maker` or by the game.
    #[non_exhaustive]
    Made { unit: UnitId, archetype: ArchetypeId, maker: Option<UnitId> },
    /// A unit is gone; its handle is now stale.
    #[non_exhaustive]
    Unmade { unit: UnitId },
    /// A unit's place changed.
    #[non_exhaustive]
    Moved { unit: UnitId, to: Option<Point> },
    /// A unit's turn started.
    #[non_exhaustive]
    TurnStarted { unit: UnitId },
    /// A unit's turn ended.
    #[non_exhaustive]
    TurnEnded { unit: UnitId },
    /// An `every` or `after` block, a turn event or an expiry of this unit overran, and was undone.
    #[non_exhaustive]
    Overran { unit: UnitId },
    /// An order that had been paid for was cancelled by a `before acted` block.
    #[non_exhaustive]
    Cancelled { actor: UnitId, ability: AbilityId },
    /// A declared event went ahead, with the values that its `before` blocks left. `other` raised it.
    #[non_exhaustive]
    Raised { unit: UnitId, event: EventId, other: Option<UnitId>, values: Values },
    /// The copy that was just applied, or whose time was set, has this long `left`; `None` is a `lasts until`. One that stays until it is
    /// removed has no such event. Only [`Logging::Details`] has this event and those below, but for `Put`.
    #[non_exhaustive]
    Lasts { unit: UnitId, status: StatusId, left: Option<Duration> },
    /// An `after` block of `holder` will run when this much is `left`. One that is tied to a status has no such event.
    #[non_exhaustive]
    Scheduled { holder: UnitId, rule: RuleId, left: Duration },
    /// An ability's cooldown started, or was set.
    #[non_exhaustive]
    CooldownStarted { unit: UnitId, ability: AbilityId, left: Duration },
    /// A `take` lowered a status's stacks. At 0 it is `Removed` next.
    #[non_exhaustive]
    StacksLost { unit: UnitId, status: StatusId, from: u32, to: u32 },
    /// A trigger of `holder` was set off, but doesn't run.
    #[non_exhaustive]
    TriggerDropped { holder: UnitId, rule: RuleId, reason: DropReason },
    /// An `act` line's order isn't tried. One that is tried and refused is `Skipped`.
    #[non_exhaustive]
    OrderDropped { actor: UnitId, ability: AbilityId, reason: DropReason },
    /// Damage that had come to `amount` was stopped.
    #[non_exhaustive]
    DamageStopped { victim: UnitId, dealer: Option<UnitId>, amount: Number, tags: Tags, by: StopReason },
    /// A status wasn't applied.
    #[non_exhaustive]
    StatusStopped { unit: UnitId, status: StatusId, source: Option<UnitId>, by: StopReason },
    /// A value was too large to store, and was held at its limit. `unit` is whose it is, or for a `point` the block's
    /// `holder`. There is no `line` for a value that the game gave.
    #[non_exhaustive]
    Capped { unit: Option<UnitId>, wanted: Number, kept: Number, line: Option<SourceLine> },
    /// A thing has gone to another zone or owner, or has been put in its zone anew. Unmaking one tells only of that.
    #[non_exhaustive]
    Put {
        thing: UnitId,
        owner: Option<UnitId>,
        zone: Option<crate::ZoneId>,
        from_owner: Option<UnitId>,
        from_zone: Option<crate::ZoneId>,
    },
    /// A `give` or a `fill` is about to raise a pool by `amount`, and the pool has no room for the `wasted` rest. A `fill` gives a
    /// whole max. The `giver` is the block's `holder`; but what a `status` gives its own holder comes from its source. No level of
    /// [`Logging`] has this event or those below; ask for them with [`World::log_only`](crate::World::log_only).
    #[non_exhaustive]
    Given {
        unit: UnitId,
        pool: PoolId,
        giver: Option<UnitId>,
        amount: Number,
        wasted: Number,
        ability: Option<AbilityId>,
        status: Option<StatusId>,
    },
    /// The damage that has just emptied the victim's life pool was `amount` more than its pools held.
    #[non_exhaustive]
    Overkill { victim: UnitId, dealer: Option<UnitId>, amount: Number, tags: Tags, ability: Option<AbilityId> },
    /// A `damage` pool other than the life pool has taken `amount` of the `Damaged` that follows.
    #[non_exhaustive]
    Absorbed { victim: UnitId, pool: PoolId, amount: Number },
    /// A rule of `holder` has changed damage that is on its way. There is no `status` for an archetype's rule or a thing's.
    #[non_exhaustive]
    DamageChanged {
        holder: UnitId,
        stage: DamageStage,
        rule: RuleId,
        status: Option<StatusId>,
        from: Number,
        to: Number,
    },
    /// A rule or the game has changed a stat's base.
    #[non_exhaustive]
    BaseChanged { unit: UnitId, stat: StatId, from: Number, to: Number },
}

/// An event with where it comes from; see [`World::log_causes`](crate::World::log_causes).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TracedEvent {
    /// What happened.
    pub event: Event,
    /// The ability or the block that was running. There is none for the game's own call, an expiry or an aura's coming and going.
    pub rule: Option<RuleId>,
    /// That rule's first line.
    pub line: Option<SourceLine>,
    /// The index of an earlier event of the same drain: the `Ordered` of an ability, or what a trigger answers. If that isn't
    /// logged, it is the nearest that is among those that led to it.
    pub cause: Option<usize>,
}

/// Why a copy of a status has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EndReason {
    /// Its time ran out.
    Expired,
    /// A `remove`, or the game, took it away.
    Removed,
    /// It ran its own `dismiss`.
    Dismissed,
    /// Its last stack was taken.
    Spent,
    /// A newer copy needed its place.
    Replaced,
    /// No aura gives it any more.
    AuraLeft,
    /// Its unit died.
    Died,
}

impl EndReason {
    pub(crate) const ALL: [Self; 7] =
        [Self::Expired, Self::Removed, Self::Dismissed, Self::Spent, Self::Replaced, Self::AuraLeft, Self::Died];
}

/// What damage goes through, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DamageStage {
    /// An `outgoing` rule of its dealer.
    Outgoing,
    /// An `incoming` rule of its victim.
    Incoming,
    /// A `before damaged` block.
    Before,
}

impl DamageStage {
    pub(crate) const ALL: [Self; 3] = [Self::Outgoing, Self::Incoming, Self::Before];
}

/// Why a trigger or a queued order doesn't run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DropReason {
    /// The same line, for the same unit, is among those that led to it.
    Repeats,
    /// Its unit has died.
    Died,
    /// Its unit has been unmade.
    Gone,
    /// The status whose trigger it is has ended.
    StatusEnded,
}

impl DropReason {
    pub(crate) const ALL: [Self; 4] = [Self::Repeats, Self::Died, Self::Gone, Self::StatusEnded];
}

/// What stopped damage or a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// An `immune` rule.
    Immune,
    /// A `before` block's `cancel`.
    Cancel,
}

impl StopReason {
    pub(crate) const ALL: [Self; 2] = [Self::Immune, Self::Cancel];
}

/// The tags of some damage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tags {
    /// A whole word, like the rest of an event.
    pub(crate) stamp: u64,
    pub(crate) set: IdSet,
}

impl Tags {
    /// Each tag: the declared ones in their order, and then statuses' names.
    pub fn iter(&self) -> impl Iterator<Item = TagId> + '_ {
        self.set.ids().map(|index| TagId::new(self.stamp as u32, index))
    }

    /// Whether `tag` is among them.
    pub fn contains(&self, tag: TagId) -> bool {
        self.iter().any(|own| own == tag)
    }
}

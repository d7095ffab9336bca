//! What engines call instead of doing it inline. [`machine`](crate::machine) has the one body of each.

use crate::format::{Among, Copies, Field, FunctionId, Location, Relation, TimeUnit, Type, When, part};
use crate::link::{Column, Program, Rewriting, TagsId};
use crate::math::{Range, Score};

/// The answer to a question about `grants`, `blocks` or `immune` that only a `while` could make 1.
pub const DEPENDS: i64 = 2;
/// What a routine gives for no place, whose own word would say that work had stopped.
pub const NO_PLACE_GIVEN: i64 = i64::MAX;

/// A read of a unit that is more than a load. Its answer changes only when a status, a cooldown, a header, a cell or the clock does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    /// A status, and a [part] of its copies.
    Part(u16, u16),
    HasTag(u16),
    Is(u16),
    /// Where the link in this column points.
    Link(Column),
    /// The next four may be `DEPENDS`.
    Grants(u16),
    Blocks(TagsId),
    IsImmune(TagsId),
    IsImmuneToStatus(u16),
    IsCoolingDown(u16),
    Now,
    /// A thing's cell, which has no fixed address.
    Cell(Column),
    /// The classes of its statuses' `outgoing` or `incoming` rules.
    StatusClasses(Rewriting),
    /// Whether [`Routine::Announce`] may queue anything.
    IsHeard(When, TagsId),
}

impl Type {
    /// What a register of it can hold.
    pub fn range(self) -> Range {
        match self {
            Self::Number | Self::Handful => Range::NUMBER,
            Self::Condition => Range::CONDITION,
            Self::Unit => Range::UNIT,
            Self::Place => Range::ANY,
        }
    }
}

impl Lookup {
    /// What its answer can be.
    pub fn range(self, program: &Program) -> Range {
        match self {
            Self::Part(status, index) => {
                let status = program.status(status);
                let sum =
                    if status.copies == Copies::One || status.only_highest { Range::STORED } else { Range::NUMBER };
                match status.type_of(index).unwrap_or(Type::Place) {
                    Type::Number if index == part::STACKS => Range { low: 0, whole: true, ..sum },
                    Type::Number if index != part::LEFT => sum,
                    kind => kind.range(),
                }
            }
            Self::Link(_) => Range::UNIT,
            Self::Cell(column) => program.cell_range(column),
            Self::Now => Range::NUMBER,
            Self::StatusClasses(_) => Range::new(0, i64::MAX),
            Self::Grants(_) | Self::Blocks(_) | Self::IsImmune(_) | Self::IsImmuneToStatus(_) => {
                Range::new(0, if program.has_conditions { DEPENDS } else { 1 })
            }
            Self::HasTag(_) | Self::Is(_) | Self::IsCoolingDown(_) | Self::IsHeard(..) => Range::CONDITION,
        }
    }
}

/// What kind of block an `after` stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheduler {
    /// An ability's body or another `after`, whose bands may be the order's.
    Body,
    Rule,
}

/// Each variant's line lists its arguments, and then what it gives if that isn't 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// Holder, other, amount: the amount after those rules.
    Rewrite(Rewriting, TagsId),
    /// The same for all a unit's rules of a kind, of which some are `early` or `late`.
    RewriteInGroups(When, TagsId),
    /// Victim, dealer, amount: what `before damaged` leaves of it, or `STOPPED_DAMAGE`.
    BeforeDamaged(TagsId),
    /// Actor, target. It stops the order, if that is cancelled.
    BeforeActed(u16, TagsId),
    /// Unit: the answer to a question that `DEPENDS`.
    AskConditions(Lookup),
    /// Unit: whether recomputing what reads this column has emptied its life pool.
    Settle(Column),
    /// Unit. Its life pool is no longer empty.
    NoteLife,
    /// Unit, killer: whether it is dead after its `before died` blocks.
    Die,
    /// Unit, killer. Announces a death and ends the unit's statuses.
    Bury,
    /// Unit, other, amount. Queues the blocks that answer an event.
    Announce(When, TagsId),
    /// Unit, amount.
    StartCooldown(u16, TimeUnit),
    /// Unit.
    ResetCooldown(u16),
    /// Unit: what is left.
    Cooldown(u16),
    /// Unit, what is to be left.
    SetCooldown(u16),
    /// Unit, value, killer.
    SetBase(u16),
    /// Unit, value.
    SetLink(u16),
    /// Unit, place.
    SetPlace,
    /// Unit, place, mover.
    MoveTo,
    /// Value. Adds a value to the next `Apply` or `Raise`, or a name to the next `After`.
    Pass,
    /// Unit, source, stacks, power, and the amount of its `for`.
    Apply(u16, Option<TimeUnit>),
    /// Unit, amount, killer.
    TakeStacks(u16),
    /// Unit.
    Remove(u16),
    /// Unit, source.
    RemoveFrom(u16),
    /// Unit, source: that part of its copies.
    PartFrom(u16, u16, Type),
    /// Unit, value, killer.
    SetPart(u16, u16),
    /// The same, and source.
    SetPartFrom(u16, u16),
    /// Holder, value.
    SetOwnPart(u16, u16),
    /// Holder.
    Dismiss,
    /// Unit, raiser: whether it goes ahead.
    Raise(u16),
    /// That value of the event that was just raised.
    Raised(u16, Type),
    /// Holder, amount.
    After(u32, Scheduler),
    /// Unit, amount.
    Revive,
    /// Value. Adds a `with` to the next `Make`.
    With(Field),
    /// Place, maker: the unit.
    Make(u16),
    /// Unit.
    Unmake,
    /// Actor, and the three words of its target. It has the ability, the site and how often that may repeat.
    Act(u16, u32, u32),
    /// Thing. Adds a `with this` to the next `Act`.
    NameThis,
    /// Value. Adds an answer to the next `Act`.
    Answer(u16, Type),
    /// Who is asked, the default if there is one, and two operands: what is chosen.
    Choose(u16, Among, bool),
    /// Whether the last `Choose` had a candidate, and no answer that isn't one.
    Fits,
    /// Actor, and the three words of its target. Settles what `this` is for an order, or refuses it.
    FindThis(u16),
    /// What that has settled on.
    This,
    /// Pauses, if the head is only being tried for that.
    EndTrial,
    /// Thing, value. Writes a cell, which has no fixed address.
    SetCell(Column),
    /// Thing: its owner.
    Owner,
    /// Thing: its bearer, or else itself.
    Bearer,
    /// Unit: how many things it has there, as a number.
    ZoneSize(u16),
    /// Unit, thing: whether it has that there.
    Contains(u16),
    /// Thing, unit, whether it goes first.
    Put(u16),
    /// Thing.
    Drop,
    /// Thing, owner.
    SetOwner,
    /// Amount, victim, dealer, thing. It has a function and one of its deals.
    DealFor(FunctionId, u16),
    /// Around, within.
    QueryThings,
    /// Unit.
    QueryZone(u16),
    /// Holder.
    Query(Relation),
    /// Holder, around, within.
    QueryNear(Relation),
    /// Around, within.
    QueryCells,
    /// Holder. Takes the query's steps, but may leave its units to `Farther`.
    QueryLazily(Relation),
    /// Holder: how many units such a query has, as a number.
    CountRelated(Relation),
    /// Holder, around. Lists more of such a query's units, and gives the nearest of those; `none` if there are no more.
    Farther(Relation),
    /// The query's next unit; after the last, `none`, and it is ready for another pass.
    Next,
    Reject,
    /// How many units the query holds, as a number.
    Count,
    /// One of them, by a draw.
    Random,
    EndQuery,
    /// Count, sides, both at least 1: the sum of the dice.
    Roll,
    /// The same: the handful of the dice.
    RollDice,
    /// Sides, of which there is at least 1, and the most dice that may be added: the sum of the dice.
    Explode,
    /// Count: a handful with room for that many dice, which are drawn or not. If it has any already, it has them all.
    Dice(bool),
    /// Handful, value: the handful with that die added.
    AddDie,
    /// Handful, and then another or the bounds of a tally: its score.
    Score(Score),
    /// Lowest, size: the draw at the cursor, however it has to be made.
    Redraw,
    /// Band. An ability's own code has entered it.
    NoteBand,
    /// Band. An `after` block has entered it.
    NoteLaterBand,
    /// Unit. Charges its bulk.
    ChargeRules,
    /// This line is about to store a value that is too large.
    AtLine(Location),
    /// Unit, value. It has tried to put that in this pool.
    CapPool(u16, Option<Location>),
    /// Unit, holder, what this pool is about to gain, and what it was given.
    LogGiven(u16),
    /// Unit, value. It has tried to use that as a coordinate.
    CapCoordinate(Location),
    /// Overruns, unless that can wait.
    CheckSteps,
    /// Two units: the answer.
    Fact(u16),
    /// The same, where each may be a place, as these say.
    FactAt(u16, [bool; 2]),
    GrowJournal,
    GrowLog,
}

impl Routine {
    /// The most arguments that one takes.
    pub const MOST_ARGUMENTS: usize = 5;

    /// What it can give.
    pub fn range(self) -> Range {
        match self {
            Self::Settle(_) | Self::Die | Self::AskConditions(_) | Self::Raise(_) | Self::Fits | Self::Contains(_) => {
                Range::CONDITION
            }
            Self::This | Self::Owner | Self::Bearer => Range::UNIT,
            Self::Choose(_, among, _) => among.kind().range(),
            Self::Make(_) | Self::Random | Self::Farther(_) => Range::UNIT,
            Self::PartFrom(.., kind) | Self::Raised(_, kind) => kind.range(),
            _ => Range::NUMBER,
        }
    }
}

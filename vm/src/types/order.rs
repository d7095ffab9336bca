//! Orders and what comes of them.

use std::fmt;

use crate::{AbilityId, BandId, FactId, Number, Point, UnitId, types::sealed::Parts};
use crate::{QuestionId, Value};

/// What an order is aimed at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// Nothing, as for `target self`.
    #[default]
    Nothing,
    /// A unit; for `target point`, its place.
    Unit(UnitId),
    /// A place.
    Point(Point),
}

impl From<UnitId> for Target {
    fn from(unit: UnitId) -> Self {
        Self::Unit(unit)
    }
}

impl From<Point> for Target {
    fn from(point: Point) -> Self {
        Self::Point(point)
    }
}

/// A unit's use of an ability, to be carried out or forecast.
#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    pub(crate) actor: UnitId,
    pub(crate) ability: AbilityId,
    pub(crate) target: Target,
    pub(crate) facts: &'a [(FactId, Number)],
    pub(crate) this: Option<Option<UnitId>>,
    pub(crate) answers: &'a [(QuestionId, Value)],
    pub(crate) is_asking: bool,
}

impl<'a> Order<'a> {
    /// An order with no target.
    #[inline]
    pub fn new(actor: UnitId, ability: AbilityId) -> Self {
        Self { actor, ability, target: Target::Nothing, facts: &[], this: None, answers: &[], is_asking: false }
    }

    /// Aims it at a unit or a point.
    #[inline]
    #[must_use]
    pub fn at(self, target: impl Into<Target>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// Answers facts about the pair of its actor and its target (the actor again, if it has no target), for this
    /// order and its triggers. These answers win over the world's.
    #[inline]
    #[must_use]
    pub fn with_facts(self, facts: &'a [(FactId, Number)]) -> Self {
        Self { facts, ..self }
    }

    /// Names the thing whose ability it is, as `with this = …` does; `None` is for the actor's own. Without this call, it is
    /// the first that isn't refused.
    #[inline]
    #[must_use]
    pub fn with_this(self, thing: impl Into<Option<UnitId>>) -> Self {
        Self { this: Some(thing.into()), ..self }
    }

    /// Gives it answers. Each `choose` of the ability and of what it sets off takes the next of its name.
    #[inline]
    #[must_use]
    pub fn with_answers(self, answers: &'a [(QuestionId, Value)]) -> Self {
        Self { answers, ..self }
    }

    /// Has it stop, with nothing changed, at the first `choose` that has no usable answer and more than one candidate.
    /// [`World::question`](crate::World::question) then tells of that. Forecasts take no notice of this.
    #[inline]
    #[must_use]
    pub fn asking(self) -> Self {
        Self { is_asking: true, ..self }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(crate) fn has_terms(&self) -> bool {
        self.this.is_some() | !self.answers.is_empty() | self.is_asking
    }

    /// Who acts.
    pub fn actor(&self) -> UnitId {
        self.actor
    }

    /// What it uses.
    pub fn ability(&self) -> AbilityId {
        self.ability
    }

    /// The thing that it names, if any.
    pub fn this(&self) -> Option<UnitId> {
        self.this.flatten()
    }

    /// Its answers.
    pub fn answers(&self) -> &'a [(QuestionId, Value)] {
        self.answers
    }

    /// What it is aimed at.
    pub fn target(&self) -> Target {
        self.target
    }
}

/// The text of a failed `requires`; read it with [`Bundle::reason`](crate::Bundle::reason).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reason(u64);

impl fmt::Debug for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reason").field("stamp", &(self.0 >> 32)).field("index", &(self.0 as u16)).finish()
    }
}

impl Reason {
    pub(crate) fn new(stamp: u32, index: u16) -> Self {
        Self(u64::from(stamp) << 32 | 0xffff << 16 | u64::from(index))
    }

    /// As a number that is never 0 and is no [`Id`](crate::Id)'s, for other languages.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// From [`to_bits`](Self::to_bits); `None` if the bits are not a reason's.
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self(bits)).filter(|&reason| reason == Self::new((bits >> 32) as u32, bits as u16))
    }
}

/// Why an order was not carried out. It has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refusal {
    /// The actor is dead or gone.
    Dead,
    /// Neither its archetype, a status nor a thing grants the ability.
    NotGranted,
    /// One of its rules blocks a tag of the ability.
    Blocked,
    /// The ability is on cooldown.
    OnCooldown,
    /// The target is missing, gone, not asked for, or of the wrong kind or side.
    BadTarget,
    /// The target is too far away.
    OutOfRange,
    /// A `requires` failed.
    Requirement(Reason),
    /// A pool holds less than its cost, or paying would empty the life pool.
    CannotAfford,
    /// With its triggers it took too much; see [`World::last_overrun`](crate::World::last_overrun).
    Overrun,
    /// A `choose` of its head has no candidate, or an answer that isn't one.
    BadChoice,
}

impl Refusal {
    /// Its name in the language, such as `"OutOfRange"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dead => "Dead",
            Self::NotGranted => "NotGranted",
            Self::Blocked => "Blocked",
            Self::OnCooldown => "OnCooldown",
            Self::BadTarget => "BadTarget",
            Self::OutOfRange => "OutOfRange",
            Self::Requirement(_) => "Requirement",
            Self::CannotAfford => "CannotAfford",
            Self::Overrun => "Overrun",
            Self::BadChoice => "BadChoice",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How an order ended, in a word that lanes and native code can compute: 0 or a band in the high half if it was
/// done, else a refusal in the low half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "see `Refusal`")]
pub struct Verdict(pub u32);

#[allow(missing_docs, reason = "see `Refusal`")]
impl Verdict {
    pub const DONE: Self = Self(0);
    pub const DEAD: Self = Self(1);
    pub const NOT_GRANTED: Self = Self(2);
    pub const BLOCKED: Self = Self(3);
    pub const ON_COOLDOWN: Self = Self(4);
    pub const BAD_TARGET: Self = Self(5);
    pub const OUT_OF_RANGE: Self = Self(6);
    /// The high half holds the reason.
    const REQUIREMENT: Self = Self(7);
    pub const CANNOT_AFFORD: Self = Self(8);
    pub const OVERRUN: Self = Self(9);
    /// It stops the order's code as a refusal does, but is none.
    pub const CANCELLED: Self = Self(10);
    pub const BAD_CHOICE: Self = Self(11);
    pub const ASKED: Self = Self(12);

    pub const fn requirement(reason: u16) -> Self {
        Self(Self::REQUIREMENT.0 | (reason as u32) << 16)
    }
}

/// What came of an order: it was done, refused or cancelled, or it stopped to ask.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
#[must_use = "the order may have been refused"]
pub struct Outcome(pub(crate) u64);

impl Outcome {
    #[inline]
    pub(crate) const fn new(stamp: u32, verdict: Verdict) -> Self {
        Self((stamp as u64) << 32 | verdict.0 as u64)
    }

    /// Whether the order was carried out.
    pub const fn is_done(self) -> bool {
        self.0 as u16 == 0
    }

    /// Whether a `before acted` block cancelled it. It has been paid for, and is neither done nor refused.
    pub const fn is_cancelled(self) -> bool {
        self.0 as u32 == Verdict::CANCELLED.0
    }

    /// Whether it has stopped to [ask](Order::asking). It is then neither done nor refused.
    pub const fn is_asked(self) -> bool {
        self.0 as u32 == Verdict::ASKED.0
    }

    /// Why it was refused, if it was.
    #[inline]
    pub fn refusal(self) -> Option<Refusal> {
        Some(match Verdict(u32::from(self.0 as u16)) {
            Verdict::DONE | Verdict::CANCELLED | Verdict::ASKED => return None,
            Verdict::BAD_CHOICE => Refusal::BadChoice,
            Verdict::DEAD => Refusal::Dead,
            Verdict::NOT_GRANTED => Refusal::NotGranted,
            Verdict::BLOCKED => Refusal::Blocked,
            Verdict::ON_COOLDOWN => Refusal::OnCooldown,
            Verdict::BAD_TARGET => Refusal::BadTarget,
            Verdict::OUT_OF_RANGE => Refusal::OutOfRange,
            Verdict::CANNOT_AFFORD => Refusal::CannotAfford,
            Verdict::OVERRUN => Refusal::Overrun,
            _ => Refusal::Requirement(Reason::new((self.0 >> 32) as u32, (self.0 >> 16) as u16)),
        })
    }

    /// The first band that the ability entered. [`World::last_bands`](crate::World::last_bands) has them all.
    #[inline]
    pub fn band(self) -> Option<BandId> {
        let index = ((self.0 >> 16) as u16).checked_sub(1).filter(|_| self.is_done())?;
        Some(BandId::new((self.0 >> 32) as u32, index))
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.refusal() {
            Some(refusal) => write!(f, "Refused({refusal:?})"),
            None if self.is_cancelled() => f.write_str("Cancelled"),
            None if self.is_asked() => f.write_str("Asked"),
            None => write!(f, "Done({:?})", self.band()),
        }
    }
}

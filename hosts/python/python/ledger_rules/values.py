"""The plain values that go into a world and come out of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from .errors import LedgerError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Unit(int):
    """A unit or a thing of a world, and of that world's copies and saves. In an array, it is a `uint64`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Unit({int(self)})"


Place = tuple[float, float]
Value = Unit | float | bool | Place | None


@dataclass(frozen=True)
class Duration:
    """A length of time, in ticks of the world's clock or in a unit's own turns."""

    ticks: int = 0
    turns: int = 0


@dataclass(frozen=True)
class Order:
    """A unit's use of an ability, to be carried out, checked or forecast."""

    actor: int
    ability: str
    target: int | Place | None = None
    facts: Mapping[str, float] = field(default_factory=dict)
    """Answers about the actor and the target, which win over the world's."""
    this: int | None = None
    """The thing whose ability it is, or the actor for its own. Otherwise it is the first that isn't refused."""
    answers: Sequence[tuple[str, Value]] = ()
    """Each `choose` takes the next of its name."""
    asking: bool = False
    """Whether it stops at a `choose` that it has no answer for."""

    def answering(self, question: str, answer: Value) -> Order:
        """The same order, with one more answer."""
        return replace(self, answers=[*self.answers, (question, answer)])


@dataclass(frozen=True)
class Outcome:
    """What came of an order: it was done, refused or cancelled, or has stopped to ask."""

    done: bool
    bands: list[str]
    """Those that the ability entered, in order."""
    refusal: str | None
    """Such as `OutOfRange`, or `Requirement: no line of sight`."""
    cancelled: bool
    question: dict[str, Any] | None
    """Its `name`, `of` and `default`; with `candidates`, `lowest` and `highest`, or `around` and `within`."""


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What came of each order of a batch."""

    done: NDArray[np.bool_]
    band: NDArray[np.int32]
    """The first that each entered, as an index into `band_names`, or -1."""
    band_names: list[str]

    def entered(self, band: str) -> NDArray[np.bool_]:
        """Whether each order entered this band first."""
        if band not in self.band_names:
            raise LedgerError(f"the rules have no band named {band!r}")
        entered: NDArray[np.bool_] = self.band == self.band_names.index(band)
        return entered


@dataclass(frozen=True)
class Measure:
    """A number to be read once an order and its triggers are done. Make one with the methods below."""

    kind: str
    of: int = 0
    name: str = ""

    @staticmethod
    def pool(unit: int, pool: str) -> Measure:
        """What a pool holds."""
        return Measure("pool", unit, pool)

    @staticmethod
    def stat(unit: int, stat: str) -> Measure:
        """A stat's value."""
        return Measure("stat", unit, stat)

    @staticmethod
    def stacks(unit: int, status: str) -> Measure:
        """The stacks of a status; 0 without it."""
        return Measure("stacks", unit, status)

    @staticmethod
    def zone(unit: int, zone: str) -> Measure:
        """How many things a zone holds."""
        return Measure("zone", unit, zone)

    @staticmethod
    def dead(unit: int) -> Measure:
        """1 if the unit is dead, else 0, so its mean is the odds of a kill."""
        return Measure("dead", unit)

    @staticmethod
    def cancelled() -> Measure:
        """1 if the order is cancelled, else 0."""
        return Measure("cancelled")

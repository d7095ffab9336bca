import builtins
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .distribution import Distribution
from .values import Duration, Measure, Order, Outcome, Outcomes, Place, Unit, Value

__all__ = ["VERSION", "Bundle", "Episode", "World", "compile", "files_of_play", "run_command"]

_Path: TypeAlias = str | PathLike[str]
_Values: TypeAlias = Mapping[str, Value] | None

VERSION: str

def run_command(arguments: Sequence[str]) -> int: ...
def compile(
    path: _Path, text: str | None, mods: Sequence[_Path], constants: Sequence[tuple[str, float]]
) -> tuple[Bundle, str]: ...
def files_of_play(path: _Path, mods: Sequence[_Path]) -> list[Path]: ...
@final
class Bundle:
    """Compiled rules, verified and ready to run. Any number of worlds and threads may share one, and it pickles."""

    def __new__(cls, data: builtins.bytes) -> Self:
        """Loads the bytes of an `.lbc` file, which may come from anywhere."""

    def __getnewargs__(self) -> tuple[builtins.bytes]:
        """What it is pickled as."""

    def accelerate(self) -> Bundle:
        """The same rules, whose worlds get native code as it grows hot. The results are the same."""

    def names(self, kind: str) -> list[str]:
        """The names of one kind, such as `ability`, `stat` or `band`, in declaration order."""

    def constant(self, name: str) -> float:
        """The value of a `const`."""

    @property
    def rate(self) -> int:
        """Ticks a second."""

    @property
    def fingerprint(self) -> int:
        """A hash of the rules, without their comments, layout and texts."""

    @property
    def bytes(self) -> builtins.bytes:
        """Its `.lbc` file."""

@final
class World:
    """Units, their statuses, the clock and the draws. The same bundle, seed and calls give the same world.

    Each change means what the statement of the same name does, and runs its triggers. It takes one call at a time.
    """

    def __new__(cls, rules: Bundle, seed: int = 0) -> Self:
        """An empty world."""

    @staticmethod
    def load(rules: Bundle, save: bytes) -> World:
        """Opens a save, from any host. With other rules than its own, it moves over by name."""

    def save(self) -> bytes:
        """The whole world, draws included, but not its rules, log or callbacks."""

    def copy(self) -> World:
        """A copy, with an empty log."""

    def roll_back(self, snapshot: World) -> None:
        """Goes back to a copy that was taken earlier."""

    def reload(self, rules: Bundle) -> str:
        """Moves to new rules by name, and tells what was added and dropped."""

    def reseed(self, seed: int) -> None:
        """Starts all draws over."""

    def state_hash(self) -> int:
        """A hash of the state, the same on every machine and in every host."""

    @property
    def clock(self) -> int:
        """How many ticks have passed."""

    def advance(self, ticks: int) -> int:
        """Lets ticks pass, and gives how many blocks overran. After a Ctrl-C, the next call ends the tick."""

    def start_turn(self, of: int) -> int:
        """Starts a unit's turn, and gives how many blocks overran."""

    def end_turn(self, of: int) -> int:
        """Ends a unit's turn, likewise."""

    def last_overrun(self) -> str | None:
        """Which rules took the steps of the latest overrun."""

    def log(self, kinds: Sequence[str] | None = None, *, causes: bool = False) -> None:
        """Logs these kinds of event, such as `Damaged`, or with `None` all. Nothing is logged at first."""

    def drain_events(self) -> list[dict[str, Any]]:
        """Takes the log. Each event has its `kind` and fields, and with `causes` its `origin` and `cause`."""

    def make(
        self,
        archetype: str,
        values: _Values = None,
        *,
        at: Place | None = None,
        owner: int | None = None,
        zone: str | None = None,
    ) -> Unit:
        """Makes a unit or a thing. `values` has bases of stats, pools and links."""

    def make_many(
        self, count: int, archetype: str, values: _Values = None, *, at: Place | None = None
    ) -> NDArray[np.uint64]:
        """Makes many alike. If it is stopped, those that it has made stay."""

    def unmake(self, of: int) -> None:
        """Takes a unit out of the world, with no trigger."""

    def set_base(self, of: int, stat: str, value: float) -> None:
        """Sets a stat's base."""

    def set_pool(self, of: int, pool: str, amount: float) -> None:
        """Sets a pool, within 0 and its max."""

    def give(self, of: int, pool: str, amount: float) -> None:
        """Raises a pool."""

    def take(self, of: int, pool: str, amount: float) -> None:
        """Lowers a pool. It is no damage, but it can kill."""

    def set_link(self, of: int, link: str, to: int | None) -> None:
        """Points a link at a unit, or at none."""

    def set_place(self, of: int, place: Place | None) -> None:
        """Moves a unit, or takes it off the map."""

    def set_cooldown(self, of: int, ability: str, left: Duration) -> None:
        """Has this much be left of a cooldown."""

    def put(self, thing: int, owner: int, zone: str) -> None:
        """Puts a thing last in a unit's zone."""

    def apply(
        self,
        of: int,
        status: str,
        values: _Values = None,
        *,
        stacks: int = 1,
        power: float = 0.0,
        lasting: Duration | None = None,
        source: int | None = None,
    ) -> None:
        """Applies a status, with some of its values."""

    def remove(self, of: int, status: str) -> None:
        """Ends each copy of a status, unless an aura gives it."""

    def deal(self, victim: int, amount: float, *, tags: Sequence[str] | None = None, dealer: int | None = None) -> None:
        """Deals damage, through all the rules of its dealer and its victim."""

    def revive(self, of: int, life: float) -> None:
        """Brings a dead unit back."""

    def raise_event(
        self, of: int, event: str, values: _Values = None, *, raiser: int | None = None
    ) -> dict[str, Value] | None:
        """Raises a declared event. Gives the values that its `before` blocks leave, unless it doesn't go ahead."""

    def units(self) -> list[Unit]:
        """All but the things, in the order that they were made."""

    def things(self) -> list[Unit]:
        """The things, likewise."""

    def is_alive(self, of: int) -> bool:
        """Whether it is in this world and not dead."""

    def archetype(self, of: int) -> str:
        """What it was made as."""

    def side(self, of: int) -> Unit | None:
        """The unit that its `allegiance` link points at."""

    def place(self, of: int) -> Place | None:
        """Where it stands."""

    def owner(self, of: int) -> Unit | None:
        """A thing's owner."""

    def stat(self, of: int, stat: str) -> float:
        """A stat's value, with its modifiers."""

    def base(self, of: int, stat: str) -> float:
        """A stat's base."""

    def pool(self, of: int, pool: str) -> float:
        """What a pool holds."""

    def pool_max(self, of: int, pool: str) -> float:
        """The most that it can hold now."""

    def link(self, of: int, link: str) -> Unit | None:
        """The unit that a link points at."""

    def stacks(self, of: int, status: str) -> int:
        """The stacks of a status; 0 without it."""

    def has_tag(self, of: int, tag: str) -> bool:
        """Whether its archetype or one of its statuses has the tag, or a thing lends it."""

    def cooldown(self, of: int, ability: str) -> Duration | None:
        """What is left of a cooldown."""

    def zone(self, of: int, zone: str) -> list[Unit]:
        """The things in one of its zones."""

    def abilities(self, of: int) -> list[str]:
        """Those that it is granted now."""

    def statuses(self, of: int) -> list[dict[str, Any]]:
        """Each `status` that it has, with its `stacks`, `power`, `source` and the time `left`."""

    def formula(self, name: str, *arguments: Value, holder: int | None = None) -> Value:
        """The value of a formula that doesn't draw."""

    def set_fact(self, fact: str, first: int | None, second: int | None, answer: float) -> None:
        """Stores an answer about two units. `None` is any unit."""

    def set_fact_callback(
        self, fact: str, callback: Callable[[Unit, Unit, Place | None, Place | None], float | None]
    ) -> None:
        """Answers a fact on demand. If it raises, the call ends on the stored answers and then raises that."""

    def clear_fact(self, fact: str) -> None:
        """Forgets a fact's answers and callbacks. A callback that holds its own world keeps it alive till then."""

    def set_map_fact(
        self, fact: str, rows: str, kind: Literal["sight", "path", "cover", "ground"], marks: str | Mapping[str, float]
    ) -> None:
        """Has a map answer a fact. `marks` are the characters that block, or the value of each."""

    def order(self, order: Order) -> Outcome:
        """Carries out an order and its triggers, or refuses it and changes nothing."""

    def check(self, order: Order) -> str | None:
        """Why the order would be refused now, if it would."""

    def options(self, of: int) -> list[Order]:
        """Each order that a unit may be given now, with each thing, target and answer."""

    def text(self, order: Order) -> str | None:
        """The ability's `text`, with its numbers filled in."""

    def order_batch(
        self,
        ability: str,
        actors: ArrayLike,
        targets: ArrayLike | None = None,
        *,
        points: ArrayLike | None = None,
        facts: Mapping[str, ArrayLike] | None = None,
    ) -> Outcomes:
        """Gives what the same orders give one by one, but far faster. A Ctrl-C leaves the first of them done."""

    def column(self, units: ArrayLike, name: str) -> NDArray[np.float64]:
        """A stat, a pool or the stacks of a status, for each unit."""

    def forecast(self, order: Order) -> dict[str, Fraction]:
        """The exact odds that an order would enter each of its ability's bands."""

    def distribution(self, order: Order, measure: Measure) -> Distribution:
        """Every value that a measure could have after an order and its triggers."""

    def set_forecast_limits(self, states: int, steps: int) -> None:
        """Sets how far a forecast may go; 100,000 and 100,000,000 at first."""

    def set_forecast_horizon(self, ticks: int) -> None:
        """Has this many ticks pass after the order in each forecast, so that its casts land."""

@final
class Episode:
    def __new__(cls, path: _Path, mods: Sequence[_Path], title: str | None, agent: str) -> Self: ...
    def begin(self, seed: int) -> None: ...
    def act(self, option: int | None) -> None: ...
    def columns(self) -> tuple[list[str], list[str]]: ...
    def observe(self) -> tuple[int, list[list[float]], list[list[float]]]: ...
    def options(self) -> list[Order]: ...
    def result(self) -> int | None: ...

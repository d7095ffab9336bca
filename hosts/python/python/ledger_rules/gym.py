"""A battle as a Gymnasium environment. Importing this registers `ledger_rules/Battle-v0`."""

import threading
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from .compiling import PathLike
from .errors import LedgerError
from .values import Order

Observation = dict[str, NDArray[Any]]

# No stat or pool can pass it.
LARGEST = 1e9


class BattleEnv(gymnasium.Env[Observation, np.int64]):
    """One unit's choices in a battle. Its plan must end in `random`, and the agent chooses in that line's place.

    Action 0 passes, and action `n` gives the order in row `n` of the observation's `options`. One that the mask leaves
    out passes too. The only reward is at the end: 1 if the unit's side has won, and -1 if another has. A battle that
    nobody wins is truncated.
    """

    def __init__(
        self,
        path: PathLike,
        unit: str,
        battle: str | None = None,
        mods: Sequence[PathLike] = (),
        max_options: int = 128,
        max_units: int = 32,
    ) -> None:
        self._own, self._thread = _native.Episode(path, mods, battle, unit), threading.get_ident()
        self.unit_columns, self.option_columns = self._episode.columns()
        self._shapes = {
            "units": (max_units, len(self.unit_columns)),
            "options": (1 + max_options, len(self.option_columns)),
        }
        self.action_space = spaces.Discrete(1 + max_options)
        boxes: dict[str, spaces.Space[Any]] = {
            name: spaces.Box(-LARGEST, LARGEST, shape) for name, shape in {**self._shapes, "round": (1,)}.items()
        }
        whole: spaces.Space[Any] = spaces.Dict({**boxes, "action_mask": spaces.MultiBinary(1 + max_options)})
        self.observation_space = whole
        self._mask = np.zeros(1 + max_options, np.int8)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode.begin(int(self.np_random.integers(2**63)))
        return self._observe()

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < len(self._mask):
            raise LedgerError(f"an action is from 0 to {len(self._mask) - 1}, not {action}")
        self._episode.act(int(action) - 1 if action else None)
        observation, info = self._observe()
        result = self._episode.result()
        return observation, float(result or 0), bool(result), result == 0, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions may be taken now, as maskable learners ask for it."""
        return self._mask.astype(np.bool_)

    def orders(self) -> list[Order | None]:
        """What each action that may be taken now stands for."""
        return [None, *self._episode.options()]

    @property
    def _episode(self) -> _native.Episode:
        if threading.get_ident() != self._thread:
            raise LedgerError("an environment can be used only on the thread that made it")
        return self._own

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        round_number, units, options = self._episode.observe()
        observation: Observation = {"round": np.array([round_number], np.float32)}
        for name, rows, first in [("units", units, 0), ("options", options, 1)]:
            table = observation[name] = np.zeros(self._shapes[name], np.float32)
            if first + len(rows) > len(table):
                raise LedgerError(f"there are {len(rows)} {name} in round {round_number}; raise `max_{name}`")
            if rows:
                table[first : first + len(rows)] = rows
        self._mask = (np.arange(len(self._mask)) <= len(options)).astype(np.int8)
        return {**observation, "action_mask": self._mask.copy()}, {"action_mask": self._mask.copy()}


gymnasium.register("ledger_rules/Battle-v0", entry_point="ledger_rules.gym:BattleEnv")

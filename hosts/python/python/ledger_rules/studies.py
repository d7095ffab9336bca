"""Playing battles many times, as `ledger sim` does."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _commands
from .compiling import PathLike
from .errors import LedgerError

if TYPE_CHECKING:
    import pyarrow


class Study:
    """What some battles came to. Each table has a row for each battle, setting and item, as Arrow.

    The study itself stands for `sides` wherever Arrow is taken, as in `polars.DataFrame(study)`.
    """

    def __init__(self, report: dict[str, Any]) -> None:
        self.report = report
        """All of it, as `ledger sim --json` prints it."""

    @property
    def sides(self) -> pyarrow.Table:
        """Each side's odds with their interval, its survivors and its life."""
        return self._table("sides")

    @property
    def units(self) -> pyarrow.Table:
        """How often each named unit survives."""
        return self._table("units")

    @property
    def abilities(self) -> pyarrow.Table:
        """Each ability's uses, damage and kills."""
        return self._table("abilities")

    @property
    def reports(self) -> pyarrow.Table:
        """Each `report` line's mean, with its interval."""
        return self._table("reports")

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.sides.__arrow_c_stream__(requested_schema)

    def _table(self, part: str) -> pyarrow.Table:
        # It takes long to import, and the commands never need it.
        import pyarrow

        rows = [
            {"battle": battle["title"], **point["settings"], **_cells(item)}
            for battle in self.report["battles"]
            for point in battle["points"]
            for item in point.get(part, [])
        ]
        names = dict.fromkeys(name for row in rows for name in row)
        return pyarrow.table({name: [row.get(name) for row in rows] for name in names})


def _cells(item: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in item.items() if not isinstance(value, list | dict)}


def sim(
    path: PathLike,
    *,
    battle: str | None = None,
    trials: int | None = None,
    seed: int = 0,
    vary: Mapping[str, Iterable[float]] | None = None,
    mods: Sequence[PathLike] = (),
    exact: bool = False,
    precision: float | None = None,
    ray: bool | str = False,
    shards: int | None = None,
    progress: bool = True,
) -> Study:
    """Plays the battles of a `.play` file. The first options are those of `ledger sim`.

    `vary` gives the values of each setting, as in `{"Soldier.Aim": range(60, 91, 5)}`, and `precision` is a share.

    With `ray`, which is `True` or a cluster's address, the trials are cut into `shards` and spread over a Ray cluster.
    The report is the very one that one process gives.
    """
    if isinstance(mods, str):
        raise TypeError("mods is a list of paths, not one path")
    given = {"battle": battle, "trials": trials, "seed": seed}
    options = [f"--{name}={value}" for name, value in given.items() if value is not None]
    options += [f"--vary={name}={','.join(map(_number, values))}" for name, values in (vary or {}).items()]
    play, mod_paths = Path(path).absolute(), [Path(mod).absolute() for mod in mods]
    if not ray:
        options += ["--exact"] * exact + ([] if precision is None else [f"--precision={_number(100 * precision)}%"])
        printed = _commands.run(["sim", str(play), "--json", *options, *(f"--with={mod}" for mod in mod_paths)])
    elif exact or precision is not None:
        raise LedgerError("a study on Ray needs a number of trials, so it takes neither `exact` nor `precision`")
    else:
        from . import _cluster

        printed = _cluster.spread(play, mod_paths, options, None if ray is True else ray, shards, progress)
    return Study(json.loads(printed))


def _number(value: float) -> str:
    return f"{float(value):.4f}".rstrip("0").rstrip(".")

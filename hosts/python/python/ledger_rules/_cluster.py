"""Spreading a study's shards over Ray."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import _commands, _native
from .errors import LedgerError

try:
    import ray
    from tqdm.auto import tqdm
except ImportError as missing:
    raise LedgerError("this needs Ray: run `pip install 'ledger-rules[ray]'`") from missing

# Enough that a slow or lost worker holds little up, and few enough that starting each doesn't count.
SHARDS_FOR_CORE = 4
RETRIES = 5


def play_shard(files: dict[str, bytes], arguments: list[str]) -> str:
    """Runs on a worker, which needs none of the driver's files."""
    with tempfile.TemporaryDirectory(prefix="ledger-") as folder:
        for name, contents in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(contents)
        return _commands.run(arguments, Path(folder))


def spread(
    play: Path, mods: Sequence[Path], options: list[str], address: str | None, shards: int | None, progress: bool
) -> str:
    """The JSON of the whole study. Each shard has a part of the trials of every setting."""
    if shards is not None and shards < 1:
        raise LedgerError("a study needs at least one shard")
    found = [Path(os.path.normpath(path)) for path in _native.files_of_play(play, mods) if os.path.isfile(path)]
    root = os.path.commonpath([path.parent for path in found])

    def sent(path: Path) -> str:
        return Path(os.path.relpath(path, root)).as_posix()

    if not ray.is_initialized():
        ray.init(address)
    elif address not in (None, "auto", ray.get_runtime_context().gcs_address):
        raise LedgerError(
            f"Ray is already connected, so it can't go to {address}: pass `ray=True`, or call `ray.shutdown()`"
        )
    files = ray.put({sent(path): path.read_bytes() for path in found})
    count = shards or SHARDS_FOR_CORE * max(1, int(ray.cluster_resources().get("CPU", 1)))
    arguments = ["sim", f"./{sent(play)}", "--threads=1", *options, *(f"--with={sent(mod)}" for mod in mods)]
    task = ray.remote(play_shard).options(max_retries=RETRIES, retry_exceptions=[_commands.Killed])
    waiting = [task.remote(files, [*arguments, f"--shard={index}/{count}"]) for index in range(1, count + 1)]
    with (
        tempfile.TemporaryDirectory(prefix="ledger-") as folder,
        tqdm(total=count, unit="shard", disable=not progress) as bar,
    ):
        try:
            while waiting:
                [done], waiting = ray.wait(waiting)
                Path(folder, str(len(waiting))).write_text(ray.get(done), encoding="utf-8")
                bar.update()
        except ray.exceptions.RayTaskError as failure:
            raise failure.cause from None
        except ray.exceptions.RayError as failure:
            raise LedgerError(f"the cluster couldn't play a shard: {failure}") from failure
        finally:
            for shard in waiting:
                ray.cancel(shard)
        return _commands.run(["merge", "--json", *map(str, range(count))], Path(folder))

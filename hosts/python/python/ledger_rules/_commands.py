"""The `ledger` and `ledgerc` commands, and running the first from Python."""

import glob
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from . import _native
from .errors import LedgerError


class Killed(LedgerError):
    """The command was ended from outside, so it may work if it is run again."""


def _main(name: str) -> int:
    # Python's own handler would only note a Ctrl-C, for when the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    words = sys.argv[1:]
    if os.name == "nt":
        # Its shells don't expand wildcards. No file there has `*` or `?` in its name, but one may have a bracket.
        words = [path for word in words for path in sorted(glob.glob(word.replace("[", "[[]"))) or [word]]
    return _native.run_command([name, *words])


def ledger() -> int:
    return _main("ledger")


def ledgerc() -> int:
    return _main("ledgerc")


def run(arguments: Sequence[str], folder: Path | None = None) -> str:
    """What `ledger` prints. It has a process of its own, so it holds no lock here, and Ctrl-C ends it at once."""
    command = [sys.executable, "-P", "-m", "ledger_rules", *arguments]
    ended = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if ended.returncode < 0:
        raise Killed(f"the study was ended by signal {-ended.returncode}")
    if ended.returncode != 0:
        raise LedgerError(ended.stderr.strip().removeprefix("error: ") or ended.stdout.strip())
    return ended.stdout

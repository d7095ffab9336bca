"""Times Ledger and icepool on the same questions, and requires the same fractions. Run it with benches/compare-odds."""

import argparse
import functools
import gc
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from fractions import Fraction
from pathlib import Path

from icepool.evaluator.multiset_evaluator_base import MultisetEvaluatorBase

from models import MODELS

CONTENT = Path(__file__).resolve().parents[2] / "content" / "benchmarks" / "odds"
EXPECTED = re.compile(r"^(  expect .*) [=~] \S+( from .*)$", re.MULTILINE)


@dataclass
class Row:
    """Medians, in seconds. The ratio is the median of those of single turns."""

    question: str
    icepool: float
    ledger: float
    compiling: float
    ratio: float


def forget_answers() -> None:
    """Empties the caches in which icepool keeps its dice and what it has worked out."""
    for thing in gc.get_objects():
        if isinstance(thing, MultisetEvaluatorBase):
            vars(thing).pop("_cache", None)
        elif isinstance(thing, functools._lru_cache_wrapper) and thing.__module__.startswith("icepool"):
            thing.cache_clear()
    gc.collect()


def run_model(question: str) -> tuple[Fraction, float]:
    forget_answers()
    start = time.perf_counter()
    answer = MODELS[question]()
    return answer, time.perf_counter() - start


def run_play(program: Path, play: Path, answer: Fraction, runs: int) -> list[list[float]]:
    """Has a play expect icepool's answer, to the last digit. Gives each run's times to compile it and to run it."""
    text, count = EXPECTED.subn(rf"\1 = {answer}\2", play.read_text(encoding="utf-8"))
    if count != 1:
        sys.exit(f"{play.name} must have one `expect` line, with a note")
    play.write_text(text, encoding="utf-8")
    done = subprocess.run([program, play, str(runs)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"Ledger doesn't give icepool's answer to {play.name}:\n{done.stderr}")
    return [[float(word) for word in line.split()] for line in done.stdout.splitlines()]


def measure(program: Path, folder: Path, question: str, runs: int) -> Row:
    """The two take turns, so that a busy spell slows both. The first run of each process only warms it up."""
    answer, _ = run_model(question)
    turns = []
    for _ in range(runs):
        _, seconds = run_model(question)
        compiling, running = run_play(program, folder / f"{question}.play", answer, 2)[1]
        turns.append((seconds, running, compiling, seconds / running))
    return Row(question, *(statistics.median(figures) for figures in zip(*turns, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/compare-odds", description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=MODELS, action="append", metavar="QUESTION", help="may be given again")
    parser.add_argument("--runs", type=int, choices=range(1, 1001), default=21, metavar="N", help="21 by default")
    parser.add_argument("--json", action="store_true", help="print one JSON document, with times in seconds")
    options = parser.parse_args()
    if sys.platform == "linux":
        # On one core, the two share whatever else slows it.
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(shutil.copytree(CONTENT, Path(temporary) / "odds"))
        rows = [measure(options.program, folder, question, options.runs) for question in options.only or MODELS]
    median = statistics.median(row.ratio for row in rows)
    if options.json:
        print(json.dumps({"questions": [asdict(row) for row in rows], "median_ratio": median}, indent=2))
        return
    print(f"{'ms':20}{'icepool':>10}{'Ledger':>10}{'ratio':>8}{'compiling':>12}")
    for row in rows:
        times = f"{row.icepool * 1e3:10.2f}{row.ledger * 1e3:10.2f}{row.ratio:8.2f}{row.compiling * 1e3:12.2f}"
        print(f"{row.question:20}{times}")
    print(f"All fractions are equal. The median ratio is {median:.1f}.")


if __name__ == "__main__":
    main()

"""Times Ledger and icepool on the same questions, and requires the same fractions. Run it with benches/compare-odds."""

import argparse
import json
import multiprocessing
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

from models import MODELS

CONTENT = Path(__file__).resolve().parents[2] / "content" / "benchmarks" / "odds"
EXPECTED = re.compile(r"^(  expect .*) [=~] \S+ from .*$", re.MULTILINE)


@dataclass
class Row:
    """Medians, in seconds."""

    question: str
    icepool: float
    ledger: float
    compiling: float

    @property
    def ratio(self) -> float:
        return self.icepool / self.ledger


def run_model(question: str) -> tuple[Fraction, float]:
    start = time.perf_counter()
    answer = MODELS[question]()
    return answer, time.perf_counter() - start


def run_play(program: Path, folder: Path, question: str, answer: Fraction) -> tuple[float, float]:
    """Has the play expect icepool's answer, to the last digit. Gives the times to compile it and to run it."""
    text, count = EXPECTED.subn(rf"\1 = {answer}", (CONTENT / f"{question}.play").read_text(encoding="utf-8"))
    if count != 1:
        sys.exit(f"{question}.play must have one `expect` line, with a note")
    play = folder / f"{question}.play"
    play.write_text(text, encoding="utf-8")
    done = subprocess.run([program, play], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"Ledger doesn't give icepool's answer to {question}:\n{done.stderr}")
    compiling, running = map(float, done.stdout.split())
    return compiling, running


def measure(program: Path, folder: Path, question: str, runs: int) -> Row:
    samples = []
    for _ in range(runs):
        # icepool remembers its answers, so each sample has a process of its own, as each of Ledger's has.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            answer, seconds = pool.apply(run_model, (question,))
        compiling, running = run_play(program, folder, question, answer)
        samples.append((seconds, running, compiling))
    return Row(question, *(statistics.median(column) for column in zip(*samples, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/compare-odds", description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=MODELS, action="append", metavar="QUESTION", help="may be given again")
    parser.add_argument("--runs", type=int, choices=range(1, 1001), default=11, metavar="N", help="11 by default")
    parser.add_argument("--json", action="store_true", help="print one JSON document, with times in seconds")
    options = parser.parse_args()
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

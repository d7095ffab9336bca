import os
import signal
from pathlib import Path
from types import SimpleNamespace

import ledger_rules as ledger
import pytest

# Ray reads these as it is imported. The first keeps it to the loopback address, on any system. A socket's path
# must be short.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0", RAY_TMPDIR="/tmp")

ROOT = Path(__file__).parents[3]
ODDS = ROOT / "content/cookbook/mechanics/odds.ledger"
DUEL = Path(__file__).with_name("duel.play")


def fixture_rules(name):
    return ledger.compile(ROOT / f"hosts/fixtures/{name}.ledger")


@pytest.fixture
def range_day():
    """A soldier with one shot at a trooper, which hits 43% of the time."""
    rules = ledger.compile(ODDS)
    world = ledger.World(rules, seed=7)
    us, them = world.make("Side"), world.make("Side")
    soldier = world.make("Soldier", {"team": us}, at=(0, 0))
    trooper = world.make("Trooper", {"team": them}, at=(7, 0))
    shot = ledger.Order(soldier, "Shoot", trooper, facts={"Sight": 1, "Cover": 1})
    return SimpleNamespace(**locals())


@pytest.fixture(autouse=True)
def ctrl_c_interrupts():
    """A shell's background job starts with Ctrl-C ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)

import pickle
import re
import subprocess
import sys

import ledger_rules as ledger
import pytest
from conftest import ODDS, ROOT


def test_a_mistake_is_raised_with_its_line():
    with pytest.raises(ledger.CompileError, match=r"(?s)Helth.*rules\.ledger:2"):
        ledger.compile_text("pool Health max 5\ndamage Helth\n")
    with pytest.raises(ledger.LedgerError, match=r"gone\.ledger"):
        ledger.compile("gone.ledger")


def test_a_constant_takes_another_value_and_a_warning_is_pythons():
    with pytest.warns(ledger.LedgerWarning, match="nothing uses `Cost`"):
        assert ledger.compile_text("const Cost = 2\n", constants={"Cost": 3.5}).constant("Cost") == 3.5


def test_a_bundle_pickles_and_bad_bytes_are_an_error():
    rules = ledger.compile(ODDS)
    assert pickle.loads(pickle.dumps(rules)).fingerprint == rules.fingerprint
    assert rules.names("band") == ["Hit", "Graze", "Miss"]
    with pytest.raises(ledger.LedgerError):
        ledger.Bundle(rules.bytes[:-9])


def test_the_wheel_installs_both_commands(tmp_path):
    subprocess.run(["ledgerc", "build", ODDS, "-o", tmp_path / "odds.lbc"], check=True)
    assert ledger.Bundle((tmp_path / "odds.lbc").read_bytes()).fingerprint == ledger.compile(ODDS).fingerprint
    played = subprocess.run(["ledger", "play", ODDS.with_suffix(".play")], capture_output=True, text=True)
    assert (played.returncode, "all passing" in played.stdout) == (0, True)
    assert subprocess.run(["ledger", "check", tmp_path / "gone.ledger"], capture_output=True).returncode == 2


def test_the_example_fires_the_shot_that_c_fires():
    printed = subprocess.check_output([sys.executable, ROOT / "hosts/python/examples/shot.py", ODDS], text=True)
    in_c = (ROOT / "hosts/c/examples/shot.out").read_text().splitlines()
    assert printed.splitlines() == [line for line in in_c if not line.startswith(" ")]


def test_the_manuals_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/hosts/python.md").read_text(), re.DOTALL)
    names = {}
    exec("".join(examples), names)
    assert len(names["frame"]) == 4 and names["info"]["action_mask"][0] == 1

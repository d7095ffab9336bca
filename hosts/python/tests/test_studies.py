import json
import subprocess

import ledger_rules as ledger
import pandas
import polars
import pytest
from conftest import DUEL


def test_a_study_is_the_commands_report_as_tables():
    study = ledger.sim(DUEL, trials=400, seed=3, vary={"Hero.Aim": [0, 100]})
    command = ["ledger", "sim", DUEL, "--json", "--trials=400", "--seed=3", "--vary=Hero.Aim=0,100"]
    assert study.report == json.loads(subprocess.check_output(command))
    ours = polars.DataFrame(study).filter(name="us")
    assert ours["Hero.Aim"].to_list() == [0, 100]
    assert ours["odds"][0] == 0 < ours["odds"][1]
    frame = study.abilities.to_pandas()
    assert isinstance(frame, pandas.DataFrame) and set(frame["name"]) == {"Stab", "Yawn"}
    assert (study.reports.num_rows, study.units.num_rows) == (2, 4)


def test_a_studys_mistake_is_raised():
    with pytest.raises(ledger.LedgerError, match="Luck"):
        ledger.sim(DUEL, vary={"Hero.Luck": [1]})
    with pytest.raises(ledger.LedgerError, match="neither `exact` nor `precision`"):
        ledger.sim(DUEL, exact=True, ray=True)

from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import ledger_rules as ledger
import pytest
from conftest import fixture_rules
from ledger_rules import Measure


def test_odds_are_exact_fractions(range_day):
    world, shot = range_day.world, range_day.shot
    assert world.forecast(shot) == {"Hit": Fraction(43, 100), "Graze": Fraction(1, 10), "Miss": Fraction(47, 100)}
    health = world.distribution(shot, Measure.pool(range_day.trooper, "Health"))
    assert dict(health) == {1: Fraction(43, 100), 3: Fraction(1, 10), 5: Fraction(47, 100)}
    assert (health.mean, health.at_most(3), health.at_least(3)) == (
        Fraction(77, 25),
        Fraction(53, 100),
        Fraction(57, 100),
    )


def test_a_notebook_gets_a_bar_for_each_value_as_tall_as_its_odds(range_day):
    health = range_day.world.distribution(range_day.shot, Measure.pool(range_day.trooper, "Health"))
    bars = ElementTree.fromstring(health._repr_html_()).findall("{*}rect")
    assert [bar.findtext("{*}title") for bar in bars] == ["1: 43.00%", "3: 10.00%", "5: 47.00%"]
    assert float(bars[0].get("height")) / float(bars[1].get("height")) == pytest.approx(4.3, rel=0.01)


def test_a_refused_order_and_one_too_wide_have_errors_of_their_own(range_day):
    with pytest.raises(ledger.Refused, match="no line of sight"):
        range_day.world.forecast(replace(range_day.shot, facts={"Sight": 0}))
    world = ledger.World(fixture_rules("limits"))
    miser = world.make("Miser")
    world.set_forecast_limits(10, 1_000_000)
    with pytest.raises(ledger.TooWide):
        world.distribution(ledger.Order(miser, "Gamble"), Measure.stat(miser, "Gold"))

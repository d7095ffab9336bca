from dataclasses import replace

import ledger_rules as ledger
import pytest
from conftest import fixture_rules
from ledger_rules import Duration, LedgerError, Order


def test_a_refusal_says_why_and_changes_nothing(range_day):
    world, before = range_day.world, range_day.world.state_hash()
    outcome = world.order(replace(range_day.shot, facts={"Sight": 0}))
    assert (outcome.done, outcome.refusal, world.state_hash()) == (False, "Requirement: no line of sight", before)


def test_a_copy_and_a_save_give_one_world(range_day):
    world = range_day.world
    snapshot = world.copy()
    others = [world.copy(), ledger.World.load(range_day.rules, world.save())]
    for each in [world, *others]:
        each.order(range_day.shot)
    assert [each.state_hash() for each in others] == [world.state_hash()] * 2
    assert world.state_hash() != snapshot.state_hash()
    world.roll_back(snapshot)
    assert world.state_hash() == snapshot.state_hash()


@pytest.mark.parametrize(
    "call",
    [
        lambda day: day.world.make("Solider"),
        lambda day: day.world.make("Soldier", {"Aim": float("nan")}),
        lambda day: day.world.make("Soldier", {"Luck": 1}),
        lambda day: day.world.set_base(day.soldier, "Aim", 1e30),
        lambda day: day.world.stat(0, "Aim"),
        lambda day: day.world.stat(day.soldier + 99, "Aim"),
        lambda day: day.world.log(["Exploded"]),
        lambda day: day.world.set_map_fact("Sight", "..", "cover", "#"),
        lambda day: ledger.World.load(day.rules, b"no save"),
    ],
)
def test_bad_input_is_an_error_and_changes_nothing(range_day, call):
    before = range_day.world.state_hash()
    with pytest.raises(LedgerError):
        call(range_day)
    assert range_day.world.state_hash() == before


def test_a_callback_answers_a_fact_and_what_it_raises_comes_back(range_day):
    world, shot, asked = range_day.world, replace(range_day.shot, facts={}), []
    world.set_fact_callback("Sight", lambda *pair: asked.append(pair) or 1)
    assert world.check(shot) is None
    assert asked[0] == (range_day.soldier, range_day.trooper, (0, 0), (7, 0))
    world.set_fact_callback("Sight", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        world.check(shot)
    world.set_fact_callback("Sight", lambda *_: world.clock)
    with pytest.raises(LedgerError, match="in the middle of a call"):
        world.check(shot)


def test_a_map_answers_a_fact(range_day):
    world, shot = range_day.world, replace(range_day.shot, facts={})
    world.set_map_fact("Sight", "...#....", "sight", "#")
    assert world.check(shot) == "Requirement: no line of sight"
    world.set_map_fact("Sight", "........", "sight", "#")
    assert world.check(shot) is None


def test_a_spell_is_read_back_and_logged_with_its_causes():
    world = ledger.World(fixture_rules("screen"))
    mage = world.make("Mage", {"team": world.make("Side")}, at=(0, 0))
    imp = world.make("Imp", {"team": world.make("Side"), "MaxHealth": 30}, at=(3, 0))
    world.put(world.make("Ring"), mage, "Worn")
    world.log(["Ordered", "Damaged"], causes=True)
    assert world.order(Order(mage, "Firebolt", imp)).done
    assert (world.pool(mage, "Mana"), world.pool(imp, "Health"), world.stacks(imp, "Burning")) == (35, 20, 1)
    assert world.formula("falloff", imp, 13, holder=mage) == 10
    events = world.drain_events()
    assert [(event["kind"], event.get("victim"), event["cause"]) for event in events] == [
        ("Ordered", None, None),
        ("Damaged", imp, 0),
        ("Damaged", mage, 1),
    ]
    rate = fixture_rules("screen").rate
    world.advance(rate)
    assert world.cooldown(mage, "Firebolt") == Duration(ticks=rate)
    assert [(own["status"], own["source"], own["left"]) for own in world.statuses(imp)] == [
        ("Burning", mage, Duration(ticks=2 * rate))
    ]


def test_every_kind_of_event_that_limits_set_off_has_a_form():
    world = ledger.World(fixture_rules("limits"))
    world.log()
    miser = world.make("Miser")
    world.order(Order(miser, "Hoard"))
    kinds = {event["kind"] for event in world.drain_events()}
    assert kinds >= {
        "Made",
        "Capped",
        "StacksLost",
        "DamageStopped",
        "StatusStopped",
        "OrderDropped",
        "CooldownStarted",
    }


def test_an_order_stops_to_ask_and_takes_its_answer():
    world = ledger.World(fixture_rules("cards"))
    hero = world.make("Hero", {"team": world.make("Side")}, at=(0, 0))
    surge = Order(hero, "Surge", asking=True)
    question = world.order(surge).question
    assert (question["name"], question["lowest"]) == ("spent", 2)
    assert world.order(surge.answering("spent", 3)).done
    assert (world.stat(hero, "Might"), world.pool(hero, "Energy")) == (3, 0)


def test_each_option_can_be_ordered():
    world = ledger.World(fixture_rules("cards"))
    hero, _ = (world.make("Hero", {"team": world.make("Side")}, at=(x, 0)) for x in (0, 1))
    options = world.options(hero)
    assert {order.ability for order in options} == {"Draw", "Step", "Jab", "Surge"}
    assert all(world.copy().order(order).done for order in options)

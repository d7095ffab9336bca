import signal
import threading

import ledger_rules as ledger
import numpy as np
import pytest
from conftest import fixture_rules

# More than one slice.
COUNT = 5_000


@pytest.fixture
def armies(range_day):
    world = range_day.world
    world.set_fact("Sight", None, None, 1)
    soldiers = world.make_many(COUNT, "Soldier", {"team": range_day.us}, at=(0, 0))
    return world, soldiers, world.make_many(COUNT, "Trooper", {"team": range_day.them}, at=(7, 0))


def test_a_batch_gives_what_single_orders_give(armies):
    world, soldiers, troopers = armies
    singly, targets, cover = world.copy(), troopers[::-1], np.arange(COUNT) % 3
    outcomes = world.order_batch("Shoot", soldiers, targets, facts={"Cover": cover})
    bands = [
        singly.order(ledger.Order(soldier, "Shoot", target, {"Cover": own})).bands[0]
        for soldier, target, own in zip(soldiers, targets, cover, strict=True)
    ]
    assert [outcomes.band_names[band] for band in outcomes.band] == bands
    assert world.state_hash() == singly.state_hash()
    assert np.array_equal(world.column(targets, "Health") == 1, outcomes.entered("Hit"))
    assert outcomes.done.all() and not world.order_batch("Shoot", soldiers, targets).done.any()


def test_a_bad_array_stops_a_batch_before_any_order(armies):
    world, soldiers, troopers = armies
    before = world.state_hash()
    with pytest.raises(ledger.LedgerError):
        world.order_batch("Shoot", soldiers, troopers[1:])
    with pytest.raises(ledger.LedgerError):
        world.order_batch("Shoot", soldiers, troopers, facts={"Cover": [0] * (COUNT - 1) + [np.nan]})
    assert world.state_hash() == before


def assert_interrupted(world, call):
    # The world is busy only during the call, so this sees it so only if the call frees the GIL.
    def interrupt_once_busy():
        while True:
            try:
                world.state_hash()
            except ledger.LedgerError:
                return signal.raise_signal(signal.SIGINT)

    thread = threading.Thread(target=interrupt_once_busy, daemon=True)
    with pytest.raises(KeyboardInterrupt):
        thread.start()
        call()
    thread.join()


def test_a_forecast_with_no_end_in_sight_answers_ctrl_c_and_the_next_one_works():
    rules = "stat N\nability Churn\n  repeat 1000\n    set holder.N = mod(holder.N * 7 + 1d1000, 100003)\n"
    world = ledger.World(
        ledger.compile_text(rules + "ability Roll\n  set holder.N = 1d4\narchetype A\n  grants Churn Roll\n")
    )
    unit = world.make("A")
    world.set_forecast_limits(10**9, 10**15)
    measure = ledger.Measure.stat(unit, "N")
    assert_interrupted(world, lambda: world.distribution(ledger.Order(unit, "Churn"), measure))
    assert world.distribution(ledger.Order(unit, "Roll"), measure).mean == 2.5


def test_a_long_call_lets_other_threads_run_and_answers_ctrl_c():
    world = ledger.World(fixture_rules("limits"))
    world.make("Miser")

    assert_interrupted(world, lambda: world.advance(10**9))
    assert 0 < world.clock < 10**9


def test_a_packed_view_is_read_rightly_and_a_mask_is_no_units(armies):
    world, soldiers, troopers = armies
    records = np.zeros(2, [("unit", "u8"), ("weight", "f4")])
    records["unit"] = [soldiers[0], troopers[0]]
    assert world.column(records["unit"], "Health").tolist() == [7, 5]
    with pytest.raises(ledger.LedgerError, match="mask"):
        world.column(troopers > 0, "Health")


def test_an_item_of_an_array_is_a_unit():
    world = ledger.World(fixture_rules("screen"))
    imps = world.make_many(1, "Imp", {"team": None}, at=(3, 0))
    assert world.formula("falloff", imps[0], 13, holder=world.make("Mage", at=(0, 0))) == 10


def test_ctrl_c_in_a_callback_stops_a_batch(armies):
    world, soldiers, troopers = armies
    world.set_fact_callback("Cover", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        world.order_batch("Shoot", soldiers, troopers)
    assert world.pool(soldiers[-1], "Actions") == 1
    world.clear_fact("Cover")
    assert world.order_batch("Shoot", soldiers, troopers).done[-1]


def test_a_world_that_grows_hot_ends_as_an_interpreted_one():
    worlds = [ledger.World(rules) for rules in (fixture_rules("limits"), fixture_rules("limits").accelerate())]
    for world in worlds:
        misers = world.make_many(COUNT, "Miser")
        for _ in range(60):
            world.order_batch("Gamble", misers)
    assert worlds[0].state_hash() == worlds[1].state_hash()

from concurrent.futures import ThreadPoolExecutor

import gymnasium
import ledger_rules as ledger
import numpy as np
import pytest
from conftest import DUEL, ROOT
from gymnasium.utils.env_checker import check_env
from ledger_rules.gym import BattleEnv


def reward_of(env, seed, ability):
    env.reset(seed=seed)
    while True:
        abilities = [order and order.ability for order in env.orders()]
        _, reward, is_over, is_cut, _ = env.step(abilities.index(ability))
        if is_over or is_cut:
            return reward


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "battle", [{"path": DUEL}, {"path": ROOT / "content/deck/fights.play", "battle": "a careless novice at the toll"}]
)
def test_gymnasiums_checker_passes(battle):
    check_env(gymnasium.make("ledger_rules/Battle-v0", unit="hero", **battle).unwrapped)


def test_the_mask_and_the_rows_show_the_options():
    env = BattleEnv(DUEL, "hero", max_options=4)
    observation, info = env.reset(seed=1)
    assert info["action_mask"].tolist() == observation["action_mask"].tolist() == [1, 1, 1, 0, 0]
    assert observation["options"][:, env.option_columns.index("target")].tolist() == [0, 2, 0, 0, 0]
    assert observation["units"][:3, env.unit_columns.index("Health")].tolist() == [6, 6, 0]
    with pytest.raises(ledger.LedgerError, match="raise `max_options`"):
        BattleEnv(DUEL, "hero", max_options=1).reset()


def test_the_agents_choices_decide_the_battle():
    env = BattleEnv(DUEL, "hero")
    assert {reward_of(env, seed, "Yawn") for seed in range(30)} == {-1}
    assert {reward_of(env, seed, "Stab") for seed in range(30)} == {-1, 1}


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_plays_as_its_singles_do(mode):
    many = gymnasium.make_vec("ledger_rules/Battle-v0", 2, mode, path=DUEL, unit="hero")
    many.reset(seed=[4, 5])
    observations = many.step(np.array([1, 1]))[0]
    many.close()
    for row, seed in enumerate([4, 5]):
        one = BattleEnv(DUEL, "hero")
        one.reset(seed=seed)
        assert np.array_equal(one.step(1)[0]["units"], observations["units"][row])


def test_a_unit_whose_plan_leaves_no_choice_is_an_error():
    with pytest.raises(ledger.LedgerError, match="random"):
        BattleEnv(DUEL, "foe").reset()


def test_another_thread_is_an_error():
    env = BattleEnv(DUEL, "hero")
    with ThreadPoolExecutor() as pool, pytest.raises(ledger.LedgerError, match="thread"):
        pool.submit(env.reset).result()

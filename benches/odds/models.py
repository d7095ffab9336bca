"""Each question of content/benchmarks/odds, as a model written for it alone in icepool."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import icepool
from icepool import Deck, Die, d


def barrels() -> Fraction:
    return Fraction((8 @ icepool.coin(7, 10)).probability(">=", 1))


def missiles() -> Fraction:
    return Fraction(30 - (5 @ icepool.coin(1, 8).if_else(d(4) + 1, 0)).mean())


def fireball() -> Fraction:
    blast = 8 @ d(6)
    survives = (d(20) >= 14).if_else(blast // 2, blast) < 25
    return Fraction((12 @ survives.simplify()).probability("<=", 4))


def keep_20d20_10() -> Fraction:
    return Fraction(d(20).highest(20, 10).mean())


def roll_and_keep() -> Fraction:
    return Fraction(d(10).explode(depth=3).highest(10, 5).probability(">=", 45))


def contest() -> Fraction:
    die = d(10).explode(depth=2)
    return Fraction((die.highest(7, 3) > die.highest(6, 4)).probability(True))


def sets_and_sums() -> Fraction:
    def scores(thrown: Any) -> Any:
        return thrown.largest_count(), thrown.highest(3).sum()

    both = icepool.multiset_function(scores)(d(10).pool(10))
    return Fraction(both.map(lambda matches, total: total if matches >= 3 else 0, star=True).mean())


def set_15d10() -> Fraction:
    return Fraction(d(10).pool(15).largest_count().mean())


def straight_12d12() -> Fraction:
    return Fraction(d(12).pool(12).largest_straight().probability(">=", 5))


def opposed_sorted_5d10() -> Fraction:
    def margin(ours: Any, theirs: Any) -> Any:
        return ours.sort_pair(">", theirs).size(), ours.sort_pair("<", theirs).size()

    pairs = icepool.multiset_function(margin)(d(10).pool(5), d(10).pool(5))
    return Fraction(pairs.map(lambda won, lost: won > lost, star=True).probability(True))


def opening_hand() -> Fraction:
    lands = Deck({1: 24, 0: 36}).deal(7).sum()
    return Fraction(lands.probability("<=", 4) - lands.probability("<", 2))


def court_cards() -> Fraction:
    return Fraction(Deck({0: 36, 1: 4, 2: 4, 3: 4, 4: 4}).deal(13).sum().probability(">=", 12))


def craps() -> Fraction:
    throw = 2 @ d(6)

    def bet(opening: int) -> Any:
        if opening in (2, 3, 7, 11, 12):
            return opening in (7, 11)
        return throw.map(lambda roll: roll == opening if roll in (opening, 7) else icepool.Reroll)

    return Fraction(throw.map(bet).probability(True))


def siege() -> Fraction:
    def throw(attackers: int, defenders: int) -> Any:
        # `sort_pair` counts wrongly where its second pool is the larger.
        return d(6).pool(attackers).sort_pair(">", d(6).pool(defenders).highest(attackers)).size()

    wins = {(attackers, defenders): throw(attackers, defenders) for attackers in (1, 2, 3) for defenders in (1, 2)}

    def assault(attackers: int, defenders: int) -> Any:
        pairs = min(attackers, defenders, 2)
        if pairs == 0:
            return attackers, defenders
        return wins[min(attackers, 3), min(defenders, 2)].map(lambda won: (attackers - pairs + won, defenders - won))

    ends = Die([(20, 20)]).map(assault, star=True, repeat="inf")
    return Fraction(ends.marginals[0].probability(">=", 1))


def swing(bonus: int, armour: int, sides: int, extra: int) -> Die[int]:
    def damage(attack: int) -> Any:
        if attack == 20:
            return 2 @ d(sides) + extra
        return d(sides) + extra if attack > 1 and attack + bonus >= armour else 0

    return d(20).map(damage).simplify()


def swings() -> tuple[Die[int], Die[int]]:
    return swing(7, 13, 8, 4), swing(5, 16, 12, 3)


def strikes_to_kill(damage: Die[int], life: int, most: int) -> list[Fraction]:
    """The odds that each strike, from the first, is the one that kills."""
    odds: list[Fraction] = []
    left, dead = Die([life]), Fraction(0)
    while len(odds) < most and dead < 1:
        left = (left - damage).clip(0, None)
        odds.append(left.probability(0) - dead)
        dead += odds[-1]
    return odds


def duel_big_20_rounds() -> Fraction:
    """Neither fighter's life bears on the other's blows, so each is solved apart."""
    ours, theirs = swings()
    wins, standing = Fraction(0), Fraction(1)
    for kills, is_killed in zip(strikes_to_kill(ours, 136, 20), strikes_to_kill(theirs, 120, 20), strict=True):
        wins += kills * standing
        standing -= is_killed
    return wins


def duel_to_the_end() -> Fraction:
    """Counts the hits that each needs, which leaves a small chain over the misses between them."""
    ours, theirs = swings()
    hit, is_hit = (1 - Fraction(own.probability(0)) for own in (ours, theirs))
    kills = strikes_to_kill(ours.reroll([0], depth="inf"), 340, 340)
    is_killed = strikes_to_kill(theirs.reroll([0], depth="inf"), 300, 300)
    any_hit = 1 - (1 - hit) * (1 - is_hit)
    # By the hits that they need, the odds of winning with one hit fewer to go.
    nearer, wins = [Fraction(1)] * (len(is_killed) + 1), Fraction(0)
    for needed in kills:
        row = [Fraction(0)]
        for theirs_needed in range(1, len(nearer)):
            after_hit = (1 - is_hit) * nearer[theirs_needed] + is_hit * nearer[theirs_needed - 1]
            row.append((hit * after_hit + (1 - hit) * is_hit * row[-1]) / any_hit)
        wins += needed * sum(odds * own for odds, own in zip(is_killed, row[1:], strict=True))
        nearer = row
    return wins


MODELS: dict[str, Callable[[], Fraction]] = {
    model.__name__.replace("_", "-"): model
    for model in (
        keep_20d20_10,
        set_15d10,
        opposed_sorted_5d10,
        craps,
        duel_big_20_rounds,
        missiles,
        barrels,
        roll_and_keep,
        contest,
        straight_12d12,
        sets_and_sums,
        siege,
        duel_to_the_end,
        opening_hand,
        fireball,
        court_cards,
    )
}

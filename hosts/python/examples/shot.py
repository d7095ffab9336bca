"""A soldier's shot at a trooper behind half cover: its odds, and the shot itself.

python shot.py content/cookbook/mechanics/odds.ledger
"""

import sys

import ledger_rules as ledger

world = ledger.World(ledger.compile(sys.argv[1]), seed=1)
soldier = world.make("Soldier", {"team": world.make("Side")}, at=(0, 0))
trooper = world.make("Trooper", {"team": world.make("Side")}, at=(7, 0))
shot = ledger.Order(soldier, "Shoot", trooper, facts={"Sight": 1, "Cover": 1})

for band, odds in world.forecast(shot).items():
    print(f"{band} {float(odds):.0%}")

outcome = world.order(shot)
print(f"{outcome.bands[0]}: the trooper has {world.pool(trooper, 'Health'):g} left")
print(f"Again: {world.check(shot)}")

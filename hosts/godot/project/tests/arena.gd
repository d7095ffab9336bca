class_name Arena
extends Suite
## A world with a soldier at 0 0 and a trooper at 4 0, who can't see each other yet.

var world: LedgerWorld = LedgerWorld.create(load("res://fixtures/arena.lbc"), 7)
var squad: int = world.make(&"Side")
var aliens: int = world.make(&"Side")
var soldier: int = make(&"Soldier", squad, 0)
var trooper: int = make(&"Trooper", aliens, 4)


func make(archetype: StringName, side: int, x: int) -> int:
	return world.make(archetype, {"at": Vector2(x, 0), "with": {"team": side}})


func odds(band: StringName, options: Dictionary = {}) -> float:
	return world.forecast(soldier, &"Shoot", trooper, options).odds[band]

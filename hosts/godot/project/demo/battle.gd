class_name Battle
extends RefCounted
## A skirmish: the world, whose turn it is, and how the aliens choose.

## The archetype of each letter on the map.
const SQUAD: Dictionary[String, StringName] = {
	"S": TacticsNames.Archetype.SOLDIER,
	"N": TacticsNames.Archetype.SNIPER,
	"G": TacticsNames.Archetype.GRENADIER,
	"M": TacticsNames.Archetype.MEDIC
}
const ALIENS: Dictionary[String, StringName] = {
	"T": TacticsNames.Archetype.TROOPER, "P": TacticsNames.Archetype.SPITTER, "B": TacticsNames.Archetype.BRUTE
}

var world: LedgerWorld
var map: BattleMap = BattleMap.new()
var squad: int
var aliens: int
var round_number: int = 1


func _init(rules: LedgerBundle, draws_seed: int) -> void:
	world = LedgerWorld.create(rules, draws_seed)
	map.answer_facts_of(world)
	squad = _enlist(SQUAD)
	aliens = _enlist(ALIENS)


func living(side: int) -> Array[int]:
	var units: Array[int] = []
	for unit: int in world.get_units():
		if world.is_alive(unit) and world.get_side(unit) == side:
			units.append(unit)
	return units


## The side that has won, or 0.
func winner() -> int:
	if living(aliens).is_empty():
		return squad
	return aliens if living(squad).is_empty() else 0


func cell_of(unit: int) -> Vector2i:
	return Vector2i(world.get_place(unit))


func unit_at(cell: Vector2i) -> int:
	for unit: int in living(squad) + living(aliens):
		if cell_of(unit) == cell:
			return unit
	return 0


func can_act(unit: int) -> bool:
	return world.is_alive(unit) and world.get_pool(unit, TacticsNames.Pool.ACTIONS) > 0


func moves(unit: int) -> Array[Vector2i]:
	return map.cells().filter(
		func(cell: Vector2i) -> bool: return world.check(unit, TacticsNames.Ability.MOVE, cell).done
	)


func weapon_of(unit: int) -> int:
	return world.get_zone(unit, TacticsNames.Zone.HANDS)[0]


func pass_turn(from: int, to: int) -> void:
	for unit: int in living(from):
		world.end_turn(unit)
	for unit: int in living(to):
		world.start_turn(unit)
	if to == squad:
		round_number += 1


## Gives one order for a unit that no player commands, and says whether it found one.
func act_alone(unit: int) -> bool:
	var foes: Array[int] = living(aliens if world.get_side(unit) == squad else squad)
	if foes.is_empty() or not can_act(unit):
		return false
	var best: Dictionary = _best_attack(unit, foes)
	if best.is_empty() and world.check(unit, TacticsNames.Ability.RELOAD).done:
		return not world.order(unit, TacticsNames.Ability.RELOAD).refused
	# A first action that is spare goes on a better place.
	if best.is_empty() or (best["harm"] < 1.5 and world.get_pool(unit, TacticsNames.Pool.ACTIONS) > 1):
		var cells: Array[Vector2i] = moves(unit)
		var scores: Array = cells.map(_score_of_cell.bind(unit, foes))
		if not cells.is_empty():
			return not world.order(unit, TacticsNames.Ability.MOVE, cells[scores.find(scores.max())]).refused
	return not best.is_empty() and not world.order(unit, best["ability"], best["target"]).refused


## The choice that is forecast to take the most health from a foe, with that as its `harm`.
func _best_attack(unit: int, foes: Array[int]) -> Dictionary:
	var best: Dictionary = {}
	for choice: Dictionary in world.get_choices(unit):
		var outcome: LedgerOutcome = choice["outcome"]
		if (
			choice["ability"] in [TacticsNames.Ability.SHOOT, TacticsNames.Ability.CLAW, TacticsNames.Ability.SPIT]
			and outcome.done
			and choice["target"] in foes
		):
			var foe: int = choice["target"]
			var health: LedgerMeasure = LedgerMeasure.pool(foe, TacticsNames.Pool.HEALTH)
			var poison: LedgerMeasure = LedgerMeasure.stacks(foe, TacticsNames.Status.POISONED)
			var harm: float = (
				world.get_pool(foe, TacticsNames.Pool.HEALTH) - 2 * world.get_stacks(foe, TacticsNames.Status.POISONED)
			)
			harm -= world.forecast_measure(health, unit, choice["ability"], foe).mean
			harm += 2 * world.forecast_measure(poison, unit, choice["ability"], foe).mean
			if harm > best.get("harm", 0.0):
				best = choice.merged({"harm": harm})
	return best


func _score_of_cell(cell: Vector2i, unit: int, foes: Array[int]) -> float:
	var distances: Array = foes.map(
		func(foe: int) -> float: return world.get_fact_at(TacticsNames.Fact.STEPS, cell, foe)
	)
	var nearest: int = foes[distances.find(distances.min())]
	var ideal: float = world.get_stat(weapon_of(unit), TacticsNames.Stat.IDEAL_RANGE)
	var score: float = 3 * world.get_fact_at(TacticsNames.Fact.SIGHT, cell, nearest) - absf(distances.min() - ideal)
	if ideal > 0:
		score += (
			2 * world.get_fact_at(TacticsNames.Fact.COVER, nearest, cell)
			- world.get_fact_at(TacticsNames.Fact.COVER, cell, nearest)
		)
	return score


func _enlist(archetypes: Dictionary[String, StringName]) -> int:
	var side: int = world.make(TacticsNames.Archetype.SIDE)
	for mark: String in archetypes:
		for cell: Vector2i in map.cells():
			if map.grid.get_cell(cell) == mark:
				world.make(archetypes[mark], {"at": cell, "with": {TacticsNames.Link.TEAM: side}})
	return side

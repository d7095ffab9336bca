class_name BattleMap
extends RefCounted
## The yard that the tactics game's own plays use. `#` is a wall and `o` a crate, and letters are where units start.

const ROWS: String = "res://demo/rules/tactics/yard.txt"
const WALL: String = "#"
const CRATE: String = "o"

var grid: LedgerMap = LedgerMap.parse(FileAccess.get_file_as_string(ROWS))


func answer_facts_of(world: LedgerWorld) -> void:
	world.set_map_fact(TacticsNames.Fact.SIGHT, grid.sight(WALL))
	world.set_map_fact(TacticsNames.Fact.COVER, grid.cover({CRATE: 1, WALL: 2}))
	world.set_map_fact(TacticsNames.Fact.STEPS, grid.path(WALL + CRATE))


func cells() -> Array[Vector2i]:
	var all: Array[Vector2i] = []
	for y: int in grid.get_size().y:
		for x: int in grid.get_size().x:
			all.append(Vector2i(x, y))
	return all

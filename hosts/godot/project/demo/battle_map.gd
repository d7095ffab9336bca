class_name BattleMap
extends RefCounted
## The grid, which is the game's and not the rules': it answers the facts Sight and Cover.

## The values of the fact Cover.
enum Cover { NONE, HALF, FULL }

## `#` is a wall and `o` a crate. Letters are where units start.
const ROWS: PackedStringArray = [
	"................",
	"......##....oT..",
	"..Go...#........",
	"...o.......o....",
	"..........oT..#.",
	"...Soo....o...#.",
	"N.......#.......",
	".#......#...B...",
	".#.M#......oo...",
	"....#..o.....P..",
	"................",
]
const SIDES: Array[Vector2i] = [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]


static func bounds() -> Rect2i:
	return Rect2i(0, 0, ROWS[0].length(), ROWS.size())


static func cells() -> Array[Vector2i]:
	var all: Array[Vector2i] = []
	for y: int in bounds().size.y:
		for x: int in bounds().size.x:
			all.append(Vector2i(x, y))
	return all


static func mark_at(cell: Vector2i) -> String:
	return ROWS[cell.y][cell.x] if bounds().has_point(cell) else ""


static func obstacle_at(cell: Vector2i) -> Cover:
	return {"#": Cover.FULL, "o": Cover.HALF}.get(mark_at(cell), Cover.NONE)


static func steps_between(a: Vector2i, b: Vector2i) -> int:
	return maxi(absi(a.x - b.x), absi(a.y - b.y))


## Walls block sight, except those that either unit stands beside and can lean around.
static func can_see(from: Vector2i, to: Vector2i) -> bool:
	var steps: int = steps_between(from, to)
	for step: int in range(2, steps - 1):
		if obstacle_at(Vector2i((Vector2(from) + Vector2(to - from) * step / steps).round())) == Cover.FULL:
			return false
	return true


## The best obstacle beside the target, on a side that faces the shooter.
static func cover(shooter: Vector2i, target: Vector2i) -> Cover:
	var best: Cover = Cover.NONE
	for side: Vector2i in SIDES:
		if Vector2(shooter - target).dot(side) > 1 and obstacle_at(target + side) > best:
			best = obstacle_at(target + side)
	return best


## The cells that a path of so many steps leads to. Whether one is free is for the rules to say.
static func reachable(from: Vector2i, steps: int) -> Array[Vector2i]:
	var reached: Array[Vector2i] = [from]
	var first_new: int = 0
	for _step: int in steps:
		var frontier: Array[Vector2i] = reached.slice(first_new)
		first_new = reached.size()
		for cell: Vector2i in frontier:
			for side: Vector2i in SIDES:
				var diagonal: Vector2i = side + Vector2i(-side.y, side.x)
				for next: Vector2i in [cell + side, cell + diagonal]:
					if next not in reached and _can_step(cell, next):
						reached.append(next)
	return reached.slice(1)


static func _can_step(from: Vector2i, to: Vector2i) -> bool:
	var corners: Array[Vector2i] = [to, Vector2i(from.x, to.y), Vector2i(to.x, from.y)]
	return corners.all(func(cell: Vector2i) -> bool: return obstacle_at(cell) == Cover.NONE) and bounds().has_point(to)

class_name Board
extends Control
## Draws the map and its units, and says which cell the mouse is on.

signal hovered(cell: Vector2i)
signal clicked(cell: Vector2i)

const CELL: float = 54
const NOWHERE: Vector2i = Vector2i(-1, -1)

var battle: Battle
var selected: int
## The unit that the selected one is aiming at.
var aimed_at: int
## The cells that a click would act on.
var lit: Array[Vector2i] = []
## The odds of a hit, for each enemy that the selected unit can shoot.
var hit_odds: Dictionary[int, float] = {}
## What an armed ability would do to each unit that it touches.
var effects: Dictionary[int, PackedStringArray] = {}
var hover: Vector2i = NOWHERE

## Where each unit is drawn, which trails its place.
var _shown_at: Dictionary[int, Vector2] = {}


func _process(delta: float) -> void:
	for unit: int in _shown_at:
		_shown_at[unit] = _shown_at[unit].move_toward(centre_of(battle.cell_of(unit)), 14 * CELL * delta)
	queue_redraw()


func _gui_input(event: InputEvent) -> void:
	var mouse: InputEventMouse = event as InputEventMouse
	if mouse == null:
		return
	var cell: Vector2i = Vector2i((mouse.position / CELL).floor())
	if cell != hover:
		hover = cell
		hovered.emit(cell)
	var button: InputEventMouseButton = event as InputEventMouseButton
	if button != null and button.pressed and button.button_index == MOUSE_BUTTON_LEFT:
		clicked.emit(cell)


func _draw() -> void:
	for cell: Vector2i in battle.map.cells():
		_draw_cell(cell)
	if aimed_at != 0:
		var from: Vector2 = centre_of(battle.cell_of(selected))
		var to: Vector2 = centre_of(battle.cell_of(aimed_at))
		var colour: Color = Ink.AMBER if aimed_at in hit_odds else Ink.FAINT
		draw_dashed_line(from.move_toward(to, 26), to.move_toward(from, 30), colour, 2, 8, true, true)
		for quarter: int in 4:
			draw_arc(to, 25, quarter * PI / 2 + 0.3, (quarter + 1) * PI / 2 - 0.3, 12, colour, 2, true)
	for unit: int in battle.living(battle.squad) + battle.living(battle.aliens):
		_draw_unit(unit)


func show_battle(shown: Battle) -> void:
	battle = shown
	_shown_at.clear()
	battle.world.entered.connect(_on_entered)
	battle.world.damaged.connect(_on_damaged)
	battle.world.cancelled.connect(_float_text.bind("Cancelled", Ink.FAINT).unbind(1))


func clear_marks() -> void:
	aimed_at = 0
	lit = []
	hit_odds = {}
	effects = {}


func centre_of(cell: Vector2i) -> Vector2:
	return (Vector2(cell) + Vector2(0.5, 0.5)) * CELL


func _on_entered(holder: int, band: StringName, _ability: StringName) -> void:
	_float_text(holder, band, OddsPanel.BAND_COLOURS.get(band, Ink.FAINT))


func _on_damaged(victim: int, _dealer: int, amount: float, _tags: Array[StringName], _ability: StringName) -> void:
	_float_text(victim, "-%d" % amount, Ink.ALIEN)


## Words that rise from a unit and fade.
func _float_text(unit: int, words: String, colour: Color) -> void:
	var label: Label = Label.new()
	label.text = words
	label.modulate = colour
	label.position = centre_of(battle.cell_of(unit)) + Vector2(14, -40)
	label.add_theme_font_size_override(&"font_size", 22)
	add_child(label)
	var rise: Tween = label.create_tween().set_parallel()
	rise.tween_property(label, ^"position:y", label.position.y - 30, 1.2)
	rise.tween_property(label, ^"modulate:a", 0.0, 0.6).set_delay(0.6)
	rise.chain().tween_callback(label.queue_free)


func _draw_cell(cell: Vector2i) -> void:
	var rect: Rect2 = Rect2(Vector2(cell) * CELL, Vector2.ONE * CELL).grow(-1)
	var ground: Color = Color("1b222e") if (cell.x + cell.y) % 2 == 0 else Color("1e2633")
	if cell in lit:
		ground = ground.lerp(Ink.SQUAD, 0.4 if cell == hover else 0.11)
	Ink.box(self, rect, ground, 4)
	match battle.map.grid.get_cell(cell):
		BattleMap.WALL:
			Ink.box(self, rect, Color("3d485c"), 4)
			Ink.box(self, rect.grow_side(SIDE_BOTTOM, -9), Color("66748d"), 4)
		BattleMap.CRATE:
			var lid: Rect2 = rect.grow(-8).grow_side(SIDE_BOTTOM, -5)
			Ink.box(self, rect.grow(-8), Color("5a452e"), 3)
			Ink.box(self, lid, Color("94734a"), 3)
			lid = lid.grow(-5)
			draw_rect(lid, Color("6f5537"), false, 2)
			draw_line(lid.position, lid.end, Color("6f5537"), 2, true)


func _draw_unit(unit: int) -> void:
	var world: LedgerWorld = battle.world
	var centre: Vector2 = _shown_at.get_or_add(unit, centre_of(battle.cell_of(unit)))
	var is_ours: bool = world.get_side(unit) == battle.squad
	var colour: Color = Ink.SQUAD if is_ours else Ink.ALIEN
	if is_ours and not battle.can_act(unit):
		colour = colour.darkened(0.45)
	if unit == selected:
		draw_arc(centre, 22, 0, TAU, 48, Ink.TEXT, 2, true)
	draw_circle(centre + Vector2(0, 3), 17, colour.darkened(0.55), true, -1, true)
	draw_circle(centre, 17, colour, true, -1, true)
	Ink.text(self, centre + Vector2(0, 6), world.get_archetype(unit).left(2), 16, Ink.DARK, 0.5)

	var most: int = int(world.get_pool_max(unit, TacticsNames.Pool.HEALTH))
	var pip: float = minf(7, 48.0 / most)
	var bar: Rect2 = Rect2(centre + Vector2(-pip * most / 2, -32), Vector2(pip * most - 1, 5))
	Ink.box(self, bar.grow(2), Ink.DARK, 2)
	for point: int in most:
		var fill: Color = Ink.GOOD if point < world.get_pool(unit, TacticsNames.Pool.HEALTH) else Ink.LINE
		draw_rect(Rect2(bar.position + Vector2(point * pip, 0), Vector2(pip - 1, 5)), fill)

	var notes: PackedStringArray = []
	if unit in hit_odds:
		notes.append(Ink.percent(hit_odds[unit]))
	if unit in effects and unit != selected:
		draw_arc(centre, 23, 0, TAU, 48, Ink.AMBER, 2, true)
		notes.append(effects[unit][0])
	for status: Dictionary in world.get_statuses(unit):
		notes.append(status["status"])
	if not notes.is_empty():
		var words: String = " ".join(notes)
		var width: float = ThemeDB.fallback_font.get_string_size(words, HORIZONTAL_ALIGNMENT_LEFT, -1, 13).x + 12
		Ink.box(self, Rect2(centre + Vector2(-width / 2, 19), Vector2(width, 19)), Ink.DARK, 9)
		Ink.text(self, centre + Vector2(0, 33), words, 13, Ink.AMBER if unit in hit_odds else Ink.TEXT, 0.5)

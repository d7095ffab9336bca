class_name Tactics
extends Control
## Plays content/tactics: turns the player's clicks into orders, and the world's signals into what is shown.

const RULES: String = "res://demo/rules/tactics/tactics.ledger"

## Seconds between the aliens' orders.
@export var pause: float = 0.5
## 0 for another battle each time.
@export var draws_seed: int = 0

var battle: Battle
var is_players_turn: bool = true

var _rules: LedgerBundle = load(RULES)
## The ability that takes the next click on the board, and the one whose button the mouse is on.
var _armed: StringName
var _pointed_at: StringName
## The world as it would be after a move.
var _supposed: LedgerWorld
var _snapshot: LedgerWorld
var _end_button: Button
var _undo_button: Button

@onready var board: Board = $Board
@onready var odds_panel: OddsPanel = $OddsPanel
@onready var action_bar: ActionBar = $Abilities
@onready var combat_log: CombatLog = $Log
@onready var _headline: Label = $Headline
@onready var _status: Label = $Status


func _ready() -> void:
	board.hovered.connect(_refresh.unbind(1))
	board.clicked.connect(_on_click)
	action_bar.chosen.connect(_on_ability)
	action_bar.hovered.connect(_on_pointed_at)
	Ink.add_button($Commands, "Reload rules", reload_rules).visible = FileAccess.file_exists(RULES)
	_undo_button = Ink.add_button($Commands, "Undo", undo)
	_end_button = Ink.add_button($Commands, "End turn", end_turn)
	Ink.add_button($Scenes, "Cards", get_tree().change_scene_to_file.bind("res://demo/deck.tscn"))
	_start()


## Takes back the last order. The draws go back too, so trying again gives the same shot.
func undo() -> void:
	battle.world.copy_from(_snapshot)
	_snapshot = null
	combat_log.say("The last order is taken back.", Ink.FAINT)
	_refresh()


## Compiles the rules as they are on disk now, and moves the running battle over to them.
func reload_rules() -> void:
	var build: LedgerBuild = LedgerBuild.compile(RULES)
	if build != null and build.bundle == null:
		combat_log.say("{path}:{line}: {message}".format(build.diagnostics[0]), Ink.ALIEN)
	elif build == null or battle.world.reload(build.bundle).is_empty():
		combat_log.say(Ledger.take_error(), Ink.ALIEN)
	else:
		_rules = build.bundle
		_snapshot = null
		combat_log.say("The rules are reloaded.", Ink.FAINT)
	_refresh()


func end_turn() -> void:
	if battle.winner() != 0:
		_start()
		return
	is_players_turn = false
	_snapshot = null
	battle.pass_turn(battle.squad, battle.aliens)
	for alien: int in battle.living(battle.aliens):
		while battle.act_alone(alien):
			_refresh()
			await get_tree().create_timer(pause).timeout
	battle.pass_turn(battle.aliens, battle.squad)
	is_players_turn = true
	_select_next()


func _start() -> void:
	battle = Battle.new(_rules, draws_seed if draws_seed != 0 else randi())
	combat_log.follow(battle)
	_supposed = battle.world.duplicate()
	_snapshot = null
	board.show_battle(battle)
	board.selected = 0
	_select_next()


func _on_click(cell: Vector2i) -> void:
	var unit: int = battle.unit_at(cell)
	if not is_players_turn or battle.winner() != 0:
		return
	if _armed != &"":
		_order(_armed, _target_at(cell))
	elif unit in battle.living(battle.squad):
		board.selected = unit
		_refresh()
	elif unit != 0:
		_order(TacticsNames.Ability.SHOOT, unit)
	elif cell in board.lit:
		_order(TacticsNames.Ability.MOVE, cell)


func _on_ability(ability: StringName) -> void:
	if _rules.get_target_kind(ability) == "self":
		_order(ability, null)
	else:
		_armed = &"" if _armed == ability else ability
		_refresh()


func _on_pointed_at(ability: StringName) -> void:
	_pointed_at = ability
	_refresh()


func _order(ability: StringName, target: Variant) -> void:
	var before: LedgerWorld = battle.world.duplicate()
	var outcome: LedgerOutcome = battle.world.order(board.selected, ability, target)
	if outcome.refused:
		combat_log.say(OrderWords.why(battle.world.quote(board.selected, ability, target)) + ".", Ink.FAINT)
	else:
		_snapshot = before
	_select_next()


func _select_next() -> void:
	_armed = &""
	var ready_units: Array[int] = battle.living(battle.squad).filter(battle.can_act)
	if board.selected not in ready_units and not ready_units.is_empty():
		board.selected = ready_units[0]
	_refresh()


func _refresh() -> void:
	var unit: int = board.selected
	var is_open: bool = is_players_turn and battle.winner() == 0
	board.clear_marks()
	odds_panel.show_lines("Your move", OddsPanel.HELP)
	if is_open and _armed != &"":
		_preview(unit)
	elif is_open:
		_show_shots(unit)
	if _pointed_at in battle.world.get_abilities(unit):
		odds_panel.show_lines(_pointed_at.capitalize(), OrderWords.tooltip(battle.world, unit, _pointed_at))

	action_bar.show_unit(battle.world, unit, is_open)
	_undo_button.disabled = _snapshot == null
	_end_button.disabled = not is_players_turn
	_end_button.text = "End turn" if battle.winner() == 0 else "New battle"
	_headline.text = "Round %d  ·  %s" % [battle.round_number, _state_of_play()]
	_status.text = _name_of(unit)
	for pool: StringName in [TacticsNames.Pool.HEALTH, TacticsNames.Pool.ACTIONS]:
		_status.text += _gauge(pool, unit, pool)
	_status.text += _gauge(_name_of(battle.weapon_of(unit)), battle.weapon_of(unit), TacticsNames.Pool.AMMO)


## The odds of each shot: from where the unit stands, or from the cell that the mouse is on.
func _show_shots(unit: int) -> void:
	var world: LedgerWorld = battle.world
	board.lit = battle.moves(unit)
	if board.hover in board.lit:
		_supposed.suppose(world)
		_supposed.set_place(unit, board.hover)
		for cost: Dictionary in world.quote(unit, TacticsNames.Ability.MOVE, board.hover)["costs"]:
			_supposed.take(cost["payer"], cost["pool"], cost["amount"])
		world = _supposed
	for alien: int in battle.living(battle.aliens):
		var forecast: LedgerForecast = world.forecast(unit, TacticsNames.Ability.SHOOT, alien)
		if forecast.outcome.done:
			board.hit_odds[alien] = forecast.odds[TacticsNames.Band.HIT]
		if battle.cell_of(alien) == board.hover:
			board.aimed_at = alien
			odds_panel.show_shot(world, unit, alien)


## Where the armed ability may be aimed, and what it would do there.
func _preview(unit: int) -> void:
	var world: LedgerWorld = battle.world
	var can_aim_at: Callable = func(cell: Vector2i) -> bool: return world.check(unit, _armed, _target_at(cell)).done
	board.lit = battle.map.cells().filter(can_aim_at)
	var target: Variant = _target_at(board.hover)
	var lines: PackedStringArray = [OrderWords.why(world.quote(unit, _armed, target))]
	if board.hover in board.lit:
		board.effects = OrderWords.effects(world.forecast_effects(unit, _armed, target))
		lines = ["On average"]
		for touched: int in board.effects:
			if touched not in world.get_things():
				lines.append("%s: %s" % [_name_of(touched), ", ".join(board.effects[touched])])
	odds_panel.show_lines(_armed.capitalize(), lines)


func _target_at(cell: Vector2i) -> Variant:
	if _rules.get_target_kind(_armed) == "cell":
		return cell
	return battle.unit_at(cell)


func _gauge(label: String, unit: int, pool: StringName) -> String:
	return "     %s %d/%d" % [label, battle.world.get_pool(unit, pool), battle.world.get_pool_max(unit, pool)]


func _state_of_play() -> String:
	if battle.winner() != 0:
		return "The squad wins" if battle.winner() == battle.squad else "The aliens win"
	if _armed != &"":
		return "Click a target for the %s" % _armed
	return "The squad's turn" if is_players_turn else "The aliens' turn"


func _name_of(unit: int) -> String:
	return battle.world.get_archetype(unit)

class_name Tactics
extends Control
## Plays content/tactics: turns the player's clicks into orders, and the world's signals into what is shown.

const RULES: String = "res://demo/rules/tactics/tactics.ledger"
## Abilities that have a button. Those that need a target take the next click on the board.
const BUTTONS: Array[StringName] = [&"Reload", &"Overwatch", &"Hunker", &"Swap", &"Blast", &"Grenade", &"Medkit"]

## Seconds between the aliens' orders.
@export var pause: float = 0.5
## 0 for another battle each time.
@export var draws_seed: int = 0

var battle: Battle
var is_players_turn: bool = true

var _rules: LedgerBundle = load(RULES)
var _armed: StringName
var _snapshot: LedgerWorld
var _buttons: Dictionary[StringName, Button] = {}
var _end_button: Button
var _undo_button: Button

@onready var board: Board = $Board
@onready var odds_panel: OddsPanel = $OddsPanel
@onready var _headline: Label = $Headline
@onready var _status: Label = $Status
@onready var _log: RichTextLabel = $Log


func _ready() -> void:
	board.hovered.connect(_refresh.unbind(1))
	board.clicked.connect(_on_click)
	for ability: StringName in BUTTONS:
		_buttons[ability] = Ink.add_button($Abilities, ability, _on_ability.bind(ability))
	Ink.add_button($Commands, "Reload rules", reload_rules).visible = FileAccess.file_exists(RULES)
	_undo_button = Ink.add_button($Commands, "Undo", undo)
	_end_button = Ink.add_button($Commands, "End turn", end_turn)
	Ink.add_button($Scenes, "Cards", get_tree().change_scene_to_file.bind("res://demo/deck.tscn"))
	_start()


## Takes back the last order. The draws go back too, so trying again gives the same shot.
func undo() -> void:
	battle.world.copy_from(_snapshot)
	_snapshot = null
	_say("The last order is taken back.", Ink.FAINT)
	_refresh()


## Compiles the rules as they are on disk now, and moves the running battle over to them.
func reload_rules() -> void:
	var build: LedgerBuild = LedgerBuild.compile(RULES)
	if build != null and build.bundle == null:
		_say("{path}:{line}: {message}".format(build.diagnostics[0]), Ink.ALIEN)
	elif build == null or battle.world.reload(build.bundle).is_empty():
		_say(Ledger.take_error(), Ink.ALIEN)
	else:
		_rules = build.bundle
		_snapshot = null
		_say("The rules are reloaded.", Ink.FAINT)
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
	battle.world.ordered.connect(_on_ordered)
	battle.world.cancelled.connect(_on_cancelled)
	battle.world.entered.connect(_on_entered)
	battle.world.damaged.connect(_on_damaged)
	battle.world.died.connect(_on_died)
	_snapshot = null
	_log.clear()
	board.show_battle(battle)
	board.selected = 0
	_select_next()


func _on_click(cell: Vector2i) -> void:
	var unit: int = battle.unit_at(cell)
	if not is_players_turn or battle.winner() != 0:
		return
	if _armed != &"":
		if _rules.get_target_kind(_armed) == "cell":
			_order(_armed, cell)
		else:
			_order(_armed, unit)
	elif unit in battle.living(battle.squad):
		board.selected = unit
		_refresh()
	elif unit != 0:
		_order(&"Shoot", unit)
	elif cell in board.moves:
		_order(&"Move", cell)


func _on_ability(ability: StringName) -> void:
	if _rules.get_target_kind(ability) == "self":
		_order(ability, null)
	else:
		_armed = &"" if _armed == ability else ability
		_refresh()


func _order(ability: StringName, target: Variant) -> void:
	var before: LedgerWorld = battle.world.duplicate()
	var outcome: LedgerOutcome = battle.world.order(board.selected, ability, target)
	if outcome.refused:
		_say(OddsPanel.why(outcome) + ".", Ink.FAINT)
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
	var world: LedgerWorld = battle.world
	var unit: int = board.selected
	var is_open: bool = is_players_turn and battle.winner() == 0
	var aliens: Array[int] = battle.living(battle.aliens)
	var under_mouse: int = battle.unit_at(board.hover)

	board.moves.clear()
	board.hit_odds.clear()
	board.aimed_at = under_mouse if is_open and _armed == &"" and under_mouse in aliens else 0
	if is_open and _armed == &"":
		board.moves = battle.moves(unit)
		for alien: int in aliens:
			var forecast: LedgerForecast = world.forecast(unit, &"Shoot", alien)
			if forecast.outcome.done:
				board.hit_odds[alien] = forecast.odds[&"Hit"]
	if board.aimed_at != 0:
		odds_panel.show_shot(world, unit, board.aimed_at)
	else:
		odds_panel.show_help()

	for ability: StringName in _buttons:
		# An ability that needs a target is refused without one, and is on offer all the same.
		var refusal: StringName = world.check(unit, ability).refusal
		_buttons[ability].visible = ability in world.get_abilities(unit)
		_buttons[ability].disabled = not (is_open and battle.can_act(unit) and refusal in [&"", &"BadTarget"])
	_undo_button.disabled = _snapshot == null
	_end_button.disabled = not is_players_turn
	_end_button.text = "End turn" if battle.winner() == 0 else "New battle"
	_headline.text = "Round %d  ·  %s" % [battle.round_number, _state_of_play()]
	_status.text = _name_of(unit)
	for pool: StringName in [&"Health", &"Actions"]:
		_status.text += _gauge(pool, unit, pool)
	_status.text += _gauge(_name_of(battle.weapon_of(unit)), battle.weapon_of(unit), &"Ammo")


func _gauge(label: String, unit: int, pool: StringName) -> String:
	return "     %s %d/%d" % [label, battle.world.get_pool(unit, pool), battle.world.get_pool_max(unit, pool)]


func _state_of_play() -> String:
	if battle.winner() != 0:
		return "The squad wins" if battle.winner() == battle.squad else "The aliens win"
	if _armed != &"":
		return "Click a target for the %s" % _armed
	return "The squad's turn" if is_players_turn else "The aliens' turn"


func _on_ordered(actor: int, ability: StringName, target: Variant) -> void:
	var words: String = "%s: %s" % [_name_of(actor), ability.capitalize()]
	if target is int:
		words += " at " + _name_of(target)
	_say(words, Ink.SQUAD if battle.world.get_side(actor) == battle.squad else Ink.ALIEN)


func _on_cancelled(actor: int, _ability: StringName) -> void:
	_say("    %s is interrupted" % _name_of(actor), Ink.FAINT)
	board.float_text(actor, "Cancelled", Ink.FAINT)


func _on_entered(holder: int, band: StringName, _ability: StringName) -> void:
	_log.add_text(". %s" % band)
	board.float_text(holder, band, OddsPanel.BAND_COLOURS.get(band, Ink.FAINT))


func _on_damaged(victim: int, _dealer: int, amount: float, _tags: Array[StringName], _ability: StringName) -> void:
	_say("    %s loses %d" % [_name_of(victim), amount], Ink.TEXT)
	board.float_text(victim, "-%d" % amount, Ink.ALIEN)


func _on_died(unit: int, _killer: int, _ability: StringName) -> void:
	_say("    %s dies" % _name_of(unit), Ink.AMBER)


func _name_of(unit: int) -> String:
	return battle.world.get_archetype(unit)


func _say(words: String, colour: Color) -> void:
	if _log.get_total_character_count() > 0:
		_log.newline()
	_log.push_color(colour)
	_log.add_text(words)
	_log.pop()

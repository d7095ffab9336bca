class_name CombatLog
extends RichTextLabel
## A world's signals in words, each set in under the event that caused it.

const ENDINGS: Dictionary[StringName, String] = {&"Expired": "wears off", &"Removed": "ends"}

var _battle: Battle
## By serial.
var _depths: Dictionary[int, int] = {}


func follow(battle: Battle) -> void:
	_battle = battle
	_depths.clear()
	clear()
	var handlers: Dictionary[StringName, Callable] = {
		&"ordered": _on_ordered,
		&"cancelled": _on_cancelled,
		&"entered": _on_entered,
		&"damage_changed": _on_damage_changed,
		&"damaged": _on_damaged,
		&"given": _on_given,
		&"applied": _on_applied,
		&"status_ended": _on_status_ended,
		&"moved": _on_moved,
		&"died": _on_died,
	}
	battle.world.log_only(handlers.keys())
	battle.world.log_causes(true)
	for event: StringName in handlers:
		battle.world.connect(event, handlers[event])


func say(words: String, colour: Color) -> void:
	if not get_parsed_text().is_empty():
		newline()
	push_color(colour)
	add_text(words)
	pop()


func _on_ordered(actor: int, ability: StringName, target: Variant) -> void:
	var words: String = "%s: %s" % [_name_of(actor), ability.capitalize()]
	if target is int:
		words += " at " + _name_of(target)
	_tell(words, Ink.SQUAD if _battle.world.get_side(actor) == _battle.squad else Ink.ALIEN)


func _on_cancelled(actor: int, _ability: StringName) -> void:
	_tell("%s is interrupted" % _name_of(actor), Ink.FAINT)


func _on_entered(_holder: int, band: StringName, _ability: StringName) -> void:
	add_text(". %s" % band)


func _on_damage_changed(
	holder: int, _stage: StringName, _rule: Dictionary, status: StringName, from: float, to: float
) -> void:
	var by: String = _name_of(holder) if status == &"" else String(status)
	_tell("%s %s %s" % [by, "stops" if to < from else "adds", Ink.number(absf(to - from))], Ink.FAINT)


func _on_damaged(victim: int, _dealer: int, amount: float, _tags: Array[StringName], _ability: StringName) -> void:
	_tell("%s loses %s" % [_name_of(victim), Ink.number(amount)], Ink.TEXT)


func _on_given(
	unit: int, pool: StringName, giver: int, amount: float, wasted: float, _ability: StringName, _status: StringName
) -> void:
	if pool == TacticsNames.Pool.HEALTH:
		var words: String = "%s heals %s for %s" % [_name_of(giver), _name_of(unit), Ink.number(amount)]
		_tell(words + (", with %s to spare" % Ink.number(wasted) if wasted > 0 else ""), Ink.GOOD)


func _on_applied(unit: int, status: StringName, _source: int, stacks: int) -> void:
	_tell("%s is %s%s" % [_name_of(unit), status, " ×%d" % stacks if stacks > 1 else ""], Ink.TEXT)


func _on_status_ended(unit: int, status: StringName, _source: int, reason: StringName) -> void:
	if reason in ENDINGS:
		_tell("%s's %s %s" % [_name_of(unit), status, ENDINGS[reason]], Ink.FAINT)


# It has no line, but may be the cause of a reaction.
func _on_moved(_unit: int, _to: Vector2) -> void:
	var origin: Dictionary = _battle.world.get_signal_origin()
	_depths[origin["serial"]] = _depths.get(origin["cause"], 0)


func _on_died(unit: int, _killer: int, _ability: StringName) -> void:
	_tell("%s dies" % _name_of(unit), Ink.AMBER)


func _tell(words: String, colour: Color) -> void:
	var origin: Dictionary = _battle.world.get_signal_origin()
	var depth: int = _depths.get(origin["cause"], -1) + 1
	_depths[origin["serial"]] = depth
	say("    ".repeat(depth) + words, colour)


func _name_of(unit: int) -> String:
	return _battle.world.get_archetype(unit) if _battle.world.has_unit(unit) else &"Someone"

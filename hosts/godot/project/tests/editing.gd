extends Player
## Edits the demo's rules while it runs.

const WEAPONS: String = "res://demo/rules/tactics/weapons.ledger"


func test_an_edit_changes_the_odds_and_a_mistake_does_not() -> void:
	await start()
	var original: String = FileAccess.get_file_as_string(WEAPONS)
	click(Vector2i(3, 5))
	point_at(Vector2i(11, 4))
	for penalty: String in ["30", "Thirty"]:
		_write(original.replace("CoverPenalty = 20", "CoverPenalty = " + penalty))
		press("Reload rules")
		expect(_game.odds_panel.forecast.odds[&"Hit"], 0.29)
	_write(original)
	var shown: RichTextLabel = _game.get_node("Log")
	expect("weapons.ledger:" in shown.get_parsed_text())
	_game.free()


func test_a_cancelled_order_is_told_of_and_counts_as_given() -> void:
	await start()
	var original: String = FileAccess.get_file_as_string(WEAPONS)
	_write(original.replace("  in Hands\n    grants", "  in Hands\n    before acted\n      cancel\n    grants"))
	press("Reload rules")
	_write(original)
	var before: int = _game.battle.world.get_state_hash()
	click(Vector2i(3, 5))
	click(Vector2i(11, 4))
	var shown: RichTextLabel = _game.get_node("Log")
	expect(["is interrupted" in shown.get_parsed_text(), _game.battle.world.get_state_hash() != before], [true, true])
	_game.undo()
	expect(_game.battle.world.get_state_hash(), before)
	expect(_game.battle.act_alone(_game.battle.unit_at(Vector2i(3, 5))))
	_game.free()


func _write(text: String) -> void:
	FileAccess.open(WEAPONS, FileAccess.WRITE).store_string(text)

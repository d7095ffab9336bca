extends Player
## Edits the demo's rules while it runs.

const RIFLE: String = "res://demo/rules/rifle.ledger"


func test_an_edit_changes_the_odds_and_a_mistake_does_not() -> void:
	await start()
	var original: String = FileAccess.get_file_as_string(RIFLE)
	click(Vector2i(3, 5))
	point_at(Vector2i(11, 4))
	for penalty: String in ["30", "Thirty"]:
		_write(original.replace("CoverPenalty = 20", "CoverPenalty = " + penalty))
		press("Reload rules")
		expect(_game.odds_panel.forecast.odds[&"Hit"], 0.29)
	_write(original)
	var shown: RichTextLabel = _game.get_node("Log")
	expect("rifle.ledger:" in shown.get_parsed_text())
	_game.free()


func _write(text: String) -> void:
	FileAccess.open(RIFLE, FileAccess.WRITE).store_string(text)

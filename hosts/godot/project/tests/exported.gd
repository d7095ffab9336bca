extends Suite
## Run from an exported pack.


func test_the_game_holds_bundles_and_no_source() -> void:
	expect([ResourceLoader.exists(Tactics.RULES), FileAccess.file_exists(Tactics.RULES)], [true, false])

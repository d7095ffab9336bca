extends Suite
## Titles, texts and notes, translations, and mods.

const MOD: String = "user://imps/imps.ledger"


func test_a_text_shows_its_numbers_in_any_language() -> void:
	var rules: LedgerBundle = load("res://fixtures/texts.ledger")
	var french: LedgerTranslation = LedgerTranslation.from_resource(load("res://fixtures/texts.po"), rules)
	expect_error(LedgerTranslation.from_bytes('msgid "{a}"\nmsgstr "{b}"'.to_utf8_buffer()), "line 2: this has `{b}`")
	expect([rules.get_title("ability", &"Bolt"), rules.get_title("status", &"Rage")], ["Storm Bolt", ""])
	expect(french.get_title(rules, "ability", &"Bolt"), "Éclair")
	expect(rules.get_notes("ability", &"Bolt"), {"icon": "bolt.png", "volume": 0.5})
	expect_error(rules.get_notes("stat", &"Might"), "not `stat`")

	var world: LedgerWorld = LedgerWorld.create(rules, 0)
	var mage: int = world.make(&"Mage")
	expect(french.get_reason(world.order(mage, &"Bolt").reason), "trop faible")
	world.apply(mage, &"Rage", {"values": {"heat": 7}})
	var text: LedgerText = french.translate(world.get_ability_text(mage, &"Bolt", null, {"answers": {"charge": 2}}))
	expect([text.text, text.pieces[0]], ["En 2 coups, inflige 10.", {"shown": "En "}])
	var number: Dictionary = text.pieces[3]
	expect([number["value"], number["unmodified"], number["is_modified"]], [10.0, 6.0, true])
	expect([world.get_unit_text(mage).text, world.get_status_text(mage, &"Rage").text], ["Has 5 might.", "Burns at 7."])
	expect([world.get_copy_text(mage, 0).text, world.get_copy_text(mage, 1) == null], ["Burns at 7.", true])


func test_a_mod_builds_on_a_bundle_and_a_save_outlives_it() -> void:
	var game: LedgerBundle = load("res://fixtures/moddable.lbc")
	_write('include "../secret.ledger"')
	var error: Dictionary = LedgerBuild.compile_mods(game, [MOD]).diagnostics[0]
	expect([error["path"], "outside this mod's folder" in error["message"]], [MOD, true])

	_write('include "texts.ledger"\narchetype Imp from Mage\nrenamed archetype Drone to Imp')
	var world: LedgerWorld = LedgerWorld.create(load("res://fixtures/old.ledger"), 0)
	var imp: int = world.make(&"Drone")
	var patch: Dictionary = world.reload(LedgerBuild.compile_mods(game, [MOD]).bundle)
	expect(patch["renamed"], [{"kind": "archetype", "old_name": &"Drone", "new_name": &"Imp"}])
	patch = LedgerWorld.open_dropping(game, world.save())["patch"]
	expect(patch["dropped_units"], [{"unit": imp, "archetype": &"Imp"}])


func test_the_compiler_takes_mods_and_keeps_sources() -> void:
	_write("archetype Imp from Mage")
	FileAccess.open("user://game.ledger", FileAccess.WRITE).store_string("archetype Mage")
	var built: LedgerBundle = LedgerBuild.compile("user://game.ledger", {"mods": [MOD], "moddable": true}).bundle
	expect(LedgerBuild.compile_mods(built, []).bundle.get_names("archetype"), [&"Mage", &"Imp"] as Array[StringName])


func _write(text: String) -> void:
	DirAccess.make_dir_recursive_absolute(MOD.get_base_dir())
	FileAccess.open(MOD, FileAccess.WRITE).store_string(text)

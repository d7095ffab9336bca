extends Suite
## What is left by the imports and edits that hosts/godot/test makes.


func test_an_edit_to_an_included_file_reaches_the_bundle() -> void:
	var world: LedgerWorld = LedgerWorld.create(load("res://mod/whole.ledger"), 0)
	expect(world.get_stat(world.make(&"Scout"), &"Aim"), 70.5)


func test_a_part_is_no_bundle() -> void:
	expect_error(LedgerWorld.create(load("res://mod/part.ledger"), 0), "load the outermost")


func test_an_edit_to_a_table_reaches_the_bundle() -> void:
	var world: LedgerWorld = LedgerWorld.create(load("res://mod/rows.ledger"), 0)
	expect(world.get_stat(world.make(&"Rookie"), &"Aim"), 12.0)


func test_an_extension_may_be_in_capitals() -> void:
	var rules: LedgerBundle = load("res://mod/LOUD.LBC")
	expect(&"Shoot" in rules.get_names("ability"))

extends Arena
## A script's mistakes log an error, give an empty value and change nothing.


func test_bad_arguments() -> void:
	var untouched: int = world.get_state_hash()
	expect_error(LedgerBundle.from_bytes("stat Aim".to_utf8_buffer()), "not a Ledger bundle")
	expect_error(LedgerWorld.create(null, 0), "the bundle is null")
	expect_error(LedgerWorld.create(LedgerBundle.new(), 0), "holds no rules")
	expect_error(world.get_stat(soldier, &"Aym"), "no stat named `Aym`")
	expect_error(world.get_stat(soldier + 77, &"Aim"), "has been unmade")
	expect_error(world.get_stat(0, &"Aim"), "0 is none")
	expect_error(world.set_base(soldier, &"Aim", NAN), "not a number")
	expect_error(world.advance(-1), "can't be -1")
	expect_error(world.make(&"Soldier", {"place": Vector2.ZERO}), "the options are: at, with")
	expect_error(world.make(&"Soldier", {"with": {"Aim": [1]}}), "expected a number")
	expect_error(world.make(&"Soldier", {"with": {"Mana": 1}}), "no stat, pool or link named `Mana`")
	expect_error(world.order(soldier, &"Shoot", "trooper"), "as the target")
	expect_error(world.order_batch([soldier, soldier], &"Shoot", {"targets": [trooper]}), "one entry for each")
	expect_error(world.forecast_measure(null, soldier, &"Shoot", trooper), "the measure is null")
	expect_error(world.set_fact_callable(&"Sight", Callable()), "not valid")
	expect_error(world.copy_from(null), "is null")
	expect([world.get_state_hash(), Ledger.take_error()], [untouched, ""])


func test_a_callable_that_goes_wrong_leaves_it_to_the_table() -> void:
	world.set_fact(&"Cover", 0, 0, 1)
	world.set_fact_callable(&"Cover", func(..._query: Array) -> Vector2: return Vector2.ONE)
	expect_error(world.get_fact(&"Cover", soldier, trooper) - 1, "expected a number")
	var map: Node = Node.new()
	world.set_fact_callable(&"Cover", map.get_instance_id.unbind(4))
	map.free()
	expect_error(world.get_fact(&"Cover", soldier, trooper) - 1, "freed object")


func test_a_callable_cannot_use_the_world_that_asks() -> void:
	world.set_fact_callable(&"Sight", _meddle)
	expect(world.order(soldier, &"Shoot", trooper).done)


func test_a_handler_or_a_callable_may_drop_the_world() -> void:
	var copy: LedgerWorld = world.duplicate()
	world.died.connect(_drop_world)
	expect(world.deal(trooper, 9))
	world = copy
	copy = null
	world.set_fact_callable(&"Sight", _drop_world)
	expect(world.forecast(soldier, &"Shoot", trooper).odds[&"Hit"], 0.75)
	expect(world == null)


func test_the_compiler_gives_places_as_data() -> void:
	var path: String = "user://broken.ledger"
	FileAccess.open(path, FileAccess.WRITE).store_string("stat Aim\narchetype Scout\n  base Aym 1\n")
	var build: LedgerBuild = LedgerBuild.compile(path)
	var first: Dictionary = build.diagnostics[0]
	expect([build.bundle, build.files], [null, PackedStringArray([path])])
	expect([first["severity"], first["path"], first["line"], first["column"]], ["error", path, 3, 8])
	DirAccess.remove_absolute(path)
	expect_error(LedgerBuild.compile(path), "no such file")


func _meddle(from: int, _to: int, _from_place: Vector2, _to_place: Vector2) -> int:
	expect_error(world.unmake(from), "middle of a call")
	expect_error(world.get_stat(from, &"Aim"), "middle of a call")
	return 1


func _drop_world(..._arguments: Array) -> int:
	world = null
	return 1

extends Arena
## Names, units, time and signals.


func test_a_bundle_describes_itself() -> void:
	var rules: LedgerBundle = load("res://fixtures/arena.lbc")
	expect(rules.get_names("ability"), [&"Shoot", &"Bomb", &"Raise", &"Bluff"])
	expect(rules.get_names("ability").map(rules.get_target_kind), ["enemy", "point", "dead ally", "self"])
	expect([rules.get_life_pool(), rules.get_rate()], [&"Health", 10])


func test_units_are_made_read_and_changed() -> void:
	world.reserve(100)
	var unit: int = world.make(&"Soldier", {"with": {"MaxHealth": 12, "Health": 3}})
	expect([world.get_pool(unit, &"Health"), world.get_pool_max(unit, &"Health")], [3.0, 12.0])
	expect([world.get_archetype(unit), world.get_place(unit), world.get_side(unit)], [&"Soldier", Vector2.INF, 0])
	expect(world.get_abilities(unit), [&"Shoot"])
	world.set_base(unit, &"Aim", 2.0 / 3)
	world.set_link(unit, &"team", aliens)
	world.set_place(unit, Vector2(0.1, -2))
	expect([world.get_base(unit, &"Aim"), world.get_link(unit, &"team")], [0.6667, aliens])
	expect(world.get_place(unit), Vector2(0.1, -2))
	expect(world.get_units(), PackedInt64Array([squad, aliens, soldier, trooper, unit]))
	world.set_unit_limit(5)
	expect_error(world.make(&"Side"), "as many units")
	world.unmake(unit)
	expect(world.has_unit(unit), false)


func test_statuses_and_cooldowns_run_out() -> void:
	world.apply(trooper, &"Burning", {"stacks": 2, "power": 1.5, "ticks": 25, "source": soldier})
	expect([world.advance(20), world.get_clock(), world.get_pool(trooper, &"Health")], [0, 20, 3.0])
	var left: Dictionary = {"ticks": 5, "turns": 0}
	expect(
		world.get_statuses(trooper),
		[{"status": &"Burning", "stacks": 2, "power": 1.5, "source": soldier, "left": left}]
	)
	expect([world.has_tag(trooper, &"Burning"), world.get_stat(trooper, &"Defense")], [true, -10.0])
	var part: Dictionary = world.explain_stat(trooper, &"Defense")[1]
	expect([part["kind"], part["status"], part["amount"], part["change"]], ["add", &"Burning", -10.0, -10.0])
	world.remove(trooper, &"Burning")
	expect(world.get_stacks(trooper, &"Burning"), 0)

	var bombardier: int = make(&"Bombardier", squad, 0)
	world.order(bombardier, &"Bomb", trooper)
	world.end_turn(bombardier)
	expect(world.get_cooldown(bombardier, &"Bomb")["turns"], 1)
	world.reset_cooldown(bombardier, &"Bomb")
	expect(world.get_cooldown(bombardier, &"Bomb")["turns"], 0)


func test_every_signal_is_emitted_with_its_arguments() -> void:
	var first: Dictionary = {}
	var signals: Array[Dictionary] = ClassDB.class_get_signal_list(&"LedgerWorld", true)
	for declared: Dictionary in signals:
		var signal_name: String = declared["name"]
		world.connect(signal_name, func(...arguments: Array) -> void: first.get_or_add(signal_name, arguments))
	world.set_logging(LedgerWorld.LOGGING_EVENTS_AND_DRAWS)
	var bombardier: int = make(&"Bombardier", squad, 0)
	world.order(bombardier, &"Bomb", Vector2(4, 1))
	world.deal(trooper, 9, {"dealer": soldier, "tags": [&"Shot"]})
	expect(world.is_alive(trooper), false)
	world.revive(trooper, 5)
	var band: StringName = world.order(soldier, &"Shoot", trooper, {"facts": {"Sight": 1}}).band
	world.order(bombardier, &"Bluff")
	world.apply(soldier, &"Restless")
	world.set_step_limit(50)
	expect(world.start_turn(soldier), 1)
	world.end_turn(soldier)
	world.set_place(soldier, Vector2.INF)
	world.unmake(soldier)

	# Those that `cards.gd`, `limits.gd`, `screen.gd` and `spells.gd` test are declared last.
	expect(len(first), len(signals) - 17)
	for declared: Dictionary in signals.slice(0, len(first)):
		expect(len(first[declared["name"]]), len(declared["args"]))
	var die: float = first["drew"][0]
	var skipped: LedgerOutcome = first["skipped"][2]
	expect(first["made"], [bombardier, &"Bombardier", 0])
	expect(first["ordered"], [bombardier, &"Bomb", Vector2(4, 1)])
	expect(first["drew"], [int(die), 1, 4])
	expect(first["pool_changed"], [trooper, &"Health", 5.0, 5 - die])
	expect(first["damaged"], [trooper, bombardier, die, [&"Fire"], &"Bomb"])
	expect(first["applied"], [trooper, &"Burning", bombardier, 1])
	expect(first["removed"], [trooper, &"Burning"])
	expect(first["died"], [trooper, soldier, &""])
	expect(first["entered"], [soldier, band, &"Shoot"])
	expect(first["moved"], [soldier, Vector2.INF])
	expect([skipped.refusal, first["revived"], first["overran"]], [&"NotGranted", [trooper], [soldier]])


func test_a_handler_may_use_the_world_and_signals_stay_in_order() -> void:
	var heard: Array[String] = []
	var rescue: Callable = func(victim: int, ..._rest: Array) -> void: world.revive(victim, 1)
	world.damaged.connect(rescue)
	world.died.connect(func(..._rest: Array) -> void: heard.append("died"))
	world.revived.connect(func(_unit: int) -> void: heard.append("revived"))
	world.deal(trooper, 9)
	world.damaged.disconnect(rescue)
	expect([heard, world.is_alive(trooper)], [["died", "revived"], true])

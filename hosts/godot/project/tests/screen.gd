extends Suite
## What an action bar, a tooltip and a combat log ask.

var _rules: LedgerBundle = load("res://fixtures/screen.ledger")
var _world: LedgerWorld = LedgerWorld.create(_rules, 1)
var _mage: int = _make(&"Mage", 0)
var _imp: int = _make(&"Imp", 3)


func test_the_rules_tell_what_is_written() -> void:
	var bolt: Dictionary = _rules.get_ability_info(&"Firebolt")
	expect([bolt["has_range"], bolt["range"], bolt["cooldown"]["ticks"], bolt["target"]], [true, null, 20, "enemy"])
	expect(_rules.get_ability_info(&"Nova")["costs"][0], {"pool": &"Mana", "amount": 40.0, "has_payer": false})
	expect(_rules.get_status_info(&"Burning")["most_stacks"], 3)
	expect(_rules.get_archetype_info(&"Mage")["bases"], {&"MaxHealth": 20.0})
	expect([_rules.get_constant(&"Burst"), _rules.get_constants().size()], [2.0, 2])
	expect_error(_rules.get_constant(&"Bust"), "no const named `Bust`")
	expect(_world.get_formula(&"falloff", [_imp, 10], _mage), 7.0)
	expect_error(_world.get_formula(&"falloff", [_imp, 10, 1, 1]), "falloff(unit victim, power)")
	expect(_world.reload(_rules)["changes_ids"], false)


func test_native_code_gives_the_same_world() -> void:
	var native: LedgerWorld = _world.duplicate()
	native.reload(_rules.accelerate(true))
	for world: LedgerWorld in [_world, native]:
		expect(world.order(_mage, &"Nova", _imp).done)
	expect(native.get_state_hash(), _world.get_state_hash())
	expect(_rules.accelerate().get_fingerprint(), _rules.get_fingerprint())


func test_a_refusal_has_its_numbers_and_a_supposed_world_gets_past_it() -> void:
	_world.take(_mage, &"Mana", 38)
	_world.set_cooldown(_mage, &"Firebolt", {"ticks": 7, "turns": 0})
	_world.apply(_mage, &"Silenced")
	var quote: Dictionary = _world.quote(_mage, &"Firebolt", _imp)
	expect([quote["range"], quote["distance"], quote["cooldown_left"]["ticks"]], [4.0, 3.0, 7])
	expect([quote["blocker"]["status"], quote["costs"][0]["held"]], [&"Silenced", 12.0])
	var supposed: LedgerWorld = _world.duplicate()
	supposed.suppose(_world)
	supposed.remove(_mage, &"Silenced")
	supposed.make_ready(_mage, &"Firebolt", _imp)
	supposed.set_place(_imp, Vector2(4, 0))
	expect(supposed.forecast_measure(LedgerMeasure.pool(_imp, &"Health"), _mage, &"Firebolt", _imp).mean, 1.0)


func test_damage_and_areas_are_previewed() -> void:
	var effects: Array[Dictionary] = _world.forecast_effects(_mage, &"Nova", Vector2(3, 1))
	expect(Array(OrderWords.effects(effects)[_imp]), ["-9.25 Health", "dies 50%", "+0.5 Burning"])
	_world.apply(_imp, &"Ward")
	_world.give(_imp, &"Shield", 4)
	var way: Dictionary = _world.explain_damage(_imp, 9)
	expect([way["steps"][0]["status"], way["steps"][0]["to"], way["losses"][1]["amount"]], [&"Ward", 6.0, 2.0])


func test_signals_tell_of_their_causes() -> void:
	var heard: Array = []
	var hear: Callable = func(name: String) -> void: heard.append([name, _world.get_signal_origin()["cause"]])
	_world.apply(_imp, &"Ward")
	_world.give(_imp, &"Shield", 4)
	var counts: Dictionary = {"ordered": 3, "damage_changed": 6, "absorbed": 3, "damaged": 5, "status_ended": 4}
	for name: String in counts:
		_world.connect(name, hear.bind(name).unbind(counts[name]))
	_world.log_only(counts.keys())
	_world.log_causes(true)
	_world.order(_mage, &"Firebolt", _imp)
	_world.advance(30)
	var order: int = heard[1][1]
	expect(
		heard.map(func(own: Array) -> String: return own[0]), counts.keys().slice(0, 4) + ["damaged", "status_ended"]
	)
	expect(heard.map(func(own: Array) -> int: return own[1]), [0, order, order, order, order + 3, 0])
	expect_error(_world.log_only(["healed"]), "no signal named `healed`")


func test_what_is_wasted_and_what_is_set_have_signals() -> void:
	var heard: Array = []
	var names: Array[StringName] = [&"given", &"base_changed", &"overkill"]
	for name: StringName in names:
		_world.connect(name, func(...arguments: Array) -> void: heard.append(arguments.slice(1, 5)))
	_world.log_only(names)
	_world.give(_imp, &"Shield", 7)
	_world.set_base(_imp, &"Thrift", 2)
	_world.deal(_imp, 18)
	expect(heard, [[&"Shield", 0, 5.0, 2.0], [&"Thrift", 0.0, 2.0], [0, 3.0, [], &""]])


func test_a_frame_goes_in_bulk() -> void:
	var units: PackedInt64Array = [_mage, _imp]
	expect(_world.get_changed_units()[_imp], LedgerWorld.CHANGED_NEW)
	expect(_world.set_places(units, [Vector2.ZERO, Vector2(5, 1)]), 0)
	expect(_world.get_changed_units(), {_imp: LedgerWorld.CHANGED_PLACE | LedgerWorld.CHANGED_POOLS})
	expect(_world.get_places(units)[1], Vector2(5, 1))
	expect(Array(_world.get_column(units, "pool", &"Health")), [20.0, 9.0])
	_world.set_user_value(_imp, -77)
	expect(_world.get_user_value(_imp), -77)


func _make(archetype: StringName, x: int) -> int:
	return _world.make(archetype, {"at": Vector2(x, 0), "with": {&"team": _world.make(&"Side")}})

extends Suite
## Limits, their reports, the log's details, and time in slices.

var world: LedgerWorld = LedgerWorld.create(load("res://fixtures/limits.ledger"), 1)
var miser: int = world.make(&"Miser")


func test_an_overrun_names_its_rule() -> void:
	expect(world.get_last_overrun(), {})
	world.set_work_limit(500)
	expect(world.order(miser, &"Spin").refusal, &"Overrun")
	var overrun: Dictionary = world.get_last_overrun()
	var rule: Dictionary = overrun["rules"][0]
	expect([overrun["limit"], overrun["most"], "Spin at line 28" in overrun["text"]], [&"Work", 500, true])
	expect([rule["name"], rule["line"], rule["runs"]], ["ability Spin", {"file": "", "number": 28}, 1])


func test_a_wide_forecast_names_its_limit_and_line() -> void:
	world.set_forecast_limits(10, 1000000)
	expect(world.forecast_measure(LedgerMeasure.stat(miser, &"Gold"), miser, &"Gamble").too_wide)
	var why: Dictionary = world.get_last_too_wide()
	expect([why["limit"], why["most"], why["line"]], [&"ForecastStates", 10, {"file": "", "number": 33}])


func test_details_tell_why() -> void:
	var expected: Dictionary = {
		"cooldown_started": [miser, &"Hoard", {"ticks": 0, "turns": 2}],
		"capped": [miser, 2e9, 1e9, {"file": "", "number": 17}],
		"lasts": [miser, &"Ward", {"ticks": 3, "turns": 0}],
		"stacks_lost": [miser, &"Ward", 3, 2],
		"damage_stopped": [miser, miser, 4.0, [&"Fire"], &"Immune"],
		"status_stopped": [miser, &"Burning", miser, &"Immune"],
		"trigger_dropped": [miser, "`on damaged` of Miser", {"file": "", "number": 38}, &"Repeats"],
		"order_dropped": [miser, &"Rest", &"Repeats"],
	}
	var heard: Dictionary = {}
	for name: String in expected:
		world.connect(name, func(...arguments: Array) -> void: heard[name] = arguments)
	world.set_logging(LedgerWorld.LOGGING_DETAILS)
	world.order(miser, &"Hoard")
	expect([heard, world.get_capped_count()], [expected, 1])
	for name: String in expected:
		expect(len(ClassDB.class_get_signal(&"LedgerWorld", name)["args"]), len(expected[name]))


func test_time_passes_in_slices_and_rolls_back() -> void:
	var snapshot: LedgerWorld = world.duplicate()
	world.advance(2)
	var whole: int = world.get_state_hash()
	expect(world.roll_back(snapshot))
	var advance: Dictionary = world.advance_within(2, 1)
	expect([advance["is_done"], advance["ticks_left"], world.is_mid_tick()], [false, 0, true])
	expect([world.advance_within(0, 1)["is_done"], world.get_state_hash()], [true, whole])
	expect_error(world.roll_back(LedgerWorld.create(load("res://fixtures/old.ledger"), 0)), "other rules")

extends Suite
## Copies with values, auras, declared events, cancelled orders and casts.

var rules: LedgerBundle = load("res://fixtures/spells.ledger")
var world: LedgerWorld = LedgerWorld.create(rules, 1)
var side: int = world.make(&"Side")
var priest: int = world.make(&"Priest", {"at": Vector2(0, 0), "with": {"team": side}})
var captain: int = world.make(&"Captain", {"at": Vector2(9, 0), "with": {"team": side}})


func test_a_cancelled_order_is_neither_done_nor_refused() -> void:
	world.apply(priest, &"Silenced")
	var heard: Array[Array] = _listen([&"ordered", &"cancelled"])
	var outcome: LedgerOutcome = world.order(priest, &"Meteor", captain)
	expect([outcome.done, outcome.refused, outcome.cancelled, outcome.refusal], [false, false, true, &"Cancelled"])
	expect([world.get_pool(priest, &"Mana"), world.get_waiting()], [7.0, []])
	expect(heard, [[&"ordered", priest, &"Meteor", captain], [&"cancelled", priest, &"Meteor"]])

	world.set_logging(LedgerWorld.LOGGING_OFF)
	var outcomes: Array[LedgerOutcome] = world.order_batch(
		[priest, captain, side], &"Meteor", {"targets": [captain, priest, priest]}
	)
	expect(
		outcomes.map(func(own: LedgerOutcome) -> Array: return [own.cancelled, own.done, own.refused]),
		[[true, false, false], [false, true, false], [false, false, true]]
	)


func test_an_event_is_raised_with_values() -> void:
	expect(rules.get_names("event"), [&"Healed"])
	expect(rules.get_event_values(&"Healed"), {&"amount": 0.0, &"healer": 0, &"spot": Vector2.INF})
	var heard: Array[Array] = _listen([&"raised"])
	var given: Dictionary = {"spot": Vector2i(1, 2), "amount": 9, "healer": captain}
	var left: Dictionary = {&"amount": 4.5, &"healer": captain, &"spot": Vector2(1, 2)}
	expect(world.raise(priest, &"Healed", {"values": given, "raiser": side}), {"went_ahead": true, "values": left})
	world.apply(priest, &"Silenced")
	expect(world.raise(priest, &"Healed"), {"went_ahead": false, "values": {}})
	expect(heard, [[&"raised", priest, &"Healed", side, left]])


func test_copies_keep_their_own_values_and_sources() -> void:
	expect(rules.get_status_values(&"Ward").keys(), [&"absorb", &"guard", &"anchor"])
	world.apply(priest, &"Ward", {"power": 1, "values": {"absorb": 3, "anchor": Vector2.INF}})
	world.apply(priest, &"Ward", {"power": 2, "source": captain, "values": {"absorb": 5, "guard": side}})
	var copies: Array[Dictionary] = world.get_copies(priest)
	expect([len(copies), len(world.get_statuses(priest)), copies[0]["is_in_force"]], [2, 1, false])
	var highest: Dictionary = {
		"status": &"Ward",
		"stacks": 1,
		"power": 2.0,
		"source": captain,
		"left": {"ticks": 6, "turns": 0},
		"is_in_force": true,
		"values": {&"absorb": 5.0, &"guard": side, &"anchor": Vector2.INF},
	}
	expect([copies[1], world.explain_stat(priest, &"Armor")[1]["copy"]], [highest, 1])
	var heard: Array[Array] = _listen([&"removed", &"copy_removed"])
	world.remove(priest, &"Ward")
	var removed: Array = [&"removed", priest, &"Ward"]
	expect(
		heard, [removed, [&"copy_removed", priest, &"Ward", 0], removed, [&"copy_removed", priest, &"Ward", captain]]
	)


func test_wrong_values_change_nothing() -> void:
	var gone: int = world.make(&"Side")
	world.unmake(gone)
	var untouched: int = world.get_state_hash()
	expect_error(world.apply(priest, &"Ward", {"values": {"absorbs": 1}}), "no value `absorbs`")
	expect_error(world.apply(priest, &"Ward", {"values": {"absorb": Vector2.ONE}}), "expected a number")
	expect_error(world.apply(priest, &"Ward", {"values": {"guard": 1.5}}), "expected a unit")
	expect_error(world.apply(priest, &"Ward", {"values": {"guard": gone}}), "has been unmade")
	expect_error(world.apply(priest, &"Ward", {"values": [1]}), "expected a dictionary")
	expect_error(world.raise(priest, &"Healed", {"values": {"spot": 3}}), "expected a Vector2")
	expect_error(world.raise(priest, &"Healed", {"raiser": gone}), "has been unmade")
	expect_error(world.raise(priest, &"Healed", {"by": side}), "the options are: values, raiser")
	expect_error(world.raise(priest, &"Ward"), "no event named `Ward`")
	expect_error(world.raise(0, &"Healed"), "0 is none")
	expect_error(world.get_copies(gone), "has been unmade")
	expect_error(rules.get_status_values(&"Healed"), "no status named `Healed`")
	expect_error(world.set_forecast_horizon(-1), "can't be -1")
	expect(world.get_state_hash(), untouched)


func test_a_cast_is_forecast_and_waits() -> void:
	var health: LedgerMeasure = LedgerMeasure.pool(captain, &"Health")
	expect(world.forecast_measure(health, priest, &"Meteor", captain).mean, 50.0)
	world.set_forecast_horizon(5)
	expect(world.forecast_measure(health, priest, &"Meteor", captain).mean, 40.0)

	world.set_logging(LedgerWorld.LOGGING_DETAILS)
	var heard: Array[Array] = _listen([&"scheduled"])
	world.order(priest, &"Meteor", captain)
	var cast: Dictionary = world.get_waiting()[0]
	expect([cast["holder"], cast["status"], cast["left"]["ticks"]], [priest, &"Chanting", 2])
	world.advance(2)
	var fall: Dictionary = world.get_waiting()[0]
	var rule: Dictionary = fall["rule"]
	expect([fall["status"], "Meteor" in rule["name"], rule["line"]["number"]], [&"", true, 43])
	expect(heard, [[&"scheduled", priest, rule["name"], rule["line"], {"ticks": 3, "turns": 0}]])


func test_a_stat_names_its_auras_and_conditions() -> void:
	world.set_place(captain, Vector2(1, 0))
	var armor: Dictionary = world.explain_stat(priest, &"Armor")[1]
	expect([armor["status"], armor["source"], armor["condition"], armor["over"]], [&"Rallied", captain, {}, 1.0])
	expect([armor["rule"]["line"]["number"], armor["aura"]["line"]["number"]], [20, 56])
	world.apply(priest, &"Rooted")
	var speed: Array[Dictionary] = world.explain_stat(priest, &"Speed")
	expect([speed[0]["rule"], speed[0]["copy"], speed[1]["over"], speed[1]["change"]], [{}, -1, 3.0, -2.0])
	expect(
		[speed[2]["kind"], speed[2]["aura"], "holder.Health > 10" in speed[2]["condition"]["name"]], ["fix", {}, true]
	)


func test_a_place_or_a_link_runs_rules_like_any_change() -> void:
	var heard: Array[Array] = _listen([&"applied", &"copy_removed"])
	world.set_fact(&"Spikes", 0, 0, 40)
	world.set_step_limit(10)
	expect_error(world.set_place(captain, Vector2(1, 0)), "undone")
	expect([world.get_place(captain), world.get_last_overrun()["limit"]], [Vector2(9, 0), &"Steps"])
	world.set_link(captain, &"team", 0)
	world.set_place(captain, Vector2(1, 0))
	expect_error(world.set_link(captain, &"team", side), "undone")
	expect([world.get_side(captain), heard], [0, []])

	world.set_fact_callable(&"Spikes", _meddle)
	expect(world.set_link(captain, &"team", side))
	world.set_place(captain, Vector2.INF)
	expect(world.get_pool(priest, &"Health"), 48.0)
	expect(heard, [[&"applied", priest, &"Rallied", captain, 1], [&"copy_removed", priest, &"Rallied", captain]])


func test_a_reload_tells_of_dropped_copies_and_blocks() -> void:
	world.apply(priest, &"Ward")
	world.apply(priest, &"Ward", {"source": captain})
	world.order(captain, &"Meteor", priest)
	world.advance(2)
	var patch: Dictionary = world.reload(load("res://fixtures/plain.ledger"))
	expect(patch["dropped_copies"], [{"holder": priest, "status": &"Ward"}])
	expect(patch["dropped_blocks"], [{"holder": captain, "owner": &"Meteor", "number": 2}])


## Fills with each of these signals' name and arguments as it is emitted.
func _listen(signal_names: Array[StringName]) -> Array[Array]:
	var heard: Array[Array] = []
	for signal_name: StringName in signal_names:
		var declared: int = len(ClassDB.class_get_signal(&"LedgerWorld", signal_name)["args"])
		var hear: Callable = func(...arguments: Array) -> void:
			assert(len(arguments) == declared)
			heard.append([signal_name] + arguments)
		world.connect(signal_name, hear)
	return heard


func _meddle(from: int, ..._rest: Array) -> int:
	expect_error(world.set_place(from, Vector2.ZERO), "in the middle of a call")
	return 2

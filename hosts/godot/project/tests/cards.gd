extends Suite
## Things in zones, questions, options and maps. The hero stands at 0 0 with Jab, Jab and Surge in its hand.

var _rules: LedgerBundle = load("res://fixtures/cards.ledger")
var _world: LedgerWorld = LedgerWorld.create(_rules, 1)
var _hero: int = _enlist()
var _foe: int = _enlist()
var _hand: PackedInt64Array = _world.get_zone(_hero, &"Hand")


func test_things_move_between_zones_and_lend_their_rules() -> void:
	var ring: int = _world.make(&"Ring", {"owner": _hero, "in": &"Gear"})
	expect([_rules.is_thing(&"Ring"), _world.get_things().size()], [true, 15])
	expect(_world.explain_stat(_hero, &"Might")[1]["thing"], ring)
	expect_error(_world.make(&"Ring", {"in": &"Gear"}), "needs an `owner`")

	var heard: Array = []
	_world.thing_put.connect(func(...arguments: Array) -> void: heard.append(arguments))
	expect(_world.order(_hero, &"Jab", _foe, {"this": _hand[2]}).refusal, &"NotGranted")
	expect(_world.order(_hero, &"Jab", _foe, {"this": _hand[1]}).done)
	expect(heard, [[_hand[1], _hero, &"Pile", _hero, &"Hand"]])

	_world.put(ring, _hero, &"Pile", true)
	expect(_world.get_zone(_hero, &"Pile"), PackedInt64Array([ring, _hand[1]]))
	_world.set_owner(ring, _foe)
	expect([_world.get_owner(ring), _world.get_zone_of(ring)], [_foe, &""])


func test_an_order_asks_until_it_has_its_answers() -> void:
	var answers: Dictionary = {}
	var options: Dictionary = {"asking": true, "answers": answers}
	var outcome: LedgerOutcome = _world.order(_hero, &"Draw", null, options)
	expect([outcome.asked, outcome.done, outcome.refused], [true, false, false])
	var question: Dictionary = _world.get_question()
	expect([question["name"], question["of"], len(question["candidates"])], [&"shed", _hero, 4])
	expect(question["events"][-1]["signal"], &"thing_put")

	answers[&"shed"] = question["candidates"][3]
	expect(_world.order(_hero, &"Draw", null, options).asked)
	expect(_world.get_question()["default"], true)
	answers[&"rest"] = [false, true]
	expect(_world.order(_hero, &"Draw", null, options).done)
	expect([_world.get_question(), _world.get_unused_answers()], [{}, [&"rest"]])
	expect(_world.get_zone(_hero, &"Pile")[0], answers[&"shed"])

	expect(_world.order(_foe, &"Surge", null, {"asking": true}).asked)
	expect([_world.get_question()["lowest"], _world.get_question()["highest"]], [2.0, 4.0])
	expect(_world.order(_foe, &"Surge", null, {"answers": {&"spent": 9}}).refusal, &"BadChoice")
	expect_error(_world.order(_foe, &"Surge", null, {"answers": {&"spnt": 2}}), "spnt")


func test_options_have_each_card_cell_and_answer() -> void:
	var all: Array[Dictionary] = _world.get_options(_hero)
	expect([all.size(), all[1]["target"], _rules.get_target_kind(&"Step")], [15, Vector2(-1, -1), "cell"])
	expect([all[11]["options"]["this"], all[11]["target"]], [_hand[1], _foe])
	var outcome: LedgerOutcome = all[14]["outcome"]
	expect(outcome.refusal, &"CannotAfford")
	var might: LedgerMeasure = LedgerMeasure.stat(_hero, &"Might")
	expect(_world.forecast_measure(might, _hero, &"Surge", null, all[13]["options"]).mean, 3.0)
	expect(_world.forecast_measure(LedgerMeasure.in_zone(_hero, &"Deck", &"Jab"), _hero, &"Draw").exact_mean, "3/4")
	expect(_world.forecast_measure(LedgerMeasure.zone(_hero, &"Deck"), _hero, &"Draw").mean, 3.0)
	expect(_world.forecast_measure(LedgerMeasure.contains(_hero, &"Pile", _hand[0]), _hero, &"Draw").mean, 1.0)


func test_opponents_play_for_their_goals() -> void:
	var best: LedgerOpponent = LedgerOpponent.best(100_000)
	expect(_world.choose(_hero, best, 0)["target"], _foe)
	best.add_goal(LedgerMeasure.stat(_hero, &"Might"), -1)
	expect(_world.choose(_hero, best, 0).is_empty())
	var search: LedgerOpponent = LedgerOpponent.search(30)
	search.set_rounds(0, 0)
	search.set_turns(false)
	search.set_turn_order(PackedInt64Array([_foe, _hero]))
	expect(_world.choose(_hero, search, 0).has("ability"))
	expect(_world.choose(_hero, LedgerOpponent.random(), 1).has("ability"))
	expect_error(LedgerOpponent.search(0), "playouts")


func test_maps_and_callables_answer_about_places() -> void:
	expect_error(LedgerMap.parse("..\n.\t."), "row 2, column 2")
	var map: LedgerMap = LedgerMap.parse(".#.\r\n.\r\n")
	expect([map.get_size(), map.get_cell(Vector2i(1, 0)), map.get_cell(Vector2i(3, 0))], [Vector2i(3, 2), "#", ""])
	_world.set_map_fact(&"Sight", map.sight("#"))
	_world.set_map_fact(&"Cover", map.ground({"o#": 1}))
	expect(_world.get_fact_at(&"Sight", _hero, Vector2(2, 0)), 0.0)
	expect(_world.get_fact_at(&"Sight", Vector2(0, 1), Vector2(2, 1)), 1.0)
	expect(_world.order(_hero, &"Step", Vector2(1, 0)).reason, "no room")
	_world.set_place_callable(&"Cover", func(_from: int, to: int, _a: Vector2, _b: Vector2) -> int: return to)
	expect(_world.order(_hero, &"Step", Vector2(1, 0)).done)


func _enlist() -> int:
	return _world.make(&"Hero", {"at": Vector2.ZERO, "with": {&"team": _world.make(&"Side")}})

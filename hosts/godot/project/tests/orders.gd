extends Arena
## The reference shot's values, facts, batches and forecasts.


func test_in_the_open_a_shot_hits_three_times_in_four() -> void:
	var blind: LedgerOutcome = world.order(soldier, &"Shoot", trooper)
	expect([blind.done, blind.refusal, blind.reason], [false, &"Requirement", "no line of sight"])
	expect(world.forecast(soldier, &"Shoot", trooper).outcome.reason, "no line of sight")
	expect(world.explain(soldier, &"Shoot", trooper), [])
	world.set_fact(&"Sight", soldier, trooper, 1)
	expect([odds(&"Hit"), odds(&"Graze"), odds(&"Miss")], [0.75, 0.1, 0.15])
	expect(world.forecast(soldier, &"Shoot", trooper).exact_odds.values(), ["3/4", "1/10", "3/20"])


func test_range_and_cover_lower_the_odds() -> void:
	world.set_place(trooper, Vector2(7, 0))
	world.set_fact(&"Sight", 0, 0, 1)
	world.set_fact(&"Cover", soldier, trooper, 1)
	expect([odds(&"Hit"), odds(&"Miss")], [0.43, 0.47])
	var table: Dictionary = world.explain(soldier, &"Shoot", trooper)[0]
	var terms: Array = table["bands"][0]["terms"]
	expect([table["out_of"], table["bands"][0]["bound"], table["bands"][2]["bound"]], [100, 43.0, INF])
	expect(terms.map(func(term: Dictionary) -> float: return term["value"]), [75.0, 0.0, -20.0, -12.0])
	world.set_fact(&"Cover", soldier, trooper, 2)
	expect(odds(&"Hit"), 0.23)


func test_a_sure_hit_deals_four_and_spends_the_action() -> void:
	var dummy: int = make(&"Dummy", aliens, 3)
	world.set_fact(&"Sight", soldier, dummy, 1)
	expect(world.check(soldier, &"Shoot", dummy).done)
	expect(world.order(soldier, &"Shoot", dummy).band, &"Hit")
	expect(world.get_last_bands(), [&"Hit"])
	expect([world.get_pool(dummy, &"Health"), world.get_pool(soldier, &"Actions")], [16.0, 0.0])
	expect(world.order(soldier, &"Shoot", dummy).refusal, &"CannotAfford")


func test_an_order_wins_over_a_callable_and_that_over_the_table() -> void:
	world.set_fact_callable(&"Sight", func(_a: int, _b: int, _from: Vector2, _to: Vector2) -> bool: return true)
	world.set_fact(&"Cover", 0, trooper, 1)
	world.set_fact_callable(&"Cover", _cover_past_five)
	expect(odds(&"Hit"), 0.55)
	world.set_place(trooper, Vector2(7, 0))
	expect([odds(&"Hit"), odds(&"Hit", {"facts": {&"Cover": 0}})], [0.23, 0.63])
	world.clear_fact(&"Cover")
	expect(world.get_fact(&"Cover", soldier, trooper), 0.0)


func test_choices_carry_their_refusals() -> void:
	var far: int = make(&"Trooper", aliens, 10)
	world.set_fact(&"Sight", 0, 0, 1)
	var choices: Array[Dictionary] = world.get_choices(soldier)
	var outcomes: Array[LedgerOutcome] = [choices[0]["outcome"], choices[1]["outcome"]]
	expect([choices.size(), choices[0]["ability"], choices[1]["target"]], [2, &"Shoot", far])
	expect([outcomes[0].done, outcomes[1].refusal], [true, &"OutOfRange"])


func test_a_batch_gives_what_single_orders_give() -> void:
	var actors: PackedInt64Array = []
	var targets: PackedInt64Array = []
	var sight: Array[bool] = []
	for index: int in 40:
		actors.append(make(&"Soldier", squad, index % 3))
		targets.append(make(&"Trooper", aliens, 5))
		sight.append(index % 5 != 0)
	var columns: Dictionary = {"targets": targets, "facts": {"Sight": sight}}
	var forecasts: Array[LedgerForecast] = world.forecast_batch(actors, &"Shoot", columns)
	expect([forecasts[0].outcome.done, forecasts[1].odds[&"Hit"], forecasts[3].odds[&"Hit"]], [false, 0.75, 0.71])

	var single: LedgerWorld = world.duplicate()
	world.set_logging(LedgerWorld.LOGGING_OFF)
	var outcomes: Array[LedgerOutcome] = world.order_batch(actors, &"Shoot", columns)
	for index: int in 40:
		var outcome: LedgerOutcome = single.order(
			actors[index], &"Shoot", targets[index], {facts = {Sight = sight[index]}}
		)
		expect([outcomes[index].done, outcomes[index].band], [sight[index], outcome.band])
	expect(world.get_state_hash(), single.get_state_hash())

	var bombardier: int = make(&"Bombardier", squad, 0)
	outcomes = world.order_batch([bombardier, bombardier], &"Bomb", {"points": [Vector2(9, 0), Vector2i(4, 0)]})
	expect([outcomes[0].refusal, outcomes[1].done], [&"OutOfRange", true])


func test_measures_have_distributions() -> void:
	world.set_fact(&"Sight", 0, 0, 1)
	world.set_pool(trooper, &"Health", 4)
	var health: LedgerMeasure = LedgerMeasure.pool(trooper, &"Health")
	var left: LedgerForecast = world.forecast_measure(health, soldier, &"Shoot", trooper)
	expect([left.odds, left.mean, left.exact_mean], [{0.0: 0.75, 2.0: 0.1, 4.0: 0.15}, 0.8, "4/5"])
	expect(world.forecast_measure(LedgerMeasure.entered(&"Graze"), soldier, &"Shoot", trooper).mean, 0.1)

	var bombardier: int = make(&"Bombardier", squad, 0)
	var mean: Callable = func(measure: LedgerMeasure) -> float:
		return world.forecast_measure(measure, bombardier, &"Bomb", Vector2(4, 0)).mean
	expect(mean.call(LedgerMeasure.dead(trooper)), 0.25)
	expect(mean.call(LedgerMeasure.stacks(trooper, &"Burning")), 0.75)
	expect(mean.call(LedgerMeasure.stat(trooper, &"Defense")), -3.75)

	expect(world.forecast_bounds(health, bombardier, &"Bomb", trooper), {"low": 0.75, "high": 0.75})
	world.set_forecast_limits(1, 1)
	expect(world.forecast_bounds(health, bombardier, &"Bomb", trooper), {"low": 0.0, "high": 1.0})
	expect(world.forecast_measure(health, bombardier, &"Bomb", trooper).too_wide)
	var estimate: Dictionary = world.sample(health, 2000, 1, bombardier, &"Bomb", trooper)
	expect(estimate["trials"] == 2000 and estimate["margin"] < 0.1 and absf(estimate["mean"] - 1.5) < 0.1)


static func _cover_past_five(_from: int, _to: int, _from_place: Vector2, to_place: Vector2) -> Variant:
	if to_place.x > 5:
		return 2
	return null

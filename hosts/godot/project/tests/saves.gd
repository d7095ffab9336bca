extends Arena
## Saves, rollback, diffs and hot reload.


func test_a_save_and_a_rollback_repeat_the_draws() -> void:
	var rules: LedgerBundle = load("res://fixtures/arena.lbc")
	world.set_fact(&"Sight", 0, 0, 1)
	var snapshot: LedgerWorld = world.duplicate()
	var loaded: LedgerWorld = LedgerWorld.open(rules, world.save())["world"]
	var band: StringName = world.order(soldier, &"Shoot", trooper).band
	expect(loaded.order(soldier, &"Shoot", trooper).band, band)
	expect([loaded.get_state_hash() == world.get_state_hash(), snapshot.diff(world).is_empty()], [true, false])
	expect([world.copy_from(snapshot), world.copy_from(world)], [true, true])
	expect([snapshot.diff(world), world.diff(world)], [{}, {}])
	expect(world.order(soldier, &"Shoot", trooper).band, band)
	loaded.reseed(8)
	expect(loaded.get_state_hash() != world.get_state_hash())
	expect_error(LedgerWorld.open(rules, world.save().slice(0, -1)), "cut short")


func test_a_diff_names_the_field() -> void:
	var other: LedgerWorld = world.duplicate()
	world.set_pool(trooper, &"Health", 4)
	other.set_pool(trooper, &"Health", 1)
	var difference: Dictionary = world.diff(other)
	difference.erase("text")
	expect(difference, {"unit": trooper, "field": "Health", "value": "4", "other_value": "1"})


func test_a_live_world_moves_to_new_rules() -> void:
	world = LedgerWorld.create(load("res://fixtures/old.ledger"), 0)
	var patched: LedgerBundle = load("res://fixtures/new.ledger")
	var scout: int = world.make(&"Scout")
	var drone: int = world.make(&"Drone")
	expect_error(world.reload(patched), "Drone")
	expect(world.get_stat(scout, &"Luck"), 1.0)
	world.unmake(drone)
	var before: LedgerWorld = world.duplicate()
	var patch: Dictionary = world.reload(patched)
	expect(patch["added"], [{"kind": "stat", "name": &"Zeal"}])
	expect([len(patch["dropped"]), patch["old_rate"], patch["new_rate"]], [2, 10, 20])
	expect([world.get_stat(scout, &"Aim"), world.get_stat(scout, &"Zeal")], [70.0, 2.0])
	world.copy_from(before)
	expect([world.get_stat(scout, &"Aim"), world.get_stat(scout, &"Luck")], [60.0, 1.0])


func test_a_bundle_loads_in_the_background() -> void:
	ResourceLoader.load_threaded_request("res://fixtures/new.ledger")
	var rules: LedgerBundle = ResourceLoader.load_threaded_get("res://fixtures/new.ledger")
	expect(rules.get_rate(), 20)

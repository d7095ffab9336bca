extends Player
## Plays the demo with the mouse.


func test_hovering_shows_the_odds_and_clicking_shoots() -> void:
	await start()
	var battle: Battle = _game.battle
	var shooter: int = battle.unit_at(Vector2i(3, 5))
	var target: int = battle.unit_at(Vector2i(11, 4))
	click(Vector2i(3, 5))
	point_at(Vector2i(11, 4))
	expect(_game.odds_panel.forecast.odds[&"Hit"], 0.39)
	expect(_game.odds_panel.terms.map(func(term: Dictionary) -> float: return term["value"]), [75.0, 0.0, -20.0, -16.0])

	var before: int = battle.world.get_state_hash()
	click(Vector2i(11, 4))
	var left: float = {&"Hit": 1.0, &"Graze": 3.0, &"Miss": 5.0}[battle.world.get_last_bands()[0]]
	expect(
		[battle.world.get_pool(target, &"Health"), battle.world.get_pool(battle.weapon_of(shooter), &"Ammo")],
		[left, 3.0]
	)
	_game.undo()
	expect(battle.world.get_state_hash(), before)
	click(Vector2i(3, 5))
	click(Vector2i(5, 4))
	expect(battle.cell_of(shooter), Vector2i(5, 4))
	_game.free()


func test_a_button_arms_a_grenade_and_a_click_throws_it() -> void:
	await start()
	var grenadier: int = _game.battle.unit_at(Vector2i(2, 2))
	var medic: int = _game.battle.unit_at(Vector2i(3, 8))
	click(Vector2i(2, 2))
	press("Grenade")
	click(Vector2i(3, 8))
	expect(_game.battle.world.get_zone(grenadier, &"Pack").size(), 1)
	expect(_game.battle.world.get_pool(medic, &"Health") <= 4)
	click(Vector2i(3, 8))
	press("Hunker")
	expect(_game.battle.world.get_stacks(medic, &"Hunkered"), 1)
	_game.free()


func test_a_button_has_a_tooltip_and_an_area_has_a_preview() -> void:
	await start()
	var medic: int = _game.battle.unit_at(Vector2i(3, 8))
	click(Vector2i(2, 2))
	_game.action_bar.hovered.emit(&"Grenade")
	expect(Array(_game.odds_panel.lines.slice(2)), ["Costs 2 Actions", "Reaches 6 cells"])
	_game.action_bar.hovered.emit(&"")
	press("Grenade")
	point_at(Vector2i(11, 4))
	expect(_game.odds_panel.lines[0], "3 cells too far")
	point_at(Vector2i(3, 8))
	expect(Array(_game.board.effects[medic]), ["-4 Health"])
	click(Vector2i(3, 8))
	click(Vector2i(2, 2))
	_game.action_bar.hovered.emit(&"Grenade")
	expect(_game.odds_panel.lines[-1], "Needs 1 Actions, has 0")
	_game.free()


func test_hovering_a_cell_shows_the_odds_from_there() -> void:
	await start()
	var before: int = _game.battle.world.get_state_hash()
	click(Vector2i(3, 5))
	var from_here: Dictionary = _game.board.hit_odds
	point_at(Vector2i(5, 4))
	var from_there: Dictionary = _game.board.hit_odds
	expect(from_there != from_here and _game.battle.world.get_state_hash() == before)
	click(Vector2i(5, 4))
	expect(_game.board.hit_odds, from_there)
	_game.free()


func test_the_log_tells_who_healed_and_what_was_wasted() -> void:
	await start()
	_game.battle.world.take(_game.battle.unit_at(Vector2i(3, 8)), &"Health", 1)
	click(Vector2i(3, 8))
	press("Medkit")
	click(Vector2i(3, 8))
	expect(_game.combat_log.get_parsed_text(), "Medic: Medkit at Medic\n    Medic heals Medic for 1, with 3 to spare")
	_game.free()


func test_a_battle_is_played_to_its_end() -> void:
	await start()
	var battle: Battle = _game.battle
	while battle.winner() == 0 and battle.round_number < 40:
		for unit: int in battle.living(battle.squad):
			while battle.act_alone(unit):
				pass
		if battle.winner() == 0:
			await _game.end_turn()
	expect(battle.winner() != 0 and battle.round_number > 2)
	await _game.end_turn()
	expect(_game.battle.round_number, 1)
	_game.free()

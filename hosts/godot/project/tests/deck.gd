extends Suite
## Plays the deck-builder through its buttons.

var _game: Deck


func test_hovering_shows_the_odds_and_clicking_plays_the_card() -> void:
	await _start()
	var moth: int = _game.road.foes()[1]
	expect(_button(_game.foes, "Moth").text.ends_with("Next: Nip, 5 to you"))
	_game.foes.get_child(1).emit_signal(&"pressed")
	_hold(&"Haymaker").mouse_entered.emit()
	expect("Moth: -7.5 Health\nMoth dies: 7%, exactly 1/14" in _game.odds.text)
	_hold(&"Jab").pressed.emit()
	expect(
		[_game.road.world.get_pool(moth, &"Health"), _game.road.world.get_pool(_game.road.hero, &"Energy")], [8.0, 2.0]
	)
	_game.free()


func test_a_question_is_shown_and_its_answer_ends_the_order() -> void:
	await _start()
	_hold(&"DigIn").pressed.emit()
	expect([_game.prompt.text, _game.answers.get_child_count()], ["How much Energy?", 3])
	expect(_button(_game.hand, "Dig In").disabled)
	expect(_button(_game.hand, "Dig In").text.ends_with("Gain 6 Guard for each Energy that you spend."))
	_button(_game.answers, "2").pressed.emit()
	expect([_game.prompt.text, _game.road.world.get_pool(_game.road.hero, &"Guard")], ["", 12.0])
	_hold(&"Scout").pressed.emit()
	expect([_game.prompt.text, _game.answers.get_child_count()], ["Keep which card?", 3])
	var kept: int = _game.road.question["candidates"][2]
	_game.answers.get_child(2).emit_signal(&"pressed")
	expect(_game.road.world.get_zone_of(kept), &"Hand")
	_game.free()


func test_a_run_is_played_to_its_end() -> void:
	await _start()
	for _click: int in 2000:
		if _game.road.is_over():
			break
		var buttons: Array[Node] = _game.answers.get_children() + _game.hand.get_children()
		buttons.append(_button(_game, "End turn"))
		var first: Button = buttons.filter(func(button: Button) -> bool: return not button.disabled)[0]
		first.mouse_entered.emit()
		first.pressed.emit()
	expect(_game.road.is_over() and _game.road.fight > 1)
	_button(_game.answers, "New run").pressed.emit()
	expect(_game.road.fight, 0)
	_game.free()


func _start() -> void:
	var tree: SceneTree = Engine.get_main_loop()
	var scene: PackedScene = load("res://demo/deck.tscn")
	_game = scene.instantiate()
	_game.draws_seed = 3
	tree.root.add_child(_game)
	await tree.process_frame


## Puts a new card in the hand.
func _hold(card: StringName) -> Button:
	_game.road.world.make(card, {"owner": _game.road.hero, "in": &"Hand"})
	_game.refresh()
	return _button(_game.hand, card.capitalize())


func _button(row: Node, words: String) -> Button:
	for button: Button in row.find_children("*", "Button", true, false):
		if button.text.begins_with(words):
			return button
	return null

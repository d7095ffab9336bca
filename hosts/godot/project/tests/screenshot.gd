extends Player
## Takes the pictures in the docs.


## The second round, with the mouse on an alien.
func test_take_the_picture_of_the_battle() -> void:
	await start()
	click(Vector2i(3, 5))
	click(Vector2i(11, 4))
	await _game.end_turn()
	click(Vector2i(3, 5))
	point_at(_game.battle.cell_of(_game.board.hit_odds.keys()[1]))
	await _take("godot-demo.png", _game)


## A grenade about to be thrown.
func test_take_the_picture_of_an_area() -> void:
	await start()
	await _game.end_turn()
	await _game.end_turn()
	click(Vector2i(2, 2))
	press("Grenade")
	var best: Array = [0, Vector2i.ZERO]
	for cell: Vector2i in _game.board.lit:
		point_at(cell)
		best = [_game.board.effects.size(), cell] if _game.board.effects.size() > best[0] else best
	point_at(best[1])
	await _take("godot-area.png", _game)


## The third fight, at a question.
func test_take_the_picture_of_the_cards() -> void:
	var scene: PackedScene = load("res://demo/deck.tscn")
	var deck: Deck = scene.instantiate()
	deck.draws_seed = 3
	_tree.root.add_child(deck)
	for _fight: int in 2:
		for foe: int in deck.road.foes():
			deck.road.world.deal(foe, 99)
		deck.road.end_turn()
		deck.road.play({"ability": &"Pray", "target": null, "options": {}})
	var scout: int = deck.road.world.make(&"Scout", {"owner": deck.road.hero, "in": &"Hand"})
	deck.road.play(deck.road.order_for(scout, 0))
	deck.refresh()
	await _take("godot-deck.png", deck)


func _take(file: String, scene: Node) -> void:
	await _tree.create_timer(2).timeout
	await RenderingServer.frame_post_draw
	expect(_tree.root.get_texture().get_image().save_png(OS.get_environment("PICTURES").path_join(file)), OK)
	scene.free()

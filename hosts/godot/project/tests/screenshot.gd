extends Player
## Takes the picture in the docs: the second round, with the mouse on an alien.


func test_take_the_picture() -> void:
	await start()
	click(Vector2i(3, 5))
	click(Vector2i(11, 4))
	await _game.end_turn()
	click(Vector2i(3, 5))
	point_at(_game.battle.cell_of(_game.board.hit_odds.keys()[1]))
	await _tree.create_timer(2).timeout
	await RenderingServer.frame_post_draw
	expect(_tree.root.get_texture().get_image().save_png(OS.get_environment("PICTURE")), OK)
	_game.free()

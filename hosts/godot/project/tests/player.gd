class_name Player
extends Suite
## Starts the demo, and moves and clicks the mouse in it.

var _tree: SceneTree = Engine.get_main_loop()
var _game: Tactics


func start() -> void:
	var scene: PackedScene = load("res://demo/main.tscn")
	_game = scene.instantiate()
	_game.draws_seed = 3
	_game.pause = 0
	_tree.root.add_child(_game)
	await _tree.process_frame


func point_at(cell: Vector2i) -> void:
	_send(InputEventMouseMotion.new(), cell)


func click(cell: Vector2i) -> void:
	for is_down: bool in [true, false]:
		var button: InputEventMouseButton = InputEventMouseButton.new()
		button.button_index = MOUSE_BUTTON_LEFT
		button.pressed = is_down
		_send(button, cell)


func press(label: String) -> void:
	for button: Button in _game.find_children("*", "Button", true, false):
		if button.text == label and button.visible and not button.disabled:
			button.pressed.emit()


func _send(event: InputEventMouse, cell: Vector2i) -> void:
	event.position = _game.board.global_position + _game.board.centre_of(cell)
	_tree.root.push_input(event, true)

class_name Ink
extends RefCounted
## The demo's colours, and what it draws most.

const TEXT: Color = Color("e8edf5")
const FAINT: Color = Color("8793a8")
const PANEL: Color = Color("1a202c")
const LINE: Color = Color("2f394b")
const DARK: Color = Color("10141b")
const SQUAD: Color = Color("58b4f5")
const ALIEN: Color = Color("f2636f")
const GOOD: Color = Color("5fd69a")
const AMBER: Color = Color("f5c25b")


static func box(canvas: CanvasItem, rect: Rect2, colour: Color, radius: int) -> void:
	var style: StyleBoxFlat = StyleBoxFlat.new()
	style.bg_color = colour
	style.set_corner_radius_all(radius)
	canvas.draw_style_box(style, rect)


## Text on a baseline. `anchor` is 0 if it starts at the point, 0.5 if it is centred and 1 if it ends there.
static func text(canvas: CanvasItem, at: Vector2, words: String, size: int, colour: Color, anchor: float = 0) -> void:
	var font: Font = ThemeDB.fallback_font
	var width: float = font.get_string_size(words, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x
	canvas.draw_string(
		font, (at - Vector2(width * anchor, 0)).round(), words, HORIZONTAL_ALIGNMENT_LEFT, -1, size, colour
	)


static func percent(odds: float) -> String:
	return "%d%%" % roundi(100 * odds)


static func number(value: float) -> String:
	return String.num(value, 2).trim_suffix(".0")


static func add_button(row: Node, label: String, action: Callable) -> Button:
	var button: Button = Button.new()
	button.text = label
	button.focus_mode = Control.FOCUS_NONE
	button.pressed.connect(action)
	row.add_child(button)
	return button

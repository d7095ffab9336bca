class_name ActionBar
extends HBoxContainer
## A button for each ability that a unit has now.

signal chosen(ability: StringName)
## Empty once the mouse has left.
signal hovered(ability: StringName)

## Those that the board's clicks give, or that only a rule does.
const HIDDEN: Array[StringName] = [
	TacticsNames.Ability.MOVE, TacticsNames.Ability.SHOOT, TacticsNames.Ability.REACTION_SHOT
]

var _buttons: Dictionary[StringName, Button] = {}


func show_unit(world: LedgerWorld, unit: int, is_open: bool) -> void:
	for button: Button in _buttons.values():
		button.hide()
	for ability: StringName in world.get_abilities(unit):
		if ability not in HIDDEN:
			var button: Button = _button_for(ability)
			button.show()
			button.disabled = not (is_open and OrderWords.is_on_offer(world.quote(unit, ability)))


func _button_for(ability: StringName) -> Button:
	if ability not in _buttons:
		var button: Button = Ink.add_button(self, ability.capitalize(), chosen.emit.bind(ability))
		button.mouse_entered.connect(hovered.emit.bind(ability))
		button.mouse_exited.connect(hovered.emit.bind(&""))
		_buttons[ability] = button
	return _buttons[ability]

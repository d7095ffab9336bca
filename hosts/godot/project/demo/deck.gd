class_name Deck
extends Control
## Plays content/deck: shows the foes and the hand, asks the rules' questions, and gives a card's odds on hover.

const RULES: String = "res://demo/rules/deck/deck.ledger"
const HELP: String = "Click a foe to aim at it.\nHover a card for its odds; click to play it."

## 0 for another run each time.
@export var draws_seed: int = 0

var road: Road

var _aimed_at: int
var _end_button: Button

@onready var odds: RichTextLabel = $Odds
@onready var prompt: Label = $Prompt
@onready var hand: Container = $Hand
@onready var answers: Container = $Answers
@onready var foes: Container = $Foes
@onready var _headline: Label = $Headline
@onready var _status: Label = $Status


func _ready() -> void:
	_end_button = Ink.add_button($Commands, "End turn", _then_refresh(func() -> void: road.end_turn()))
	Ink.add_button($Scenes, "Tactics", get_tree().change_scene_to_file.bind("res://demo/main.tscn"))
	_start()
	refresh()


func refresh() -> void:
	for row: Container in [foes, hand, answers]:
		for button: Node in row.get_children():
			row.remove_child(button)
			button.queue_free()
	var living: Array[int] = road.foes()
	var is_open: bool = road.question.is_empty() and not road.is_over() and not living.is_empty()
	if _aimed_at not in living and not living.is_empty():
		_aimed_at = living[0]
	for foe: int in living:
		var button: Button = Ink.add_button(foes, DeckWords.foe(road, foe), _then_refresh(_aim.bind(foe)))
		button.custom_minimum_size.x = 240
		button.modulate = Ink.ALIEN.lightened(0.5) if foe == _aimed_at else Ink.FAINT
	for card: int in road.world.get_zone(road.hero, DeckNames.Zone.HAND):
		_show_card(card, is_open)
	_show_prompt()
	_show_hero()
	_end_button.disabled = not is_open
	_headline.text = "Fight %d of %d" % [road.fight + 1, Road.FIGHTS.size()]
	odds.text = HELP


func _start() -> void:
	road = Road.new(load(RULES), draws_seed if draws_seed != 0 else randi())


func _aim(foe: int) -> void:
	_aimed_at = foe


func _show_card(card: int, is_open: bool) -> void:
	var order: Dictionary = road.order_for(card, _aimed_at) if is_open else {}
	var button: Button = Ink.add_button(hand, DeckWords.card(road, card), _then_refresh(road.play.bind(order)))
	button.custom_minimum_size.x = 116
	button.autowrap_mode = TextServer.AUTOWRAP_WORD
	button.add_theme_font_size_override(&"font_size", 14)
	button.disabled = true
	if not order.is_empty():
		button.disabled = road.world.check(road.hero, order["ability"], order["target"], order["options"]).refused
		button.mouse_entered.connect(func() -> void: odds.text = DeckWords.odds(road, order))


func _show_prompt() -> void:
	prompt.text = ""
	if road.is_over():
		prompt.text = "The road is lit" if road.world.is_alive(road.hero) else "Your lamp goes out"
		Ink.add_button(answers, "New run", _then_refresh(_start))
	elif not road.question.is_empty():
		_show_question(road.question)
	elif road.foes().is_empty():
		prompt.text = "The fight is won"
		for reward: StringName in Road.REWARDS:
			var order: Dictionary = {"ability": reward, "target": null, "options": {}}
			Ink.add_button(answers, DeckWords.REWARDS[reward], _then_refresh(road.play.bind(order)))


func _show_question(question: Dictionary) -> void:
	prompt.text = DeckWords.QUESTIONS.get(question["name"], question["name"])
	if question.has("lowest"):
		for number: int in range(question["lowest"], question["highest"] + 1):
			Ink.add_button(answers, str(number), _then_refresh(road.answer.bind(float(number))))
	for candidate: Variant in question["candidates"]:
		var label: String = (
			DeckWords.name_of(road.world, candidate) if candidate is int else "Yes" if candidate else "No"
		)
		Ink.add_button(answers, label, _then_refresh(road.answer.bind(candidate)))


func _show_hero() -> void:
	var parts: PackedStringArray = DeckWords.fighter(road.world, road.hero)
	for zone: StringName in [DeckNames.Zone.DECK, DeckNames.Zone.DISCARD, DeckNames.Zone.BURNT]:
		parts.append("%s %d" % [zone, road.world.get_zone(road.hero, zone).size()])
	_status.text = "     ".join(parts) + "\n"
	for thing: int in (
		road.world.get_zone(road.hero, DeckNames.Zone.RELICS) + road.world.get_zone(road.hero, DeckNames.Zone.LIT)
	):
		_status.text += DeckWords.name_of(road.world, thing) + "     "


func _then_refresh(action: Callable) -> Callable:
	return func() -> void:
		action.call()
		refresh()

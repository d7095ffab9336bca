class_name Road
extends RefCounted
## A run of the deck-builder: the world, which fight it is, and the order that waits for an answer.

const FIGHTS: Array[Array] = [
	[DeckNames.Archetype.MOTH, DeckNames.Archetype.MOTH],
	[DeckNames.Archetype.HOUND],
	[DeckNames.Archetype.SWEEPER, DeckNames.Archetype.MOTH],
	[DeckNames.Archetype.MILESTONE, DeckNames.Archetype.HOUND],
	[DeckNames.Archetype.TOLLKEEPER],
	[DeckNames.Archetype.SNUFFER]
]
## What the hero may do once after each fight.
const REWARDS: Array[StringName] = [DeckNames.Ability.TRADE, DeckNames.Ability.PRAY, DeckNames.Ability.REST]

var world: LedgerWorld
var hero: int
var fight: int = -1
## What the last order stopped at; empty if it ran to its end.
var question: Dictionary = {}

var _dark: int
## The order that was given last, as `get_options` lists one.
var _order: Dictionary


func _init(rules: LedgerBundle, draws_seed: int) -> void:
	world = LedgerWorld.create(rules, draws_seed)
	hero = world.make(
		DeckNames.Archetype.LAMPLIGHTER, {"with": {DeckNames.Link.TEAM: world.make(DeckNames.Archetype.SIDE)}}
	)
	_dark = world.make(DeckNames.Archetype.SIDE)
	_begin_fight()


func foes() -> Array[int]:
	var living: Array[int] = []
	for unit: int in world.get_units():
		if world.is_alive(unit) and world.get_link(unit, DeckNames.Link.TEAM) == _dark:
			living.append(unit)
	return living


func is_over() -> bool:
	return not world.is_alive(hero) or (foes().is_empty() and fight == FIGHTS.size() - 1)


## The order that plays a card, at this foe if it takes a target; empty for a card that has no ability.
func order_for(card: int, foe: int) -> Dictionary:
	for option: Dictionary in world.get_options(hero):
		if option["options"]["this"] == card and (option["target"] == null or option["target"] == foe):
			# Without the listed answers, so that the player is asked.
			return {"ability": option["ability"], "target": option["target"], "options": {"this": card}}
	return {}


## The move that a foe shows.
func next_move(foe: int) -> Dictionary:
	return world.get_options(foe)[0]


func play(order: Dictionary) -> void:
	_order = order.duplicate(true)
	var options: Dictionary = _order["options"]
	options.merge({"asking": true, "answers": {}})
	_give_order()


func answer(value: Variant) -> void:
	var answers: Dictionary = _order["options"]["answers"]
	var earlier: Array = answers.get_or_add(question["name"], [])
	earlier.append(value)
	_give_order()


func end_turn() -> void:
	world.end_turn(hero)
	for foe: int in foes():
		if world.is_alive(hero) and world.is_alive(foe):
			world.start_turn(foe)
			var move: Dictionary = next_move(foe)
			world.order(foe, move["ability"], move["target"])
			world.end_turn(foe)
	if not foes().is_empty():
		world.start_turn(hero)
	_judge()


func _give_order() -> void:
	var outcome: LedgerOutcome = world.order(hero, _order["ability"], _order["target"], _order["options"])
	question = world.get_question() if outcome.asked else {}
	if outcome.done and _order["ability"] in REWARDS:
		_begin_fight()
	elif outcome.done:
		_judge()


func _judge() -> void:
	if foes().is_empty():
		world.raise(hero, DeckNames.Event.FIGHT_WON)


func _begin_fight() -> void:
	fight += 1
	for archetype: StringName in FIGHTS[fight]:
		world.make(archetype, {"with": {DeckNames.Link.TEAM: _dark}})
	world.start_turn(hero)

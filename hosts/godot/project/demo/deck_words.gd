class_name DeckWords
extends RefCounted
## What the deck-builder's screen says. Every number is the rules' own answer.

## By the name of the `choose`.
const QUESTIONS: Dictionary[StringName, String] = {
	DeckNames.Question.SPENT: "How much Energy?",
	DeckNames.Question.SECOND: "Whom does the second blow strike?",
	DeckNames.Question.DISCARDED: "Discard which card?",
	DeckNames.Question.KEPT: "Keep which card?",
	DeckNames.Question.RECALLED: "Take back which card?",
	DeckNames.Question.HONED: "Upgrade which card?",
	DeckNames.Question.MENDED: "Upgrade which card?",
	DeckNames.Question.BURNT: "Exhaust which card?",
	DeckNames.Question.BLEED: "Pay with health to draw more?",
	DeckNames.Question.BOUGHT: "Add which card to the deck?",
}
const REWARDS: Dictionary[StringName, String] = {
	DeckNames.Ability.TRADE: "Take a card",
	DeckNames.Ability.PRAY: "Take a relic",
	DeckNames.Ability.REST: "Rest and upgrade a card"
}


static func name_of(world: LedgerWorld, unit: int) -> String:
	return world.get_archetype(unit).capitalize() + ("+" if world.get_stat(unit, DeckNames.Stat.LEVEL) > 0 else "")


static func card(road: Road, thing: int) -> String:
	var world: LedgerWorld = road.world
	var text: LedgerText = world.get_unit_text(thing)
	if text == null:
		text = world.get_ability_text(road.hero, world.get_archetype(thing), null, {"this": thing})
	return "%s\nCost %d\n\n%s" % [name_of(world, thing), world.get_stat(thing, DeckNames.Stat.COST), text.text]


static func fighter(world: LedgerWorld, unit: int) -> PackedStringArray:
	var parts: PackedStringArray = [name_of(world, unit)]
	parts.append(
		(
			"%s %d/%d"
			% [
				DeckNames.Pool.HEALTH,
				world.get_pool(unit, DeckNames.Pool.HEALTH),
				world.get_pool_max(unit, DeckNames.Pool.HEALTH)
			]
		)
	)
	for pool: StringName in [DeckNames.Pool.GUARD, DeckNames.Pool.ENERGY]:
		if world.get_pool(unit, pool) > 0:
			parts.append("%s %d" % [pool, world.get_pool(unit, pool)])
	for status: Dictionary in world.get_statuses(unit):
		parts.append("%s %d" % [status["status"], status["stacks"]])
	return parts


static func foe(road: Road, unit: int) -> String:
	var world: LedgerWorld = road.world
	var words: String = "\n".join(fighter(world, unit))
	if road.is_over():
		return words
	var harm: float = -_change(world, unit, road.next_move(unit), road.hero, DeckNames.Pool.HEALTH)
	words += "\n\nNext: " + name_of(world, world.get_zone(unit, DeckNames.Zone.NEXT)[0])
	return words + (", %s to you" % Ink.number(harm) if harm > 0 else "")


## What an order would do, with the default for each question.
static func odds(road: Road, order: Dictionary) -> String:
	var world: LedgerWorld = road.world
	var quote: Dictionary = world.quote(road.hero, order["ability"], order["target"], order["options"])
	var outcome: LedgerOutcome = quote["outcome"]
	if not outcome.done:
		return OrderWords.why(quote)
	var lines: PackedStringArray = []
	for unit: int in road.foes() + [road.hero]:
		var who: String = "You" if unit == road.hero else name_of(world, unit)
		for pool: StringName in [DeckNames.Pool.HEALTH, DeckNames.Pool.GUARD, DeckNames.Pool.ENERGY]:
			var change: float = _change(world, road.hero, order, unit, pool)
			if change != 0:
				lines.append("%s: %s%s %s" % [who, "+" if change > 0 else "", Ink.number(change), pool])
		var death: LedgerForecast = _forecast(world, road.hero, order, LedgerMeasure.dead(unit))
		if death.mean > 0:
			lines.append("%s dies: %s, exactly %s" % [who, Ink.percent(death.mean), death.exact_mean])
	var hand: LedgerForecast = _forecast(world, road.hero, order, LedgerMeasure.zone(road.hero, DeckNames.Zone.HAND))
	lines.append("Cards in hand afterwards: " + Ink.number(hand.mean))
	return "On average\n\n" + "\n".join(lines)


static func _change(world: LedgerWorld, actor: int, order: Dictionary, unit: int, pool: StringName) -> float:
	return _forecast(world, actor, order, LedgerMeasure.pool(unit, pool)).mean - world.get_pool(unit, pool)


static func _forecast(world: LedgerWorld, actor: int, order: Dictionary, measure: LedgerMeasure) -> LedgerForecast:
	return world.forecast_measure(measure, actor, order["ability"], order["target"], order["options"])

class_name OrderWords
extends RefCounted
## What the screen says of an order, in any game: it knows no name and no number of the rules.


## Its text, its costs, its range and its cooldown, and why it can't be given, if no target would help.
static func tooltip(world: LedgerWorld, actor: int, ability: StringName) -> PackedStringArray:
	var quote: Dictionary = world.quote(actor, ability)
	var text: LedgerText = world.get_ability_text(actor, ability)
	var lines: PackedStringArray = [] if text == null else [text.text, ""]
	for cost: Dictionary in quote["costs"]:
		lines.append("Costs %s %s" % [Ink.number(cost["amount"]), cost["pool"]])
	if quote["range"] != INF:
		lines.append("Reaches " + _counted(quote["range"], "cell"))
	if quote["cooldown"]["turns"] + quote["cooldown"]["ticks"] > 0:
		lines.append("Cools down for " + _duration(quote["cooldown"]))
	if not is_on_offer(quote):
		lines.append_array(["", why(quote)])
	return lines


## An order that needs a target is refused without one, and may be on offer all the same.
static func is_on_offer(quote: Dictionary) -> bool:
	var outcome: LedgerOutcome = quote["outcome"]
	return outcome.refusal in [&"", &"BadTarget"] and _shortfalls(quote).is_empty()


## A refusal, with its numbers.
static func why(quote: Dictionary) -> String:
	var outcome: LedgerOutcome = quote["outcome"]
	var words: String = outcome.reason if outcome.reason != "" else outcome.refusal.capitalize().to_lower()
	if outcome.refusal == &"OutOfRange":
		words = _counted(quote["distance"] - quote["range"], "cell") + " too far"
	elif outcome.refusal == &"OnCooldown":
		words = "ready in " + _duration(quote["cooldown_left"])
	elif outcome.refusal == &"Blocked" and quote["blocker"]["status"] != &"":
		words = "blocked by " + quote["blocker"]["status"]
	elif outcome.refusal in [&"CannotAfford", &"BadTarget"] and not _shortfalls(quote).is_empty():
		words = _shortfalls(quote)[0]
	return words.left(1).to_upper() + words.substr(1)


## What may happen to each unit, from `forecast_effects`. Changes to pools and stats are means.
static func effects(all: Array[Dictionary]) -> Dictionary[int, PackedStringArray]:
	var by_unit: Dictionary[int, PackedStringArray] = {}
	for effect: Dictionary in all:
		var after: LedgerForecast = effect["forecast"]
		var change: float = after.mean - effect["now"]
		var words: String = "%s%s %s" % ["+" if change > 0 else "", Ink.number(change), effect["name"]]
		if effect["kind"] == "dead":
			words = "dies %s" % Ink.percent(after.mean)
		var listed: PackedStringArray = by_unit.get(effect["unit"], PackedStringArray())
		listed.append(words)
		by_unit[effect["unit"]] = listed
	return by_unit


static func _shortfalls(quote: Dictionary) -> PackedStringArray:
	var lines: PackedStringArray = []
	for cost: Dictionary in quote["costs"]:
		if not cost["is_affordable"]:
			lines.append("needs %s %s, has %s" % [Ink.number(cost["amount"]), cost["pool"], Ink.number(cost["held"])])
	return lines


static func _duration(left: Dictionary) -> String:
	return _counted(left["turns"], "turn") if left["turns"] > 0 else _counted(left["ticks"], "tick")


static func _counted(count: float, noun: String) -> String:
	return "%s %s%s" % [Ink.number(count), noun, "" if count == 1 else "s"]

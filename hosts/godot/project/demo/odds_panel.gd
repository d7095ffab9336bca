class_name OddsPanel
extends Control
## A shot's odds and their reasons. Every number here is the rules' own answer; the demo computes none.

const MARGIN: float = 22
const BAND_COLOURS: Dictionary[StringName, Color] = {&"Hit": Ink.GOOD, &"Graze": Ink.AMBER}
## A player's words for the designer's terms, by how they start. Any other is shown as it is written.
const TERM_NAMES: Dictionary[String, String] = {
	"holder.Aim": "Aim",
	"target.Defense": "Defense",
	"CoverPenalty": "Cover",
	"RangePenalty": "Range",
}

## The shot that is shown, or null.
var forecast: LedgerForecast
var terms: Array[Dictionary] = []

var _title: String
var _mean_damage: float
var _kill_odds: float


func _draw() -> void:
	Ink.box(self, Rect2(Vector2.ZERO, size), Ink.PANEL, 8)
	Ink.text(self, Vector2(MARGIN, 38), _title, 18, Ink.TEXT)
	if forecast == null:
		Ink.text(self, Vector2(MARGIN, 68), "Click a soldier, then a lit cell to move.", 15, Ink.FAINT)
		Ink.text(self, Vector2(MARGIN, 92), "Hover an alien for the odds; click to shoot.", 15, Ink.FAINT)
	elif not forecast.outcome.done:
		Ink.text(self, Vector2(MARGIN, 76), OddsPanel.why(forecast.outcome), 22, Ink.ALIEN)
	else:
		_draw_odds()


func show_shot(world: LedgerWorld, shooter: int, target: int) -> void:
	_title = "%s shoots at %s" % [world.get_archetype(shooter), world.get_archetype(target)]
	forecast = world.forecast(shooter, &"Shoot", target)
	terms = []
	if forecast.outcome.done:
		var tables: Array[Dictionary] = world.explain(shooter, &"Shoot", target)
		# A shot that is sure to be cancelled reaches no table.
		if not tables.is_empty():
			terms = tables[0]["bands"][0]["terms"]
		var health: LedgerForecast = world.forecast_measure(
			LedgerMeasure.pool(target, &"Health"), shooter, &"Shoot", target
		)
		_mean_damage = world.get_pool(target, &"Health") - health.mean
		_kill_odds = world.forecast_measure(LedgerMeasure.dead(target), shooter, &"Shoot", target).mean
	queue_redraw()


func show_help() -> void:
	_title = "Your move"
	forecast = null
	terms = []
	queue_redraw()


static func why(outcome: LedgerOutcome) -> String:
	var words: String = outcome.reason if outcome.reason != "" else outcome.refusal.capitalize().to_lower()
	return words.left(1).to_upper() + words.substr(1)


func _draw_odds() -> void:
	var right: float = size.x - MARGIN
	Ink.text(self, Vector2(MARGIN, 102), Ink.percent(forecast.odds[&"Hit"]), 54, Ink.GOOD)
	Ink.text(self, Vector2(right, 102), "to hit, exactly %s" % forecast.exact_odds[&"Hit"], 15, Ink.FAINT, 1)

	var x: float = MARGIN
	var bands: Array = forecast.odds.keys()
	for band: StringName in bands:
		var colour: Color = BAND_COLOURS.get(band, Ink.FAINT)
		var width: float = forecast.odds[band] * (right - MARGIN + 2)
		if width > 2:
			Ink.box(self, Rect2(x, 120, width - 2, 12), colour, 3)
		x += width
		var along: float = bands.find(band) / maxf(1, bands.size() - 1)
		var words: String = "%s %s" % [band, Ink.percent(forecast.odds[band])]
		Ink.text(self, Vector2(lerpf(MARGIN, right, along), 155), words, 15, colour, along)

	var y: float = _rule(174)
	for term: Dictionary in terms:
		var value: float = term["value"]
		var colour: Color = Ink.FAINT if value == 0 else Ink.GOOD if value > 0 else Ink.ALIEN
		var words: String = ("+" if value > 0 else "") + String.num(value).trim_suffix(".0")
		var text: String = term["text"]
		y = _row(y, TERM_NAMES.get(text.get_slice(" ", 0), text), words, colour)
	y = _row(_rule(y - 11), "Damage on average", "%.2f" % _mean_damage, Ink.TEXT)
	_row(y, "Chance to kill", Ink.percent(_kill_odds), Ink.TEXT)


func _rule(y: float) -> float:
	draw_line(Vector2(MARGIN, y), Vector2(size.x - MARGIN, y), Ink.LINE)
	return y + 28


func _row(y: float, label: String, value: String, colour: Color) -> float:
	Ink.text(self, Vector2(MARGIN, y), label, 16, Ink.TEXT)
	Ink.text(self, Vector2(size.x - MARGIN, y), value, 16, colour, 1)
	return y + 27

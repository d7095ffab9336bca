class_name OddsPanel
extends Control
## A shot's odds and their reasons, a tooltip or a preview. Every number here is the rules' own answer.

const MARGIN: float = 22
const BAND_COLOURS: Dictionary[StringName, Color] = {
	TacticsNames.Band.HIT: Ink.GOOD, TacticsNames.Band.GRAZE: Ink.AMBER
}
## A player's words for the designer's terms, by a name that they hold. Any other is shown as it is written.
const TERM_NAMES: Dictionary[StringName, StringName] = {
	TacticsNames.Stat.AIM: TacticsNames.Stat.AIM,
	TacticsNames.Stat.DEFENSE: TacticsNames.Stat.DEFENSE,
	TacticsNames.Constant.COVER_PENALTY: TacticsNames.Fact.COVER,
	TacticsNames.Constant.RANGE_PENALTY: TacticsNames.Stat.RANGE,
}
const HELP: PackedStringArray = [
	"Click a soldier, then a lit cell to move.",
	"Hover a cell for the odds from there.",
	"Hover an alien for the odds; click to shoot.",
	"Hover a button for what it does.",
]

## The shot that is shown, or null.
var forecast: LedgerForecast
var terms: Array[Dictionary] = []
## What is shown where there is no shot.
var lines: PackedStringArray = []

var _title: String
var _mean_damage: float
var _kill_odds: float


func _draw() -> void:
	Ink.box(self, Rect2(Vector2.ZERO, size), Ink.PANEL, 8)
	Ink.text(self, Vector2(MARGIN, 38), _title, 18, Ink.TEXT)
	if forecast == null:
		var words: String = "\n".join(lines)
		var width: float = size.x - 2 * MARGIN
		draw_multiline_string(
			ThemeDB.fallback_font, Vector2(MARGIN, 70), words, HORIZONTAL_ALIGNMENT_LEFT, width, 15, -1, Ink.FAINT
		)
	else:
		_draw_odds()


func show_shot(world: LedgerWorld, shooter: int, target: int) -> void:
	var title: String = "%s shoots at %s" % [world.get_archetype(shooter), world.get_archetype(target)]
	show_lines(title, [OrderWords.why(world.quote(shooter, TacticsNames.Ability.SHOOT, target))])
	if world.check(shooter, TacticsNames.Ability.SHOOT, target).refused:
		return
	forecast = world.forecast(shooter, TacticsNames.Ability.SHOOT, target)
	var tables: Array[Dictionary] = world.explain(shooter, TacticsNames.Ability.SHOOT, target)
	# A shot that is sure to be cancelled reaches no table.
	if not tables.is_empty():
		terms = tables[0]["bands"][0]["terms"]
	var health: LedgerMeasure = LedgerMeasure.pool(target, TacticsNames.Pool.HEALTH)
	_mean_damage = (
		world.get_pool(target, TacticsNames.Pool.HEALTH)
		- world.forecast_measure(health, shooter, TacticsNames.Ability.SHOOT, target).mean
	)
	_kill_odds = world.forecast_measure(LedgerMeasure.dead(target), shooter, TacticsNames.Ability.SHOOT, target).mean


func show_lines(title: String, shown: PackedStringArray) -> void:
	_title = title
	lines = shown
	forecast = null
	terms = []
	queue_redraw()


func _draw_odds() -> void:
	var right: float = size.x - MARGIN
	Ink.text(self, Vector2(MARGIN, 102), Ink.percent(forecast.odds[TacticsNames.Band.HIT]), 54, Ink.GOOD)
	Ink.text(
		self, Vector2(right, 102), "to hit, exactly %s" % forecast.exact_odds[TacticsNames.Band.HIT], 15, Ink.FAINT, 1
	)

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
		y = _row(y, TERM_NAMES.get(text.get_slice(" ", 0).split(".")[-1], text), words, colour)
	y = _row(_rule(y - 11), "Damage on average", "%.2f" % _mean_damage, Ink.TEXT)
	_row(y, "Chance to kill", Ink.percent(_kill_odds), Ink.TEXT)


func _rule(y: float) -> float:
	draw_line(Vector2(MARGIN, y), Vector2(size.x - MARGIN, y), Ink.LINE)
	return y + 28


func _row(y: float, label: String, value: String, colour: Color) -> float:
	Ink.text(self, Vector2(MARGIN, y), label, 16, Ink.TEXT)
	Ink.text(self, Vector2(size.x - MARGIN, y), value, 16, colour, 1)
	return y + 27

// Copies with values, auras, declared events, cancelled orders and casts.

#include <stdlib.h>

#include "support.h"

#define SPELL_ID(kind, name) find(spells, LEDGER_KIND_##kind, name)

static LedgerBundle *spells;

// The priest stands at 0 0, out of reach of the aura of the captain at 9 0.
typedef struct {
    LedgerWorld *world;
    LedgerUnit side, priest, captain;
    LedgerOrder meteor;
} Chapel;

static void move(Chapel c, LedgerUnit unit, int x) {
    OK(ledger_unit_set_place(c.world, unit, &(LedgerPoint){N(x), 0}));
}

static LedgerUnit enlist(Chapel c, const char *archetype) {
    LedgerLinking team = {SPELL_ID(LINK, "team"), c.side};
    LedgerMaking making = {.size = sizeof making, .archetype = SPELL_ID(ARCHETYPE, archetype), .links = &team};
    making.link_count = c.side ? 1 : 0;
    LedgerUnit unit;
    OK(ledger_unit_make(c.world, &making, &unit));
    return unit;
}

static Chapel chapel(void) {
    Chapel c = {0};
    OK(ledger_world_new(spells, 1, &c.world));
    c.side = enlist(c, "Side");
    c.priest = enlist(c, "Priest");
    c.captain = enlist(c, "Captain");
    move(c, c.priest, 0);
    move(c, c.captain, 9);
    c.meteor = (LedgerOrder){
        .size = sizeof(LedgerOrder), .actor = c.priest, .ability = SPELL_ID(ABILITY, "Meteor"), .target = c.captain};
    OK(ledger_world_set_logging(c.world, LEDGER_LOGGING_DETAILS));
    return c;
}

static void apply(Chapel c, const char *status, LedgerUnit source) {
    LedgerDose dose = {.size = sizeof dose, .status = SPELL_ID(STATUS, status), .source = source};
    OK(ledger_unit_apply(c.world, c.priest, &dose));
}

static LedgerNumber priests(Chapel c, const char *name) {
    LedgerNumber amount;
    OK(ledger_unit_pool(c.world, c.priest, SPELL_ID(POOL, name), &amount));
    return amount;
}

static void a_cancelled_order_is_neither_done_nor_refused(void) {
    Chapel c = chapel();
    apply(c, "Silenced", 0);
    LedgerOutcome outcome = give(c.world, c.meteor);
    CHECK(outcome.refusal == LEDGER_REFUSAL_CANCELLED && !ledger_is_refused(outcome.refusal) && outcome.band == 0);
    SAME_TEXT(ledger_refusal_name(outcome.refusal), "Cancelled");
    CHECK(priests(c, "Mana") == N(7));
    LedgerEvent event = next_of(c.world, LEDGER_EVENT_KIND_CANCELLED);
    CHECK(event.unit == c.priest && event.ability == c.meteor.ability);

    LedgerUnit actors[] = {c.priest, c.captain, c.side}, targets[] = {c.captain, c.priest, c.priest};
    LedgerBatch batch = {
        .size = sizeof batch, .ability = c.meteor.ability, .count = 3, .actors = actors, .targets = targets};
    LedgerOutcome outcomes[3];
    OK(ledger_world_set_logging(c.world, LEDGER_LOGGING_OFF));
    OK(ledger_order_batch(c.world, &batch, outcomes));
    CHECK(outcomes[0].refusal == LEDGER_REFUSAL_CANCELLED && outcomes[1].refusal == LEDGER_REFUSAL_NONE);
    CHECK(!ledger_is_refused(outcomes[1].refusal) && ledger_is_refused(outcomes[2].refusal));
    OK(ledger_free(c.world));
}

static void an_event_is_raised_with_values(void) {
    Chapel c = chapel();
    LedgerId healed = SPELL_ID(EVENT, "Healed");
    LedgerValue values[3] = {{.size = sizeof *values}};
    size_t count;
    OK(ledger_bundle_values(spells, healed, values, 3, &count));
    CHECK(count == 3 && values[0].kind == LEDGER_VALUE_KIND_NUMBER && values[1].kind == LEDGER_VALUE_KIND_UNIT);
    CHECK(values[2].kind == LEDGER_VALUE_KIND_PLACE && values[2].is_nowhere);
    SAME_TEXT(values[1].name, "healer");

    // One array serves to learn the values, to give them and to get them back.
    values[0].number = N(9);
    values[1].unit = c.captain;
    values[2].is_nowhere = 0;
    values[2].place.y = N(2);
    LedgerOccurrence heal = {sizeof heal, healed, c.side, values, 3};
    bool went_ahead;
    OK(ledger_unit_raise(c.world, c.priest, &heal, &went_ahead, values, 3, &count));
    CHECK(went_ahead && count == 3 && values[0].number == N(4.5) && values[1].unit == c.captain);
    CHECK(!values[2].is_nowhere && values[2].place.y == N(2));

    LedgerEvent event = next_of(c.world, LEDGER_EVENT_KIND_RAISED);
    CHECK(event.unit == c.priest && event.other == c.side && event.id == healed);
    LedgerValue *only = calloc(1, sizeof *only);
    only->size = sizeof *only;
    OK(ledger_world_event_values(c.world, only, 1, &count));
    CHECK(count == 3 && only->number == N(4.5));
    SAME_TEXT(only->name, "amount");
    OK(ledger_unit_raise(c.world, c.priest, &heal, NULL, only, 1, &count));
    CHECK(count == 3 && only->number == N(2.25));
    free(only);

    apply(c, "Silenced", 0);
    next_of(c.world, LEDGER_EVENT_KIND_APPLIED);
    OK(ledger_world_event_values(c.world, NULL, 0, &count));
    CHECK(count == 0);
    OK(ledger_unit_raise(c.world, c.priest, &heal, &went_ahead, values, 3, &count));
    CHECK(!went_ahead && count == 0);
    OK(ledger_free(c.world));
}

static void copies_keep_their_own_values_and_sources(void) {
    Chapel c = chapel();
    LedgerValue given[] = {{.size = sizeof *given, .name = "guard", .kind = LEDGER_VALUE_KIND_UNIT, .unit = c.side},
                           {.name = "absorb", .number = N(5)}};
    LedgerDose dose = {.size = sizeof dose, .status = SPELL_ID(STATUS, "Ward")};
    OK(ledger_unit_apply(c.world, c.priest, &dose));
    dose.power = N(2);
    dose.source = c.captain;
    OK(ledger_unit_apply_with(c.world, c.priest, &dose, given, 2));

    LedgerStatusCopy copies[2] = {{.size = sizeof *copies}};
    LedgerValue values[3] = {{.size = sizeof *values}};
    size_t count;
    OK(ledger_unit_statuses(c.world, c.priest, NULL, 0, &count));
    CHECK(count == 1);
    OK(ledger_unit_copies(c.world, c.priest, copies, 2, &count));
    CHECK(count == 2 && !copies[0].is_in_force && copies[0].source == 0 && copies[1].is_in_force);
    CHECK(copies[1].status == dose.status && copies[1].source == c.captain && copies[1].power == N(2));
    CHECK(copies[1].stacks == 1 && copies[1].left.count == 6 && copies[1].value_count == 3);
    OK(ledger_unit_copy_values(c.world, c.priest, 0, values, 3, &count));
    CHECK(count == 3 && values[0].number == 0 && values[1].unit == 0);
    OK(ledger_unit_copy_values(c.world, c.priest, 1, values, 3, &count));
    CHECK(values[0].number == N(5) && values[1].unit == c.side && values[2].is_nowhere);
    SAME_TEXT(values[2].name, "anchor");
    FAILS(ledger_unit_copy_values(c.world, c.priest, 2, values, 3, &count), ARGUMENT, "no item 2 among 2");

    OK(ledger_unit_remove(c.world, c.priest, dose.status));
    CHECK(next_of(c.world, LEDGER_EVENT_KIND_REMOVED).other == 0);
    CHECK(next_of(c.world, LEDGER_EVENT_KIND_REMOVED).other == c.captain);
    OK(ledger_free(c.world));
}

static void wrong_values_change_nothing(void) {
    Chapel c = chapel();
    LedgerUnit gone = enlist(c, "Side");
    OK(ledger_unit_unmake(c.world, gone));
    uint64_t untouched = hash(c.world);
    LedgerValue value = {.size = sizeof value, .name = "absorbs"};
    LedgerDose dose = {.size = sizeof dose, .status = SPELL_ID(STATUS, "Ward")};
    FAILS(ledger_unit_apply_with(c.world, c.priest, &dose, &value, 1), UNKNOWN_VALUE, "no value `absorbs`");
    value.name = "guard";
    FAILS(ledger_unit_apply_with(c.world, c.priest, &dose, &value, 1), UNKNOWN_VALUE, "`guard` of that type");
    value.kind = LEDGER_VALUE_KIND_UNIT;
    value.unit = gone;
    FAILS(ledger_unit_apply_with(c.world, c.priest, &dose, &value, 1), STALE_UNIT, "unmade");
    value.kind = 9;
    FAILS(ledger_unit_apply_with(c.world, c.priest, &dose, &value, 1), ARGUMENT, "not a LedgerValueKind");
    value.name = NULL;
    FAILS(ledger_unit_apply_with(c.world, c.priest, &dose, &value, 1), NULL, "`values->name` is null");
    value.size = 0;
    FAILS(ledger_unit_apply_with(c.world, c.priest, &dose, &value, 1), ARGUMENT, "`values->size` is 0");
    FAILS(ledger_unit_apply_with(c.world, c.priest, &dose, NULL, 1), NULL, "`values` is null");

    size_t count = 77;
    LedgerOccurrence heal = {.size = sizeof heal, .event = SPELL_ID(EVENT, "Healed")};
    FAILS(ledger_unit_raise(c.world, c.priest, NULL, NULL, NULL, 0, &count), NULL, "`occurrence` is null");
    FAILS(ledger_unit_raise(c.world, c.priest, &heal, NULL, NULL, 1, &count), NULL, "`values` is null");
    FAILS(ledger_unit_raise(c.world, c.priest, &heal, NULL, NULL, 0, NULL), NULL, "`count` is null");
    FAILS(ledger_unit_raise(c.world, gone, &heal, NULL, NULL, 0, &count), STALE_UNIT, "unmade");
    heal.raiser = gone;
    FAILS(ledger_unit_raise(c.world, c.priest, &heal, NULL, NULL, 0, &count), STALE_UNIT, "unmade");
    FAILS(ledger_bundle_values(arena, heal.event, NULL, 0, &count), FOREIGN_ID, "another bundle");
    FAILS(ledger_bundle_values(spells, c.meteor.ability, NULL, 0, &count), FOREIGN_ID, "another kind");
    heal.event = dose.status;
    FAILS(ledger_unit_raise(c.world, c.priest, &heal, NULL, NULL, 0, &count), FOREIGN_ID, "another kind");
    FAILS(ledger_unit_copies(c.world, gone, NULL, 0, &count), STALE_UNIT, "unmade");
    FAILS(ledger_world_waiting(c.world, NULL, 1, &count), NULL, "`blocks` is null");
    CHECK(count == 77 && hash(c.world) == untouched);
    OK(ledger_free(c.world));
}

static double forecast_health(Chapel c) {
    LedgerMeasure health = {
        .size = sizeof health, .kind = LEDGER_MEASURE_KIND_POOL, .unit = c.captain, .id = SPELL_ID(POOL, "Health")};
    LedgerForecast *forecast;
    LedgerForecastInfo info = {.size = sizeof info};
    OK(ledger_forecast_measure(c.world, &c.meteor, &health, &forecast));
    OK(ledger_forecast_info(forecast, &info));
    OK(ledger_free(forecast));
    return info.mean.value;
}

static void a_cast_is_forecast_and_waits(void) {
    Chapel c = chapel();
    CHECK(forecast_health(c) == 50);
    OK(ledger_world_set_forecast_horizon(c.world, 5));
    CHECK(forecast_health(c) == 40);

    LedgerWaitingBlock cast = {.size = sizeof cast}, fall = cast;
    size_t count;
    give(c.world, c.meteor);
    OK(ledger_world_waiting(c.world, &cast, 1, &count));
    OK(ledger_world_advance(c.world, 2, NULL));
    OK(ledger_world_waiting(c.world, &fall, 1, &count));
    CHECK(cast.holder == c.priest && cast.status == SPELL_ID(STATUS, "Chanting") && cast.left.count == 2);
    CHECK(count == 1 && fall.status == 0 && fall.rule.line.number == 43 && strstr(cast.rule.name, "Meteor"));
    LedgerEvent event = next_of(c.world, LEDGER_EVENT_KIND_SCHEDULED);
    CHECK(event.unit == c.priest && event.left.clock == LEDGER_CLOCK_TICKS && event.left.count == 3);
    CHECK(event.line.number == 43);
    SAME_TEXT(event.rule, fall.rule.name);
    OK(ledger_free(c.world));
}

static void a_stat_names_its_auras_and_conditions(void) {
    Chapel c = chapel();
    move(c, c.captain, 1);
    apply(c, "Rooted", 0);
    LedgerStatPart parts[3] = {{.size = sizeof *parts}};
    size_t count;
    OK(ledger_unit_explain_stat(c.world, c.priest, SPELL_ID(STAT, "Armor"), parts, 3, &count));
    CHECK(count == 2 && parts[0].rule.name == NULL && parts[1].source == c.captain && !parts[1].has_over);
    CHECK(parts[1].rule.line.number == 20 && parts[1].aura.line.number == 56 && parts[1].condition.name == NULL);
    OK(ledger_unit_explain_stat(c.world, c.priest, SPELL_ID(STAT, "Speed"), parts, 3, &count));
    CHECK(count == 3 && parts[1].has_over && parts[1].over == N(3) && parts[1].change == N(-2));
    CHECK(parts[2].kind == LEDGER_STAT_PART_KIND_FIX && parts[2].copy == 1 && parts[2].aura.name == NULL);
    CHECK(strstr(parts[2].condition.name, "holder.Health > 10"));
    OK(ledger_free(c.world));
}

static bool meddle(void *world, const LedgerFactQuery *query, LedgerNumber *answer) {
    FAILS(ledger_unit_set_place(world, query->from, NULL), BUSY, "middle of a call");
    *answer = N(2);
    return true;
}

static void a_place_or_a_link_runs_rules_like_any_change(void) {
    Chapel c = chapel();
    LedgerId spikes = SPELL_ID(FACT, "Spikes"), team = SPELL_ID(LINK, "team");
    OK(ledger_fact_set(c.world, spikes, 0, 0, N(40)));
    OK(ledger_world_set_step_limit(c.world, 10));
    uint64_t untouched = hash(c.world);
    FAILS(ledger_unit_set_place(c.world, c.captain, &(LedgerPoint){N(1), 0}), OVERRUN, "undone");
    CHECK(hash(c.world) == untouched);
    OK(ledger_unit_set_link(c.world, c.captain, team, 0));
    move(c, c.captain, 1);
    FAILS(ledger_unit_set_link(c.world, c.captain, team, c.side), OVERRUN, "undone");

    OK(ledger_fact_set_callback(c.world, spikes, meddle, c.world, NULL));
    OK(ledger_unit_set_link(c.world, c.captain, team, c.side));
    CHECK(priests(c, "Health") == N(48) && next_of(c.world, LEDGER_EVENT_KIND_APPLIED).other == c.captain);
    OK(ledger_free(c.world));
}

static void a_reload_tells_of_dropped_copies_and_blocks(void) {
    Chapel c = chapel();
    apply(c, "Ward", 0);
    apply(c, "Ward", c.captain);
    give(c.world, c.meteor);
    OK(ledger_world_advance(c.world, 2, NULL));
    LedgerBundle *plain = load("plain");
    LedgerPatch *patch;
    LedgerPatchInfo info = {.size = sizeof info};
    OK(ledger_world_reload(c.world, plain, &patch));
    OK(ledger_patch_info(patch, &info));
    CHECK(info.dropped_copy_count == 1 && info.dropped_copies->holder == c.priest);
    CHECK(info.dropped_block_count == 1 && info.dropped_blocks->holder == c.priest && info.dropped_blocks->number == 2);
    SAME_TEXT(info.dropped_copies->status, "Ward");
    SAME_TEXT(info.dropped_blocks->owner, "Meteor");
    OK(ledger_free(patch));
    OK(ledger_free(plain));
    OK(ledger_free(c.world));
}

void test_spells(void) {
    spells = load("spells");
    a_cancelled_order_is_neither_done_nor_refused();
    an_event_is_raised_with_values();
    copies_keep_their_own_values_and_sources();
    wrong_values_change_nothing();
    a_cast_is_forecast_and_waits();
    a_stat_names_its_auras_and_conditions();
    a_place_or_a_link_runs_rules_like_any_change();
    a_reload_tells_of_dropped_copies_and_blocks();
    OK(ledger_free(spells));
}

// What an action bar, a tooltip and a combat log ask, through the names that `ledgerc bindings` gives.

#include "names.h"
#include "support.h"

static LedgerBundle *rules;
static Names names;
static LedgerWorld *world;
static LedgerUnit mage, imp;
static LedgerOrder bolt;

static LedgerUnit enlist(LedgerId archetype, int x) {
    LedgerLinking team = {names.links.team, 0};
    LedgerPoint place = {N(x), 0};
    LedgerMaking side = {.size = sizeof side, .archetype = names.archetypes.Side};
    LedgerMaking making = {
        .size = sizeof making, .archetype = archetype, .place = &place, .links = &team, .link_count = 1};
    LedgerUnit unit;
    OK(ledger_unit_make(world, &side, &team.to));
    OK(ledger_unit_make(world, &making, &unit));
    return unit;
}

static void apply(LedgerUnit unit, LedgerId status) {
    LedgerDose dose = {.size = sizeof dose, .status = status};
    OK(ledger_unit_apply(world, unit, &dose));
}

static void the_rules_tell_what_is_written(void) {
    LedgerAbilityInfo ability = {.size = sizeof ability};
    LedgerCostLine cost = {.size = sizeof cost};
    LedgerStatusInfo status = {.size = sizeof status};
    LedgerValue values[2] = {{.size = sizeof *values}};
    LedgerSetting base;
    LedgerId tags[2];
    size_t count;
    OK(ledger_bundle_ability_info(rules, names.abilities.Firebolt, &ability));
    CHECK(ability.range_is == LEDGER_WRITTEN_VARIES && ability.cooldown.count == 20);
    OK(ledger_bundle_costs(rules, names.abilities.Nova, &cost, 1, &count));
    CHECK(count == 1 && cost.amount_is == LEDGER_WRITTEN_FIXED && cost.amount == N(40));
    OK(ledger_bundle_tags(rules, names.abilities.Nova, tags, 2, &count));
    CHECK(count == 2 && tags[1] == names.tags.Fire);
    OK(ledger_bundle_status_info(rules, names.statuses.Burning, &status));
    CHECK(status.most_stacks == 3 && status.duration.count == 30);
    OK(ledger_bundle_bases(rules, names.archetypes.Mage, &base, 1, &count));
    CHECK(base.id == names.stats.MaxHealth && base.value == N(20));
    OK(ledger_bundle_grants(rules, names.archetypes.Mage, NULL, 0, &count));
    CHECK(count == 3 && names.constants.FireCost == N(20));
    OK(ledger_bundle_constants(rules, values, 2, &count));
    SAME_TEXT(values[1].name, "Burst");
    FAILS(ledger_bundle_constant(rules, "Bust", &base.value), UNKNOWN_NAME, "Bust");
    uint64_t other;
    OK(ledger_bundle_fingerprint(arena, &other));
    CHECK(other != names.fingerprint);

    LedgerValue arguments[2] = {{.size = sizeof *arguments, .kind = LEDGER_VALUE_KIND_UNIT, .unit = imp},
                                {.number = N(10)}};
    OK(ledger_world_formula(world, names.formulas.falloff, mage, arguments, 2, values));
    CHECK(values[0].number == N(7));
    FAILS(ledger_world_formula(world, names.formulas.falloff, mage, arguments, 1, values), ARGUMENT, "unit victim");
}

static void a_refusal_has_its_numbers_and_a_supposed_world_gets_past_it(void) {
    LedgerQuote quote = {.size = sizeof quote};
    LedgerPrice price = {.size = sizeof price};
    size_t count;
    OK(ledger_unit_take(world, mage, names.pools.Mana, N(38)));
    OK(ledger_unit_set_cooldown(world, mage, bolt.ability, (LedgerDuration){LEDGER_CLOCK_TICKS, 7}));
    OK(ledger_order_quote(world, &bolt, &quote, &price, 1, &count));
    CHECK(quote.outcome.refusal == LEDGER_REFUSAL_ON_COOLDOWN && quote.cooldown_left.count == 7);
    CHECK(quote.range == N(4) && quote.distance == N(3) && price.amount == N(20) && price.held == N(12));
    LedgerWorld *supposed;
    OK(ledger_world_clone(world, &supposed));
    OK(ledger_world_suppose(supposed, world));
    OK(ledger_order_make_ready(supposed, &bolt));
    CHECK(give(supposed, bolt).refusal == LEDGER_REFUSAL_NONE);
    FAILS(ledger_world_suppose(world, world), ARGUMENT, "another");
    OK(ledger_free(supposed));
}

static void damage_and_areas_are_previewed(void) {
    LedgerOrder nova = bolt;
    LedgerForecast *forecast;
    LedgerForecastInfo area = {.size = sizeof area};
    nova.ability = names.abilities.Nova;
    OK(ledger_forecast_effects(world, &nova, &forecast));
    OK(ledger_forecast_info(forecast, &area));
    CHECK(area.effect_count == 5 && area.effects[3].unit == imp && area.effects[3].kind == LEDGER_MEASURE_KIND_DEAD);
    SAME_TEXT(area.chances[area.effects[2].first_chance + 2].odds.text, "1/4");
    OK(ledger_free(forecast));

    LedgerDamage damage = {.size = sizeof damage, .amount = N(9)};
    LedgerDamageInfo info = {.size = sizeof info};
    LedgerDamageStep steps[3] = {{.size = sizeof *steps}};
    size_t count;
    apply(imp, names.statuses.Ward);
    OK(ledger_unit_give(world, imp, names.pools.Shield, N(4)));
    OK(ledger_unit_explain_damage(world, imp, &damage, &info, steps, 3, &count));
    CHECK(count == 3 && steps[0].id == names.statuses.Ward && steps[0].amount == N(6) && !info.is_lethal);
    CHECK(steps[1].stage == LEDGER_DAMAGE_STAGE_POOL && steps[1].amount == N(4) && steps[2].amount == N(2));
}

static void events_tell_of_their_causes(void) {
    uint32_t kinds[] = {LEDGER_EVENT_KIND_ORDERED, LEDGER_EVENT_KIND_DAMAGED, LEDGER_EVENT_KIND_DAMAGE_CHANGED,
                        LEDGER_EVENT_KIND_REMOVED, 99};
    apply(imp, names.statuses.Ward);
    FAILS(ledger_world_log_only(world, kinds, 5), ARGUMENT, "99");
    OK(ledger_world_log_only(world, kinds, 4));
    OK(ledger_world_log_causes(world, true));
    give(world, bolt);
    LedgerEvent warded = next_of(world, LEDGER_EVENT_KIND_DAMAGE_CHANGED);
    CHECK(warded.cause == 1 && warded.status == names.statuses.Ward && warded.previous == N(10) &&
          warded.amount == N(7));
    uint64_t blow = next_of(world, LEDGER_EVENT_KIND_DAMAGED).serial;
    LedgerEvent answer = next_of(world, LEDGER_EVENT_KIND_DAMAGED);
    CHECK(answer.cause == blow && answer.origin.line.number > 0);
    SAME_TEXT(answer.origin.name, "`on damaged` of Imp");
    OK(ledger_world_advance(world, 30, NULL));
    CHECK(next_of(world, LEDGER_EVENT_KIND_REMOVED).end_reason == LEDGER_END_REASON_EXPIRED);
}

static void a_frame_goes_in_bulk(void) {
    LedgerUnit units[] = {mage, imp};
    LedgerPoint places[] = {{0, 0}, {N(5), N(1)}}, found[2];
    LedgerNumber health[2];
    const LedgerUnitChange *changes;
    size_t count;
    uint64_t value;
    OK(ledger_world_changed_units(world, &changes, &count));
    OK(ledger_units_set_places(world, units, places, 2, NULL));
    OK(ledger_world_changed_units(world, &changes, &count));
    CHECK(count == 1 && changes[0].unit == imp && changes[0].parts == (LEDGER_CHANGED_PLACE | LEDGER_CHANGED_POOLS));
    OK(ledger_units_places(world, units, 2, found, NULL));
    OK(ledger_units_read(world, units, 2, LEDGER_COLUMN_POOL, names.pools.Health, health));
    CHECK(found[1].x == N(5) && health[0] == N(20) && health[1] == N(9));
    OK(ledger_unit_set_user_value(world, imp, 77));
    OK(ledger_unit_user_value(world, imp, &value));
    CHECK(value == 77);
}

void test_screens(void) {
    void (*tests[])(void) = {the_rules_tell_what_is_written,
                             a_refusal_has_its_numbers_and_a_supposed_world_gets_past_it,
                             damage_and_areas_are_previewed, events_tell_of_their_causes, a_frame_goes_in_bulk};
    rules = load("screen");
    FAILS(names_load(arena, &names), UNKNOWN_NAME, "Firebolt");
    OK(names_load(rules, &names));
    for (size_t index = 0; index < sizeof tests / sizeof *tests; index++) {
        OK(ledger_world_new(rules, 1, &world));
        mage = enlist(names.archetypes.Mage, 0);
        imp = enlist(names.archetypes.Imp, 3);
        bolt = (LedgerOrder){.size = sizeof bolt, .actor = mage, .ability = names.abilities.Firebolt, .target = imp};
        tests[index]();
        OK(ledger_free(world));
    }
    OK(ledger_free(rules));
}

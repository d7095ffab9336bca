// Forecasts and explanations.

#include "support.h"

static void the_odds_fall_with_range_and_cover(void) {
    Scene s = scene_of(arena);
    LedgerOdds odds;
    OK(ledger_forecast_odds(s.world, &s.shot, ID(BAND, "Hit"), &odds));
    CHECK(odds.outcome.refusal == LEDGER_REFUSAL_REQUIREMENT && odds.value == 0);

    OK(ledger_fact_set(s.world, ID(FACT, "Sight"), s.soldier, s.trooper, N(1)));
    LedgerForecast *forecast;
    LedgerForecastInfo info = {.size = sizeof info};
    OK(ledger_forecast_bands(s.world, &s.shot, &forecast));
    OK(ledger_forecast_info(forecast, &info));
    CHECK(info.chance_count == 3 && info.chances[1].band == ID(BAND, "Graze"));
    CHECK(info.chances[0].odds.numerator == 3 && info.chances[0].odds.denominator == 4);
    SAME_TEXT(info.chances[1].odds.text, "1/10");
    SAME_TEXT(info.chances[2].odds.text, "3/20");
    OK(ledger_free(forecast));

    OK(ledger_unit_set_place(s.world, s.trooper, &(LedgerPoint){N(7), 0}));
    OK(ledger_fact_set(s.world, ID(FACT, "Cover"), s.soldier, s.trooper, N(1)));
    CHECK(has_odds(s.world, s.shot, "Hit", 43) && has_odds(s.world, s.shot, "Miss", 47));
    OK(ledger_fact_set(s.world, ID(FACT, "Cover"), s.soldier, s.trooper, N(2)));
    CHECK(has_odds(s.world, s.shot, "Hit", 23));
    OK(ledger_free(s.world));
}

static double mean(const LedgerWorld *world, LedgerOrder order, LedgerMeasureKind kind, LedgerUnit unit, LedgerId id) {
    LedgerForecast *forecast;
    LedgerForecastInfo info = {.size = sizeof info};
    LedgerMeasure measure = {.size = sizeof measure, .kind = kind, .unit = unit, .id = id};
    OK(ledger_forecast_measure(world, &order, &measure, &forecast));
    OK(ledger_forecast_info(forecast, &info));
    OK(ledger_free(forecast));
    return info.mean.value;
}

static void measures_have_distributions(void) {
    Scene s = scene_of(arena);
    OK(ledger_fact_set(s.world, ID(FACT, "Sight"), 0, 0, N(1)));
    OK(ledger_unit_set_pool(s.world, s.trooper, ID(POOL, "Health"), N(4)));
    LedgerMeasure health = {
        .size = sizeof health, .kind = LEDGER_MEASURE_KIND_POOL, .unit = s.trooper, .id = ID(POOL, "Health")};
    LedgerForecast *forecast;
    LedgerForecastInfo info = {.size = sizeof info};
    OK(ledger_forecast_measure(s.world, &s.shot, &health, &forecast));
    OK(ledger_forecast_info(forecast, &info));
    CHECK(info.chance_count == 3 && info.chances[1].value == N(2) && info.chances[1].odds.value == 0.1);
    SAME_TEXT(info.mean.text, "4/5");
    SAME_TEXT(info.odds.text, "1/4");
    OK(ledger_free(forecast));

    LedgerOrder bomb = order_of(make(s.world, "Bombardier", s.squad, 0), "Bomb", s.trooper);
    CHECK(mean(s.world, bomb, LEDGER_MEASURE_KIND_DEAD, s.trooper, 0) == 0.25);
    CHECK(mean(s.world, bomb, LEDGER_MEASURE_KIND_STACKS, s.trooper, ID(STATUS, "Burning")) == 0.75);
    CHECK(mean(s.world, bomb, LEDGER_MEASURE_KIND_STAT, s.trooper, ID(STAT, "Defense")) == -3.75);
    CHECK(mean(s.world, s.shot, LEDGER_MEASURE_KIND_ENTERED, 0, ID(BAND, "Hit")) == 0.75);

    LedgerBounds bounds = {.size = sizeof bounds};
    OK(ledger_forecast_bounds(s.world, &bomb, &health, &bounds));
    CHECK(bounds.low == 0.75 && bounds.high == 0.75);

    OK(ledger_world_set_forecast_limits(s.world, 1, 1));
    OK(ledger_forecast_bounds(s.world, &bomb, &health, &bounds));
    CHECK(bounds.low == 0 && bounds.high == 1);
    FAILS(ledger_forecast_measure(s.world, &bomb, &health, &forecast), TOO_WIDE, "TooWide");
    LedgerEstimate estimate = {.size = sizeof estimate};
    OK(ledger_forecast_sample(s.world, &bomb, &health, 400, 1, &estimate));
    CHECK(estimate.trials == 400 && estimate.margin < 0.2 && estimate.mean > 1.3 && estimate.mean < 1.7);
    OK(ledger_free(s.world));
}

static void bounds_and_stats_are_explained(void) {
    Scene s = scene_of(arena);
    OK(ledger_fact_set(s.world, ID(FACT, "Sight"), 0, 0, N(1)));
    OK(ledger_unit_apply(s.world, s.trooper,
                         &(LedgerDose){.size = sizeof(LedgerDose), .status = ID(STATUS, "Burning")}));
    LedgerExplanation *explanation;
    LedgerExplanationInfo info = {.size = sizeof info};
    LedgerTable table = {.size = sizeof table};
    LedgerBand hit = {.size = sizeof hit}, miss = hit;
    LedgerTerm term = {.size = sizeof term};
    OK(ledger_order_explain(s.world, &s.shot, &explanation));
    OK(ledger_explanation_info(explanation, &info));
    OK(ledger_explanation_table(explanation, 0, &table));
    OK(ledger_explanation_band(explanation, 0, 0, &hit));
    OK(ledger_explanation_band(explanation, 0, 2, &miss));
    OK(ledger_explanation_term(explanation, 0, 0, 1, &term));
    CHECK(info.table_count == 1 && table.out_of == 100 && table.band_count == 3);
    CHECK(hit.has_bound && hit.bound == N(80) && hit.term_count == 4 && !miss.has_bound && term.value == N(5));
    SAME_TEXT(term.text, "target.Defense");
    FAILS(ledger_explanation_term(explanation, 0, 0, 4, &term), ARGUMENT, "no item 4");
    OK(ledger_free(explanation));

    LedgerStatPart parts[2] = {{.size = sizeof(LedgerStatPart)}};
    size_t count;
    OK(ledger_unit_explain_stat(s.world, s.trooper, ID(STAT, "Defense"), parts, 2, &count));
    CHECK(count == 2 && parts[0].kind == LEDGER_STAT_PART_KIND_BASE && parts[1].kind == LEDGER_STAT_PART_KIND_ADD);
    CHECK(parts[1].status == ID(STATUS, "Burning") && parts[1].change == N(-5));
    OK(ledger_free(s.world));
}

void test_forecasts(void) {
    the_odds_fall_with_range_and_cover();
    measures_have_distributions();
    bounds_and_stats_are_explained();
}

// Limits, their reports, the log's details, and time in slices.

#include "support.h"

typedef struct {
    LedgerBundle *rules;
    LedgerWorld *world;
    LedgerUnit miser;
} Vault;

static Vault vault_of(int misers) {
    Vault vault = {.rules = load("limits")};
    OK(ledger_world_new(vault.rules, 1, &vault.world));
    LedgerMaking making = {.size = sizeof making, .archetype = find(vault.rules, LEDGER_KIND_ARCHETYPE, "Miser")};
    for (int made = 0; made < misers; made++) {
        OK(ledger_unit_make(vault.world, &making, &vault.miser));
    }
    return vault;
}

static LedgerOrder use(Vault vault, const char *ability) {
    return (LedgerOrder){
        .size = sizeof(LedgerOrder), .actor = vault.miser, .ability = find(vault.rules, LEDGER_KIND_ABILITY, ability)};
}

static void close_vault(Vault vault) {
    OK(ledger_free(vault.world));
    OK(ledger_free(vault.rules));
}

static void an_overrun_names_its_rule(void) {
    Vault vault = vault_of(1);
    LedgerExcess *excess;
    OK(ledger_world_last_overrun(vault.world, &excess));
    CHECK(excess == NULL);
    OK(ledger_world_set_work_limit(vault.world, 500));
    CHECK(give(vault.world, use(vault, "Spin")).refusal == LEDGER_REFUSAL_OVERRUN);

    LedgerExcessInfo info = {.size = sizeof info};
    LedgerRuleCost cost = {.size = sizeof cost};
    const char *text;
    OK(ledger_world_last_overrun(vault.world, &excess));
    OK(ledger_excess_info(excess, &info));
    OK(ledger_excess_rule(excess, 0, &cost));
    OK(ledger_text(excess, &text));
    CHECK(info.limit == LEDGER_LIMIT_WORK && info.most == 500 && info.rule_count == 1 && info.line.number == 28);
    CHECK(cost.runs == 1 && cost.work > 500 && cost.line.number == 28 && strstr(text, "Spin at line 28"));
    SAME_TEXT(cost.name, "ability Spin");
    SAME_TEXT(cost.line.file, "");
    FAILS(ledger_excess_rule(excess, 1, &cost), ARGUMENT, "no item 1");
    OK(ledger_free(excess));
    close_vault(vault);
}

static void a_wide_forecast_names_its_limit_and_line(void) {
    Vault vault = vault_of(1);
    LedgerOrder order = use(vault, "Gamble");
    LedgerMeasure gold = {.size = sizeof gold,
                          .kind = LEDGER_MEASURE_KIND_STAT,
                          .unit = vault.miser,
                          .id = find(vault.rules, LEDGER_KIND_STAT, "Gold")};
    LedgerForecast *forecast;
    OK(ledger_world_set_forecast_limits(vault.world, 10, 1000000));
    FAILS(ledger_forecast_measure(vault.world, &order, &gold, &forecast), TOO_WIDE, "TooWide");

    LedgerExcess *excess;
    LedgerExcessInfo info = {.size = sizeof info};
    OK(ledger_world_last_too_wide(vault.world, &excess));
    OK(ledger_excess_info(excess, &info));
    CHECK(info.limit == LEDGER_LIMIT_FORECAST_STATES && info.most == 10 && info.line.number == 33);
    CHECK(strstr(info.advice, "dice") && info.rule_count == 0);
    OK(ledger_free(excess));
    close_vault(vault);
}

static void details_tell_why(void) {
    Vault vault = vault_of(1);
    LedgerWorld *world = vault.world;
    OK(ledger_world_set_logging(world, LEDGER_LOGGING_DETAILS));
    give(world, use(vault, "Hoard"));
    LedgerEvent event = next_of(world, LEDGER_EVENT_KIND_COOLDOWN_STARTED);
    CHECK(event.left.clock == LEDGER_CLOCK_TURNS && event.left.count == 2);
    event = next_of(world, LEDGER_EVENT_KIND_CAPPED);
    CHECK(event.previous == N(INT64_C(2000000000)) && event.amount == N(INT64_C(1000000000)) &&
          event.line.number == 17);
    event = next_of(world, LEDGER_EVENT_KIND_LASTS);
    CHECK(event.left.clock == LEDGER_CLOCK_TICKS && event.left.count == 3);
    event = next_of(world, LEDGER_EVENT_KIND_STACKS_LOST);
    CHECK(event.value == 3 && event.stacks == 2);
    event = next_of(world, LEDGER_EVENT_KIND_DAMAGE_STOPPED);
    CHECK(event.amount == N(4) && event.reason == LEDGER_REASON_IMMUNE && event.tag_count == 1);
    CHECK(next_of(world, LEDGER_EVENT_KIND_STATUS_STOPPED).id == find(vault.rules, LEDGER_KIND_STATUS, "Burning"));
    event = next_of(world, LEDGER_EVENT_KIND_TRIGGER_DROPPED);
    CHECK(event.reason == LEDGER_REASON_REPEATS && event.line.number == 38 && event.unit == vault.miser);
    SAME_TEXT(event.rule, "`on damaged` of Miser");
    CHECK(next_of(world, LEDGER_EVENT_KIND_ORDER_DROPPED).ability == use(vault, "Rest").ability);
    uint64_t capped;
    OK(ledger_world_capped_count(world, &capped));
    CHECK(capped == 1);
    close_vault(vault);
}

static void time_passes_in_slices_and_rolls_back(void) {
    Vault vault = vault_of(3);
    LedgerWorld *snapshot;
    OK(ledger_world_clone(vault.world, &snapshot));
    OK(ledger_world_advance(vault.world, 2, NULL));
    uint64_t whole = hash(vault.world);
    OK(ledger_world_roll_back(vault.world, snapshot));

    LedgerAdvance advance = {.size = sizeof advance, .ticks_left = 2};
    int slices = 0;
    for (bool is_mid_tick; !advance.is_done; slices++) {
        OK(ledger_world_advance_within(vault.world, advance.ticks_left, 1, &advance));
        OK(ledger_world_is_mid_tick(vault.world, &is_mid_tick));
        CHECK(is_mid_tick != advance.is_done && advance.work > 0 && advance.overruns.count == 0);
    }
    CHECK(slices == 6 && hash(vault.world) == whole);

    Scene other = scene_of(arena);
    FAILS(ledger_world_roll_back(other.world, snapshot), OTHER_RULES, "other rules");
    OK(ledger_free(other.world));
    OK(ledger_free(snapshot));
    close_vault(vault);
}

void test_limits(void) {
    an_overrun_names_its_rule();
    a_wide_forecast_names_its_limit_and_line();
    details_tell_why();
    time_passes_in_slices_and_rolls_back();
}

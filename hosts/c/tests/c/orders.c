// Orders, batches and the three ways to answer a fact.

#include "support.h"

static void a_shot_needs_sight_and_an_action(void) {
    Scene s = scene_of(arena);
    LedgerUnit dummy = make(s.world, "Dummy", s.aliens, 3);
    LedgerOrder shot = order_of(s.soldier, "Shoot", dummy);
    LedgerOutcome outcome = give(s.world, shot);
    CHECK(outcome.refusal == LEDGER_REFUSAL_REQUIREMENT);
    SAME_TEXT(name_of(outcome.reason), "no line of sight");

    OK(ledger_fact_set(s.world, ID(FACT, "Sight"), s.soldier, dummy, N(1)));
    OK(ledger_order_check(s.world, &shot, &outcome));
    CHECK(outcome.refusal == LEDGER_REFUSAL_NONE && pool(s.world, dummy, "Health") == N(20));
    CHECK(give(s.world, shot).band == ID(BAND, "Hit"));
    CHECK(pool(s.world, dummy, "Health") == N(16) && pool(s.world, s.soldier, "Actions") == 0);
    LedgerId bands[2];
    size_t count;
    OK(ledger_world_last_bands(s.world, bands, 2, &count));
    CHECK(count == 1 && bands[0] == ID(BAND, "Hit"));
    SAME_TEXT(ledger_refusal_name(give(s.world, shot).refusal), "CannotAfford");
    OK(ledger_free(s.world));
}

static void choices_carry_their_refusals(void) {
    Scene s = scene_of(arena);
    LedgerUnit far = make(s.world, "Trooper", s.aliens, 10);
    OK(ledger_fact_set(s.world, ID(FACT, "Sight"), 0, 0, N(1)));
    LedgerChoice choices[3] = {{.size = sizeof(LedgerChoice)}};
    size_t count;
    OK(ledger_unit_choices(s.world, s.soldier, choices, 3, &count));
    CHECK(count == 2 && choices[0].target == s.trooper && choices[0].outcome.refusal == LEDGER_REFUSAL_NONE);
    CHECK(choices[1].ability == ID(ABILITY, "Shoot") && choices[1].target == far);
    CHECK(choices[1].outcome.refusal == LEDGER_REFUSAL_OUT_OF_RANGE);
    OK(ledger_free(s.world));
}

// Full cover past x = 5; nearer, the table decides.
static bool cover_by_place(void *context, const LedgerFactQuery *query, LedgerNumber *answer) {
    (void)context;
    *answer = N(2);
    return query->to_place && query->to_place->x > N(5);
}

static void count_release(void *context) { ++*(int *)context; }

static void an_order_wins_over_a_callback_and_that_over_the_table(void) {
    Scene s = scene_of(arena);
    LedgerId cover = ID(FACT, "Cover");
    int releases = 0;
    OK(ledger_fact_set(s.world, ID(FACT, "Sight"), s.soldier, 0, N(1)));
    OK(ledger_fact_set(s.world, cover, 0, s.trooper, N(1)));
    OK(ledger_fact_set_callback(s.world, cover, cover_by_place, &releases, count_release));
    CHECK(has_odds(s.world, s.shot, "Hit", 55));
    OK(ledger_unit_set_place(s.world, s.trooper, &(LedgerPoint){N(7), 0}));
    CHECK(has_odds(s.world, s.shot, "Hit", 23));
    s.shot.facts = &(LedgerSetting){cover, 0};
    s.shot.fact_count = 1;
    CHECK(has_odds(s.world, s.shot, "Hit", 63));

    LedgerWorld *copy;
    LedgerNumber answer;
    OK(ledger_world_clone(s.world, &copy));
    OK(ledger_fact_clear(s.world, cover));
    OK(ledger_fact_get(s.world, cover, s.soldier, s.trooper, &answer));
    CHECK(answer == 0);
    OK(ledger_fact_get(copy, cover, s.soldier, s.trooper, &answer));
    CHECK(answer == N(2) && releases == 0);
    OK(ledger_free(copy));
    CHECK(releases == 1);
    OK(ledger_free(s.world));
}

static void a_batch_gives_what_single_orders_give(const LedgerBundle *bundle) {
    enum { COUNT = 40 };
    Scene batched = scene_of(bundle), single = scene_of(arena);
    LedgerUnit actors[COUNT], targets[COUNT];
    LedgerNumber sight[COUNT];
    for (int i = 0; i < COUNT; i++) {
        actors[i] = make(batched.world, "Soldier", batched.squad, i % 3);
        targets[i] = make(batched.world, "Trooper", batched.aliens, 5);
        CHECK(make(single.world, "Soldier", single.squad, i % 3) == actors[i]);
        CHECK(make(single.world, "Trooper", single.aliens, 5) == targets[i]);
        sight[i] = N(i % 5 != 0);
    }
    LedgerFactColumn column = {ID(FACT, "Sight"), sight};
    LedgerBatch batch = {sizeof batch, ID(ABILITY, "Shoot"), COUNT, actors, targets, NULL, &column, 1};
    LedgerOdds odds[COUNT];
    OK(ledger_forecast_batch(batched.world, &batch, ID(BAND, "Hit"), odds));
    CHECK(odds[0].outcome.refusal == LEDGER_REFUSAL_REQUIREMENT && odds[1].value == 0.75 && odds[3].value == 0.71);

    LedgerOutcome outcomes[COUNT];
    OK(ledger_order_batch(batched.world, &batch, outcomes));
    for (int i = 0; i < COUNT; i++) {
        LedgerOrder order = order_of(actors[i], "Shoot", targets[i]);
        order.facts = &(LedgerSetting){column.fact, sight[i]};
        order.fact_count = 1;
        LedgerOutcome outcome = give(single.world, order);
        CHECK(outcome.refusal == outcomes[i].refusal && outcome.band == outcomes[i].band);
        CHECK((outcome.band != 0) == (i % 5 != 0));
    }
    CHECK(hash(batched.world) == hash(single.world));
    OK(ledger_free(batched.world));
    OK(ledger_free(single.world));
}

static void a_batch_may_aim_at_points(void) {
    Scene s = scene_of(arena);
    LedgerUnit bombardier = make(s.world, "Bombardier", s.squad, 0), actors[] = {bombardier, bombardier};
    LedgerPoint points[] = {{N(9), 0}, {N(4.5), 0}};
    LedgerBatch batch = {sizeof batch, ID(ABILITY, "Bomb"), 2, actors, NULL, points, NULL, 0};
    LedgerOutcome outcomes[2];
    OK(ledger_order_batch(s.world, &batch, outcomes));
    CHECK(outcomes[0].refusal == LEDGER_REFUSAL_OUT_OF_RANGE && outcomes[1].refusal == LEDGER_REFUSAL_NONE);
    CHECK(pool(s.world, s.trooper, "Health") < N(5));
    OK(ledger_order_batch(s.world, &batch, NULL));
    OK(ledger_free(s.world));
}

void test_orders(void) {
    a_shot_needs_sight_and_an_action();
    choices_carry_their_refusals();
    an_order_wins_over_a_callback_and_that_over_the_table();
    a_batch_gives_what_single_orders_give(arena);
    a_batch_may_aim_at_points();

    for (uint32_t warmup = LEDGER_WARMUP_WHEN_HOT; warmup <= LEDGER_WARMUP_AHEAD; warmup++) {
        LedgerBundle *accelerated;
        OK(ledger_bundle_accelerate(arena, warmup, &accelerated));
        a_batch_gives_what_single_orders_give(accelerated);
        OK(ledger_free(accelerated));
    }
}

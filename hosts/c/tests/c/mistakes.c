// A game's mistakes give a code and a message, and change nothing.

#include <pthread.h>
#include <stdlib.h>

#include "support.h"

static void bad_handles(void) {
    Scene s = scene_of(arena);
    uint64_t clock = 99;
    const char *text;
    FAILS(ledger_world_clock(NULL, &clock), NULL, "the world is null");
    FAILS(ledger_world_clock((LedgerWorld *)arena, &clock), BAD_HANDLE, "expected world, found bundle");
    FAILS(ledger_world_clock((LedgerWorld *)&clock, &clock), BAD_HANDLE, "never came from Ledger");
    FAILS(ledger_text(s.world, &text), BAD_HANDLE, "found world");
    OK(ledger_free(s.world));
    Scene later = scene_of(arena);
    FAILS(ledger_world_clock(s.world, &clock), BAD_HANDLE, "has been freed");
    FAILS(ledger_world_copy_from(later.world, s.world), BAD_HANDLE, "has been freed");
    FAILS(ledger_free(s.world), BAD_HANDLE, "has been freed");
    CHECK(clock == 99);
    OK(ledger_free(NULL));
    OK(ledger_free(later.world));
}

static void bad_arguments(void) {
    Scene s = scene_of(arena);
    uint64_t untouched = hash(s.world);
    LedgerBundle *bundle;
    LedgerNumber number;
    LedgerId id;
    size_t count;
    const char *text;
    FAILS(ledger_bundle_load(NULL, 8, &bundle), NULL, "`bytes` is null");
    FAILS(ledger_bundle_load((const uint8_t *)"stat Aim", 8, &bundle), LOAD, "not a Ledger bundle");
    FAILS(ledger_bundle_find(arena, LEDGER_KIND_STAT, NULL, &id), NULL, "`name` is null");
    FAILS(ledger_bundle_find(arena, LEDGER_KIND_STAT, "\xff", &id), ARGUMENT, "UTF-8");
    FAILS(ledger_bundle_find(arena, LEDGER_KIND_STAT, "Aym", &id), UNKNOWN_NAME, "no stat named `Aym`");
    FAILS(ledger_bundle_find(arena, 77, "Aim", &id), ARGUMENT, "77 is not a LedgerKind");
    FAILS(ledger_bundle_name(arena, 12345, &text), FOREIGN_ID, "no id");
    FAILS(ledger_unit_stat(s.world, s.soldier, ID(POOL, "Health"), &number), FOREIGN_ID, "another kind");
    FAILS(ledger_unit_stat(s.world, s.soldier + 77, ID(STAT, "Aim"), &number), STALE_UNIT, "unmade");
    FAILS(ledger_unit_stat(s.world, 0, ID(STAT, "Aim"), &number), STALE_UNIT, "0 is none");
    FAILS(ledger_world_units(s.world, NULL, 4, &count), NULL, "is null");
    FAILS(ledger_order(s.world, NULL, NULL), NULL, "`order` is null");
    FAILS(ledger_fact_set_callback(s.world, ID(FACT, "Sight"), NULL, NULL, NULL), NULL, "`callback`");
    LedgerMaking making = {.size = sizeof making, .archetype = ID(ARCHETYPE, "Side")};
    FAILS(ledger_unit_make(s.world, &making, NULL), NULL, "`unit` is null");
    LedgerBatch batch = {.size = sizeof batch, .ability = s.shot.ability, .count = SIZE_MAX, .actors = &s.soldier};
    FAILS(ledger_order_batch(s.world, &batch, NULL), ARGUMENT, "can't have");
    s.shot.point = &(LedgerPoint){0, 0};
    FAILS(ledger_order(s.world, &s.shot, NULL), ARGUMENT, "not both");
    SAME_TEXT(ledger_refusal_name(77), "");
    CHECK(hash(s.world) == untouched);
    OK(ledger_free(s.world));
}

// The structs are on the heap, where valgrind sees any byte past their end.
static void structs_of_other_releases(void) {
    Scene s = scene_of(arena);
    LedgerOutcome outcome;
    size_t older_size = offsetof(LedgerOrder, point);
    void *older = malloc(older_size);
    CHECK(older != NULL);
    s.shot.size = older_size;
    memcpy(older, &s.shot, older_size);
    OK(ledger_order(s.world, older, &outcome));
    CHECK(outcome.refusal == LEDGER_REFUSAL_REQUIREMENT);

    OK(ledger_world_set_logging(s.world, LEDGER_LOGGING_EVENTS));
    OK(ledger_unit_start_turn(s.world, s.soldier, NULL));
    OK(ledger_world_next_event(s.world, older));
    LedgerEvent event = {0};
    memcpy(&event, older, older_size);
    CHECK(event.size == older_size && event.kind == LEDGER_EVENT_KIND_TURN_STARTED && event.unit == s.soldier);
    free(older);

    struct {
        LedgerOrder order;
        uint64_t unheard_of;
    } newer = {s.shot, 0};
    newer.order.size = sizeof newer;
    OK(ledger_order(s.world, &newer.order, &outcome));
    newer.unheard_of = 1;
    FAILS(ledger_order(s.world, &newer.order, &outcome), ARGUMENT, "doesn't have");
    s.shot.size = 0;
    FAILS(ledger_order(s.world, &s.shot, &outcome), ARGUMENT, "sizeof");
    OK(ledger_free(s.world));
}

static void *use_from_another_thread(void *context) {
    Scene *s = context;
    SAME_TEXT(ledger_last_error(), "");
    FAILS(ledger_world_reseed(s->world, 1), BUSY, "middle of a call");
    return NULL;
}

static bool meddle(void *context, const LedgerFactQuery *query, LedgerNumber *answer) {
    Scene *s = context, other = scene_of(arena);
    FAILS(ledger_order(s->world, &s->shot, NULL), BUSY, "middle of a call");
    FAILS(ledger_unit_stat(s->world, query->from, ID(STAT, "Aim"), answer), BUSY, "middle of a call");
    FAILS(ledger_world_copy_from(other.world, s->world), BUSY, "middle of a call");
    FAILS(ledger_free(s->world), BUSY, "middle of a call");
    OK(ledger_free(other.world));
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, use_from_another_thread, s) == 0 && pthread_join(thread, NULL) == 0);
    *answer = N(1);
    return true;
}

static void free_handle(void *handle) { OK(ledger_free(handle)); }

static void callbacks_that_call_back(void) {
    Scene s = scene_of(arena);
    OK(ledger_fact_set_callback(s.world, ID(FACT, "Sight"), meddle, &s, NULL));
    CHECK(has_odds(s.world, s.shot, "Hit", 75));
    CHECK(give(s.world, s.shot).refusal == LEDGER_REFUSAL_NONE);

    LedgerBundle *owned = load("old");
    FAILS(ledger_fact_set_callback(s.world, ID(FACT, "Cover") ^ 1ull << 40, meddle, owned, free_handle), FOREIGN_ID,
          "");
    OK(ledger_fact_set_callback(s.world, ID(FACT, "Cover"), meddle, owned, free_handle));
    OK(ledger_free(s.world));
    FAILS(ledger_free(owned), BAD_HANDLE, "has been freed");
}

void test_mistakes(void) {
    bad_handles();
    bad_arguments();
    structs_of_other_releases();
    callbacks_that_call_back();
}

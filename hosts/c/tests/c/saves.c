// Saves, rollback, diffs and hot reload.

#include "support.h"

static void a_save_and_a_rollback_repeat_the_draws(void) {
    Scene s = scene_of(arena);
    OK(ledger_fact_set(s.world, ID(FACT, "Sight"), 0, 0, N(1)));
    LedgerWorld *snapshot, *loaded;
    LedgerSave *save;
    const uint8_t *bytes;
    size_t size;
    OK(ledger_world_clone(s.world, &snapshot));
    OK(ledger_world_save(s.world, &save));
    OK(ledger_save_bytes(save, &bytes, &size));
    FAILS(ledger_world_load(arena, bytes, size - 1, &loaded, NULL), LOAD, "cut short");
    OK(ledger_world_load(arena, bytes, size, &loaded, NULL));
    OK(ledger_free(save));

    OK(ledger_world_set_logging(s.world, LEDGER_LOGGING_EVENTS));
    LedgerId band = give(s.world, s.shot).band;
    CHECK(give(loaded, s.shot).band == band && hash(loaded) == hash(s.world) && hash(snapshot) != hash(s.world));

    LedgerEvent event = {.size = sizeof event};
    OK(ledger_world_next_event(s.world, &event));
    OK(ledger_world_copy_from(s.world, snapshot));
    OK(ledger_world_copy_from(s.world, s.world));
    OK(ledger_world_next_event(s.world, &event));
    CHECK(event.kind == LEDGER_EVENT_KIND_NONE && hash(s.world) == hash(snapshot));
    CHECK(give(s.world, s.shot).band == band);
    OK(ledger_world_reseed(loaded, 8));
    CHECK(hash(loaded) != hash(s.world));
    OK(ledger_free(snapshot));
    OK(ledger_free(loaded));
    OK(ledger_free(s.world));
}

static void a_diff_names_the_field(void) {
    Scene a = scene_of(arena), b = scene_of(arena);
    LedgerDifference *difference;
    OK(ledger_world_diff(a.world, b.world, &difference));
    CHECK(difference == NULL);
    OK(ledger_unit_set_pool(a.world, a.trooper, ID(POOL, "Health"), N(4)));
    OK(ledger_unit_set_pool(b.world, b.trooper, ID(POOL, "Health"), N(1)));
    OK(ledger_world_diff(a.world, a.world, &difference));
    CHECK(difference == NULL);

    LedgerDifferenceInfo info = {.size = sizeof info};
    const char *text;
    OK(ledger_world_diff(a.world, b.world, &difference));
    OK(ledger_difference_info(difference, &info));
    OK(ledger_text(difference, &text));
    CHECK(info.unit == a.trooper && strstr(text, "4 against 1"));
    SAME_TEXT(info.field, "Health");
    SAME_TEXT(info.value, "4");
    SAME_TEXT(info.other_value, "1");
    OK(ledger_free(difference));
    OK(ledger_free(a.world));
    OK(ledger_free(b.world));
}

static void a_live_world_moves_to_new_rules(void) {
    LedgerBundle *before = load("old"), *after = load("new"), *running;
    LedgerWorld *world;
    LedgerUnit scout, drone;
    LedgerMaking making = {.size = sizeof making, .archetype = find(before, LEDGER_KIND_ARCHETYPE, "Scout")};
    OK(ledger_world_new(before, 0, &world));
    OK(ledger_unit_make(world, &making, &scout));
    making.archetype = find(before, LEDGER_KIND_ARCHETYPE, "Drone");
    OK(ledger_unit_make(world, &making, &drone));
    uint64_t untouched = hash(world);
    FAILS(ledger_world_reload(world, after, NULL), MISSING_ARCHETYPE, "Drone");
    CHECK(hash(world) == untouched);

    LedgerPatch *patch;
    LedgerPatchInfo info = {.size = sizeof info};
    const char *text;
    OK(ledger_unit_unmake(world, drone));
    OK(ledger_world_reload(world, after, &patch));
    OK(ledger_free(after));
    OK(ledger_patch_info(patch, &info));
    OK(ledger_text(patch, &text));
    CHECK(info.added_count == 1 && info.dropped_count == 2 && info.died_count == 0 && strstr(text, "Zeal"));
    CHECK(info.dropped[1].kind == LEDGER_KIND_ARCHETYPE && info.old_rate == 10 && info.new_rate == 20);
    SAME_TEXT(info.added[0].name, "Zeal");
    SAME_TEXT(info.dropped[0].name, "Luck");

    LedgerNumber aim;
    FAILS(ledger_unit_stat(world, scout, find(before, LEDGER_KIND_STAT, "Aim"), &aim), FOREIGN_ID, "another bundle");
    OK(ledger_world_bundle(world, &running));
    OK(ledger_unit_stat(world, scout, find(running, LEDGER_KIND_STAT, "Aim"), &aim));
    CHECK(aim == N(70));
    OK(ledger_free(patch));
    OK(ledger_free(running));
    OK(ledger_free(before));
    OK(ledger_free(world));
}

void test_saves(void) {
    a_save_and_a_rollback_repeat_the_draws();
    a_diff_names_the_field();
    a_live_world_moves_to_new_rules();
}

// Runs the tests on the bundles in the folder that it is given.

#include <stdio.h>
#include <stdlib.h>

#include "support.h"

LedgerBundle *arena;
static const char *folder;
static int checks;

void check_that(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, text, ledger_last_error());
        exit(1);
    }
    checks++;
}

LedgerFile read_file(const char *name) {
    static uint8_t bytes[1 << 16];
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return (LedgerFile){name, bytes, size};
}

LedgerBundle *load(const char *name) {
    char file_name[256];
    snprintf(file_name, sizeof file_name, "%s.lbc", name);
    LedgerFile file = read_file(file_name);
    LedgerBundle *bundle;
    OK(ledger_bundle_load(file.bytes, file.byte_count, &bundle));
    return bundle;
}

LedgerId find(const LedgerBundle *bundle, LedgerKind kind, const char *name) {
    LedgerId id;
    OK(ledger_bundle_find(bundle, kind, name, &id));
    return id;
}

const char *name_of(LedgerId id) {
    const char *name;
    OK(ledger_bundle_name(arena, id, &name));
    return name;
}

LedgerUnit make(LedgerWorld *world, const char *archetype, LedgerUnit side, int x) {
    LedgerLinking team = {ID(LINK, "team"), side};
    LedgerPoint place = {N(x), 0};
    LedgerMaking making = {.size = sizeof making, .archetype = ID(ARCHETYPE, archetype)};
    if (side) {
        making.place = &place;
        making.links = &team;
        making.link_count = 1;
    }
    LedgerUnit unit;
    OK(ledger_unit_make(world, &making, &unit));
    return unit;
}

Scene scene_of(const LedgerBundle *bundle) {
    Scene scene;
    OK(ledger_world_new(bundle, 7, &scene.world));
    scene.squad = make(scene.world, "Side", 0, 0);
    scene.aliens = make(scene.world, "Side", 0, 0);
    scene.soldier = make(scene.world, "Soldier", scene.squad, 0);
    scene.trooper = make(scene.world, "Trooper", scene.aliens, 4);
    scene.shot = order_of(scene.soldier, "Shoot", scene.trooper);
    return scene;
}

LedgerOrder order_of(LedgerUnit actor, const char *ability, LedgerUnit target) {
    return (LedgerOrder){
        .size = sizeof(LedgerOrder), .actor = actor, .ability = ID(ABILITY, ability), .target = target};
}

LedgerOutcome give(LedgerWorld *world, LedgerOrder order) {
    LedgerOutcome outcome;
    OK(ledger_order(world, &order, &outcome));
    return outcome;
}

LedgerNumber pool(const LedgerWorld *world, LedgerUnit unit, const char *name) {
    LedgerNumber amount;
    OK(ledger_unit_pool(world, unit, ID(POOL, name), &amount));
    return amount;
}

uint64_t hash(const LedgerWorld *world) {
    uint64_t value;
    OK(ledger_world_hash(world, &value));
    return value;
}

bool has_odds(const LedgerWorld *world, LedgerOrder order, const char *band, int percent) {
    LedgerOdds odds;
    OK(ledger_forecast_odds(world, &order, ID(BAND, band), &odds));
    return odds.outcome.refusal == LEDGER_REFUSAL_NONE && odds.value == percent / 100.0;
}

LedgerEvent next_of(LedgerWorld *world, LedgerEventKind kind) {
    LedgerEvent event = {.size = sizeof event};
    do {
        OK(ledger_world_next_event(world, &event));
        CHECK(event.kind != LEDGER_EVENT_KIND_NONE);
    } while (event.kind != kind);
    return event;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    folder = argv[1];
    arena = load("arena");
    test_orders();
    test_forecasts();
    test_units();
    test_saves();
    test_limits();
    test_spells();
    test_cards();
    test_texts();
    test_screens();
    test_mistakes();
    OK(ledger_free(arena));
    printf("C: %d checks passed with Ledger %s\n", checks, ledger_version());
    return 0;
}

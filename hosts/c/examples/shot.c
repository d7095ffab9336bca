// A soldier's shot at a trooper behind half cover: its odds, their reasons, and the shot itself.
//
//   ledgerc build content/cookbook/mechanics/odds.ledger -o odds.lbc
//   shot odds.lbc

#include <stdio.h>
#include <stdlib.h>

#include "ledger.h"

static void check(LedgerResult result) {
    if (result != LEDGER_OK) {
        fprintf(stderr, "error: %s\n", ledger_last_error());
        exit(1);
    }
}

static LedgerBundle *load(const char *path) {
    static uint8_t bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    LedgerBundle *rules;
    check(ledger_bundle_load(bytes, size, &rules));
    return rules;
}

static LedgerId find(const LedgerBundle *rules, LedgerKind kind, const char *name) {
    LedgerId id;
    check(ledger_bundle_find(rules, kind, name, &id));
    return id;
}

static const char *name_of(const LedgerBundle *rules, LedgerId id) {
    const char *name;
    check(ledger_bundle_name(rules, id, &name));
    return name;
}

// Makes a side, and on it one unit at x, 0.
static LedgerUnit enlist(LedgerWorld *world, const LedgerBundle *rules, const char *archetype, LedgerNumber x) {
    LedgerLinking team = {.link = find(rules, LEDGER_KIND_LINK, "team")};
    LedgerMaking making = {.size = sizeof making, .archetype = find(rules, LEDGER_KIND_ARCHETYPE, "Side")};
    check(ledger_unit_make(world, &making, &team.to));

    LedgerUnit unit;
    making.archetype = find(rules, LEDGER_KIND_ARCHETYPE, archetype);
    making.place = &(LedgerPoint){x * LEDGER_ONE, 0};
    making.links = &team;
    making.link_count = 1;
    check(ledger_unit_make(world, &making, &unit));
    return unit;
}

static void show_odds(const LedgerWorld *world, const LedgerBundle *rules, const LedgerOrder *order) {
    LedgerForecast *forecast;
    LedgerForecastInfo info = {.size = sizeof info};
    check(ledger_forecast_bands(world, order, &forecast));
    check(ledger_forecast_info(forecast, &info));
    for (size_t i = 0; i < info.chance_count; i++) {
        printf("%s %.0f%%\n", name_of(rules, info.chances[i].band), 100 * info.chances[i].odds.value);
    }
    check(ledger_free(forecast));
}

static void show_reasons(const LedgerWorld *world, const LedgerOrder *order) {
    LedgerExplanation *explanation;
    LedgerBand hit = {.size = sizeof hit};
    check(ledger_order_explain(world, order, &explanation));
    check(ledger_explanation_band(explanation, 0, 0, &hit));
    for (size_t i = 0; i < hit.term_count; i++) {
        LedgerTerm term = {.size = sizeof term};
        check(ledger_explanation_term(explanation, 0, 0, i, &term));
        printf("%+5g %s\n", (double)term.value / LEDGER_ONE, term.text);
    }
    check(ledger_free(explanation));
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: shot odds.lbc\n");
        return 2;
    }
    LedgerBundle *rules = load(argv[1]);
    LedgerWorld *world;
    check(ledger_world_new(rules, 1, &world));
    LedgerUnit soldier = enlist(world, rules, "Soldier", 0);
    LedgerUnit trooper = enlist(world, rules, "Trooper", 7);
    check(ledger_fact_set(world, find(rules, LEDGER_KIND_FACT, "Sight"), soldier, trooper, LEDGER_ONE));
    check(ledger_fact_set(world, find(rules, LEDGER_KIND_FACT, "Cover"), soldier, trooper, LEDGER_ONE));

    LedgerId shoot = find(rules, LEDGER_KIND_ABILITY, "Shoot");
    LedgerOrder shot = {.size = sizeof shot, .actor = soldier, .ability = shoot, .target = trooper};
    show_odds(world, rules, &shot);
    show_reasons(world, &shot);

    LedgerOutcome outcome;
    LedgerNumber health;
    check(ledger_order(world, &shot, &outcome));
    check(ledger_unit_pool(world, trooper, find(rules, LEDGER_KIND_POOL, "Health"), &health));
    printf("%s: the trooper has %g left\n", name_of(rules, outcome.band), (double)health / LEDGER_ONE);
    check(ledger_order(world, &shot, &outcome));
    printf("Again: %s\n", ledger_refusal_name(outcome.refusal));

    check(ledger_free(world));
    check(ledger_free(rules));
    return 0;
}

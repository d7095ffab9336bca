// What the tests share: checks, and a world with a soldier and a trooper.

#ifndef SUPPORT_H
#define SUPPORT_H

#include <string.h>

#include "ledger.h"

#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == LEDGER_OK)
#define FAILS(call, code, words) CHECK((call) == LEDGER_ERROR_##code && strstr(ledger_last_error(), words))
#define SAME_TEXT(a, b) CHECK(strcmp(a, b) == 0)

#define N(whole) ((LedgerNumber)((whole) * LEDGER_ONE))
#define ID(kind, name) find(arena, LEDGER_KIND_##kind, name)

// The soldier stands at 0 0 and the trooper at 4 0. Nobody can see anybody yet.
typedef struct {
    LedgerWorld *world;
    LedgerUnit squad, aliens, soldier, trooper;
    LedgerOrder shot;
} Scene;

extern LedgerBundle *arena;

void check_that(bool holds, const char *text, const char *file, int line);
// The bytes are good until the next file is read.
LedgerFile read_file(const char *name);
LedgerBundle *load(const char *name);
LedgerId find(const LedgerBundle *bundle, LedgerKind kind, const char *name);
const char *name_of(LedgerId id);
Scene scene_of(const LedgerBundle *bundle);
LedgerUnit make(LedgerWorld *world, const char *archetype, LedgerUnit side, int x);
LedgerOrder order_of(LedgerUnit actor, const char *ability, LedgerUnit target);
LedgerOutcome give(LedgerWorld *world, LedgerOrder order);
LedgerNumber pool(const LedgerWorld *world, LedgerUnit unit, const char *name);
uint64_t hash(const LedgerWorld *world);
bool has_odds(const LedgerWorld *world, LedgerOrder order, const char *band, int percent);
LedgerEvent next_of(LedgerWorld *world, LedgerEventKind kind);

void test_orders(void);
void test_forecasts(void);
void test_units(void);
void test_saves(void);
void test_limits(void);
void test_spells(void);
void test_cards(void);
void test_texts(void);
void test_screens(void);
void test_mistakes(void);

#endif

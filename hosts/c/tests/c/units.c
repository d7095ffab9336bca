// Names, units, time and events.

#include "support.h"

static void a_bundle_describes_itself(void) {
    LedgerId ids[2], life;
    size_t count;
    uint32_t rate;
    LedgerTargetKind shoot, raise;
    OK(ledger_bundle_all(arena, LEDGER_KIND_ABILITY, ids, 2, &count));
    CHECK(count == 4);
    SAME_TEXT(name_of(ids[1]), "Bomb");
    OK(ledger_bundle_life_pool(arena, &life));
    OK(ledger_bundle_rate(arena, &rate));
    OK(ledger_bundle_target_kind(arena, ids[0], &shoot));
    OK(ledger_bundle_target_kind(arena, ID(ABILITY, "Raise"), &raise));
    CHECK(life == ID(POOL, "Health") && rate == 10);
    CHECK(shoot == LEDGER_TARGET_KIND_ENEMY && raise == LEDGER_TARGET_KIND_DEAD_ALLY);
}

static void units_are_made_read_and_changed(void) {
    Scene s = scene_of(arena);
    LedgerSetting base = {ID(STAT, "MaxHealth"), N(12)}, start = {ID(POOL, "Health"), N(3)};
    LedgerMaking making = {sizeof making, ID(ARCHETYPE, "Soldier"), NULL, &base, 1, &start, 1, NULL, 0, 0, 0};
    LedgerUnit unit, side, team, units[8];
    LedgerNumber max, aim;
    LedgerId archetype, ability;
    LedgerPoint place;
    bool has_place, exists;
    size_t count;
    OK(ledger_world_reserve(s.world, 100));
    OK(ledger_unit_make(s.world, &making, &unit));
    OK(ledger_unit_pool_max(s.world, unit, start.id, &max));
    OK(ledger_unit_archetype(s.world, unit, &archetype));
    OK(ledger_unit_place(s.world, unit, &place, &has_place));
    OK(ledger_unit_abilities(s.world, unit, &ability, 1, &count));
    CHECK(max == N(12) && pool(s.world, unit, "Health") == N(3) && archetype == making.archetype && !has_place);
    CHECK(count == 1 && ability == ID(ABILITY, "Shoot"));

    OK(ledger_unit_set_base(s.world, unit, ID(STAT, "Aim"), N(2.5)));
    OK(ledger_unit_set_link(s.world, unit, ID(LINK, "team"), s.aliens));
    OK(ledger_unit_set_place(s.world, unit, &(LedgerPoint){N(1), N(-2)}));
    OK(ledger_unit_base(s.world, unit, ID(STAT, "Aim"), &aim));
    OK(ledger_unit_side(s.world, unit, &side));
    OK(ledger_unit_link(s.world, unit, ID(LINK, "team"), &team));
    OK(ledger_unit_place(s.world, unit, &place, NULL));
    CHECK(aim == 25000 && side == s.aliens && team == s.aliens && place.x == N(1) && place.y == N(-2));

    OK(ledger_world_units(s.world, units, 8, &count));
    CHECK(count == 5 && units[2] == s.soldier && units[4] == unit);
    OK(ledger_world_set_unit_limit(s.world, 5));
    FAILS(ledger_unit_make(s.world, &making, &unit), TOO_MANY_UNITS, "as many units");
    OK(ledger_unit_unmake(s.world, unit));
    OK(ledger_unit_exists(s.world, unit, &exists));
    OK(ledger_world_units(s.world, NULL, 0, &count));
    CHECK(!exists && count == 4);
    OK(ledger_free(s.world));
}

static void statuses_and_cooldowns_run_out(void) {
    Scene s = scene_of(arena);
    LedgerId burning = ID(STATUS, "Burning"), bomb = ID(ABILITY, "Bomb");
    LedgerDose dose = {sizeof dose, burning, 2, N(1.5), {LEDGER_CLOCK_TICKS, 25}, s.soldier};
    LedgerActiveStatus active = {.size = sizeof active};
    LedgerNumber defense;
    size_t count;
    uint32_t stacks;
    uint64_t clock;
    bool has_tag;
    OK(ledger_unit_apply(s.world, s.trooper, &dose));
    OK(ledger_world_advance(s.world, 20, NULL));
    OK(ledger_world_clock(s.world, &clock));
    OK(ledger_unit_statuses(s.world, s.trooper, &active, 1, &count));
    OK(ledger_unit_stat(s.world, s.trooper, ID(STAT, "Defense"), &defense));
    OK(ledger_unit_has_tag(s.world, s.trooper, ID(TAG, "Burning"), &has_tag));
    CHECK(clock == 20 && pool(s.world, s.trooper, "Health") == N(3) && defense == N(-10) && has_tag);
    CHECK(count == 1 && active.status == burning && active.stacks == 2 && active.power == N(1.5));
    CHECK(active.source == s.soldier && active.left.clock == LEDGER_CLOCK_TICKS && active.left.count == 5);
    OK(ledger_unit_remove(s.world, s.trooper, burning));
    OK(ledger_unit_stacks(s.world, s.trooper, burning, &stacks));
    CHECK(stacks == 0);

    LedgerUnit bombardier = make(s.world, "Bombardier", s.squad, 0);
    LedgerDuration left;
    give(s.world, order_of(bombardier, "Bomb", s.trooper));
    OK(ledger_unit_end_turn(s.world, bombardier, NULL));
    OK(ledger_unit_cooldown(s.world, bombardier, bomb, &left));
    CHECK(left.clock == LEDGER_CLOCK_TURNS && left.count == 1);
    OK(ledger_unit_reset_cooldown(s.world, bombardier, bomb));
    OK(ledger_unit_cooldown(s.world, bombardier, bomb, &left));
    CHECK(left.clock == LEDGER_CLOCK_NONE);
    OK(ledger_free(s.world));
}

// Skips to the next event of a kind, which must come.
static LedgerEvent next(LedgerWorld *world, LedgerEventKind kind) {
    LedgerEvent event = {.size = sizeof event};
    do {
        OK(ledger_world_next_event(world, &event));
    } while (event.kind != kind && event.kind != LEDGER_EVENT_KIND_NONE);
    CHECK(event.kind == kind);
    return event;
}

static void every_kind_of_event_arrives(void) {
    Scene s = scene_of(arena);
    LedgerWorld *world = s.world;
    OK(ledger_world_set_logging(world, LEDGER_LOGGING_EVENTS_AND_DRAWS));
    LedgerUnit bombardier = make(world, "Bombardier", s.squad, 0);
    CHECK(next(world, LEDGER_EVENT_KIND_MADE).id == ID(ARCHETYPE, "Bombardier"));

    LedgerOrder bomb = order_of(bombardier, "Bomb", 0);
    bomb.point = &(LedgerPoint){N(4), N(1)};
    give(world, bomb);
    LedgerEvent event = next(world, LEDGER_EVENT_KIND_ORDERED);
    CHECK(event.unit == bombardier && event.ability == bomb.ability && event.has_place && event.place.y == N(1));
    LedgerEvent die = next(world, LEDGER_EVENT_KIND_DREW);
    CHECK(die.lowest == 1 && die.highest == 4);
    event = next(world, LEDGER_EVENT_KIND_POOL_CHANGED);
    CHECK(event.id == ID(POOL, "Health") && event.previous == N(5) && event.amount == N(5 - die.value));
    event = next(world, LEDGER_EVENT_KIND_DAMAGED);
    CHECK(event.unit == s.trooper && event.other == bombardier && event.amount == N(die.value));
    CHECK(event.tag_count == 1 && event.tags[0] == ID(TAG, "Fire"));
    event = next(world, LEDGER_EVENT_KIND_APPLIED);
    CHECK(event.id == ID(STATUS, "Burning") && event.stacks == 1 && event.other == bombardier);
    OK(ledger_unit_remove(world, s.trooper, event.id));
    CHECK(next(world, LEDGER_EVENT_KIND_REMOVED).id == event.id);

    bool alive;
    LedgerId shot = ID(TAG, "Shot");
    OK(ledger_unit_deal(world, s.trooper, &(LedgerDamage){sizeof(LedgerDamage), N(9), s.soldier, &shot, 1}));
    OK(ledger_unit_is_alive(world, s.trooper, &alive));
    CHECK(!alive && next(world, LEDGER_EVENT_KIND_DAMAGED).tags[0] == shot);
    CHECK(next(world, LEDGER_EVENT_KIND_DIED).other == s.soldier);
    OK(ledger_unit_revive(world, s.trooper, N(5)));
    CHECK(next(world, LEDGER_EVENT_KIND_REVIVED).unit == s.trooper);

    OK(ledger_fact_set(world, ID(FACT, "Sight"), 0, 0, N(1)));
    LedgerId band = give(world, s.shot).band;
    CHECK(next(world, LEDGER_EVENT_KIND_ENTERED).id == band);
    give(world, order_of(bombardier, "Bluff", 0));
    CHECK(next(world, LEDGER_EVENT_KIND_SKIPPED).outcome.refusal == LEDGER_REFUSAL_NOT_GRANTED);

    LedgerOverruns overruns;
    OK(ledger_unit_apply(world, s.soldier,
                         &(LedgerDose){.size = sizeof(LedgerDose), .status = ID(STATUS, "Restless")}));
    OK(ledger_world_set_step_limit(world, 50));
    OK(ledger_unit_start_turn(world, s.soldier, &overruns));
    OK(ledger_unit_end_turn(world, s.soldier, NULL));
    OK(ledger_unit_set_place(world, s.soldier, NULL));
    OK(ledger_unit_unmake(world, s.soldier));
    CHECK(overruns.count == 1 && overruns.first == s.soldier);
    CHECK(next(world, LEDGER_EVENT_KIND_TURN_STARTED).unit == s.soldier);
    CHECK(next(world, LEDGER_EVENT_KIND_OVERRAN).unit == s.soldier);
    CHECK(next(world, LEDGER_EVENT_KIND_TURN_ENDED).unit == s.soldier);
    CHECK(!next(world, LEDGER_EVENT_KIND_MOVED).has_place);
    CHECK(next(world, LEDGER_EVENT_KIND_UNMADE).unit == s.soldier);
    OK(ledger_world_next_event(world, &event));
    CHECK(event.kind == LEDGER_EVENT_KIND_NONE);
    OK(ledger_free(world));
}

void test_units(void) {
    a_bundle_describes_itself();
    units_are_made_read_and_changed();
    statuses_and_cooldowns_run_out();
    every_kind_of_event_arrives();
}

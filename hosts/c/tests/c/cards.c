// Things in zones, questions, options and maps.

#include "support.h"

#define CARD_ID(kind, name) find(cards, LEDGER_KIND_##kind, name)

static LedgerBundle *cards;

// The hero stands at 0 0 with Jab, Jab and Surge in its hand.
typedef struct {
    LedgerWorld *world;
    LedgerUnit side, hero, foe, hand[4];
} Table;

static LedgerUnit enlist(LedgerWorld *world, LedgerUnit *side) {
    LedgerMaking making = {.size = sizeof making, .archetype = CARD_ID(ARCHETYPE, "Side")};
    OK(ledger_unit_make(world, &making, side));
    LedgerLinking team = {CARD_ID(LINK, "team"), *side};
    making.archetype = CARD_ID(ARCHETYPE, "Hero");
    making.links = &team;
    making.link_count = 1;
    making.place = &(LedgerPoint){0, 0};
    LedgerUnit unit;
    OK(ledger_unit_make(world, &making, &unit));
    return unit;
}

static size_t list(Table *t, const char *zone, LedgerUnit *things) {
    size_t count;
    OK(ledger_unit_zone(t->world, t->hero, CARD_ID(ZONE, zone), things, things ? 4 : 0, &count));
    return count;
}

static Table table(void) {
    Table t = {0};
    LedgerUnit other_side;
    OK(ledger_world_new(cards, 1, &t.world));
    t.hero = enlist(t.world, &t.side);
    t.foe = enlist(t.world, &other_side);
    CHECK(list(&t, "Hand", t.hand) == 3);
    OK(ledger_world_set_logging(t.world, LEDGER_LOGGING_EVENTS));
    return t;
}

static LedgerOrder play(Table t, const char *ability) {
    return (LedgerOrder){.size = sizeof(LedgerOrder), .actor = t.hero, .ability = CARD_ID(ABILITY, ability)};
}

static void test_things(void) {
    Table t = table();
    LedgerId gear = CARD_ID(ZONE, "Gear"), pile = CARD_ID(ZONE, "Pile"), zone;
    LedgerMaking making = {
        .size = sizeof making, .archetype = CARD_ID(ARCHETYPE, "Ring"), .owner = t.hero, .zone = gear};
    LedgerUnit ring, owner, piled[4];
    bool is_thing;
    size_t count;
    OK(ledger_bundle_is_thing(cards, making.archetype, &is_thing));
    OK(ledger_unit_make(t.world, &making, &ring));
    OK(ledger_world_things(t.world, NULL, 0, &count));
    CHECK(is_thing && count == 15);
    LedgerUnit listed[32];
    size_t counted;
    OK(ledger_world_units(t.world, NULL, 0, &counted));
    OK(ledger_world_units(t.world, listed, 32, &count));
    CHECK(counted == count && count < 15);
    LedgerStatPart parts[2] = {{.size = sizeof parts[0]}};
    OK(ledger_unit_explain_stat(t.world, t.hero, CARD_ID(STAT, "Might"), parts, 2, &count));
    CHECK(count == 2 && parts[1].thing == ring && parts[1].change == N(5) && parts[1].status == 0);

    LedgerOrder jab = play(t, "Jab");
    jab.target = t.foe;
    jab.thing = t.hand[2];
    CHECK(give(t.world, jab).refusal == LEDGER_REFUSAL_NOT_GRANTED);
    jab.thing = t.hand[1];
    CHECK(give(t.world, jab).refusal == LEDGER_REFUSAL_NONE);
    CHECK(next_of(t.world, LEDGER_EVENT_KIND_PUT).unit == ring);
    LedgerEvent put = next_of(t.world, LEDGER_EVENT_KIND_PUT);
    CHECK(put.unit == t.hand[1] && put.id == pile && put.other == t.hero);
    CHECK(put.from_zone == CARD_ID(ZONE, "Hand") && put.from_owner == t.hero);

    OK(ledger_thing_put(t.world, ring, t.hero, pile, true));
    CHECK(list(&t, "Pile", piled) == 2 && piled[0] == ring);
    OK(ledger_thing_set_owner(t.world, ring, t.foe));
    OK(ledger_thing_owner(t.world, ring, &owner, &zone));
    CHECK(owner == t.foe && zone == 0);
    OK(ledger_free(t.world));
}

static void test_questions(void) {
    Table t = table();
    LedgerQuestion question = {.size = sizeof question};
    FAILS(ledger_world_question(t.world, &question), ARGUMENT, "no order has stopped");
    LedgerAnswer answers[3], candidates[4];
    LedgerOrder draw = play(t, "Draw");
    draw.is_asking = 1;
    draw.answers = answers;
    uint64_t before = hash(t.world);
    LedgerOutcome outcome = give(t.world, draw);
    CHECK(outcome.refusal == LEDGER_REFUSAL_ASKED && !ledger_is_refused(outcome.refusal) && hash(t.world) == before);

    size_t count;
    LedgerEvent event = {.size = sizeof event};
    OK(ledger_world_question(t.world, &question));
    OK(ledger_world_candidates(t.world, candidates, 4, &count));
    OK(ledger_world_question_event(t.world, question.event_count - 1, &event));
    CHECK(question.default_answer.question == CARD_ID(QUESTION, "shed") && question.of == t.hero && count == 4);
    CHECK(event.kind == LEDGER_EVENT_KIND_PUT && event.id == CARD_ID(ZONE, "Hand"));
    answers[draw.answer_count++] = candidates[3];

    CHECK(give(t.world, draw).refusal == LEDGER_REFUSAL_ASKED);
    OK(ledger_world_question(t.world, &question));
    CHECK(question.of == t.side && question.default_answer.kind == LEDGER_VALUE_KIND_CONDITION);
    answers[draw.answer_count++] = question.default_answer;
    answers[draw.answer_count++] = question.default_answer;
    CHECK(give(t.world, draw).refusal == LEDGER_REFUSAL_NONE);
    LedgerUnit piled[4];
    LedgerId unused;
    OK(ledger_world_unused_answers(t.world, &unused, 1, &count));
    CHECK(list(&t, "Pile", piled) == 1 && piled[0] == candidates[3].unit);
    CHECK(count == 1 && unused == CARD_ID(QUESTION, "rest"));

    LedgerOrder surge = play(t, "Surge");
    surge.actor = t.foe;
    surge.is_asking = 1;
    CHECK(give(t.world, surge).refusal == LEDGER_REFUSAL_ASKED);
    OK(ledger_world_question(t.world, &question));
    CHECK(question.candidates == LEDGER_CANDIDATES_NUMBERS && question.lowest == N(2) && question.highest == N(4));
    surge.answers = &(LedgerAnswer){.question = question.default_answer.question, .number = N(9)};
    surge.answer_count = 1;
    SAME_TEXT(ledger_refusal_name(give(t.world, surge).refusal), "BadChoice");
    OK(ledger_free(t.world));
}

static void test_options_and_odds(void) {
    Table t = table();
    LedgerOption options[16] = {{.size = sizeof options[0]}};
    size_t count;
    OK(ledger_unit_options(t.world, t.hero, options, 16, &count));
    // Draw, nine cells, two jabs and three amounts.
    CHECK(count == 15 && options[1].has_point && options[1].point.x == N(-1));
    CHECK(options[0].thing == t.hero);
    CHECK(options[11].thing == t.hand[1] && options[11].target == t.foe);
    CHECK(options[13].answer_count == 1 && options[13].answers[0].number == N(3));
    CHECK(options[14].outcome.refusal == LEDGER_REFUSAL_CANNOT_AFFORD);

    LedgerOrder draw = play(t, "Draw");
    LedgerMeasure jabs = {.size = sizeof jabs, .kind = LEDGER_MEASURE_KIND_ZONE, .unit = t.hero};
    jabs.id = CARD_ID(ZONE, "Deck");
    jabs.archetype = CARD_ID(ARCHETYPE, "Jab");
    LedgerForecast *forecast;
    LedgerForecastInfo info = {.size = sizeof info};
    OK(ledger_forecast_measure(t.world, &draw, &jabs, &forecast));
    OK(ledger_forecast_info(forecast, &info));
    SAME_TEXT(info.mean.text, "3/4");
    OK(ledger_free(forecast));
    OK(ledger_free(t.world));
}

static void test_opponents(void) {
    Table t = table();
    LedgerOption option = {.size = sizeof option};
    LedgerOpponent opponent = {.size = sizeof opponent, .method = LEDGER_METHOD_BEST, .budget = 100000};
    OK(ledger_unit_choose(t.world, t.hero, &opponent, &option));
    CHECK(option.thing == t.hand[0] && option.target == t.foe);

    LedgerMeasure might = {.size = sizeof might, .kind = LEDGER_MEASURE_KIND_STAT, .unit = t.hero};
    might.id = CARD_ID(STAT, "Might");
    LedgerNumber weight = N(1);
    opponent.measures = &might;
    opponent.weights = &weight;
    opponent.measure_count = 1;
    OK(ledger_unit_choose(t.world, t.hero, &opponent, &option));
    CHECK(option.answer_count == 1 && option.answers[0].number == N(3));
    weight = N(-1);
    OK(ledger_unit_choose(t.world, t.hero, &opponent, &option));
    CHECK(option.ability == 0);
    opponent.budget = 0;
    CHECK(ledger_unit_choose(t.world, t.hero, &opponent, &option) == LEDGER_ERROR_ARGUMENT);
    OK(ledger_free(t.world));
}

static bool answer_x(void *context, const LedgerFactQuery *query, LedgerNumber *answer) {
    *(LedgerUnit *)context = query->to;
    *answer = query->to_place->x;
    return true;
}

static void test_maps(void) {
    Table t = table();
    LedgerMap *map;
    uint32_t width, height, cell;
    FAILS(ledger_map_parse("..\n.\t.", &map), ARGUMENT, "row 2, column 2");
    OK(ledger_map_parse(".#.\r\n.\r\n", &map));
    OK(ledger_map_size(map, &width, &height));
    OK(ledger_map_cell(map, 1, 0, &cell));
    CHECK(width == 3 && height == 2 && cell == '#');

    LedgerNumber answer, wall = N(1);
    LedgerId sight = CARD_ID(FACT, "Sight"), cover = CARD_ID(FACT, "Cover");
    OK(ledger_fact_set_map(t.world, sight, map, LEDGER_MAP_FACT_SIGHT, "#", NULL));
    OK(ledger_fact_set_map(t.world, cover, map, LEDGER_MAP_FACT_GROUND, "#", &wall));
    OK(ledger_free(map));
    OK(ledger_fact_get_at(t.world, sight, &(LedgerPoint){0, 0}, &(LedgerPoint){N(2), 0}, &answer));
    CHECK(answer == 0);
    OK(ledger_fact_get_at(t.world, sight, &(LedgerPoint){0, N(1)}, &(LedgerPoint){N(2), N(1)}, &answer));
    CHECK(answer == N(1));

    LedgerOrder step = play(t, "Step");
    step.point = &(LedgerPoint){N(1), 0};
    CHECK(give(t.world, step).refusal == LEDGER_REFUSAL_REQUIREMENT);
    LedgerUnit asked_about = t.foe;
    OK(ledger_fact_set_place_callback(t.world, cover, answer_x, &asked_about, NULL));
    step.point = &(LedgerPoint){0, N(1)};
    CHECK(give(t.world, step).refusal == LEDGER_REFUSAL_NONE && asked_about == 0);
    OK(ledger_free(t.world));
}

void test_cards(void) {
    cards = load("cards");
    test_things();
    test_questions();
    test_options_and_odds();
    test_opponents();
    test_maps();
    OK(ledger_free(cards));
}

// Titles, texts and notes, translations, and mods.

#include "support.h"

static LedgerUnit make_of(LedgerWorld *world, const LedgerBundle *rules, const char *archetype) {
    LedgerMaking making = {.size = sizeof making, .archetype = find(rules, LEDGER_KIND_ARCHETYPE, archetype)};
    LedgerUnit unit;
    OK(ledger_unit_make(world, &making, &unit));
    return unit;
}

// It frees the text.
static bool reads(LedgerText *text, const char *words) {
    const char *whole;
    OK(ledger_text(text, &whole));
    bool is_same = strcmp(whole, words) == 0;
    OK(ledger_free(text));
    return is_same;
}

static void a_text_shows_its_numbers_in_any_language(void) {
    LedgerBundle *rules = load("texts");
    LedgerId bolt = find(rules, LEDGER_KIND_ABILITY, "Bolt"), rage = find(rules, LEDGER_KIND_STATUS, "Rage");
    LedgerFile po = read_file("texts.po");
    LedgerTranslation *french;
    FAILS(ledger_translation_load(po.bytes, po.byte_count - 2, &french), LOAD, "line 16");
    OK(ledger_translation_load(po.bytes, po.byte_count, &french));

    const char *title;
    OK(ledger_bundle_title(rules, bolt, NULL, &title));
    SAME_TEXT(title, "Storm Bolt");
    OK(ledger_bundle_title(rules, bolt, french, &title));
    SAME_TEXT(title, "Éclair");
    OK(ledger_bundle_title(rules, rage, french, &title));
    CHECK(title == NULL);
    FAILS(ledger_bundle_title(rules, find(rules, LEDGER_KIND_STAT, "Might"), NULL, &title), FOREIGN_ID, "no ability");
    LedgerNote notes[2] = {{.size = sizeof *notes}};
    size_t count;
    OK(ledger_bundle_notes(rules, bolt, notes, 2, &count));
    CHECK(count == 2 && strcmp(notes[0].text, "bolt.png") == 0 && strcmp(notes[1].key, "volume") == 0);
    CHECK(notes[1].text == NULL && notes[1].number == N(0.5));

    LedgerWorld *world;
    OK(ledger_world_new(rules, 0, &world));
    LedgerUnit mage = make_of(world, rules, "Mage");
    LedgerOrder order = {.size = sizeof order, .actor = mage, .ability = bolt};
    OK(ledger_bundle_title(rules, give(world, order).reason, french, &title));
    SAME_TEXT(title, "trop faible");
    LedgerDose dose = {.size = sizeof dose, .status = rage};
    OK(ledger_unit_apply(world, mage, &dose));
    LedgerText *text;
    LedgerPiece pieces[5] = {{.size = sizeof *pieces}};
    OK(ledger_order_text(world, &order, french, &text));
    OK(ledger_text_pieces(text, pieces, 5, &count));
    CHECK(count == 5 && pieces[0].source == NULL && strcmp(pieces[0].shown, "En ") == 0);
    CHECK(pieces[1].value == N(2) && pieces[1].unmodified == N(2));
    CHECK(pieces[3].value == N(5) && pieces[3].unmodified == N(3));
    SAME_TEXT(pieces[3].source, "holder.Might * charge");
    CHECK(reads(text, "En 2 coups, inflige 5."));
    OK(ledger_unit_text(world, mage, 0, french, &text));
    CHECK(reads(text, "Has 5 might."));
    OK(ledger_unit_text(world, mage, rage, NULL, &text));
    CHECK(reads(text, "Burns at 0."));
    OK(ledger_unit_copy_text(world, mage, 0, NULL, &text));
    CHECK(reads(text, "Burns at 0."));
    OK(ledger_unit_copy_text(world, mage, 1, NULL, &text));
    CHECK(text == NULL);
    OK(ledger_free(world));
    OK(ledger_free(french));
    OK(ledger_free(rules));
}

static LedgerBuild *build_with(const char *mod) {
    LedgerFile files[] = {read_file("moddable.lbc"), {"mods/imps/imps.ledger", (const uint8_t *)mod, strlen(mod)}};
    LedgerCompiling compiling = {.size = sizeof compiling, .path = files[0].path, .files = files, .file_count = 2};
    compiling.mods = &files[1].path;
    compiling.mod_count = 1;
    LedgerBuild *build;
    OK(ledger_compile(&compiling, &build));
    return build;
}

static void a_mod_builds_on_a_bundle_and_a_save_outlives_it(void) {
    LedgerBuild *build = build_with("archetype Imp from Maje\n");
    LedgerBuildInfo info = {.size = sizeof info};
    LedgerDiagnostic error = {.size = sizeof error};
    size_t count;
    OK(ledger_build_info(build, &info));
    OK(ledger_build_diagnostics(build, &error, 1, &count));
    CHECK(info.bytes == NULL && info.file_count == 2 && count == 1 && error.is_error);
    CHECK(strstr(error.path, "imps.ledger") && error.line == 1 && error.column == 20 && strstr(error.text, "`Mage`"));
    OK(ledger_free(build));
    LedgerCompiling missing = {.size = sizeof missing, .path = "missing.ledger"};
    FAILS(ledger_compile(&missing, &build), LOAD, "no such file");

    build = build_with("include \"texts.ledger\"\narchetype Imp from Mage\nrenamed archetype Drone to Imp\n");
    LedgerBundle *modded, *plain = load("texts"), *old = load("old");
    OK(ledger_build_info(build, &info));
    OK(ledger_bundle_load(info.bytes, info.byte_count, &modded));
    OK(ledger_free(build));
    LedgerWorld *world, *loaded;
    LedgerPatch *patch;
    LedgerPatchInfo report = {.size = sizeof report};
    OK(ledger_world_new(old, 0, &world));
    LedgerUnit imp = make_of(world, old, "Drone");
    OK(ledger_world_reload(world, modded, &patch));
    OK(ledger_patch_info(patch, &report));
    CHECK(report.renamed_count == 1 && strcmp(report.renamed->old_name, "Drone") == 0);
    OK(ledger_free(patch));

    LedgerSave *save;
    const uint8_t *bytes;
    OK(ledger_world_save(world, &save));
    OK(ledger_save_bytes(save, &bytes, &count));
    FAILS(ledger_world_load(plain, bytes, count, &loaded, NULL), MISSING_ARCHETYPE, "Imp");
    OK(ledger_world_load_dropping(plain, bytes, count, &loaded, &patch));
    OK(ledger_patch_info(patch, &report));
    CHECK(report.dropped_unit_count == 1 && report.dropped_units->unit == imp);
    SAME_TEXT(report.dropped_units->archetype, "Imp");
    void *handles[] = {patch, save, loaded, world, modded, plain, old};
    for (size_t at = 0; at < sizeof handles / sizeof *handles; at++) {
        OK(ledger_free(handles[at]));
    }
}

void test_texts(void) {
    a_text_shows_its_numbers_in_any_language();
    a_mod_builds_on_a_bundle_and_a_save_outlives_it();
}

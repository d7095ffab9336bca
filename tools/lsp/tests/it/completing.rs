//! Completion.

use ledger_compiler::{Compiler, MemoryFiles};
use serde_json::json;

use crate::editor::{CORE, Editor, PART, PART_FILE, PLAYS};

/// The labels offered at the end of `typed`, which is added to a file.
fn offered(editor: &mut Editor, file: &str, start: &str, typed: &str) -> Vec<String> {
    let text = format!("{start}{typed}");
    editor.open(file, &text);
    let items = editor.ask("completion", file, &format!("{text}‸"), json!({})).unwrap();
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

/// In each case, the words that are offered. With a `…` they are only some, and those after it must be absent.
#[track_caller]
fn check(file: &str, start: &str, cases: &[(&str, &str)]) {
    let mut editor = Editor::new();
    for (typed, expected) in cases {
        let labels = offered(&mut editor, file, start, typed);
        let Some((present, absent)) = expected.split_once('…') else {
            assert_eq!(labels.join(" "), *expected, "after {typed:?}");
            continue;
        };
        let has = |word: &str| labels.iter().any(|label| label == word);
        assert!(
            present.split_whitespace().all(has) && !absent.split_whitespace().any(has),
            "after {typed:?}: {labels:?}"
        );
    }
}

#[test]
fn a_line_starts_with_what_its_block_may_hold() {
    check(
        PART_FILE,
        PART,
        &[
            ("", "ability stat include … deal base"),
            ("  gr", "grants base on ability carries … lasts deal in"),
            ("status S\n  ", "lasts add … base"),
            ("status S\n  on died\n    ", "deal if … lasts cancel cost"),
            ("status S\n  before died\n    ", "cancel …"),
            ("ability A\n  ", "cost target deal … grants"),
            ("ability A\n  outcome out of 6\n    H", "Hit Miss"),
        ],
    );
    check(
        "main.play",
        PLAYS,
        &[
            ("  ", "expect act make … rounds"),
            ("battle \"b\"\n  plan Hero\n    ", "Strike let pass random best search optimal"),
        ],
    );
}

#[test]
fn a_name_is_of_the_kind_that_fits() {
    check(
        PART_FILE,
        &format!("{PART}ability A\n  "),
        &[
            ("cost ", "Health"),
            ("apply K", "Keen"),
            ("apply Keen ", "to"),
            ("apply Keen to holder with ", "stacks power"),
            ("take ", "Health Aim Keen"),
            ("deal holder.", "Aim Health team Keen x y owner"),
            ("deal 1 to ", "holder target lowest … Punch sqrt Aim other"),
            ("deal 1 to target as ", "Fire Keen … Health"),
            ("if has(target, ", "Fire Keen"),
            ("let c = 1 + fact(", "Cover"),
            ("let c = count(", "enemy ally unit thing cell"),
            ("target one ", "enemy ally unit dead thing …"),
            ("make m ", "Side Fighter Hero"),
            ("let ", ""),
            ("deal 1 # to ", ""),
            ("requires true else \"no ", ""),
        ],
    );
}

#[test]
fn values_are_those_in_scope() {
    check(
        PART_FILE,
        PART,
        &[
            (
                "routine r(unit foe, n)\n  if n > 0\n    let inner = 1\n  let outer = 2\n  deal ",
                "foe n outer Punch max … inner edge target",
            ),
            ("ability A\n  each enemy e\n    deal max(1,\n      sum(ally f by ", "e f target … amount"),
            ("status S\n  on enemy damaged\n    deal ", "stacks source subject other amount … target"),
            ("status S\n  on turn end\n    deal ", "power … other amount subject"),
        ],
    );
}

#[test]
fn events_and_statuses_offer_their_values() {
    check(
        PART_FILE,
        &format!("{PART}event Healed(total, unit healer)\nstatus Ward(absorb)\n  "),
        &[
            ("on ", "gained hit Healed enemy …"),
            ("on ally ", "struck Healed … gained expired"),
            ("late before ", "acted Healed ally … hit"),
            ("on received ", "Fire Keen … within"),
            ("on Healed ", "even dead up to"),
            ("late ", "outgoing incoming before"),
            ("while ", "absorb power holder … healer"),
            ("while true\n    ", "add aura while … tags lasts"),
            ("copies ", "per source per apply"),
            ("lasts until source ", "turn start turn end next turn end"),
            ("aura Keen on ", "enemy ally unit"),
            ("aura Ward on ally a with ", "absorb power"),
            ("aura Ward on ally a with absorb = ", "a absorb …"),
            ("early before enemy Healed\n    deal ", "healer absorb other subject now … amount duration"),
            ("before applied\n    deal ", "duration … amount healer"),
            ("before died\n    ", "cancel dismiss after raise move …"),
            ("before died\n    after 1s\n      ", "deal … cancel dismiss"),
            ("before died\n    after 1s of Keen\n      deal 1 to other\n    else\n      ", "deal … cancel dismiss"),
            ("on died\n    after 1s of ", "Keen Ward"),
            ("on died\n    raise ", "Healed"),
            ("on died\n    raise Healed on other with ", "total healer"),
            ("on died\n    raise Healed on other\n      deal ", "healer …"),
            ("on died\n    apply Ward to other with ", "absorb stacks power"),
            ("on died\n    deal other.Ward.", "absorb left power source stacks"),
            ("on died\n    set other.Ward(holder).", "absorb left power"),
            ("on died\n    if is(other, ", "Side Fighter Hero"),
            ("on died\n    set cooldown(other, ", "Strike"),
            ("on died\n    outcome by weight\n      Rare ", "weight"),
        ],
    );
}

#[test]
fn plays_know_their_units_orders_and_claims() {
    check(
        "main.play",
        &format!("{PLAYS}  "),
        &[
            ("act ", "𠮷田 b red … Strike"),
            ("act 𠮷田 ", "Strike"),
            ("act b Strike ", "at with asking"),
            ("expect forecast b Strike at 𠮷田 ", "Hit Miss odds mean with after refused"),
            ("expect refused ", "OutOfRange Dead … b"),
            ("expect outcome ", "Hit Miss"),
            ("fact ", "Cover"),
            ("expect ", "done cancelled …"),
            ("expect forecast b Strike after 2 ", "seconds ticks"),
            ("expect forecast b Strike after 2s ", "Hit odds …"),
        ],
    );
}

#[test]
fn paths_lead_to_catalogs() {
    check("main.ledger", "", &[("include \"pa", "parts/core.ledger parts/déjà vu.ledger")]);
    check("main.play", "", &[("catalog ", "main.ledger … main.play")]);
}

#[test]
fn a_built_catalog_offers_its_names_too() {
    let files = MemoryFiles::new().with("all.ledger", format!("{CORE}{PART}"));
    let mut editor = Editor::new();
    editor.save("built.lbc", Compiler::new(&files).catalog("all.ledger").unwrap().into_result().unwrap().bytes());
    assert_eq!(
        offered(&mut editor, "built.play", "catalog built.lbc\nplay \"p\"\n", "  make a "),
        ["Side", "Fighter", "Hero"]
    );
}

#[test]
fn handfuls_are_offered_where_they_fit() {
    check(
        PART_FILE,
        PART,
        &[("formula Keep(", "unit place dice"), ("event Rolled(", "unit place"), ("formula Pool() = dice(4 ", "of …")],
    );
    check("main.play", "catalog main.ledger\nbattle \"b\"\n  ", &[("rounds ", "unlimited …")]);
}

#[test]
fn the_lines_of_battles_and_plans_are_offered() {
    let battle = [
        ("each ", "trial …"),
        ("order ", "by shuffled"),
        ("each trial\n    ", "act make …"),
        ("each trial\n    make foe Hero\n  win ", "foe …"),
        ("plan Hero\n    best ", "by"),
        ("plan Hero\n    search 20 ", "by"),
        ("plan Hero\n    let foe = holder\n    Strike at ", "foe …"),
    ];
    check("main.play", "catalog main.ledger\nbattle \"b\"\n  ", &battle);
}

#[test]
fn things_zones_and_choices_are_offered_where_they_fit() {
    check(
        PART_FILE,
        &format!("{PART}zone Bag Worn\nthing Ring\n"),
        &[
            ("  ", "in base on … lasts"),
            ("  in ", "Bag Worn"),
            ("  in Worn\n    ", "add ability on … base"),
            ("archetype Pedlar\n  carries Ring in ", "Bag Worn"),
            ("ability A\n  ", "choose put drop …"),
            ("ability A\n  put this in holder.", "Bag Worn …"),
            ("ability A\n  choose thing gem in holder.Bag\n  drop ", "gem this …"),
        ],
    );
}

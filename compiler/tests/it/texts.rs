//! `title`, `text` and `note`. What texts come to is in `tests/conformance`.

use ledger_vm::{Bundle, Note, Number};

use crate::{build, check, check_play, compile_with_table, found};

#[test]
fn mistakes_are_told_once() {
    for (lines, expected) in [
        ("text \"{\"", "E0202:2"),
        ("text \"a } b {1}\"", "E0202:2"),
        ("text \"{}\"", "E0202:2"),
        ("text \"{1 +}\"", "E0202:2"),
        ("text \"{(1}\"", "E0202:2"),
        ("text \"{1 # one}\"", "E0104:2"),
        ("text \"{Aim}\"", "E0303:2"),
        ("text \"{holder}\"", "E0401:2"),
        ("text \"{1d6}\"", "E0501:2"),
        ("let a = 1d6\n  let b = a + 1\n  text \"{b}\"", "E0501:4"),
        ("text \"{late}\"\n  let late = 1\n  give Aim late to holder", "E0301:2"),
        ("give Aim 1 to holder\n  choose n from 1 to 2\n  text \"{n}\"", "E0305:4"),
        ("make pet Pet\n  text \"{pet.Aim}\"", "E0501:3"),
        ("title \"a\"\n  title \"b\"", "E0205:3"),
        ("note icon 1\n  note icon \"b\"", "E0205:3"),
        ("note icon bolt", "E0301:2"),
        ("note size holder.Aim", "E0403:2"),
        ("if true\n    text \"a\"", "E0203:3"),
        ("let shown = 1\n  text \"{shown}\"", ""),
    ] {
        check(&format!("ability Shoot\n  {lines}\nthing Pet"), expected);
    }
    check("status Ward\n  text \"{target.Aim}\"", "E0305:2");
    check_play("status Ward", "play \"p\"\n  expect text none.Wart = \"\"", "E0301:3");
    check_play("status Ward", "play \"p\"\n  expect text none.Ward \"\"", "E0202:3");
}

#[test]
fn text_keywords_are_usable_as_names() {
    let rules =
        "ability text\n  let note = 1\n  outcome of note\n  title below 1\n  text\narchetype sheet\n  full Health";
    check(rules, "");
    check_play(rules, "play \"p\"\n  let text = true\n  expect text\n  expect text and text = true", "");
}

#[test]
fn a_text_adds_nothing_to_its_ability() {
    let code = |text: &str| {
        let rules = format!("ability A\n  let n = holder.Aim\n  {text}\n  choose m from 1 to n\n  cost Mana m");
        build(&rules).catalog().functions.clone()
    };
    assert_eq!(code("text \"{n + m + count(enemy foe)}\""), code(""));
}

#[test]
fn cells_are_filled_in_as_text_and_keep_their_braces() {
    let rows = "move,power,mark,blurb,code\nquick jab,15%,\"{a} \"\"b\"\"\",\"{m.Power}, {m.Power * holder.Aim}\",007\nnap,-2,,,";
    let rules = "table Moves \"rows.csv\"\nfor m in Moves\n  ability m\n    title \"{m} {m.Mark}\"\n    note power m.Power\n    \
                 note code m.Code\n    text m.Blurb\n  status m\n    text \"{m.Mark} {{m.Mark}} {holder.m.left + m.Power}\"";
    let build = compile_with_table(rows, rules).into_result().unwrap_or_else(|diagnostics| panic!("{diagnostics}"));
    let bundle = Bundle::load(build.bytes()).unwrap();
    let words = Vec::from_iter(bundle.messages().into_iter().map(|own| own.words));
    let status = "{{a}} \"b\" {{m.Mark}} {holder.QuickJab.left + 15%}";
    assert_eq!(words, ["quick jab {a} \"b\"", "15%, {15% * holder.Aim}", status]);
    let notes = |name| bundle.notes(bundle.ability(name).unwrap()).unwrap();
    assert_eq!(notes("QuickJab"), [("code", Note::Text("007")), ("power", Note::Number(Number::from_raw(1500)))]);
    assert_eq!(notes("Nap"), [("power", Note::Number(Number::from(-2)))]);
}

#[test]
fn a_mistake_in_a_cells_text_is_shown_in_the_table() {
    for blurb in ["{holder.Aym}", "{m.Powr}", "a {", "{1d6}"] {
        let rules = "table Moves \"rows.csv\"\nfor m in Moves\n  ability m\n    text m.Blurb";
        let diagnostics = compile_with_table(format!("move,power,blurb\njab,1,{blurb}"), rules).diagnostics;
        assert!(
            diagnostics.len() == 1 && diagnostics[0].span().to_string() == "rows.csv:2:7",
            "{} {diagnostics}",
            found(&diagnostics)
        );
    }
}

//! The formatter and the glossary.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ledger_compiler::internals::{Dialect, EVENTS, FORMS, FUNCTIONS, Tokens};
use ledger_text::{FormatError, Role, format, roles, words};

#[track_caller]
fn check(name: &str, before: &str, after: &str) {
    assert_eq!(format(Path::new(name), before.as_bytes()).unwrap(), after);
    assert_eq!(format(Path::new(name), after.as_bytes()).unwrap(), after, "a second pass changes it");
}

/// Checks a line in a block, as written and with its spaces widened.
#[track_caller]
fn check_line(name: &str, head: &str, before: &str, after: &str) {
    for before in [before.to_owned(), before.replace(' ', " \t ")] {
        check(name, &format!("{head}\n\t{before}"), &format!("{head}\n  {after}\n"));
    }
}

fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let (mut folders, mut found) = (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "ledger" || extension == "play") {
                found.push((path.clone(), fs::read_to_string(path).unwrap()));
            }
        }
    }
    assert!(found.len() > 40);
    found
}

#[test]
fn the_content_is_formatted() {
    for (path, text) in sources("content") {
        assert_eq!(format(&path, text.as_bytes()).unwrap(), text, "run `ledger fmt content`");
    }
}

#[test]
fn every_layout_of_a_file_settles_on_one_text() {
    for (path, text) in [sources("tests/conformance"), sources("content")].concat() {
        let formatted = match format(&path, text.as_bytes()) {
            Err(FormatError::Syntax(_)) if path.parent().unwrap().ends_with("errors") => continue,
            formatted => formatted.unwrap_or_else(|error| panic!("{}: {error:?}", path.display())),
        };
        let tabbed = formatted.lines().map(|row| {
            let code = row.trim_start();
            format!("{}{code}  \n", "\t".repeat((row.len() - code.len()) / 2))
        });
        check(path.to_str().unwrap(), &tabbed.collect::<String>(), &formatted);
    }
}

#[test]
fn a_flattened_cookbook_page_gets_its_indentation_back() {
    let pages = sources("content/").into_iter().filter(|(path, _)| path.file_stem().unwrap() == "odds");
    let checked = pages.map(|(path, text)| {
        let flat = text.lines().map(|row| format!("{}{}\n", if row.starts_with(' ') { " " } else { "" }, row.trim()));
        check(path.to_str().unwrap(), &flat.collect::<String>(), &text);
    });
    assert_eq!(checked.count(), 2);
}

#[test]
fn flat_tables_nest() {
    check(
        "a.ledger",
        "ability A\n outcome of 1d6\n Low below 3\n outcome of 1d4\n X below 2\n # rare\n cancel\n Y\n High\n",
        "ability A\n  outcome of 1d6\n    Low below 3\n      outcome of 1d4\n        X below 2\n          # rare\n          \
         cancel\n        Y\n    High\n",
    );
}

#[test]
fn operators_are_spaced_and_signs_are_not() {
    let rule = |before, after| check_line("a.ledger", "status S", before, after);
    rule("add Aim - 5*stacks-1", "add Aim -5 * stacks - 1");
    rule("add Aim stacks -1", "add Aim stacks - 1");
    rule("add Aim(1+2)/ - 3", "add Aim (1 + 2) / -3");
    rule("incoming=max ( 0 ,amount-holder . Armor )", "incoming = max(0, amount - holder.Armor)");
    rule("fix Aim - 1", "fix Aim -1");
    rule("scale Aim - 1 over - 2", "scale Aim -1 over -2");
    rule("late incoming=holder . Ward (other) . absorb-1", "late incoming = holder.Ward(other).absorb - 1");
    rule("aura Lit on ally a within(1)with power=- 1", "aura Lit on ally a within (1) with power = -1");
    check(
        "a.ledger",
        "event E (a,unit b)\nability A\n repeat until(1>2)\n",
        "event E(a, unit b)\nability A\n  repeat until (1 > 2)\n",
    );
    let step = |before, after| check_line("a.play", "battle \"b\"", before, after);
    step("make a A with X=1-2,Y=- 1 at - 3 - 4", "make a A with X = 1 - 2, Y = -1 at -3 -4");
    step("act a Go at(1-2)-(a.y -1)", "act a Go at (1 - 2) -(a.y - 1)");
    step("fact F a.team f(b) - 1-2", "fact F a.team f(b) -1 - 2");
    step("fact F a b (1+2)", "fact F a b (1 + 2)");
    step("draws 1 - 2 + 3", "draws 1 -2 +3");
    step("expect not(a==1/3)", "expect not (a == 1 / 3)");
    step("expect forecast a Go at 1 - 1 mean(a.x/2)= - 1 / 3", "expect forecast a Go at 1 -1 mean(a.x / 2) = -1/3");
    step("expect odds (won(a))~61.8%", "expect odds(won(a)) ~ 61.8%");
}

#[test]
fn strings_paths_and_notes_stay_as_written() {
    check(
        "a.play",
        "catalog   my  rules.ledger\nplay   \"a  #b\"\n expect 1=1   from sum:  1+1  # c\n",
        "catalog my  rules.ledger\nplay \"a  #b\"\n  expect 1 = 1 from sum:  1+1  # c\n",
    );
}

#[test]
fn comments_keep_their_places() {
    check(
        "a.ledger",
        "\n\n   #top\n\n\n\nconst A=1 # one\nconst 速度=22#two\nability B\n# head\n    if true\n        cancel\n        # inner\n    \
         # outer\n# next\narchetype C\n     # empty\n\n\n",
        "#top\n\nconst A = 1      # one\nconst 速度 = 22  #two\nability B\n  # head\n  if true\n    cancel\n    # inner\n  \
         # outer\n# next\narchetype C\n  # empty\n",
    );
    check("a.ledger", "\n \n", "");
}

#[test]
fn continued_lines_keep_their_breaks() {
    check(
        "a.ledger",
        "ability A\n let a = max( # why\n1,\n# because\n        min(2,\n3)\n     )\n",
        "ability A\n  let a = max(  # why\n      1,\n      # because\n      min(2,\n        3)\n  )\n",
    );
}

#[test]
fn windows_line_ends_stay_and_the_encoding_becomes_utf8() {
    check("a.ledger", "\u{feff}ability A\r\n cancel\n", "ability A\r\n  cancel\r\n");
    let wide: Vec<u8> = "\u{feff}stat  É\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(format(Path::new("a.ledger"), &wide).unwrap(), "stat É\r\n");
}

#[test]
fn what_cannot_be_read_is_refused() {
    for bytes in [&b"const A = \"1"[..], b"const A = (1", b"stat \xe9", b"ability A\n    cancel\n  cancel", b"wibble"] {
        assert!(matches!(format(Path::new("a.ledger"), bytes), Err(FormatError::Syntax(_))), "{bytes:?}");
    }
}

#[test]
fn every_head_and_function_has_one_meaning() {
    for word in FORMS.iter().map(|form| form.word).chain(FUNCTIONS.iter().map(|function| function.name)) {
        let expected = usize::from(word != "with");
        assert_eq!(words::glossary().filter(|entry| entry.word == word).count(), expected, "{word}");
    }
}

#[test]
fn every_event_has_a_meaning() {
    for word in EVENTS.map(|event| event.words().1).into_iter().filter(|word| !word.starts_with("turn")) {
        assert!(words::meaning(word).is_some(), "{word}");
    }
}

#[test]
fn words_are_the_languages_only_where_it_reads_them_so() {
    let text = "tags A from B\nstatus S(unit hit)\n  late before ally acted\n  on hit even dead\n    set hit.left = hit.S.left + now";
    let file = Tokens::read(Path::new("a.ledger"), text.as_bytes(), Dialect::Catalog).0;
    let with =
        |role| Vec::from_iter(roles(&file).iter().filter(|own| own.1 == role).map(|own| file.text(own.0))).join(" ");
    assert_eq!(with(Role::Keyword), "tags from status unit late before ally acted on hit even dead set");
    assert_eq!(with(Role::Given), "left now");
}

#[test]
fn the_vs_code_grammar_knows_every_head_and_event() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../editors/vscode/syntaxes/ledger.tmLanguage.json");
    let grammar = fs::read_to_string(path).unwrap();
    for word in FORMS.iter().map(|form| form.word).chain(EVENTS.iter().flat_map(|event| event.words().1.split(' '))) {
        assert!(grammar.split([':', '|', ')']).any(|choice| choice == word), "{word}");
    }
}

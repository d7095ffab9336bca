//! Files as people save them build to the same bytes as clean ones.

use ledger_compiler::{Compiler, MemoryFiles};
use unicode_normalization::UnicodeNormalization;

use crate::{compile_bytes, found};

const CLEAN: &str = "\
# Größe, 力 and a \"quote\"
stat Größe
stat 力
pool Santé max 10
damage Santé
formula Écart(unit u) = (holder.力 -
  u.Größe)
routine Frappe(unit u)
  if Écart(u) > 0
    deal 1 to u
ability Tir
  target one unit
  requires holder.力 > 0 else \"trop \\\"léger\\\" # ici\"
  outcome out of 100
    Touché below 50 - Écart(target)
      do Frappe(target)
    Raté
";

fn bytes(source: impl Into<Vec<u8>>) -> Vec<u8> {
    let compiled = compile_bytes(source);
    assert_eq!(compiled.diagnostics.to_string(), "");
    compiled.output.unwrap().bytes().to_vec()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn encodings_line_ends_and_spacing_change_no_byte() {
    let marked = format!("\u{feff}{CLEAN}");
    let variants: [(&str, Vec<u8>); 15] = [
        ("a byte order mark", marked.clone().into()),
        ("UTF-16 from Windows", utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("big-endian UTF-16", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 with no mark", utf16(CLEAN, u16::to_le_bytes)),
        ("CRLF", CLEAN.replace('\n', "\r\n").into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("tabs", CLEAN.replace("  ", "\t").into()),
        ("wider indents", CLEAN.replace("  ", "    ").into()),
        ("no final newline", CLEAN.trim_end().into()),
        ("trailing spaces", CLEAN.replace('\n', " \t\n").into()),
        ("no-break spaces", CLEAN.replace(' ', "\u{a0}").into()),
        ("curly quotes", CLEAN.replace("else \"", "else “").replace('"', "”").into()),
        ("decomposed accents", CLEAN.nfd().collect::<String>().into()),
        ("a typeset minus", CLEAN.replace('-', "−").into()),
        ("all of it indented", format!("  {}", CLEAN.replace('\n', "\n  ")).into()),
    ];
    let clean = bytes(CLEAN);
    for (name, variant) in variants {
        assert!(bytes(variant) == clean, "{name}");
    }
}

#[test]
fn what_is_ambiguous_gets_a_message_that_names_the_cause() {
    let latin: Vec<u8> = "stat Aim\nstat Größe".chars().map(|character| character as u8).collect();
    let cases = [
        (latin, "E0101:2", "encoding"),
        (utf16("\u{feff}stat Aim", u16::to_le_bytes)[..9].to_vec(), "E0101:1", "UTF-16"),
        (b"\xff\xfe\0\0s\0\0\0".to_vec(), "E0101:1", "UTF-32"),
        (b"PK\x03\x04\0\0".to_vec(), "E0101:1", "not text"),
        ("stat Aim = 0,5".into(), "E0107:1", "comma"),
        ("stat Aim = 2 * (1,5)".into(), "E0107:1", "comma"),
        ("status Hurt\n  lasts 1,5s".into(), "E0107:2", "comma"),
        ("status Hurt\n\tlasts 1s\n        stacks 2".into(), "E0110:3", "tabs"),
    ];
    for (source, expected, cause) in cases {
        let diagnostics = compile_bytes(source).diagnostics;
        assert_eq!(found(&diagnostics), expected);
        assert!(diagnostics[0].message.contains(cause), "{diagnostics}");
    }
}

#[test]
fn a_bundle_is_the_same_wherever_it_is_built_and_however_its_paths_are_spelled() {
    let build = |folder: &str, first: &str, spelling: &str| {
        let files = MemoryFiles::new()
            .with(format!("{folder}/{first}"), format!("include \"{spelling}\"\ninclude \"{first}\""))
            .with(format!("{folder}/my parts/armée.ledger"), "include \"..\\common.ledger\"\nstat Aim")
            .with(format!("{folder}/common.ledger"), "archetype Hero\n  base Aim 1");
        Compiler::new(&files).catalog(format!("{folder}/{first}")).unwrap().into_result().unwrap()
    };
    let clean = build("here", "a.ledger", "my parts/armée.ledger");
    assert_eq!(clean.catalog().files, ["", "my parts/armée.ledger", "common.ledger"]);
    for spelling in ["my parts\\armée.ledger", "./my parts\\\\armée.ledger", "my\u{a0}parts/arme\u{301}e.ledger"] {
        assert_eq!(build("/some/other place", "b.ledger", spelling).bytes(), clean.bytes());
    }
}

#[test]
fn a_plays_catalog_may_have_spaces_and_backslashes_with_or_without_quotes() {
    for spelling in ["..\\my rules\\2.ledger  # a comment", "\"../my rules/2.ledger\"", "“..\\my rules\\2.ledger”"]
    {
        let files =
            MemoryFiles::new().with("my rules/2.ledger", "").with("plays/a.play", format!("catalog {spelling}"));
        let file = Compiler::new(&files).play("plays/a.play").unwrap().into_result().unwrap();
        assert_eq!(file.catalog_path, std::path::Path::new("my rules/2.ledger"));
    }
}

#[test]
fn a_flat_table_builds_as_an_indented_one_does() {
    let flat = CLEAN.replace("\n    T", "\n  T").replace("\n      do", "\n  do").replace("\n    R", "\n  R");
    assert_ne!(flat, CLEAN);
    assert_eq!(bytes(flat), bytes(CLEAN));
}

#[test]
fn a_flat_table_by_weight_builds_as_an_indented_one_does() {
    let rows = [
        (0, "outcome of 1d6"),
        (1, "Low below 3"),
        (2, "outcome by weight"),
        (3, "A weight 1"),
        (4, "let weight = 2"),
        (4, "deal weight to holder"),
        (3, "B weight 2"),
        (1, "High"),
        (2, "dismiss"),
    ];
    let text = |step: usize| {
        let rows = rows.map(|(depth, row)| format!("{}{row}\n", " ".repeat(2 + depth * step)));
        format!("status S\n on died\n{}", rows.concat())
    };
    assert_eq!(crate::build(&text(0)).bytes(), crate::build(&text(1)).bytes());
}

#[test]
fn a_formula_called_until_is_still_what_repeat_calls() {
    let text = |name: &str| {
        format!(
            "routine go()\n  repeat {name} (2 > 1)\n    unmake holder\nformula {name}(condition c) = if c then 3 else 0\nability Go\n  do go()"
        )
    };
    assert_eq!(crate::build(&text("until")).catalog().functions, crate::build(&text("times")).catalog().functions);
}

//! `replace`, `extend`, and mods that are loaded after a catalog.

use ledger_compiler::{Build, Compiled, Compiler, MemoryFiles};

use crate::{check, found};

const GAME: &str = "const _Reach = 1\nzone Hand\nthing Card\n  in Hand\n    ability Play\n      target point";

fn with_mods(texts: [&str; 2]) -> Compiled<Build> {
    let files =
        MemoryFiles::new().with("game/rules.ledger", GAME).with("secret.csv", "a,b\n1,2").with("secret.ledger", "");
    let files = files.with("mods/a/a.ledger", texts[0]).with("mods/b/b.ledger", texts[1]);
    let files = files.with("mods/a/own.csv", "a,b\n1,2").with("mods/a/part.ledger", "include \"../../secret.ledger\"");
    Compiler::new(&files).with_mod("mods/a/a.ledger").with_mod("mods/b/b.ledger").catalog("game/rules.ledger").unwrap()
}

#[test]
fn the_later_mod_wins_and_is_warned_unless_it_builds_on_the_other() {
    for (start, expected) in [("", "W0008:1"), ("include \"../a/a.ledger\"\n", "")] {
        let compiled = with_mods(["replace const _Reach = 2", &format!("{start}replace const _Reach = 3")]);
        assert_eq!(found(&compiled.diagnostics), expected);
        assert_eq!(compiled.output.unwrap().catalog().constants, [("_Reach".to_owned(), 30_000)]);
    }
}

#[test]
fn a_mod_reads_only_its_own_folder_and_what_is_loaded() {
    for (text, expected) in [
        ("include \"../../game/rules.ledger\"\ntable Own \"own.csv\"", ""),
        ("table Stolen \"../../secret.csv\"", "E0102:1"),
        ("include \"../b/b.ledger\"", "E0102:1"),
        ("include \"part.ledger\"", "E0102:1"),
        ("include \"parts/rules.ledger\"", "E0102:1"),
    ] {
        assert_eq!(found(&with_mods([text, ""]).diagnostics), expected, "{text}");
    }
}

#[test]
fn a_mod_that_is_missing_is_not_taken_for_another_of_its_name() {
    assert_eq!(found(&with_mods(["", "include \"../c/a.ledger\""]).diagnostics), "E0102:1");
}

#[test]
fn a_later_replacement_wins_over_one_that_a_for_writes() {
    let first = "table Own \"own.csv\"\nconst _1 = 0\nfor row in Own\n  replace const row = 2";
    let compiled = with_mods([first, "replace const _1 = 3"]);
    assert_eq!(found(&compiled.diagnostics), "W0008:1");
    assert_eq!(compiled.output.unwrap().catalog().constants[1], ("_1".to_owned(), 30_000));
}

#[test]
fn a_bundle_that_a_mod_brings_is_never_unpacked() {
    let inner = MemoryFiles::new().with("inner.ledger", "stat Smuggled");
    let bundle = Compiler::new(&inner).moddable(true).catalog("inner.ledger").unwrap().into_result().unwrap();
    let files = MemoryFiles::new().with("game.ledger", "stat Aim").with("a/a.ledger", "include \"pack.dat\"");
    let files = files.with("a/pack.dat", bundle.bytes());
    let build = Compiler::new(&files).with_mod("a/a.ledger").catalog("game.ledger").unwrap().into_result().unwrap();
    assert_eq!(build.catalog().stats.len(), 1);
}

#[test]
fn a_mod_may_have_the_name_of_a_file_that_the_bundle_keeps() {
    let sources = MemoryFiles::new().with("game.ledger", "include \"extra.ledger\"").with("extra.ledger", "stat Aim");
    let bundle = Compiler::new(&sources).moddable(true).catalog("game.ledger").unwrap().into_result().unwrap();
    let files = MemoryFiles::new().with("game.lbc", bundle.bytes()).with("extra.ledger", "stat Luck");
    let build = Compiler::new(&files).with_mod("extra.ledger").catalog("game.lbc").unwrap().into_result().unwrap();
    assert_eq!(build.catalog().stats.len(), 2);
    let cut = files.with("game.lbc", &bundle.bytes()[..40]);
    assert_eq!(found(&Compiler::new(&cut).catalog("game.lbc").unwrap().diagnostics), "E0103:1");
}

#[test]
fn an_ability_that_stands_in_a_thing_can_be_replaced() {
    let build = with_mods(["replace ability Play\n  target cell", ""]).into_result().unwrap();
    assert_eq!((build.catalog().abilities[0].aim, build.catalog().lendings.len()), (ledger_vm::format::Aim::Cell, 1));
}

#[test]
fn mistakes_are_told_once() {
    check("replace const Reach = 1\nstat Range = Reach", "E0301:1");
    check("status Ward\nextend archetype Ward\n  add Aim 1", "E0301:2");
    check("archetype A\narchetype B\nextend archetype A from B", "E0202:3");
    check("status Ward\n  ability Inner\nreplace status Ward\nreplace ability Inner", "E0301:4");
    check("replace stat Aim", "E0202:1");
    check("extend ability Shoot\n  deal 1 to holder", "E0202:1");
    check("status Ward\n  replace ability Shoot", "E0203:2");
    check("renamed stat Skill to Aym", "E0301:1");
    check("renamed const A to B", "E0206:1");
    check("renamed stat Aim to Aim", "E0306:1");
    check("renamed stat A to Aim\nrenamed stat A to Defense", "E0205:2");
    check("renamed stat A to B\nrenamed stat B to Aim\nrenamed stat B to Aim", "");
    check("status Ward\n  lasts 1s\nextend status Ward\n  lasts 2s", "E0205:4");
}

#[test]
fn mods_build_on_a_moddable_bundle_as_on_its_sources() {
    let first = "include \"../../game/rules.ledger\"\ntable Own \"own.csv\"\nfor row in Own\n  const row = row.B";
    let second = "include \"../../game/parts/units.ledger\"\ninclude \"../a/a.ledger\"\nfor row in Kinds\n  extend archetype row\n    base Aim X";
    let mods = MemoryFiles::new()
        .with("mods/a/a.ledger", first)
        .with("mods/a/own.csv", "a,b\nx,2")
        .with("mods/b/b.ledger", second);
    let units = "table Kinds \"../../kinds.csv\"\nfor row in Kinds\n  archetype row";
    let sources = (mods.clone().with("game/rules.ledger", "stat Aim\ninclude \"parts/units.ledger\""))
        .with("game/parts/units.ledger", units)
        .with("kinds.csv", "name\nscout");
    let build = |files: &MemoryFiles, path: &str, mods: &[&str], is_moddable: bool| {
        let compiler =
            mods.iter().fold(Compiler::new(files), |own, name| own.with_mod(format!("mods/{name}/{name}.ledger")));
        let built = compiler.moddable(is_moddable).catalog(path).unwrap().into_result();
        built.unwrap_or_else(|diagnostics| panic!("{diagnostics}")).bytes().to_vec()
    };
    let whole = build(&sources, "game/rules.ledger", &["a", "b"], false);
    for (built_in, added) in [(&[][..], &["a", "b"][..]), (&["a"], &["b"]), (&["a", "b"], &[])] {
        let shipped = mods.clone().with("data/x/game.lbc", build(&sources, "game/rules.ledger", built_in, true));
        assert!(build(&shipped, "data/x/game.lbc", added, false) == whole, "{built_in:?}");
    }

    // A mod's author has only the bundle, and checks the mod by itself.
    let desk = MemoryFiles::new().with("game.lbc", build(&sources, "game/rules.ledger", &[], true));
    let desk = desk.with("mods/c/c.ledger", "include \"../../game.lbc\"\narchetype Spy from Scout");
    let names = |bytes: Vec<u8>| ledger_vm::Bundle::load(&bytes).unwrap().catalog().archetypes.len();
    assert_eq!(
        [build(&desk, "mods/c/c.ledger", &[], false), build(&desk, "game.lbc", &["c"], false)].map(names),
        [2, 2]
    );
    let sealed = desk.with("game.lbc", build(&sources, "game/rules.ledger", &[], false));
    assert_eq!(found(&Compiler::new(&sealed).catalog("mods/c/c.ledger").unwrap().diagnostics), "E0101:1");
}

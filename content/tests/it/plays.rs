//! The cookbook and the games. Tests run in the crate's folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ledger_compiler::{Compiler, DiskFiles};

use crate::passes;

const COOKBOOK: &str = "cookbook/mechanics";

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    assert!(!found.is_empty(), "{folder} has no .{extension} file");
    found
}

#[test]
fn the_odds_plays_pass() {
    assert_eq!(passes(&DiskFiles, &Path::new(COOKBOOK).join("odds.play")), "3 plays, 31 steps, all passing");
}

#[test]
fn each_mechanic_has_plays_that_pass() {
    for catalog in files(COOKBOOK, "ledger") {
        passes(&DiskFiles, &catalog.with_extension("play"));
    }
    assert_eq!(files(COOKBOOK, "ledger").len(), files(COOKBOOK, "play").len());
}

#[test]
fn each_mechanic_opens_with_a_title_and_a_summary() {
    for catalog in files(COOKBOOK, "ledger") {
        let text = fs::read_to_string(&catalog).unwrap();
        let opening: Vec<&str> = text.lines().map_while(|line| line.strip_prefix('#')).collect();
        assert!(matches!(opening[..], [title, "", _, ..] if !title.is_empty()), "{}", catalog.display());
    }
}

#[test]
fn the_tactics_plays_and_battles_pass() {
    for play in ["tactics", "benchmarks/tactics"].into_iter().flat_map(|game| files(game, "play")) {
        passes(&DiskFiles, &play);
    }
}

#[test]
fn the_deck_plays_and_battles_pass() {
    for play in files("deck", "play") {
        passes(&DiskFiles, &play);
    }
}

#[test]
fn the_arena_plays_and_battles_pass() {
    for play in files("arena", "play") {
        passes(&DiskFiles, &play);
    }
}

#[test]
fn the_monster_plays_and_those_of_its_mod_pass() {
    for play in ["monsters", "monsters/mods/eclipse"].into_iter().flat_map(|game| files(game, "play")) {
        passes(&DiskFiles, &play);
    }
}

/// An editor checks whichever file is open.
#[test]
fn each_file_of_a_game_includes_what_it_needs() {
    for catalog in ["tactics", "arena", "deck", "monsters"].into_iter().flat_map(|game| files(game, "ledger")) {
        let compiled = Compiler::new(&DiskFiles).catalog(catalog).unwrap();
        assert!(compiled.diagnostics.is_empty(), "{}", compiled.diagnostics);
    }
}

//! The examples in the docs.

use std::{fs, path::Path};

use ledger_compiler::MemoryFiles;

use crate::passes;

fn page(name: &str) -> String {
    fs::read_to_string(Path::new("../docs").join(name)).unwrap().replace('\r', "")
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// Follows a page as a reader would, adding each block to its file, and gives the summary after each `play` block.
fn follow(page: &str, catalog: &str) -> Vec<String> {
    let (mut rules, mut plays, mut summaries) = (String::new(), String::new(), Vec::new());
    let (mut has_unplayed_rules, mut table) = (false, "");
    for (language, text) in blocks(page) {
        if language == "ledger" {
            rules += text;
            has_unplayed_rules = true;
        } else if language == "csv" {
            table = text;
        } else if language == "play" {
            plays += text;
            has_unplayed_rules = false;
            let files = MemoryFiles::new()
                .with("moves.csv", table)
                .with(catalog, rules.as_str())
                .with("page.play", plays.as_str());
            summaries.push(passes(&files, Path::new("page.play")));
        }
    }
    assert!(!summaries.is_empty() && !has_unplayed_rules, "the page should end with a play");
    summaries
}

#[test]
fn the_tutorial_works_at_each_step() {
    let page = page("tutorial.md");
    let summaries = follow(&page, "duel.ledger");
    assert!(page.contains(&format!("$ ledger play duel.play\n{}\n", summaries[0])));
}

#[test]
fn the_language_reference_works() {
    follow(&page("language.md"), "rules.ledger");
    for entry in fs::read_dir("../docs/language").unwrap() {
        follow(&page(&format!("language/{}", entry.unwrap().file_name().display())), "rules.ledger");
    }
}

#[test]
fn the_rust_in_the_guides_comes_from_code_that_is_run() {
    let squeezed = |code: &str| code.split_whitespace().collect::<Vec<_>>().join(" ");
    let tested = squeezed(concat!(include_str!("embedding.rs"), include_str!("screens.rs")));
    for name in ["embedding.md", "saves.md", "screens.md"] {
        let page = page(name);
        let examples: Vec<&str> = blocks(&page).filter(|block| block.0 == "rust").map(|block| block.1).collect();
        assert!(!examples.is_empty());
        for example in examples {
            assert!(tested.contains(&squeezed(example)), "no test has this example of {name}:\n{example}");
        }
    }
}

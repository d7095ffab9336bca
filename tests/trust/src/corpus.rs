//! The inputs that the fuzzers start from.

use std::{fs, io, path::Path};

use ledger_compiler::{Compiler, MemoryFiles};

use crate::{
    compare,
    engine::Engine,
    generate::{self, Mode},
    hostile, print,
};

/// Saves from along the way of a case, each marked with the bundle that it fits.
pub fn saves(choice: u64) -> Vec<Vec<u8>> {
    let case = hostile::save_case(choice);
    let built = compare::build(&case, true).expect("it is well typed");
    let mut engine = Engine::new(&built.bundle, case.seed, &built.steps, false);
    let mut saves = Vec::new();
    for calls in case.calls.chunks(12) {
        calls.iter().for_each(|call| drop(engine.call(call)));
        let mut save = engine.world.save();
        save[hostile::BUNDLE_CHOICE] = choice as u8;
        saves.push(save);
    }
    saves
}

/// Each play or battle of a file by itself, with the file's `setup`.
fn single_plays(text: &str) -> Vec<String> {
    let mut blocks: Vec<String> = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with("catalog") && !line.starts_with('#')) {
        match blocks.last_mut() {
            Some(block) if line.is_empty() || line.starts_with(' ') => *block += &format!("{line}\n"),
            _ => blocks.push(format!("{line}\n")),
        }
    }
    let (setup, plays): (Vec<_>, Vec<_>) = blocks.into_iter().partition(|block| block.starts_with("setup"));
    plays.iter().map(|play| format!("catalog case.ledger\n{}{play}", setup.concat())).collect()
}

/// Writes a folder for each fuzzer, from the conformance suite and from generated cases.
pub fn write(folder: &Path) -> io::Result<()> {
    let (mut sources, mut plays) = (Vec::new(), Vec::new());
    let conformance = Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance");
    for entry in fs::read_dir(&conformance)?.chain(fs::read_dir(conformance.join("errors"))?) {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "ledger") {
            let (source, text) = (fs::read_to_string(&path)?, fs::read_to_string(path.with_extension("play")));
            plays.extend(
                single_plays(&text.unwrap_or_default()).iter().map(|play| format!("{play}\0{source}").into_bytes()),
            );
            sources.push(source.into_bytes());
        }
    }
    for mode in [Mode::Whole, Mode::Lanes, Mode::Tangle] {
        sources.extend((0..30).map(|seed| print::catalog(&generate::case(mode, seed).catalog).into_bytes()));
    }
    let compile = |source: &Vec<u8>| {
        let files = MemoryFiles::new().with("case.ledger", source.clone());
        Some(Compiler::new(&files).catalog("case.ledger").ok()?.output?.bytes().to_vec())
    };
    let bundles = sources.iter().filter_map(compile).collect();
    let saves = (0..hostile::SAVE_BUNDLES).flat_map(saves).collect();
    for (fuzzer, inputs) in [("source", sources), ("play", plays), ("bundle", bundles), ("save", saves)] {
        fs::create_dir_all(folder.join(fuzzer))?;
        for (index, input) in inputs.iter().enumerate() {
            fs::write(folder.join(fuzzer).join(format!("seed-{index}")), input)?;
        }
    }
    Ok(())
}

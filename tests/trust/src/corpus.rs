//! The inputs that the fuzzers start from.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use ledger_compiler::{Compiler, DiskFiles};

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

/// Each play or battle of a file by itself, with the file's `catalog` and `setup`.
fn single_plays(text: &str) -> Vec<String> {
    let mut blocks: Vec<String> = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        match blocks.last_mut() {
            Some(block) if line.is_empty() || line.starts_with(' ') => *block += &format!("{line}\n"),
            _ => blocks.push(format!("{line}\n")),
        }
    }
    let (setup, plays): (Vec<_>, Vec<_>) =
        blocks.into_iter().partition(|block| block.starts_with("setup") || block.starts_with("catalog"));
    plays.iter().map(|play| setup.concat() + play).collect()
}

/// The files that `first` reads, as they follow it in a fuzzer's input.
fn packed(first: &Path, read: &[PathBuf]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for path in read.iter().filter(|&path| path != first && path.is_file()) {
        let name = first.parent().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path);
        bytes.push(hostile::FILE_SEPARATOR);
        bytes.extend(format!("{}\n", name.display()).bytes().chain(fs::read(path)?));
    }
    Ok(bytes)
}

fn files_in(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { files_in(&path, found)? } else { found.push(path) }
    }
    Ok(())
}

/// A table and a translation, small enough that most changes to it reach their readers.
const SMALL: &str = "table T \"t.csv\"\n  column B default 1\nstat S\nfor r in T where r.A > 0\n  ability r\n    text r.C\n    \
    give S r.B + lookup(U.B, 2) to holder\ntable U \"u.tsv\"\n\x1ct.csv\nname,A,B,C\nJab,1,2d6,\"Deals {row.A}, or so\"\n\
    \x1cu.tsv\nA\tB\n1\t50%\n\x1ccase.po\nmsgctxt \"ability Jab\"\nmsgid \"Deals {1}\"\nmsgstr \"Inflige {1}\\n\"\n";

/// Writes a folder for each fuzzer, from the language's cases, the cookbook and generated cases.
pub fn write(folder: &Path) -> io::Result<()> {
    let (mut paths, compiler) = (Vec::new(), Compiler::new(&DiskFiles));
    for own in ["../conformance", "../slips", "../../content/cookbook"] {
        files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(own).canonicalize()?, &mut paths)?;
    }
    let (mut sources, mut plays, mut bundles) = (vec![SMALL.as_bytes().to_vec()], Vec::new(), Vec::new());
    for path in paths.iter().filter(|path| ledger_text::reading::is_source(path)) {
        if path.extension().is_some_and(|own| own == "play") {
            let rest = packed(path, &compiler.play(path).map_err(io::Error::other)?.files)?;
            let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
            plays.extend(single_plays(&text).iter().map(|play| [play.as_bytes(), &rest].concat()));
        } else {
            let compiled = compiler.catalog(path).map_err(io::Error::other)?;
            sources.push([fs::read(path)?, packed(path, &compiled.files)?].concat());
            bundles.extend(compiled.output.map(|build| build.bytes().to_vec()));
        }
    }
    for mode in [Mode::Whole, Mode::Lanes, Mode::Tangle] {
        for case in (0..30).map(|seed| generate::case(mode, seed)) {
            let (text, curve) = (print::catalog(&case.catalog), print::curve(&case.catalog));
            sources
                .push(format!("{text}{}{}\n{curve}", hostile::FILE_SEPARATOR as char, print::CURVE_FILE).into_bytes());
            bundles.extend(compare::build(&case, true).map(|built| built.bytes));
        }
    }
    let saves = (0..hostile::SAVE_BUNDLES).flat_map(saves).collect();
    for (fuzzer, inputs) in [("source", sources), ("play", plays), ("bundle", bundles), ("save", saves)] {
        fs::create_dir_all(folder.join(fuzzer))?;
        for (index, input) in inputs.iter().enumerate() {
            fs::write(folder.join(fuzzer).join(format!("seed-{index}")), input)?;
        }
    }
    Ok(())
}

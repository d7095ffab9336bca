//! `ledger new`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{
    output::{GOOD, plain, say},
    paths,
    status::{Fault, Status},
};

const FILES: [(&str, &str); 4] = [
    ("rules.ledger", include_str!("../../starter/rules.ledger")),
    ("rules.play", include_str!("../../starter/rules.play")),
    ("battle.play", include_str!("../../starter/battle.play")),
    ("README.md", include_str!("../../starter/README.md")),
];

/// Start a project: a few rules, plays that pin them and a battle
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger new my-game
  ledger play my-game")]
pub struct Arguments {
    /// Where to put it. It is made if need be, and nothing in it is overwritten
    folder: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let folder = paths::resolve(&arguments.folder);
    if let Some(taken) = FILES.iter().map(|(name, _)| folder.join(name)).find(|path| path.symlink_metadata().is_ok()) {
        return Err(Fault::usage(format!(
            "{} already exists, so nothing was written; name another folder",
            taken.display()
        )));
    }
    fs::create_dir_all(&folder).map_err(|cause| Fault::file("write", &folder, &cause))?;
    let mut made = Vec::new();
    for (name, text) in FILES {
        let path = folder.join(name);
        if let Err(cause) = create(&path, text, &mut made) {
            made.iter().for_each(|path| drop(fs::remove_file(path)));
            return Err(Fault::file("write", &path, &cause));
        }
    }
    let typed = |path: &Path| plain(ledger_doc::shell_word(path)).to_string();
    say!("{GOOD}Started a project{GOOD:#} in {}. Its rules are in rules.ledger. Try:\n", plain(folder.display()));
    say!("  ledger play {}\n  ledger sim {}", typed(&folder), typed(&folder.join("battle.play")));
    Ok(Status::Passed)
}

fn create(path: &Path, text: &str, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut file = fs::File::create_new(path)?;
    made.push(path.to_owned());
    file.write_all(text.as_bytes())
}

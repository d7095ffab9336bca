//! `ledgerc bindings`.

mod languages;
mod names;

use std::path::PathBuf;

use crate::{
    compiling,
    options::ModOptions,
    output::{self, plain, say},
    paths,
    status::{Fault, Status},
};

/// Write the rules' names as code, so that a misspelt one fails the game's own build
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledgerc bindings rules.ledger --lang rust -o src/names.rs
  ledgerc bindings rules.lbc --lang gdscript --name Rules -o rules.gd")]
pub struct Arguments {
    /// The .ledger or .lbc file
    file: PathBuf,
    /// The game's language
    #[arg(long, value_enum)]
    lang: Language,
    /// What the type that holds them is called
    #[arg(long, default_value = "Names", value_parser = type_name)]
    name: String,
    /// Where to write it [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    mods: ModOptions,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Language {
    Rust,
    Csharp,
    Gdscript,
    C,
}

fn type_name(name: &str) -> Result<String, &'static str> {
    let fits =
        name.starts_with(|own: char| own.is_ascii_uppercase()) && name.chars().all(|own| own.is_ascii_alphanumeric());
    fits.then(|| name.to_owned()).ok_or("use only letters and digits, and start with a capital, as in `GameNames`")
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let source = paths::resolve(&arguments.file);
    let (bundle, files) = compiling::bundle_of(&source, &arguments.mods)?;
    let write = match arguments.lang {
        Language::Rust => languages::rust,
        Language::Csharp => languages::csharp,
        Language::Gdscript => languages::gdscript,
        Language::C => languages::c,
    };
    let groups = names::groups(&bundle);
    if matches!(arguments.lang, Language::Csharp)
        && groups.iter().any(|own| own.plural.eq_ignore_ascii_case(&arguments.name))
    {
        return Err(Fault::usage(format!(
            "the class has a member called `{}`, so it needs another --name",
            arguments.name
        )));
    }
    let code = write(&arguments.name, &groups);
    match arguments.output.as_deref().map(paths::resolve) {
        None => output::write(&code),
        Some(path) => {
            paths::guard_sources(&path, &files)?;
            paths::write_whole(&path, code.as_bytes())?;
            say!("wrote {}", plain(path.display()));
        }
    }
    Ok(Status::Passed)
}

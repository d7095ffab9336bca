//! `ledgerc strings`.

use std::path::{Path, PathBuf};

use ledger_compiler::{DiskFiles, Files};
use ledger_sim::wording::counted;
use ledger_vm::{Bundle, Translation, internals::Message};

use crate::{
    compiling,
    options::ModOptions,
    output::{self, plain, say},
    paths,
    status::{Fault, Status},
};

const HEADER: &str = r#"msgid ""
msgstr ""
"Project-Id-Version: PACKAGE VERSION\n"
"PO-Revision-Date: YEAR-MO-DA HO:MI+ZONE\n"
"Last-Translator: FULL NAME <EMAIL@ADDRESS>\n"
"Language-Team: LANGUAGE <LL@li.org>\n"
"Language: \n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"
"#;

/// Write a catalog's titles and texts as a gettext .pot, for translators
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledgerc strings rules.ledger -o rules.pot
  ledgerc strings rules.ledger --check fr.po")]
pub struct Arguments {
    /// The .ledger or .lbc file
    file: PathBuf,
    /// Where to write it [default: standard output]
    #[arg(short, long, value_name = "FILE.pot")]
    output: Option<PathBuf>,
    /// Instead, load a translation as a game would, and list what it lacks
    #[arg(long, value_name = "FILE.po", conflicts_with = "output")]
    check: Option<PathBuf>,
    #[command(flatten)]
    mods: ModOptions,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let source = paths::resolve(&arguments.file);
    let (bundle, files) = compiling::bundle_of(&source, &arguments.mods)?;
    let messages = bundle.messages();
    if let Some(path) = &arguments.check {
        return check(&paths::resolve(path), &messages);
    }
    let first = source.file_name().unwrap_or_default().to_string_lossy();
    let pot = messages.iter().fold(HEADER.to_owned(), |pot, message| pot + &entry(&bundle, &first, message));
    match arguments.output.as_deref().map(paths::resolve) {
        None => output::write(&pot),
        Some(path) => {
            paths::guard_sources(&path, &files)?;
            paths::write_whole(&path, pot.as_bytes())?;
            say!("wrote {}, {}", plain(path.display()), counted(messages.len(), "text"));
        }
    }
    Ok(Status::Passed)
}

/// `first` is the name of the bundle's first file.
fn entry(bundle: &Bundle, first: &str, message: &Message<'_>) -> String {
    let mut entry = "\n".to_owned();
    if message.has_numbers {
        entry += "#. Each {…} becomes a number. Move it as you need, but don't change what is in it.\n";
    }
    if let Some(line) = message.line {
        let file = bundle.file_name(line.file).filter(|name| !name.is_empty()).unwrap_or(first);
        entry += &format!("#: {}:{}\n", plain(file), line.number);
    }
    entry + &format!("msgctxt {}\nmsgid {}\nmsgstr \"\"\n", quoted(&message.context), quoted(message.words))
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        '\t' => r"\t".to_owned(),
        '\n' => r"\n".to_owned(),
        '\r' => r"\r".to_owned(),
        _ if character.is_ascii_control() => format!("\\{:03o}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn check(path: &Path, messages: &[Message<'_>]) -> Result<Status, Fault> {
    let bytes = DiskFiles.read(path).map_err(|cause| Fault::file("read", path, &cause))?;
    let translation = Translation::load(&bytes)
        .map_err(|error| Fault::content(format!("{}:{}: {}", path.display(), error.line, error.problem)))?;
    let lacking = Vec::from_iter(messages.iter().filter(|own| translation.find(&own.context, own.words).is_none()));
    lacking.iter().for_each(|own| say!("not translated: {}, {}", plain(&own.context), plain(quoted(own.words))));
    let translated = messages.len() - lacking.len();
    say!("{} loads, and has {translated} of {}", plain(path.display()), counted(messages.len(), "text"));
    Ok(Status::Passed)
}

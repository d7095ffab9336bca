//! `ledger explain`.

use ledger_compiler::internals::CODES;

use crate::{
    output::{BAD, BOLD, GOOD, plain, say},
    status::{Fault, Status},
};

/// Each starts with `== CODE`, and has a wrong part, `--`, and a right part. In a part, `# FILE:` starts another file.
const EXAMPLES: &str = include_str!("examples.txt");

/// Say what an error or a warning means, with a wrong and a right example
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger explain W0011
  ledger explain")]
pub struct Arguments {
    /// As a message gives it, such as E0301. With none, all are listed
    code: Option<String>,
}

fn examples(code: &str) -> Option<[&'static str; 2]> {
    let section = EXAMPLES.split("== ").find_map(|section| section.strip_prefix(code))?;
    section.split_once("\n--\n").map(|(wrong, right)| [wrong, right].map(|part| part.trim_matches('\n')))
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let Some(given) = &arguments.code else {
        CODES.iter().for_each(|(code, meaning)| say!("{BOLD}{code}{BOLD:#}  {meaning}"));
        return Ok(Status::Passed);
    };
    let Some((code, meaning)) =
        CODES.iter().find(|own| own.0.eq_ignore_ascii_case(given.trim_matches(['[', ']', ':'])))
    else {
        return Err(Fault::usage(format!("no message has the code `{}`; `ledger explain` lists them", plain(given))));
    };
    say!("{BOLD}{code}{BOLD:#}  {meaning}");
    for ((title, style), example) in
        [("Wrong", BAD), ("Right", GOOD)].into_iter().zip(examples(code).into_iter().flatten())
    {
        say!("\n{style}{title}:{style:#}");
        example.lines().for_each(|line| say!("    {line}"));
    }
    if code.starts_with('W') {
        say!(
            "\nIf it is meant, put `# allow {code}` on the line or above it, or `# allow {code} in this file` anywhere."
        );
    }
    Ok(Status::Passed)
}

#[cfg(test)]
mod tests {
    use ledger_compiler::{Compiler, MemoryFiles};

    use super::*;

    /// What an example may use without declaring it.
    const COMMON: &str =
        "\nstat Aim\npool Health max 20 whole\npool Mana max 10\nlink team\nallegiance team\nfact Sight\n";

    /// The codes that an example gives, or nothing for one that is only told in comments.
    fn codes(example: &str) -> Option<Vec<&'static str>> {
        let (mut texts, is_told) =
            (vec![("rules.ledger", String::new())], example.lines().all(|line| line.starts_with('#')));
        for line in example.lines() {
            match line.strip_prefix("# ").and_then(|name| name.strip_suffix(':')) {
                Some(name) => texts.push((name, String::new())),
                None => texts.last_mut()?.1 += &format!("{line}\n"),
            }
        }
        texts[0].1 += COMMON;
        if example.contains("deal") && !example.contains("damage ") {
            texts[0].1 += "damage Health\n";
        }
        let files = texts.iter().fold(MemoryFiles::new(), |files, (name, text)| files.with(name, &text[..]));
        let diagnostics = match texts.iter().find(|own| own.0.ends_with(".play")) {
            Some((play, _)) => Compiler::new(&files).play(play).unwrap().diagnostics,
            None => Compiler::new(&files).catalog("rules.ledger").unwrap().diagnostics,
        };
        (!is_told).then(|| diagnostics.iter().map(|own| own.code).collect())
    }

    #[test]
    fn each_wrong_example_gives_its_code_and_each_right_one_gives_none() {
        let mut told = Vec::new();
        for &(code, _) in CODES {
            match examples(code).unwrap_or_else(|| panic!("{code} has no examples")).map(codes) {
                [Some(wrong), Some(right)] => assert_eq!((code, wrong, right), (code, vec![code], vec![])),
                _ => told.push(code),
            }
        }
        // These need bytes that aren't text, or a great deal of it.
        assert_eq!(told, ["E0101", "E0103", "E0601", "E0602", "E0603"]);
    }
}

//! Reads the entries of a gettext `.po` file.

use std::fmt;

/// Why a `.po` file can't be loaded. It prints as its line and what is wrong there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TranslationError {
    /// Counted from 1.
    pub line: u32,
    /// What is wrong.
    pub problem: String,
}

impl fmt::Display for TranslationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.problem)
    }
}

impl std::error::Error for TranslationError {}

#[derive(Default)]
pub(super) struct Entry {
    pub context: String,
    pub original: String,
    /// Empty if it is yet to be translated, is marked `fuzzy`, or has plural forms, as none of Ledger's has.
    pub translated: String,
    /// That of its `msgstr`.
    pub line: u32,
}

/// The parts of an entry, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    Context,
    Original,
    Plural,
    Translated,
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Entry>, TranslationError> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let (mut entries, mut last, mut unused) = (Vec::<Entry>::new(), None, String::new());
    let (mut is_next_fuzzy, mut is_wanted, mut number) = (false, false, 0);
    for line in bytes.split(|&byte| byte == b'\n') {
        number += 1;
        let error = |problem: &str| TranslationError { line: number, problem: problem.to_owned() };
        let line = str::from_utf8(line).map_err(|_| error("this isn't UTF-8; save the file in that encoding"))?.trim();
        if line.is_empty() || line.starts_with('#') {
            // The flags of an entry that is commented out end with it.
            is_next_fuzzy =
                (is_next_fuzzy || line.starts_with("#,") && line.contains("fuzzy")) && !line.starts_with("#~");
            continue;
        }
        let (word, string) = line.split_at(line.find('"').unwrap_or(line.len()));
        let field = match (word.trim_end(), last) {
            ("", Some(field)) => field,
            ("msgctxt", None | Some(Field::Translated)) => Field::Context,
            ("msgid", None | Some(Field::Translated | Field::Context)) => Field::Original,
            ("msgid_plural", Some(Field::Original)) => Field::Plural,
            ("msgstr", Some(Field::Original)) => Field::Translated,
            (word, Some(Field::Plural | Field::Translated)) if word.starts_with("msgstr[") => Field::Translated,
            (_, Some(Field::Original | Field::Plural)) => return Err(error("expected `msgstr \"…\"`")),
            _ => return Err(error("expected `msgid \"…\"`")),
        };
        if last.is_none_or(|last| field < last) {
            entries.push(Entry::default());
            is_wanted = !std::mem::take(&mut is_next_fuzzy);
        }
        let entry = entries.last_mut().expect("one has been pushed");
        is_wanted &= field != Field::Plural;
        entry.line = if word.is_empty() { entry.line } else { number };
        let into = match *last.insert(field) {
            Field::Context => &mut entry.context,
            Field::Original => &mut entry.original,
            Field::Translated if is_wanted => &mut entry.translated,
            Field::Plural | Field::Translated => &mut unused,
        };
        unquote(string, into).map_err(error)?;
    }
    match entries.last().filter(|_| last != Some(Field::Translated)) {
        Some(entry) => {
            Err(TranslationError { line: entry.line, problem: "the file ends before this entry's `msgstr`".into() })
        }
        None => Ok(entries),
    }
}

fn unquote(string: &str, into: &mut String) -> Result<(), &'static str> {
    const UNQUOTED: &str = r#"a string stands between two `"`, and a quote inside it is written `\"`"#;
    const BACKSLASH: &str = r"a backslash is written `\\`";
    let mut characters = string.strip_prefix('"').ok_or(UNQUOTED)?.chars();
    loop {
        into.push(match characters.next().ok_or(UNQUOTED)? {
            '"' => return if characters.as_str().is_empty() { Ok(()) } else { Err(UNQUOTED) },
            '\\' => match characters.next().ok_or(UNQUOTED)? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'a' => '\x07',
                'b' => '\x08',
                'f' => '\x0c',
                'v' => '\x0b',
                // Other control characters are three digits in octal.
                high @ ('0' | '1') => {
                    let digits = String::from_iter([high].into_iter().chain(characters.by_ref().take(2)));
                    u8::from_str_radix(&digits, 8).map_err(|_| BACKSLASH)?.into()
                }
                plain @ ('"' | '\\') => plain,
                _ => return Err(BACKSLASH),
            },
            character => character,
        });
    }
}

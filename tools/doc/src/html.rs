//! The frame of every page, and the ways that a user's text may enter one.

use std::{
    fmt::{self, Display, Write},
    path::Path,
};

use ledger_sim::Summary;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Is in every file of a site, so that a later run can tell them from files that it must not replace.
pub const MARK: &str = "Written by ledger doc";

const IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// Text that stays text, in an element or in a quoted attribute.
pub fn text(content: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        content.to_string().chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\n' | '\t' => f.write_char(character),
            _ if character.is_control() => f.write_char(' '),
            _ => f.write_char(character),
        })
    })
}

/// As [`text`], with what stands between backticks set as code.
pub fn prose(content: &str) -> String {
    if content.matches('`').count() % 2 == 1 {
        return text(content).to_string();
    }
    let parts = content.split('`').map(text).enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { format!("<code>{part}</code>") } else { part.to_string() }).collect()
}

/// A link to another file of the site.
pub fn href(name: &str) -> impl Display {
    utf8_percent_encode(name, IN_LINKS)
}

/// A path as one word of a shell's command line.
pub fn shell_word(path: &Path) -> String {
    let word = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let word = if word.starts_with('-') { format!("./{word}") } else { word };
    if word.chars().all(|character| character.is_alphanumeric() || "/._-:".contains(character)) {
        word
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

pub fn badge(summary: Summary) -> String {
    match summary {
        _ if !summary.passed() => format!(r#"<span class="badge failing">{summary}</span>"#),
        Summary { plays: 0, .. } => r#"<span class="badge">no plays yet</span>"#.to_owned(),
        _ => format!(r#"<span class="badge passing">{summary}</span>"#),
    }
}

pub fn style_sheet() -> String {
    format!("/* {MARK} */\n{}\n{}", include_str!("palette.css"), include_str!("style.css"))
}

/// A whole page. `body` is HTML, and the rest is text.
pub fn frame(book: &str, title: &str, body: &str) -> String {
    let (book, title) = (text(book), text(title));
    format!(
        r#"<!doctype html>
<!-- {MARK} -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="stylesheet" href="style.css">
<link rel="icon" href="data:,">
</head>
<body>
<nav class="top"><a class="book" href="index.html">{book}</a><a href="index.html">Recipes</a><a href="words.html">Words</a></nav>
<main>
{body}</main>
<footer>Every badge and bar on this site comes from running its rules.</footer>
</body>
</html>
"#
    )
}

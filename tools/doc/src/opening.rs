//! A page's title and summary, from its catalog's opening comment.

use ledger_text::reading::remark;

/// A longer line is a sentence, not a title.
const LONGEST_TITLE: usize = 80;
/// With no empty line after it, a longer line was more likely wrapped than meant as a title.
const LONGEST_UNMARKED_TITLE: usize = 60;

pub struct Opening {
    pub title: String,
    pub paragraphs: Vec<String>,
}

impl Opening {
    /// The title is the comment's first line if that stands by itself, and otherwise the start of its first sentence.
    /// Failing both, it is `fallback`.
    pub fn of(source: &str, fallback: &str) -> Self {
        let rows = source.trim_start().lines().map(str::trim_start).take_while(|row| row.starts_with('#'));
        let rows: Vec<_> = rows.map(remark).skip_while(|row| row.is_empty()).collect();
        let is_short = |text: &str| (1..=LONGEST_TITLE).contains(&text.chars().count());
        let (title, rest) = match rows[..] {
            [first] | [first, "", ..] if is_short(first) && !first.contains(". ") => (first, &rows[1..]),
            [first, second, ..]
                if first.chars().count() <= LONGEST_UNMARKED_TITLE && second.starts_with(char::is_uppercase) =>
            {
                (first, &rows[1..])
            }
            [first, ..] => {
                let ends = [": ", ". ", ", ", "; ", " ("].into_iter().filter_map(|end| first.find(end));
                (ends.min().map(|end| &first[..end]).filter(|start| is_short(start)).unwrap_or(fallback), &rows[..])
            }
            [] => (fallback, &rows[..]),
        };
        let paragraphs = rest.split(|row| row.is_empty()).filter(|rows| !rows.is_empty()).map(|rows| rows.join(" "));
        Self { title: title.trim_end_matches(['.', ':']).to_owned(), paragraphs: paragraphs.collect() }
    }

    /// The first sentence of the summary.
    pub fn teaser(&self) -> &str {
        let first = self.paragraphs.first().map_or("", String::as_str);
        first.find(". ").map_or(first, |end| &first[..=end])
    }
}

//! Small helpers for the text of messages.

/// Longer words aren't compared, since comparing takes the square of their length.
const LONGEST_WORD: usize = 100;

/// The candidate that `word` is most likely a slip for. One that differs only in letter case comes first.
pub(crate) fn closest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let lower = word.to_lowercase();
    let length = lower.chars().count();
    let reach = if length < 3 { 0 } else { (length / 3).min(3) };
    let near = candidates.into_iter().filter(|&candidate| {
        candidate != word && length <= LONGEST_WORD && candidate.chars().count().abs_diff(length) <= reach
    });
    near.map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= reach)
        .min()
        .map(|(_, candidate)| candidate)
}

/// "a, b or c".
pub(crate) fn either(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}

/// `text` in backticks, shortened if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// "1 argument", "2 arguments".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `what`, such as `there is no table`, of a name that a caller gave, with the nearest that is known.
pub(crate) fn missing<'n>(what: &str, name: &str, known: impl Iterator<Item = &'n str>) -> String {
    let near = closest(name, known).map(|near| format!("; did you mean `{near}`?"));
    format!("{what} called {}{}", quoted(name), near.unwrap_or_default())
}

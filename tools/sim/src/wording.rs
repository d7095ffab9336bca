//! Small pieces of English.

/// `1 play`, `2 plays`, `2 abilities`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match (count.try_into().unwrap_or(u64::MAX), noun.strip_suffix("ty")) {
        (1, _) => format!("1 {noun}"),
        (count, Some(stem)) => format!("{count} {stem}ties"),
        (count, None) => format!("{count} {noun}s"),
    }
}

/// `1,234,567`.
pub fn grouped(count: u64) -> String {
    ledger_vm::internals::Grouped(count).to_string()
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// A share as a percentage. Only what never or always happens is written as 0 or 100.
pub fn percent(share: f64, places: usize) -> String {
    let least = 10f64.powi(-(places as i32));
    match share * 100.0 {
        low if low > 0.0 && low < least / 2.0 => format!("<{least:.places$}%"),
        high if high < 100.0 && high >= 100.0 - least / 2.0 => format!(">{:.places$}%", 100.0 - least),
        share => format!("{share:.places$}%"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_lists_read_as_english() {
        assert_eq!([0, 1, 2].map(|count| counted(count, "play")), ["0 plays", "1 play", "2 plays"]);
        assert_eq!(counted(2, "ability"), "2 abilities");
        assert_eq!([0, 999, 1000, 12_345_678].map(grouped), ["0", "999", "1,000", "12,345,678"]);
        assert_eq!([listed([1]), listed([1, 2]), listed([1, 2, 3])], ["1", "1 and 2", "1, 2 and 3"]);
    }
}

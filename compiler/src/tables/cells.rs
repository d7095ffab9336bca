//! Reads a cell as a value, and tells what a spreadsheet has done to one that isn't.

use super::Table;
use crate::diagnostic::wording::quoted;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// What stands in a sheet's text for a formula that was never worked out.
pub(super) const UNCALCULATED: &str = "#UNCALCULATED!";

/// Why a cell can't be used.
pub(crate) struct Fault {
    pub message: String,
    pub hint: &'static str,
}

impl Fault {
    pub fn new(cell: &str, what: &str, hint: &'static str) -> Self {
        Self { message: format!("{} {what}", quoted(cell)), hint }
    }

    /// The fault of a cell that holds a spreadsheet's own error, such as `#REF!`.
    pub fn of_any(cell: &str) -> Result<(), Self> {
        if cell == UNCALCULATED {
            let hint = "open the workbook in a spreadsheet, and save it again";
            return Err(Self { message: "the formula was saved without its value".to_owned(), hint });
        }
        let is_code = |rest: &str| rest.ends_with(['!', '?']) && !rest.contains(|c: char| c.is_lowercase() || c == ' ');
        let is_error = cell.strip_prefix('#').is_some_and(|rest| is_code(rest) || rest == "N/A" || rest == "NV")
            || cell.strip_prefix("Err:").is_some_and(is_digits);
        let hint = "mend the formula in the spreadsheet, and save the table again";
        if is_error { Err(Self::new(cell, "is a spreadsheet's mark for a formula that failed", hint)) } else { Ok(()) }
    }
}

/// What a cell says as a condition, if it is one of the words for yes and no.
pub(crate) fn truth(cell: &str) -> Option<bool> {
    match &*cell.to_lowercase() {
        "yes" | "true" | "1" | "x" => Some(true),
        "no" | "false" | "0" | "" => Some(false),
        _ => None,
    }
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it could be a whole number with this mark between its thousands.
pub(crate) fn is_grouped(text: &str, mark: char) -> bool {
    text.trim_start_matches('-').split_once(mark).is_some_and(|(first, rest)| {
        let is_first = is_digits(first) && first.len() <= 3 && !first.starts_with('0');
        is_first && rest.split(mark).all(|group| is_digits(group) && group.len() == 3)
    })
}

/// Whether it is `1E+06` or the like.
fn is_scientific(text: &str) -> bool {
    text.split_once(['E', 'e']).is_some_and(|(digits, power)| {
        digits.split(['.', ',']).all(is_digits) && is_digits(power.trim_start_matches(['+', '-']))
    })
}

/// Whether it is `6-Jan`, `1/6/2024` or the like.
fn is_date(cell: &str) -> bool {
    let is_month = |part: &str| MONTHS.contains(&&*part.to_lowercase());
    let is_dated = |sign: char| match cell.split(sign).map(str::trim).collect::<Vec<_>>()[..] {
        [a, b] => is_month(a) && is_digits(b) || is_digits(a) && is_month(b),
        [a, b, c] if is_digits(a) && is_digits(c) && (is_digits(b) || is_month(b)) => {
            is_month(b) || !cell.contains(' ') && (a.len() == 4 || c.len() == 4 || c.len() == 2) && b.len() <= 2
        }
        _ => false,
    };
    ['-', '/', '.'].into_iter().any(is_dated)
}

impl Table {
    /// A cell as a literal, if it is just one, or one with a sign.
    pub fn number(&self, cell: &str) -> Option<String> {
        let text = self.expression(cell).ok()?;
        let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
        let digits = digits.strip_suffix('%').unwrap_or(digits);
        // `007` is a name of sorts.
        let is_padded = digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit());
        (digits.splitn(2, '.').all(is_digits) && !is_padded).then_some(text)
    }

    /// Why a cell that is read as a value may not mean what it says.
    pub(crate) fn doubt(&self, cell: &str) -> Option<Fault> {
        let is_range = |(low, high): (&str, &str)| is_digits(low) && low.parse::<u64>().ok() < high.parse().ok();
        if self.has_decimal_commas && is_grouped(cell, '.') {
            let hint = "turn off the column's grouping of thousands, or write its decimals with a comma";
            return Some(Fault::new(cell, "is read as a decimal, though its point may group thousands", hint));
        }
        let hint = "a roll from 1 to 6 is `1d6`; for a difference, put spaces around the `-`";
        cell.split_once(['-', '–'])
            .is_some_and(is_range)
            .then(|| Fault::new(cell, "is a difference, not a range", hint))
    }

    /// A cell as the text of an expression or a duration, on one line.
    pub(crate) fn expression(&self, cell: &str) -> Result<String, Fault> {
        let text = cell.split_whitespace().collect::<Vec<_>>().join(" ").replace(" %", "%").replace(['−', '–'], "-");
        let number =
            text.trim_start_matches(['-', '+']).trim_end_matches(|c: char| c.is_alphabetic() || "% ".contains(c));
        let groups: Vec<&str> = number.split(',').collect();
        let depths = text.chars().scan(0, |depth, character| {
            *depth += i32::from(character == '(') - i32::from(character == ')');
            Some(*depth)
        });
        let (what, hint) = match groups[..] {
            [whole, fraction] if is_digits(whole) && is_digits(fraction) && self.has_decimal_commas => {
                return Ok(text.replace(',', "."));
            }
            [whole, fraction] if is_digits(whole) && is_digits(fraction) && fraction.len() != 3 => {
                ("has a decimal comma", "write a point, or save the table with `;` between its cells")
            }
            [_, _, ..] if groups.iter().all(|group| group.split('.').all(is_digits)) => (
                "has a comma that may group thousands or start decimals",
                "turn off the column's grouping of thousands, and write decimals with a point",
            ),
            _ if is_grouped(number, ' ') => {
                ("has a space between its thousands", "turn off the column's grouping of thousands")
            }
            _ if is_scientific(number) => ("is in scientific notation", "format the column as plain numbers"),
            _ if is_date(&text) => (
                "is a date, which a spreadsheet makes of such text as `1-6` or `1/2`",
                "format the column as text and type it again; a roll from 1 to 6 is `1d6`",
            ),
            _ if text.contains('#') => ("has a `#`", "keep comments in a column of their own"),
            _ if depths.clone().any(|depth| depth < 0) || depths.last() > Some(0) => {
                ("has a bracket with no partner", "give each `(` its `)`")
            }
            _ => return Ok(text),
        };
        Err(Fault::new(cell, what, hint))
    }
}

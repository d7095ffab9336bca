//! The string of a `text`: words, with `{…}` for a number, and `{{` and `}}` for braces.

/// A stretch of a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    /// To be shown as they are.
    Words(&'a str),
    /// What stands between two braces.
    Number(&'a str),
    /// A brace with no partner.
    Stray(&'a str),
}

/// Its parts, each after the offset of its string.
pub fn parts(template: &str) -> impl Iterator<Item = (usize, Part<'_>)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (at, rest) = (next, &template[next..]);
        let brace = |from: usize| rest[from..].find(['{', '}']).map_or(rest.len(), |found| from + found);
        let (length, part) = match rest.as_bytes() {
            [] => return None,
            [b'{', b'{', ..] | [b'}', b'}', ..] => (2, (at, Part::Words(&rest[..1]))),
            [b'{', ..] if rest[brace(1)..].starts_with('}') => {
                (brace(1) + 1, (at + 1, Part::Number(&rest[1..brace(1)])))
            }
            [b'{' | b'}', ..] => (1, (at, Part::Stray(&rest[..1]))),
            _ => (brace(0), (at, Part::Words(&rest[..brace(0)]))),
        };
        next += length;
        Some(part)
    })
}

/// What stands in each `{…}`, unless a brace has no partner.
pub fn numbers(template: &str) -> Option<Vec<&str>> {
    let number = |(_, part)| match part {
        Part::Words(_) => None,
        Part::Number(source) => Some(Some(source)),
        Part::Stray(_) => Some(None),
    };
    parts(template).filter_map(number).collect()
}

//! Where the spaces go within a line.

use ledger_compiler::internals::{Head, Key, Kind, Token};

/// For each token of a line that parses, whether a space comes before it.
pub fn spaces(tokens: &[Token]) -> Vec<bool> {
    let head = if let Kind::Head(head) = tokens[0].kind { Some(head) } else { None };
    // Only what these expect can hold a `/` outside brackets, and there it makes a fraction such as `1/3`.
    let has_fractions =
        tokens.get(1).is_some_and(|token| matches!(token.kind, Kind::Key(Key::Forecast | Key::Measure)));
    let mut spaces = vec![false];
    let mut brackets = 0_usize;
    let (mut side_by_side, mut in_coordinates, mut hugs_next) = (0, false, false);
    for pair in tokens.windows(2) {
        let (previous, kind) = (pair[0].kind, pair[1].kind);
        let is_outermost = brackets == 0;
        let is_fraction = kind == Kind::Slash && has_fractions && is_outermost;
        let hugs_previous = is_fraction
            || matches!(kind, Kind::Close | Kind::Comma | Kind::Dot | Kind::CallOpen)
            || previous == Kind::Key(Key::Measure);
        spaces.push(!hugs_next && !hugs_previous);

        // In `add Aim -5`, `at 3 -4` and the like, a sign after a value starts the next value.
        let starts_value =
            in_coordinates || head == Some(Head::Draws) || names_before_value(head) == Some(side_by_side);
        let is_sign =
            matches!(kind, Kind::Plus | Kind::Minus) && (!ends_value(previous) || is_outermost && starts_value);
        hugs_next = is_sign || is_fraction || matches!(kind, Kind::Open | Kind::CallOpen | Kind::Dot);

        if is_outermost {
            side_by_side += usize::from(previous != Kind::Dot && !matches!(kind, Kind::Dot | Kind::CallOpen));
            if let Kind::Key(key) = kind {
                in_coordinates = key == Key::At;
            }
        }
        match kind {
            Kind::Open | Kind::CallOpen => brackets += 1,
            Kind::Close => brackets = brackets.saturating_sub(1),
            _ => {}
        }
    }
    spaces
}

/// How many names or units stand between the head and an expression, with no word to part them from it.
fn names_before_value(head: Option<Head>) -> Option<usize> {
    match head? {
        Head::Cost
        | Head::Give
        | Head::Take
        | Head::Base
        | Head::Add
        | Head::Boost
        | Head::Scale
        | Head::Fix
        | Head::Note => Some(1),
        Head::Answer => Some(3),
        _ => None,
    }
}

/// Whether a value can end with this kind of token.
pub fn ends_value(kind: Kind) -> bool {
    matches!(kind, Kind::Word | Kind::Number | Kind::Dice | Kind::Seconds | Kind::Close)
}

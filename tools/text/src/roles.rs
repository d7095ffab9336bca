//! What each token is to a reader, for highlighting.

use ledger_compiler::internals::{EVENTS, Function, Head, Kind, Token, Tokens};

use crate::{
    reading::{head_of, tokens_of},
    words::{GIVEN, METRICS, PARTS, RENEWALS, TARGETS},
};

/// How a token is coloured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A word of the language that starts or joins a line.
    Keyword,
    /// A built-in function.
    Function,
    /// A value that the language supplies, such as `holder`.
    Given,
    /// A designer's name.
    Name,
    /// A number, dice or seconds.
    Number,
    /// A string or a path.
    Text,
    /// A comment, or the `from` of an expectation.
    Comment,
    /// An operator, a bracket or something unreadable.
    Sign,
}

/// Every token and comment, in order. The text alone can't tell a local called `power` from the language's `power`,
/// so where the compiler's index has a name, it is the better judge.
pub fn roles(file: &Tokens) -> Vec<(Token, Role)> {
    let mut roles: Vec<_> = file.comments.iter().map(|&comment| (comment, Role::Comment)).collect();
    // The line whose block has lines with no word of their own to start them.
    let mut above: Option<(Head, usize)> = None;
    for line in &file.lines {
        let (tokens, head) = (tokens_of(file, line), head_of(file, line));
        above = above.filter(|own| own.1 < line.depth);
        add_roles(&mut roles, file, (head, above.map(|own| own.0)), tokens);
        above = above
            .or(head.filter(|own| matches!(own, Head::Map | Head::Table | Head::Plan)).map(|own| (own, line.depth)));
    }
    roles.sort_by_key(|(token, _)| token.start);
    roles
}

/// A line's first word, and that of the `map`, `table` or `plan` that it is in.
type Place = (Option<Head>, Option<Head>);

/// What may start a line of a plan, besides an ability.
pub const PLAN_WORDS: &[&str] = &["let", "pass", "random", "best", "search", "optimal"];

fn add_roles(roles: &mut Vec<(Token, Role)>, file: &Tokens, place: Place, tokens: &[Token]) {
    for (index, &(mut token)) in tokens.iter().enumerate() {
        let role = match token.kind {
            Kind::Head(_) | Kind::Key(_) => Role::Keyword,
            Kind::Word => word_role(file, place, tokens, index),
            Kind::Number | Kind::Dice | Kind::Seconds => Role::Number,
            Kind::Text | Kind::Path => Role::Text,
            Kind::Note => Role::Comment,
            _ => Role::Sign,
        };
        // The expressions of a `text` part its string.
        let inner = if place.0 == Some(Head::Text) && index > 0 { file.inside(token) } else { &[] };
        for own in inner {
            roles.extend((token.start < own.start).then_some((Token { end: own.start, ..token }, Role::Text)));
            token.start = own.end;
        }
        roles.push((token, role));
        if !inner.is_empty() {
            let (last, line) = (roles.len(), [&tokens[..1], inner].concat());
            add_roles(roles, file, (None, None), &line);
            roles.remove(last);
        }
    }
}

fn word_role(file: &Tokens, (head, above): Place, tokens: &[Token], index: usize) -> Role {
    let word = file.text(tokens[index]);
    let next = tokens.get(index + 1).map(|token| token.kind);
    let kind_before = |distance: usize| index.checked_sub(distance).map(|at| tokens[at].kind);
    let is_of_file = matches!(above, Some(Head::Map | Head::Table)) && (index == 0 || index == 2);
    if is_of_file || above == Some(Head::Plan) && index == 0 && PLAN_WORDS.contains(&word) {
        return Role::Keyword;
    } else if kind_before(1).is_none_or(|kind| kind == Kind::Dot) {
        let follows_status = kind_before(2) == Some(Kind::Close) || kind_before(3) == Some(Kind::Dot);
        return if follows_status && PARTS.contains(&word) { Role::Given } else { Role::Name };
    }
    if next == Some(Kind::CallOpen) {
        return match word {
            "odds" | "mean" if head == Some(Head::Expect) => Role::Keyword,
            _ if Function::named(word).is_some() => Role::Function,
            _ => Role::Name,
        };
    }
    let is_keyword = match head {
        Some(Head::Target) => TARGETS.contains(&word),
        Some(Head::On | Head::Before) => {
            matches!(word, "enemy" | "ally" | "unit" | "dead")
                || EVENTS.iter().any(|event| event.words().1.split(' ').any(|part| part == word))
        }
        Some(Head::Renamed) => index == 1,
        Some(Head::Metric) => METRICS.contains(&word),
        Some(Head::Renew) => RENEWALS.contains(&word),
        Some(Head::Tags) => word == "from" && index > 1 && next.is_some(),
        Some(Head::Formula | Head::Routine | Head::Status | Head::Event) => {
            matches!(word, "unit" | "place" | "dice") && next == Some(Kind::Word)
        }
        Some(Head::Rounds) => word == "unlimited" && tokens.len() == 2,
        Some(Head::Zone) => word == "ordered" && index > 1 && next.is_none(),
        Some(Head::Answer) => word == "any",
        Some(Head::Expect) => matches!(word, "done" | "cancelled") && tokens.len() <= 3,
        _ => false,
    };
    match word {
        _ if is_keyword => Role::Keyword,
        _ if GIVEN.contains(&word) => Role::Given,
        _ => Role::Name,
    }
}

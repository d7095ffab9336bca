//! The patterns of habits. A pattern matches a whole line, and its parts are parted by spaces:
//!
//! ```text
//! heal|mend   one of these words, in any case, or signs; a sign such as += may be several tokens that touch
//! [by|for]    the same, or nothing. In both, ¦ stands for a bar
//! <name>      a word                      <Name>    one that starts with a capital
//! <number>    a number or dice            <ref>     a word, with any fields: target.team
//! <value>     tokens that could be one value: no two stand side by side
//! <some>      one token or more           <any>     any tokens, or none
//! <percent>   a percentage                <kind>    a word that starts a query
//! <prose>     two words or more, of which the second isn't the language's, as it would be after `x // n`
//! <closed>    tokens that end in a number, a bracket, a field or a local
//! <open>      tokens that start with a number, a bracket, `target` or a <new> word
//! <colon>     a word, a colon and a <Name>, with no spaces, unless the first is a <Name> too
//! <digits>    a whole number              <test>    <some> with no `then` or `else`
//! <new>       a word that is none of the language's
//! <verb>      the first word of a simple statement, in lower case, so that a name such as `Take` isn't one
//! ```
//!
//! Each part in angle brackets is captured, and takes as few tokens as it can.

use crate::syntax::{Dialect, Head, Key, Kind, Token};

pub(super) struct Captures<'t> {
    text: &'t str,
    found: Vec<&'t [Token]>,
}

impl<'t> Captures<'t> {
    pub fn of(pattern: &str, text: &'t str, tokens: &'t [Token]) -> Option<Self> {
        let mut captures = Self { text, found: Vec::new() };
        captures.matches(pattern, tokens).then_some(captures)
    }

    fn matches(&mut self, pattern: &str, tokens: &'t [Token]) -> bool {
        if pattern.is_empty() {
            return tokens.is_empty();
        }
        let (part, rest) = pattern.split_once(' ').unwrap_or((pattern, ""));
        let is_captured = part.len() > 2 && part.starts_with('<') && part.ends_with('>');
        (0..=tokens.len()).any(|count| {
            let (taken, left) = tokens.split_at(count);
            if !self.fits(part, taken) {
                return false;
            }
            let before = self.found.len();
            self.found.extend(is_captured.then_some(taken));
            let is_whole = self.matches(rest, left);
            if !is_whole {
                self.found.truncate(before);
            }
            is_whole
        })
    }

    fn fits(&self, part: &str, tokens: &[Token]) -> bool {
        match (part, tokens) {
            ("<any>", _) => true,
            (_, []) => part.starts_with('['),
            ("<some>", _) => true,
            ("<name>", &[only]) => self.is_word(only),
            ("<Name>", &[only]) => self.written(&[only]).trim_start_matches('_').starts_with(char::is_uppercase),
            ("<new>", &[only]) => {
                let word = self.written(tokens);
                self.is_word(only) && Head::of(word, Dialect::Catalog).is_none() && Key::of(word).is_none()
            }
            ("<colon>", &[first, _, last]) => {
                let is_field = self.is_word(first) && !self.fits("<Name>", &[first]) && self.fits("<Name>", &[last]);
                is_field && &self.text[first.end as usize..last.start as usize] == ":"
            }
            ("<digits>", [only]) => only.kind == Kind::Number && !self.written(tokens).contains(['.', '%']),
            ("<test>", _) => !tokens.iter().any(|&own| matches!(self.written(&[own]), "then" | "else")),
            ("<number>", [_]) => self.written(tokens).starts_with(|own: char| own.is_ascii_digit()),
            ("<kind>", _) => matches!(self.written(tokens), "enemy" | "ally" | "unit" | "thing" | "cell"),
            ("<verb>", _) => {
                matches!(self.written(tokens), "deal" | "give" | "take" | "apply" | "remove" | "set" | "return")
            }
            ("<prose>", &[first, second, ..]) => {
                self.is_word(first) && self.is_word(second) && Key::of(self.written(&[second])).is_none()
            }
            ("<percent>", [only]) => only.kind == Kind::Number && self.written(tokens).ends_with('%'),
            ("<closed>", &[.., before, last]) => {
                matches!(last.kind, Kind::Number | Kind::Dice | Kind::Close)
                    || before.kind == Kind::Dot && self.is_word(last)
                    || self.fits("<new>", &[last]) && !self.fits("<Name>", &[last])
            }
            ("<open>", &[first, ..]) => {
                matches!(first.kind, Kind::Number | Kind::Dice | Kind::Open | Kind::CallOpen)
                    || self.fits("<new>", &[first])
                    || self.written(&[first]) == "target"
            }
            ("<ref>", _) => self.is_reference(tokens),
            ("<value>", _) => self.is_value(tokens),
            _ => part
                .trim_matches(['[', ']'])
                .split('|')
                .any(|word| word.replace('¦', "|").eq_ignore_ascii_case(self.written(tokens))),
        }
    }

    fn written(&self, tokens: &[Token]) -> &'t str {
        tokens
            .first()
            .zip(tokens.last())
            .map_or("", |(first, last)| &self.text[first.start as usize..last.end as usize])
    }

    fn is_word(&self, token: Token) -> bool {
        matches!(token.kind, Kind::Word | Kind::Head(_) | Kind::Key(_))
    }

    fn is_reference(&self, tokens: &[Token]) -> bool {
        let fits =
            |(at, &token): (usize, &Token)| if at % 2 == 0 { self.is_word(token) } else { token.kind == Kind::Dot };
        tokens.len() % 2 == 1 && tokens.iter().enumerate().all(fits)
    }

    fn is_value(&self, tokens: &[Token]) -> bool {
        let (mut brackets, mut after_value) = (0, false);
        for &token in tokens {
            let is_value = self.is_word(token) || matches!(token.kind, Kind::Number | Kind::Dice | Kind::Seconds);
            match token.kind {
                Kind::Open | Kind::CallOpen => brackets += 1,
                Kind::Close if brackets > 0 => brackets -= 1,
                _ if brackets > 0 => {}
                Kind::Plus | Kind::Minus => {}
                Kind::Star | Kind::Slash | Kind::Dot if after_value => {}
                _ if is_value && !after_value => {}
                _ => return false,
            }
            after_value = is_value || token.kind == Kind::Close;
        }
        brackets == 0 && after_value
    }

    /// A template, with what was captured.
    pub fn fill(&self, template: &str) -> String {
        let (mut filled, mut rest) = (String::new(), template);
        while let Some(first) = rest.chars().next() {
            let (open, digit) = match *rest.as_bytes() {
                [open @ b'{', digit, b'}', ..] | [open @ b'(', digit, b')', ..] if digit.is_ascii_digit() => {
                    (open, digit)
                }
                _ => {
                    filled.push(first);
                    rest = &rest[first.len_utf8()..];
                    continue;
                }
            };
            let tokens = self.found[usize::from(digit - b'0')];
            let is_bare = open == b'{' || tokens.len() == 1 || self.is_reference(tokens);
            filled += &if is_bare { self.written(tokens).to_owned() } else { format!("({})", self.written(tokens)) };
            rest = &rest[3..];
        }
        filled
    }
}

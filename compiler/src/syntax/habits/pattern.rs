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
//! <worded>    a <value> but for words in place of its signs, as in `x times 2`
//! <good>      the tokens up to the mistake, which is in the next one
//! <colon>     a word, a colon and a <Name>, with no spaces, unless the first is a <Name> too
//! <digits>    a whole number              <test>    <some> with no `then` or `else`
//! <new>       a word that is none of the language's
//! <verb>      the first word of a simple statement, in lower case, so that a name such as `Take` isn't one
//! <unquoted>  <some> with no text in quotes
//! ```
//!
//! Each part in angle brackets is captured, and takes as few tokens as it can.

use crate::syntax::{Dialect, Head, Key, Kind, Token, outermost};

const SIGN_WORDS: [(&str, &str); 6] =
    [("plus", "+"), ("minus", "-"), ("times", "*"), ("x", "*"), ("multiplied by", "*"), ("divided by", "/")];

/// The words that stand for a sign, and that sign.
type SignWord<'t> = (&'t [Token], &'static str);

pub(super) struct Captures<'t> {
    text: &'t str,
    /// Where the last token before the mistake ends.
    good_end: Option<u32>,
    found: Vec<&'t [Token]>,
}

impl<'t> Captures<'t> {
    pub fn of(pattern: &str, text: &'t str, tokens: &'t [Token], mistake: u32) -> Option<Self> {
        let good_end = tokens.iter().map(|token| token.end).rfind(|&end| end <= mistake);
        let mut captures = Self { text, good_end, found: Vec::new() };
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
            ("<unquoted>", _) => {
                !self.written(tokens).contains(['"', '“']) && !self.written(tokens).starts_with(['\'', '‘'])
            }
            ("<prose>", &[first, second, ..]) => {
                self.is_word(first) && self.is_word(second) && Key::of(self.written(&[second])).is_none()
            }
            ("<percent>", [only]) => only.kind == Kind::Number && self.written(tokens).ends_with('%'),
            ("<good>", [.., last]) => Some(last.end) == self.good_end,
            ("<ref>", _) => self.is_reference(tokens),
            ("<value>", _) => self.sign_words(tokens).is_some_and(|words| words.is_empty()),
            ("<worded>", _) => self.sign_words(tokens).is_some_and(|words| !words.is_empty()),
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

    /// The words that stand for signs, if the tokens are one value when they are read so. Only its place tells the `x` of
    /// `2 x 3` from a local.
    fn sign_words<'w>(&self, mut rest: &'w [Token]) -> Option<Vec<SignWord<'w>>> {
        let (mut words, mut after_value) = (Vec::new(), false);
        while let Some(&token) = rest.first() {
            if let Some(word) = self.sign_word(rest).filter(|_| after_value) {
                (rest, after_value) = (&rest[word.0.len()..], false);
                // `plus 10%` may mean a tenth more, and `2 x + 1` twice a local.
                let is_doubtful = match word.1 {
                    "+" | "-" => self.starts_with_lone_percentage(rest),
                    _ => rest.first().is_some_and(|next| matches!(next.kind, Kind::Plus | Kind::Minus)),
                };
                if is_doubtful {
                    return None;
                }
                words.push(word);
                continue;
            }
            let is_value = self.is_word(token) || matches!(token.kind, Kind::Number | Kind::Dice | Kind::Seconds);
            let mut last = 0;
            match token.kind {
                Kind::Open => {
                    last = outermost(rest, |kind| kind == Kind::Close)?;
                    words.extend(self.sign_words(&rest[1..last]).unwrap_or_default());
                }
                // A query has words side by side, as in `count(enemy x where (…))`.
                Kind::CallOpen => last = outermost(rest, |kind| kind == Kind::Close)?,
                Kind::Plus | Kind::Minus => {}
                Kind::Star | Kind::Slash | Kind::Dot if after_value => {}
                _ if is_value && !after_value => {}
                _ => return None,
            }
            (rest, after_value) = (&rest[last + 1..], is_value || last > 0);
        }
        after_value.then_some(words)
    }

    fn sign_word<'w>(&self, tokens: &'w [Token]) -> Option<SignWord<'w>> {
        SIGN_WORDS.iter().find_map(|&(words, sign)| {
            let own = tokens.get(..words.split(' ').count())?;
            self.fits(words, own).then_some((own, sign))
        })
    }

    fn starts_with_lone_percentage(&self, tokens: &[Token]) -> bool {
        let is_bracket = |token: &Token| matches!(token.kind, Kind::Open | Kind::CallOpen | Kind::Close);
        let bare = tokens.iter().copied().filter(|token| !is_bracket(token));
        let bare = Vec::from_iter(bare.skip_while(|token| token.kind == Kind::Minus));
        let Some((first, rest)) = bare.split_at_checked(1) else { return false };
        let is_product =
            rest.first().is_some_and(|next| next.kind == Kind::Star) || matches!(self.sign_word(rest), Some((_, "*")));
        self.fits("<percent>", first) && !is_product
    }

    /// A capture's text, with signs for any words that stand for them.
    fn with_signs(&self, tokens: &[Token]) -> String {
        let mut text = self.written(tokens).to_owned();
        for (words, sign) in self.sign_words(tokens).unwrap_or_default().into_iter().rev() {
            let start = (words[0].start - tokens[0].start) as usize;
            text.replace_range(start..start + self.written(words).len(), sign);
        }
        text
    }

    /// A template, with what was captured.
    pub fn fill(&self, template: &str) -> String {
        let (mut filled, mut rest) = (String::new(), template);
        while let Some(first) = rest.chars().next() {
            let (open, digit) = match *rest.as_bytes() {
                [open @ b'{', digit, b'}', ..] | [open @ b'(', digit, b')', ..] | [open @ b'<', digit, b'>', ..]
                    if digit.is_ascii_digit() =>
                {
                    (open, digit)
                }
                _ => {
                    filled.push(first);
                    rest = &rest[first.len_utf8()..];
                    continue;
                }
            };
            let tokens = self.found[usize::from(digit - b'0')];
            filled += &match open {
                b'<' => self.with_signs(tokens),
                b'(' if tokens.len() != 1 && !self.is_reference(tokens) => format!("({})", self.written(tokens)),
                _ => self.written(tokens).to_owned(),
            };
            rest = &rest[3..];
        }
        filled
    }
}

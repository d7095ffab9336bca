//! Splits each physical line into tokens. No line affects how another is split.

use std::ops::Range;

use super::{Dialect, Kind, Pos, Token};
use crate::diagnostic::{Code, Report, Sink, wording::quoted};

/// A physical line that has tokens.
pub(super) struct Row {
    /// Its first byte.
    pub start: u32,
    pub tokens: Range<usize>,
    /// Whether a mistake in it has been reported.
    pub broken: bool,
}

#[derive(Default)]
pub(super) struct Lexed {
    pub tokens: Vec<Token>,
    pub comments: Vec<Token>,
    pub rows: Vec<Row>,
}

pub(super) fn lex(text: &str, file: u32, dialect: Dialect, sink: &mut Sink) -> Lexed {
    let mut lexed = Lexed::default();
    let mut start = 0;
    for line in text.split('\n') {
        let first = lexed.tokens.len();
        let mut scanner = Scanner { rest: line, at: start, file, dialect, fault: None, may_be_in_note: false };
        scanner.scan(&mut lexed);
        if lexed.tokens.len() > first {
            lexed.rows.push(Row { start, tokens: first..lexed.tokens.len(), broken: scanner.fault.is_some() });
        }
        if let Some((fault, pos)) = scanner.fault {
            fault.report(&text[pos.range()], pos, sink);
        }
        start += line.len() as u32 + 1;
    }
    lexed
}

/// The tokens of what stands at `pos`, between the braces of a string, and whether a mistake in it has been reported.
pub(super) fn lex_interpolation(text: &str, pos: Pos, sink: &mut Sink) -> (Vec<Token>, bool) {
    let (rest, mut lexed) = (&text[pos.range()], Lexed::default());
    let mut scanner =
        Scanner { rest, at: pos.start, file: pos.file, dialect: Dialect::Catalog, fault: None, may_be_in_note: false };
    scanner.scan(&mut lexed);
    let comment = lexed.comments.first().map(|own| (Fault::Character('#'), own.pos(pos.file)));
    let fault = scanner.fault.or(comment).map(|(fault, pos)| fault.report(&text[pos.range()], pos, sink));
    (lexed.tokens, fault.is_some())
}

/// Characters that take no room, which pasting and old editors leave behind.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{1a}' | '\u{c}')
}

pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() && !is_soft_break(character) || is_invisible(character)
}

/// Some editors show these as line ends and others don't, so they can pass for neither that nor a space.
fn is_soft_break(character: char) -> bool {
    matches!(character, '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub(super) fn is_quote(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„')
}

fn is_in_name(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

/// The length of the start of `text` that passes `test`.
fn run(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|character| !test(character)).unwrap_or(text.len())
}

fn digits(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) { run(text, |c| c.is_ascii_digit() || c == '_') } else { 0 }
}

struct Scanner<'t> {
    rest: &'t str,
    at: u32,
    file: u32,
    dialect: Dialect,
    /// The line's first mistake. Later ones are often its echo.
    fault: Option<(Fault, Pos)>,
    /// Whether the line has a `from` that started no note.
    may_be_in_note: bool,
}

impl Scanner<'_> {
    fn scan(&mut self, lexed: &mut Lexed) {
        let first = lexed.tokens.len();
        let mut wants_path = false;
        loop {
            self.advance(run(self.rest, is_space));
            let Some(character) = self.rest.chars().next() else { return };
            let (kind, length) = match character {
                '#' => (Kind::Comment, self.rest.trim_end().len()),
                _ if is_quote(character) => self.string(character),
                _ if wants_path => {
                    (Kind::Path, self.rest[..run(self.rest, |c| c != '#')].trim_end_matches(is_space).len())
                }
                '0'..='9' => self.number(),
                _ if character == '_' || unicode_ident::is_xid_start(character) => self.word(),
                _ => self.sign(character),
            };
            wants_path =
                self.dialect == Dialect::Play && lexed.tokens.len() == first && &self.rest[..length] == "catalog";
            let token = Token { kind, start: self.at, end: self.at + length as u32 };
            if kind == Kind::Comment { &mut lexed.comments } else { &mut lexed.tokens }.push(token);
            self.advance(length);
            // A local named `catalog` may start a continued line, but a path follows a space and never starts with a sign.
            wants_path &= self.rest.starts_with(is_space)
                && !self.rest.trim_start().starts_with(['+', '-', '*', '=', '<', '>', ')', ',']);
        }
    }

    fn advance(&mut self, length: usize) {
        self.rest = &self.rest[length..];
        self.at += length as u32;
    }

    fn fail(&mut self, fault: Fault, length: usize) -> (Kind, usize) {
        self.fault.get_or_insert((fault, Pos { file: self.file, start: self.at, end: self.at + length as u32 }));
        (Kind::Invalid, length)
    }

    fn word(&mut self) -> (Kind, usize) {
        let length = run(self.rest, is_in_name);
        if self.dialect == Dialect::Play && &self.rest[..length] == "from" {
            let after = self.rest[length..].trim_start_matches(is_space);
            let word = run(after, |c| is_in_name(c) || matches!(c, '-' | '.'));
            if word > 0 && after[word..].trim_start_matches(is_space).starts_with(':') {
                return (Kind::Note, self.rest.trim_end_matches(is_space).len());
            }
            self.may_be_in_note = true;
        }
        (Kind::Word, length)
    }

    fn number(&mut self) -> (Kind, usize) {
        let whole = digits(self.rest);
        let fraction = self.rest[whole..].strip_prefix('.').map_or(0, digits);
        let length = if fraction > 0 { whole + 1 + fraction } else { whole };
        let after = &self.rest[length..];
        let suffix = &after[..run(after, is_in_name)];
        let is_dice = fraction == 0 && suffix.strip_prefix('d').is_some_and(|s| !s.is_empty() && digits(s) == s.len());
        match suffix {
            "" if after.starts_with('%') => (Kind::Number, length + 1),
            "" if after.starts_with('.') => {
                self.fail(Fault::Number, length + run(after, |c| c == '.' || is_in_name(c)))
            }
            "" => (Kind::Number, length),
            "s" => (Kind::Seconds, length + 1),
            _ if is_dice => (Kind::Dice, length + suffix.len()),
            _ => self.fail(Fault::Number, length + suffix.len()),
        }
    }

    /// A string closes with a quote of the kind that opened it, straight or curly, and failing that with the other.
    fn string(&mut self, opening: char) -> (Kind, usize) {
        let mut characters = self.rest.char_indices().skip(1);
        let (mut other_kind, mut inner) = (None, 0);
        while let Some((at, character)) = characters.next() {
            let end = at + character.len_utf8();
            match character {
                '\\' => drop(characters.next()),
                '“' if opening == '“' && self.rest[end..].trim_start().starts_with(is_in_name) && inner == 0 => {
                    inner += 1
                }
                '”' if inner > 0 => {
                    inner -= 1;
                    other_kind = Some(end);
                }
                _ if !is_quote(character) => {}
                _ if (character == '"') == (opening == '"') => return (Kind::Text, end),
                _ => other_kind = Some(end),
            }
        }
        match other_kind {
            Some(end) => (Kind::Text, end),
            None => self.fail(Fault::Unclosed, self.rest.trim_end().len()),
        }
    }

    fn sign(&mut self, character: char) -> (Kind, usize) {
        let kind = match (character, self.rest[character.len_utf8()..].chars().next()) {
            ('=', Some('=')) => return (Kind::Equal, 2),
            ('!', Some('=')) => return (Kind::Unequal, 2),
            ('<', Some('=')) => return (Kind::AtMost, 2),
            ('>', Some('=')) => return (Kind::AtLeast, 2),
            ('.', Some('0'..='9')) => return self.fail(Fault::Number, 1 + run(&self.rest[1..], is_in_name)),
            (':', _) if self.may_be_in_note => return self.fail(Fault::Note, self.rest.trim_end().len()),
            ('=', _) => Kind::Equal,
            ('<', _) => Kind::Less,
            ('>', _) => Kind::Greater,
            ('(', _) => Kind::Open,
            (')', _) => Kind::Close,
            (',', _) => Kind::Comma,
            ('.', _) => Kind::Dot,
            ('+', _) => Kind::Plus,
            ('-' | '−', _) => Kind::Minus,
            ('*', _) => Kind::Star,
            ('/', _) => Kind::Slash,
            ('~', _) => Kind::Tilde,
            _ => return self.fail(Fault::Character(character), character.len_utf8()),
        };
        (kind, character.len_utf8())
    }
}

#[derive(Clone, Copy)]
enum Fault {
    Character(char),
    Number,
    Unclosed,
    Note,
}

impl Fault {
    fn report<'s>(self, text: &str, pos: Pos, sink: &'s mut Sink) -> &'s mut Report {
        match self {
            Self::Unclosed => sink
                .report(Code::UnclosedText, pos, "this string is never closed")
                .hint("end it with `\"` on the same line; a quote inside it is written `\\\"`"),
            Self::Number => {
                let (number, suffix) = text.split_at(run(text, |c| c.is_ascii_digit() || matches!(c, '.' | '_')));
                let report = sink.report(Code::BadNumber, pos, format!("{} is not a number", quoted(text)));
                let is_plain = number.parse::<f64>().is_ok() && text.len() <= 20;
                let is_dice = suffix.strip_prefix('D').is_some_and(|sides| sides.parse::<u32>().is_ok());
                let hint = match suffix {
                    "" | "f" if is_plain && text.starts_with('.') => return report.write(&format!("0{number}")),
                    "" | "f" if is_plain => return report.write(number.trim_end_matches('.')),
                    "second" | "seconds" | "tick" | "ticks" | "turn" | "turns" if is_plain => {
                        return report.write(&format!("{number} {suffix}"));
                    }
                    "sec" | "secs" if is_plain => return report.write(&format!("{number}s")),
                    _ if is_plain && is_dice => return report.write(&text.to_lowercase()),
                    _ if text.contains("..") => "there are no ranges; a roll from 1 to 6 is `1d6`".to_owned(),
                    "ms" => "time is in seconds or ticks, as in `0.5s`".to_owned(),
                    "x" => format!("leave out the `x`; to multiply, write `* {number}`"),
                    _ if suffix.starts_with(['d', 'D']) && suffix[1..].contains(['k', 'd']) => {
                        "to keep some of the dice, write `total(best(4d6, 3))` or `total(worst(2d20, 1))`".to_owned()
                    }
                    _ if suffix.starts_with(['d', 'D']) => "dice are written `2d6`, or `roll(count, sides)`".to_owned(),
                    _ => "numbers look like `12`, `0.5`, `1_000`, `15%` or `1.5s`, and no name starts with a digit"
                        .into(),
                };
                report.hint(hint)
            }
            Self::Note => sink
                .report(Code::Syntax, pos, "a note takes one word between `from` and `:`")
                .hint("write it as `from rulebook: page 12`"),
            Self::Character(character) => {
                let code = u32::from(character);
                let shown = match character {
                    _ if character.is_ascii_graphic() => format!("`{character}`"),
                    _ if character.escape_debug().len() > 1 => format!("the invisible character U+{code:04X}"),
                    _ => format!("`{character}` (U+{code:04X})"),
                };
                let report = sink.report(Code::Character, pos, format!("{shown} has no meaning here"));
                match plain_sign(character) {
                    Some(sign) => report.write(sign),
                    None => report.hint(advice(character)),
                }
            }
        }
    }
}

/// What a typographer's sign is typed as.
fn plain_sign(character: char) -> Option<&'static str> {
    Some(match character {
        '–' | '—' | '‑' | '‐' => "-",
        '×' | '·' => "*",
        '÷' => "/",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        _ => return None,
    })
}

fn advice(character: char) -> &'static str {
    match character {
        _ if is_soft_break(character) => "it is a word processor's line break: type a plain one in its place",
        ':' | '{' | '}' => "remove it: a block is just the lines indented under its head",
        '#' => "a comment goes after the string",
        ';' => "remove it: each statement has a line of its own",
        '[' | ']' => {
            "group with `(` and `)`, and read a field with a dot; in place of a list, write `pick(index, first, second)`"
        }
        '\'' | '‘' | '’' | '«' | '»' | '`' => "strings go between `\"` and `\"`",
        '&' => "write `and`",
        '|' => "write `or`",
        '!' => "write `not`, or `!=` for \"differs from\"; a die that explodes is `exploding(6, 3)`",
        '%' => "a percent sign touches its number, as in `15%`; a remainder is `mod(a, b)`",
        '^' => "a power is written `pow(x, 2)`",
        '?' => "choose with `if C then A else B`",
        '\u{ff01}'..='\u{ff5e}' => "it is a full-width form: type the plain one",
        _ => "remove it; names are made of letters, digits and `_`, and comments start with `#`",
    }
}

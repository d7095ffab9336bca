//! Words the mistakes of syntax.

use lalrpop_util::ParseError;

use super::{Dialect, FORMS, Head, Home, Key, Kind, Pos, Token, ast::Maker, tagger::Shape};
use crate::{
    diagnostic::{
        Code, Sink,
        wording::{closest, either, quoted},
    },
    limits,
};

pub(super) fn too_deep(pos: Pos, sink: &mut Sink) {
    sink.report(Code::Nesting, pos, format!("blocks are nested more than {} deep", limits::NESTING))
        .hint("flatten them, with `else if` or `and`");
}

/// Reports a line that starts with no known word, and gives the one that was probably meant.
pub(super) fn unknown_line(
    make: Maker<'_>,
    tokens: &[Token],
    home: Home,
    dialect: Dialect,
    sink: &mut Sink,
) -> Option<Head> {
    let word = &make.text[tokens[0].range()];
    let fitting = || FORMS.iter().filter(|form| form.head.fits(home)).map(|form| form.word);
    let second = tokens.get(1).map(|token| (token.kind, &make.text[token.range()]));
    let in_statements = home.admits(Home::Statements);
    let (hint, meant) = match (word, second) {
        _ if tokens[0].kind != Kind::Word => ("a line only goes on while a `(` is open".to_owned(), None),
        (_, Some((_, "below" | "weight"))) => ("a band stands under an `outcome` line".to_owned(), None),
        _ => match (closest(word, fitting()), second) {
            (Some(meant), _) => (format!("did you mean `{meant}`?"), Head::of(meant, dialect)),
            (None, Some((Kind::Open, _))) if in_statements => ("a routine is called with `do`".to_owned(), None),
            (None, _) => (format!("a line here starts with {}", either(fitting().map(quoted))), None),
        },
    };
    let pos = tokens[0].pos(make.file);
    let report = sink.report(Code::UnknownLine, pos, format!("no line starts with {}", quoted(word))).hint(hint);
    if let Some(lower) = meant.map(|head| head.form().word).filter(|own| own.eq_ignore_ascii_case(word)) {
        report.fix(pos, lower);
    }
    meant
}

pub(super) fn misplaced(head: Head, pos: Pos, home: Home, sink: &mut Sink) {
    let form = head.form();
    let homes = either(form.homes.iter().filter(|&&home| home != Home::While).map(|home| home.phrase()));
    let indent = if matches!(home, Home::Catalog | Home::PlayFile) { "; is it indented?" } else { "" };
    let hint = match head {
        Head::Tags if home == Home::While => "tags can't come and go; put them on a status, and apply that".to_owned(),
        Head::If if Head::While.fits(home) => "rules that count only at times stand under `while`".to_owned(),
        Head::Else if Head::While.fits(home) => "a `while` has no `else`; write a second, with `not`".to_owned(),
        Head::Wait if home.admits(Home::Statements) => format!("it belongs {homes}; rules wait with `after`"),
        _ => format!("it belongs {homes}{indent}"),
    };
    sink.report(Code::Misplaced, pos, format!("`{}` can't stand here", form.word)).hint(hint);
}

/// Reports a `replace` or an `extend` of a kind of declaration that it can't change.
pub(super) fn unchangeable([verb, kind]: [Head; 2], pos: Pos, sink: &mut Sink) {
    let hint = match Head::Replace.may_precede(kind) {
        true => "`replace` it with a whole new one".to_owned(),
        false => format!("it is written `{}`", verb.form().example),
    };
    let message = format!("`{}` can't change what `{}` declares", verb.form().word, kind.form().word);
    sink.report(Code::Syntax, pos, message).hint(hint);
}

/// Reports why the grammar refused a line.
pub(super) fn syntax(
    make: Maker<'_>,
    tokens: &[Token],
    shape: Shape,
    error: ParseError<u32, Kind, &str>,
    sink: &mut Sink,
) {
    let (at, expected) = match error {
        ParseError::UnrecognizedToken { token: (start, ..), expected } => (start, expected),
        ParseError::UnrecognizedEof { expected, .. } => (u32::MAX, expected),
        _ => (tokens[0].start, Vec::new()),
    };
    let index = tokens.partition_point(|token| token.start < at);
    let line = Stuck { make, tokens, index, expected: expected.iter().map(|name| name.trim_matches('"')).collect() };
    if let Some(pos) = line.decimal_comma() {
        return decimal_comma(&make.text[pos.range()], pos, sink);
    }
    let wanted = line.wanted();
    let found = tokens.get(index);
    let before = index.checked_sub(1).map(|before| tokens[before]);
    let (pos, message) = match (found, before) {
        // In `deal to target`, `to` was taken for a name.
        (_, Some(before)) if before.kind == Kind::Word && line.expected.contains(&line.text(before)) => {
            (before.pos(make.file), format!("something is missing before {}", quoted(line.text(before))))
        }
        (Some(&found), _) => {
            (found.pos(make.file), format!("expected {wanted}, but found {}", quoted(line.text(found))))
        }
        (None, _) => {
            let last = tokens[tokens.len() - 1];
            (last.pos(make.file), format!("expected {wanted} after {}, but the line ends", quoted(line.text(last))))
        }
    };
    let hint = line.advice().unwrap_or_else(|| format!("such a line looks like `{}`", example(shape, tokens)));
    let near = found.filter(|found| found.kind == Kind::Word).and_then(|&found| {
        closest(line.text(found), line.expected.iter().copied().filter(|word| Key::of(word).is_some()))
    });
    sink.report(Code::Syntax, pos, message).hint(hint).suggest(near);
}

pub(crate) fn decimal_comma(written: &str, pos: Pos, sink: &mut Sink) {
    let mut hint = format!("decimals take a point, as in {}", quoted(&written.replace(',', ".")));
    if written.rsplit(',').next().is_some_and(|group| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit())) {
        hint += &format!("; thousands are grouped as in {}", quoted(&written.replace(',', "_")));
    }
    sink.report(Code::BadNumber, pos, format!("{} has a comma in it", quoted(written))).hint(hint);
}

fn example(shape: Shape, tokens: &[Token]) -> &'static str {
    match (shape, tokens.get(1).map(|token| token.kind)) {
        (Shape::Expression, _) => "total(best(4d6, 3)) + 2",
        (Shape::Band, Some(Kind::Key(Key::Weight))) => "Rare weight 2",
        (Shape::Band, _) => "Hit below 75",
        (Shape::PlanLine, Some(Kind::Key(Key::By))) => "best by holder.Health | optimal [by holder.Health]",
        (Shape::PlanLine, _) if tokens[0].kind == Kind::Key(Key::Search) => "search 200 [by holder.Health]",
        (Shape::PlanLine, _) => "Shoot [at lowest(enemy foe by foe.Health)] [if holder.Ammo > 0]",
        (Shape::MapLine | Shape::TableLine, _) => {
            r##""..#." | sight Sight blocked by "#" | cover Cover "c" = 1, "#" = 2"##
        }
        (_, Some(Kind::Key(Key::Forecast))) => "expect forecast scout Shoot [at foe] [after 2s] Hit = 75%",
        (_, Some(Kind::Key(Key::Text))) => {
            r#"expect text scout Shoot [at foe] = "…" | expect text scout.Burning = "…""#
        }
        (_, Some(Kind::Key(Key::Title))) => r#"expect title [ability] Bolt = "Storm Bolt""#,
        (_, Some(Kind::Key(Key::Note))) => r#"expect note [ability] Bolt icon = "bolt.png""#,
        (_, Some(Kind::Key(Key::Refused))) => "expect refused Requirement [\"no line of sight\"]",
        (_, Some(Kind::Key(Key::Measure))) => "expect odds(won(squad)) ~ 61.8%",
        (Shape::Headed(head), _) => head.form().example,
    }
}

/// A line, and where the grammar stopped in it.
struct Stuck<'t> {
    make: Maker<'t>,
    tokens: &'t [Token],
    index: usize,
    /// The grammar's names for the tokens that could have come next.
    expected: Vec<&'t str>,
}

impl<'t> Stuck<'t> {
    fn text(&self, token: Token) -> &'t str {
        &self.make.text[token.range()]
    }

    fn expects(&self, name: &str) -> bool {
        self.expected.contains(&name)
    }

    /// Whether the line has named a time that is a number, before it stuck.
    fn reads_time(&self) -> bool {
        let is_time = |&token: &Token| matches!(self.text(token), "left" | "cooldown" | "duration" | "now");
        self.tokens[..self.index].iter().skip(1).any(is_time)
    }

    /// Whether the line declares a name and has stuck at something that looks like more of it.
    fn declares_one_name(&self) -> bool {
        use Head::{Ability, Archetype, Const, Event, Pool, Stat, Status};
        let next = self.tokens[self.index..].iter().find(|token| token.kind != Kind::Minus);
        matches!(self.tokens[0].kind, Kind::Head(Ability | Archetype | Const | Event | Pool | Stat | Status))
            && next.is_some_and(|&next| self.text(next).starts_with(char::is_uppercase))
    }

    /// Whether `key` is the last of the language's words before the place.
    fn is_past(&self, key: Key) -> bool {
        let last = self.tokens[..self.index].iter().rfind(|token| matches!(token.kind, Kind::Key(_)));
        last.is_some_and(|token| token.kind == Kind::Key(key))
    }

    fn decimal_comma(&self) -> Option<Pos> {
        let near = &self.tokens[self.index.saturating_sub(2)..(self.index + 2).min(self.tokens.len())];
        near.array_windows().find_map(|&[whole, comma, fraction]| {
            let touching = whole.end == comma.start && comma.end == fraction.start;
            let fits = matches!(
                (whole.kind, comma.kind, fraction.kind),
                (Kind::Number, Kind::Comma, Kind::Number | Kind::Seconds)
            );
            (touching && fits).then(|| self.make.pos(whole.start, fraction.end))
        })
    }

    fn wanted(&self) -> String {
        if self.expects("Dice") && !self.expects("*") {
            return if self.expects("InSeconds") { "a duration" } else { "a value" }.to_owned();
        }
        // After a value any operator may follow, and listing them all would bury the word that matters.
        let after_value = self.expects("*") || self.expects(".") || self.expects("or");
        let is_operator =
            |name: &str| matches!(name, "+" | "-" | "*" | "/" | "." | "!=" | "<" | "<=" | ">" | ">=" | "or");
        let mut wanted = Vec::new();
        for &name in &self.expected {
            wanted.push(match name {
                _ if after_value && is_operator(name) => continue,
                "and" | "=" if self.expects("or") => continue,
                "CallOpen" if after_value => continue,
                "," if self.expects("Word") => continue,
                "+" | "-" | "Path" => continue,
                "between" if self.tokens[1].kind == Kind::Key(Key::Forecast) => continue,
                "Word" => "a name".to_owned(),
                "Digits" => "a number".to_owned(),
                "Quoted" => "text in quotes".to_owned(),
                "CallOpen" => "`(`".to_owned(),
                "LastEqual" => "`=`".to_owned(),
                "turns" if !self.expects("ticks") => "`turn`".to_owned(),
                "OUTGOING" | "INCOMING" | "BEFORE" => quoted(&name.to_lowercase()),
                _ if name.starts_with(char::is_uppercase) => continue,
                _ => quoted(name),
            });
        }
        wanted.dedup();
        if wanted.is_empty() { "the line to end".to_owned() } else { either(wanted) }
    }

    fn advice(&self) -> Option<String> {
        let kind = |index: usize| self.tokens.get(index).map(|token| token.kind);
        let before = self.index.checked_sub(1).and_then(kind);
        let advice = match (before, kind(self.index)?) {
            (_, Kind::Key(Key::If | Key::Not)) if self.expects("Dice") => "put brackets around this part",
            (_, Kind::Key(Key::If)) if self.tokens.iter().any(|own| own.kind == Kind::Key(Key::Else)) => {
                "a choice is written `if C then A else B`"
            }
            (_, Kind::Key(Key::If)) => "an `if` has a line of its own, above the lines that it holds",
            (_, Kind::Key(Key::Then)) if kind(0) == Some(Kind::Head(Head::If)) => {
                "an `if` line has no `then`; its block goes on the lines below, indented"
            }
            (_, Kind::Less | Kind::AtMost | Kind::Greater | Kind::AtLeast) if self.expects("and") => {
                "compare two values at a time, as in `1 < n and n < 5`"
            }
            (_, Kind::Close) if !self.tokens.iter().any(|token| matches!(token.kind, Kind::Open | Kind::CallOpen)) => {
                "there is no `(` for it to close"
            }
            (Some(Kind::Word), Kind::Word | Kind::Minus) if self.index == 2 && self.declares_one_name() => {
                "a name is one word, such as `MaxHealth` or `max_health`"
            }
            (_, Kind::Word) if kind(0) == Some(Kind::Head(Head::Make)) && self.is_past(Key::At) => {
                "a coordinate is a number, or stands in brackets: `at (target.x) (target.y)`"
            }
            (_, Kind::Less | Kind::AtMost | Kind::Greater | Kind::AtLeast | Kind::Unequal) if self.expects("~") => {
                "odds and means are matched with `=`, or with `~` to the digits written"
            }
            (_, Kind::Number | Kind::Comma) if kind(0) == Some(Kind::Head(Head::Move)) && self.is_past(Key::To) => {
                "a place is written `point(3, 4)`"
            }
            (_, Kind::Key(Key::Within)) if self.is_past(Key::Where) => "`within` comes before `where`",
            _ if kind(0) == Some(Kind::Head(Head::Target)) && self.tokens.iter().any(|&own| self.text(own) == "in") => {
                "a thing in a zone is chosen, as in `choose thing card in holder.Hand`"
            }
            _ if matches!(kind(0), Some(Kind::Head(Head::If | Head::Requires)))
                && self.text(self.tokens[self.index]) == "in" =>
            {
                "to test whether a zone holds a thing, write `contains(holder.Hand, card)`"
            }
            _ if kind(0) == Some(Kind::Head(Head::Each))
                && self.index <= 2
                && self.tokens.get(2).is_some_and(|&own| self.text(own) == "in") =>
            {
                "a zone is gone through as in `each thing card in holder.Hand`"
            }
            (_, Kind::Key(Key::With)) if before == Some(Kind::Key(Key::Asking)) => "`asking` comes last",
            (_, Kind::Note) => "only an `expect` line takes a `from` note",
            (_, Kind::Seconds) if self.expects("Dice") && self.reads_time() => {
                "`left`, `cooldown(…)`, `duration` and `now` are plain numbers, so leave out the `s`"
            }
            (_, Kind::Seconds) if self.expects("Dice") => {
                "a duration can't be part of a sum; write `(1.5 * 2) seconds`"
            }
            (Some(Kind::Word), _)
                if matches!(kind(self.index.checked_sub(2)?)?, Kind::Key(Key::Ally | Key::Enemy | Key::Unit)) =>
            {
                "a query names each unit, as in `enemy foe within 3`"
            }
            _ => return None,
        };
        Some(advice.to_owned())
    }
}

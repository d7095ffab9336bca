//! Recognises, in a line that has a mistake, a habit from another language or from plain English.

mod pattern;
mod table;

use self::{pattern::Captures, table::HABITS};
use super::{Dialect, Head, Home, Pos, Token, ast::Maker};
use crate::diagnostic::{Code, Report, Sink, wording::quoted};

/// Matching may take the cube of this.
const LONGEST_LINE: usize = 60;
/// The mistakes that a habit may be behind.
const MISTAKES: &[Code] = &[
    Code::Character,
    Code::UnclosedText,
    Code::BadNumber,
    Code::UnknownLine,
    Code::Syntax,
    Code::Misplaced,
    Code::UnknownWord,
];

/// A way of writing a line that isn't the language's.
struct Habit {
    /// Where it is looked for; with none, anywhere.
    homes: &'static [Home],
    /// See [`pattern`].
    pattern: &'static str,
    message: &'static str,
    advice: Advice,
}

impl Habit {
    /// Such a line may start with any name, even one like `target` that starts a line of the language.
    fn is_assignment(&self) -> bool {
        self.pattern.trim_start_matches("[set] ").starts_with("<ref>")
    }
}

/// Each `{0}` stands for what the pattern has captured, `(0)` for that in brackets if it needs them, and `<0>` for that
/// with signs in place of words such as `plus`.
enum Advice {
    /// The line that is certain to be meant.
    Write(&'static str),
    /// The line should go; it holds the hint.
    Delete(&'static str),
    /// The same for the end of a block, which is certain only if the block is indented.
    DeleteEnd,
    Hint(&'static str),
}

/// Rewords the mistake in a line, if it has one that a habit explains. It says whether the line's first word misleads.
pub(super) fn explain(make: Maker<'_>, tokens: &[Token], (home, dialect): (Home, Dialect), sink: &mut Sink) -> bool {
    let (text, last) = (|token: Token| &make.text[token.range()], tokens[tokens.len() - 1]);
    let pos = make.pos(tokens[0].start, last.end);
    let Some(report) = sink.error_within(MISTAKES, pos).filter(|_| tokens.len() <= LONGEST_LINE) else { return false };
    let has_terminator = tokens.len() > 1 && matches!(text(last), ":" | ";" | "{");
    let words = &tokens[..tokens.len() - usize::from(has_terminator)];
    let is_own_line = Head::of(text(tokens[0]), dialect).is_some_and(|head| head.fits(home) && head != Head::For);
    let is_at_terminator = has_terminator && report.primary.0 == last.pos(make.file);
    let found = HABITS.iter().find_map(|habit| {
        let is_here = habit.homes.is_empty() || habit.homes.iter().any(|&own| home.admits(own));
        // Without its terminator, the line may be right.
        let may_be_right = is_at_terminator && is_own_line && !habit.is_assignment();
        let captures = Captures::of(habit.pattern, make.text, words, report.primary.0.start).filter(|_| is_here && !may_be_right)?;
        // A pattern whose parts are optional matches the right line too, which then has another mistake.
        let changes_nothing = matches!(habit.advice, Advice::Write(line) if captures.fill(line).split_whitespace().eq(make.text[pos.range()].split_whitespace()));
        (!changes_nothing).then_some((habit, captures))
    });
    let Some((habit, captures)) = found else {
        if is_at_terminator {
            report.fix(make.pos(words[words.len() - 1].end, last.end), "");
        }
        return false;
    };
    (report.message, report.primary.0, report.fix) = (captures.fill(habit.message), pos, None);
    advise(make, pos, &habit.advice, &captures, report);
    !is_own_line || habit.is_assignment()
}

fn advise(make: Maker<'_>, pos: Pos, advice: &Advice, captures: &Captures<'_>, report: &mut Report) {
    match *advice {
        Advice::Hint(hint) => report.hint(captures.fill(hint)),
        Advice::Write(line) => {
            let line = captures.fill(line).trim().to_owned();
            report.hint(format!("write {}", quoted(&line)));
            // A line that is continued may have comments within it.
            if make.text[pos.range()].contains('\n') { report } else { report.fix(pos, line) }
        }
        Advice::Delete(hint) => report.hint(hint).fix(row_of(make, pos), ""),
        Advice::DeleteEnd if ends_indented_block(make.text, pos) => {
            report.hint("a block ends where its indentation does, so delete this line").fix(row_of(make, pos), "")
        }
        Advice::DeleteEnd => {
            report.hint("indent the block's lines under its head, and no others; then delete this line")
        }
    };
}

/// The whole row of a line, unless that has a comment.
fn row_of(make: Maker<'_>, line: Pos) -> Pos {
    let start = make.text[..line.start as usize].rfind('\n').map_or(0, |at| at + 1);
    let rest = make.text[line.end as usize..].split_inclusive('\n').next().unwrap_or("");
    if rest.trim().is_empty() { make.pos(start as u32, line.end + rest.len() as u32) } else { line }
}

/// Whether the code above a line is deeper than it, and that below isn't.
fn ends_indented_block(text: &str, line: Pos) -> bool {
    let (mut above, below) = (text[..line.start as usize].split('\n').rev(), text[line.end as usize..].lines().skip(1));
    let own = above.next().map_or(0, str::len);
    let is_deeper = |rows: &mut dyn Iterator<Item = &str>| {
        let mut code = rows.filter(|row| !row.trim_start().is_empty() && !row.trim_start().starts_with('#'));
        code.next().is_some_and(|row| row.len() - row.trim_start().len() > own)
    };
    is_deeper(&mut above) && !is_deeper(&mut { below })
}

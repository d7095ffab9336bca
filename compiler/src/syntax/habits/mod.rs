//! Recognises, in a line that has a mistake, a habit from another language or from plain English.

mod pattern;
mod table;

use self::{pattern::Captures, table::HABITS};
use super::{Dialect, Head, Home, Pos, Token, ast::Maker};
use crate::diagnostic::{Code, Report, Sink, wording::quoted};

/// Matching may take the cube of this.
const LONGEST_LINE: usize = 60;
/// The mistakes that a habit may be behind.
const MISTAKES: &[Code] =
    &[Code::Character, Code::UnclosedText, Code::BadNumber, Code::UnknownLine, Code::Syntax, Code::Misplaced];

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

/// Each `{0}` stands for what the pattern has captured, and `(0)` for that in brackets if it needs them.
enum Advice {
    /// The line that is certain to be meant.
    Write(&'static str),
    /// The same, for a line that should go; it holds the hint.
    Delete(&'static str),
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
    let found = HABITS.iter().find_map(|habit| {
        let is_here = habit.homes.is_empty() || habit.homes.iter().any(|&own| home.admits(own));
        // Without its terminator, the line may be right.
        let may_be_right = has_terminator && is_own_line && !habit.is_assignment();
        Some((habit, Captures::of(habit.pattern, make.text, words).filter(|_| is_here && !may_be_right)?))
    });
    let Some((habit, captures)) = found else {
        if has_terminator && report.primary.0 == last.pos(make.file) {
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
        Advice::Delete(hint) => {
            let (before, after) = (&make.text[..pos.start as usize], &make.text[pos.end as usize..]);
            let (start, rest) =
                (before.rfind('\n').map_or(0, |at| at + 1), after.split_inclusive('\n').next().unwrap_or(""));
            let row = make.pos(start as u32, pos.end + rest.len() as u32);
            report.hint(hint).fix(if rest.trim().is_empty() { row } else { pos }, "")
        }
    };
}

//! Writing to the terminal: results to standard output, and diagnostics to standard error.
//!
//! Styles may be written freely; they are dropped unless the stream is a terminal. Nothing here panics on a closed
//! pipe, so `println!` is never used.

use std::{
    fmt::{self, Display},
    io::{self, Write},
    sync::OnceLock,
};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use ledger_sim::{Excess, Failure};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();

/// A longer fraction says nothing to a reader.
pub const LONGEST_FRACTION: usize = 24;

/// Why standard output stopped taking text.
static WRITE_ERROR: OnceLock<io::Error> = OnceLock::new();

/// As `println!`.
macro_rules! say {
    () => { $crate::output::write("\n") };
    ($($format:tt)*) => { $crate::output::write(&(format!($($format)*) + "\n")) };
}
pub(crate) use say;

/// Writes to standard output, unless its reader has left.
pub fn write(text: &str) {
    if !is_closed() {
        let mut stream = anstream::stdout().lock();
        if let Err(error) = stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
            WRITE_ERROR.get_or_init(|| error);
        }
    }
}

/// Whether nobody reads standard output any more.
pub fn is_closed() -> bool {
    WRITE_ERROR.get().is_some()
}

/// Writes to standard error. If that fails there is nowhere left to say so.
pub fn write_stderr(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn error(message: &str) {
    let lines: Vec<String> = message.lines().map(|line| plain(line).to_string()).collect();
    write_stderr(&format!("{BAD}error{BAD:#}: {}\n", lines.join("\n")));
}

/// Whether standard error shows colour.
pub fn is_stderr_coloured() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

/// Why output was lost. A reader that left early, as `head` does, has lost nothing that it wanted.
pub fn loss() -> Option<&'static io::Error> {
    WRITE_ERROR.get().filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
}

/// A user's text on one line, with no character that could steer the terminal.
pub fn plain(text: impl Display) -> impl Display {
    fmt::from_fn(move |f| f.pad(&text.to_string().replace(char::is_control, " ")))
}

/// The step, what was expected, what was found, why, and the note, a line each.
pub fn failure_text(failure: &Failure) -> String {
    let mut text = format!("  {ACCENT}-->{ACCENT:#} {}\n", plain(&failure.span));
    text.extend([row("step", failure.span.text()), row("expected", &failure.expected), row("found", &failure.found)]);
    text.extend(failure.excess.as_ref().map(excess_text));
    text.extend(failure.note.as_ref().map(|note| row("from", &format!("{}: {}", note.word, note.text))));
    text
}

pub fn excess_text(excess: &Excess) -> String {
    let labels = ["because"].into_iter().chain(std::iter::repeat(""));
    labels.zip(&excess.causes).map(|(label, cause)| row(label, cause)).chain([row("hint", &excess.hint)]).collect()
}

fn row(label: &str, value: &str) -> String {
    format!("  {ACCENT}{label:>8}{ACCENT:#} {}\n", plain(value))
}

/// A bar that fills a share of so many cells, and is never empty for a share above 0.
pub fn bar(share: f64, cells: usize) -> String {
    let eighths = ((share * (cells * 8) as f64).round() as usize).max(usize::from(share > 0.0));
    format!("{:<cells$}", "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8])
}

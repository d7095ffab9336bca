//! The odds on an order's line. They are worked out on another thread, and given up on if that takes long.

use std::{fmt::Write, sync::Arc, thread, time::Duration};

use ledger_compiler::internals::{Head, Key, Kind};
use ledger_sim::{Engine, Moment, Outlook, Suite, outlook::Unforeseen, outlook::percent, wording::counted};
use ledger_text::reading::tokens_of;

use crate::{analysis::Analysis, hover::literal, scope::Cursor};

const PATIENCE: Duration = Duration::from_secs(3);
/// The most forecasts that may be under way, counting those that were given up on.
const MOST_AT_ONCE: usize = 3;
const BAR_WIDTH: f64 = 20.0;
const MOST_POOLS: usize = 8;
const TOO_SLOW: &str = "These odds take too long to show here; `ledger forecast` can work them out.";

/// The number of the cursor's line, if it gives an order directly in a play.
pub fn order_line(cursor: &Cursor) -> Option<u32> {
    let line = &cursor.tokens.lines[cursor.line()?];
    let [first, second, ..] = tokens_of(&cursor.tokens, line) else { return None };
    let is_order = first.kind == Kind::Head(Head::Act) || second.kind == Kind::Key(Key::Forecast);
    (is_order && line.depth == 1).then(|| cursor.tokens.source.position(first.range().start).0)
}

/// Each forecast that is under way holds a clone.
#[derive(Clone, Default)]
pub struct Forecasts(Arc<()>);

impl Forecasts {
    /// Calls `answer` from another thread, with Markdown if the line has an order.
    pub fn ask(&self, analysis: Arc<Analysis>, line: u32, answer: impl FnOnce(Option<String>) + Send + 'static) {
        if Arc::strong_count(&self.0) > MOST_AT_ONCE {
            return answer(Some(TOO_SLOW.to_owned()));
        }
        let (ticket, (sender, receiver)) = (self.clone(), crossbeam_channel::bounded(1));
        thread::spawn(move || {
            let text = describe(&analysis, line);
            drop(ticket);
            let _ = sender.send(text);
        });
        thread::spawn(move || answer(receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| Some(TOO_SLOW.to_owned()))));
    }
}

fn describe(analysis: &Analysis, line: u32) -> Option<String> {
    let suite = Suite::new(analysis.plays.clone()?, Engine::Interpreter).ok()?;
    let moment = match suite.moment(line) {
        Ok(moment) => moment?,
        Err(failure) => return Some(format!("The play stops before this order, on line {}.", failure.span.line())),
    };
    Some(match moment.outlook() {
        Ok(outlook) => table(&moment, &outlook),
        Err(Unforeseen::Refused(refusal)) => format!("**Refused**: {}", literal(&moment.names.refusal(refusal))),
        Err(why) => why.to_string().lines().map(literal).collect::<Vec<_>>().join("\n\n"),
    })
}

fn table(moment: &Moment, outlook: &Outlook) -> String {
    let names = &moment.names;
    let mut text = format!(
        "**{}** by {} is accepted.\n",
        literal(names.of(moment.order.ability())),
        literal(names.unit(moment.order.actor()))
    );
    if let Some(odds) = &outlook.cancelled {
        let _ = writeln!(text, "It is cancelled {} of the time.", percent(odds));
    }
    if moment.horizon > 0 {
        let _ = writeln!(text, "These are the odds {} later.", counted(moment.horizon, "tick"));
    }
    if outlook.bands.iter().len() > 0 {
        text += "\n| Outcome | Odds | |\n|---|--:|---|\n";
    }
    for (band, odds) in outlook.bands.iter() {
        let bar = "█".repeat((odds.to_f64() * BAR_WIDTH).round() as usize);
        let _ = writeln!(text, "| {} | {} | {bar} |", literal(names.of(band)), percent(odds));
    }
    text += "\n";
    for own in outlook.pools.iter().take(MOST_POOLS) {
        let _ =
            writeln!(text, "- {}.{}: {}", literal(names.unit(own.unit)), literal(names.of(own.pool)), own.summary());
    }
    if outlook.pools.len() > MOST_POOLS || outlook.has_more_pools {
        text += "- and more pools\n";
    }
    text
}

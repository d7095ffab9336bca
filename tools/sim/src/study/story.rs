//! A trial as a story: what is done, with the turns and rounds in which nothing is done folded.

use ledger_vm::{Event, Number, PoolId};

use super::replay::{Replay, Told};
use crate::{battle::Battle, wording::listed};

/// Something that happens, with what comes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// When, such as `round 3` or `rounds 5 to 19`.
    pub heading: String,
    /// What.
    pub head: String,
    /// A sentence for each event and draw that follows from it.
    pub details: Vec<String>,
}

struct Storyteller<'b, F> {
    battle: &'b Battle,
    /// Is given the move too, unless the passage only folds others.
    tell: F,
    round: u32,
    /// The latest round of which anything has been told.
    told: u32,
    /// Whose turn has started, while nothing has come of it, and the sentence that says so.
    starting: Option<[String; 2]>,
    /// Those whose turns of this round have been empty, and have yet to be told of.
    idle: Vec<String>,
}

/// Whether it is the sort of thing that happens in any turn or pause: a pool that refills, say.
fn is_routine(event: &Event, life: Option<PoolId>) -> bool {
    match *event {
        Event::PoolChanged { pool, from, to, .. } => Some(pool) != life && to > from,
        _ => matches!(event, Event::TurnStarted { .. } | Event::TurnEnded { .. } | Event::Drew { .. }),
    }
}

impl<F: FnMut(Passage, Option<&Told<'_>>)> Storyteller<'_, F> {
    fn hear(&mut self, told: &Told<'_>) {
        if told.round != self.round {
            self.end_round();
            self.round = told.round;
        }
        let life = told.world.bundle().life_pool();
        let started = told.events.iter().position(|own| matches!(own, Event::TurnStarted { .. }));
        if told.round > 0 && told.events.iter().all(|own| is_routine(own, life)) {
            if let Some((at, Event::TurnStarted { unit, .. })) = started.map(|at| (at, &told.events[at])) {
                self.starting =
                    Some([told.names.unit(*unit).to_owned(), told.names.sentences(&told.events[at..=at]).concat()]);
            } else if told.events.iter().any(|own| matches!(own, Event::TurnEnded { .. })) {
                self.idle.extend(self.starting.take().map(|[name, _]| name));
            }
            return;
        }
        let mut details = told.names.sentences(told.events);
        if details.is_empty() {
            return;
        }
        let ended = told.events.iter().position(|own| matches!(own, Event::TurnEnded { .. }));
        let head =
            if told.is_pause { "time passes".to_owned() } else { details.remove(started.or(ended).unwrap_or(0)) };
        self.catch_up(self.round);
        self.fold_idle();
        if let Some([_, head]) = self.starting.take() {
            self.say(head, Vec::new(), None);
        }
        self.say(head, details, Some(told));
        self.told = self.round;
    }

    fn say(&mut self, head: String, details: Vec<String>, told: Option<&Told<'_>>) {
        let heading = self.heading();
        (self.tell)(Passage { heading, head, details }, told);
    }

    fn end_round(&mut self) {
        if self.told == self.round {
            self.fold_idle();
        }
        self.idle.clear();
    }

    fn fold_idle(&mut self) {
        if !self.idle.is_empty() {
            let verb = if self.idle.len() == 1 { "does" } else { "do" };
            let head = format!("{} {verb} nothing", listed(self.idle.drain(..)));
            self.say(head, Vec::new(), None);
        }
    }

    /// Folds the empty rounds before this one. Where rounds are ticks, the headings say enough.
    fn catch_up(&mut self, round: u32) {
        let (first, last) = (self.told + 1, round.saturating_sub(1));
        if first <= last && self.battle.has_turns {
            let heading = if first == last { format!("round {first}") } else { format!("rounds {first} to {last}") };
            (self.tell)(Passage { heading, head: "nothing happens".to_owned(), details: Vec::new() }, None);
        }
    }

    fn heading(&self) -> String {
        let (round, rate) = (self.round, f64::from(self.battle.world.bundle().rate()));
        let seconds = || Number::from_f64(f64::from(round - 1) * self.battle.pause as f64 / rate).unwrap_or_default();
        match round {
            0 => "each trial".to_owned(),
            _ if self.battle.pause == 0 => format!("round {round}"),
            _ => format!("round {round}, at {}s", seconds()),
        }
    }
}

impl Battle {
    /// Plays the very trial that a study with this seed counts, and hands over each passage of its story.
    pub fn story(&self, seed: u64, trial: u64, mut tell: impl FnMut(Passage)) -> Replay {
        self.tell_story(seed, trial, |passage, _| tell(passage))
    }

    pub(super) fn tell_story(&self, seed: u64, trial: u64, tell: impl FnMut(Passage, Option<&Told<'_>>)) -> Replay {
        let mut teller = Storyteller { battle: self, tell, round: 0, told: 0, starting: None, idle: Vec::new() };
        let replay = self.play_told(seed, trial, |told| teller.hear(&told));
        teller.end_round();
        teller.catch_up(teller.round + 1);
        replay
    }
}

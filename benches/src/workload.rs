//! The list of workloads, and who runs each.

use crate::{Contender, Engine, arena, battle, rules, shot, skirmish, strike};

/// Rules, units and orders. Nobody dies but in `ShotDeadly`, `Battle` and `Arena`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// The reference shot, in a bare world.
    Shot,
    /// The same among too many units for the caches.
    ShotMillion,
    /// Dice, a crit table, armour and shields.
    Strike,
    /// The shot, with the event log on and read each frame.
    ShotLogged,
    /// Areas, statuses, ticks and triggers.
    Skirmish,
    /// Whole battles of four against four, with the lab's statistics.
    Battle,
    /// The shot, where every target has a status that rewrites the damage.
    ShotStatus,
    /// The shot, with one watcher out of range.
    ShotWatched,
    /// The shot, where every actor has a trigger that applies a status.
    ShotTrigger,
    /// The strike, where every target has a status that rewrites the damage.
    StrikeStatus,
    /// The shot, where units die and are replaced.
    ShotDeadly,
    /// A real-time game, tick by tick: moves, auras, casts, projectiles and deaths, with the log on.
    Arena,
}

/// A contender's key in reports, and what sets it up at a [size](Workload::size).
pub type Entrant = (&'static str, Box<dyn Fn(usize) -> Box<dyn Contender>>);

impl Workload {
    /// All of them.
    pub const ALL: [Self; 12] = [
        Self::Shot,
        Self::ShotMillion,
        Self::Strike,
        Self::ShotLogged,
        Self::Skirmish,
        Self::Battle,
        Self::ShotStatus,
        Self::ShotWatched,
        Self::ShotTrigger,
        Self::StrikeStatus,
        Self::ShotDeadly,
        Self::Arena,
    ];
    /// Those that the chart shows.
    pub const MAIN: &[Self] = Self::ALL.split_at(6).0;

    /// Its key in reports, and its heading.
    fn labels(self) -> (&'static str, &'static str) {
        match self {
            Self::Shot => ("shot", "shot, 8,192 units"),
            Self::ShotMillion => ("shot_1m", "shot, 1,048,576 units"),
            Self::Strike => ("strike", "strike, 8,192 units"),
            Self::ShotLogged => ("shot_logged", "shot, with the event log"),
            Self::Skirmish => ("skirmish", "skirmish, 10,000 units"),
            Self::Battle => ("battle", "battle, four against four"),
            Self::ShotStatus => ("shot_status", "shot, with a status"),
            Self::ShotWatched => ("shot_watched", "shot, with a watcher"),
            Self::ShotTrigger => ("shot_trigger", "shot, with a trigger"),
            Self::StrikeStatus => ("strike_status", "strike, with a status"),
            Self::ShotDeadly => ("shot_deadly", "shot, with deaths"),
            Self::Arena => ("arena", "arena, 2,000 units"),
        }
    }

    /// Its key in reports.
    pub fn name(self) -> &'static str {
        self.labels().0
    }

    /// Its heading.
    pub fn title(self) -> &'static str {
        self.labels().1
    }

    /// The battles in a round; or the units, each of which has one order in a round of any workload but the arena.
    pub fn size(self) -> usize {
        match self {
            Self::ShotMillion => 1 << 20,
            Self::Skirmish => 10_000,
            Self::Battle => 1_000,
            Self::Arena => 2_000,
            _ => 8192,
        }
    }

    /// The rounds that it takes to reach a steady state.
    pub fn warm_rounds(self) -> usize {
        match self {
            Self::ShotMillion | Self::Battle => 1,
            // Everyone starts unhurt, so the first deaths come in waves.
            Self::ShotDeadly => 40,
            // The sides must meet, and the first of the dead come back.
            Self::Arena => 20 * arena::RATE as usize,
            _ => 6,
        }
    }

    /// What its contenders' [totals](Contender::totals) count.
    pub fn totals(self) -> &'static [&'static str] {
        match self {
            Self::Battle => &["red wins", "rounds"],
            Self::ShotDeadly => &["damage", "refusals", "deaths"],
            Self::Arena => &arena::TOTALS,
            _ => &["damage"],
        }
    }

    /// The workload in hand-written Rust. The variants of the shot and the strike keep the bare rule's peer.
    pub fn by_hand(self, size: usize) -> Box<dyn Contender> {
        match self {
            Self::Shot
            | Self::ShotMillion
            | Self::ShotLogged
            | Self::ShotStatus
            | Self::ShotWatched
            | Self::ShotTrigger => Box::new(shot::Plain::new(size)),
            Self::Strike | Self::StrikeStatus => Box::new(strike::Plain::new(size)),
            Self::Skirmish => Box::new(skirmish::Plain::new(size)),
            Self::Battle => Box::new(battle::ByHand::new(size)),
            Self::ShotDeadly => Box::new(shot::deadly::ByHand::new(size)),
            Self::Arena => Box::new(arena::Game::new(size, arena::Plain::new)),
        }
    }

    /// The workload in Ledger, through its public API.
    pub fn in_ledger(self, size: usize, engine: Engine) -> Box<dyn Contender> {
        let shot = |source: &str, archetype| shot::in_ledger(source, archetype, size, engine);
        let strike = |source: &str, archetype| strike::in_ledger(source, archetype, size, engine);
        let variant = |name| rules::read(&format!("benchmarks/{name}.ledger"));
        match self {
            Self::Shot | Self::ShotMillion => Box::new(shot(&rules::SHOT, "Soldier")),
            Self::Strike => Box::new(strike(&rules::STRIKE, "Fighter")),
            Self::ShotLogged => Box::new(shot(&rules::SHOT, "Soldier").logged()),
            Self::Skirmish => Box::new(skirmish::InLedger::new(size, engine)),
            Self::Battle => Box::new(battle::InLedger::new(size, engine)),
            Self::ShotStatus => Box::new(shot(&variant("shot-status"), "ExposedSoldier").doubled()),
            Self::ShotWatched => Box::new(shot(&variant("shot-watched"), "Soldier").with_bystander("Vulture", 100.0)),
            Self::ShotTrigger => Box::new(shot(&variant("shot-trigger"), "Spotter")),
            Self::StrikeStatus => Box::new(strike(&variant("strike-status"), "ExposedFighter").doubled()),
            Self::ShotDeadly => Box::new(shot::deadly::InLedger::new(size, engine)),
            Self::Arena => Box::new(arena::Game::new(size, |recruits| arena::InLedger::new(recruits, engine))),
        }
    }

    /// The engines that can run it. A battle and the arena have no batches.
    pub fn engines(self) -> impl Iterator<Item = Engine> {
        Engine::ALL
            .into_iter()
            .filter(move |engine| !matches!(self, Self::Battle | Self::Arena) || !engine.takes_batches())
    }

    /// Plain Rust, and then all the others.
    pub fn entrants(self) -> Vec<Entrant> {
        let mut entrants: Vec<Entrant> = vec![("rust", Box::new(move |size| self.by_hand(size)))];
        if matches!(self, Self::Shot | Self::ShotMillion) {
            entrants.push(("rust_tuned", Box::new(|size| Box::new(shot::Tuned(shot::Plain::new(size))))));
        }
        for engine in self.engines() {
            entrants.push((engine.name(), Box::new(move |size| self.in_ledger(size, engine))));
        }
        entrants
    }
}

//! `ledger rank`.

mod roster;
mod worth;

use ledger_sim::battle::{Battle, Fighter};

use crate::{
    lab::{self, Lab, Outputs, Playing, pairing::Pairing},
    options::LimitOptions,
    status::{Fault, Status},
};

/// Find what is too strong: among archetypes, among things to carry, or among stats
#[derive(Debug, clap::Args)]
#[command(group(clap::ArgGroup::new("question").args(["roster", "add", "weights"]).required(true)))]
#[command(after_help = "\
Examples:
  ledger rank duel.play --roster Knight,Archer,Mage --as a,b
  ledger rank fights.play --battle boss --add Bash,Cleave --to hero.Deck
  ledger rank fights.play --battle boss --weights --to hero")]
pub struct Arguments {
    #[command(flatten)]
    playing: Playing,
    /// Have each two of these archetypes fight, both ways round
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', conflicts_with_all = ["to", "report"])]
    roster: Vec<String>,
    /// The two units whose `make` lines take them [default: the battle's two fighters]
    #[arg(long = "as", value_name = "UNIT,UNIT", value_delimiter = ',', conflicts_with_all = ["add", "to"])]
    units: Vec<String>,
    /// Give what one more of each of these things is worth
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', requires = "to")]
    add: Vec<String>,
    /// Who gets the thing, and in which zone; or who gets the stats [default for --weights: each unit of the first side]
    #[arg(long, value_name = "UNIT[.ZONE]")]
    to: Option<String>,
    /// Give what one point of each stat is worth
    #[arg(long)]
    weights: bool,
    /// Measure a stat's worth over this many points, where one is too small to see
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with_all = ["roster", "add"], value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    points: u32,
    /// Take worth as the change in this `report`, and not in the odds
    #[arg(long, value_name = "TITLE")]
    report: Option<String>,
    /// Solve for the true odds, if the battle is small enough
    #[arg(long, conflicts_with_all = ["trials", "precision"])]
    exact: bool,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    limits: LimitOptions,
}

/// The battle as it is written, and what plays its other versions.
struct Ranking<'r> {
    arguments: &'r Arguments,
    lab: &'r Lab,
    battle: &'r Battle,
    fighters: Vec<Fighter>,
    pairing: Pairing,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let lab = arguments.playing.open(arguments.limits)?;
    lab.require_one_battle("ranking")?;
    arguments.outputs.check(&lab.inputs)?;
    let battle = &lab.prepare(&[])?[0];
    let fighters = battle.lineup().map_err(|failure| lab::failed(battle.title(), "", &failure))?;
    let pairing = Pairing::new(arguments.playing.sampling(), arguments.exact);
    let ranking = Ranking { arguments, lab: &lab, battle, fighters, pairing };
    if !arguments.roster.is_empty() {
        return arguments.outputs.deliver(&ranking.league()?, roster::print);
    }
    arguments.outputs.deliver(&if arguments.weights { ranking.weights() } else { ranking.additions() }?, worth::print)
}

impl Ranking<'_> {
    /// Those that have a `make` line of their own.
    fn made(&self) -> impl Iterator<Item = &Fighter> {
        self.fighters.iter().filter(|own| self.lab.makes(&own.name))
    }

    fn fighter(&self, flag: &str, name: &str) -> Result<Fighter, Fault> {
        let known = self.made().map(|own| own.name.as_str());
        let missing = || lab::unknown(flag, "the battle has no `make` line for a fighter", name, known);
        self.made().find(|own| own.name == name.trim()).cloned().ok_or_else(missing)
    }

    /// The names that an option lists, which must be of things, or else of other archetypes.
    fn archetypes(&self, flag: &str, names: &[String], are_things: bool) -> Result<Vec<String>, Fault> {
        let all = self.lab.bundle.catalog().archetypes.iter().filter(|own| own.is_thing == are_things);
        let mut found = Vec::new();
        for name in names.iter().map(|name| name.trim().to_owned()) {
            if all.clone().all(|own| own.name != name) {
                let what = if are_things { "the catalog has no thing" } else { "the catalog has no archetype" };
                return Err(lab::unknown(flag, what, &name, all.map(|own| own.name.as_str())));
            } else if found.contains(&name) {
                return Err(Fault::usage(format!("{flag}: `{name}` is listed twice")));
            }
            found.push(name);
        }
        Ok(found)
    }
}

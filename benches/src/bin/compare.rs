//! Measures every workload on hand-written Rust and each engine. `benches/compare` builds and runs this.

use std::{fs, path::PathBuf, process::ExitCode};

use clap::Parser;
use ledger_benches::{
    Workload,
    chart::{self, Panel},
    measure::{Measurement, measure},
};

/// Compares Ledger with its peers, in orders a second on one core.
#[derive(Parser)]
#[command(name = "benches/compare", args_override_self = true, after_help = "Example: benches/compare --quick --json")]
struct Options {
    /// Take fewer samples, and leave out the Lua peers and the chart
    #[arg(long)]
    quick: bool,
    /// Print the rates as JSON in place of the table
    #[arg(long)]
    json: bool,
    /// Run only this workload
    #[arg(long, value_parser = Workload::ALL.map(Workload::name))]
    only: Option<String>,
    /// Draw the chart to this file
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// Add what `lua-peer` printed
    #[arg(long, hide = true)]
    peers: Option<PathBuf>,
}

/// A line of `lua-peer`'s output, if it is about this workload.
fn peer(line: &str, workload: Workload) -> Option<(String, Measurement)> {
    let [name, about, rate, damage, error] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
    let measurement =
        Measurement { rate: rate.parse().ok()?, damage: damage.parse().ok()?, damage_error: error.parse().ok()? };
    (about == workload.name()).then(|| (name.to_owned(), measurement))
}

fn print_rows(workload: Workload, results: &[(String, Measurement)]) {
    println!("\n{:<26}{:>14}{:>9}{:>18}", chart::title(workload.name()), "orders/s", "ratio", "damage an order");
    for (name, Measurement { rate, damage, damage_error }) in results {
        let ratio = rate / results[0].1.rate;
        println!("  {:<24}{rate:>14.0}{ratio:>9.2}{damage:>10.4} ± {damage_error:.4}", chart::title(name));
    }
}

fn json(panels: &[Panel]) -> String {
    let object = |members: Vec<String>| format!("{{{}}}", members.join(", "));
    let rates =
        |rates: &[(String, f64)]| object(rates.iter().map(|(name, rate)| format!("\"{name}\": {rate:.0}")).collect());
    object(panels.iter().map(|(workload, own)| format!("\"{workload}\": {}", rates(own))).collect())
}

fn main() -> std::io::Result<ExitCode> {
    let options = Options::parse();
    let peers = options.peers.map_or(Ok(String::new()), fs::read_to_string)?;
    let (mut panels, mut status) = (Vec::new(), ExitCode::SUCCESS);
    for workload in Workload::ALL.into_iter().filter(|own| options.only.as_ref().is_none_or(|only| only == own.name()))
    {
        let (names, mut contenders): (Vec<_>, Vec<_>) = workload.contenders().into_iter().unzip();
        // A single round of a million units is longer than a sample.
        let samples = match (options.quick, workload) {
            (false, _) => 100,
            (true, Workload::ShotMillion) => 10,
            (true, _) => 24,
        };
        let measured = measure(&mut contenders, workload.units() as u64, samples);
        let mut results: Vec<_> = names.into_iter().map(str::to_owned).zip(measured).collect();
        results.extend(peers.lines().filter_map(|line| peer(line, workload)));
        if !options.json {
            print_rows(workload, &results);
        }
        for (name, _) in results.iter().filter(|(_, own)| !own.agrees_with(&results[0].1)) {
            eprintln!("error: on {}, {name} doesn't deal the damage that hand-written Rust does", workload.name());
            status = ExitCode::FAILURE;
        }
        panels.push((workload.name(), results.into_iter().map(|(name, own)| (name, own.rate)).collect()));
    }
    if options.json {
        println!("{}", json(&panels));
    }
    if let Some(path) = options.chart.filter(|_| status == ExitCode::SUCCESS) {
        fs::write(path, chart::draw(&panels))?;
    }
    Ok(status)
}

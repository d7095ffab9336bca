//! Measures every workload on hand-written Rust and each engine. `benches/compare` builds and runs this.

use std::{env, fs, path::PathBuf, process::ExitCode, time::Duration};

use clap::Parser;
use ledger_benches::{
    Workload,
    chart::{self, Panel},
    measure::{ARENA_TICKS, Mean, Measurement, measure, measure_ticks},
};
use ledger_vm::internals::VectorPath;

/// Compares Ledger with its peers, in orders, battles or ticks a second on one core.
#[derive(Parser)]
#[command(name = "benches/compare", args_override_self = true, after_help = "Example: benches/compare --quick --json")]
struct Options {
    /// Take fewer samples, and leave out the Lua peers and the chart
    #[arg(long)]
    quick: bool,
    /// Print the median rates as JSON in place of the table
    #[arg(long)]
    json: bool,
    /// Run only these workloads
    #[arg(long, num_args = 1.., value_delimiter = ',', value_parser = Workload::ALL.map(Workload::name))]
    only: Vec<String>,
    /// The vector instructions of batches: portable, avx2 or avx512 [default: the fastest that the CPU has]
    #[arg(long, value_name = "NAME", value_parser = vector_path)]
    vectors: Option<VectorPath>,
    /// Draw the chart to this file
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// Add what `lua-peer` printed
    #[arg(long, hide = true)]
    peers: Option<PathBuf>,
}

fn vector_name(path: VectorPath) -> String {
    format!("{path:?}").trim_start_matches("VectorPath").trim_matches(['(', ')']).to_lowercase()
}

fn vector_path(name: &str) -> Result<VectorPath, String> {
    let names = || VectorPath::available().map(vector_name).collect::<Vec<_>>().join(", ");
    VectorPath::available().find(|&path| vector_name(path) == name).ok_or_else(|| format!("this CPU has {}", names()))
}

fn cpu() -> String {
    let listing = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = listing.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
    model.map_or_else(|| format!("an unnamed {} CPU", env::consts::ARCH), str::to_owned)
}

/// A line of `lua-peer`'s output, if it is about this workload.
fn peer(line: &str, workload: Workload) -> Option<(String, Measurement)> {
    let (name, numbers) = line.split_once(&format!(" {} ", workload.name()))?;
    let numbers: Vec<f64> = numbers.split(' ').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let [rate, low, high, ratio, value, error] = numbers[..] else { return None };
    Some((
        name.to_owned(),
        Measurement { rate, spread: [low, high], slowest: [f64::NAN; 2], ratio, work: vec![Mean { value, error }] },
    ))
}

fn run(workload: Workload, vectors: VectorPath, is_quick: bool) -> Vec<(String, Measurement)> {
    let (names, mut contenders): (Vec<_>, Vec<_>) =
        workload.entrants().into_iter().map(|(name, make)| (name.to_owned(), make(workload.size()))).unzip();
    contenders.iter_mut().filter_map(|contender| contender.world()).for_each(|world| world.set_vector_path(vectors));
    if workload == Workload::Arena {
        let ticks = if is_quick { ARENA_TICKS / 6 } else { ARENA_TICKS };
        return names.into_iter().zip(measure_ticks(&mut contenders, ticks)).collect();
    }
    // Time, and not a count of samples, so that a slow machine takes little longer.
    let time = Duration::from_millis(if workload == Workload::ShotMillion { 6_000 } else { 1_800 });
    names.into_iter().zip(measure(workload, &mut contenders, if is_quick { time } else { time * 6 })).collect()
}

fn print_ticks((workload, results): &Panel) {
    let heads = ["median tick", "quartiles", "99th percentile", "worst", "ratio"];
    let row = |name: &str, [median, quartiles, rare, worst, ratio]: [&str; 5]| {
        println!("{name:<32}{median:>11}{quartiles:>25}{rare:>17}{worst:>11}{ratio:>8}");
    };
    println!();
    row(workload.title(), heads);
    for (name, Measurement { rate, spread: [low, high], slowest: [rare, worst], ratio, .. }) in results {
        let [median, long, short, rare, worst] =
            [rate, low, high, rare, worst].map(|rate| format!("{:.0} µs", 1e6 / rate));
        let name = format!("  {}", chart::title(name));
        row(&name, [&median, &format!("{short} to {long}"), &rare, &worst, &format!("{ratio:.3}")]);
    }
    let work = workload.totals().iter().zip(&results[0].1.work).map(|(name, mean)| format!("{:.1} {name}", mean.value));
    println!("  In a tick: {}", work.collect::<Vec<_>>().join(", "));
}

fn print_rows((workload, results): &Panel) {
    let totals: String = workload.totals().iter().map(|name| format!("{name:>18}")).collect();
    let unit = if *workload == Workload::Battle { "battles/s" } else { "orders/s" };
    println!("\n{:<32}{unit:>11}{:>25}{:>8}{totals}", workload.title(), "quartiles", "ratio");
    for (name, Measurement { rate, spread: [low, high], ratio, work, .. }) in results {
        let work: String = work.iter().map(|Mean { value, error }| format!("{value:>9.4} ± {error:.4}")).collect();
        println!("  {:<30}{rate:>11.0}{:>25}{ratio:>8.3}{work}", chart::title(name), format!("{low:.0} to {high:.0}"));
    }
}

fn json(panels: &[Panel]) -> String {
    let object = |members: Vec<String>| format!("{{{}}}", members.join(", "));
    let panel = |(workload, results): &Panel| {
        let rates = results.iter().map(|(name, own)| format!("\"{name}\": {:.0}", own.rate));
        let worst = (results.iter().filter(|_| *workload == Workload::Arena))
            .map(|(name, own)| format!("\"{name}_worst\": {:.0}", own.slowest[1]));
        format!("\"{}\": {}", workload.name(), object(rates.chain(worst).collect()))
    };
    object(panels.iter().map(panel).collect())
}

fn main() -> std::io::Result<ExitCode> {
    let options = Options::parse();
    let peers = options.peers.map_or(Ok(String::new()), fs::read_to_string)?;
    let vectors = options.vectors.or_else(|| VectorPath::available().last()).expect("the portable path");
    let machine = format!("{}, with {} vectors", cpu(), vector_name(vectors));
    if !options.json {
        println!("Medians on one core of {machine}");
    }
    let (mut panels, mut status) = (Vec::new(), ExitCode::SUCCESS);
    let is_wanted = |own: &Workload| options.only.is_empty() || options.only.iter().any(|name| name == own.name());
    for workload in Workload::ALL.into_iter().filter(is_wanted) {
        let mut results = run(workload, vectors, options.quick);
        results.extend(peers.lines().filter_map(|line| peer(line, workload)));
        for (name, _) in results.iter().filter(|(_, own)| !own.agrees_with(&results[0].1)) {
            let totals = workload.totals().join(" or ");
            eprintln!("error: on {}, {name} differs from hand-written Rust in {totals}", workload.name());
            status = ExitCode::FAILURE;
        }
        let panel = (workload, results);
        match workload {
            _ if options.json => {}
            Workload::Arena => print_ticks(&panel),
            _ => print_rows(&panel),
        }
        panels.push(panel);
    }
    if options.json {
        println!("{}", json(&panels));
    }
    if let Some(path) = options.chart.filter(|_| status == ExitCode::SUCCESS) {
        panels.retain(|(workload, _)| Workload::MAIN.contains(workload));
        fs::write(path, chart::draw(&panels, &machine))?;
    }
    Ok(status)
}

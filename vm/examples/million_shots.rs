//! Loads a bundle with the VM alone, as a shipped game does, and fires a million shots in batches.
//!
//! ```text
//! cargo run --release --bin ledgerc -- build content/cookbook/mechanics/odds.ledger -o target/odds.lbc
//! cargo run --release -p ledger-vm --example million_shots -- target/odds.lbc
//! ```

use std::{
    env,
    error::Error,
    fs,
    process::ExitCode,
    time::{Duration, Instant},
};

use ledger_vm::{BandId, Batch, Bundle, Id, Point, World};

const PAIRS: i32 = 10_000;
const VOLLEYS: usize = 100;

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("name the .lbc file that was built from odds.ledger")?;
    let bundle = Bundle::load(&fs::read(&path).map_err(|cause| format!("can't read {path}: {cause}"))?)?;
    let (side, soldier, trooper) =
        (bundle.archetype("Side")?, bundle.archetype("Soldier")?, bundle.archetype("Trooper")?);
    let (shoot, team) = (bundle.ability("Shoot")?, bundle.link("team")?);

    // Two lines, four cells apart and in the open.
    let mut start = World::new(&bundle, 0);
    start.set_fact(bundle.fact("Sight")?, None, None, 1)?;
    let (squad, aliens) = (start.make(side).finish()?, start.make(side).finish()?);
    let (mut shooters, mut targets) = (Vec::new(), Vec::new());
    for row in 0..PAIRS {
        shooters.push(start.make(soldier).link(team, squad).at(Point::new(0, row)).finish()?);
        targets.push(start.make(trooper).link(team, aliens).at(Point::new(4, row)).finish()?);
    }

    let volley = Batch::new(shoot, &shooters).at_units(&targets);
    let (mut world, mut outcomes) = (start.clone(), Vec::new());
    let (mut counts, mut firing) = (vec![0u32; bundle.all::<BandId>().len()], Duration::ZERO);
    for seed in 0..VOLLEYS {
        // Each volley starts from the same lines, with new draws.
        world.clone_from(&start);
        world.reseed(seed as u64);
        let began = Instant::now();
        world.order_batch(&volley, &mut outcomes)?;
        firing += began.elapsed();
        for outcome in &outcomes {
            counts[outcome.band().ok_or_else(|| format!("a shot entered no band: {outcome:?}"))?.index()] += 1;
        }
    }

    let shots = f64::from(counts.iter().sum::<u32>());
    println!("{shots} shots in {firing:.1?}");
    for (band, &count) in bundle.all::<BandId>().zip(&counts) {
        println!("{:>6} {:.2}%", bundle.name(band)?, 100.0 * f64::from(count) / shots);
    }
    Ok(())
}

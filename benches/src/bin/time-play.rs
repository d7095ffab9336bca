//! Times a play file, for a caller that compares it with something else.

use std::{error::Error, path::PathBuf, time::Instant};

use clap::Parser;
use ledger_compiler::{Compiler, DiskFiles};
use ledger_sim::{Engine, Suite};

/// For each run, prints the seconds that it takes to compile and load a play file, and then those to run it. It must pass.
#[derive(Parser)]
struct Options {
    file: PathBuf,
    /// Nothing is kept from one to the next
    #[arg(default_value_t = 1)]
    runs: u32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    for _ in 0..options.runs {
        let start = Instant::now();
        let file = Compiler::new(&DiskFiles).play(&options.file)?.into_result()?;
        let suite = Suite::new(file, Engine::Interpreter)?;
        let loaded = start.elapsed();
        let reports = suite.run();
        let ran = start.elapsed() - loaded;
        if let Some(failure) = reports.iter().flat_map(|report| &report.failures).next() {
            return Err(failure.to_string().into());
        }
        println!("{} {}", loaded.as_secs_f64(), ran.as_secs_f64());
    }
    Ok(())
}

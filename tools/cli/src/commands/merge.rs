//! `ledger merge`.

use std::path::PathBuf;

use crate::{
    lab::{Outputs, shards},
    paths,
    status::{Fault, Status},
};

/// Join the shards of a study into exactly the report that one run would give
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  parallel 'ledger sim battles.play --trials 1000000 --shard {}/4 > shard-{}.json' ::: 1 2 3 4
  ledger merge shard-*.json --html report.html")]
pub struct Arguments {
    /// What each `ledger sim --shard` printed, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let files: Vec<PathBuf> = arguments.files.iter().map(|path| paths::resolve(path)).collect();
    arguments.outputs.check(&files)?;
    arguments.outputs.deliver_study(&shards::merge(&files)?)
}

//! `ledgerc dump`.

use std::path::PathBuf;

use crate::{
    compiling,
    output::{self, plain},
    paths,
    status::{Fault, Status},
};

/// Show a bundle's bytecode, beside its source line numbers
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  ledgerc dump rules.lbc")]
pub struct Arguments {
    /// The .lbc file
    file: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let path = paths::resolve(&arguments.file);
    let bundle = compiling::load_bundle(&path).map_err(|mut fault| {
        if fault.status == Status::Failed && paths::has_extension(&path, "ledger") {
            fault = Fault::usage(format!("{}; make one with `ledgerc build`", fault.message));
        }
        fault
    })?;
    let bundle = ledger_sim::Engine::Jit.equip(bundle);
    output::write(&bundle.listing().to_string().lines().map(|line| format!("{}\n", plain(line))).collect::<String>());
    Ok(Status::Passed)
}

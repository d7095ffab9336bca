//! `ledger completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Ledger, Ledgerc};
use crate::{
    output,
    status::{Fault, Status},
};

/// Print a script that teaches a shell to complete the commands
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  source <(ledger completions bash)
  ledger completions zsh > ~/.zfunc/_ledger
  ledger completions fish --ledgerc > ~/.config/fish/completions/ledgerc.fish
  ledger completions powershell | Out-String | Invoke-Expression")]
pub struct Arguments {
    /// The shell
    shell: Shell,
    /// Complete `ledgerc` instead of `ledger`
    #[arg(long)]
    ledgerc: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let mut command = if arguments.ledgerc { Ledgerc::command() } else { Ledger::command() };
    let name = command.get_name().to_owned();
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, name, &mut script);
    output::write(&String::from_utf8_lossy(&script));
    Ok(Status::Passed)
}

//! `ledger lsp`.

use crate::status::{Fault, Status};

/// Serve an editor, over standard input and output, by the Language Server Protocol
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger lsp

An editor starts this command itself. In Neovim:
  vim.filetype.add({ extension = { ledger = 'ledger_rules', play = 'ledger_rules' } })
  vim.lsp.config('ledger', { cmd = { 'ledger', 'lsp' }, filetypes = { 'ledger_rules' }, root_markers = { '.git' } })
  vim.lsp.enable('ledger')")]
pub struct Arguments {
    /// Changes nothing; some editors always pass it
    #[arg(long)]
    stdio: bool,
    /// Changes nothing: the server ends when its input does, as it does when the editor dies
    #[arg(long = "clientProcessId", value_name = "PID")]
    client_process_id: Option<String>,
}

pub fn run(_: &Arguments) -> Result<Status, Fault> {
    let was_shut_down =
        ledger_lsp::serve().map_err(|error| Fault::usage(format!("can't talk to the editor: {error}")))?;
    Ok(Status::passed_if(was_shut_down))
}

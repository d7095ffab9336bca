//! The `ledger` command.

fn main() -> std::process::ExitCode {
    ledger_cli::ledger()
}

//! The `ledgerc` command.

fn main() -> std::process::ExitCode {
    ledger_cli::ledgerc()
}

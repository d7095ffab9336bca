"""`python -m ledger_rules` is the `ledger` command."""

from ._commands import ledger

raise SystemExit(ledger())

"""What Ledger raises."""


class LedgerError(Exception):
    """A call could not be carried out."""


class CompileError(LedgerError):
    """The rules have mistakes. Its message shows each, with its file and line."""


class Refused(LedgerError):
    """The order that was to be forecast would be refused."""


class TooWide(LedgerError):
    """A forecast would pass its limits. Its message says where it multiplies."""


class LedgerWarning(UserWarning):
    """The rules compile, but may not mean what was meant."""

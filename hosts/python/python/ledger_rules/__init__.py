"""Game rules as data, with exact odds. Start at `compile` or `sim`."""

from ._native import VERSION, Bundle, World
from .compiling import compile, compile_text
from .distribution import Distribution
from .errors import CompileError, LedgerError, LedgerWarning, Refused, TooWide
from .studies import Study, sim
from .values import Duration, Measure, Order, Outcome, Outcomes, Unit

__version__ = VERSION

__all__ = [
    "Bundle",
    "CompileError",
    "Distribution",
    "Duration",
    "LedgerError",
    "LedgerWarning",
    "Measure",
    "Order",
    "Outcome",
    "Outcomes",
    "Refused",
    "Study",
    "TooWide",
    "Unit",
    "World",
    "compile",
    "compile_text",
    "sim",
]

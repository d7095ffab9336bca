"""From source to a bundle."""

import os
import warnings
from collections.abc import Mapping, Sequence

from . import _native
from .errors import LedgerWarning

PathLike = str | os.PathLike[str]


def compile(
    path: PathLike, *, mods: Sequence[PathLike] = (), constants: Mapping[str, float] | None = None
) -> _native.Bundle:
    """Compiles a `.ledger` file, what it includes, and any mods. `constants` gives some `const`s other values."""
    return _warned(*_native.compile(path, None, mods, list((constants or {}).items())))


def compile_text(text: str, *, constants: Mapping[str, float] | None = None) -> _native.Bundle:
    """Compiles rules that read no file."""
    return _warned(*_native.compile("rules.ledger", text, [], list((constants or {}).items())))


def _warned(bundle: _native.Bundle, text: str) -> _native.Bundle:
    if text:
        warnings.warn(text, LedgerWarning, stacklevel=3)
    return bundle

"""Exact distributions, and their charts."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

WIDTH, HEIGHT, MARGIN = 560, 160, 24
# With more bars than this, only some have a label.
MOST_LABELS = 14


class Distribution(Mapping[float, Fraction]):
    """Each value that a measure can have, in rising order, with its exact odds. A notebook shows it as a chart."""

    def __init__(self, odds: Iterable[tuple[float, Fraction]], mean: Fraction) -> None:
        self._odds = dict(odds)
        self.mean = mean

    def __getitem__(self, value: float) -> Fraction:
        return self._odds[value]

    def __iter__(self) -> Iterator[float]:
        return iter(self._odds)

    def __len__(self) -> int:
        return len(self._odds)

    def __repr__(self) -> str:
        shown = [f"{value}: {float(odds):.2%}" for value, odds in self.items()]
        shown = shown if len(shown) <= MOST_LABELS else [*shown[:6], "...", *shown[-6:]]
        return f"Distribution({', '.join(shown)}; mean {float(self.mean):g})"

    def at_least(self, least: float) -> Fraction:
        """The odds of this value or more."""
        return sum((odds for value, odds in self.items() if value >= least), Fraction())

    def at_most(self, most: float) -> Fraction:
        """The odds of this value or less."""
        return sum((odds for value, odds in self.items() if value <= most), Fraction())

    def _repr_html_(self) -> str:
        # Inline, so that its text takes the colour of a light or a dark notebook.
        step, tallest = WIDTH / len(self), max(self.values())
        every = -(-len(self) // MOST_LABELS)
        parts = [f'<text x="0" y="12" text-anchor="start">mean {float(self.mean):g}</text>']
        for at, (value, odds) in enumerate(self.items()):
            top = 2 * MARGIN + HEIGHT * (1 - float(odds / tallest))
            floor, middle = 2 * MARGIN + HEIGHT, (at + 0.5) * step
            box = f'x="{(at + 0.1) * step:.1f}" y="{top:.1f}" width="{0.8 * step:.2f}" height="{floor - top:.1f}"'
            parts.append(f'<rect {box} fill="#4c8bd9"><title>{value}: {float(odds):.2%}</title></rect>')
            if at % every == 0:
                parts.append(f'<text x="{middle:.1f}" y="{floor + 16}">{value}</text>')
                parts.append(f'<text x="{middle:.1f}" y="{top - 5:.1f}">{float(odds):.1%}</text>')
        size = f'width="{WIDTH}" height="{HEIGHT + 3 * MARGIN}" style="overflow: visible"'
        look = 'fill="currentColor" font-size="12" font-family="sans-serif" text-anchor="middle"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {look}>{"".join(parts)}</svg>'

"""The values that an element can take, as exact decimals."""

from dataclasses import dataclass
from decimal import Decimal

from softcombi_gui.design.nodes.factors import Element, Group

FEWEST_DEFAULT_STEPS = 1000


@dataclass(frozen=True)
class Grid:
    """`low + k·step` up to `high`, or else the listed `levels`. A balance has neither."""

    low: Decimal
    high: Decimal
    step: Decimal | None = None
    levels: tuple[Decimal, ...] = ()

    @property
    def decimals(self) -> int:
        """How many decimals it takes to write any of the values."""
        return max(map(decimals_of, self.levels or (self.low, self.step or self.high)))


def grid_of(element: Element, top: Group) -> Grid:
    """The element's grid, with the defaults filled in; `top` is its compound or condition."""
    if element.levels:
        return Grid(min(element.levels), max(element.levels), levels=tuple(sorted(element.levels)))
    low = element.min or Decimal(0)
    high = max(low, top.total) if element.max is None else element.max
    if element.balance:
        return Grid(low, high)
    if element.scale == "log" and element.step is None:
        levels = _three_digits(low, high) or (low,)
        return Grid(levels[0], levels[-1], levels=levels)
    step = element.step or Decimal(1).scaleb(((high - low) / FEWEST_DEFAULT_STEPS).adjusted() if high > low else 0)
    return Grid(low, low + int((high - low) / step) * step, step)


def decimals_of(number: Decimal) -> int:
    return max(0, -int(number.normalize().as_tuple().exponent))


def _three_digits(low: Decimal, high: Decimal) -> tuple[Decimal, ...]:
    decades = range(low.adjusted(), high.adjusted() + 1)
    values = (Decimal(digits).scaleb(decade - 2) for decade in decades for digits in range(100, 1000))
    return tuple(value for value in values if low <= value <= high)

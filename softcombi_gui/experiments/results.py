"""The results that are more than a number: a limit, a number with an error margin, or a curve."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from softcombi_gui.design.nodes.results import Response
from softcombi_gui.design.notation import number_text
from softcombi_gui.wording import counted


@dataclass(frozen=True)
class Below:
    """A response that was under its detection limit."""

    limit: float

    def __str__(self) -> str:
        return f"<{self.limit:.12g}"


@dataclass(frozen=True)
class Above:
    """A response that was at least this. Models count it as this."""

    value: float

    def __str__(self) -> str:
        return f"≥{self.value:.12g}"


@dataclass(frozen=True)
class WithMargin:
    """A response with its error margin, which is read as a standard deviation."""

    value: float
    margin: float

    def __str__(self) -> str:
        return f"{self.value:.12g} ± {self.margin:.12g}"


@dataclass(frozen=True)
class Curve:
    """A response measured at several points of one run, such as times on stream, in order of x."""

    value: float = field(compare=False)  # what the design takes of it; NaN if the points do not tell
    points: tuple[tuple[float, float], ...]

    @classmethod
    def of(cls, response: Response, points: Iterable[tuple[float, float]]) -> "Curve":
        ordered = tuple(sorted(points))
        return cls(derived(response, ordered), ordered)

    def __str__(self) -> str:
        value = "no value" if math.isnan(self.value) else number_text(self.value)
        return f"{value} (from {counted(len(self.points), 'point')})"


# What is known of a result besides its number. `History.below_detection` has the detection limits.
Detail: TypeAlias = Above | WithMargin | Curve
Qualified: TypeAlias = Below | Above | WithMargin  # written as numbers with a sign, such as <0.1
Result: TypeAlias = float | str | Below | Detail | None  # text is a grade


def as_result(grades: tuple[str, ...], value: float, below: bool, detail: Detail | None) -> Result:
    """One result, from its entries in the arrays."""
    if detail is not None:
        return detail
    if math.isnan(value):
        return None
    if grades:
        return grades[int(value)]
    return Below(float(value)) if below else float(value)


def number_of(result: object, grades: tuple[str, ...] = ()) -> float:
    """The number that is stored for a result; NaN for none."""
    if isinstance(result, Detail):
        return result.value
    if isinstance(result, Below):
        return result.limit
    if result in grades:
        return grades.index(str(result))
    return float(result) if isinstance(result, int | float) else math.nan


def derived(response: Response, points: tuple[tuple[float, float], ...]) -> float:
    """What a response takes of a curve, whose points are in order of x. NaN if they do not tell."""
    x, y = np.array(points, float).T
    value: float
    if response.take == "value":
        value = np.interp(float(response.at or 0), x, y, left=np.nan, right=np.nan)
    elif response.take == "decay":
        # The first-order constant k of y = y0·exp(-k·x), by least squares on the logarithm.
        positive = y > 0
        value = -np.polyfit(x[positive], np.log(y[positive]), 1)[0] if len(set(x[positive])) > 1 else np.nan
    elif response.take == "mean":
        # The trapezoidal rule, so that closely spaced points count for no more.
        value = np.diff(x) @ (y[1:] + y[:-1]) / 2 / np.ptp(x) if np.ptp(x) else y.mean()
    else:
        value = y.max() if response.take == "highest" else y[x == x[-1]].mean()
    return float(f"{value:.10g}")

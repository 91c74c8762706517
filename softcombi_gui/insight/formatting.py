"""Numbers and lists of names, as they stand in the analyses' sentences."""

import math
from collections.abc import Sequence

from softcombi_gui.charts.labels import shortened
from softcombi_gui.design.notation import number_text
from softcombi_gui.wording import listed


def significant_text(value: float, digits: int = 3) -> str:
    """A value to so many significant digits, but with all those before the point. Empty unless it is finite."""
    if not math.isfinite(value):
        return ""
    if not 1e-4 <= abs(value) < 1e7:
        return f"{value + 0.0:.{digits}g}"  # adding 0 turns -0 into 0
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0)
    return f"{value:.{decimals}f}"


def amount_text(amount: float) -> str:
    """An amount to three significant digits, without trailing zeros."""
    return number_text(float(significant_text(amount)))


def probability_text(probability: float) -> str:
    """A percentage that is never 0 or 100, since a model is never certain."""
    if probability > 0.99:
        return "over 99%"
    if probability < 0.01:
        return "under 1%"
    return f"{probability:.0%}"


def short_list(names: Sequence[str], most: int = 4) -> str:
    """Names in a sentence, however long or many they are."""
    return listed([shortened(name, 40) for name in names], most)

"""The two published test functions, from Valero (2010). Each takes columns by name and gives responses by name."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from softcombi_gui.arrays import Floats

Columns: TypeAlias = Mapping[str, Any]  # an array for each factor: amounts, or the names of a choice's options


def odhp(recipes: Columns) -> dict[str, Floats]:
    """Equations 6.4 and 6.5, after Wolf et al. (2000)."""
    vanadium, magnesium, molybdenum = (recipes[name] / 100 for name in ("V", "Mg", "Mo"))
    oxidisers = (recipes["Mn"] + recipes["Fe"]) / 100
    vanadate = 66 * vanadium * magnesium * (1 - vanadium - magnesium)
    return {
        "Conversion": vanadate - 0.1 * molybdenum + 1.5 * oxidisers,
        "Selectivity": vanadate + 2 * molybdenum - 0.1 * oxidisers,
    }


def ridges(recipes: Columns) -> dict[str, Floats]:
    """Equation 6.7."""
    x1, x2, x3, x4, x5 = (recipes[f"X{number}"] for number in range(1, 6))
    zi = sum(height * _ripple(x1 - u, x2 - v) for height, u, v in ((0.6, 35, 35), (0.75, 10, 10), (1, 35, 10)))
    zj = 0.4 * _ripple(x2 - 10, x3 - 30)
    zk = 5 + 25 * (1 - np.sqrt(1 + (x3 / 100 - 0.3) ** 2 + (x4 / 100 - 0.15) ** 2 + (x5 / 100 - 0.1) ** 2))
    return {"Activity": zi + zj * zk}


def _ripple(u: Floats, v: Floats) -> Floats:
    squared = u * u + v * v
    radius = np.sqrt(squared)
    return np.asarray(100 - radius + 50 * np.sin(radius) / np.sqrt(squared + 0.001))

"""Any column of the results against any other, coloured or joined by a third."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.colours import COLOURS, DISTINCT, viridis
from softcombi_gui.charts.labels import shortened
from softcombi_gui.charts.marks import Line, Mark, Points, dot_size
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.paper.tables import column_label, results_table

BANDS = 6
MOST_TICKS = 12


def free_plot(history: History, x: str, y: str, by: str | None = None, lines: bool = False) -> Chart:
    """With `lines`, the points that have the same value of `by` are joined in the order of `x`."""
    table = results_table(history)
    names = list(dict.fromkeys([x, y, *([by] if by else [])]))
    for name in names:
        if name not in table:
            raise SoftCombiError(f"The results have no column '{name}'.", suggest(str(name), list(table)))
    table = table[names].dropna(subset=[x, y])
    x_axis, across = _axis(column_label(history, x), table[x])
    y_axis, up = _axis(column_label(history, y), table[y])
    rows = table.index.to_numpy()
    third = table[by] if by else pd.Series("", rows)
    joined: list[Mark] = []
    dots: list[Mark] = []
    for label, colour, these in _series(third, up, column_label(history, by or "")):
        if lines:
            joined.append(
                Line(*_polylines(across[these], up[these], third[these]), "measured", width=1.5, colour=colour)
            )
        dots.append(
            Points(
                across[these],
                up[these],
                "measured",
                shortened(label, 44),
                rows[these],
                dot_size(len(rows)),
                colour=colour,
            )
        )
    title = f"{y} against {x}" + (f", by {by}" if by else "")
    data = table.reset_index(drop=True)
    data.insert(0, "id", history.ids[rows], allow_duplicates=True)
    return Chart(title, "Each point is one result. Excluded results are left out.", x_axis, y_axis, joined + dots, data)


def _axis(label: str, values: pd.Series) -> tuple[Axis, Floats]:
    """The axis of a column, and the place of each of its values. Words stand at 0, 1, 2 and so on."""
    if pd.api.types.is_numeric_dtype(values):
        return Axis.around(label, values), values.to_numpy(float)
    codes, words = pd.factorize(values.astype(str), sort=True)
    ticks = [(float(place), shortened(word, 24)) for place, word in enumerate(words)]
    return Axis(label, -0.5, max(len(words), 1) - 0.5, ticks[:: len(ticks) // MOST_TICKS + 1]), codes.astype(float)


def _series(third: pd.Series, heights: Floats, heading: str) -> Iterator[tuple[str, str, Flags]]:
    """The label, the colour and the points of each series. Those in grey come first, to lie beneath."""
    known = third.notna().to_numpy()
    if not known.all():
        yield "none", COLOURS["faint"], ~known
    if pd.api.types.is_numeric_dtype(third):
        yield from _bands(third.to_numpy(float), heading)
        return
    # With more names than colours that can be told apart, those that reach highest are named.
    ranked = (
        pd.Series(heights, third.index).groupby(third, sort=False).max().sort_values(ascending=False, kind="stable")
    )
    named = list(ranked.index[: len(DISTINCT)])
    if (others := known & ~third.isin(named).to_numpy()).any():
        yield f"{len(ranked) - len(named)} others", COLOURS["faint"], others
    for name, colour in zip(named, DISTINCT, strict=False):
        yield str(name), colour, (third == name).to_numpy()


def _bands(values: Floats, heading: str) -> Iterator[tuple[str, str, Flags]]:
    """A series for each value, or for each of a few ranges if there are many."""
    distinct = np.unique(values[np.isfinite(values)])
    parts = (
        np.array_split(distinct, len(distinct) if len(distinct) <= len(DISTINCT) else BANDS) if len(distinct) else []
    )
    for part, colour in zip(parts, viridis(np.linspace(0, 0.95, len(parts))), strict=True):
        label = f"{part[0]:.4g}" if len(part) == 1 else f"{part[0]:.4g} to {part[-1]:.4g}"
        yield f"{heading}: {label}", "#" + colour.tobytes().hex(), np.isin(values, part)


def _polylines(x: Floats, y: Floats, groups: pd.Series) -> tuple[Floats, Floats]:
    """The points of each group from left to right, with a gap between groups."""
    codes, _ = pd.factorize(groups)
    order = np.lexsort((x, codes))
    gaps = np.flatnonzero(np.diff(codes[order])) + 1
    return np.insert(x[order], gaps, np.nan), np.insert(y[order], gaps, np.nan)

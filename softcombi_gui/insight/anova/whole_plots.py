"""The whole plots of a split-plot design: experiments that shared one setting of a factor, and so its error."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Ints
from softcombi_gui.design.reactor import role_of, series_of, shared_columns
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.insight.formatting import short_list


def whole_plots(history: History, rows: Ints) -> dict[str, Ints]:
    """By what is shared, the whole plot of each of the `rows`. The largest plots come first."""
    sharing: dict[bytes, tuple[list[str], Ints]] = {}
    for name, labels in _groupings(history):
        plots = pd.factorize(labels[rows])[0]
        if 1 < plots.max() + 1 < len(rows):
            sharing.setdefault(plots.tobytes(), ([], plots))[0].append(name)
    return {short_list(names, 3): plots for names, plots in sorted(sharing.values(), key=lambda one: one[1].max())}


def _groupings(history: History) -> Iterable[tuple[str, Ints]]:
    design = history.design
    shared = shared_columns(design)
    for column, size in shared.items():
        factor = design.factors[column]
        together = [other for other in shared if shared[other] == size]
        yield factor.name, _placed(history, role_of(design, factor), _consecutive(history, together, size))
    if series := series_of(design):
        yield design.factors[series.column].name, _placed(history, "run", np.arange(len(history)))
        yield "sample", pd.factorize(history.samples)[0]


def _consecutive(history: History, columns: list[int], size: int) -> Ints:
    """Up to `size` rows in a row, of one generation, with the same planned values. Rows with no result count too."""
    keys = recipe_keys(history.planned[:, columns])
    plots = np.zeros(len(history), np.int64)
    for generation in np.unique(history.generations):
        members: list[int] = []
        for row in np.flatnonzero(history.generations == generation).tolist():
            if members and (len(members) == size or keys[row] != keys[members[0]]):
                members = []
            members.append(row)
            plots[row] = members[0]
    return plots


def _placed(history: History, role: str, otherwise: Ints) -> Ints:
    """The reactor's runs or blocks, for the experiments that have a place in it."""
    numbers: dict[Hashable, int] = {}
    plots = []
    for name, generation, key in zip(history.ids.tolist(), history.generations, otherwise, strict=True):
        place = history.places.get(name, {})
        if role in place:
            key = (generation, place["run"], place[role])
        plots.append(numbers.setdefault(key, len(numbers)))
    return np.array(plots, np.int64)

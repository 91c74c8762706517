"""Where each experiment is in the reactor."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any, TypeAlias

import numpy as np

from softcombi_gui.arrays import Recipes, Texts
from softcombi_gui.design.reactor import PLACE_HEADERS, series_of
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.history import History

Place: TypeAlias = Mapping[str, Any]  # its "run", its "block" if there are any, and its "channel" or "well"


def place_columns(history: History) -> dict[str, Texts]:
    """The columns "run", "block", and "channel" or "well", as far as they apply, with an entry for each experiment.

    Runs count from 1 in each generation. An experiment that was not planned for a reactor has None.
    """
    places = [history.places.get(name, {}) for name in history.ids.tolist()]
    design = history.design
    taken = {*design.members, *design.outcome_names, *history.covariates, *history.retired}
    headers = [header for header in PLACE_HEADERS if header not in taken and any(header in place for place in places)]
    return {header: np.array([place.get(header) for place in places], object) for header in headers}


def reactor_places(design: Design, recipes: Recipes, places: Sequence[int]) -> list[Place]:
    """The place of each recipe of a generation. `places` counts their samples from 0, across all loadings."""
    reactor = design.reactors[0]
    series = series_of(design)
    loadings, positions = np.divmod(np.array(places, int), reactor.capacity)
    steps = recipes[:, series.column] if series else np.zeros(len(recipes))
    runs = np.unique(np.column_stack([loadings, steps]), axis=0, return_inverse=True)[1].ravel()
    found: list[Place] = []
    for run, position in zip(runs.tolist(), positions.tolist(), strict=True):
        place: dict[str, Any] = {"run": run + 1}
        if reactor.block:
            place["block"] = position // reactor.block + 1
        if reactor.columns:
            row, column = divmod(position, reactor.columns)
            place["well"] = f"{ascii_uppercase[row]}{column + 1}"
        else:
            place["channel"] = position + 1
        found.append(place)
    return found

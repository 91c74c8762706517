"""New experiments in their stored form, each with an id and a sample."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from softcombi_gui.arrays import Ints, Recipes, Texts
from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.campaign.state.replay import stored_cell
from softcombi_gui.campaign.state.repository import Snapshot, recipe_mark
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Additions
from softcombi_gui.experiments.history import Prediction, recipe_keys

MOST_EXPERIMENTS = 200_000


def stored_rows(
    snapshot: Snapshot, new: Additions, predictions: Mapping[str, Prediction] | None = None
) -> dict[str, Any]:
    state = snapshot.state
    design = snapshot.state.design
    count = len(new)
    if len(state) + count > MOST_EXPERIMENTS:
        cause = f"That would make {len(state) + count:,} experiments, and a campaign holds {MOST_EXPERIMENTS:,}."
        raise SoftCombiError(cause, "Leave some out, or start another campaign.")

    def given(values: Any, default: Any, *shape: int) -> Any:
        return np.full((count, *shape), default) if values is None else np.asarray(values)

    recipes = np.asarray(new.recipes, float)
    responses = given(new.responses, np.nan, len(design.responses))
    if np.isinf(recipes).any() or np.isinf(responses).any():
        raise SoftCombiError("A value is infinite.", "Give a number, or leave it empty.")
    below = given(new.below_detection, False, len(design.responses))
    stated = given(new.states, "")
    by_results = np.where(np.isnan(responses).all(axis=1), "pending", "measured")
    states = np.where((stated == "failed") | (stated == "withdrawn"), stated, by_results)
    generations = given(new.generations, 0)
    # Recipes with no results are ideas to run, unless they are just the gaps in a table of earlier data.
    if (states[generations == 0] == "pending").all():
        joined = state.in_the_lab.max(initial=0) or state.next_generation
        generations = np.where(generations == 0, joined, generations)
    columns = _factor_cells(state, recipes) | dict(zip(design.response_names, responses.T.tolist(), strict=True))
    rows: dict[str, Any] = {
        "generations": generations.tolist(),
        "states": states.tolist(),
        "notes": [note or "" for note in given(new.notes, "").tolist()],
        "excluded": given(new.excluded, False).tolist(),
        "columns": columns | {name: list(cells) for name, cells in new.covariates.items()},
        "below": {name: np.flatnonzero(below[:, n]).tolist() for n, name in enumerate(design.response_names)},
        "predictions": {name: np.array(parts).tolist() for name, parts in (predictions or {}).items()},
    }
    for name, details in new.details.items():
        if cells := [(row, stored_cell(detail)) for row, detail in enumerate(details) if detail is not None]:
            rows.setdefault("details", {})[name] = cells
    rows["ids"] = _ids(snapshot, generations, rows)
    rows["samples"] = _samples(state, recipes, rows["ids"], given(new.samples, ""))
    return rows


def _factor_cells(state: CampaignState, recipes: Recipes) -> dict[str, list[Any]]:
    columns = {}
    for factor, values in zip(state.design.factors, recipes.T, strict=True):
        if isinstance(factor, Choice):
            names = np.array([*state.history.options_of(factor), None], object)
            values = names[np.fmin(values, len(names) - 1).astype(int)]
        elif state.columns[factor.name].mixed:
            values = np.where(np.isnan(values), 0.0, values)
        columns[factor.name] = values.tolist()
    return columns


def _ids(snapshot: Snapshot, generations: Ints, rows: Mapping[str, Any]) -> list[str]:
    """Consecutive within each generation. An undone experiment's id never goes to another recipe.

    Where one would, a single experiment takes the next free number, and several start at the next hundred: G2-101.
    """
    state = snapshot.state
    spent = snapshot.spent
    ids = np.empty(len(generations), object)
    for generation in np.unique(generations).tolist():
        new = np.flatnonzero(generations == generation).tolist()
        earlier = state.ids[state.generations == generation]
        last = max((int(name.rpartition("-")[2]) for name in earlier), default=0)
        while True:
            names = {f"G{generation}-{number:02}": row for number, row in enumerate(new, last + 1)}
            if all(name not in spent or spent[name] == recipe_mark(rows, row) for name, row in names.items()):
                break
            last = last + 1 if len(new) == 1 else last // 100 * 100 + 100
        ids[new] = list(names)
    return list(ids)


def _samples(state: CampaignState, recipes: Recipes, ids: list[str], named: Texts) -> list[str]:
    """A sample is named after the experiment that first uses it: S2-07 was made for G2-07."""
    history = state.history
    made = state.design.sample_columns
    known: dict[bytes, str] = {}
    for earlier in [history.recipes] if history.planned is history.recipes else [history.planned, history.recipes]:
        known.update(zip(recipe_keys(earlier[:, made]), history.samples.tolist(), strict=True))
    samples = []
    for key, experiment, name in zip(recipe_keys(recipes[:, made]), ids, named.tolist(), strict=True):
        known[key] = name or known.get(key) or f"S{experiment[1:]}"
        samples.append(known[key])
    return samples

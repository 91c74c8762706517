"""The Pareto front: the experiments that no other beats on every aim."""

import numpy as np
import pandas as pd

from softcombi_gui.design.objectives import on_front
from softcombi_gui.insight.aims import Aim, aims_of
from softcombi_gui.insight.observations import Observations


def competing_aims(observations: Observations) -> list[Aim]:
    """The objectives where there are several. Under a single one, the responses are what trade off."""
    design = observations.design
    aims = aims_of(observations.history)
    if len(design.objectives) > 1:
        return [aims[name] for name in design.objective_names]
    names = design.response_names if len(design.responses) > 1 else design.outcome_names
    return [aims[name] for name in names]


def trade_offs(observations: Observations) -> pd.DataFrame:
    """A row for each experiment with all the rival aims measured, the Pareto front first.

    One that misses a limit is never on the front. The index is the experiment's place in the campaign.
    """
    history = observations.history
    aims = competing_aims(observations)
    values = np.column_stack([aim.measured(history) for aim in aims])
    gains = np.column_stack([aim.gain(column) for aim, column in zip(aims, values.T, strict=True)])
    front = on_front(np.where(history.meets_limits[:, None], gains, np.nan))
    rows = np.flatnonzero(~np.isnan(values).any(axis=1))
    rows = rows[np.lexsort((-gains[rows, 0], ~front[rows]))]
    columns = {"id": history.ids, "on front": front} | dict(zip((aim.name for aim in aims), values.T, strict=True))
    if history.design.limits:
        columns["meets limits"] = history.meets_limits
    return pd.DataFrame(columns | {"recipe": observations.texts}).iloc[rows]

"""The results generation by generation, and how often they fell within their predicted intervals."""

import numpy as np
import pandas as pd

from softcombi_gui.experiments.history import History
from softcombi_gui.insight.aims import Aim
from softcombi_gui.insight.observations import Observations


def results_by_generation(history: History, aim: Aim) -> pd.DataFrame:
    """A row for each result, by generation, with the running best and what had been predicted for it.

    The index is the experiment's row in the history. Only a result that meets the limits can be the best so far.
    It is quick enough for the window's thread.
    """
    values = aim.measured(history)
    rows = np.flatnonzero(~np.isnan(values))
    rows = rows[np.argsort(history.generations[rows], kind="stable")]
    feasible = history.meets_limits[rows]
    gains = np.where(feasible, aim.gain(values[rows]), -np.inf)
    is_best_so_far = feasible & (gains == np.maximum.accumulate(gains))
    columns = {"id": history.ids[rows], "generation": history.generations[rows], "measured": values[rows]}
    table = pd.DataFrame(columns, index=rows)
    table["best so far"] = table["measured"].where(is_best_so_far).ffill()
    prediction = history.predictions.get(aim.name)
    for part, name in enumerate(("predicted", "low", "high")):
        table[name] = prediction[part][rows] if prediction else np.nan
    if history.design.limits:
        table["meets limits"] = feasible
    return table


def progress(observations: Observations) -> pd.DataFrame:
    """`results_by_generation`, with each recipe written out."""
    table = results_by_generation(observations.history, observations.aim)
    table["recipe"] = observations.texts[table.index]
    return table


def generations(observations: Observations) -> pd.DataFrame:
    """A row for each generation. `within interval` is the percentage of its predictions that held; 90 is right."""
    history = observations.history
    results = results_by_generation(history, observations.aim)
    numbers = np.unique(history.generations)
    table = pd.DataFrame({"generation": numbers}, index=numbers)
    for state in ("measured", "failed", "pending"):
        table[state] = pd.Series(history.states == state).groupby(history.generations).sum()
    results["gain"] = observations.aim.gain(results["measured"].to_numpy())
    held = results["measured"].between(results["low"], results["high"])
    results["held"] = (100.0 * held).where(results["predicted"].notna())
    useful = results[history.meets_limits[results.index]]
    table["best"] = useful.sort_values("gain").groupby("generation")["measured"].last()
    each = results.groupby("generation")
    table["median"] = each["measured"].median()
    table["best so far"] = each["best so far"].last()
    table["within interval"] = each["held"].mean()
    return table.reset_index(drop=True)

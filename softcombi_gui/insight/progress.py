"""How the results have gone, generation by generation, and how well they were foreseen."""

import numpy as np
import pandas as pd

from softcombi_gui.insight.evidence import Evidence


def progress(evidence: Evidence) -> pd.DataFrame:
    """A row for each result, by generation. The index is the experiment's place in the campaign."""
    history = evidence.history
    aim = evidence.aim
    rows = evidence.rows[np.argsort(history.generations[evidence.rows], kind="stable")]
    values = evidence.values[rows]
    useful = history.meets_limits[rows]
    gains = np.where(useful, aim.gain(values), -np.inf)
    leading = useful & (gains == np.maximum.accumulate(gains))
    table = pd.DataFrame(
        {"id": history.ids[rows], "generation": history.generations[rows], "measured": values}, index=rows
    )
    table["best so far"] = table["measured"].where(leading).ffill()
    made = history.predictions.get(aim.name)
    for part, name in enumerate(("predicted", "low", "high")):
        table[name] = made[part][rows] if made else np.nan
    if history.design.limits:
        table["meets limits"] = useful
    table["recipe"] = evidence.texts[rows]
    return table


def generations(evidence: Evidence) -> pd.DataFrame:
    """A row for each generation. `within interval` is the percentage of its predictions that held; 90 is right."""
    history = evidence.history
    results = progress(evidence)
    numbers = np.unique(history.generations)
    table = pd.DataFrame({"generation": numbers}, index=numbers)
    for state in ("measured", "failed", "pending"):
        table[state] = pd.Series(history.states == state).groupby(history.generations).sum()
    results["gain"] = evidence.aim.gain(results["measured"].to_numpy())
    held = results["measured"].between(results["low"], results["high"])
    results["held"] = (100.0 * held).where(results["predicted"].notna())
    useful = results[history.meets_limits[results.index]]
    table["best"] = useful.sort_values("gain").groupby("generation")["measured"].last()
    each = results.groupby("generation")
    table["median"] = each["measured"].median()
    table["best so far"] = each["best so far"].last()
    table["within interval"] = each["held"].mean()
    return table.reset_index(drop=True)

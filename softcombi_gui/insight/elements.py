"""Which elements, options and pairs occur in the best catalysts, in what amounts, and which are untried."""

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats
from softcombi_gui.insight.findings import FEWEST, Findings
from softcombi_gui.insight.formatting import amount_text
from softcombi_gui.insight.ingredients import along, holding, ingredients_of
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.perturbation import levels, random_recipes

QUARTILES = {"low": 0.25, "median": 0.5, "high": 0.75}
WIDEST_GAP = 0.25  # an untested stretch wider than this share of a range is worth a mention
MOST_UNTRIED_PAIRS = 10


def elements(observations: Observations, findings: Findings) -> pd.DataFrame:
    """A row for each element and option, the commonest in the best first. The index is its place in `ingredients_of`.

    Amounts are the quartiles over the recipes that hold the element.
    """
    space = observations.space
    held = observations.held
    best = observations.best
    rows = []
    for index, (name, column, option) in enumerate(ingredients_of(space)):
        holder = observations.design.parents[name].name if option is None else observations.design.factors[column].name
        among = {"best": best[held[best, index]], "all": np.flatnonzero(held[:, index])}
        common = {
            "best": 100 * len(among["best"]) / max(len(best), 1),
            "all": 100 * len(among["all"]) / max(len(observations), 1),
        }
        values = {group: observations.recipes[places, column] for group, places in among.items()}
        verdicts = (
            _presence(findings.presence.get(index), common["best"] - common["all"]),
            _trend(findings.amount.get(index), values["best"], values["all"], space.mixed[column]),
        )
        finding = "; ".join(filter(None, verdicts))
        row = {"element": name, "finding": finding, "recipes": len(among["all"])}
        row |= {f"% of {group}": share for group, share in common.items()}
        for group in among:
            amounts = _quartiles(values[group] if option is None else np.empty(0))
            row |= {f"{part} in {group}": amount for part, amount in zip(QUARTILES, amounts, strict=True)}
        rows.append(row | {"unit": observations.design.unit_of(name) if option is None else "", "part of": holder})
    table = pd.DataFrame(rows)
    return table.iloc[np.lexsort((table["% of all"], -table["% of best"]))]


def _presence(sign: int | None, lead: float) -> str:
    """`lead` is how many points more common the ingredient is among the best."""
    if not sign:
        return ""
    if sign * lead > -10:
        return "helps" if sign > 0 else "hurts"
    return "good on average, but rare in the best" if sign > 0 else "poor on average, but common in the best"


def _trend(sign: int | None, best: Floats, every: Floats, mixed: bool) -> str:
    """A trend is said to go all the way only if some of the best recipes are near its end."""
    if not sign:
        return "" if sign is None else "has an optimum"
    short = (sign * every).max() - np.quantile(sign * best, 0.9) if len(best) else 0
    if short > 0.08 * np.ptp(every):
        return f"too {(('low', 'high'), ('little', 'much'))[bool(mixed)][sign < 0]} hurts"
    return f"{(('higher', 'lower'), ('more', 'less'))[bool(mixed)][sign < 0]} is better"


def _quartiles(amounts: Floats) -> Floats:
    """Amounts that were really used, so that none falls between two steps."""
    return np.quantile(amounts, list(QUARTILES.values()), method="nearest") if len(amounts) else np.full(3, np.nan)


def pairs(observations: Observations, findings: Findings) -> pd.DataFrame:
    """The pairs that depart most from the sum of their parts. A positive `synergy` is better, whatever the goal."""
    ingredients = ingredients_of(observations.space)
    rows = []
    for first, second, synergy, sign in findings.pairs:
        both = observations.held[:, first] & observations.held[:, second]
        finding = {1: "go well together", -1: "go badly together", 0: ""}[sign]
        interval = synergy.value - synergy.margin, synergy.value + synergy.margin
        names = ingredients[first].name, ingredients[second].name
        rows.append((*names, finding, both.sum(), observations.means[both].mean(), synergy.value, *interval))
    table = pd.DataFrame(rows, columns=["first", "second", "finding", "recipes", "mean", "synergy", "low", "high"])
    return table.sort_values("synergy", ascending=False, ignore_index=True)


def untried(observations: Observations) -> pd.DataFrame:
    """What the design allows and the experiments have hardly touched. Failed runs count as tried."""
    history = observations.history
    space = observations.space
    run = history.recipes[(history.states == "measured") | (history.states == "failed")]
    legal = random_recipes(space)
    ingredients = ingredients_of(space)
    held = holding(space, run)
    allowed = holding(space, legal)
    counts = held.sum(axis=0)
    rows = [
        ("element" if ingredients[index].option is None else "option", ingredients[index].name, counts[index])
        for index in np.argsort(counts, kind="stable")
        if counts[index] < min(FEWEST, max(len(run), 1)) and allowed[:, index].any()
    ]
    # Of pairs and ranges, only those of ingredients that turn up among the best would be a pity to miss.
    promise = observations.held[observations.best].sum(axis=0) * (counts >= FEWEST)
    missing = np.triu((held.T * 1.0 @ held == 0) & (allowed.T * 1.0 @ allowed > 0)) * np.outer(promise, promise)
    for place in np.argsort(-missing, axis=None, kind="stable")[: min(np.count_nonzero(missing), MOST_UNTRIED_PAIRS)]:
        rows.append(("pair", " with ".join(ingredients[index].name for index in divmod(place, len(missing))), 0))
    for index, (name, column, option) in enumerate(ingredients):
        if option is None and promise[index] > len(observations.best) / 4 and allowed[:, index].any():
            rows += [
                ("range", f"{name} {text} {observations.design.unit_of(name)}".strip(), 0)
                for text in _gaps(observations, column, run[held[:, index], column], legal[allowed[:, index], column])
            ]
    return pd.DataFrame(rows, columns=["kind", "what", "experiments"])


def _gaps(observations: Observations, column: int, run: Floats, legal: Floats) -> list[str]:
    """The wide stretches of a factor's range that hold legal values and no experiment."""
    tried = np.unique(run)
    steps = levels(observations.space, column, 21)
    steps = steps[(legal.min() <= steps) & (steps <= legal.max()) & ~np.isin(steps, tried)]
    edges = along(observations.space, column, np.r_[legal.min(), tried, legal.max()])
    found = []
    for gap in np.flatnonzero(np.diff(edges) > WIDEST_GAP * (edges[-1] - edges[0])):
        if len(values := steps[np.searchsorted(tried, steps) == gap]):
            low, high = (amount_text(value) for value in values[[0, -1]])
            found.append(f"at {low}" if low == high else f"from {low} to {high}")
    return found

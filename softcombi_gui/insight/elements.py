"""Which elements and options occur in the best catalysts, in what amounts and company, and which await a test."""

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats
from softcombi_gui.design.notation import number_text
from softcombi_gui.insight.changing import legal_sample
from softcombi_gui.insight.evidence import Evidence
from softcombi_gui.insight.findings import FEWEST, Findings
from softcombi_gui.insight.ingredients import holding, ingredients_of, shares

QUARTILES = {"low": 0.25, "median": 0.5, "high": 0.75}
WIDEST_GAP = 0.25  # an untested stretch wider than this share of a range is worth a mention
MOST_UNTRIED_PAIRS = 10


def elements(evidence: Evidence, findings: Findings) -> pd.DataFrame:
    """A row for each element and option, the most favoured first. The index is its place in `ingredients_of`.

    Amounts are the quartiles over the recipes that hold the element.
    """
    space, held, best = evidence.space, evidence.held, evidence.best
    rows = []
    for index, (name, column, option) in enumerate(ingredients_of(space)):
        among = {"best": best[held[best, index]], "all": np.flatnonzero(held[:, index])}
        more = ("more", "less") if space.mixed[column] else ("higher", "lower")
        verdicts = [
            {1: "helps", -1: "hurts"}.get(findings.presence.get(index, 0)),
            {1: f"{more[0]} is better", -1: f"{more[1]} is better"}.get(findings.amount.get(index, 0)),
        ]
        row = {
            "element": name,
            "finding": "; ".join(filter(None, verdicts)),
            "recipes": len(among["all"]),
            "% of best": 100 * len(among["best"]) / max(len(best), 1),
            "% of all": 100 * len(among["all"]) / max(len(evidence), 1),
        }
        for group, places in among.items():
            amounts = _quartiles(evidence.recipes[places, column] if option is None else np.empty(0))
            row |= {f"{part} in {group}": amount for part, amount in zip(QUARTILES, amounts, strict=True)}
        rows.append(row | {"unit": evidence.design.unit_of(name) if option is None else ""})
    table = pd.DataFrame(rows)
    return table.iloc[np.lexsort((-table["% of best"], table["% of all"] - table["% of best"]))]


def _quartiles(amounts: Floats) -> Floats:
    """Amounts that were really used, so that none falls between two steps."""
    return np.quantile(amounts, list(QUARTILES.values()), method="nearest") if len(amounts) else np.full(3, np.nan)


def pairs(evidence: Evidence, findings: Findings) -> pd.DataFrame:
    """The pairs that depart most from the sum of their parts. A positive `synergy` is better, whatever the goal."""
    ingredients, rows = ingredients_of(evidence.space), []
    for first, second, synergy, sign in findings.pairs:
        both = evidence.held[:, first] & evidence.held[:, second]
        finding = {1: "go well together", -1: "go badly together", 0: ""}[sign]
        interval = synergy.value - synergy.margin, synergy.value + synergy.margin
        names = ingredients[first].name, ingredients[second].name
        rows.append((*names, finding, both.sum(), evidence.means[both].mean(), synergy.value, *interval))
    table = pd.DataFrame(rows, columns=["first", "second", "finding", "recipes", "mean", "synergy", "low", "high"])
    return table.sort_values("synergy", ascending=False, ignore_index=True)


def untried(evidence: Evidence) -> pd.DataFrame:
    """What the design allows and the experiments have hardly touched. Failed runs count as tried."""
    history, space = evidence.history, evidence.space
    run = history.recipes[(history.states == "measured") | (history.states == "failed")]
    legal, ingredients = legal_sample(space), ingredients_of(space)
    held, allowed = holding(space, run), holding(space, legal)
    counts = held.sum(axis=0)
    rows = [
        ("element" if ingredients[index].option is None else "option", ingredients[index].name, counts[index])
        for index in np.argsort(counts, kind="stable")
        if counts[index] < min(FEWEST, max(len(run), 1)) and allowed[:, index].any()
    ]
    for index, (name, column, option) in enumerate(ingredients):
        if option is None and counts[index] >= FEWEST and allowed[:, index].any():
            rows += [
                ("range", f"{name} {text} {evidence.design.unit_of(name)}".strip(), 0)
                for text in _gaps(evidence, column, run[held[:, index]], legal[allowed[:, index]])
            ]
    # Pairs of ingredients that both turn up among the best are the ones that would be a pity to miss.
    promise = evidence.held[evidence.best].sum(axis=0) * (counts >= FEWEST)
    missing = np.triu((held.T * 1.0 @ held == 0) & (allowed.T * 1.0 @ allowed > 0)) * np.outer(promise, promise)
    for place in np.argsort(-missing, axis=None, kind="stable")[: min(np.count_nonzero(missing), MOST_UNTRIED_PAIRS)]:
        rows.append(("pair", " with ".join(ingredients[index].name for index in divmod(place, len(missing))), 0))
    return pd.DataFrame(rows, columns=["kind", "what", "experiments"])


def _gaps(evidence: Evidence, column: int, run: Floats, legal: Floats) -> list[str]:
    """The stretches of a factor's range that hold legal values and no experiment."""
    tried = np.unique(run[:, column])
    slots = np.where(np.isin(legal[:, column], tried), -1, np.searchsorted(tried, legal[:, column]))
    places = shares(evidence.space, legal)[:, column]
    edges = np.r_[places.min(), np.unique(shares(evidence.space, run)[:, column]), places.max()]
    found = []
    for slot in np.flatnonzero(np.diff(edges) > WIDEST_GAP * np.ptp(places)):
        if len(values := legal[slots == slot, column]):
            low, high = number_text(values.min()), number_text(values.max())
            found.append(f"at {low}" if low == high else f"from {low} to {high}")
    return found

"""Whether another generation is worth its cost.

The model alone is too easily sure that nothing is left: it cannot expect a peak that it has no hint of. So advice
to stop also needs the campaign's own record to agree.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.best import peaks
from softcombi_gui.insight.changing import legal_sample
from softcombi_gui.insight.elements import untried
from softcombi_gui.insight.evidence import Evidence
from softcombi_gui.insight.findings import Findings
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.jobs import Job
from softcombi_gui.search.moves import all_recipes, fresh, mutate

Verdict: TypeAlias = Literal["go on", "nearly done", "stop"]

WORTHWHILE = 0.05  # a gain that matters, as a share of the span of the results
CANDIDATES, LEADERS, DRAWS = 300, 20, 300
SMALL_CHANCE, FAIR_CHANCE = 0.05, 0.3
RECENT, STALLED = 1 / 3, 0.02  # the last third of the results must have gained less than this share of the span
RESULTS_PER_FACTOR = 8


@dataclass(frozen=True)
class Outlook:
    """Gains are in the aim's units, and positive for an improvement whatever the goal."""

    verdict: Verdict
    advice: str
    size: int  # of the generation that is imagined
    expected: float = np.nan  # its gain over the best recipe so far
    low: float = np.nan
    high: float = np.nan
    chance: float = np.nan  # that a gain that matters is still to be had anywhere


def outlook(evidence: Evidence, forecast: Forecast | None, findings: Findings, size: int) -> Job[Outlook]:
    history, aim = evidence.history, evidence.aim
    everything = all_recipes(evidence.space)
    waiting = history.rows(history.states != "pending").tried
    left = None if everything is None else fresh(everything, waiting)
    if left is not None and not len(left):
        return Outlook(
            "stop", "Every recipe of this design has been tried. Widen the design to go further.", size, 0, 0, 0, 0
        )
    if forecast is None:
        return Outlook("go on", "There are too few results to judge by.", size)
    if not evidence.meets_limits.any():
        return Outlook(
            "go on", "No recipe has met the limits yet. If that lasts, see whether they are too strict.", size
        )
    candidates = yield from _candidates(forecast, left, waiting)
    gains = _possible_gains(forecast, candidates)
    batch = _best_batch(gains, size)
    chance = float((gains.max(axis=1, initial=0) > WORTHWHILE * evidence.span).mean())
    low, high = np.quantile(batch, [0.05, 0.95])
    verdict, why = _judge(evidence, forecast, findings, chance)
    promise = (
        f"Another {size} experiments should improve {aim.name} by about {aim.text(batch.mean(), 2)}"
        f" (90% interval: {aim.text(low, 2)} to {aim.text(high, 2)})."
        if high > 0.002 * evidence.span
        else f"The model expects next to no gain in {aim.name} from another {size} experiments."
    )
    advice = f"{why} {promise}" if findings.is_pattern else why
    return Outlook(verdict, advice, size, batch.mean(), low, high, chance)


def _candidates(forecast: Forecast, left: Recipes | None, tried: frozenset[bytes]) -> Job[Recipes]:
    """Untried recipes that could turn out best: near the model's peaks, and wherever it is unsure."""
    space, rng = forecast.evidence.space, forecast.rng()
    if left is None or len(left) > 3000:
        hopes = (yield from peaks(forecast, optimism=2)).recipes
        around = mutate(space, np.repeat(hopes, 8, axis=0), rng, reach=0.5, decades=1)
        left = fresh(np.vstack([hopes, around, legal_sample(space)]), tried)
    return np.asarray(left[np.argsort(-forecast.worth(left, optimism=2.5), kind="stable")[:CANDIDATES]])


def _possible_gains(forecast: Forecast, candidates: Recipes) -> Floats:
    """(draws, candidates): how much each beats all that has been tried, in each way that the truth could be."""
    evidence, rng = forecast.evidence, forecast.rng()
    leaders = evidence.recipes[evidence.order[: min(LEADERS, evidence.meets_limits.sum())]]
    gains = evidence.aim.gain(forecast.draws(np.vstack([leaders, candidates]), DRAWS, rng))
    gains = gains[:, len(leaders) :] - gains[:, : len(leaders)].max(axis=1, keepdims=True)
    return np.asarray(np.maximum(gains, 0) * (rng.random(gains.shape) < forecast.chance_of_limits(candidates)))


def _best_batch(gains: Floats, size: int) -> Floats:
    """The gain in each draw of a generation chosen greedily. It is chosen on some draws and judged on the others."""
    choosing, judging = np.array_split(gains, 2)
    reached, judged = np.zeros(len(choosing)), np.zeros(len(judging))
    for _ in range(min(size, gains.shape[1])):
        pick = np.maximum(choosing, reached[:, None]).sum(axis=0).argmax()
        reached, judged = np.maximum(reached, choosing[:, pick]), np.maximum(judged, judging[:, pick])
    return judged


def _judge(evidence: Evidence, forecast: Forecast, findings: Findings, chance: float) -> tuple[Verdict, str]:
    enough = len(evidence) >= max(RESULTS_PER_FACTOR * evidence.space.width, 30)
    if not findings.is_pattern:
        if enough:
            return "go on", "The results cannot be told from noise. Repeat a few recipes to see whether they agree."
        return "go on", "It is too early to say what is left to gain: the results cannot yet be told from noise."
    if chance > FAIR_CHANCE:
        return "go on", "A clearly better recipe may well be waiting."
    if (recent := _recent_gain(evidence, forecast)) > STALLED * evidence.span:
        if np.isinf(recent):
            return "go on", "The limits have been met only lately."
        return "go on", f"The latest third of the experiments still gained {evidence.aim.text(recent, 2)}."
    unseen = untried(evidence).query("kind in ('element', 'option') and experiments == 0")["what"]
    if len(unseen):
        return "go on", f"Not everything has had a test: {', '.join(unseen[:3])}{', …' if len(unseen) > 3 else ''}."
    if not enough:
        return "go on", f"{len(evidence)} recipes are too few to rule out a better one in a design of this size."
    if chance > SMALL_CHANCE:
        return "nearly done", "The results have levelled off, but a clearly better recipe is not yet ruled out."
    return "stop", "The results have levelled off, and no much better recipe is in sight. Confirm the best by a repeat."


def _recent_gain(evidence: Evidence, forecast: Forecast) -> float:
    """How far the best has come lately, by the model's estimates, which noise does not inflate."""
    history = evidence.history
    rows = evidence.rows[np.argsort(history.generations[evidence.rows], kind="stable")]
    cut = round(len(rows) * (1 - RECENT))
    if (generation := history.generations[rows[cut]]) != history.generations[rows[0]]:
        cut = int((history.generations[rows] < generation).sum())
    bests = []
    for part in (rows[:cut], rows):
        useful = part[history.meets_limits[part]]
        top = useful[np.argsort(-evidence.aim.gain(evidence.values[useful]), kind="stable")[:LEADERS]]
        bests.append(evidence.aim.gain(forecast.belief(history.recipes[top])[0]).max(initial=-np.inf))
    return float(bests[1] - bests[0]) if np.isfinite(bests[0]) else np.inf


def usual_size(history: History) -> int:
    """That of the latest generation that was more than a few recipes added by hand."""
    sizes = np.bincount(history.generations)[1:]
    return int(min(sizes[-2:].max(initial=0) or 24, CANDIDATES))


def outlook_frame(outlooks: dict[str, Outlook]) -> pd.DataFrame:
    rows = [
        (name, each.verdict, each.size, each.expected, each.low, each.high, 100 * each.chance, each.advice)
        for name, each in outlooks.items()
    ]
    columns = ["objective", "verdict", "size", "expected gain", "low", "high", "% chance of more", "advice"]
    return pd.DataFrame(rows, columns=columns)

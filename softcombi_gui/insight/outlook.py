"""The expected improvement from another generation, by Monte Carlo over the joint posterior."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.best import search_model
from softcombi_gui.insight.findings import Findings
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.perturbation import random_recipes
from softcombi_gui.insight.stopping import EXPLORE, LEADERS, STALLED, WORTHWHILE, Verdict, gain_scale, judge
from softcombi_gui.jobs import Job
from softcombi_gui.search.moves import all_recipes, fresh, mutate

CANDIDATES = 300
DRAWS = 300


@dataclass(frozen=True)
class Outlook:
    """The advice to go on or stop. Gains are in the aim's units, and positive for an improvement whatever the goal."""

    verdict: Verdict
    advice: str
    size: int  # of the generation that is imagined
    expected: float = np.nan  # its gain over the best recipe so far
    low: float = np.nan
    high: float = np.nan
    chance: float = np.nan  # that a gain that matters is still to be had anywhere, as the model sees it

    def __str__(self) -> str:
        return f"{self.verdict.capitalize()}. {self.advice}"


def outlook(observations: Observations, forecast: Forecast | None, findings: Findings, size: int) -> Job[Outlook]:
    history = observations.history
    aim = observations.aim
    everything = all_recipes(observations.space)
    waiting = history.rows(history.states != "pending").tried
    left = None if everything is None else fresh(everything, waiting)
    if left is not None and not len(left):
        return Outlook(
            "stop", "Every recipe of this design has been tried. Widen the design to go further.", size, 0, 0, 0, 0
        )
    if forecast is None:
        return Outlook("go on", "There are too few results to judge by.", size)
    if not history.design.objectives:
        _, low, high = forecast.interval(random_recipes(observations.space))
        error = f"±{aim.text(np.mean(high - low) / 2, 2)} (90% interval)"
        advice = (
            f"With no objective, the campaign maps its responses. On average the model knows {aim.name} to {error}."
        )
        return Outlook("go on", f"{advice} Stop when that is close enough for you.", size)
    if not observations.meets_limits.any():
        return Outlook(
            "go on", "No recipe has met the limits yet. If that lasts, see whether they are too strict.", size
        )
    candidates = yield from _candidates(forecast, left, waiting)
    gains = _possible_gains(forecast, candidates)
    batch = _best_batch(gains, size)
    scale = gain_scale(forecast)
    chance = float((gains.max(axis=1, initial=0) > WORTHWHILE * scale).mean())
    low, high = np.quantile(batch, [0.05, 0.95])
    share_untried = 1.0 if left is None else len(left) / (len(left) + len(observations))
    verdict, why = judge(forecast, findings, chance, share_untried)
    if verdict == "go on" and high <= STALLED * scale / 2:
        promise = f"The model cannot yet point to a better recipe, so widen the search: {EXPLORE}."
    elif high > STALLED * scale / 10:
        interval = f"90% interval: {aim.text(low, 2)} to {aim.text(high, 2)}"
        gain = aim.text(batch.mean(), 2)
        promise = f"Another {size} experiments should improve {aim.name} by about {gain} ({interval})."
    elif verdict == "stop":
        promise = f"The model expects next to no gain in {aim.name} from another {size} experiments."
    else:
        promise = "The model cannot foresee what that would find."
    advice = f"{why} {promise}" if findings.is_pattern else why
    if pending := (history.states == "pending").sum():
        advice += f" Results are still to come for {pending:,}."
    return Outlook(verdict, advice, size, batch.mean(), low, high, chance)


def _candidates(forecast: Forecast, left: Recipes | None, tried: frozenset[bytes]) -> Job[Recipes]:
    """Untried recipes that could turn out best: near the model's peaks, and wherever it is unsure."""
    space = forecast.observations.space
    rng = forecast.rng()
    if left is None or len(left) > 3000:
        hopes = (yield from search_model(forecast, kappa=2)).recipes
        around = mutate(space, np.repeat(hopes, 8, axis=0), rng, reach=0.5, decades=1)
        left = fresh(np.vstack([hopes, around, random_recipes(space)]), tried)
    return np.asarray(left[np.argsort(-forecast.upper_confidence_bound(left, kappa=2.5), kind="stable")[:CANDIDATES]])


def _possible_gains(forecast: Forecast, candidates: Recipes) -> Floats:
    """(draws, candidates): each candidate's improvement on the best recipe tried, in each posterior sample."""
    observations = forecast.observations
    rng = forecast.rng()
    leaders = observations.recipes[observations.order[: min(LEADERS, observations.meets_limits.sum())]]
    gains = observations.aim.gain(forecast.draws(np.vstack([leaders, candidates]), DRAWS, rng))
    gains = gains[:, len(leaders) :] - gains[:, : len(leaders)].max(axis=1, keepdims=True)
    return np.asarray(np.maximum(gains, 0) * (rng.random(gains.shape) < forecast.probability_feasible(candidates)))


def _best_batch(gains: Floats, size: int) -> Floats:
    """The gain in each draw of a generation chosen greedily. It is chosen on some draws and judged on the others."""
    choosing, judging = np.array_split(gains, 2)
    reached = np.zeros(len(choosing))
    judged = np.zeros(len(judging))
    for _ in range(min(size, gains.shape[1])):
        pick = np.maximum(choosing, reached[:, None]).sum(axis=0).argmax()
        reached = np.maximum(reached, choosing[:, pick])
        judged = np.maximum(judged, judging[:, pick])
    return judged


def usual_size(history: History) -> int:
    return min(history.usual_size or 24, CANDIDATES)


def outlook_frame(outlooks: dict[str, Outlook]) -> pd.DataFrame:
    rows = [
        (name, each.verdict, each.size, each.expected, each.low, each.high, 100 * each.chance, each.advice)
        for name, each in outlooks.items()
    ]
    columns = ["objective", "verdict", "size", "expected gain", "low", "high", "% chance of more", "advice"]
    return pd.DataFrame(rows, columns=columns)

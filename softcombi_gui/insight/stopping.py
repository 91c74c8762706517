"""The stopping rule: a small posterior probability of improvement, a plateau, and a wide enough search.

The model alone is too easily sure that nothing is left, since it cannot expect a peak of which it has no hint. So the
results must also have levelled off, and the search must have been wide enough to have met another such peak.
"""

from typing import Literal, TypeAlias

import numpy as np

from softcombi_gui.arrays import Ints
from softcombi_gui.experiments.history import Z_90
from softcombi_gui.insight.elements import untried
from softcombi_gui.insight.findings import Findings
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.perturbation import random_recipes

Verdict: TypeAlias = Literal["go on", "explore", "stop"]

# As shares of the span of the results:
WORTHWHILE = 0.05  # a gain that matters
STALLED = 0.02  # a gain that does not
BASIN_DEPTH = 0.5  # how far below the best a result still leads to it
SPIKE = 0.12  # a surprise that hints at narrow peaks

SMALL_CHANCE = 0.05
LEADERS = 20
RESULTS_PER_FACTOR = 8
FEWEST_RESULTS = 30


def judge(forecast: Forecast, findings: Findings, chance: float, share_untried: float) -> tuple[Verdict, str]:
    """The verdict and its reason, given the model's `chance` that a worthwhile gain is left."""
    observations = forecast.observations
    enough = (
        len(observations) >= max(RESULTS_PER_FACTOR * observations.space.width, FEWEST_RESULTS) or share_untried < 0.5
    )
    if not findings.is_pattern:
        if enough:
            return "go on", "No pattern stands out from noise. Repeat a few recipes to see whether they agree."
        return "go on", "It is too early to say what is left to gain: no pattern stands out from noise yet."
    best = _best_of(forecast, observations.rows)
    if forecast.ceiling - best < STALLED * observations.span:
        return "stop", "The best recipe is about as good as the objective allows. Confirm it by a repeat."
    if chance > SMALL_CHANCE:
        return "go on", f"A clearly better recipe {'may well be waiting' if chance > 0.3 else 'is not yet ruled out'}."
    if (recent := best - _best_of(forecast, _earlier_rows(forecast))) > STALLED * observations.span:
        if np.isinf(recent):
            return "go on", "The limits have been met only lately."
        return "go on", f"The latest experiments still gained {observations.aim.text(recent, 2)}."
    if not enough:
        return "go on", f"{len(observations)} recipes are too few to rule out a better one in a design of this size."
    if doubt := _reason_to_explore(forecast, best, share_untried):
        remedy = "If the best is not good enough, set Exploration (Optimise, under Advanced) to 0.5 for a generation."
        return "explore", f"The results have levelled off, but {doubt}. {remedy}"
    return "stop", "The results have levelled off after a wide search. Confirm the best recipe by a repeat."


def _best_of(forecast: Forecast, rows: Ints) -> float:
    """The gain of the best of these experiments, by the model's estimates, which noise does not inflate."""
    observations = forecast.observations
    useful = rows[observations.history.meets_limits[rows]]
    top = useful[np.argsort(-observations.aim.gain(observations.values[useful]), kind="stable")[:LEADERS]]
    return float(observations.aim.gain(forecast.mean_and_sd(observations.history.recipes[top])[0]).max(initial=-np.inf))


def _earlier_rows(forecast: Forecast) -> Ints:
    """The results before the latest third and the latest two generations; the first third if that leaves none."""
    rows = forecast.observations.rows
    generations = forecast.observations.history.generations
    rows = rows[np.argsort(generations[rows], kind="stable")]
    cut = 2 * len(rows) // 3
    lately = min(generations[rows[cut]], np.unique(generations[rows])[-2:][0])
    earlier = rows[generations[rows] < lately]
    return np.asarray(earlier if len(earlier) else rows[: len(rows) // 3])


def _reason_to_explore(forecast: Forecast, best: float, share_untried: float) -> str:
    """Why a better peak could have been missed; empty if there is no reason to think so."""
    observations = forecast.observations
    unseen = untried(observations).query("kind in ('element', 'option') and experiments == 0")["what"]
    if len(unseen):
        return f"{unseen.iloc[0]} has never been tried"
    legal = random_recipes(observations.space)
    good = (observations.aim.gain(forecast.mean_and_sd(legal)[0]) > best - BASIN_DEPTH * observations.span).mean()
    if share_untried * (1 - good) ** len(observations.thinned) > SMALL_CHANCE:
        share = f"about {good:.0%}" if good >= 0.01 else "under 1%"
        return f"the good region is so small ({share} of the design) that another like it could have been missed"
    if share_untried > 0.5 and _has_spikes(forecast):
        return "some good results are far from what their neighbours suggest, so narrow peaks may be hiding"
    return ""


def _has_spikes(forecast: Forecast) -> bool:
    observations = forecast.observations
    expected = forecast.surrogate.leave_one_out().get(observations.aim.name)
    if expected is None:
        return False
    rows = observations.rows[
        observations.aim.gain(observations.values[observations.rows])
        > observations.gains.max() - BASIN_DEPTH * observations.span
    ]
    misses = np.abs(observations.values - expected.value)[rows]
    deviations = (expected.high - expected.low)[rows] / (2 * Z_90)
    return bool((misses > np.maximum(SPIKE * observations.span, 2.5 * deviations)).any())

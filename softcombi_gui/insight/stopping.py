"""The stopping rule: a small posterior probability of improvement, a plateau, and a wide enough search.

The model alone is too easily sure that nothing is left, since it cannot expect a peak of which it has no hint. So the
results must also have levelled off, and the search must have been wide enough to have met another such peak.
"""

from typing import Literal, TypeAlias

import numpy as np

from softcombi_gui.arrays import Ints
from softcombi_gui.experiments.history import Z_90
from softcombi_gui.insight.coverage import untried_pairs, untried_regions
from softcombi_gui.insight.drift import MAY_BE_DRIFT
from softcombi_gui.insight.elements import untried
from softcombi_gui.insight.findings import Findings
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.perturbation import random_recipes

Verdict: TypeAlias = Literal["go on", "explore", "stop"]

# As shares of `gain_scale`:
WORTHWHILE = 0.05  # a gain that matters
STALLED = 0.02  # a gain that does not
# As shares of the span of the results:
BASIN_DEPTH = 0.5  # how far below the best a result still leads to it
SPIKE = 0.12  # a surprise that hints at narrow peaks

SMALL_CHANCE = 0.05
MOST_UNTRIED = 0.1  # the share of the pairs, or of the regions, that may be untried at a stop
DECADES = 30  # results span decades where a poor one is so many times as far from the ideal as the best
LEADERS = 20
RESULTS_PER_FACTOR = 8
FEWEST_RESULTS = 30
EXPLORE = "set Exploration (Optimise, under Advanced) to 0.5 for a generation"


def gain_scale(forecast: Forecast) -> float:
    """What a gain is measured against: the span of the results, unless they approach an ideal over decades.

    From 10,000 ppm, a fall from 100 to 10 is under 1% of the span, and yet it matters. There the scale is set by what
    is left to the ideal, or by a target's value, but it never asks for gains that noise would hide.
    """
    observations = forecast.observations
    objective = observations.aim.objective
    ideal = forecast.ceiling
    if np.isinf(ideal) and objective.goal == "minimize" and (observations.means > 0).all():
        ideal = 0.0
    shortfall = ideal - _best_of(forecast, observations.rows)
    if DECADES * shortfall > observations.span:
        return observations.span
    leader = observations.recipes[observations.order[:1]]
    resolution = float(forecast.mean_and_sd(leader)[1][0]) / STALLED
    return min(observations.span, max(4 * shortfall, abs(float(objective.value or 0)), resolution))


def judge(forecast: Forecast, findings: Findings, chance: float, share_untried: float) -> tuple[Verdict, str]:
    """The verdict and its reason, given the model's `chance` that a worthwhile gain is left."""
    observations = forecast.observations
    enough = (
        len(observations) >= max(RESULTS_PER_FACTOR * observations.space.width, FEWEST_RESULTS) or share_untried < 0.5
    )
    if not findings.is_pattern:
        if findings.generations_differ:
            return "go on", MAY_BE_DRIFT
        if enough:
            return "go on", "No pattern stands out from noise. Repeat a few recipes to see whether they agree."
        return "go on", "It is too early to say what is left to gain: no pattern stands out from noise yet."
    best = _best_of(forecast, observations.rows)
    stalled = STALLED * gain_scale(forecast)
    shortfall = forecast.ceiling - best
    measured_there = observations.gains[observations.order[0]] >= forecast.ceiling
    if shortfall <= (STALLED * observations.span if measured_there else stalled):
        return "stop", "The best recipe is about as good as the objective allows. Confirm it by a repeat."
    if chance > SMALL_CHANCE:
        return "go on", f"A clearly better recipe {'may well be waiting' if chance > 0.3 else 'is not yet ruled out'}."
    if (recent := best - _best_of(forecast, _earlier_rows(forecast))) > stalled:
        if np.isinf(recent):
            return "go on", "The limits have been met only lately."
        return "go on", f"The latest experiments still gained {observations.aim.text(recent, 2)}."
    if not enough:
        return "go on", f"{len(observations)} recipes are too few to rule out a better one in a design of this size."
    if doubt := _reason_to_explore(forecast, best, share_untried):
        return "explore", f"The results have levelled off, but {doubt}. If the best is not good enough, {EXPLORE}."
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
    history = observations.history
    run = history.recipes[(history.states == "measured") | (history.states == "failed")]
    for kind, coverage in (("pairs", untried_pairs), ("regions", untried_regions)):
        share, example = coverage(observations.space, run)
        if share > MOST_UNTRIED:
            return f"about {share:.0%} of the {kind} have never been tried, such as {example}"
    legal = random_recipes(observations.space)
    good = (observations.aim.gain(forecast.mean_and_sd(legal)[0]) > best - BASIN_DEPTH * observations.span).mean()
    if share_untried * (1 - good) ** len(observations.thinned) > SMALL_CHANCE:
        size = f"about {good:.0%}" if good >= 0.01 else "under 1%"
        return f"the good region is so small ({size} of the design) that another like it could have been missed"
    if share_untried > 0.5 and _has_spikes(forecast):
        return "some good results are far from what their neighbours suggest, so narrow peaks may be hiding"
    return ""


def _has_spikes(forecast: Forecast) -> bool:
    observations = forecast.observations
    surrogate, outcome = forecast.own
    expected = surrogate.leave_one_out().get(outcome or "")
    if expected is None:
        return False
    rows = observations.rows[
        observations.aim.gain(observations.values[observations.rows])
        > observations.gains.max() - BASIN_DEPTH * observations.span
    ]
    misses = np.abs(observations.values - expected.value)[rows]
    deviations = (expected.high - expected.low)[rows] / (2 * Z_90)
    return bool((misses > np.maximum(SPIKE * observations.span, 2.5 * deviations)).any())

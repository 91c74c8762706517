"""Differential evolution tunes a fuzzy cellular automaton to imitate two systems, after Munar and Piñeros.

A *free run* starts the automaton from two true states and then feeds it its own output. The automaton is tuned on
free runs within the training steps, and tested on one over the held-out steps. It sees neither the inhibitor nor its
neighbours' past, so it imitates strongly coupled cells less well, and the systems here have weak diffusion.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.campaign.optimise import optimising
from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.colours import CATEGORICAL
from softcombi_gui.charts.marks import Line, Points
from softcombi_gui.design.nodes.factors import Group
from softcombi_gui.jobs import Job
from softcombi_gui.studies import takagi_sugeno
from softcombi_gui.studies.catalogue import AutomatonSettings
from softcombi_gui.studies.chemical_systems import reaction_diffusion, reactive_wave
from softcombi_gui.studies.designs import design, element, group
from softcombi_gui.studies.result import StudyResult, as_stage

SYSTEMS = {"Reaction-diffusion": reaction_diffusion, "Reactive wave": reactive_wave}
CELL_TYPES = "AB"
POPULATION = 60
SHORT_RUN_STEPS = 6
STEPS_PER_EVALUATION = 300  # summed over the overlapping free runs that score one automaton
CORRELATION_WEIGHT = 0.1
PLOTTED_CELL = 22


class _Gene(NamedTuple):
    """A parameter's bounds, and the part of them from which the first population is drawn."""

    low: float
    high: float
    initial_low: float
    initial_high: float


# The genes of one rule. The search starts from media that oscillate gently. Diffusion has no direction, so the four
# neighbours share their genes.
_GENES = {
    "neighbour centre": _Gene(-3, 3, -1, 1),
    "present centre": _Gene(-3, 3, -2, 2),
    "past centre": _Gene(-3, 3, -2, 2),
    "neighbour sharpness": _Gene(0, 0.5, 0, 0.02),
    "present sharpness": _Gene(0, 2, 0, 1.5),
    "past sharpness": _Gene(0, 2, 0, 1.5),
    "coupling": _Gene(-0.3, 0.3, 0, 0.1),
    "inertia": _Gene(-1, 3, 0.7, 1.3),
    "growth": _Gene(-2, 2, -0.4, 0),
    "constant": _Gene(-3, 3, -0.1, 0.1),
}


@dataclass(frozen=True, eq=False)
class Trajectory:
    """The true states of a system over time. The last tenth of the steps is held out for the test."""

    states: Floats  # (steps, cells)

    @property
    def test_steps(self) -> int:
        """It is also the length of every long free run."""
        return len(self.states) // 10

    @property
    def training_steps(self) -> int:
        return len(self.states) - self.test_steps

    @cached_property
    def training_mean_and_sd(self) -> tuple[float, float]:
        training = self.states[: self.training_steps]
        return float(training.mean()), float(training.std())

    def windows(self, first_steps: Ints) -> Floats:
        """(test_steps, cells, runs): the true states from each of these steps on."""
        return np.stack([self.states[first : first + self.test_steps] for first in first_steps], axis=-1)

    def free_runs(self, genes: Floats, first_steps: Ints, steps: int) -> Floats:
        """(automata, steps, cells, runs): each automaton's imitation of those windows. `genes` is (automata, genes)."""
        mean, sd = self.training_mean_and_sd
        initial = np.stack([self.states[first - 2 : first] for first in first_steps], axis=-1)
        states = takagi_sugeno.simulate(_decode_rules(genes), (initial - mean) / sd, steps)
        states *= sd
        states += mean
        return states


def run(settings: AutomatonSettings) -> Job[StudyResult]:
    rows = []
    traces = {}
    for name, system in SYSTEMS.items():
        states = system(np.random.default_rng(settings.seed))
        trajectory = Trajectory(states.reshape(-1, takagi_sugeno.CELLS))
        genes = yield from tuning(trajectory, settings, name)
        test_start = np.array([trajectory.training_steps])
        truth = trajectory.windows(test_start)
        imitation = trajectory.free_runs(genes[None], test_start, trajectory.test_steps)
        rows += [(name, *row) for row in _compare(truth, imitation)]
        traces[name] = truth[:, PLOTTED_CELL, 0], imitation[0, :, PLOTTED_CELL, 0]
    figures = pd.DataFrame(rows, columns=["System", "Statistic", "Of the system", "Of the automaton", "Error (%)"])
    worst = figures["Error (%)"].max()
    headline = f"Running freely over the held-out steps, no mean or deviation is off by more than {worst:.2f}%."
    return StudyResult(headline, figures, _trace_chart(traces))


def tuning(trajectory: Trajectory, settings: AutomatonSettings, name: str) -> Job[Floats]:
    """The genes whose free runs best match the later training steps, by when the random start has died away.

    Long runs alone trap the search in automata that oscillate at the wrong frequency. So a first stage minimises the
    RMS error of short runs, and a second, started around its result, the mismatch in the statistics of long ones.
    """
    length = trajectory.test_steps
    end = trajectory.training_steps
    first_steps = np.linspace(end - 3 * length, end - length, STEPS_PER_EVALUATION // length).astype(int)
    truth: Any = trajectory.windows(first_steps).astype(np.float32)  # as the automaton's states are, for speed
    true_mean, true_sd, _ = statistics(truth[None], truth)

    def short_run_error(genes: Floats) -> Floats:
        errors = trajectory.free_runs(genes, first_steps, SHORT_RUN_STEPS) - truth[:SHORT_RUN_STEPS]
        return np.sqrt((errors**2).mean(axis=(1, 2, 3)))

    def statistics_mismatch(genes: Floats) -> Floats:
        mean, sd, correlation = statistics(trajectory.free_runs(genes, first_steps, length), truth)
        relative_errors = np.abs(mean / true_mean - 1) + np.abs(sd / true_sd - 1)
        return np.asarray((relative_errors + CORRELATION_WEIGHT * (1 - correlation)).mean(axis=1))

    all_rules = len(CELL_TYPES) * settings.rules
    lows = np.tile([gene.initial_low for gene in _GENES.values()], all_rules)
    highs = np.tile([gene.initial_high for gene in _GENES.values()], all_rules)
    rng = np.random.default_rng(settings.seed)
    population = rng.uniform(lows, highs, (POPULATION, len(lows)))
    stages = ("Error of short runs", short_run_error, 3 / 4), ("Mismatch of statistics", statistics_mismatch, 1 / 4)
    for objective, cost, budget_share in stages:
        search = optimising(
            design("minimize", objective, _gene_factors(settings.rules)),
            cost,
            "de",
            arrays=True,
            start=population,
            size=POPULATION,
            evaluations=int(budget_share * settings.evaluations),
            seed=settings.seed,
        )
        best = (yield from as_stage(search, f"{name}: {objective.lower()}")).array
        population = np.vstack([best, rng.normal(best, 0.02 * (highs - lows), population[1:].shape)])
    return best


def statistics(states: Floats, truth: Floats) -> tuple[Floats, Floats, Floats]:
    """Each cell's mean, standard deviation and correlation with the truth over time, averaged over the cells.

    `states` is (automata, steps, cells, runs), `truth` is (steps, cells, runs), and each statistic is (automata, runs).
    A negative correlation counts as 0.
    """
    mean = states.mean(axis=1)
    centred = states - mean[:, None]
    centred_truth = truth - truth.mean(axis=0)
    dof = len(truth) - 1
    sd = np.sqrt(np.einsum("atcr,atcr->acr", centred, centred) / dof)
    covariance = np.einsum("atcr,tcr->acr", centred, centred_truth) / dof
    correlation = np.maximum(covariance / (sd * centred_truth.std(axis=0, ddof=1) + 1e-12), 0)
    return tuple(values.mean(axis=1, dtype=float) for values in (mean, sd, correlation))


def _gene_factors(rules: int) -> Group:
    elements = (
        element(f"Type {cell_type}, rule {rule + 1}: {name}", gene.low, gene.high, 0.00001)
        for cell_type in CELL_TYPES
        for rule in range(rules)
        for name, gene in _GENES.items()
    )
    return group("condition", "Rules", elements)


def _decode_rules(genes: Floats) -> Floats:
    """From (automata, genes) to the rules that `takagi_sugeno.simulate` takes.

    A consequent is: present + coupling × Laplacian + inertia × (present − past) + growth × present + constant.
    """
    genes = genes.reshape(len(genes), len(CELL_TYPES), -1, len(_GENES))
    gene_of_input = np.array([0, 0, 0, 0, 1, 2])  # four neighbours, present, past
    centres = genes[..., gene_of_input]
    sharpnesses = genes[..., gene_of_input + 3]
    coupling, inertia, growth, constant = np.moveaxis(genes[..., 6:], -1, 0)
    present_slope = 1 - 4 * coupling + inertia + growth
    consequents = np.stack([coupling, coupling, coupling, coupling, present_slope, -inertia, constant], axis=-1)
    return np.concatenate([centres, sharpnesses, consequents], axis=-1)


def _compare(truth: Floats, imitation: Floats) -> list[tuple[str, float, float, float]]:
    """For each statistic of one free run: its name, the system's value, the automaton's, and the error in per cent."""
    means, sds, correlations = (values.ravel() for values in statistics(np.vstack([[truth], imitation]), truth))
    rows = []
    for name, (true, imitated) in {"Mean": means, "Deviation": sds}.items():
        error = 100 * abs(imitated / true - 1)
        rows.append((name, round(true, 4), round(imitated, 4), round(error, 2)))
    return [*rows, ("Correlation", 1.0, round(correlations[1], 4), np.nan)]


def _trace_chart(traces: dict[str, tuple[Floats, Floats]]) -> Chart:
    """`traces` has one cell's true and imitated states, by system."""
    roles = iter(CATEGORICAL)
    marks: list[Line | Points] = []
    for name, (truth, imitation) in traces.items():
        steps = np.arange(1, len(truth) + 1, dtype=float)
        marks.append(Line(steps, truth, next(roles), name))
        marks.append(Points(steps, imitation, next(roles), "Its automaton"))
    x = Axis.around("Step", *(mark.x for mark in marks))
    y = Axis.around("State", *(mark.y for mark in marks))
    return Chart("One cell, on the held-out steps", "", x, y, marks)

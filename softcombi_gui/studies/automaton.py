"""Differential evolution tunes a fuzzy cellular automaton to imitate two systems, after Munar and Piñeros."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.campaign.optimise import optimising
from softcombi_gui.jobs import Job
from softcombi_gui.studies import fuzzy
from softcombi_gui.studies.catalogue import Automaton
from softcombi_gui.studies.designs import design, element, group
from softcombi_gui.studies.findings import Findings, Picture, Series, part
from softcombi_gui.studies.patterns import reaction_diffusion, reactive_wave

SYSTEMS = {"Reaction-diffusion": reaction_diffusion, "Reactive wave": reactive_wave}
POPULATION = 60
SHORT_RUN = 6
JUDGED_STEPS = 300  # in all the overlapping free runs that judge one automaton
CORRELATION_WEIGHT = 0.1
# A rule's genes: their bounds, then where the search starts, which is a medium that swings gently. Diffusion has
# no direction, so the four neighbours share their genes.
_GENES = {
    "neighbour centre": (-3, 3, -1, 1),
    "present centre": (-3, 3, -2, 2),
    "past centre": (-3, 3, -2, 2),
    "neighbour sharpness": (0, 0.5, 0, 0.02),
    "present sharpness": (0, 2, 0, 1.5),
    "past sharpness": (0, 2, 0, 1.5),
    "coupling": (-0.3, 0.3, 0, 0.1),
    "inertia": (-1, 3, 0.7, 1.3),
    "growth": (-2, 2, -0.4, 0),
    "constant": (-3, 3, -0.1, 0.1),
}
_SHOWN_CELL = 22


@dataclass(frozen=True, eq=False)
class Record:
    """A system's (steps, cells). The last tenth is held out."""

    states: Floats

    @property
    def steps(self) -> int:
        """How many are held out, and so how long each free run is."""
        return len(self.states) // 10

    @property
    def cut(self) -> int:
        return len(self.states) - self.steps

    @cached_property
    def scale(self) -> tuple[float, float]:
        return float(self.states[: self.cut].mean()), float(self.states[: self.cut].std())

    def truth(self, firsts: Ints) -> Floats:
        """(steps, cells, runs), from each of these steps on."""
        return np.stack([self.states[first : first + self.steps] for first in firsts], axis=-1)

    def imitated(self, genes: Floats, firsts: Ints, steps: int) -> Floats:
        """The same for each automaton, which sees only the two states before a run."""
        middle, spread = self.scale
        starts = np.stack([self.states[first - 2 : first] for first in firsts], axis=-1)
        states = fuzzy.run(_rules(genes), (starts - middle) / spread, steps)
        states *= spread
        states += middle
        return states


def run(settings: Automaton) -> Job[Findings]:
    rows: list[tuple[str, str, float, float, float]] = []
    series = []
    for name, system in SYSTEMS.items():
        record = Record(system(np.random.default_rng(settings.seed)).reshape(-1, fuzzy.CELLS))
        genes = yield from tuning(record, settings, name)
        held_out = np.array([record.cut])
        truth = record.truth(held_out)
        imitation = record.imitated(genes[None], held_out, record.steps)
        means, deviations, correlation = (
            values.ravel() for values in statistics(np.vstack([[truth], imitation]), truth)
        )
        for statistic, (real, found) in {"Mean": means, "Deviation": deviations}.items():
            rows.append((name, statistic, round(real, 4), round(found, 4), round(100 * abs(found / real - 1), 2)))
        rows.append((name, "Correlation", 1.0, round(correlation[1], 4), np.nan))
        steps = np.arange(record.steps) + 1
        series += [
            Series(name, "line", steps, truth[:, _SHOWN_CELL, 0]),
            Series("Its automaton", "points", steps, imitation[0, :, _SHOWN_CELL, 0]),
        ]
    figures = pd.DataFrame(rows, columns=["System", "Statistic", "Of the system", "Of the automaton", "Error (%)"])
    worst = figures["Error (%)"].max()
    headline = f"Running freely over the held-out steps, no mean or deviation is off by more than {worst:.2f}%."
    return Findings(headline, figures, Picture("One cell, on the held-out steps", "Step", "State", tuple(series)))


def tuning(record: Record, settings: Automaton, name: str) -> Job[Floats]:
    """Genes whose free runs match the later training steps, when the random start has been forgotten.

    Long runs alone trap the search in automata that swing at the wrong pace, so it first learns short ones.
    """
    runs = JUDGED_STEPS // record.steps
    firsts = np.linspace(record.cut - 3 * record.steps, record.cut - record.steps, runs).astype(int)
    truth: Any = record.truth(firsts).astype(np.float32)  # as the automaton's states are, for speed
    real_mean, real_deviation, _ = statistics(truth[None], truth)

    def straying(genes: Floats) -> Floats:
        return np.sqrt(((record.imitated(genes, firsts, SHORT_RUN) - truth[:SHORT_RUN]) ** 2).mean(axis=(1, 2, 3)))

    def mismatch(genes: Floats) -> Floats:
        mean, deviation, correlation = statistics(record.imitated(genes, firsts, record.steps), truth)
        errors = np.abs(mean / real_mean - 1) + np.abs(deviation / real_deviation - 1)
        return np.asarray((errors + CORRELATION_WEIGHT * (1 - correlation)).mean(axis=1))

    genes = group(
        "condition",
        "Rules",
        (
            element(f"Type {kind}, rule {rule + 1}: {gene}", low, high, 0.00001)
            for kind in "AB"
            for rule in range(settings.rules)
            for gene, (low, high, _, _) in _GENES.items()
        ),
    )
    lows, highs = np.tile(np.array(list(_GENES.values()))[:, 2:].T, 2 * settings.rules)
    rng = np.random.default_rng(settings.seed)
    start = rng.uniform(lows, highs, (POPULATION, len(lows)))
    for aim, cost, share in (("Error of short runs", straying, 3 / 4), ("Mismatch of statistics", mismatch, 1 / 4)):
        budget = {"size": POPULATION, "evaluations": int(share * settings.evaluations), "seed": settings.seed}
        search = optimising(design("minimize", aim, genes), cost, "de", arrays=True, start=start, **budget)
        best = (yield from part(search, f"{name}: {aim.lower()}")).array
        start = np.vstack([best, rng.normal(best, 0.02 * (highs - lows), start[1:].shape)])
    return best


def statistics(states: Floats, truth: Floats) -> tuple[Floats, Floats, Floats]:
    """Each cell's mean, deviation and correlation with the truth over time, averaged over the cells.

    `states` is (automata, steps, cells, runs), and each statistic is (automata, runs).
    """
    mean = states.mean(axis=1)
    swings = truth - truth.mean(axis=0)
    freedom = len(truth) - 1
    centred = states - mean[:, None]
    deviation = np.sqrt(np.einsum("atcr,atcr->acr", centred, centred) / freedom)
    covariance = np.einsum("atcr,tcr->acr", centred, swings) / freedom
    correlation = np.maximum(covariance / (deviation * swings.std(axis=0, ddof=1) + 1e-12), 0)
    return tuple(values.mean(axis=1, dtype=float) for values in (mean, deviation, correlation))


def _rules(genes: Floats) -> Floats:
    """A consequent is: present + coupling × Laplacian + inertia × last change + growth × present + constant."""
    genes = genes.reshape(len(genes), 2, -1, len(_GENES))
    by_input = np.array([0, 0, 0, 0, 1, 2])
    coupling, inertia, growth, constant = np.moveaxis(genes[..., 6:], -1, 0)
    consequents = np.stack([*[coupling] * 4, 1 - 4 * coupling + inertia + growth, -inertia, constant], axis=-1)
    return np.concatenate([genes[..., by_input], genes[..., by_input + 3], consequents], axis=-1)

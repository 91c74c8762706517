"""The thesis's model: one perceptron, which goes on learning from each new generation."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.design.objectives import objective_values
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.history import Z_90, History, Prediction
from softcombi_gui.jobs import Job
from softcombi_gui.models.dataset import Dataset, campaign_data
from softcombi_gui.models.features import Features
from softcombi_gui.models.folds import FOLDS, Split, at_most, splits
from softcombi_gui.models.mlp.network import Network
from softcombi_gui.models.mlp.perceptron import Diverged, Perceptron
from softcombi_gui.models.selection.grid import SearchSettings, candidates
from softcombi_gui.models.selection.successive_halving import SuccessiveHalving
from softcombi_gui.models.selection.training import trained_network
from softcombi_gui.models.spec import ModelSpec

SEARCH = SearchSettings(trainers=("backpropagation", "momentum"), rivals=False)
SEARCH_ROWS = 200


@dataclass(frozen=True, eq=False)
class KeptNetwork:
    """The network that one generation hands to the next, with the errors that give its intervals."""

    design: Design
    spec: ModelSpec
    network: Network
    errors: Mapping[str, float]  # the RMSE of each outcome, on results that it had not learnt

    def outcomes(self, recipes: Recipes) -> dict[str, Floats]:
        design = self.design
        inputs = Features(compile_design(self.design))(recipes)
        with single_threaded_blas():
            fitted = dict(zip(self.network.outputs, Perceptron.of(self.network).predict_arrays(inputs).T, strict=True))
        responses = {name: fitted.get(name, np.full(len(recipes), np.nan)) for name in design.response_names}
        aims = zip(design.objective_names, design.objectives, strict=True)
        return responses | {name: objective_values(design, aim, recipes, responses) for name, aim in aims}

    def predict(self, recipes: Recipes) -> dict[str, Prediction]:
        values = self.outcomes(recipes)
        margins = {name: Z_90 * error for name, error in self.errors.items()}
        return {name: Prediction(values[name], values[name] - by, values[name] + by) for name, by in margins.items()}


def kept_network(
    history: History, asked: ModelSpec, keep_better: bool, rng: np.random.Generator, memory: Mapping[str, Any]
) -> Job[tuple[KeptNetwork, dict[str, Any]]]:
    """The network for this generation, and what to remember of it. It is `asked` if that is a perceptron."""
    data = campaign_data(history)
    seed = int(rng.integers(2**31))
    generations = history.generations[data.rows]
    old = memory.get("network", {})
    sides = [list(data.input_names), list(data.output_names)]
    if memory.get("asked") == str(asked) and [old["inputs"], old["outputs"]] == sides:
        spec = ModelSpec.model_validate(memory["spec"])
        kept = KeptNetwork(history.design, spec, Network.model_validate(old), memory["errors"])
        # Results that came late make their generation new again.
        late = (generations <= memory["generation"]).sum() > memory["rows"]
        newest = data.part(np.flatnonzero(generations > memory["generation"] - late))
        if len(set(newest.groups)) > 1:
            kept = yield from _retrained(kept, history, newest, keep_better, rng)
    else:
        spec = asked if asked.kind == "perceptron" else (yield from _searched(data, rng))
        train, test = splits(data.groups, 1, rng)[0]
        network = yield from trained_network(spec, data.part(train), seed)
        errors = _errors(KeptNetwork(history.design, spec, network, {}), history, data.part(test))
        kept = KeptNetwork(history.design, spec, (yield from trained_network(spec, data, seed)), errors)
    return kept, {
        "asked": str(asked),
        "spec": kept.spec.model_dump(mode="json", exclude_defaults=True),
        "network": kept.network.model_dump(mode="json"),
        "errors": dict(kept.errors),
        "generation": int(generations.max()),
        "rows": len(data),
    }


def _searched(data: Dataset, rng: np.random.Generator) -> Job[ModelSpec]:
    specs = candidates(SEARCH, len(data.input_names), len(data))
    tests = [Split(*(at_most(rows, SEARCH_ROWS, rng) for rows in split)) for split in splits(data.groups, FOLDS, rng)]
    return (yield from SuccessiveHalving(data, specs, tests, int(rng.integers(2**31))).run()).standings[0].spec


def _retrained(
    kept: KeptNetwork, history: History, newest: Dataset, keep_better: bool, rng: np.random.Generator
) -> Job[KeptNetwork]:
    train, test = splits(newest.groups, 1, rng)[0]
    networks = [kept.network]
    with suppress(Diverged):
        networks.append(
            (yield from trained_network(kept.spec, newest.part(train), int(rng.integers(2**31)), networks[0]))
        )

    def error(network: Network) -> float:
        with single_threaded_blas():
            misses = Perceptron.of(network).predict_arrays(newest.inputs[test]) - newest.targets[test]
        return float(np.nanmean((misses / network.spreads[len(network.inputs) :]) ** 2))

    network = min(networks, key=error) if keep_better else networks[-1]
    # How far off the last network was for a whole new generation is the best guide to the next one.
    return KeptNetwork(kept.design, kept.spec, network, {**kept.errors, **_errors(kept, history, newest)})


def _errors(kept: KeptNetwork, history: History, unseen: Dataset) -> dict[str, float]:
    predicted = kept.outcomes(history.recipes[unseen.rows])
    misses = {name: values - history.outcomes[name][unseen.rows] for name, values in predicted.items()}
    return {name: float(np.nanmean(by**2) ** 0.5) for name, by in misses.items() if np.isfinite(by).any()}
